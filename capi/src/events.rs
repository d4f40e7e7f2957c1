//! Events.

use std::mem::MaybeUninit;

use isostep::{BodyId, Event, Quantity};

use crate::joints::IsostepJointId;
use crate::lists::Room;
use crate::status::IsostepStatus;
use crate::values::IsostepBodyId;
use crate::world::{IsostepWorld, read};

/// `a` and `b` began to touch. `a` is the lower id.
pub const ISOSTEP_EVENT_CONTACT_BEGIN: u32 = 1;
/// `a` and `b` ceased to touch.
pub const ISOSTEP_EVENT_CONTACT_END: u32 = 2;
/// `b` entered a sensor of `a`.
pub const ISOSTEP_EVENT_SENSOR_ENTER: u32 = 3;
/// `b` left the sensors of `a`.
pub const ISOSTEP_EVENT_SENSOR_EXIT: u32 = 4;
/// `joint`, between `a` and `b`, broke and is gone.
pub const ISOSTEP_EVENT_JOINT_BREAK: u32 = 5;
/// Agent `a` reached its goal.
pub const ISOSTEP_EVENT_ARRIVAL: u32 = 6;
/// The position of `a` was held at its limit.
pub const ISOSTEP_EVENT_POSITION_RANGE: u32 = 7;
/// The speed of `a` was held at its limit.
pub const ISOSTEP_EVENT_VELOCITY_RANGE: u32 = 8;
/// The angular speed of `a` was held at its limit.
pub const ISOSTEP_EVENT_ANGULAR_VELOCITY_RANGE: u32 = 9;

/// Something that happened in the last step. An id that does not apply is zero.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct IsostepEvent {
    pub a: IsostepBodyId,
    pub b: IsostepBodyId,
    pub joint: IsostepJointId,
    /// One of `ISOSTEP_EVENT_*`. Pass over any that you do not know.
    pub kind: u32,
}

fn convert(event: &Event) -> IsostepEvent {
    let of =
        |kind: u32, a: BodyId, b: BodyId| IsostepEvent { a: a.get(), b: b.get(), joint: 0, kind };
    let none = BodyId::new(0);
    match *event {
        Event::ContactBegin { a, b, .. } => of(ISOSTEP_EVENT_CONTACT_BEGIN, a, b),
        Event::ContactEnd { a, b, .. } => of(ISOSTEP_EVENT_CONTACT_END, a, b),
        Event::SensorEnter { a, b, .. } => of(ISOSTEP_EVENT_SENSOR_ENTER, a, b),
        Event::SensorExit { a, b, .. } => of(ISOSTEP_EVENT_SENSOR_EXIT, a, b),
        Event::JointBreak { joint, a, b, .. } => {
            IsostepEvent { joint: joint.get(), ..of(ISOSTEP_EVENT_JOINT_BREAK, a, b) }
        }
        Event::Arrival { agent, .. } => of(ISOSTEP_EVENT_ARRIVAL, agent, none),
        Event::Range { body, quantity, .. } => match quantity {
            Quantity::Position => of(ISOSTEP_EVENT_POSITION_RANGE, body, none),
            Quantity::Velocity => of(ISOSTEP_EVENT_VELOCITY_RANGE, body, none),
            Quantity::AngularVelocity => of(ISOSTEP_EVENT_ANGULAR_VELOCITY_RANGE, body, none),
            _ => of(0, body, none),
        },
        _ => of(0, none, none),
    }
}

/// Lists what happened in the last step, in an order that comes from ids alone. It writes as many
/// as `capacity` allows, and sets `count` to the number in all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isostep_world_events(
    world: Option<&IsostepWorld>,
    events: *mut IsostepEvent,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> IsostepStatus {
    read(world, |world| {
        // SAFETY: the caller keeps the rule for lists.
        let room = unsafe { Room::new("events", events, capacity) }?;
        room.write_counted(world.events().iter().map(convert), count)
    })
}
