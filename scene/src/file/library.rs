//! The files that a scene names. Each is read once, however often and however it is named.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::node::{Node, Value};
use crate::error::Error;
use crate::import::{Grid, Model};
use crate::place::Fault;
use crate::shared::{Numbers, Shared};

/// By resolved path, and by the bits of the scale if there is one.
type Shelf<T> = HashMap<(PathBuf, Option<[u64; 3]>), Shared<T>>;

#[derive(Default)]
pub(crate) struct Library {
    folder: PathBuf,
    models: Shelf<Model>,
    grids: Shelf<Grid>,
}

impl Library {
    pub fn beside(scene: &Path) -> Self {
        Self { folder: scene.parent().unwrap_or(scene).to_owned(), ..Self::default() }
    }

    /// The resolved paths of all that was read, in order.
    pub fn files(&self) -> Vec<PathBuf> {
        let keys = self.models.keys().chain(self.grids.keys());
        let mut files: Vec<_> = keys.map(|(path, _)| path.clone()).collect();
        files.sort();
        files.dedup();
        files
    }

    /// Where the value of a `file` key leads.
    pub(super) fn path(&self, node: Node<'_>) -> Result<PathBuf, Fault> {
        let name = match node.value()? {
            Value::Text(name) => name,
            other => return Err(other.mismatch("a file's name, in quotes")),
        };
        if name.contains(char::is_control) {
            return Err(Fault::new(
                "the name holds a control character; between double quotes, write / or \\\\ for \\",
            ));
        }
        // A scene written on Windows runs anywhere, and a name that does hold a backslash is found.
        let as_written = self.folder.join(&*name);
        Ok(if as_written.exists() { as_written } else { self.folder.join(name.replace('\\', "/")) })
    }

    pub(super) fn model(
        &mut self,
        path: &Path,
        scale: Option<[f64; 3]>,
    ) -> Result<Shared<Model>, Fault> {
        fetch(&mut self.models, path, scale, |path| Model::load(path), Model::scaled)
    }

    pub(super) fn grid(&mut self, path: &Path, scale: Option<f64>) -> Result<Shared<Grid>, Fault> {
        let scaled = |grid: Grid, [scale, ..]: [f64; 3]| grid.scaled(scale);
        fetch(&mut self.grids, path, scale.map(|scale| [scale; 3]), |path| Grid::load(path), scaled)
    }
}

fn fetch<T: Numbers + Clone>(
    shelf: &mut Shelf<T>,
    path: &Path,
    scale: Option<[f64; 3]>,
    load: fn(&Path) -> Result<T, Error>,
    scaled: fn(T, [f64; 3]) -> T,
) -> Result<Shared<T>, Fault> {
    let resolved = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let key = (resolved, scale.map(|scale| scale.map(f64::to_bits)));
    if let Some(data) = shelf.get(&key) {
        return Ok(data.clone());
    }
    let data = match scale {
        Some(scale) => scaled(T::clone(&*fetch(shelf, path, None, load, scaled)?), scale),
        None => load(path).map_err(|error| Fault::new(error.to_string()).within("file"))?,
    };
    let data = Shared::new(data, Some(path.display().to_string()));
    shelf.insert(key, data.clone());
    Ok(data)
}
