//! `isostep bench`: a scene's speed on several thread counts, and a model of it on more.

mod profile;
mod table;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use isostep::{StateHash, World};
use isostep_scene::{Scene, Simulation};
use serde::Serialize;

use crate::progress;
use crate::scene_args::SceneArgs;
use crate::status::Desynced;
use profile::{Model, Profile};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// The thread counts to measure; speed-up is over the first
    #[arg(long, value_name = "N,...", value_delimiter = ',', default_value = "1,2")]
    threads: Vec<usize>,
    /// The core counts to model, beside those that are measured
    #[arg(long, value_name = "N,...", value_delimiter = ',', default_value = "4,8,16,32,64")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    cores: Vec<u16>,
    /// Repeats of each run, interleaved; medians are given
    #[arg(long, value_name = "N", default_value_t = 3)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    scene: String,
    frames: u64,
    rounds: u16,
    /// That this machine has.
    cores: usize,
    measured: Vec<Measured>,
    modelled: Model,
}

#[derive(Serialize)]
struct Measured {
    threads: usize,
    ms_per_step: f64,
    speed_up: f64,
    /// The slowest step after the first, over the median one.
    worst_step: f64,
    hash: String,
}

/// One run of the scene.
struct Run {
    ms_per_step: f64,
    worst_step: f64,
    hash: StateHash,
}

pub fn bench(args: &Args) -> Result<()> {
    let (scene, frames) = args.scene.open()?;
    ensure!(frames > 0, "--frames: there must be a step to time");
    let mut empty = World::new(scene.rules())?;
    args.threads
        .iter()
        .try_for_each(|&count| empty.set_threads(count))
        .context("invalid --threads")?;
    drop(empty);
    let cores = args.cores.iter().map(|&count| count.into()).chain(args.threads.iter().copied());
    let mut cores: Vec<_> = cores.filter_map(NonZeroUsize::new).filter(|it| it.get() > 1).collect();
    cores.sort_unstable();
    cores.dedup();

    let count = args.threads.len();
    let bar = progress::frames(frames.saturating_mul(u64::from(args.rounds) * (count as u64 + 1)));
    let (mut runs, mut models): (Vec<Vec<Run>>, _) =
        ((0..count).map(|_| Vec::new()).collect(), Vec::new());
    for round in 0..usize::from(args.rounds) {
        // Each round starts with another count, so that a drift in the machine's speed favours none.
        for place in (0..count).map(|turn| (turn + round) % count) {
            runs[place].push(run((&scene, frames), args.threads[place], None, &bar)?);
        }
        let mut profile = Profile::new(&cores);
        run((&scene, frames), 1, Some(&mut profile), &bar)?;
        models.push(profile.model(frames));
    }
    drop(bar);
    models.sort_by(|x, y| x.work_ms.total_cmp(&y.work_ms));

    let measured = args.threads.iter().zip(&runs).map(|(&threads, own)| Measured {
        threads,
        ms_per_step: median(own.iter().map(|run| run.ms_per_step)),
        speed_up: median(
            own.iter().zip(&runs[0]).map(|(it, base)| base.ms_per_step / it.ms_per_step),
        ),
        worst_step: median(own.iter().map(|run| run.worst_step)),
        hash: own[0].hash.to_string(),
    });
    let report = Report {
        scene: scene.name().to_owned(),
        frames,
        rounds: args.rounds,
        cores: std::thread::available_parallelism().map_or(1, usize::from),
        measured: measured.collect(),
        modelled: models.swap_remove(models.len() / 2),
    };
    let out = &mut io::stdout().lock();
    let told = match args.json {
        true => writeln!(out, "{}", serde_json::to_string(&report)?),
        false => table::write(out, &report),
    };
    let agree = runs.iter().flatten().all(|run| run.hash == runs[0][0].hash);
    Desynced::over((!agree).then_some(frames), told.map_err(Into::into))
}

fn run(
    (scene, frames): (&Scene, u64),
    threads: usize,
    mut profile: Option<&mut Profile>,
    bar: &ProgressBar,
) -> Result<Run> {
    let (mut simulation, mut times) = (Simulation::new(scene)?, Vec::new());
    simulation.world_mut().set_threads(threads)?;
    simulation.world_mut().set_tracing(profile.is_some());
    for _ in 0..frames {
        simulation.prepare()?;
        let start = Instant::now();
        simulation.step()?;
        times.push(milliseconds(start.elapsed()));
        if let Some((profile, trace)) = profile.as_mut().zip(simulation.world().trace()) {
            profile.add(trace);
        }
        bar.inc(1);
    }
    let usual = median(times.iter().copied());
    Ok(Run {
        ms_per_step: times.iter().sum::<f64>() / frames as f64,
        worst_step: times[1..].iter().fold(1.0, |worst, time| f64::max(worst, time / usual)),
        hash: simulation.world().hash(),
    })
}

fn milliseconds(time: Duration) -> f64 {
    1000.0 * time.as_secs_f64()
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}
