//! `isostep verify`: steps copies of a scene side by side, and compares their hashes at every frame.

use std::fmt;
use std::io::{self, Write};

use anyhow::{Context, Result, ensure};
use isostep::{StateHash, Tuning};
use isostep_scene::{Scene, Simulation};

use crate::progress;
use crate::scene_args::SceneArgs;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// Thread counts to compare
    #[arg(long, value_name = "N,...", value_delimiter = ',', default_value = "1,2,8")]
    threads: Vec<usize>,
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
    fn new(scene: &Scene, threads: usize, scramble: Option<u64>) -> Result<Self> {
        let mut simulation = Simulation::new(scene)?;
        let mut label =
            if threads == 1 { "1 thread".to_owned() } else { format!("{threads} threads") };
        if let Some(seed) = scramble {
            simulation.world_mut().set_tuning(Tuning::scrambled(seed));
            label += &format!(" scrambled with seed {seed}");
        }
        simulation.world_mut().set_threads(threads).context("invalid --threads")?;
        Ok(Self { label, simulation })
    }
}

pub fn verify(args: &Args) -> Result<()> {
    let plain = args.threads.iter().map(|&threads| (threads, None));
    let scrambled =
        args.threads.iter().filter_map(|&threads| Some((threads, Some(args.scramble?))));
    let plans: Vec<_> = plain.chain(scrambled).collect();
    ensure!(plans.len() > 1, "there is nothing to compare: give two --threads, or --scramble");

    let (scene, frames) = args.scene.open()?;
    let runs = plans.into_iter().map(|(threads, scramble)| Run::new(&scene, threads, scramble));
    let mut runs = runs.collect::<Result<Vec<_>>>()?;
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
            Run::new(&Scene::parse("test", &text, Format::Toml).unwrap(), threads, None).unwrap()
        });
        let error = step_together(&mut runs, 10).unwrap_err();
        let [first, _, third] = runs.map(|run| run.simulation.world().hash());
        let expected = format!("frame 5 differs: {first} on 1 thread, but {third} on 3 threads");
        assert_eq!((error.to_string(), crate::exit_status(&error)), (expected, 1));
    }
}
