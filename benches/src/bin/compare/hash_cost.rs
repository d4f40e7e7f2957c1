//! What it costs to take the state hash after every step, as lockstep does.

use anyhow::{Result, ensure};

use crate::options::Options;
use crate::report::{Report, Target};
use crate::rounds::interleave;

/// The hash must cost less than this percentage of a step.
const LIMIT_PERCENT: f64 = 10.0;

pub fn measure(options: &Options) -> Result<Report> {
    let engines = options.engines();
    ensure!(!engines.iter().any(|engine| engine.is_peer()), "only Isostep has a state hash");
    let header = ["Scene", "Threads", "Engine", "ms a step", "ms a hash", "Share of a step"];
    let mut report = Report::new(options.conditions(), &header);
    for scene in options.scenes() {
        for &threads in &options.threads {
            let trials = engines.iter().map(|&engine| options.trial(scene, engine, threads));
            for series in interleave(trials, options.rounds)? {
                let engine = series.trial.engine;
                let percent = series.median(|round| 100.0 * round.hash_ms / round.step_ms);
                report.add_row([
                    scene.to_owned(),
                    threads.to_string(),
                    engine.to_string(),
                    format!("{:.2}", series.step_ms()),
                    format!("{:.3}", series.median(|round| round.hash_ms)),
                    format!("{percent:.1}%"),
                ]);
                let claim = format!(
                    "{scene}, threads {threads}, {engine}: the hash costs {percent:.1}% of a step, \
                     limit {LIMIT_PERCENT}%"
                );
                report.add_targets([Target { met: percent < LIMIT_PERCENT, claim }]);
            }
        }
    }
    Ok(report)
}
