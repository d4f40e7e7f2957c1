//! The quantities that are held in [`Float32`]: masses, and the pushes that act on them.

use super::operators::{negation, relation, sums};
use crate::rounding::in_range;
use crate::{
    AngularVelocity, Fixed32, Float32, Number, NumberError, Offset, Seconds, Vector, Velocity,
};
use bytemuck::{Pod, Zeroable};

/// A mass in kilograms.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Pod, Zeroable)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
#[repr(transparent)]
pub struct Mass(Float32);

impl Mass {
    /// Zero.
    pub const ZERO: Self = Self(Float32::ZERO);

    /// This many kilograms.
    #[inline]
    pub const fn new(kilograms: Float32) -> Self {
        Self(kilograms)
    }

    /// The number of kilograms.
    #[inline]
    pub const fn get(self) -> Float32 {
        self.0
    }

    /// The number of kilograms, exactly.
    #[inline]
    pub const fn to_f64(self) -> f64 {
        self.0.to_f64()
    }
}

impl From<Mass> for Number {
    #[inline]
    fn from(mass: Mass) -> Self {
        mass.0.into()
    }
}

impl TryFrom<Number> for Mass {
    type Error = NumberError;
    #[inline]
    fn try_from(number: Number) -> Result<Self, NumberError> {
        number.to_float32().map(Self)
    }
}

sums!(Mass + Mass => 0);
relation!(Mul::mul(mass: Mass, factor: Float32) -> Mass { Mass(mass.0 * factor) });
relation!(Div::div(mass: Mass, divisor: Float32) -> Mass { Mass(mass.0 / divisor) });

macro_rules! vector {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[repr(C)]
        pub struct $name {
            /// The x component.
            pub x: Float32,
            /// The y component.
            pub y: Float32,
            /// The z component.
            pub z: Float32,
        }

        impl $name {
            /// All zeros.
            pub const ZERO: Self = Self::new(Float32::ZERO, Float32::ZERO, Float32::ZERO);

            /// Gives three plain numbers this quantity's unit.
            #[inline]
            pub const fn new(x: Float32, y: Float32, z: Float32) -> Self {
                Self { x, y, z }
            }

            /// The components, exactly.
            #[inline]
            pub const fn to_f64(self) -> [f64; 3] {
                [self.x.to_f64(), self.y.to_f64(), self.z.to_f64()]
            }
        }

        impl From<$name> for Vector {
            #[inline]
            fn from(value: $name) -> Self {
                Self::new(value.to_f64())
            }
        }

        impl TryFrom<Vector> for $name {
            type Error = NumberError;
            #[inline]
            fn try_from(vector: Vector) -> Result<Self, NumberError> {
                let [x, y, z] = vector.convert(Number::to_float32)?;
                Ok(Self { x, y, z })
            }
        }

        sums!($name + $name => x, y, z);
        relation!(Mul::mul(v: $name, factor: Float32) -> $name {
            $name::new(v.x * factor, v.y * factor, v.z * factor)
        });
        relation!(Div::div(v: $name, divisor: Float32) -> $name {
            $name::new(v.x / divisor, v.y / divisor, v.z / divisor)
        });
    };
}

vector!(
    /// The moments of inertia about three principal axes, in kilogram square metres.
    Inertia
);
vector!(
    /// A force in newtons.
    Force
);
vector!(
    /// An impulse or a momentum, in newton seconds.
    Impulse
);
vector!(
    /// A torque in newton metres.
    Torque
);
vector!(
    /// An angular impulse or an angular momentum, in newton metre seconds.
    AngularImpulse
);

macro_rules! over_time {
    ($($rate:ident => $total:ident),*) => {$(
        negation!($rate => x, y, z);
        negation!($total => x, y, z);
        relation!(Mul::mul(rate: $rate, time: Seconds) -> $total {
            bytemuck::cast(rate * time.get().to_float32())
        });
        relation!(Div::div(total: $total, time: Seconds) -> $rate {
            bytemuck::cast(total / time.get().to_float32())
        });
    )*};
}

over_time!(Force => Impulse, Torque => AngularImpulse);

macro_rules! moments {
    ($($push:ident => $moment:ident),*) => {$(
        impl $push {
            /// The turning effect of this push when it acts at `lever` from the pivot.
            #[inline]
            pub fn moment(self, lever: Offset) -> $moment {
                let [x, y, z] = [lever.x, lever.y, lever.z].map(|c| c.to_float32());
                $moment::new(
                    y * self.z - z * self.y,
                    z * self.x - x * self.z,
                    x * self.y - y * self.x,
                )
            }
        }
    )*};
}

moments!(Force => Torque, Impulse => AngularImpulse);

#[inline]
fn to_floats(components: [Fixed32<20>; 3]) -> [Float32; 3] {
    components.map(Fixed32::to_float32)
}

impl Impulse {
    /// The change in velocity, or `None` if it does not fit or is not finite. `/` panics instead.
    #[inline]
    pub fn checked_div(self, mass: Mass) -> Option<Velocity> {
        let Self { x, y, z } = self / mass.0;
        Some(Velocity::new(x.to_fixed32()?, y.to_fixed32()?, z.to_fixed32()?))
    }
}

impl AngularImpulse {
    /// The change in angular velocity, with everything in the principal axes, or `None` if it does
    /// not fit or is not finite. `/` panics instead.
    #[inline]
    pub fn checked_div(self, inertia: Inertia) -> Option<AngularVelocity> {
        let (x, y, z) = (self.x / inertia.x, self.y / inertia.y, self.z / inertia.z);
        Some(AngularVelocity::new(x.to_fixed32()?, y.to_fixed32()?, z.to_fixed32()?))
    }
}

relation!(Div::div(impulse: Impulse, mass: Mass) -> Velocity {
    in_range(impulse.checked_div(mass))
});
relation!(Div::div(impulse: AngularImpulse, inertia: Inertia) -> AngularVelocity {
    in_range(impulse.checked_div(inertia))
});
relation!(Mul::mul(mass: Mass, velocity: Velocity) -> Impulse {
    let [x, y, z] = to_floats([velocity.x, velocity.y, velocity.z]);
    Impulse::new(x, y, z) * mass.0
});
relation!(
    /// The angular momentum, for an angular velocity given in the principal axes.
    Mul::mul(inertia: Inertia, spin: AngularVelocity) -> AngularImpulse {
        let [x, y, z] = to_floats([spin.x, spin.y, spin.z]);
        AngularImpulse::new(inertia.x * x, inertia.y * y, inertia.z * z)
    }
);
