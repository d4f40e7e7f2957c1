//! Seeded draws, and reading hits in `f64`.

pub use glam::{DQuat, DVec3};
pub use isostep::math::{Direction, Distance, Random};
pub use isostep::*;

pub const DOWN: [i32; 3] = [0, -1, 0];
pub const ENDLESS: f64 = f64::INFINITY;

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} ± {tolerance}");
}

#[track_caller]
pub fn assert_at(actual: DVec3, expected: impl Into<DVec3>, tolerance: f64) {
    let expected = expected.into();
    assert!(actual.distance(expected) <= tolerance, "{actual} is not {expected} ± {tolerance}");
}

pub fn point(hit: &Hit) -> DVec3 {
    hit.point.to_f64().into()
}

pub fn normal(hit: &Hit) -> DVec3 {
    hit.normal.to_f64().into()
}

pub fn ray(origin: DVec3, direction: DVec3, max_distance: f64) -> Query {
    Query::ray(origin.to_array(), direction.to_array(), max_distance)
}

/// A world of one shape.
pub fn alone(position: impl Into<math::Vector>, def: ShapeDef) -> CollisionWorld {
    let mut world = CollisionWorld::new();
    world.add(position, def).unwrap();
    world
}

pub trait Asking {
    /// All hits, having checked their order and that `nearest` and `any` agree with them.
    fn hits(&self, query: &Query) -> Vec<Hit>;

    #[track_caller]
    fn hit(&self, query: &Query) -> Hit {
        *self.hits(query).first().unwrap_or_else(|| panic!("{query:?} finds nothing"))
    }

    fn shapes(&self, query: &Query) -> Vec<ShapeId> {
        self.hits(query).iter().map(|hit| hit.shape).collect()
    }
}

impl Asking for CollisionWorld {
    fn hits(&self, query: &Query) -> Vec<Hit> {
        let hits = self.all(query).unwrap();
        assert!(hits.is_sorted_by(|a, b| (a.distance, a.shape) < (b.distance, b.shape)));
        assert_eq!(self.nearest(query).unwrap().as_ref(), hits.first(), "{query:?}");
        assert_eq!(self.any(query).unwrap(), !hits.is_empty(), "{query:?}");
        hits
    }
}

pub struct Draw(Random);

impl Draw {
    pub fn new(seed: u64) -> Self {
        Self(Random::new(seed))
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.below(count as u32) as usize
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.0.fraction().to_f64()
    }

    /// On the grid of positions, so that adding a whole offset is exact.
    pub fn within(&mut self, half: f64) -> DVec3 {
        let steps = [(); 3].map(|()| (self.between(-half, half) * 1_048_576.0).round());
        DVec3::from(steps) / 1_048_576.0
    }

    pub fn direction(&mut self) -> DVec3 {
        DVec3::from(self.0.direction().to_f64()).normalize()
    }

    pub fn rotation(&mut self) -> DQuat {
        DQuat::from_axis_angle(self.direction(), self.between(0.0, std::f64::consts::TAU))
    }

    /// A convex shape of about 1 m, turned and off its origin.
    pub fn probe(&mut self) -> ShapeDef {
        let shape = match self.below(6) {
            0 => ShapeDef::sphere(0.4),
            1 => ShapeDef::capsule(0.4, 0.2),
            2 => ShapeDef::cuboid([0.5, 0.2, 0.3]),
            3 => ShapeDef::cylinder(0.3, 0.4),
            4 => ShapeDef::cone(0.4, 0.4),
            _ => {
                ShapeDef::hull(&Hull::new([[-1, 0, 0], [1, 0, 0], [0, 1, 1], [0, -1, 1]]).unwrap())
            }
        };
        shape.at(self.within(0.1).to_array()).rotation(self.rotation().to_array())
    }

    /// A query of any kind that starts at `at`.
    pub fn query(&mut self, at: DVec3) -> Query {
        let (at, slanting) = (at.to_array(), self.direction());
        let direction = self.pick(&[slanting, slanting, DVec3::NEG_Y, DVec3::X]).to_array();
        match self.below(7) {
            0 => Query::cast(self.probe(), at, direction, self.pick(&[0.0, 3.0, ENDLESS])),
            1 => Query::overlap(self.probe(), at),
            2 => Query::point(at),
            3 => Query::closest(at, self.pick(&[0.0, 1.0, 4.0])),
            _ => Query::ray(at, direction, self.pick(&[0.0, 5.0, ENDLESS, ENDLESS])),
        }
    }
}
