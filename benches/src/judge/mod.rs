//! Measures penetration, joint gaps and stretch from poses alone, in the same way for every engine.

mod field;
mod gap;
#[cfg(feature = "peers")]
mod parry;
mod solid;
mod stretch;

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use isostep_scene::{Geometry, Kind, Scene};
use serde::{Deserialize, Serialize};

use crate::ball_joint::BallJoint;
use crate::pose::Pose;
use field::Field;
pub(crate) use gap::widest_gap_mm;
use solid::Solid;
pub use stretch::Stretch;

/// Statistics of one depth for each pair of bodies that overlap. All are zero if none do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Penetration {
    /// How many pairs overlap.
    pub pairs: usize,
    /// The greatest depth, in millimetres.
    pub max_mm: f64,
    /// The least depth that 99% of the pairs do not exceed, in millimetres.
    pub p99_mm: f64,
}

/// A shape of the body with this index.
struct Part {
    body: usize,
    is_dynamic: bool,
    solid: Solid,
}

/// Judges the scene's bodies at `poses`. Pairs that share a joint or have no dynamic body do not
/// count, as nothing parts them.
pub(crate) fn penetration(scene: &Scene, poses: &[Pose]) -> Result<Penetration> {
    for (body, pose) in scene.bodies().iter().zip(poses) {
        ensure!(pose.is_finite(), "body {} ended at {pose:?}", body.id);
    }
    let depths = own_depths(scene, poses);
    #[cfg(feature = "peers")]
    let depths = depths.or_else(|_| parry::depths(scene, poses));
    let mut depths = depths?;
    for joint in scene.joints() {
        let [a, b] = BallJoint::of(scene, joint)?.bodies;
        depths.remove(&(a.min(b), a.max(b)));
    }
    Ok(summarise(depths.into_values().collect()))
}

/// It knows spheres, capsules, boxes, and round shapes on height fields.
fn own_depths(scene: &Scene, poses: &[Pose]) -> Result<BTreeMap<(usize, usize), f64>> {
    let bodies = scene.bodies();
    let mut parts = Vec::with_capacity(bodies.len());
    let mut fields = Vec::new();
    for (index, (body, pose)) in bodies.iter().zip(poses).enumerate() {
        for shape in body.shapes.iter() {
            let pose = pose.compose(Pose::new(shape.position, shape.rotation));
            if let Geometry::HeightField { ref grid, cell_size } = shape.geometry {
                fields.push((index, Field { grid, cell_size, pose }));
                continue;
            }
            let solid = Solid::new(&shape.geometry, pose)?;
            parts.push(Part { body: index, is_dynamic: body.kind == Kind::Dynamic, solid });
        }
    }
    let mut depths = depths(&parts);
    for (body, field) in fields {
        for part in parts.iter().filter(|part| part.is_dynamic) {
            note(&mut depths, [body, part.body], field.depth(&part.solid)?);
        }
    }
    Ok(depths)
}

/// Keeps a pair's deepest overlap.
fn note(depths: &mut BTreeMap<(usize, usize), f64>, [a, b]: [usize; 2], depth: f64) {
    if depth > 0.0 {
        let deepest = depths.entry((a.min(b), a.max(b))).or_insert(0.0);
        *deepest = depth.max(*deepest);
    }
}

/// The deepest overlap of each pair of bodies, found by sweeping bounding boxes along x.
fn depths(parts: &[Part]) -> BTreeMap<(usize, usize), f64> {
    let mut boxes: Vec<_> = parts.iter().map(|part| (part.solid.bounds(), part)).collect();
    boxes.sort_by(|a, b| a.0[0].x.total_cmp(&b.0[0].x));
    let mut depths = BTreeMap::new();
    for (index, ([low, high], a)) in boxes.iter().enumerate() {
        let later = boxes[index + 1..].iter().take_while(|(bounds, _)| bounds[0].x <= high.x);
        for ([other_low, other_high], b) in later {
            let boxes_meet = other_low.cmple(*high).all() && low.cmple(*other_high).all();
            if !boxes_meet || a.body == b.body || !(a.is_dynamic || b.is_dynamic) {
                continue;
            }
            note(&mut depths, [a.body, b.body], a.solid.depth(&b.solid));
        }
    }
    depths
}

pub(crate) fn summarise(mut depths: Vec<f64>) -> Penetration {
    depths.sort_by(f64::total_cmp);
    let Some(max) = depths.last() else { return Penetration::default() };
    let p99 = depths[(depths.len() * 99).div_ceil(100) - 1];
    Penetration { pairs: depths.len(), max_mm: 1000.0 * max, p99_mm: 1000.0 * p99 }
}

#[cfg(test)]
mod tests {
    use isostep_scene::Format;

    use super::*;

    #[test]
    fn the_sweep_finds_the_pairs_that_trying_all_of_them_finds() {
        let mut rng = fastrand::Rng::with_seed(2);
        let part = |body| Part {
            body,
            is_dynamic: true,
            solid: solid::tests::random_solid(&mut rng, 4.0),
        };
        let parts: Vec<_> = (0..300).map(part).collect();
        let all = (0..300).flat_map(|a| (a + 1..300).map(move |b| (a, b)));
        let expected: Vec<_> =
            all.filter(|&(a, b)| parts[a].solid.depth(&parts[b].solid) > 0.0).collect();
        assert!(expected.len() > 100);
        assert_eq!(depths(&parts).into_keys().collect::<Vec<_>>(), expected);
    }

    #[test]
    fn the_percentile_leaves_out_the_deepest_hundredth() {
        let depths = (1..=200).rev().map(f64::from).collect();
        assert_eq!(summarise(depths), Penetration { pairs: 200, max_mm: 200e3, p99_mm: 198e3 });
        assert_eq!(summarise(vec![2.0]), Penetration { pairs: 1, max_mm: 2e3, p99_mm: 2e3 });
        assert_eq!(summarise(Vec::new()), Penetration::default());
    }

    #[test]
    fn a_pair_counts_once_and_only_if_it_has_a_dynamic_body() {
        let text = "body = [
            { kind = 'static', shape = [{ type = 'box', half_extents = [9, 1, 9] }] },
            { kind = 'static', shape = [{ type = 'sphere', radius = 1 }] },
            { shape = [
                { type = 'sphere', radius = 1 },
                { type = 'sphere', radius = 1, position = [0.5, -0.25, 0] },
            ] },
        ]";
        let scene = Scene::parse("test", text, Format::Toml).unwrap();
        let at = |position| Pose::new(position, [0.0, 0.0, 0.0, 1.0]);
        let judged = |last| penetration(&scene, &[at([0.0; 3]), at([0.0; 3]), at(last)]);
        let expected = Penetration { pairs: 1, max_mm: 375.0, p99_mm: 375.0 };
        assert_eq!(judged([5.0, 1.875, 0.0]).unwrap(), expected);
        assert!(judged([f64::NAN; 3]).is_err());
    }

    #[test]
    fn links_that_share_a_joint_may_overlap() {
        let scene = Scene::builtin("chains", Some(20)).unwrap();
        let heap = vec![Pose::new([0.0; 3], [0.0, 0.0, 0.0, 1.0]); 21];
        assert_eq!(penetration(&scene, &heap).unwrap().pairs, 20 * 19 / 2 - 19);
    }
}
