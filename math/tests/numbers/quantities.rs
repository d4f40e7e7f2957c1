//! The operators between quantities, on sums whose answers are known.

use isostep_math::*;

fn vector<T: TryFrom<Vector, Error = NumberError>>(components: [f64; 3]) -> T {
    Vector::from(components).try_into().unwrap()
}

fn scalar<T: TryFrom<Number, Error = NumberError>>(value: f64) -> T {
    Number::from(value).try_into().unwrap()
}

#[test]
fn positions_subtract_exactly_far_from_the_origin() {
    let (far, step) =
        (Position::from_raw([i64::MAX - 9, i64::MIN + 9, 0]), Offset::from_raw([1, -2, 3]));
    let mut moved = far + step;
    assert_eq!((moved - far, moved.checked_offset_from(far)), (step, Some(step)));
    moved -= step;
    assert_eq!(moved, far);
    assert_eq!(far.checked_add(Offset::from_raw([10, 0, 0])), None);
    assert_eq!(far.checked_offset_from(Position::from_raw([0, 10, 0])), None);
}

#[test]
fn distance_speed_and_time_relate() {
    let (time, velocity): (Seconds, Velocity) = (scalar(0.25), vector([6.0, -8.0, 0.0]));
    assert_eq!(velocity * time, vector([1.5, -2.0, 0.0]));
    assert_eq!(velocity * time / time, velocity);
    assert_eq!(vector::<Displacement>([1.5, -2.0, 0.0]) / time, velocity);
    let (speed, distance) = (velocity.length(), scalar::<Distance>(2.5));
    assert_eq!((speed * time, distance / time, distance / speed), (distance, speed, time));
    assert_eq!(velocity.direction().unwrap() * speed, velocity);
    assert_eq!(Direction::Y * distance, vector([0.0, 2.5, 0.0]));
    assert_eq!(-Direction::Z * scalar::<Length>(2.0), vector([0.0, 0.0, -2.0]));
}

#[test]
fn plain_numbers_scale_quantities() {
    let quarter: Fixed32<30> = fixed32!(0.25);
    assert_eq!(vector::<Offset>([4e9, -2.0, 1.0]) * quarter, vector([1e9, -0.5, 0.25]));
    assert_eq!(vector::<Velocity>([4.0, -2.0, 1.0]) / quarter, vector([16.0, -8.0, 4.0]));
    assert_eq!(scalar::<Angle>(3.0) * quarter - scalar(1.0), -scalar::<Angle>(0.25));
    assert_eq!(format!("{:.2}", scalar::<Length>(1.0) / quarter), "4.00");
}

#[test]
fn narrowing_a_quantity_refuses_what_does_not_fit() {
    assert_eq!(
        Length::try_from(scalar::<Distance>(-2048.0)).map(Distance::from),
        Ok(scalar(-2048.0))
    );
    assert_eq!(Length::try_from(scalar::<Distance>(2048.0)), Err(NumberError::OutOfRange));
    assert_eq!(
        Displacement::try_from(vector::<Offset>([0.0, 0.0, 2048.0])),
        Err(NumberError::OutOfRange)
    );
}

#[test]
fn compliance_holds_both_concrete_and_jelly() {
    for compliance in [1e-10, 1e-3, 3e4] {
        assert!((scalar::<Compliance>(compliance).to_f64() / compliance - 1.0).abs() < 2e-5);
    }
}

#[test]
fn a_force_over_time_changes_velocity() {
    let (force, time, mass): (Force, Seconds, Mass) =
        (vector([8.0, 0.0, -4.0]), scalar(0.5), scalar(2.0));
    let change = force * time / mass;
    assert_eq!(change, vector([2.0, 0.0, -1.0]));
    assert_eq!(mass * change / time, force);
    assert_eq!((force * time).checked_div(Mass::ZERO), None);
    assert_eq!((force * time).checked_div(scalar(1e-3)), None);
}

#[test]
fn a_push_off_centre_spins_a_body_towards_the_push() {
    let (lever, inertia): (Offset, Inertia) = (vector([1.0, 2.0, 3.0]), vector([1.0, 2.0, 4.0]));
    let (force, time): (Force, Seconds) = (vector([4.0, 5.0, 7.0]), scalar(2.0));
    assert_eq!(force.moment(lever), vector([-1.0, 5.0, -3.0]));
    let spin = force.moment(lever) * time / inertia;
    assert_eq!(spin, vector([-2.0, 5.0, -1.5]));
    assert_eq!(inertia * spin, (force * time).moment(lever));
    assert_eq!(spin.cross(lever), vector([18.0, 4.5, -9.0]));
}

#[test]
#[should_panic(expected = "out of range")]
fn a_velocity_that_does_not_fit_panics() {
    let _ = vector::<Offset>([100.0, 0.0, 0.0]) / scalar::<Seconds>(0.01);
}
