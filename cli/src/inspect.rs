//! `isostep scenes` and `isostep graph`, which describe things and simulate nothing.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use isostep::{Rules, World};
use isostep_scene::{Builtin, Simulation};

use crate::scene_args;

#[derive(clap::Args)]
pub struct GraphArgs {
    /// The scene whose rules shape the graph [default: the default rules]
    scene: Option<PathBuf>,
}

pub fn scenes() -> Result<()> {
    let mut out = io::stdout().lock();
    for scene in Builtin::all() {
        let (name, size, frames) = (scene.name(), scene.size(), scene.frames());
        let (unit, summary) = (scene.unit(), scene.summary());
        writeln!(out, "{name:<17} {size:>6} {unit:<10} {frames:>5} frames  {summary}")?;
    }
    Ok(())
}

pub fn graph(args: &GraphArgs) -> Result<()> {
    let dot = match &args.scene {
        Some(scene) => Simulation::new(&scene_args::open(scene, None)?)?.world().graph_dot(),
        None => World::new(Rules::default())?.graph_dot(),
    };
    Ok(writeln!(io::stdout(), "{}", dot.trim_end())?)
}
