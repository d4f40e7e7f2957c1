//! Constraints on particles, sorted into phases in which none shares a particle.
//!
//! The phases decide the result, and follow from the constraints' order alone.

use std::ops::Range;

use isostep_kernels::particle::BATCH;
use isostep_schedule::ScatterPlan;

/// Grains of no mass after a set's own, for the idle lanes of a phase's last batch.
pub(crate) const SPARE_GRAINS: usize = 4 * BATCH;

#[derive(Default)]
pub(crate) struct Phases {
    /// For each phase, the particles of each of its constraints in turn.
    pub scatter: ScatterPlan,
    /// The constraint in each lane, if there is one.
    pub lanes: Vec<u32>,
    /// Each phase's lanes, which are whole batches, and how many particles its constraints have.
    pub spans: Vec<(Range<usize>, usize)>,
    /// By particle: the first 64 colours that it has, and the next that it may have beyond them.
    taken: Vec<(u64, u32)>,
    /// By constraint: four times its colour, plus one less than its arity.
    keys: Vec<u32>,
    next: Vec<usize>,
}

impl Phases {
    /// Marks an idle lane.
    pub const IDLE: u32 = u32::MAX;

    /// Sorts `constraints`, whose particles are all below `spare`, the first spare grain.
    pub fn arrange<T>(&mut self, constraints: &[T], members: impl Fn(&T) -> &[u32], spare: usize) {
        self.scatter.clear();
        self.lanes.clear();
        self.spans.clear();
        if constraints.is_empty() {
            return;
        }
        self.colour(constraints.iter().map(&members), spare);
        for (key, next) in self.next.iter_mut().enumerate().filter(|(_, count)| **count > 0) {
            let start = self.lanes.len();
            self.lanes
                .resize(start + std::mem::replace(next, start).next_multiple_of(BATCH), Self::IDLE);
            self.spans.push((start..self.lanes.len(), key % 4 + 1));
        }
        for (index, &key) in (0..).zip(&self.keys) {
            self.lanes[self.next[key as usize]] = index;
            self.next[key as usize] += 1;
        }
        let spares: [u32; SPARE_GRAINS] = std::array::from_fn(|index| (spare + index) as u32);
        for (span, arity) in &self.spans {
            let each =
                self.lanes[span.clone()].iter().enumerate().flat_map(
                    |(lane, &index)| match index {
                        Self::IDLE => &spares[lane % BATCH * 4..][..*arity],
                        _ => members(&constraints[index as usize]),
                    },
                );
            self.scatter.push_phase(each.copied());
        }
    }

    /// Gives each constraint the first colour that is free on its particles, and counts the keys.
    fn colour<'a>(&mut self, constraints: impl Iterator<Item = &'a [u32]>, particles: usize) {
        self.taken.clear();
        self.taken.resize(particles, (0, u64::BITS));
        self.keys.clear();
        self.next.clear();
        for members in constraints {
            let of = |&member: &u32| self.taken[member as usize];
            let (taken, beyond) =
                members.iter().map(of).fold((0, 0), |all, own| (all.0 | own.0, own.1.max(all.1)));
            let colour = if taken == u64::MAX { beyond } else { taken.trailing_ones() };
            for &member in members {
                match 1_u64.checked_shl(colour) {
                    Some(bit) => self.taken[member as usize].0 |= bit,
                    None => self.taken[member as usize].1 = colour + 1,
                }
            }
            let key = 4 * colour as usize + members.len() - 1;
            if self.next.len() <= key {
                self.next.resize(key + 1, 0);
            }
            self.next[key] += 1;
            self.keys.push(key as u32);
        }
    }

    /// Gives back the working memory of phases that will last.
    pub fn kept(self) -> Self {
        Self { taken: Vec::new(), keys: Vec::new(), next: Vec::new(), ..self }
    }
}
