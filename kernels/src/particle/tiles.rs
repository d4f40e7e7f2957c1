//! A set's surface cut into small connected pieces, which are culled whole.

use std::collections::BTreeSet;

use super::Fabric;

/// The most triangles in a tile, and the most segments.
const TRIANGLES: usize = 32;
const SEGMENTS: usize = 16;
/// Of the tiles that meet at one particle, no more than this are noted as neighbours.
const MOST_AROUND: usize = 16;

/// A list of numbers for each of many keys.
#[derive(Clone, Debug)]
pub(super) struct Adjacency {
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Default for Adjacency {
    fn default() -> Self {
        Self { starts: vec![0], items: Vec::new() }
    }
}

impl Adjacency {
    /// From pairs of a key below `keys` and an item. Items keep their order.
    pub fn new<I: Iterator<Item = (u32, u32)>>(keys: usize, pairs: impl Fn() -> I) -> Self {
        let mut starts = vec![0; keys + 2];
        pairs().for_each(|(key, _)| starts[key as usize + 2] += 1);
        (2..starts.len()).for_each(|key| starts[key] += starts[key - 1]);
        let mut items = vec![0; starts[keys + 1] as usize];
        for (key, item) in pairs() {
            items[starts[key as usize + 1] as usize] = item;
            starts[key as usize + 1] += 1;
        }
        starts.pop();
        Self { starts, items }
    }

    #[inline]
    pub fn of(&self, key: u32) -> &[u32] {
        &self.items[self.starts[key as usize] as usize..self.starts[key as usize + 1] as usize]
    }

    fn push(&mut self, items: impl IntoIterator<Item = u32>) {
        self.items.extend(items);
        self.starts.push(self.items.len() as u32);
    }
}

/// Every particle, edge and triangle of a set, each in one tile. A particle that is in no triangle
/// or segment is a tile of its own, with one edge of no length.
#[derive(Clone, Debug, Default)]
pub struct Tiles {
    /// The particles that a tile touches, its own first; and how many those are.
    corners: Adjacency,
    owned: Vec<u8>,
    /// As places among its corners, in twos and in threes.
    edges: Adjacency,
    triangles: Adjacency,
    /// The tiles that share a particle with it, itself among them.
    beside: Adjacency,
}

/// One tile.
#[derive(Clone, Copy)]
pub(super) struct Tile<'a> {
    pub corners: &'a [u32],
    pub owned: usize,
    pub edges: &'a [[u32; 2]],
    pub triangles: &'a [[u32; 3]],
}

impl Tiles {
    /// For the fabric of `count` particles.
    pub fn new(count: usize, fabric: &Fabric) -> Self {
        let Fabric { triangles, segments, .. } = fabric;
        let (mut tiles, mut taken, mut known) =
            (Self::default(), vec![false; count], BTreeSet::new());
        let touching = Adjacency::new(count, || {
            (0..).zip(triangles).flat_map(|(index, corners)| corners.map(|corner| (corner, index)))
        });
        let (mut placed, mut grown) = (vec![false; triangles.len()], Vec::new());
        for seed in 0..triangles.len() {
            if std::mem::replace(&mut placed[seed], true) {
                continue;
            }
            grown.clear();
            grown.push(triangles[seed]);
            for next in 0..TRIANGLES {
                let Some(&corners) = grown.get(next) else { break };
                for &other in corners.iter().flat_map(|&corner| touching.of(corner)) {
                    if grown.len() == TRIANGLES {
                        break;
                    } else if !std::mem::replace(&mut placed[other as usize], true) {
                        grown.push(triangles[other as usize]);
                    }
                }
            }
            let sides = grown.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
            let edges: Vec<[u32; 2]> =
                sides.filter(|&[a, b]| known.insert([a.min(b), a.max(b)])).collect();
            tiles.add(&edges, &grown, &mut taken);
        }
        for run in segments.chunks(SEGMENTS) {
            tiles.add(run, &[], &mut taken);
        }
        for particle in 0..count as u32 {
            if !taken[particle as usize] {
                tiles.corners.push([particle]);
                tiles.owned.push(1);
                tiles.edges.push([0, 0]);
                tiles.triangles.push([]);
            }
        }
        let corners = |tile: u32| tiles.corners.of(tile).iter().map(move |&corner| (corner, tile));
        let around = Adjacency::new(count, || (0..tiles.len() as u32).flat_map(corners));
        let (mut beside, mut own) = (Adjacency::default(), Vec::new());
        for tile in 0..tiles.len() as u32 {
            own.clear();
            own.extend(
                tiles
                    .corners
                    .of(tile)
                    .iter()
                    .flat_map(|&corner| around.of(corner).iter().take(MOST_AROUND)),
            );
            own.sort_unstable();
            own.dedup();
            beside.push(own.iter().copied());
        }
        Self { beside, ..tiles }
    }

    fn add(&mut self, edges: &[[u32; 2]], triangles: &[[u32; 3]], taken: &mut [bool]) {
        let mut corners = [edges.as_flattened(), triangles.as_flattened()].concat();
        corners.sort_unstable_by_key(|&corner| (taken[corner as usize], corner));
        corners.dedup();
        self.owned.push(
            corners
                .iter()
                .filter(|&&corner| !std::mem::replace(&mut taken[corner as usize], true))
                .count() as u8,
        );
        let place =
            |member: &u32| corners.iter().take_while(|&corner| corner != member).count() as u32;
        self.edges.push(edges.as_flattened().iter().map(place));
        self.triangles.push(triangles.as_flattened().iter().map(place));
        self.corners.push(corners);
    }

    /// How many there are.
    #[allow(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.owned.len()
    }

    /// The particles that a tile touches.
    #[inline]
    pub fn corners(&self, tile: u32) -> &[u32] {
        self.corners.of(tile)
    }

    #[inline]
    pub(super) fn get(&self, tile: u32) -> Tile<'_> {
        Tile {
            corners: self.corners.of(tile),
            owned: self.owned[tile as usize].into(),
            edges: self.edges.of(tile).as_chunks().0,
            triangles: self.triangles.of(tile).as_chunks().0,
        }
    }

    /// The tiles that share a particle with both. Where those two adjoin, they are among them.
    pub(super) fn joining(&self, first: u32, second: u32) -> impl Iterator<Item = u32> {
        let theirs = self.beside.of(second);
        self.beside.of(first).iter().copied().filter(|tile| theirs.contains(tile))
    }
}
