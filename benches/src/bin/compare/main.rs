//! Compares Isostep with other engines, and with itself at another scale. Run it as `cargo compare`.
//!
//! The report goes to standard output as Markdown, and progress to standard error.

#![forbid(unsafe_code)]

mod agents;
mod characters;
mod engines;
mod hash_cost;
mod options;
mod rays;
mod report;
mod rounds;
mod scaling;
mod snapshots;
mod upkeep;

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use isostep_benches::Trial;

use options::{Mode, Options};

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn run(options: &Options) -> Result<()> {
    let output = match (&options.trial, options.mode) {
        (Some(trial), _) => serde_json::to_string(&serde_json::from_str::<Trial>(trial)?.run()?)?,
        (None, Mode::Engines | Mode::Mixes) => engines::compare(options)?.to_string(),
        (None, Mode::Agents) => agents::compare(options)?.to_string(),
        (None, Mode::Scaling) => scaling::compare(options)?.to_string(),
        (None, Mode::Hash) => hash_cost::measure(options)?.to_string(),
        (None, Mode::Characters) => characters::compare(options)?.to_string(),
        (None, Mode::Snapshots) => snapshots::compare(options)?,
        (None, Mode::Upkeep) => upkeep::measure(options)?.to_string(),
        (None, Mode::Rays) => rays::compare(options)?.to_string(),
    };
    Ok(std::io::stdout().write_all(output.as_bytes())?)
}
