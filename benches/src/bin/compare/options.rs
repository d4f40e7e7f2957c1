//! The command line, and the trials that it asks for.

use clap::builder::{PossibleValuesParser, RangedU64ValueParser};
use clap::{Parser, ValueEnum};
use isostep_benches::{Engine, MIXES, RAY_SCENES, SCENES, Trial};

/// Times the benchmark scenes, one process a run, and prints the results as Markdown.
#[derive(Parser)]
#[command(bin_name = "cargo compare")]
pub struct Options {
    /// What to measure
    #[arg(value_enum, default_value_t = Mode::Engines)]
    pub mode: Mode,
    /// Scenes to run [default: all; in `rays` mode pile and terrain; in `snapshots` mode pile]
    #[arg(long, value_delimiter = ',', value_parser = scene_names())]
    pub scenes: Vec<String>,
    /// Engines to run [default: isostep, and the peers that the mode compares it with]
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    engines: Vec<Engine>,
    /// Thread counts to run
    #[arg(long, value_delimiter = ',', default_value = "1,2", value_parser = positive())]
    pub threads: Vec<usize>,
    /// How many times to repeat every run
    #[arg(long, default_value_t = 5, value_parser = positive())]
    pub rounds: usize,
    /// Steps in a run [default: the scene's own]
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    pub frames: Option<u64>,
    /// About how many bodies, or the side of `cloth` if it is named; in `scaling` mode, the smaller
    /// crowd's [default: the scene's own]
    #[arg(long, value_parser = positive())]
    pub size: Option<usize>,
    /// Runs one trial, given as JSON. This is how the child processes are started
    #[arg(long, hide = true)]
    pub trial: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Mode {
    /// Time, memory and quality of each engine
    Engines,
    /// The same, on scenes of other shapes: hulls, cylinders, compounds, a mesh and a net
    Mixes,
    /// The cost of a crowd ten times as large, over the same frames
    Scaling,
    /// The time that a frame of 100,000 crowd agents takes, and of a million
    Agents,
    /// The cost of the state hash as a share of a step
    Hash,
    /// The time that 100,000 rays take, after the last frame
    Rays,
    /// The time of a checkpoint and a rollback, and the size of a snapshot, after the last frame
    Snapshots,
    /// The time that a frame of 2,000 characters takes
    Characters,
    /// The cost of 100,000 sleepers, and of replacing 100 bodies of the pile in each frame
    Upkeep,
}

fn scene_names() -> PossibleValuesParser {
    PossibleValuesParser::new(SCENES.into_iter().chain(MIXES))
}

fn positive() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..)
}

impl Options {
    pub fn scenes(&self) -> Vec<&str> {
        let chosen: Vec<_> = self.scenes.iter().map(String::as_str).collect();
        let usual: &[&str] = match self.mode {
            Mode::Mixes => &MIXES,
            Mode::Rays => &RAY_SCENES,
            Mode::Snapshots => &["pile"],
            _ => &SCENES,
        };
        // A size that suits the other scenes would be an enormous sheet.
        let usual = usual.iter().copied().filter(|&scene| scene != "cloth" || self.size.is_none());
        if chosen.is_empty() { usual.collect() } else { chosen }
    }

    pub fn engines(&self) -> Vec<Engine> {
        if !self.engines.is_empty() {
            self.engines.clone()
        } else if cfg!(feature = "peers") && self.mode == Mode::Agents {
            vec![Engine::Isostep, Engine::Box3d, Engine::Dodgy]
        } else if cfg!(feature = "peers") && matches!(self.mode, Mode::Engines | Mode::Mixes) {
            vec![Engine::Isostep, Engine::Box3d, Engine::Rapier]
        } else if cfg!(feature = "peers")
            && matches!(self.mode, Mode::Rays | Mode::Snapshots | Mode::Characters)
        {
            vec![Engine::Isostep, Engine::Rapier]
        } else {
            vec![Engine::Isostep]
        }
    }

    pub fn trial(&self, scene: &str, engine: Engine, threads: usize) -> Trial {
        let Self { size, frames, .. } = *self;
        let hash_every_frame = self.mode == Mode::Hash;
        Trial { scene: scene.to_owned(), size, frames, engine, threads, hash_every_frame }
    }

    /// A sentence on how the figures were taken, so that a pasted report explains itself.
    pub fn conditions(&self) -> String {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let size = self.size.map_or(String::new(), |size| format!(" Size: {size}."));
        let frames = self.frames.map_or(String::new(), |frames| format!(" Frames: {frames}."));
        format!(
            "Medians of interleaved rounds. Rounds: {}. Cores: {cores}.{size}{frames}",
            self.rounds
        )
    }
}
