//! Choosing the frames to draw.

use anyhow::{Result, ensure};
use isostep::World;
use serde::Serialize;

use super::catalogue::Catalogue;
use super::page::MOST_MB;
use super::sample::sample;

/// Every frame's hash, and a sample of every so many.
#[derive(Serialize)]
pub struct Film {
    first: u64,
    hz: u32,
    /// Sixteen digits a frame.
    hashes: String,
    /// Each with how many frames after the first it is.
    samples: Vec<(u64, String)>,
    #[serde(flatten)]
    catalogue: Catalogue,
    #[serde(skip)]
    frames: u64,
    #[serde(skip)]
    every: u64,
    /// The most bytes of samples, unless the interval was given.
    #[serde(skip)]
    budget: Option<u64>,
    #[serde(skip)]
    bytes: u64,
}

impl Film {
    pub fn new(world: &World, frames: u64, every: Option<u64>, budget: u64) -> Self {
        Self {
            first: world.frame(),
            hz: world.hz(),
            hashes: String::new(),
            samples: Vec::new(),
            catalogue: Catalogue::default(),
            frames,
            every: every.unwrap_or(1),
            budget: every.is_none().then_some(budget),
            bytes: 0,
        }
    }

    pub fn note(&mut self, world: &World) -> Result<()> {
        self.hashes += &world.hash().to_string();
        let offset = world.frame() - self.first;
        if !offset.is_multiple_of(self.every) && offset != self.frames {
            return Ok(());
        }
        let sample = sample(world, &mut self.catalogue)?;
        self.bytes += sample.len() as u64;
        self.samples.push((offset, sample));
        // A scene may grow or come to rest, so no first estimate would hold. Halving always does.
        while self.budget.is_some_and(|budget| self.bytes > budget) && self.every < self.frames {
            self.every *= 2;
            self.samples.retain(|&(at, _)| at.is_multiple_of(self.every) || at == self.frames);
            self.bytes = self.samples.iter().map(|(_, sample)| sample.len() as u64).sum();
        }
        ensure!(
            self.bytes <= MOST_MB * 1_000_000,
            "by frame {} the page passes {MOST_MB} MB, which a browser cannot open; raise --every",
            world.frame()
        );
        Ok(())
    }

    pub fn drawn(&self) -> usize {
        self.samples.len()
    }
}
