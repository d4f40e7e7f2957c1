//! The generator against another implementation of SFC64, and its distributions against chance.

use isostep_math::Random;

/// Pearson's statistic over equally likely bins, against a limit that chance passes less than
/// once in a thousand tries.
#[track_caller]
fn assert_uniform(bins: usize, mut draw: impl FnMut(u64) -> usize) {
    const EACH: f64 = 1000.0;
    let mut counts = vec![0.0; bins];
    (0..bins as u64 * EACH as u64).for_each(|i| counts[draw(i)] += 1.0);
    let statistic: f64 = counts.iter().map(|count| (count - EACH) * (count - EACH) / EACH).sum();
    assert!(
        statistic < bins as f64 + 5.0 * (2.0 * bins as f64).sqrt(),
        "{statistic} in {bins} bins"
    );
}

/// The expected outputs are those of NumPy 2.4's `SFC64` from the same state.
#[test]
fn sequences_are_those_of_sfc64() {
    let three = |mut random: Random| [(); 3].map(|()| random.next_u64());
    let mut restored = Random::from_words([1, 2, 3, 4]);
    for _ in 0..1000 {
        restored.next_u64();
        restored = Random::from_words(restored.to_words());
    }
    assert_eq!(
        three(restored),
        [0x564c_5b56_b72e_2ddf, 0x5f8a_460b_20b0_26ea, 0xafed_4efd_14ad_8761]
    );
    assert_eq!(
        three(Random::new(7)),
        [0x9b2a_8b69_d819_b11a, 0x76cb_b75b_2757_c019, 0xde35_f73c_2bf8_ce03]
    );
    assert_eq!(
        three(Random::for_frame(7, 120)),
        [0x16bf_bb81_f8f3_437f, 0xe43e_090c_2d9b_45c0, 0x87a7_dcc3_09b7_609e]
    );
}

#[test]
fn neighbouring_frames_and_seeds_are_unrelated() {
    let first = |seed, frame| Random::for_frame(seed, frame).below(8) as usize;
    assert_uniform(64, |i| 8 * first(0, 2 * i) + first(0, 2 * i + 1));
    assert_uniform(64, |i| 8 * first(2 * i, 0) + first(2 * i + 1, 0));
}

#[test]
fn below_has_no_bias_where_plain_scaling_would() {
    let mut random = Random::from_words([0; 4]);
    assert_uniform(3, |_| random.below(3 << 30) as usize % 3);
    assert_uniform(3, |_| random.below(3 << 30) as usize >> 30);
    assert_eq!(random.below(1), 0);
}

#[test]
fn fractions_and_directions_are_uniform() {
    let mut random = Random::new(14);
    assert_uniform(32, |_| (random.fraction().to_f64() * 32.0) as usize);
    // Bands of equal height on a sphere have equal area.
    for axis in 0..3 {
        assert_uniform(16, |_| ((random.direction().to_f64()[axis] + 1.0) * 8.0) as usize);
    }
}

#[test]
#[should_panic(expected = "empty range")]
fn drawing_below_zero_panics() {
    Random::default().below(0);
}
