//! One tree of the [`Index`](super::Index), with an origin and a unit that suit its shapes.

use std::array::from_fn;

use isostep_kernels::tree::{CoarseBox, FAN, Tree};
use isostep_math::{Aabb, Offset, Position};

use super::path::Path;

/// So few shapes cost little however badly they are placed.
pub(super) const SMALL: usize = 32;

/// The finest unit is 2^10 raw units, about a millimetre.
const FINEST_BITS: u32 = 10;
/// A new tree's coordinates are under 2^30, which leaves room for its pens.
const COORDINATE_BITS: u32 = 30;
/// A shape this many times the usual size would swell every node above it.
const OVERSIZE: i64 = 16;
/// From farther off than this, 16 km, a path is brought near before it is rounded to floats.
const FAR: i64 = 1 << 34;
/// How many shapes are looked at to learn what is usual.
const SAMPLES: usize = 15;

/// How far outside the box of a shape of this size a hit on it may be reported: a millimetre, and
/// four millionths of the size.
#[inline]
fn tolerance(size: i64) -> i64 {
    (1 << 10) + (size >> 18)
}

#[inline]
fn longest(offset: Offset) -> i64 {
    let [x, y, z] = offset.raw();
    x.abs().max(y.abs()).max(z.abs())
}

fn median<T: Ord + Copy>(slots: &[u32], value: impl Fn(usize) -> T) -> T {
    // Strides by the golden ratio do not fall in step with shapes that were added in a pattern.
    let pick = |sample: usize| (sample as u64 * 0x9e37_79b9 % (1 << 32) * slots.len() as u64) >> 32;
    let mut samples: [T; SAMPLES] = from_fn(|sample| value(slots[pick(sample) as usize] as usize));
    *samples.select_nth_unstable(SAMPLES / 2).1
}

/// The centre of a shape that is most likely among the crowd.
fn pivot(slots: &[u32], boxes: &[Aabb]) -> Position {
    Position::from_raw(median(slots, |slot| boxes[slot].center().raw()))
}

/// How far a box reaches from a point along any axis.
#[inline]
fn reach(bounds: &Aabb, from: Position) -> i64 {
    longest(bounds.min - from).max(longest(bounds.max - from))
}

/// Moves to the front the shapes that make a good tree together, and counts them. The rest are
/// oversized, or so distant that they would coarsen the unit.
pub(super) fn take_alike(slots: &mut [u32], boxes: &[Aabb]) -> usize {
    if slots.len() <= SMALL {
        return slots.len();
    }
    let centre = pivot(slots, boxes);
    let largest = OVERSIZE * median(slots, |slot| longest(boxes[slot].size()));
    let mut count = 0;
    for index in 0..slots.len() {
        let bounds = &boxes[slots[index] as usize];
        let near = reach(bounds, centre) >> (FINEST_BITS + COORDINATE_BITS) == 0;
        if near && longest(bounds.size()) <= largest {
            slots.swap(count, index);
            count += 1;
        }
    }
    if count > SMALL { count } else { slots.len() }
}

/// Coordinates in units of `2^bits` raw units from an anchor.
#[derive(Clone, Copy)]
struct Grid {
    anchor: Position,
    bits: u32,
}

impl Grid {
    /// Rounded down.
    #[inline]
    fn cell(&self, from_anchor: Offset) -> [i64; 3] {
        from_anchor.raw().map(|raw| raw >> self.bits)
    }

    /// Rounded up. A negative distance stays negative.
    #[inline]
    fn span(&self, raw: i64) -> i64 {
        if raw < 0 { raw } else { (raw >> self.bits) + 1 }
    }

    /// It is a cell wider on each side, because searches start from a whole cell. A box beyond the
    /// grid ends at its edge, which no pen reaches.
    #[inline]
    fn cover(&self, bounds: &Aabb) -> CoarseBox {
        const EDGE: i64 = CoarseBox::LIMIT as i64;
        let margin = self.span(tolerance(longest(bounds.size())));
        let corner = |corner: Position, margin: i64| {
            self.cell(corner - self.anchor).map(|cell| (cell + margin).clamp(-EDGE, EDGE) as i32)
        };
        CoarseBox { min: corner(bounds.min, -margin - 1), max: corner(bounds.max, margin + 1) }
    }
}

pub(super) struct Grove {
    tree: Tree,
    grid: Grid,
    /// For each of the lowest nodes, the box within which its shapes may move: the node as it was
    /// built, and a third more on each side.
    pens: Vec<CoarseBox>,
    /// The raw radius of a ball around the anchor that holds every pen.
    radius: i64,
    count: usize,
}

impl Grove {
    /// A tree of one or more shapes.
    pub fn new(slots: &[u32], boxes: &[Aabb]) -> Self {
        let anchor = pivot(slots, boxes);
        let reach =
            slots.iter().map(|&slot| reach(&boxes[slot as usize], anchor)).fold(1, i64::max);
        let bits = (reach.ilog2() + 1).saturating_sub(COORDINATE_BITS).max(FINEST_BITS);
        let (grid, mut tree) = (Grid { anchor, bits }, Tree::default());
        tree.rebuild(slots, |slot| grid.cover(&boxes[slot as usize]));
        let pen = |CoarseBox { min, max }| {
            let side = (0..3).map(|axis| max[axis].abs_diff(min[axis])).fold(0, u32::max);
            let room = (side / 3) as i32;
            CoarseBox { min: min.map(|low| low - room), max: max.map(|high| high + room) }
        };
        let pens: Vec<_> = tree.lowest_nodes().map(pen).collect();
        let corners = pens.iter().flat_map(|pen| [pen.min, pen.max]).flatten();
        let radius = (2 * i64::from(corners.map(i32::abs).fold(0, i32::max))) << bits;
        Self { tree, grid, pens, radius, count: slots.len() }
    }

    /// The shapes that are still in it.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Whether most of its leaves are empty.
    pub fn is_sparse(&self) -> bool {
        2 * self.count < self.tree.len()
    }

    /// Each leaf and the slot that it was built for.
    pub fn leaves(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..).zip(self.tree.items())
    }

    #[cfg(test)]
    pub fn anchor(&self) -> Position {
        self.grid.anchor
    }

    /// Gives a leaf a new box and returns true, unless that is outside its pen.
    #[inline]
    pub fn keep(&mut self, leaf: u32, bounds: &Aabb) -> bool {
        let cover = self.grid.cover(bounds);
        let inside = self.pens[leaf as usize / FAN].contains(&cover);
        if inside {
            self.tree.set(leaf as usize, &cover);
        }
        inside
    }

    pub fn remove(&mut self, leaf: u32) {
        self.tree.set(leaf as usize, &CoarseBox::EMPTY);
        self.count -= 1;
    }

    pub fn refit(&mut self) {
        self.tree.refit();
    }

    /// See [`Index::along`](super::Index::along). `limit` follows what `visit` returns.
    #[inline]
    pub fn along(
        &self,
        path: &Path,
        grow: Offset,
        limit: &mut i64,
        mut visit: impl FnMut(u32) -> i64,
    ) {
        let (grid, size) = (self.grid, longest(grow));
        let (mut start, mut skipped) = (path.origin - grid.anchor, 0);
        if longest(start) > FAR {
            (start, skipped) = path.approach(start, self.radius + 2 * (size + tolerance(size)));
        }
        let grow = if size == 0 {
            [0; 3]
        } else {
            grow.raw().map(|half| grid.span(half + tolerance(2 * size)) as i32)
        };
        self.tree.cast(grid.cell(start), path.heading, grow, grid.span(*limit - skipped), |slot| {
            *limit = visit(slot);
            grid.span(*limit - skipped)
        });
    }

    /// Visits at least the shapes whose boxes overlap `bounds`.
    #[inline]
    pub fn overlapping(&self, bounds: &Aabb, visit: impl FnMut(u32)) {
        self.tree.query(&self.grid.cover(bounds), visit);
    }

    /// See [`Index::around`](super::Index::around).
    #[inline]
    pub fn around(&self, point: Position, limit: &mut i64, mut visit: impl FnMut(u32) -> i64) {
        let grid = self.grid;
        self.tree.nearest(grid.cell(point - grid.anchor), grid.span(*limit), |slot| {
            *limit = visit(slot);
            grid.span(*limit)
        });
    }
}
