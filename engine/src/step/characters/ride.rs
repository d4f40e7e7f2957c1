//! Moving the characters, once the bodies have moved.

use isostep_kernels::character::{Firmness, Gatherer, Scratch, Source, carry, flat, stride};
use isostep_kernels::convert::{UNIT_PER_RAW, float, offset_vector, rate_chunk, vector_offset};
use isostep_math::lanes::Vec3;
use isostep_math::{Aabb, Angle, Direction, Fixed32, Float32, Offset, Position, Rotation};
use isostep_schedule::{Tasks, chunks, scatter};

use super::crowd::Member;
use super::{CharacterCache, GRAIN, Stage};
use crate::characters::{Characters, Surroundings, Walker, velocity_vector};
use crate::collision::Colliders;
use crate::dynamics::{Activity, Bodies, Contacts, Joints, Sleepers};
use crate::events::Events;
use crate::rules::Constants;
use crate::tuning::Tune;
use crate::{BodyKind, Event, Quantity};

/// No body wakes or comes to rest here, because sleep still works on the islands of this frame.
#[allow(clippy::too_many_arguments, reason = "a node takes its declared sets")]
pub(in crate::step) fn ride(
    tasks: &Tasks,
    rules: &Constants,
    tune: &Tune,
    _: &Joints,
    characters: &mut Characters,
    bodies: &mut Bodies,
    colliders: &mut Colliders,
    _: &mut Contacts,
    _: &mut Sleepers,
    events: &mut Events,
    cache: &mut CharacterCache,
) {
    if characters.len() == 0 {
        return;
    }
    for (walker, &slot) in characters.walkers.iter().zip(&characters.slots) {
        bodies.states[slot as usize].position = walker.feet;
    }
    colliders.index.note_step();
    let stage = Stage::new(rules, bodies, colliders);
    stage.enlist(tasks, tune, characters, cache);
    cache.crowd.recall(&mut cache.members);
    let phases = cache.crowd.colour(&cache.order, &mut cache.phases);

    let CharacterCache { scratch, members, crowd, phases: plan, ranges, .. } = cache;
    let mut walkers = std::mem::take(&mut characters.walkers);
    for phase in 0..phases {
        let partition = tasks.split(plan.phase(phase).len(), tune.grain(GRAIN));
        let count = partition.count();
        let parts = (
            scatter(&mut walkers, plan, phase, partition, 1),
            scratch.lend(count),
            ranges.lend(count),
        );
        let turn = Turn { stage, characters, members };
        tasks.for_each(count, parts, |_, (mut walkers, scratch, ranges)| {
            ranges.clear();
            for (position, &place) in walkers.indices().iter().enumerate() {
                let place = place as usize;
                turn.take(
                    (place, walkers.get_mut(position)),
                    crowd.neighbours(place),
                    scratch,
                    ranges,
                );
            }
        });
        events.ranges.extend(ranges.iter().flatten());
        for &place in plan.phase(phase) {
            members[place as usize].centre = walkers[place as usize].centre();
        }
    }
    characters.walkers = walkers;

    for (place, member) in members.iter().enumerate() {
        let (slot, walker) = (characters.slots[place] as usize, &characters.walkers[place]);
        let state = &mut bodies.states[slot];
        (state.position, state.velocity) = (walker.feet, walker.velocity);
        if member.yaw != Angle::ZERO {
            state.rotation =
                Rotation::from_axis_angle(Direction::Y, yaw(state.rotation) + member.yaw);
        }
        if !bodies.is_awake(slot) {
            // Its share of the hash is kept for it.
            bodies.set_activity(slot, Activity::Still);
            bodies.records[slot]
                .shapes
                .iter()
                .for_each(|&shape| colliders.index.note_change(shape));
        }
        characters.note_ground(place, bodies);
    }
}

/// The part of a rotation that is about the y axis.
fn yaw(rotation: Rotation) -> Angle {
    let [_, y, _, w] = rotation.raw().map(Fixed32::<30>::from_raw);
    let half = Angle::atan2::<30, _>(y, w);
    (half + half).wrapped()
}

impl Stage<'_> {
    /// Carries every character with its ground, and finds those that it can meet.
    fn enlist(
        &self,
        tasks: &Tasks,
        tune: &Tune,
        characters: &Characters,
        cache: &mut CharacterCache,
    ) {
        let CharacterCache { scratch, members, crowd, .. } = cache;
        members.resize(characters.len(), Member::default());
        let partition = tasks.split(members.len(), tune.grain(8 * GRAIN));
        let count = partition.count();
        tasks.for_each(
            count,
            (chunks(members, partition), scratch.lend(count)),
            |task, (members, scratch)| {
                for (place, member) in partition.range(task).zip(members) {
                    *member = self.member(place, characters, scratch);
                }
            },
        );

        let highest = members.iter().fold(Float32::ZERO, |most, member| most.max(member.reach[1]));
        let thickest =
            members.iter().fold(Float32::ZERO, |most, member| most.max(member.capsule.skin));
        tasks.for_each(count, crowd.pairs.lend(count), |task, pairs| {
            pairs.clear();
            for place in partition.range(task) {
                // Of two characters, the one that reaches farther looks for the other.
                let own = &members[place];
                let across = own.reach[0] * float(2.0);
                let room = Vec3::new(across, own.reach[1] + highest, across) + Vec3::all(thickest);
                let half = vector_offset((own.capsule.extents() + room) * float(1.001));
                self.index.overlapping(&Aabb::around(own.start, half), |shape| {
                    let Some(found) = characters.place(self.owner(shape)) else { return };
                    let other = &members[found];
                    if (own.reach[0], own.id) > (other.reach[0], other.id)
                        && other.shape.0 == shape
                        && own.can_meet(other)
                    {
                        pairs.push([place as u32, found as u32]);
                    }
                });
            }
        });
        crowd.link(members.len());
    }

    fn member(&self, place: usize, characters: &Characters, scratch: &mut Scratch) -> Member {
        let (slot, walker) = (characters.slots[place] as usize, &characters.walkers[place]);
        let (gait, start, pace) = (walker.build.gait(), walker.centre(), self.pace(slot));
        let wish = walker.wish(&pace).0;
        let mut member = Member {
            id: self.bodies.ids[slot],
            shape: self.capsule(slot),
            capsule: gait.capsule,
            start,
            centre: start,
            shift: Some(walker.coast(&pace)),
            ..Member::default()
        };
        if let Some(ground) = walker.ground_slot(self.bodies)
            && self.carries(walker, ground, characters)
        {
            let pose = self.bodies.origin(ground);
            let shift = walker.shift(pose, self.bodies.kinds[ground] == BodyKind::Dynamic);
            member.shift =
                (shift == Offset::ZERO || self.can_follow(walker, ground, shift)).then_some(shift);
            if member.shift.is_some() && pose.rotation != walker.stand.rotation {
                member.yaw = yaw(pose.rotation * walker.stand.rotation.inverse());
            }
        }
        member.centre = self.carry(&member, walker, characters, &|_| (), scratch);
        // A slide goes no farther than it was asked to, and slipping to a footing as far again.
        let carried = offset_vector(member.shift.unwrap_or(Offset::ZERO)).length();
        let across =
            flat(wish.motion).length() * float(2.0) + wish.motion.y.abs() + carried + wish.room;
        let (legs, capsule) = (across / gait.capsule.radius + Float32::ONE, &gait.capsule);
        let upright = (gait.step + gait.snap + capsule.radius) * legs + across * float(4.0);
        Member { reach: [across + capsule.skin * legs, upright], ..member }
    }

    /// The most that a body moves at under a character.
    fn speed_under(&self, walker: &Walker, ground: usize) -> Float32 {
        let state = &self.bodies.states[ground];
        let spin = Vec3::from(rate_chunk(state.angular_velocity.raw(), UNIT_PER_RAW)).length();
        velocity_vector(state.velocity).length()
            + spin * offset_vector(walker.feet - state.position).length()
    }

    /// Whether the ground went no farther than its velocity and a nudge by the caller explain.
    fn can_follow(&self, walker: &Walker, ground: usize, shift: Offset) -> bool {
        let speed = self.speed_under(walker, ground);
        let height = offset_vector(walker.build.waist()).y * float(2.0);
        offset_vector(shift).length()
            <= height + speed.min(self.rules.solver.max_speed) * self.rules.frame * float(2.0)
    }

    /// Where a character's ground takes it. Whatever else moves may be going along, and is passed
    /// through. If it was not, the character recovers from it.
    fn carry(
        &self,
        member: &Member,
        walker: &Walker,
        characters: &Characters,
        others: &dyn Fn(&mut Gatherer<'_>),
        scratch: &mut Scratch,
    ) -> Position {
        let Some(shift) = member.shift.filter(|&shift| shift != Offset::ZERO) else {
            return member.start;
        };
        let (capsule, filter) = member.shape;
        let at_rest = |shape: u32| {
            let body = self.owner(shape);
            let passed = self.bodies.is_awake(body)
                || self.bodies.ids[body].get() == walker.stand.body
                || characters.place(body).is_some();
            self.firmness(capsule, shape)
                .filter(|&firmness| !passed && firmness != Firmness::Driven)
        };
        let (colliders, index) = (self.colliders, self.index);
        let level = Surroundings { colliders, index, filter, firmness: &at_rest, others };
        carry((&walker.build.gait(), &level, scratch), member.start, shift)
    }
}

/// What the characters of one colour see.
struct Turn<'a> {
    stage: Stage<'a>,
    /// Without the walkers, which are lent to the tasks.
    characters: &'a Characters,
    members: &'a [Member],
}

impl Turn<'_> {
    fn take(
        &self,
        (place, walker): (usize, &mut Walker),
        neighbours: &[u32],
        scratch: &mut Scratch,
        ranges: &mut Vec<Event>,
    ) {
        let Self { stage, characters, members } = *self;
        let (own, Stage { bodies, colliders, index, .. }) = (&members[place], stage);
        let (capsule, filter) = own.shape;
        let others = |gatherer: &mut Gatherer<'_>| {
            for other in neighbours.iter().map(|&other| &members[other as usize]) {
                let shape = other.shape.0;
                let source = (Source { shape, firmness: Firmness::Character }, other.id.get());
                let size = [other.capsule.radius, other.capsule.half];
                gatherer
                    .character(source, other.centre, size, || colliders.parting([shape, capsule]));
            }
        };
        let solid = |shape: u32| {
            characters
                .place(stage.owner(shape))
                .is_none()
                .then(|| stage.firmness(capsule, shape))?
        };
        let mut centre = own.centre;
        if own.waits {
            centre = stage.carry(own, walker, characters, &others, scratch);
        }
        let pace = stage.pace(characters.slots[place] as usize);
        let (mut wish, capped) = walker.wish(&pace);
        if own.shift.is_none() {
            wish.level = None;
        }
        let level = Surroundings { colliders, index, filter, firmness: &solid, others: &others };
        let outcome = stride((&walker.build.gait(), &level, scratch), centre, &wish);
        let ground_of =
            |shape: u32| (colliders.ids[shape as usize], bodies.origin(stage.owner(shape)));
        let shifts = [own.shift.unwrap_or(Offset::ZERO), centre - own.start];
        let left = walker.ground_slot(bodies).filter(|_| outcome.footing.is_none());
        let ground_speed = left.map_or(Float32::ZERO, |ground| stage.speed_under(walker, ground));
        let held = walker.arrive(&pace, (&wish, &outcome), (shifts, ground_speed), ground_of);
        let notes =
            [(held.position, Quantity::Position), (held.velocity || capped, Quantity::Velocity)];
        let notes = notes.into_iter().filter(|&(noted, _)| noted);
        ranges.extend(notes.map(|(_, quantity)| Event::Range { body: own.id, quantity }));
    }
}
