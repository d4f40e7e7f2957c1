//! The time of a checkpoint and a rollback on each engine, and the size of a snapshot.

use anyhow::Result;
use isostep_benches::{Engine, Lap, Rollback, Stored};
use isostep_scene::Scene;

use crate::options::Options;
use crate::report::{Report, Target};
use crate::rounds::median;

/// The targets are set for this scene.
const JUDGED: &str = "pile";
const BYTES_A_BODY: usize = 700;
const SPEED_UP: f64 = 10.0;

type Figure = fn(&Lap) -> f64;

pub fn compare(options: &Options) -> Result<String> {
    let header =
        ["Scene", "Threads", "Engine", "Checkpoint ms", "Restore ms", "Step ms", "Step after ms"];
    let mut times = Report::new(options.conditions(), &header);
    let header = ["Scene", "Bytes", "Bytes a body", "Save ms", "Load ms"];
    let mut sizes = Report::new("Portable snapshots, at the best of the rounds.".into(), &header);
    for name in options.scenes() {
        let scene = Scene::builtin(name, options.size)?;
        let frames = options.frames.unwrap_or(scene.frames());
        for &threads in &options.threads {
            time(options, (&scene, frames), threads, &mut times)?;
        }
        let Stored { bytes, bodies, save, load } = Stored::measure(&scene, frames, options.rounds)?;
        let each = bytes.div_ceil(bodies.max(1));
        let [save, load] = [save, load].map(|ms| format!("{ms:.1}"));
        sizes.add_row([name.to_owned(), bytes.to_string(), each.to_string(), save, load]);
        sizes.add_targets((name == JUDGED).then(|| Target {
            met: each < BYTES_A_BODY,
            claim: format!("{name}: a snapshot takes {each} bytes a body, limit {BYTES_A_BODY}"),
        }));
    }
    Ok(format!("{times}\n{sizes}"))
}

fn time(
    options: &Options,
    (scene, frames): (&Scene, u64),
    threads: usize,
    report: &mut Report,
) -> Result<()> {
    let (engines, name) = (options.engines(), format!("{}, threads {threads}", scene.name()));
    let start = |&engine: &Engine| Ok((Rollback::new(scene, frames, engine, threads)?, Vec::new()));
    let mut series: Vec<(Rollback, Vec<Lap>)> = engines.iter().map(start).collect::<Result<_>>()?;
    for round in 0..options.rounds {
        for turn in 0..engines.len() {
            let (rollback, laps) = &mut series[(round + turn) % engines.len()];
            laps.push(rollback.lap()?);
        }
        eprintln!("round {}/{}: {name}", round + 1, options.rounds);
    }

    let figures: [Figure; 4] =
        [|lap| lap.checkpoint, |lap| lap.restore, |lap| lap.step, |lap| lap.step_after];
    for (engine, (_, laps)) in engines.iter().zip(&series) {
        let mut row = vec![scene.name().to_owned(), threads.to_string(), engine.to_string()];
        let medians = figures.map(|figure| median(laps.iter().map(figure).collect()));
        row.extend(medians.map(|ms| format!("{ms:.2}")));
        report.add_row(row);
    }
    let laps = |wanted| Some(&series[engines.iter().position(|&engine| engine == wanted)?].1);
    let pair = laps(Engine::Isostep).zip(laps(Engine::Rapier));
    let Some((ours, theirs)) = pair.filter(|_| scene.name() == JUDGED) else { return Ok(()) };
    report.add_targets(["checkpoint", "restore"].into_iter().zip(figures).map(|(what, figure)| {
        let ratios = ours.iter().zip(theirs).map(|(ours, theirs)| figure(theirs) / figure(ours));
        let ratio = median(ratios.collect());
        let claim = format!("{name}: a {what} is {ratio:.1} times as fast as Rapier's clone");
        Target { met: ratio >= SPEED_UP, claim: format!("{claim}, at least {SPEED_UP}") }
    }));
    Ok(())
}
