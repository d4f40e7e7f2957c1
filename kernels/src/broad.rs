//! Ways to find every overlapping pair among boxes, from nothing.

use crate::tree::CoarseBox;

/// How pairs are searched for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Every box against every other.
    BruteForce,
    /// Sorted along the axis of widest spread.
    SweepAndPrune,
    /// A k-d tree.
    KdTree,
    /// An eight-way tree of boxes.
    Tree,
}

/// Reusable working memory.
#[derive(Default)]
pub struct PairSearch {}

impl PairSearch {
    /// Calls `found` once with the indices of each pair of boxes that overlap, in no defined
    /// order. Empty boxes are in no pair.
    pub fn run(&mut self, _method: Method, _boxes: &[CoarseBox], _found: &mut dyn FnMut(u32, u32)) {
        todo!()
    }
}
