//! What a step reports, in an order that comes from ids alone.

use isostep_kernels::reusing_clone;
use isostep_schedule::{Tasks, words};
use rustc_hash::FxHashMap;

use crate::codec::variants;
use crate::shards::Shards;
use crate::{BodyId, JointId};

/// Something that happened in the last step.
///
/// For each collision pass in turn come its ends and then its begins, each ordered by `(a, b)`.
/// Exits from sensors follow, then entries, likewise ordered; then breaks by joint; then arrivals by
/// agent; and last range events by body.
///
/// ```
/// # use isostep::{Event, Rules, World};
/// # let mut world = World::new(Rules::default())?;
/// world.step()?;
/// // A copy, since the loop changes the world.
/// for event in world.events().to_vec() {
///     match event {
///         Event::ContactBegin { a, b, .. } => println!("{a} hit {b}"),
///         Event::SensorEnter { b, .. } if world.contains(b) => world.remove_body(b)?,
///         _ => {}
///     }
/// }
/// # Ok::<(), isostep::Error>(())
/// ```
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
    /// No shape of a body is in any sensor of another any more, or one of them was removed.
    #[non_exhaustive]
    SensorExit {
        /// The sensor's body.
        a: BodyId,
        /// The body that left.
        b: BodyId,
    },
    /// A body ended a step touching or inside a sensor of another. Sleep does not end it.
    #[non_exhaustive]
    SensorEnter {
        /// The sensor's body.
        a: BodyId,
        /// The body that entered.
        b: BodyId,
    },
    /// A joint carried more than it could, and is gone.
    #[non_exhaustive]
    JointBreak {
        /// The joint.
        joint: JointId,
        /// Its first body.
        a: BodyId,
        /// Its second body.
        b: BodyId,
    },
    /// An agent came within its radius of its goal. It does so once for each goal.
    #[non_exhaustive]
    Arrival {
        /// The agent.
        agent: BodyId,
    },
    /// A value was held at its limit.
    #[non_exhaustive]
    Range {
        /// The body, the agent or the set of particles.
        body: BodyId,
        /// Which value.
        quantity: Quantity,
    },
}

variants!(Event {
    0 => ContactEnd { a, b },
    1 => ContactBegin { a, b },
    2 => SensorExit { a, b },
    3 => SensorEnter { a, b },
    4 => JointBreak { joint, a, b },
    5 => Range { body, quantity },
    6 => Arrival { agent },
});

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

variants!(Quantity { 0 => Position, 1 => Velocity, 2 => AngularVelocity });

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
    /// The bodies' slots, and their ids.
    pub slots: [u32; 2],
    pub ids: [BodyId; 2],
    pub began: bool,
}

impl TouchChange {
    /// For the bodies in `slots`, given every slot's id. The lower id goes first.
    pub fn new(mut slots: [u32; 2], ids: &[BodyId], began: bool) -> Self {
        if ids[slots[0] as usize] > ids[slots[1] as usize] {
            slots.swap(0, 1);
        }
        Self { slots, ids: slots.map(|slot| ids[slot as usize]), began }
    }
}

/// How many touches there are for each pair of body slots. Slots, because an id that is removed and
/// given again names another body.
#[derive(Default)]
struct Tally {
    counts: Shards<FxHashMap<[u32; 2], u32>>,
    /// For each change, one if it raises an event.
    raises: Vec<u32>,
}

reusing_clone!(Tally { counts; raises });

impl Tally {
    fn add(&mut self, slots: [u32; 2]) {
        *self.counts.of_mut(slots).entry(slots).or_insert(0) += 1;
    }

    /// Appends, in order, the event for each pair of bodies whose count rose from zero or fell to it.
    fn apply(
        &mut self,
        (tasks, grain): (&Tasks, usize),
        changes: &[TouchChange],
        event: fn(bool, BodyId, BodyId) -> Event,
        events: &mut Vec<Event>,
    ) {
        if changes.is_empty() {
            return;
        }
        self.raises.resize(changes.len(), 0);
        let (raises, known) =
            (words(&mut self.raises), self.counts.iter().map(FxHashMap::len).sum());
        self.counts.change((tasks, changes.len(), grain), |mut share| {
            if changes.len() > known {
                share.expect(changes.iter().map(|change| change.slots), FxHashMap::reserve);
            }
            // Begins go first, so that a touch which passes from shape to shape raises nothing.
            for began in [true, false] {
                for (index, change) in changes.iter().enumerate() {
                    let own = share.of(change.slots).filter(|_| change.began == began);
                    let Some(counts) = own else { continue };
                    let count = counts.entry(change.slots).or_insert(0);
                    *count = if began { *count + 1 } else { *count - 1 };
                    raises.set(index, u32::from(*count == u32::from(began)));
                    if *count == 0 {
                        counts.remove(&change.slots);
                    }
                }
            }
        });
        let (first, raises) = (events.len(), &mut self.raises);
        let mut count = 0;
        for index in 0..changes.len() {
            let raised = raises[index] as usize;
            raises[count] = index as u32;
            count += raised;
        }
        let rank = |&index: &u32| {
            let TouchChange { began, ids, .. } = changes[index as usize];
            (began, ids)
        };
        tasks.sort_by_key(&mut raises[..count], grain, rank);
        tasks.extend(events, (count, 8 * grain), |position| {
            let (began, [a, b]) = rank(&raises[position]);
            event(began, a, b)
        });
        debug_assert!(events[first..].is_sorted());
    }
}

/// Turns what the nodes notice, in any order, into events.
#[derive(Default)]
pub(crate) struct Events {
    pub changes: Vec<TouchChange>,
    /// The changes in sensors, with the sensor's body first.
    pub sensed: Vec<TouchChange>,
    pub breaks: Vec<Event>,
    pub arrivals: Vec<BodyId>,
    pub ranges: Vec<Event>,
    /// Where each pass's changes end.
    pass_ends: Vec<usize>,
    touching: Tally,
    inside: Tally,
    merged: Vec<Event>,
}

reusing_clone!(Events { touching, inside, merged; changes, sensed, breaks, arrivals, ranges, pass_ends });

impl Events {
    /// Counts a touch that began in another world, and so raises nothing.
    pub fn count_touch(&mut self, slots: [u32; 2], ids: &[BodyId]) {
        self.touching.add(TouchChange::new(slots, ids, true).slots);
    }

    /// Likewise an overlap, with the sensor's body first.
    pub fn count_overlap(&mut self, slots: [u32; 2]) {
        self.inside.add(slots);
    }

    pub fn set_merged(&mut self, events: Vec<Event>) {
        self.merged = events;
    }

    pub fn end_pass(&mut self) {
        self.pass_ends.push(self.changes.len());
    }

    pub fn merged(&self) -> &[Event] {
        &self.merged
    }

    /// The number of contacts that touch.
    pub fn touching_contacts(&self) -> usize {
        self.touching.counts.iter().flat_map(FxHashMap::values).map(|&count| count as usize).sum()
    }

    pub fn merge(&mut self, tasks: (&Tasks, usize)) {
        let contact = |began: bool, a: BodyId, b: BodyId| {
            if began { Event::ContactBegin { a, b } } else { Event::ContactEnd { a, b } }
        };
        let sensor = |began: bool, a: BodyId, b: BodyId| {
            if began { Event::SensorEnter { a, b } } else { Event::SensorExit { a, b } }
        };
        self.merged.clear();
        let mut start = 0;
        for end in self.pass_ends.drain(..) {
            self.touching.apply(tasks, &self.changes[start..end], contact, &mut self.merged);
            start = end;
        }
        self.changes.clear();
        self.inside.apply(tasks, &self.sensed, sensor, &mut self.merged);
        self.sensed.clear();
        self.merged.append(&mut self.breaks);
        self.arrivals.sort_unstable();
        self.merged.extend(self.arrivals.drain(..).map(|agent| Event::Arrival { agent }));
        self.ranges.sort_unstable();
        self.ranges.dedup();
        self.merged.append(&mut self.ranges);
    }
}
