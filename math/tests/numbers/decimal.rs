//! Decimal parsing and printing against exact fractions.

use crate::support::{big, config, fit, half_up, raw_i32, raw_i64};
use isostep_math::{Fixed32, Fixed64, NumberError, fixed32, fixed64};
use num_bigint::BigInt;
use proptest::prelude::*;

fn check_parse<const F: u32>(text: &str, digits: &BigInt, power: i32) {
    let ten_to = |power: i32| big(10).pow(power.max(0) as u32);
    let exact = half_up((digits * ten_to(power)) << F, ten_to(-power));
    assert_eq!(
        text.parse().map(Fixed64::<F>::raw),
        fit(exact).ok_or(NumberError::OutOfRange),
        "{text}"
    );
}

fn check_print<const F: u32>(raw: i64, places: usize) {
    let value = Fixed64::<F>::from_raw(raw);
    let read = |text: String| {
        let places = text.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        (text.replace('.', "").parse::<BigInt>().unwrap(), places)
    };
    let (digits, all_places) = read(value.to_string());
    assert_eq!(digits << F, big(raw) * big(10).pow(all_places as u32));
    assert_eq!(value.to_string().parse(), Ok(value));
    let rounded = half_up(big(raw) * big(10).pow(places as u32), big(1) << F);
    assert_eq!(read(format!("{value:.places$}")), (rounded, places));
}

proptest! {
    #![proptest_config(config(3000))]

    #[test]
    fn parsing_rounds_the_exact_value_half_up(
        negative: bool,
        whole in prop::collection::vec(b'0'..=b'9', 1..22),
        fraction in prop::collection::vec(b'0'..=b'9', 0..70),
        exponent in -40..20,
    ) {
        let [whole, fraction] = [whole, fraction].map(|digits| String::from_utf8(digits).unwrap());
        let sign = if negative { "-" } else { "" };
        let digits = format!("{sign}{whole}{fraction}").parse().unwrap();
        let text = format!("{sign}{whole}.{fraction}e{exponent}");
        let power = exponent - fraction.len() as i32;
        check_parse::<0>(&text, &digits, power);
        check_parse::<20>(&text, &digits, power);
        check_parse::<62>(&text, &digits, power);
    }

    #[test]
    fn printing_is_exact_and_parses_back(
        wide in raw_i64(),
        narrow in raw_i32(),
        places in 0usize..70,
    ) {
        check_print::<0>(wide, places);
        check_print::<20>(wide, places % 22);
        check_print::<62>(wide, places);
        let value = Fixed32::<30>::from_raw(narrow);
        assert_eq!(value.to_string().parse(), Ok(value));
    }
}

#[test]
fn a_tie_goes_up_and_a_distant_digit_breaks_it() {
    let raw = |text: &str| text.parse::<Fixed32<1>>().unwrap().raw();
    assert_eq!([raw("0.25"), raw("-0.25"), raw("-0.75")], [1, 0, -1]);
    assert_eq!(raw(&format!("-0.25{}1", "0".repeat(500))), -1);
    assert_eq!(raw(&format!("0.24{}", "9".repeat(500))), 0);
}

#[test]
fn text_at_the_limits_fits_or_is_refused() {
    let parse = str::parse::<Fixed32<20>>;
    assert_eq!(parse("-2048"), Ok(Fixed32::MIN));
    assert_eq!(parse("2047.9999995"), Ok(Fixed32::MAX));
    for text in ["2047.9999996", "-2048.000001", "1e99999999999999999999999"] {
        assert_eq!(parse(text), Err(NumberError::OutOfRange), "{text}");
    }
    for text in ["-0", "0e99999999999999999999999", "-9e-99999999999999999999999"] {
        assert_eq!(parse(text), Ok(Fixed32::ZERO), "{text}");
    }
    for text in ["+1", "1.", ".1E+1", "1_000e-3", "00000000000000000000000001"] {
        assert_eq!(parse(text), Ok(Fixed32::ONE), "{text}");
    }
}

#[test]
fn malformed_text_is_refused() {
    for text in [
        "", "-", ".", "e1", "1e", "1e+", "1e1.5", "1.2.3", "--1", " 1", "_1", "0x10", "NaN",
        "1f32", "١",
    ] {
        assert_eq!(text.parse::<Fixed64<20>>(), Err(NumberError::Malformed), "{text}");
    }
}

#[test]
fn format_options_act_as_they_do_for_floats() {
    macro_rules! formats {
        ($value:expr) => {
            format!("{0} {0:+} {0:9} {0:<9} {0:*^10.1} {0:+09.4} {0:.0} {0:2}", $value)
        };
    }
    for float in [0.0, 3.0, -1.375, 99.96875, -12.0625] {
        assert_eq!(formats!(float.to_string().parse::<Fixed32<20>>().unwrap()), formats!(float));
    }
    assert_eq!(format!("{:.2}", -Fixed32::<20>::EPSILON), "0.00");
}

#[test]
fn literals_keep_digits_that_a_float_would_lose() {
    const LEAST: Fixed32<20> = fixed32!(-2048);
    const TENTH: Fixed64<62> = fixed64!(0.1);
    assert_eq!((LEAST, TENTH.raw()), (Fixed32::MIN, (1 << 62) / 10));
}
