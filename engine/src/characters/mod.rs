//! Characters: upright capsules that walk by sweeping and sliding.
//!
//! In a world a character is a kinematic body whose origin is at its feet, and a [`Walker`].

mod controller;
mod def;
mod motion;
mod stored;
mod surroundings;
mod view;
mod walker;

pub use controller::CharacterController;
pub use def::CharacterDef;
pub(crate) use def::{check_jump, check_walk};
use isostep_kernels::reusing_clone;
pub(crate) use motion::{Pace, stored_velocity, velocity_vector};
pub(crate) use surroundings::Surroundings;
pub use view::Character;
pub use walker::Ground;
pub(crate) use walker::Walker;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::dynamics::Bodies;
use crate::hash;

/// No place, or no slot.
const NONE: u32 = u32::MAX;

/// The controller of every character in the world, in columns by place. No result depends on a
/// place. The walkers are the state, and [`add`](Self::add) derives the rest.
#[derive(Default)]
pub(crate) struct Characters {
    pub walkers: Vec<Walker>,
    /// The slot of each one's body.
    pub slots: Vec<u32>,
    /// The slot of the body that each one last stood on.
    grounds: Vec<u32>,
    /// By body slot.
    places: Vec<u32>,
}

reusing_clone!(Characters { walkers, slots, grounds, places });

impl Characters {
    pub fn len(&self) -> usize {
        self.walkers.len()
    }

    /// The place of the character whose body is in `slot`, if it is one.
    #[inline]
    pub fn place(&self, slot: usize) -> Option<usize> {
        self.places.get(slot).filter(|&&place| place != NONE).map(|&place| place as usize)
    }

    /// The walker of the body in `slot`, if it is a character.
    #[inline]
    pub fn walker_mut(&mut self, slot: usize) -> Option<&mut Walker> {
        self.place(slot).map(|place| &mut self.walkers[place])
    }

    /// Makes a character of the body in `slot`. The body that it stands on must be there already.
    pub fn add(&mut self, slot: usize, walker: Walker, bodies: &Bodies) {
        if self.places.len() <= slot {
            self.places.resize(slot + 1, NONE);
        }
        self.places[slot] = self.len() as u32;
        self.walkers.push(walker);
        self.slots.push(slot as u32);
        self.grounds.push(NONE);
        self.note_ground(self.len() - 1, bodies);
    }

    /// To be called when a walker may have found other ground.
    #[inline]
    pub fn note_ground(&mut self, place: usize, bodies: &Bodies) {
        self.grounds[place] =
            self.walkers[place].ground_slot(bodies).map_or(NONE, |slot| slot as u32);
    }

    /// To be called before the body in `slot` is removed.
    pub fn forget(&mut self, slot: usize) {
        if let Some(place) = self.place(slot) {
            self.walkers.swap_remove(place);
            self.slots.swap_remove(place);
            self.grounds.swap_remove(place);
            self.places[slot] = NONE;
            if let Some(&moved) = self.slots.get(place) {
                self.places[moved as usize] = place as u32;
            }
        }
        if self.grounds.contains(&(slot as u32)) {
            for (walker, ground) in self.walkers.iter_mut().zip(&mut self.grounds) {
                if *ground == slot as u32 {
                    walker.leave_ground();
                    *ground = NONE;
                }
            }
        }
    }

    /// Zero if there are none.
    pub fn hash(&self, bodies: &Bodies) -> u64 {
        hash::sum(self.walkers.iter().zip(&self.slots).map(|(walker, &slot)| {
            xxh3_64_with_seed(bytemuck::bytes_of(walker), bodies.ids[slot as usize].get())
        }))
    }
}
