//! Questions about one place on a surface: the closest point, overlap and rise.

use isostep_math::lanes::Vec3;
use isostep_math::{Distance, Float32, Offset};

use super::Surface;
use super::exact::{ENDLESS, add, normal, sub};
use super::facet::{Facet, Window};
use super::nearest::Faces;
use super::segment;
use crate::convert::{float, metres, raw_distance, rotation_quat, vector_offset};
use crate::convex::{Convex, Posed, separation};
use crate::target::{Hit, Probe};

/// A centimetre in raw units.
const AROUND: i64 = 10_486;
/// Covers the rounding of a distance to a triangle within 8 m, in metres.
const DOUBT: Float32 = float(5e-5);
/// How much of a large triangle counts towards a rise, in metres. Over all of it, the rounding of
/// the direction would pass for a step.
const RISE_REACH: Float32 = float(1.0);

pub(super) fn closest(surface: &impl Surface, point: Offset, limit: Distance) -> Option<Hit> {
    let (point, mut best, mut found) = (point.raw(), (limit.raw().min(ENDLESS), u32::MAX), None);
    if best.0 < 0 {
        return None;
    }
    surface.around(point, best.0, |part, corners| {
        if let Some(facet) = Facet::small(part, corners, point) {
            let rough = Faces::new(facet.points(), facet.upward.into()).nearest(None).distance;
            if rough - DOUBT > metres(best.0) {
                return best.0;
            }
        }
        let closest = segment::closest([point; 2], corners);
        if (closest.distance.raw(), part) < best {
            (best, found) = ((closest.distance.raw(), part), Some(closest));
        }
        best.0
    });
    found.map(|closest| Hit {
        distance: closest.distance,
        point: closest.on_triangle,
        normal: closest.normal.unwrap_or_else(|| normal(&surface.corners(best.1))),
        part: best.1,
    })
}

pub(super) fn overlap(surface: &impl Surface, probe: &Probe<'_>) -> Option<u32> {
    let (posed, centre) = (centred(probe), probe.centre.raw());
    let extents = posed.half_extents();
    let (half, window) = (raw_half(extents), Window::new(centre, extents.length()));
    let round = match probe.shape {
        Convex::Sphere { radius } => Some(([0; 3], raw_distance(radius))),
        Convex::Capsule { half_height, radius } => {
            Some((vector_offset(posed.axes.y * half_height).raw(), raw_distance(radius)))
        }
        _ => None,
    };
    let mut lowest = None;
    surface.boxed(sub(centre, half), add(centre, half), |part, corners| {
        if lowest.is_some_and(|lowest| lowest < part) {
            return;
        }
        let mut touches = false;
        if let Some((arm, radius)) = round {
            let core = [sub(centre, arm), add(centre, arm)];
            touches = segment::closest(core, corners).distance.raw() <= radius;
        } else {
            window.place(part, corners, |facet| {
                let found = || separation(&facet.posed(), &posed, Float32::ZERO, posed.axes.y);
                touches = touches || found().is_some_and(|found| found.distance <= Float32::ZERO);
            });
        }
        if touches {
            lowest = Some(part);
        }
    });
    lowest
}

pub(super) fn rise(surface: &impl Surface, point: Offset, up: Vec3) -> Option<Float32> {
    let (point, mut highest) = (point.raw(), None);
    let window = Window::new(point, RISE_REACH);
    surface.boxed(sub(point, [AROUND; 3]), add(point, [AROUND; 3]), |part, corners| {
        if segment::closest([point; 2], corners).distance.raw() <= AROUND {
            window.place(part, corners, |facet| {
                // Adding zero gives a zero one sign, whichever triangle came first.
                let height = facet.extent(up)[1] + Float32::ZERO;
                highest = Some(highest.map_or(height, |highest| height.max(highest)));
            });
        }
    });
    highest
}

/// The probe, moved to the origin.
#[inline]
pub(super) fn centred<'a>(probe: &Probe<'a>) -> Posed<'a> {
    let axes = rotation_quat(probe.rotation).to_matrix();
    Posed { shape: probe.shape, centre: Vec3::zero(), axes }
}

/// Half extents in raw units, raised past their rounding.
#[inline(always)]
pub(super) fn raw_half(half: Vec3) -> [i64; 3] {
    half.to_array().map(|half| raw_distance(half * float(1.000_002)).min(ENDLESS) + 2)
}
