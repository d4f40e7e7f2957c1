//! Turns a scene's shapes into the engine's, and builds each piece of large geometry only once.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use isostep::{Cluster, Filter, Sdf, ShapeDef};

use super::builder::Builder;
use super::refusals::{reason, refusal};
use crate::description::{Geometry, Shape, Sieve};
use crate::place::Fault;

/// What has been built so far. Every world made from one scene draws on the same workshop.
#[derive(Clone, Debug, Default)]
pub(crate) struct Workshop(Arc<Mutex<Shelves>>);

/// By the digest of the data. One model may be a hull, a mesh and several distance fields.
type Shelves = HashMap<u64, Vec<(Geometry, ShapeDef)>>;

impl Workshop {
    pub fn shape_def(&self, shape: &Shape) -> Result<ShapeDef, Fault> {
        let def = self.fetch(&shape.geometry).map_err(|error| shape_refusal(&error, shape))?;
        Ok(def
            .at(shape.position)
            .rotation(shape.rotation)
            .density(shape.density)
            .friction(shape.friction)
            .maybe(shape.static_friction, ShapeDef::static_friction)
            .restitution(shape.restitution)
            .sensor(shape.sensor)
            .filter(filter(shape.sieve)))
    }

    fn fetch(&self, geometry: &Geometry) -> Result<ShapeDef, isostep::Error> {
        let Some((digest, _)) = data(geometry) else { return build(geometry) };
        let mut shelves = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let shelf = shelves.entry(digest).or_default();
        if let Some((_, def)) = shelf.iter().find(|(built, _)| built == geometry) {
            return Ok(def.clone());
        }
        let def = build(geometry)?;
        shelf.push((geometry.clone(), def.clone()));
        Ok(def)
    }
}

pub(crate) fn filter(sieve: Sieve) -> Filter {
    Filter::default()
        .maybe(sieve.layers, Filter::layers)
        .maybe(sieve.mask, Filter::mask)
        .maybe(sieve.group, Filter::group)
}

fn build(geometry: &Geometry) -> Result<ShapeDef, isostep::Error> {
    Ok(match *geometry {
        Geometry::Sphere { radius } => ShapeDef::sphere(radius),
        Geometry::Box { half_extents } => ShapeDef::cuboid(half_extents),
        Geometry::Capsule { half_height, radius } => ShapeDef::capsule(half_height, radius),
        Geometry::Cylinder { half_height, radius } => ShapeDef::cylinder(half_height, radius),
        Geometry::Cone { half_height, radius } => ShapeDef::cone(half_height, radius),
        Geometry::Hull { ref model } => ShapeDef::hull(&model.hull()?),
        Geometry::Mesh { ref model } => ShapeDef::mesh(&model.mesh()?),
        Geometry::HeightField { ref grid, cell_size } => {
            ShapeDef::height_field(&grid.height_field(cell_size)?)
        }
        Geometry::Cluster { ref model, radius } => {
            ShapeDef::cluster(&Cluster::new(model.vertices.iter().copied(), radius)?)
        }
        Geometry::Sdf { ref model, voxel_size } => {
            ShapeDef::sdf(&Sdf::from_mesh(&model.mesh()?, voxel_size)?)
        }
        Geometry::SampledSdf { counts, ref samples, voxel_size } => {
            ShapeDef::sdf(&Sdf::from_samples(counts, voxel_size, samples.iter().copied())?)
        }
    })
}

/// The digest of large geometry's data, and the file that it came from.
fn data(geometry: &Geometry) -> Option<(u64, Option<&str>)> {
    match geometry {
        Geometry::Hull { model }
        | Geometry::Mesh { model }
        | Geometry::Cluster { model, .. }
        | Geometry::Sdf { model, .. } => Some((model.digest(), model.file())),
        Geometry::HeightField { grid, .. } => Some((grid.digest(), grid.file())),
        Geometry::SampledSdf { samples, .. } => Some((samples.digest(), None)),
        _ => None,
    }
}

/// Places the engine's refusal of a shape at the key that the scene gave, which may be `file`.
pub(crate) fn shape_refusal(error: &isostep::Error, shape: &Shape) -> Fault {
    match (error.field(), data(&shape.geometry)) {
        (Some("points" | "vertices" | "triangles" | "heights"), Some((_, Some(file)))) => {
            Fault::new(format!("{file}: {error}")).within("file")
        }
        (Some("shape"), _) => reason(error).within("type"),
        (Some("counts"), _) => Fault::new(error.to_string()).within("samples"),
        _ => refusal(error),
    }
}

#[cfg(test)]
mod tests {
    use crate::{Format, Scene, Simulation};

    #[test]
    fn equal_geometry_is_built_once_for_all_shapes_and_worlds() {
        let hull = |scale: u32| {
            let points = "[[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]";
            format!("[[body]]\nshape = [{{ type = 'hull', points = {points}, scale = {scale} }}]\n")
        };
        let scene = Scene::parse("", &[1, 2, 1, 2, 1].map(hull).concat(), Format::Toml).unwrap();
        for _ in 0..2 {
            Simulation::new(&scene).unwrap();
            assert_eq!(scene.workshop.0.lock().unwrap().values().flatten().count(), 2);
        }
    }
}
