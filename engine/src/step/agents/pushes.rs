//! What agents and dynamic bodies do to each other.
//!
//! An agent works out its own share of a collision at once. The body's share is only noted, and is
//! applied afterwards agent by agent in order of id, so that many who push one body do not each give
//! it their whole speed.

use isostep_kernels::body::{BodyState, Load};
use isostep_kernels::convert::{
    UNIT_PER_RAW, canonical, float, inverse_above, offset_vector, rate_chunk, raw_distance,
    rotation_quat,
};
use isostep_kernels::crowd::level::{Stance, Wall};
use isostep_kernels::crowd::{Flat, PARTING_SPEED, Profile, Pulse, RESPONSE, SLOP};
use isostep_math::lanes::Vec3;
use isostep_math::{AngularVelocity, Float32, Position, Velocity};

use crate::dynamics::{Bodies, Contacts, Sleepers};
use crate::{Event, Quantity};

const ZERO: Float32 = Float32::ZERO;
/// The share of the speed that it lacks by which an agent sends a body ahead of itself. Friction
/// takes some back before the agent follows.
const LEAD: Float32 = float(0.25);
/// The share of an overlap that a body undoes in a frame.
const PARTING: Float32 = float(0.2);
/// An agent weighs on a body with at most this many times the body's own weight, beyond which the
/// body would be pressed into its floor.
const HEAVIEST: Float32 = float(20.0);

#[derive(Clone, Copy)]
pub(super) struct Push {
    body: u32,
    agent: u64,
    /// It orders one agent's pushes.
    turn: usize,
    /// From the body's centre of mass.
    lever: Vec3,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    /// Brings the point up to `speed` along `normal`, with an impulse of at most `most`.
    Shove { normal: Vec3, speed: Float32, most: Float32 },
    /// A force along y, which only disturbs a body if the agent is `restless`.
    Weight { force: Float32, restless: bool },
}

/// How fast a point of a body moves along a direction, and how much each unit of impulse adds.
fn response(
    bodies: &Bodies,
    body: usize,
    lever: Vec3,
    normal: Vec3,
) -> (Float32, [Vec3; 2], Float32) {
    let (state, response, arm) =
        (&bodies.states[body], &bodies.responses[body], lever.cross(normal));
    let rate = |raw: [i32; 3]| Vec3::from(rate_chunk(raw, UNIT_PER_RAW));
    let speed =
        rate(state.velocity.raw()).dot(normal) + rate(state.angular_velocity.raw()).dot(arm);
    let linear = normal.times(response.inverse_mass.into());
    let angular = response.inverse_inertia(rotation_quat(state.rotation)) * arm;
    (speed, [linear, angular], linear.dot(normal) + angular.dot(arm))
}

/// An agent among bodies.
pub(super) struct Pusher<'a> {
    pub bodies: &'a Bodies,
    pub profile: &'a Profile,
    pub pulse: &'a Pulse,
    pub pushes: &'a mut Vec<Push>,
}

impl Pusher<'_> {
    fn note(&mut self, body: u32, lever: Vec3, kind: Kind) {
        self.pushes.push(Push {
            body,
            agent: self.profile.id,
            turn: self.pushes.len(),
            lever,
            kind,
        });
    }

    /// From a body's centre of mass to where a wall of it meets the agent, as near to level as can be.
    fn lever(&self, body: usize, stance: &Stance, wall: &Wall) -> Vec3 {
        let feet = offset_vector(stance.feet - self.bodies.states[body].position);
        feet + (wall.normal * (stance.radius + wall.gap)).at((-feet.y).max(ZERO).min(stance.top))
    }

    /// How fast a wall of a body that does not yield comes at the agent.
    pub fn approach(&self, body: u32, stance: &Stance, wall: &Wall) -> Float32 {
        let lever = self.lever(body as usize, stance, wall);
        -response(self.bodies, body as usize, lever, wall.normal.at(ZERO)).0
    }

    /// Collides with a wall of a dynamic body, on ground that moves at `carried`. Changes the
    /// agent's velocity, and returns the share of an overlap that is the agent's to undo.
    pub fn meet(
        &mut self,
        (body, stance, wall): (u32, &Stance, &Wall),
        [wanted, carried]: [Flat; 2],
        velocity: &mut Flat,
    ) -> Float32 {
        let (lever, normal) = (self.lever(body as usize, stance, wall), wall.normal.at(ZERO));
        let (receding, _, of_body) = response(self.bodies, body as usize, lever, normal);
        let (of_agent, Pulse { frame, rate, .. }) = (Float32::ONE / self.profile.mass, *self.pulse);
        let (own, wanted) = (velocity.dot(wall.normal), wanted.dot(wall.normal));
        // The body has moved in this frame and the agent is about to, so this is the next one's room.
        let room = (wall.gap - own.max(ZERO) * frame).max(ZERO) * rate;
        let speed = own + carried.dot(wall.normal) - room;
        let collision = (speed - receding).max(ZERO) / (of_agent + of_body);
        *velocity = *velocity - wall.normal * (collision * of_agent);

        let share = of_agent / (of_agent + of_body);
        let parting = ((-wall.gap - SLOP - SLOP).max(ZERO) * PARTING * rate).min(PARTING_SPEED);
        let strength = wanted.max(ZERO) * self.profile.mass * frame / RESPONSE;
        let most = collision + strength + parting / (of_agent + of_body);
        let speed = speed + (wanted - own).max(ZERO) * LEAD + parting;
        if speed > receding + float(1e-3) && most > ZERO {
            self.note(body, lever, Kind::Shove { normal, speed, most });
        }
        share
    }

    /// Stands on a dynamic body.
    pub fn weigh(&mut self, body: u32, feet: Position, gravity: Float32, restless: bool) {
        let mass = self.profile.mass.min(self.bodies.records[body as usize].mass.mass * HEAVIEST);
        let lever = offset_vector(feet - self.bodies.states[body as usize].position);
        self.note(body, lever, Kind::Weight { force: mass * gravity, restless });
    }
}

/// Applies and clears the pushes. A weight acts throughout the next step.
pub(super) fn apply(
    pushes: &mut Vec<Push>,
    bodies: &mut Bodies,
    contacts: &mut Contacts,
    sleepers: &mut Sleepers,
    ranges: &mut Vec<Event>,
) {
    pushes.sort_unstable_by_key(|push| (push.body, push.agent, push.turn));
    // Waking comes first, so that whether a weight finds its body awake does not depend on slots.
    for push in
        pushes.iter().filter(|push| !matches!(push.kind, Kind::Weight { restless: false, .. }))
    {
        sleepers.wake_body(push.body as usize, bodies, contacts);
        bodies.rouse(push.body as usize);
    }
    for Push { body, lever, kind, .. } in pushes.drain(..) {
        let slot = body as usize;
        match kind {
            Kind::Shove { normal, speed, most } => {
                let (present, [linear, angular], inverse) = response(bodies, slot, lever, normal);
                let impulse =
                    ((speed - present) * inverse_above(inverse, float(1e-20))).max(ZERO).min(most);
                let mut add = |raw: [i32; 3], change: Vec3, quantity: Quantity| {
                    let change = (change * impulse).clamp_to(Vec3::all(float(1e4))).to_array();
                    let sum: [i64; 3] =
                        std::array::from_fn(|i| i64::from(raw[i]) + raw_distance(change[i]));
                    let held = sum.map(|raw| raw.clamp(-2047 << 20, 2047 << 20));
                    ranges.extend(
                        (held != sum).then_some(Event::Range { body: bodies.ids[slot], quantity }),
                    );
                    held.map(|raw| raw as i32)
                };
                let state = bodies.states[slot];
                let velocity =
                    Velocity::from_raw(add(state.velocity.raw(), linear, Quantity::Velocity));
                let spin = add(state.angular_velocity.raw(), angular, Quantity::AngularVelocity);
                bodies.states[slot] = BodyState {
                    velocity,
                    angular_velocity: AngularVelocity::from_raw(spin),
                    ..state
                };
            }
            Kind::Weight { force, .. } if bodies.is_awake(slot) => {
                let (load, force) = (*bodies.load(slot), Vec3::new(ZERO, force, ZERO));
                let torque = canonical(load.torque + lever.cross(force).with(ZERO));
                bodies.set_load(
                    slot,
                    Load { force: canonical(load.force + force.with(ZERO)), torque },
                );
            }
            Kind::Weight { .. } => {}
        }
    }
}
