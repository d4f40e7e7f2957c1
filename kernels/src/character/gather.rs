//! Cutting the shapes near a capsule into convex pieces, in floats around it.

use isostep_math::lanes::{Lanes, Mat3, Vec3};
use isostep_math::{Aabb, Float32, Offset, Pose, Position, Rotation};

use super::piece::{Contact, Piece, Solid};
use super::{Source, ZERO, contour, flat, unit};
use crate::convert::{float, offset_vector, rotation_quat, vector_offset};
use crate::convex::{Convex, Posed};
use crate::form::Form;
use crate::narrow::{LARGE_BOX, window};
use crate::shape::{Geometry, Kind};
use crate::triangles::{Faces, Triangles, Window};

/// An axis that leans by less than this angle is upright.
const UPRIGHT: Float32 = float(1e-6);

/// The way out from the very axis of something round, if there is no better.
const ASIDE: Vec3 = Vec3::new(Float32::ONE, ZERO, ZERO);

/// What stands in a character's way.
pub trait Level {
    /// Gives the gatherer each shape whose own box meets its [`bounds`](Gatherer::bounds), in any
    /// order.
    fn gather(&self, gatherer: &mut Gatherer<'_>);

    /// The form of a shape that was gathered.
    fn form(&self, shape: u32) -> Form<'_>;
}

/// Buffers that are reused from move to move.
#[derive(Default)]
pub struct Scratch {
    pub(super) pieces: Vec<Piece>,
    pub(super) contacts: Vec<Contact>,
}

/// Takes in the shapes of a [`Level`].
pub struct Gatherer<'a> {
    pub(super) pieces: &'a mut Vec<Piece>,
    /// The place from which floats are measured.
    pub(super) origin: Position,
    /// The box that is wanted.
    pub(super) centre: Vec3,
    pub(super) half: Vec3,
    /// The finest detail that matters.
    pub(super) grain: Float32,
}

/// A shape's frame, as the gatherer sees it.
pub(super) struct Frame {
    /// The gatherer's origin in it.
    pub origin: Offset,
    pub axes: Mat3,
    /// The box that is wanted, in it.
    pub centre: Offset,
    pub half: Offset,
    source: Source,
    id: (u64, u32),
}

impl Frame {
    /// Where a point of the shape is for the gatherer.
    pub fn place(&self, point: Offset) -> Vec3 {
        self.axes * offset_vector(point - self.origin)
    }
}

impl Gatherer<'_> {
    /// The box that is wanted.
    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.origin + vector_offset(self.centre), vector_offset(self.half))
    }

    /// Takes a shape with the given body and ordinal, whose stored frame is at `pose`.
    pub fn shape(&mut self, source: Source, id: (u64, u32), form: Form<'_>, pose: Pose) {
        let axes = rotation_quat(pose.rotation).normalized().to_matrix();
        let from = self.origin - pose.position;
        let turned = pose.rotation != Rotation::IDENTITY;
        let origin = if turned { pose.rotation.inverse().rotate(from) } else { from };
        let frame = Frame {
            origin,
            axes,
            centre: origin + vector_offset(axes.transpose_mul(self.centre)),
            half: vector_offset(axes.abs().transpose_mul(self.half)),
            source,
            id,
        };
        let centre = -offset_vector(from);
        match form {
            Form::Primitive(geometry) if geometry.kind == Kind::Box => {
                self.cuboid(&frame, geometry, pose.rotation, from);
            }
            Form::Primitive(geometry) => self.primitive(&frame, 0, Convex::of(geometry), centre),
            Form::Hull(hull) => {
                let half = axes.abs() * offset_vector(hull.summary.half);
                self.push(&frame, [0, 0], Solid::Hull { centre, axes }, around(centre, half));
            }
            Form::Cluster(cluster) => cluster.within(frame.centre, frame.half, |part| {
                let centre = frame.place(cluster.centres[part as usize]);
                self.primitive(&frame, part, Convex::Sphere { radius: cluster.radius() }, centre);
            }),
            Form::Sdf(sdf) => contour::gather(self, &frame, sdf),
            Form::Mesh(mesh) => self.surface(&frame, mesh, false),
            Form::HeightField(field) => self.surface(&frame, field, true),
        }
    }

    /// Takes another character's capsule. `parting` is the way out if their axes coincide.
    pub fn character(
        &mut self,
        (source, body): (Source, u64),
        centre: Position,
        [radius, half]: [Float32; 2],
        parting: impl FnOnce() -> Vec3,
    ) {
        let centre = offset_vector(centre - self.origin);
        let parting = unit(flat(-centre)).or_else(|| unit(flat(parting()))).unwrap_or(ASIDE);
        let bounds = around(centre, Vec3::new(radius, radius + half, radius));
        let solid = Solid::Pillar { centre, half, radius, parting };
        self.keep(Piece { solid, source, bounds, order: (body, 0, 0, 0) });
    }

    /// How far the wanted box reaches from the origin.
    fn reach(&self) -> Float32 {
        (self.centre.abs() + self.half).length()
    }

    #[inline]
    fn keep(&mut self, piece: Piece) {
        if piece.meets(self.centre, self.half) {
            self.pieces.push(piece);
        }
    }

    #[inline]
    pub(super) fn push(&mut self, frame: &Frame, part: [u32; 2], solid: Solid, bounds: [Vec3; 2]) {
        let order = (frame.id.0, frame.id.1, part[0], part[1]);
        self.keep(Piece { solid, source: frame.source, bounds, order });
    }

    fn cuboid(&mut self, frame: &Frame, geometry: &Geometry, rotation: Rotation, from: Offset) {
        let (mut half, mut centre) = (offset_vector(geometry.core), -offset_vector(from));
        if half.length() > LARGE_BOX {
            let (extents, offset) = window(geometry.core, rotation, from, self.reach());
            (half, centre) = (extents.core(), -offset);
        }
        let (columns, sizes) = (frame.axes.columns(), half.to_array());
        let solid = match (0..3).find(|&axis| flat(columns[axis]).length() < UPRIGHT) {
            Some(axis) => {
                let (first, second) = ((axis + 1) % 3, (axis + 2) % 3);
                let along = unit(flat(columns[first])).unwrap_or(columns[first]);
                let half = Vec3::new(sizes[first], sizes[axis], sizes[second]);
                Solid::Block { centre, half, along }
            }
            None => {
                Solid::Primitive(Posed { shape: Convex::Box { half }, centre, axes: frame.axes })
            }
        };
        self.push(frame, [0, 0], solid, around(centre, frame.axes.abs() * half));
    }

    fn primitive(&mut self, frame: &Frame, part: u32, shape: Convex<'static>, centre: Vec3) {
        let posed = Posed { shape, centre, axes: frame.axes };
        let parting = ASIDE;
        let solid = match shape {
            Convex::Sphere { radius } => Solid::Pillar { centre, half: ZERO, radius, parting },
            Convex::Capsule { half_height, radius } if flat(frame.axes.y).length() < UPRIGHT => {
                Solid::Pillar { centre, half: half_height, radius, parting }
            }
            _ => Solid::Primitive(posed),
        };
        self.push(frame, [part, 0], solid, around(centre, posed.half_extents()));
    }

    fn surface(&mut self, frame: &Frame, surface: &impl Triangles, one_sided: bool) {
        let window = Window::new(frame.origin.raw(), self.reach());
        let (low, high) = (frame.centre - frame.half, frame.centre + frame.half);
        surface.within(low, high, &mut |part, corners| {
            let mut number = 0;
            window.place(part, &corners.map(Offset::raw), |facet| {
                let faces = Faces::new(facet.points(), facet.upward.into());
                let [a, b, c] = faces.corners;
                let corners = [frame.axes * a, frame.axes * b, frame.axes * c];
                let faces = Faces { corners, normal: frame.axes * faces.normal };
                self.triangle(frame, [part, number], faces, one_sided);
                number += 1;
            });
        });
    }

    #[inline]
    pub(super) fn triangle(
        &mut self,
        frame: &Frame,
        part: [u32; 2],
        faces: Faces<Float32>,
        one_sided: bool,
    ) {
        let [a, b, c] = faces.corners;
        let (a, b, c) = (a.with(ZERO), b.with(ZERO), c.with(ZERO));
        let bounds = [a.min(b).min(c).into(), a.max(b).max(c).into()];
        self.push(frame, part, Solid::Triangle { faces, one_sided }, bounds);
    }
}

#[inline]
pub(super) fn around(centre: Vec3, half: Vec3) -> [Vec3; 2] {
    [centre - half, centre + half]
}
