//! The depth of overlap of two shapes: the shortest move that parts them.
//!
//! This is plain `f64` geometry that shares nothing with any engine. It favours methods that are
//! easy to trust over ones that are fast.

use anyhow::{Result, bail};
use glam::DVec3;
use isostep_scene::Geometry;

use crate::pose::Pose;

/// A shape in the world.
#[derive(Clone, Copy, Debug)]
pub(super) enum Solid {
    /// All points within `radius` of a segment. A sphere's segment has no length.
    Round {
        ends: [DVec3; 2],
        radius: f64,
    },
    Box {
        pose: Pose,
        half: DVec3,
    },
}

impl Solid {
    pub fn new(geometry: &Geometry, pose: Pose) -> Result<Self> {
        Ok(match *geometry {
            Geometry::Sphere { radius } => Self::Round { ends: [pose.position; 2], radius },
            Geometry::Capsule { half_height, radius } => {
                let ends = [-half_height, half_height].map(|y| pose.to_world(y * DVec3::Y));
                Self::Round { ends, radius }
            }
            Geometry::Box { half_extents } => Self::Box { pose, half: half_extents.into() },
            _ => bail!("the judge cannot measure {geometry:?} without parry; run `cargo compare`"),
        })
    }

    fn centre(&self) -> DVec3 {
        match self {
            Self::Round { ends, .. } => ends[0].midpoint(ends[1]),
            Self::Box { pose, .. } => pose.position,
        }
    }

    /// How far it reaches from its centre along the unit vector `axis`, either way.
    fn reach(&self, axis: DVec3) -> f64 {
        match self {
            Self::Round { ends, radius } => (ends[1] - ends[0]).dot(axis).abs() / 2.0 + radius,
            Self::Box { pose, half } => (pose.rotation.inverse() * axis).abs().dot(*half),
        }
    }

    /// The lowest and highest corners of its bounding box.
    pub fn bounds(&self) -> [DVec3; 2] {
        let reach = DVec3::from_array(DVec3::AXES.map(|axis| self.reach(axis)));
        [self.centre() - reach, self.centre() + reach]
    }

    /// In metres. It is positive only if the two overlap.
    pub fn depth(&self, other: &Self) -> f64 {
        match (*self, *other) {
            (Self::Round { ends: a, radius: ra }, Self::Round { ends: b, radius: rb }) => {
                ra + rb - least_along(a, |point| distance_to_segment(point, b))
            }
            (Self::Round { ends, radius }, Self::Box { pose, half }) => {
                let direction = ends[1] - ends[0];
                let by_axes = self.least_overlap(other, separating_axes(pose, &[direction]));
                // These axes are complete only while the segment itself is in the box. Outside, the
                // rounding matters and the depth follows from the distance.
                if by_axes >= radius {
                    return by_axes;
                }
                let ends = ends.map(|end| pose.to_local(end));
                radius - least_along(ends, |point| point.distance(point.clamp(-half, half)))
            }
            (Self::Box { .. }, Self::Round { .. }) => other.depth(self),
            (Self::Box { pose: a, .. }, Self::Box { pose: b, .. }) => {
                let edges = DVec3::AXES.map(|axis| b.rotation * axis);
                self.least_overlap(other, separating_axes(a, &edges).chain(edges))
            }
        }
    }

    /// How far the shadows of the two on the unit vector `axis` must move to part.
    fn overlap(&self, other: &Self, axis: DVec3) -> f64 {
        self.reach(axis) + other.reach(axis) - (other.centre() - self.centre()).dot(axis).abs()
    }

    fn least_overlap(&self, other: &Self, axes: impl Iterator<Item = DVec3>) -> f64 {
        axes.map(|axis| self.overlap(other, axis)).fold(f64::INFINITY, f64::min)
    }
}

/// A box's face normals, and the directions square to one of its edges and one of `edges`. Nearly
/// parallel edges give a poor direction, which is harmless: no direction understates the depth.
fn separating_axes(pose: Pose, edges: &[DVec3]) -> impl Iterator<Item = DVec3> {
    let faces = DVec3::AXES.map(|axis| pose.rotation * axis);
    let crossed = edges.iter().flat_map(move |&edge| faces.map(|face| face.cross(edge)));
    faces.into_iter().chain(crossed.filter_map(DVec3::try_normalize))
}

pub(super) fn distance_to_segment(point: DVec3, [start, end]: [DVec3; 2]) -> f64 {
    let length_squared = start.distance_squared(end);
    let along =
        if length_squared > 0.0 { (point - start).dot(end - start) / length_squared } else { 0.0 };
    point.distance(start.lerp(end, along.clamp(0.0, 1.0)))
}

/// The least value on a segment of a convex function, which the distance to a convex shape is.
pub(super) fn least_along([start, end]: [DVec3; 2], distance: impl Fn(DVec3) -> f64) -> f64 {
    /// Each round keeps two thirds, so this many leave 3e-11 of the segment.
    const ROUNDS: usize = 60;
    let (mut low, mut high) = (start, end);
    for _ in 0..ROUNDS {
        let third = (high - low) / 3.0;
        if distance(low + third) < distance(high - third) {
            high -= third;
        } else {
            low += third;
        }
    }
    distance(low).min(distance(high))
}

#[cfg(test)]
pub(super) mod tests {
    use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, SQRT_2};

    use fastrand::Rng;
    use glam::DQuat;

    use super::*;

    const BALL: Geometry = Geometry::Sphere { radius: 0.5 };
    const CUBE: Geometry = Geometry::Box { half_extents: [0.5; 3] };
    const ROD: Geometry = Geometry::Capsule { half_height: 2.0, radius: 0.1 };

    fn placed(geometry: &Geometry, position: [f64; 3], rotation: DQuat) -> Solid {
        Solid::new(geometry, Pose { position: position.into(), rotation }).unwrap()
    }

    fn random_vector(rng: &mut Rng) -> DVec3 {
        DVec3::from_array([(); 3].map(|()| 2.0 * rng.f64() - 1.0))
    }

    /// Any of the three shapes, turned any way, within `spread` of the origin.
    pub fn random_solid(rng: &mut Rng, spread: f64) -> Solid {
        let size = 0.1 + 0.7 * random_vector(rng).abs();
        let geometry = match rng.u8(..3) {
            0 => Geometry::Sphere { radius: size.x },
            1 => Geometry::Capsule { half_height: 2.0 * size.y, radius: size.x / 2.0 },
            _ => Geometry::Box { half_extents: size.into() },
        };
        let rotation = DQuat::from_scaled_axis(3.0 * random_vector(rng));
        placed(&geometry, (spread * random_vector(rng)).into(), rotation)
    }

    #[test]
    fn depths_match_those_worked_out_from_the_figures() {
        let (level, x, z) = (DQuat::IDENTITY, DQuat::from_rotation_x, DQuat::from_rotation_z);
        let cases = [
            (BALL, level, BALL, [0.0, 0.9, 0.0], level, 0.1),
            (BALL, level, BALL, [0.0; 3], level, 1.0),
            (CUBE, level, BALL, [0.7, 0.7, 0.7], level, 0.5 - 0.2 * 3_f64.sqrt()),
            (CUBE, level, BALL, [0.0, 0.3, 0.1], level, 0.7),
            (ROD, level, ROD, [0.15, 1.0, 0.0], level, 0.05),
            (ROD, level, ROD, [0.15, 1.0, 0.5], x(FRAC_PI_2), 0.05),
            (CUBE, level, ROD, [0.0, 0.58, 0.0], z(FRAC_PI_2), 0.02),
            (CUBE, level, ROD, [0.4, 0.4, 0.0], z(FRAC_PI_4), 0.1 + 0.1 * SQRT_2),
            (CUBE, level, CUBE, [0.3, 0.99, 0.0], level, 0.01),
            (CUBE, x(FRAC_PI_4), CUBE, [0.0, 1.4, 0.0], z(FRAC_PI_4), SQRT_2 - 1.4),
        ];
        for (a, turn_a, b, at, turn_b, depth) in cases {
            let (a, b) = (placed(&a, [0.0; 3], turn_a), placed(&b, at, turn_b));
            assert!((a.depth(&b) - depth).abs() < 1e-9, "{a:?} {b:?}: {}", a.depth(&b));
            assert!((b.depth(&a) - depth).abs() < 1e-9, "{b:?} {a:?}: {}", b.depth(&a));
        }
    }

    /// The definition of depth: the least overlap over all directions, found by random descent.
    fn searched_depth(a: &Solid, b: &Solid, rng: &mut Rng) -> f64 {
        let descend = |_| {
            let mut axis = random_vector(rng).normalize();
            let mut least = a.overlap(b, axis);
            for round in 0..1000 {
                let tried = (axis + 0.99_f64.powi(round) * random_vector(rng)).normalize();
                if a.overlap(b, tried) < least {
                    (axis, least) = (tried, a.overlap(b, tried));
                }
            }
            least
        };
        (0..16).map(descend).fold(f64::INFINITY, f64::min)
    }

    #[test]
    fn depths_match_a_search_over_all_directions() {
        let mut rng = Rng::with_seed(1);
        let mut overlapping = 0;
        for _ in 0..300 {
            let (a, b) = (random_solid(&mut rng, 0.7), random_solid(&mut rng, 0.7));
            let (judged, searched) =
                (a.depth(&b).max(0.0), searched_depth(&a, &b, &mut rng).max(0.0));
            assert!(
                (-1e-9..2e-3).contains(&(searched - judged)),
                "{a:?} {b:?}: {judged} {searched}"
            );
            overlapping += usize::from(judged > 0.0);
        }
        assert!((100..280).contains(&overlapping), "{overlapping} pairs overlap");
    }
}
