//! An eight-way tree of coarse boxes with no pointers: node `i`'s children are `8i..8i + 8` of the
//! level below. Leaves can move or vanish in place; adding one takes a rebuild, unless one nearby has vanished.

mod search;

use bytemuck::{Pod, Zeroable, cast};
use wide::i32x8;

/// The children of a node. Each aligned run of this many leaves shares one.
pub const FAN: usize = 8;
/// Enough levels for 2^32 leaves.
const DEPTH: usize = 11;

/// A box in coarse integer coordinates, closed on every side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CoarseBox {
    /// The lowest corner.
    pub min: [i32; 3],
    /// The highest corner.
    pub max: [i32; 3],
}

impl CoarseBox {
    /// Overlaps nothing whose coordinates are within [`LIMIT`](Self::LIMIT).
    pub const EMPTY: Self = Self { min: [i32::MAX; 3], max: [i32::MIN; 3] };
    /// The largest coordinate of a box that is not empty.
    pub const LIMIT: i32 = i32::MAX - 1;

    /// Whether the two share a point.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (0..3).fold(true, |all, i| {
            all & (self.min[i] <= other.max[i]) & (other.min[i] <= self.max[i])
        })
    }

    /// Whether `other` lies wholly inside.
    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        (0..3).fold(true, |all, i| {
            all & (self.min[i] <= other.min[i]) & (other.max[i] <= self.max[i])
        })
    }
}

impl Default for CoarseBox {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// The boxes of a node's children.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Node {
    min: [[i32; FAN]; 3],
    max: [[i32; FAN]; 3],
}

impl Node {
    const EMPTY: Self = Self { min: [[i32::MAX; FAN]; 3], max: [[i32::MIN; FAN]; 3] };

    /// The node whose children have these boxes, of which there are at most [`FAN`].
    #[inline]
    fn over(boxes: impl Iterator<Item = CoarseBox>) -> Self {
        let mut node = Self::EMPTY;
        boxes.enumerate().for_each(|(child, bounds)| node.set(child, &bounds));
        node
    }

    /// Node `index` of the lowest level, for leaves that are in order.
    #[inline]
    pub fn lowest(index: usize, leaves: &[Leaf], bounds: impl Fn(u32) -> CoarseBox) -> Self {
        Self::over(leaves[index * FAN..].iter().take(FAN).map(|leaf| bounds(leaf.item)))
    }

    /// Node `index` of the level above `below`.
    #[inline]
    pub fn above(index: usize, below: &[Self]) -> Self {
        Self::over(below[index * FAN..].iter().take(FAN).map(Self::union))
    }

    #[inline]
    fn set(&mut self, child: usize, bounds: &CoarseBox) {
        for axis in 0..3 {
            self.min[axis][child] = bounds.min[axis];
            self.max[axis][child] = bounds.max[axis];
        }
    }

    #[inline]
    fn union(&self) -> CoarseBox {
        CoarseBox {
            min: self.min.map(|lanes| i32x8::from_array(lanes).reduce_min()),
            max: self.max.map(|lanes| i32x8::from_array(lanes).reduce_max()),
        }
    }

    /// A bit for each child that overlaps the box from `min` to `max`.
    #[inline(always)]
    fn hits(&self, min: &[i32x8; 3], max: &[i32x8; 3]) -> u32 {
        let mut apart = i32x8::ZERO;
        for axis in 0..3 {
            apart |= cast::<_, i32x8>(self.min[axis]).simd_gt(max[axis]);
            apart |= min[axis].simd_gt(cast::<_, i32x8>(self.max[axis]));
        }
        !apart.to_bitmask() & 0xff
    }
}

/// An item and the centre by which it is placed.
#[derive(Clone, Copy)]
pub struct Leaf {
    centre: [i32; 3],
    item: u32,
}

impl Leaf {
    /// For an item with this box.
    #[inline]
    pub fn new(item: u32, CoarseBox { min, max }: CoarseBox) -> Self {
        Self { centre: std::array::from_fn(|axis| min[axis].midpoint(max[axis])), item }
    }
}

/// The tree. Its shape affects only speed: a query reports exactly the leaves that overlap.
#[derive(Default)]
pub struct Tree {
    /// All levels, the lowest first and the root last.
    nodes: Vec<Node>,
    level_starts: Vec<usize>,
    leaves: Vec<Leaf>,
    /// Nodes of one level whose entry in their parent is out of date, and a flag for each node.
    stale: Vec<u32>,
    is_stale: Vec<bool>,
}

reusing_clone!(Tree { nodes, level_starts, leaves, stale, is_stale });

impl Tree {
    /// The number of leaves, vanished ones included.
    pub fn len(&self) -> usize {
        self.leaves.len()
    }

    /// Whether there are no leaves.
    pub fn is_empty(&self) -> bool {
        self.leaves.is_empty()
    }

    /// The item of each leaf, in leaf order.
    pub fn items(&self) -> impl Iterator<Item = u32> {
        self.leaves.iter().map(|leaf| leaf.item)
    }

    /// The box around each run of [`FAN`] leaves, in leaf order.
    pub fn lowest_nodes(&self) -> impl Iterator<Item = CoarseBox> {
        self.nodes[..self.leaves.len().div_ceil(FAN)].iter().map(Node::union)
    }

    /// Replaces the contents by `items`, whose boxes `bounds` gives.
    pub fn rebuild(&mut self, items: &[u32], bounds: impl Fn(u32) -> CoarseBox) {
        self.rebuild_by(items.len(), |leaves, nodes| {
            leaves.extend(items.iter().map(|&item| Leaf::new(item, bounds(item))));
            arrange(leaves);
            nodes
                .extend((0..items.len().div_ceil(FAN)).map(|at| Node::lowest(at, leaves, &bounds)));
        });
    }

    /// As [`rebuild`](Self::rebuild), for a caller who shares out the work. `fill` makes `count`
    /// leaves, puts them in order by [`halve`] and [`arrange`], and makes the [lowest](Node::lowest) nodes.
    pub fn rebuild_by(&mut self, count: usize, fill: impl FnOnce(&mut Vec<Leaf>, &mut Vec<Node>)) {
        self.leaves.clear();
        self.nodes.clear();
        self.nodes.reserve(
            count / (FAN - 1) + count.checked_ilog(FAN).map_or(0, |levels| levels as usize + 1),
        );
        fill(&mut self.leaves, &mut self.nodes);
        assert_eq!([self.leaves.len(), self.nodes.len()], [count, count.div_ceil(FAN)]);

        self.level_starts.clear();
        let mut level = 0..self.nodes.len();
        self.level_starts.extend((count > 0).then_some(0));
        while level.len() > 1 {
            for index in 0..level.len().div_ceil(FAN) {
                self.nodes.push(Node::above(index, &self.nodes[level.clone()]));
            }
            level = level.end..self.nodes.len();
            self.level_starts.push(level.start);
        }
        self.stale.clear();
        self.stale.reserve(self.nodes.len() + 1);
        self.is_stale.clear();
        self.is_stale.resize(self.nodes.len(), false);
    }

    /// Gives a leaf another box. Call [`refit`](Self::refit) before the next query.
    #[inline]
    pub fn set(&mut self, leaf: usize, bounds: &CoarseBox) {
        self.nodes[leaf / FAN].set(leaf % FAN, bounds);
        self.touch(leaf);
    }

    /// The memory of the boxes, for threads that move leaves at once. They write what
    /// [`leaf_words`] says, and then each leaf needs a [`touch`](Self::touch), or the tree a
    /// [`refit_all`](Self::refit_all).
    pub fn words(&mut self) -> &mut [u32] {
        bytemuck::cast_slice_mut(&mut self.nodes)
    }

    /// Notes that a leaf has another box.
    #[inline]
    pub fn touch(&mut self, leaf: usize) {
        let node = leaf / FAN;
        // With no branch, which would often be guessed wrong.
        let known = std::mem::replace(&mut self.is_stale[node], true);
        self.stale.push(node as u32);
        self.stale.truncate(self.stale.len() - usize::from(known));
    }

    /// Gives an item a vanished leaf whose node overlapped `bounds` at the last refit, if there is
    /// one, and returns that leaf.
    pub fn adopt(&mut self, item: u32, bounds: &CoarseBox) -> Option<usize> {
        // With one level, nothing tells where the vanished leaves were.
        let top = self.level_starts.len().checked_sub(1).filter(|&top| top > 0)?;
        let leaf =
            self.vacancy((top, 0), &bounds.min.map(i32x8::splat), &bounds.max.map(i32x8::splat))?;
        self.leaves[leaf] = Leaf::new(item, *bounds);
        self.set(leaf, bounds);
        Some(leaf)
    }

    fn vacancy(
        &self,
        (level, index): (usize, usize),
        min: &[i32x8; 3],
        max: &[i32x8; 3],
    ) -> Option<usize> {
        let (node, first) = (&self.nodes[self.level_starts[level] + index], index * FAN);
        if level == 0 {
            let vanished = |leaf: &usize| node.min[0][leaf % FAN] > node.max[0][leaf % FAN];
            return (first..self.len().min(first + FAN)).find(vanished);
        }
        let hits = node.hits(min, max);
        let mut children = (0..FAN).filter(|child| hits >> child & 1 != 0);
        children.find_map(|child| self.vacancy((level - 1, first + child), min, max))
    }

    /// Brings every node up to date, whichever leaves changed. `fill` takes a level and the one
    /// [above](Node::above) it.
    pub fn refit_all(&mut self, mut fill: impl FnMut(&[Node], &mut [Node])) {
        for starts in self.level_starts.windows(2) {
            let (below, rest) = self.nodes[starts[0]..].split_at_mut(starts[1] - starts[0]);
            fill(below, &mut rest[..below.len().div_ceil(FAN)]);
        }
        self.stale.drain(..).for_each(|node| self.is_stale[node as usize] = false);
    }

    /// Brings the ancestors of changed leaves up to date.
    pub fn refit(&mut self) {
        for (level, &start) in self.level_starts.iter().enumerate() {
            let mut parents = 0;
            for position in 0..self.stale.len() {
                let index = self.stale[position] as usize;
                self.is_stale[start + index] = false;
                let Some(&above) = self.level_starts.get(level + 1) else { continue };
                let bounds = self.nodes[start + index].union();
                self.nodes[above + index / FAN].set(index % FAN, &bounds);
                if !std::mem::replace(&mut self.is_stale[above + index / FAN], true) {
                    self.stale[parents] = (index / FAN) as u32;
                    parents += 1;
                }
            }
            self.stale.truncate(parents);
        }
    }

    /// Calls `found` with every item whose box overlaps `bounds`, and returns the nodes visited.
    #[inline]
    pub fn query(&self, bounds: &CoarseBox, mut found: impl FnMut(u32)) -> usize {
        let Some(root) = self.nodes.last() else { return 0 };
        let (min, max) = (bounds.min.map(i32x8::splat), bounds.max.map(i32x8::splat));
        let top = self.level_starts.len() - 1;
        let mut waiting = [0_u32; DEPTH];
        let (mut level, mut index, mut visits) = (top, 0, 1);
        let mut hits = root.hits(&min, &max);
        loop {
            while hits == 0 {
                if level == top {
                    return visits;
                }
                level += 1;
                index /= FAN;
                hits = waiting[level];
            }
            let child = index * FAN + hits.trailing_zeros() as usize;
            hits &= hits - 1;
            if level == 0 {
                found(self.leaves[child].item);
            } else {
                waiting[level] = hits;
                level -= 1;
                index = child;
                visits += 1;
                hits = self.nodes[self.level_starts[level] + child].hits(&min, &max);
            }
        }
    }
}

impl std::fmt::Debug for Tree {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Tree").field("leaves", &self.len()).finish_non_exhaustive()
    }
}

/// The positions in [`Tree::words`] and the values that give a leaf this box.
#[inline]
pub fn leaf_words(leaf: usize, &CoarseBox { min, max }: &CoarseBox) -> [(usize, u32); 6] {
    let first = leaf / FAN * (size_of::<Node>() / size_of::<u32>()) + leaf % FAN;
    std::array::from_fn(|row| (first + row * FAN, [min, max].as_flattened()[row] as u32))
}

/// Orders leaves so that every aligned run of a power of eight is compact.
pub fn arrange(leaves: &mut [Leaf]) {
    if leaves.len() > FAN {
        let middle = halve(leaves);
        let (first, second) = leaves.split_at_mut(middle);
        arrange(first);
        arrange(second);
    }
}

/// Parts more than [`FAN`] leaves along the axis of widest spread, at a boundary between whole
/// subtrees, and returns that boundary.
pub fn halve(leaves: &mut [Leaf]) -> usize {
    let subtree = FAN.pow((leaves.len() - 1).ilog(FAN));
    let middle = leaves.len().div_ceil(subtree).div_ceil(2) * subtree;
    let (mut low, mut high) = ([i32::MAX; 3], [i32::MIN; 3]);
    for leaf in leaves.iter() {
        for axis in 0..3 {
            low[axis] = low[axis].min(leaf.centre[axis]);
            high[axis] = high[axis].max(leaf.centre[axis]);
        }
    }
    let axis = (0..3).max_by_key(|&axis| high[axis].abs_diff(low[axis])).unwrap_or(0);
    leaves.select_nth_unstable_by_key(middle, |leaf| leaf.centre[axis]);
    middle
}
