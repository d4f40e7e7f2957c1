//! Conversions to and from the vectors and quaternions of glam and mint.
//!
//! Values come in through [`Vector`] and [`Quaternion`], exactly, and are checked when they leave
//! those. Values go out as the nearest floats.

use crate::{
    AngularImpulse, AngularVelocity, Direction, Displacement, Force, Impulse, Inertia, Offset,
    Position, Quaternion, Rotation, Torque, Vector, Velocity,
};

macro_rules! foreign {
    ($carrier:ident, $ours:tt, $($theirs:ty: [$float:ty; $n:literal]),*) => {$(
        impl From<$theirs> for $carrier {
            #[inline]
            fn from(value: $theirs) -> Self {
                Into::<[$float; $n]>::into(value).into()
            }
        }
        foreign!(@out $theirs, $float, $n, $ours);
    )*};
    (@out $theirs:ty, $float:ty, $n:literal, [$($ours:ident),*]) => {$(
        impl From<$ours> for $theirs {
            #[inline]
            fn from(value: $ours) -> Self {
                value.to_f64().map(|component| component as $float).into()
            }
        }
    )*};
}

macro_rules! vectors {
    ($($theirs:ty: $float:ty),*) => {
        foreign!(
            Vector,
            [
                Position, Offset, Displacement, Direction, Velocity, AngularVelocity, Inertia,
                Force, Impulse, Torque, AngularImpulse
            ],
            $($theirs: [$float; 3]),*
        );
    };
}

#[cfg(feature = "mint")]
vectors!(mint::Vector3<f32>: f32, mint::Vector3<f64>: f64);
#[cfg(feature = "mint")]
foreign!(Vector, [Position], mint::Point3<f32>: [f32; 3], mint::Point3<f64>: [f64; 3]);
#[cfg(feature = "mint")]
foreign!(Quaternion, [Rotation], mint::Quaternion<f32>: [f32; 4], mint::Quaternion<f64>: [f64; 4]);

#[cfg(feature = "glam")]
vectors!(glam::Vec3: f32, glam::Vec3A: f32, glam::DVec3: f64);

/// glam's quaternions have no conversion from an array, since it might not be unit.
#[cfg(feature = "glam")]
macro_rules! glam_quaternions {
    ($($theirs:ty: $float:ty),*) => {$(
        impl From<$theirs> for Quaternion {
            #[inline]
            fn from(value: $theirs) -> Self {
                value.to_array().into()
            }
        }

        impl From<Rotation> for $theirs {
            #[inline]
            fn from(value: Rotation) -> Self {
                Self::from_array(value.to_f64().map(|component| component as $float))
            }
        }
    )*};
}

#[cfg(feature = "glam")]
glam_quaternions!(glam::Quat: f32, glam::DQuat: f64);
