//! Any of the ten shapes, and the contacts between any two.

use isostep_math::lanes::Vec3;
use isostep_math::{Distance, Float32, Pose, Position};

use crate::convert::{raw_distance, rotation_quat};
use crate::convex::Convex;
use crate::hull::Hull;
use crate::narrow::{Patches, Touch};
use crate::shape::Geometry;
use crate::target::{Approach, Probe, Summary, Target};
use crate::triangles::{HeightField, Mesh};
use crate::volume::{Cluster, Sdf};

/// A borrowed shape.
#[derive(Clone, Copy, Debug)]
pub enum Form<'a> {
    /// A sphere, capsule, box, cylinder or cone.
    Primitive(&'a Geometry),
    /// A convex hull.
    Hull(&'a Hull),
    /// Particles.
    Cluster(&'a Cluster),
    /// A distance field.
    Sdf(&'a Sdf),
    /// A triangle mesh.
    Mesh(&'a Mesh),
    /// A height field.
    HeightField(&'a HeightField),
}

impl<'a> Form<'a> {
    /// What answers questions about it.
    #[inline]
    pub fn target(self) -> &'a dyn Target {
        match self {
            Self::Primitive(geometry) => geometry,
            Self::Hull(hull) => hull,
            Self::Cluster(cluster) => cluster,
            Self::Sdf(sdf) => sdf,
            Self::Mesh(mesh) => mesh,
            Self::HeightField(field) => field,
        }
    }

    /// The shape as a convex one, if it is.
    #[inline]
    pub fn convex(self) -> Option<Convex<'a>> {
        match self {
            Self::Primitive(geometry) => Some(Convex::of(geometry)),
            Self::Hull(hull) => Some(Convex::Hull(hull)),
            _ => None,
        }
    }

    /// Its size. A primitive's digest is zero.
    #[inline]
    pub fn summary(self) -> Summary {
        match self {
            Self::Primitive(geometry) => geometry.summary(),
            Self::Hull(hull) => hull.summary,
            Self::Cluster(cluster) => cluster.summary,
            Self::Sdf(sdf) => sdf.summary,
            Self::Mesh(mesh) => mesh.summary,
            Self::HeightField(field) => field.summary,
        }
    }

    /// Of two shapes, the one of higher rank is the target, or else the larger: points are measured
    /// from the other's centre, and so stay precise.
    fn rank(self) -> u8 {
        match self {
            Self::Primitive(_) | Self::Hull(_) | Self::Cluster(_) | Self::Sdf(_) => 0,
            Self::Mesh(_) | Self::HeightField(_) => 1,
        }
    }
}

/// A shape, and the pose of its stored frame in the world.
#[derive(Clone, Copy, Debug)]
pub struct Placed<'a> {
    /// The shape.
    pub form: Form<'a>,
    /// Its pose.
    pub pose: Pose,
}

/// The contacts of a pair, in world axes.
pub struct Meeting<'a> {
    /// The first shape of each patch is `b`.
    pub swapped: bool,
    /// The point from which the patches are measured.
    pub origin: Position,
    /// The patches.
    pub touches: &'a [Touch],
}

/// The contacts of any two shapes, given how `b` approaches `a` in world axes. Two surfaces of
/// triangles have none.
pub fn meet<'a>(
    [a, b]: &[Placed<'_>; 2],
    approach: &Approach,
    patches: &'a mut Patches,
) -> Meeting<'a> {
    let size = |form: Form<'_>| form.summary().outer_radius;
    let (rank_a, rank_b) = (a.form.rank(), b.form.rank());
    let swapped = rank_b > rank_a || (rank_b == rank_a && size(b.form) > size(a.form));
    let (first, second, sign) = if swapped { (b, a, -Float32::ONE) } else { (a, b, Float32::ONE) };

    let turn = rotation_quat(first.pose.rotation);
    let inward = |vector: Vec3| turn.conjugate().rotate(vector * sign);
    let approach =
        Approach { travel: inward(approach.travel), hint: inward(approach.hint), ..*approach };
    let pose = second.pose.relative_to(first.pose);
    patches.clear();
    match (second.form.convex(), second.form) {
        (Some(shape), _) => {
            let centre = pose.position - Position::ORIGIN;
            let probe = Probe { shape, centre, rotation: pose.rotation };
            first.form.target().patches(&probe, &approach, patches);
        }
        (_, Form::Cluster(cluster)) => cluster.patches_on(first.form, pose, &approach, patches),
        (_, Form::Sdf(sdf)) => sdf.patches_on(first.form, pose, &approach, patches),
        _ => {}
    }
    let touches = patches.finish();
    for Touch { patch, across, .. } in touches.iter_mut() {
        (patch.normal, *across) = (turn.rotate(patch.normal), turn.rotate(*across));
        for point in &mut patch.points[..patch.count] {
            *point = turn.rotate((*point).into()).with(point.to_array()[3]);
        }
    }
    Meeting { swapped, origin: second.pose.position, touches }
}

/// Whether any two shapes touch or overlap. Two surfaces of triangles never do.
pub fn overlap([a, b]: [Placed<'_>; 2], patches: &mut Patches) -> bool {
    let smaller_first = a.form.summary().outer_radius < b.form.summary().outer_radius;
    for (first, second) in if smaller_first { [(b, a), (a, b)] } else { [(a, b), (b, a)] } {
        if let Some(shape) = second.form.convex() {
            let pose = second.pose.relative_to(first.pose);
            let centre = pose.position - Position::ORIGIN;
            let probe = Probe { shape, centre, rotation: pose.rotation };
            return first.form.target().overlap(&probe).is_some();
        }
    }
    // Contacts come from surfaces, and can miss a shape that is sunk deep in the other.
    let sunk = |first: Placed<'_>, second: Placed<'_>| {
        let Summary { inner_centre, inner_radius, .. } = second.form.summary();
        let centre = first.pose.to_local(second.pose.to_world(inner_centre));
        let reach = Distance::from_raw(raw_distance(inner_radius));
        inner_radius > Float32::ZERO && first.form.target().closest(centre, reach).is_some()
    };
    if sunk(a, b) || sunk(b, a) {
        return true;
    }
    let hint = Vec3::new(Float32::ZERO, Float32::ONE, Float32::ZERO);
    let approach = Approach { margin: Float32::ZERO, travel: Vec3::zero(), hint };
    !meet(&[a, b], &approach, patches).touches.is_empty()
}
