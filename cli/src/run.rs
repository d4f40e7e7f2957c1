//! `isostep run`: steps a scene, records its states, and reports its speed and hash.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use indicatif::{HumanCount, ProgressBar};
use isostep::{Tuning, World};
use isostep_scene::Simulation;
use serde::Serialize;

use crate::answers::Record;
use crate::broad_phase::BroadPhase;
use crate::crowd::{Census, Figures};
use crate::destination::Outputs;
use crate::progress;
use crate::start::{Start, StartArgs};
use crate::states::Recorder;
use crate::status;
use crate::stored::Save;
use crate::trace::Tracer;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    start: StartArgs,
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
    /// Write a snapshot at the end
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// With --save, store meshes and other large geometry instead of naming them by hash
    #[arg(long, requires = "save")]
    embed_geometry: bool,
    /// Write the time of every node and task to FILE, for Perfetto or chrome://tracing
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    let (states, save) = (("--states", args.states.as_ref()), ("--save", args.save.as_ref()));
    let trace = ("--trace", args.trace.as_ref());
    // A snapshot may be saved over the one that the run began with.
    args.start.spare_snapshot(&Outputs::new([states, trace])?)?;
    let Start { name, mut simulation, frames } =
        args.start.start(&Outputs::new([states, save, trace])?)?;
    simulation.world_mut().set_tuning(args.broad_phase.apply(Tuning::default()));

    let save = args.save.as_deref().map(Save::open).transpose()?;
    let stdout_has_snapshot = save.as_ref().is_some_and(Save::is_on_stdout);
    ensure!(!(stdout_has_snapshot && args.json), "--save and --json cannot share standard output");
    let tracer = args.trace.as_deref().map(|path| Tracer::create(path, simulation.world_mut()));
    let tracer = tracer.transpose()?;
    let recorder = args.states.as_deref().map(Recorder::create).transpose()?;
    let stdout_has_states = recorder.as_ref().is_some_and(Recorder::is_on_stdout);
    let bar = if stdout_has_states { ProgressBar::hidden() } else { progress::frames(frames) };
    let has_several = [&args.states, &args.save, &args.trace].into_iter().flatten().count() > 1;
    let tally = match simulate(&mut simulation, frames, (recorder, args.every), tracer, bar) {
        // As a plain error, since success would say that the other files are there.
        Err(error) if has_several && status::reader_has_left(&error) => {
            bail!("{error:#}; the run stopped there, so the other outputs were not written")
        }
        outcome => outcome?,
    };
    if let Some(save) = save {
        let whole = simulation.world().snapshot();
        save.write(&if args.embed_geometry { whole } else { whole.without_geometry() })?;
    }

    let world = simulation.world();
    let answers: Vec<_> = simulation.answers()?.into_iter().map(Record::from).collect();
    if args.json {
        writeln!(
            io::stdout(),
            "{}",
            serde_json::to_string(&Outcome::new(world, &tally, answers))?
        )?;
    } else if stdout_has_states || stdout_has_snapshot {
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
    /// If there are agents.
    crowd: Option<Figures>,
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
    (mut recorder, every): (Option<Recorder>, u64),
    mut tracer: Option<Tracer>,
    bar: ProgressBar,
) -> Result<Tally> {
    if let Some(recorder) = &mut recorder {
        recorder.write_line(simulation.world())?;
    }
    let mut tally = Tally::default();
    let mut census = Census::new(simulation.world(), simulation.door())?;
    while tally.steps < frames {
        simulation.prepare()?;
        let start = Instant::now();
        simulation.step()?;
        tally.time += start.elapsed();

        let world = simulation.world();
        tally.steps += 1;
        tally.body_steps += world.body_count() as u64;
        if let Some(census) = &mut census {
            census.observe(world)?;
        }
        if let Some(recorder) = &mut recorder {
            recorder.note_events(world)?;
            if world.frame().is_multiple_of(every) || tally.steps == frames {
                recorder.write_line(world)?;
            }
        }
        if let Some(tracer) = &mut tracer {
            tracer.note_step(world)?;
        }
        bar.inc(1);
    }
    recorder.map(Recorder::finish).transpose()?;
    tracer.map(Tracer::finish).transpose()?;
    tally.crowd = census.map(|census| census.figures(simulation.world(), tally.time));
    Ok(tally)
}

/// What `--json` prints.
#[derive(Serialize)]
struct Outcome {
    frame: u64,
    threads: usize,
    hash: String,
    ms_per_step: f64,
    #[serde(flatten)]
    crowd: Option<Figures>,
    queries: Vec<Record>,
}

impl Outcome {
    fn new(world: &World, tally: &Tally, queries: Vec<Record>) -> Self {
        let (frame, threads, hash) = (world.frame(), world.threads(), world.hash().to_string());
        Self { frame, threads, hash, ms_per_step: tally.ms_per_step(), crowd: tally.crowd, queries }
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
    let counts = [
        ("characters", world.character_count()),
        ("agents", world.agent_count()),
        ("joints", world.joint_count()),
        ("particles", world.particle_count()),
    ];
    for (name, count) in counts.into_iter().filter(|&(_, count)| count > 0) {
        writeln!(out, "{name:<16} {}", HumanCount(count as u64))?;
    }
    writeln!(out, "frames           {}", HumanCount(world.frame()))?;
    writeln!(out, "threads          {}", world.threads())?;
    writeln!(out, "time a step      {:.3} ms", tally.ms_per_step())?;
    writeln!(out, "bodies a second  {}", HumanCount(tally.bodies_per_second()))?;
    if let Some(crowd) = &tally.crowd {
        crowd.summarise(out)?;
    }
    writeln!(out, "state hash       {}", world.hash())?;
    for (index, answer) in answers.iter().enumerate() {
        writeln!(out, "{:<16} {answer}", format!("query[{index}]"))?;
    }
    Ok(())
}
