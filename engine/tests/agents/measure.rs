//! Building crowds and shapes, and judging them by brute force.

pub use crate::support::*;

/// A world with a floor whose top is y = 0.
pub fn plaza(rules: Rules) -> World {
    let mut world = world(rules);
    world.floor(slab());
    world
}

pub fn person(at: [f64; 2]) -> AgentDef {
    AgentDef::default().at([at[0], 0.0, at[1]])
}

pub fn apart(a: V, b: V) -> f64 {
    (a[0] - b[0]).hypot(a[2] - b[2])
}

pub trait Crowd {
    fn join(&mut self, def: AgentDef) -> BodyId;
    fn feet(&self, agent: BodyId) -> V;
    fn pace(&self, agent: BodyId) -> V;
    fn walk(&mut self, agent: BodyId, velocity: [f64; 2]);
    /// Steps with no checks.
    fn skip(&mut self, frames: usize);
    /// The deepest overlap of two agents, seen from above, or minus the least gap.
    fn overlap(&self) -> f64;
    fn all_arrived(&self) -> bool;
}

impl Crowd for World {
    fn join(&mut self, def: AgentDef) -> BodyId {
        self.add_agent(def).unwrap()
    }

    fn feet(&self, agent: BodyId) -> V {
        self.agent(agent).unwrap().position().to_f64()
    }

    fn pace(&self, agent: BodyId) -> V {
        self.agent(agent).unwrap().velocity().to_f64()
    }

    fn walk(&mut self, agent: BodyId, velocity: [f64; 2]) {
        self.set_preferred_velocities(&[agent], &[velocity]).unwrap();
    }

    fn skip(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.step().unwrap());
    }

    fn overlap(&self) -> f64 {
        let disc = |id| (self.feet(id), self.agent(id).unwrap().radius().to_f64());
        let discs: Vec<_> = self.agent_ids().into_iter().map(disc).collect();
        let mut worst = f64::MIN;
        for (index, (a, first)) in discs.iter().enumerate() {
            for (b, second) in &discs[..index] {
                let distance = ((a[0] - b[0]).powi(2) + (a[2] - b[2]).powi(2)).sqrt();
                worst = worst.max(first + second - distance);
            }
        }
        worst
    }

    fn all_arrived(&self) -> bool {
        self.agent_ids().into_iter().all(|id| self.agent(id).unwrap().has_arrived())
    }
}

/// A generator of numbers from -1 to 1.
pub fn noise(seed: u64) -> impl FnMut() -> f64 {
    let mut random = math::Random::new(seed);
    move || random.fraction().to_f64() * 2.0 - 1.0
}

fn corners([x, y, z]: V) -> Vec<V> {
    let sign = |corner: usize, bit: usize| if corner >> bit & 1 == 1 { 1.0 } else { -1.0 };
    (0..8).map(|i| [x * sign(i, 0), y * sign(i, 1), z * sign(i, 2)]).collect()
}

pub fn box_mesh(half: V) -> Mesh {
    let quads =
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let triangles = quads.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    Mesh::new(corners(half), triangles).unwrap()
}

/// The same box as each kind of shape that can be one exactly.
pub fn boxes(half: V) -> [(&'static str, ShapeDef); 4] {
    let on_its_side = about([1.0, 0.0, 0.0], std::f64::consts::FRAC_PI_2);
    [
        ("box", ShapeDef::cuboid(half)),
        ("turned box", ShapeDef::cuboid([half[0], half[2], half[1]]).rotation(on_its_side)),
        ("hull", ShapeDef::hull(&Hull::new(corners(half)).unwrap())),
        ("mesh", ShapeDef::mesh(&box_mesh(half))),
    ]
}

/// The distance from a point to a box, seen from above; negative inside.
pub fn from_box(point: V, centre: V, half: V) -> f64 {
    let [x, z] = [0, 2].map(|axis| (point[axis] - centre[axis]).abs() - half[axis]);
    x.max(0.0).hypot(z.max(0.0)) + x.max(z).min(0.0)
}

/// A height field of `count` by `count` samples, from x = z = 0.
pub fn field(count: usize, cell: f64, height: impl Fn(f64, f64) -> f64) -> ShapeDef {
    let sample = |i: usize| height((i % count) as f64 * cell, (i / count) as f64 * cell);
    let field = HeightField::new(count, (0..count * count).map(sample), [cell, cell]);
    ShapeDef::height_field(&field.unwrap())
}
