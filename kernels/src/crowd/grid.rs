//! A grid of cells that wraps around, in which agents are sorted row by row.
//!
//! A row is as tall as a usual agent sees and its cells are narrow, so the neighbours of a run of
//! agents are three more runs. The grid only proposes neighbours: its layout never shows in a
//! result, and a crowd that outgrows it or lies in distant parts merely shares cells.

use std::ops::Range;

use isostep_math::{Float32, Position};

use super::{Profile, Stride, Walker};
use crate::convert::raw_distance;

/// How many agents are looked at to choose a layout.
const SAMPLES: usize = 48;
/// The most cells for each agent.
const CELLS_PER_AGENT: usize = 3;

/// The shape of the grid. A cell is named by its row in the high half of a word and its column in
/// the low half.
#[derive(Clone, Copy, Debug, Default)]
pub struct Layout {
    corner: [i64; 2],
    /// A cell is `2^column_bits` raw units along x, and `row_size` along z.
    column_bits: u32,
    row_size: i64,
    /// How many cells a row has.
    pub columns: usize,
    /// How many rows there are.
    pub rows: usize,
}

impl Layout {
    /// One that suits a sample of one or more agents. `stretch` scales its cells.
    pub fn fit(strides: &[Stride], profiles: &[Profile], stretch: Float32) -> Self {
        let count = strides.len();
        let (mut low, mut high, mut sights) = ([i64::MAX; 2], [i64::MIN; 2], [0; SAMPLES]);
        for (sample, sight) in (0u64..).zip(&mut sights) {
            // Strides by the golden ratio do not fall in step with agents added in a pattern.
            let slot = ((sample * 0x9e37_79b9 % (1 << 32) * count as u64) >> 32) as usize;
            let [x, _, z] = strides[slot].position.raw();
            (low, high) = ([low[0].min(x), low[1].min(z)], [high[0].max(x), high[1].max(z)]);
            *sight = raw_distance(profiles[slot].sight() * stretch);
        }
        // A little over, so that the margin of a search does not take in two more rows.
        let sight = *sights.select_nth_unstable(SAMPLES * 7 / 8).1;
        let row_size = sight + sight / 64 + 4096;
        let column_bits = (row_size / 3).ilog2();
        let pad = |axis: usize| (high[axis] - low[axis]) / 16 + row_size;
        let span = |axis: usize| high[axis] - low[axis] + 2 * pad(axis);
        let mut columns = (span(0) >> column_bits).min(0xffff) as usize;
        let mut rows = (span(1) / row_size).min(0xffff) as usize;
        while columns * rows > CELLS_PER_AGENT * count + 64 {
            if columns > 4 * rows {
                columns -= columns.div_ceil(8);
            } else {
                rows -= rows.div_ceil(8);
            }
        }
        Self { corner: [low[0] - pad(0), low[1] - pad(1)], column_bits, row_size, columns, rows }
    }

    /// The cell that holds a position.
    #[inline]
    pub fn cell(&self, position: Position) -> u32 {
        let [x, _, z] = position.raw();
        let wrap = |index: i64, count: usize| {
            (if (index as u64) < count as u64 { index } else { index.rem_euclid(count as i64) })
                as u32
        };
        let row = wrap((z - self.corner[1]).div_euclid(self.row_size), self.rows);
        row << 16 | wrap((x - self.corner[0]) >> self.column_bits, self.columns)
    }

    /// A cell's place among all cells.
    #[inline]
    pub fn index(&self, cell: u32) -> usize {
        (cell >> 16) as usize * self.columns + (cell & 0xffff) as usize
    }
}

/// A cube of 1,024 m. Agents whose regions do not adjoin are no neighbours.
#[derive(Clone, Copy, Debug, Default)]
pub struct Region([i32; 3]);

impl Region {
    /// The one that holds a position.
    #[inline]
    pub fn of(position: Position) -> Self {
        Self(position.raw().map(|raw| (raw >> 30) as i32))
    }

    #[inline(always)]
    pub(super) fn adjoins(&self, other: &Self) -> bool {
        let near = |axis: usize| self.0[axis].abs_diff(other.0[axis]) <= 1;
        near(0) & near(1) & near(2)
    }
}

/// Agents sorted by cell.
#[derive(Clone, Copy)]
pub struct Grid<'a> {
    /// The cells.
    pub layout: Layout,
    /// Where each cell's agents start, and then their number.
    pub starts: &'a [u32],
    /// The agents.
    pub walkers: &'a [Walker],
    /// The largest radius among them.
    pub widest: Float32,
    /// Each one's region, if some are so far apart that a [`Walker`]'s coordinates cannot tell them
    /// from neighbours. Otherwise it is empty.
    pub regions: &'a [Region],
}

impl Grid<'_> {
    /// Lists runs that hold, once each, every agent within `reach` of the cells from `first` to
    /// `last`, which are in one row.
    #[inline]
    pub(super) fn around(
        &self,
        [first, last]: [u32; 2],
        reach: Float32,
        runs: &mut Vec<Range<u32>>,
    ) {
        let Layout { column_bits, row_size, columns, rows, .. } = self.layout;
        let (columns, rows) = (columns as i64, rows as i64);
        // The margin covers the rounding of a distance in floats.
        let reach = raw_distance(reach);
        let reach = reach + (reach >> 10) + 2;
        let across = if reach <= row_size { 1 } else { reach / row_size + 1 };
        let along = (reach >> column_bits) + 1;
        let span = |from: i64, to: i64, count: i64| match to - from {
            length if length >= count => (0, count),
            length => (if from < 0 { from + count } else { from }, length),
        };
        let (row, from, to) =
            (i64::from(first >> 16), i64::from(first & 0xffff), i64::from(last & 0xffff));
        let (top, height) = span(row - across, row + across + 1, rows);
        let (left, width) = span(from - along, to + along + 1, columns);
        runs.clear();
        for row in top..top + height {
            let base = columns * if row < rows { row } else { row - rows };
            let start = |column: i64| self.starts[(base + column) as usize];
            runs.push(start(left)..start(columns.min(left + width)));
            if left + width > columns {
                runs.push(start(0)..start(left + width - columns));
            }
        }
    }
}
