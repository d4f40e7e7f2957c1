//! One hash over seeded results, which must be the same on every target and with every feature.
//!
//! The other tests show that results are near the truth, which leaves their last bits free. This
//! one pins those bits, because saved games and replays depend on them.

use crate::support::{any_offset, any_rotation, any_size};
use bytemuck::{Pod, bytes_of};
use isostep_math::*;
use xxhash_rust::xxh3::Xxh3;

#[test]
fn results_have_the_same_bits_everywhere() {
    fn add(hash: &mut Xxh3, value: impl Pod) {
        hash.update(bytes_of(&value));
    }
    let (hash, random) = (&mut Xxh3::new(), &mut Random::new(15));
    for _ in 0..2000 {
        let (a, b, t) = (any_rotation(random), any_rotation(random), random.fraction());
        let (offset, direction) = (any_offset(random, 40), random.direction());
        let angle = Angle::from_raw(any_size(random, 64));
        add(hash, [angle.sin(), angle.cos(), (-t).exp(), t.sqrt()]);
        add(hash, [angle.tan(), angle.get().checked_ln()].map(Option::unwrap_or_default));
        add(
            hash,
            [
                angle.wrapped(),
                Angle::asin(t).unwrap(),
                Angle::atan2(offset.y, offset.x),
                a.angle_to(b),
            ],
        );
        add(hash, [a * b, a.slerp(b, t), Rotation::from_axis_angle(direction, angle)]);
        add(
            hash,
            [
                Rotation::between(direction, a * direction),
                Rotation::from_scaled_axis(a.to_scaled_axis()),
            ],
        );
        add(
            hash,
            [a * offset, Matrix3::from(b).inverse().unwrap() * offset, direction * offset.length()],
        );

        let [x, y, z] = [offset.x, offset.y, offset.z].map(Fixed64::to_float32);
        add(hash, (x * x + y * y).sqrt() / z - x);
        add(hash, Force::new(z, x, y).moment(offset));
    }
    assert_eq!(hash.digest(), 0xc0d8_facc_39b4_2829);
}
