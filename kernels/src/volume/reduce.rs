//! Reducing any number of spots to a few patches on which a body can stand.

use isostep_math::Float32;
use isostep_math::lanes::Vec3;

use super::spots::{SAME_PLANE, Spot, TOUCHING};
use super::{count, flatten, unit};
use crate::convert::float;
use crate::narrow::{MOST_PATCHES, Patch, Patches, Touch};
use crate::target::Approach;

/// More than a pair keeps, so that [`Patches`] has a choice.
const MOST_PLANES: usize = 2 * MOST_PATCHES;
/// Points whose heights differ by less than this share of their spread are level with each other.
const LEVEL: Float32 = float(5e-4);
/// A point that widens a patch by less than this share of its spread adds nothing.
const NARROW: Float32 = float(1e-3);

/// Adds a patch for each plane among `spots`, most urgent first, with `shift` added to its points.
pub(super) fn reduce(
    mut spots: &mut [Spot],
    approach: &Approach,
    shift: Vec3,
    patches: &mut Patches,
) {
    for _ in 0..MOST_PLANES {
        if spots.is_empty() {
            return;
        }
        let closing = |spot: &Spot| (-spot.normal.dot(approach.travel)).max(Float32::ZERO);
        let normal = best(spots, |spot| closing(spot) - spot.gap).normal;
        let mut taken = 0;
        for index in 0..spots.len() {
            if spots[index].normal.dot(normal) > SAME_PLANE {
                spots.swap(taken, index);
                taken += 1;
            }
        }
        let (plane, rest) = spots.split_at_mut(taken);
        patches.add(touch(plane, approach.margin, shift));
        spots = rest;
    }
}

/// The first spot of the highest score.
#[inline]
fn best(spots: &[Spot], score: impl Fn(&Spot) -> Float32) -> &Spot {
    let mut best = (&spots[0], score(&spots[0]));
    for spot in &spots[1..] {
        let score = score(spot);
        if score > best.1 {
            best = (spot, score);
        }
    }
    best.0
}

/// The deepest spot, and those that would land first if the body tipped over the ones chosen
/// before. Merely the widest would leave a curved body to rock on one point among three that float.
fn touch(spots: &[Spot], margin: Float32, shift: Vec3) -> Touch {
    let deepest = best(spots, |spot| -spot.gap);
    let normal = deepest.normal;
    let middle = spots.iter().fold(Vec3::zero(), |sum, spot| sum + spot.point)
        * (Float32::ONE / count(spots.len()));
    // Of level points this takes a corner, where rounding alone might take the middle.
    let first = best(spots, |spot| (spot.point - middle).length() * LEVEL - spot.gap);

    let away = |spot: &Spot| flatten(spot.point - first.point, normal).length();
    let spread = away(best(spots, away));
    let (level, narrow) = (spread * LEVEL + float(1e-6), spread * NARROW + float(1e-6));
    let soonest = |lever: &dyn Fn(&Spot) -> Float32| {
        let spot = best(spots, |spot| (lever(spot) - narrow) / (spot.gap - deepest.gap + level));
        (lever(spot) > narrow).then_some(spot)
    };
    let mut outline = Outline { normal, corners: [first; 4], outward: [normal; 4], count: 1 };
    let mut next = soonest(&away);
    while let Some(spot) = next {
        outline.widen(spot);
        next = (outline.count < 4).then(|| soonest(&|spot| outline.beyond(spot).1)).flatten();
    }

    let mut patch = Patch::new(normal);
    for spot in &outline.corners[..outline.count] {
        patch.offer((spot.point + shift).with(spot.gap), Float32::MAX);
    }
    // A spot outside the outline could land unseen, and may do so only by a little.
    let left_out =
        spots.iter().filter(|spot| outline.count == 4 && outline.beyond(spot).1 > narrow);
    let room = |spot: &Spot| spot.gap.max(Float32::ZERO) + TOUCHING;
    patch.clearance = left_out.map(room).fold(margin, Float32::min);
    // On one or two spots a body rolls, and on curved ground their normal soon goes stale.
    if outline.count <= 2 {
        patch.clearance = patch.clearance.min(deepest.gap.max(Float32::ZERO));
    }
    Touch { patch, across: deepest.across, parts: deepest.parts }
}

/// The chosen spots, counter-clockwise around the normal.
struct Outline<'a> {
    normal: Vec3,
    corners: [&'a Spot; 4],
    /// Square to the side that starts at each corner.
    outward: [Vec3; 4],
    count: usize,
}

impl<'a> Outline<'a> {
    /// The side that a spot is farthest outside, and by how much.
    #[inline]
    fn beyond(&self, spot: &Spot) -> (usize, Float32) {
        let side = |i: usize| (i, (spot.point - self.corners[i].point).dot(self.outward[i]));
        (1..self.count).map(side).fold(side(0), |a, b| if b.1 > a.1 { b } else { a })
    }

    fn widen(&mut self, spot: &'a Spot) {
        let place = self.beyond(spot).0 + 1;
        self.corners.copy_within(place..self.count, place + 1);
        self.corners[place] = spot;
        self.count += 1;
        for index in 0..self.count {
            let side = self.corners[(index + 1) % self.count].point - self.corners[index].point;
            self.outward[index] = unit(side.cross(self.normal)).unwrap_or_default();
        }
    }
}
