//! The time that a frame of characters takes, against Rapier's controller.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use isostep_benches::Engine;
use isostep_benches::characters::SCENE;

use crate::agents::{headway, note, worst_mm};
use crate::options::Options;
use crate::report::{Report, Target};
use crate::rounds::interleave;

pub fn compare(options: &Options) -> Result<Report> {
    ensure!(
        options.scenes.is_empty(),
        "characters have a scene of their own, and take no --scenes"
    );
    let header =
        ["Threads", "Engine", "ms a step", "Time / Rapier", "Worst overlap, mm", "Headway", "Hash"];
    let (mut report, mut hashes) = (Report::new(note(options), &header), BTreeSet::new());
    for &threads in &options.threads {
        let trials = options.engines().into_iter().map(|it| options.trial(SCENE, it, threads));
        let all = interleave(trials, options.rounds)?;
        let rapier = all.iter().find(|series| series.trial.engine == Engine::Rapier);
        for series in &all {
            let (engine, ratio) = (series.trial.engine, rapier.map(|it| series.time_ratio(it)));
            report.add_row([
                threads.to_string(),
                engine.to_string(),
                format!("{:.2}", series.step_ms()),
                ratio.map_or_else(String::new, |ratio| format!("{ratio:.2}")),
                format!("{:.1}", worst_mm(series)),
                headway(series),
                series.rounds[0].hash.clone().unwrap_or_default(),
            ]);
            report.add_targets(ratio.filter(|_| engine == Engine::Isostep).map(|ratio| Target {
                met: ratio <= 1.0,
                claim: format!(
                    "threads {threads}: characters take {ratio:.2} times Rapier's time, limit 1"
                ),
            }));
            hashes.extend(series.rounds.iter().filter_map(|round| round.hash.clone()));
        }
    }
    report.add_targets((!hashes.is_empty()).then(|| Target {
        met: hashes.len() == 1,
        claim: "every run of Isostep ends on one hash".into(),
    }));
    Ok(report)
}
