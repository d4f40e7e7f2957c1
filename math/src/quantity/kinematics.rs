//! The products and quotients that relate distance, speed and time.
//!
//! Each rounds once, and panics if the result does not fit or the divisor is zero.

use super::operators::relation;
use crate::rounding::{checked_i32, in_range, saturating_i64, shift_i128};
use crate::{
    AngularVelocity, Displacement, Distance, Fixed32, Fixed64, Offset, Seconds, Speed, Velocity,
    scale,
};

relation!(Mul::mul(speed: Speed, time: Seconds) -> Distance {
    Distance::new(speed.get().mul_into(time.get()))
});
relation!(Div::div(distance: Distance, time: Seconds) -> Speed {
    Speed::new(distance.get().div_into(time.get()))
});
relation!(Div::div(distance: Distance, speed: Speed) -> Seconds {
    Seconds::new(distance.get().div_into(speed.get()))
});
relation!(Mul::mul(velocity: Velocity, time: Seconds) -> Offset {
    let travel = |speed: Fixed32<20>| speed.widen().checked_mul_into(time.get());
    let [x, y, z] = [velocity.x, velocity.y, velocity.z].map(travel);
    Offset::new(in_range(x), in_range(y), in_range(z))
});
relation!(Div::div(offset: Offset, time: Seconds) -> Velocity {
    let rate = |travel: Fixed64<20>| travel.checked_div_into::<20, 32>(time.get())?.narrow();
    let [x, y, z] = [offset.x, offset.y, offset.z].map(rate);
    Velocity::new(in_range(x), in_range(y), in_range(z))
});
relation!(Div::div(displacement: Displacement, time: Seconds) -> Velocity {
    Offset::from(displacement) / time
});

impl AngularVelocity {
    /// The velocity of a point at `lever` from the axis. Panics if it does not fit.
    #[inline]
    #[track_caller]
    pub fn cross(self, lever: Offset) -> Velocity {
        let exact = scale::cross(self.raw().map(i64::from), lever.raw());
        let [x, y, z] = exact.map(|c| checked_i32(saturating_i64(shift_i128(c, 20))));
        Velocity::from_raw([in_range(x), in_range(y), in_range(z)])
    }
}
