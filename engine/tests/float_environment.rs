//! The engine on threads whose float control register has been changed, as audio code and libraries
//! built with `-ffast-math` change it. A call gives the usual bits or an error, never other bits.
#![cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]

use std::arch::asm;
use std::hint::black_box;
use std::sync::Arc;

use isostep::rayon::ThreadPoolBuilder;
use isostep::{
    Axes, BodyDef, BodyId, BodyKind, Error, Event, MassDef, Query, Rules, ShapeDef, ShapeId,
    StateHash, Tuning, World,
};

/// Bits of MXCSR.
#[cfg(target_arch = "x86_64")]
const MODES: &[(&str, u32)] = &[
    ("flush-to-zero", 1 << 15),
    ("denormals-are-zero", 1 << 6),
    ("rounding down", 1 << 13),
    ("rounding up", 2 << 13),
    ("rounding to zero", 3 << 13),
];
/// Bits of FPCR, whose flush-to-zero applies to operands too.
#[cfg(target_arch = "aarch64")]
const MODES: &[(&str, u32)] = &[
    ("flush-to-zero", 1 << 24),
    ("rounding up", 1 << 22),
    ("rounding down", 2 << 22),
    ("rounding to zero", 3 << 22),
];

const SOFT: bool = cfg!(feature = "soft-float");

fn toggle(mode: u32) {
    // SAFETY: only this thread's control bits change, and no trap is unmasked. What float code does
    // afterwards is the subject of these tests.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        {
            let mut control = 0u32;
            asm!("stmxcsr [{}]", in(reg) &raw mut control);
            control ^= mode;
            asm!("ldmxcsr [{}]", in(reg) &raw const control);
        }
        #[cfg(target_arch = "aarch64")]
        {
            let control: u64;
            asm!("mrs {}, fpcr", out(reg) control);
            asm!("msr fpcr, {}", in(reg) control ^ u64::from(mode));
        }
    }
}

fn under<T>(mode: u32, work: &mut dyn FnMut() -> T) -> T {
    toggle(mode);
    // An opaque call keeps the compiler from moving the arithmetic across the toggles.
    let result = black_box(work)();
    toggle(mode);
    result
}

type Call = fn(&mut World) -> Result<(), Error>;

const BODY: BodyId = BodyId::new(2);
const SHAPE: ShapeId = ShapeId::new(BODY, 1);

const FLOAT_CALLS: &[(&str, Call)] = &[
    ("new", |world| World::new(Rules::default().hz(70)).map(|new| *world = new)),
    ("step", World::step),
    ("set_rules", |world| world.set_rules(world.rules().substeps(7))),
    ("add_body", |world| world.add_body(BodyDef::dynamic().linear_damping(0.3)).map(drop)),
    ("set_kind", |world| world.set_kind(BODY, BodyKind::Kinematic)),
    ("set_mass", |world| world.set_mass(BODY, MassDef::default().mass(7.3))),
    ("set_locks", |world| world.set_locks(BODY, Axes::X, Axes::Z)),
    ("set_damping", |world| world.set_damping(BODY, 0.3, 0.0)),
    ("set_gravity_scale", |world| world.set_gravity_scale(BODY, 0.7)),
    ("set_gyroscopic", |world| world.set_gyroscopic(BODY, false)),
    ("add_shape", |world| world.add_shape(BODY, ShapeDef::capsule(0.3, 0.1)).map(drop)),
    ("set_shape", |world| world.set_shape(SHAPE, world.shape(SHAPE)?.density(0.7))),
    ("remove_shape", |world| world.remove_shape(SHAPE)),
    ("apply_force", |world| world.apply_force(BODY, [0.3, 7e3, 1e-40])),
    ("apply_force_at", |world| world.apply_force_at(BODY, [0.3, 7e3, 0.0], [0.1, 0.2, 0.3])),
    ("apply_torque", |world| world.apply_torque(BODY, [0.3, 7e3, 0.0])),
    ("apply_impulse", |world| world.apply_impulse(BODY, [0.3, 7e2, 0.0])),
    ("apply_impulse_at", |world| world.apply_impulse_at(BODY, [0.3, 7e2, 0.0], [0.1, 0.2, 0.3])),
    ("apply_angular_impulse", |world| world.apply_angular_impulse(BODY, [0.3, 7e1, 0.0])),
];

const FIXED_POINT_CALLS: &[(&str, Call)] = &[
    ("set_position", |world| world.set_position(BODY, [0.1, 0.7, -1e-310])),
    ("set_rotation", |world| world.set_rotation(BODY, [0.1, 0.2, -1e-310, 0.9])),
    ("set_velocity", |world| world.set_velocity(BODY, [0.1, 2.7, -1e-310])),
    ("set_angular_velocity", |world| world.set_angular_velocity(BODY, [0.1, 2.7, -1e-310])),
    ("wake", |world| world.wake(BODY)),
    ("remove_body", |world| world.remove_body(BODY)),
];

fn world_with_floor(rules: Rules) -> World {
    let mut world = World::new(rules).unwrap();
    let floor = world.add_body(BodyDef::fixed().at([0, -1, 0])).unwrap();
    world.add_shape(floor, ShapeDef::cuboid([100, 1, 100])).unwrap();
    world
}

/// [`BODY`] sleeps, so that a refused call which woke it would show, and a capsule is about to land.
fn small_world() -> World {
    let mut world = world_with_floor(Rules::default());
    world.add_body(BodyDef::dynamic().id(BODY).at([0.0, 0.3, 0.0])).unwrap();
    world.add_shape(BODY, ShapeDef::cuboid([0.7, 0.3, 0.5])).unwrap();
    world.add_shape(BODY, ShapeDef::sphere(0.2).at([0.1, 0.3, 0.2])).unwrap();
    history(&mut world, 60);
    assert!(world.body(BODY).unwrap().is_asleep());
    let falling = BodyDef::dynamic().at([3.0, 0.55, 0.0]).angular_velocity([0.3, 0.1, 2.7]);
    let falling = world.add_body(falling).unwrap();
    world.add_shape(falling, ShapeDef::capsule(0.3, 0.2)).unwrap();
    world
}

type History = Vec<(StateHash, Vec<Event>)>;

/// The present frame, and those that follow.
fn history(world: &mut World, frames: usize) -> History {
    let mut history = vec![(world.hash(), world.events().to_vec())];
    for _ in 0..frames {
        world.step().unwrap();
        history.push((world.hash(), world.events().to_vec()));
    }
    history
}

/// What a call returns in `mode`, and how the world goes on in the default one.
fn outcome(call: Call, mode: u32) -> (Result<(), Error>, History) {
    let mut world = small_world();
    (under(mode, &mut || call(&mut world)), history(&mut world, 10))
}

fn assert_unmoved_by_the_mode(calls: &[(&str, Call)]) {
    let untouched = history(&mut small_world(), 10);
    for &(name, call) in calls {
        let expected = outcome(call, 0);
        assert!(expected.0.is_ok() && expected.1 != untouched, "{name} did nothing");
        for &(mode, bits) in MODES {
            assert_eq!(outcome(call, bits), expected, "{name} with {mode}");
        }
    }
}

#[test]
#[cfg(not(feature = "soft-float"))]
fn calls_that_need_floats_are_refused_and_change_nothing() {
    let refused = (Err(Error::FloatEnvironment), history(&mut small_world(), 10));
    for &(name, call) in FLOAT_CALLS {
        let (result, usual) = outcome(call, 0);
        assert!(result.is_ok() && usual != refused.1, "{name} did nothing");
        for &(mode, bits) in MODES {
            assert_eq!(outcome(call, bits), refused, "{name} with {mode}");
        }
    }
}

#[test]
#[cfg(feature = "soft-float")]
fn software_floats_give_the_same_results_in_every_mode() {
    assert_unmoved_by_the_mode(FLOAT_CALLS);
    let expected = history(&mut heap(), FRAMES);
    for &(mode, bits) in MODES {
        let mut world = heap();
        assert!(under(bits, &mut || history(&mut world, FRAMES)) == expected, "{mode}");
    }
}

#[test]
fn calls_that_need_only_fixed_point_give_the_same_results_in_every_mode() {
    assert_unmoved_by_the_mode(FIXED_POINT_CALLS);
}

#[test]
fn a_query_gives_the_usual_hit_or_is_refused() {
    let ray = Query::ray([0.1, 5.0, 0.3], [0.01, -1.0, 0.02], 10);
    let expected = small_world().collision().nearest(&ray);
    assert!(matches!(expected, Ok(Some(_))));
    for &(mode, bits) in MODES {
        let world = small_world();
        let answers = under(bits, &mut || {
            let batch = world.collision().nearest_each(std::slice::from_ref(&ray));
            [world.collision().nearest(&ray), batch.map(|hits| hits[0])]
        });
        let allowed = if SOFT { expected.clone() } else { Err(Error::FloatEnvironment) };
        assert_eq!(answers, [allowed.clone(), allowed], "{mode}");
        assert_eq!(world.collision().nearest(&ray), expected, "after {mode}");
    }
}

#[test]
fn the_hash_and_a_body_read_the_same_in_every_mode() {
    let mut world = small_world();
    world.apply_impulse_at(BODY, [0.3, 7e2, 0.0], [0.1, 0.2, 0.3]).unwrap();
    world.step().unwrap();
    world.apply_force(BODY, [0.3, 0.0, 0.0]).unwrap();
    let mut read = || {
        let body = world.body(BODY).unwrap();
        let rates = (body.velocity(), body.angular_velocity());
        (world.hash(), body.position(), body.rotation(), rates, body.mass().get().to_bits())
    };
    for &(mode, bits) in MODES {
        assert_eq!(under(bits, &mut read), read(), "{mode}");
    }
}

const FRAMES: usize = 20;

/// Spinning boxes in two layers, enough for a step to call for helpers. Half of them press together
/// as one large island, and the others stand apart in packs.
fn heap() -> World {
    let mut world = world_with_floor(Rules::default().sleep(false));
    world.set_tuning(Tuning::default().large_island(100).pack_size(64));
    for index in 0..400 {
        let (layer, row, column) = (index % 2, index / 2 % 10, index / 20);
        let x = if column < 10 { -column } else { 3 * column };
        let body = BodyDef::dynamic().at([x, layer, row * if column < 10 { 1 } else { 3 }]);
        let body = world.add_body(body.angular_velocity([0.1, 0.7, 0.3])).unwrap();
        world.add_shape(body, ShapeDef::cuboid([0.5; 3]).at([0.0, 0.5, 0.0])).unwrap();
    }
    world
}

/// A heap whose helpers come from a host's pool of three threads, `changed` of them in `mode`.
fn heap_on_pool(mode: u32, changed: usize) -> World {
    let pool = ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    pool.broadcast(|thread| toggle(if thread.index() < changed { mode } else { 0 }));
    let mut world = heap();
    world.set_thread_pool(Some(Arc::new(pool)), 4).unwrap();
    world
}

#[test]
fn a_pool_with_some_threads_in_another_mode_gives_the_serial_hashes() {
    for &(mode, bits) in MODES {
        let (mut serial, mut world) = (heap(), heap_on_pool(bits, 2));
        // No step waits for a helper, so on a busy machine it can be a while before one joins in.
        while world.threads_used() < 2 {
            assert!(world.frame() < 10_000, "no helper took a task with {mode}");
            assert!(history(&mut world, FRAMES) == history(&mut serial, FRAMES), "{mode}");
        }
        assert!(SOFT || world.threads_used() == 2, "a thread with {mode} took a task");
        let counters = world.counters();
        assert!(counters.packs > 1 && counters.large_island_phases > 1, "{counters:?}");
    }
}

#[test]
fn a_pool_with_every_thread_in_another_mode_gives_the_serial_hashes() {
    let expected = history(&mut heap(), FRAMES);
    for &(mode, bits) in MODES {
        let mut world = heap_on_pool(bits, 3);
        assert!(history(&mut world, FRAMES) == expected, "{mode}");
        assert!(SOFT || world.threads_used() == 1, "a thread with {mode} took a task");
    }
}

/// On Linux a new thread starts in its parent's mode.
#[test]
fn threads_started_in_another_mode_give_the_serial_hashes() {
    let expected = history(&mut heap(), FRAMES);
    for &(mode, bits) in MODES {
        let mut world = heap();
        under(bits, &mut || world.set_threads(4)).unwrap();
        assert!(history(&mut world, FRAMES) == expected, "{mode}");
    }
}
