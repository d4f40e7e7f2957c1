//! The time that 100,000 rays take on each engine, and whether the engines find the same hits.

use anyhow::Result;
use isostep_benches::{Engine, Range, Volley};

use crate::options::Options;
use crate::report::{Report, Target};
use crate::rounds::median;

pub fn compare(options: &Options) -> Result<Report> {
    let header = ["Scene", "Threads", "Engine", "ms", "Over Rapier", "Hits", "Agree within 1 mm"];
    let mut report = Report::new(options.conditions(), &header);
    let engines = options.engines();
    let rapier = engines.iter().position(|&engine| engine == Engine::Rapier);
    for scene in options.scenes() {
        let range = Range::new(scene, options.size, options.frames)?;
        for &threads in &options.threads {
            let name = format!("{scene}, threads {threads}");
            let series = interleave(&range, &engines, threads, options.rounds, &name)?;
            for (engine, rounds) in engines.iter().zip(&series) {
                let peer = rapier.filter(|_| !engine.is_peer()).map(|rapier| &series[rapier]);
                let ratio = peer.map(|peer| {
                    median(
                        rounds.iter().zip(peer).map(|(ours, theirs)| ours.ms / theirs.ms).collect(),
                    )
                });
                let agreeing = peer.map(|peer| rounds[0].agreement(&peer[0]));
                report.add_row([
                    scene.to_owned(),
                    threads.to_string(),
                    engine.to_string(),
                    format!("{:.1}", median(rounds.iter().map(|volley| volley.ms).collect())),
                    ratio.map_or(String::new(), |ratio| format!("{ratio:.2}")),
                    rounds[0].hits().to_string(),
                    agreeing.map_or(String::new(), |count| {
                        format!("{count} of {}", rounds[0].distances.len())
                    }),
                ]);
                report.add_targets(ratio.map(|ratio| Target {
                    met: ratio <= 1.0,
                    claim: format!("{name}: rays take {ratio:.2} times Rapier's time, limit 1"),
                }));
            }
        }
    }
    Ok(report)
}

/// Each engine's volleys. Every round starts one engine further on, so that none is always first.
fn interleave(
    range: &Range,
    engines: &[Engine],
    threads: usize,
    rounds: usize,
    name: &str,
) -> Result<Vec<Vec<Volley>>> {
    let mut series: Vec<_> = engines.iter().map(|_| Vec::new()).collect();
    for round in 0..rounds {
        for turn in 0..engines.len() {
            let index = (round + turn) % engines.len();
            let (engine, volley) = (engines[index], range.fire(engines[index], threads)?);
            eprintln!("round {}/{rounds}: {name}, {engine}: {:.1} ms", round + 1, volley.ms);
            series[index].push(volley);
        }
    }
    Ok(series)
}
