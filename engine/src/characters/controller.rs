//! [`CharacterController`]: a character that its owner moves through a [`CollisionWorld`].

use std::cell::RefCell;

use isostep_kernels::character::{Firmness, Scratch, carry, stride};
use isostep_kernels::convert::float;
use isostep_math::{Float32, Number, Offset, Vector, Velocity};

use super::view::Character;
use super::{Pace, Surroundings, Walker, check_jump, check_walk};
use crate::{BodyId, CharacterDef, CollisionWorld, Error, Filter, input};

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

/// The cap on its speed, as in the default [`Rules`](crate::Rules).
const MAX_SPEED: Float32 = float(500.0);

/// A character for a program that moves things itself. It walks as one in a
/// [`World`](crate::World) does, but changes nothing around it: every shape is solid, and the one
/// that it stands on carries it when that is moved.
///
/// It is plain data, so a clone is a saved state. Many may step through one world at once.
///
/// ```
/// use isostep::{CharacterController, CharacterDef, CollisionWorld, ShapeDef};
///
/// let mut world = CollisionWorld::new();
/// world.add([0, -1, 0], ShapeDef::cuboid([50, 1, 50]))?;
/// world.add([3, 0, 0], ShapeDef::cuboid([1, 5, 50]))?;
///
/// let mut hero = CharacterController::new(CharacterDef::default().walk([4, 0]))?;
/// for _ in 0..60 {
///     hero.step(&world, [0.0, -9.81, 0.0], 1.0 / 60.0)?;
/// }
/// assert!(hero.character().is_grounded() && hero.character().touches_wall());
/// # Ok::<(), isostep::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct CharacterController {
    walker: Walker,
    filter: Filter,
    own: Option<BodyId>,
    /// Where to look first for the shape that it stands on.
    ground_slot: u32,
}

impl CharacterController {
    /// It passes through the shapes of the body that has the description's id, if one is given. So
    /// it can have a capsule of its own in the world, to block others with. Its mass and strength do
    /// nothing.
    ///
    /// # Errors
    /// If a value is out of range.
    pub fn new(def: CharacterDef) -> Result<Self, Error> {
        Ok(Self { walker: def.check()?, filter: def.filter, own: def.id, ground_slot: 0 })
    }

    /// Where it is, and what it touches.
    pub fn character(&self) -> Character<'_> {
        Character::new(&self.walker)
    }

    /// As [`World::set_walk`](crate::World::set_walk).
    ///
    /// # Errors
    /// If a component is beyond ±2,047.
    pub fn set_walk(&mut self, velocity: [impl Into<Number>; 2]) -> Result<(), Error> {
        self.walker.walk = check_walk(velocity)?;
        Ok(())
    }

    /// As [`World::jump`](crate::World::jump).
    ///
    /// # Errors
    /// If the speed is not from 0 to 2,047.
    pub fn jump(&mut self, speed: impl Into<Number>) -> Result<(), Error> {
        self.walker.jump(check_jump(speed.into())?);
        Ok(())
    }

    /// Puts its feet somewhere else.
    ///
    /// # Errors
    /// If the position is out of range.
    pub fn set_position(&mut self, position: impl Into<Vector>) -> Result<(), Error> {
        input::check_float_environment()?;
        self.walker.teleport(input::position("position", position.into())?);
        Ok(())
    }

    /// Throws it. It goes on walking, and what is more than that lasts until it lands, or dies away on
    /// the ground.
    ///
    /// # Errors
    /// If a component is beyond ±2,047.
    pub fn set_velocity(&mut self, velocity: impl Into<Vector>) -> Result<(), Error> {
        input::check_float_environment()?;
        self.walker.launch(Velocity::from_raw(input::rate("velocity", velocity.into())?));
        Ok(())
    }

    /// Moves it through `world` for 0.0001 to 1 s, at no more than 500 m/s. Ground that has moved by
    /// more than the character's height since the last step leaves it behind.
    ///
    /// # Errors
    /// If a value is out of range, or the character would leave the range of positions.
    pub fn step(
        &mut self,
        world: &CollisionWorld,
        gravity: impl Into<Vector>,
        seconds: impl Into<Number>,
    ) -> Result<(), Error> {
        input::check_float_environment()?;
        let pace = Pace {
            gravity: input::vector("gravity", gravity.into(), -1e4..=1e4)?,
            seconds: input::scalar("seconds", seconds.into(), 1e-4..=1.0)?,
            max_speed: MAX_SPEED,
            push_speed: Float32::ZERO,
        };
        let (colliders, index, mut walker) = (&world.colliders, world.index(), self.walker);
        let ground = self.find_ground(world);
        let shift = ground.map(|slot| walker.shift(*index.pose(slot), false));
        let shift = shift.filter(|shift| shift.length() <= walker.build.height());
        if shift.is_none() {
            walker.leave_ground();
        }
        let solid = |slot: u32| {
            (Some(colliders.ids[slot as usize].body()) != self.own).then_some(Firmness::Firm)
        };
        let passed = |slot: u32| solid(slot).filter(|_| Some(slot) != ground);
        let level = Surroundings {
            colliders,
            index,
            filter: self.filter,
            firmness: &solid,
            others: &|_| (),
        };
        let (gait, shift, wish) =
            (walker.build.gait(), shift.unwrap_or(walker.coast(&pace)), walker.wish(&pace).0);
        let (carried, outcome) = SCRATCH.with_borrow_mut(|scratch| {
            let mut centre = walker.centre();
            if shift != Offset::ZERO {
                let level = Surroundings { firmness: &passed, ..level };
                centre = carry((&gait, &level, scratch), centre, shift);
            }
            (centre - walker.centre(), stride((&gait, &level, scratch), centre, &wish))
        });
        let ground_of = |slot: u32| (colliders.ids[slot as usize], *index.pose(slot));
        if walker
            .arrive(&pace, (&wish, &outcome), ([shift, carried], Float32::ZERO), ground_of)
            .position
        {
            return Err(Error::invalid("position", "would be beyond ±8e9 m after this step"));
        }
        self.walker = walker;
        self.ground_slot = outcome.footing.map_or(0, |footing| footing.source.shape);
        Ok(())
    }

    /// The slot of the shape that it stands on, if that is still there.
    fn find_ground(&self, world: &CollisionWorld) -> Option<u32> {
        let (shape, colliders) = (self.walker.ground_shape()?, &world.colliders);
        [self.ground_slot].into_iter().chain(0..colliders.ids.len() as u32).find(|&slot| {
            colliders.ids.get(slot as usize) == Some(&shape)
                && !colliders.hot[slot as usize].removed
        })
    }
}
