//! A pair's bits depend on neither the backend nor the pairs beside it.

use isostep_kernels::narrow::{Patch, Routine};
use isostep_math::Float32;
use isostep_math::lanes::Backend;

use super::pair::{HINT, patches};
use super::poses;
use crate::support::{Draw, KINDS};

fn bits(patch: &Option<Patch>) -> Vec<u32> {
    let Some(patch) = patch else { return Vec::new() };
    let points = patch.points[..patch.count].iter().flat_map(|point| point.to_array());
    points.chain(patch.normal.with(patch.clearance).to_array()).map(Float32::to_bits).collect()
}

#[test]
fn a_patch_has_the_same_bits_in_any_batch_on_any_backend() {
    let mut draw = Draw::new(1);
    for routine in Routine::ALL {
        let kinds = KINDS.into_iter().flat_map(|first| KINDS.map(|second| [first, second]));
        let kinds: Vec<_> =
            kinds.filter(|&[a, b]| a >= b && Routine::of(a, b) == routine).collect();
        let pairs: Vec<_> =
            (0..3000).map(|seed| poses::pair(draw.pick(&kinds), seed).input()).collect();
        let alone: Vec<_> = pairs
            .iter()
            .map(|&pair| bits(&patches(Backend::FOUR, routine, &[pair], HINT)[0]))
            .collect();
        for backend in [Backend::FOUR, Backend::widest()] {
            for round in 0..1000 {
                let chosen: Vec<_> = (0..round % 35).map(|_| draw.below(pairs.len())).collect();
                let batch: Vec<_> = chosen.iter().map(|&index| pairs[index]).collect();
                for (patch, &index) in patches(backend, routine, &batch, HINT).iter().zip(&chosen) {
                    assert_eq!(bits(patch), alone[index], "{routine:?} {index} on {backend:?}");
                }
            }
        }
    }
}
