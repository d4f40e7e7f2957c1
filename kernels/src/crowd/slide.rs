//! The move nearest to a wanted one that crosses no fence.

use isostep_math::Float32;

use super::{Flat, ZERO};
use crate::convert::float;

/// A move may pass a fence by this many metres, which is under a raw unit.
const GIVE: Float32 = float(5e-7);
/// Fences whose normals are within this angle are parallel.
const PARALLEL: Float32 = float(1e-5);

/// A limit on a move: it may go up to `limit` along the unit vector `normal`.
#[derive(Clone, Copy, Debug)]
pub struct Fence {
    /// Towards what is in the way.
    pub normal: Flat,
    /// In metres. A negative one calls for a retreat.
    pub limit: Float32,
}

/// The nearest move to `wanted` within all the fences, or nothing if they leave no room.
///
/// It is the incremental linear program of ORCA (van den Berg and others), but takes up the fence
/// that is crossed farthest first, so the order in which they are listed does not matter.
#[inline]
pub fn slide(wanted: Flat, fences: &mut [Fence]) -> Option<Flat> {
    let mut result = wanted;
    for taken in 0..fences.len() {
        let key =
            |fence: &Fence| [fence.normal.x, fence.normal.z, fence.limit].map(Float32::to_bits);
        let (mut worst, mut next) = (GIVE, None);
        for (index, fence) in fences.iter().enumerate().skip(taken) {
            let excess = result.dot(fence.normal) - fence.limit;
            let tied = || next.is_some_and(|other: usize| key(fence) < key(&fences[other]));
            if excess > worst || (excess == worst && tied()) {
                (worst, next) = (excess, Some(index));
            }
        }
        let Some(next) = next else { break };
        fences.swap(taken, next);

        let Fence { normal, limit } = fences[taken];
        let (foot, along) = (normal * limit, normal.right());
        let (mut low, mut high) = (-Float32::MAX, Float32::MAX);
        for fence in &fences[..taken] {
            let (slope, room) =
                (along.dot(fence.normal), fence.limit - foot.dot(fence.normal) + GIVE);
            if slope > PARALLEL {
                high = high.min(room / slope);
            } else if slope < -PARALLEL {
                low = low.max(room / slope);
            } else if room < ZERO {
                return None;
            }
        }
        if low > high {
            return None;
        }
        result = foot + along * wanted.dot(along).max(low).min(high);
    }
    Some(result)
}

#[cfg(test)]
mod tests {
    use isostep_math::Random;

    use super::*;

    #[test]
    fn no_allowed_move_is_nearer_and_order_does_not_matter() {
        let mut random = Random::new(1);
        let mut draw = || Float32::from_i32(random.below(2001) as i32 - 1000) * float(1e-3);
        for round in 0..2000 {
            let wanted = Flat::new(draw(), draw());
            let mut fences: Vec<_> = (0..round % 7)
                .map(|_| Fence {
                    normal: Flat::new(draw(), draw()).unit(),
                    limit: draw().abs() * float(0.3),
                })
                .collect();
            let found = slide(wanted, &mut fences).expect("standing still is allowed");
            let allowed = |point: Flat, give: Float32| {
                fences.iter().all(|fence| point.dot(fence.normal) <= fence.limit + give)
            };
            assert!(allowed(found, float(1e-5)));
            for point in (0..200).map(|_| Flat::new(draw(), draw())) {
                let nearer = (point - wanted).length() + float(1e-5) < (found - wanted).length();
                assert!(!(nearer && allowed(point, ZERO)), "round {round}");
            }
            fences.reverse();
            assert_eq!(slide(wanted, &mut fences), Some(found));
        }
    }
}
