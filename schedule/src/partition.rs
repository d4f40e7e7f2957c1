//! Even, contiguous ranges that cover a length exactly once.

use std::ops::Range;

/// A cut of `0..len` into ranges whose lengths differ by at most one, the longer ones first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Partition {
    count: usize,
    shorter_len: usize,
    longer_count: usize,
}

impl Partition {
    /// Cuts `0..len` into exactly `count` ranges. The last are empty if `count` exceeds `len`.
    ///
    /// # Panics
    /// If `count` is 0 and `len` is not.
    #[inline]
    pub fn even(len: usize, count: usize) -> Self {
        if count == 0 {
            assert!(len == 0, "{len} items cannot be cut into no ranges");
            return Self::default();
        }
        Self { count, shorter_len: len / count, longer_count: len % count }
    }

    /// The number of ranges.
    #[inline]
    pub fn count(&self) -> usize {
        self.count
    }

    /// Range `index`.
    ///
    /// # Panics
    /// If there is no such range.
    #[inline]
    pub fn range(&self, index: usize) -> Range<usize> {
        assert!(index < self.count, "range {index} of a partition of {}", self.count);
        self.boundary(index)..self.boundary(index + 1)
    }

    /// Range `index` times `scale`, cut off at `limit`. Distinct indices give disjoint ranges for
    /// any `scale`.
    #[inline]
    pub(crate) fn scaled_range(&self, index: usize, scale: usize, limit: usize) -> Range<usize> {
        let range = self.range(index);
        range.start.saturating_mul(scale).min(limit)..range.end.saturating_mul(scale).min(limit)
    }

    #[inline]
    pub(crate) fn item_count(&self) -> usize {
        self.boundary(self.count)
    }

    #[inline]
    fn boundary(&self, index: usize) -> usize {
        index * self.shorter_len + index.min(self.longer_count)
    }
}
