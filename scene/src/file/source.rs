//! A scene's text: walks its top-level sections in either format, and finds the line of a place.

use std::fmt;
use std::path::Path;

use toml::de::DeTable;

use super::advice::advice;
use super::library::Library;
use super::node::{Members, Node, Value, json_cause, toml_members};
use super::{schema, toml_pieces};
use crate::description::Contents;
use crate::place::{Fault, Step, excerpt};
use crate::text;

/// The syntax of a scene file. Both have the same schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// TOML, for people to write.
    Toml,
    /// JSON, for programs to write.
    Json,
}

impl Format {
    /// The format that the path's extension names, in any letter case.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "toml" => Some(Self::Toml),
            "json" => Some(Self::Json),
            _ => None,
        }
    }
}

pub(crate) struct Source {
    text: String,
    format: Format,
}

/// A top-level key and its value. A long TOML list arrives as several sections with one key.
pub(super) struct Section<'a> {
    pub key: &'a str,
    pub node: Node<'a>,
    /// Whether this may be more of a list that an earlier section began.
    pub may_continue: bool,
    /// The text that `node` was parsed from, and where that starts in the file.
    piece: (&'a str, usize),
}

type Visit<'v> = dyn FnMut(Section<'_>) -> Result<(), Fault> + 'v;

impl Source {
    pub fn new(text: String, format: Format) -> Self {
        Self { text: text::normalise(text), format }
    }

    pub fn open(path: &Path) -> Result<Self, String> {
        let format = Format::of(path).ok_or("a scene file's name must end in .toml or .json")?;
        Ok(Self::new(text::from_bytes(text::read(path)?)?, format))
    }

    pub fn contents(&self, library: &mut Library) -> Result<Contents, Fault> {
        let mut reader = schema::Reader::default();
        self.sections(&mut |section| reader.read(&section, library))?;
        reader.finish()
    }

    /// The line of the fault's place or, for a missing key, of the table that lacks it.
    pub fn line_of(&self, fault: &Fault) -> Option<usize> {
        let offset = fault.offset.or_else(|| self.locate(&fault.place.0))?;
        Some(1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count())
    }

    fn locate(&self, place: &[Step]) -> Option<usize> {
        let (Step::Key(key), rest) = place.split_first()? else { return None };
        let mut rest = rest.to_vec();
        let mut found = None;
        let mut is_final = false;
        // A fault further on in the file ends the walk, and changes nothing that was found before.
        let _ = self.sections(&mut |section| {
            if is_final || section.key != key {
                return Ok(());
            }
            if let Some(Step::Index(index)) = rest.first_mut()
                && let Value::List(entries) = section.node.value()?
            {
                is_final = *index < entries.len();
                if !is_final {
                    *index -= entries.len();
                    return Ok(());
                }
            }
            let (piece, start) = section.piece;
            found = Some(start + descend(section.node, &rest).offset(piece));
            Ok(())
        });
        found
    }

    fn sections(&self, visit: &mut Visit<'_>) -> Result<(), Fault> {
        match self.format {
            Format::Toml => self.toml_sections(visit),
            Format::Json => self.json_sections(visit),
        }
    }

    fn toml_sections(&self, visit: &mut Visit<'_>) -> Result<(), Fault> {
        for range in toml_pieces::pieces(&self.text) {
            let (start, piece) = (range.start, &self.text[range]);
            let table = DeTable::parse(piece).map_err(|error| {
                let offset = start + error.span().map_or(0, |span| span.start);
                self.syntax_fault("TOML", offset, error.message())
            })?;
            visit_members(toml_members(table.get_ref()), (piece, start), visit)?;
        }
        Ok(())
    }

    fn json_sections(&self, visit: &mut Visit<'_>) -> Result<(), Fault> {
        let root = serde_json::from_str(&self.text).map_err(|error| {
            let lines_before = self.text.split_inclusive('\n').take(error.line().saturating_sub(1));
            let offset = lines_before.map(str::len).sum::<usize>() + error.column();
            self.syntax_fault("JSON", offset.saturating_sub(1), &json_cause(&error))
        })?;
        match Node::Json(root).value()? {
            Value::Table(members) => visit_members(members, (&self.text, 0), visit),
            other => Err(Fault::at_offset(0, other.mismatch("an object at the top").cause)),
        }
    }

    fn syntax_fault(&self, syntax: &str, offset: usize, message: &str) -> Fault {
        /// Characters quoted ahead of the fault: enough to show the key, as a rule.
        const LEAD: usize = 24;
        let (above, after) = self.text.split_at(self.text.floor_char_boundary(offset));
        let before = above.rsplit('\n').next().unwrap_or_default();
        let after = after.split('\n').next().unwrap_or_default();
        let column = before.chars().count() + 1;
        let near: String = before
            .chars()
            .skip(column.saturating_sub(LEAD))
            .chain(after.chars().take(LEAD))
            .collect();

        let mut cause = format!("invalid {syntax} at column {column}: {message}");
        if !near.trim().is_empty() {
            let quoted = excerpt(near.trim());
            cause += &format!(", near `{quoted}`");
        }
        if let Some(advice) = advice(self.format, message, &near, [above, after]) {
            cause += &format!("; {advice}");
        }
        Fault::at_offset(offset, cause)
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bytes of {:?}", self.text.len(), self.format)
    }
}

fn visit_members(
    members: Members<'_>,
    piece: (&str, usize),
    visit: &mut Visit<'_>,
) -> Result<(), Fault> {
    let may_continue = piece.1 > 0;
    members
        .iter()
        .try_for_each(|(key, node)| visit(Section { key, node: *node, may_continue, piece }))
}

/// Follows `steps` as far as they exist.
fn descend<'a>(mut node: Node<'a>, steps: &[Step]) -> Node<'a> {
    for step in steps {
        let child = match (step, node.value()) {
            (Step::Index(index), Ok(Value::List(items))) => items.get(*index).copied(),
            (Step::Key(key), Ok(Value::Table(members))) => {
                members.iter().rfind(|(name, _)| name == key).map(|(_, node)| *node)
            }
            _ => None,
        };
        match child {
            Some(child) => node = child,
            None => break,
        }
    }
    node
}
