//! [`Runner`]: turns a renderer's uneven frame times into fixed steps.

use std::time::Duration;

use crate::World;

/// Time is counted in billionths of a step, so a nanosecond is a whole number of them at any rate.
const STEP: u128 = 1_000_000_000;

pub(super) const DEFAULT_CATCH_UP: Duration = Duration::from_millis(250);

/// The clock of a game loop. It says when to step and how far to blend, in exact integer time, and
/// never reaches the world's state. So the frame rate cannot change a hash.
///
/// ```
/// # use std::time::Duration;
/// # use isostep::{BodyDef, Rules, Runner, Transform, World};
/// # let mut world = World::new(Rules::default())?;
/// # let (ids, camera) = ([world.add_body(BodyDef::dynamic())?], [0, 2, 10]);
/// let (mut runner, mut transforms) = (Runner::new(&mut world), [Transform::default()]);
///
/// // For each frame that is drawn:
/// runner.add_time(Duration::from_millis(40));
/// while runner.take_step(&world) {
///     // This frame's commands go here.
///     world.step()?;
/// }
/// world.interpolate(&ids, runner.blend(), camera, &mut transforms)?;
/// # assert_eq!((world.frame(), runner.blend()), (2, 0.4));
/// # Ok::<(), isostep::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Runner {
    hz: u128,
    owed: u128,
    max_catch_up: Duration,
}

impl Runner {
    /// A clock at the world's rate. It has the world [keep its poses](World::set_keep_poses).
    pub fn new(world: &mut World) -> Self {
        world.set_keep_poses(true);
        Self { hz: world.hz().into(), owed: 0, max_catch_up: DEFAULT_CATCH_UP }
    }

    /// The most time that is made up after a stall, in whole steps and at least one. Without a cap, a
    /// slow machine would fall ever further behind. Default 0.25 s.
    #[must_use]
    pub fn max_catch_up(self, max_catch_up: Duration) -> Self {
        Self { max_catch_up, ..self }
    }

    /// Adds the time since the last call, and returns how much had to be dropped.
    pub fn add_time(&mut self, elapsed: Duration) -> Duration {
        self.owed += elapsed.as_nanos() * self.hz;
        let most = (self.max_catch_up.as_nanos() * self.hz / STEP).max(1);
        let dropped = (self.owed / STEP).saturating_sub(most) * STEP;
        self.owed -= dropped;
        Duration::from_nanos_u128((dropped / self.hz).min(Duration::MAX.as_nanos()))
    }

    /// Whether a step is due, at the rate that the world has now. If so its time is spent, and the
    /// caller steps.
    pub fn take_step(&mut self, world: &World) -> bool {
        self.set_hz(world.hz());
        self.take()
    }

    /// The share of a step that is left over, from 0 to 1, for [`World::interpolate`].
    pub fn blend(&self) -> f32 {
        (self.owed.min(STEP) as f64 / STEP as f64) as f32
    }

    /// How much more time makes a step due. A loop that draws nothing can sleep for that long.
    pub fn until_due(&self) -> Duration {
        Duration::from_nanos_u128(STEP.saturating_sub(self.owed).div_ceil(self.hz))
    }

    pub(super) fn set_hz(&mut self, hz: u32) {
        let hz = u128::from(hz);
        (self.owed, self.hz) = (self.owed * hz / self.hz, hz);
    }

    pub(super) fn take(&mut self) -> bool {
        let due = self.owed >= STEP;
        self.owed -= if due { STEP } else { 0 };
        due
    }

    /// How far the world is behind this clock, in steps.
    pub(super) fn lag(&self) -> f64 {
        self.owed as f64 / STEP as f64
    }
}
