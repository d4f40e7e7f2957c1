//! The catalogue of built-in scenes.
//!
//! They are made with integers, the engine's own sines and the float operations that IEEE 754 fixes,
//! so every platform gets the same bits.

mod benchmarks;
mod cart;
mod mixed;
mod ragdolls;
mod rigging;
mod shapes;
mod yard;

use std::sync::Arc;

use isostep::JointKind;
use isostep::math::{Angle, Fixed64};

use crate::description::{Body, Contents, Joint, Terms};
use crate::error::Error;
use crate::spelling::nearest;

/// A scene that needs no file. [`Scene::builtin`](crate::Scene::builtin) makes one.
#[derive(Debug)]
pub struct Builtin {
    name: &'static str,
    summary: &'static str,
    size: usize,
    frames: u64,
    make: fn(usize) -> Contents,
}

static CATALOGUE: [Builtin; 12] = [
    Builtin {
        name: "crowd",
        summary: "two blocks of steered capsules walk into each other",
        size: 10_000,
        frames: 600,
        make: benchmarks::crowd,
    },
    Builtin {
        name: "crowd100k",
        summary: "the crowd at ten times the width, up to the first contacts",
        size: 100_000,
        frames: 50,
        make: benchmarks::crowd,
    },
    Builtin {
        name: "melee",
        summary: "tightly packed capsules push in four directions",
        size: 100_000,
        frames: 120,
        make: benchmarks::melee,
    },
    Builtin {
        name: "pile",
        summary: "spheres, boxes and capsules fall into a pit",
        size: 10_000,
        frames: 300,
        make: benchmarks::pile,
    },
    Builtin {
        name: "pyramids",
        summary: "separate pyramids of 55 boxes stand still",
        size: 11_000,
        frames: 200,
        make: benchmarks::pyramids,
    },
    Builtin {
        name: "chains",
        summary: "chains of 20 capsules swing down from level",
        size: 10_000,
        frames: 300,
        make: benchmarks::chains,
    },
    Builtin {
        name: "terrain",
        summary: "spheres and capsules roll down the hills of a height field",
        size: 5000,
        frames: 300,
        make: benchmarks::terrain,
    },
    Builtin {
        name: "ragdolls",
        summary: "ragdolls of 11 parts tumble down a flight of stairs",
        size: 500 * ragdolls::PARTS,
        frames: 600,
        make: ragdolls::stairs,
    },
    Builtin {
        name: "cart",
        summary: "a sprung cart with driven wheels carries a crate over hills",
        size: cart::BODIES,
        frames: 600,
        make: cart::carts,
    },
    Builtin {
        name: "mixed",
        summary: "a small yard with every kind of body and command",
        size: mixed::YARD_BODIES,
        frames: 300,
        make: mixed::yards,
    },
    Builtin {
        name: "shapes",
        summary: "every shape falls on every floor, beside sensors, bullets and queries",
        size: shapes::YARD_BODIES,
        frames: 300,
        make: shapes::yards,
    },
    Builtin {
        name: "rigging",
        summary: "a small yard with every kind of joint, motors, a break and a loaded chain",
        size: rigging::YARD_BODIES,
        frames: 300,
        make: rigging::yards,
    },
];

impl Builtin {
    /// The most bodies that a built-in scene can be asked for.
    pub const MAX_SIZE: usize = 2_000_000;

    /// Every built-in scene.
    pub fn all() -> &'static [Self] {
        &CATALOGUE
    }

    /// The scene called `name`, in any letter case.
    ///
    /// # Errors
    /// If there is none. The error suggests the nearest name.
    pub fn named(name: &str) -> Result<&'static Self, Error> {
        CATALOGUE.iter().find(|builtin| builtin.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let nearest = nearest(name, CATALOGUE.iter().map(Self::name));
            Error::whole(
                name,
                format!("no built-in scene has this name; the nearest is `{nearest}`"),
            )
        })
    }

    /// Its name, in lower case.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What happens in it, in one line.
    pub fn summary(&self) -> &'static str {
        self.summary
    }

    /// How many moving bodies it has unless told otherwise.
    pub fn size(&self) -> usize {
        self.size
    }

    /// How many steps a run takes unless told otherwise.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    pub(crate) fn make(&self, size: Option<usize>) -> Result<Contents, Error> {
        let size = size.unwrap_or(self.size);
        if !(1..=Self::MAX_SIZE).contains(&size) {
            let cause = format!("size must be from 1 to {}, not {size}", Self::MAX_SIZE);
            return Err(Error::whole(self.name, cause));
        }
        let mut contents = (self.make)(size);
        contents.settings.frames = self.frames;
        for (body, id) in contents.bodies.iter_mut().zip(1..) {
            body.id = id;
        }
        Ok(contents)
    }
}

impl Contents {
    /// Returns the id that the body will get, as built-in bodies are numbered in order from 1.
    fn add(&mut self, body: Body) -> u64 {
        self.bodies.push(body);
        self.bodies.len() as u64
    }

    /// Returns the joint's id.
    fn join(
        &mut self,
        kind: JointKind,
        bodies: [u64; 2],
        anchors: [Option<[f64; 3]>; 2],
        terms: &Arc<Terms>,
    ) -> u64 {
        let id = self.joints.len() as u64 + 1;
        self.joints.push(Joint { id, kind, bodies, anchors, terms: Arc::clone(terms) });
        id
    }
}

/// The whole number of groups, at least one, that comes closest to `size` bodies.
fn groups_for(size: usize, group: usize) -> usize {
    ((size + group / 2) / group).max(1)
}

/// The sine of `step` out of the `steps` of a whole turn.
fn sine(step: usize, steps: usize) -> f64 {
    let degrees = ((step % steps) as i64 * (360 << 32)) / steps as i64;
    Angle::from_degrees(Fixed64::from_raw(degrees)).sin().to_f64()
}
