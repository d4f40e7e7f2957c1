//! [`Float32`] arithmetic on several values at once.
//!
//! A kernel is written once, generic over [`Lanes`], and [`dispatch`] runs it on the widest
//! backend that the CPU has. The trait offers only operations that give the same bits on every
//! target, and a lane's result never depends on its neighbours, so the width never shows in a
//! result. [`Float32`] itself is the one-lane backend.
#![allow(unsafe_code)]

#[cfg(all(target_arch = "x86_64", feature = "std", not(feature = "soft-float")))]
mod avx2;
mod four;
mod linear;
mod one;
mod record;

use core::ops::{Add, AddAssign, BitAnd, BitOr, Div, Mul, Neg, Not, Sub, SubAssign};

pub use four::{Float32x4, Mask4};
#[doc(hidden)]
pub use linear::{Mat3, Quat, Sym3, Vec3};
#[doc(hidden)]
pub use record::{LaneRecord, records, records_mut};

use crate::Float32;

mod sealed {
    pub trait Sealed {}
}

/// One truth value a lane.
pub trait Mask:
    sealed::Sealed + Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self>
{
    /// Bit `i` is set if lane `i` is true.
    fn bits(self) -> u32;

    /// Whether any lane is true.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn any(self) -> bool {
        self.bits() != 0
    }
}

/// One `i32` a lane. Differences of coordinates are exact in it, and sums do not depend on order.
#[doc(hidden)]
pub trait Integers: sealed::Sealed + bytemuck::Pod {
    /// The same value in every lane.
    fn splat(value: i32) -> Self;
    /// The sum, modulo 2^32.
    fn wrapping_add(self, other: Self) -> Self;
    /// The difference, modulo 2^32.
    fn wrapping_sub(self, other: Self) -> Self;
}

/// A fixed number of [`Float32`] values, each operation acting on every lane.
pub trait Lanes:
    sealed::Sealed
    + bytemuck::Pod
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + SubAssign
{
    /// The number of lanes.
    const WIDTH: usize;
    /// The result of a comparison.
    type Mask: Mask;
    /// As many integers.
    #[doc(hidden)]
    type Integers: Integers;

    /// The nearest values to integers, ties to even.
    #[doc(hidden)]
    fn from_integers(values: Self::Integers) -> Self;
    /// The same value in every lane.
    fn splat(value: Float32) -> Self;
    /// The correctly rounded square root.
    fn sqrt(self) -> Self;
    /// The value with its sign bit cleared.
    fn abs(self) -> Self;
    /// `self < other`; false for NaN.
    fn less(self, other: Self) -> Self::Mask;
    /// `self <= other`; false for NaN.
    fn less_equal(self, other: Self) -> Self::Mask;
    /// `yes` where the mask is true and `no` elsewhere.
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;
    /// Asks for one chunk of four values a lane and returns them by component.
    fn gather(chunk: impl FnMut(usize) -> Float32x4) -> [Self; 4];
    /// The inverse of [`gather`](Self::gather): hands each lane its chunk, in lane order.
    fn scatter(components: [Self; 4], store: impl FnMut(usize, Float32x4));

    /// A literal in every lane.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn of(literal: f32) -> Self {
        Self::splat(Float32::new(literal))
    }

    /// Zero in every lane.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn zero() -> Self {
        Self::of(0.0)
    }

    /// `self` where it is less than `other`, else `other`.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn min(self, other: Self) -> Self {
        Self::select(self.less(other), self, other)
    }

    /// `self` where it is greater than `other`, else `other`.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn max(self, other: Self) -> Self {
        Self::select(other.less(self), self, other)
    }

    /// The nearest value in `low..=high`; NaN gives `low`.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn clamp(self, low: Self, high: Self) -> Self {
        self.max(low).min(high)
    }
}

/// Work that can run on any backend.
///
/// Mark `run`, and every generic function and closure beneath it, `#[inline(always)]`. Code that
/// is not inlined is compiled without the wide instructions: it gives the same bits, slowly.
pub trait Kernel {
    /// What the work returns.
    type Output;
    /// Does the work.
    fn run<L: Lanes>(self) -> Self::Output;
}

/// A backend that this CPU can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Backend {
    /// Only ever true after AVX2 was detected.
    avx2: bool,
}

impl Backend {
    /// Four lanes: SSE2, NEON, wasm SIMD or plain code, whichever the build targets.
    pub const FOUR: Self = Self { avx2: false };

    /// Eight lanes where the CPU has AVX2, else [`FOUR`](Self::FOUR).
    #[inline]
    pub fn widest() -> Self {
        #[cfg(all(target_arch = "x86_64", feature = "std", not(feature = "soft-float")))]
        if std::is_x86_feature_detected!("avx2") {
            return Self { avx2: true };
        }
        Self::FOUR
    }

    /// The number of lanes.
    #[inline]
    pub const fn width(self) -> usize {
        if self.avx2 { 8 } else { 4 }
    }
}

/// Runs `kernel` on `backend`.
#[inline]
pub fn dispatch<K: Kernel>(backend: Backend, kernel: K) -> K::Output {
    #[cfg(all(target_arch = "x86_64", feature = "std", not(feature = "soft-float")))]
    if backend.avx2 {
        // SAFETY: the field is private, and `Backend::widest` sets it only after detecting AVX2.
        return unsafe { avx2::run(kernel) };
    }
    debug_assert!(!backend.avx2);
    run_on_four(kernel)
}

/// Out of line, so that a caller on the wide path does not carry this copy's stack frame.
#[inline(never)]
fn run_on_four<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Float32x4>()
}

/// Asks for the cache line at which `value` starts, ahead of a gather. It changes no result.
#[doc(hidden)]
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has the instruction, and it cannot fault.
    unsafe {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(core::ptr::from_ref(value).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}

/// Implements `+=` and `-=` from `+` and `-`.
macro_rules! assigning_forms {
    ($([$($generics:tt)*])? for $name:ty) => {
        impl$(<$($generics)*>)? core::ops::AddAssign for $name {
            #[cfg_attr(not(unoptimised), inline(always))]
            fn add_assign(&mut self, other: Self) {
                *self = *self + other;
            }
        }
        impl$(<$($generics)*>)? core::ops::SubAssign for $name {
            #[cfg_attr(not(unoptimised), inline(always))]
            fn sub_assign(&mut self, other: Self) {
                *self = *self - other;
            }
        }
    };
}
use assigning_forms;
