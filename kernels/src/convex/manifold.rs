//! The points of contact of two convex shapes along a known normal, all found at once.

use isostep_math::Float32;
use isostep_math::lanes::{Mat3, Vec3};
use smallvec::SmallVec;

use super::clip::{Clipper, Spot, turn};
use super::difference::Pair;
use super::feature::{Corners, Feature, crown, feature};
use super::{Convex, ONE, Posed, Separation, ZERO};
use crate::convert::float;
use crate::narrow::{FAR, Patch, side};

/// A face within 8° of the contact's plane is lain on, or is about to be.
const NEARLY_FLAT: Float32 = float(0.99);
/// A face that is turned by more than this cosine is touched only at its border.
const FLAT: Float32 = float(0.999_99);

/// The full manifold along `found.normal`, with points measured from the origin of the frame. It
/// has a point whenever `found.distance` is within `margin`.
///
/// Where a tipped rim or the side of a cone touches, the clearance is no more than the gap, because
/// the neighbouring points of the curve are as near. A cylinder on its side is not so limited: the
/// caller must follow it by its axis and radius, as it does a capsule.
pub fn manifold(
    first: &Posed<'_>,
    second: &Posed<'_>,
    found: &Separation,
    margin: Float32,
) -> Patch {
    let mut patch = patch(&Pair::new(first, second), &found.moved(-second.centre), margin);
    for point in &mut patch.points[..patch.count] {
        *point += second.centre.with(ZERO);
    }
    patch
}

/// [`manifold`] around the second shape's centre.
pub(super) fn patch(pair: &Pair<'_>, found: &Separation, margin: Float32) -> Patch {
    let mut patch = Patch::new(found.normal);
    let is_sphere = |posed: &Posed<'_>| matches!(posed.shape, Convex::Sphere { .. });
    let size = pair.shapes[1].shape.outer_radius();
    if is_sphere(&pair.shapes[1])
        || (is_sphere(&pair.shapes[0]) && pair.shapes[0].shape.radius() <= size)
    {
        patch.offer(found.points[1].with(found.distance), margin);
        return patch;
    }

    let [x, y] = found.normal.tangents();
    let frame = Mat3 { x, y, z: found.normal };
    let inward = |vector: Vec3| frame.transpose_mul(vector);
    let turned = |index: usize| {
        let Posed { shape, centre, axes } = pair.shapes[index];
        let axes = Mat3 { x: inward(axes.x), y: inward(axes.y), z: inward(axes.z) };
        Posed { shape, centre: inward(centre), axes }
    };
    let level = pair.level();
    let mut lower_corners = Corners::new();
    let mut upper_corners = Corners::new();
    let (first, nearest) = (turned(0), [inward(found.points[0]), inward(found.points[1])]);
    let (lower, lower_rest) = match crown(&first, nearest[0], size, &mut lower_corners) {
        Some(flat) => flat,
        None => feature(&first, ONE, level, &mut lower_corners),
    };
    let (upper, upper_rest) = feature(&turned(1), -ONE, level, &mut upper_corners);
    let mut clipper = Clipper { spots: &mut SmallVec::new(), slack: pair.noise + pair.noise };
    clip(&mut clipper, [lower, upper], nearest);

    let spots = clipper.spots;
    let least = spots.iter().fold(FAR, |least, spot| least.min(spot.gap));
    if least > (found.distance + level + clipper.slack).min(margin) {
        spots.push(Spot { point: nearest[1], gap: found.distance });
    }
    patch.clearance = (found.distance.max(ZERO) + lower_rest.min(upper_rest)).min(FAR);
    spots.retain(|spot| {
        if spot.gap > margin {
            patch.clearance = patch.clearance.min(spot.gap);
        }
        spot.gap <= margin
    });
    let (chosen, count, clearance) = choose_four(spots, level);
    patch.clearance = patch.clearance.min(clearance);
    for spot in chosen[..count].iter().map(|&index| spots[index]) {
        patch.offer((frame * spot.point).with(spot.gap), margin);
    }
    patch
}

/// Finds where the features face each other, given the nearest point of each.
#[inline(always)]
fn clip(clipper: &mut Clipper<'_>, features: [Feature<'_>; 2], nearest: [Vec3; 2]) {
    let flatness = [features[0].flatness(), features[1].flatness()];
    let flatter = usize::from(flatness[1] > flatness[0] && flatness[0] < FLAT);
    let lain_on = flatness[flatter] > NEARLY_FLAT;
    // A line along the border of a face would be cut short wherever it strays outside.
    let on_border = flatness[flatter] < FLAT && matches!(features[1 - flatter], Feature::Line(_));
    if !lain_on || on_border {
        if let Some(first) = features[0].edge_near(nearest[0])
            && let Some(second) = features[1].edge_near(nearest[1])
        {
            clipper.lines([first, second]);
        }
        if !lain_on || clipper.spots.len() == 2 {
            return;
        }
        clipper.spots.clear();
    }
    clipper.against(1 - flatter, &features[1 - flatter], &features[flatter]);
}

/// Up to four spots that span the most area and include one within `level` of the deepest; their
/// number; and the clearance that those left out allow.
fn choose_four(spots: &[Spot], level: Float32) -> ([usize; 4], usize, Float32) {
    /// A later spot must beat an earlier by this factor, so that rounding does not choose among
    /// the corners of a regular polygon.
    const CLEARLY: Float32 = float(1.001);
    /// A corner that is left out of a level patch can sink unseen only as the patch tips. So the
    /// shapes may still move by this share of its width.
    const DRIFT: Float32 = float(0.01);
    if spots.len() <= 1 {
        return ([0; 4], spots.len(), FAR);
    }
    fn best(spots: &[Spot], score: impl Fn(&Spot) -> Float32) -> (usize, Float32) {
        spots.iter().enumerate().fold((0, -ONE), |best, (index, spot)| {
            let score = score(spot);
            if score >= ZERO && score > best.1 * CLEARLY { (index, score) } else { best }
        })
    }
    let square = |offset: Vec3| offset.x * offset.x + offset.y * offset.y;

    // Of the deepest, start with the outermost, which is a true corner.
    let (least, sum) = spots
        .iter()
        .fold((FAR, Vec3::zero()), |(least, sum), spot| (least.min(spot.gap), sum + spot.point));
    let middle = sum * (ONE / Float32::from_i32(spots.len() as i32));
    let (first, _) =
        best(
            spots,
            |spot| {
                if spot.gap <= least + level { square(spot.point - middle) } else { -ONE }
            },
        );
    let a = spots[first].point;
    let (second, span) = best(spots, |spot| square(spot.point - a));
    let (b, span) = (spots[second].point, span.max(ZERO).sqrt());
    if span <= level {
        return ([first; 4], 1, FAR);
    }
    let sliver = span * level;
    let (third, area) = best(spots, |spot| turn(b - a, spot.point - a).abs());
    if area <= sliver {
        return ([first, second, 0, 0], 2, FAR);
    }
    let c = spots[third].point;
    let winding = side(turn(b - a, c - a));
    let (fourth, area) = best(spots, |spot| {
        let beyond = |from: Vec3, to: Vec3| turn(spot.point - from, to - from) * winding;
        beyond(a, b).max(beyond(b, c)).max(beyond(c, a))
    });
    let chosen = [first, second, third, fourth];
    if area <= sliver {
        return (chosen, 3, FAR);
    }
    let left_out = (0..spots.len()).filter(|index| !chosen.contains(index));
    let lowest = left_out.fold(FAR, |lowest, index| lowest.min(spots[index].gap));
    (chosen, 4, lowest.max(span * DRIFT))
}
