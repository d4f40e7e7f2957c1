//! `isostep diff`: finds the first frame at which two files differ, and the bodies and fields.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use isostep::{BodyId, Diff, Difference, Error, Replay, Snapshot, StateHash};
use serde_json::{Value, json};

use crate::status::{self, Differs};
use crate::stored::Stored;
use crate::threads::ThreadArgs;

/// Differences to print as text, unless told otherwise.
const PRINTED: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    /// A snapshot or a replay
    a: PathBuf,
    /// Another snapshot or replay
    b: PathBuf,
    /// The most differences to list [default: 20, or 10,000 with --json]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    limit: Option<usize>,
    #[command(flatten)]
    threads: ThreadArgs,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

enum Finding {
    Same { first: u64, last: u64 },
    Differs(Report),
}

/// The first frame that differs, and the states' differences at that frame or a later one.
pub struct Report {
    frame: u64,
    hashes: [StateHash; 2],
    compared: Option<(u64, Diff)>,
}

pub fn diff(args: &Args) -> Result<()> {
    let mut files = [Stored::open(&args.a)?, Stored::open(&args.b)?];
    for file in &mut files {
        if let Stored::Replay(replay) = file {
            args.threads.apply(replay.world_mut())?;
        }
    }
    let finding = match files {
        [Stored::Snapshot(a), Stored::Snapshot(b)] => of_snapshots(&a, &b),
        [Stored::Replay(a), Stored::Replay(b)] => of_replays([*a, *b])?,
        [Stored::Snapshot(a), Stored::Replay(mut b)] => of_snapshots(&a, &state_for(&mut b, &a)?),
        [Stored::Replay(mut a), Stored::Snapshot(b)] => of_snapshots(&state_for(&mut a, &b)?, &b),
    };
    let text = match finding {
        Finding::Differs(report) => {
            let names = [&args.a, &args.b].map(|path| path.display().to_string());
            return match report.print(names.each_ref().map(String::as_str), args.json, args.limit) {
                Err(error) if !status::reader_has_left(&error) => Err(error),
                _ => Err(Differs.into()),
            };
        }
        Finding::Same { first, last } if args.json => {
            json!({ "same": true, "first_frame": first, "frame": last }).to_string()
        }
        Finding::Same { first, last } if first == last => format!("frame {last} is the same"),
        Finding::Same { first, last } => format!("frames {first} to {last} are the same"),
    };
    Ok(writeln!(io::stdout(), "{text}")?)
}

fn of_snapshots(a: &Snapshot, b: &Snapshot) -> Finding {
    let [ours, theirs] = [a, b].map(Snapshot::simulation_version);
    if ours != theirs {
        status::note(format_args!("these are from simulation versions {ours} and {theirs}"));
    }
    let report = Report::new(a.frame(), [a.hash(), b.hash()]).compared(a, b);
    if report.compared.as_ref().is_some_and(|(_, diff)| diff.is_empty()) {
        return Finding::Same { first: a.frame(), last: a.frame() };
    }
    Finding::Differs(report)
}

/// The recorded state of the frame that `other` was taken at.
fn state_for(replay: &mut Replay<File>, other: &Snapshot) -> Result<Snapshot> {
    let (frame, (first, last)) = (other.frame(), replay.frames().into_inner());
    ensure!(
        replay.frames().contains(&frame),
        "the snapshot is of frame {frame}, but the replay has frames {first} to {last}"
    );
    same_version([replay.simulation_version(), other.simulation_version()])?;
    let Some(state) = recorded_state(replay, frame)? else {
        bail!("frame {frame} of the replay is no key frame, and playing does not reproduce it")
    };
    Ok(state)
}

fn of_replays(mut replays: [Replay<File>; 2]) -> Result<Finding> {
    same_version(replays.each_ref().map(Replay::simulation_version))?;
    let [(a_first, a_last), (b_first, b_last)] =
        replays.each_ref().map(|replay| replay.frames().into_inner());
    let (first, last) = (a_first.max(b_first), a_last.min(b_last));
    let spans = format!("frames {a_first} to {a_last} and {b_first} to {b_last}");
    ensure!(first <= last, "the replays have no frame in common: they have {spans}");

    let [a, b] = &mut replays;
    let hashes = (first..=last).filter_map(|at| Some((at, [a.hash_at(at)?, b.hash_at(at)?])));
    let Some((frame, hashes)) = hashes.into_iter().find(|(_, [a, b])| a != b) else {
        if (a_first, a_last) != (b_first, b_last) {
            status::note(format_args!("the replays have {spans}"));
        }
        return Ok(Finding::Same { first, last });
    };

    // A fault of the machine that recorded does not come back, so its next key frame must tell.
    let keys = a.key_frames().chain(b.key_frames()).filter(|key| (frame + 1..=last).contains(key));
    let mut keys: Vec<u64> = keys.collect();
    keys.sort_unstable();
    let report = Report::new(frame, hashes);
    for at in std::iter::once(frame).chain(keys) {
        let Some(ours) = recorded_state(a, at)? else { continue };
        let Some(theirs) = recorded_state(b, at)? else { continue };
        return Ok(Finding::Differs(report.compared(&ours, &theirs)));
    }
    Ok(Finding::Differs(report))
}

fn same_version([a, b]: [u32; 2]) -> Result<()> {
    ensure!(a == b, "these are from simulation versions {a} and {b}, whose hashes do not compare");
    Ok(())
}

/// `None` if playing does not lead to what was recorded.
fn recorded_state(replay: &mut Replay<File>, frame: u64) -> Result<Option<Snapshot>> {
    if !replay.is_verifiable() && !replay.key_frames().any(|key| key == frame) {
        return Ok(None);
    }
    match replay.seek(frame) {
        Err(Error::Desync { .. }) => Ok(None),
        sought => Ok(sought.map(|()| Some(replay.world().snapshot()))?),
    }
}

impl Report {
    pub fn new(frame: u64, hashes: [StateHash; 2]) -> Self {
        Self { frame, hashes, compared: None }
    }

    pub fn compared(self, first: &Snapshot, second: &Snapshot) -> Self {
        Self { compared: Some((first.frame(), first.diff(second))), ..self }
    }

    pub fn print(&self, [a, b]: [&str; 2], json: bool, limit: Option<usize>) -> Result<()> {
        let Self { frame, hashes: [a_hash, b_hash], compared } = self;
        let mut out = io::stdout().lock();
        if json {
            return Ok(writeln!(out, "{}", self.to_json(limit.unwrap_or(usize::MAX)))?);
        }
        writeln!(out, "frame {frame} differs: {a_hash} in {a}, but {b_hash} in {b}")?;
        let Some((at, diff)) = compared else {
            return Ok(writeln!(out, "no later state was stored that could show where")?);
        };
        if at != frame {
            writeln!(
                out,
                "that frame cannot be reproduced, so these are the states of frame {at}"
            )?;
        }
        // A precision has 16 bits, which is more than a diff keeps.
        let limit = limit.unwrap_or(PRINTED).min(u16::MAX.into());
        Ok(writeln!(out, "{diff:.limit$}")?)
    }

    fn to_json(&self, limit: usize) -> Value {
        let entry = |difference: &Difference| {
            json!({
                "subject": difference.subject(), "body": difference.body().map(BodyId::get),
                "field": difference.field(), "values": difference.values(),
            })
        };
        let diff = self.compared.as_ref().map(|(_, diff)| diff);
        let found = diff.map_or(&[][..], Diff::differences);
        let listed: Vec<Value> = found.iter().take(limit).map(entry).collect();
        let omitted = found.len() - listed.len() + diff.map_or(0, Diff::omitted);
        json!({
            "same": false, "frame": self.frame, "hashes": self.hashes.map(|hash| hash.to_string()),
            "compared_at": self.compared.as_ref().map(|(at, _)| at),
            "differences": listed, "omitted": omitted,
        })
    }
}
