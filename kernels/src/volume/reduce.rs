//! Reducing any number of spots to a few patches on which a body can stand.

use isostep_math::Float32;
use isostep_math::lanes::Vec3;

use super::spots::{SAME_PLANE, Spot};
use super::{count, flatten};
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
    let mut patch = Patch::new(normal);
    patch.clearance = margin;
    let mut take = |spot: &Spot| patch.offer((spot.point + shift).with(spot.gap), Float32::MAX);

    let middle = spots.iter().fold(Vec3::zero(), |sum, spot| sum + spot.point)
        * (Float32::ONE / count(spots.len()));
    // Of level points this takes a corner, where rounding alone might take the middle.
    let first = best(spots, |spot| (spot.point - middle).length() * LEVEL - spot.gap);
    take(first);

    let away = |spot: &Spot| flatten(spot.point - first.point, normal).length();
    let spread = away(best(spots, away));
    let (level, narrow) = (spread * LEVEL + float(1e-6), spread * NARROW + float(1e-6));
    let soonest = |lever: &dyn Fn(&Spot) -> Float32| {
        let spot = best(spots, |spot| (lever(spot) - narrow) / (spot.gap - deepest.gap + level));
        (lever(spot) > narrow).then_some(spot)
    };
    if let Some(second) = soonest(&away) {
        take(second);
        let side = |from: &Spot, to: &Spot| {
            super::unit((to.point - from.point).cross(normal)).unwrap_or_else(Vec3::zero)
        };
        let out = side(first, second);
        if let Some(third) = soonest(&|spot| (spot.point - first.point).dot(out).abs()) {
            take(third);
            let clockwise = (third.point - first.point).dot(out) > Float32::ZERO;
            let [a, b, c] = if clockwise { [first, third, second] } else { [first, second, third] };
            let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| (from.point, side(from, to)));
            let outside = |spot: &Spot| {
                let beyond = sides.iter().map(|&(from, out)| (spot.point - from).dot(out));
                beyond.fold(Float32::ZERO, Float32::max)
            };
            if let Some(fourth) = soonest(&outside) {
                take(fourth);
            }
        }
    }
    Touch { patch, across: deepest.across, parts: deepest.parts }
}
