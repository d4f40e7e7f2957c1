//! Matrices against unbounded integers.

use crate::support::{STEP_32, any_offset, any_rotation, any_size, assert_near, big, fit, half_up};
use isostep_math::{Fixed64, Matrix3, Random, fixed64};
use num_bigint::BigInt;
use std::array::from_fn;

fn matrix(raw: [[i64; 3]; 3]) -> Matrix3 {
    Matrix3::from_rows(raw.map(|row| row.map(Fixed64::from_raw)))
}

fn entries(random: &mut Random, bits: u32) -> [[i64; 3]; 3] {
    let bits = 1 + random.below(bits);
    from_fn(|_| from_fn(|_| any_size(random, bits) | any_size(random, bits) << 1))
}

fn cofactor(m: &[[i64; 3]; 3], row: usize, column: usize) -> BigInt {
    let at = |i: usize, j: usize| big(m[(row + i) % 3][(column + j) % 3]);
    at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1)
}

#[test]
fn each_entry_of_a_product_is_rounded_once() {
    let mut random = Random::new(9);
    for _ in 0..2000 {
        let (a, b) = (entries(&mut random, 46), entries(&mut random, 46));
        let entry = |i: usize, j: usize| {
            fit(half_up((0..3).map(|k| big(a[i][k]) * b[k][j]).sum(), big(1) << 32)).unwrap()
        };
        assert_eq!(matrix(a) * matrix(b), matrix(from_fn(|i| from_fn(|j| entry(i, j)))));
    }
}

#[test]
fn determinant_and_inverse_are_rounded_once_or_refused() {
    let mut random = Random::new(10);
    let mut inverted = 0;
    for _ in 0..4000 {
        let m = entries(&mut random, 41);
        let determinant: BigInt = (0..3).map(|j| cofactor(&m, 0, j) * m[0][j]).sum();
        assert_eq!(
            matrix(m).determinant().map(Fixed64::raw),
            fit(half_up(determinant.clone(), big(1) << 64))
        );
        let entry = |at: usize| {
            (determinant != big(0))
                .then(|| half_up(cofactor(&m, at % 3, at / 3) << 64, determinant.clone()))
        };
        let expected: Option<Vec<i64>> = (0..9).map(|at| fit(entry(at)?)).collect();
        inverted += u32::from(expected.is_some());
        assert_eq!(
            matrix(m).inverse(),
            expected.map(|e| matrix(from_fn(|i| from_fn(|j| e[3 * i + j]))))
        );
    }
    assert!((2000..3950).contains(&inverted), "{inverted}");
}

#[test]
fn rows_of_very_different_sizes_invert() {
    let (zero, large) = (Fixed64::ZERO, fixed64!(1_048_576));
    let m = Matrix3::from_rows([
        [zero, large, large],
        [fixed64!(0.0009765625), zero, zero],
        [zero, zero, fixed64!(2048)],
    ]);
    assert_eq!(m.determinant(), Some(fixed64!(-2_097_152)));
    assert_eq!(m * m.inverse().unwrap(), Matrix3::IDENTITY);

    let huge = Matrix3::from_diagonal([Fixed64::MIN; 3]);
    assert_eq!(
        (huge.determinant(), huge.inverse()),
        (None, Some(Matrix3::from_diagonal([Fixed64::from_raw(-2); 3])))
    );
}

#[test]
fn the_matrix_of_a_rotation_turns_vectors_as_it_does() {
    let mut random = Random::new(11);
    for _ in 0..2000 {
        let (rotation, offset) = (any_rotation(&mut random), any_offset(&mut random, 30));
        let matrix = Matrix3::from(rotation);
        assert_near((matrix * offset).to_f64(), (rotation * offset).to_f64(), 1e-6);
        assert_eq!(matrix.transpose(), rotation.inverse().into());
        assert_near([matrix.determinant().unwrap().to_f64()], [1.0], 3.0 * STEP_32);
    }
}
