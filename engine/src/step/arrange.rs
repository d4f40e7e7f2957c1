//! Laying a group's contacts and joints out in phases and lanes.
//!
//! A phase holds contacts, or joints of one layout, that share no moving body. Phases run in order. A
//! colour's contacts are one phase, or if it is an overflow, as many as it takes for each body to
//! meet them in key order. Its joints go before them in the same way.

use std::ops::Range;

use isostep_kernels::contact::Link;
use isostep_kernels::solver::Layout;
use isostep_kernels::solver::joint::JointLayout;
use isostep_schedule::ScatterPlan;

use crate::collision::Colliders;
use crate::dynamics::{Colour, Joints, contact_key};
use crate::tuning::{Packing, shuffle};

/// Bodies of no mass after a group's own, for the idle lanes of a phase's last batch: one for each
/// side of eight lanes.
pub(super) const SPARE_BODIES: usize = 16;

pub(super) struct Phase {
    pub batches: Range<usize>,
    pub content: Content,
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
    /// The contacts, in any order.
    pub members: Vec<u32>,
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
    sorted: Vec<Entry>,
    sorted_joints: Vec<JointEntry>,
    indices: Vec<u32>,
    levels: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    contact: u32,
    /// Indices into the group's slots. Side `a`'s means nothing unless it yields.
    bodies: [u32; 2],
    layout: Layout,
    /// The phase within an overflow colour.
    level: u32,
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
        self.slots.clear();
        self.members.clear();
        self.joints.clear();
        self.assemblies.clear();
        self.sets.clear();
        self.bundles.clear();
    }

    pub fn particle_count(&self) -> usize {
        self.bundles.last().map_or(0, |[_, particles]| particles.end)
    }

    /// `local` gives each body's index in its group.
    pub fn arrange(
        &mut self,
        packing: &Packing,
        (links, joints): (&[Link], &Joints),
        colliders: &Colliders,
        local: &[u32],
    ) {
        let width = packing.backend.width();
        if let Some(&last) = self.slots.last() {
            self.slots.resize(self.slots.len().next_multiple_of(width), last);
        }
        self.phases.clear();
        self.scatter.clear();
        self.lanes.clear();
        self.layouts.clear();
        self.row_starts.clear();
        self.row_starts.push(0);
        self.joint_lanes.clear();
        (self.joint_chunks, self.overflow) = (0, 0);

        let ends = self.sort(links, local);
        let (mut sorted, mut start) = (std::mem::take(&mut self.sorted), 0);
        let mut sorted_joints = self.sort_joints(joints, local);
        let alike = |x: &JointEntry, y: &JointEntry| {
            (x.colour, x.level, x.layout) == (y.colour, y.level, y.layout)
        };
        let mut joint_phases = sorted_joints.chunk_by_mut(alike).peekable();
        for (colour, end) in (0..).map(Colour).zip(ends.chunks(Layout::COUNT)) {
            while let Some(phase) = joint_phases.next_if(|phase| phase[0].colour == colour) {
                if let Some(seed) = packing.shuffle {
                    shuffle(phase.len(), seed, |first, second| phase.swap(first, second));
                }
                self.push_joint_phase(phase, joints, local, width);
            }
            let end = end[Layout::COUNT - 1] as usize;
            let entries = &mut sorted[std::mem::replace(&mut start, end)..end];
            if entries.is_empty() {
                continue;
            }
            if colour.is_overflow() {
                self.overflow += entries.len();
                self.stagger(entries, colour, |contact| {
                    contact_key(&links[contact as usize], colliders)
                });
            }
            for phase in entries.chunk_by_mut(|first, second| first.level == second.level) {
                if let Some(seed) = packing.shuffle {
                    shuffle(phase.len(), seed, |first, second| phase.swap(first, second));
                }
                self.push_phase(phase, colour.is_paired(), width);
            }
        }
        (self.sorted, self.sorted_joints) = (sorted, sorted_joints);
    }

    /// The joints by phase, in a buffer to be given back.
    fn sort_joints(&mut self, joints: &Joints, local: &[u32]) -> Vec<JointEntry> {
        let mut entries = std::mem::take(&mut self.sorted_joints);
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
        entries
    }

    fn push_joint_phase(
        &mut self,
        entries: &[JointEntry],
        joints: &Joints,
        local: &[u32],
        width: usize,
    ) {
        let (layout, first, spare) =
            (entries[0].layout, self.joint_lanes.len() / width, self.slots.len() as u32);
        self.indices.clear();
        for batch in entries.chunks(width) {
            let idle = (width - batch.len()) as u32;
            self.joint_lanes.extend(batch.iter().map(|entry| entry.joint));
            self.joint_lanes.extend((0..idle).map(|_| batch[batch.len() - 1].joint));
            for side in layout.moved.sides() {
                let slots =
                    batch.iter().map(|entry| joints.specs[entry.joint as usize].bodies[side]);
                self.indices.extend(slots.map(|slot| local[slot as usize]));
                self.indices.extend((0..idle).map(|lane| spare + 2 * lane + side as u32));
            }
        }
        self.scatter.push_phase(self.indices.iter().copied());
        let (batches, first_chunk) = (first..self.joint_lanes.len() / width, self.joint_chunks);
        self.joint_chunks += batches.len() * layout.chunks(width);
        self.phases.push(Phase { batches, content: Content::Joints { layout, first_chunk } });
    }

    /// A counting sort by colour and layout. Returns where each such bucket ends.
    fn sort(&mut self, links: &[Link], local: &[u32]) -> [u32; Colour::COUNT * Layout::COUNT] {
        let bucket = |link: &Link| link.colour as usize * Layout::COUNT + link.layout as usize;
        let mut next = [0; Colour::COUNT * Layout::COUNT];
        for &contact in &self.members {
            next[bucket(&links[contact as usize])] += 1;
        }
        let mut total = 0;
        for start in &mut next {
            total += std::mem::replace(start, total);
        }
        self.sorted.resize(self.members.len(), Entry::default());
        for &contact in &self.members {
            let link = &links[contact as usize];
            let bodies = link.bodies.map(|slot| local[slot as usize]);
            self.sorted[next[bucket(link)] as usize] =
                Entry { contact, bodies, layout: link.layout, level: 0 };
            next[bucket(link)] += 1;
        }
        next
    }

    /// Sorts an overflow colour by level: each contact, in key order, goes just after the last one
    /// that shares a body with it.
    fn stagger<K: Ord>(&mut self, entries: &mut [Entry], colour: Colour, key: impl Fn(u32) -> K) {
        entries.sort_unstable_by_key(|entry| key(entry.contact));
        self.levels.clear();
        self.levels.resize(self.slots.len(), 0);
        for entry in entries.iter_mut() {
            entry.level = next_level(&mut self.levels, colour.moved(&entry.bodies).iter().copied());
        }
        entries.sort_unstable_by_key(|entry| (entry.level, entry.layout));
    }

    fn push_phase(&mut self, entries: &[Entry], paired: bool, width: usize) {
        let (first, spare) = (self.layouts.len(), self.slots.len() as u32);
        let mut end = self.row_starts[first];
        self.indices.clear();
        for batch in entries.chunks(width) {
            let idle = (width - batch.len()) as u32;
            let layout =
                batch.iter().fold(batch[0].layout, |layout, entry| layout.with(entry.layout));
            end += layout.chunks(paired, width);
            self.layouts.push(layout);
            self.row_starts.push(end);
            self.lanes.extend(batch.iter().map(|entry| entry.contact));
            self.lanes.extend((0..idle).map(|_| batch[batch.len() - 1].contact));
            for side in (usize::from(!paired)..2).rev() {
                self.indices.extend(batch.iter().map(|entry| entry.bodies[side]));
                self.indices.extend((0..idle).map(|lane| spare + 2 * lane + side as u32));
            }
        }
        self.scatter.push_phase(self.indices.iter().copied());
        self.phases.push(Phase {
            batches: first..self.layouts.len(),
            content: Content::Contacts { paired },
        });
    }
}
