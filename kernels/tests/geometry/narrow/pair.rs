//! A pair of shapes in binary64, and running the narrow phase on it.

use glam::DVec3;
use isostep_kernels::narrow::{Patch, Routine, ShapePair, Sink, collide};
use isostep_math::lanes::{Backend, Vec3};

use crate::support::{Shape, from_chunk, from_floats, single, to_chunk, to_floats};

/// The rules' default margin, in metres.
pub const MARGIN: f64 = 0.02;

#[derive(Clone, Copy, Debug)]
pub struct Pair {
    pub shapes: [Shape; 2],
    /// From the first centre to the second.
    pub offset: DVec3,
    pub margin: f64,
}

/// A point on the second shape, from its centre.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub place: DVec3,
    pub separation: f64,
}

/// A [`Patch`] in binary64.
#[derive(Clone, Debug)]
pub struct Contact {
    pub normal: DVec3,
    pub points: Vec<Point>,
    pub clearance: f64,
}

impl Contact {
    pub fn of(patch: &Patch) -> Self {
        let points = patch.points[..patch.count].iter().map(|&point| Point {
            place: from_floats(point),
            separation: point.to_array()[3].to_f64(),
        });
        Self {
            normal: from_floats(patch.normal),
            points: points.collect(),
            clearance: patch.clearance.to_f64(),
        }
    }

    pub fn deepest(&self) -> Point {
        *self.points.iter().min_by(|a, b| a.separation.total_cmp(&b.separation)).unwrap()
    }
}

impl Pair {
    /// The nearest pair that floats hold, so that the kernel and the oracle see the same one.
    pub fn new(shapes: [Shape; 2], offset: DVec3, margin: f64) -> Self {
        let shapes = shapes.map(|shape| Shape {
            kind: shape.kind,
            core: from_floats(to_floats(shape.core)),
            radius: single(shape.radius).to_f64(),
            rotation: from_chunk(to_chunk(shape.rotation)),
        });
        Self { shapes, offset: from_floats(to_floats(offset)), margin: single(margin).to_f64() }
    }

    pub fn routine(&self) -> Routine {
        Routine::of(self.shapes[0].kind, self.shapes[1].kind)
    }

    pub fn radii(&self) -> f64 {
        self.shapes[0].radius + self.shapes[1].radius
    }

    /// The longest distance that a routine handles for this pair.
    pub fn size(&self) -> f64 {
        self.shapes[0].outer_radius() + self.shapes[1].outer_radius() + self.margin
    }

    pub fn input(&self) -> ShapePair {
        ShapePair {
            offset: to_floats(self.offset).with(single(self.margin)),
            rotations: self.shapes.map(|shape| to_chunk(shape.rotation)),
            extents: self.shapes.map(|shape| shape.extents()),
        }
    }

    pub fn contact(&self) -> Option<Contact> {
        self.contact_towards(HINT)
    }

    /// `hint` is the direction in which to part coincident centres.
    pub fn contact_towards(&self, hint: DVec3) -> Option<Contact> {
        patches(Backend::widest(), self.routine(), &[self.input()], hint)[0]
            .as_ref()
            .map(Contact::of)
    }
}

/// A tie break that lies along no axis and is not unit.
pub const HINT: DVec3 = DVec3::new(3.0, 5.0, -2.0);

/// Each pair's patch, if it has one.
pub fn patches(
    backend: Backend,
    routine: Routine,
    pairs: &[ShapePair],
    hint: DVec3,
) -> Vec<Option<Patch>> {
    let mut sink = Collected { patches: Vec::new(), hint };
    collide(backend, routine, pairs, &mut sink);
    assert!(sink.patches.len() <= pairs.len(), "an idle lane was reported");
    sink.patches.resize(pairs.len(), None);
    sink.patches
}

struct Collected {
    patches: Vec<Option<Patch>>,
    hint: DVec3,
}

impl Sink for Collected {
    fn touch(&mut self, index: usize, patch: &Patch) {
        assert!(index >= self.patches.len(), "pair {index} came twice or out of order");
        self.patches.resize(index, None);
        self.patches.push(Some(*patch));
    }

    fn tie_break(&self, _: usize) -> Vec3 {
        to_floats(self.hint)
    }
}
