//! Whether cost grows in step with size: a crowd against one ten times as wide.

use anyhow::{Result, ensure};
use isostep_benches::Trial;
use isostep_scene::Builtin;

use crate::options::Options;
use crate::report::{Report, Target};
use crate::rounds::interleave;

/// Ten times the bodies may cost this many times as much.
pub const LIMIT: f64 = 12.0;

pub fn compare(options: &Options) -> Result<Report> {
    ensure!(options.scenes.is_empty(), "scaling always runs the crowds, so it takes no --scenes");
    // Both crowds run for the larger one's length: later frames hold more contacts for each body.
    let frames = options.frames.unwrap_or(Builtin::named("crowd100k")?.frames());
    let sizes = [options.size, options.size.map(|size| size.saturating_mul(10))];
    let header = ["Threads", "Engine", "crowd, ms a step", "crowd100k, ms a step", "Ratio"];
    let mut report = Report::new(options.conditions(), &header);
    for &threads in &options.threads {
        for engine in options.engines() {
            let trials = ["crowd", "crowd100k"].into_iter().zip(sizes).map(|(scene, size)| Trial {
                size,
                frames: Some(frames),
                ..options.trial(scene, engine, threads)
            });
            let all = interleave(trials, options.rounds)?;
            let (small, large) = (&all[0], &all[1]);
            let ratio = large.time_ratio(small);
            report.add_row([
                threads.to_string(),
                engine.to_string(),
                format!("{:.2}", small.step_ms()),
                format!("{:.2}", large.step_ms()),
                format!("{ratio:.2}"),
            ]);
            let claim = format!(
                "{engine}, threads {threads}: ten times the bodies cost {ratio:.2} times as much \
                 over {frames} frames, limit {LIMIT}"
            );
            report
                .add_targets((!engine.is_peer()).then_some(Target { met: ratio <= LIMIT, claim }));
        }
    }
    Ok(report)
}
