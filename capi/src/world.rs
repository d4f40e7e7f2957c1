//! Worlds and their rules.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use isostep::{Combine, Rules, SIMULATION_VERSION, World};

use crate::status::{Failure, ISOSTEP_INTERNAL, IsostepStatus, Outcome, fill, given, guard};
use crate::values::{IsostepVec3, When};

/// Bodies, their shapes and joints, characters, agents, and the rules by which they move.
pub struct IsostepWorld {
    world: World,
    /// A panic cut a change short.
    broken: bool,
}

impl IsostepWorld {
    pub fn boxed(world: World) -> Box<Self> {
        Box::new(Self { world, broken: false })
    }

    fn check(&self) -> Outcome {
        let failure = || Failure(ISOSTEP_INTERNAL, "world: an earlier bug left it unusable".into());
        if self.broken { Err(failure()) } else { Ok(()) }
    }
}

/// Runs the body of a call that only reads a world.
pub fn read(world: Option<&IsostepWorld>, call: impl FnOnce(&World) -> Outcome) -> IsostepStatus {
    guard(|| {
        let handle = given("world", world)?;
        handle.check().and_then(|()| call(&handle.world))
    })
}

/// Runs the body of a call that changes a world.
pub fn change(
    world: Option<&mut IsostepWorld>,
    call: impl FnOnce(&mut World) -> Outcome,
) -> IsostepStatus {
    guard(|| {
        let handle = given("world", world)?;
        handle.check()?;
        handle.broken = true;
        let outcome = call(&mut handle.world);
        handle.broken = false;
        outcome
    })
}

/// Frees what a handle holds.
pub fn destroy<T>(handle: Option<Box<T>>) {
    guard(|| {
        drop(handle);
        Ok(())
    });
}

/// The settings that are part of the result. Start from `isostep_rules_default`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct IsostepRules {
    pub gravity: IsostepVec3,
    /// Frames a second.
    pub hz: u32,
    pub substeps: u32,
    /// How many times a frame contacts are found. It must divide the substeps.
    pub collision_passes: u32,
    pub particle_steps: u32,
    /// The stiffness of contacts. Zero follows the substep rate.
    pub contact_hz: f64,
    pub contact_damping: f64,
    /// The fastest that overlapping shapes are pushed apart.
    pub push_speed: f64,
    pub margin: f64,
    pub reuse_distance: f64,
    /// The ratio of masses from which joints are solved all at once.
    pub exact_joints: f64,
    pub sleep_speed: f64,
    pub sleep_time: f64,
    pub max_speed: f64,
    pub max_angular_speed: f64,
    pub sleep: bool,
    /// Whether a pair takes the smaller restitution of its shapes, and not the larger.
    pub least_restitution: bool,
}

impl IsostepRules {
    fn get(&self) -> Rules {
        Rules::default()
            .gravity(self.gravity)
            .hz(self.hz)
            .substeps(self.substeps)
            .collision_passes(self.collision_passes)
            .particle_steps(self.particle_steps)
            .contact_damping(self.contact_damping)
            .push_speed(self.push_speed)
            .margin(self.margin)
            .reuse_distance(self.reuse_distance)
            .exact_joints(self.exact_joints)
            .sleep_speed(self.sleep_speed)
            .sleep_time(self.sleep_time)
            .max_speed(self.max_speed)
            .max_angular_speed(self.max_angular_speed)
            .sleep(self.sleep)
            .when(self.contact_hz != 0.0, |rules| rules.contact_hz(self.contact_hz))
            .when(self.least_restitution, |rules| rules.restitution_combine(Combine::Min))
    }
}

/// The release, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn isostep_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Rises whenever results change. Peers must have the same one.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_simulation_version() -> u32 {
    SIMULATION_VERSION
}

/// The default rules.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_rules_default() -> IsostepRules {
    IsostepRules {
        gravity: [0.0, -9.81, 0.0].into(),
        hz: 60,
        substeps: 4,
        collision_passes: 1,
        particle_steps: 8,
        contact_hz: 0.0,
        contact_damping: 10.0,
        push_speed: 3.0,
        margin: 0.02,
        reuse_distance: 0.05,
        exact_joints: 24.0,
        sleep_speed: 0.05,
        sleep_time: 0.5,
        max_speed: 500.0,
        max_angular_speed: 500.0,
        sleep: true,
        least_restitution: false,
    }
}

/// Makes an empty world that steps on the calling thread alone. With null `rules` it has the
/// default ones.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_world_create(
    rules: Option<&IsostepRules>,
    world: Option<&mut MaybeUninit<Box<IsostepWorld>>>,
) -> IsostepStatus {
    let rules = rules.map_or_else(Rules::default, IsostepRules::get);
    guard(|| fill("world", world, || Ok(IsostepWorld::boxed(World::new(rules)?))))
}

/// Frees a world, which may be null.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_world_destroy(world: Option<Box<IsostepWorld>>) {
    destroy(world);
}

/// Changes the rules, and wakes every body.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_world_set_rules(
    world: Option<&mut IsostepWorld>,
    rules: Option<&IsostepRules>,
) -> IsostepStatus {
    change(world, |world| Ok(world.set_rules(given("rules", rules)?.get())?))
}

/// Steps on 1 to 1,024 threads from now on. Any count gives the same bits.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_world_set_threads(
    world: Option<&mut IsostepWorld>,
    threads: usize,
) -> IsostepStatus {
    change(world, |world| Ok(world.set_threads(threads)?))
}

/// Advances by one frame.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_world_step(world: Option<&mut IsostepWorld>) -> IsostepStatus {
    change(world, |world| Ok(world.step()?))
}

/// How many steps have been taken.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_world_frame(
    world: Option<&IsostepWorld>,
    frame: Option<&mut MaybeUninit<u64>>,
) -> IsostepStatus {
    read(world, |world| fill("frame", frame, || Ok(world.frame())))
}

/// The hash of the whole state.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_world_hash(
    world: Option<&IsostepWorld>,
    hash: Option<&mut MaybeUninit<u64>>,
) -> IsostepStatus {
    read(world, |world| fill("hash", hash, || Ok(world.hash().get())))
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;
    use crate::status::{ISOSTEP_OK, isostep_last_error};

    #[test]
    fn a_panic_stops_at_the_boundary_and_spoils_only_a_world_that_was_being_changed() {
        let mut world = IsostepWorld::boxed(World::new(Rules::default()).unwrap());
        assert_eq!(read(Some(&world), |_| panic!("in a read")), ISOSTEP_INTERNAL);
        assert_eq!(isostep_world_step(Some(&mut world)), ISOSTEP_OK);

        assert_eq!(change(Some(&mut world), |it| panic!("at {}", it.frame())), ISOSTEP_INTERNAL);
        // SAFETY: no call fails while the message is read.
        assert_eq!(unsafe { CStr::from_ptr(isostep_last_error()) }, c"a bug in Isostep: at 1");
        assert_eq!(isostep_world_step(Some(&mut world)), ISOSTEP_INTERNAL);
        assert_eq!(read(Some(&world), |_| Ok(())), ISOSTEP_INTERNAL);
        isostep_world_destroy(Some(world));
    }
}
