//! `isostep verify`: steps copies of a scene side by side, and compares their hashes at every frame.

use std::fmt;
use std::io::{self, Write};

use anyhow::{Context, Result, ensure};
use isostep::{StateHash, Tuning};
use isostep_scene::{Scene, Simulation};

use crate::broad_phase::BroadPhase;
use crate::progress;
use crate::scene_args::SceneArgs;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// Thread counts to compare
    #[arg(long, value_name = "N,...", value_delimiter = ',', default_value = "1,2,8")]
    threads: Vec<usize>,
    /// Broad phases to compare, each on every thread count
    #[arg(long, value_name = "KIND,...", value_delimiter = ',', default_value = "tree")]
    #[arg(value_enum, ignore_case = true)]
    broad_phase: Vec<BroadPhase>,
    /// Also run each thread count with odd job sizes, lane widths and caches, drawn from SEED
    #[arg(long, value_name = "SEED")]
    scramble: Option<u64>,
}

/// The first frame at which two runs disagree.
#[derive(Debug)]
pub struct Difference {
    frame: u64,
    runs: [(String, StateHash); 2],
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { frame, runs: [(first, first_hash), (second, second_hash)] } = self;
        write!(f, "frame {frame} differs: {first_hash} on {first}, but {second_hash} on {second}")
    }
}

impl std::error::Error for Difference {}

struct Run {
    label: String,
    simulation: Simulation,
}

impl Run {
    fn new(
        scene: &Scene,
        threads: usize,
        broad_phase: BroadPhase,
        scramble: Option<u64>,
    ) -> Result<Self> {
        let mut simulation = Simulation::new(scene)?;
        let mut label =
            if threads == 1 { "1 thread".to_owned() } else { format!("{threads} threads") };
        if broad_phase != BroadPhase::default() {
            label += &format!(" by {}", broad_phase.name());
        }
        if let Some(seed) = scramble {
            label += &format!(" scrambled with seed {seed}");
        }
        let tuning = scramble.map_or_else(Tuning::default, Tuning::scrambled);
        simulation.world_mut().set_tuning(broad_phase.apply(tuning));
        simulation.world_mut().set_threads(threads).context("invalid --threads")?;
        Ok(Self { label, simulation })
    }
}

pub fn verify(args: &Args) -> Result<()> {
    let mut plans = Vec::new();
    for scramble in std::iter::once(None).chain(args.scramble.map(Some)) {
        for &broad_phase in &args.broad_phase {
            plans.extend(args.threads.iter().map(|&threads| (threads, broad_phase, scramble)));
        }
    }
    ensure!(
        plans.len() > 1,
        "there is nothing to compare: give two --threads, two of --broad-phase, or --scramble"
    );

    let (scene, frames) = args.scene.open()?;
    let start = |(threads, broad_phase, scramble)| Run::new(&scene, threads, broad_phase, scramble);
    let mut runs = plans.into_iter().map(start).collect::<Result<Vec<_>>>()?;
    let hash = step_together(&mut runs, frames)?;

    let labels: Vec<_> = runs.iter().map(|run| run.label.as_str()).collect();
    let mut out = io::stdout().lock();
    writeln!(out, "{}: frames 0 to {frames} are identical on {}", scene.name(), labels.join(", "))?;
    Ok(writeln!(out, "state hash {hash}")?)
}

/// Returns the last hash, or fails with a [`Difference`].
fn step_together(runs: &mut [Run], frames: u64) -> Result<StateHash> {
    let bar = progress::frames(frames);
    let mut hash = common_hash(runs)?;
    for _ in 0..frames {
        runs.iter_mut().try_for_each(|run| run.simulation.step())?;
        hash = common_hash(runs)?;
        bar.inc(1);
    }
    Ok(hash)
}

fn common_hash(runs: &[Run]) -> Result<StateHash, Difference> {
    let reference = runs[0].simulation.world();
    let expected = reference.hash();
    for run in &runs[1..] {
        let hash = run.simulation.world().hash();
        if hash != expected {
            let runs = [(runs[0].label.clone(), expected), (run.label.clone(), hash)];
            return Err(Difference { frame: reference.frame(), runs });
        }
    }
    Ok(expected)
}

#[cfg(test)]
mod tests {
    use isostep_scene::Format;

    use super::*;

    /// A sound engine never differs from itself, so one run gets a scene with another push.
    #[test]
    fn the_first_differing_frame_is_named_with_both_hashes() {
        let mut runs = [(1, 1), (2, 1), (3, 2)].map(|(threads, push)| {
            let text = format!(
                "body = [{{ mass = 1 }}]\n\
                 command = [{{ frame = 4, type = 'impulse', body = 1, value = [{push}, 0, 0] }}]"
            );
            let scene = Scene::parse("test", &text, Format::Toml).unwrap();
            Run::new(&scene, threads, BroadPhase::Tree, None).unwrap()
        });
        let error = step_together(&mut runs, 10).unwrap_err();
        let [first, _, third] = runs.map(|run| run.simulation.world().hash());
        let expected = format!("frame 5 differs: {first} on 1 thread, but {third} on 3 threads");
        assert_eq!((error.to_string(), crate::status::of(&error)), (expected, 1));
    }
}
