//! What characters do to bodies, before those move.

use isostep_kernels::body::Load;
use isostep_kernels::character::{Firmness, Scratch, clearance, flat, presses};
use isostep_kernels::convert::{
    UNIT_PER_RAW, canonical, float, offset_vector, rate_chunk, rotation_quat, vector_offset,
};
use isostep_math::lanes::Vec3;
use isostep_math::{Aabb, AngularVelocity, Float32, Position, Velocity};
use isostep_schedule::{Tasks, chunks};

use super::{CharacterCache, GRAIN, Stage};
use crate::BodyKind;
use crate::characters::{Characters, Surroundings, Walker, stored_velocity, velocity_vector};
use crate::collision::Colliders;
use crate::dynamics::{Activity, Bodies, Contacts, Joints, Sleepers};
use crate::events::Events;
use crate::rules::Constants;
use crate::tuning::Tune;

/// A character's weight drives its ground down no faster than this, in m/s. That keeps a light body
/// from being shot out or pressed into the floor.
const SINKING: Float32 = float(2.0);

/// The solver's contacts act up to a substep early, which may be a whole frame. So the way must be
/// clear for this many frames.
const LOOK_AHEAD: Float32 = float(2.0);

/// How often the pushes are gone through, so that those on one body come to share the work.
const PASSES: usize = 4;

/// A force that brings a point of a dynamic body up to a speed, if it is enough.
#[derive(Clone, Copy)]
pub(super) struct Push {
    /// The slots of the character and of the body.
    slots: [u32; 2],
    point: Position,
    direction: Vec3,
    speed: Float32,
    force: Float32,
    /// How much of that is in the body's load.
    applied: Float32,
}

impl Push {
    fn weighs(&self) -> bool {
        self.direction.y < Float32::ZERO
    }
}

#[allow(clippy::too_many_arguments, reason = "a node takes its declared sets")]
pub(in crate::step) fn walk(
    tasks: &Tasks,
    rules: &Constants,
    tune: &Tune,
    joints: &Joints,
    characters: &mut Characters,
    bodies: &mut Bodies,
    colliders: &mut Colliders,
    contacts: &mut Contacts,
    sleepers: &mut Sleepers,
    _: &mut Events,
    cache: &mut CharacterCache,
) {
    if characters.len() == 0 {
        return;
    }
    cache.sort(characters, bodies);

    let CharacterCache { order, scratch, velocities, pushes, .. } = cache;
    let (stage, characters) = (Stage::new(rules, bodies, colliders), &*characters);
    let any_loose = bodies.kinds.contains(&BodyKind::Dynamic);
    velocities.resize(order.len(), Velocity::ZERO);
    let partition = tasks.split(order.len(), tune.grain(8 * GRAIN));
    let count = partition.count();
    let parts = (chunks(velocities, partition), scratch.lend(count), pushes.lend(count));
    tasks.for_each(count, parts, |task, (velocities, scratch, pushes)| {
        pushes.clear();
        for (&place, velocity) in order[partition.range(task)].iter().zip(velocities) {
            let (slot, walker) =
                (characters.slots[place as usize], &characters.walkers[place as usize]);
            *velocity =
                stage.intend((slot as usize, walker), characters, any_loose, scratch, pushes);
        }
    });

    for (&place, &velocity) in order.iter().zip(&*velocities) {
        let (slot, walker) =
            (characters.slots[place as usize] as usize, &characters.walkers[place as usize]);
        let stirs = velocity != Velocity::ZERO
            || walker.walk != [0; 2]
            || bodies.states[slot].angular_velocity != AngularVelocity::ZERO
            || velocity_vector(walker.velocity).length() > rules.solver.sleep_speed;
        bodies.states[slot].velocity = velocity;
        if stirs {
            sleepers.disturb(slot, bodies, contacts, joints);
            if let Some(ground) = walker.ground_slot(bodies) {
                sleepers.wake_body(ground, bodies, contacts);
            }
            if !bodies.is_awake(slot) {
                bodies.set_activity(slot, Activity::Awake(bodies.awake.len() as u32));
            }
        } else {
            // What leans on it may sleep. It can still be nudged, so its boxes are made anew.
            bodies.set_activity(slot, Activity::Still);
            bodies.records[slot].shapes.iter().for_each(|&shape| colliders.mark_stale(shape));
        }
    }

    for push in pushes.iter().flatten().filter(|push| !push.weighs()) {
        sleepers.wake_body(push.slots[1] as usize, bodies, contacts);
    }
    for _ in 0..PASSES {
        let alike = |a: &Push, b: &Push| (a.slots, a.weighs()) == (b.slots, b.weighs());
        for pair in pushes.iter_mut().flat_map(|pushes| pushes.chunk_by_mut(alike)) {
            if !bodies.is_awake(pair[0].slots[1] as usize) {
                continue;
            }
            // A character has one strength for all the parts of a body.
            let mut spent = pair.iter().fold(Float32::ZERO, |sum, push| sum + push.applied);
            for push in pair {
                spent -= push.applied;
                adjust(push, push.force - spent, rules.frame, bodies);
                spent += push.applied;
            }
        }
    }
}

/// The velocity of a point of a body.
fn velocity_at(bodies: &Bodies, slot: usize, point: Position) -> Vec3 {
    let state = &bodies.states[slot];
    let spin = Vec3::from(rate_chunk(state.angular_velocity.raw(), UNIT_PER_RAW));
    velocity_vector(state.velocity) + spin.cross(offset_vector(point - state.position))
}

/// Makes a push's part of the body's load what is needed, up to `most`. It counts the rest of the
/// load, so many characters together drive a body no faster than one.
fn adjust(push: &mut Push, most: Float32, seconds: Float32, bodies: &mut Bodies) {
    let (slot, direction) = (push.slots[1] as usize, push.direction);
    let (state, response, load) =
        (&bodies.states[slot], &bodies.responses[slot], *bodies.load(slot));
    let arm = offset_vector(push.point - state.position).cross(direction);
    let turning = response.inverse_inertia(rotation_quat(state.rotation)) * arm;
    let yielding = direction.times(response.inverse_mass.into()).dot(direction) + turning.dot(arm);
    let gain = response.acceleration(&load).dot(direction) + turning.dot(load.torque.into());
    let short = push.speed - velocity_at(bodies, slot, push.point).dot(direction) - gain * seconds;
    if yielding <= Float32::ZERO {
        return;
    }
    let wanted = (push.applied + short / (yielding * seconds)).min(most).max(Float32::ZERO);
    let force = wanted - std::mem::replace(&mut push.applied, wanted);
    if force == Float32::ZERO {
        return;
    }
    let load = Load {
        force: canonical(load.force + (direction * force).with(Float32::ZERO)),
        torque: canonical(load.torque + (arm * force).with(Float32::ZERO)),
    };
    bodies.set_load(slot, load);
}

impl Stage<'_> {
    /// Adds a character's pushes, and gives the velocity that the solver is to see. Nothing resists
    /// that velocity, so it stops short of every dynamic body.
    fn intend(
        &self,
        (slot, walker): (usize, &Walker),
        characters: &Characters,
        any_loose: bool,
        scratch: &mut Scratch,
        pushes: &mut Vec<Push>,
    ) -> Velocity {
        let (bodies, pace, centre) = (self.bodies, self.pace(slot), walker.centre());
        let (gait, mut own) = (walker.build.gait(), walker.wish(&pace).0.motion);
        let (ground, point) =
            (walker.ground_slot(bodies), centre + vector_offset(walker.stand.point.into()));
        let is_loose = |body: usize| bodies.kinds[body] == BodyKind::Dynamic;
        let carrier = ground.filter(|&ground| {
            self.carries(walker, ground, characters)
                && !(is_loose(ground) && bodies.calm[ground] > 0)
        });
        let drift = carrier.map_or(velocity_vector(walker.airborne_drift()), |ground| {
            velocity_at(bodies, ground, point)
        });
        let mut carried = drift * pace.seconds;

        let mut near = false;
        if any_loose && (own != Vec3::zero() || carried != Vec3::zero()) {
            let room =
                gait.capsule.extents() + Vec3::all((own.length() + carried.length()) * LOOK_AHEAD);
            self.index.overlapping(&Aabb::around(centre, vector_offset(room)), |shape| {
                near |= self.colliders.hot[shape as usize].owner.yields;
            });
        }
        if near {
            let (capsule, filter) = self.capsule(slot);
            let solid = |shape: u32| {
                self.firmness(capsule, shape)
                    .filter(|_| characters.place(self.owner(shape)).is_none())
            };
            let (colliders, index) = (self.colliders, self.index);
            let level =
                Surroundings { colliders, index, filter, firmness: &solid, others: &|_| () };
            presses((&gait, &level, scratch), centre, flat(own), |press| {
                let body = self.owner(press.shape);
                // As near as it can reach to the height of the centre of mass, so as not to topple.
                let (reach, height) = (
                    gait.capsule.extents().y,
                    offset_vector(bodies.states[body].position - centre).y,
                );
                let point = Vec3 { y: height.max(-reach).min(reach), ..press.point };
                // Friction takes back up to about this much in a frame.
                let ahead = drift.dot(press.direction) + pace.gravity.length() * pace.seconds;
                if Some(body) != ground {
                    pushes.push(Push {
                        slots: [slot as u32, body as u32],
                        point: centre + vector_offset(point),
                        direction: press.direction,
                        speed: press.distance / pace.seconds + ahead,
                        force: walker.build.strength,
                        applied: Float32::ZERO,
                    });
                }
            });
            let loose = |shape: u32| solid(shape).filter(|&firmness| firmness == Firmness::Loose);
            own = own
                * clearance(
                    (&gait, &Surroundings { firmness: &loose, ..level }, scratch),
                    centre,
                    own * LOOK_AHEAD,
                );
            let left_behind = |shape: u32| {
                let along = velocity_at(bodies, self.owner(shape), centre).dot(drift);
                loose(shape).filter(|_| {
                    Some(self.owner(shape)) != ground && along + along < drift.length_squared()
                })
            };
            let level = Surroundings { firmness: &left_behind, ..level };
            carried = carried * clearance((&gait, &level, scratch), centre, carried * LOOK_AHEAD);
        }
        if let Some(ground) = ground.filter(|&ground| is_loose(ground)) {
            pushes.push(Push {
                slots: [slot as u32, ground as u32],
                point,
                direction: Vec3::new(Float32::ZERO, -Float32::ONE, Float32::ZERO),
                speed: SINKING,
                force: walker.build.mass * -pace.gravity.y,
                applied: Float32::ZERO,
            });
        }
        stored_velocity((own + carried) * (Float32::ONE / pace.seconds)).0
    }

    /// Whether a character goes along with the body that it stands on. It does not with another
    /// character, nor with a pebble.
    #[inline]
    pub(super) fn carries(&self, walker: &Walker, ground: usize, characters: &Characters) -> bool {
        /// The share of the character's mass that a dynamic body must have.
        const LIGHTEST: Float32 = float(0.1);
        match self.bodies.kinds[ground] {
            BodyKind::Dynamic => {
                self.bodies.records[ground].mass.mass >= walker.build.mass * LIGHTEST
            }
            _ => characters.place(ground).is_none(),
        }
    }
}
