//! Runs trials in turn, each in a child process, and takes medians over the rounds.
//!
//! A machine's speed drifts. So trials that are to be compared run back to back, and a ratio is
//! taken within each round before any median is.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use isostep_benches::{Measurement, Trial};

/// A trial and what it measured in each round. There is at least one round.
pub struct Series {
    pub trial: Trial,
    pub rounds: Vec<Measurement>,
}

impl Series {
    pub fn median(&self, figure: impl Fn(&Measurement) -> f64) -> f64 {
        median(self.rounds.iter().map(figure).collect())
    }

    /// The median of a figure, if every round has it.
    pub fn median_of_all(&self, figure: impl Fn(&Measurement) -> Option<f64>) -> Option<f64> {
        self.rounds.iter().map(figure).collect::<Option<_>>().map(median)
    }

    pub fn step_ms(&self) -> f64 {
        self.median(|round| round.step_ms)
    }

    pub fn peak_mb(&self) -> Option<f64> {
        self.median_of_all(|round| round.peak_mb)
    }

    /// This series' time a step over `other`'s.
    pub fn time_ratio(&self, other: &Self) -> f64 {
        median(self.rounds.iter().zip(&other.rounds).map(|(a, b)| a.step_ms / b.step_ms).collect())
    }
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

/// Runs every trial once a round. Each round starts one trial further on, so that none is always
/// first.
pub fn interleave(trials: impl IntoIterator<Item = Trial>, rounds: usize) -> Result<Vec<Series>> {
    let mut all: Vec<_> =
        trials.into_iter().map(|trial| Series { trial, rounds: Vec::new() }).collect();
    let count = all.len();
    for round in 0..rounds {
        for turn in 0..count {
            let Series { trial, rounds: measured } = &mut all[(round + turn) % count];
            let name = format!("{}, threads {}, {}", trial.scene, trial.threads, trial.engine);
            let measurement = in_child(trial).with_context(|| name.clone())?;
            eprintln!("round {}/{rounds}: {name}: {:.2} ms", round + 1, measurement.step_ms);
            measured.push(measurement);
        }
    }
    Ok(all)
}

fn in_child(trial: &Trial) -> Result<Measurement> {
    let output = Command::new(std::env::current_exe()?)
        .args(["--trial", &serde_json::to_string(trial)?])
        .stderr(Stdio::inherit())
        .output()
        .context("cannot start the run")?;
    ensure!(output.status.success(), "the run failed ({})", output.status);
    serde_json::from_slice(&output.stdout).context("cannot read the run's result")
}

#[cfg(test)]
pub mod tests {
    use isostep_benches::Engine;

    use super::*;

    pub fn series(engine: Engine, rounds: impl IntoIterator<Item = Measurement>) -> Series {
        let scene = "pile".to_owned();
        let trial =
            Trial { scene, size: None, frames: None, engine, threads: 1, hash_every_frame: false };
        Series { trial, rounds: rounds.into_iter().collect() }
    }

    #[test]
    fn a_ratio_is_taken_within_each_round() {
        let timed = |times: [f64; 3]| {
            series(
                Engine::Isostep,
                times.map(|step_ms| Measurement { step_ms, ..Default::default() }),
            )
        };
        let (a, b) = (timed([1.0, 4.0, 3.0]), timed([2.0, 8.0, 1.0]));
        assert_eq!((a.step_ms(), b.step_ms(), a.time_ratio(&b)), (3.0, 2.0, 0.5));
    }

    #[test]
    fn the_median_of_an_even_count_lies_between_the_middle_two() {
        assert_eq!(median(vec![9.0, 1.0, 2.0, 4.0]), 3.0);
    }
}
