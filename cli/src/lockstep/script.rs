//! Scripted players: kicks at set frames, drawn from a seed or read from a file.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use isostep::math::Random;
use isostep_sync::PlayerId;
use serde::Deserialize;

use super::game::Kick;

/// The frames between random kicks.
const INTERVAL: u64 = 10;
/// The most that a random kick adds along the ground, in millimetres a second.
const STRENGTH: i16 = 2000;
/// The most that a kick adds along an axis, in metres a second.
const MAX_KICK: f64 = 32.0;
const MAX_FILE_BYTES: u64 = 64 << 20;

pub enum Script {
    Random { seed: u64, frame: u64 },
    Listed(VecDeque<(u64, Kick)>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Line {
    frame: u64,
    kick: [f64; 3],
}

impl Script {
    pub fn idle() -> Self {
        Self::Listed(VecDeque::new())
    }

    pub fn random(seed: u64) -> Self {
        Self::Random { seed, frame: 0 }
    }

    pub fn load(path: &Path) -> Result<Self> {
        Self::read(path).with_context(|| format!("--script: cannot use {}", path.display()))
    }

    fn read(path: &Path) -> Result<Self> {
        let mut text = String::new();
        BufReader::new(File::open(path)?).take(MAX_FILE_BYTES + 1).read_to_string(&mut text)?;
        ensure!(text.len() as u64 <= MAX_FILE_BYTES, "it is over 64 MiB");
        let mut kicks = Vec::new();
        for line in serde_json::Deserializer::from_str(&text).into_iter() {
            let Line { frame, kick } = line?;
            ensure!(
                kick.iter().all(|part| part.abs() <= MAX_KICK),
                "the kick at frame {frame} is over {MAX_KICK} m/s along an axis"
            );
            kicks.push((frame, Kick(kick.map(|part| (part * 1000.0).round() as i16))));
        }
        kicks.sort_by_key(|&(frame, _)| frame);
        Ok(Self::Listed(kicks.into()))
    }

    /// Drops the kicks before a frame.
    pub fn skip_to(&mut self, start: u64) {
        match self {
            Self::Random { frame, .. } => *frame = start.next_multiple_of(INTERVAL),
            Self::Listed(kicks) => kicks.retain(|&(frame, _)| frame >= start),
        }
    }

    /// The next kick, if its frame has been reached.
    pub fn due(&self, player: PlayerId, now: u64) -> Option<Kick> {
        let (frame, kick) = match *self {
            Self::Listed(ref kicks) => *kicks.front()?,
            Self::Random { seed, frame } => {
                let own = Random::for_frame(seed, player.get().into()).next_u64();
                let mut random = Random::for_frame(own, frame);
                let mut part = || random.below(2 * STRENGTH as u32 + 1) as i16 - STRENGTH;
                (frame, Kick([part(), 0, part()]))
            }
        };
        (frame <= now).then_some(kick)
    }

    pub fn advance(&mut self) {
        match self {
            Self::Random { frame, .. } => *frame += INTERVAL,
            Self::Listed(kicks) => drop(kicks.pop_front()),
        }
    }
}
