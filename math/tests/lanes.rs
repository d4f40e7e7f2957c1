//! Every lane backend against scalar `Float32`, lane by lane.

mod common;

use common::{canonical, edge_floats, stressful_pair};
use isostep_math::lanes::{Backend, Float32x4, Kernel, Lanes, Mask, dispatch};
use isostep_math::{Float32, Random};

/// Every pair of edge values and then seeded pairs, shuffled so that each has unlike neighbours.
fn pairs() -> Vec<[Float32; 2]> {
    let (edges, mut random) = (edge_floats(), Random::new(4));
    let mut pairs: Vec<_> =
        edges.iter().flat_map(|&a| edges.iter().map(move |&b| (a, b))).collect();
    pairs.resize_with(40_000, || stressful_pair(&mut random));
    for i in 1..pairs.len() {
        pairs.swap(i, random.below(i as u32 + 1) as usize);
    }
    pairs.into_iter().map(|(a, b)| [a, b].map(Float32::from_bits)).collect()
}

/// What one pair of operands gives. Only the results of arithmetic may differ in a NaN's bits.
#[derive(Debug, PartialEq)]
struct Answers {
    arithmetic: [u32; 7],
    copies: [u32; 7],
    truths: [bool; 5],
}

impl Answers {
    fn new(arithmetic: [Float32; 7], copies: [Float32; 7], truths: [bool; 5]) -> Self {
        Self {
            arithmetic: arithmetic.map(|r| canonical(r.to_bits())),
            copies: copies.map(Float32::to_bits),
            truths,
        }
    }

    fn of_scalars([a, b]: [Float32; 2]) -> Self {
        let (less, at_least) = (a < b, b <= a);
        Self::new(
            [a + b, a - b, a * b, a / b, a.sqrt(), a * b + a, a * b - b],
            [
                -a,
                a.abs(),
                a.min(b),
                a.max(b),
                a.max(-b).min(b),
                if less { b } else { a },
                Float32::new(1.5),
            ],
            [less, at_least, less & (a <= -b), less | at_least, !less],
        )
    }
}

struct EveryOperation<'a>(&'a [[Float32; 2]]);

impl Kernel for EveryOperation<'_> {
    type Output = Vec<Answers>;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Vec<Answers> {
        let lane = |all: L, i: usize| bytemuck::cast_slice::<L, Float32>(&[all])[i];
        let mut answers = Vec::new();
        for group in self.0.chunks_exact(L::WIDTH) {
            let [a, b, _, _] = L::gather(|i| Float32x4::new([0, 1, 0, 1].map(|at| group[i][at])));
            let (less, at_least) = (a.less(b), b.less_equal(a));
            let (mut added, mut taken) = (a * b, a * b);
            added += a;
            taken -= b;
            let arithmetic = [a + b, a - b, a * b, a / b, a.sqrt(), added, taken];
            let copies = [
                -a,
                a.abs(),
                a.min(b),
                a.max(b),
                a.clamp(-b, b),
                L::select(less, b, a),
                L::of(1.5),
            ];
            let masks = [less, at_least, less & a.less_equal(-b), less | at_least, !less];
            assert!(masks.iter().all(|mask| mask.bits() >> L::WIDTH == 0));
            assert_eq!(less.any(), group.iter().any(|[a, b]| a < b));
            answers.extend((0..L::WIDTH).map(|i| {
                let truths = masks.map(|mask| mask.bits() >> i & 1 == 1);
                Answers::new(arithmetic.map(|r| lane(r, i)), copies.map(|r| lane(r, i)), truths)
            }));
        }
        answers
    }
}

#[test]
fn every_backend_equals_the_scalar_in_every_lane() {
    let pairs = pairs();
    let results = [
        (1, EveryOperation(&pairs).run::<Float32>()),
        (4, dispatch(Backend::FOUR, EveryOperation(&pairs))),
        (Backend::widest().width(), dispatch(Backend::widest(), EveryOperation(&pairs))),
    ];
    for (width, answers) in results {
        assert_eq!(answers.len(), pairs.len());
        for (&pair, answer) in pairs.iter().zip(answers) {
            assert_eq!(answer, Answers::of_scalars(pair), "{pair:?} in {width} lanes");
        }
    }
}

/// Checks gathering and scattering, and returns the width that it ran at.
struct Transposition;

impl Kernel for Transposition {
    type Output = usize;

    #[inline(always)]
    fn run<L: Lanes>(self) -> usize {
        let value = |lane: usize, part: usize| Float32::from_i32((10 * lane + part) as i32);
        let chunk = |lane: usize| Float32x4::new([0, 1, 2, 3].map(|part| value(lane, part)));
        let components = L::gather(chunk);
        for (part, component) in components.into_iter().enumerate() {
            let expected: Vec<_> = (0..L::WIDTH).map(|lane| value(lane, part)).collect();
            assert_eq!(bytemuck::cast_slice::<L, Float32>(&[component]), expected);
        }
        let mut stored = Vec::new();
        L::scatter(components, |lane, chunk| stored.push((lane, chunk)));
        assert_eq!(stored, (0..L::WIDTH).map(|lane| (lane, chunk(lane))).collect::<Vec<_>>());
        L::WIDTH
    }
}

#[test]
fn gather_transposes_chunks_and_scatter_returns_them_in_order() {
    assert_eq!(Transposition.run::<Float32>(), 1);
    for backend in [Backend::FOUR, Backend::widest()] {
        assert_eq!(dispatch(backend, Transposition), backend.width());
    }
}

#[test]
#[cfg(all(target_arch = "x86_64", feature = "std", not(feature = "soft-float")))]
fn eight_lanes_are_chosen_exactly_when_the_cpu_has_avx2() {
    assert_eq!(Backend::widest().width() == 8, is_x86_feature_detected!("avx2"));
}

#[test]
fn four_lanes_convert_to_and_from_integers_as_the_scalar_does() {
    let ties =
        (-40..40).map(|halves| [halves, 16_777_000 + halves].map(|n| Float32::new(n as f32 / 2.0)));
    let pairs: Vec<_> = pairs().into_iter().chain(ties).collect();
    for two in pairs.chunks_exact(2) {
        // One lane out of range may send all four down another path, so each value is also tried
        // alone.
        let mixed = [two[0][0], two[0][1], two[1][0], two[1][1]];
        for values in mixed.map(|value| [value; 4]).into_iter().chain([mixed]) {
            assert_eq!(
                Float32x4::new(values).round_to_i32(),
                values.map(Float32::round_to_i32),
                "{values:?}"
            );
        }
        let integers = mixed.map(|value| value.to_bits().cast_signed());
        assert_eq!(Float32x4::from_i32(integers).to_array(), integers.map(Float32::from_i32));
    }
}
