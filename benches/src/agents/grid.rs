//! Points in the plane, sorted into square cells by counting.

use std::ops::Range;

use glam::DVec2;

#[derive(Default)]
pub(super) struct Grid {
    corner: DVec2,
    per_cell: f64,
    columns: usize,
    /// Where each cell's points start in `order`.
    starts: Vec<u32>,
    /// The points' indices, cell by cell.
    pub order: Vec<u32>,
}

impl Grid {
    /// For one or more finite points. It leaves an empty cell on every side.
    pub fn sort(&mut self, points: impl ExactSizeIterator<Item = DVec2> + Clone, cell: f64) {
        let ends = (DVec2::MAX, DVec2::MIN);
        let (low, high) = points.clone().fold(ends, |(low, high), at| (low.min(at), high.max(at)));
        (self.corner, self.per_cell) = (low - 1.5 * cell, cell.recip());
        let [columns, rows] = self.cell(high).map(|last| last + 2);
        self.columns = columns;
        self.starts.clear();
        self.starts.resize(columns * rows + 2, 0);
        self.order.resize(points.len(), 0);
        for point in points.clone() {
            let index = self.index(point);
            self.starts[index + 2] += 1;
        }
        (1..self.starts.len()).for_each(|index| self.starts[index] += self.starts[index - 1]);
        for (number, point) in (0..).zip(points) {
            let index = self.index(point) + 1;
            self.order[self.starts[index] as usize] = number;
            self.starts[index] += 1;
        }
    }

    fn cell(&self, point: DVec2) -> [usize; 2] {
        ((point - self.corner) * self.per_cell).to_array().map(|at| at as u32 as usize)
    }

    fn index(&self, point: DVec2) -> usize {
        let [column, row] = self.cell(point);
        row * self.columns + column
    }

    /// Runs of `order` that hold every point within a cell's width of one that was sorted.
    pub fn around(&self, point: DVec2) -> [Range<usize>; 3] {
        let index = self.index(point);
        [index - self.columns, index, index + self.columns]
            .map(|middle| self.starts[middle - 1] as usize..self.starts[middle + 2] as usize)
    }
}
