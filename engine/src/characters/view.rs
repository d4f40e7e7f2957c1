//! Reading a character.

use std::fmt;

use isostep_math::{Distance, Mass, Position, Velocity};

use super::Walker;
use super::walker::Ground;

/// A view of one character, as the last step and the commands since have left it.
#[derive(Clone, Copy)]
pub struct Character<'a> {
    walker: &'a Walker,
}

impl<'a> Character<'a> {
    pub(crate) fn new(walker: &'a Walker) -> Self {
        Self { walker }
    }

    /// Where its feet are.
    pub fn position(&self) -> Position {
        self.walker.feet
    }

    /// How fast it really moved in the last step, whatever moved it.
    pub fn velocity(&self) -> Velocity {
        self.walker.velocity
    }

    /// The velocity at which it tries to walk. Its y is zero.
    pub fn walk(&self) -> Velocity {
        self.walker.walk_velocity()
    }

    /// Its radius.
    pub fn radius(&self) -> Distance {
        Distance::from_raw(self.walker.build.radius.into())
    }

    /// Its height.
    pub fn height(&self) -> Distance {
        self.walker.build.height()
    }

    /// What it weighs on a dynamic body. Its own body, being kinematic, has no mass.
    pub fn mass(&self) -> Mass {
        Mass::new(self.walker.build.mass)
    }

    /// Whether it has a footing. One that was just added or moved has none until the next step.
    pub fn is_grounded(&self) -> bool {
        self.walker.is_grounded()
    }

    /// What it stands on.
    pub fn ground(&self) -> Option<Ground> {
        self.walker.ground()
    }

    /// Whether it touches a wall, a slope or an edge that is too steep, or another character's side.
    pub fn touches_wall(&self) -> bool {
        self.walker.touches & Walker::WALL != 0
    }

    /// Whether it touches something overhead that slopes by less than 60°.
    pub fn touches_ceiling(&self) -> bool {
        self.walker.touches & Walker::CEILING != 0
    }
}

impl fmt::Debug for Character<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Character");
        fields.field("position", &self.walker.feet).field("velocity", &self.walker.velocity);
        fields.field("ground", &self.ground()).finish_non_exhaustive()
    }
}
