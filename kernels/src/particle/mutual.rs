//! Contacts of particles, rope and cloth with each other and with themselves: each vertex against
//! each triangle, and each edge against each edge.
//!
//! A connected piece of cloth whose normals all point much the same way cannot touch itself, as
//! Volino and Magnenat-Thalmann observed. So a sheet costs little until it folds.

use isostep_math::Float32;
use isostep_math::lanes::{Float32x4, Lanes, Vec3};

use super::features::{Bounds, Features};
use super::nearest::{between_segments, on_triangle};
use super::tiles::Tile;
use super::{Grain, Stencil, Tiles};
use crate::convert::{float, inverse_above};
use crate::tree::CoarseBox;

/// Parts have a contact within this multiple of their thickness, even when they are not closing.
const MARGIN: Float32 = float(1.25);
/// Parts of one fabric are kept no farther apart than this share of their distance at rest, and
/// have no contact until they are within the next.
const NEIGHBOURLY: [Float32; 2] = [float(0.7), float(0.85)];
/// Unit normals within this distance of one direction, about 53°, belong to a flat piece.
const FLAT: Float32 = float(0.9);

/// A particle at the start of a substep.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spot {
    /// From an origin that all share; then its radius.
    place: Float32x4,
    /// Its expected displacement; then how much more to allow, in case something stops it dead.
    travel: Float32x4,
}

impl Spot {
    /// From its place, its radius and its expected displacement; and whether a shape might stop it.
    #[inline]
    pub fn new(place: Vec3, radius: Float32, travel: Vec3, obstructed: bool) -> Self {
        let most = if obstructed { radius + radius } else { Float32::ZERO };
        let doubt = Lanes::clamp((travel.length() - radius) * float(0.5), Float32::ZERO, most);
        Self { place: place.with(radius), travel: travel.with(doubt) }
    }

    /// Around where it is, and around its travel.
    #[inline(always)]
    fn sweep(&self) -> Sweep {
        let reach = Vec3::all(self.place.to_array()[3] * MARGIN + self.travel.to_array()[3]);
        let (place, travel) = (Vec3::from(self.place), Vec3::from(self.travel).with(Float32::ZERO));
        Sweep {
            start: Bounds([place - reach, place + reach].map(|end| end.with(Float32::ZERO))),
            travel: Bounds([travel; 2]),
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Sweep {
    start: Bounds,
    travel: Bounds,
}

impl Sweep {
    /// Its box, as seen from something that travels by `drift`. Parts that fall together stay small.
    #[inline(always)]
    fn seen_from(&self, drift: Float32x4) -> Bounds {
        let ([low, high], [least, most]) = (self.start.0, self.travel.0);
        Bounds([
            low + (least - drift).min(Float32x4::ZERO),
            high + (most - drift).max(Float32x4::ZERO),
        ])
    }
}

/// A tile at the start of a substep.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    sweep: Sweep,
    /// Its mean unit normal; then the farthest of its normals from that.
    cone: Float32x4,
}

impl Extent {
    /// Of one of a set's tiles, given that set's spots.
    pub fn new(tiles: &Tiles, tile: u32, spots: &[Spot]) -> Self {
        let Tile { corners, triangles, .. } = tiles.get(tile);
        let spot = |corner: u32| &spots[corners[corner as usize] as usize];
        let sweep = (1..corners.len() as u32).map(|corner| spot(corner).sweep()).fold(
            spot(0).sweep(),
            |all, own| Sweep {
                start: all.start.with(own.start),
                travel: all.travel.with(own.travel),
            },
        );
        let (mut normals, mut sum) = ([Vec3::zero(); 32], Vec3::zero());
        for (normal, &[a, b, c]) in normals.iter_mut().zip(triangles) {
            let from = spot(a).place;
            *normal = unit(Vec3::from(spot(b).place - from).cross((spot(c).place - from).into()));
            sum += *normal;
        }
        let (axis, least) =
            (unit(sum), if triangles.is_empty() { float(4.0) } else { Float32::ZERO });
        let spread = normals[..triangles.len()]
            .iter()
            .fold(least, |most, &normal| most.max((normal - axis).length_squared()));
        Self { sweep, cone: axis.with(spread.sqrt()) }
    }

    /// Its box, in millimetres or so.
    pub fn coarse(&self) -> CoarseBox {
        let limit = Float32x4::of(1e9);
        let [low, high] = self
            .sweep
            .seen_from(Float32x4::ZERO)
            .0
            .map(|corner| (corner * Float32x4::of(1024.0)).clamp(-limit, limit).round_to_i32());
        CoarseBox {
            min: std::array::from_fn(|axis| low[axis] - 1),
            max: std::array::from_fn(|axis| high[axis] + 1),
        }
    }

    /// Whether the two, if flat cloth joins them, are too flat to touch.
    fn is_flat_with(&self, other: &Self) -> bool {
        let spread = self.cone.to_array()[3].max(other.cone.to_array()[3]);
        Vec3::from(self.cone - other.cone).length() * float(0.5) + spread < FLAT
    }
}

#[inline]
fn unit(vector: Vec3) -> Vec3 {
    vector * inverse_above(vector.length(), float(1e-18))
}

/// A tile, and where its set's particles start among all the spots and grains.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    /// Its set's tiles.
    pub tiles: &'a Tiles,
    /// Which of them.
    pub tile: u32,
    /// The index of its set's first particle.
    pub first: u32,
    /// How its set's tiles lie now.
    pub extents: &'a [Extent],
}

/// The vertices, edges and triangles of each of two tiles that are near the other.
#[derive(Default)]
pub struct TileScratch([Features; 2]);

/// The search between two tiles.
pub struct Bout<'a> {
    /// Every particle's spot.
    pub spots: &'a [Spot],
    /// Every particle's grain.
    pub grains: &'a [Grain],
    /// If both are of one set, its places at rest.
    pub rest: Option<&'a [Vec3]>,
    /// The pair's friction.
    pub friction: Float32,
    /// Receives the contacts.
    pub found: &'a mut Vec<Stencil>,
}

impl Bout<'_> {
    /// Adds the contacts between two tiles, or of one with itself.
    pub fn run(
        &mut self,
        pieces @ [first, second]: [Piece<'_>; 2],
        TileScratch(features): &mut TileScratch,
    ) {
        let own = self.rest.is_some() && first.tile == second.tile;
        let extents = pieces.map(|piece| &piece.extents[piece.tile as usize]);
        if self.rest.is_some() && extents[0].is_flat_with(extents[1]) {
            let flat = |tile: u32| {
                extents.iter().all(|end| end.is_flat_with(&first.extents[tile as usize]))
            };
            if own || first.tiles.joining(first.tile, second.tile).any(flat) {
                return;
            }
        }
        let tiles = pieces.map(|piece| piece.tiles.get(piece.tile));
        let sheets = tiles.iter().any(|tile| !tile.triangles.is_empty());
        let rest = self.rest.filter(|_| tiles.iter().all(|tile| tile.corners.len() > 1));
        let rest = rest.map(|places| (places, first.first));
        let (spots, zero, one) = (self.spots, Float32::ZERO, Float32::ONE);
        let [least, most] = extents[0].sweep.travel.with(extents[1].sweep.travel).0;
        let drift = (least + most) * Float32x4::of(0.5);
        for side in 0..2 {
            let bounds = |particle: u32| spots[particle as usize].sweep().seen_from(drift);
            if !features[side].gather(
                (tiles[side], pieces[side].first),
                &extents[1 - side].sweep.seen_from(drift),
                bounds,
            ) {
                return;
            }
        }
        let place = |particle: u32| Vec3::from(spots[particle as usize].place);
        for side in 0..2 - usize::from(own) {
            for &([vertex], ref bounds) in &features[side].vertices.items {
                features[1 - side].triangles.each_overlapping(bounds, 0, |corners @ [a, b, c]| {
                    if !corners.contains(&vertex) {
                        let [u, v, w] =
                            on_triangle(corners.map(|corner| place(corner) - place(vertex)));
                        self.consider([vertex, a, b, c], [one, -u, -v, -w], rest);
                    }
                });
            }
        }
        for (index, &(ends @ [a, b], ref bounds)) in features[0].edges.items.iter().enumerate() {
            features[1].edges.each_overlapping(bounds, if own { index } else { 0 }, |[c, d]| {
                if !ends.contains(&c) && !ends.contains(&d) {
                    let [s, t] = between_segments(ends.map(place), [c, d].map(place));
                    // Against a sheet, an end of an edge is some triangle's business.
                    if !sheets || (s.min(t) > zero && s.max(t) < one) {
                        self.consider([a, b, c, d], [one - s, s, t - one, -t], rest);
                    }
                }
            });
        }
    }

    /// The weighted sum of the particles' places runs from one nearest point to the other.
    #[inline]
    fn consider(
        &mut self,
        particles: [u32; 4],
        weights: [Float32; 4],
        rest: Option<(&[Vec3], u32)>,
    ) {
        let (zero, origin) = (Float32::ZERO, self.spots[particles[0] as usize].place);
        let (mut between, mut travel, mut thickness, mut doubt) =
            (Float32x4::ZERO, Float32x4::ZERO, zero, zero);
        for (particle, weight) in particles.into_iter().zip(weights) {
            let spot = &self.spots[particle as usize];
            between += (spot.place - origin) * Float32x4::splat(weight);
            travel += spot.travel * Float32x4::splat(weight);
            thickness += spot.place.to_array()[3] * weight.abs();
            doubt += spot.travel.to_array()[3] * weight.abs();
        }
        let (between, up) = (Vec3::from(between), Vec3::new(zero, Float32::ONE, zero));
        let distance = between.length();
        let normal = if distance > float(1e-7) { between * (Float32::ONE / distance) } else { up };
        let closing = (-normal.dot(travel.into())).max(zero);
        if distance > thickness * MARGIN + closing + doubt {
            return;
        }
        if let Some((places, first)) = rest {
            let place = |which: usize| places[(particles[which] - first) as usize];
            let apart = (1..4)
                .fold(Vec3::zero(), |sum, which| sum + (place(which) - place(0)) * weights[which])
                .length();
            if distance - closing > apart * NEIGHBOURLY[1] {
                return;
            }
            thickness = thickness.min(apart * NEIGHBOURLY[0]);
        }
        let (mut members, mut kept, mut count, mut gap) =
            ([0; 4], [zero; 4], 0, distance - thickness);
        for (particle, weight) in
            particles.into_iter().zip(weights).filter(|&(_, weight)| weight != zero)
        {
            (members[count], kept[count]) = (particle, weight);
            count += 1;
            gap -= normal.dot(self.grains[particle as usize].from.into()) * weight;
        }
        let record = [normal.with(gap), Float32x4::new(kept), Vec3::zero().with(self.friction)];
        self.found.push(Stencil { particles: members, count, record });
    }
}
