//! [`Scene`]: a description together with where it came from, so that later errors can point there.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use isostep::Rules;

use crate::building::{self, Workshop};
use crate::builtin::Builtin;
use crate::description::{Agent, Body, Character, Contents, Joint, ParticleSet};
use crate::error::Error;
use crate::file::{Format, Library, Source};
use crate::place::Fault;

/// A world's rules, what is in it, the commands to give, and what to ask at the end.
///
/// Reading a scene checks its form and its ids, and reads the files that it names. Whether each
/// value is in range is judged when a [`Simulation`](crate::Simulation) is built from it.
/// Simulations of one scene share their large geometry.
///
/// ```
/// use isostep_scene::{Format, Scene, Simulation};
///
/// let text = r#"body = [{ position = [0, 9, 0], shape = [{ type = "sphere", radius = 1 }] }]"#;
/// let scene = Scene::parse("level.toml", text, Format::Toml)?; // or Scene::load(path)?
/// let world = Simulation::new(&scene)?.into_world();
/// assert_eq!(world.body_count(), 1);
/// # Ok::<(), isostep_scene::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scene {
    pub(crate) origin: Origin,
    pub(crate) contents: Contents,
    pub(crate) workshop: Workshop,
    files: Vec<PathBuf>,
}

impl Scene {
    /// Makes the built-in scene called `name`, at its usual size or at about `size` in its
    /// [`Builtin::unit`].
    ///
    /// # Errors
    /// If there is no such scene, or `size` makes nothing or more than [`Builtin::MAX_SIZE`].
    pub fn builtin(name: &str, size: Option<usize>) -> Result<Self, Error> {
        let builtin = Builtin::named(name)?;
        let origin = Origin { name: builtin.name().to_owned(), source: None };
        let contents = builtin.make(size)?;
        Ok(Self { origin, contents, workshop: Workshop::default(), files: Vec::new() })
    }

    /// Reads a `.toml` or `.json` file in UTF-8 or UTF-16.
    ///
    /// # Errors
    /// If the file cannot be read or is not a scene that this version supports.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        match Source::open(path) {
            Ok(source) => Self::read(path, source),
            Err(cause) => Err(Error::whole(&path.display().to_string(), cause)),
        }
    }

    /// Reads a scene that is already in memory. It is taken to lie at the path `name`, in errors
    /// and when it names other files.
    ///
    /// # Errors
    /// If `text` is not a scene that this version supports.
    pub fn parse(name: &str, text: &str, format: Format) -> Result<Self, Error> {
        Self::read(Path::new(name), Source::new(text.to_owned(), format))
    }

    fn read(path: &Path, source: Source) -> Result<Self, Error> {
        let mut library = Library::beside(path);
        let contents = source.contents(&mut library);
        let origin = Origin { name: path.display().to_string(), source: Some(Arc::new(source)) };
        let contents = contents.map_err(|fault| origin.error(fault))?;
        Ok(Self { origin, contents, workshop: Workshop::default(), files: library.files() })
    }

    /// The built-in scene's name, or the file's path.
    pub fn name(&self) -> &str {
        &self.origin.name
    }

    /// The resolved paths of the mesh and terrain files that it was read with.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// How many steps a run takes unless told otherwise.
    pub fn frames(&self) -> u64 {
        self.contents.settings.frames
    }

    /// Frames a second.
    pub fn hz(&self) -> u32 {
        self.contents.settings.hz
    }

    /// All of the world's rules, as the engine takes them.
    pub fn rules(&self) -> Rules {
        building::rules(&self.contents.settings)
    }
}

/// The description, for this workspace's tools. It is no part of the public interface.
#[doc(hidden)]
impl Scene {
    /// Gravity, in metres a second squared.
    pub fn gravity(&self) -> [f64; 3] {
        self.contents.settings.gravity
    }

    /// The bodies, in the order written.
    pub fn bodies(&self) -> &[Body] {
        &self.contents.bodies
    }

    /// The characters, in the order written.
    pub fn characters(&self) -> &[Character] {
        &self.contents.characters
    }

    /// The crowd agents, in the order written.
    pub fn agents(&self) -> &[Agent] {
        &self.contents.agents
    }

    /// The joints, in the order written.
    pub fn joints(&self) -> &[Joint] {
        &self.contents.joints
    }

    /// The cloths, then the ropes, then the sets of loose particles, each in the order written.
    pub fn particle_sets(&self) -> impl Iterator<Item = &ParticleSet> {
        self.contents.sets.iter().flatten()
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
