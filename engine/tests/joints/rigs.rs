//! Mechanisms that several tests use.

use crate::support::*;

pub const KINDS: [JointKind; 5] =
    [JointKind::Distance, JointKind::Ball, JointKind::Hinge, JointKind::Slider, JointKind::Fixed];

/// Rules under which every tree of joints is exact, and under which none is.
pub fn both_solvers(rules: Rules) -> [Rules; 2] {
    [rules.clone().exact_joints(0), rules.exact_joints(1e30)]
}

pub fn weighing(mass: f64, at: V) -> BodyDef {
    BodyDef::dynamic().at(at).mass(MassDef::default().mass(mass))
}

pub trait Rig {
    /// A static body with no shape.
    fn post(&mut self, at: V) -> BodyId;
    fn join(&mut self, def: JointDef) -> JointId;
    fn gap(&self, joint: JointId) -> f64;
    fn coordinate(&self, joint: JointId) -> f64;
    fn force(&self, joint: JointId) -> V;
    fn torque(&self, joint: JointId) -> V;
    /// Kinetic and potential, under the default gravity.
    fn energy(&self, bodies: &[BodyId]) -> f64;
    /// Half-metre capsules along +x from a post at the origin, and then a ball of `load` links' mass.
    fn chain(&mut self, links: usize, load: f64) -> (Vec<BodyId>, Vec<JointId>);
}

impl Rig for World {
    fn post(&mut self, at: V) -> BodyId {
        self.add_body(BodyDef::fixed().at(at)).unwrap()
    }

    fn join(&mut self, def: JointDef) -> JointId {
        self.add_joint(def).unwrap()
    }

    fn gap(&self, joint: JointId) -> f64 {
        let [a, b] = self.joint(joint).unwrap().anchors();
        length(sub(a.to_f64(), b.to_f64()))
    }

    fn coordinate(&self, joint: JointId) -> f64 {
        self.joint(joint).unwrap().coordinate().to_f64()
    }

    fn force(&self, joint: JointId) -> V {
        self.joint(joint).unwrap().force().to_f64()
    }

    fn torque(&self, joint: JointId) -> V {
        self.joint(joint).unwrap().torque().to_f64()
    }

    fn energy(&self, bodies: &[BodyId]) -> f64 {
        let of = |&id: &BodyId| {
            let (spin, momentum) = (self.spin(id), self.angular_momentum(id));
            let height = self.body(id).unwrap().center_of_mass().to_f64()[1];
            self.mass(id) * (length(self.velocity(id)).powi(2) / 2.0 + G * height)
                + (0..3).map(|i| spin[i] * momentum[i]).sum::<f64>() / 2.0
        };
        bodies.iter().map(of).sum()
    }

    fn chain(&mut self, links: usize, load: f64) -> (Vec<BodyId>, Vec<JointId>) {
        let (mut last, mut anchor) = (self.post([0.0; 3]), [0.0; 3]);
        let (mut bodies, mut joints) = (Vec::new(), Vec::new());
        let level = about([0.0, 0.0, 1.0], -std::f64::consts::FRAC_PI_2);
        for link in 0..links {
            let def = BodyDef::dynamic().at([0.25 + 0.5 * link as f64, 0.0, 0.0]).rotation(level);
            let body = self.put(def, ShapeDef::capsule(0.15, 0.1));
            joints.push(self.join(JointDef::ball(last, body).anchor_a(anchor)));
            bodies.push(body);
            (last, anchor) = (body, [0.0, 0.25, 0.0]);
        }
        if load > 0.0 {
            let def = weighing(load * self.mass(last), [0.5 * links as f64 + 0.5, 0.0, 0.0]);
            let ball = self.put(def, ShapeDef::sphere(0.5));
            joints.push(self.join(JointDef::ball(last, ball).anchor_a(anchor)));
            bodies.push(ball);
        }
        (bodies, joints)
    }
}

/// The mean time between upward crossings of zero by what `read` gives after each of `frames` steps.
pub fn period(world: &mut World, frames: usize, read: impl Fn(&World) -> f64) -> f64 {
    let (mut crossings, mut before) = (Vec::new(), read(world));
    for frame in 0..frames {
        world.run(1);
        let now = read(world);
        if before < 0.0 && now >= 0.0 {
            crossings.push((frame as f64 + before / (before - now)) / f64::from(world.hz()));
        }
        before = now;
    }
    assert!(crossings.len() > 2, "{crossings:?}");
    (crossings[crossings.len() - 1] - crossings[0]) / (crossings.len() - 1) as f64
}
