//! What frames share, each stored once: how things look, and the meshes that they use.

use std::collections::HashMap;

use anyhow::Result;
use isostep::math::{Distance, Offset};
use isostep::{Agent, Body, BodyKind, Geometry, ParticleSet, ShapeView, Triangles, World};
use serde::Serialize;

use super::columns::{Columns, coarse};

/// A float that can be part of a key.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(into = "f32")]
struct Real(u32);

impl From<Real> for f32 {
    fn from(real: Real) -> Self {
        Self::from_bits(real.0)
    }
}

fn real(value: f64) -> Real {
    Real((value as f32).to_bits())
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
struct Part {
    shape: &'static str,
    /// A box's half extents, or a radius, a half height and the radius again.
    size: [Real; 3],
    position: [Real; 3],
    rotation: [Real; 4],
    sensor: bool,
    mesh: Option<usize>,
}

/// All of a body, a character or an agent that does not change as it moves.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
struct Look {
    kind: &'static str,
    mass: Real,
    parts: Vec<Part>,
}

#[derive(Default, Serialize)]
pub struct Catalogue {
    looks: Vec<Look>,
    /// Columns: x, y and z, and then the indices of triangles and of links.
    meshes: Vec<String>,
    #[serde(skip)]
    look_places: HashMap<Look, usize>,
    /// By content hash.
    #[serde(skip)]
    mesh_places: HashMap<u64, usize>,
}

impl Catalogue {
    pub fn body(&mut self, world: &World, body: &Body<'_>) -> Result<usize> {
        let (kind, mass) = match (world.character(body.id()), body.kind()) {
            (Ok(character), _) => ("character", character.mass()),
            (_, BodyKind::Static) => ("static", body.mass()),
            (_, BodyKind::Kinematic) => ("kinematic", body.mass()),
            _ => ("dynamic", body.mass()),
        };
        let parts = body.shapes().map(|shape| Ok(self.part(&world.shape_view(shape)?)));
        let parts = parts.collect::<Result<_>>()?;
        Ok(self.look(Look { kind, mass: real(mass.to_f64()), parts }))
    }

    pub fn agent(&mut self, agent: &Agent<'_>) -> usize {
        let (radius, half) = (agent.radius().to_f64(), agent.height().to_f64() / 2.0);
        let part = Part {
            shape: "cylinder",
            size: [radius, half, radius].map(real),
            position: [0.0, half, 0.0].map(real),
            rotation: [0.0, 0.0, 0.0, 1.0].map(real),
            sensor: false,
            mesh: None,
        };
        self.look(Look { kind: "agent", mass: real(agent.mass().to_f64()), parts: vec![part] })
    }

    /// A mesh with no vertices. Cloth is drawn by its triangles alone.
    pub fn fabric(&mut self, set: &ParticleSet<'_>) -> usize {
        let triangles = set.triangles();
        let links: Vec<u32> = set.links().filter(|_| triangles.is_empty()).flatten().collect();
        let words = [triangles.len() as u32].into_iter().chain(triangles.iter().flatten().copied());
        let bytes: Vec<u8> =
            words.chain(links.iter().copied()).flat_map(u32::to_le_bytes).collect();
        self.mesh(xxhash_rust::xxh3::xxh3_64(&bytes), || pack(&[], triangles, &links))
    }

    fn look(&mut self, look: Look) -> usize {
        *self.look_places.entry(look).or_insert_with_key(|look| {
            self.looks.push(look.clone());
            self.looks.len() - 1
        })
    }

    fn mesh(&mut self, hash: u64, make: impl FnOnce() -> String) -> usize {
        *self.mesh_places.entry(hash).or_insert_with(|| {
            self.meshes.push(make());
            self.meshes.len() - 1
        })
    }

    fn part(&mut self, view: &ShapeView<'_>) -> Part {
        let round = |radius: Distance, half: Distance| [radius, half, radius].map(Distance::to_f64);
        let (shape, size) = match view.geometry() {
            Geometry::Sphere { radius, .. } => ("sphere", round(radius, Distance::ZERO)),
            Geometry::Capsule { half_height, radius, .. } => {
                ("capsule", round(radius, half_height))
            }
            Geometry::Cuboid { half_extents, .. } => ("box", half_extents.to_f64()),
            Geometry::Cylinder { half_height, radius, .. } => {
                ("cylinder", round(radius, half_height))
            }
            Geometry::Cone { half_height, radius, .. } => ("cone", round(radius, half_height)),
            Geometry::Cluster(cluster) => ("cluster", round(cluster.radius(), Distance::ZERO)),
            Geometry::Hull(_) => ("hull", [1.0; 3]),
            Geometry::HeightField(_) => ("height field", [1.0; 3]),
            Geometry::Sdf(_) => ("distance field", [1.0; 3]),
            _ => ("mesh", [1.0; 3]),
        };
        let surface = || {
            if let Geometry::Cluster(cluster) = view.geometry() {
                return pack(&cluster.points().collect::<Vec<_>>(), &[], &[]);
            }
            let Triangles { vertices, indices, .. } = view.triangles().unwrap_or_default();
            pack(&vertices, &indices, &[])
        };
        Part {
            shape,
            size: size.map(real),
            position: view.position().to_f64().map(real),
            rotation: view.rotation().to_f64().map(real),
            sensor: view.is_sensor(),
            mesh: view.geometry_hash().map(|hash| self.mesh(hash, surface)),
        }
    }
}

fn pack(vertices: &[Offset], triangles: &[[u32; 3]], links: &[u32]) -> String {
    let mut columns = Columns::default();
    columns.push_rows(&vertices.iter().map(|vertex| vertex.raw().map(coarse)).collect::<Vec<_>>());
    for indices in [triangles.as_flattened(), links] {
        columns.push(indices.iter().map(|&index| index.into()));
    }
    columns.finish()
}
