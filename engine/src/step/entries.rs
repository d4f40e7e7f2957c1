//! Every contact, sorted by the group that solves it and then by colour and layout.

use bytemuck::{Pod, Zeroable, cast_slice_mut};
use isostep_kernels::contact::Link;
use isostep_kernels::solver::Layout;
use isostep_schedule::{Buckets, Tasks, words};

use super::regions::MOST_REGIONS;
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
    pub order: Order,
}

#[derive(Default)]
pub(super) struct Order {
    /// One for each colour, region and layout of the large islands, and then one for each pack.
    buckets: Buckets,
    large: usize,
    packs: usize,
}

impl Order {
    /// Where a group's entries start. Those after the last pack have none.
    pub fn start_of(&self, group: usize) -> usize {
        let before = group.checked_sub(1).map_or(0, |packs| self.large + self.packs.min(packs));
        self.buckets.span(0..before).end
    }
}

impl Entries {
    /// Sorts by group, and the large islands' group by colour, region and layout too. `group_of` and
    /// `local` give each body's group and its index in that, and `borders` the index at which each
    /// region but the first starts.
    pub fn sort(
        &mut self,
        (tasks, grain): (&Tasks, usize),
        (links, packs): (&[Link], usize),
        [group_of, local]: [&[u32]; 2],
        borders: &[u32],
    ) {
        let (regions, mut starts) = (borders.len() + 1, [u32::MAX; MOST_REGIONS - 1]);
        starts[..borders.len()].copy_from_slice(borders);
        let large = RANKS * regions;
        (self.order.large, self.order.packs) = (large, packs);
        self.all.resize(links.len(), Entry::default());
        let all = words(cast_slice_mut(&mut self.all));
        let bucket = move |contact: usize| match group_of[links[contact].bodies[1] as usize] {
            0 if regions == 1 => rank(&links[contact]) as usize,
            0 => {
                let Link { bodies: [_, body], colour, layout, .. } = links[contact];
                let region = starts.iter().filter(|&&start| local[body as usize] >= start).count();
                (usize::from(colour) * regions + region) << LAYOUT_BITS | layout as usize
            }
            pack => large - 1 + pack as usize,
        };
        let put = move |contact: usize, position: usize, _| {
            let link = &links[contact];
            let [a, b] = link.bodies.map(|slot| local[slot as usize]);
            all.set_all(4 * position, [contact as u32, a, b, rank(link)]);
        };
        self.order.buckets.sort(tasks, (links.len(), grain, large + packs), bucket, put);
    }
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
