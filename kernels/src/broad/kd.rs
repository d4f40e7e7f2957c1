//! A k-d tree of boxes. Each node cuts space with a plane through the median centre, and boxes on
//! opposite sides of it are never compared.
//!
//! Those that touch the plane form a third subtree, which is cut only on the remaining axes. So no
//! box is stored twice, huge boxes gather near the root, and the depth is at most log₂ n + 3.

use super::{Entry, against_each, every_pair};
use crate::tree::CoarseBox;

/// Comparing this many boxes with each other costs about as much as one more cut.
const MOST_IN_LEAF: usize = 12;

#[derive(Default)]
pub struct KdTree {
    nodes: Vec<Node>,
}

#[derive(Clone, Copy)]
struct Node {
    bounds: CoarseBox,
    /// Where its entries start and end.
    span: [u32; 2],
    /// The nodes below, on and above the plane.
    children: Option<[u32; 3]>,
}

/// The child that has no boxes.
const VACANT: u32 = 0;

impl KdTree {
    pub fn run(&mut self, entries: &mut [Entry], found: &mut impl FnMut(u32, u32)) {
        self.nodes.clear();
        // No leaf is empty and every branch forks.
        self.nodes.reserve(2 * entries.len() + 1);
        self.nodes.push(Node { bounds: CoarseBox::EMPTY, span: [0; 2], children: None });
        self.build(entries, [0, entries.len()], [true; 3], found);
    }

    /// Adds the subtree of a span of entries, and reports the pairs within it.
    fn build(
        &mut self,
        entries: &mut [Entry],
        [start, end]: [usize; 2],
        free_axes: [bool; 3],
        found: &mut impl FnMut(u32, u32),
    ) -> u32 {
        let own = &mut entries[start..end];
        if own.is_empty() {
            return VACANT;
        }
        let (mut bounds, mut centres) = (CoarseBox::EMPTY, CoarseBox::EMPTY);
        for entry in own.iter() {
            for axis in 0..3 {
                bounds.min[axis] = bounds.min[axis].min(entry.bounds.min[axis]);
                bounds.max[axis] = bounds.max[axis].max(entry.bounds.max[axis]);
                centres.min[axis] = centres.min[axis].min(entry.centre(axis));
                centres.max[axis] = centres.max[axis].max(entry.centre(axis));
            }
        }
        let spread = |&axis: &usize| centres.max[axis].abs_diff(centres.min[axis]);
        let children = match (0..3).filter(|&axis| free_axes[axis]).max_by_key(spread) {
            Some(axis) if own.len() > MOST_IN_LEAF => {
                let [low, high] = cut(own, axis).map(|place| start + place);
                let mut remaining = free_axes;
                remaining[axis] = false;
                if high - low == end - start {
                    return self.build(entries, [start, end], remaining, found);
                }
                let below = self.build(entries, [start, low], free_axes, found);
                let on = self.build(entries, [low, high], remaining, found);
                let above = self.build(entries, [high, end], free_axes, found);
                for entry in &entries[low..high] {
                    self.query(entries, below, entry, found);
                    self.query(entries, above, entry, found);
                }
                Some([below, on, above])
            }
            // With no axis left, all the boxes share a point, and every comparison finds a pair.
            _ => {
                every_pair(own, found);
                None
            }
        };
        self.nodes.push(Node { bounds, span: [start as u32, end as u32], children });
        self.nodes.len() as u32 - 1
    }

    #[inline]
    fn query(&self, entries: &[Entry], node: u32, entry: &Entry, found: &mut impl FnMut(u32, u32)) {
        let Node { bounds, span: [start, end], children } = &self.nodes[node as usize];
        if !bounds.overlaps(&entry.bounds) {
            return;
        }
        match children {
            Some(children) => children.iter().for_each(|&c| self.query(entries, c, entry, found)),
            None => against_each(entry, &entries[*start as usize..*end as usize], found),
        }
    }
}

/// Orders entries as below, on and above the median plane, and returns where the middle run lies.
fn cut(entries: &mut [Entry], axis: usize) -> [usize; 2] {
    let middle = entries.len() / 2;
    let (lower, median, upper) = entries.select_nth_unstable_by_key(middle, |e| e.centre(axis));
    let plane = median.centre(axis);
    let below = partition(lower, |bounds| bounds.max[axis] < plane);
    [below, middle + 1 + partition(upper, |bounds| bounds.min[axis] <= plane)]
}

/// Moves the entries that pass to the front, and counts them.
fn partition(entries: &mut [Entry], passes: impl Fn(&CoarseBox) -> bool) -> usize {
    let mut count = 0;
    for position in 0..entries.len() {
        if passes(&entries[position].bounds) {
            entries.swap(count, position);
            count += 1;
        }
    }
    count
}
