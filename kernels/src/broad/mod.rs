//! Ways to find every overlapping pair among boxes, from nothing. All find the same pairs.

mod kd;
mod sweep;

use self::kd::KdTree;
use self::sweep::Sweep;
use crate::tree::{CoarseBox, Tree};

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

/// A box that is not empty, and its index.
#[derive(Clone, Copy)]
struct Entry {
    bounds: CoarseBox,
    index: u32,
}

impl Entry {
    #[inline]
    fn centre(&self, axis: usize) -> i32 {
        self.bounds.min[axis].midpoint(self.bounds.max[axis])
    }
}

/// Reusable working memory.
#[derive(Default)]
pub struct PairSearch {
    entries: Vec<Entry>,
    sweep: Sweep,
    kd: KdTree,
    items: Vec<u32>,
    tree: Tree,
}

impl PairSearch {
    /// Calls `found` once with the indices of each pair of boxes that overlap, the lower first, in
    /// no defined order. Empty boxes are in no pair. It allocates only when it has more boxes that
    /// are not empty than the method has had before.
    pub fn run(&mut self, method: Method, boxes: &[CoarseBox], found: &mut dyn FnMut(u32, u32)) {
        let Self { entries, sweep, kd, items, tree } = self;
        let all = boxes.iter().zip(0..).map(|(&bounds, index)| Entry { bounds, index });
        entries.clear();
        entries.extend(all.filter(|Entry { bounds, .. }| bounds.overlaps(bounds)));
        let mut in_order = |a: u32, b: u32| found(a.min(b), a.max(b));
        match method {
            Method::BruteForce => every_pair(entries, &mut in_order),
            Method::SweepAndPrune => sweep.run(entries, &mut in_order),
            Method::KdTree => kd.run(entries, &mut in_order),
            Method::Tree => {
                items.clear();
                items.extend(entries.iter().map(|entry| entry.index));
                tree.rebuild(items, |item| boxes[item as usize]);
                // In leaf order, so that each query finds the nodes of the last one in the cache.
                for item in tree.items() {
                    tree.query(&boxes[item as usize], |other| {
                        if item < other {
                            found(item, other);
                        }
                    });
                }
            }
        }
    }
}

#[inline]
fn every_pair(entries: &[Entry], found: &mut impl FnMut(u32, u32)) {
    for (position, entry) in entries.iter().enumerate() {
        against_each(entry, &entries[position + 1..], found);
    }
}

#[inline]
fn against_each(entry: &Entry, others: &[Entry], found: &mut impl FnMut(u32, u32)) {
    for other in others.iter().filter(|other| entry.bounds.overlaps(&other.bounds)) {
        found(entry.index, other.index);
    }
}
