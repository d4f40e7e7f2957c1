//! Round trips through bytemuck, serde, glam and mint.

use isostep_math::*;

fn pose() -> Pose {
    Pose {
        position: Position::new(fixed64!(1.5), fixed64!(-2), fixed64!(4096)),
        rotation: Rotation::from_axis_angle(Direction::Y, Angle::from_degrees(fixed64!(60))),
    }
}

#[test]
fn plain_data_is_its_raw_components_in_order() {
    let Pose { position, rotation } = pose();
    let bytes = [bytemuck::bytes_of(&position.raw()), bytemuck::bytes_of(&rotation.raw())].concat();
    assert_eq!(bytemuck::bytes_of(&pose()), bytes);
}

#[test]
#[cfg(feature = "serde")]
fn serde_keeps_every_bit_and_refuses_a_bad_rotation() {
    let force = Force::new(Float32::new(0.1), Float32::INFINITY, Float32::from_bits(1));
    let values = (pose(), force, Distance::MAX, Random::new(1), Matrix3::IDENTITY, Aabb::default());
    let text = serde_json::to_string(&values).unwrap();
    assert!(text.starts_with(
        r#"[{"position":{"x":1572864,"y":-2097152,"z":4294967296},"rotation":[0,536870912,0,"#
    ));
    assert_eq!(serde_json::from_str(&text).ok(), Some(values));
    let error = serde_json::from_str::<Rotation>("[0, 0, 0, 1]").unwrap_err();
    assert!(error.to_string().contains("not a unit quaternion"));
}

#[test]
#[cfg(feature = "glam")]
fn glam_values_mean_the_same_on_both_sides() {
    let Pose { position, rotation } = pose();
    let sources: [Vector; 3] = [
        glam::Vec3::from(position).into(),
        glam::Vec3A::from(position).into(),
        glam::DVec3::from(position).into(),
    ];
    assert_eq!(sources, [Vector::new([1.5, -2.0, 4096.0]); 3]);
    assert_eq!(Quaternion::from(glam::DQuat::from(rotation)).try_into(), Ok(rotation));

    let theirs = glam::Quat::from_rotation_y(60f32.to_radians());
    let ours = Rotation::try_from(Quaternion::from(theirs)).unwrap();
    assert!(ours.angle_to(rotation).to_f64() < 1e-6);
    assert!((theirs * glam::Vec3::X).abs_diff_eq((rotation * Direction::X).into(), 1e-6));
}

#[test]
#[cfg(feature = "mint")]
fn mint_values_mean_the_same_on_both_sides() {
    let Pose { position, rotation } = pose();
    let point = mint::Point3::<f32>::from(position);
    assert_eq!((point.x, point.y, point.z), (1.5, -2.0, 4096.0));
    assert_eq!(Vector::from(point), mint::Vector3::<f64>::from(position).into());
    let quaternion = mint::Quaternion::<f64>::from(rotation);
    assert_eq!((quaternion.v.y, quaternion.s), (0.5, rotation.to_f64()[3]));
    assert_eq!(Quaternion::from(quaternion).try_into(), Ok(rotation));
}
