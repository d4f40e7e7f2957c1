//! Rays against convex shapes, each in closed form.
//!
//! A box is done wholly in fixed point. For the rest the origin is first moved up to the shape in
//! fixed point, so that the length of a ray costs it no accuracy.

use isostep_math::lanes::{Lanes, Vec3};
use isostep_math::{Direction, Distance, Float32, Offset};

use super::{UP, VANISHING, ZERO, direction_of, radial};
use crate::convert::{direction_vector, float, offset_vector, raw_distance, vector_offset};
use crate::hull::Hull;
use crate::narrow::{FAR, side, unit};
use crate::target::{Hit, Ray};

/// The fraction bits of a [`Direction`].
const DIRECTION_BITS: u32 = 30;

/// The point at a raw distance along a path, which must be within range.
#[inline(always)]
pub(super) fn point_at(origin: Offset, direction: Direction, distance: i64) -> Offset {
    let (origin, direction) = (origin.raw(), direction.raw());
    Offset::from_raw(std::array::from_fn(|axis| {
        let exact = i128::from(direction[axis]) * i128::from(distance);
        origin[axis] + ((exact + (1 << (DIRECTION_BITS - 1))) >> DIRECTION_BITS) as i64
    }))
}

/// The hit of a path that starts inside a shape.
#[inline]
pub(super) fn from_inside(point: Offset, direction: Direction) -> Hit {
    Hit { distance: Distance::ZERO, point, normal: -direction_vector(direction), part: 0 }
}

/// Where a path crosses a plane that is square to an axis.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    /// How far the plane is along that axis, which is not negative.
    gap: i64,
    /// The direction's component towards it.
    rate: i64,
    axis: usize,
}

impl Crossing {
    #[inline(always)]
    fn before(self, other: Self) -> bool {
        i128::from(self.gap) * i128::from(other.rate)
            < i128::from(other.gap) * i128::from(self.rate)
    }

    /// The nearest raw distance along the path.
    #[inline(always)]
    pub fn distance(self) -> i64 {
        if self.gap < 1 << 32 {
            return ((self.gap << DIRECTION_BITS) + self.rate / 2) / self.rate;
        }
        let exact = (i128::from(self.gap) << DIRECTION_BITS) + i128::from(self.rate / 2);
        i64::try_from(exact / i128::from(self.rate)).unwrap_or(i64::MAX)
    }
}

/// Where an endless path enters and leaves a box, exactly. One that starts inside enters at once.
#[inline(always)]
pub(super) fn through_box(
    half: Offset,
    origin: Offset,
    direction: Direction,
) -> Option<[Crossing; 2]> {
    let mut enter = Crossing { gap: 0, rate: 1, axis: 0 };
    let mut leave = Crossing { gap: i64::MAX, rate: 1, axis: 0 };
    for axis in [1, 0, 2] {
        let (half, start, rate) = (half.raw()[axis], origin.raw()[axis], direction.raw()[axis]);
        let (start, rate) = (if rate < 0 { -start } else { start }, i64::from(rate).abs());
        let near = Crossing { gap: -half - start, rate, axis };
        let far = Crossing { gap: half - start, rate, axis };
        if far.gap < 0 || (rate == 0 && near.gap > 0) {
            return None;
        }
        if enter.before(near) {
            enter = near;
        }
        if rate != 0 && far.before(leave) {
            leave = far;
        }
    }
    (!leave.before(enter)).then_some([enter, leave])
}

#[inline]
pub(super) fn cuboid(half: Offset, ray: &Ray) -> Option<Hit> {
    let [enter, _] = through_box(half, ray.origin, ray.direction)?;
    let distance = enter.distance();
    if distance > ray.limit.raw() {
        return None;
    }
    if enter.gap == 0 {
        return Some(from_inside(ray.origin, ray.direction));
    }
    let (point, half) = (point_at(ray.origin, ray.direction, distance).raw(), half.raw());
    let mut point: [i64; 3] =
        std::array::from_fn(|axis| point[axis].clamp(-half[axis], half[axis]));
    let sign = -ray.direction.raw()[enter.axis].signum();
    point[enter.axis] = half[enter.axis] * i64::from(sign);
    let (point, normal) = (Offset::from_raw(point), unit(enter.axis) * Float32::from_i32(sign));
    Some(Hit { distance: Distance::from_raw(distance), point, normal, part: 0 })
}

/// How a path in floats meets a shape.
pub(super) enum Entry {
    /// It starts within it.
    Inside,
    /// After this distance, where the surface has this normal.
    At(Float32, Vec3),
}

/// The hit that `enter` finds, from an origin and a direction, on a shape within `reach` of zero.
#[inline(always)]
pub(super) fn from_nearby(
    ray: &Ray,
    reach: Float32,
    enter: impl FnOnce(Vec3, Vec3) -> Option<Entry>,
) -> Option<Hit> {
    /// Stops short by more than the rounding of the distance to the shape.
    const SHORT: Float32 = float(0.999_99);
    let (mut origin, direction) = (offset_vector(ray.origin), direction_vector(ray.direction));
    let clear = -origin.dot(direction) * SHORT - (reach + reach);
    let mut skipped = 0;
    if clear > ZERO {
        skipped = raw_distance(clear);
        origin = offset_vector(point_at(ray.origin, ray.direction, skipped));
    }
    let hit = match enter(origin, direction)? {
        Entry::Inside => from_inside(ray.origin, ray.direction),
        Entry::At(distance, normal) => Hit {
            distance: Distance::from_raw(skipped + raw_distance(distance)),
            point: vector_offset(origin + direction * distance),
            normal,
            part: 0,
        },
    };
    (hit.distance <= ray.limit).then_some(hit)
}

#[inline(always)]
pub(super) fn sphere(radius: Float32, origin: Vec3, direction: Vec3) -> Option<Entry> {
    if origin.length_squared() <= radius * radius {
        return Some(Entry::Inside);
    }
    // The point of closest approach keeps its precision where the usual discriminant cancels.
    let middle = -origin.dot(direction);
    let closest = origin + direction * middle;
    let room = radius * radius - closest.length_squared();
    if middle < ZERO || room < ZERO {
        return None;
    }
    let half = room.sqrt();
    let normal = direction_of(closest - direction * half).unwrap_or(-direction);
    Some(Entry::At((middle - half).max(ZERO), normal))
}

/// Where a line enters and leaves the endless tube around y, unless that is wholly behind it.
#[inline(always)]
fn tube(radius: Float32, origin: Vec3, direction: Vec3) -> Option<[Float32; 2]> {
    let (origin, direction) = (radial(origin), radial(direction));
    let square = direction.length_squared();
    if square <= VANISHING {
        return (origin.length_squared() <= radius * radius).then_some([-FAR, FAR]);
    }
    let middle = -origin.dot(direction) / square;
    let room = radius * radius - (origin + direction * middle).length_squared();
    let half = (room.max(ZERO) / square).sqrt();
    (room >= ZERO && middle + half >= ZERO).then_some([middle - half, middle + half])
}

#[inline(always)]
fn tube_entry(distance: Float32, origin: Vec3, direction: Vec3) -> Entry {
    if distance <= ZERO {
        return Entry::Inside;
    }
    Entry::At(distance, direction_of(radial(origin + direction * distance)).unwrap_or(-direction))
}

#[inline(always)]
pub(super) fn capsule(
    half_height: Float32,
    radius: Float32,
    origin: Vec3,
    direction: Vec3,
) -> Option<Entry> {
    let [enter, _] = tube(radius, origin, direction)?;
    let height = origin.y + direction.y * enter.max(ZERO);
    if height.abs() <= half_height {
        return Some(tube_entry(enter, origin, direction));
    }
    // From beyond an end, the only way on to the rest is through that end's ball.
    sphere(radius, origin - UP * (half_height * side(height)), direction)
}

pub(super) fn cylinder(
    half_height: Float32,
    radius: Float32,
    origin: Vec3,
    direction: Vec3,
) -> Option<Entry> {
    let [enter, leave] = tube(radius, origin, direction)?;
    let height = origin.y + direction.y * enter.max(ZERO);
    if height.abs() <= half_height {
        return Some(tube_entry(enter, origin, direction));
    }
    let (sign, closing) = (side(height), -direction.y * side(height));
    let distance = (origin.y * sign - half_height) / closing;
    (closing > ZERO && distance <= leave).then(|| Entry::At(distance, UP * sign))
}

pub(super) fn cone(
    half_height: Float32,
    radius: Float32,
    origin: Vec3,
    direction: Vec3,
) -> Option<Entry> {
    let height = half_height + half_height;
    let (spread, below_tip) = (radius / height, half_height - origin.y);
    let (offset, drift) = (radial(origin), radial(direction));
    if below_tip <= height && offset.length() <= spread * below_tip {
        return Some(Entry::Inside);
    }
    if below_tip > height && direction.y > ZERO {
        let distance = (below_tip - height) / direction.y;
        if (offset + drift * distance).length_squared() <= radius * radius {
            return Some(Entry::At(distance, -UP));
        }
    }
    // The double cone is where `a t² + 2 b t + c` is negative. Its discriminant is written in
    // cross products, which do not cancel near the tip.
    let square = spread * spread;
    let a = drift.length_squared() - square * direction.y * direction.y;
    let b = offset.dot(drift) + square * below_tip * direction.y;
    let c = offset.length_squared() - square * below_tip * below_tip;
    let skew = offset.cross(drift).y;
    let room = square * (drift * below_tip + offset * direction.y).length_squared() - skew * skew;
    if room < ZERO || (b >= ZERO && a >= ZERO) {
        return None;
    }
    let distance = if b < ZERO { c / (room.sqrt() - b) } else { -(b + room.sqrt()) / a };
    let point = origin + direction * distance;
    // Rounding must leave no crack at the rim or the tip.
    let slack = (origin.length() + height) * float(1e-6);
    if distance < -slack || distance > FAR || point.y.abs() > half_height + slack {
        return None;
    }
    let normal = direction_of(radial(point))
        .and_then(|outward| direction_of(outward + UP * spread))
        .filter(|normal| normal.dot(direction) <= ZERO);
    Some(Entry::At(Lanes::clamp(distance, ZERO, FAR), normal.unwrap_or(-direction)))
}

pub(super) fn hull(hull: &Hull, origin: Vec3, direction: Vec3) -> Option<Entry> {
    let (mut enter, mut leave, mut normal) = (ZERO, FAR, None);
    for face in &hull.faces {
        let (above, rate) = (face.normal.dot(origin) - face.height, face.normal.dot(direction));
        if above + rate * enter > ZERO {
            if rate >= ZERO {
                return None;
            }
            (enter, normal) = (-above / rate, Some(face.normal));
        } else if rate > ZERO && above + rate * leave > ZERO {
            leave = -above / rate;
        }
        if enter > leave {
            return None;
        }
    }
    Some(normal.map_or(Entry::Inside, |normal| Entry::At(enter, normal)))
}
