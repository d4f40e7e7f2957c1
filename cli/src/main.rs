//! The `isostep` command: runs scenes, and checks that their results repeat.
//!
//! The exit status is 0 on success, 1 if `verify` finds a difference, and 2 on any error.

#![forbid(unsafe_code)]

mod answers;
mod broad_phase;
mod destination;
mod inspect;
mod progress;
mod run;
mod scene_args;
mod states;
mod verify;

use std::io::{self, Write};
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
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Run(args) => run::run(&args),
        Command::Scenes => inspect::scenes(),
        Command::Graph(args) => inspect::graph(&args),
        Command::Verify(args) => verify::verify(&args),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if reader_has_left(&error) => ExitCode::SUCCESS,
        Err(error) => {
            // If standard error is gone too, the exit status is all that is left to say it with.
            let _ = writeln!(io::stderr(), "error: {error:#}");
            ExitCode::from(exit_status(&error))
        }
    }
}

/// As in `isostep ... | head`, which is an ordinary way to end.
fn reader_has_left(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

fn exit_status(error: &anyhow::Error) -> u8 {
    if error.is::<verify::Difference>() { 1 } else { 2 }
}
