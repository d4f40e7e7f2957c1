//! Shapes in binary64, seeded poses for them, and their signed distance by brute force.

use std::f64::consts::{FRAC_PI_2, TAU};
use std::sync::Arc;

use glam::{DQuat, DVec3};
use isostep_kernels::convex::{Convex, Posed};
use isostep_kernels::form::{self, Form, Placed};
use isostep_kernels::hull::Hull;
use isostep_kernels::narrow::{Patch, Patches, Touch};
use isostep_kernels::shape::{Geometry, Kind};
use isostep_kernels::target::{Approach, Probe, Target};
use isostep_math::lanes::{Mat3, Vec3};
use isostep_math::{Direction, Distance, Float32, Offset, Pose, Position, Random, Rotation};

/// The solids. A mesh stands for one triangle.
pub const SOLIDS: [Kind; 6] =
    [Kind::Sphere, Kind::Capsule, Kind::Box, Kind::Cylinder, Kind::Cone, Kind::Hull];
pub const TRIANGLE: Kind = Kind::Mesh;
const RAW_PER_METRE: f64 = 1_048_576.0;

/// Each pair of solids once, and each solid with a triangle.
pub fn pairs() -> impl Iterator<Item = [Kind; 2]> {
    let others = |index: usize| SOLIDS[index..].iter().chain(&[TRIANGLE]);
    (0..SOLIDS.len()).flat_map(move |index| others(index).map(move |&other| [SOLIDS[index], other]))
}

pub fn single(value: f64) -> Float32 {
    Float32::new(value as f32)
}

pub fn floats(vector: DVec3) -> Vec3 {
    vector.to_array().map(single).into()
}

pub fn wide(vector: impl Into<Vec3>) -> DVec3 {
    vector.into().to_array().map(Float32::to_f64).into()
}

pub fn distance(metres: f64) -> Distance {
    Distance::from_raw((metres * RAW_PER_METRE).round() as i64)
}

pub fn offset(vector: DVec3) -> Offset {
    Offset::from_raw(vector.to_array().map(|part| distance(part).raw()))
}

pub fn direction(vector: DVec3) -> Direction {
    Direction::from_raw(vector.normalize().to_array().map(unit_steps))
}

fn unit_steps(value: f64) -> i32 {
    (value * f64::from(1 << 30)).round() as i32
}

/// A patch's points, each with its separation.
pub fn points(patch: &Patch) -> Vec<(DVec3, f64)> {
    let points = &patch.points[..patch.count];
    points.iter().map(|&point| (wide(point), point.to_array()[3].to_f64())).collect()
}

pub fn least(patch: &Patch) -> f64 {
    points(patch).iter().fold(f64::INFINITY, |least, point| least.min(point.1))
}

pub fn at_rest(margin: f64) -> Approach {
    Approach { margin: single(margin), travel: Vec3::zero(), hint: floats(DVec3::Y) }
}

#[derive(Clone)]
pub struct Body {
    pub geometry: Geometry,
    pub hull: Option<Arc<Hull>>,
    /// Of a hull or a triangle.
    pub corners: Vec<DVec3>,
    pub centre: DVec3,
    pub rotation: DQuat,
}

impl std::fmt::Debug for Body {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (kind, count) = (self.geometry.kind, self.corners.len());
        write!(f, "{kind:?} {} {} {count}", self.core(), self.radius())?;
        write!(f, " at {} turned {}", self.centre, self.rotation)
    }
}

impl Body {
    fn new(kind: Kind, core: DVec3, radius: f64) -> Self {
        let geometry = Geometry { kind, core: offset(core), radius: distance(radius).raw() };
        let (centre, rotation) = (DVec3::ZERO, DQuat::IDENTITY);
        Self { geometry, hull: None, corners: Vec::new(), centre, rotation }
    }

    pub fn sphere(radius: f64) -> Self {
        Self::new(Kind::Sphere, DVec3::ZERO, radius)
    }

    pub fn cuboid(half: impl Into<DVec3>) -> Self {
        Self::new(Kind::Box, half.into(), 0.0)
    }

    /// A capsule, a cylinder or a cone.
    pub fn round(kind: Kind, half_height: f64, radius: f64) -> Self {
        if kind == Kind::Capsule {
            return Self::new(kind, DVec3::Y * half_height, radius);
        }
        Self::new(kind, DVec3::new(radius, half_height, radius), 0.0)
    }

    pub fn hull(points: impl IntoIterator<Item = DVec3>) -> Self {
        let hull = Hull::new(&points.into_iter().map(offset).collect::<Vec<_>>()).unwrap();
        let corners = hull.corners.iter().map(|corner| corner.to_f64().into()).collect();
        Self { corners, hull: Some(Arc::new(hull)), ..Self::new(Kind::Hull, DVec3::ZERO, 0.0) }
    }

    pub fn prism(sides: u32, half_height: f64, radius: f64) -> Self {
        Self::hull((0..2 * sides).map(|index| {
            let (sine, cosine) = (TAU * f64::from(index / 2) / f64::from(sides)).sin_cos();
            let y = if index % 2 == 0 { half_height } else { -half_height };
            DVec3::new(radius * cosine, y, radius * sine)
        }))
    }

    pub fn triangle(corners: [DVec3; 3]) -> Self {
        let corners = corners.map(|corner| wide(floats(corner))).to_vec();
        Self { corners, ..Self::new(TRIANGLE, DVec3::ZERO, 0.0) }
    }

    pub fn at(self, centre: impl Into<DVec3>) -> Self {
        Self { centre: offset(centre.into()).to_f64().into(), ..self }
    }

    pub fn turned(self, rotation: DQuat) -> Self {
        Self { rotation: (rotation * self.rotation).normalize(), ..self }
    }

    /// Moved along `normal` until its lowest point is `height` above the origin.
    pub fn standing(self, normal: DVec3, height: f64) -> Self {
        let centre = self.centre + normal * (height - self.support(-normal).dot(normal));
        self.at(centre)
    }

    pub fn core(&self) -> DVec3 {
        self.geometry.core.to_f64().into()
    }

    pub fn radius(&self) -> f64 {
        self.geometry.radius as f64 / RAW_PER_METRE
    }

    pub fn size(&self) -> f64 {
        self.convex().outer_radius().to_f64()
    }

    pub fn convex(&self) -> Convex<'_> {
        match (&self.hull, &self.corners[..]) {
            (Some(hull), _) => Convex::Hull(hull),
            (_, &[a, b, c]) => Convex::Triangle([a, b, c].map(floats)),
            _ => Convex::of(&self.geometry),
        }
    }

    pub fn posed(&self) -> Posed<'_> {
        let [x, y, z] = DVec3::AXES.map(|axis| floats(self.rotation * axis));
        Posed { shape: self.convex(), centre: floats(self.centre), axes: Mat3 { x, y, z } }
    }

    pub fn probe(&self) -> Probe<'_> {
        let rotation = Rotation::from_raw(self.rotation.to_array().map(unit_steps));
        Probe { shape: self.convex(), centre: offset(self.centre), rotation }
    }

    pub fn placed(&self) -> Placed<'_> {
        let form = self.hull.as_deref().map_or(Form::Primitive(&self.geometry), Form::Hull);
        let Probe { centre, rotation, .. } = self.probe();
        Placed { form, pose: Pose { position: Position::ORIGIN + centre, rotation } }
    }

    /// In its own frame.
    pub fn target(&self) -> &dyn Target {
        self.placed().form.target()
    }

    pub fn support(&self, direction: DVec3) -> DVec3 {
        let (local, core) = (self.rotation.inverse() * direction, self.core());
        let rim = |y: f64| (local.with_y(0.0).normalize_or_zero() * core.x).with_y(y);
        let farthest = |points: &[DVec3]| {
            *points.iter().max_by(|a, b| a.dot(local).total_cmp(&b.dot(local))).unwrap()
        };
        let point = match self.geometry.kind {
            Kind::Cylinder => rim(core.y * local.y.signum()),
            Kind::Cone => farthest(&[rim(-core.y), DVec3::Y * core.y]),
            Kind::Hull | TRIANGLE => farthest(&self.corners),
            _ => core * local.signum() + local * self.radius(),
        };
        self.centre + self.rotation * point
    }

    /// The signed distance of a point. Outside a hull it may be too small.
    pub fn distance(&self, point: DVec3) -> f64 {
        let (local, core) = (self.rotation.inverse() * (point - self.centre), self.core());
        let to_box =
            |beyond: DVec3| beyond.max(DVec3::ZERO).length() + beyond.max_element().min(0.0);
        let to_segment = |point: DVec3, from: DVec3, to: DVec3| {
            let share = (point - from).dot(to - from) / (to - from).length_squared();
            point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
        };
        let profile = DVec3::new(local.x.hypot(local.z), local.y, 0.0);
        match self.geometry.kind {
            Kind::Cylinder => to_box((profile.abs() - core).with_z(f64::MIN)),
            Kind::Cone => {
                let (rim, tip) = (DVec3::new(core.x, -core.y, 0.0), DVec3::Y * core.y);
                let apart = to_segment(profile, rim, tip).min(to_segment(profile, rim, -tip));
                let inside = profile.y > -core.y && (tip - rim).cross(profile - rim).z > 0.0;
                if inside { -apart } else { apart }
            }
            Kind::Hull => {
                let faces = self.hull.iter().flat_map(|hull| &hull.faces);
                let heights = faces.map(|face| wide(face.normal).dot(local) - face.height.to_f64());
                heights.fold(f64::MIN, f64::max)
            }
            TRIANGLE => {
                let sides = [0, 1, 2].map(|i| (self.corners[i], self.corners[(i + 1) % 3]));
                let normal = (sides[0].1 - sides[0].0).cross(sides[1].1 - sides[1].0).normalize();
                if sides.iter().all(|&(from, to)| (to - from).cross(local - from).dot(normal) > 0.0)
                {
                    return normal.dot(local - sides[0].0).abs();
                }
                sides.iter().map(|&(from, to)| to_segment(local, from, to)).fold(f64::MAX, f64::min)
            }
            _ => to_box(local.abs() - core) - self.radius(),
        }
    }
}

/// The contact that the engine would get, with the normal from `a` to `b` and the points on `b`,
/// measured from the origin.
pub fn meet(a: &Body, b: &Body, approach: &Approach) -> Option<Touch> {
    let mut patches = Patches::default();
    let meeting = form::meet(&[a.placed(), b.placed()], approach, &mut patches);
    assert!(meeting.touches.len() <= 1);
    let mut touch = *meeting.touches.first()?;
    let (origin, normal) = (floats(meeting.origin.to_f64().into()), touch.patch.normal);
    for point in &mut touch.patch.points {
        let gap = point.to_array()[3];
        let across = if meeting.swapped { normal * gap } else { Vec3::zero() };
        *point = (Vec3::from(*point) + origin - across).with(gap);
    }
    touch.patch.normal = if meeting.swapped { -normal } else { normal };
    Some(touch)
}

/// The gap between the shadows of two bodies on a unit vector. The largest is the signed distance.
pub fn gap(a: &Body, b: &Body, normal: DVec3) -> f64 {
    normal.dot(b.support(-normal) - a.support(normal))
}

/// The largest gap that a random search finds, from the best of many directions and from `leads`.
pub fn brute_force(a: &Body, b: &Body, leads: &[DVec3], effort: usize) -> f64 {
    let mut draw = Draw::new(7);
    let directions = (0..effort * 60).map(|_| draw.direction());
    let mut starts: Vec<_> = directions.map(|normal| (gap(a, b, normal), normal)).collect();
    starts.sort_by(|a, b| b.0.total_cmp(&a.0));
    starts.truncate(effort);
    starts.extend(leads.iter().map(|&normal| (gap(a, b, normal), normal)));
    let climbed = starts.into_iter().map(|(mut best, mut normal)| {
        for step in 0..200 {
            let tried = (normal + draw.direction() * 0.3 * 0.95_f64.powi(step)).normalize();
            let gap = gap(a, b, tried);
            if gap > best {
                (best, normal) = (gap, tried);
            }
        }
        best
    });
    climbed.fold(f64::MIN, f64::max)
}

/// A seeded source of test inputs.
pub struct Draw(Random);

impl Draw {
    pub fn new(seed: u64) -> Self {
        Self(Random::new(seed))
    }

    pub fn below(&mut self, count: u32) -> u32 {
        self.0.below(count)
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u32) as usize].clone()
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.0.fraction().to_f64()
    }

    /// Every order of magnitude in the range is equally likely.
    pub fn magnitude(&mut self, low: f64, high: f64) -> f64 {
        self.between(low.ln(), high.ln()).exp()
    }

    pub fn in_cube(&mut self) -> DVec3 {
        [(); 3].map(|()| self.between(-1.0, 1.0)).into()
    }

    pub fn direction(&mut self) -> DVec3 {
        loop {
            let point = self.in_cube();
            if (0.01..1.0).contains(&point.length_squared()) {
                return point.normalize();
            }
        }
    }

    pub fn rotation(&mut self) -> DQuat {
        DQuat::from_axis_angle(self.direction(), self.between(0.0, TAU))
    }

    fn quarter_turns(&mut self) -> DQuat {
        DVec3::AXES.into_iter().fold(DQuat::IDENTITY, |turns, axis| {
            turns * DQuat::from_axis_angle(axis, f64::from(self.below(4)) * FRAC_PI_2)
        })
    }

    /// A body at the origin, whose dimensions are from a tenth of `size` to all of it.
    pub fn body(&mut self, kind: Kind, size: f64) -> Body {
        let half = DVec3::from([(); 3].map(|()| self.magnitude(0.1, 1.0))) * size;
        match (kind, self.below(4)) {
            (Kind::Sphere, _) => Body::sphere(half.x),
            (Kind::Box, _) => Body::cuboid(half),
            (Kind::Hull, 0) => Body::prism(3 + self.below(10), half.y, half.x),
            (Kind::Hull, _) => Body::hull((0..8 + self.below(20)).map(|_| self.direction() * half)),
            (TRIANGLE, 0 | 1) => {
                Body::triangle([half.with_y(0.0), -DVec3::X * half.x, -DVec3::Z * half.z])
            }
            (TRIANGLE, _) => Body::triangle([(); 3].map(|()| self.in_cube() * size)),
            _ => Body::round(kind, half.y, half.x),
        }
    }

    /// Poses two bodies: at random, parallel or nearly so; apart, touching, sunk or coincident.
    pub fn poses(&mut self, a: &Body, b: &Body) -> [Body; 2] {
        let frame = if self.below(4) == 0 { DQuat::IDENTITY } else { self.rotation() };
        let nudge = DQuat::from_axis_angle(self.direction(), self.magnitude(1e-7, 0.1));
        let twist = DQuat::from_rotation_y(self.between(0.0, TAU));
        let turn = match self.below(8) {
            0 => DQuat::IDENTITY,
            1 => self.quarter_turns(),
            2 => nudge * self.quarter_turns(),
            3 => twist * self.quarter_turns(),
            _ => self.rotation(),
        };
        let (a, b) = (a.clone().turned(frame), b.clone().turned(frame * turn));
        let (reach, small) = (a.size() + b.size(), a.size().min(b.size()));
        let normal = if self.below(2) == 0 { self.direction() } else { self.pick(&DVec3::AXES) };
        let normal = frame * normal * self.pick(&[-1.0, 1.0]);
        let height = small * self.magnitude(1e-6, 0.1) * self.pick(&[-1.0, -1.0, 0.0, 1.0]);
        let centre = match self.below(10) {
            0 => DVec3::ZERO,
            1 => self.direction() * small * self.magnitude(1e-6, 0.1),
            2..=4 => self.direction() * reach * self.between(0.0, 1.1),
            5..=7 => a.support(normal) - b.support(-normal) + normal * height,
            _ => {
                let aside =
                    self.in_cube().reject_from(normal) * small * self.pick(&[0.0, 0.3, 1.0]);
                aside + normal * (height - gap(&a, &b, normal))
            }
        };
        [a, b.at(centre)]
    }

    /// Calls `check` with `count` poses of two kinds, in both orders, changing shapes now and then.
    pub fn for_poses(
        &mut self,
        kinds: [Kind; 2],
        size: f64,
        count: usize,
        mut check: impl FnMut(&Body, &Body),
    ) {
        for _ in 0..count / 20 {
            let a = self.body(kinds[0], size);
            let twins = kinds[0] == kinds[1] && self.below(3) == 0;
            let b = if twins { a.clone() } else { self.body(kinds[1], size) };
            for _ in 0..10 {
                for [first, second] in [self.poses(&a, &b), self.poses(&b, &a)] {
                    check(&first, &second);
                }
            }
        }
    }
}
