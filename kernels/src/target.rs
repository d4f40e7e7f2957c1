//! The questions that every kind of shape answers, and the forms of their answers.
//!
//! Everything is in the target's own frame, whose origin is the middle of its bounding box. Inputs
//! may lie up to 400 km from it, so an implementation subtracts in fixed point before it converts.

use isostep_math::lanes::{Sym3, Vec3};
use isostep_math::{Direction, Distance, Float32, Offset, Rotation};

use crate::convex::Convex;
use crate::narrow::Patches;

/// A straight path.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    /// Where it starts.
    pub origin: Offset,
    /// Which way it goes.
    pub direction: Direction,
    /// How far it goes. A hit at exactly this distance counts.
    pub limit: Distance,
}

/// A convex shape placed in a target's frame.
#[derive(Clone, Copy, Debug)]
pub struct Probe<'a> {
    /// The shape.
    pub shape: Convex<'a>,
    /// Its centre.
    pub centre: Offset,
    /// Its rotation.
    pub rotation: Rotation,
}

/// A place on a target's surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// How far the ray or probe went, or how far away the point is.
    pub distance: Distance,
    /// The point on the target.
    pub point: Offset,
    /// The unit normal there, on the side from which it was approached.
    pub normal: Vec3,
    /// The triangle or the particle, or zero for a shape that has no parts. Ties go to the lowest.
    pub part: u32,
}

/// How a probe moves against a target in the time for which its contacts must hold.
#[derive(Clone, Copy, Debug)]
pub struct Approach {
    /// The gap within which shapes have a contact, anywhere along the travel.
    pub margin: Float32,
    /// The probe's expected displacement.
    pub travel: Vec3,
    /// A direction, of any length but zero, in which to part shapes when all directions tie.
    pub hint: Vec3,
}

/// A shape that can be asked about. Answers never depend on the layout of a tree, and asking
/// allocates nothing but the growth of `Patches`.
pub trait Target {
    /// The first point of the ray on the shape. A ray that starts inside a solid hits at distance
    /// zero, at its origin, with the normal against its direction. Triangles have no inside, and
    /// are hit from either side.
    fn ray(&self, ray: &Ray) -> Option<Hit>;

    /// Where `probe` first touches as it moves. One that overlaps at the start hits at distance
    /// zero, with the normal against its direction.
    fn cast(&self, probe: &Probe<'_>, direction: Direction, limit: Distance) -> Option<Hit>;

    /// The nearest point of the surface, if its distance is at most `limit`. Inside a solid the
    /// distance is negative. The normal points out of a solid, and from a triangle to the point.
    fn closest(&self, point: Offset, limit: Distance) -> Option<Hit>;

    /// The lowest part that `probe` touches or overlaps.
    fn overlap(&self, probe: &Probe<'_>) -> Option<u32>;

    /// Adds the contacts with `probe`, which is the second shape of each patch.
    ///
    /// A patch keeps points up to the margin plus the length of the travel. The solver treats it as
    /// a plane for the whole time, so no patch may stand across a path that the shapes leave clear.
    fn patches(&self, probe: &Probe<'_>, approach: &Approach, patches: &mut Patches);

    /// How far above `point`, along the unit vector `up`, the shape rises around that point of its
    /// surface: over all of a convex shape, and over the triangles or particles within a
    /// centimetre of it otherwise. `None` if the shape cannot tell.
    fn rise(&self, point: Offset, up: Vec3) -> Option<Float32>;
}

/// What the engine needs to know of large geometry.
#[derive(Clone, Copy, Debug, Default)]
pub struct Summary {
    /// The origin of the stored frame, in the coordinates that the geometry was given in.
    pub centre: Offset,
    /// Half extents of a box around the stored origin that holds it all.
    pub half: Offset,
    /// The radius of a ball around the stored origin that holds it all.
    pub outer_radius: Float32,
    /// The centre of a large ball inside it.
    pub inner_centre: Offset,
    /// That ball's radius; zero for triangles.
    pub inner_radius: Float32,
    /// The xxh3 hash of its content, the same on every platform.
    pub digest: u64,
}

/// The mass properties of a solid of uniform density.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bulk {
    /// In cubic metres.
    pub volume: Float32,
    /// The centre of mass, in the stored frame.
    pub centre: Offset,
    /// The inertia tensor about that centre, for each kilogram.
    pub gyration: Sym3,
}

/// Why geometry cannot be built.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// The argument at fault, named as in a scene file.
    pub field: &'static str,
    /// What is wrong with it, as the rest of a sentence that begins with the field.
    pub reason: String,
}

impl Refusal {
    /// From its parts.
    #[cold]
    pub fn new(field: &'static str, reason: impl Into<String>) -> Self {
        Self { field, reason: reason.into() }
    }
}
