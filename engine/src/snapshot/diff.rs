//! [`Diff`]: where two snapshots differ, by body and field.

use std::fmt;

use super::Snapshot;
use super::records::SECTIONS;
use crate::BodyId;

/// The most differences that are kept.
const KEPT: usize = 10_000;
/// The most that are printed, unless a precision is given.
const PRINTED: usize = 20;

/// Where two snapshots differ: the world's own settings, then bodies, shapes, joints and the rest,
/// each by rising id, and last the contacts and events that followed from those. User data is left out.
///
/// It prints the first 20, one to a line. A precision, as in `{:.100}`, prints that many.
///
/// ```
/// # use isostep::{BodyDef, Rules, World};
/// # let mut world = World::new(Rules::default())?;
/// let ball = world.add_body(BodyDef::dynamic())?;
/// let before = world.snapshot();
/// world.set_velocity(ball, [0.0, 0.5, 0.0])?;
/// let diff = before.diff(&world.snapshot());
/// assert_eq!(diff.to_string(), "body 1 velocity: [0, 0, 0] and [0, 0.5, 0]");
/// # Ok::<(), isostep::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Diff {
    kept: Vec<Difference>,
    omitted: usize,
}

/// One field that differs, or one thing that only one side has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    subject: String,
    body: Option<BodyId>,
    field: String,
    values: [String; 2],
}

impl Snapshot {
    /// Where this snapshot differs from another.
    pub fn diff(&self, other: &Self) -> Diff {
        let mut diff = Diff::default();
        for (section, (ours, theirs)) in SECTIONS.iter().zip(self.tables.iter().zip(&other.tables))
        {
            for (key, records) in ours.beside(theirs).filter(|(_, [x, y])| x != y) {
                if diff.kept.len() >= KEPT {
                    diff.omitted += 1;
                    continue;
                }
                let mut note = |field: &str, values: [String; 2]| {
                    if field == "user_data" {
                        return;
                    }
                    if diff.kept.len() >= KEPT {
                        return diff.omitted += 1;
                    }
                    let body = section.of_body.then_some(BodyId::new(key[0]));
                    let (subject, field) = ((section.subject)(&key), field.to_owned());
                    diff.kept.push(Difference { subject, body, field, values });
                };
                match records.map(|record| (section.show)(record?).ok()) {
                    [Some(ours), Some(theirs)] => {
                        ours.compare(&theirs, &mut String::new(), &mut |field, values| {
                            note(field, values.map(ToString::to_string));
                        });
                    }
                    sides => note("exists", sides.map(|side| side.is_some().to_string())),
                }
            }
        }
        diff
    }
}

impl Diff {
    /// Whether the states are the same.
    pub fn is_empty(&self) -> bool {
        self.kept.is_empty()
    }

    /// The first 10,000 differences.
    pub fn differences(&self) -> &[Difference] {
        &self.kept
    }

    /// At least how many more there are.
    pub fn omitted(&self) -> usize {
        self.omitted
    }
}

impl Difference {
    /// What differs, such as `body 7` or `shape 0 of body 7`.
    pub fn subject(&self) -> &str {
        &self.subject
    }

    /// The id of the body, set of particles, character or agent that it belongs to.
    pub fn body(&self) -> Option<BodyId> {
        self.body
    }

    /// Its field, such as `velocity` or `positions[12]`; or `exists`, if one side lacks the subject.
    pub fn field(&self) -> &str {
        &self.field
    }

    /// The first snapshot's value and the second's, printed without loss.
    pub fn values(&self) -> [&str; 2] {
        self.values.each_ref().map(String::as_str)
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { subject, field, values: [first, second], .. } = self;
        write!(formatter, "{subject} {field}: {first} and {second}")
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let printed = formatter.precision().unwrap_or(PRINTED).min(self.kept.len());
        let mut lines: Vec<String> = self.kept[..printed].iter().map(ToString::to_string).collect();
        match (self.kept.len() - printed, self.omitted) {
            _ if self.is_empty() => lines.push("no differences".into()),
            (0, 0) => {}
            (more, 0) => lines.push(format!("and {more} more")),
            (more, omitted) => lines.push(format!("and at least {} more", more + omitted)),
        }
        formatter.write_str(&lines.join("\n"))
    }
}
