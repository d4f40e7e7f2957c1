//! One agent's frame: carried by its ground, slid along whatever is in the way, and set down again.

use isostep_kernels::body::POSITION_LIMIT;
use isostep_kernels::convert::{float, metres, offset_vector, raw_distance, vector_offset};
use isostep_kernels::crowd::level::{Stance, Support, Wall};
use isostep_kernels::crowd::{
    BATCH, Fence, Flat, PARTING_SPEED, Profile, Pulse, SLOP, Stride, Walker, Wish, slide,
};
use isostep_math::lanes::Vec3;
use isostep_math::{Aabb, Float32, Offset, Position, Velocity};
use smallvec::SmallVec;

use super::dodge::{NOTICE, dodge};
use super::level::{Level, Nearby};
use super::pushes::Pusher;
use super::{Findings, route};
use crate::agents::{Agents, aim};
use crate::collision::Owner;
use crate::rules::Constants;
use crate::{BodyId, Event, Filter, Quantity};

const ZERO: Float32 = Float32::ZERO;
/// The most speed that an agent keeps from being shoved out of another, in metres a second.
const JOSTLE: Float32 = float(1.5);
/// The share of its speed by which an agent that meets a wall head on bears right.
const VEER: Float32 = float(0.04);
/// A body that is lighter than an agent is kicked, not stepped on, if it is over this share of a step.
const TOE: Float32 = float(0.2);
/// An agent that makes less than this share of the headway it wants is held up.
const HEADWAY: Float32 = float(0.2);

#[derive(Default)]
pub(super) struct Scratch {
    slots: Vec<u32>,
    barriers: Vec<Barrier>,
    walls: Vec<Wall>,
}

/// A wall, with its gap cut to the agent's share if they overlap.
#[derive(Clone, Copy)]
struct Barrier {
    wall: Wall,
    fixed: bool,
    /// How fast it comes at the agent, if nothing can stop it.
    approach: Float32,
    /// The way to its body's centre of mass, if that is dynamic.
    centre: Option<Flat>,
}

/// An agent once its ground has carried it.
#[derive(Clone, Copy, Default)]
struct Start {
    feet: Position,
    /// The ground's velocity.
    carried: Flat,
    lifted: Float32,
    /// The most that it walks, in metres.
    step: Float32,
    /// Its vertical velocity if it finds no ground.
    falling: Float32,
    /// How far down it looks for ground.
    drop: Float32,
    /// It holds all that the agent can touch.
    bounds: Aabb,
}

/// The ground under an agent.
#[derive(Clone, Copy)]
struct Below {
    support: Support,
    owner: Option<Owner>,
    /// A static ceiling holds the agent lower than that ground would.
    is_cramped: bool,
}

/// Moves one task's agents.
pub(super) struct Mover<'a> {
    rules: &'a Constants,
    pulse: &'a Pulse,
    level: Level<'a>,
    agents: &'a Agents,
    scratch: &'a mut Scratch,
    findings: &'a mut Findings,
    nearby: SmallVec<[Nearby<'a>; 16]>,
}

fn stance(feet: Position, profile: &Profile, footing: Float32) -> Stance {
    let low = footing + profile.step_height;
    let top = profile.height.max(low + profile.step_height);
    Stance { feet, radius: profile.radius, low, top, waist: profile.height * float(0.5) }
}

#[inline(always)]
fn heeds(profile: &Profile, start: &Start, shape: &Nearby<'_>) -> bool {
    shape.bounds.overlaps(&start.bounds) && shape.filter.allows(Filter::from_words(profile.filter))
}

impl<'a> Mover<'a> {
    pub fn new(
        rules: &'a Constants,
        pulse: &'a Pulse,
        level: Level<'a>,
        agents: &'a Agents,
        scratch: &'a mut Scratch,
        findings: &'a mut Findings,
    ) -> Self {
        Self { rules, pulse, level, agents, scratch, findings, nearby: SmallVec::new() }
    }

    /// Moves a batch of agents, which share one search for shapes.
    pub fn advance(
        &mut self,
        walkers: &[Walker],
        wishes: &mut [Wish; BATCH],
        strides: &mut [Stride],
    ) {
        let mut starts = [Start::default(); BATCH];
        for (lane, walker) in walkers.iter().enumerate() {
            starts[lane] = self.start(walker.slot as usize, &wishes[lane]);
        }
        let boxes = starts[1..walkers.len()].iter();
        let bounds = boxes.fold(starts[0].bounds, |all, start| all.union(&start.bounds));
        self.level.find(&bounds, &mut self.scratch.slots, &mut self.nearby);
        for (lane, walker) in walkers.iter().enumerate() {
            if starts[lane].lifted > ZERO {
                self.limit_lift(walker.slot as usize, &mut starts[lane]);
            }
            self.advance_one(walker, &starts[lane], &mut wishes[lane], &mut strides[lane]);
        }
    }

    #[inline(always)]
    fn start(&mut self, slot: usize, wish: &Wish) -> Start {
        let (stride, profile) = (&self.agents.strides[slot], &self.agents.profiles[slot]);
        let Pulse { frame, rate, .. } = *self.pulse;
        let (mut feet, mut carried) = (stride.position, Vec3::zero());
        if stride.ground != 0 {
            carried =
                self.level.carry(BodyId::new(stride.ground), (feet, profile.radius), frame) * rate;
            carried = self.limited(carried, profile);
            feet += vector_offset(carried * frame);
        }
        let step = wish.velocity.length() * frame + wish.shove.length();
        let grounded = stride.has(Stride::GROUNDED);
        let before = if grounded { carried.y } else { metres(stride.velocity.raw()[1].into()) };
        let falling = before + self.rules.solver.gravity.y * frame;
        // On the ground it keeps to whatever it could have climbed.
        let (fall, cling) = ((carried.y - falling) * frame, profile.step_height + step);
        let drop = fall.max(if grounded { cling } else { ZERO }) + SLOP;
        let across = raw_distance(profile.radius + profile.radius + step);
        let above = raw_distance(profile.height + profile.radius + (-fall).max(ZERO));
        let bounds = Aabb {
            min: feet - Offset::from_raw([across, raw_distance(drop), across]),
            max: feet + Offset::from_raw([across, above, across]),
        };
        Start { feet, carried: Flat::of(carried), lifted: carried.y, step, falling, drop, bounds }
    }

    /// A velocity within the rules' limit.
    #[inline(always)]
    fn limited(&mut self, velocity: Vec3, profile: &Profile) -> Vec3 {
        let most = self.rules.solver.max_speed;
        if velocity.length_squared() <= most * most {
            return velocity;
        }
        self.note_range(profile, Quantity::Velocity);
        velocity * (most / velocity.length())
    }

    #[cold]
    fn note_range(&mut self, profile: &Profile, quantity: Quantity) {
        self.findings.ranges.push(Event::Range { body: BodyId::new(profile.id), quantity });
    }

    #[inline(always)]
    fn advance_one(
        &mut self,
        walker: &Walker,
        start: &Start,
        wish: &mut Wish,
        stride: &mut Stride,
    ) {
        let (agents, slot) = (self.agents, walker.slot as usize);
        *stride = agents.strides[slot];
        let (profile, aimed) = (&agents.profiles[slot], aim(stride));
        let stance = stance(start.feet, profile, metres(stride.footing.into()));

        self.scratch.barriers.clear();
        let mut velocity = wish.velocity;
        if self.nearby.iter().any(|shape| shape.obstacle.rises_into(&stance)) {
            velocity = self.find_barriers(profile, start, &stance, wish);
            velocity = velocity + self.mind_walls(stride, walker, start);
        }
        let (moved, velocity) = self.slide(profile, start, wish, (velocity, stride.footing < 0));
        let ahead = Stance { feet: start.feet + vector_offset(moved.at(ZERO)), ..stance };
        let (mut below, mut place) = (self.ground(profile, start, &ahead), (ahead, velocity));
        if below.is_cramped {
            (below, place) = (self.ground(profile, start, &stance), (stance, Flat::zero()));
        }
        self.set_down(stride, profile, start, below, place);

        if stride.has(Stride::ROUTED) {
            let wanted = walker.preferred.dot(walker.heading);
            let held = wish.crowded && velocity.dot(walker.heading) < wanted * HEADWAY;
            let longest = 2 * self.pulse.moment;
            stride.stalled = if held {
                longest.min(stride.stalled.saturating_add(1))
            } else {
                stride.stalled.saturating_sub(1)
            };
            if route::follow(stride, profile, || agents.route(slot), aimed) {
                self.findings.arrivals.push(BodyId::new(profile.id));
            }
        }
    }

    /// The stance with which an agent meets a shape.
    #[inline(always)]
    fn stance_for(&self, owner: Owner, profile: &Profile, stance: &Stance) -> Stance {
        if !owner.yields {
            return *stance;
        }
        // It is never lifted onto a body that falls through it.
        let light = self.level.bodies.records[owner.slot as usize].mass.mass < profile.mass;
        let low =
            stance.low - if light { profile.step_height * (Float32::ONE - TOE) } else { ZERO };
        Stance { low, waist: low, ..*stance }
    }

    /// Lists the walls that the agent may reach, and returns its velocity after it has collided with
    /// those of dynamic bodies.
    fn find_barriers(
        &mut self,
        profile: &Profile,
        start: &Start,
        stance: &Stance,
        wish: &Wish,
    ) -> Flat {
        let mut velocity = wish.velocity;
        for shape in self.nearby.iter().filter(|shape| heeds(profile, start, shape)) {
            let (owner, stance) = (shape.owner, self.stance_for(shape.owner, profile, stance));
            let (Scratch { barriers, walls, .. }, bodies) = (&mut *self.scratch, self.level.bodies);
            // A wall is found early enough for a push out of another not to end inside it.
            let mut reach = start.step + profile.radius * float(0.25);
            let theirs = || {
                let [x, _, z] = bodies.states[owner.slot as usize].velocity.raw();
                Flat::from_raw([x, z])
            };
            let walks = !owner.fixed && self.level.characters.place(owner.slot as usize).is_some();
            if owner.yields {
                reach += start.step + theirs().length() * self.pulse.frame;
            } else if walks {
                reach += NOTICE;
            }
            walls.clear();
            shape.obstacle.walls(&stance, reach, |wall| walls.push(wall));
            let mut pusher =
                Pusher { bodies, profile, pulse: self.pulse, pushes: &mut self.findings.pushes };
            // Only triangles come in no order, and a body that yields has none.
            for mut wall in walls.iter().copied() {
                let mut approach = ZERO;
                if owner.yields {
                    let ground = [wish.wanted, start.carried];
                    let share = pusher.meet((owner.slot, &stance, &wall), ground, &mut velocity);
                    wall.gap =
                        wall.gap.max((wall.gap * share).max(-PARTING_SPEED * self.pulse.frame));
                } else if !owner.fixed && wall.gap < ZERO {
                    approach = pusher.approach(owner.slot, &stance, &wall)
                        + start.carried.dot(wall.normal);
                }
                if walks && wall.gap < NOTICE {
                    let closing = wish.wanted + start.carried - theirs();
                    velocity = dodge(velocity, (&wall, closing), profile, self.pulse);
                }
                let centre = owner.yields.then(|| {
                    Flat::of(offset_vector(
                        bodies.states[owner.slot as usize].position - stance.feet,
                    ))
                });
                barriers.push(Barrier { wall, fixed: owner.fixed, approach, centre });
            }
        }
        velocity
    }

    /// Has an agent with a route find its way off the walls that it touches, and round the loose
    /// bodies that slow it, which no route could allow for. Returns a change of velocity.
    fn mind_walls(&self, stride: &mut Stride, walker: &Walker, start: &Start) -> Flat {
        if !stride.has(Stride::ROUTED) {
            return Flat::zero();
        }
        let (slot, Walker { heading, preferred, .. }) = (walker.slot as usize, *walker);
        let [x, _, z] = stride.velocity.raw();
        let lost = (preferred - Flat::from_raw([x, z])).dot(heading);
        let lost = lost.max(ZERO).min(preferred.dot(heading));
        let (mut head_on, mut round) = (false, Flat::zero());
        let touching = self.scratch.barriers.iter().filter(|it| it.wall.gap < start.step + SLOP);
        for Barrier { wall, fixed, centre, .. } in touching {
            let facing = heading.dot(wall.normal);
            if let Some(centre) = centre {
                let side = if centre.dot(heading.right()) > ZERO { -lost } else { lost };
                round = round + wall.normal.right() * (side * facing.max(ZERO));
                continue;
            }
            head_on |= facing > Float32::ONE - VEER * VEER;
            if *fixed && let Some(points) = self.agents.route(slot) {
                let records = (&self.agents.profiles[slot], points);
                route::mind_wall(stride, records, (wall, heading), self.pulse);
            }
        }
        (round.capped(lost) + preferred.right() * if head_on { VEER } else { ZERO })
            * self.pulse.response
    }

    /// Returns the agent's move over its ground, and its velocity after that.
    #[inline(always)]
    fn slide(
        &mut self,
        profile: &Profile,
        start: &Start,
        wish: &mut Wish,
        (velocity, slipping): (Flat, bool),
    ) -> (Flat, Flat) {
        let (barriers, Pulse { frame, rate, .. }) = (&self.scratch.barriers, *self.pulse);
        let (fences, shoved) = (&mut wish.fences, wish.shove != Flat::zero());
        if barriers.is_empty() && fences.is_empty() && !shoved {
            return (velocity * frame, velocity);
        }
        // One that is shoved may be shoved into the next, which is how a push goes through a crowd.
        let slack = wish.shove + wish.shove;
        fences.iter_mut().for_each(|fence| fence.limit += slack.dot(fence.normal).max(ZERO));
        let kept_out =
            |it: &Barrier| Fence { normal: it.wall.normal, limit: (it.wall.gap - SLOP).max(ZERO) };
        fences.extend(barriers.iter().map(kept_out));
        let walked = (velocity * frame).capped(start.step);
        let mut moved = slide(walked + wish.shove, fences).unwrap_or(Flat::zero());
        let mut velocity =
            (velocity + (moved - walked) * rate).capped(velocity.length().max(JOSTLE));

        if barriers.iter().any(|it| it.wall.gap < ZERO) {
            let most = if slipping { PARTING_SPEED * frame } else { profile.radius };
            let ejected = eject(moved, barriers, most, fences);
            let fastest = barriers.iter().map(|it| it.approach).fold(ZERO, Float32::max);
            velocity = velocity + ((ejected - moved) * rate).capped(fastest);
            moved = ejected;
        }
        (moved, velocity)
    }

    #[inline(always)]
    fn ground(&self, profile: &Profile, start: &Start, stance: &Stance) -> Below {
        let heeded = || self.nearby.iter().filter(|shape| heeds(profile, start, shape));
        let (mut support, mut owner) = (Support::NONE, None);
        for shape in heeded() {
            let found =
                shape.obstacle.support(&self.stance_for(shape.owner, profile, stance), start.drop);
            if found.feet > support.feet {
                owner = Some(shape.owner);
            }
            support = support.with(found);
        }
        let room = self.headroom(profile, start, stance, support.feet);
        Below { support: Support { feet: room, ..support }, owner, is_cramped: room < support.feet }
    }

    /// As much of a rise as static ceilings allow.
    #[inline(always)]
    fn headroom(
        &self,
        profile: &Profile,
        start: &Start,
        stance: &Stance,
        rise: Float32,
    ) -> Float32 {
        if rise <= ZERO {
            return rise;
        }
        let fixed = self.nearby.iter().filter(|it| it.owner.fixed && heeds(profile, start, it));
        fixed.fold(rise, |room, shape| room.min(shape.obstacle.headroom(stance, rise)))
    }

    /// Takes back what rising ground would have pressed an agent into a ceiling.
    fn limit_lift(&self, slot: usize, start: &mut Start) {
        let (profile, lift) = (&self.agents.profiles[slot], start.lifted * self.pulse.frame);
        let feet = start.feet - Offset::from_raw([0, raw_distance(lift), 0]);
        let room = self.headroom(profile, start, &stance(feet, profile, ZERO), lift);
        if room < lift {
            let lost = (lift - room) * self.pulse.rate;
            start.feet = feet + Offset::from_raw([0, raw_distance(room), 0]);
            (start.lifted, start.falling) = (start.lifted - lost, start.falling - lost);
        }
    }

    /// Writes where an agent that has moved is, and how it moves.
    #[inline(always)]
    fn set_down(
        &mut self,
        stride: &mut Stride,
        profile: &Profile,
        start: &Start,
        Below { support, owner: ground, .. }: Below,
        (stance, velocity): (Stance, Flat),
    ) {
        let Pulse { frame, rate, .. } = *self.pulse;
        let mut rise = (start.falling - start.lifted) * frame;
        let clings = stride.has(Stride::GROUNDED) && self.rules.solver.gravity.y <= ZERO;
        let ground = ground.filter(|_| clings || support.feet >= rise);
        let (mut velocity, mut carried) = (velocity.at(start.falling), start.carried);
        let mut footing = ZERO;
        if let Some(owner) = ground {
            rise = support.feet;
            let most = self.rules.solver.max_speed * float(0.5);
            let climb = if stride.has(Stride::GROUNDED) { rise * rate } else { ZERO };
            velocity.y = start.lifted + climb.max(-most).min(most);
            // On ground that is too steep the slope itself is a wall, and so the agent slides off.
            footing = (support.footing - rise).max(profile.step_height * float(-0.9));
            // A ceiling can keep it buried at any depth.
            footing = footing.min(profile.height.max(profile.radius));
            if owner.yields {
                let landed = stride.ground != self.level.bodies.ids[owner.slot as usize].get();
                let restless = landed || Flat::of(velocity).length() > float(0.01);
                let (bodies, pushes) = (self.level.bodies, &mut self.findings.pushes);
                let mut pusher = Pusher { bodies, profile, pulse: self.pulse, pushes };
                pusher.weigh(owner.slot, stance.feet, self.rules.solver.gravity.y, restless);
            }
        } else {
            (velocity, carried) = (velocity + carried.at(ZERO), Flat::zero());
            if rise > ZERO {
                let shapes = self.nearby.iter().filter(|shape| heeds(profile, start, shape));
                let room = shapes
                    .fold(rise, |room, shape| room.min(shape.obstacle.headroom(&stance, rise)));
                (velocity.y, rise) = (if room < rise { ZERO } else { velocity.y }, room);
            }
        }

        let moving = ground.filter(|owner| !owner.fixed);
        stride.ground = moving.map_or(0, |owner| self.level.bodies.ids[owner.slot as usize].get());
        stride.set(Stride::GROUNDED, ground.is_some());
        (stride.footing, stride.carried) = (raw_distance(footing) as i32, carried.to_raw());
        stride.velocity = Velocity::from_raw(
            self.limited(velocity, profile).to_array().map(|part| raw_distance(part) as i32),
        );
        let [x, y, z] = (stance.feet + Offset::from_raw([0, raw_distance(rise), 0])).raw();
        stride.position = Position::from_raw([x, y, z]);
        if x.abs().max(y.abs()).max(z.abs()) > POSITION_LIMIT {
            self.note_range(profile, Quantity::Position);
            let held = [x, y, z].map(|raw| raw.clamp(-POSITION_LIMIT, POSITION_LIMIT));
            stride.position = Position::from_raw(held);
        }
    }
}

/// The nearest move to `moved` that leaves every wall, by at most `most` each. If they leave no room,
/// those that move give way first, so that nothing presses an agent through the level.
fn eject(moved: Flat, barriers: &[Barrier], most: Float32, fences: &mut Vec<Fence>) -> Flat {
    let depth = barriers.iter().fold(ZERO, |depth, it| depth.max(-it.wall.gap)).min(most);
    for [of_fixed, of_moving] in [[0, 0], [0, 2], [0, 4], [1, 4], [2, 4], [3, 4]] {
        fences.clear();
        fences.extend(barriers.iter().map(|Barrier { wall, fixed, .. }| {
            let give = Float32::from_i32(if *fixed { of_fixed } else { of_moving }) * float(0.25);
            let limit = if wall.gap < ZERO {
                (wall.gap.max(-most) + depth * give).min(ZERO)
            } else {
                wall.gap
            };
            Fence { normal: wall.normal, limit }
        }));
        // Walls that are nearly parallel would squeeze it out a long way.
        let near = |found: &Flat| found.length() <= moved.length() + depth * float(3.0);
        if let Some(found) = slide(moved, fences).filter(near) {
            return found;
        }
    }
    moved
}
