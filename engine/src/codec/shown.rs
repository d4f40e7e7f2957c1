//! Stored values as text, and the places where two of them differ.

use std::fmt::{self, Display, Write};

#[derive(PartialEq, Eq)]
pub(crate) enum Shown {
    Text(String),
    List(Vec<Self>),
    Record(Vec<(&'static str, Self)>),
}

impl Shown {
    pub fn text(value: impl Display) -> Self {
        Self::Text(value.to_string())
    }

    /// A few values that are reported together, such as a vector's components.
    pub fn tuple(parts: &[Self]) -> Self {
        Self::Text(format!("[{}]", joined(parts)))
    }

    pub fn variant(name: &str, parts: &[Self]) -> Self {
        if parts.is_empty() {
            Self::text(name)
        } else {
            Self::Text(format!("{name}({})", joined(parts)))
        }
    }

    /// Calls `found` with the path to each part that differs, and that part on both sides.
    pub fn compare(
        &self,
        other: &Self,
        path: &mut String,
        found: &mut impl FnMut(&str, [&Self; 2]),
    ) {
        let stem = path.len();
        match (self, other) {
            _ if self == other => {}
            (Self::Record(ours), Self::Record(theirs)) => {
                for ((name, ours), (_, theirs)) in ours.iter().zip(theirs) {
                    // A record that only groups fields adds nothing to their names.
                    if !matches!((ours, theirs), (Self::Record(_), Self::Record(_))) {
                        path.extend([if stem == 0 { "" } else { "." }, name]);
                    }
                    ours.compare(theirs, path, found);
                    path.truncate(stem);
                }
            }
            (Self::List(ours), Self::List(theirs)) if ours.len() == theirs.len() => {
                for (index, (ours, theirs)) in ours.iter().zip(theirs).enumerate() {
                    // A string takes whatever is written to it.
                    let _ = write!(path, "[{index}]");
                    ours.compare(theirs, path, found);
                    path.truncate(stem);
                }
            }
            _ => found(path, [self, other]),
        }
    }
}

fn joined(parts: &[Shown]) -> String {
    parts.iter().map(Shown::to_string).collect::<Vec<_>>().join(", ")
}

impl Display for Shown {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => formatter.write_str(text),
            Self::List(items) if items.len() <= 4 => write!(formatter, "[{}]", joined(items)),
            Self::List(items) => write!(formatter, "{} items", items.len()),
            Self::Record(fields) => {
                let fields = fields.iter().map(|(name, value)| format!("{name}: {value}"));
                write!(formatter, "{{{}}}", fields.collect::<Vec<_>>().join(", "))
            }
        }
    }
}
