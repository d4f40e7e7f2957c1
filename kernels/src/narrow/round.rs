//! Spheres and capsules against each other: two segments, either of which may be a point.

use isostep_math::Float32;
use isostep_math::lanes::{Lanes, Vec3};

use super::{FAR, PARALLEL, PairLanes, Patch, PatchLanes, ShapePair, side};
use crate::convert::{float, inverse_above};

/// Segments in the first one's terms: the point `s` along the first is `first * s`, and the point
/// `t` along the second is `offset + second * t`.
#[derive(Clone, Copy)]
pub(crate) struct Segments<L> {
    pub offset: Vec3<L>,
    pub first: Vec3<L>,
    pub second: Vec3<L>,
    pub first_half: L,
    pub second_half: L,
}

impl<L: Lanes> Segments<L> {
    #[inline(always)]
    fn of(pair: &PairLanes<L>) -> Self {
        Self {
            offset: pair.offset,
            first: pair.rotations[0].to_matrix().y,
            second: pair.rotations[1].to_matrix().y,
            first_half: pair.cores[0].y,
            second_half: pair.cores[1].y,
        }
    }

    /// The cross product of the directions. Near parallel their difference is exact, so this stays
    /// square to both where the plain product would be mostly rounding.
    #[inline(always)]
    fn across(&self) -> Vec3<L> {
        self.first.cross(self.second - self.first * side(self.first.dot(self.second)))
    }

    /// The `t` nearest the first segment's point `s`.
    #[inline(always)]
    fn facing(&self, s: L) -> L {
        let t = s * self.first.dot(self.second) - self.offset.dot(self.second);
        t.clamp(-self.second_half, self.second_half)
    }

    /// The `s` and `t` of a closest pair of points.
    #[inline(always)]
    pub fn closest(&self) -> (L, L) {
        let Self { offset, first, second, first_half, .. } = *self;
        let (cosine, across) = (first.dot(second), self.across());
        // Cross products keep their precision near parallel, where `1 - cosine²` loses it.
        let inverse = inverse_above(across.length_squared(), L::splat(PARALLEL * PARALLEL));
        let s = (offset.cross(second).dot(across) * inverse).clamp(-first_half, first_half);
        let t = self.facing(s);
        ((offset.dot(first) + t * cosine).clamp(-first_half, first_half), t)
    }

    #[inline(always)]
    pub fn between(&self, s: L, t: L) -> Vec3<L> {
        self.offset + self.second * t - self.first * s
    }
}

#[inline(always)]
pub(super) fn closest<L: Lanes>(pair: &PairLanes<L>) -> PatchLanes<L> {
    let segments = Segments::of(pair);
    let (s, t) = segments.closest();
    let between = segments.between(s, t);
    let distance = between.length();
    // Below this the direction between the closest points is mostly rounding.
    let noise = (segments.first_half + segments.second_half) * L::of(2e-5) + L::of(5e-7);
    let normal = between * inverse_above(distance, noise);
    let points = points(pair, &segments, normal, (s, t));
    PatchLanes { normal, points, deep: distance.less_equal(noise) }
}

/// The closest point; or, for capsules that lie along each other, both ends of the stretch that
/// they share, so that one can rest on the other.
#[inline(always)]
fn points<L: Lanes>(
    pair: &PairLanes<L>,
    segments: &Segments<L>,
    normal: Vec3<L>,
    (s, t): (L, L),
) -> [(Vec3<L>, L); 2] {
    let Segments { offset, first, second, first_half, second_half } = *segments;
    let radii = pair.radii[0] + pair.radii[1];
    let (cosine, middle) = (first.dot(second), offset.dot(first));
    let shadow = second_half * cosine.abs();
    let (low, high) = ((middle - shadow).max(-first_half), (middle + shadow).min(first_half));
    let (shared, sine) = (high - low, segments.across().length());
    let along = (radii * L::of(0.01)).less(shared)
        & sine.less(L::of(0.1))
        & (shared * sine).less(radii * L::of(0.2));
    let ends = [
        (L::select(along, low, s), L::select(along, segments.facing(low), t)),
        (L::select(along, high, s), L::select(along, segments.facing(high), t)),
    ];
    let skin = normal * pair.radii[1];
    let near = normal.dot(segments.between(ends[0].0, ends[0].1)) - radii;
    let far = normal.dot(segments.between(ends[1].0, ends[1].1)) - radii;
    [
        (second * ends[0].1 - skin, near),
        (second * ends[1].1 - skin, L::select(along, far, L::splat(FAR))),
    ]
}

/// The patch when the cores meet. Any direction across both of them parts the shapes equally
/// well, so take the one nearest `hint`.
#[cold]
pub(super) fn deep(pair: &ShapePair, hint: Vec3) -> Patch {
    let lanes = PairLanes::<Float32>::gather(std::slice::from_ref(pair));
    let segments = Segments::of(&lanes);
    let long = |half: Float32| half > Float32::ZERO;
    let across = segments.across();
    let direction = if !long(segments.first_half) && !long(segments.second_half) {
        hint
    } else if long(segments.first_half) && long(segments.second_half) && across.length() > PARALLEL
    {
        across * side(across.dot(hint))
    } else {
        let axis = if long(segments.first_half) { segments.first } else { segments.second };
        let flattened = hint - axis * axis.dot(hint);
        let usable = flattened.length() > hint.length() * float(1e-2);
        if usable { flattened } else { axis.tangents()[0] }
    };
    let mut patch = Patch::new(direction * (Float32::ONE / direction.length()));
    for (point, separation) in points(&lanes, &segments, patch.normal, segments.closest()) {
        patch.offer(point.with(separation), pair.margin());
    }
    patch
}
