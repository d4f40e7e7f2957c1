//! The mass properties of cylinders and cones.

use std::f64::consts::PI;

use glam::DVec3;
use isostep_kernels::mass::solid;
use isostep_kernels::shape::Kind;

use crate::bodies::{Body, Draw, single, wide};

#[test]
fn cylinders_and_cones_match_a_sum_of_thin_discs() {
    const DISCS: u32 = 4000;
    let mut draw = Draw::new(61);
    for kind in [Kind::Cylinder, Kind::Cone].repeat(100) {
        let body = Body::round(kind, draw.magnitude(1e-4, 2e3), draw.magnitude(1e-4, 2e3));
        let (radius, half) = (body.core().x, body.core().y);
        let (mut volume, mut moment, mut along, mut across) = (0.0, 0.0, 0.0, 0.0);
        for disc in 0..DISCS {
            let share = (f64::from(disc) + 0.5) / f64::from(DISCS);
            let y = half * (1.0 - 2.0 * share);
            let square = (radius * if kind == Kind::Cone { share } else { 1.0 }).powi(2);
            let slice = PI * square * 2.0 * half / f64::from(DISCS);
            volume += slice;
            moment += slice * y;
            along += slice * square / 2.0;
            across += slice * (square / 4.0 + y * y);
        }
        let across = across - moment * moment / volume;
        let found = solid(kind, body.geometry.extents(), single(750.0));
        assert!((found.mass.to_f64() / (750.0 * volume) - 1.0).abs() < 1e-6, "{body:?} {found:?}");
        let ratio = wide(found.gyration) / (DVec3::new(across, along, across) / volume);
        assert!(ratio.abs_diff_eq(DVec3::ONE, 1e-6), "{body:?} {found:?}");
    }
}
