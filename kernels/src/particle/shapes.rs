//! Contacts of a tile with a shape: planes that hold for a whole solve.
//!
//! Each particle has its own. Against a solid, a triangle or a segment has one too where it comes
//! nearer than its corners say, so that a small ball or a sharp corner does not slip between them.

use isostep_math::lanes::{Float32x4, Quat, Vec3};
use isostep_math::{Distance, Float32, Offset, Pose, Rotation};

use super::nearest::on_triangle;
use super::tiles::Tile;
use super::{Particles, Stencil, Tiles};
use crate::body::BodyState;
use crate::convert::{
    UNIT_PER_RAW, float, metres, offset_vector, rate_chunk, raw_distance, rotation_quat,
    vector_offset,
};
use crate::form::{Form, Placed, meet};
use crate::narrow::Patches;
use crate::shape::{Geometry, Kind};
use crate::target::{Approach, Hit};

/// How many times the search for a triangle's nearest point goes back and forth.
const BOUNCES: usize = 4;

/// A point of a set that is kept off a shape.
#[derive(Clone, Copy, Debug)]
pub struct ShapeContact {
    /// The slot of the shape's body.
    pub body: u32,
    /// The first `count` are used.
    pub particles: [u32; 3],
    /// They sum to one.
    pub weights: [Float32; 3],
    /// How many particles it has.
    pub count: usize,
    /// Out of the shape.
    pub normal: Vec3,
    /// As the solve begins.
    pub gap: Float32,
    /// From the body's centre of mass to its surface.
    pub lever: Vec3,
    /// The pair's coefficient.
    pub friction: Float32,
}

impl ShapeContact {
    /// For a body that does not yield, in steps of `step` seconds, when its set's particles start at
    /// `first`.
    pub fn stencil(&self, body: &BodyState, first: u32, step: Float32) -> Stencil {
        let ([a, b, c], surface) =
            (self.particles.map(|particle| first + particle), velocity_at(body, self.lever) * step);
        let weights = Vec3::from(self.weights).with(Float32::ZERO);
        let record = [self.normal.with(self.gap), weights, surface.with(self.friction)];
        Stencil { particles: [a, b, c, c], count: self.count, record }
    }
}

#[inline]
fn velocity_at(body: &BodyState, lever: Vec3) -> Vec3 {
    let spin = Vec3::from(rate_chunk(body.angular_velocity.raw(), UNIT_PER_RAW));
    Vec3::from(rate_chunk(body.velocity.raw(), UNIT_PER_RAW)) + spin.cross(lever)
}

/// A shape near a tile.
pub struct Nearby<'a> {
    /// The shape.
    pub placed: Placed<'a>,
    /// Its body's slot.
    pub body: u32,
    /// Its body.
    pub state: &'a BodyState,
    /// The pair's friction.
    pub friction: Float32,
    /// The gap within which a point that is not closing has a contact.
    pub margin: Float32,
    /// How many seconds contacts must hold.
    pub time: Float32,
}

/// One thread's working memory.
#[derive(Default)]
pub struct ShapeScratch {
    patches: Patches,
    corners: Vec<Corner>,
}

/// A particle, in the shape's frame but for its travel.
#[derive(Clone, Copy)]
struct Corner {
    particle: u32,
    place: Offset,
    distance: Float32,
    normal: Vec3,
    /// Against the shape, in world axes.
    travel: Vec3,
}

impl Nearby<'_> {
    /// Adds a tile's contacts to `found`.
    pub fn touch(
        &self,
        (tiles, tile): (&Tiles, u32),
        particles: &Particles,
        scratch: &mut ShapeScratch,
        found: &mut Vec<ShapeContact>,
    ) {
        let Tile { corners, owned, edges, triangles } = tiles.get(tile);
        if matches!(self.placed.form, Form::Cluster(_) | Form::Mesh(_) | Form::HeightField(_)) {
            for &particle in &corners[..owned] {
                self.sweep(particle, particles, &mut scratch.patches, found);
            }
            return;
        }
        let turn = rotation_quat(self.placed.pose.rotation);
        scratch.corners.clear();
        for (index, &particle) in corners.iter().enumerate() {
            let place = self.placed.pose.to_local(particles.positions[particle as usize]);
            let Some(hit) = self.closest(place) else { return };
            let (distance, travel) = (metres(hit.distance.raw()), self.travel(particle, particles));
            scratch.corners.push(Corner { particle, place, distance, normal: hit.normal, travel });
            let (normal, radius) = (turn.rotate(hit.normal), particles.radii[particle as usize]);
            let gap = distance - radius;
            if index >= owned || gap > self.reach(normal, travel) {
                continue;
            }
            // A plane that it would cross may stand beyond an edge that it would miss.
            if gap > radius * float(0.1) && gap < -normal.dot(travel) {
                self.sweep(particle, particles, &mut scratch.patches, found);
            } else {
                found.push(self.of_particle(particle, particles, normal, gap));
            }
        }
        let segments =
            edges.iter().filter(|[a, b]| triangles.is_empty() && a != b).map(|&[a, b]| [a, b, b]);
        for element in triangles.iter().copied().chain(segments) {
            found.extend(self.between(
                element.map(|corner| &scratch.corners[corner as usize]),
                particles,
                turn,
            ));
        }
    }

    #[inline]
    fn closest(&self, place: Offset) -> Option<Hit> {
        self.placed.form.target().closest(place, Distance::from_raw(1 << 40))
    }

    #[inline]
    fn travel(&self, particle: u32, particles: &Particles) -> Vec3 {
        let lever = offset_vector(particles.positions[particle as usize] - self.state.position);
        let own =
            Vec3::from(rate_chunk(particles.velocities[particle as usize].raw(), UNIT_PER_RAW));
        (own - velocity_at(self.state, lever)) * self.time
    }

    /// The gap within which a point has a contact. Its links may turn it within the solve.
    #[inline]
    fn reach(&self, normal: Vec3, travel: Vec3) -> Float32 {
        self.margin + (-normal.dot(travel)).max(Float32::ZERO) + travel.length() * float(0.5)
    }

    fn of_particle(
        &self,
        particle: u32,
        particles: &Particles,
        normal: Vec3,
        gap: Float32,
    ) -> ShapeContact {
        let centre = offset_vector(particles.positions[particle as usize] - self.state.position);
        ShapeContact {
            body: self.body,
            particles: [particle; 3],
            weights: [Float32::ONE, Float32::ZERO, Float32::ZERO],
            count: 1,
            normal,
            gap,
            lever: centre - normal * (gap + particles.radii[particle as usize]),
            friction: self.friction,
        }
    }

    /// The contacts that a ball would have along the particle's way.
    fn sweep(
        &self,
        particle: u32,
        particles: &Particles,
        patches: &mut Patches,
        found: &mut Vec<ShapeContact>,
    ) {
        let radius = raw_distance(particles.radii[particle as usize]);
        let ball = Geometry { kind: Kind::Sphere, core: Offset::ZERO, radius };
        let pose =
            Pose { position: particles.positions[particle as usize], rotation: Rotation::IDENTITY };
        let hint = Vec3::new(Float32::ZERO, Float32::ONE, Float32::ZERO);
        let approach =
            Approach { margin: self.margin, travel: self.travel(particle, particles), hint };
        let meeting =
            meet(&[self.placed, Placed { form: Form::Primitive(&ball), pose }], &approach, patches);
        for patch in meeting.touches.iter().map(|touch| &touch.patch) {
            let gaps =
                patch.points[..patch.count].iter().map(|point: &Float32x4| point.to_array()[3]);
            let normal = if meeting.swapped { -patch.normal } else { patch.normal };
            found.push(self.of_particle(
                particle,
                particles,
                normal,
                gaps.fold(Float32::MAX, Float32::min),
            ));
        }
    }

    /// The contact of a triangle, or of a segment whose second end is repeated, if it needs one.
    #[inline]
    fn between(
        &self,
        corners: [&Corner; 3],
        particles: &Particles,
        turn: Quat,
    ) -> Option<ShapeContact> {
        let (zero, radius) = (Float32::ZERO, particles.radii[corners[0].particle as usize]);
        let places = corners.map(|corner| offset_vector(corner.place - corners[0].place));
        // A convex shape lies wholly beneath each corner's plane.
        let (mut least, mut nearest, mut farthest) = (-Float32::MAX, Float32::MAX, zero);
        for (corner, from) in corners.into_iter().zip(places) {
            let dip =
                places.into_iter().fold(zero, |dip, to| dip.min(corner.normal.dot(to - from)));
            (least, nearest) = (least.max(corner.distance + dip), nearest.min(corner.distance));
            farthest = farthest.max(corner.travel.length_squared());
        }
        let alike =
            |other: &Corner| (other.normal - corners[0].normal).length_squared() < float(1e-6);
        let allowed = radius * float(0.1);
        if least > radius + self.margin + farthest.sqrt()
            || least > nearest - allowed
            || (alike(corners[1]) && alike(corners[2]))
        {
            return None;
        }

        // A round shape is sought by its core, which for a ball takes one bounce.
        let rounding = match self.placed.form {
            Form::Primitive(geometry) => metres(geometry.radius),
            _ => zero,
        };
        let blend = |values: [Vec3; 3], [u, v, w]: [Float32; 3]| {
            values[0] * u + values[1] * v + values[2] * w
        };
        let segment = corners[1].particle == corners[2].particle;
        let mut weights =
            if segment { [float(0.5), float(0.5), zero] } else { [Float32::ONE / float(3.0); 3] };
        let mut hit = self.closest(corners[0].place + vector_offset(blend(places, weights)))?;
        for _ in 0..BOUNCES {
            let core = offset_vector(hit.point - corners[0].place) - hit.normal * rounding;
            let next = on_triangle(places.map(|place| place - core));
            let next_hit = self.closest(corners[0].place + vector_offset(blend(places, next)))?;
            let gain = metres((hit.distance - next_hit.distance).raw());
            if gain > zero {
                (weights, hit) = (next, next_hit);
            }
            if gain < radius * float(0.02) {
                break;
            }
        }
        let (distance, normal) = (metres(hit.distance.raw()), turn.rotate(hit.normal));
        let implied = Vec3::from(corners.map(|corner| corner.distance)).dot(weights.into());
        let travel = blend(corners.map(|corner| corner.travel), weights);
        if distance > implied - allowed || distance - radius > self.reach(normal, travel) {
            return None;
        }
        let lever = offset_vector(self.placed.pose.to_world(hit.point) - self.state.position);
        let mut contact = ShapeContact {
            count: 0,
            lever,
            ..self.of_particle(corners[0].particle, particles, normal, distance - radius)
        };
        for (corner, weight) in
            corners.into_iter().zip(weights).filter(|&(_, weight)| weight > zero)
        {
            (contact.particles[contact.count], contact.weights[contact.count]) =
                (corner.particle, weight);
            contact.count += 1;
        }
        Some(contact)
    }
}
