//! Every other shape, through its closest points and rays.

use isostep_math::lanes::Vec3;
use isostep_math::{Direction, Distance, Float32};

use super::{RIM, Stance, Support, WALKABLE, Wall};
use crate::convert::{float, raw_distance, rotation_quat, vector_offset};
use crate::crowd::{Flat, ONE, ZERO};
use crate::form::Placed;
use crate::target::Ray;

/// A normal with less y than this is horizontal.
const LEVEL: Float32 = float(0.005);
/// A surface that a horizontal line closes on more slowly than this is not in its way.
const GLANCING: Float32 = float(0.2);
/// A point this many metres from a surface is on it.
const ON: Float32 = float(1e-3);
/// How often a band of heights is halved in the search for its nearest.
const HALVINGS: usize = 8;
/// The bands into which the slab is cut for a shape that may have several near sides.
const BANDS: i32 = 3;

/// The signed distance from a point, given from the feet, and the outward normal.
fn closest(
    placed: &Placed<'_>,
    stance: &Stance,
    point: Vec3,
    limit: Float32,
) -> Option<(Float32, Vec3)> {
    let local = placed.pose.to_local(stance.feet + vector_offset(point));
    let hit = placed.form.target().closest(local, Distance::from_raw(raw_distance(limit)))?;
    Some((metres_of(hit.distance), rotation_quat(placed.pose.rotation).rotate(hit.normal)))
}

/// The distance and the normal at which a ray straight up or down from a point hits.
pub(super) fn ray(
    placed: &Placed<'_>,
    stance: &Stance,
    point: Vec3,
    up: bool,
    limit: Float32,
) -> Option<(Float32, Vec3)> {
    let hit = placed.form.target().ray(&Ray {
        origin: placed.pose.to_local(stance.feet + vector_offset(point)),
        direction: placed.pose.rotation.inverse() * if up { Direction::Y } else { -Direction::Y },
        limit: Distance::from_raw(raw_distance(limit)),
    })?;
    Some((metres_of(hit.distance), rotation_quat(placed.pose.rotation).rotate(hit.normal)))
}

fn metres_of(distance: Distance) -> Float32 {
    crate::convert::metres(distance.raw())
}

pub(super) fn walls(
    placed: &Placed<'_>,
    stance: &Stance,
    reach: Float32,
    found: &mut dyn FnMut(Wall),
) {
    let bands = if placed.form.convex().is_some() { 1 } else { BANDS };
    let height = |band: i32| {
        stance.low + (stance.top - stance.low) * Float32::from_i32(band) / Float32::from_i32(bands)
    };
    for band in 0..bands {
        let heights = [height(band), height(band + 1)];
        wall(placed, stance, stance.radius + reach, heights).into_iter().for_each(&mut *found);
    }
}

/// The wall between two heights, if it is within `reach` of the axis.
fn wall(
    placed: &Placed<'_>,
    stance: &Stance,
    reach: Float32,
    [mut low, mut top]: [Float32; 2],
) -> Option<Wall> {
    let limit = reach + top - low;
    let probe = |at: Flat, y: Float32| closest(placed, stance, at.at(y), limit);
    // The distance to a convex shape is convex along the axis, and its normal's y is the slope.
    let (mut y, mut found) = (low, probe(Flat::zero(), low)?);
    if found.1.y < -LEVEL {
        (y, found) = (top, probe(Flat::zero(), top)?);
        for _ in 0..if found.1.y > LEVEL { HALVINGS } else { 0 } {
            y = (low + top) * float(0.5);
            found = probe(Flat::zero(), y)?;
            if found.1.y.abs() <= LEVEL {
                break;
            }
            *if found.1.y < ZERO { &mut low } else { &mut top } = y;
        }
    }

    // The surface may slope or end, so march to it at that height by Newton's method.
    let (way, mut travel) = (-Flat::of(found.1).unit(), ZERO);
    for _ in 0..4 {
        let (distance, normal) = found;
        let rate = -Flat::of(normal).dot(way);
        if rate < GLANCING || (distance < ZERO && travel == ZERO && normal.y >= WALKABLE) {
            return None;
        }
        travel += distance / rate;
        if travel > reach {
            return None;
        }
        if distance <= ON || rate > ONE - LEVEL * LEVEL {
            break;
        }
        found = probe(way * travel, y)?;
    }
    let normal = -Flat::of(found.1).unit();
    Some(Wall { normal, gap: travel * normal.dot(way) - stance.radius })
}

pub(super) fn support(
    placed: &Placed<'_>,
    stance: &Stance,
    drop: Float32,
    crest: Float32,
) -> Support {
    let ground = |distance: Float32, height: Float32, normal: Vec3| {
        let slope = Flat::of(normal).length() / normal.y.max(WALKABLE);
        Support::of(stance, drop, [distance, height, slope, crest])
    };
    let (highest, mut best) = (stance.low.max(stance.waist), Support::NONE);
    match ray(placed, stance, Flat::zero().at(highest), false, highest + drop) {
        Some((distance, normal)) if distance > ZERO => {
            best = ground(ZERO, highest - distance, normal);
            if normal.y < WALKABLE {
                best.footing = Support::NONE.footing;
            }
        }
        // It is sunk to the waist, and is lifted if the nearest way out is up.
        Some(_) => {
            let exit = closest(placed, stance, Flat::zero().at(highest), ZERO);
            let exit = exit.filter(|(_, normal)| normal.y >= WALKABLE);
            return exit
                .map_or(best, |(depth, normal)| ground(ZERO, highest - depth / normal.y, normal));
        }
        None => {}
    }

    // A ledge or a slope under its rim.
    let reach = stance.radius + stance.low + drop;
    if let Some((distance, normal)) = closest(placed, stance, Flat::zero().at(stance.low), reach) {
        let way = -Flat::of(normal) * distance;
        let across = way.length();
        if distance > ZERO && across > ON && across < stance.radius - RIM {
            let over = way * ((across + RIM) / across);
            let hit = ray(placed, stance, over.at(stance.low), false, stance.low + drop);
            if let Some((below, normal)) = hit.filter(|hit| hit.0 > ZERO && hit.1.y >= WALKABLE) {
                best = best.with(ground(across, stance.low - below, normal));
            }
        }
    }
    best
}
