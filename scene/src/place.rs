//! Paths into a scene, such as `body[3].shape[0].radius`, and faults found at them.

use std::fmt;

/// One level of a [`Place`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Key(String),
    Index(usize),
}

impl From<&str> for Step {
    fn from(key: &str) -> Self {
        Self::Key(key.to_owned())
    }
}

impl From<usize> for Step {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// A path from the top of a scene, outermost step first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Place(pub Vec<Step>);

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (depth, step) in self.0.iter().enumerate() {
            match step {
                Step::Key(key) if depth == 0 => write!(f, "{}", excerpt(key))?,
                Step::Key(key) => write!(f, ".{}", excerpt(key))?,
                Step::Index(index) => write!(f, "[{index}]")?,
            }
        }
        Ok(())
    }
}

/// Text from a file, made short and printable enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 48;
    let mut shown = String::new();
    for letter in text.chars().take(LONGEST) {
        match letter {
            '"' | '\'' | '\\' => shown.push(letter),
            _ => shown.extend(letter.escape_debug()),
        }
    }
    if text.chars().nth(LONGEST).is_some() {
        shown.push_str("...");
    }
    shown
}

/// A cause and its place. The place grows as the fault is handed outwards, so reading a sound
/// scene spends nothing on places.
#[derive(Debug)]
pub(crate) struct Fault {
    pub place: Place,
    pub cause: String,
    /// A byte offset in the file, for a fault that no place can name.
    pub offset: Option<usize>,
}

impl Fault {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { place: Place::default(), cause: cause.into(), offset: None }
    }

    pub fn at_offset(offset: usize, cause: impl Into<String>) -> Self {
        Self { offset: Some(offset), ..Self::new(cause) }
    }

    /// The same fault, seen from one level further out.
    pub fn within(mut self, step: impl Into<Step>) -> Self {
        self.place.0.insert(0, step.into());
        self
    }

    /// The same fault, seen from outside entry `index` of the list named `list`.
    pub fn within_entry(self, list: &str, index: usize) -> Self {
        self.within(index).within(list)
    }
}
