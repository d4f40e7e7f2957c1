//! Conversions of the caller's floats against exact integers and the hardware.

use crate::support::{
    STEP_30, any_rotation, assert_near, big, config, fit, half_up, raw_i64, unit,
};
use isostep_math::*;
use proptest::prelude::*;

proptest! {
    #![proptest_config(config(10_000))]

    #[test]
    fn floats_round_half_up_to_fixed_point(significand in raw_i64(), exponent in -100..30i32) {
        let significand = significand >> 11;
        let number =
            Number::new(significand as f64 * f64::from_bits(((1023 + exponent) as u64) << 52));
        let exact = half_up(big(significand) << (120 + exponent), big(1) << 100);
        let refused = NumberError::OutOfRange;
        assert_eq!(number.to_fixed64::<20>().map(Fixed64::raw), fit(exact.clone()).ok_or(refused));
        assert_eq!(number.to_fixed32::<20>().map(Fixed32::raw), fit(exact).ok_or(refused));
    }

    #[test]
    fn doubles_narrow_as_the_hardware_narrows_them(
        fraction in raw_i64(),
        exponent in 860u64..1160,
    ) {
        let value = f64::from_bits(fraction as u64 & !(0x7ff << 52) | exponent << 52);
        let nearest = value as f32 + 0.0;
        let expected =
            if nearest.is_finite() { Ok(nearest.to_bits()) } else { Err(NumberError::OutOfRange) };
        assert_eq!(Number::new(value).to_float32().map(Float32::to_bits), expected);
    }
}

#[test]
fn extreme_floats_convert_or_name_their_fault() {
    for (value, expected) in [
        (f64::NAN, Err(NumberError::NotFinite)),
        (f64::NEG_INFINITY, Err(NumberError::NotFinite)),
        (f64::MAX, Err(NumberError::OutOfRange)),
        (-5e-324, Ok(0)),
        (-0.0, Ok(0)),
    ] {
        assert_eq!(Number::new(value).to_fixed64::<20>().map(Fixed64::raw), expected);
        assert_eq!(Number::new(value).to_float32().map(|f| f.to_bits().into()), expected);
        assert_eq!(
            Position::try_from(Vector::from([1.0, 2.0, value])).map(|p| p.z.raw()),
            expected
        );
        assert_eq!(
            Float32::new(value as f32).to_fixed32::<20>().map(|f| f.raw().into()),
            expected.ok()
        );
    }
    assert_eq!(Velocity::try_from(Vector::from([0, 2048, 0])), Err(NumberError::OutOfRange));
    assert_eq!(Velocity::try_from(Vector::from([0, -2048, 0])).unwrap().raw(), [0, i32::MIN, 0]);
}

#[test]
fn equal_values_convert_alike_from_every_source() {
    let sources: [Number; 7] = [
        3.into(),
        3.0f32.into(),
        Float32::new(3.0).into(),
        Fixed32::<20>::from_int(3).into(),
        Fixed64::<40>::from_int(3).into(),
        Length::from_raw(3 << 20).into(),
        Mass::new(Float32::new(3.0)).into(),
    ];
    assert_eq!(sources, [Number::new(3.0); 7]);
}

#[test]
fn quaternions_and_directions_normalise_at_any_scale() {
    for scale in [5e-324, 1e-310, 1e-30, 0.1, 1.0, 1e30, 1e307] {
        let (q, v) = ([1.0, -2.0, 4.0, 10.0], [-3.0, 4.0, 12.0]);
        let rotation = Rotation::try_from(Quaternion::from(q.map(|c| c * scale))).unwrap();
        assert_near(rotation.to_f64(), unit(q), 0.501 * STEP_30);
        let direction = Direction::try_from(Vector::from(v.map(|c| c * scale))).unwrap();
        assert_near(direction.to_f64(), unit(v), 0.501 * STEP_30);
    }
    assert_eq!(Direction::try_from(Vector::from([1e-300, -1e300, 1.0])), Ok(-Direction::Y));
    assert_eq!(Rotation::try_from(Quaternion::from([0.0, -0.0, 0.0, 0.0])), Err(NumberError::Zero));
    assert_eq!(
        Rotation::try_from(Quaternion::from([0.0, f64::NAN, 0.0, 1.0])),
        Err(NumberError::NotFinite)
    );
}

#[test]
fn values_that_were_read_out_go_back_in_unchanged() {
    let mut random = Random::new(2);
    for _ in 0..10_000 {
        let rotation = any_rotation(&mut random) * any_rotation(&mut random);
        assert_eq!(Quaternion::from(rotation).try_into(), Ok(rotation));
        let direction = rotation * random.direction();
        assert_eq!(Vector::from(direction).try_into(), Ok(direction));
        let position = Position::from_raw([(); 3].map(|()| random.next_u64() as i64 >> 10));
        assert_eq!(Vector::from(position).try_into(), Ok(position));
    }
}
