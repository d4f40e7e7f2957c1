//! A box against a capsule, from the exact closest points of the box and the capsule's segment.
//!
//! No face, edge or corner is guessed at, so long capsules, caps near corners and parallel axes
//! are all the one case. Everything is in the box's frame.

use isostep_math::Float32;
use isostep_math::lanes::{Lanes, Mat3, Vec3};

use super::round::Segments;
use super::{FAR, PairLanes, Patch, PatchLanes, ShapePair, side, unit};
use crate::convert::float;

/// The segment `centre + axis * t` for `t` within `reach` of zero, and the box.
#[derive(Clone, Copy)]
struct Local<L> {
    frame: Mat3<L>,
    half: Vec3<L>,
    centre: Vec3<L>,
    axis: Vec3<L>,
    reach: L,
    radius: L,
}

impl<L: Lanes> Local<L> {
    #[inline(always)]
    fn of(pair: &PairLanes<L>) -> Self {
        let frame = pair.rotations[0].to_matrix();
        Self {
            frame,
            half: pair.cores[0],
            centre: frame.transpose_mul(pair.offset),
            axis: frame.transpose_mul(pair.rotations[1].to_matrix().y),
            reach: pair.cores[1].y,
            radius: pair.radii[1],
        }
    }

    /// From the box's nearest point to the segment's point `t`.
    #[inline(always)]
    fn outside(&self, t: L) -> Vec3<L> {
        let point = self.centre + self.axis * t;
        point - point.clamp_to(self.half)
    }

    /// For each axis, the `t` at which the segment's line enters and leaves the box's slab. A line
    /// along the slab is taken as inside it throughout.
    #[inline(always)]
    fn crossings(&self) -> [(L, L); 3] {
        let mut crossings = [(-self.reach, self.reach); 3];
        for (i, (enter, leave)) in crossings.iter_mut().enumerate() {
            let (slope, centre) = (self.axis.to_array()[i], self.centre.to_array()[i]);
            let (crosses, inverse) = (L::of(1e-6).less(slope.abs()), L::of(1.0) / slope);
            let (middle, spread) = (-centre * inverse, self.half.to_array()[i] * inverse.abs());
            *enter = L::select(crosses, (middle - spread).clamp(-self.reach, self.reach), *enter);
            *leave = L::select(crosses, (middle + spread).clamp(-self.reach, self.reach), *leave);
        }
        crossings
    }

    /// The `t` nearest the box. The squared distance is convex in `t`, and its slope is linear
    /// between crossings, so the zero of the slope lies between two of them.
    #[inline(always)]
    fn nearest(&self, crossings: &[(L, L); 3]) -> L {
        let zero = L::zero();
        let (mut low, mut high) = (-self.reach, self.reach);
        let mut low_slope = self.axis.dot(self.outside(low));
        let mut high_slope = self.axis.dot(self.outside(high));
        for &(enter, leave) in crossings {
            for t in [enter, leave] {
                let slope = self.axis.dot(self.outside(t));
                let inside = low.less(t) & t.less(high);
                let (raise, lower) = (inside & slope.less(zero), inside & !slope.less(zero));
                (low, low_slope) = (L::select(raise, t, low), L::select(raise, slope, low_slope));
                (high, high_slope) =
                    (L::select(lower, t, high), L::select(lower, slope, high_slope));
            }
        }
        let between = low + (high - low) * (low_slope / (low_slope - high_slope));
        L::select(
            zero.less_equal(low_slope),
            low,
            L::select(high_slope.less_equal(zero), high, between),
        )
    }

    /// The stretch of the segment over the face or edge that `normal` leaves from.
    #[inline(always)]
    fn stretch(&self, crossings: &[(L, L); 3], normal: Vec3<L>) -> (L, L) {
        /// The box counts as flat along an axis that is within 8° of square to the normal.
        const FLAT: Float32 = float(0.14);
        let (mut low, mut high) = (-self.reach, self.reach);
        for (&(enter, leave), component) in crossings.iter().zip(normal.to_array()) {
            let flat = component.abs().less(L::splat(FLAT));
            low = L::select(flat, low.max(enter), low);
            high = L::select(flat, high.min(leave), high);
        }
        (low, high)
    }

    /// The capsule's surface point at `t`, in world axes.
    #[inline(always)]
    fn surface(&self, t: L, normal: Vec3<L>) -> Vec3<L> {
        self.frame * (self.axis * t - normal * self.radius)
    }
}

#[inline(always)]
pub(super) fn closest<L: Lanes>(pair: &PairLanes<L>) -> PatchLanes<L> {
    /// An end of the stretch is a contact if the box lies within 11° of the normal from it.
    const AGREEMENT: Float32 = float(0.98);
    let local = Local::of(pair);
    let crossings = local.crossings();
    let t = local.nearest(&crossings);
    let between = local.outside(t);
    let distance = between.length();
    let noise =
        (local.reach + local.centre.abs().dot(Vec3::all(L::of(1.0)))) * L::of(2e-5) + L::of(5e-7);
    let normal = between * (L::of(1.0) / distance);

    // A capsule that lies along the box rests on both ends of the stretch. The closest point stays
    // unless the end beside it is as close, as it is when the two are parallel.
    let (low, high) = local.stretch(&crossings, normal);
    let low_is_near = (t - low).less(high - t);
    let (near, far) = (L::select(low_is_near, low, high), L::select(low_is_near, high, low));
    let (near_between, far_between) = (local.outside(near), local.outside(far));
    let (near_height, far_height) = (normal.dot(near_between), normal.dot(far_between));
    let slop = local.radius * L::of(1e-3);
    let lies = (slop * L::of(10.0)).less(high - low)
        & (far_between.length() * L::splat(AGREEMENT)).less_equal(far_height);
    let level = lies & near_between.length().less_equal(distance + slop);
    let (first, first_height) =
        (L::select(level, near, t), L::select(level, near_height, distance));
    PatchLanes {
        normal: local.frame * normal,
        points: [
            (local.surface(first, normal), first_height - local.radius),
            (local.surface(far, normal), L::select(lies, far_height - local.radius, L::splat(FAR))),
        ],
        deep: distance.less_equal(noise),
    }
}

/// The patch when the segment itself reaches the box, by separating axes: the box's three faces,
/// and its three edges crossed with the segment.
#[cold]
pub(super) fn deep(pair: &ShapePair) -> Patch {
    let local = Local::of(&PairLanes::<Float32>::gather(std::slice::from_ref(pair)));
    let Local { half, centre, axis, reach, radius, .. } = local;
    let outward = |direction: Vec3| {
        let normal = direction * side(direction.dot(centre));
        (normal, normal.dot(centre) - normal.abs().dot(half) - normal.dot(axis).abs() * reach)
    };
    let (mut normal, mut best) = outward(unit(1));
    for (candidate, separation) in [0, 2].map(|face| outward(unit(face))) {
        if separation > best {
            (normal, best) = (candidate, separation);
        }
    }
    // A face wins near ties, because it gives two points.
    let (mut edge, preference) = (None, radius * float(1e-3));
    for along in 0..3 {
        let across = axis.cross(unit(along));
        if across.length() > float(1e-3) {
            let (candidate, separation) = outward(across * (Float32::ONE / across.length()));
            if separation > best + preference {
                (normal, best, edge) = (candidate, separation, Some(along));
            }
        }
    }

    let mut patch = Patch::new(local.frame * normal);
    let mut offer = |t: Float32| {
        let separation = normal.dot(centre + axis * t) - normal.abs().dot(half) - radius;
        patch.offer(local.surface(t, normal).with(separation), pair.margin());
    };
    if let Some(along) = edge {
        let corner = half.times(Vec3::new(side(normal.x), side(normal.y), side(normal.z)));
        let first = unit(along);
        let offset = centre - (corner - corner.times(first));
        let first_half = half.dot(first);
        offer(Segments { offset, first, second: axis, first_half, second_half: reach }.closest().1);
    } else {
        let (low, high) = local.stretch(&local.crossings(), normal);
        offer(low);
        if high - low > radius * float(1e-2) {
            offer(high);
        }
    }
    patch
}
