//! Rapier, with its `parallel` and `enhanced-determinism` features.

use anyhow::{Context, Result, bail};
use glam::DVec3;
use isostep_scene::{Body, Geometry, Kind, Scene, Shape};
use rapier3d::prelude::{
    self as rp, ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle,
};

use super::{Running, rapier_cloth, whole_heights};
use crate::ball_joint::BallJoint;
use crate::pose::Pose;

pub(crate) struct Rapier {
    pub world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
    cloths: Vec<rp::SoftBodyHandle>,
    walkers: Vec<(RigidBodyHandle, [f32; 2])>,
}

impl Rapier {
    pub fn new(scene: &Scene, threads: usize) -> Result<Self> {
        let mut world = PhysicsWorld::new();
        world.gravity = vector(scene.gravity());
        world.integration_parameters.dt = 1.0 / scene.hz() as f32;
        world.configure_thread_pool(threads)?;
        let cloths =
            scene.particle_sets().map(|set| Ok(world.insert_soft_body(rapier_cloth::cloth(set)?)));
        let cloths = cloths.collect::<Result<_>>()?;
        let mut engine = Self { world, bodies: Vec::new(), cloths, walkers: Vec::new() };
        scene.bodies().iter().try_for_each(|body| engine.add(body))?;
        for joint in scene.joints() {
            let BallJoint { bodies: [a, b], anchors } = BallJoint::of(scene, joint)?;
            let ball = rp::SphericalJointBuilder::new()
                .local_anchor1(vector(anchors[0]))
                .local_anchor2(vector(anchors[1]))
                .contacts_enabled(false);
            engine.world.insert_impulse_joint(engine.bodies[a], engine.bodies[b], ball);
        }
        Ok(engine)
    }

    fn add(&mut self, body: &Body) -> Result<()> {
        let builder = match body.kind {
            Kind::Static => RigidBodyBuilder::fixed(),
            Kind::Kinematic => RigidBodyBuilder::kinematic_velocity_based(),
            Kind::Dynamic => RigidBodyBuilder::dynamic(),
        };
        let [free_x, free_y, free_z] = body.lock_rotation.map(|locked| !locked);
        let handle = self.world.insert_body(
            builder
                .pose(pose(body.position, body.rotation))
                .linvel(vector(body.velocity))
                .angvel(vector(body.angular_velocity))
                .enabled_rotations(free_x, free_y, free_z)
                .can_sleep(false),
        );
        self.bodies.push(handle);
        self.walkers.extend(body.steer.map(|steer| (handle, steer.map(|speed| speed as f32))));
        for shape in body.shapes.iter() {
            self.world.insert_collider(collider(shape)?, Some(handle));
        }
        Ok(())
    }
}

impl Running for Rapier {
    fn steer(&mut self) -> Result<()> {
        for &(handle, [x, z]) in &self.walkers {
            let body = &mut self.world.bodies[handle];
            // Nothing sleeps, and asking for a wake-up would add work to the step.
            body.set_linvel(rp::Vector::new(x, body.linvel().y, z), false);
        }
        Ok(())
    }

    fn step(&mut self) -> Result<()> {
        self.world.step();
        Ok(())
    }

    fn poses(&self) -> Result<Vec<Pose>> {
        let poses = self.bodies.iter().map(|&handle| {
            let body = &self.world.bodies[handle];
            let (position, rotation) = (body.translation().to_array(), body.rotation().to_array());
            Pose::new(position.map(f64::from), rotation.map(f64::from))
        });
        Ok(poses.collect())
    }

    fn particles(&self) -> Result<Vec<DVec3>> {
        let cloths = self.cloths.iter().map(|&handle| &self.world.soft_bodies[handle]);
        let positions = cloths.flat_map(|cloth| cloth.particle_positions());
        Ok(positions.map(|at| at.to_array().map(f64::from).into()).collect())
    }
}

pub(crate) fn collider(shape: &Shape) -> Result<ColliderBuilder> {
    let mut centre = rp::Vector::ZERO;
    let builder = match shape.geometry {
        Geometry::Sphere { radius } => ColliderBuilder::ball(radius as f32),
        Geometry::Capsule { half_height, radius } => {
            ColliderBuilder::capsule_y(half_height as f32, radius as f32)
        }
        Geometry::Box { half_extents } => {
            let half = vector(half_extents);
            ColliderBuilder::cuboid(half.x, half.y, half.z)
        }
        Geometry::Cylinder { half_height, radius } => {
            ColliderBuilder::cylinder(half_height as f32, radius as f32)
        }
        Geometry::Cone { half_height, radius } => {
            ColliderBuilder::cone(half_height as f32, radius as f32)
        }
        Geometry::Hull { ref model } => {
            let points: Vec<_> = model.vertices.iter().copied().map(vector).collect();
            ColliderBuilder::convex_hull(&points).context("Rapier cannot make the hull")?
        }
        Geometry::Mesh { ref model } => ColliderBuilder::trimesh_with_flags(
            model.vertices.iter().copied().map(vector).collect(),
            model.triangles.clone(),
            rp::TriMeshFlags::FIX_INTERNAL_EDGES,
        )?,
        // Rapier's field is centred, and by default is split along the same diagonal as ours.
        Geometry::HeightField { ref grid, cell_size: [dx, dz] } => {
            let (heights, columns) = (whole_heights(grid)?, grid.columns);
            let rows = heights.len() / columns;
            let size = vector([dx * (columns - 1) as f64, 1.0, dz * (rows - 1) as f64]);
            centre = rp::Vector::new(size.x / 2.0, 0.0, size.z / 2.0);
            let heights = rp::Array2::from_fn(rows, columns, |k, i| heights[i + columns * k]);
            let flags = rp::HeightFieldFlags::FIX_INTERNAL_EDGES;
            ColliderBuilder::heightfield_with_flags(heights, size, flags)
        }
        ref other => bail!("the Rapier harness cannot make {other:?}"),
    };
    Ok(builder
        .position(pose(shape.position, shape.rotation) * rp::Pose::from_translation(centre))
        .density(shape.density as f32)
        .friction(shape.friction as f32)
        .restitution(shape.restitution as f32))
}

pub(crate) fn vector(xyz: [f64; 3]) -> rp::Vector {
    rp::Vector::from_array(xyz.map(|value| value as f32))
}

pub(crate) fn pose(position: [f64; 3], rotation: [f64; 4]) -> rp::Pose {
    let rotation = rp::Rotation::from_array(rotation.map(|value| value as f32)).normalize();
    rp::Pose::from_parts(vector(position), rotation)
}
