//! A whole move: recovery, then legs of walking, stepping, and snapping, rising or falling.

use isostep_math::lanes::Vec3;
use isostep_math::{Float32, Offset, Position};

use super::footing::{LEVEL, Terms};
use super::piece::Contact;
use super::scout::{Scout, Spot};
use super::slide::{NOTHING, STEEPEST, allowed, allowed_on_foot};
use super::{Firmness, Footing, Gait, Level, ONE, Scratch, UP, ZERO, flat};
use crate::convert::{float, offset_vector, vector_offset};

/// The most legs in a move. Only then is a leg longer than the radius.
const MOST_LEGS: i32 = 256;
/// A step must gain this many metres on sliding along it.
const GAIN: Float32 = float(1e-5);

/// What a character tries to do in one move.
#[derive(Clone, Copy, Debug)]
pub struct Wish {
    /// The displacement. Its vertical part counts only in the air.
    pub motion: Vec3,
    /// The height of its footing above its centre, if it starts on the ground and means to stay.
    pub level: Option<Float32>,
    /// The farthest that other characters and dynamic bodies may shove it.
    pub room: Float32,
    /// A velocity for the last contacts to deflect.
    pub momentum: Vec3,
}

/// How a move ended.
#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    /// The capsule's centre.
    pub centre: Position,
    /// What it stands on. The point is measured from that centre.
    pub footing: Option<Footing>,
    /// What walls and ceilings left of the momentum.
    pub momentum: Vec3,
    /// Whether it ended touching nothing.
    pub free: bool,
    /// Whether it ended against something overhead.
    pub ceiling: bool,
    /// Whether it ended against something else that is too steep to stand on.
    pub wall: bool,
}

fn legs(gait: &Gait, motion: Vec3) -> i32 {
    let count =
        (motion.length() / gait.capsule.radius + float(0.5)).min(Float32::from_i32(MOST_LEGS));
    count.round_to_i32().max(1)
}

/// Moves the capsule whose centre is at `centre`.
pub fn stride(
    (gait, level, scratch): (&Gait, &dyn Level, &mut Scratch),
    centre: Position,
    wish: &Wish,
) -> Outcome {
    let count = legs(gait, wish.motion);
    let motion = wish.motion * (ONE / Float32::from_i32(count));
    let (across, mut rise, mut height) = (flat(motion), motion.y, wish.level);
    let mut outcome = Outcome {
        centre,
        footing: None,
        momentum: wish.momentum,
        free: true,
        ceiling: false,
        wall: false,
    };
    for leg in 0..count {
        let room = Vec3::all(across.length() * float(0.5)) + UP * across.length();
        let mut scout = Scout::new((gait, level, scratch), outcome.centre, motion, room);
        let mut spot = scout.look(Vec3::zero());
        let mut caught = false;
        if leg == 0 {
            scout.recover(&mut spot, wish.room);
            height = height.map(|height| height + spot.at.y);
            caught = spot.at.y > rise.abs() && scout.is_on_a_mover(&spot);
        }
        let footing = match height {
            Some(height) => scout.walk(&mut spot, across, height),
            None => scout.fly(&mut spot, across, if caught { ZERO } else { rise }),
        };
        let moved = vector_offset(spot.at);
        outcome.centre += moved;
        outcome.footing =
            footing.map(|it| Footing { point: it.point - offset_vector(moved), ..it });
        height = outcome.footing.map(|footing| footing.point.y);
        if footing.is_some() || wish.level.is_some() {
            rise = ZERO;
        }
        if leg + 1 == count {
            outcome.note(gait, &spot);
        }
    }
    outcome
}

impl Outcome {
    fn note(&mut self, gait: &Gait, Spot { touching, .. }: &Spot) {
        self.free = touching.is_empty();
        for contact in touching.iter().filter(|contact| !gait.is_walkable(contact.normal)) {
            *(if contact.normal.y < float(-0.5) { &mut self.ceiling } else { &mut self.wall }) =
                true;
        }
        if !self.free && self.momentum != Vec3::zero() {
            let (across, rise) = (flat(self.momentum), self.momentum.y);
            let rise = if rise > ZERO { allowed(UP * rise, touching).y } else { rise };
            self.momentum = flat(allowed_on_foot(gait, across, touching, false)) + UP * rise;
        }
    }
}

/// Where the capsule ends if it is carried by `shift`, sliding along what it meets. With nothing
/// in the way it goes exactly that far.
pub fn carry(
    (gait, level, scratch): (&Gait, &dyn Level, &mut Scratch),
    mut centre: Position,
    shift: Offset,
) -> Position {
    let (count, mut done) = (i64::from(legs(gait, offset_vector(shift))), Offset::ZERO);
    for leg in 1..=count {
        let part = Offset::from_raw(shift.raw().map(|raw| raw * leg / count)) - done;
        let motion = offset_vector(part);
        let mut scout = Scout::new((gait, level, scratch), centre, motion, Vec3::zero());
        centre += if scout.sweep(Vec3::zero(), motion) == ONE {
            part
        } else {
            let mut spot = scout.look(Vec3::zero());
            scout.glide(&mut spot, motion);
            vector_offset(spot.at)
        };
        done += part;
    }
    centre
}

impl Scout<'_> {
    fn is_on_a_mover(&self, spot: &Spot) -> bool {
        spot.touching.iter().any(|contact| {
            matches!(contact.source.firmness, Firmness::Loose | Firmness::Driven)
                && self.gait.is_walkable(contact.normal)
        })
    }

    /// A leg in the air. Going across and then up or down keeps it from climbing a steep slope.
    fn fly(&mut self, spot: &mut Spot, across: Vec3, rise: Float32) -> Option<Footing> {
        self.slide(spot, across, |scout, spot, wanted| {
            allowed_on_foot(scout.gait, wanted, &spot.touching, false)
        });
        if rise > ZERO {
            self.glide(spot, UP * rise);
            return None;
        }
        self.descend(spot, -rise, Terms { highest: None, heading: Vec3::zero() })
    }

    /// A leg that starts on ground at the given height.
    fn walk(&mut self, spot: &mut Spot, across: Vec3, height: Float32) -> Option<Footing> {
        let (start, highest) = (*spot, height + self.gait.step);
        let mut meets_step = false;
        self.slide(spot, across, |scout, spot, wanted| {
            for wall in spot.touching.iter().filter(|contact| contact.normal.dot(wanted) < ZERO) {
                meets_step = meets_step
                    || (!scout.gait.is_walkable(wall.normal)
                        && scout.tread(wall, Some(highest)).is_some());
            }
            allowed_on_foot(scout.gait, wanted, &spot.touching, true)
        });
        if meets_step
            && let Some((stepped, footing)) = self.step(&start, across, highest)
            && (stepped.at - spot.at).dot(across)
                > (GAIN * across.length()).min(across.length_squared() * float(0.01))
        {
            *spot = stepped;
            return Some(footing);
        }
        let highest = highest + (spot.at.y - start.at.y).max(ZERO);
        let drop = self.gait.snap + self.gait.capsule.skin + across.length() * self.crest();
        self.settle(spot, drop, Terms { highest: Some(highest), heading: across })
    }

    /// How far the ground can fall away beyond a crest, for each metre of walking.
    fn crest(&self) -> Float32 {
        let cosine = self.gait.slope_cosine;
        ((ONE - cosine * cosine).max(ZERO).sqrt() / cosine).min(STEEPEST) * float(2.0)
    }

    /// Up, across and down again, to a footing no higher than `highest`.
    fn step(&mut self, start: &Spot, across: Vec3, highest: Float32) -> Option<(Spot, Footing)> {
        let capsule = self.gait.capsule;
        let sole = start.at.y - capsule.extents().y;
        let mut lift = (highest + capsule.skin - sole).max(ZERO);
        lift *= self.sweep(start.at, UP * lift);
        let mut spot = self.look(start.at + UP * lift);
        self.slide(&mut spot, across, |scout, spot, wanted| {
            allowed_on_foot(scout.gait, wanted, &spot.touching, false)
        });
        let drop = spot.at.y - start.at.y + capsule.skin + across.length() * self.crest();
        let footing =
            self.settle(&mut spot, drop, Terms { highest: Some(highest), heading: across })?;
        // The edge of a step has been measured already.
        let too_high =
            |it: &Contact| self.gait.is_walkable(it.normal) && it.point.y > highest + LEVEL;
        let fits =
            footing.source.firmness != Firmness::Character && !spot.touching.iter().any(too_high);
        fits.then_some((spot, footing))
    }

    /// Draws the capsule down to a footing within `drop`, or leaves it where it is.
    fn settle(&mut self, spot: &mut Spot, drop: Float32, terms: Terms) -> Option<Footing> {
        let mut lower = *spot;
        let footing = self.descend(&mut lower, drop.max(NOTHING), terms)?;
        // It may slip aside down a bank that it brushes, but is not swung on around a cliff's edge.
        let (slip, way, skin) =
            (flat(lower.at - spot.at), terms.heading.length(), self.gait.capsule.skin);
        if slip.length() > way + skin || slip.dot(terms.heading) > skin * way {
            return None;
        }
        *spot = lower;
        Some(footing)
    }
}
