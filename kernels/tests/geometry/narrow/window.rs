//! Shapes against boxes up to 100 km across, through the part of the box that `window` keeps.
//!
//! Binary64 resolves a hundredth of a nanometre at that size, so the oracle takes the whole box.

use glam::{DQuat, DVec3};
use isostep_kernels::narrow::window;
use isostep_math::Offset;

use super::accuracy::{judge, tolerance};
use super::oracle::signed_distance;
use super::pair::{MARGIN, Pair};
use crate::support::{Draw, KINDS, Shape, from_floats, from_stored, single, to_raw, to_stored};

/// The fixed-point rotation is within a raw unit on each axis.
const TURNING: f64 = 2e-6;

/// A shape near a face, edge or corner of a large box, at a height that `height` draws; then the
/// same pair with the box cut down.
fn whole_and_cut(seed: u64, height: impl Fn(&mut Draw, &Shape) -> f64) -> (Pair, Pair) {
    let draw = &mut Draw::new(seed);
    let half = Offset::from_raw(to_raw(
        [(); 3].map(|()| [5e4, draw.magnitude(0.1, 5e4)][draw.below(2)]).into(),
    ));
    let turns = [DQuat::IDENTITY, draw.quarter_turns(), draw.rotation(), draw.rotation()];
    let rotation = to_stored(draw.pick(&turns));
    let large = Shape::cuboid(half.to_f64()).turned(from_stored(rotation));
    let (kind, turns) = (draw.pick(&KINDS), [large.rotation, draw.rotation()]);
    let small = draw.shape(kind, 0.005, 5.0).turned(draw.pick(&turns));
    let small = Pair::new([small; 2], DVec3::ZERO, MARGIN).shapes[1];

    let (mut place, face) = (large.core * draw.in_cube(), draw.below(3));
    for axis in 0..3 {
        if axis == face {
            let reach = small.core_reach(large.axes()[axis]) + small.radius;
            place[axis] = draw.sign() * (large.core[axis] + reach + height(draw, &small));
        } else if draw.below(3) == 0 {
            let beyond = small.outer_radius() * draw.between(-4.0, 0.5);
            place[axis] = draw.sign() * (large.core[axis] + beyond);
        }
    }
    let offset = Offset::from_raw(to_raw(large.rotation * place));
    let whole = Pair { shapes: [large, small], offset: offset.to_f64().into(), margin: MARGIN };
    let (extents, offset) = window(half, rotation, offset, single(small.outer_radius() + MARGIN));
    let part = Shape { core: from_floats(extents.core()), ..large };
    (whole, Pair::new([part, small], from_floats(offset), MARGIN))
}

/// Returns whether the shapes overlap.
fn check(seed: u64, whole: &Pair, cut: &Pair) -> bool {
    let (truth, contact) = (signed_distance(whole), cut.contact());
    let about = || format!("seed {seed}: {truth} apart, {whole:?}, {cut:?}, {contact:?}");
    if truth <= MARGIN {
        let error = (signed_distance(cut) - truth).abs();
        assert!(error <= TURNING + 5e-7 * cut.size(), "{error} off at {}", about());
    }
    assert_eq!(judge(cut, contact.as_ref()), Ok(()), "{}", about());
    if truth < -TURNING {
        // It must leave by a true face, not by a cut one.
        let contact = contact.as_ref().unwrap_or_else(|| panic!("missed at {}", about()));
        let offset = whole.offset - contact.normal * contact.deepest().separation;
        let left = signed_distance(&Pair { offset, ..*whole });
        assert!(left.abs() <= TURNING + tolerance(cut, truth), "{left} left at {}", about());
    }
    truth < 0.0
}

#[test]
fn a_shape_at_the_surface_of_a_huge_box_is_placed_to_micrometres() {
    let mut overlaps = 0;
    for seed in 0..4000 {
        let (whole, cut) =
            whole_and_cut(seed, |draw, small| draw.between(-0.2 * small.inner_radius(), MARGIN));
        let reach = cut.shapes[1].outer_radius() + MARGIN;
        assert!(cut.shapes[0].core.max_element() < 4.0 * reach, "seed {seed}: {cut:?}");
        overlaps += usize::from(check(seed, &whole, &cut));
    }
    assert!(overlaps > 500, "{overlaps}");
}

#[test]
fn a_shape_buried_in_a_huge_box_leaves_by_the_nearest_true_face() {
    let mut overlaps = 0;
    for seed in 0..4000 {
        let (whole, cut) = whole_and_cut(seed, |draw, _| -draw.magnitude(0.01, 5e4));
        overlaps += usize::from(check(seed, &whole, &cut));
    }
    assert!(overlaps > 2500, "{overlaps}");
}

#[test]
fn a_shape_far_from_a_huge_box_has_no_contact() {
    for seed in 0..1000 {
        let (_, cut) = whole_and_cut(seed, |draw, _| draw.magnitude(2.0 * MARGIN, 1e5));
        assert!(cut.contact().is_none(), "seed {seed}: {cut:?}");
    }
}
