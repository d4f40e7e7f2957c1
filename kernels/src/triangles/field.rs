//! Height fields: checking one, storing it, and reading its cells.

use isostep_math::Float32;
use xxhash_rust::xxh3::Xxh3;

use super::exact::Corners;
use super::{REACH, summary};
use crate::target::{Refusal, Summary};

/// The coarse height of a sample that has none.
const HOLE: i32 = i32::MIN;
/// The smallest cell, in raw units: 0.1 mm, rounded down.
const SMALLEST_CELL: i64 = 104;
/// A block is `2^BLOCK_BITS` cells, or blocks of the level below, on a side.
pub(super) const BLOCK_BITS: usize = 2;

/// A grid of heights, around the middle of its bounding box.
///
/// Cell `i + (columns − 1) × k` is split from sample `(i + 1, k)` to `(i, k + 1)`. Its half at
/// `(i, k)` is triangle `2 × cell`, and the other is the next. A sample takes four and a half
/// bytes, and one more if the heights span over 4 km.
pub struct HeightField {
    /// Its size and hash.
    pub summary: Summary,
    /// How many cells there are along x and z.
    pub(super) cells: [usize; 2],
    /// A cell's size along x and z in raw units, and its inverse.
    pub(super) cell: [i64; 2],
    pub(super) per_cell: [Float32; 2],
    /// Heights in units of `2^shift` raw units, rounded down.
    coarse: Vec<i32>,
    pub(super) shift: u32,
    /// What the rounding left of each height. It is empty if `shift` is zero.
    remainders: Vec<u8>,
    /// The smallest blocks first. The last level has a single block.
    pub(super) levels: Vec<Level>,
}

/// The least and greatest coarse height in each block of one size.
pub(super) struct Level {
    pub counts: [usize; 2],
    pub ranges: Vec<[i32; 2]>,
}

impl HeightField {
    /// The most samples that a height field may have.
    pub const MOST_SAMPLES: usize = 1 << 27;

    /// Sample `i + columns × k` is at `(i × cell[0], height, k × cell[1])`, in raw units, with
    /// heights within 100 km of zero and cells of at least 0.1 mm. A triangle with a corner that
    /// has no height is a hole.
    pub fn new(columns: usize, heights: Vec<Option<i64>>, cell: [i64; 2]) -> Result<Self, Refusal> {
        let cells = check(columns, &heights, cell)?;
        let (mut low, mut high, mut hash) = (i64::MAX, i64::MIN, Xxh3::new());
        hash.update([columns as i64, cell[0], cell[1]].map(i64::to_le_bytes).as_flattened());
        for &height in &heights {
            hash.update(&height.unwrap_or(i64::MIN).to_le_bytes());
            if let Some(height) = height {
                (low, high) = (low.min(height), high.max(height));
            }
        }
        let far = [cells[0] as i64 * cell[0], high, cells[1] as i64 * cell[1]];
        let summary = summary([0, low, 0], far, hash.digest());
        let (middle, half) = (summary.centre.raw()[1], summary.half.raw()[1]);
        let shift = (64 - half.leading_zeros()).saturating_sub(31);
        let stored = heights.iter().map(|height| height.map(|height| height - middle));
        let remainder = |height: Option<i64>| (height.unwrap_or(0) & ((1 << shift) - 1)) as u8;
        let mut field = Self {
            summary,
            cells,
            cell,
            per_cell: cell.map(|size| Float32::ONE / Float32::from_i64(size)),
            coarse: stored.clone().map(|at| at.map_or(HOLE, |at| (at >> shift) as i32)).collect(),
            shift,
            remainders: if shift == 0 { Vec::new() } else { stored.map(remainder).collect() },
            levels: Vec::new(),
        };
        drop(heights);
        field.levels.push(Level::over(cells, |i, k| {
            let present = field.samples(i, k).into_iter().filter(|&height| height != HOLE);
            present.fold(Level::EMPTY, |[low, high], height| [low.min(height), high.max(height)])
        }));
        while let Some(below) = field.levels.last().filter(|level| level.ranges.len() > 1) {
            field.levels.push(Level::over(below.counts, |i, k| below.range(i, k)));
        }
        Ok(field)
    }

    /// The arguments of [`new`](Self::new).
    pub fn as_given(&self) -> (usize, Vec<Option<i64>>, [i64; 2]) {
        let middle = self.summary.centre.raw()[1];
        let heights = self.coarse.iter().enumerate().map(|(index, &coarse)| {
            let remainder = self.remainders.get(index).copied().unwrap_or(0);
            (coarse != HOLE)
                .then(|| (i64::from(coarse) << self.shift | i64::from(remainder)) + middle)
        });
        (self.cells[0] + 1, heights.collect(), self.cell)
    }

    /// The coarse heights at `(i, k)`, `(i + 1, k)`, `(i, k + 1)` and `(i + 1, k + 1)`.
    #[inline(always)]
    fn samples(&self, i: usize, k: usize) -> [i32; 4] {
        let columns = self.cells[0] + 1;
        let rows = &self.coarse[i + columns * k..][..columns + 2];
        [rows[0], rows[1], rows[columns], rows[columns + 1]]
    }

    /// Bounds on a cell's coarse heights.
    #[inline(always)]
    pub(super) fn range(&self, i: usize, k: usize) -> [i32; 2] {
        let [a, b, c, d] = self.samples(i, k);
        [a.min(b).min(c.min(d)), a.max(b).max(c.max(d))]
    }

    /// Calls `found` with the number and corners of each half of a cell that is not a hole. They
    /// run counter-clockwise from above.
    #[inline(always)]
    pub(super) fn halves(&self, i: usize, k: usize, mut found: impl FnMut(u32, &Corners)) {
        let samples = self.samples(i, k);
        if samples[1] == HOLE || samples[2] == HOLE {
            return;
        }
        let mut heights = samples.map(i64::from);
        if self.shift > 0 {
            let columns = self.cells[0] + 1;
            for (height, step) in heights.iter_mut().zip([0, 1, columns, columns + 1]) {
                let remainder = self.remainders[i + columns * k + step];
                *height = *height << self.shift | i64::from(remainder);
            }
        }
        let [middle_x, _, middle_z] = self.summary.centre.raw();
        let (x, z) = (i as i64 * self.cell[0] - middle_x, k as i64 * self.cell[1] - middle_z);
        let (far_x, far_z) = (x + self.cell[0], z + self.cell[1]);
        let (right, ahead) = ([far_x, heights[1], z], [x, heights[2], far_z]);
        let part = 2 * (i + self.cells[0] * k) as u32;
        if samples[0] != HOLE {
            found(part, &[[x, heights[0], z], ahead, right]);
        }
        if samples[3] != HOLE {
            found(part + 1, &[right, ahead, [far_x, heights[3], far_z]]);
        }
    }
}

impl Level {
    const EMPTY: [i32; 2] = [i32::MAX, i32::MIN];

    /// The level above a grid of `counts` things that have ranges.
    fn over(counts: [usize; 2], range: impl Fn(usize, usize) -> [i32; 2]) -> Self {
        let blocks = counts.map(|count| count.div_ceil(1 << BLOCK_BITS));
        let mut ranges = vec![Self::EMPTY; blocks[0] * blocks[1]];
        for k in 0..counts[1] {
            for i in 0..counts[0] {
                let block = &mut ranges[(i >> BLOCK_BITS) + blocks[0] * (k >> BLOCK_BITS)];
                let [low, high] = range(i, k);
                *block = [block[0].min(low), block[1].max(high)];
            }
        }
        Self { counts: blocks, ranges }
    }

    #[inline(always)]
    pub fn range(&self, i: usize, k: usize) -> [i32; 2] {
        self.ranges[i + self.counts[0] * k]
    }
}

/// The number of cells along x and z.
fn check(columns: usize, heights: &[Option<i64>], cell: [i64; 2]) -> Result<[usize; 2], Refusal> {
    let (count, most) = (heights.len(), HeightField::MOST_SAMPLES);
    let refuse = |reason: String| Err(Refusal::new("heights", reason));
    if count > most {
        return refuse(format!("must number at most {most}, not {count}"));
    }
    if columns < 2 || count / columns < 2 {
        return refuse("must have at least 2 rows of at least 2 samples".into());
    }
    if !count.is_multiple_of(columns) {
        return refuse(format!("must fill whole rows of {columns}, but there are {count}"));
    }
    let far = |height: &Option<i64>| height.is_some_and(|at| !(-REACH..=REACH).contains(&at));
    if let Some(index) = heights.iter().position(far) {
        let (row, column) = (index / columns, index % columns);
        return refuse(format!(
            "must lie within 100 km of zero, and the one in row {row}, column {column} does not"
        ));
    }
    let cells = [columns - 1, count / columns - 1];
    if cell.iter().any(|&size| size < SMALLEST_CELL) {
        return Err(Refusal::new("cell_size", "must be at least 0.1 mm each way"));
    }
    if (0..2).any(|axis| cell[axis].saturating_mul(cells[axis] as i64) > 2 * REACH) {
        return Err(Refusal::new("cell_size", "must keep the field within 100 km of its middle"));
    }
    let solid = |at: usize| {
        let has = |step: usize| heights[at + step].is_some();
        at % columns < cells[0] && has(1) && has(columns) && (has(0) || has(columns + 1))
    };
    if !(0..count - columns).any(solid) {
        return refuse("must leave at least one triangle that is not a hole".into());
    }
    Ok(cells)
}

impl std::fmt::Debug for HeightField {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("HeightField").field("cells", &self.cells).finish_non_exhaustive()
    }
}
