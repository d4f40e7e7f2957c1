//! Every patch against the true geometry of its pair.

use std::collections::BTreeMap;

use isostep_kernels::narrow::Routine;
use isostep_kernels::shape::Kind;

use super::oracle::{signed_distance, widest_gap};
use super::pair::{Contact, Pair};
use super::poses;

const POSES: u64 = 20_000;

/// What floats cost, as a share of the pair's size. A box's faces are widened by about as much.
const ROUNDING: f64 = 5e-6;
/// Cores closer than this share of the pair's size have no usable direction between them, and are
/// taken to meet.
const MEETING: f64 = 6e-5;

/// How far the least separation may be from the truth, in metres.
pub fn tolerance(pair: &Pair, truth: f64) -> f64 {
    let [_, second] = &pair.shapes;
    // A routine gives up this much to keep a face, or both ends of a capsule, in a near tie.
    let steadiness = match pair.routine() {
        Routine::Round | Routine::BoxSphere => 0.0,
        Routine::BoxCapsule => (1e-3 * second.radius).min(2e-4),
        Routine::BoxBox => (2e-3 * second.inner_radius()).min(4e-4),
    };
    let meets = matches!(pair.routine(), Routine::Round | Routine::BoxCapsule)
        && (truth + pair.radii()).abs() < MEETING * pair.size() + 1e-6;
    steadiness + if meets { MEETING * pair.size() + 1e-6 } else { ROUNDING * pair.size() }
}

fn require(holds: bool, fault: &'static str) -> Result<(), &'static str> {
    holds.then_some(()).ok_or(fault)
}

/// The first thing that is wrong with the contact found for a pair.
pub fn judge(pair: &Pair, contact: Option<&Contact>) -> Result<(), &'static str> {
    let truth = signed_distance(pair);
    let (tolerance, rounding) = (tolerance(pair, truth), ROUNDING * pair.size());
    // Boxes that are apart and closest at a corner or along parallel edges have no separating axis
    // that measures their distance.
    let boxes = pair.routine() == Routine::BoxBox;
    let bound = if boxes && truth > 0.0 { widest_gap(pair, 1e-3) } else { truth };
    let measured = truth <= 0.0 || truth - bound < 1e-14 * pair.size();
    let Some(contact) = contact else {
        return require(!measured || truth > (pair.margin - tolerance).max(0.0), "missed");
    };

    let Contact { normal, ref points, clearance } = *contact;
    let least = contact.deepest().separation;
    require((normal.length() - 1.0).abs() < 2e-6, "the normal is not unit")?;
    require(points.iter().all(|point| point.separation <= pair.margin), "beyond the margin")?;
    require(clearance > pair.margin, "a point within the margin was left out")?;
    require(least >= bound - tolerance, "too deep")?;
    require(!measured || least <= truth + tolerance, "too shallow")?;

    let push = (-least).max(0.0) + pair.margin;
    let parted = signed_distance(&Pair { offset: pair.offset + normal * push, ..*pair });
    require(parted >= bound + push - tolerance - 1e-4 * push, "the normal does not part them")?;

    let [first, second] = &pair.shapes;
    require(second.distance(contact.deepest().place).abs() <= tolerance, "off the second")?;
    for point in points {
        // The raised end of a tilted capsule is the lowest point of the ball around that end.
        let on_core = second.core_distance(point.place + normal * second.radius);
        require(on_core.abs() <= rounding, "off the second's core")?;
        let back = pair.offset + point.place - normal * point.separation;
        let drift = drift(pair, truth, measured, point.separation);
        require(first.distance(back).abs() <= tolerance + drift, "off the first")?;
    }
    let back = pair.offset + contact.deepest().place - normal * least;
    let lone = !boxes && points.len() == 1 && clearance > pair.size();
    require(!lone || first.distance(back).abs() <= tolerance, "a lone point is off the first")
}

/// How far from the first shape a point may land when it is moved back by its separation. Points
/// share one normal, which is not quite the true one at each.
fn drift(pair: &Pair, truth: f64, measured: bool, separation: f64) -> f64 {
    match pair.routine() {
        Routine::BoxSphere => 0.0,
        // Two capsules rest on the ends of a stretch over which they stray by a fifth of the radii.
        Routine::Round => 0.2 * pair.radii(),
        // The box lies within 11.5° of the normal from each point of the core.
        Routine::BoxCapsule => 0.204 * (separation + pair.radii()).abs(),
        // A face is used for a normal up to 8.1° from its own.
        Routine::BoxBox if measured => 0.143 * separation.abs(),
        Routine::BoxBox => 0.143 * separation.abs() + pair.margin.max(truth),
    }
}

fn all_poses_agree(kinds: [Kind; 2]) {
    let (mut faults, mut found) = (BTreeMap::new(), 0);
    for seed in 0..POSES {
        let pair = poses::pair(kinds, seed);
        let contact = pair.contact();
        found += u64::from(contact.is_some());
        if let Err(fault) = judge(&pair, contact.as_ref()) {
            let truth = signed_distance(&pair);
            let example = || (0, format!("seed {seed}: {truth} apart, {pair:?}, {contact:?}"));
            faults.entry(fault).or_insert_with(example).0 += 1;
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
    assert!((POSES * 3 / 4..POSES).contains(&found), "{found} poses had a contact");
}

#[test]
fn spheres_agree_with_brute_force() {
    all_poses_agree([Kind::Sphere, Kind::Sphere]);
}

#[test]
fn capsule_and_sphere_agree_with_brute_force() {
    all_poses_agree([Kind::Capsule, Kind::Sphere]);
}

#[test]
fn capsules_agree_with_brute_force() {
    all_poses_agree([Kind::Capsule, Kind::Capsule]);
}

#[test]
fn box_and_sphere_agree_with_brute_force() {
    all_poses_agree([Kind::Box, Kind::Sphere]);
}

#[test]
fn box_and_capsule_agree_with_brute_force() {
    all_poses_agree([Kind::Box, Kind::Capsule]);
}

#[test]
fn boxes_agree_with_brute_force() {
    all_poses_agree([Kind::Box, Kind::Box]);
}
