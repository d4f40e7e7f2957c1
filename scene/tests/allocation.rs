//! A steady step on one thread does not touch the heap.

use isostep_scene::{Scene, Simulation};

/// The allocations in each of `frames` steps and hashes, after `warm_up` frames.
fn allocations(name: &str, size: usize, warm_up: usize, frames: usize) -> Vec<u64> {
    let mut simulation = Simulation::new(&Scene::builtin(name, Some(size)).unwrap()).unwrap();
    let mut step = || {
        let counted = allocation_counter::measure(|| {
            simulation.step().unwrap();
            std::hint::black_box(simulation.world().hash());
        });
        counted.count_total
    };
    assert!((0..warm_up).map(|_| step()).sum::<u64>() > 0, "the counter sees nothing");
    (0..frames).map(|_| step()).collect()
}

#[test]
fn steady_scenes_allocate_nothing() {
    assert_eq!(allocations("pyramids", 2200, 10, 100), [0; 100]);
    assert_eq!(allocations("pile", 2000, 300, 100), [0; 100]);
    assert_eq!(allocations("cloth", 24, 10, 50), [0; 50]);
}

#[test]
fn moving_scenes_allocate_only_when_a_buffer_reaches_a_new_size() {
    for (name, size, warm_up) in
        [("melee", 3000, 120), ("crowd", 2000, 400), ("terrain", 512, 600), ("chains", 400, 300)]
    {
        let counts = allocations(name, size, warm_up, 100);
        assert!(counts.iter().filter(|&&count| count > 0).count() <= 10, "{name}: {counts:?}");
    }
}
