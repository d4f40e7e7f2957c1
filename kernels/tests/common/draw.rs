//! Seeded inputs, for the tests in the folders beside this one.
#![allow(dead_code, reason = "each uses some of it")]

use glam::{DQuat, DVec3};
use isostep_math::Random;

/// A seeded source of test inputs.
pub struct Draw(Random);

impl Draw {
    pub fn new(seed: u64) -> Self {
        Self(Random::new(seed))
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.below(count as u32) as usize
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.0.fraction().to_f64()
    }

    /// Every order of magnitude in the range is equally likely.
    pub fn magnitude(&mut self, low: f64, high: f64) -> f64 {
        self.between(low.ln(), high.ln()).exp()
    }

    pub fn sign(&mut self) -> f64 {
        self.pick(&[-1.0, 1.0])
    }

    pub fn in_cube(&mut self) -> DVec3 {
        [(); 3].map(|()| self.between(-1.0, 1.0)).into()
    }

    pub fn direction(&mut self) -> DVec3 {
        DVec3::from(self.0.direction().to_f64()).normalize()
    }

    pub fn rotation(&mut self) -> DQuat {
        DQuat::from_axis_angle(self.direction(), self.between(0.0, std::f64::consts::TAU))
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, self.below(last + 1));
        }
    }
}
