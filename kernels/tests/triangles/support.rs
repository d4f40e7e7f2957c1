//! Surfaces, probes and seeded draws in binary64, and an oracle for distances.

pub use glam::{DQuat, DVec3, dvec3};
pub use isostep_kernels::convex::Convex;
use isostep_kernels::narrow::{Patches, Touch};
use isostep_kernels::target::{Approach, Hit, Probe, Ray, Target};
pub use isostep_kernels::triangles::{HeightField, Mesh};
use isostep_math::lanes::Vec3;
pub use isostep_math::{Direction, Distance, Offset};
use isostep_math::{Float32, Rotation};

pub use crate::draw::Draw;

pub const RAW: f64 = 1_048_576.0;
pub const MARGIN: f64 = 0.02;

pub fn raw(metres: f64) -> i64 {
    (metres * RAW).round() as i64
}

pub fn offset(point: DVec3) -> Offset {
    Offset::from_raw(point.to_array().map(raw))
}

pub fn point(offset: Offset) -> DVec3 {
    offset.to_f64().into()
}

pub fn direction(vector: DVec3) -> Direction {
    offset(vector.normalize() * 1e6).direction().unwrap()
}

pub fn single(value: f64) -> Float32 {
    Float32::new(value as f32)
}

pub fn floats(vector: DVec3) -> Vec3 {
    vector.to_array().map(single).into()
}

pub fn doubles(vector: impl Into<Vec3>) -> DVec3 {
    vector.into().to_array().map(Float32::to_f64).into()
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} ± {tolerance}");
}

pub fn sphere(radius: f64) -> Convex<'static> {
    Convex::Sphere { radius: single(radius) }
}

pub fn capsule(half: f64, radius: f64) -> Convex<'static> {
    Convex::Capsule { half_height: single(half), radius: single(radius) }
}

pub fn cuboid(x: f64, y: f64, z: f64) -> Convex<'static> {
    Convex::Box { half: floats(dvec3(x, y, z)) }
}

pub fn cylinder(half: f64, radius: f64) -> Convex<'static> {
    Convex::Cylinder { half_height: single(half), radius: single(radius) }
}

pub fn cone(half: f64, radius: f64) -> Convex<'static> {
    Convex::Cone { half_height: single(half), radius: single(radius) }
}

/// Lays the y axis along z.
pub fn lying() -> DQuat {
    DQuat::from_rotation_x(std::f64::consts::FRAC_PI_2)
}

/// A shape in the coordinates that a surface was given in.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub shape: Convex<'static>,
    pub centre: DVec3,
    pub rotation: DQuat,
}

impl Body {
    pub fn new(shape: Convex<'static>, centre: DVec3) -> Self {
        Self { shape, centre, rotation: DQuat::IDENTITY }
    }

    pub fn turned(self, rotation: DQuat) -> Self {
        Self { rotation, ..self }
    }

    /// How far it reaches from its centre along a unit vector.
    pub fn reach(&self, direction: DVec3) -> f64 {
        let local = self.rotation.inverse() * direction;
        let (along, across) = (local.y, local.x.hypot(local.z));
        match self.shape {
            Convex::Sphere { radius } => radius.to_f64(),
            Convex::Capsule { half_height, radius } => {
                half_height.to_f64() * along.abs() + radius.to_f64()
            }
            Convex::Box { half } => doubles(half).dot(local.abs()),
            Convex::Cylinder { half_height, radius } => {
                half_height.to_f64() * along.abs() + radius.to_f64() * across
            }
            Convex::Cone { half_height, radius } => {
                let tip = half_height.to_f64() * along;
                tip.max(radius.to_f64() * across - tip)
            }
            _ => unreachable!(),
        }
    }

    /// With its lowest point `gap` above the plane through its present centre.
    pub fn lifted(self, up: DVec3, gap: f64) -> Self {
        Self { centre: self.centre + up * (self.reach(-up) + gap), ..self }
    }
}

/// A mesh that may reach as far from the origin as a height field does.
fn mesh(vertices: Vec<Offset>, indices: Vec<[u32; 3]>) -> Mesh {
    let far = |axis: usize| vertices.iter().any(|vertex| vertex.raw()[axis] > raw(1e5));
    let base = Offset::from_raw([0, 1, 2].map(|axis| i64::from(far(axis)) * raw(1e5)));
    let mut mesh = Mesh::new(vertices.iter().map(|&at| at - base).collect(), indices).unwrap();
    mesh.summary.centre += base;
    mesh
}

/// A surface, asked in the coordinates that it was given in.
pub struct Ground {
    pub target: Box<dyn Target>,
    pub centre: Offset,
}

impl From<Mesh> for Ground {
    fn from(mesh: Mesh) -> Self {
        Self { centre: mesh.summary.centre, target: Box::new(mesh) }
    }
}

impl From<HeightField> for Ground {
    fn from(field: HeightField) -> Self {
        Self { centre: field.summary.centre, target: Box::new(field) }
    }
}

impl Ground {
    /// A mesh in which no triangle shares a vertex.
    pub fn soup(triangles: &[[DVec3; 3]]) -> Self {
        let vertices = triangles.iter().flatten().map(|&corner| offset(corner)).collect();
        let indices = (0..triangles.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
        mesh(vertices, indices).into()
    }

    pub fn probe(&self, body: Body) -> Probe<'static> {
        let parts = body.rotation.to_array().map(|part| (part * f64::from(1 << 30)).round() as i32);
        let centre = offset(body.centre) - self.centre;
        Probe { shape: body.shape, centre, rotation: Rotation::from_raw(parts) }
    }

    fn restored(&self, hit: Option<Hit>) -> Option<Hit> {
        hit.map(|hit| Hit { point: hit.point + self.centre, ..hit })
    }

    pub fn ray(&self, origin: DVec3, towards: DVec3, limit: f64) -> Option<Hit> {
        let (origin, limit) = (offset(origin) - self.centre, Distance::from_raw(raw(limit)));
        self.restored(self.target.ray(&Ray { origin, direction: direction(towards), limit }))
    }

    pub fn cast(&self, body: Body, towards: DVec3, limit: f64) -> Option<Hit> {
        let limit = Distance::from_raw(raw(limit));
        self.restored(self.target.cast(&self.probe(body), direction(towards), limit))
    }

    pub fn closest(&self, at: DVec3, limit: f64) -> Option<Hit> {
        self.restored(self.target.closest(offset(at) - self.centre, Distance::from_raw(raw(limit))))
    }

    pub fn overlap(&self, body: Body) -> Option<u32> {
        self.target.overlap(&self.probe(body))
    }

    pub fn rise(&self, at: DVec3, up: DVec3) -> Option<f64> {
        self.target.rise(offset(at) - self.centre, floats(up)).map(Float32::to_f64)
    }

    pub fn contacts(&self, body: Body, travel: DVec3) -> Vec<Contact> {
        self.contacts_within(body, travel, MARGIN)
    }

    pub fn contacts_within(&self, body: Body, travel: DVec3, margin: f64) -> Vec<Contact> {
        let approach =
            Approach { margin: single(margin), travel: floats(travel), hint: floats(DVec3::Y) };
        let mut patches = Patches::default();
        self.target.patches(&self.probe(body), &approach, &mut patches);
        patches.finish().iter().map(Contact::of).collect()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Contact {
    pub normal: DVec3,
    /// From the probe's centre, each with its separation.
    pub points: Vec<(DVec3, f64)>,
    pub across: DVec3,
}

impl Contact {
    pub fn of(touch: &Touch) -> Self {
        let points = touch.patch.points[..touch.patch.count].iter();
        let contact = Self {
            normal: doubles(touch.patch.normal),
            points: points.map(|&at| (doubles(at), at.to_array()[3].to_f64())).collect(),
            across: doubles(touch.across),
        };
        assert_near(contact.normal.length(), 1.0, 1e-5);
        assert!(contact.points.iter().all(|(at, gap)| at.is_finite() && gap.is_finite()));
        contact
    }

    pub fn gap(&self) -> f64 {
        self.points.iter().map(|point| point.1).fold(f64::INFINITY, f64::min)
    }
}

/// The share of `travel` that the contacts' planes allow.
pub fn free_share(contacts: &[Contact], travel: DVec3) -> f64 {
    let closing = |contact: &Contact| -contact.normal.dot(travel);
    let blocking = contacts.iter().filter(|contact| closing(contact) > 1e-3);
    blocking.map(|contact| contact.gap().max(0.0) / closing(contact)).fold(1.0, f64::min)
}

/// Samples of a height over x and z, from the origin.
pub struct Grid {
    pub columns: usize,
    pub heights: Vec<Option<i64>>,
    pub cell: [i64; 2],
}

impl Grid {
    pub fn new(
        counts: [usize; 2],
        cell: [f64; 2],
        mut height: impl FnMut(f64, f64) -> f64,
    ) -> Self {
        let cell = cell.map(raw);
        let place = |index: usize, axis: usize| (index as i64 * cell[axis]) as f64 / RAW;
        let heights = (0..counts[0] * counts[1])
            .map(|at| Some(raw(height(place(at % counts[0], 0), place(at / counts[0], 1)))))
            .collect();
        Self { columns: counts[0], heights, cell }
    }

    pub fn vertex(&self, index: usize) -> Offset {
        let (i, k) = ((index % self.columns) as i64, (index / self.columns) as i64);
        Offset::from_raw([i * self.cell[0], self.heights[index].unwrap_or(0), k * self.cell[1]])
    }

    /// Numbered as in the height field. A hole has no area.
    pub fn indices(&self) -> Vec<[u32; 3]> {
        let (columns, count) = (self.columns, self.heights.len());
        let cells = (0..count - columns).filter(|at| at % columns < columns - 1);
        let halves = cells
            .flat_map(|at| [[at, at + columns, at + 1], [at + 1, at + columns, at + columns + 1]]);
        let whole = |corners: [usize; 3]| corners.iter().all(|&at| self.heights[at].is_some());
        halves.map(|half| if whole(half) { half.map(|at| at as u32) } else { [0; 3] }).collect()
    }

    /// Each triangle that is not a hole, with its number.
    pub fn triangles(&self) -> Vec<(u32, [DVec3; 3])> {
        let solid = (0..).zip(self.indices()).filter(|(_, corners)| *corners != [0; 3]);
        solid.map(|(part, at)| (part, at.map(|at| point(self.vertex(at as usize))))).collect()
    }

    pub fn field(&self) -> HeightField {
        HeightField::new(self.columns, self.heights.clone(), self.cell).unwrap()
    }

    pub fn mesh(&self) -> Mesh {
        let vertices = (0..self.heights.len()).map(|index| self.vertex(index)).collect();
        mesh(vertices, self.indices())
    }

    pub fn both(&self) -> [Ground; 2] {
        [self.field().into(), self.mesh().into()]
    }

    /// A mesh for each triangle.
    pub fn singly(&self) -> Vec<(u32, Ground)> {
        self.triangles().into_iter().map(|(part, at)| (part, Ground::soup(&[at]))).collect()
    }

    /// Rough ground with some holes.
    pub fn rough(counts: [usize; 2], cell: [f64; 2], relief: f64, draw: &mut Draw) -> Self {
        let mut grid = Self::new(counts, cell, |x, z| {
            let hills = (x / cell[0] * 0.4).sin() * (z / cell[1] * 0.3).cos();
            relief * (hills + draw.between(-0.2, 0.2))
        });
        for _ in 0..grid.heights.len() / 30 {
            let index = draw.below(grid.heights.len());
            grid.heights[index] = None;
        }
        grid
    }
}

/// The nearest of each triangle's own answer, with ties going to the lowest.
pub fn first_of(singly: &[(u32, Ground)], ask: impl Fn(&Ground) -> Option<Hit>) -> Option<Hit> {
    let hits = singly.iter().filter_map(|(part, one)| Some(Hit { part: *part, ..ask(one)? }));
    hits.min_by_key(|hit| (hit.distance, hit.part))
}

/// Two triangles.
pub fn quad(corner: DVec3, u: DVec3, v: DVec3) -> [[DVec3; 3]; 2] {
    [[corner, corner + u, corner + v], [corner + u, corner + u + v, corner + v]]
}

/// A quadrilateral in `counts` cells.
pub fn sheet(corner: DVec3, u: DVec3, v: DVec3, counts: [usize; 2]) -> Vec<[DVec3; 3]> {
    let (u, v) = (u / counts[0] as f64, v / counts[1] as f64);
    let cell = |at: usize| corner + u * (at % counts[0]) as f64 + v * (at / counts[0]) as f64;
    (0..counts[0] * counts[1]).flat_map(|at| quad(cell(at), u, v)).collect()
}

pub fn distance_to_triangle(at: DVec3, [a, b, c]: [DVec3; 3]) -> f64 {
    // Fused products keep the plane of a long sliver.
    let minor = |i: usize, j: usize| {
        let (u, v) = (b - a, c - a);
        let rounded = u[j] * v[i];
        u[i].mul_add(v[j], -rounded) - u[j].mul_add(v[i], -rounded)
    };
    let (normal, edges) = (dvec3(minor(1, 2), minor(2, 0), minor(0, 1)), [(a, b), (b, c), (c, a)]);
    if edges.iter().all(|&(from, to)| (to - from).cross(at - from).dot(normal) > 0.0) {
        return normal.normalize().dot(at - a).abs();
    }
    let to_edge = |(from, to): (DVec3, DVec3)| {
        let share = (at - from).dot(to - from) / (to - from).length_squared().max(1e-30);
        at.distance(from.lerp(to, share.clamp(0.0, 1.0)))
    };
    edges.map(to_edge).into_iter().fold(f64::INFINITY, f64::min)
}

/// The distance is convex along the segment, so a search by thirds finds its least value.
pub fn segment_distance([from, to]: [DVec3; 2], triangle: [DVec3; 3]) -> f64 {
    let at = |share: f64| distance_to_triangle(from.lerp(to, share), triangle);
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..80 {
        let third = (high - low) / 3.0;
        if at(low + third) < at(high - third) { high -= third } else { low += third }
    }
    at(low)
}

impl Draw {
    /// Any primitive of about this size, turned any way.
    pub fn body(&mut self, size: f64, centre: DVec3) -> Body {
        let [a, b, c] = [(); 3].map(|()| size * self.between(0.4, 1.0));
        let shapes = [sphere(a), capsule(a, b), cuboid(a, b, c), cylinder(a, b), cone(a, b)];
        Body::new(self.pick(&shapes), centre).turned(self.rotation())
    }
}
