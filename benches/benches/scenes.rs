//! Criterion benchmarks of whole scenes, small enough to repeat many times.
//!
//! A scene's cost changes as it unfolds, so every iteration starts afresh and runs the same frames.
//! `cargo compare` runs the scenes at their full size.

use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};
use isostep_scene::{Scene, Simulation};

/// Name, size and frames. Each runs long enough for its bodies to be in lasting contact.
const CASES: [(&str, usize, u64); 10] = [
    ("crowd", 1000, 240),
    ("melee", 4000, 60),
    ("pile", 1000, 180),
    ("pyramids", 1100, 60),
    ("chains", 1000, 120),
    ("ragdolls", 550, 180),
    ("terrain", 512, 180),
    ("cloth", 48, 60),
    ("mixed", 720, 300),
    ("shapes", 200, 120),
];

/// The time spent in the step calls alone.
fn time_steps(scene: &Scene, threads: usize, frames: u64) -> Duration {
    let mut simulation = Simulation::new(scene).unwrap();
    simulation.world_mut().set_threads(threads).unwrap();
    let timed_step = |_| {
        simulation.prepare().unwrap();
        let start = Instant::now();
        simulation.step().unwrap();
        start.elapsed()
    };
    (0..frames).map(timed_step).sum()
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for (name, size, frames) in CASES {
        let scene = Scene::builtin(name, Some(size)).unwrap();
        let mut group = criterion.benchmark_group(name);
        group.sampling_mode(SamplingMode::Flat);
        let particles: u64 = scene.particle_sets().map(|set| set.count()).sum();
        group.throughput(Throughput::Elements((scene.bodies().len() as u64 + particles) * frames));
        for threads in [1, 2] {
            group.bench_function(BenchmarkId::new("threads", threads), |bencher| {
                bencher.iter_custom(|runs| {
                    (0..runs).map(|_| time_steps(&scene, threads, frames)).sum()
                });
            });
        }
    }
    criterion.final_summary();
}
