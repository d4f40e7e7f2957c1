//! Building small worlds, and reading them in `f64`.

pub use isostep::*;

pub const G: f64 = 9.81;
pub type V = [f64; 3];
pub type Change = fn(&mut World, BodyId) -> Result<(), Error>;

pub fn awake() -> Rules {
    Rules::default().sleep(false)
}

pub fn weightless() -> Rules {
    awake().gravity([0, 0, 0])
}

pub fn world(rules: Rules) -> World {
    World::new(rules).unwrap()
}

pub fn cube() -> ShapeDef {
    ShapeDef::cuboid([0.5, 0.5, 0.5])
}

pub fn slab() -> ShapeDef {
    ShapeDef::cuboid([200, 1, 200])
}

pub fn about(axis: V, angle: f64) -> [f64; 4] {
    let (sine, cosine) = (angle / 2.0).sin_cos();
    [axis[0] * sine, axis[1] * sine, axis[2] * sine, cosine]
}

pub fn length(v: V) -> f64 {
    v.iter().map(|x| x * x).sum::<f64>().sqrt()
}

pub fn sub(a: V, b: V) -> V {
    [0, 1, 2].map(|i| a[i] - b[i])
}

pub fn cross(a: V, b: V) -> V {
    [0, 1, 2].map(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3])
}

pub fn rotate([x, y, z, w]: [f64; 4], v: V) -> V {
    let t = cross([x, y, z], v).map(|c| 2.0 * c);
    let u = cross([x, y, z], t);
    [0, 1, 2].map(|i| v[i] + w * t[i] + u[i])
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} ± {tolerance}");
}

#[track_caller]
pub fn assert_within(actual: f64, expected: f64, share: f64) {
    assert_near(actual, expected, expected.abs() * share);
}

pub trait Probe {
    fn put(&mut self, body: BodyDef, shape: ShapeDef) -> BodyId;
    /// A static floor whose top is y = 0.
    fn floor(&mut self, shape: ShapeDef) -> BodyId;
    /// Steps, checking the invariants each time if the world is small.
    fn run(&mut self, frames: usize);
    fn at(&self, body: BodyId) -> V;
    fn velocity(&self, body: BodyId) -> V;
    fn spin(&self, body: BodyId) -> V;
    fn mass(&self, body: BodyId) -> f64;
    fn asleep(&self, body: BodyId) -> bool;
    /// About the body's centre of mass.
    fn angular_momentum(&self, body: BodyId) -> V;
}

impl Probe for World {
    fn put(&mut self, body: BodyDef, shape: ShapeDef) -> BodyId {
        let id = self.add_body(body).unwrap();
        self.add_shape(id, shape).unwrap();
        id
    }

    fn floor(&mut self, shape: ShapeDef) -> BodyId {
        self.put(BodyDef::fixed().at([0, -1, 0]), shape)
    }

    fn run(&mut self, frames: usize) {
        for _ in 0..frames {
            self.step().unwrap();
            if self.body_count() < 100 {
                self.validate().unwrap();
            }
        }
    }

    fn at(&self, body: BodyId) -> V {
        self.body(body).unwrap().position().to_f64()
    }

    fn velocity(&self, body: BodyId) -> V {
        self.body(body).unwrap().velocity().to_f64()
    }

    fn spin(&self, body: BodyId) -> V {
        self.body(body).unwrap().angular_velocity().to_f64()
    }

    fn mass(&self, body: BodyId) -> f64 {
        self.body(body).unwrap().mass().to_f64()
    }

    fn asleep(&self, body: BodyId) -> bool {
        self.body(body).unwrap().is_asleep()
    }

    fn angular_momentum(&self, id: BodyId) -> V {
        let body = self.body(id).unwrap();
        let local = rotate(body.rotation().inverse().to_f64(), self.spin(id));
        let momentum = body.inertia().map(|row| (0..3).map(|i| row[i].to_f64() * local[i]).sum());
        rotate(body.rotation().to_f64(), momentum)
    }
}

/// A world with a slope that descends along +x through the origin, and a body resting on it with
/// its centre `height` above the surface.
pub fn slope(degrees: f64, floor: ShapeDef, shape: ShapeDef, height: f64) -> (World, BodyId) {
    let (mut world, tilt) = (world(awake()), about([0.0, 0.0, 1.0], -degrees.to_radians()));
    world.put(BodyDef::fixed().at(rotate(tilt, [0.0, -1.0, 0.0])).rotation(tilt), floor);
    let body =
        world.put(BodyDef::dynamic().at(rotate(tilt, [0.0, height, 0.0])).rotation(tilt), shape);
    (world, body)
}
