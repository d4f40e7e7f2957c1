//! The plain data that a scene is made of. Units are metres, kilograms, seconds and radians.
//!
//! Nothing here is range-checked: the engine is the one judge of what it can simulate. An `Option`
//! that is `None` leaves the engine's default in force.

mod body;
mod command;
mod joint;
mod particles;
mod people;
mod query;
mod settings;
mod shape;

pub(crate) use body::Mass;
pub use body::{Body, Kind};
pub(crate) use command::{Action, Command, JointAction, Order};
pub use joint::Joint;
pub(crate) use joint::{Degrees, Goal, Motor, Terms};
pub(crate) use particles::{Attachment, Link, Pattern, Placed, Tie};
pub use particles::{ParticleSet, Sheet};
pub(crate) use people::Traits;
pub use people::{Agent, Character, Door};
pub(crate) use query::{Query, Question};
pub(crate) use settings::{Combine, Settings};
pub(crate) use shape::Sieve;
pub use shape::{Geometry, Shape};

/// The id of an entry that has yet to be given one.
pub(crate) const UNNUMBERED: u64 = 0;

const IDENTITY: [f64; 4] = [0.0, 0.0, 0.0, 1.0];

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
