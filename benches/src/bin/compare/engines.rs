//! The comparison of engines: time, memory and quality, held against Box3D's, or Rapier's for cloth.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use isostep_benches::Engine;

use crate::options::Options;
use crate::report::{Report, Target};
use crate::rounds::{Series, interleave};

/// Our 99th percentile of penetration may be this many times Box3D's...
const PENETRATION_FACTOR: f64 = 1.25;
/// ...or this many millimetres, below which nobody sees a difference.
const PENETRATION_FLOOR_MM: f64 = 1.0;

/// On a scene of joints, we must be this many times as fast as Box3D.
const JOINT_SPEED_UP: f64 = 1.5;

/// How many times as fast as the faster peer we must be in every scene, and in their geometric mean.
const LEAST_SPEED_UP: f64 = 1.2;
const MEAN_SPEED_UP: f64 = 2.0;

const HEADER: [&str; 11] = [
    "Scene",
    "Threads",
    "Engine",
    "ms a step",
    "Time / Box3D",
    "Time / Rapier",
    "Peak MB",
    "Penetration, max / 99th, mm",
    "Joint gap, mm",
    "Stretch, mean / max, %",
    "Final hash",
];

pub fn compare(options: &Options) -> Result<Report> {
    let mut report = Report::new(options.conditions(), &HEADER);
    let mut leads: BTreeMap<usize, Vec<f64>> = BTreeMap::new();
    for scene in options.scenes() {
        let mut hashes = BTreeSet::new();
        for &threads in &options.threads {
            let engines = options.engines().into_iter().filter(|engine| engine.can_run(scene));
            let trials = engines.map(|engine| options.trial(scene, engine, threads));
            let all = interleave(trials, options.rounds)?;
            let find = |engine| all.iter().find(|series| series.trial.engine == engine);
            for series in &all {
                report.add_row(row(series, [find(Engine::Box3d), find(Engine::Rapier)]));
                hashes.extend(series.rounds.iter().filter_map(|round| round.hash.clone()));
            }
            let peers = [Engine::Box3d, Engine::Rapier].into_iter().filter_map(find);
            leads
                .entry(threads)
                .or_default()
                .extend(find(Engine::Isostep).and_then(|it| lead(it, peers)));
            if let (Some(ours), Some(box3d)) = (find(Engine::Isostep), find(Engine::Box3d)) {
                report.add_targets(targets(ours, box3d));
            }
            if let (Some(ours), Some(rapier)) = (find(Engine::Isostep), find(Engine::Rapier)) {
                report.add_targets(cloth_targets(ours, rapier));
            }
        }
        if !hashes.is_empty() {
            let claim = format!("{scene}: every run of Isostep ends on one hash");
            report.add_targets([Target { met: hashes.len() == 1, claim }]);
        }
    }
    for (threads, leads) in leads.into_iter().filter(|(_, leads)| !leads.is_empty()) {
        report.add_targets(lead_targets(threads, &leads));
    }
    Ok(report)
}

/// How many times as fast we are as the fastest of `peers`, if there is one.
fn lead<'a>(ours: &Series, peers: impl Iterator<Item = &'a Series>) -> Option<f64> {
    peers.map(|peer| peer.time_ratio(ours)).reduce(f64::min)
}

/// `leads` has one or more scenes' leads over the faster peer.
fn lead_targets(threads: usize, leads: &[f64]) -> [Target; 2] {
    let least = leads.iter().copied().fold(f64::INFINITY, f64::min);
    let mean = leads.iter().product::<f64>().powf(1.0 / leads.len() as f64);
    [("least", least, LEAST_SPEED_UP), ("geometric mean", mean, MEAN_SPEED_UP)].map(|(what, lead, limit)| {
        let claim = format!("threads {threads}: the {what} lead over the faster peer is {lead:.2} times, target {limit}");
        Target { met: lead >= limit, claim }
    })
}

fn row(series: &Series, peers: [Option<&Series>; 2]) -> [String; HEADER.len()] {
    let [to_box3d, to_rapier] = peers
        .map(|peer| peer.map_or(String::new(), |peer| format!("{:.2}", series.time_ratio(peer))));
    [
        series.trial.scene.clone(),
        series.trial.threads.to_string(),
        series.trial.engine.to_string(),
        format!("{:.2}", series.step_ms()),
        to_box3d,
        to_rapier,
        series.peak_mb().map_or(String::new(), |peak| format!("{peak:.1}")),
        format!("{:.2} / {:.2}", series.median(|round| round.penetration.max_mm), p99_mm(series)),
        gap_mm(series).map_or(String::new(), |gap| format!("{gap:.2}")),
        stretch(series).map_or(String::new(), |[mean, max]| format!("{mean:.2} / {max:.2}")),
        series.rounds[0].hash.clone().unwrap_or_default(),
    ]
}

fn p99_mm(series: &Series) -> f64 {
    series.median(|round| round.penetration.p99_mm)
}

fn gap_mm(series: &Series) -> Option<f64> {
    series.median_of_all(|round| round.joint_gap_mm)
}

/// The mean and the largest, in per cent.
fn stretch(series: &Series) -> Option<[f64; 2]> {
    let mean = series.median_of_all(|round| Some(round.stretch?.mean_percent))?;
    Some([mean, series.median_of_all(|round| Some(round.stretch?.max_percent))?])
}

fn at_most(ours: &Series, what: &str, figure: f64, limit: f64) -> Target {
    let (scene, threads) = (&ours.trial.scene, ours.trial.threads);
    let claim = format!("{scene}, threads {threads}: {what} is {figure:.2}, limit {limit:.2}");
    Target { met: figure <= limit, claim }
}

/// There are none for a scene without cloth.
fn cloth_targets(ours: &Series, rapier: &Series) -> Vec<Target> {
    let Some((figures, limits)) = stretch(ours).zip(stretch(rapier)) else { return Vec::new() };
    vec![
        at_most(ours, "time over Rapier's", ours.time_ratio(rapier), 1.0),
        at_most(ours, "the mean stretch in per cent", figures[0], limits[0]),
        at_most(ours, "the largest stretch in per cent", figures[1], limits[1]),
    ]
}

fn targets(ours: &Series, box3d: &Series) -> Vec<Target> {
    let at_most = |what, figure, limit| at_most(ours, what, figure, limit);
    let allowed_mm = (PENETRATION_FACTOR * p99_mm(box3d)).max(PENETRATION_FLOOR_MM);
    let gaps = gap_mm(ours).zip(gap_mm(box3d));
    let allowed_time = if gaps.is_some() { 1.0 / JOINT_SPEED_UP } else { 1.0 };
    let mut targets = vec![
        at_most("time over Box3D's", ours.time_ratio(box3d), allowed_time),
        at_most("99th percentile of penetration in mm", p99_mm(ours), allowed_mm),
    ];
    if let (Some(peak), Some(limit)) = (ours.peak_mb(), box3d.peak_mb()) {
        targets.push(at_most("peak memory in MB", peak, limit));
    }
    targets.extend(gaps.map(|(gap, limit)| at_most("the widest joint gap in mm", gap, limit)));
    targets
}

#[cfg(test)]
mod tests {
    use isostep_benches::{Measurement, Penetration, Stretch};

    use super::*;
    use crate::rounds::tests::series;

    fn verdicts(ours: [f64; 3], box3d: [f64; 3]) -> Vec<bool> {
        let [ours, box3d] = [(Engine::Isostep, ours), (Engine::Box3d, box3d)].map(
            |(engine, [step_ms, p99_mm, peak])| {
                let penetration = Penetration { p99_mm, ..Default::default() };
                let peak_mb = Some(peak);
                series(
                    engine,
                    [Measurement { step_ms, penetration, peak_mb, ..Default::default() }],
                )
            },
        );
        targets(&ours, &box3d).iter().map(|target| target.met).collect()
    }

    #[test]
    fn each_target_is_met_at_its_limit_and_missed_past_it() {
        assert_eq!(verdicts([10.0, 25.0, 64.0], [10.0, 20.0, 64.0]), [true; 3]);
        assert_eq!(verdicts([10.1, 25.1, 64.1], [10.0, 20.0, 64.0]), [false; 3]);
    }

    #[test]
    fn the_lead_is_over_the_faster_peer_in_each_scene_and_in_the_mean() {
        let run =
            |step_ms| series(Engine::Isostep, [Measurement { step_ms, ..Default::default() }]);
        assert_eq!(lead(&run(2.0), [run(9.0), run(5.0)].iter()), Some(2.5));
        let verdicts = |leads: [f64; 2]| lead_targets(1, &leads).map(|target| target.met);
        assert_eq!(verdicts([1.2, 3.4]), [true, true]);
        assert_eq!(verdicts([1.2, 3.3]), [true, false]);
        assert_eq!(verdicts([1.1, 9.0]), [false, true]);
    }

    #[test]
    fn joints_must_be_half_as_fast_again_and_no_looser() {
        let run = |engine, step_ms, gap| {
            series(engine, [Measurement { step_ms, joint_gap_mm: Some(gap), ..Default::default() }])
        };
        let verdicts = |step_ms, gap| -> Vec<_> {
            let (ours, box3d) = (run(Engine::Isostep, step_ms, gap), run(Engine::Box3d, 3.0, 9.0));
            targets(&ours, &box3d).iter().map(|target| target.met).collect()
        };
        assert_eq!(verdicts(2.0, 9.0), [true; 3]);
        assert_eq!(verdicts(2.1, 9.1), [false, true, false]);
    }

    #[test]
    fn cloth_must_be_as_fast_as_rapiers_and_as_tight() {
        let run = |engine, [step_ms, mean_percent, max_percent]: [f64; 3]| {
            let stretch = Some(Stretch { mean_percent, max_percent });
            series(engine, [Measurement { step_ms, stretch, ..Default::default() }])
        };
        let verdicts = |ours| -> Vec<_> {
            let (ours, rapier) = (run(Engine::Isostep, ours), run(Engine::Rapier, [5.0, 1.0, 9.0]));
            cloth_targets(&ours, &rapier).iter().map(|target| target.met).collect()
        };
        assert_eq!(verdicts([5.0, 1.0, 9.0]), [true; 3]);
        assert_eq!(verdicts([5.1, 1.1, 9.1]), [false; 3]);
    }

    #[test]
    fn a_millimetre_of_penetration_is_always_allowed() {
        assert_eq!(verdicts([1.0, 1.0, 1.0], [1.0, 0.1, 1.0]), [true; 3]);
        assert_eq!(verdicts([1.0, 1.1, 1.0], [1.0, 0.1, 1.0]), [true, false, true]);
    }
}
