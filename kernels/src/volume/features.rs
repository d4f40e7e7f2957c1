//! The corners, edges, rims and caps of a convex shape against a distance field.
//!
//! Each goes to where the field is least over it, as in Macklin and others, "Local Optimization for
//! Robust Signed Distance Field Collision". Faces are left to the field's own surface points.

use isostep_math::Float32;
use isostep_math::lanes::{Lanes, Vec3};

use super::field::{Distant, Field};
use super::solid::{Sample, Solid};
use super::spots::{Mover, Pass, SAME_PLANE};
use super::{AXES, clip, count, flatten, split, unit};
use crate::convert::float;
use crate::convex::{Convex, Posed, crown_width};

/// An edge lies along the surface while the field's slope along it is less than this.
const LEVEL: Float32 = float(0.02);
/// The sine by which the normal at a point of an edge may lean along that edge.
const LEAN: Float32 = float(0.3);
/// The least slack on an edge, whose nearest point is found before it has moved to where it lands.
const EDGE_SLACK: Float32 = float(0.15);
const MOST_EDGE_STEPS: i32 = 12;
const BISECTIONS: usize = 9;
/// The cosines of eight points around a rim.
const RIM: [Float32; 8] = {
    let (one, half) = (1.0, 0.707_106_77);
    let [a, b, c, d, e] = [float(one), float(half), float(0.0), float(-half), float(-one)];
    [a, b, c, d, e, d, c, b]
};
/// Normals with a greater cosine between them are of one side of the surface.
const SAME_SIDE: Float32 = float(0.9);
/// A point of a ball faces a wall if it has this cosine with the wall's normal.
const FACING: Float32 = float(0.99);

/// Tests `shape` against `field`. A point counts only if its shape falls away from it along the
/// normal, to within a sine of `slack`.
pub(super) fn convex(shape: &Posed<'_>, field: &Field<'_>, slack: Float32, pass: &mut Pass<'_>) {
    let place = |local: Vec3| shape.centre + shape.axes * local;
    let fits = |point: Vec3, normal: Vec3| leads(shape, point, normal, slack);
    let corner = |point: Vec3, pass: &mut Pass<'_>| {
        pass.test(Mover::point(point), field, |normal| fits(point, normal));
    };
    let line = |from: Vec3, to: Vec3, pass: &mut Pass<'_>| {
        let fits = |point: Vec3, normal: Vec3| leads(shape, point, normal, slack.max(EDGE_SLACK));
        edge(Mover::point(from), to - from, field, pass, &fits);
    };
    match shape.shape {
        Convex::Sphere { radius } => {
            ball(Mover { radius, ..Mover::point(shape.centre) }, field, pass, |_| true);
        }
        Convex::Capsule { half_height, radius } => {
            let axis = shape.axes.y;
            let end =
                |axis: Vec3| Mover { radius, ..Mover::point(shape.centre + axis * half_height) };
            for axis in [axis, -axis] {
                ball(end(axis), field, pass, |normal| normal.dot(axis) <= slack);
            }
            edge(end(-axis), axis * (half_height + half_height), field, pass, &|_, _| true);
        }
        Convex::Box { half } => {
            let corners: [Vec3; 8] = std::array::from_fn(|bits| {
                let sign =
                    |axis: usize| if bits >> axis & 1 == 0 { -Float32::ONE } else { Float32::ONE };
                place(half.times([0, 1, 2].map(sign).into()))
            });
            for (bits, &point) in corners.iter().enumerate() {
                corner(point, pass);
                for bit in [1, 2, 4].into_iter().filter(|bit| bits & bit == 0) {
                    line(point, corners[bits | bit], pass);
                }
            }
        }
        Convex::Cylinder { half_height, radius } | Convex::Cone { half_height, radius } => {
            let rise = shape.axes.y * half_height;
            let (base, top) = (shape.centre - rise, shape.centre + rise);
            rim(shape, base, radius, field, pass, &fits);
            let top_radius = if matches!(shape.shape, Convex::Cone { .. }) {
                corner(top, pass);
                Float32::ZERO
            } else {
                rim(shape, top, radius, field, pass, &fits);
                radius
            };
            // The straight line of the side that faces the surface where that is nearest.
            let stations = [0.1, 0.3, 0.5, 0.7, 0.9].map(float).map(|share| {
                let girth = radius + (top_radius - radius) * share;
                field.sample(base + (top - base) * share).less(girth)
            });
            let nearest = stations.into_iter().reduce(|a, b| if b.gap < a.gap { b } else { a });
            if let Some(out) = nearest.and_then(|sample| radial(shape, sample.normal)) {
                line(base + out * radius, top + out * top_radius, pass);
            }
        }
        Convex::Hull(hull) => {
            for &vertex in &hull.vertices {
                corner(place(vertex), pass);
            }
            for ring in hull.faces.iter().map(|face| hull.ring(face)) {
                let ends = ring.iter().zip(ring.iter().cycle().skip(1));
                for (&from, &to) in ends.filter(|(from, to)| from < to) {
                    let [from, to] = [from, to].map(|end| place(hull.vertices[end as usize]));
                    line(from, to, pass);
                }
            }
        }
        Convex::Triangle(corners) => {
            for index in 0..3 {
                corner(place(corners[index]), pass);
                line(place(corners[index]), place(corners[(index + 1) % 3]), pass);
            }
        }
    }
}

/// Whether `point` of `shape` is foremost against a surface with this normal.
fn leads(shape: &Posed<'_>, point: Vec3, normal: Vec3, slack: Float32) -> bool {
    if let Convex::Box { half } = shape.shape {
        let local = shape.axes.transpose_mul(point - shape.centre);
        let (leans, sides) = (shape.axes.transpose_mul(normal).to_array(), local.to_array());
        let inset = (half * float(0.999) - local.abs()).to_array();
        return (0..3).all(|axis| {
            let free = inset[axis] > Float32::ZERO;
            let outward = leans[axis] * sides[axis] > Float32::ZERO;
            leans[axis].abs() <= slack || !(free || outward)
        });
    }
    let behind = point - shape.support(-normal);
    behind.dot(normal) <= behind.length() * slack + float(1e-5)
}

/// The unit vector from a round shape's axis that faces a surface most, unless a cap faces it.
fn radial(shape: &Posed<'_>, normal: Vec3) -> Option<Vec3> {
    let (out, sine) = split(flatten(-normal, shape.axes.y))?;
    // Once more, because the first result of a short difference is not square to the axis.
    unit(flatten(out, shape.axes.y)).filter(|_| sine > float(1e-4))
}

/// Tests the lowest points of a circle around `shape`'s axis, and points all around if it lies flat.
fn rim(
    shape: &Posed<'_>,
    centre: Vec3,
    radius: Float32,
    field: &Field<'_>,
    pass: &mut Pass<'_>,
    fits: &dyn Fn(Vec3, Vec3) -> bool,
) {
    if field.bound(centre) - radius > pass.reach {
        return;
    }
    let at = |out: Vec3| (out, field.sample(centre + out * radius));
    let seeds: [_; 8] =
        std::array::from_fn(|i| at(shape.axes.x * RIM[i] + shape.axes.z * RIM[(i + 6) % 8]));
    let mut test = |(out, sample): (Vec3, Sample)| {
        let point = centre + out * radius;
        pass.follow(Mover::point(point), sample, field, |normal| fits(point, normal));
    };
    for (index, &seed) in seeds.iter().enumerate() {
        if seed.1.normal.dot(shape.axes.y).abs() > SAME_SIDE {
            test(seed);
        }
        if seed.1.gap < seeds[(index + 7) % 8].1.gap && seed.1.gap <= seeds[(index + 1) % 8].1.gap {
            let (mut lowest, mut share) = (seed, Float32::ONE);
            for _ in 0..4 {
                let Some(goal) = radial(shape, lowest.1.normal) else { break };
                let Some(next) = unit(lowest.0 + (goal - lowest.0) * share).map(at) else { break };
                if next.1.gap < lowest.1.gap {
                    lowest = next;
                } else {
                    share *= float(0.4);
                }
            }
            test(lowest);
        }
    }
}

/// A field as the point of a ball that is `shift` from its centre sees it.
struct Shifted<'a> {
    field: &'a Field<'a>,
    shift: Vec3,
}

impl Solid for Shifted<'_> {
    fn sample(&self, centre: Vec3) -> Sample {
        self.field.sample(centre + self.shift).less(-self.shift.length())
    }

    fn stride(&self) -> Option<Float32> {
        self.field.stride()
    }
}

/// Tests a ball against the nearest surface, and against any other wall of a hollow that it is in.
pub(super) fn ball(
    mover: Mover,
    field: &Field<'_>,
    pass: &mut Pass<'_>,
    fits: impl Fn(Vec3) -> bool,
) {
    let Mover { centre, radius, .. } = mover;
    if field.bound(centre) - radius > pass.reach {
        return;
    }
    let nearest = Distant(field).sample(centre);
    pass.follow(mover, nearest, &Distant(field), &fits);
    if fits(nearest.normal) {
        crown(mover, nearest, field, pass);
    }
    // A smaller ball fits the fillet that interpolation puts in every crease.
    if radius < field.view.voxel * float(0.75) || nearest.gap - radius > pass.reach {
        return;
    }
    for out in AXES.into_iter().flat_map(|axis| [axis, -axis]).map(|axis| field.frame.axes * axis) {
        let seed = field.sample(centre + out * radius);
        if seed.normal.dot(out) < float(-0.5) && seed.normal.dot(nearest.normal) < SAME_SIDE {
            let wall = Shifted { field, shift: seed.normal * -radius };
            pass.test(mover, &wall, |normal| normal.dot(seed.normal) > FACING && fits(normal));
        }
    }
}

/// Tests the corners of a small flat on a ball that is larger than the field, as `convex` does, so
/// that a face stops rocking on it.
fn crown(ball: Mover, nearest: Sample, field: &Field<'_>, pass: &mut Pass<'_>) {
    let size = field.sdf.summary.outer_radius;
    if !pass.selective || ball.radius <= size || nearest.gap - ball.radius > pass.margin {
        return;
    }
    let (top, width) = (ball.centre - nearest.normal * ball.radius, crown_width(ball.radius, size));
    let [first, second] = nearest.normal.tangents();
    for out in [first + second, first - second, second - first, -first - second] {
        let corner = Mover { centre: top + out * width, radius: Float32::ZERO, ..ball };
        pass.test(corner, field, |normal| normal.dot(nearest.normal) > SAME_PLANE);
    }
}

/// Tests the points between the ends of a segment at which the surface falls away from it: where it
/// crosses a ridge, and where it leaves a ledge that it lies on.
pub(super) fn edge(
    start: Mover,
    along: Vec3,
    field: &Field<'_>,
    pass: &mut Pass<'_>,
    fits: &dyn Fn(Vec3, Vec3) -> bool,
) {
    let Some((direction, length)) = split(along) else { return };
    let (half, reach) = (float(0.5), pass.reach + start.radius);
    if field.bound(start.centre + along * half) - length * half > reach {
        return;
    }
    let [low, high] = field.view.corners;
    let room = [low - Vec3::all(reach), high + Vec3::all(reach)];
    let Some([enter, leave]) = clip(field.inward(start.centre), field.inward(along), room) else {
        return;
    };
    let span = (leave - enter) * length;
    let steps = (span * half / field.view.voxel).round_to_i32().clamp(2, MOST_EDGE_STEPS) as usize;
    let (first, step) = (start.centre + along * enter, span / count(steps));
    let at = |distance: Float32| {
        let sample = field.sample(first + direction * distance);
        Station { distance, sample, slope: sample.normal.dot(direction) }
    };
    let mut before = at(Float32::ZERO);
    for index in 1..=steps {
        let after = at(step * count(index));
        let near = (before.sample.gap + after.sample.gap - step) * half <= reach;
        for level in [-LEVEL, LEVEL] {
            if near && before.slope <= level && level < after.slope {
                let Station { distance, mut sample, .. } = knee(before, after, level, &at);
                let mover = Mover { centre: first + direction * distance, ..start };
                let fits = |normal: Vec3| {
                    normal.dot(direction).abs() <= LEAN && fits(mover.centre, normal)
                };
                if start.radius > field.view.voxel {
                    sample = Distant(field).sample(mover.centre);
                    pass.follow(mover, sample, &Distant(field), fits);
                    if fits(sample.normal) {
                        crown(mover, sample, field, pass);
                    }
                } else {
                    pass.follow(mover, sample, field, fits);
                }
            }
        }
        before = after;
    }
}

#[derive(Clone, Copy)]
struct Station {
    distance: Float32,
    sample: Sample,
    slope: Float32,
}

/// Where the slope along an edge rises through `level`.
fn knee(
    mut before: Station,
    mut after: Station,
    level: Float32,
    at: &impl Fn(Float32) -> Station,
) -> Station {
    for _ in 0..BISECTIONS {
        let middle = at((before.distance + after.distance) * Float32::of(0.5));
        *(if middle.slope <= level { &mut before } else { &mut after }) = middle;
    }
    if before.slope > -LEVEL {
        return before;
    }
    if after.slope <= LEVEL {
        return after;
    }
    // On a sharp ridge the normal is the mix of its two flanks that is square to the edge.
    let mixed = before.sample.normal * after.slope - after.sample.normal * before.slope;
    before.sample.normal = unit(mixed).unwrap_or(before.sample.normal);
    before
}
