//! The scenes at sizes that give several threads work, which their golden sizes are too small for.

use isostep::Tuning;
use isostep_scene::{Scene, Simulation};

#[test]
fn threads_and_scrambled_tuning_change_no_frame() {
    for (name, size, frames) in [
        ("chains", 1000, 30),
        ("ragdolls", 550, 70),
        ("cart", 500, 30),
        ("rigging", 690, 45),
        ("cloth", 72, 8),
        ("drapery", 1920, 45),
        ("characters", 900, 30),
        ("course", 240, 90),
        ("agents-crossing", 6000, 20),
        ("agents-city", 3000, 90),
    ] {
        let scene = Scene::builtin(name, Some(size)).unwrap();
        let hashes = |threads, tuning| -> Vec<_> {
            let mut simulation = Simulation::new(&scene).unwrap();
            simulation.world_mut().set_threads(threads).unwrap();
            simulation.world_mut().set_tuning(tuning);
            let step = |_| simulation.step().map(|()| simulation.world().hash()).unwrap();
            (0..frames).map(step).collect()
        };
        let expected = hashes(1, Tuning::default());
        assert_eq!(hashes(2, Tuning::default()), expected, "{name} on 2 threads");
        assert_eq!(hashes(5, Tuning::scrambled(3)), expected, "{name}, scrambled");
    }
}
