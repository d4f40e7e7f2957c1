//! Searches of the tree that take nearer children first: along a ray, and around a point.
//!
//! The eight children of a node are measured at once in floats, always a little short. Each
//! distance becomes an integer key that ends in the child's number, so picking the nearest takes a
//! minimum and no branch.

use std::array::from_fn;

use bytemuck::{cast, cast_ref, cast_slice, cast_slice_mut, pod_read_unaligned};
use isostep_math::Float32;
use isostep_math::lanes::{Backend, Kernel, Lanes, Vec3, dispatch, prefetch};
use wide::i32x4;

use super::{DEPTH, FAN, Node, Tree};
use crate::convert::float;

/// The share by which a distance is understated. It covers a dozen roundings, among them that of a
/// direction which was converted from fixed point.
const SLACK: Float32 = float(1.0 / 1_048_576.0);
/// The share of its coordinate by which a start is widened, to cover the rounding of that
/// coordinate and of the faces near it.
const START_ROUNDING: Float32 = float(1.0 / 2_097_152.0);
/// Boxes are grown by at least this many units, so that a ray in a face is strictly inside.
const LEAST_PADDING: Float32 = float(0.25);
/// A smaller component of a direction is taken as this, so that its inverse is finite. Over the
/// longest ray it drifts by less than the padding.
const LEAST_SLOPE: Float32 = float(1e-21);

/// The key of a child that was missed, is empty or has been taken. It exceeds every limit's.
const NEVER: i32 = i32::MAX;
const CHILD_BITS: i32 = FAN as i32 - 1;

impl Tree {
    /// Visits every item whose box, grown by `grow` on each side, a ray meets within `limit`, the
    /// nearer ones first as far as that is cheap. All is in the tree's units, and `direction` is a
    /// unit vector. `visit` returns the limit from then on; a negative one ends the search. It errs
    /// only by visiting too many: those within a unit, plus a few millionths of the coordinates.
    #[inline]
    pub fn cast(
        &self,
        origin: [i64; 3],
        direction: Vec3,
        grow: [i32; 3],
        limit: i64,
        mut visit: impl FnMut(u32) -> i64,
    ) {
        self.along(&Slabs::new(origin, direction, grow), limit, &mut visit);
    }

    /// As [`cast`](Self::cast), for the items whose boxes are within `limit` of a point.
    #[inline]
    pub fn nearest(&self, point: [i64; 3], limit: i64, mut visit: impl FnMut(u32) -> i64) {
        self.around(&Ball::new(point), limit, &mut visit);
    }

    // These two are not generic, so each search is compiled once whoever calls it.
    fn along(&self, gauge: &Slabs, limit: i64, visit: &mut dyn FnMut(u32) -> i64) {
        dispatch(Backend::widest(), Search { tree: self, gauge, limit, visit });
    }

    fn around(&self, gauge: &Ball, limit: i64, visit: &mut dyn FnMut(u32) -> i64) {
        dispatch(Backend::widest(), Search { tree: self, gauge, limit, visit });
    }
}

/// A way to measure how far off boxes are.
trait Gauge {
    /// A lower bound, at least `+0`, for the children from `first` on. Infinite for a miss.
    fn measure<L: Lanes>(&self, node: &Node, first: usize) -> L;

    /// A distance as it would be measured.
    fn scale(distance: Float32) -> Float32;
}

/// One face of the children from `first` on. Faces 0 to 2 are the low ones, and 3 to 5 the high.
#[inline(always)]
fn face<L: Lanes>(node: &Node, face: usize, first: usize) -> L {
    let faces: &[[i32; FAN]; 6] = cast_ref(node);
    let mut floats = [Float32::ZERO; FAN];
    for (float, &whole) in floats.iter_mut().zip(&faces[face]) {
        *float = Float32::from_i32(whole);
    }
    pod_read_unaligned(cast_slice(&floats[first..first + L::WIDTH]))
}

#[inline(always)]
fn padding(start: Float32, grow: Float32) -> Float32 {
    grow + ((start.abs() + grow) * START_ROUNDING + LEAST_PADDING)
}

/// A ray against the faces of one side of an axis: it crosses one at `(face - start) × rate`.
#[derive(Clone, Copy)]
struct Crossing {
    face: usize,
    start: Float32,
    rate: Float32,
}

impl Crossing {
    #[inline(always)]
    fn at<L: Lanes>(&self, node: &Node, first: usize) -> L {
        (face::<L>(node, self.face, first) - L::splat(self.start)) * L::splat(self.rate)
    }
}

/// For each axis, where a ray enters and where it leaves.
struct Slabs([[Crossing; 2]; 3]);

impl Slabs {
    #[inline]
    fn new(origin: [i64; 3], direction: Vec3, grow: [i32; 3]) -> Self {
        let direction = direction.to_array();
        let slab = |axis: usize| {
            let start = Float32::from_i64(origin[axis]);
            // Signs are copied by bits, because a branch on them could not be predicted.
            let sign = direction[axis].to_bits() & (1 << 31);
            let signed = |value: Float32| Float32::from_bits(value.to_bits() ^ sign);
            let padding = signed(padding(start, Float32::from_i32(grow[axis])));
            let rate = signed(Float32::ONE / direction[axis].abs().max(LEAST_SLOPE));
            let flip = 3 * (sign >> 31) as usize;
            [
                Crossing { face: axis + flip, start: start + padding, rate: rate - rate * SLACK },
                Crossing {
                    face: axis + 3 - flip,
                    start: start - padding,
                    rate: rate + rate * SLACK,
                },
            ]
        };
        Self([slab(0), slab(1), slab(2)])
    }
}

impl Gauge for Slabs {
    #[inline(always)]
    fn measure<L: Lanes>(&self, node: &Node, first: usize) -> L {
        let [[x_in, x_out], [y_in, y_out], [z_in, z_out]] = &self.0;
        let enter = x_in.at::<L>(node, first).max(y_in.at(node, first));
        let enter = enter.max(z_in.at::<L>(node, first).max(L::zero()));
        let leave =
            x_out.at::<L>(node, first).min(y_out.at(node, first)).min(z_out.at(node, first));
        L::select(enter.less_equal(leave), enter, L::splat(Float32::INFINITY))
    }

    #[inline(always)]
    fn scale(distance: Float32) -> Float32 {
        distance
    }
}

/// For each axis, the ends of a short span that holds a point.
struct Ball([[Float32; 2]; 3]);

impl Ball {
    #[inline]
    fn new(point: [i64; 3]) -> Self {
        Self(point.map(Float32::from_i64).map(|start| {
            let padding = padding(start, Float32::ZERO);
            [start - padding, start + padding]
        }))
    }
}

impl Gauge for Ball {
    #[inline(always)]
    fn measure<L: Lanes>(&self, node: &Node, first: usize) -> L {
        let mut squared = L::zero();
        for (axis, &[low, high]) in self.0.iter().enumerate() {
            let above = face::<L>(node, axis, first) - L::splat(high);
            let below = L::splat(low) - face(node, axis + 3, first);
            let gap = above.max(below).max(L::zero());
            squared += gap * gap;
        }
        squared
    }

    #[inline(always)]
    fn scale(distance: Float32) -> Float32 {
        let longer = distance + distance * SLACK;
        longer * longer
    }
}

/// The children of one node that are still to be visited.
#[derive(Clone, Copy, Default)]
struct Waiting {
    keys: [i32; FAN],
    /// The least of the keys.
    next: i32,
    level: u32,
    /// The node's place in its level.
    index: u32,
}

impl Waiting {
    #[inline(always)]
    fn new<L: Lanes>(gauge: &impl Gauge, node: &Node, level: u32, index: u32) -> Self {
        let mut bits = [0_i32; FAN];
        for first in (0..FAN).step_by(L::WIDTH) {
            let measured = [gauge.measure::<L>(node, first)];
            cast_slice_mut::<_, u8>(&mut bits[first..first + L::WIDTH])
                .copy_from_slice(cast_slice(&measured));
        }
        // The bits of floats that are not negative rise with their values.
        let keys = from_fn(|child| {
            let empty = if node.min[0][child] > node.max[0][child] { NEVER } else { 0 };
            (bits[child] & !CHILD_BITS) | child as i32 | empty
        });
        Self { keys, next: least(keys), level, index }
    }

    /// Takes out the nearest child, and returns its place in the level below.
    #[inline(always)]
    fn take(&mut self) -> usize {
        let taken = self.next;
        for key in &mut self.keys {
            *key = if *key == taken { NEVER } else { *key };
        }
        self.next = least(self.keys);
        self.index as usize * FAN + (taken & CHILD_BITS) as usize
    }
}

/// By halves, because a fold compiles to a chain of eight dependent steps.
#[inline(always)]
fn least(keys: [i32; FAN]) -> i32 {
    let [low, high]: [i32x4; 2] = cast(keys);
    let [a, b, c, d] = low.min(high).to_array();
    a.min(c).min(b.min(d))
}

struct Search<'a, G> {
    tree: &'a Tree,
    gauge: &'a G,
    limit: i64,
    visit: &'a mut dyn FnMut(u32) -> i64,
}

impl<G: Gauge> Kernel for Search<'_, G> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { tree, gauge, limit, visit } = self;
        let Some(root) = tree.nodes.last().filter(|_| limit >= 0) else { return };
        let key = |limit: i64| G::scale(Float32::from_i64(limit)).to_bits() as i32 | CHILD_BITS;
        let mut farthest = key(limit);
        let (mut above, mut depth) = ([Waiting::default(); DEPTH], 0);
        let mut here = Waiting::new::<L>(gauge, root, tree.level_starts.len() as u32 - 1, 0);
        loop {
            while here.next > farthest {
                if depth == 0 {
                    return;
                }
                depth -= 1;
                here = above[depth];
            }
            let child = here.take();
            if here.level == 0 {
                let limit = visit(tree.leaves[child].item);
                if limit < 0 {
                    return;
                }
                farthest = key(limit);
            } else {
                above[depth] = here;
                depth += usize::from(here.next <= farthest);
                let level = here.level - 1;
                if level == 0 {
                    // The items arrive while the node is measured.
                    prefetch(&tree.leaves[child * FAN]);
                    prefetch(&tree.leaves[(child * FAN + FAN - 1).min(tree.leaves.len() - 1)]);
                }
                let node = &tree.nodes[tree.level_starts[level as usize] + child];
                here = Waiting::new::<L>(gauge, node, level, child as u32);
            }
        }
    }
}
