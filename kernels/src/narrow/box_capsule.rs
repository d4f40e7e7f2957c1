//! A box against a capsule, from the exact closest points of the box and the capsule's segment.
//!
//! No face, edge or corner is guessed at, so long capsules, caps near corners and parallel axes
//! are all the one case. Everything is in the box's frame.

use isostep_math::Float32;
use isostep_math::lanes::{Lanes, Mat3, Vec3};

use super::round::Segments;
use super::{FAR, PARALLEL, PairLanes, Patch, PatchLanes, ShapePair, preference, side, unit};
use crate::convert::float;

/// Directions count as square to each other within 8°, of which this is the sine.
const SQUARE: Float32 = float(0.14);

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

    /// For each axis, the `t` at which the segment's line enters and leaves the slab of a box of
    /// `half` extents. A line along the slab is taken as inside it throughout.
    #[inline(always)]
    fn crossings(&self, half: Vec3<L>) -> [(L, L); 3] {
        let mut crossings = [(-self.reach, self.reach); 3];
        for (i, (enter, leave)) in crossings.iter_mut().enumerate() {
            let (slope, centre) = (self.axis.to_array()[i], self.centre.to_array()[i]);
            let (crosses, inverse) = (L::splat(PARALLEL).less(slope.abs()), L::of(1.0) / slope);
            let (middle, spread) = (-centre * inverse, half.to_array()[i] * inverse.abs());
            *enter = L::select(crosses, (middle - spread).clamp(-self.reach, self.reach), *enter);
            *leave = L::select(crosses, (middle + spread).clamp(-self.reach, self.reach), *leave);
        }
        crossings
    }

    /// The `t` nearest the box. The squared distance is convex in `t`, and its slope is linear
    /// between crossings, so the zero of the slope lies between two of them.
    #[inline(always)]
    fn nearest(&self) -> L {
        let zero = L::zero();
        let (mut low, mut high) = (-self.reach, self.reach);
        let mut low_slope = self.axis.dot(self.outside(low));
        let mut high_slope = self.axis.dot(self.outside(high));
        for (enter, leave) in self.crossings(self.half) {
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

    /// Below this distance the direction from the box to the segment is mostly rounding.
    #[inline(always)]
    fn noise(&self) -> L {
        (self.reach + self.centre.abs().dot(Vec3::all(L::of(1.0)))) * L::of(2e-5) + L::of(5e-7)
    }

    /// The stretch of the segment over the face or edge that `normal` leaves from, with the box
    /// made wider by `overhang`.
    #[inline(always)]
    fn stretch(&self, normal: Vec3<L>, overhang: Vec3<L>) -> (L, L) {
        let (mut low, mut high) = (-self.reach, self.reach);
        let crossings = self.crossings(self.half + overhang);
        for (&(enter, leave), component) in crossings.iter().zip(normal.to_array()) {
            let flat = component.abs().less(L::splat(SQUARE));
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

/// An end of the stretch on which the capsule lies.
struct End<L: Lanes> {
    t: L,
    /// From the box, along the normal.
    height: L,
    distance: L,
}

impl<L: Lanes> End<L> {
    #[inline(always)]
    fn at(local: &Local<L>, t: L, normal: Vec3<L>) -> Self {
        let between = local.outside(t);
        Self { t, height: normal.dot(between), distance: between.length() }
    }

    /// Whether the box lies within 11° of the normal from it, so that it can share that normal.
    #[inline(always)]
    fn agrees(&self) -> L::Mask {
        (self.distance * L::of(0.98)).less_equal(self.height)
    }

    #[inline(always)]
    fn select(mask: L::Mask, yes: &Self, no: &Self) -> Self {
        Self {
            t: L::select(mask, yes.t, no.t),
            height: L::select(mask, yes.height, no.height),
            distance: L::select(mask, yes.distance, no.distance),
        }
    }
}

#[inline(always)]
pub(super) fn closest<L: Lanes>(pair: &PairLanes<L>) -> PatchLanes<L> {
    let local = Local::of(pair);
    let t = local.nearest();
    let between = local.outside(t);
    let distance = between.length();
    let normal = between * (L::of(1.0) / distance);

    // A capsule that runs along an edge, just outside it, lies on all of that edge. Straying by a
    // fiftieth of the distance lifts it by a fifth of a thousandth.
    let mut overhang = between.abs().to_array();
    for (overhang, slope) in overhang.iter_mut().zip(local.axis.to_array()) {
        let runs_along = slope.abs().less(L::splat(SQUARE));
        *overhang += L::select(runs_along, distance * L::of(0.02), L::zero());
    }

    // A capsule that lies along the box rests on both ends of the stretch. The closest point stays
    // unless one end is as close or both are as low, as they are when the two are parallel.
    let (low, high) = local.stretch(normal, overhang.into());
    let (low, high) = (End::at(&local, low, normal), End::at(&local, high, normal));
    let ceiling = distance + preference(local.radius);
    let low_level = low.agrees() & low.height.less_equal(ceiling);
    let high_level = high.agrees() & high.height.less_equal(ceiling);
    let low_is_nearer = (t - low.t).less(high.t - t);
    let low_first = (low_level & !high_level) | (low_is_nearer & (low_level | !high_level));
    let (near, far) = (End::select(low_first, &low, &high), End::select(low_first, &high, &low));
    let lies = (local.radius * L::of(1e-2)).less(high.t - low.t) & far.agrees();
    let level = lies & ((low_level & high_level) | near.distance.less_equal(ceiling));
    let (first, first_height) =
        (L::select(level, near.t, t), L::select(level, near.height, distance));
    let far_separation = L::select(lies, far.height - local.radius, L::splat(FAR));
    PatchLanes {
        normal: local.frame * normal,
        points: [
            (local.surface(first, normal), first_height - local.radius),
            (local.surface(far.t, normal), far_separation),
        ],
        deep: distance.less_equal(local.noise()),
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
    let mut edge = None;
    best += preference(radius);
    for along in 0..3 {
        let across = axis.cross(unit(along));
        if across.length() > PARALLEL {
            let (candidate, separation) = outward(across * (Float32::ONE / across.length()));
            if separation > best {
                (normal, best, edge) = (candidate, separation, Some(along));
            }
        }
    }

    let mut patch = Patch::new(local.frame * normal);
    let mut offer = |t: Float32| {
        let separation = normal.dot(centre + axis * t) - normal.abs().dot(half) - radius;
        patch.offer(local.surface(t, normal).with(separation), pair.margin());
    };
    // The segment may pass just outside the box, and its stretch must not be empty.
    let overhang = local.outside(local.nearest()).abs() + Vec3::all(local.noise() * float(0.05));
    if let Some(along) = edge {
        let corner = half.times(Vec3::new(side(normal.x), side(normal.y), side(normal.z)));
        let first = unit(along);
        let offset = centre - (corner - corner.times(first)) - normal * best;
        let first_half = half.dot(first);
        let segments = Segments { offset, first, second: axis, first_half, second_half: reach };
        // Near a face two edges tie, and the segment may cross only the line of the one that won.
        let (low, high) = local.stretch(normal, overhang + (normal * best).abs());
        offer(Lanes::clamp(segments.closest().1, low, high));
    } else {
        let (low, high) = local.stretch(normal, overhang);
        let (lower, upper) =
            if normal.dot(axis) < Float32::ZERO { (high, low) } else { (low, high) };
        offer(lower);
        if high - low > radius * float(1e-2) {
            offer(upper);
        }
    }
    patch
}
