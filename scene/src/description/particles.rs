//! The plain data of cloth, rope and loose particles, and of the links that tie them to things.

use super::{IDENTITY, Sieve, UNNUMBERED};
use crate::import::Model;
use crate::shared::Shared;

/// A cloth, a rope or some loose particles, as the scene starts.
#[derive(Clone, Debug, PartialEq)]
pub struct ParticleSet {
    /// Positive, and unique among the scene's bodies and sets.
    pub id: u64,
    /// Of the whole cloth or rope, or of each loose particle.
    pub mass: f64,
    /// Of each particle: half the thickness.
    pub radius: f64,
    /// The indices of the particles that nothing moves.
    pub pinned: Vec<u32>,
    /// Whether it collides with itself.
    pub self_collision: bool,
    pub(crate) pattern: Pattern,
    pub(crate) velocity: [f64; 3],
    pub(crate) compliance: f64,
    pub(crate) shear_compliance: Option<f64>,
    pub(crate) bend_compliance: Option<f64>,
    pub(crate) damping: f64,
    pub(crate) linear_damping: f64,
    pub(crate) gravity_scale: f64,
    pub(crate) friction: f64,
    pub(crate) sieve: Sieve,
    pub(crate) wind: Option<[f64; 3]>,
    pub(crate) drag: Option<f64>,
    pub(crate) queryable: bool,
    pub(crate) attachments: Vec<Attachment>,
}

impl ParticleSet {
    pub(crate) fn new(pattern: Pattern) -> Self {
        Self {
            id: UNNUMBERED,
            mass: 1.0,
            radius: 0.01,
            pinned: Vec::new(),
            self_collision: !matches!(pattern, Pattern::Loose { .. }),
            pattern,
            velocity: [0.0; 3],
            compliance: 0.0,
            shear_compliance: None,
            bend_compliance: None,
            damping: 0.0,
            linear_damping: 0.0,
            gravity_scale: 1.0,
            friction: 0.6,
            sieve: Sieve::default(),
            wind: None,
            drag: None,
            queryable: false,
            attachments: Vec::new(),
        }
    }

    /// Its grid, if it is a cloth that has one.
    pub fn sheet(&self) -> Option<Sheet> {
        match self.pattern {
            Pattern::Sheet(sheet) => Some(sheet),
            _ => None,
        }
    }

    /// The number of its particles.
    pub fn count(&self) -> u64 {
        match &self.pattern {
            Pattern::Sheet(Sheet { resolution: [nu, nv], .. }) => u64::from(*nu) * u64::from(*nv),
            Pattern::Line { resolution, .. } => u64::from(*resolution),
            Pattern::Mesh(points) | Pattern::Rope(points) | Pattern::Loose { points, .. } => {
                points.model.vertices.len() as u64
            }
        }
    }
}

/// A grid of `[nu, nv]` particles. Particle `i + nu × j` is at
/// `origin + u × i / (nu − 1) + v × j / (nv − 1)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sheet {
    /// One corner.
    pub origin: [f64; 3],
    /// The edge along which `i` counts.
    pub u: [f64; 3],
    /// The edge along which `j` counts.
    pub v: [f64; 3],
    /// `[nu, nv]`.
    pub resolution: [u32; 2],
}

/// Where a set's particles lie, and what holds them together.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Pattern {
    Sheet(Sheet),
    Mesh(Placed),
    /// A straight rope of two or more particles.
    Line {
        ends: [[f64; 3]; 2],
        resolution: u32,
    },
    Rope(Placed),
    /// `velocities` has one for each point, or none.
    Loose {
        points: Placed,
        velocities: Vec<[f64; 3]>,
    },
}

/// A model, and its pose in the world.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Placed {
    pub model: Shared<Model>,
    pub position: [f64; 3],
    /// Of unit length.
    pub rotation: [f64; 4],
}

impl Placed {
    pub fn as_it_lies(model: Shared<Model>) -> Self {
        Self { model, position: [0.0; 3], rotation: IDENTITY }
    }

    /// The vertices in the world.
    pub fn points(&self) -> impl Iterator<Item = [f64; 3]> {
        let [x, y, z, w] = self.rotation;
        let cross = move |[a, b, c]: [f64; 3]| [y * c - z * b, z * a - x * c, x * b - y * a];
        self.model.vertices.iter().map(move |&point| {
            let once = cross(point);
            let twice = cross(once);
            [0, 1, 2].map(|i| self.position[i] + (point[i] + 2.0 * (w * once[i] + twice[i])))
        })
    }
}

/// How long a link is, and how it gives.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tie {
    pub length: Option<f64>,
    pub compliance: f64,
    pub damping: f64,
    pub slack: bool,
}

/// Links from some of a set's particles to one body.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Attachment {
    pub particles: Vec<u32>,
    pub body: u64,
    pub anchor: Option<[f64; 3]>,
    pub tie: Tie,
}

/// A link between two particles, each given as its set's id and its index there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Link {
    pub ends: [(u64, u32); 2],
    pub tie: Tie,
}
