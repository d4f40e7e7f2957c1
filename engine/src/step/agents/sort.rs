//! Sorting agents into the grid, as a counting sort in two parallel rounds: each task groups its own
//! agents by band of cells, and then each band gathers its agents from every task.

use std::sync::atomic::{AtomicU32, Ordering};

use isostep_kernels::convert::float;
use isostep_kernels::crowd::{Grid, Layout, Pulse, Region, Walker};
use isostep_math::lanes::prefetch;
use isostep_math::{Aabb, Float32};
use isostep_schedule::{Outputs, Partition, Tasks, chunks, ranges};

use crate::agents::{Agents, LOOK_AHEAD};
use crate::tuning::Tune;

/// A band has about this many agents at most, so that it is sorted within a core's cache.
const BAND_SIZE: usize = 8192;
/// A crowd this many raw units across, 2,000 m, is vast.
const VAST: i64 = 2000 << 20;

/// A cell, and the slot of an agent in it.
type Entry = [u32; 2];

#[derive(Default)]
pub(crate) struct AgentGrid {
    layout: Layout,
    starts: Vec<u32>,
    walkers: Vec<Walker>,
    /// By slot: where the agent is among the walkers. Each is written by one task.
    pub(super) places: Vec<AtomicU32>,
    widest: Float32,
    regions: Vec<Region>,
    /// Each task's agents, band after band.
    entries: Vec<Entry>,
    shares: Outputs<Share>,
    /// Where each band's walkers start, and then their number.
    band_starts: Vec<usize>,
    bands: Outputs<Band>,
    /// The entries in the order of the walkers.
    sorted: Vec<Entry>,
}

/// What the first round found of one task's agents.
#[derive(Default)]
struct Share {
    /// Where each band's entries end.
    ends: Vec<u32>,
    bounds: Aabb,
}

#[derive(Default)]
struct Band {
    widest: Float32,
}

impl AgentGrid {
    pub(super) fn view(&self) -> Grid<'_> {
        let Self { layout, widest, .. } = *self;
        let Self { starts, walkers, regions, .. } = self;
        Grid { layout, starts, walkers, widest, regions }
    }

    /// For one or more agents.
    pub(super) fn sort(&mut self, tasks: &Tasks, tune: &Tune, agents: &Agents, pulse: &Pulse) {
        let count = agents.len();
        self.layout = Layout::fit(&agents.strides, &agents.profiles, tune.slack.max(float(0.25)));
        let cells = self.layout.columns * self.layout.rows;
        let partition = tasks.split(count, tune.grain(1024));
        let band_bits = (cells / partition.count().max(count / BAND_SIZE)).max(1).ilog2();
        let bands = cells.div_ceil(1 << band_bits);
        self.starts.resize(cells + 1, 0);
        self.starts[cells] = count as u32;
        self.walkers.resize(count, Walker::default());
        self.places.resize_with(count, AtomicU32::default);
        self.entries.resize(count, [0; 2]);
        self.sorted.resize(count, [0; 2]);

        self.group(tasks, agents, partition, (band_bits, bands));
        self.band_starts.clear();
        self.band_starts.resize(bands + 1, 0);
        let mut bounds = self.shares.get(0).bounds;
        for share in self.shares.iter() {
            bounds = bounds.union(&share.bounds);
            let totals = self.band_starts[1..].iter_mut().zip(&share.ends);
            totals.for_each(|(total, &end)| *total += end as usize);
        }
        let vast = bounds.size().raw().into_iter().any(|size| size > VAST);
        self.regions.resize(if vast { count } else { 0 }, Region::default());
        self.gather(tasks, (agents, pulse), partition, (band_bits, bands));
        self.widest = self.bands.iter().map(|band| band.widest).fold(Float32::ZERO, Float32::max);
    }

    fn group(
        &mut self,
        tasks: &Tasks,
        agents: &Agents,
        partition: Partition,
        (bits, bands): (u32, usize),
    ) {
        let layout = self.layout;
        let parts = (
            chunks(&mut self.sorted, partition),
            chunks(&mut self.entries, partition),
            self.shares.lend(partition.count()),
        );
        tasks.for_each(partition.count(), parts, |task, (unsorted, entries, share)| {
            let range = partition.range(task);
            let (strides, ends) = (&agents.strides[range.clone()], &mut share.ends);
            ends.clear();
            ends.resize(bands, 0);
            let mut bounds = Aabb { min: strides[0].position, max: strides[0].position };
            for ((slot, stride), entry) in range.zip(strides).zip(&mut *unsorted) {
                *entry = [layout.cell(stride.position), slot as u32];
                ends[layout.index(entry[0]) >> bits] += 1;
                bounds = bounds.union(&Aabb { min: stride.position, max: stride.position });
            }
            share.bounds = bounds;
            ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
            for entry in unsorted {
                let end = &mut ends[layout.index(entry[0]) >> bits];
                entries[*end as usize] = *entry;
                *end += 1;
            }
        });
    }

    fn gather(
        &mut self,
        tasks: &Tasks,
        (agents, pulse): (&Agents, &Pulse),
        partition: Partition,
        (bits, bands): (u32, usize),
    ) {
        let Self { layout, entries, shares, band_starts, places, .. } = self;
        let (cells, placed) = (self.starts.len() - 1, self.regions.len());
        let parts = (
            ranges(&mut self.starts, bands, |band| cells.min(band << bits)),
            ranges(&mut self.sorted, bands, |band| band_starts[band]),
            ranges(&mut self.walkers, bands, |band| band_starts[band]),
            ranges(&mut self.regions, bands, |band| band_starts[band].min(placed)),
            self.bands.lend(bands),
        );
        tasks.for_each(bands, parts, |band, (starts, sorted, walkers, regions, found)| {
            let pieces = shares.iter().enumerate().map(|(task, Share { ends, .. })| {
                let start = band.checked_sub(1).map_or(0, |before| ends[before]);
                &entries[partition.range(task)][start as usize..ends[band] as usize]
            });
            let (first, cell) =
                (band_starts[band], |entry: &Entry| layout.index(entry[0]) - (band << bits));
            starts.fill(0);
            pieces.clone().flatten().for_each(|entry| starts[cell(entry)] += 1);
            // Each cell is filled from its end, which leaves its start behind.
            let mut end = first as u32;
            for start in starts.iter_mut() {
                end += *start;
                *start = end;
            }
            for entry in pieces.flatten() {
                let start = &mut starts[cell(entry)];
                *start -= 1;
                sorted[*start as usize - first] = *entry;
            }

            let mut widest = Float32::ZERO;
            for (index, walker) in walkers.iter_mut().enumerate() {
                if let Some(&[_, later]) = sorted.get(index + LOOK_AHEAD) {
                    prefetch(&agents.strides[later as usize]);
                    prefetch(&agents.profiles[later as usize]);
                }
                let slot = sorted[index][1] as usize;
                *walker = Walker::new(
                    &agents.strides[slot],
                    &agents.profiles[slot],
                    sorted[index],
                    pulse,
                );
                if let Some(region) = regions.get_mut(index) {
                    *region = Region::of(agents.strides[slot].position);
                }
                places[slot].store((first + index) as u32, Ordering::Relaxed);
                widest = widest.max(agents.profiles[slot].radius);
            }
            found.widest = widest;
        });
    }
}
