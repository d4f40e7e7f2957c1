//! Which characters can meet in a frame, and an order in which they move in parallel and still
//! block each other exactly.
//!
//! Neighbours get different colours, greedily in the order of their ids, and the colours move one
//! after another. So each character sweeps against neighbours that stand still, before or after
//! their own moves, just as if all had moved one at a time.

use isostep_kernels::character::{Capsule, flat};
use isostep_kernels::convert::{float, offset_vector};
use isostep_math::lanes::Vec3;
use isostep_math::{Angle, Float32, Offset, Position};
use isostep_schedule::{Outputs, ScatterPlan};

use crate::{BodyId, Filter};

/// What the others need to know of a character while they all move.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub id: BodyId,
    /// The slot of its capsule, and the filter.
    pub shape: (u32, Filter),
    pub capsule: Capsule,
    /// Its centre when the frame began, and now.
    pub start: Position,
    pub centre: Position,
    /// How far its ground moves it, unless that has left it behind.
    pub shift: Option<Offset>,
    /// How far that turns it.
    pub yaw: Angle,
    /// It is still to be carried, in its own turn.
    pub waits: bool,
    /// The farthest that it goes across, and up or down.
    pub reach: [Float32; 2],
}

impl Default for Member {
    fn default() -> Self {
        let (zero, origin) = (Float32::ZERO, Position::ORIGIN);
        Self {
            id: BodyId::default(),
            shape: (0, Filter::default()),
            capsule: Capsule { radius: zero, half: zero, skin: zero },
            start: origin,
            centre: origin,
            shift: None,
            yaw: Angle::ZERO,
            waits: false,
            reach: [zero; 2],
        }
    }
}

impl Member {
    /// Whether they can touch in this frame.
    #[inline]
    pub fn can_meet(&self, other: &Self) -> bool {
        let apart = offset_vector(other.start - self.start);
        let size = self.capsule.extents() + other.capsule.extents();
        flat(apart).length() <= size.x + (self.reach[0] + other.reach[0])
            && apart.y.abs() <= size.y + (self.reach[1] + other.reach[1])
            && self.shape.1.allows(other.shape.1)
    }

    /// The gap between them, if the second's centre is `apart` from the first's.
    fn gap(&self, other: &Self, apart: Offset) -> Float32 {
        let (apart, own, other) = (offset_vector(apart), &self.capsule, &other.capsule);
        let y = (apart.y.abs() - (own.half + other.half)).max(Float32::ZERO);
        Vec3 { y, ..apart }.length() - (own.radius + other.radius)
    }

    /// Whether being carried has brought them too close.
    fn collides(&self, other: &Self) -> bool {
        /// Covers the rounding of a turn, in metres.
        const ROUNDING: Float32 = float(1e-5);
        let least = self.capsule.skin.min(other.capsule.skin) * float(0.5);
        self.gap(other, other.centre - self.centre)
            < least.min(self.gap(other, other.start - self.start) - ROUNDING)
    }
}

/// Its columns are by place.
#[derive(Default)]
pub(super) struct Crowd {
    /// Each pair that can meet, once.
    pub pairs: Outputs<Vec<[u32; 2]>>,
    /// Where each one's neighbours end, and the next one's begin.
    ends: Vec<usize>,
    neighbours: Vec<u32>,
    colours: Vec<u32>,
    /// By colour, the last character to have found it taken.
    taken: Vec<u32>,
    lists: [Vec<u32>; 2],
}

impl Crowd {
    /// In no defined order.
    #[inline]
    pub fn neighbours(&self, place: usize) -> &[u32] {
        &self.neighbours
            [place.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[place]]
    }

    /// Sorts the pairs into a list for each of `count` characters.
    pub fn link(&mut self, count: usize) {
        self.ends.clear();
        self.ends.resize(count, 0);
        self.pairs.iter().flatten().flatten().for_each(|&place| self.ends[place as usize] += 1);
        let mut total = 0;
        for end in &mut self.ends {
            total += std::mem::replace(end, total);
        }
        self.neighbours.resize(total, 0);
        for &[first, second] in self.pairs.iter().flatten() {
            for (own, other) in [(first, second), (second, first)] {
                self.neighbours[self.ends[own as usize]] = other;
                self.ends[own as usize] += 1;
            }
        }
    }

    /// All were carried at once, each blind to the others. Those who then collide go back to be
    /// carried in their own turns, and so do those with whom that makes them collide.
    pub fn recall(&mut self, members: &mut [Member]) {
        let [mut suspects, mut recalled] = std::mem::take(&mut self.lists);
        let moved = |member: &Member| member.centre != member.start;
        suspects.clear();
        suspects.extend(
            (0..).zip(&*members).filter(|(_, member)| moved(member)).map(|(place, _)| place),
        );
        while !suspects.is_empty() {
            recalled.clear();
            recalled.extend(suspects.iter().filter(|&&place| {
                let mut others = self.neighbours(place as usize).iter();
                others.any(|&other| members[place as usize].collides(&members[other as usize]))
            }));
            for &place in &recalled {
                let member = &mut members[place as usize];
                (member.centre, member.waits) = (member.start, true);
            }
            suspects.clear();
            let near = recalled.iter().flat_map(|&place| self.neighbours(place as usize));
            suspects.extend(near.filter(|&&other| moved(&members[other as usize])));
            suspects.sort_unstable();
            suspects.dedup();
        }
        self.lists = [suspects, recalled];
    }

    /// Lays out a phase for each colour, given the places by rising id, and counts them.
    pub fn colour(&mut self, order: &[u32], phases: &mut ScatterPlan) -> usize {
        let (mut colours, mut taken) =
            (std::mem::take(&mut self.colours), std::mem::take(&mut self.taken));
        colours.clear();
        colours.resize(order.len(), u32::MAX);
        taken.clear();
        for &place in order {
            for &other in self.neighbours(place as usize) {
                if let Some(mark) = taken.get_mut(colours[other as usize] as usize) {
                    *mark = place;
                }
            }
            let free = taken.iter().position(|&mark| mark != place).unwrap_or(taken.len());
            if free == taken.len() {
                taken.push(place);
            }
            colours[place as usize] = free as u32;
        }
        phases.clear();
        for colour in 0..taken.len() as u32 {
            phases.push_phase(
                (0..).zip(&colours).filter(|&(_, &own)| own == colour).map(|(place, _)| place),
            );
        }
        (self.colours, self.taken) = (colours, taken);
        self.taken.len()
    }
}
