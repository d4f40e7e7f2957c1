//! Every contact, sorted by the group that solves it and then by colour and layout.

use bytemuck::{Pod, Zeroable, cast_slice_mut};
use isostep_kernels::contact::Link;
use isostep_kernels::solver::Layout;
use isostep_schedule::{Buckets, Tasks, words};

use crate::dynamics::Colour;

const LAYOUT_BITS: u32 = 3;
/// How many values a new entry's rank can have.
const RANKS: usize = Colour::COUNT << LAYOUT_BITS;

/// As much of a contact as it takes to lay it out. It is whole words, so that tasks can write it
/// anywhere.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Entry {
    pub contact: u32,
    /// Indices into the group's slots. Side `a`'s means nothing unless it yields.
    pub bodies: [u32; 2],
    /// Its tier, and below that its layout.
    pub rank: u32,
}

impl Entry {
    #[inline]
    pub fn layout(&self) -> Layout {
        Layout::ALL[(self.rank % (1 << LAYOUT_BITS)) as usize]
    }

    /// Its colour, until an overflow colour's entries get their phases within it instead.
    #[inline]
    pub fn tier(&self) -> u32 {
        self.rank >> LAYOUT_BITS
    }

    pub fn set_tier(&mut self, tier: u32) {
        self.rank = tier << LAYOUT_BITS | self.layout() as u32;
    }
}

#[inline]
fn rank(link: &Link) -> u32 {
    u32::from(link.colour) << LAYOUT_BITS | link.layout as u32
}

#[derive(Default)]
pub(super) struct Entries {
    pub all: Vec<Entry>,
    /// One for each rank of the large islands, and then one for each pack.
    pub buckets: Buckets,
}

impl Entries {
    /// Sorts by group, and the large islands' group by rank too. `group_of` and `local` give each
    /// body's group, and its index in that.
    pub fn sort(
        &mut self,
        (tasks, grain): (&Tasks, usize),
        (links, packs): (&[Link], usize),
        [group_of, local]: [&[u32]; 2],
    ) {
        self.all.resize(links.len(), Entry::default());
        let all = words(cast_slice_mut(&mut self.all));
        let bucket = move |contact: usize| match group_of[links[contact].bodies[1] as usize] {
            0 => rank(&links[contact]) as usize,
            pack => RANKS - 1 + pack as usize,
        };
        let put = move |contact: usize, position: usize, _| {
            let link = &links[contact];
            let [a, b] = link.bodies.map(|slot| local[slot as usize]);
            all.set_all(4 * position, [contact as u32, a, b, rank(link)]);
        };
        self.buckets.sort(tasks, (links.len(), grain, RANKS + packs), bucket, put);
    }
}

/// Where a group's entries start. Those after the last pack have none.
pub(super) fn start_of(buckets: &Buckets, group: usize, packs: usize) -> usize {
    if group == 0 { 0 } else { buckets.span(0..RANKS + packs.min(group - 1)).end }
}

/// A counting sort of one pack's entries.
pub(super) fn sort_by_rank(entries: &mut [Entry], scratch: &mut Vec<Entry>) {
    if entries.is_sorted_by_key(|entry| entry.rank) {
        return;
    }
    let (mut next, mut total) = ([0_u32; RANKS], 0);
    entries.iter().for_each(|entry| next[entry.rank as usize] += 1);
    next.iter_mut().for_each(|start| total += std::mem::replace(start, total));
    scratch.clear();
    scratch.extend_from_slice(entries);
    for entry in scratch {
        entries[next[entry.rank as usize] as usize] = *entry;
        next[entry.rank as usize] += 1;
    }
}
