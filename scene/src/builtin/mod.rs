//! The catalogue of built-in scenes.
//!
//! They are made with integers, the engine's own sines and the float operations that IEEE 754 fixes,
//! so every platform gets the same bits.

mod benchmarks;
mod cart;
mod city;
mod course;
mod crowds;
mod drapery;
mod mixed;
mod ragdolls;
mod rigging;
mod shapes;
mod yard;

use std::sync::Arc;

use isostep::JointKind;
use isostep::math::{Angle, Fixed64};

use crate::description::{Body, Contents, Joint, ParticleSet, Pattern, Terms};
use crate::error::Error;
use crate::spelling::nearest;

/// A scene that needs no file. [`Scene::builtin`](crate::Scene::builtin) makes one.
#[derive(Debug)]
pub struct Builtin {
    name: &'static str,
    summary: &'static str,
    size: usize,
    unit: Unit,
    frames: u64,
    make: fn(usize) -> Contents,
}

/// What a scene's size counts.
#[derive(Clone, Copy, Debug)]
enum Unit {
    Bodies,
    Characters,
    Agents,
    Particles,
    /// The particles along each side of a square.
    Side,
}

static CATALOGUE: [Builtin; 20] = [
    Builtin {
        name: "crowd",
        summary: "two blocks of steered capsules walk into each other",
        size: 10_000,
        unit: Unit::Bodies,
        frames: 600,
        make: benchmarks::crowd,
    },
    Builtin {
        name: "crowd100k",
        summary: "the crowd at ten times the width, up to the first contacts",
        size: 100_000,
        unit: Unit::Bodies,
        frames: 50,
        make: benchmarks::crowd,
    },
    Builtin {
        name: "melee",
        summary: "tightly packed capsules push in four directions",
        size: 100_000,
        unit: Unit::Bodies,
        frames: 120,
        make: benchmarks::melee,
    },
    Builtin {
        name: "pile",
        summary: "spheres, boxes and capsules fall into a pit",
        size: 10_000,
        unit: Unit::Bodies,
        frames: 300,
        make: benchmarks::pile,
    },
    Builtin {
        name: "pyramids",
        summary: "separate pyramids of 55 boxes stand still",
        size: 11_000,
        unit: Unit::Bodies,
        frames: 200,
        make: benchmarks::pyramids,
    },
    Builtin {
        name: "chains",
        summary: "chains of 20 capsules swing down from level",
        size: 10_000,
        unit: Unit::Bodies,
        frames: 300,
        make: benchmarks::chains,
    },
    Builtin {
        name: "terrain",
        summary: "spheres and capsules roll down the hills of a height field",
        size: 5000,
        unit: Unit::Bodies,
        frames: 300,
        make: benchmarks::terrain,
    },
    Builtin {
        name: "cloth",
        summary: "a square sheet that is pinned at two corners swings down",
        size: 128,
        unit: Unit::Side,
        frames: 300,
        make: benchmarks::cloth,
    },
    Builtin {
        name: "ragdolls",
        summary: "ragdolls of 11 parts tumble down a flight of stairs",
        size: 500 * ragdolls::PARTS,
        unit: Unit::Bodies,
        frames: 600,
        make: ragdolls::stairs,
    },
    Builtin {
        name: "cart",
        summary: "a sprung cart with driven wheels carries a crate over hills",
        size: cart::BODIES,
        unit: Unit::Bodies,
        frames: 600,
        make: cart::carts,
    },
    Builtin {
        name: "mixed",
        summary: "a small yard with every kind of body and command",
        size: mixed::YARD_BODIES,
        unit: Unit::Bodies,
        frames: 300,
        make: mixed::yards,
    },
    Builtin {
        name: "shapes",
        summary: "every shape falls on every floor, beside sensors, bullets and queries",
        size: shapes::YARD_BODIES,
        unit: Unit::Bodies,
        frames: 300,
        make: shapes::yards,
    },
    Builtin {
        name: "rigging",
        summary: "a small yard with every kind of joint, motors, a break and a loaded chain",
        size: rigging::YARD_BODIES,
        unit: Unit::Bodies,
        frames: 300,
        make: rigging::yards,
    },
    Builtin {
        name: "drapery",
        summary: "a small yard with a veil, a hammock, a flag, a rope and loose beads",
        size: drapery::YARD_PARTICLES,
        unit: Unit::Particles,
        frames: 300,
        make: drapery::yards,
    },
    Builtin {
        name: "characters",
        summary: "characters, one to a square metre, jostle in four directions",
        size: 2000,
        unit: Unit::Characters,
        frames: 300,
        make: crowds::characters,
    },
    Builtin {
        name: "course",
        summary: "a small yard where characters meet stairs, slopes, a turntable and crates",
        size: course::YARD_CHARACTERS,
        unit: Unit::Characters,
        frames: 300,
        make: course::yards,
    },
    Builtin {
        name: "agents-crossing",
        summary: "agents, one to a square metre, cross in four directions",
        size: 100_000,
        unit: Unit::Agents,
        frames: 120,
        make: crowds::crossing,
    },
    Builtin {
        name: "agents-circle",
        summary: "agents on a circle walk to its far side",
        size: 250,
        unit: Unit::Agents,
        frames: 9000,
        make: crowds::circle,
    },
    Builtin {
        name: "agents-bottleneck",
        summary: "agents press through a door of 1 m",
        size: 200,
        unit: Unit::Agents,
        frames: 12_000,
        make: crowds::bottleneck,
    },
    Builtin {
        name: "agents-city",
        summary: "agents walk round the blocks of a hilly city, among loose crates",
        size: 10_000,
        unit: Unit::Agents,
        frames: 3600,
        make: city::city,
    },
];

impl Builtin {
    /// The most bodies, characters, agents or particles that a built-in scene can be asked for.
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

    /// How large it is unless told otherwise, in its [`unit`](Self::unit).
    pub fn size(&self) -> usize {
        self.size
    }

    /// What its size counts: moving `bodies`, `characters`, `agents`, `particles`, or a square
    /// sheet's particles `a side`.
    pub fn unit(&self) -> &'static str {
        match self.unit {
            Unit::Bodies => "bodies",
            Unit::Characters => "characters",
            Unit::Agents => "agents",
            Unit::Particles => "particles",
            Unit::Side => "a side",
        }
    }

    /// How many steps a run takes unless told otherwise.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    pub(crate) fn make(&self, size: Option<usize>) -> Result<Contents, Error> {
        let size = size.unwrap_or(self.size);
        let (least, most) = match self.unit {
            Unit::Side => (2, Self::MAX_SIZE.isqrt()),
            _ => (1, Self::MAX_SIZE),
        };
        if !(least..=most).contains(&size) {
            let cause = format!("size must be from {least} to {most} {}, not {size}", self.unit());
            return Err(Error::whole(self.name, cause));
        }
        let mut contents = (self.make)(size);
        contents.settings.frames = self.frames;
        for ((_, _, id), number) in contents.ids_mut().zip(1..) {
            *id = number;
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

    fn add_set(&mut self, set: ParticleSet) {
        let [cloths, ropes, loose] = &mut self.sets;
        match set.pattern {
            Pattern::Sheet(_) | Pattern::Mesh(_) => cloths.push(set),
            Pattern::Line { .. } | Pattern::Rope(_) => ropes.push(set),
            Pattern::Loose { .. } => loose.push(set),
        }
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
