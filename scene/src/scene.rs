//! [`Scene`]: a description together with where it came from, so that later errors can point there.

use std::path::Path;
use std::sync::Arc;

use isostep::Rules;

use crate::builtin::Builtin;
use crate::definitions;
use crate::description::{Body, Contents};
use crate::error::Error;
use crate::file::{Format, Source};
use crate::place::Fault;

/// A world's rules, its bodies, and the commands to give them.
///
/// Reading a scene checks its form and its ids. Whether each value is in range is judged when a
/// [`Simulation`](crate::Simulation) is built from it.
#[derive(Clone, Debug)]
pub struct Scene {
    pub(crate) origin: Origin,
    pub(crate) contents: Contents,
}

impl Scene {
    /// Makes the built-in scene called `name`, at its usual size or with about `size` bodies.
    ///
    /// # Errors
    /// If there is no such scene, or `size` is not from 1 to [`Builtin::MAX_SIZE`].
    pub fn builtin(name: &str, size: Option<usize>) -> Result<Self, Error> {
        let builtin = Builtin::named(name)?;
        let origin = Origin { name: builtin.name().to_owned(), source: None };
        Ok(Self { origin, contents: builtin.make(size)? })
    }

    /// Reads a `.toml` or `.json` file in UTF-8 or UTF-16.
    ///
    /// # Errors
    /// If the file cannot be read or is not a scene that this version supports.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let name = path.as_ref().display().to_string();
        match Source::open(path.as_ref()) {
            Ok(source) => Self::read(name, source),
            Err(cause) => Err(Error::whole(&name, cause)),
        }
    }

    /// Reads a scene that is already in memory. Errors call it `name`.
    ///
    /// # Errors
    /// If `text` is not a scene that this version supports.
    pub fn parse(name: &str, text: &str, format: Format) -> Result<Self, Error> {
        Self::read(name.to_owned(), Source::new(text.to_owned(), format))
    }

    fn read(name: String, source: Source) -> Result<Self, Error> {
        let contents = source.contents();
        let origin = Origin { name, source: Some(Arc::new(source)) };
        let contents = contents.map_err(|fault| origin.error(fault))?;
        Ok(Self { origin, contents })
    }

    /// The built-in scene's name, or the file's path.
    pub fn name(&self) -> &str {
        &self.origin.name
    }

    /// How many steps a run takes unless told otherwise.
    pub fn frames(&self) -> u64 {
        self.contents.settings.frames
    }

    /// Frames a second.
    pub fn hz(&self) -> u32 {
        self.contents.settings.hz
    }

    /// Gravity, in metres a second squared.
    pub fn gravity(&self) -> [f64; 3] {
        self.contents.settings.gravity
    }

    /// All of the world's rules, as the engine takes them.
    pub fn rules(&self) -> Rules {
        definitions::rules(&self.contents.settings)
    }

    /// The bodies, in the order written.
    pub fn bodies(&self) -> &[Body] {
        &self.contents.bodies
    }
}

/// Two scenes are equal if they say the same, wherever they came from.
impl PartialEq for Scene {
    fn eq(&self, other: &Self) -> bool {
        self.contents == other.contents
    }
}

/// Where a scene came from. A file's text is kept in place of a line number for every value: it is
/// searched only once something has gone wrong.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    name: String,
    source: Option<Arc<Source>>,
}

impl Origin {
    pub fn error(&self, fault: Fault) -> Error {
        let line = self.source.as_ref().and_then(|source| source.line_of(&fault));
        Error::new(&self.name, line, fault)
    }
}
