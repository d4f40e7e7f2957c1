//! The argument that sets a thread count.

use anyhow::{Context, Result};
use isostep::World;

#[derive(clap::Args)]
pub struct ThreadArgs {
    /// Threads to use; the result is the same for any number [default: one for each core]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    threads: Option<usize>,
}

impl ThreadArgs {
    pub fn apply(&self, world: &mut World) -> Result<()> {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        world.set_threads(self.threads.unwrap_or_else(cores)).context("invalid --threads")
    }
}
