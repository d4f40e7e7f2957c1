//! The integer implementation of binary32 against the hardware and against published vectors.

mod common;

use common::{canonical, edge_floats, stressful_pair};
use isostep_math::{Float32, Random, soft};
use std::cmp::Ordering;
use std::num::FpCategory;

/// Holds `soft`, and `Float32` in whichever way it was built, to the hardware's answers.
fn check_pair(a: u32, b: u32) {
    let (x, y) = (f32::from_bits(a), f32::from_bits(b));
    let (p, q) = (Float32::from_bits(a), Float32::from_bits(b));
    let hardware = [x + y, x - y, x * y, x / y, x.sqrt()].map(|r| canonical(r.to_bits()));
    let software =
        [soft::add(a, b), soft::sub(a, b), soft::mul(a, b), soft::div(a, b), soft::sqrt(a)];
    let typed = [p + q, p - q, p * q, p / q, p.sqrt()].map(|r| canonical(r.to_bits()));
    assert_eq!((software, typed), (hardware, hardware), "{a:08x} {b:08x}");

    let order = x.partial_cmp(&y);
    assert_eq!((soft::compare(a, b), p.partial_cmp(&q)), (order, order), "{a:08x} {b:08x}");
    assert_eq!(
        [p == q, p < q, p <= q, p > q, p >= q],
        [x == y, x < y, x <= y, x > y, x >= y],
        "{a:08x} {b:08x}"
    );
}

fn check_single(bits: u32) {
    let (x, typed) = (f32::from_bits(bits), Float32::from_bits(bits));
    let nearest = x.round_ties_even();
    assert_eq!([soft::round_to_i32(bits), typed.round_to_i32()], [nearest as i32; 2], "{x:e}");
    assert_eq!([soft::round_to_i64(bits), typed.round_to_i64()], [nearest as i64; 2], "{x:e}");
    assert_eq!(
        (typed.classify(), typed.is_finite(), typed.is_nan()),
        (x.classify(), x.is_finite(), x.is_nan())
    );
    assert_eq!([(-typed).to_bits(), typed.abs().to_bits()], [bits ^ 1 << 31, bits & !(1 << 31)]);
    if x.is_nan() {
        assert!(typed.to_f64().is_nan());
    } else {
        assert_eq!(typed.to_f64().to_bits(), f64::from(x).to_bits());
    }
}

fn check_seeded_pairs(count: u64) {
    let mut random = Random::new(754);
    for _ in 0..count {
        let (a, b) = stressful_pair(&mut random);
        check_pair(a, b);
        check_single(b);
    }
}

#[test]
fn software_equals_hardware_on_every_pair_of_edge_values() {
    let edges = edge_floats();
    for &a in &edges {
        check_single(a);
        edges.iter().for_each(|&b| check_pair(a, b));
    }
}

#[test]
fn software_equals_hardware_on_a_million_pairs() {
    check_seeded_pairs(1_000_000);
}

#[test]
#[ignore = "takes about 20 seconds"]
fn software_equals_hardware_on_a_hundred_million_pairs() {
    check_seeded_pairs(100_000_000);
}

#[test]
fn seeded_pairs_often_reach_the_rare_results() {
    let mut random = Random::new(754);
    let mut counts = [0; 5];
    for _ in 0..100_000 {
        let (a, b) = stressful_pair(&mut random);
        let (x, y) = (f32::from_bits(a), f32::from_bits(b));
        let sum_error = (f64::from(x) + f64::from(y) - f64::from(x + y)).abs();
        let normal = x.is_normal() && y.is_normal();
        let reached = [
            normal && (x * y).classify() == FpCategory::Subnormal,
            normal && (x / y).classify() == FpCategory::Subnormal,
            normal && (x * y).is_infinite(),
            normal && (x + y).abs() < x.abs() / 65536.0,
            normal && 2.0 * sum_error == f64::from((x + y).abs().next_up() - (x + y).abs()),
        ];
        counts = std::array::from_fn(|i| counts[i] + u32::from(reached[i]));
    }
    assert!(counts.iter().all(|&count| count > 500), "{counts:?}");
}

#[test]
fn integers_convert_as_the_hardware_converts_them() {
    let mut random = Random::new(1);
    let near_ties = (24..63).flat_map(|top| {
        let half = 1i64 << (top - 24);
        [half - 1, half, half + 1, 3 * half].map(|extra| (1 << top) + extra)
    });
    let seeded: Vec<_> =
        (0..100_000).map(|_| random.next_u64() as i64 >> random.below(64)).collect();
    for value in near_ties.flat_map(|v| [v, -v]).chain([0, i64::MIN, i64::MAX]).chain(seeded) {
        let expected = (value as f32).to_bits();
        assert_eq!([soft::from_i64(value), Float32::from_i64(value).to_bits()], [expected; 2]);
        assert_eq!(Float32::from_i32(value as i32).to_bits(), (value as i32 as f32).to_bits());
    }
}

#[test]
fn min_and_max_give_the_second_operand_when_neither_is_greater() {
    let [zero, minus_zero, one, nan] = [0.0, -0.0, 1.0, f32::NAN].map(Float32::new);
    assert_eq!(
        (zero.min(one), zero.max(one), one.min(zero), one.max(zero)),
        (zero, one, zero, one)
    );
    for (a, b) in [(zero, minus_zero), (minus_zero, zero), (nan, one), (one, nan)] {
        assert_eq!([a.min(b).to_bits(), a.max(b).to_bits()], [b.to_bits(); 2]);
    }
}

#[test]
#[ignore = "needs the folder named by ISOSTEP_DATA"]
fn software_passes_the_webassembly_vectors() {
    let folder = std::env::var("ISOSTEP_DATA").expect("ISOSTEP_DATA names the data folder");
    let text = std::fs::read_to_string(format!("{folder}/binary32/vectors.csv")).unwrap();
    let bits = |field: &str| match field {
        "" => 0,
        "nan" => soft::NAN,
        hex => u32::from_str_radix(hex, 16).unwrap(),
    };
    let mut passed = 0;
    for line in text.lines().skip(1) {
        let [operation, a, b, expected] = line.split(',').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let (a, b) = (bits(a), bits(b));
        let holds = |test: fn(Ordering) -> bool| u32::from(soft::compare(a, b).is_some_and(test));
        let result = match operation {
            "add" => soft::add(a, b),
            "sub" => soft::sub(a, b),
            "mul" => soft::mul(a, b),
            "div" => soft::div(a, b),
            "sqrt" => soft::sqrt(a),
            "eq" => holds(Ordering::is_eq),
            "ne" => 1 - holds(Ordering::is_eq),
            "lt" => holds(Ordering::is_lt),
            "le" => holds(Ordering::is_le),
            "gt" => holds(Ordering::is_gt),
            "ge" => holds(Ordering::is_ge),
            _ => panic!("{line}"),
        };
        assert_eq!(result, bits(expected), "{line}");
        passed += 1;
    }
    assert_eq!(passed, 4193);
}
