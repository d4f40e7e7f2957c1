//! An agent's progress along its route.

use isostep_kernels::convert::float;
use isostep_kernels::crowd::level::Wall;
use isostep_kernels::crowd::{Flat, Profile, Pulse, Stride};
use isostep_math::Float32;

use crate::agents::aim;

/// A waypoint is passed within this many metres.
const PASSING: Float32 = float(0.5);
/// The longest detour, in half seconds.
const LONGEST_DETOUR: u16 = 4;

/// Starts a detour if the agent has passed a waypoint in a doorway, and has been jostled onto the wall
/// beside it. It would otherwise slide along that wall towards its goal, and away from the door.
pub(super) fn mind_wall(
    stride: &mut Stride,
    (profile, route): (&Profile, &[[i64; 2]]),
    (wall, heading): (&Wall, Flat),
    pulse: &Pulse,
) {
    if stride.leg == 0 || stride.detour > 0 || heading.dot(wall.normal) < float(0.3) {
        return;
    }
    let way = Flat::between(stride.position.raw(), route[usize::from(stride.leg) - 1]);
    if way.dot(wall.normal) > profile.radius * float(0.9) {
        stride.detour = LONGEST_DETOUR * pulse.moment;
    }
}

/// Passes the waypoints that an agent has reached, given the one it was heading for. Returns whether
/// it has just arrived.
#[inline]
pub(super) fn follow<'a>(
    stride: &mut Stride,
    profile: &Profile,
    route: impl FnOnce() -> Option<&'a [[i64; 2]]>,
    aimed: usize,
) -> bool {
    let position = stride.position.raw();
    let within = |point: [i64; 2], distance: Float32| {
        let way = Flat::between(position, point);
        way.dot(way) <= distance * distance
    };
    let reach = if stride.has(Stride::LAST_LEG) { profile.radius } else { PASSING };
    let reached = !stride.has(Stride::ARRIVED) && within(profile.target, reach);
    if !reached && stride.detour == 0 && aim(stride) == aimed {
        return false;
    }
    let Some(route) = route() else { return false };
    if stride.detour > 0 {
        // It is back once it is on the waypoint, or has brushed past it.
        let (waypoint, [x, _, z]) = (route[aim(stride)], stride.velocity.raw());
        let leaving = Flat::between(position, waypoint).dot(Flat::from_raw([x, z])) < Float32::ZERO;
        let back = within(waypoint, profile.radius * float(if leaving { 0.5 } else { 0.1 }));
        stride.detour = if back { 0 } else { stride.detour - 1 };
    }
    while usize::from(stride.leg) + 1 < route.len()
        && within(route[usize::from(stride.leg)], PASSING)
    {
        (stride.leg, stride.detour) = (stride.leg + 1, 0);
    }
    let last = aim(stride) + 1 == route.len();
    stride.set(Stride::LAST_LEG, last);
    let arrives =
        last && !stride.has(Stride::ARRIVED) && within(route[aim(stride)], profile.radius);
    stride.set(Stride::ARRIVED, arrives || stride.has(Stride::ARRIVED));
    arrives
}
