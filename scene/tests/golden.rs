//! The golden hashes: one for each built-in scene, which every platform and tuning must reach.
//!
//! `.ci/targets` runs this file on each platform. After a change that is meant to alter results,
//!
//! ```text
//! ISOSTEP_REWRITE_GOLDEN=1 cargo test -p isostep-scene --test golden
//! ```
//!
//! writes `golden.txt` anew from the default tuning, and holds the other tunings to that.

use std::collections::BTreeSet;
use std::fs;
use std::sync::LazyLock;

use isostep::math::Position;
use isostep::math::lanes::Backend;
use isostep::{BodyId, BodyKind, BroadPhase, Counters, Event, Snapshot, Tuning, World};
use isostep_scene::{Answer, Builtin, Scene, Simulation};

/// A scene's size and frames: enough for lasting contact, and few enough for an emulator.
fn extent(scene: &str) -> (usize, u64) {
    match scene {
        "crowd" => (200, 120),
        "crowd100k" => (300, 50),
        "melee" => (150, 60),
        "pile" => (120, 150),
        "pyramids" => (110, 40),
        "terrain" => (72, 140),
        "chains" => (60, 60),
        "ragdolls" => (44, 70),
        "cart" => (40, 50),
        "rigging" => (46, 120),
        "cloth" => (20, 30),
        "drapery" => (480, 50),
        "mixed" => (72, 300),
        "shapes" => (100, 60),
        "characters" => (64, 40),
        "course" => (8, 120),
        "agents-crossing" => (150, 60),
        "agents-circle" => (12, 360),
        "agents-bottleneck" => (20, 240),
        "agents-city" => (50, 200),
        _ => panic!("give `{scene}` a size and frames here, then rewrite the golden hashes"),
    }
}

/// Kept, so that each distance field is baked once.
static SCENES: LazyLock<Vec<Scene>> = LazyLock::new(|| {
    let names = Builtin::all().iter().map(Builtin::name);
    names.map(|name| Scene::builtin(name, Some(extent(name).0)).unwrap()).collect()
});

/// Compiled in, because WebAssembly has no files to read.
static GOLDEN: LazyLock<String> = LazyLock::new(|| {
    if std::env::var_os("ISOSTEP_REWRITE_GOLDEN").is_some_and(|value| value == "1") {
        rewrite()
    } else {
        include_str!("golden.txt").to_owned()
    }
});

fn rewrite() -> String {
    let mut text = String::from(
        "# Written by golden.rs; see docs/determinism.md before changing it.\n\
         # scene            size  frames  hash              snapshot\n",
    );
    text.extend(run_all(&Tuning::default(), 1, false).iter().map(|run| run.row() + "\n"));
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden.txt");
    let unfinished = format!("{path}.{}", std::process::id());
    fs::write(&unfinished, &text).unwrap();
    fs::rename(&unfinished, path).unwrap();
    text
}

/// 64-bit FNV-1a. The engine's own hash function could change without any result changing.
struct Fold(u64);

impl Fold {
    const EMPTY: Self = Self(0xcbf2_9ce4_8422_2325);

    fn bytes(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        }
    }

    fn event(&mut self, kind: &str, bodies: &[BodyId]) {
        self.bytes(kind.as_bytes());
        bodies.iter().for_each(|body| self.bytes(&body.get().to_le_bytes()));
    }

    fn answer(&mut self, answer: &Answer) {
        match answer {
            Answer::Bodies(bodies) => self.event("bodies", bodies),
            Answer::Nearest(None) => self.event("miss", &[]),
            Answer::Nearest(Some(hit)) => {
                self.event("hit", &[hit.shape.body()]);
                let place = [hit.shape.ordinal().into(), hit.part.into(), hit.distance.to_f64()];
                let numbers = [place, hit.point.to_f64(), hit.normal.to_f64()];
                numbers.as_flattened().iter().for_each(|number| self.bytes(&number.to_le_bytes()));
            }
            _ => panic!("{answer:?} is not hashed"),
        }
    }

    fn frame(&mut self, world: &World) {
        self.bytes(&world.hash().get().to_le_bytes());
        for event in world.events() {
            match *event {
                Event::ContactBegin { a, b, .. } => self.event("begin", &[a, b]),
                Event::ContactEnd { a, b, .. } => self.event("end", &[a, b]),
                Event::SensorEnter { a, b, .. } => self.event("enter", &[a, b]),
                Event::SensorExit { a, b, .. } => self.event("exit", &[a, b]),
                Event::JointBreak { joint, a, b, .. } => {
                    self.event("break", &[a, b]);
                    self.bytes(&joint.get().to_le_bytes());
                }
                Event::Range { body, quantity, .. } => self.event(quantity.name(), &[body]),
                Event::Arrival { agent, .. } => self.event("arrival", &[agent]),
                _ => panic!("fold {event:?} into the golden hash"),
            }
        }
    }
}

/// One scene's hash, and the evidence of what went into it.
struct Run {
    scene: &'static str,
    fold: Fold,
    /// The bytes of its snapshot halfway, which x86-64 wrote for the golden file.
    saved: Fold,
    counters: Vec<Counters>,
    /// Contacts that began between two dynamic bodies.
    collisions: usize,
    /// Times that a sleeping body woke.
    wakings: usize,
    /// How many characters and agents it has, and how many had to turn aside.
    walkers: usize,
    swerves: usize,
}

impl Run {
    fn new(scene: &'static Scene, tuning: &Tuning, threads: usize, reloads: bool) -> Self {
        let mut simulation = Simulation::new(scene).unwrap();
        let (described, scene, (_, frames)) = (scene, scene.name(), extent(scene.name()));
        let set_up = |world: &mut World| {
            world.set_tuning(tuning.clone());
            world.set_threads(threads).unwrap();
        };
        set_up(simulation.world_mut());

        let mut run = Self {
            scene,
            fold: Fold::EMPTY,
            saved: Fold::EMPTY,
            counters: Vec::new(),
            collisions: 0,
            wakings: 0,
            walkers: described.characters().len() + described.agents().len(),
            swerves: 0,
        };
        let mut asleep = BTreeSet::new();
        run.fold.frame(simulation.world());
        for frame in 0..frames {
            if frame == frames / 2 {
                let bytes = simulation.world().snapshot().to_bytes();
                run.saved.bytes(&bytes);
                if reloads {
                    let loaded = World::from_snapshot(&Snapshot::from_bytes(&bytes).unwrap());
                    *simulation.world_mut() = loaded.unwrap();
                    set_up(simulation.world_mut());
                }
            }
            simulation.step().unwrap();
            let world = simulation.world();
            run.fold.frame(world);
            run.counters.push(world.counters());
            run.collisions += collisions(world);
            for id in world.body_ids() {
                if world.body(id).unwrap().is_asleep() {
                    asleep.insert(id);
                } else {
                    run.wakings += usize::from(asleep.remove(&id));
                }
            }
        }
        run.swerves = swerves(described, simulation.world());
        simulation.answers().unwrap().iter().for_each(|answer| run.fold.answer(answer));
        run
    }

    fn row(&self) -> String {
        let (size, frames) = extent(self.scene);
        format!(
            "{:<17} {size:>5} {frames:>7}  {:016x}  {:016x}",
            self.scene, self.fold.0, self.saved.0
        )
    }

    /// Whether it has bodies alone, which are what packs and large islands share out.
    fn is_rigid(&self) -> bool {
        self.most(|step| step.particles) + self.walkers == 0
    }

    fn most(&self, count: fn(&Counters) -> usize) -> usize {
        self.counters.iter().map(count).max().unwrap()
    }
}

fn collisions(world: &World) -> usize {
    let dynamic = |id| world.body(id).is_ok_and(|body| body.kind() == BodyKind::Dynamic);
    let collides = |event: &&Event| match **event {
        Event::ContactBegin { a, b, .. } => dynamic(a) && dynamic(b),
        _ => false,
    };
    world.events().iter().filter(collides).count()
}

/// The characters and agents that are off the straight line on which they set out.
fn swerves(scene: &Scene, world: &World) -> usize {
    let is_off = |[x, _, z]: [f64; 3], [along_x, along_z]: [f64; 2], now: Position| {
        let [now_x, _, now_z] = now.to_f64();
        ((now_x - x) * along_z - (now_z - z) * along_x).abs() > 0.05 * along_x.hypot(along_z)
    };
    let characters = scene.characters().iter().filter(|it| {
        is_off(it.position, it.walk, world.character(BodyId::new(it.id)).unwrap().position())
    });
    let agents = scene.agents().iter().filter(|it| {
        let [x, z] = it.via.first().copied().or(it.goal).unwrap();
        let heading = [x - it.position[0], z - it.position[2]];
        is_off(it.position, heading, world.agent(BodyId::new(it.id)).unwrap().position())
    });
    characters.count() + agents.count()
}

fn run_all(tuning: &Tuning, threads: usize, reloads: bool) -> Vec<Run> {
    SCENES.iter().map(|scene| Run::new(scene, tuning, threads, reloads)).collect()
}

fn golden_runs(tuning: &Tuning, threads: usize) -> Vec<Run> {
    held_to_golden(tuning, run_all(tuning, threads, false))
}

/// Holds the results to the golden file, row for row.
fn held_to_golden(tuning: &Tuning, runs: Vec<Run>) -> Vec<Run> {
    let golden: Vec<_> = GOLDEN.lines().filter(|line| !line.starts_with('#')).collect();
    let rows: Vec<_> = runs.iter().map(Run::row).collect();
    assert!(
        rows == golden,
        "{tuning:?} gave\n{}\nbut golden.txt has\n{}\nIf that is meant, see docs/determinism.md.",
        rows.join("\n"),
        golden.join("\n"),
    );
    runs
}

fn lane_widths(runs: &[Run]) -> BTreeSet<usize> {
    runs.iter().flat_map(|run| &run.counters).map(|counters| counters.lane_width).collect()
}

fn available_widths() -> BTreeSet<usize> {
    [4, Backend::widest().width()].into()
}

/// Holds `tuning` to the golden hashes at each lane width that this platform has.
fn golden_runs_at_each_width(tuning: Tuning) -> Vec<Run> {
    let at = |width| {
        let runs = golden_runs(&tuning.clone().four_lanes(width == 4), 1);
        assert_eq!(lane_widths(&runs), [width].into());
        let overflowed = runs.iter().any(|run| run.most(|step| step.overflow_contacts) > 0);
        assert!(overflowed, "no scene used the overflow colour");
        runs
    };
    available_widths().into_iter().flat_map(at).collect()
}

/// The widest SIMD instructions that the platform offers, whether or not the engine uses them.
fn instruction_set() -> &'static str {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        return "avx2";
    }
    let built_with = [
        (cfg!(target_feature = "sse2"), "sse2"),
        (cfg!(target_feature = "neon"), "neon"),
        (cfg!(target_feature = "simd128"), "simd128"),
    ];
    built_with.into_iter().find_map(|(on, name)| on.then_some(name)).unwrap_or("no simd")
}

#[test]
fn every_scene_collides_and_reaches_its_golden_hash() {
    for run in golden_runs(&Tuning::default(), 1) {
        let work = match run.scene {
            // The chains hang apart, and their links meet only in joints.
            "chains" => run.most(|step| step.joints),
            "cloth" => run.most(|step| step.particles),
            "drapery" => run.most(|step| step.particle_contacts),
            _ if run.walkers > 0 => run.swerves,
            _ => run.collisions,
        };
        assert!(work > 0, "nothing met in {}", run.scene);
        assert!(run.scene != "mixed" || run.wakings > 0, "nothing slept and woke in mixed");
        let exact = run.most(|step| step.exact_joints);
        assert!(run.scene != "rigging" || exact > 0, "no joint was solved exactly in rigging");
    }
}

#[test]
fn small_packs_reach_the_golden_hashes_at_each_lane_width() {
    let runs = golden_runs_at_each_width(Tuning::default().pack_size(32).large_island(usize::MAX));
    for run in runs.into_iter().filter(Run::is_rigid) {
        assert!(run.most(|step| step.packs) > 1, "{} was never split into packs", run.scene);
        assert_eq!(run.most(|step| step.large_island_phases), 0, "{}", run.scene);
    }
}

#[test]
fn large_island_phases_reach_the_golden_hashes_at_each_lane_width() {
    let runs = golden_runs_at_each_width(Tuning::default().large_island(1));
    for run in runs.into_iter().filter(Run::is_rigid) {
        assert!(run.most(|step| step.large_island_phases) > 1, "{} had no phases", run.scene);
        assert_eq!(run.most(|step| step.packs), 0, "{}", run.scene);
    }
}

#[test]
fn the_other_broad_phases_reach_the_golden_hashes() {
    use BroadPhase::{BruteForce, KdTree, SweepAndPrune};
    for (broad_phase, threads) in [(BruteForce, 1), (SweepAndPrune, 2), (KdTree, 8)] {
        golden_runs(&Tuning::default().broad_phase(broad_phase), threads);
    }
}

#[test]
fn scrambled_tuning_on_three_threads_and_a_reload_halfway_reach_the_golden_hashes() {
    let tuning = Tuning::scrambled(1);
    let widths = lane_widths(&held_to_golden(&tuning, run_all(&tuning, 3, true)));
    assert_eq!(widths, available_widths());
    // `.ci/targets` reads this line to check that each leg ran on what it claims.
    let (arch, simd) = (std::env::consts::ARCH, instruction_set());
    let assertions = if cfg!(debug_assertions) { ", debug assertions" } else { "" };
    println!("platform: {arch}, {simd}, lanes {widths:?}{assertions}");
}
