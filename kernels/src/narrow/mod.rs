//! The narrow phase: where two shapes touch, or soon may.
//!
//! Pairs of one [`Routine`] are handled a lane each. Rare cases (cores that meet, and the clipping
//! of box faces) are finished one pair at a time. Every routine works around the second shape's
//! centre, so a pair's place in the world cannot affect its answer.

mod box_box;
mod box_capsule;
mod box_patch;
mod box_sphere;
mod clip;
mod impact;
mod patches;
mod round;
mod window;

pub(crate) use impact::collide_one;
pub use impact::{Impact, impact};
use isostep_math::Float32;
use isostep_math::lanes::{Backend, Float32x4, Kernel, Lanes, Mask, Quat, Vec3, dispatch};
pub use patches::{MOST_PATCHES, Patches, Touch};
pub(crate) use round::Segments;
pub use window::{LARGE_BOX, window};

use crate::convert::float;
use crate::shape::{Extents, Kind};

/// The separation of a point that does not exist.
pub const FAR: Float32 = float(1e9);

/// Directions with a smaller sine between them are parallel but for rounding. Taking them so
/// misplaces the end of a shape by no more than a few float steps.
const PARALLEL: Float32 = float(1e-6);

/// The routines, named for the first shape and the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Routine {
    /// Spheres and capsules, in any combination.
    Round,
    /// A box and a sphere.
    BoxSphere,
    /// A box and a capsule.
    BoxCapsule,
    /// Two boxes.
    BoxBox,
}

impl Routine {
    /// Every routine, each at the index of its discriminant.
    pub const ALL: [Self; 4] = [Self::Round, Self::BoxSphere, Self::BoxCapsule, Self::BoxBox];

    /// The routine for two kinds, of which `first` is not the earlier.
    #[inline]
    pub fn of(first: Kind, second: Kind) -> Self {
        debug_assert!(first >= second);
        match (first, second) {
            (Kind::Box, Kind::Sphere) => Self::BoxSphere,
            (Kind::Box, Kind::Capsule) => Self::BoxCapsule,
            (Kind::Box, Kind::Box) => Self::BoxBox,
            _ => Self::Round,
        }
    }
}

/// Two placed shapes.
#[derive(Clone, Copy, Debug, Default)]
pub struct ShapePair {
    /// From the first centre to the second; then the largest separation that counts as contact.
    pub offset: Float32x4,
    /// The rotation of each shape.
    pub rotations: [Float32x4; 2],
    /// The dimensions of each shape.
    pub extents: [Extents; 2],
}

impl ShapePair {
    #[inline(always)]
    fn margin(&self) -> Float32 {
        self.offset.to_array()[3]
    }
}

/// Up to four points of contact that share a normal.
#[derive(Clone, Copy, Debug)]
pub struct Patch {
    /// A unit vector from the first shape towards the second.
    pub normal: Vec3,
    /// Each point on the second shape's surface, from its centre; then its separation.
    pub points: [Float32x4; 4],
    /// How many points there are.
    pub count: usize,
    /// The least separation among points left out for being beyond the margin.
    pub clearance: Float32,
}

impl Patch {
    #[inline(always)]
    pub(crate) fn new(normal: Vec3) -> Self {
        Self { normal, points: [Float32x4::ZERO; 4], count: 0, clearance: FAR }
    }

    /// Takes `point` if it is within `margin`.
    #[inline(always)]
    pub(crate) fn offer(&mut self, point: Float32x4, margin: Float32) {
        let separation = point.to_array()[3];
        if separation <= margin {
            self.points[self.count] = point;
            self.count += 1;
        } else {
            self.clearance = self.clearance.min(separation);
        }
    }

    /// Like [`offer`](Self::offer), but a full patch gives up its highest point.
    pub(crate) fn insist(&mut self, point: Float32x4, margin: Float32) {
        if self.count == self.points.len() {
            let height = |index: usize| self.points[index].to_array()[3];
            let highest = (1..4).fold(0, |best, i| if height(i) > height(best) { i } else { best });
            self.count -= 1;
            self.points[highest] = self.points[self.count];
        }
        self.offer(point, margin);
    }

    /// The least separation of its points.
    #[inline]
    pub(crate) fn least(&self) -> Float32 {
        self.points[..self.count].iter().fold(FAR, |least, point| least.min(point.to_array()[3]))
    }
}

/// Where results go.
pub trait Sink {
    /// The pair at `index` has at least one point within its margin.
    fn touch(&mut self, index: usize, patch: &Patch);
    /// A direction, of any length but zero, in which to part a pair whose centres coincide.
    fn tie_break(&self, index: usize) -> Vec3;
}

/// Finds the patch of each pair, and reports those that have one in order.
pub fn collide(backend: Backend, routine: Routine, pairs: &[ShapePair], sink: &mut dyn Sink) {
    dispatch(backend, Collide { routine, pairs, sink });
}

/// [`ShapePair`]s, a lane each.
#[derive(Clone, Copy)]
struct PairLanes<L> {
    offset: Vec3<L>,
    margin: L,
    rotations: [Quat<L>; 2],
    cores: [Vec3<L>; 2],
    radii: [L; 2],
}

impl<L: Lanes> PairLanes<L> {
    /// Idle lanes repeat the last pair.
    #[inline(always)]
    fn gather(pairs: &[ShapePair]) -> Self {
        let last = pairs.len() - 1;
        let (offset, margin) = gather!(Vec3, |lane| pairs[lane.min(last)].offset);
        let (first, first_radius) = gather!(Vec3, |lane| pairs[lane.min(last)].extents[0].0);
        let (second, second_radius) = gather!(Vec3, |lane| pairs[lane.min(last)].extents[1].0);
        let rotations = [
            gather!(Quat, |lane| pairs[lane.min(last)].rotations[0]),
            gather!(Quat, |lane| pairs[lane.min(last)].rotations[1]),
        ];
        Self {
            offset,
            margin,
            rotations,
            cores: [first, second],
            radii: [first_radius, second_radius],
        }
    }
}

/// One or two points a lane, each with its separation.
struct PatchLanes<L: Lanes> {
    normal: Vec3<L>,
    points: [(Vec3<L>, L); 2],
    /// The cores meet, so the closest points give no normal and the rest is meaningless.
    deep: L::Mask,
}

struct Collide<'a> {
    routine: Routine,
    pairs: &'a [ShapePair],
    sink: &'a mut dyn Sink,
}

impl Kernel for Collide<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { routine, pairs, sink } = self;
        for (batch, pairs) in pairs.chunks(L::WIDTH).enumerate() {
            let (lanes, first) = (PairLanes::<L>::gather(pairs), batch * L::WIDTH);
            let found = match routine {
                Routine::Round => round::closest(&lanes),
                Routine::BoxSphere => box_sphere::closest(&lanes),
                Routine::BoxCapsule => box_capsule::closest(&lanes),
                Routine::BoxBox => {
                    let (axes, near) = box_box::separating_axes(&lanes);
                    for lane in set_bits(near.bits(), pairs.len()) {
                        report(sink, first + lane, &box_patch::patch(&pairs[lane], axes[lane]));
                    }
                    continue;
                }
            };
            let nearest = found.points[0].1.min(found.points[1].1);
            let (near, deep) = (nearest.less_equal(lanes.margin).bits(), found.deep.bits());
            let normals = by_lane(found.normal, L::zero());
            let points = [
                by_lane(found.points[0].0, found.points[0].1),
                by_lane(found.points[1].0, found.points[1].1),
            ];
            for lane in set_bits(near | deep, pairs.len()) {
                let pair = &pairs[lane];
                let mut patch = Patch::new(normals[lane].into());
                if deep >> lane & 1 == 0 {
                    patch.offer(points[0][lane], pair.margin());
                    patch.offer(points[1][lane], pair.margin());
                } else if routine == Routine::Round {
                    patch = round::deep(pair, sink.tie_break(first + lane));
                } else {
                    patch = box_capsule::deep(pair);
                }
                report(sink, first + lane, &patch);
            }
        }
    }
}

#[inline(always)]
fn report(sink: &mut dyn Sink, index: usize, patch: &Patch) {
    if patch.count > 0 {
        sink.touch(index, patch);
    }
}

/// The set bits below `limit`, rising.
#[inline(always)]
pub(crate) fn set_bits(bits: u32, limit: usize) -> impl Iterator<Item = usize> {
    let mut bits = bits & ((1 << limit) - 1);
    std::iter::from_fn(move || {
        let lane = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

/// A chunk for each lane, of which there are at most eight.
#[inline(always)]
fn by_lane<L: Lanes>(vector: Vec3<L>, fourth: L) -> [Float32x4; 8] {
    let mut chunks = [Float32x4::ZERO; 8];
    scatter!(vector, fourth, |lane| chunks[lane]);
    chunks
}

/// How much separation a routine gives up, in a near tie, for the answer with more points or the
/// one that a resting pair already has. `thickness` is the second shape's inner radius.
#[inline(always)]
pub(crate) fn preference<L: Lanes>(thickness: L) -> L {
    (thickness * L::of(1e-3)).min(L::of(2e-4))
}

/// `-1` for a negative value and `1` otherwise, whatever the sign of a zero.
#[inline(always)]
pub(crate) fn side<L: Lanes>(value: L) -> L {
    L::select(value.less(L::zero()), L::of(-1.0), L::of(1.0))
}

/// The unit vector along axis 0, 1 or 2.
#[inline(always)]
pub(crate) fn unit(axis: usize) -> Vec3 {
    let mut components = [Float32::ZERO; 3];
    components[axis] = Float32::ONE;
    components.into()
}
