//! The nodes that move characters.
//!
//! Before the bodies move, each character only pushes and weighs on them, and shows the solver a
//! velocity that takes it into none of them. It makes its real move afterwards, among the bodies as
//! they then lie. So it is carried exactly, and a frame never ends with a body having run into it.

mod crowd;
mod push;
mod ride;

use isostep_kernels::character::{Firmness, Scratch};
use isostep_math::Velocity;
use isostep_schedule::{Outputs, ScatterPlan};
pub(super) use push::walk;
pub(super) use ride::ride;

use crate::Filter;
use crate::characters::{Characters, Pace};
use crate::collision::{Colliders, Index};
use crate::dynamics::Bodies;
use crate::rules::Constants;

/// The fewest characters that are worth handing to another thread.
const GRAIN: usize = 24;

#[derive(Default)]
pub(crate) struct CharacterCache {
    /// The characters' places, by rising id.
    order: Vec<u32>,
    scratch: Outputs<Scratch>,
    /// In that order, the velocities that the solver is shown.
    velocities: Vec<Velocity>,
    pushes: Outputs<Vec<push::Push>>,
    /// By place.
    members: Vec<crowd::Member>,
    crowd: crowd::Crowd,
    phases: ScatterPlan,
    ranges: Outputs<Vec<crate::Event>>,
}

impl CharacterCache {
    fn sort(&mut self, characters: &Characters, bodies: &Bodies) {
        if self.order.len() != characters.len() {
            self.order.clear();
            self.order.extend(0..characters.len() as u32);
        }
        self.order
            .sort_unstable_by_key(|&place| bodies.ids[characters.slots[place as usize] as usize]);
    }
}

/// The world as characters see it.
#[derive(Clone, Copy)]
struct Stage<'a> {
    rules: &'a Constants,
    bodies: &'a Bodies,
    colliders: &'a Colliders,
    index: &'a Index,
}

impl<'a> Stage<'a> {
    fn new(rules: &'a Constants, bodies: &'a Bodies, colliders: &'a Colliders) -> Self {
        let moving = bodies.awake.iter().flat_map(|&slot| &bodies.records[slot as usize].shapes);
        let index = colliders.indexed(|slot| bodies.states[slot as usize].pose(), moving.copied());
        Self { rules, bodies, colliders, index }
    }

    #[inline]
    fn pace(&self, slot: usize) -> Pace {
        let solver = &self.rules.solver;
        Pace {
            seconds: self.rules.frame,
            gravity: solver.gravity * self.bodies.records[slot].properties.gravity_scale,
            max_speed: solver.max_speed,
            push_speed: solver.push_speed,
        }
    }

    /// A character's capsule, and its filter.
    #[inline]
    fn capsule(&self, slot: usize) -> (u32, Filter) {
        let shape = self.bodies.records[slot].shapes[0];
        (shape, self.colliders.shapes[shape as usize].filter)
    }

    #[inline]
    fn owner(&self, shape: u32) -> usize {
        self.colliders.hot[shape as usize].owner.slot as usize
    }

    /// How a shape that is no character's takes being pressed by `capsule`, unless a joint lets them
    /// pass through each other.
    #[inline]
    fn firmness(&self, capsule: u32, shape: u32) -> Option<Firmness> {
        let collider = &self.colliders.hot[shape as usize];
        if collider.owner.yields {
            return self.colliders.sides([capsule, shape]).map(|_| Firmness::Loose);
        }
        let moved = self.bodies.is_awake(self.owner(shape)) || collider.edited;
        Some(if moved && !collider.owner.fixed { Firmness::Driven } else { Firmness::Firm })
    }
}
