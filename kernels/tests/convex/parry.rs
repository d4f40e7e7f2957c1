//! Signed distances against those of `parry3d-f64`, with brute force to settle disagreements.
#![allow(clippy::disallowed_types)]

#[allow(dead_code)]
mod bodies;

use bodies::{Body, Draw, TRIANGLE, at_rest, brute_force, floats, gap, least, pairs, single, wide};
use glam::DVec3;
use isostep_kernels::convex::separation;
use isostep_kernels::narrow::Patches;
use isostep_kernels::shape::Kind;
use parry3d_f64::math::{Pose, Rotation, Vector};
use parry3d_f64::shape::{ConvexPolyhedron, SharedShape};

const POSES: usize = 10_000;
const TOLERANCE: f64 = 1e-3;
/// Every pose is within this distance.
const MARGIN: f64 = 20.0;

fn vector(vector: DVec3) -> Vector {
    Vector::from_array(vector.to_array())
}

fn shape(body: &Body) -> SharedShape {
    let (core, corners) =
        (body.core(), body.corners.iter().copied().map(vector).collect::<Vec<_>>());
    match body.geometry.kind {
        Kind::Sphere => SharedShape::ball(body.radius()),
        Kind::Capsule => SharedShape::capsule_y(core.y, body.radius()),
        Kind::Box => SharedShape::cuboid(core.x, core.y, core.z),
        Kind::Cylinder => SharedShape::cylinder(core.y, core.x),
        Kind::Cone => SharedShape::cone(core.y, core.x),
        TRIANGLE => SharedShape::triangle(corners[0], corners[1], corners[2]),
        _ => SharedShape::new(ConvexPolyhedron::from_convex_hull(&corners).unwrap()),
    }
}

/// Parry's shapes, each kept while the poses of one body come in a row.
#[derive(Default)]
struct Shapes(Vec<(Body, SharedShape)>);

impl Shapes {
    fn of(&mut self, body: &Body) -> SharedShape {
        let same = |known: &Body| known.geometry == body.geometry && known.corners == body.corners;
        if let Some(known) = self.0.iter().rev().take(2).find(|known| same(&known.0)) {
            return known.1.clone();
        }
        self.0.push((body.clone(), shape(body)));
        self.of(body)
    }

    /// Parry's distance and normal, if it finds any.
    fn contact(&mut self, a: &Body, b: &Body) -> Option<(f64, DVec3)> {
        let [from, to] = [a, b].map(|body| {
            Pose::from_parts(vector(body.centre), Rotation::from_array(body.rotation.to_array()))
        });
        let contact = parry3d_f64::query::contact(&from, &*self.of(a), &to, &*self.of(b), MARGIN);
        let contact = contact.unwrap()?;
        Some((contact.dist, DVec3::from(contact.normal1.to_array()).try_normalize()?))
    }
}

/// The least separation of the patch that the engine would get. It meets a lone triangle only as
/// a probe.
fn by_patch(a: &Body, b: &Body) -> f64 {
    let (solid, triangle) = match [a, b].map(|body| body.geometry.kind) {
        [TRIANGLE, _] => (b, a),
        [_, TRIANGLE] => (a, b),
        _ => return least(&bodies::meet(a, b, &at_rest(MARGIN)).unwrap().patch),
    };
    let (back, mut patches) = (solid.rotation.inverse(), Patches::default());
    let seen = triangle.clone().turned(back).at(back * (triangle.centre - solid.centre));
    solid.target().patches(&seen.probe(), &at_rest(MARGIN), &mut patches);
    least(&patches.finish()[0].patch)
}

#[test]
fn every_pair_agrees_with_parry_or_with_brute_force() {
    let mut draw = Draw::new(1);
    for kinds in pairs() {
        let (mut shapes, mut disputes, mut worst) = (Shapes::default(), 0, 0.0_f64);
        draw.for_poses(kinds, 1.0, POSES, |a, b| {
            let found =
                separation(&a.posed(), &b.posed(), single(MARGIN), floats(DVec3::Y)).unwrap();
            let (ours, normal) = ([found.distance.to_f64(), by_patch(a, b)], wide(found.normal));
            let error = |truth: f64| (ours[0] - truth).abs().max((ours[1] - truth).abs());
            let parry = shapes.contact(a, b);
            let truth = parry.map(|parry| parry.0).filter(|&parry| error(parry) <= TOLERANCE);
            let truth = truth.unwrap_or_else(|| {
                disputes += 1;
                let leads = [normal, parry.map_or(normal, |parry| parry.1)];
                brute_force(a, b, &leads, 4).max(gap(a, b, normal))
            });
            assert!(error(truth) <= TOLERANCE, "{ours:?} {parry:?} {truth}\n{a:?}\n{b:?}");
            worst = worst.max(error(truth));
        });
        println!("{kinds:?}: worst {:.3} mm, {disputes} settled by brute force", worst * 1e3);
        assert!(disputes < POSES / 10, "{kinds:?}: {disputes}");
    }
}
