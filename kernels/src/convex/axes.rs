//! A cylinder against a box or another cylinder, by separating axes.
//!
//! A rim can meet an edge in any direction, so no finite list of axes is complete. But an axis
//! bounds the signed distance from below, and a point of one shape bounds it from above by its own
//! distance from the other. When the two bounds agree the axis is proved, and otherwise the pair
//! is left to the general search.

use isostep_math::Float32;
use isostep_math::lanes::{Float32x4, Lanes, Vec3};

use super::difference::{Axis, Pair};
use super::manifold::patch;
use super::{Convex, Posed, Separation, UP, ZERO, direction_of};
use crate::convert::float;
use crate::narrow::{Patch, Segments, side};

/// Lines with a smaller squared sine between them give no direction across both.
const PARALLEL: Float32 = float(1e-10);

pub(super) enum Verdict {
    /// The shapes are farther apart than the margin.
    Apart,
    /// Their patch.
    Proved(Patch),
    /// They are of other kinds, or no axis could be proved.
    Unknown,
}

pub(super) fn by_axes(pair: &Pair<'_>, margin: Float32) -> Verdict {
    let [first, second] = &pair.shapes;
    // Every axis of concentric shapes ties with its opposite, and the search has a hint to go by.
    if first.centre == Vec3::zero() {
        return Verdict::Unknown;
    }
    let preference = pair.preference();
    let found = match (first.shape, Cylinder::of(first), second.shape, Cylinder::of(second)) {
        (Convex::Box { half }, _, _, Some(cylinder)) => {
            box_and_cylinder(first, half, &cylinder, margin, preference)
        }
        (_, Some(cylinder), Convex::Box { half }, _) => {
            box_and_cylinder(second, half, &cylinder, margin, preference).map(Separation::flipped)
        }
        (_, Some(first), _, Some(second)) => cylinders(&first, &second, margin, preference),
        _ => return Verdict::Unknown,
    };
    let Some(found) = found else { return Verdict::Apart };
    let gap = found.normal.dot(found.points[1] - found.points[0]);
    if proves(pair, &found, found.points[1].with(gap)) {
        return Verdict::Proved(patch(pair, &found, margin));
    }
    // A face or a line that lies level may overhang, and have its proof among the clipped points.
    if !pair.shapes.iter().all(|posed| lies_level(posed, found.normal)) {
        return Verdict::Unknown;
    }
    let patch = patch(pair, &found, margin);
    let points = &patch.points[..patch.count];
    let sum = points.iter().fold(Float32x4::ZERO, |sum, &point| sum + point);
    let middle = sum / Float32x4::splat(Float32::from_i32(patch.count.max(1) as i32));
    let least = patch.least();
    let deepest = points.iter().find(|point| point.to_array()[3] == least);
    let proved = deepest.is_some_and(|&deepest| {
        proves(pair, &found, deepest) || (patch.count > 1 && proves(pair, &found, middle))
    });
    if proved { Verdict::Proved(patch) } else { Verdict::Unknown }
}

/// Whether a straight line of a box or a cylinder, or a cap, is nearly square to `normal`.
fn lies_level(posed: &Posed<'_>, normal: Vec3) -> bool {
    const SINE: Float32 = float(0.05);
    let local = posed.axes.transpose_mul(normal).abs();
    let across = if posed.shape.has_rim() { local.x.max(local.z) } else { local.x.min(local.z) };
    local.y.min(across) < SINE
}

/// Whether a point of contact is on both shapes, and on one of them is no farther from the other
/// than the widest gap.
fn proves(pair: &Pair<'_>, found: &Separation, point: Float32x4) -> bool {
    let level = pair.level();
    let within = |shape: usize, point: Vec3, distance: Float32| {
        let posed = &pair.shapes[shape];
        let nearest = posed.shape.nearest(posed.to_local(point), UP);
        nearest.is_some_and(|nearest| nearest.distance <= distance + level)
    };
    let on_second = Vec3::from(point);
    let on_first = on_second - found.normal * point.to_array()[3];
    within(0, on_first, ZERO)
        && within(1, on_second, ZERO)
        && (within(0, on_second, found.distance) || within(1, on_first, found.distance))
}

struct Cylinder<'a> {
    posed: &'a Posed<'a>,
    half_height: Float32,
    radius: Float32,
}

impl<'a> Cylinder<'a> {
    fn of(posed: &'a Posed<'a>) -> Option<Self> {
        let Convex::Cylinder { half_height, radius } = posed.shape else { return None };
        Some(Self { posed, half_height, radius })
    }

    /// Half the length of its shadow on a unit vector: its axis by the cosine, and its disc by
    /// the sine.
    #[inline(always)]
    fn reach(&self, normal: Vec3) -> Float32 {
        let axis = self.posed.axes.y;
        self.half_height * normal.dot(axis).abs() + self.radius * normal.cross(axis).length()
    }

    /// The closest points of its axis and a segment.
    fn closest(&self, middle: Vec3, direction: Vec3, half: Float32) -> [Vec3; 2] {
        let (centre, axis) = (self.posed.centre, self.posed.axes.y);
        let segments = Segments {
            offset: middle - centre,
            first: axis,
            second: direction,
            first_half: self.half_height,
            second_half: half,
        };
        let (s, t) = segments.closest();
        [centre + axis * s, middle + direction * t]
    }
}

/// The axis that is preferred so far, with the feature that gave it.
struct Choice<T> {
    axis: Axis,
    source: T,
    /// Its gap less its handicap.
    score: Float32,
    /// The largest gap on any axis.
    widest: Float32,
}

impl<T> Choice<T> {
    fn new(axis: Axis, source: T) -> Self {
        Self { axis, source, score: axis.gap, widest: axis.gap }
    }

    #[inline(always)]
    fn offer(&mut self, axis: Axis, source: T, handicap: Float32) {
        self.widest = self.widest.max(axis.gap);
        if axis.gap - handicap > self.score {
            (self.axis, self.source, self.score) = (axis, source, axis.gap - handicap);
        }
    }

    /// Given the nearest point of the second shape. `None` if an axis is wider than `margin`.
    fn ending_at(&self, point: Vec3, margin: Float32) -> Option<Separation> {
        let (normal, points) =
            (self.axis.normal, [point - self.axis.normal * self.axis.gap, point]);
        (self.widest <= margin).then_some(Separation { distance: self.widest, normal, points })
    }
}

#[derive(Clone, Copy)]
enum Source {
    /// A face of the box.
    Face,
    /// A corner of the box, against the cylinder's cap, side or rim.
    Corner,
    /// The box's edge along this axis, against the cylinder's side.
    Edge(usize),
}

fn box_and_cylinder(
    cuboid: &Posed<'_>,
    half: Vec3,
    cylinder: &Cylinder<'_>,
    margin: Float32,
    preference: Float32,
) -> Option<Separation> {
    let (round, columns) = (cylinder.posed, cuboid.axes.columns());
    let (offset, shaft) = (round.centre - cuboid.centre, round.axes.y);
    let measure = |direction: Vec3| {
        let (along, shadow) = (direction.dot(offset), cuboid.axes.transpose_mul(direction).abs());
        let gap = along.abs() - shadow.dot(half) - cylinder.reach(direction);
        Axis { normal: direction * side(along), gap }
    };
    let mut choice = Choice::new(measure(columns[1]), Source::Face);
    choice.offer(measure(columns[0]), Source::Face, ZERO);
    choice.offer(measure(columns[2]), Source::Face, ZERO);

    // Over the middle of a face, as on a floor, no other axis can win.
    let lowest = round.core_support(-choice.axis.normal);
    let beyond = cuboid.to_local(lowest).abs() - half;
    let inside = beyond.x.max(beyond.y).max(beyond.z) <= choice.widest.min(ZERO) + preference;
    if choice.widest > margin || (inside && choice.widest <= preference) {
        return choice.ending_at(lowest, margin);
    }

    choice.offer(measure(shaft), Source::Corner, preference);
    for (index, column) in columns.into_iter().enumerate() {
        let across = column.cross(shaft);
        if across.length_squared() > PARALLEL {
            let direction = across * (Float32::ONE / across.length());
            choice.offer(measure(direction), Source::Edge(index), preference + preference);
        }
    }
    if choice.widest > margin {
        return None;
    }
    let corner = cuboid.core_support(choice.axis.normal);
    let sideways = direction_of(shaft.cross((corner - round.centre).cross(shaft)));
    let straight = round.nearest(corner, UP).map(|nearest| nearest.normal);
    for direction in [sideways, straight].into_iter().flatten() {
        choice.offer(measure(direction), Source::Corner, preference + preference);
    }

    let Axis { normal, gap } = choice.axis;
    let corner = cuboid.core_support(normal);
    let point = match choice.source {
        Source::Face => lowest,
        Source::Corner => corner + normal * gap,
        Source::Edge(index) => {
            let edge = columns[index];
            let middle = corner - edge * edge.dot(corner - cuboid.centre);
            // The edge is moved along the normal, so that the two lines meet.
            let middle = middle + normal * (gap + cylinder.radius);
            cylinder.closest(middle, edge, half.to_array()[index])[0] - normal * cylinder.radius
        }
    };
    choice.ending_at(point, margin)
}

fn cylinders(
    first: &Cylinder<'_>,
    second: &Cylinder<'_>,
    margin: Float32,
    preference: Float32,
) -> Option<Separation> {
    let (lower, upper) = (first.posed, second.posed);
    let offset = upper.centre - lower.centre;
    let measure = |direction: Vec3| {
        let along = direction.dot(offset);
        let gap = along.abs() - first.reach(direction) - second.reach(direction);
        Axis { normal: direction * side(along), gap }
    };
    // Each source is the nearest point of the second cylinder.
    let cap = measure(lower.axes.y);
    let mut choice = Choice::new(cap, upper.core_support(-cap.normal));
    let cap = measure(upper.axes.y);
    choice.offer(cap, lower.core_support(cap.normal) + cap.normal * cap.gap, preference);
    let [from, to] = first.closest(upper.centre, upper.axes.y, second.half_height);
    if let Some(direction) = direction_of(to - from) {
        let sides = measure(direction);
        choice.offer(sides, to - sides.normal * second.radius, preference + preference);
    }
    choice.ending_at(choice.source, margin)
}
