//! Box3D, through its C interface. This is the only `unsafe` in the crate.
//!
//! Every call is sound for the same reasons: [`Box3d`] owns its world and destroys it only when
//! dropped, it never destroys a body, so the ids it holds stay valid, and Box3D copies whatever it
//! is given by pointer before it returns, but for height fields and meshes, which outlive the world.

use anyhow::{Result, bail, ensure};
use boxddd_sys::ffi as b3;
use glam::DVec3;
use isostep_scene::{Body, Geometry, Kind, Scene, Shape};

use super::{Running, whole_heights};
use crate::ball_joint::BallJoint;
use crate::pose::Pose;

/// Box3D takes this with each step. It is the value that its manual recommends.
const SUBSTEPS: i32 = 4;

/// Box3D has no round cylinder or cone, so it gets a hull with this many sides.
const SIDES: u32 = 16;

pub(super) struct Box3d {
    world: b3::b3WorldId,
    frame_seconds: f32,
    bodies: Vec<b3::b3BodyId>,
    walkers: Vec<(b3::b3BodyId, [f32; 2])>,
    fields: Vec<*mut b3::b3HeightFieldData>,
    meshes: Vec<*mut b3::b3MeshData>,
}

impl Box3d {
    pub fn new(scene: &Scene, threads: usize) -> Result<Self> {
        ensure!(
            !cfg!(debug_assertions) && option_env!("CFLAGS") == Some("-O3 -DNDEBUG"),
            "this build of Box3D is not at its best, so its times would mislead; run `cargo compare`"
        );
        // SAFETY: the definition starts from Box3D's default, and has no task callbacks, which makes
        // Box3D start its own threads.
        let (world, workers) = unsafe {
            let world = b3::b3CreateWorld(&b3::b3WorldDef {
                gravity: vector(scene.gravity()),
                enableSleep: false,
                workerCount: threads.try_into()?,
                ..b3::b3DefaultWorldDef()
            });
            (world, b3::b3World_GetWorkerCount(world))
        };
        let frame_seconds = 1.0 / scene.hz() as f32;
        let mut engine = Self {
            world,
            frame_seconds,
            bodies: Vec::new(),
            walkers: Vec::new(),
            fields: Vec::new(),
            meshes: Vec::new(),
        };
        ensure!(usize::try_from(workers) == Ok(threads), "Box3D runs at most {workers} threads");
        scene.bodies().iter().try_for_each(|body| engine.add(body))?;
        for joint in scene.joints() {
            engine.join(&BallJoint::of(scene, joint)?);
        }
        Ok(engine)
    }

    fn join(&mut self, joint: &BallJoint) {
        // SAFETY: it takes no arguments and returns plain data.
        let mut def = unsafe { b3::b3DefaultSphericalJointDef() };
        [def.base.bodyIdA, def.base.bodyIdB] = joint.bodies.map(|index| self.bodies[index]);
        [def.base.localFrameA.p, def.base.localFrameB.p] = joint.anchors.map(vector);
        // SAFETY: the world and both bodies are alive, and the definition's pointer is null.
        unsafe { b3::b3CreateSphericalJoint(self.world, &def) };
    }

    fn add(&mut self, body: &Body) -> Result<()> {
        // SAFETY: it takes no arguments and returns plain data.
        let mut def = unsafe { b3::b3DefaultBodyDef() };
        def.type_ = match body.kind {
            Kind::Static => b3::b3BodyType_b3_staticBody,
            Kind::Kinematic => b3::b3BodyType_b3_kinematicBody,
            Kind::Dynamic => b3::b3BodyType_b3_dynamicBody,
        };
        let start = transform(Pose::new(body.position, body.rotation));
        (def.position, def.rotation) = (start.p, start.q);
        def.linearVelocity = vector(body.velocity);
        def.angularVelocity = vector(body.angular_velocity);
        let locks = &mut def.motionLocks;
        [locks.angularX, locks.angularY, locks.angularZ] = body.lock_rotation;
        // SAFETY: the world is alive, and the definition's pointers are null.
        let id = unsafe { b3::b3CreateBody(self.world, &def) };
        self.bodies.push(id);
        self.walkers.extend(body.steer.map(|steer| (id, steer.map(|speed| speed as f32))));
        body.shapes.iter().try_for_each(|shape| self.attach(id, shape))
    }

    /// `body` is one of `self.bodies`.
    fn attach(&mut self, body: b3::b3BodyId, shape: &Shape) -> Result<()> {
        // SAFETY: it takes no arguments and returns plain data.
        let mut def = unsafe { b3::b3DefaultShapeDef() };
        def.density = shape.density as f32;
        def.baseMaterial.friction = shape.friction as f32;
        def.baseMaterial.restitution = shape.restitution as f32;
        let pose = Pose::new(shape.position, shape.rotation);
        match shape.geometry {
            Geometry::Sphere { radius } => {
                let sphere = b3::b3Sphere { center: vector(shape.position), radius: radius as f32 };
                // SAFETY: the body is alive, and both pointers outlive the call.
                unsafe { b3::b3CreateSphereShape(body, &def, &sphere) };
            }
            Geometry::Capsule { half_height, radius } => {
                let end = |y: f64| vector(pose.to_world(y * DVec3::Y).into());
                let (center1, center2) = (end(-half_height), end(half_height));
                let capsule = b3::b3Capsule { center1, center2, radius: radius as f32 };
                // SAFETY: the body is alive, and both pointers outlive the call.
                unsafe { b3::b3CreateCapsuleShape(body, &def, &capsule) };
            }
            Geometry::Box { half_extents } => {
                let half = vector(half_extents);
                // SAFETY: the body is alive. A hull's header comes first and finds its arrays by
                // offsets, so the pointer is taken from the whole box and not from the header.
                unsafe {
                    let hull =
                        b3::b3MakeTransformedBoxHull(half.x, half.y, half.z, transform(pose));
                    b3::b3CreateHullShape(body, &def, (&raw const hull).cast());
                }
            }
            Geometry::Cylinder { half_height, radius } => {
                let rims = rim(-half_height, radius).chain(rim(half_height, radius));
                attach_hull(body, &def, rims.map(|point| pose.to_world(point)))?;
            }
            Geometry::Cone { half_height, radius } => {
                let corners = rim(-half_height, radius).chain([half_height * DVec3::Y]);
                attach_hull(body, &def, corners.map(|point| pose.to_world(point)))?;
            }
            Geometry::Hull { ref model } => {
                attach_hull(body, &def, model.vertices.iter().map(|&at| pose.to_world(at.into())))?;
            }
            Geometry::Mesh { ref model } => {
                let place = |&at: &[f64; 3]| vector(pose.to_world(at.into()).into());
                let mut vertices: Vec<_> = model.vertices.iter().map(place).collect();
                let mut triangles = model.triangles.clone();
                let mesh = b3::b3MeshDef {
                    vertexCount: vertices.len().try_into()?,
                    triangleCount: triangles.len().try_into()?,
                    vertices: vertices.as_mut_ptr(),
                    indices: triangles.as_mut_ptr().cast(),
                    materialIndices: std::ptr::null_mut(),
                    weldTolerance: 0.0,
                    weldVertices: false,
                    useMedianSplit: false,
                    identifyEdges: true,
                };
                // SAFETY: the body is alive, the counts are those of the arrays, the materials may be
                // null, and the mesh is kept until the world is gone.
                unsafe {
                    let mesh = b3::b3CreateMesh(&mesh, std::ptr::null_mut(), 0);
                    ensure!(!mesh.is_null(), "Box3D cannot make the mesh");
                    self.meshes.push(mesh);
                    b3::b3CreateMeshShape(body, &def, mesh, vector([1.0; 3]));
                }
            }
            // Box3D lays out and splits its cells as we do, and keeps heights in 16 bits.
            Geometry::HeightField { ref grid, cell_size: [dx, dz] } => {
                ensure!(
                    pose.position == DVec3::ZERO && pose.rotation.w == 1.0,
                    "Box3D cannot move a height field within its body"
                );
                let mut heights = whole_heights(grid)?;
                let field = b3::b3HeightFieldDef {
                    materialIndices: std::ptr::null_mut(),
                    scale: vector([dx, 1.0, dz]),
                    countX: grid.columns.try_into()?,
                    countZ: (heights.len() / grid.columns).try_into()?,
                    globalMinimumHeight: heights.iter().copied().fold(f32::MAX, f32::min),
                    globalMaximumHeight: heights.iter().copied().fold(f32::MIN, f32::max),
                    clockwiseWinding: false,
                    heights: heights.as_mut_ptr(),
                };
                // SAFETY: the body is alive, `heights` has a value for each of the counted samples,
                // the materials may be null, and the field is kept until the world is gone.
                unsafe {
                    let field = b3::b3CreateHeightField(&field);
                    self.fields.push(field);
                    b3::b3CreateHeightFieldShape(body, &def, field);
                }
            }
            ref other => bail!("the Box3D harness cannot make {other:?}"),
        }
        Ok(())
    }
}

fn rim(y: f64, radius: f64) -> impl Iterator<Item = DVec3> {
    (0..SIDES).map(move |side| {
        let (sine, cosine) = (std::f64::consts::TAU * f64::from(side) / f64::from(SIDES)).sin_cos();
        DVec3::new(radius * cosine, y, radius * sine)
    })
}

/// `body` is alive.
fn attach_hull(
    body: b3::b3BodyId,
    def: &b3::b3ShapeDef,
    points: impl Iterator<Item = DVec3>,
) -> Result<()> {
    let points: Vec<_> = points.map(|point| vector(point.into())).collect();
    let count = points.len().try_into()?;
    // SAFETY: the count is that of the array, and the shape keeps a copy of the hull.
    unsafe {
        let hull = b3::b3CreateHull(points.as_ptr(), count, count);
        ensure!(!hull.is_null(), "Box3D cannot make the hull");
        b3::b3CreateHullShape(body, def, hull);
        b3::b3DestroyHull(hull);
    }
    Ok(())
}

impl Running for Box3d {
    fn steer(&mut self) -> Result<()> {
        for &(body, [x, z]) in &self.walkers {
            // SAFETY: the body is alive, and no step is under way.
            unsafe {
                let y = b3::b3Body_GetLinearVelocity(body).y;
                b3::b3Body_SetLinearVelocity(body, b3::b3Vec3 { x, y, z });
            }
        }
        Ok(())
    }

    fn step(&mut self) -> Result<()> {
        // SAFETY: the world is alive, and `&mut self` keeps every other call out.
        unsafe { b3::b3World_Step(self.world, self.frame_seconds, SUBSTEPS) };
        Ok(())
    }

    fn poses(&self) -> Result<Vec<Pose>> {
        let poses = self.bodies.iter().map(|&body| {
            // SAFETY: the body is alive, and no step is under way.
            let b3::b3Transform { p, q } = unsafe { b3::b3Body_GetTransform(body) };
            Pose::new([p.x, p.y, p.z].map(f64::from), [q.v.x, q.v.y, q.v.z, q.s].map(f64::from))
        });
        Ok(poses.collect())
    }
}

impl Drop for Box3d {
    fn drop(&mut self) {
        // SAFETY: the world is alive, and none of its ids outlives `self`.
        unsafe { b3::b3DestroyWorld(self.world) };
        for &field in &self.fields {
            // SAFETY: Box3D made it, and the only world that used it is gone.
            unsafe { b3::b3DestroyHeightField(field) };
        }
        for &mesh in &self.meshes {
            // SAFETY: likewise.
            unsafe { b3::b3DestroyMesh(mesh) };
        }
    }
}

fn vector([x, y, z]: [f64; 3]) -> b3::b3Vec3 {
    b3::b3Vec3 { x: x as f32, y: y as f32, z: z as f32 }
}

fn transform(Pose { position, rotation }: Pose) -> b3::b3Transform {
    let q = b3::b3Quat { v: vector(rotation.xyz().into()), s: rotation.w as f32 };
    b3::b3Transform { p: vector(position.into()), q }
}
