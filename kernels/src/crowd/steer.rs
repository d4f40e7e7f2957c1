//! What agents do about each other, an agent to a lane.
//!
//! Three things keep them apart. Each steps aside from those it would hit at its present course, by
//! the least change of velocity that clears them, as with reciprocal velocity obstacles. Among its
//! close neighbours it gives way to those that are ahead of it. And it never takes more than half of
//! the gap to any neighbour, which is Zhou and others' buffered Voronoi cell: two that both keep to
//! that cannot overlap, with no iteration.

use std::ops::Range;

use bytemuck::{Pod, bytes_of, bytes_of_mut, cast, pod_read_unaligned};
use isostep_math::Float32;
use isostep_math::lanes::{Backend, Integers, Kernel, Lanes, Mask, dispatch};

use super::route::parting;
use super::{Fence, Flat, Grid, PARTING_SPEED, Profile, Pulse, SLOP, Walker};
use crate::convert::{UNIT_PER_RAW, float};

/// The most agents that are steered together.
pub const BATCH: usize = 8;

/// These five are shares of the sum of two radii. Agents aim to pass at this distance.
const BERTH: Float32 = float(1.15);
/// One that is this far to the right counts as dead ahead, so two that meet head on both keep right.
const KEEP_RIGHT: Float32 = float(0.1);
/// Within this gap an agent gives way.
const CLOSE: Float32 = float(0.6);
/// The gap that it then leaves.
const SPACE: Float32 = float(0.15);
/// The gap that two who stand leave, through which a walker's push reaches those beyond them.
const ELBOW_ROOM: Float32 = float(0.05);
/// How much more firmly one gives way to another that goes the same way, which keeps a queue from
/// locking into an arch at a door.
const DEFERENCE: Float32 = float(1.5);
/// Scales a sidestep. Intents show only half of it, so at two it clears one who does not help.
const URGENCY: Float32 = float(2.0);
/// How much a walker gives way to one that stands.
const COURTESY: Float32 = float(0.3);
/// The longest move in a frame for which neighbours are looked for, in metres.
const LONGEST_MOVE: Float32 = float(100.0);

/// What an agent would do if there were only agents.
#[derive(Clone, Debug, Default)]
pub struct Wish {
    /// The velocity that it is making for.
    pub wanted: Flat,
    /// Its velocity in this frame.
    pub velocity: Flat,
    /// The further move that takes it out of those it overlaps.
    pub shove: Flat,
    /// What its neighbours leave it.
    pub fences: Vec<Fence>,
    /// It has a close neighbour.
    pub crowded: bool,
}

/// The wishes of a batch of agents, and the memory in which they are worked out.
#[derive(Default)]
pub struct Steering {
    /// One for each agent of the last batch.
    pub wishes: [Wish; BATCH],
    runs: Vec<Range<u32>>,
    close: Vec<u32>,
}

impl Steering {
    /// Steers a run of the grid's agents: at most [`BATCH`], in one row and within 100 m.
    #[inline]
    pub fn run(
        &mut self,
        backend: Backend,
        (grid, batch): (&Grid<'_>, Range<usize>),
        profiles: &[Profile],
        pulse: &Pulse,
    ) {
        dispatch(backend, Job { steering: self, grid, batch, profiles, pulse });
    }
}

struct Job<'a> {
    steering: &'a mut Steering,
    grid: &'a Grid<'a>,
    batch: Range<usize>,
    profiles: &'a [Profile],
    pulse: &'a Pulse,
}

/// One value for each lane.
#[inline(always)]
fn load<T: Pod, L: Pod>(values: [T; BATCH]) -> L {
    pod_read_unaligned(&bytes_of(&values)[..size_of::<L>()])
}

#[inline(always)]
fn store<L: Lanes>(lanes: L) -> [Float32; BATCH] {
    let mut values = [Float32::ZERO; BATCH];
    bytes_of_mut(&mut values)[..size_of::<L>()].copy_from_slice(bytes_of(&lanes));
    values
}

/// A sum that does not depend on the order of its terms. Adding a term to `bias`, which is one and a
/// half times a power of two, leaves it in the low bits as a fixed-point number.
#[derive(Clone, Copy)]
struct Tally<L: Lanes> {
    bits: [L::Integers; 2],
    bias: Float32,
}

impl<L: Lanes> Tally<L> {
    /// For terms within a third of `bias`.
    #[inline(always)]
    fn new(bias: Float32) -> Self {
        Self { bits: [L::Integers::splat(0); 2], bias }
    }

    #[inline(always)]
    fn add(&mut self, term: Flat<L>) {
        self.bits[0] = self.bits[0].wrapping_add(cast(term.x + L::splat(self.bias)));
        self.bits[1] = self.bits[1].wrapping_add(cast(term.z + L::splat(self.bias)));
    }

    #[inline(always)]
    fn total(self, terms: usize) -> Flat<L> {
        let biases = L::Integers::splat(self.bias.to_bits().wrapping_mul(terms as u32) as i32);
        let (x, z) = (self.bits[0].wrapping_sub(biases), self.bits[1].wrapping_sub(biases));
        Flat::new(L::from_integers(x), L::from_integers(z))
            * L::splat(self.bias / float(12_582_912.0))
    }
}

/// The bias for sums of velocities, which resolves 0.06 mm/s.
const VELOCITIES: Float32 = float(768.0);
/// The bias for sums of distances, which resolves a raw unit.
const DISTANCES: Float32 = float(12.0);

/// The agents in the lanes. Spare lanes repeat the last.
struct Own<L: Lanes> {
    at: [L::Integers; 3],
    radius: L,
    height: L,
    intent: Flat<L>,
    velocity: Flat<L>,
    preferred: Flat<L>,
    heading: Flat<L>,
    sight: L,
    pace: L,
    /// The most that it walks in this frame.
    step: L,
}

impl<L: Lanes> Own<L> {
    #[inline(always)]
    fn new(walkers: &[Walker], profiles: &[Profile], pulse: &Pulse) -> Self {
        macro_rules! each {
            (|$walker:ident| $value:expr) => {{
                let mut values = [Default::default(); BATCH];
                for (lane, value) in values.iter_mut().enumerate().take(L::WIDTH) {
                    let $walker = &walkers[lane.min(walkers.len() - 1)];
                    *value = $value;
                }
                load(values)
            }};
            ($field:ident) => {
                Flat::<L>::new(each!(|it| it.$field.x), each!(|it| it.$field.z))
            };
        }
        let (velocity, pace): (_, L) =
            (each!(velocity), each!(|it| profiles[it.slot as usize].pace()));
        Self {
            at: [each!(|it| it.at[0]), each!(|it| it.at[1]), each!(|it| it.at[2])],
            radius: each!(|it| it.radius),
            height: each!(|it| it.height),
            intent: each!(intent),
            velocity,
            preferred: each!(preferred),
            heading: each!(heading),
            sight: each!(|it| it.sight),
            pace,
            step: (velocity.length().max(pace) * L::splat(pulse.frame)).min(L::splat(LONGEST_MOVE)),
        }
    }

    /// The way to another agent, and whether the two share any height.
    #[inline(always)]
    fn way_to(&self, other: &Walker) -> (Flat<L>, L::Mask) {
        let x = L::from_integers(L::Integers::splat(other.at[0]).wrapping_sub(self.at[0]));
        let y = L::from_integers(L::Integers::splat(other.at[1]).wrapping_sub(self.at[1]));
        let z = L::from_integers(L::Integers::splat(other.at[2]).wrapping_sub(self.at[2]));
        let (way, rise) = (Flat::new(x, z) * L::splat(UNIT_PER_RAW), y * L::splat(UNIT_PER_RAW));
        (way, rise.less(self.height) & (-rise).less(L::splat(other.height)))
    }

    /// The distance within which an agent is close, given the sum of the two radii.
    #[inline(always)]
    fn closeness(&self, radii: L) -> L {
        radii * L::splat(float(1.0) + CLOSE) + (self.step + self.step)
    }
}

impl Kernel for Job<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self) {
        for first in self.batch.clone().step_by(L::WIDTH) {
            let places = first..self.batch.end.min(first + L::WIDTH);
            let own = Own::<L>::new(&self.grid.walkers[places.clone()], self.profiles, self.pulse);
            let (sidestep, close) = self.look_ahead(&own, places.clone());
            self.give_way(&own, places, sidestep, close);
        }
    }
}

impl Job<'_> {
    /// Returns the change of velocity that avoids those in sight, and how many agents it has listed
    /// as close to any lane.
    #[inline(always)]
    fn look_ahead<L: Lanes>(&mut self, own: &Own<L>, places: Range<usize>) -> (Flat<L>, usize) {
        let (Steering { runs, close, .. }, grid) = (&mut *self.steering, self.grid);
        let (first, last) = (&grid.walkers[places.start], &grid.walkers[places.end - 1]);
        let reach = own.sight.max(own.closeness(own.radius + L::splat(grid.widest)));
        let reach = store(reach).into_iter().fold(Float32::ZERO, Float32::max);
        grid.around([first.cell, last.cell], reach, runs);
        let candidates = runs.iter().map(|run| run.len()).sum();
        if close.len() < candidates {
            close.resize(candidates, 0);
        }
        let close = &mut close[..];

        let (zero, one) = (L::zero(), L::of(1.0));
        let per_sight = one / (own.sight * own.sight);
        let (mut sum, mut terms, mut count) = (Tally::<L>::new(VELOCITIES), 0, 0);
        let here = grid.regions.get(places.start);
        for run in runs.iter() {
            let others = &grid.walkers[run.start as usize..run.end as usize];
            for (place, other) in run.clone().zip(others) {
                if here.is_some_and(|here| !here.adjoins(&grid.regions[place as usize])) {
                    continue;
                }
                let (way, level) = own.way_to(other);
                let (square, radii) = (way.dot(way), own.radius + L::splat(other.radius));
                let closeness = own.closeness(radii);
                close[count] = place;
                count += usize::from((level & square.less(closeness * closeness)).any());

                // These three lengths are all scaled by the closing speed, which saves a division.
                let closing = own.intent - Flat::splat(other.intent);
                let speed_squared = closing.dot(closing) + L::of(1e-12);
                let (ahead, breadth) = (way.dot(closing).max(zero), radii * speed_squared.sqrt());
                let aside = way.z * closing.x - way.x * closing.z - breadth * L::splat(KEEP_RIGHT);
                let lacking = (breadth * L::splat(BERTH) - aside.abs()).max(zero);
                let fade = L::select(level, (one - square * per_sight).max(zero), zero);
                // The share of the closing speed to turn aside is what it lacks over how far ahead
                // they meet. That is eased to nothing for one that is already abreast.
                let turn =
                    lacking * (fade * ahead / (ahead * ahead + radii * radii * speed_squared));
                sum.add(closing.right() * L::select(aside.less(zero), turn, -turn));
                terms += 1;
            }
        }
        (sum.total(terms) * L::splat(URGENCY), count)
    }

    /// Heeds the close neighbours, and writes the wishes.
    #[inline(always)]
    fn give_way<L: Lanes>(
        &mut self,
        own: &Own<L>,
        places: Range<usize>,
        sidestep: Flat<L>,
        count: usize,
    ) {
        let (Steering { wishes, close, .. }, grid) = (&mut *self.steering, self.grid);
        let wishes = &mut wishes[places.start - self.batch.start..][..places.len()];
        wishes.iter_mut().for_each(|wish| wish.fences.clear());
        let (zero, half, one) = (L::zero(), L::of(0.5), L::of(1.0));
        let used = (1u32 << places.len()) - 1;
        let mut numbers = [0; BATCH];
        (0..BATCH).for_each(|lane| numbers[lane] = (places.start + lane) as i32);
        let numbers: L::Integers = load(numbers);
        let walks = half.less(own.heading.dot(own.heading));

        let (mut yielding, mut shove) = (Tally::<L>::new(VELOCITIES), Tally::<L>::new(DISTANCES));
        let (mut overlaps, mut crowded) = (zero, 0);
        for &place in &close[..count] {
            let other = &grid.walkers[place as usize];
            let (way, level) = own.way_to(other);
            let (square, radii) = (way.dot(way), own.radius + L::splat(other.radius));
            let apart = L::from_integers(numbers.wrapping_sub(L::Integers::splat(place as i32)));
            let closeness = own.closeness(radii);
            let near = level & square.less(closeness * closeness) & zero.less(apart.abs());
            let distance = square.sqrt();
            let mut normal = way * (one / distance.max(L::of(1e-9)));
            let together = near & square.less_equal(zero);
            if together.any() {
                let [x, z] = partings(&grid.walkers[places.clone()], self.profiles);
                normal = Flat::select(together, Flat::new(load(x), load(z)), normal);
            }
            let gap = distance - radii;

            // Who goes first is settled along the way that they share, turned a little so that of
            // two who are abreast it is the one on the right.
            let heading = Flat::<L>::splat(other.heading);
            let other_walks = half.less(heading.dot(heading));
            let shared = own.heading + heading;
            let behind = normal.dot(shared + shared.right() * L::of(0.1));
            let alike = own.heading.dot(heading);
            let share = (half + behind * L::of(4.0)).clamp(zero, one)
                * (one + alike.max(zero) * L::splat(DEFERENCE));
            let share = L::select(walks, L::select(other_walks, share, L::splat(COURTESY)), one);
            let space =
                radii * L::select(walks | other_walks, L::splat(SPACE), L::splat(ELBOW_ROOM));
            let allowed = own.pace * (gap - space) / (radii * L::splat(CLOSE - SPACE));
            let coming = Flat::select(
                walks | !other_walks,
                Flat::splat(other.velocity),
                Flat::splat(other.intent),
            );
            let excess = ((own.preferred - coming).dot(normal) - allowed).clamp(zero, L::of(100.0));
            let away = normal.right() * (-alike).max(zero) - normal;
            yielding.add(away * L::select(near, excess * share, zero));

            let depth = L::select(near, (-gap - L::splat(SLOP)).clamp(zero, one), zero);
            shove.add(normal * -depth);
            overlaps += L::select(zero.less(depth), one, zero);

            crowded |= near.bits();
            let mut fenced = (near & gap.less(own.step + own.step)).bits() & used;
            if fenced != 0 {
                let (x, z) = (store(normal.x), store(normal.z));
                // Those who are pressed together can move off together.
                let retreat = Flat::splat(other.velocity).dot(normal).max(zero);
                let pressed = gap.less(-L::splat(SLOP + SLOP));
                let limit = store(L::select(
                    pressed,
                    retreat * L::splat(self.pulse.frame),
                    gap.max(zero) * half,
                ));
                while fenced != 0 {
                    let lane = fenced.trailing_zeros() as usize;
                    let normal = Flat::new(x[lane], z[lane]);
                    wishes[lane].fences.push(Fence { normal, limit: limit[lane] });
                    fenced &= fenced - 1;
                }
            }
        }

        let sidestep = Flat::select(walks, sidestep, Flat::zero());
        let wanted = (own.preferred + sidestep + yielding.total(count)).capped(own.pace);
        let velocity = own.velocity + (wanted - own.velocity) * L::splat(self.pulse.response);
        // Each of two takes half, and one that is hemmed in takes less, or the crowd would shake.
        let shove = (shove.total(count) * (one / overlaps.max(L::of(2.0))))
            .capped(L::splat(PARTING_SPEED * self.pulse.frame));
        let wanted = [store(wanted.x), store(wanted.z)];
        let velocity = [store(velocity.x), store(velocity.z)];
        let shove = [store(shove.x), store(shove.z)];
        for (lane, wish) in wishes.iter_mut().enumerate() {
            wish.wanted = Flat::new(wanted[0][lane], wanted[1][lane]);
            wish.velocity = Flat::new(velocity[0][lane], velocity[1][lane]);
            wish.shove = Flat::new(shove[0][lane], shove[1][lane]);
            wish.crowded = crowded >> lane & 1 == 1;
        }
    }
}

/// For each agent, the x and the z of the direction in which it takes a coincident one to lie.
#[cold]
fn partings(walkers: &[Walker], profiles: &[Profile]) -> [[Float32; BATCH]; 2] {
    let mut parts = [[Float32::ZERO; BATCH]; 2];
    for (lane, walker) in walkers.iter().enumerate() {
        Flat { x: parts[0][lane], z: parts[1][lane] } = parting(profiles[walker.slot as usize].id);
    }
    parts
}
