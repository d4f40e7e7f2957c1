//! Finds, in each substep, the contacts of an island's sets with each other and with themselves.

use isostep_kernels::broad::{Method, PairSearch};
use isostep_kernels::convert::offset_vector;
use isostep_kernels::particle::{
    BATCH, Bout, Extent, Grain, Pace, Piece, Spot, Stencil, TileScratch,
};
use isostep_kernels::tree::CoarseBox;
use isostep_math::Float32;
use isostep_schedule::{Outputs, chunks, scaled_chunks};

use super::bundle::Part;
use super::stencils::Crew;
use crate::collision::mean_friction;
use crate::particles::Set;

#[derive(Default)]
pub(super) struct Mutual {
    /// Each tile that takes part, after the place of its set among the parts.
    tiles: Vec<[u32; 2]>,
    /// Grains of two sets that are tied together, the lower first.
    pub tied: Vec<[u32; 2]>,
    spots: Vec<Spot>,
    extents: Vec<Extent>,
    boxes: Vec<CoarseBox>,
    search: PairSearch,
    pairs: Vec<[u32; 2]>,
    found: Outputs<(Vec<Stencil>, TileScratch)>,
}

impl Mutual {
    /// Starts a solve.
    pub fn begin(&mut self, parts: &[Part], sets: &[Set]) {
        self.tiles.clear();
        self.tied.sort_unstable();
        for (index, part) in (0..).zip(parts) {
            let set = &sets[part.set];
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
        let Self { tiles, tied, spots, extents, boxes, search, pairs, found } = self;
        let set_of = |tile: u32| &sets[parts[tiles[tile as usize][0] as usize].set];
        let alone =
            |tile: u32| set_of(tile).woven().tiles.corners(tiles[tile as usize][1]).len() == 1;
        pairs.clear();
        pairs.extend(
            (0..tiles.len() as u32)
                .filter(|&tile| set_of(tile).traits.self_collision && !alone(tile))
                .map(|tile| [tile; 2]),
        );
        search.run(Method::Tree, boxes, &mut |first, second| {
            let (ours, theirs) = (set_of(first), set_of(second));
            if if ours.id == theirs.id {
                ours.traits.self_collision
            } else {
                ours.traits.filter.allows(theirs.traits.filter)
            } {
                pairs.push([first, second]);
            }
        });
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
