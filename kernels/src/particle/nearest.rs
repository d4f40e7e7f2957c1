//! The nearest points of triangles and segments, as weights on their corners.

use isostep_math::Float32;
use isostep_math::lanes::{Lanes, Vec3};

use crate::convert::{float, inverse_above};

const TINY: Float32 = float(1e-30);

#[inline]
fn unit_share(numerator: Float32, denominator: Float32) -> Float32 {
    Lanes::clamp(numerator * inverse_above(denominator, TINY), Float32::ZERO, Float32::ONE)
}

/// The point of a triangle, which may be a segment, that is nearest the origin.
#[inline]
pub(super) fn on_triangle([a, b, c]: [Vec3; 3]) -> [Float32; 3] {
    let (zero, one, (first, second)) = (Float32::ZERO, Float32::ONE, (b - a, c - a));
    let normal = first.cross(second);
    let square = normal.length_squared();
    if square > first.length_squared() * second.length_squared() * float(1e-10) + TINY {
        let (v, w) = (second.cross(a).dot(normal) / square, a.cross(first).dot(normal) / square);
        if v >= zero && w >= zero && v + w <= one {
            return [one - (v + w), v, w];
        }
    }
    let on_edge = |from: Vec3, along: Vec3| {
        let share = unit_share(-from.dot(along), along.length_squared());
        ((from + along * share).length_squared(), share)
    };
    let [(ab, s), (ac, t), (bc, u)] = [on_edge(a, first), on_edge(a, second), on_edge(b, c - b)];
    if ab <= ac && ab <= bc {
        [one - s, s, zero]
    } else if ac <= bc {
        [one - t, zero, t]
    } else {
        [zero, one - u, u]
    }
}

/// How far along each of two segments, which may be points, they come nearest.
#[inline]
pub(super) fn between_segments([a, b]: [Vec3; 2], [c, d]: [Vec3; 2]) -> [Float32; 2] {
    let (first, second, apart) = (b - a, d - c, c - a);
    let (squares, skew) = ([first.length_squared(), second.length_squared()], first.dot(second));
    let normal = first.cross(second);
    let crossing = normal.length_squared();
    let start = if crossing > squares[0] * squares[1] * float(1e-8) {
        unit_share(apart.cross(second).dot(normal), crossing)
    } else {
        float(0.5)
    };
    let theirs = unit_share(skew * start - apart.dot(second), squares[1]);
    [unit_share(skew * theirs + apart.dot(first), squares[0]), theirs]
}

#[cfg(test)]
mod tests {
    use isostep_math::Random;

    use super::*;

    fn points<const N: usize>(random: &mut Random) -> [Vec3; N] {
        // A coarse lattice makes parallel, collinear and repeated points common.
        [(); N]
            .map(|()| Vec3::from([(); 3].map(|()| Float32::from_i32(random.below(5) as i32 - 2))))
    }

    fn grid() -> impl Iterator<Item = (Float32, Float32)> {
        let share = |step: i32| Float32::from_i32(step) / float(24.0);
        (0..=24).flat_map(move |i| (0..=24).map(move |j| (share(i), share(j))))
    }

    #[test]
    fn no_sampled_point_is_nearer() {
        let mut random = Random::new(1);
        for _ in 0..2000 {
            let [a, b, c, d] = points(&mut random);
            let [u, v, w] = on_triangle([a, b, c]);
            let [s, t] = between_segments([a, b], [c, d]);
            let apart = |s: Float32, t: Float32| (c + (d - c) * t - a - (b - a) * s).length();
            for (i, j) in grid() {
                let sample = a + (b - a) * i + (c - a) * (j * (Float32::ONE - i));
                assert!((a * u + b * v + c * w).length() <= sample.length() + float(1e-4));
                assert!(apart(s, t) <= apart(i, j) + float(1e-4), "{:?}", [a, b, c, d]);
            }
        }
    }
}
