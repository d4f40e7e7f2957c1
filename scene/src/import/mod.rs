//! Geometry from other programs' files: a [`Model`] from OBJ or STL, and a [`Grid`] from an ESRI
//! ASCII grid or a PNG height map.
//!
//! ```
//! use isostep_scene::import::Model;
//!
//! let text = "v 0 0 0\nv 0 0 100\nv 100 0 100\nv 100 0 0\nf 1 2 3 4";
//! let model = Model::parse("floor.obj", text)?.scaled([0.01; 3]); // or Model::load(path)?
//! assert_eq!(model.triangles, [[0, 1, 2], [0, 2, 3]]);
//! let floor = isostep::ShapeDef::mesh(&model.mesh()?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// The `png` crate decodes images and `spade` cuts up polygons. The text formats are read here,
// because `tobj` and `stl_io` name no line in their errors, `tobj` accepts faces of one corner,
// `stl_io` reads decimals as `f32`, and `esri_ascii_grid` takes only one layout of header.
mod esri;
mod height_map;
mod lines;
mod obj;
mod polygon;
mod stl;

use std::path::Path;

use isostep::{HeightField, Hull, Mesh};

use crate::error::Error;
use crate::place::Fault;
use crate::text;

/// Points, and triangles between them.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Model {
    /// All of an OBJ file's vertices, or the distinct corners of an STL file, in the order written.
    pub vertices: Vec<[f64; 3]>,
    /// Indices into `vertices`, wound as in the file. A file of points or lines has none.
    pub triangles: Vec<[u32; 3]>,
}

impl Model {
    const READERS: Readers<Self> = [("obj", obj::read), ("stl", stl::read)];

    /// Reads an `.obj` or `.stl` file of up to 1 GiB.
    ///
    /// # Errors
    /// If the file cannot be read, is cut short or has a bad line, which the error names.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        import(path.as_ref(), Self::READERS, text::read)
    }

    /// Reads a file that is already in memory. The extension of `name` gives its format.
    ///
    /// # Errors
    /// As for [`Model::load`].
    pub fn parse(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Self, Error> {
        import(Path::new(name), Self::READERS, |_| Ok(bytes.into()))
    }

    /// Stretches it along x, y and z. A mirror image is wound anew, so that outside stays outside.
    #[must_use]
    pub fn scaled(mut self, scale: [f64; 3]) -> Self {
        for vertex in &mut self.vertices {
            *vertex = [0, 1, 2].map(|axis| vertex[axis] * scale[axis]);
        }
        if scale.iter().filter(|&&factor| factor < 0.0).count() % 2 == 1 {
            self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        self
    }

    /// Its triangles, as the engine takes them.
    ///
    /// # Errors
    /// As for [`Mesh::new`].
    pub fn mesh(&self) -> Result<Mesh, isostep::Error> {
        Mesh::new(self.vertices.iter().copied(), self.triangles.iter().copied())
    }

    /// The convex hull of its vertices.
    ///
    /// # Errors
    /// As for [`Hull::new`].
    pub fn hull(&self) -> Result<Hull, isostep::Error> {
        Hull::new(self.vertices.iter().copied())
    }
}

/// Rows of heights. Sample `i + columns × k` is `i` cells along x and `k` cells along z.
///
/// ```
/// use isostep_scene::import::Grid;
///
/// let text = "ncols 3\nnrows 2\ncellsize 10\n0 1 2\n0 1 2";
/// let grid = Grid::parse("hill.asc", text)?; // or Grid::load(path)?
/// let field = grid.height_field(grid.cell_size.unwrap_or([1.0, 1.0]))?;
/// let hill = isostep::ShapeDef::height_field(&field);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Grid {
    /// The samples in a row.
    pub columns: usize,
    /// `None` is a hole. An image's heights run from 0 for black to 1 for white.
    pub heights: Vec<Option<f64>>,
    /// A cell's size along x and z. An image has none, nor has a grid laid out in degrees.
    pub cell_size: Option<[f64; 2]>,
}

impl Grid {
    /// The most samples that a file may hold.
    pub const MAX_SAMPLES: usize = 8193 * 8193;

    const READERS: Readers<Self> = [("asc", esri::read), ("png", height_map::read)];

    /// Reads an `.asc` or `.png` file of up to 1 GiB. Its first row is the first here.
    ///
    /// # Errors
    /// If the file cannot be read, is cut short or has a bad line, which the error names.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        import(path.as_ref(), Self::READERS, text::read)
    }

    /// Reads a file that is already in memory. The extension of `name` gives its format.
    ///
    /// # Errors
    /// As for [`Grid::load`].
    pub fn parse(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Self, Error> {
        import(Path::new(name), Self::READERS, |_| Ok(bytes.into()))
    }

    /// Multiplies every height.
    #[must_use]
    pub fn scaled(mut self, height_scale: f64) -> Self {
        self.heights.iter_mut().flatten().for_each(|height| *height *= height_scale);
        self
    }

    /// Its heights on cells of this size, as the engine takes them.
    ///
    /// # Errors
    /// As for [`HeightField::with_holes`].
    pub fn height_field(&self, cell_size: [f64; 2]) -> Result<HeightField, isostep::Error> {
        HeightField::with_holes(self.columns, self.heights.iter().copied(), cell_size)
    }
}

/// The samples in a grid of the size that a header claims.
fn sample_count(columns: u64, rows: u64) -> Result<usize, String> {
    match usize::try_from(columns.saturating_mul(rows)) {
        _ if columns.min(rows) < 2 => {
            Err(format!("a grid needs at least 2 by 2 samples, not {columns} by {rows}"))
        }
        Ok(count) if count <= Grid::MAX_SAMPLES => Ok(count),
        _ => Err(format!(
            "{columns} by {rows} samples are more than the limit of {}",
            Grid::MAX_SAMPLES
        )),
    }
}

/// Extensions in lower case, each with its reader.
type Readers<T> = [(&'static str, fn(Vec<u8>) -> Result<T, Flaw>); 2];

/// What is wrong with a file, and on which line if it has lines.
#[derive(Debug)]
struct Flaw {
    line: Option<usize>,
    cause: String,
}

impl Flaw {
    fn at(line: usize, cause: impl Into<String>) -> Self {
        Self { line: Some(line), cause: cause.into() }
    }

    fn whole(cause: impl Into<String>) -> Self {
        Self { line: None, cause: cause.into() }
    }
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|given| given.eq_ignore_ascii_case(extension))
}

fn import<T>(
    path: &Path,
    readers: Readers<T>,
    bytes: impl FnOnce(&Path) -> Result<Vec<u8>, String>,
) -> Result<T, Error> {
    let [(first, _), (second, _)] = readers;
    let read = match readers.into_iter().find(|(extension, _)| has_extension(path, extension)) {
        Some((_, read)) => bytes(path).map_err(Flaw::whole).and_then(read),
        None => Err(Flaw::whole(format!("the file's name must end in .{first} or .{second}"))),
    };
    read.map_err(|flaw| Error::new(&path.display().to_string(), flaw.line, Fault::new(flaw.cause)))
}
