//! Where every shape is now, for queries.
//!
//! The boxes lie in a stack of trees, with the largest at the bottom. A shape that moves a little
//! keeps its leaf. One that is new or has strayed joins a fresh tree on top, which also takes in the
//! trees beneath it that are not much larger (Bentley and Saxe's logarithmic method). So no tree
//! grows loose, and one change costs a few dozen leaves' rebuilding on average.

use isostep_math::{Aabb, Offset, Pose, Position};

use super::grove::{Grove, SMALL, take_alike};
use super::path::Path;

/// A tree is left alone if it has more than this many times the shapes of the one being built.
const GROWTH: usize = 8;
/// The most trees that one rebuild makes. Every query looks into each.
const MOST_PARTS: usize = 16;

/// Which leaf has a shape's box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Home {
    /// There is no shape.
    Vacant,
    /// It gets a leaf when the update ends.
    Arriving,
    Leaf {
        grove: u32,
        leaf: u32,
    },
}

/// Its columns are by slot. Updates use integers only, so they are right in any float mode.
#[derive(Default)]
pub(crate) struct Index {
    poses: Vec<Pose>,
    boxes: Vec<Aabb>,
    homes: Vec<Home>,
    groves: Vec<Grove>,
    arrivals: Vec<u32>,
}

impl Index {
    /// Takes the pose and box of each shape that changed, or nothing for one that is gone. A slot
    /// may come twice, with the same news.
    pub fn update(&mut self, changes: impl Iterator<Item = (u32, Option<(Pose, Aabb)>)>) {
        changes.for_each(|(slot, place)| self.change(slot, place));
        self.replant();
        self.groves.iter_mut().for_each(Grove::refit);
    }

    /// Takes the pose of a shape that may have moved. An [`update`](Self::update) must follow.
    #[inline]
    pub fn follow(&mut self, slot: u32, pose: Pose, bounds: impl FnOnce() -> Aabb) {
        if self.poses.get(slot as usize) != Some(&pose) {
            self.change(slot, Some((pose, bounds())));
        }
    }

    /// Visits exactly the shapes whose boxes overlap `bounds`, in no defined order.
    #[inline]
    pub fn overlapping(&self, bounds: &Aabb, mut visit: impl FnMut(u32)) {
        for grove in &self.groves {
            grove.overlapping(bounds, |slot| {
                if self.boxes[slot as usize].overlaps(bounds) {
                    visit(slot);
                }
            });
        }
    }

    /// The pose of a shape's stored frame and its box, unless the slot is empty.
    pub fn place(&self, slot: u32) -> Option<(Pose, Aabb)> {
        let slot = slot as usize;
        (*self.homes.get(slot)? != Home::Vacant).then(|| (self.poses[slot], self.boxes[slot]))
    }

    /// The pose of a shape that a search has visited.
    #[inline]
    pub fn pose(&self, slot: u32) -> &Pose {
        &self.poses[slot as usize]
    }

    /// Visits at least the shapes that a box with half extents `grow` touches along `path`, roughly
    /// the nearest first. `visit` returns the raw distance beyond which nothing more is wanted, or a
    /// negative one to stop.
    #[inline]
    pub(super) fn along(&self, path: &Path, grow: Offset, mut visit: impl FnMut(u32) -> i64) {
        let mut limit = path.length;
        for grove in &self.groves {
            grove.along(path, grow, &mut limit, &mut visit);
        }
    }

    /// As [`along`](Self::along), for the shapes within a raw distance of a point.
    #[inline]
    pub(super) fn around(
        &self,
        point: Position,
        mut limit: i64,
        mut visit: impl FnMut(u32) -> i64,
    ) {
        for grove in &self.groves {
            grove.around(point, &mut limit, &mut visit);
        }
    }

    #[inline]
    fn change(&mut self, slot: u32, place: Option<(Pose, Aabb)>) {
        let index = slot as usize;
        if index >= self.homes.len() {
            self.poses.resize(index + 1, Pose::IDENTITY);
            self.boxes.resize(index + 1, Aabb::default());
            self.homes.resize(index + 1, Home::Vacant);
        }
        if let Some(place) = place {
            (self.poses[index], self.boxes[index]) = place;
        }
        match self.homes[index] {
            Home::Vacant => {}
            Home::Arriving => return,
            Home::Leaf { grove, leaf } => {
                let grove = &mut self.groves[grove as usize];
                if place.is_some_and(|(_, bounds)| grove.keep(leaf, &bounds)) {
                    return;
                }
                grove.remove(leaf);
            }
        }
        self.homes[index] = if place.is_some() { Home::Arriving } else { Home::Vacant };
        self.arrivals.extend(place.map(|_| slot));
    }

    /// Builds trees for the arrivals, and anew for those that have lost half their shapes.
    fn replant(&mut self) {
        let sound = self.groves.iter().take_while(|grove| !grove.is_sparse()).count();
        while let Some(top) = self.groves.last() {
            let (grove, gathered) = (self.groves.len() - 1, self.arrivals.len());
            if grove < sound && (gathered == 0 || top.count() > SMALL.max(GROWTH * gathered)) {
                break;
            }
            let still_here = |&(leaf, slot): &(u32, u32)| {
                self.homes[slot as usize] == Home::Leaf { grove: grove as u32, leaf }
            };
            self.arrivals.extend(top.leaves().filter(still_here).map(|(_, slot)| slot));
            self.groves.pop();
        }

        let (mut rest, mut parts) = (&mut self.arrivals[..], 1);
        while !rest.is_empty() {
            let count = if parts < MOST_PARTS { take_alike(rest, &self.boxes) } else { rest.len() };
            let (slots, others) = rest.split_at_mut(count);
            let grove = Grove::new(slots, &self.boxes);
            for (leaf, slot) in grove.leaves() {
                self.homes[slot as usize] = Home::Leaf { grove: self.groves.len() as u32, leaf };
            }
            self.groves.push(grove);
            (rest, parts) = (others, parts + 1);
        }
        self.arrivals.clear();
    }
}

#[cfg(test)]
mod tests {
    use isostep_math::{Direction, Random};

    use super::*;

    const METRE: i64 = 1 << 20;

    fn cube(slot: u32, centre: [i64; 3], half: i64) -> (u32, Option<(Pose, Aabb)>) {
        let position = Position::from_raw(centre);
        let bounds = Aabb::around(position, Offset::from_raw([half; 3]));
        (slot, Some((Pose { position, ..Pose::IDENTITY }, bounds)))
    }

    /// Cubes of 1 m, 2 m apart, in layers of 32 by 32.
    fn cell(slot: u32, corner: i64) -> [i64; 3] {
        [slot % 32, slot / 32 % 32, slot / 1024].map(|part| corner + 2 * METRE * i64::from(part))
    }

    fn visits_around(index: &Index, centre: [i64; 3]) -> Vec<u32> {
        let mut visited = Vec::new();
        index.around(Position::from_raw(centre), 0, |slot| {
            visited.push(slot);
            0
        });
        visited
    }

    #[test]
    fn single_teleports_leave_the_large_tree_alone_and_the_trees_few() {
        let (mut index, mut random) = (Index::default(), Random::new(1));
        index.update((0..20_000).map(|slot| cube(slot, cell(slot, 0), METRE / 2)));
        let mut rebuilt = 0;
        for turn in 0..1500 {
            let (slot, centre) = (random.below(20_000), cell(turn, 500 * METRE));
            index.update([cube(slot, centre, METRE / 2)].into_iter());
            assert_eq!(visits_around(&index, centre), [slot]);
            assert!(index.groves.len() <= 4 && index.groves[0].leaves().count() == 20_000);
            rebuilt += index.groves.last().map_or(0, Grove::count);
        }
        assert!(rebuilt < 1500 * 50, "{rebuilt}");
    }

    #[test]
    fn small_moves_rebuild_nothing_and_removals_free_the_trees() {
        let mut index = Index::default();
        index.update((0..4096).map(|slot| cube(slot, cell(slot, 0), METRE / 2)));
        let anchor = index.groves[0].anchor();
        index.update((0..4096).map(|slot| cube(slot, cell(slot, METRE * 3 / 4), METRE / 2)));
        assert_eq!((index.groves.len(), index.groves[0].anchor()), (1, anchor));
        assert_eq!(visits_around(&index, cell(77, METRE)), [77]);

        index.update((1..4096).map(|slot| (slot, None)));
        assert_eq!(index.groves[0].leaves().collect::<Vec<_>>(), [(0, 0)]);
        index.update([(0, None)].into_iter());
        assert!(index.groves.is_empty() && index.place(0).is_none());
    }

    #[test]
    fn crowds_at_both_ends_of_the_world_are_culled_as_finely_as_one() {
        let (mut index, end) = (Index::default(), 7_999_000_000 * METRE);
        let centre = |slot: u32| cell(slot / 2, if slot.is_multiple_of(2) { end } else { -end });
        let stray = cube(4096, [0; 3], 100_000 * METRE);
        index.update((0..4096).map(|slot| cube(slot, centre(slot), METRE / 2)).chain([stray]));
        for slot in 0..4096 {
            assert_eq!(visits_around(&index, centre(slot)), [slot]);
        }

        let [_, y, z] = centre(0);
        let path = Path::new(Position::from_raw([-end, y, z]), Direction::X, 3 * end);
        let mut visited = Vec::new();
        index.along(&path, Offset::ZERO, |slot| {
            visited.push(slot);
            path.length
        });
        visited.sort_unstable();
        assert_eq!(visited, (0..64).step_by(2).collect::<Vec<_>>());
    }
}
