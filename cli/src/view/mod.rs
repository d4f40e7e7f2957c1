//! `isostep view`: one web page that shows a scene or a replay, and needs nothing else.

mod catalogue;
mod columns;
mod film;
mod page;
mod sample;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use indicatif::HumanBytes;
use isostep::World;

use crate::destination::{Destination, Outputs};
use crate::progress;
use crate::start::{Start, StartArgs};
use film::Film;

/// Each has its hash in the page.
const MOST_FRAMES: u64 = 1_000_000;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
#[command(mut_arg("scene", |scene| scene.value_name("SCENE_OR_REPLAY").help(
    "A .toml or .json file, a name from `isostep scenes`, or a file from `isostep record`"
)))]
pub struct Args {
    #[command(flatten)]
    start: StartArgs,
    /// The page to write
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Draw only the first frame, every K-th and the last [default: as many as fit]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..))]
    every: Option<u64>,
    /// Megabytes for the drawn frames; fewer are drawn until they fit
    #[arg(long, value_name = "MB", default_value_t = 32, conflicts_with = "every")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=page::MOST_MB))]
    budget: u64,
}

pub fn view(args: &Args) -> Result<()> {
    let outputs = Outputs::new([("--output", Some(&args.output))])?;
    args.start.spare_snapshot(&outputs)?;
    if let Some((path, mut replay, frames)) = args.start.replay(&outputs)? {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let cannot = || format!("cannot play {}", path.display());
        return shoot(args, (&name, frames), &mut replay, isostep::Replay::world, |replay| {
            replay.step().map(drop).with_context(cannot)
        });
    }
    let Start { name, mut simulation, frames } = args.start.start(&outputs)?;
    shoot(args, (&name, frames), &mut simulation, |it| it.world(), |it| Ok(it.step()?))
}

fn shoot<T>(
    args: &Args,
    (name, frames): (&str, u64),
    source: &mut T,
    world: impl Fn(&T) -> &World,
    step: impl Fn(&mut T) -> Result<()>,
) -> Result<()> {
    ensure!(frames <= MOST_FRAMES, "--frames: a page holds at most {MOST_FRAMES}, not {frames}");
    let cannot = || format!("--output: cannot write {}", args.output.display());
    let mut destination = Destination::open(&args.output).with_context(cannot)?;
    let mut film = Film::new(world(source), frames, args.every, args.budget * 1_000_000);
    let bar = progress::frames(frames);
    film.note(world(source))?;
    for _ in 0..frames {
        step(source)?;
        film.note(world(source))?;
        bar.inc(1);
    }
    drop(bar);

    let (page, on_stdout) = (page::page(name, &film)?, destination.is_stdout());
    let written = destination.write_all(page.as_bytes());
    written.and_then(|()| destination.finish()).with_context(cannot)?;
    let (drawn, size, hash) = (film.drawn(), HumanBytes(page.len() as u64), world(source).hash());
    let text =
        format!("{name}: drew {drawn} of {} frames in {size}\nstate hash {hash}", frames + 1);
    Ok(if on_stdout { writeln!(io::stderr(), "{text}") } else { writeln!(io::stdout(), "{text}") }?)
}
