//! binary32 operands that stress the edges of the format.

use isostep_math::Random;

/// Both signs of the values at which some operation changes its behaviour.
#[rustfmt::skip]
pub fn edge_floats() -> Vec<u32> {
    let patterns = [
        0, 1, 2, 3, 0x003f_ffff, 0x0040_0000, 0x007f_ffff, 0x0080_0000, 0x0080_0001, 0x00ff_ffff,
        0x3380_0000, 0x3eff_ffff, 0x3f7f_ffff, 0x3f80_0001, 0x4aff_ffff, 0x4b00_0001, 0x4eff_ffff,
        0x58ff_ffff, 0x5eff_ffff, 0x7f7f_ffff, 0x7f80_0000, 0x7f80_0001, 0x7fc0_0000, 0x7fff_ffff,
    ];
    let small = [0.1, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0].map(f32::to_bits);
    let powers = [22, 23, 24, 31, 32, 51, 63, 64].map(|power| (127 + power) << 23);
    let magnitudes = patterns.into_iter().chain(small).chain(powers);
    magnitudes.flat_map(|bits| [bits, bits | 1 << 31]).collect()
}

/// Runs of ones and of zeros cause the carries, ties and cancellations that uniform bits seldom do.
fn fraction(random: &mut Random) -> u32 {
    let bits = match random.below(6) {
        0 => u32::MAX >> random.below(32) << random.below(24),
        1 => random.next_u32() << random.below(24),
        2 => 1 << random.below(24) | 1 << random.below(24),
        3 => !(1 << random.below(24)),
        _ => random.next_u32(),
    };
    bits & 0x007f_ffff
}

/// Two operands that are often close, or whose product or quotient is near a limit of the range.
pub fn stressful_pair(random: &mut Random) -> (u32, u32) {
    let first = match random.below(8) {
        0 => random.below(3),
        1 => 253 + random.below(3),
        _ => random.below(256),
    } as i32;
    let second = match random.below(8) {
        0 | 1 => first,
        2 => 127 - first,
        3 => 381 - first,
        4 => first + 127,
        5 => first - 127,
        _ => random.below(256) as i32,
    };
    let second = second + if random.below(2) == 0 { random.below(55) as i32 - 27 } else { 0 };
    let mut pack = |exponent: i32| {
        random.below(2) << 31 | (exponent.clamp(0, 255) as u32) << 23 | fraction(random)
    };
    let (a, b) = (pack(first), pack(second));
    if random.below(16) == 0 {
        (a, (a ^ b & 1 << 31).wrapping_add(random.below(5)).wrapping_sub(2))
    } else {
        (a, b)
    }
}

/// The bits, with every NaN made alike, since targets differ in a NaN's sign and payload.
pub fn canonical(bits: u32) -> u32 {
    if f32::from_bits(bits).is_nan() { 0x7fc0_0000 } else { bits }
}
