//! What a step reports, in an order that comes from ids alone.

use rustc_hash::FxHashMap;

use crate::BodyId;

/// Something that happened in the last step.
///
/// For each collision pass in turn come its ends and then its begins, each ordered by `(a, b)`.
/// Range events follow, by body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Event {
    /// No shape of one body touches the other any more, or one of them was removed.
    #[non_exhaustive]
    ContactEnd {
        /// The lower id.
        a: BodyId,
        /// The higher id.
        b: BodyId,
    },
    /// Two bodies pressed on each other or came within half a millimetre. Sleep does not end it.
    #[non_exhaustive]
    ContactBegin {
        /// The lower id.
        a: BodyId,
        /// The higher id.
        b: BodyId,
    },
    /// A value was held at its limit.
    #[non_exhaustive]
    Range {
        /// Whose value.
        body: BodyId,
        /// Which value.
        quantity: Quantity,
    },
}

/// A value that has a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Quantity {
    /// Limited to ±8e9 m, and to 2,047 m of travel in a collision pass.
    Position,
    /// Limited by [`Rules::max_speed`](crate::Rules::max_speed).
    Velocity,
    /// Limited by [`Rules::max_angular_speed`](crate::Rules::max_angular_speed).
    AngularVelocity,
}

impl Quantity {
    /// Its name in scene files.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Position => "position",
            Self::Velocity => "velocity",
            Self::AngularVelocity => "angular_velocity",
        }
    }
}

/// A pair of shapes began or ceased to touch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TouchChange {
    slots: [u32; 2],
    ids: [BodyId; 2],
    began: bool,
}

impl TouchChange {
    /// For the bodies in `slots`, given every slot's id.
    pub fn new(slots: [u32; 2], ids: &[BodyId], began: bool) -> Self {
        Self { slots, ids: slots.map(|slot| ids[slot as usize]), began }
    }
}

/// Turns what the nodes notice, in any order, into events.
#[derive(Default)]
pub(crate) struct Events {
    pub changes: Vec<TouchChange>,
    pub ranges: Vec<Event>,
    /// Where each pass's changes end.
    pass_ends: Vec<usize>,
    /// How many pairs of shapes touch for each pair of body slots. Slots, because an id that is
    /// removed and given again names another body.
    touching: FxHashMap<[u32; 2], u32>,
    merged: Vec<Event>,
}

impl Events {
    pub fn end_pass(&mut self) {
        self.pass_ends.push(self.changes.len());
    }

    pub fn merged(&self) -> &[Event] {
        &self.merged
    }

    /// The number of pairs of shapes that touch.
    pub fn touching_shapes(&self) -> usize {
        self.touching.values().map(|&count| count as usize).sum()
    }

    pub fn merge(&mut self) {
        self.merged.clear();
        let mut start = 0;
        for end in self.pass_ends.drain(..) {
            let (changes, first) = (&self.changes[start..end], self.merged.len());
            // Begins go first, so that a touch which passes from shape to shape raises nothing.
            for began in [true, false] {
                for change in changes.iter().filter(|change| change.began == began) {
                    let ([x, y], [a, b]) = (change.slots, change.ids);
                    let (key, a, b) = ([x.min(y), x.max(y)], a.min(b), a.max(b));
                    let count = self.touching.entry(key).or_insert(0);
                    *count = if began { *count + 1 } else { *count - 1 };
                    if began && *count == 1 {
                        self.merged.push(Event::ContactBegin { a, b });
                    } else if *count == 0 {
                        self.touching.remove(&key);
                        self.merged.push(Event::ContactEnd { a, b });
                    }
                }
            }
            self.merged[first..].sort_unstable();
            start = end;
        }
        self.changes.clear();
        self.ranges.sort_unstable();
        self.ranges.dedup();
        self.merged.append(&mut self.ranges);
    }
}
