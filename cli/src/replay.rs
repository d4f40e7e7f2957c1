//! `isostep replay`: plays a recording, and checks every frame against its hash.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use isostep::{Error, Replay, SIMULATION_VERSION, StateHash};
use serde_json::json;

use crate::destination::Outputs;
use crate::diff::Report;
use crate::progress;
use crate::status::{self, Desynced};
use crate::stored::{self, Save};
use crate::threads::ThreadArgs;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    /// A file from `isostep record`
    replay: PathBuf,
    #[command(flatten)]
    threads: ThreadArgs,
    /// Start at this frame, by way of the key frame before it [default: the first]
    #[arg(long, value_name = "FRAME")]
    from: Option<u64>,
    /// Stop at this frame [default: the last]
    #[arg(long, value_name = "FRAME")]
    to: Option<u64>,
    /// Write a snapshot of the frame reached, with its geometry
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn replay(args: &Args) -> Result<()> {
    Outputs::new([("--save", args.save.as_ref())])?.spare(&args.replay, "the replay")?;
    let mut replay = stored::replay(&args.replay)?;
    args.threads.apply(replay.world_mut())?;
    let (first, last) = replay.frames().into_inner();
    let (from, to) = (args.from.unwrap_or(first), args.to.unwrap_or(last));
    for (flag, frame) in [("--from", from), ("--to", to)] {
        let is_there = replay.frames().contains(&frame);
        ensure!(is_there, "{flag} is {frame}, but the replay has frames {first} to {last}");
    }
    ensure!(from <= to, "--from is {from}, which is after --to, {to}");
    let save = args.save.as_deref().map(Save::open).transpose()?;
    ensure!(!save.as_ref().is_some_and(Save::is_on_stdout), "--save needs a file here");
    if !replay.is_finished() {
        status::note(format_args!("the recording was cut off after frame {last}"));
    }

    match play(&mut replay, from, to) {
        Err(Error::Desync { frame, recorded, reached, .. }) => {
            let told = trace(&mut replay, frame, [recorded, reached])
                .and_then(|report| report.print(["the recording", "this run"], args.json, None));
            return Desynced::over(Some(frame), told);
        }
        played => played.with_context(|| format!("cannot play {}", args.replay.display()))?,
    }
    save.map(|save| save.write(&replay.world().snapshot())).transpose()?;
    summarise(&replay, from, args.json)
}

fn play(replay: &mut Replay<File>, from: u64, to: u64) -> Result<(), Error> {
    replay.seek(from)?;
    let bar = progress::frames(to - from);
    (from..to).try_for_each(|_| replay.step().map(|_| bar.inc(1)))
}

/// Only key frames hold the recorded state, so this plays on to the next and compares there.
fn trace(replay: &mut Replay<File>, frame: u64, hashes: [StateHash; 2]) -> Result<Report> {
    let report = Report::new(frame, hashes);
    let Some(key) = replay.key_frames().find(|&key| key >= frame) else { return Ok(report) };
    while replay.world().frame() < key {
        // In a world that has gone another way, a command may no longer apply.
        if !matches!(replay.step(), Ok(true) | Err(Error::Desync { .. })) {
            return Ok(report);
        }
    }
    let reached = replay.world().snapshot();
    replay.seek(key)?;
    Ok(report.compared(&replay.world().snapshot(), &reached))
}

fn summarise(replay: &Replay<File>, from: u64, json: bool) -> Result<()> {
    let world = replay.world();
    let (frame, threads, hash) = (world.frame(), world.threads(), world.hash().to_string());
    let (verified, version) = (replay.is_verifiable(), replay.simulation_version());
    let mut out = io::stdout().lock();
    if json {
        let outcome = json!({
            "first_frame": from, "frame": frame, "threads": threads, "hash": hash,
            "verified": verified, "finished": replay.is_finished(), "simulation_version": version,
        });
        return Ok(writeln!(out, "{outcome}")?);
    }
    if verified {
        writeln!(out, "frames {from} to {frame} have their recorded hashes")?;
    } else {
        writeln!(
            out,
            "frames {from} to {frame} were played but not verified: they are from simulation \
             version {version}, and this is version {SIMULATION_VERSION}"
        )?;
    }
    Ok(writeln!(out, "state hash {hash}")?)
}
