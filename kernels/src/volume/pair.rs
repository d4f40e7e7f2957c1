//! The contacts of a cluster or a distance field with any other shape.

use isostep_math::lanes::Vec3;
use isostep_math::{Distance, Float32, Offset, Pose, Position, Rotation};

use super::cloud::{Frame, within};
use super::field::Field;
use super::reduce::reduce;
use super::skin::Slack;
use super::solid::{Sample, Solid};
use super::spots::{Mover, Pass, Spot};
use super::{Cluster, UP, features, ground, unit};
use crate::convert::{float, offset_vector, raw_distance, rotation_quat, vector_offset};
use crate::convex::{Convex, Posed};
use crate::form::Form;
use crate::narrow::{LARGE_BOX, Patches, window};
use crate::target::{Approach, Probe, Summary, Target};

/// Buffers that [`Patches`] keeps from pair to pair.
#[derive(Default)]
pub(crate) struct Scratch {
    spots: Vec<Spot>,
    ground: ground::Scratch,
    /// For the patches of one particle.
    particle: Patches,
}

/// A shape in the frame of the work.
enum Side<'a> {
    Convex(Posed<'a>),
    Cluster(&'a Cluster, Frame),
    Field(Field<'a>),
}

impl<'a> Side<'a> {
    fn volume(form: Form<'a>, frame: Frame) -> Option<Self> {
        match form {
            Form::Cluster(cluster) => Some(Self::Cluster(cluster, frame)),
            Form::Sdf(sdf) => Some(Self::Field(Field::new(sdf, frame))),
            _ => None,
        }
    }
}

/// A probe as a cluster or a field sees it.
pub(super) struct Visitor<'a> {
    pub shape: Posed<'a>,
    /// The origin of the work in the host's frame: the centre of the smaller of the two.
    pub origin: Offset,
    pub smaller: bool,
}

impl<'a> Visitor<'a> {
    /// Only what is within `reach` of the host is kept of a large box.
    pub fn new(probe: &Probe<'a>, host: &Summary, reach: Float32) -> Self {
        let axes = rotation_quat(probe.rotation).to_matrix();
        let mut shape = Posed { shape: probe.shape, centre: Vec3::zero(), axes };
        let size = probe.shape.outer_radius();
        if size <= host.outer_radius {
            return Self { shape, origin: probe.centre, smaller: true };
        }
        shape.centre = offset_vector(probe.centre);
        if let Convex::Box { half } = probe.shape
            && size > LARGE_BOX
        {
            let reach = host.outer_radius + reach;
            let (part, offset) = window(vector_offset(half), probe.rotation, -probe.centre, reach);
            (shape.shape, shape.centre) = (Convex::Box { half: part.core() }, -offset);
        }
        Self { shape, origin: Offset::ZERO, smaller: false }
    }
}

/// Adds the patches of `host`, a cluster or a field, with a probe.
pub(super) fn with_probe(
    host: Form<'_>,
    probe: &Probe<'_>,
    approach: &Approach,
    patches: &mut Patches,
) {
    let visitor = Visitor::new(probe, &host.summary(), approach.margin + approach.travel.length());
    let Some(first) = Side::volume(host, Frame::around(visitor.origin)) else { return };
    let shift = offset_vector(visitor.origin - probe.centre);
    gather(approach, shift, patches, |scratch| {
        sides(&first, &Side::Convex(visitor.shape), visitor.smaller, approach, &mut scratch.spots);
    });
}

/// Adds the patches of `target` with `body`, a cluster or a field at `pose` in its frame.
pub(super) fn on_target(
    body: Form<'_>,
    target: Form<'_>,
    pose: Pose,
    approach: &Approach,
    patches: &mut Patches,
) {
    let Some(second) = Side::volume(body, Frame::new(Offset::ZERO, pose.rotation)) else { return };
    let (origin, size) = (pose.position - Position::ORIGIN, body.summary().outer_radius);
    let frame = Frame::around(origin);
    let first = match (target, target.convex()) {
        (Form::Primitive(geometry), Some(Convex::Box { half })) if half.length() > LARGE_BOX => {
            let reach = size + approach.margin + approach.travel.length();
            let (part, offset) = window(geometry.core, Rotation::IDENTITY, origin, reach);
            let shape = Convex::Box { half: part.core() };
            Some(Side::Convex(Posed { shape, centre: -offset, axes: frame.axes }))
        }
        (_, Some(shape)) => {
            Some(Side::Convex(Posed { shape, centre: frame.place(Offset::ZERO), axes: frame.axes }))
        }
        _ => Side::volume(target, frame),
    };
    gather(approach, Vec3::zero(), patches, |scratch| match (&first, &second) {
        (Some(first), _) => {
            sides(
                first,
                &second,
                size <= target.summary().outer_radius,
                approach,
                &mut scratch.spots,
            );
        }
        (None, Side::Cluster(cluster, frame)) => {
            particles_on_triangles(cluster, frame, target.target(), origin, approach, scratch);
        }
        (None, Side::Field(field)) => {
            let mut keep = |spot| scratch.spots.push(spot);
            let mut pass = Pass::new(approach.margin, approach.travel, &mut keep);
            ground::field_on_triangles(field, target, origin, &mut scratch.ground, &mut pass);
        }
        (None, Side::Convex(_)) => {}
    });
}

fn gather(
    approach: &Approach,
    shift: Vec3,
    patches: &mut Patches,
    find: impl FnOnce(&mut Scratch),
) {
    let mut scratch = patches.volume.take().unwrap_or_default();
    scratch.spots.clear();
    find(&mut scratch);
    reduce(&mut scratch.spots, approach, shift, patches);
    patches.volume = Some(scratch);
}

fn sides(
    first: &Side<'_>,
    second: &Side<'_>,
    second_smaller: bool,
    approach: &Approach,
    spots: &mut Vec<Spot>,
) {
    let hint = unit(approach.hint).unwrap_or(UP);
    let mut run = |work: &dyn Fn(&Side<'_>, &Side<'_>, Vec3, &mut Pass<'_>)| {
        let mut keep = |spot| spots.push(spot);
        let mut pass = Pass::new(approach.margin, approach.travel, &mut keep);
        if second_smaller {
            work(second, first, hint, &mut pass);
        } else {
            work(first, second, -hint, &mut pass.reversed());
        }
        spots.iter().any(|spot| spot.gap < Float32::ZERO)
    };
    if !run(&surfaces) {
        run(&buried);
    }
}

/// `pass` is for the points of `small`, and `hint` is the way in which it leaves.
fn surfaces(small: &Side<'_>, large: &Side<'_>, hint: Vec3, pass: &mut Pass<'_>) {
    match (small, large) {
        (Side::Cluster(small, frame), Side::Cluster(large, other)) => {
            particles_on_particles((small, frame), (large, other), hint, pass);
        }
        (Side::Cluster(cluster, frame), other) => particles(cluster, frame, other, pass),
        (other, Side::Cluster(cluster, frame)) => {
            particles(cluster, frame, other, &mut pass.reversed());
        }
        (Side::Convex(shape), Side::Field(field)) => convex_on_field(shape, field, true, pass),
        (Side::Field(field), Side::Convex(shape)) => {
            convex_on_field(shape, field, false, &mut pass.reversed());
        }
        (Side::Field(small), Side::Field(large)) => {
            skin_on(small, large, true, pass);
            skin_on(large, small, false, &mut pass.reversed());
        }
        (Side::Convex(_), Side::Convex(_)) => {}
    }
}

/// Parts shapes that are so deep in each other that no point of a surface faces the right way.
fn buried(small: &Side<'_>, large: &Side<'_>, hint: Vec3, pass: &mut Pass<'_>) {
    let core = |side: &Side<'_>| match side {
        Side::Field(Field { sdf, frame, .. }) => {
            Some((frame.place(sdf.summary.inner_centre), sdf.summary.inner_radius))
        }
        Side::Convex(shape) => Some((shape.centre, -shape.bound(shape.centre).min(Float32::ZERO))),
        Side::Cluster(..) => None,
    };
    let (Some((centre, radius)), Some((other, _))) = (core(small), core(large)) else { return };
    let mut sample = match large {
        Side::Field(field) => field.sample(centre),
        Side::Convex(shape) => shape.sample(centre),
        Side::Cluster(..) => return,
    };
    if sample.gap < Float32::ZERO {
        if centre == other {
            sample.normal = hint;
        }
        pass.emit(Mover { radius, ..Mover::point(centre) }, sample.less(radius), Vec3::zero());
    }
}

/// `pass` is for the points of the convex shape.
pub(super) fn convex_on_field(
    shape: &Posed<'_>,
    field: &Field<'_>,
    smaller: bool,
    pass: &mut Pass<'_>,
) {
    features::convex(shape, field, Slack::of(smaller).sine, pass);
    // The field is measured exactly from the centre of a ball, which has just one nearest point.
    if !(smaller && matches!(shape.shape, Convex::Sphere { .. })) {
        skin_on(field, shape, !smaller, &mut pass.reversed());
    }
}

/// A field's surface points against a solid.
///
/// The larger shape is the ground, whose normal the smaller one's points take. The ground's own
/// points count only where it stands out, so flat ground has no bumps.
fn skin_on(field: &Field<'_>, solid: &impl Solid, smaller: bool, pass: &mut Pass<'_>) {
    let (skin, slack, reach) = (&field.sdf.skin, Slack::of(smaller), pass.reach);
    let near = |centre, radius| solid.bound(centre) - radius <= reach;
    skin.cloud.visit(&field.frame, near, |number, point| {
        let facing = &skin.facings[number as usize];
        let fits = |normal: Vec3| facing.fits(field.inward(-normal), slack);
        if !facing.is_flat() {
            pass.test(Mover::point(point), solid, fits);
        } else if smaller {
            let now = solid.sample(point);
            // A flat point leaves walls to the corners around it, which saves following it.
            if fits(now.normal) {
                pass.follow(Mover::point(point), now, &Tangent(solid), fits);
            }
        }
    });
}

/// A solid that is followed only by its tangent planes.
struct Tangent<'a, S>(&'a S);

impl<S: Solid> Solid for Tangent<'_, S> {
    #[inline]
    fn sample(&self, point: Vec3) -> Sample {
        self.0.sample(point)
    }
}

/// A cluster's particles against a convex shape or a field.
fn particles(cluster: &Cluster, frame: &Frame, other: &Side<'_>, pass: &mut Pass<'_>) {
    let (radius, reach) = (cluster.radius(), cluster.radius() + pass.reach);
    let mover = |number, centre| Mover { centre, radius, parts: [0, number] };
    match other {
        Side::Convex(shape) => cluster.cloud.visit(
            frame,
            |centre, size| shape.bound(centre) - size <= reach,
            |number, centre| pass.test(mover(number, centre), shape, |_| true),
        ),
        Side::Field(field) => cluster.cloud.visit(
            frame,
            |centre, size| field.bound(centre) - size <= reach,
            |number, centre| features::ball(mover(number, centre), field, pass, |_| true),
        ),
        Side::Cluster(..) => {}
    }
}

struct Particle {
    centre: Vec3,
    radius: Float32,
    hint: Vec3,
}

impl Solid for Particle {
    #[inline]
    fn sample(&self, point: Vec3) -> Sample {
        Sample::from_point(point - self.centre, self.hint).less(self.radius)
    }
}

fn particles_on_particles(
    (moving, frame): (&Cluster, &Frame),
    (still, other): (&Cluster, &Frame),
    hint: Vec3,
    pass: &mut Pass<'_>,
) {
    // A ball around the middle of the travel holds all of it.
    let ahead = pass.travel * float(0.5);
    let reach = moving.radius() + still.radius() + pass.margin + ahead.length();
    let near = |centre, size| still.cloud.comes_within(other, centre + ahead, reach + size);
    moving.cloud.visit(frame, near, |number, centre| {
        let close = within(centre + ahead, reach);
        still.cloud.visit(other, &close, |part, at| {
            if close(at, Float32::ZERO) {
                let mover = Mover { centre, radius: moving.radius(), parts: [part, number] };
                pass.test(mover, &Particle { centre: at, radius: still.radius(), hint }, |_| true);
            }
        });
    });
}

/// Each particle near the triangles is a probe of its own. The work is around `origin`.
fn particles_on_triangles(
    cluster: &Cluster,
    frame: &Frame,
    target: &dyn Target,
    origin: Offset,
    approach: &Approach,
    Scratch { spots, particle, .. }: &mut Scratch,
) {
    let radius = cluster.radius();
    let reach = radius + approach.margin + approach.travel.length();
    let near = |centre, size| {
        let limit = Distance::from_raw(raw_distance(reach + size));
        target.closest(origin + vector_offset(centre), limit).is_some()
    };
    cluster.cloud.visit(frame, near, |number, centre| {
        let (shape, rotation) = (Convex::Sphere { radius }, Rotation::IDENTITY);
        particle.clear();
        let probe = Probe { shape, centre: origin + vector_offset(centre), rotation };
        target.patches(&probe, approach, particle);
        for touch in particle.finish() {
            spots.extend(touch.patch.points[..touch.patch.count].iter().map(|&point| Spot {
                point: centre + point.into(),
                gap: point.to_array()[3],
                normal: touch.patch.normal,
                across: touch.across,
                parts: [touch.parts[0], number],
            }));
        }
    });
}
