//! What the samples of a field say of its solid: its mass properties, and balls inside it.

use isostep_math::lanes::{Lanes, Sym3, Vec3};
use isostep_math::{Float32, Offset};

use super::grid::{Grid, cells};
use super::{count, wide};
use crate::convert::{float, metres, offset_vector};
use crate::target::Bulk;

/// A voxel that the surface cuts is measured in this many parts a side.
const PARTS: usize = 4;
/// The weight of a part that is wholly inside.
const FULL: i64 = 256;
/// Places are counted in halves of a part.
const STEPS: i64 = 2 * PARTS as i64;

/// Sums over cubes, in integers so that they are exact however many there are.
#[derive(Default)]
struct Moments {
    weight: i128,
    first: [i128; 3],
    /// Three times the sums of xx, yy, zz, yz, zx and xy.
    second: [i128; 6],
}

const PRODUCTS: [(usize, usize); 6] = [(0, 0), (1, 1), (2, 2), (1, 2), (2, 0), (0, 1)];

impl Moments {
    fn add(&mut self, weight: i64, centre: [i64; 3], half: i64) {
        self.weight += i128::from(weight);
        for (sum, place) in self.first.iter_mut().zip(centre) {
            *sum += i128::from(weight * place);
        }
        for (sum, (i, j)) in self.second.iter_mut().zip(PRODUCTS) {
            let own = if i == j { half * half } else { 0 };
            *sum += i128::from(weight * (3 * centre[i] * centre[j] + own));
        }
    }
}

/// The mass properties of the solid, unless it is too small to measure.
pub(super) fn bulk(grid: &Grid) -> Option<Bulk> {
    let (mut sums, whole) = (Moments::default(), FULL * PARTS.pow(3) as i64);
    for at in cells(grid.counts.map(|count| count - 1)) {
        let (cell, corner) = (grid.cell(at), at.map(|index| index as i64 * STEPS));
        let corners = cell.0.as_flattened();
        if corners.iter().all(|&value| value >= Float32::ZERO) {
            continue;
        }
        if corners.iter().all(|&value| value <= Float32::ZERO) {
            sums.add(whole, corner.map(|place| place + STEPS / 2), STEPS / 2);
            continue;
        }
        for part in cells([PARTS; 3]) {
            let centre = part.map(|index| 2 * index as i64 + 1);
            let share =
                Vec3::from(centre.map(Float32::from_i64)) * (Float32::ONE / count(2 * PARTS));
            let (value, rise) = cell.at(share);
            // Exact for a plane square to an axis, and as often over as under for any other.
            let width = (rise.length() / count(PARTS)).max(float(1e-20));
            let inside = (float(0.5) - value / width).clamp(Float32::ZERO, Float32::ONE);
            let weight = (inside * Float32::from_i64(FULL)).round_to_i64();
            if weight > 0 {
                sums.add(weight, [0, 1, 2].map(|axis| corner[axis] + centre[axis]), 1);
            }
        }
    }
    let Moments { weight, first, second } = sums;
    if weight == 0 {
        return None;
    }
    let voxel = metres(grid.voxel);
    let step = voxel / Float32::from_i64(STEPS);
    let [xx, yy, zz, yz, zx, xy] = std::array::from_fn(|index| {
        let (i, j) = PRODUCTS[index];
        wide(second[index] - 3 * first[i] * first[j] / weight) / wide(3 * weight) * step * step
    });
    let centre =
        first.map(|sum| (sum * i128::from(grid.voxel) / (weight * i128::from(STEPS))) as i64);
    Some(Bulk {
        volume: wide(weight) / Float32::from_i64(whole) * voxel * voxel * voxel,
        centre: grid.low + Offset::from_raw(centre),
        gyration: Sym3 {
            diagonal: Vec3::new(yy + zz, zz + xx, xx + yy),
            off: Vec3::zero() - Vec3::new(yz, zx, xy),
        },
    })
}

/// The centre and radius of a large ball inside the solid: of several, the one nearest `middle`.
pub(super) fn inner_ball(grid: &Grid, middle: Offset) -> (Offset, Float32) {
    /// The share of its distance from the middle that is held against a ball's radius.
    const PULL: Float32 = float(1e-3);
    let (low, high) = (grid.low.raw(), grid.high().raw());
    let mut best = (-Float32::MAX, middle, Float32::ZERO);
    let mut offer = |centre: Offset, value: Float32| {
        if value < Float32::ZERO {
            let raw = centre.raw();
            let border = (0..3).map(|i| (raw[i] - low[i]).min(high[i] - raw[i])).min().unwrap_or(0);
            let radius = (-value * grid.scale).min(metres(border));
            let score = radius - offset_vector(centre - middle).length() * PULL;
            if radius > Float32::ZERO && score > best.0 {
                best = (score, centre, radius);
            }
        }
    };
    for (at, &value) in cells(grid.counts).zip(&grid.samples) {
        offer(grid.place(at), value);
        // A solid may have all its samples on the border.
        if value < Float32::ZERO && grid.on_border(at) {
            let cell = [0, 1, 2].map(|axis| at[axis].min(grid.counts[axis] - 2));
            let centre = grid.place(cell) + Offset::from_raw([grid.voxel / 2; 3]);
            offer(centre, grid.cell(cell).at(Vec3::all(Float32::of(0.5))).0);
        }
    }
    (best.1, best.2.max(metres(1)))
}

/// The centres of a few balls spread through a slender solid, starting with its inner ball. A
/// compact solid has only that one.
pub(super) fn spread_balls(grid: &Grid, centre: Offset, radius: Float32) -> Vec<Offset> {
    const MOST_BALLS: usize = 9;
    /// How many of the deep samples are considered.
    const MOST_PLACES: usize = 4096;
    /// In inner radii, the least depth of a ball and the least distance between two.
    const DEPTH: Float32 = float(0.6);
    const SPACING: Float32 = float(3.0);
    let deep = || {
        let samples = cells(grid.counts).zip(&grid.samples);
        samples.filter(|&(at, &value)| -value * grid.scale >= radius * DEPTH && !grid.on_border(at))
    };
    let stride = deep().count().div_ceil(MOST_PLACES).max(1);
    let mut places: Vec<(Offset, Float32)> =
        deep().step_by(stride).map(|(at, _)| (grid.place(at), Float32::MAX)).collect();
    let mut balls = vec![centre];
    while balls.len() < MOST_BALLS {
        let (last, mut farthest) = (balls[balls.len() - 1], (None, radius * SPACING));
        for (place, distance) in &mut places {
            *distance = distance.min(offset_vector(*place - last).length());
            if *distance > farthest.1 {
                farthest = (Some(*place), *distance);
            }
        }
        let Some(next) = farthest.0 else { break };
        balls.push(next);
    }
    balls
}
