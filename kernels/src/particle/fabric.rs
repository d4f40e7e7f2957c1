//! What holds particles together as rope or cloth, made from where they lie at rest.

use isostep_math::Float32;
use isostep_math::lanes::Vec3;

use super::Particles;
use crate::convert::{float, offset_vector};

/// Below this length, in metres, an edge or a height gives no usable angle.
const SHORTEST: Float32 = float(1e-5);
/// A rest angle below this, in radians, is the rounding of a flat sheet's places.
const FLAT: Float32 = float(1e-3);

/// A link between two particles of one set.
#[derive(Clone, Copy, Debug)]
pub struct Strand {
    /// The particles.
    pub ends: [u32; 2],
    /// In metres.
    pub length: Float32,
    /// In metres a newton.
    pub compliance: Float32,
    /// In newton seconds a metre.
    pub damping: Float32,
    /// It only pulls.
    pub slack: bool,
}

/// A weighted sum of places whose length is the angle of a fold, as in Bergou and others,
/// "A Quadratic Bending Model for Inextensible Surfaces".
#[derive(Clone, Copy, Debug)]
pub struct Bend {
    /// With only three, the last is repeated and has no weight.
    pub particles: [u32; 4],
    /// They sum to zero.
    pub weights: [Float32; 4],
    /// The angle at rest.
    pub rest: Float32,
    /// In radians a newton metre.
    pub compliance: Float32,
}

impl Bend {
    #[inline]
    pub(super) fn curvature(&self, particles: &Particles) -> Vec3 {
        let term = |which: usize| {
            particles.between(self.particles[0], self.particles[which]) * self.weights[which]
        };
        term(1) + term(2) + term(3)
    }

    fn at_rest(
        particles: &Particles,
        members: [u32; 4],
        weights: [Float32; 4],
        compliance: Float32,
    ) -> Self {
        let bend = Self { particles: members, weights, rest: Float32::ZERO, compliance };
        let angle = bend.curvature(particles).length();
        if angle > FLAT { Self { rest: angle, ..bend } } else { bend }
    }

    /// At `b`, in a line whose bending stiffness is the inverse of `compliance`.
    fn in_line(particles: &Particles, [a, b, c]: [u32; 3], compliance: Float32) -> Option<Self> {
        let [before, after] = [a, c].map(|end| particles.between(b, end).length());
        let [first, last] = [before, after].map(|length| Float32::ONE / length);
        let (weights, share) =
            ([first, -(first + last), last, Float32::ZERO], (before + after) * float(0.5));
        (before.min(after) > SHORTEST)
            .then(|| Self::at_rest(particles, [a, b, c, c], weights, compliance * share))
    }

    /// Along the edge from `a` to `b`, between the triangles whose other corners are `tips`.
    fn along_edge(
        particles: &Particles,
        [a, b]: [u32; 2],
        tips: [u32; 2],
        compliance: Float32,
    ) -> Option<Self> {
        let edge = particles.between(a, b);
        let (length, arms) = (edge.length(), tips.map(|tip| particles.between(a, tip)));
        let heights = arms.map(|arm| arm.cross(edge).length() / length);
        if !(length > SHORTEST && heights[0].min(heights[1]) > SHORTEST && tips[0] != tips[1]) {
            return None;
        }
        let [first, second] = heights.map(|height| Float32::ONE / height);
        let on_b = -(first * arms[0].dot(edge) + second * arms[1].dot(edge)) / (length * length);
        let weights = [-(first + second + on_b), on_b, first, second];
        let share = (heights[0] + heights[1]) * float(0.5) / length;
        Some(Self::at_rest(particles, [a, b, tips[0], tips[1]], weights, compliance * share))
    }
}

/// How a fabric yields.
#[derive(Clone, Copy, Debug)]
pub struct Stiffness {
    /// Of a link along an edge, in metres a newton.
    pub stretch: Float32,
    /// Of a link across a grid's cell.
    pub shear: Float32,
    /// The inverse of the bending stiffness.
    pub bend: Float32,
    /// Of every link, in newton seconds a metre.
    pub damping: Float32,
}

/// A set's constraints, and the surface through which it collides.
#[derive(Clone, Debug, Default)]
pub struct Fabric {
    /// Its links.
    pub links: Vec<Strand>,
    /// Its bends.
    pub bends: Vec<Bend>,
    /// How many particles each bend has.
    pub bend_arity: usize,
    /// A cloth's surface.
    pub triangles: Vec<[u32; 3]>,
    /// A rope's length.
    pub segments: Vec<[u32; 2]>,
    /// Where each particle lay at first, from the first one. Parts that were nearer than their
    /// thickness then are neighbours, and must not be pushed apart.
    pub rest: Vec<Vec3>,
}

impl Fabric {
    /// With nothing that holds the particles together.
    pub fn loose(particles: &Particles) -> Self {
        let from_first = |&position| offset_vector(position - particles.positions[0]);
        Self {
            rest: particles.positions.iter().map(from_first).collect(),
            bend_arity: 3,
            ..Self::default()
        }
    }

    /// Through the particles in order.
    pub fn rope(particles: &Particles, stiffness: Stiffness) -> Self {
        let mut rope = Self::loose(particles);
        for next in 1..particles.positions.len() as u32 {
            rope.link(particles, [next - 1, next], stiffness, false);
            rope.segments.push([next - 1, next]);
            if next > 1 {
                rope.bends.extend(Bend::in_line(
                    particles,
                    [next - 2, next - 1, next],
                    stiffness.bend,
                ));
            }
        }
        rope
    }

    /// For rows of `columns` particles. The diagonals only pull: either one resists shear, and
    /// neither resists a fold.
    pub fn grid(particles: &Particles, columns: u32, stiffness: Stiffness) -> Self {
        let (mut cloth, rows) =
            (Self::loose(particles), particles.positions.len() as u32 / columns);
        let cell = particles.between(0, 1).cross(particles.between(0, columns)).length();
        for (i, j) in (0..rows).flat_map(|j| (0..columns).map(move |i| (i, j))) {
            let here = i + columns * j;
            for (stride, along, across) in
                [(1, (i, columns), (j, rows)), (columns, (j, rows), (i, columns))]
            {
                if along.0 + 1 < along.1 {
                    cloth.link(particles, [here, here + stride], stiffness, false);
                }
                if along.0 + 2 < along.1 {
                    let border = across.0 == 0 || across.0 + 1 == across.1;
                    let width = cell / particles.between(0, stride).length()
                        * float(if border { 0.5 } else { 1.0 });
                    let line = [here, here + stride, here + 2 * stride];
                    cloth.bends.extend(Bend::in_line(particles, line, stiffness.bend / width));
                }
            }
            if i + 1 < columns && j + 1 < rows {
                let (right, above) = (here + 1, here + columns);
                cloth.link(particles, [here, above + 1], stiffness, true);
                cloth.link(particles, [right, above], stiffness, true);
                cloth.triangles.extend([[here, right, above], [right, above + 1, above]]);
            }
        }
        cloth
    }

    /// With a link along each edge, and a bend between each triangle on an edge and the next.
    pub fn mesh(particles: &Particles, triangles: Vec<[u32; 3]>, stiffness: Stiffness) -> Self {
        let sides = triangles.iter().flat_map(|&[a, b, c]| [[a, b, c], [b, c, a], [c, a, b]]);
        let mut sides: Vec<([u32; 2], u32)> =
            sides.map(|[a, b, tip]| ([a.min(b), a.max(b)], tip)).collect();
        sides.sort_unstable();
        let mut cloth = Self { triangles, bend_arity: 4, ..Self::loose(particles) };
        for shared in sides.chunk_by(|first, second| first.0 == second.0) {
            cloth.link(particles, shared[0].0, stiffness, false);
            for pair in shared.windows(2) {
                cloth.bends.extend(Bend::along_edge(
                    particles,
                    pair[0].0,
                    [pair[0].1, pair[1].1],
                    stiffness.bend,
                ));
            }
        }
        cloth
    }

    fn link(
        &mut self,
        particles: &Particles,
        ends: [u32; 2],
        stiffness: Stiffness,
        diagonal: bool,
    ) {
        self.links.push(Strand {
            ends,
            length: particles.between(ends[0], ends[1]).length(),
            compliance: if diagonal { stiffness.shear } else { stiffness.stretch },
            damping: stiffness.damping,
            slack: diagonal,
        });
    }

    /// Each particle's share of the area of the triangles, or of the length of the segments.
    pub fn shares(&self, particles: &Particles) -> Vec<Float32> {
        let mut shares = vec![Float32::ZERO; particles.positions.len()];
        let areas = self.triangles.iter().map(|corners @ &[a, b, c]| {
            (&corners[..], particles.between(a, b).cross(particles.between(a, c)).length())
        });
        let lengths = self
            .segments
            .iter()
            .map(|ends @ &[a, b]| (&ends[..], particles.between(a, b).length()));
        for (among, size) in areas.chain(lengths) {
            among.iter().for_each(|&particle| shares[particle as usize] += size);
        }
        shares
    }

    /// Gives particles the indices in `renumbered`, and drops whatever names one that has none.
    pub fn renumber(&mut self, renumbered: &[Option<u32>]) {
        let keep = |members: &mut [u32]| {
            members
                .iter_mut()
                .all(|member| renumbered[*member as usize].map(|new| *member = new).is_some())
        };
        self.links.retain_mut(|link| keep(&mut link.ends));
        self.bends.retain_mut(|bend| keep(&mut bend.particles));
        self.triangles.retain_mut(|corners| keep(corners));
        self.segments.retain_mut(|ends| keep(ends));
    }
}
