//! Laying a group's contacts and joints out in phases and lanes.
//!
//! A phase holds contacts, or joints of one layout, that share no moving body. Phases run in order. A
//! colour's contacts are one phase, or if it is an overflow, as many as it takes for each body to
//! meet them in key order. Its joints go before them in the same way.

use std::ops::Range;

use isostep_kernels::contact::Link;
use isostep_kernels::solver::Layout;
use isostep_kernels::solver::joint::JointLayout;
use isostep_schedule::{ScatterPlan, Tasks, chunks, scaled_chunks};

use super::entries::Entry;
use super::islands::GRAIN;
use crate::collision::Colliders;
use crate::dynamics::{Colour, Joints, contact_key};
use crate::tuning::{Tune, shuffle};

/// Bodies of no mass after a group's own, for the idle lanes of a phase's last batch: one for each
/// side of eight lanes.
pub(super) const SPARE_BODIES: usize = 16;

pub(super) struct Phase {
    pub batches: Range<usize>,
    pub content: Content,
    /// Its stretch of the sorted contacts or joints.
    entries: Range<usize>,
}

#[derive(Clone, Copy)]
pub(super) enum Content {
    Contacts {
        paired: bool,
    },
    /// Its rows start at this chunk of the joints' storage.
    Joints {
        layout: JointLayout,
        first_chunk: usize,
    },
}

/// Islands that are solved together.
#[derive(Default)]
pub(super) struct Group {
    /// The body slots. Once arranged, the last is repeated to fill a batch.
    pub slots: Vec<u32>,
    /// The joints that go by colour, by rising id, and the assemblies that hold the rest.
    pub joints: Vec<u32>,
    pub assemblies: Vec<usize>,
    /// The places of its sets of particles, island by island and rising within each. For each such
    /// bundle, its stretch of those and of the group's particles.
    pub sets: Vec<u32>,
    pub bundles: Vec<[Range<usize>; 2]>,
    pub phases: Vec<Phase>,
    /// For each phase, the bodies of its batches, as indices into `slots`.
    pub scatter: ScatterPlan,
    /// The contact in each lane of each batch.
    pub lanes: Vec<u32>,
    /// For each batch, its layout; and the chunk at which its rows start, with the end of the last.
    pub layouts: Vec<Layout>,
    pub row_starts: Vec<usize>,
    /// The joint in each lane of each of their batches, and the chunks that their rows take.
    pub joint_lanes: Vec<u32>,
    pub joint_chunks: usize,
    /// How many contacts and joints are in an overflow colour.
    pub overflow: usize,
    /// Where its results start in its node's output.
    pub first_motion: usize,
    pub first_impulse: usize,
    pub first_joint: usize,
    pub joints_end: usize,
    pub first_particle: usize,
    sorted_joints: Vec<JointEntry>,
    levels: Vec<u32>,
}

/// What groups are arranged from.
pub(super) struct Sources<'a> {
    pub tune: &'a Tune,
    pub links: &'a [Link],
    pub joints: &'a Joints,
    pub colliders: &'a Colliders,
    /// Each body's index in its group.
    pub local: &'a [u32],
}

impl Content {
    /// How many bodies each lane moves.
    pub fn sides(self) -> usize {
        match self {
            Self::Contacts { paired } => 1 + usize::from(paired),
            Self::Joints { layout, .. } => layout.moved.sides().len(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct JointEntry {
    colour: Colour,
    level: u32,
    layout: JointLayout,
    joint: u32,
}

/// The phase, within an overflow colour, just after the last that any of these bodies is in.
fn next_level(levels: &mut [u32], bodies: impl Iterator<Item = u32> + Clone) -> u32 {
    let level = bodies.clone().fold(0, |level, body| level.max(levels[body as usize]));
    bodies.for_each(|body| levels[body as usize] = level + 1);
    level
}

impl Group {
    pub fn clear(&mut self) {
        self.joints.clear();
        self.assemblies.clear();
        self.sets.clear();
        self.bundles.clear();
    }

    pub fn particle_count(&self) -> usize {
        self.bundles.last().map_or(0, |[_, particles]| particles.end)
    }

    /// `slots` are its bodies and `entries` its contacts by colour.
    pub fn arrange(
        &mut self,
        tasks: &Tasks,
        sources: &Sources<'_>,
        slots: &[u32],
        entries: &mut [Entry],
    ) {
        let width = sources.tune.packing.backend.width();
        self.slots.clear();
        self.slots.extend_from_slice(slots);
        self.slots.resize(slots.len().next_multiple_of(width), slots.last().copied().unwrap_or(0));
        self.overflow = 0;
        self.sort_joints(sources.joints, sources.local);
        let [batches, joint_batches] = self.cut_phases(sources, entries);
        self.lanes.resize(batches * width, 0);
        self.layouts.resize(batches, Layout::default());
        self.row_starts.resize(batches + 1, 0);
        self.joint_lanes.resize(joint_batches * width, 0);

        let mut scatter = std::mem::take(&mut self.scatter);
        let phases = std::mem::take(&mut self.phases);
        let length = |phase: &Phase| phase.batches.len() * phase.content.sides() * width;
        scatter.set_phases(tasks, phases.iter().map(length), |mut indices| {
            for phase in &phases {
                let own = indices.split_off_mut(..length(phase)).expect("the lengths add up");
                match phase.content {
                    Content::Contacts { paired } => {
                        let entries = &entries[phase.entries.clone()];
                        self.lay_contacts((tasks, sources.tune), (phase, paired), entries, own)
                    }
                    Content::Joints { layout, .. } => self.lay_joints(sources, phase, layout, own),
                }
            }
        });
        (self.scatter, self.phases) = (scatter, phases);
        // So far each holds the size of the batch before it.
        self.row_starts.iter_mut().fold(0, |sum, start| {
            *start += sum;
            *start
        });
    }

    /// Lists the phases. Returns how many batches of contacts and of joints they have.
    fn cut_phases(&mut self, sources: &Sources<'_>, sorted: &mut [Entry]) -> [usize; 2] {
        let packing = &sources.tune.packing;
        let (width, mut counts, mut joints) = (packing.backend.width(), [0; 2], 0..0);
        let mut batches = |kind: usize, entries: &Range<usize>| {
            let first = counts[kind];
            counts[kind] += entries.len().div_ceil(width);
            first..counts[kind]
        };
        let mut rest = 0..0;
        self.phases.clear();
        self.joint_chunks = 0;
        for colour in (0..Colour::COUNT as u8).map(Colour) {
            while let Some(&first) =
                self.sorted_joints.get(joints.end).filter(|it| it.colour == colour)
            {
                let alike =
                    |entry: &JointEntry| JointEntry { joint: first.joint, ..*entry } == first;
                joints = joints.end
                    ..joints.end + self.sorted_joints[joints.end..].partition_point(alike);
                let content =
                    Content::Joints { layout: first.layout, first_chunk: self.joint_chunks };
                let phase =
                    Phase { batches: batches(1, &joints), content, entries: joints.clone() };
                self.joint_chunks += phase.batches.len() * first.layout.chunks(width);
                self.phases.push(phase);
            }
            rest.end += run_of(&sorted[rest.end..], colour.0.into());
            if colour.is_overflow() && !rest.is_empty() {
                self.overflow += rest.len();
                self.stagger(&mut sorted[rest.clone()], colour, sources);
            }
            while let all @ [first, ..] = &sorted[rest.clone()] {
                let entries = rest.start..rest.start + run_of(all, first.tier());
                rest.start = entries.end;
                let content = Content::Contacts { paired: colour.is_paired() };
                self.phases.push(Phase { batches: batches(0, &entries), content, entries });
            }
        }
        for (Phase { content, entries, .. }, seed) in
            self.phases.iter().zip(packing.shuffle.iter().cycle())
        {
            shuffle(entries.len(), *seed, |first, second| match content {
                Content::Contacts { .. } => sorted[entries.clone()].swap(first, second),
                Content::Joints { .. } => self.sorted_joints[entries.clone()].swap(first, second),
            });
        }
        counts
    }

    /// Puts the joints in the order of their phases.
    fn sort_joints(&mut self, joints: &Joints, local: &[u32]) {
        let entries = &mut self.sorted_joints;
        entries.clear();
        self.levels.clear();
        for &joint in &self.joints {
            let role = joints.roles[joint as usize];
            let (colour, mut level) = (role.colour.unwrap_or_default(), 0);
            if colour.is_overflow() {
                self.levels.resize(self.slots.len(), 0);
                let moved = joints.moved(joint as usize).iter().map(|&slot| local[slot as usize]);
                level = next_level(&mut self.levels, moved);
                self.overflow += 1;
            }
            entries.push(JointEntry {
                colour,
                level,
                layout: role.layout.unwrap_or_default(),
                joint,
            });
        }
        entries.sort_unstable();
    }

    fn lay_joints(
        &mut self,
        sources: &Sources<'_>,
        phase: &Phase,
        layout: JointLayout,
        indices: &mut [u32],
    ) {
        let (width, spare) = (sources.tune.packing.backend.width(), self.slots.len() as u32);
        let mut indices = indices.chunks_exact_mut(width);
        let lanes = self.joint_lanes[phase.batches.start * width..].chunks_exact_mut(width);
        for (batch, lanes) in self.sorted_joints[phase.entries.clone()].chunks(width).zip(lanes) {
            fill_lanes(lanes, batch, |entry| entry.joint, |_| batch[batch.len() - 1].joint);
            for (side, indices) in layout.moved.sides().zip(&mut indices) {
                let slot =
                    |entry: &JointEntry| sources.joints.specs[entry.joint as usize].bodies[side];
                let body = |entry: &JointEntry| sources.local[slot(entry) as usize];
                fill_lanes(indices, batch, body, |idle| spare + 2 * idle + side as u32);
            }
        }
    }

    /// Sorts an overflow colour by level: each contact, in key order, goes just after the last one
    /// that shares a body with it.
    fn stagger(&mut self, entries: &mut [Entry], colour: Colour, sources: &Sources<'_>) {
        entries.sort_unstable_by_key(|entry| {
            contact_key(&sources.links[entry.contact as usize], sources.colliders)
        });
        self.levels.clear();
        self.levels.resize(self.slots.len(), 0);
        for entry in entries.iter_mut() {
            entry.set_tier(next_level(
                &mut self.levels,
                colour.moved(&entry.bodies).iter().copied(),
            ));
        }
        entries.sort_unstable_by_key(|entry| entry.rank);
    }

    fn lay_contacts(
        &mut self,
        (tasks, tune): (&Tasks, &Tune),
        (phase, paired): (&Phase, bool),
        entries: &[Entry],
        indices: &mut [u32],
    ) {
        let (width, spare, first) =
            (tune.packing.backend.width(), self.slots.len() as u32, phase.batches.start);
        let batches = tasks.split(phase.batches.len(), tune.grain(GRAIN / 4) / width);
        let parts = (
            scaled_chunks(indices, batches, phase.content.sides() * width),
            scaled_chunks(&mut self.lanes[first * width..], batches, width),
            chunks(&mut self.layouts[first..], batches),
            chunks(&mut self.row_starts[first + 1..], batches),
        );
        tasks.for_each(batches.count(), parts, |task, (indices, lanes, layouts, sizes)| {
            let mut indices = indices.chunks_exact_mut(width);
            let own = entries[batches.range(task).start * width..].chunks(width);
            for (at, (lanes, batch)) in lanes.chunks_exact_mut(width).zip(own).enumerate() {
                // Unless they were shuffled, most batches are of one layout.
                let mixed = batch.iter().filter(|entry| entry.rank != batch[0].rank);
                layouts[at] = mixed.fold(batch[0].layout(), |all, entry| all.with(entry.layout()));
                sizes[at] = layouts[at].chunks(paired, width);
                fill_lanes(lanes, batch, |entry| entry.contact, |_| batch[batch.len() - 1].contact);
                for (side, indices) in (usize::from(!paired)..2).rev().zip(&mut indices) {
                    fill_lanes(
                        indices,
                        batch,
                        |entry| entry.bodies[side],
                        |idle| spare + 2 * idle + side as u32,
                    );
                }
            }
        });
    }
}

/// How many entries at the front are of this tier.
fn run_of(entries: &[Entry], tier: u32) -> usize {
    if entries.first().is_none_or(|first| first.tier() != tier) {
        return 0;
    }
    entries.partition_point(|entry| entry.tier() == tier)
}

/// Gives each lane the value of its entry, and each of the rest that of its number among the idle.
#[inline]
fn fill_lanes<T>(
    lanes: &mut [u32],
    batch: &[T],
    value: impl Fn(&T) -> u32,
    idle: impl Fn(u32) -> u32,
) {
    let (used, rest) = lanes.split_at_mut(batch.len());
    used.iter_mut().zip(batch).for_each(|(lane, entry)| *lane = value(entry));
    rest.iter_mut().zip(0..).for_each(|(lane, number)| *lane = idle(number));
}
