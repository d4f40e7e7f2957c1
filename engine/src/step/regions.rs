//! Cutting the large islands into regions of space, with about as many contacts in each.
//!
//! Bodies, and the contacts of each colour, are laid out region by region. A thread keeps its share
//! of each loop, so it meets mostly the same bodies, which stay in its core's cache.

use isostep_math::Position;

/// More would leave too many batches with mixed layouts.
pub(super) const MOST_REGIONS: usize = 4;
/// How many contacts show where they all lie.
pub(super) const SAMPLES: usize = 128;

/// A tree of planes, each an axis and a raw coordinate. The children of `i` are `2i` and `2i + 1`.
#[derive(Clone, Copy)]
pub(super) struct Regions {
    count: usize,
    planes: [(usize, i64); MOST_REGIONS],
}

impl Regions {
    /// At most one for each thread, from up to [`SAMPLES`] positions. One thread reads none.
    pub fn new(threads: usize, samples: impl Iterator<Item = Position>) -> Self {
        let count = 1 << threads.clamp(1, MOST_REGIONS).ilog2();
        let mut regions = Self { count, planes: [(0, 0); MOST_REGIONS] };
        if count > 1 {
            let mut points = [[0; 3]; SAMPLES];
            let len = points.iter_mut().zip(samples).map(|(point, at)| *point = at.raw()).count();
            regions.cut(1, &mut points[..len]);
        }
        regions
    }

    fn cut(&mut self, plane: usize, points: &mut [[i64; 3]]) {
        if plane >= self.count || points.is_empty() {
            return;
        }
        // Between quartiles, so that strays do not choose the axis.
        let (len, mut widest) = (points.len(), (0, 0));
        for axis in 0..3 {
            let mut at = |rank: usize| select(points, axis, rank);
            widest = widest.max((at(3 * len / 4) - at(len / 4), axis));
        }
        self.planes[plane] = (widest.1, select(points, widest.1, len / 2));
        let (low, high) = points.split_at_mut(len / 2);
        self.cut(2 * plane, low);
        self.cut(2 * plane + 1, high);
    }

    pub fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn of(&self, position: &Position) -> usize {
        let mut plane = 1;
        while plane < self.count {
            let (axis, at) = self.planes[plane];
            plane = 2 * plane + usize::from(position.raw()[axis] >= at);
        }
        plane - self.count
    }
}

fn select(points: &mut [[i64; 3]], axis: usize, rank: usize) -> i64 {
    points.select_nth_unstable_by_key(rank, |point| point[axis]).1[axis]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flat_grid_is_cut_into_halves_or_quarters() {
        let grid = || (0..128).map(|at| Position::from_raw([at % 8 * 3, at % 2, at / 8 * 2]));
        for (threads, sides) in [(1, [8, 16]), (3, [8, 8]), (64, [4, 8])] {
            let regions = Regions::new(threads, grid());
            for (at, position) in grid().enumerate() {
                let expected = at / 8 / sides[1] * (8 / sides[0]) + at % 8 / sides[0];
                assert_eq!(regions.of(&position), expected, "{threads} threads, point {at}");
            }
        }
        assert!(Regions::new(4, grid().take(0)).of(&Position::from_raw([1; 3])) < 4);
    }
}
