//! `isostep run`: steps a scene, records its states, and reports its speed and hash.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use indicatif::{HumanCount, ProgressBar};
use isostep::{Tuning, World};
use isostep_scene::Simulation;
use serde::Serialize;

use crate::answers::Record;
use crate::broad_phase::BroadPhase;
use crate::progress;
use crate::scene_args::SceneArgs;
use crate::states::Recorder;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// Threads to use; the result is the same for any number [default: one for each core]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    threads: Option<usize>,
    /// How pairs of shapes are searched for; the result is the same for all
    #[arg(long, value_name = "KIND", value_enum, ignore_case = true, default_value_t)]
    broad_phase: BroadPhase,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    /// Write bodies, joints, particles and events to FILE as JSON Lines; `-` is standard output
    #[arg(long, value_name = "FILE")]
    states: Option<PathBuf>,
    /// With --states, write only the first frame, every K-th and the last
    #[arg(long, value_name = "K", default_value_t = 1, allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    every: u64,
    /// Write a snapshot at the end (not supported in this version)
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Start from a snapshot (not supported in this version)
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    ensure!(args.save.is_none(), "--save: snapshots are not supported in this version");
    ensure!(args.load.is_none(), "--load: snapshots are not supported in this version");
    ensure!(
        !args.states.as_ref().is_some_and(|states| args.scene.is_read_from(states)),
        "--states: this would overwrite the scene file"
    );
    let (scene, frames) = args.scene.open()?;
    let states = args.states.as_ref().and_then(|states| states.canonicalize().ok());
    ensure!(
        !states.is_some_and(|states| scene.files().contains(&states)),
        "--states: this would overwrite a file that the scene reads"
    );
    let name = scene.name().to_owned();
    let mut simulation = Simulation::new(&scene)?;
    // A large scene's description is not small, and the run has no more use for it.
    drop(scene);
    simulation.world_mut().set_tuning(args.broad_phase.apply(Tuning::default()));
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    simulation
        .world_mut()
        .set_threads(args.threads.unwrap_or_else(cores))
        .context("invalid --threads")?;

    let recorder = args.states.as_deref().map(Recorder::create).transpose()?;
    let stdout_has_states = recorder.as_ref().is_some_and(Recorder::is_on_stdout);
    let bar = if stdout_has_states { ProgressBar::hidden() } else { progress::frames(frames) };
    let tally = simulate(&mut simulation, frames, recorder, args.every, bar)?;

    let world = simulation.world();
    let answers: Vec<_> = simulation.answers()?.into_iter().map(Record::from).collect();
    if args.json {
        writeln!(
            io::stdout(),
            "{}",
            serde_json::to_string(&Outcome::new(world, &tally, answers))?
        )?;
    } else if stdout_has_states {
        summarise(&mut io::stderr(), &name, world, &tally, &answers)?;
    } else {
        summarise(&mut io::stdout(), &name, world, &tally, &answers)?;
    }
    Ok(())
}

/// The work done, and the time spent in the step calls alone.
#[derive(Default)]
struct Tally {
    steps: u64,
    body_steps: u64,
    time: Duration,
}

impl Tally {
    fn ms_per_step(&self) -> f64 {
        1000.0 * self.time.as_secs_f64() / self.steps.max(1) as f64
    }

    fn bodies_per_second(&self) -> u64 {
        if self.time.is_zero() {
            0
        } else {
            (self.body_steps as f64 / self.time.as_secs_f64()) as u64
        }
    }
}

fn simulate(
    simulation: &mut Simulation,
    frames: u64,
    mut recorder: Option<Recorder>,
    every: u64,
    bar: ProgressBar,
) -> Result<Tally> {
    if let Some(recorder) = &mut recorder {
        recorder.write_line(simulation.world())?;
    }
    let mut tally = Tally::default();
    while tally.steps < frames {
        simulation.prepare()?;
        let start = Instant::now();
        simulation.step()?;
        tally.time += start.elapsed();

        let world = simulation.world();
        tally.steps += 1;
        tally.body_steps += world.body_count() as u64;
        if let Some(recorder) = &mut recorder {
            recorder.note_events(world)?;
            if world.frame().is_multiple_of(every) || tally.steps == frames {
                recorder.write_line(world)?;
            }
        }
        bar.inc(1);
    }
    recorder.map(Recorder::finish).transpose()?;
    Ok(tally)
}

/// What `--json` prints.
#[derive(Serialize)]
struct Outcome {
    frame: u64,
    threads: usize,
    hash: String,
    ms_per_step: f64,
    queries: Vec<Record>,
}

impl Outcome {
    fn new(world: &World, tally: &Tally, queries: Vec<Record>) -> Self {
        let (frame, threads, hash) = (world.frame(), world.threads(), world.hash().to_string());
        Self { frame, threads, hash, ms_per_step: tally.ms_per_step(), queries }
    }
}

fn summarise(
    out: &mut dyn Write,
    name: &str,
    world: &World,
    tally: &Tally,
    answers: &[Record],
) -> io::Result<()> {
    writeln!(out, "scene            {name}")?;
    writeln!(out, "bodies           {}", HumanCount(world.body_count() as u64))?;
    let sets = world.particle_set_ids().into_iter().flat_map(|id| world.particle_set(id));
    let counts = [("joints", world.joint_count()), ("particles", sets.map(|set| set.len()).sum())];
    for (name, count) in counts.into_iter().filter(|&(_, count)| count > 0) {
        writeln!(out, "{name:<16} {}", HumanCount(count as u64))?;
    }
    writeln!(out, "frames           {}", HumanCount(world.frame()))?;
    writeln!(out, "threads          {}", world.threads())?;
    writeln!(out, "time a step      {:.3} ms", tally.ms_per_step())?;
    writeln!(out, "bodies a second  {}", HumanCount(tally.bodies_per_second()))?;
    writeln!(out, "state hash       {}", world.hash())?;
    for (index, answer) in answers.iter().enumerate() {
        writeln!(out, "{:<16} {answer}", format!("query[{index}]"))?;
    }
    Ok(())
}
