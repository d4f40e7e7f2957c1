//! Finds, in each substep, the contacts of an island's sets with each other and with themselves.

use std::ops::Range;

use isostep_kernels::broad::{Method, PairSearch};
use isostep_kernels::convert::offset_vector;
use isostep_kernels::particle::{
    BATCH, Bout, Extent, Grain, Pace, Piece, Spot, Stencil, TileScratch,
};
use isostep_kernels::tree::{CoarseBox, Tree};
use isostep_math::Float32;
use isostep_schedule::{Outputs, chunks, scaled_chunks};

use super::bundle::Part;
use super::stencils::Crew;
use crate::collision::mean_friction;
use crate::particles::Set;

/// A set with more tiles than this is worth a tree of its own.
const MANY_TILES: usize = 64;

#[derive(Default)]
pub(super) struct Mutual {
    /// Each tile that takes part, after the place of its set among the parts.
    tiles: Vec<[u32; 2]>,
    /// The tiles of each large set that does not collide with itself.
    aloof: Vec<Range<u32>>,
    /// Grains of two sets that are tied together, the lower first.
    pub tied: Vec<[u32; 2]>,
    spots: Vec<Spot>,
    extents: Vec<Extent>,
    boxes: Vec<CoarseBox>,
    search: PairSearch,
    members: Vec<u32>,
    tree: Tree,
    pairs: Vec<[u32; 2]>,
    found: Outputs<(Vec<Stencil>, TileScratch)>,
}

impl Mutual {
    /// Starts a solve.
    pub fn begin(&mut self, parts: &[Part], sets: &[Set]) {
        self.tiles.clear();
        self.aloof.clear();
        self.tied.sort_unstable();
        for (index, part) in (0..).zip(parts) {
            let set = &sets[part.set];
            if !set.traits.self_collision && parts.len() > 1 && set.woven().tiles.len() > MANY_TILES
            {
                let first = self.tiles.len() as u32;
                self.aloof.push(first..first + set.woven().tiles.len() as u32);
            }
            if set.traits.self_collision || parts.len() > 1 {
                self.tiles.extend((0..set.woven().tiles.len() as u32).map(|tile| [index, tile]));
            }
        }
    }

    /// Replaces `contacts` with those of a substep of `steps` steps.
    pub fn find(
        &mut self,
        crew: Crew<'_>,
        (parts, sets): (&[Part], &[Set]),
        (grains, paces): (&[Grain], &[Pace]),
        steps: Float32,
        contacts: &mut Vec<Stencil>,
    ) {
        contacts.clear();
        if self.tiles.is_empty() {
            return;
        }
        self.locate(crew, (parts, sets), (grains, paces), steps);
        let Self { tiles, aloof, tied, spots, extents, boxes, search, members, tree, pairs, found } =
            self;
        let set_of = |tile: u32| &sets[parts[tiles[tile as usize][0] as usize].set];
        let alone =
            |tile: u32| set_of(tile).woven().tiles.corners(tiles[tile as usize][1]).len() == 1;
        pairs.clear();
        pairs.extend(
            (0..tiles.len() as u32)
                .filter(|&tile| set_of(tile).traits.self_collision && !alone(tile))
                .map(|tile| [tile; 2]),
        );
        let mut add = |first: u32, second: u32| {
            let (ours, theirs) = (set_of(first), set_of(second));
            let own = ours.id == theirs.id;
            if (own && ours.traits.self_collision)
                || (!own && ours.traits.filter.allows(theirs.traits.filter))
            {
                pairs.push([first.min(second), first.max(second)]);
            }
        };
        // A large set that does not meet itself may be dense, and its own pairs must not be listed.
        for own in aloof.iter() {
            members.clear();
            members.extend(own.clone());
            tree.rebuild(members, |tile| boxes[tile as usize]);
            boxes[own.start as usize..own.end as usize].fill(CoarseBox::EMPTY);
            for (other, bounds) in
                (0..).zip(boxes.iter()).filter(|(_, bounds)| **bounds != CoarseBox::EMPTY)
            {
                tree.query(bounds, |tile| add(tile, other));
            }
        }
        search.run(Method::Tree, boxes, &mut add);
        pairs.sort_unstable_by_key(|&[first, second]| u64::from(first) << 32 | u64::from(second));

        let partition = crew.tasks.split(pairs.len(), crew.tune.grain(128));
        crew.tasks.for_each(
            partition.count(),
            found.lend(partition.count()),
            |task, (found, scratch)| {
                found.clear();
                for pair in &pairs[partition.range(task)] {
                    let pieces = pair.map(|index| {
                        let [part, tile] = tiles[index as usize];
                        let first = parts[part as usize].grains.start as u32;
                        Piece {
                            tiles: &set_of(index).woven().tiles,
                            tile,
                            first,
                            extents: &extents[(index - tile) as usize..],
                        }
                    });
                    let [ours, theirs] = pair.map(set_of);
                    let rest = (ours.id == theirs.id).then_some(&ours.fabric.rest[..]);
                    let friction = mean_friction(ours.traits.friction, theirs.traits.friction);
                    Bout { spots, grains, rest, friction, found }.run(pieces, scratch);
                }
            },
        );
        found.iter().for_each(|(found, _)| contacts.extend_from_slice(found));
        if !tied.is_empty() {
            contacts.retain(|Stencil { particles, count, .. }| {
                let members = &particles[..*count];
                !members.iter().any(|&first| {
                    members.iter().any(|&second| tied.binary_search(&[first, second]).is_ok())
                })
            });
        }
    }

    fn locate(
        &mut self,
        crew: Crew<'_>,
        (parts, sets): (&[Part], &[Set]),
        (grains, paces): (&[Grain], &[Pace]),
        steps: Float32,
    ) {
        let Self { tiles, spots, extents, boxes, .. } = self;
        let origin = sets[parts[tiles[0][0] as usize].set].particles.positions[0];
        let obstructed = parts.iter().any(|part| !sets[part.set].contacts.is_empty());
        spots.resize(grains.len(), Spot::default());
        for part in parts {
            let (particles, first) = (&sets[part.set].particles, part.grains.start);
            let (spots, batches) =
                (&mut spots[first..][..particles.radii.len()], crew.batches(particles.radii.len()));
            crew.tasks.for_each(
                batches.count(),
                scaled_chunks(spots, batches, BATCH),
                |task, spots| {
                    for (index, spot) in (batches.range(task).start * BATCH..).zip(spots) {
                        let place = offset_vector(particles.positions[index] - origin)
                            + grains[first + index].at.into();
                        *spot = Spot::new(
                            place,
                            particles.radii[index],
                            paces[first + index].step() * steps,
                            obstructed,
                        );
                    }
                },
            );
        }
        extents.resize(tiles.len(), Extent::default());
        boxes.resize(tiles.len(), CoarseBox::EMPTY);
        let partition = crew.tasks.split(tiles.len(), crew.tune.grain(64));
        crew.tasks.for_each(
            partition.count(),
            (chunks(extents, partition), chunks(boxes, partition)),
            |task, (extents, boxes)| {
                for ((&[part, tile], extent), bounds) in
                    tiles[partition.range(task)].iter().zip(extents).zip(boxes)
                {
                    let part = &parts[part as usize];
                    *extent = Extent::new(
                        &sets[part.set].woven().tiles,
                        tile,
                        &spots[part.grains.clone()],
                    );
                    *bounds = extent.coarse();
                }
            },
        );
    }
}
