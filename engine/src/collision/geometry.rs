//! Large geometry: built and checked once, then shared by any number of shapes and worlds.

use std::fmt;
use std::sync::{Arc, OnceLock};

use isostep_kernels::form::Form;
use isostep_kernels::shape::Kind;
use isostep_kernels::target::Refusal;
use isostep_kernels::{hull, triangles, volume};
use isostep_math::{Distance, Float32, Number, Offset, Vector};

use super::GeometryName;
use super::library::Source;
use crate::input::at_most;
use crate::{Error, input};

/// A convex hull. Clones share it.
///
/// ```
/// # use isostep::{Hull, ShapeDef};
/// let wedge = Hull::new([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]])?;
/// let shape = ShapeDef::hull(&wedge).density(700);
/// # Ok::<(), isostep::Error>(())
/// ```
#[derive(Clone)]
pub struct Hull(Arc<hull::Hull>);

impl Hull {
    /// The hull of points within ±100,000 m. Their order and repeats make no difference.
    ///
    /// # Errors
    /// If a point is out of range, or the points span no volume.
    pub fn new(points: impl IntoIterator<Item: Into<Vector>>) -> Result<Self, Error> {
        input::check_float_environment()?;
        Ok(Self(Arc::new(hull::Hull::new(&offsets(("points", hull::MOST_POINTS), points)?)?)))
    }

    /// Its corners.
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = Offset> {
        self.0.corners.iter().map(|&corner| corner + self.0.summary.centre)
    }
}

/// A triangle mesh, solid from both sides. Clones share it.
///
/// On a dynamic body it must be closed. It then has the mass properties of the solid inside, and
/// collides through a distance field that is baked when it is first needed.
///
/// ```
/// # use isostep::{Mesh, ShapeDef};
/// let ramp = Mesh::new([[0, 0, 0], [0, 0, 2], [4, 1, 2], [4, 1, 0]], [[0, 1, 2], [0, 2, 3]])?;
/// let shape = ShapeDef::mesh(&ramp).friction(0.8);
/// # Ok::<(), isostep::Error>(())
/// ```
#[derive(Clone)]
pub struct Mesh(Arc<Bakeable>);

struct Bakeable {
    mesh: triangles::Mesh,
    baked: OnceLock<Result<volume::Sdf, Refusal>>,
}

impl Mesh {
    /// From vertices within ±100,000 m, and triangles that index them from zero. A hit names a
    /// triangle by its place in this list.
    ///
    /// # Errors
    /// If a vertex or an index is out of range, or no triangle has any area.
    pub fn new(
        vertices: impl IntoIterator<Item: Into<Vector>>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Result<Self, Error> {
        input::check_float_environment()?;
        let most = triangles::Mesh::MOST;
        let triangles = at_most(("triangles", most), triangles, Ok)?;
        Self::exact(offsets(("vertices", most), vertices)?, triangles)
    }

    fn exact(vertices: Vec<Offset>, triangles: Vec<[u32; 3]>) -> Result<Self, Error> {
        let mesh = triangles::Mesh::new(vertices, triangles)?;
        Ok(Self(Arc::new(Bakeable { mesh, baked: OnceLock::new() })))
    }

    /// The field through which it collides on a dynamic body.
    pub(crate) fn baked(&self) -> Result<&volume::Sdf, Error> {
        let baked = self.0.baked.get_or_init(|| volume::Sdf::bake(&self.0.mesh, None));
        baked.as_ref().map_err(|refusal| {
            let reason = format!("{}, so a dynamic body cannot have this mesh", refusal.reason);
            Error::invalid("triangles", reason)
        })
    }
}

/// A grid of heights, which pushes what touches it upwards. Clones share it.
///
/// ```
/// # use isostep::HeightField;
/// let slope = HeightField::new(3, [0.0, 0.5, 1.0, 0.0, 0.5, 1.0], [2, 2])?;
/// # Ok::<(), isostep::Error>(())
/// ```
#[derive(Clone)]
pub struct HeightField(Arc<triangles::HeightField>);

impl HeightField {
    /// Height `i + columns × k` is at `(i × dx, height, k × dz)`, where `cell_size` is `[dx, dz]`.
    /// Each cell is split from `(i + 1, k)` to `(i, k + 1)`.
    ///
    /// # Errors
    /// If a value is out of range, or the heights are not at least two whole rows of two.
    pub fn new(
        columns: usize,
        heights: impl IntoIterator<Item: Into<Number>>,
        cell_size: [impl Into<Number>; 2],
    ) -> Result<Self, Error> {
        Self::with_holes(columns, heights.into_iter().map(Some), cell_size)
    }

    /// As [`new`](Self::new). Every triangle with a corner that has no height is a hole.
    ///
    /// # Errors
    /// As for `new`.
    pub fn with_holes(
        columns: usize,
        heights: impl IntoIterator<Item = Option<impl Into<Number>>>,
        cell_size: [impl Into<Number>; 2],
    ) -> Result<Self, Error> {
        input::check_float_environment()?;
        let [dx, dz] = cell_size.map(|size| input::size("cell_size", size.into()));
        let (cell, limit) = ([dx?, dz?], input::EXTENT_LIMIT);
        let heights =
            at_most(("heights", triangles::HeightField::MOST_SAMPLES), heights, |height| {
                height.map(|y| input::distance("heights", y.into(), -limit..=limit)).transpose()
            })?;
        Ok(Self(Arc::new(triangles::HeightField::new(columns, heights, cell)?)))
    }
}

/// Many spheres of one radius that act as one shape. Clones share it.
#[derive(Clone)]
pub struct Cluster(Arc<volume::Cluster>);

impl Cluster {
    /// From centres within ±100,000 m and a radius from 0.0001 to 2,000 m. A hit names a particle
    /// by its place in this list. Each particle has its whole mass, even where they overlap.
    ///
    /// # Errors
    /// If a value is out of range, or there are no points.
    pub fn new(
        points: impl IntoIterator<Item: Into<Vector>>,
        radius: impl Into<Number>,
    ) -> Result<Self, Error> {
        input::check_float_environment()?;
        let radius = input::radius(radius.into())?;
        let points = offsets(("points", volume::MOST_PARTICLES), points)?;
        Ok(Self(Arc::new(volume::Cluster::new(points, radius)?)))
    }

    /// Its particles' centres, as they were given.
    pub fn points(&self) -> impl ExactSizeIterator<Item = Offset> {
        self.0.centres.iter().map(|&centre| centre + self.0.summary.centre)
    }

    /// Its particles' radius.
    pub fn radius(&self) -> Distance {
        Distance::from_raw(self.0.particle.radius)
    }
}

/// A solid of any form, as a signed distance field on a grid of voxels. Clones share it.
#[derive(Clone)]
pub struct Sdf(Arc<Sampled>);

struct Sampled {
    field: volume::Sdf,
    /// What it was baked from, which is what a snapshot stores.
    mesh: Option<Mesh>,
}

impl Sdf {
    /// Sample `i + nx × (j + ny × k)`, where `counts` is `[nx, ny, nz]`, is the distance to the
    /// surface from `(i, j, k) × voxel_size`. It is negative inside.
    ///
    /// # Errors
    /// If a value is out of range, the samples do not fill the grid, or none is inside.
    pub fn from_samples(
        counts: [usize; 3],
        voxel_size: impl Into<Number>,
        samples: impl IntoIterator<Item: Into<Number>>,
    ) -> Result<Self, Error> {
        input::check_float_environment()?;
        let voxel = input::size("voxel_size", voxel_size.into())?;
        let samples = at_most(("samples", volume::MOST_SAMPLES), samples, |sample| {
            input::scalar("samples", sample.into(), -1e6..=1e6)
        })?;
        Self::sampled(counts, voxel, samples)
    }

    /// Bakes the solid inside a closed mesh, and keeps its exact mass properties.
    ///
    /// # Errors
    /// If the mesh is open, or the voxels are too many or too coarse to hold it.
    pub fn from_mesh(mesh: &Mesh, voxel_size: impl Into<Number>) -> Result<Self, Error> {
        input::check_float_environment()?;
        let voxel = input::size("voxel_size", voxel_size.into())?;
        Self::baked(mesh.clone(), voxel)
    }

    fn sampled(counts: [usize; 3], voxel: i64, samples: Vec<Float32>) -> Result<Self, Error> {
        let field = volume::Sdf::from_samples(counts, voxel, samples)?;
        Ok(Self(Arc::new(Sampled { field, mesh: None })))
    }

    fn baked(mesh: Mesh, voxel: i64) -> Result<Self, Error> {
        let field = volume::Sdf::bake(&mesh.0.mesh, Some(voxel))?;
        Ok(Self(Arc::new(Sampled { field, mesh: Some(mesh) })))
    }
}

fn offsets(
    (field, most): (&'static str, usize),
    points: impl IntoIterator<Item: Into<Vector>>,
) -> Result<Vec<Offset>, Error> {
    at_most((field, most), points, |point| input::local(field, point.into()))
}

macro_rules! shared {
    ($($name:ident $(.$inner:ident)?),*) => {
        /// Any large geometry.
        #[derive(Clone, Debug)]
        pub(crate) enum Shared {
            $($name($name)),*
        }

        impl Shared {
            pub fn kind(&self) -> Kind {
                match self {
                    $(Self::$name(_) => Kind::$name),*
                }
            }

            #[inline]
            pub fn form(&self) -> Form<'_> {
                match self {
                    $(Self::$name(geometry) => Form::$name(&geometry.0$(.$inner)?)),*
                }
            }
        }

        $(
            /// By content.
            impl PartialEq for $name {
                fn eq(&self, other: &Self) -> bool {
                    let [ours, theirs] = [self, other].map(|side| &side.0$(.$inner)?.summary);
                    (ours.digest, ours.centre) == (theirs.digest, theirs.centre)
                }
            }

            impl fmt::Debug for $name {
                fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                    let digest = self.0$(.$inner)?.summary.digest;
                    write!(formatter, "{}({digest:016x})", stringify!($name))
                }
            }
        )*
    };
}
shared!(Hull, Cluster, Sdf.field, Mesh.mesh, HeightField);

impl Shared {
    pub fn name(&self) -> GeometryName {
        GeometryName(self.form().summary().digest)
    }

    pub(super) fn source(&self) -> Source {
        let centre = self.form().summary().centre;
        let given = |stored: &[Offset]| stored.iter().map(|&point| point + centre).collect();
        match self {
            Self::Hull(Hull(hull)) => Source::Hull(given(hull.exact_corners())),
            Self::Cluster(Cluster(cluster)) => Source::Cluster {
                radius: cluster.particle.radius,
                centres: given(&cluster.centres),
            },
            Self::Mesh(Mesh(own)) => {
                Source::Mesh(given(&own.mesh.vertices), own.mesh.triangles.clone())
            }
            Self::HeightField(HeightField(field)) => {
                let (columns, heights, cell) = field.as_given();
                Source::HeightField { columns, cell, heights }
            }
            Self::Sdf(Sdf(own)) => match (own.field.voxel(), &own.mesh) {
                (voxel, Some(Mesh(from))) => {
                    let triangles = from.mesh.triangles.clone();
                    Source::Baked { voxel, vertices: given(&from.mesh.vertices), triangles }
                }
                (voxel, None) => {
                    let samples = own.field.samples().to_vec();
                    Source::Samples { counts: own.field.counts(), voxel, samples }
                }
            },
        }
    }

    pub(super) fn build(source: Source) -> Result<Self, Error> {
        Ok(match source {
            Source::Hull(points) => Self::Hull(Hull(Arc::new(hull::Hull::new(&points)?))),
            Source::Mesh(vertices, triangles) => Self::Mesh(Mesh::exact(vertices, triangles)?),
            Source::HeightField { columns, cell, heights } => {
                let field = triangles::HeightField::new(columns, heights, cell)?;
                Self::HeightField(HeightField(Arc::new(field)))
            }
            Source::Cluster { radius, centres } => {
                Self::Cluster(Cluster(Arc::new(volume::Cluster::new(centres, radius)?)))
            }
            Source::Samples { counts, voxel, samples } => {
                Self::Sdf(Sdf::sampled(counts, voxel, samples)?)
            }
            Source::Baked { voxel, vertices, triangles } => {
                Self::Sdf(Sdf::baked(Mesh::exact(vertices, triangles)?, voxel)?)
            }
        })
    }
}
