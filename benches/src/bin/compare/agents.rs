//! A moving crowd as agents, against the peers and against one ten times as large.

use anyhow::{Result, ensure};
use isostep_benches::agents::{JUDGED_FRAMES, SCENE, SIZE};
use isostep_benches::{Engine, Trial};

use crate::options::Options;
use crate::report::{Report, Target};
use crate::rounds::{Series, interleave};
use crate::scaling::LIMIT;

/// How many times as fast as Box3D's capsules agents must be.
const OVER_BOX3D: f64 = 5.0;
/// The most overlap, in millimetres.
const OVERLAP_MM: f64 = 50.0;
/// The most memory for the larger crowd: a gigabyte, in units of 2^20 bytes.
const PEAK_MB: f64 = 1e9 / (1 << 20) as f64;

pub fn compare(options: &Options) -> Result<Report> {
    ensure!(options.scenes.is_empty(), "agents have a crowd of their own, and take no --scenes");
    let header = [
        "Threads",
        "Engine",
        "Agents",
        "ms a step",
        "Over Isostep",
        "Peak MB",
        "Worst overlap, mm",
        "Headway",
        "Hash",
    ];
    let (mut report, size) = (Report::new(note(options), &header), options.size.unwrap_or(SIZE));
    let mut hashes = Vec::new();
    for &threads in &options.threads {
        let trial =
            |engine, size| Trial { size: Some(size), ..options.trial(SCENE, engine, threads) };
        let engines = options.engines();
        let able = engines.iter().filter(|&&engine| engine != Engine::Dodgy || threads == 1);
        let large = engines.iter().filter(|&&engine| engine == Engine::Isostep);
        let trials = able
            .map(|&engine| trial(engine, size))
            .chain(large.map(|&engine| trial(engine, size.saturating_mul(10))));
        let all = interleave(trials, options.rounds)?;
        let ours = all.iter().find(|series| series.trial.engine == Engine::Isostep);
        for series in &all {
            report.add_row(row(series, ours));
            report.add_targets(ours.map_or_else(Vec::new, |ours| targets(series, ours)));
            let ends = series.rounds.iter().filter_map(|round| round.hash.clone());
            hashes.extend(ends.map(|hash| (series.trial.size, hash)));
        }
    }
    hashes.sort_unstable();
    hashes.dedup();
    report.add_targets((!hashes.is_empty()).then(|| Target {
        met: hashes.windows(2).all(|pair| pair[0].0 != pair[1].0),
        claim: "every run of Isostep of one size ends on one hash".into(),
    }));
    Ok(report)
}

pub fn note(options: &Options) -> String {
    format!(
        "{} Overlap is the worst of every {JUDGED_FRAMES}th frame. Headway is the share of a lone \
         walker's distance that the crowd covers.",
        options.conditions()
    )
}

pub fn headway(series: &Series) -> String {
    let share = series.median_of_all(|round| round.headway);
    share.map_or_else(String::new, |share| format!("{:.0}%", 100.0 * share))
}

pub fn worst_mm(series: &Series) -> f64 {
    series.rounds.iter().map(|round| round.penetration.max_mm).fold(0.0, f64::max)
}

fn row(series: &Series, ours: Option<&Series>) -> [String; 9] {
    [
        series.trial.threads.to_string(),
        series.trial.engine.to_string(),
        series.trial.size.unwrap_or(SIZE).to_string(),
        format!("{:.2}", series.step_ms()),
        ours.map_or_else(String::new, |ours| format!("{:.2}", series.time_ratio(ours))),
        series.peak_mb().map_or_else(String::new, |peak| format!("{peak:.0}")),
        format!("{:.1}", worst_mm(series)),
        headway(series),
        series.rounds[0].hash.clone().unwrap_or_default(),
    ]
}

/// What a series shows of Isostep, whose own with the smaller crowd is `ours`.
fn targets(series: &Series, ours: &Series) -> Vec<Target> {
    let Trial { engine, threads, size, .. } = series.trial;
    let (count, ratio, worst) = (size.unwrap_or(SIZE), series.time_ratio(ours), worst_mm(series));
    let mut targets = Vec::new();
    let mut add = |met: bool, claim: String| {
        targets.push(Target { met, claim: format!("threads {threads}: {claim}") });
    };
    let mut outrun = |least: f64| {
        add(
            ratio >= least,
            format!("agents are {ratio:.2} times as fast as {engine}, least {least}"),
        );
    };
    match engine {
        Engine::Box3d => outrun(OVER_BOX3D),
        Engine::Dodgy => outrun(1.0),
        Engine::Isostep => add(
            worst < OVERLAP_MM,
            format!("{count} agents overlap by {worst:.1} mm, limit {OVERLAP_MM}"),
        ),
        Engine::Isostep4 | Engine::Rapier => {}
    }
    if size != ours.trial.size {
        add(
            ratio <= LIMIT,
            format!("ten times the agents cost {ratio:.2} times as much, limit {LIMIT}"),
        );
        if let Some(peak) = series.peak_mb() {
            add(peak < PEAK_MB, format!("{count} agents take {peak:.0} MB, limit {PEAK_MB:.0}"));
        }
    }
    targets
}
