//! What a capsule can stand on: a walkable surface, a wedge, or the edge of a step.
//!
//! A round foot meets a step's edge at a steep angle, as it would a slope. A small ball that is
//! lowered beyond the edge tells the two apart, whatever kind of shape they are made of.

use isostep_math::Float32;
use isostep_math::lanes::Vec3;

use super::piece::Contact;
use super::scout::{Scout, Spot};
use super::slide::allowed;
use super::{Capsule, Firmness, Footing, ONE, UP, ZERO, flat, unit};
use crate::convert::float;

/// How far from an edge the ball is lowered, as shares of the capsule's radius.
const INSETS: [Float32; 4] = [float(0.0625), float(0.25), float(0.5), float(1.0)];
/// The ball's radius, as such a share.
const FEELER: Float32 = float(0.03125);
/// A step this much over the limit, in metres, is within it but for rounding.
pub(super) const LEVEL: Float32 = float(2e-4);
/// A contact whose normal rises less than this bears no weight.
const BEARS: Float32 = float(0.005);

/// The terms on which the edge of a step is a footing.
#[derive(Clone, Copy)]
pub(super) struct Terms {
    /// The highest that its tread may be. With none, the tread must be right behind the edge.
    pub highest: Option<Float32>,
    /// The way that the character walks. Any edge but one that it climbs needs ground at its foot.
    pub heading: Vec3,
}

impl Scout<'_> {
    /// Lowers the capsule by up to `distance`, along whatever is too steep, until it has a footing.
    pub fn descend(&mut self, spot: &mut Spot, distance: Float32, terms: Terms) -> Option<Footing> {
        let (mut footing, mut judged) = (None, None);
        self.slide(spot, -UP * distance, |scout, spot, wanted| {
            (footing, judged) = (scout.footing(spot, terms), Some(spot.at));
            if footing.is_some() { Vec3::zero() } else { allowed(wanted, &spot.touching) }
        });
        if judged == Some(spot.at) { footing } else { self.footing(spot, terms) }
    }

    fn footing(&mut self, spot: &Spot, terms: Terms) -> Option<Footing> {
        let flatter = |a: &'_ Contact, b: &'_ Contact| b.normal.y > a.normal.y;
        let flattest = spot.touching.iter().reduce(|a, b| if flatter(a, b) { b } else { a })?;
        let Contact { normal, point, source, .. } = *flattest;
        if self.gait.is_walkable(normal) {
            return Some(Footing { normal, point, source });
        }
        // Several steep contacts hold it as a plane would that lies along the crease between them.
        let held = unit(allowed(-UP, &spot.touching) + UP);
        if let Some(normal) = held.filter(|&normal| self.gait.is_walkable(normal)) {
            return Some(Footing { normal, point, source });
        }
        spot.touching.iter().filter(|contact| contact.normal.y > BEARS).find_map(|edge| {
            let tread = self.tread(edge, terms.highest)?;
            let climbs = terms.heading.dot(edge.normal) < ZERO;
            (climbs || self.has_foot(edge, tread.point.y)).then_some(tread)
        })
    }

    fn feeler(&self) -> Capsule {
        Capsule { radius: self.gait.capsule.radius * FEELER, half: ZERO, skin: ZERO }
    }

    /// What the feeler meets as its lowest point is lowered from `from` to the height `to`.
    fn feel(&mut self, from: Vec3, to: Float32) -> Option<Contact> {
        let feeler = self.feeler();
        let (from, motion) = (from + UP * feeler.radius, UP * (to - from.y).min(ZERO));
        let share = self.sweep_with(&feeler, from, motion, Firmness::Character);
        (share < ONE)
            .then(|| self.look_with(&feeler, from + motion * share).touching.first().copied())?
    }

    /// The top of the step that a steep contact is with, unless it is too high or no step at all.
    pub fn tread(&mut self, edge: &Contact, highest: Option<Float32>) -> Option<Footing> {
        let (radius, feeler) = (self.gait.capsule.radius, self.feeler());
        let near = radius * INSETS[0];
        let insets = if highest.is_some() { &INSETS[..] } else { &INSETS[..1] };
        let highest = highest.unwrap_or(edge.point.y + near) + LEVEL;
        let fits = edge.point.y <= highest && edge.normal.y > -BEARS;
        if !fits || edge.source.firmness == Firmness::Character || self.gait.step == ZERO {
            return None;
        }
        let inward = unit(-flat(edge.normal))?;
        let above = flat(edge.point) + UP * (highest + near);
        // From where it is clear of a wall, so that it is never lowered behind one.
        let (start, way) = (above + UP * feeler.radius - inward * near, near + radius);
        let clear = self.sweep_with(&feeler, start, inward * way, Firmness::Character);
        let crest = Footing { normal: UP, point: edge.point, source: edge.source };
        for (index, &inset) in insets.iter().enumerate() {
            if near + radius * inset > way * clear {
                break;
            }
            let Some(found) = self.feel(above + inward * (radius * inset), edge.point.y - near)
            else {
                return Some(crest);
            };
            if self.gait.is_walkable(found.normal) {
                // A tread may rise from an edge that is within the limit. A leaning riser may be met
                // below its edge, so the height there is taken from the tread's plane.
                let back = flat(found.point - edge.point).dot(found.normal) / found.normal.y;
                let within =
                    found.point.y <= highest || (index == 0 && found.point.y + back <= highest);
                return within.then_some(Footing {
                    normal: found.normal,
                    point: found.point,
                    ..crest
                });
            }
            if found.normal.dot(inward) > ZERO {
                return Some(crest);
            }
        }
        None
    }

    /// Whether there is walkable ground before an edge, within a step or a snap of the height `top`.
    fn has_foot(&mut self, edge: &Contact, top: Float32) -> bool {
        let Some(outward) = unit(flat(edge.normal)) else { return true };
        let radius = self.gait.capsule.radius;
        let lowest = top - self.gait.step.max(self.gait.snap) - radius * INSETS[0];
        INSETS.into_iter().any(|inset| {
            let from = edge.point + outward * (radius * inset);
            self.feel(from, lowest).is_some_and(|found| self.gait.is_walkable(found.normal))
        })
    }
}
