//! Each shape's box in the broad phase.
//!
//! The swept box is defined by the rules and decides which pairs a frame has. The loose box around
//! it is a cache: only a shape that leaves its loose box searches for new neighbours.

use isostep_kernels::convert::float;
use isostep_kernels::reusing_clone;
use isostep_kernels::tree::CoarseBox;
use isostep_math::lanes::{Float32x4, Lanes, Vec3};
use isostep_math::{Aabb, Float32, Position};

use isostep_schedule::{Outputs, Tasks};

use super::Collider;
use super::forest::{Forest, Leaves, Place};

/// A coarse unit is 2^12 raw units, about 4 mm.
const COARSE_BITS: u32 = 12;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Proxy {
    pub swept: Aabb,
    pub(super) loose: CoarseBox,
    pub(super) place: Place,
    /// Which forest it is in.
    pub(super) fixed: bool,
    /// Its body is awake, or the caller has just changed it. A pair needs one active shape.
    pub(super) active: bool,
    /// The last [round](Proxies::round) in which it searched for neighbours.
    pub(super) searched_in: u32,
    /// A copy of the collider's mark, to spare a second memory access for every pair.
    pub(super) edited: bool,
}

/// A shape that must search for neighbours.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Move {
    slot: u32,
    /// Its forest and its place there, until now.
    from: (bool, Place),
    to: Destination,
}

#[derive(Clone, Copy, Debug)]
enum Destination {
    /// Its leaf is to get its loose box.
    Nearby,
    /// Its new loose box does not even touch its old one, so it needs a new leaf.
    Forest { fixed: bool },
}

/// The moves that one task made.
#[derive(Default)]
pub(crate) struct Moves {
    /// The slots and leaves of those that it could carry out itself.
    stored: Vec<[u32; 2]>,
    others: Vec<Move>,
}

impl Moves {
    pub fn clear(&mut self) {
        self.stored.clear();
        self.others.clear();
    }

    /// `leaves` are those of the shapes that can move.
    #[inline]
    pub fn push(&mut self, moved: Move, proxy: &Proxy, leaves: Leaves<'_>) {
        if let (Destination::Nearby, (false, Place::Main(leaf))) = (moved.to, moved.from) {
            leaves.set(leaf, &proxy.loose);
            self.stored.push([moved.slot, leaf]);
        } else {
            self.others.push(moved);
        }
    }
}

/// Coarse coordinates wrap around every 8,389 km, so they are as fine everywhere. Shapes that far
/// apart may then seem to be neighbours, which the swept boxes put right. A box that lies across
/// the seam covers its whole axis.
#[inline(always)]
pub(crate) fn coarse(swept: &Aabb) -> CoarseBox {
    const HALF_TURN: i32 = 1 << 30;
    let wrap = |corner: Position| corner.raw().map(|raw| ((raw >> COARSE_BITS) as i32) << 1 >> 1);
    let mut bounds = CoarseBox { min: wrap(swept.min), max: wrap(swept.max) };
    for axis in 0..3 {
        if bounds.min[axis] > bounds.max[axis] {
            (bounds.min[axis], bounds.max[axis]) = (-HALF_TURN, HALF_TURN);
        }
    }
    bounds
}

impl Proxy {
    /// Takes this frame's swept box. `travel` is the expected displacement, and `slack` scales the
    /// room left for later frames. `searched` is its entry in [`Proxies::searched`].
    #[inline(always)]
    pub fn update(
        &mut self,
        (slot, collider): (u32, &Collider),
        (swept, travel): (Aabb, Vec3),
        (awake, slack): (bool, Float32),
        (round, searched): (u32, &mut CoarseBox),
    ) -> Option<Move> {
        /// The frames of travel for which a loose box leaves room.
        const LOOK_AHEAD: Float32 = float(8.0);
        /// The room on every side, in metres.
        const ROOM: Float32 = float(0.04);
        const CELLS_PER_METRE: Float32 = float(256.0);
        let active = awake || collider.edited;
        let roused = active && !self.active;
        (self.swept, self.active, self.edited) = (swept, active, collider.edited);

        let tight = coarse(&swept);
        let room = if awake { ROOM.min(collider.inner_radius) } else { Float32::ZERO };
        let most = collider.outer_radius.min(float(10.0));
        // A box that was left for a fast shape would go on collecting pairs after it stopped.
        let spare = (0..3).map(|i| {
            self.loose.max[i]
                .abs_diff(self.loose.min[i])
                .wrapping_sub(tight.max[i].abs_diff(tight.min[i]))
        });
        let oversized = || {
            Float32::from_i64(spare.max().unwrap_or(0).into())
                > (most + room) * (CELLS_PER_METRE * float(12.0))
        };
        if !roused && !collider.edited && self.loose.contains(&tight) && !oversized() {
            return None;
        }
        let ahead = (travel * LOOK_AHEAD).clamp_to(Vec3::all(most)).with(Float32::ZERO);
        let (room, scale) = (Float32x4::splat(room), Float32x4::splat(slack * CELLS_PER_METRE));
        let below = ((ahead.min(Float32x4::ZERO) - room) * scale).round_to_i32();
        let above = ((ahead.max(Float32x4::ZERO) + room) * scale).round_to_i32();
        let loose = CoarseBox {
            min: std::array::from_fn(|axis| tight.min[axis] + below[axis]),
            max: std::array::from_fn(|axis| tight.max[axis] + above[axis]),
        };
        let jumped = !loose.overlaps(&self.loose) || self.fixed != collider.owner.fixed;
        *searched = if roused || collider.edited { CoarseBox::EMPTY } else { self.loose };
        (self.loose, self.searched_in) = (loose, round);
        let from = (self.fixed, self.place);
        if !jumped {
            return Some(Move { slot, from, to: Destination::Nearby });
        }
        (self.place, self.fixed) = (Place::Nowhere, collider.owner.fixed);
        Some(Move { slot, from, to: Destination::Forest { fixed: self.fixed } })
    }
}

/// All the boxes, by shape slot, and the trees over them.
#[derive(Default)]
pub(crate) struct Proxies {
    pub boxes: Vec<Proxy>,
    /// The shapes that search in this frame.
    pub(super) searching: Vec<u32>,
    /// By slot, for those shapes: the loose box whose pairs are already known.
    pub searched: Vec<CoarseBox>,
    /// Counts frames from one, and starts again when it must.
    pub round: u32,
    /// Shapes that can move, then shapes that cannot.
    pub(super) forests: [Forest; 2],
}

reusing_clone!(Proxies { boxes, searching, round, forests; searched });

impl Proxies {
    /// Starts a frame for `slots` shape slots.
    pub fn begin(&mut self, tasks: &Tasks, slots: usize) {
        self.searching.clear();
        if self.round == u32::MAX {
            self.boxes.iter_mut().for_each(|proxy| proxy.searched_in = 0);
            self.round = 0;
        }
        self.round += 1;
        self.boxes.truncate(slots);
        let [boxes, searched] =
            [self.boxes.len(), self.searched.len()].map(|len| slots.saturating_sub(len));
        tasks.extend(&mut self.boxes, (boxes, 2048), |_| Proxy::default());
        tasks.extend(&mut self.searched, (searched, 8192), |_| CoarseBox::EMPTY);
    }

    /// The boxes and what each has [searched](Self::searched), and the leaves for [`Moves::push`].
    pub fn columns(&mut self) -> (&mut [Proxy], &mut [CoarseBox], Leaves<'_>) {
        (&mut self.boxes, &mut self.searched, self.forests[0].leaves())
    }

    /// Finishes what the tasks began.
    pub fn collect(&mut self, (tasks, grain): (&Tasks, usize), moves: &Outputs<Moves>) {
        let first = self.searching.len();
        tasks.gather(&mut self.searching, (moves, grain), |own| &own.stored, |&[slot, _]| slot);
        let leaves = moves.iter().flat_map(|own| &own.stored).map(|&[_, leaf]| leaf);
        self.forests[0].note(self.searching.len() - first, leaves);
        moves.iter().for_each(|own| self.apply(&own.others));
    }

    /// Brings the forests up to date with boxes that have moved.
    pub fn apply(&mut self, moves: &[Move]) {
        self.searching.extend(moves.iter().map(|moved| moved.slot));
        for &Move { slot, from: (fixed, place), to } in moves {
            let forest = &mut self.forests[usize::from(fixed)];
            match to {
                Destination::Nearby => forest.update(place, &self.boxes[slot as usize].loose),
                Destination::Forest { fixed } => {
                    if place != Place::Nowhere {
                        forest.remove(place);
                    }
                    self.forests[usize::from(fixed)].insert(slot);
                }
            }
        }
    }

    pub fn remove(&mut self, slot: u32) {
        let proxy = std::mem::take(&mut self.boxes[slot as usize]);
        self.forests[usize::from(proxy.fixed)].remove(proxy.place);
        self.boxes[slot as usize].edited = true;
    }

    /// Makes the trees ready for queries, once every move is applied.
    pub fn settle(&mut self, tasks: &Tasks, grain: usize) {
        for (forest, fixed) in self.forests.iter_mut().zip([false, true]) {
            forest.settle((tasks, grain), &mut self.boxes, fixed);
        }
    }

    /// Calls `found` with each shape, of those that are `fixed` or those that are not, whose swept
    /// box overlaps `bounds`.
    #[inline]
    pub fn overlapping(&self, bounds: &Aabb, fixed: bool, mut found: impl FnMut(u32)) {
        self.forests[usize::from(fixed)].query(&coarse(bounds), |slot| {
            if self.boxes[slot as usize].swept.overlaps(bounds) {
                found(slot);
            }
        });
    }

    /// Whether the shape's body was awake, or the shape newly changed, when the frame began.
    pub fn is_active(&self, slot: u32) -> bool {
        self.boxes[slot as usize].active
    }

    /// Whether two shapes are among this frame's pairs, if they can collide at all.
    #[inline]
    pub fn paired(&self, [a, b]: [u32; 2]) -> bool {
        let (a, b) = (&self.boxes[a as usize], &self.boxes[b as usize]);
        (a.active || b.active) && a.swept.overlaps(&b.swept)
    }
}
