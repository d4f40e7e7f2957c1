//! What a runner's thread shows to a renderer.

use std::fmt;
use std::time::{Duration, Instant};

use isostep_schedule::Subscriber;

use crate::Poses;
use crate::poses::Blend;

/// Reads the latest poses of an [`AsyncRunner`](crate::AsyncRunner), on any one thread. It outlives
/// the runner, and then shows the last frame.
pub struct PoseReader(pub(super) Subscriber<Published>);

impl PoseReader {
    /// The last step that was finished. It never waits, and never gives parts of two steps.
    pub fn latest(&mut self) -> &Published {
        self.0.read()
    }
}

impl fmt::Debug for PoseReader {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("PoseReader").finish_non_exhaustive()
    }
}

/// One step's poses, and when they were ready.
#[derive(Debug)]
pub struct Published {
    pub(super) poses: Poses,
    pub(super) timing: Timing,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Timing {
    pub ready: Instant,
    pub hz: f64,
    /// How many steps behind the clock it was by then.
    pub lag: f64,
    /// The most steps to extrapolate by.
    pub reach: f64,
    pub dropped: Duration,
}

impl Published {
    /// The poses at both ends of the step.
    pub fn poses(&self) -> &Poses {
        &self.poses
    }

    /// The blend factor that interpolates at `now`, from 0 to 1. The picture is then a step late, but
    /// shows only what happened.
    pub fn blend(&self, now: Instant) -> f32 {
        self.age(now).min(1.0) as f32
    }

    /// The blend factor that extrapolates to `now`, from 1 up. The picture is then on time, but runs
    /// on through a collision until the next step. It looks no further ahead than the cap on
    /// catching up, and not at all while the runner is paused or stopped.
    pub fn extrapolation(&self, now: Instant) -> f32 {
        let ahead = (self.timing.lag + self.age(now)).clamp(0.0, self.timing.reach);
        (1.0 + ahead as f32).min(Blend::MOST)
    }

    /// All the time that has been dropped so far, because steps took too long.
    pub fn dropped(&self) -> Duration {
        self.timing.dropped
    }

    /// In steps.
    fn age(&self, now: Instant) -> f64 {
        now.saturating_duration_since(self.timing.ready).as_secs_f64() * self.timing.hz
    }
}
