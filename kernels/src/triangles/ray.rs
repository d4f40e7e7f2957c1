//! Rays against triangles, exactly.
//!
//! The side on which a ray passes an edge is the sign of an integer, which both triangles at that
//! edge compute alike, and zero counts for both. So no ray slips between them.

use isostep_math::{Distance, Offset};

use super::Surface;
use super::exact::{Corners, ENDLESS, Raw, add, cross, normal, scaled, sub, wide_dot};
use crate::target::{Hit, Ray};

/// The fraction bits of a direction.
pub(super) const DIRECTION: u32 = 30;

pub(super) fn first_hit(surface: &impl Surface, ray: &Ray) -> Option<Hit> {
    let (origin, direction) = (ray.origin.raw(), ray.direction.raw().map(i64::from));
    let (mut best, mut from_behind) = ((ray.limit.raw().min(ENDLESS), u32::MAX), false);
    if best.0 < 0 {
        return None;
    }
    surface.along(origin, ray.direction, [0; 3], best.0, |part, corners| {
        if let Some((distance, behind)) = crossing(origin, direction, corners)
            && (distance, part) < best
        {
            (best, from_behind) = ((distance, part), behind);
        }
        best.0
    });
    let (distance, part) = best;
    (part != u32::MAX).then(|| {
        let normal = normal(&surface.corners(part));
        Hit {
            distance: Distance::from_raw(distance),
            point: Offset::from_raw(add(origin, scaled(direction, distance, DIRECTION))),
            normal: if from_behind { -normal } else { normal },
            part,
        }
    })
}

/// The distance to a triangle, by Möller and Trumbore's determinants, and whether its back is hit.
/// A ray in the triangle's plane misses.
#[inline]
fn crossing(origin: Raw, direction: Raw, &[a, b, c]: &Corners) -> Option<(i64, bool)> {
    let (first, second, start) = (sub(b, a), sub(c, a), sub(origin, a));
    let across = cross(direction, second);
    let (whole, u) = (wide_dot(across, first), wide_dot(across, start));
    let behind = whole < 0;
    let signed = |value: i128| if behind { -value } else { value };
    let (whole, u) = (signed(whole), signed(u));
    if whole == 0 || u < 0 || u > whole {
        return None;
    }
    let moment = cross(start, first);
    let v = signed(wide_dot(moment, direction));
    if v < 0 || u + v > whole {
        return None;
    }
    let height = u128::try_from(signed(wide_dot(moment, second))).ok()?;
    // Only a huge triangle needs the shift, and its divisor keeps over 80 bits.
    let excess = (DIRECTION + 2).saturating_sub(height.leading_zeros());
    let (height, whole) = (height >> excess, whole as u128 >> excess);
    Some(((((height << DIRECTION) + whole / 2) / whole) as i64, behind))
}
