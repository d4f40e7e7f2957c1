//! The plain data that a scene is made of. Units are metres, kilograms, seconds and radians.
//!
//! Nothing here is range-checked: the engine is the one judge of what it can simulate. An `Option`
//! that is `None` leaves the engine's default in force.

mod joint;
mod particles;
mod people;

use std::sync::Arc;

use crate::import::{Grid, Model};
use crate::shared::Shared;
pub use joint::Joint;
pub(crate) use joint::{Degrees, Goal, Motor, Terms};
pub(crate) use particles::{Attachment, Link, Pattern, Placed, Tie};
pub use particles::{ParticleSet, Sheet};
pub(crate) use people::Traits;
pub use people::{Agent, Character, Door};

/// The id of an entry that has yet to be given one.
pub(crate) const UNNUMBERED: u64 = 0;

const IDENTITY: [f64; 4] = [0.0, 0.0, 0.0, 1.0];

/// The rules of the world, and the length of a run.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Settings {
    pub gravity: [f64; 3],
    pub hz: u32,
    pub substeps: u32,
    pub collision_passes: u32,
    pub sleep: bool,
    pub frames: u64,
    pub restitution_combine: Combine,
    pub max_speed: Option<f64>,
    pub max_angular_speed: Option<f64>,
    pub contact_hz: Option<f64>,
    pub contact_damping: Option<f64>,
    pub push_speed: Option<f64>,
    pub margin: Option<f64>,
    pub reuse_distance: Option<f64>,
    pub sleep_speed: Option<f64>,
    pub sleep_time: Option<f64>,
    pub exact_joints: Option<f64>,
    pub particle_steps: Option<u32>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            gravity: [0.0, -9.81, 0.0],
            hz: 60,
            substeps: 4,
            collision_passes: 1,
            sleep: true,
            frames: 600,
            restitution_combine: Combine::Max,
            max_speed: None,
            max_angular_speed: None,
            contact_hz: None,
            contact_damping: None,
            push_speed: None,
            margin: None,
            reuse_distance: None,
            sleep_speed: None,
            sleep_time: None,
            exact_joints: None,
            particle_steps: None,
        }
    }
}

/// Which of two restitutions a pair takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Combine {
    Max,
    Min,
}

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Nothing.
    Static,
    /// Only its own velocity.
    Kinematic,
    /// Gravity, forces and contacts.
    Dynamic,
}

/// One body as the scene starts.
#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    /// Positive, and unique in the scene.
    pub id: u64,
    /// What moves it.
    pub kind: Kind,
    /// Where its origin is.
    pub position: [f64; 3],
    /// A quaternion as `[x, y, z, w]`, not necessarily of unit length.
    pub rotation: [f64; 4],
    /// The velocity of its centre of mass.
    pub velocity: [f64; 3],
    /// In radians a second.
    pub angular_velocity: [f64; 3],
    /// Whether it is kept from turning about x, y and z.
    pub lock_rotation: [bool; 3],
    /// The velocity along x and z that it is given before each step.
    pub steer: Option<[f64; 2]>,
    /// Its shapes. Bodies that are alike may share one list.
    pub shapes: Arc<[Shape]>,
    pub(crate) ccd: bool,
    pub(crate) lock_translation: [bool; 3],
    pub(crate) linear_damping: f64,
    pub(crate) angular_damping: f64,
    pub(crate) gravity_scale: f64,
    pub(crate) gyroscopic: Option<bool>,
    /// Boxed because few bodies have one.
    pub(crate) mass: Option<Box<Mass>>,
}

impl Body {
    pub(crate) fn new(kind: Kind, position: [f64; 3], shapes: impl Into<Arc<[Shape]>>) -> Self {
        Self {
            id: UNNUMBERED,
            kind,
            position,
            rotation: IDENTITY,
            velocity: [0.0; 3],
            angular_velocity: [0.0; 3],
            lock_rotation: [false; 3],
            steer: None,
            shapes: shapes.into(),
            ccd: false,
            lock_translation: [false; 3],
            linear_damping: 0.0,
            angular_damping: 0.0,
            gravity_scale: 1.0,
            gyroscopic: None,
            mass: None,
        }
    }
}

/// Replacements for the mass properties that a body's shapes would give.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Mass {
    pub mass: Option<f64>,
    pub center: Option<[f64; 3]>,
    pub inertia: Option<[f64; 3]>,
    pub inertia_rotation: Option<[f64; 4]>,
}

/// One shape of a body.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    /// Its form and size.
    pub geometry: Geometry,
    /// Where its origin is in the body.
    pub position: [f64; 3],
    /// How it is turned in the body, as `[x, y, z, w]`, not necessarily of unit length.
    pub rotation: [f64; 4],
    /// In kilograms a cubic metre.
    pub density: f64,
    /// The coefficient of sliding friction.
    pub friction: f64,
    /// The share of its approach speed that an impact gives back.
    pub restitution: f64,
    pub(crate) static_friction: Option<f64>,
    pub(crate) sensor: bool,
    pub(crate) sieve: Sieve,
}

/// The keys that make up the filter of a shape or a query.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sieve {
    pub layers: Option<u32>,
    pub mask: Option<u32>,
    pub group: Option<u32>,
}

impl Shape {
    pub(crate) fn new(geometry: Geometry) -> Self {
        Self {
            geometry,
            position: [0.0; 3],
            rotation: IDENTITY,
            density: 1000.0,
            friction: 0.6,
            restitution: 0.0,
            static_friction: None,
            sensor: false,
            sieve: Sieve::default(),
        }
    }

    pub(crate) fn sphere(radius: f64) -> Self {
        Self::new(Geometry::Sphere { radius })
    }

    pub(crate) fn cuboid(half_extents: [f64; 3]) -> Self {
        Self::new(Geometry::Box { half_extents })
    }

    pub(crate) fn capsule(half_height: f64, radius: f64) -> Self {
        Self::new(Geometry::Capsule { half_height, radius })
    }
}

/// The form and size of a shape. The first five are centred on the shape's origin.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Geometry {
    /// A ball.
    Sphere {
        /// Its radius.
        radius: f64,
    },
    /// A cuboid.
    Box {
        /// Half its size along x, y and z.
        half_extents: [f64; 3],
    },
    /// Every point within `radius` of a segment that lies along y.
    Capsule {
        /// Half the length of the segment.
        half_height: f64,
        /// Its radius.
        radius: f64,
    },
    /// A cylinder along y.
    Cylinder {
        /// Half its height.
        half_height: f64,
        /// Its radius.
        radius: f64,
    },
    /// A cone along y, with its tip up.
    Cone {
        /// Half its height.
        half_height: f64,
        /// The radius of its base.
        radius: f64,
    },
    /// A convex hull.
    Hull {
        /// The vertices that it is drawn around.
        model: Shared<Model>,
    },
    /// Triangles.
    Mesh {
        /// They and their vertices.
        model: Shared<Model>,
    },
    /// A grid of heights, whose first sample lies over the origin.
    HeightField {
        /// The heights.
        grid: Shared<Grid>,
        /// The distance between samples along x and z, whatever the grid says.
        cell_size: [f64; 2],
    },
    /// Spheres of one size.
    Cluster {
        /// Its vertices are their centres.
        model: Shared<Model>,
        /// Their radius.
        radius: f64,
    },
    /// The signed distance field of a closed mesh.
    Sdf {
        /// The mesh.
        model: Shared<Model>,
        /// The distance between samples.
        voxel_size: f64,
    },
    /// A signed distance field given by its samples, the first of which lies at the origin.
    SampledSdf {
        /// How many there are along x, y and z.
        counts: [usize; 3],
        /// The distances, with x changing fastest and z slowest.
        samples: Shared<Vec<f64>>,
        /// The distance between samples.
        voxel_size: f64,
    },
}

/// Something asked of the world after the last step.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Query {
    pub question: Question,
    pub sensors: bool,
    pub ignore: Option<u64>,
    pub sieve: Sieve,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Question {
    Ray { origin: [f64; 3], direction: [f64; 3], max_distance: f64 },
    Cast { shape: Box<Shape>, origin: [f64; 3], direction: [f64; 3], max_distance: f64 },
    Overlap { shape: Box<Shape>, position: [f64; 3] },
    Point { position: [f64; 3] },
    Closest { position: [f64; 3], max_distance: f64 },
}

/// Something done when the world has reached `frame`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Command {
    pub frame: u64,
    pub order: Order,
}

/// An id, and what is done to its owner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Order {
    /// Characters, agents and sets of particles take some of these too.
    Body(u64, Action),
    Joint(u64, JointAction),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum JointAction {
    Remove,
    SetMotor(Option<Motor>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Action {
    Remove,
    SetPosition([f64; 3]),
    SetRotation([f64; 4]),
    SetVelocity([f64; 3]),
    SetAngularVelocity([f64; 3]),
    Impulse([f64; 3]),
    AngularImpulse([f64; 3]),
    Force([f64; 3]),
    Torque([f64; 3]),
}

/// The lists that hold sets of particles, in the order in which they are given ids.
pub(crate) const SET_LISTS: [&str; 3] = ["cloth", "rope", "particles"];

/// Everything a scene says, without where it came from.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Contents {
    pub settings: Settings,
    pub bodies: Vec<Body>,
    pub characters: Vec<Character>,
    pub agents: Vec<Agent>,
    pub door: Option<Door>,
    pub joints: Vec<Joint>,
    /// The sets of each of [`SET_LISTS`].
    pub sets: [Vec<ParticleSet>; 3],
    pub links: Vec<Link>,
    /// In the order written, so that an index names a place in the file.
    pub commands: Vec<Command>,
    pub queries: Vec<Query>,
}

impl Contents {
    /// Each entry that shares the ids of bodies, in the order in which they are given out: its list,
    /// its index there, and its id.
    pub fn ids_mut(&mut self) -> impl Iterator<Item = (&'static str, usize, &mut u64)> {
        fn of<'a, T>(
            list: &'static str,
            entries: &'a mut [T],
            id: fn(&mut T) -> &mut u64,
        ) -> impl Iterator<Item = (&'static str, usize, &'a mut u64)> {
            entries.iter_mut().enumerate().map(move |(index, entry)| (list, index, id(entry)))
        }
        let sets = SET_LISTS.into_iter().zip(&mut self.sets);
        of("body", &mut self.bodies, |body| &mut body.id)
            .chain(of("character", &mut self.characters, |character| &mut character.id))
            .chain(of("agent", &mut self.agents, |agent| &mut agent.id))
            .chain(sets.flat_map(|(list, sets)| of(list, sets, |set| &mut set.id)))
    }

    /// Every set of particles, with its list and its index there.
    pub fn sets(&self) -> impl Iterator<Item = (&'static str, usize, &ParticleSet)> {
        SET_LISTS.into_iter().zip(&self.sets).flat_map(|(list, sets)| {
            sets.iter().enumerate().map(move |(index, set)| (list, index, set))
        })
    }

    /// The commands and their indices in the order they apply: by frame, then as written.
    pub fn timetable(&self) -> Vec<(usize, Command)> {
        let mut timetable: Vec<_> = self.commands.iter().copied().enumerate().collect();
        timetable.sort_by_key(|(_, command)| command.frame);
        timetable
    }
}
