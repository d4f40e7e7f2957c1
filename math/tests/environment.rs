//! Behaviour on a thread whose float control register has been changed, as audio code changes it.
#![cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]

use isostep_math::{
    Direction, Fixed64, Float32, Number, Quaternion, Rotation, Vector,
    float_environment_is_standard,
};
use std::arch::asm;
use std::hint::black_box;

/// Flush-to-zero, denormals-are-zero, and rounding down, up and towards zero, in MXCSR.
#[cfg(target_arch = "x86_64")]
const MODES: &[u32] = &[1 << 15, 1 << 6, 1 << 13, 2 << 13, 3 << 13];
/// Flush-to-zero, and rounding up, down and towards zero, in FPCR.
#[cfg(target_arch = "aarch64")]
const MODES: &[u32] = &[1 << 24, 1 << 22, 2 << 22, 3 << 22];

fn toggle(mode: u32) {
    // SAFETY: only this thread's control bits change, no trap is unmasked, and `under` changes them
    // back. The float code that runs in between is what the tests are about.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        {
            let mut control = 0u32;
            asm!("stmxcsr [{}]", in(reg) &raw mut control);
            control ^= mode;
            asm!("ldmxcsr [{}]", in(reg) &raw const control);
        }
        #[cfg(target_arch = "aarch64")]
        asm!(
            "mrs {0}, fpcr",
            "eor {0}, {0}, {1}",
            "msr fpcr, {0}",
            out(reg) _,
            in(reg) u64::from(mode)
        );
    }
}

fn under<T>(mode: u32, work: fn() -> T) -> T {
    toggle(mode);
    // An opaque call keeps the compiler from moving the arithmetic across the toggles.
    let result = black_box(work)();
    toggle(mode);
    result
}

#[test]
fn every_changed_mode_is_detected_unless_floats_are_soft() {
    for &mode in MODES {
        assert_eq!(
            under(mode, float_environment_is_standard),
            cfg!(feature = "soft-float"),
            "{mode:#x}"
        );
        assert!(float_environment_is_standard());
    }
}

#[test]
fn conversions_and_fixed_point_give_the_same_bits_in_every_mode() {
    let conversions = || {
        let tiny = black_box(f32::from_bits(3));
        (
            Number::from(tiny).get().to_bits(),
            Number::from(tiny).to_float32().map(Float32::to_bits),
            Number::new(black_box(0.1)).to_float32().map(Float32::to_bits),
            Number::new(black_box(-0.7)).to_fixed64::<20>(),
            [i64::MAX - 600, i64::MIN + 300, 0]
                .map(|raw| Fixed64::<20>::from_raw(black_box(raw)).to_f64().to_bits()),
            [i64::MAX, 1 << 40, 77].map(|raw| Fixed64::<60>::from_raw(black_box(raw)).sqrt()),
            Direction::try_from(Vector::from([tiny, -tiny, 0.0])),
            Rotation::try_from(Quaternion::from(black_box([5e-324, 0.0, 0.0, 1e-323]))),
        )
    };
    for &mode in MODES {
        assert_eq!(under(mode, conversions), conversions(), "{mode:#x}");
    }
}

#[test]
fn only_soft_floats_are_unmoved_by_the_mode() {
    let arithmetic = || {
        let [tiny, least_normal, one, three] =
            black_box([1e-45, f32::MIN_POSITIVE, 1.0, 3.0]).map(Float32::new);
        [tiny + least_normal, least_normal / three, one / three, -one / three].map(Float32::to_bits)
    };
    for &mode in MODES {
        assert_eq!(
            under(mode, arithmetic) == arithmetic(),
            cfg!(feature = "soft-float"),
            "{mode:#x}"
        );
    }
}
