//! How an agent is stored in a snapshot: as two records, so that a delta can leave out the one that
//! steps do not change.

use isostep_kernels::body::POSITION_LIMIT;
use isostep_kernels::crowd::{Profile, Stride};
use isostep_math::{Distance, Float32, Number, Position, Velocity};

use super::def::{MOST_WAYPOINTS, check_profile};
use super::{Agents, Route};
use crate::codec::{declare_record, stored_as};
use crate::{BodyId, Error, Filter};

/// The raw x and z of a point or a velocity.
#[derive(Clone, Copy, Default)]
pub(crate) struct Planar([i64; 2]);

stored_as!(Planar, [i64; 2], |planar| planar.0, |raw| Ok(Self(raw)), |planar| {
    planar.0.map(|raw| Number::new(Distance::from_raw(raw).to_f64()))
});

declare_record! {
    /// What a step changes. The fields are those of [`Stride`].
    AgentRow {
        position: Position,
        velocity: Velocity,
        grounded: bool,
        footing: i32,
        waypoints_passed: u16,
        stalled: u16,
        arrived: bool,
        detour: u16,
        ground: u64,
        ground_velocity: Planar,
    }
}

declare_record! {
    /// What only the caller changes. The fields are those of [`Profile`].
    AgentProfileRow {
        radius: Float32,
        height: Float32,
        step_height: Float32,
        speed: Float32,
        mass: Float32,
        filter: Filter,
        /// Its waypoints and then its goal, or nothing.
        route: Vec<Planar>,
        preferred_velocity: Planar,
    }
}

impl Agents {
    /// The records of the agent in a slot.
    pub fn rows(&self, slot: usize) -> (AgentRow, AgentProfileRow) {
        let (stride, profile) = (&self.strides[slot], &self.profiles[slot]);
        let row = AgentRow {
            position: stride.position,
            velocity: stride.velocity,
            grounded: stride.has(Stride::GROUNDED),
            footing: stride.footing,
            waypoints_passed: stride.leg,
            stalled: stride.stalled,
            arrived: stride.has(Stride::ARRIVED),
            detour: stride.detour,
            ground: stride.ground,
            ground_velocity: Planar(stride.carried.map(i64::from)),
        };
        let (Profile { radius, height, step_height, speed, mass, .. }, route) =
            (*profile, self.route(slot).unwrap_or_default());
        let own = AgentProfileRow {
            radius,
            height,
            step_height,
            speed,
            mass,
            filter: Filter::from_words(profile.filter),
            route: route.iter().copied().map(Planar).collect(),
            preferred_velocity: Planar(profile.preferred.map(i64::from)),
        };
        (row, own)
    }

    /// The inverse of [`rows`](Self::rows), for an id that is new. It refuses records that no step or
    /// command leaves.
    pub fn add_rows(
        &mut self,
        id: BodyId,
        (row, own): (AgentRow, AgentProfileRow),
    ) -> Result<(), Error> {
        let sizes = [own.radius, own.height, own.speed, own.mass].map(Number::from);
        let profile = check_profile(id, sizes, Some(own.step_height.into()), own.filter.words())?;
        let route: Route = own.route.iter().map(|point| point.0).collect();

        let within =
            |limit: i64, raws: &[i64]| raws.iter().all(|raw| (-limit..=limit).contains(raw));
        let (legs, leg) = (route.len(), usize::from(row.waypoints_passed));
        let most_preferred = if route.is_empty() { 100 << 20 } else { 0 };
        let checks = [
            ("position", within(POSITION_LIMIT, &row.position.raw())),
            ("velocity", within(2047 << 20, &row.velocity.raw().map(i64::from))),
            ("ground_velocity", within(2047 << 20, &row.ground_velocity.0)),
            ("footing", within(100 << 20, &[row.footing.into()])),
            ("speed", profile.speed.to_bits() == own.speed.to_bits()),
            ("preferred_velocity", within(most_preferred, &own.preferred_velocity.0)),
            ("route", within(POSITION_LIMIT, route.as_flattened())),
            ("route", legs as u64 <= MOST_WAYPOINTS + 1),
            ("waypoints_passed", leg < legs.max(1)),
            ("detour", row.detour == 0 || leg > 0),
            ("arrived", !row.arrived || leg + 1 == legs),
        ];
        if let Some(&(field, _)) = checks.iter().find(|(_, holds)| !holds) {
            return Err(Error::invalid(field, "is out of range"));
        }

        let narrow = |planar: Planar| planar.0.map(|raw| raw as i32);
        let mut stride = Stride {
            position: row.position,
            ground: row.ground,
            velocity: row.velocity,
            carried: narrow(row.ground_velocity),
            footing: row.footing,
            leg: row.waypoints_passed,
            flags: 0,
            stalled: row.stalled,
            detour: row.detour,
        };
        stride.set(Stride::GROUNDED, row.grounded);
        stride.set(Stride::ARRIVED, row.arrived);
        let profile = Profile { preferred: narrow(own.preferred_velocity), ..profile };
        self.add(stride, profile, (!route.is_empty()).then_some(route));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::AgentDef;

    #[test]
    fn a_record_out_of_range_is_refused() {
        let (id, mut agents) = (BodyId::new(3), Agents::default());
        let def = AgentDef::default().goal([5, 5]).via([[1, 2]]);
        let (stride, profile, route) = def.check(id).unwrap();
        agents.add(stride, profile, route);
        let refused = |change: fn(&mut AgentRow, &mut AgentProfileRow)| {
            let (mut row, mut own) = agents.rows(0);
            change(&mut row, &mut own);
            let error = Agents::default().add_rows(id, (row, own)).unwrap_err();
            error.field().unwrap().to_owned()
        };
        assert_eq!(refused(|it, _| it.position = Position::from_raw([1 << 53; 3])), "position");
        assert_eq!(refused(|it, _| it.velocity = Velocity::from_raw([i32::MAX; 3])), "velocity");
        assert_eq!(refused(|it, _| it.waypoints_passed = 2), "waypoints_passed");
        assert_eq!(refused(|it, _| it.detour = 1), "detour");
        assert_eq!(refused(|it, _| it.arrived = true), "arrived");
        assert_eq!(refused(|_, it| it.radius = Float32::INFINITY), "radius");
        assert_eq!(refused(|_, it| it.speed = -Float32::ZERO), "speed");
        assert_eq!(refused(|_, it| it.route[0].0[0] = i64::MAX), "route");
        assert_eq!(refused(|_, it| it.preferred_velocity.0[0] = 1), "preferred_velocity");
    }
}
