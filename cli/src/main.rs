//! The `isostep` command: runs, records and serves scenes, and checks that their results repeat.
//!
//! The exit status is 0 on success, 1 if a difference or a desync is found, and 2 on any error.

#![forbid(unsafe_code)]

mod answers;
mod bench;
mod broad_phase;
mod crowd;
mod destination;
mod diff;
mod inspect;
mod interrupt;
mod join;
mod lockstep;
mod overlap;
mod progress;
mod record;
mod replay;
mod run;
mod scene_args;
mod serve;
mod start;
mod states;
mod status;
mod stored;
mod threads;
mod trace;
mod verify;
mod view;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Deterministic 3D physics: the same bits on any thread count and platform.
#[derive(Parser)]
#[command(name = "isostep", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Simulate a scene, and print its speed, its state hash and the answers to its queries
    Run(run::Args),
    /// List the built-in scenes
    Scenes,
    /// Print the job graph of a step in Graphviz DOT
    Graph(inspect::GraphArgs),
    /// Check that a scene has the same hash at every frame on several thread counts
    Verify(verify::Args),
    /// Time a scene on several thread counts, and model it on more
    Bench(bench::Args),
    /// Simulate a scene, and write a replay
    Record(record::Args),
    /// Play a replay, and check every frame against its recorded hash
    Replay(replay::Args),
    /// Find the first frame at which two snapshots or replays differ, and the bodies and fields
    Diff(diff::Args),
    /// Write a web page that shows a scene or a replay in 3D
    View(view::Args),
    /// Run a scene in lockstep with the clients that join it
    Serve(serve::Args),
    /// Follow a server in lockstep, as a scripted player or a spectator
    Join(join::Args),
}

fn main() -> ExitCode {
    status::conclude(match Cli::parse().command {
        Command::Run(args) => run::run(&args),
        Command::Scenes => inspect::scenes(),
        Command::Graph(args) => inspect::graph(&args),
        Command::Verify(args) => verify::verify(&args),
        Command::Bench(args) => bench::bench(&args),
        Command::Record(args) => record::record(&args),
        Command::Replay(args) => replay::replay(&args),
        Command::Diff(args) => diff::diff(&args),
        Command::View(args) => view::view(&args),
        Command::Serve(args) => serve::serve(&args),
        Command::Join(args) => join::join(&args),
    })
}
