//! `isostep record`: runs a scene, and writes a replay as it goes.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use isostep::Recorder;
use serde_json::json;

use crate::destination::{Destination, Outputs};
use crate::progress;
use crate::start::{Start, StartArgs};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    start: StartArgs,
    /// The replay to write
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Store a whole state at every K-th frame, for seeking; with 0, only the first and the last
    #[arg(long, value_name = "K", default_value_t = 600, allow_negative_numbers = true)]
    key_frames: u64,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn record(args: &Args) -> Result<()> {
    let outputs = Outputs::new([("--output", Some(&args.output))])?;
    args.start.spare_snapshot(&outputs)?;
    let Start { name, mut simulation, frames } = args.start.start(&outputs)?;
    let cannot = || format!("--output: cannot write {}", args.output.display());
    let destination = Destination::open_growing(&args.output).with_context(cannot)?;
    let on_stdout = destination.is_stdout();
    ensure!(!(on_stdout && args.json), "--output and --json cannot share standard output");

    let first = simulation.world().frame();
    let recorder = Recorder::new(destination, simulation.world()).with_context(cannot)?;
    let mut recorder = recorder.key_frames(args.key_frames);
    let bar = progress::frames(frames);
    for _ in 0..frames {
        let cannot = || format!("cannot record {}", args.output.display());
        simulation.step_recorded(&mut recorder).with_context(cannot)?;
        bar.inc(1);
    }
    drop(bar);
    let world = simulation.world();
    recorder.finish(world).with_context(cannot)?.finish().with_context(cannot)?;

    let (frame, hash) = (world.frame(), world.hash().to_string());
    let text = if args.json {
        json!({ "first_frame": first, "frame": frame, "threads": world.threads(), "hash": hash })
            .to_string()
    } else {
        format!("{name}: recorded frames {first} to {frame}\nstate hash {hash}")
    };
    Ok(if on_stdout { writeln!(io::stderr(), "{text}") } else { writeln!(io::stdout(), "{text}") }?)
}
