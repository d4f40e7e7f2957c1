//! Bodies.

use std::mem::MaybeUninit;

use isostep::{Axes, BodyDef, BodyId, BodyKind, MassDef};

use crate::status::{IsostepStatus, Outcome, fill, given, no_such, offer};
use crate::values::{IsostepBodyId, IsostepQuat, IsostepVec3, When};
use crate::world::{IsostepWorld, change, read};

/// Moved by gravity, forces, contacts and joints.
pub const ISOSTEP_BODY_DYNAMIC: u32 = 0;
/// Moved by its velocity alone.
pub const ISOSTEP_BODY_KINEMATIC: u32 = 1;
/// Moved by nothing but the caller.
pub const ISOSTEP_BODY_STATIC: u32 = 2;

/// The world's x axis.
pub const ISOSTEP_AXIS_X: u32 = 1;
/// The world's y axis.
pub const ISOSTEP_AXIS_Y: u32 = 2;
/// The world's z axis.
pub const ISOSTEP_AXIS_Z: u32 = 4;

/// Describes a body. Start from `isostep_body_def_default`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct IsostepBodyDef {
    /// Zero takes the next of the world's counter.
    pub id: IsostepBodyId,
    /// For the host's own use. It is saved, but not hashed.
    pub user_data: u64,
    pub position: IsostepVec3,
    pub rotation: IsostepQuat,
    pub velocity: IsostepVec3,
    pub angular_velocity: IsostepVec3,
    pub linear_damping: f64,
    pub angular_damping: f64,
    pub gravity_scale: f64,
    /// Zero takes it from the shapes.
    pub mass: f64,
    /// One of `ISOSTEP_BODY_*`.
    pub kind: u32,
    /// Any of `ISOSTEP_AXIS_*`, joined by `|`.
    pub lock_translation: u32,
    /// Likewise.
    pub lock_rotation: u32,
    pub gyroscopic: bool,
    /// Whether it is kept from passing through bodies that move.
    pub ccd: bool,
}

/// A body as it is now.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct IsostepBody {
    pub user_data: u64,
    /// Its origin.
    pub position: IsostepVec3,
    pub rotation: IsostepQuat,
    pub center_of_mass: IsostepVec3,
    /// Of its centre of mass.
    pub velocity: IsostepVec3,
    pub angular_velocity: IsostepVec3,
    /// Zero unless it is dynamic.
    pub mass: f64,
    pub kind: u32,
    pub asleep: bool,
}

fn body_kind(kind: u32) -> Outcome<BodyKind> {
    match kind {
        ISOSTEP_BODY_DYNAMIC => Ok(BodyKind::Dynamic),
        ISOSTEP_BODY_KINEMATIC => Ok(BodyKind::Kinematic),
        ISOSTEP_BODY_STATIC => Ok(BodyKind::Static),
        _ => Err(no_such("kind", kind, "ISOSTEP_BODY_")),
    }
}

fn axes(name: &str, bits: u32) -> Outcome<Axes> {
    if bits > 7 {
        return Err(no_such(name, bits & !7, "ISOSTEP_AXIS_"));
    }
    let each = [(ISOSTEP_AXIS_X, Axes::X), (ISOSTEP_AXIS_Y, Axes::Y), (ISOSTEP_AXIS_Z, Axes::Z)];
    Ok(each.iter().filter(|(bit, _)| bits & bit != 0).fold(Axes::NONE, |all, each| all | each.1))
}

fn mass_def(mass: f64) -> MassDef {
    MassDef::default().when(mass != 0.0, |def| def.mass(mass))
}

impl IsostepBodyDef {
    fn get(&self) -> Outcome<BodyDef> {
        Ok(BodyDef::new(body_kind(self.kind)?)
            .when(self.id != 0, |def| def.id(BodyId::new(self.id)))
            .at(self.position)
            .user_data(self.user_data)
            .rotation(self.rotation)
            .velocity(self.velocity)
            .angular_velocity(self.angular_velocity)
            .linear_damping(self.linear_damping)
            .angular_damping(self.angular_damping)
            .gravity_scale(self.gravity_scale)
            .gyroscopic(self.gyroscopic)
            .ccd(self.ccd)
            .mass(mass_def(self.mass))
            .lock_translation(axes("lock_translation", self.lock_translation)?)
            .lock_rotation(axes("lock_rotation", self.lock_rotation)?))
    }
}

/// A dynamic body at rest at the origin.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_body_def_default() -> IsostepBodyDef {
    IsostepBodyDef {
        id: 0,
        user_data: 0,
        position: IsostepVec3::default(),
        rotation: IsostepQuat::default(),
        velocity: IsostepVec3::default(),
        angular_velocity: IsostepVec3::default(),
        linear_damping: 0.0,
        angular_damping: 0.0,
        gravity_scale: 1.0,
        mass: 0.0,
        kind: ISOSTEP_BODY_DYNAMIC,
        lock_translation: 0,
        lock_rotation: 0,
        gyroscopic: true,
        ccd: false,
    }
}

/// Adds a body with no shapes.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_body_add(
    world: Option<&mut IsostepWorld>,
    def: Option<&IsostepBodyDef>,
    id: Option<&mut MaybeUninit<IsostepBodyId>>,
) -> IsostepStatus {
    change(world, |world| offer(id, world.add_body(given("def", def)?.get()?)?.get()))
}

/// Removes a body with its shapes and joints, or a character, or an agent.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_body_remove(
    world: Option<&mut IsostepWorld>,
    body: IsostepBodyId,
) -> IsostepStatus {
    change(world, |world| Ok(world.remove_body(BodyId::new(body))?))
}

/// Reads a body, or that of a character.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_body_get(
    world: Option<&IsostepWorld>,
    body: IsostepBodyId,
    state: Option<&mut MaybeUninit<IsostepBody>>,
) -> IsostepStatus {
    read(world, |world| {
        let body = world.body(BodyId::new(body))?;
        let kind = match body.kind() {
            BodyKind::Static => ISOSTEP_BODY_STATIC,
            BodyKind::Kinematic => ISOSTEP_BODY_KINEMATIC,
            _ => ISOSTEP_BODY_DYNAMIC,
        };
        fill("state", state, || {
            Ok(IsostepBody {
                user_data: body.user_data(),
                position: body.position().to_f64().into(),
                rotation: body.rotation().to_f64().into(),
                center_of_mass: body.center_of_mass().to_f64().into(),
                velocity: body.velocity().to_f64().into(),
                angular_velocity: body.angular_velocity().to_f64().into(),
                mass: body.mass().to_f64(),
                kind,
                asleep: body.is_asleep(),
            })
        })
    })
}

/// Teleports a body, a character or an agent.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_body_set_position(
    world: Option<&mut IsostepWorld>,
    body: IsostepBodyId,
    position: IsostepVec3,
) -> IsostepStatus {
    change(world, |world| Ok(world.set_position(BodyId::new(body), position)?))
}

/// Turns a body about its origin.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_body_set_rotation(
    world: Option<&mut IsostepWorld>,
    body: IsostepBodyId,
    rotation: IsostepQuat,
) -> IsostepStatus {
    change(world, |world| Ok(world.set_rotation(BodyId::new(body), rotation)?))
}

/// Sets the velocity of a body, or throws a character or an agent.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_body_set_velocity(
    world: Option<&mut IsostepWorld>,
    body: IsostepBodyId,
    velocity: IsostepVec3,
) -> IsostepStatus {
    change(world, |world| Ok(world.set_velocity(BodyId::new(body), velocity)?))
}

/// Sets the angular velocity, in world axes.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_body_set_angular_velocity(
    world: Option<&mut IsostepWorld>,
    body: IsostepBodyId,
    velocity: IsostepVec3,
) -> IsostepStatus {
    change(world, |world| Ok(world.set_angular_velocity(BodyId::new(body), velocity)?))
}

/// Changes what moves a body, to one of `ISOSTEP_BODY_*`.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_body_set_kind(
    world: Option<&mut IsostepWorld>,
    body: IsostepBodyId,
    kind: u32,
) -> IsostepStatus {
    change(world, |world| Ok(world.set_kind(BodyId::new(body), body_kind(kind)?)?))
}

/// Sets the mass, or with zero takes it from the shapes.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_body_set_mass(
    world: Option<&mut IsostepWorld>,
    body: IsostepBodyId,
    mass: f64,
) -> IsostepStatus {
    change(world, |world| Ok(world.set_mass(BodyId::new(body), mass_def(mass))?))
}

/// Sets the axes along which a body cannot move, and those about which it cannot turn.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_body_set_locks(
    world: Option<&mut IsostepWorld>,
    body: IsostepBodyId,
    translation: u32,
    rotation: u32,
) -> IsostepStatus {
    change(world, |world| {
        let locks = (axes("translation", translation)?, axes("rotation", rotation)?);
        Ok(world.set_locks(BodyId::new(body), locks.0, locks.1)?)
    })
}

/// Has its velocities decay as exp(-damping t).
#[unsafe(no_mangle)]
pub extern "C" fn isostep_body_set_damping(
    world: Option<&mut IsostepWorld>,
    body: IsostepBodyId,
    linear: f64,
    angular: f64,
) -> IsostepStatus {
    change(world, |world| Ok(world.set_damping(BodyId::new(body), linear, angular)?))
}

/// Multiplies gravity for one body.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_body_set_gravity_scale(
    world: Option<&mut IsostepWorld>,
    body: IsostepBodyId,
    scale: f64,
) -> IsostepStatus {
    change(world, |world| Ok(world.set_gravity_scale(BodyId::new(body), scale)?))
}

/// Changes the user data. It wakes nothing.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_body_set_user_data(
    world: Option<&mut IsostepWorld>,
    body: IsostepBodyId,
    user_data: u64,
) -> IsostepStatus {
    change(world, |world| Ok(world.set_user_data(BodyId::new(body), user_data)?))
}

/// Wakes a body and its island.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_body_wake(
    world: Option<&mut IsostepWorld>,
    body: IsostepBodyId,
) -> IsostepStatus {
    change(world, |world| Ok(world.wake(BodyId::new(body))?))
}

/// Applies a force at the centre of mass throughout the next step.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_body_apply_force(
    world: Option<&mut IsostepWorld>,
    body: IsostepBodyId,
    force: IsostepVec3,
) -> IsostepStatus {
    change(world, |world| Ok(world.apply_force(BodyId::new(body), force)?))
}

/// Applies a force at a point in the world throughout the next step.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_body_apply_force_at(
    world: Option<&mut IsostepWorld>,
    body: IsostepBodyId,
    force: IsostepVec3,
    point: IsostepVec3,
) -> IsostepStatus {
    change(world, |world| Ok(world.apply_force_at(BodyId::new(body), force, point)?))
}

/// Applies a torque throughout the next step.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_body_apply_torque(
    world: Option<&mut IsostepWorld>,
    body: IsostepBodyId,
    torque: IsostepVec3,
) -> IsostepStatus {
    change(world, |world| Ok(world.apply_torque(BodyId::new(body), torque)?))
}

/// Changes the momentum of a body, a character or an agent at once.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_body_apply_impulse(
    world: Option<&mut IsostepWorld>,
    body: IsostepBodyId,
    impulse: IsostepVec3,
) -> IsostepStatus {
    change(world, |world| Ok(world.apply_impulse(BodyId::new(body), impulse)?))
}

/// Applies an impulse at a point in the world.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_body_apply_impulse_at(
    world: Option<&mut IsostepWorld>,
    body: IsostepBodyId,
    impulse: IsostepVec3,
    point: IsostepVec3,
) -> IsostepStatus {
    change(world, |world| Ok(world.apply_impulse_at(BodyId::new(body), impulse, point)?))
}

/// Changes the angular momentum at once.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_body_apply_angular_impulse(
    world: Option<&mut IsostepWorld>,
    body: IsostepBodyId,
    impulse: IsostepVec3,
) -> IsostepStatus {
    change(world, |world| Ok(world.apply_angular_impulse(BodyId::new(body), impulse)?))
}
