//! All of one agent's state as plain fields, for snapshots.

use isostep_kernels::body::POSITION_LIMIT;
use isostep_kernels::crowd::{Profile, Stride};
use isostep_math::{Float32, Number, Position, Velocity};

use super::Agents;
use super::def::{MOST_WAYPOINTS, check_profile};
use crate::collision::CAPACITY;
use crate::{BodyId, Error, input};

/// One agent. The fields are those of [`Stride`] and [`Profile`], and integers are in raw units.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct AgentRecord {
    pub id: u64,
    pub position: [i64; 3],
    pub velocity: [i32; 3],
    pub carried: [i32; 2],
    pub ground: u64,
    pub footing: i32,
    pub grounded: bool,
    pub arrived: bool,
    pub leg: u16,
    pub stalled: u16,
    pub detour: u16,
    pub preferred: [i32; 2],
    pub radius: Float32,
    pub height: Float32,
    pub step_height: Float32,
    pub speed: Float32,
    pub mass: Float32,
    pub filter: [u32; 3],
    /// Its waypoints and then its goal, or nothing.
    pub route: Vec<[i64; 2]>,
}

impl AgentRecord {
    fn check(&self) -> Result<(Stride, Profile), Error> {
        input::count("id", self.id, 1..=u64::MAX >> 1)?;
        let sizes = [self.radius, self.height, self.speed, self.mass].map(Number::from);
        let step_height = Some(self.step_height.into());
        let profile = check_profile(BodyId::new(self.id), sizes, step_height, self.filter)?;

        let within = |limit: i64, raw: i64| (-limit..=limit).contains(&raw);
        let in_world = |raws: &[i64]| raws.iter().all(|&raw| within(POSITION_LIMIT, raw));
        let under =
            |units: i64, raws: &[i32]| raws.iter().all(|&raw| within(units << 20, raw.into()));
        let (legs, routed) = (self.route.len(), !self.route.is_empty());
        let checks = [
            ("position", in_world(&self.position)),
            ("velocity", under(2047, &self.velocity) && under(2047, &self.carried)),
            ("footing", under(100, &[self.footing])),
            ("speed", profile.speed.to_bits() == self.speed.to_bits()),
            ("preferred", under(if routed { 0 } else { 100 }, &self.preferred)),
            ("route", in_world(self.route.as_flattened()) && legs as u64 <= MOST_WAYPOINTS + 1),
            ("leg", usize::from(self.leg) < legs.max(1) && (self.detour == 0 || self.leg > 0)),
            ("arrived", !self.arrived || usize::from(self.leg) + 1 == legs),
        ];
        if let Some(&(field, _)) = checks.iter().find(|(_, holds)| !holds) {
            return Err(Error::invalid(field, "is out of range"));
        }
        let mut stride = Stride {
            position: Position::from_raw(self.position),
            ground: self.ground,
            velocity: Velocity::from_raw(self.velocity),
            carried: self.carried,
            footing: self.footing,
            leg: self.leg,
            flags: 0,
            stalled: self.stalled,
            detour: self.detour,
        };
        stride.set(Stride::GROUNDED, self.grounded);
        stride.set(Stride::ARRIVED, self.arrived);
        Ok((stride, Profile { preferred: self.preferred, ..profile }))
    }
}

impl Agents {
    /// Every agent, by rising id.
    pub fn records(&self) -> impl ExactSizeIterator<Item = AgentRecord> {
        let mut order: Vec<_> = self.profiles.iter().map(|profile| profile.id).zip(0..).collect();
        order.sort_unstable();
        order.into_iter().map(|(id, slot): (u64, usize)| {
            let (stride, profile) = (&self.strides[slot], &self.profiles[slot]);
            AgentRecord {
                id,
                position: stride.position.raw(),
                velocity: stride.velocity.raw(),
                carried: stride.carried,
                ground: stride.ground,
                footing: stride.footing,
                grounded: stride.has(Stride::GROUNDED),
                arrived: stride.has(Stride::ARRIVED),
                leg: stride.leg,
                stalled: stride.stalled,
                detour: stride.detour,
                preferred: profile.preferred,
                radius: profile.radius,
                height: profile.height,
                step_height: profile.step_height,
                speed: profile.speed,
                mass: profile.mass,
                filter: profile.filter,
                route: self.routes[slot].as_deref().unwrap_or_default().to_vec(),
            }
        })
    }

    /// The inverse of [`records`](Self::records). It is for the caller to see that no body has one
    /// of these ids.
    pub fn from_records(records: impl IntoIterator<Item = AgentRecord>) -> Result<Self, Error> {
        let mut agents = Self::default();
        for record in records {
            let id = BodyId::new(record.id);
            let (stride, profile) = record.check().map_err(|error| match error {
                Error::Invalid { field, reason } => {
                    Error::invalid(field, format!("{reason}, in agent {id}"))
                }
                other => other,
            })?;
            if agents.find(id).is_some() {
                return Err(Error::RepeatedId(id));
            }
            input::count("agents", agents.len() as u64 + 1, 1..=CAPACITY as u64)?;
            agents.add(stride, profile, (!record.route.is_empty()).then(|| record.route.into()));
        }
        Ok(agents)
    }
}

#[cfg(test)]
mod tests {
    use isostep_schedule::Tasks;

    use super::*;
    use crate::AgentDef;

    fn crowd(ids: &[u64]) -> Agents {
        let mut agents = Agents::default();
        for &id in ids {
            let def =
                AgentDef::default().radius(0.01).at([id as i32, 0, 0]).goal([5, 5]).via([[1, 2]]);
            let (stride, profile, route) = def.check(BodyId::new(id)).unwrap();
            agents.add(stride, profile, route);
        }
        agents.set_preferred(0, [7, -9]);
        agents
    }

    #[test]
    fn records_and_copies_keep_everything() {
        let (agents, mut copy) = (crowd(&[9, 3, 5]), crowd(&[1, 2, 3, 4]));
        assert!(agents.records().map(|record| record.id).eq([3, 5, 9]));
        copy.copy_from(&agents);
        for other in [copy, Agents::from_records(agents.records()).unwrap()] {
            assert_eq!(other.validate(), Ok(()));
            assert!(other.records().eq(agents.records()));
            assert_eq!(other.hash(&Tasks::serial()), agents.hash(&Tasks::serial()));
        }
    }

    #[test]
    fn a_record_out_of_range_is_refused() {
        let sound = crowd(&[9, 3]).records().next().unwrap();
        let refused = |change: fn(&mut AgentRecord)| {
            let mut record = sound.clone();
            change(&mut record);
            let error = Agents::from_records([record]).err().expect("it is refused");
            error.field().unwrap().to_owned()
        };
        assert_eq!(refused(|it| it.id = 0), "id");
        assert_eq!(refused(|it| it.position[1] = i64::MIN), "position");
        assert_eq!(refused(|it| it.velocity[0] = i32::MIN), "velocity");
        assert_eq!(refused(|it| it.radius = Float32::INFINITY), "radius");
        assert_eq!(refused(|it| it.speed = -Float32::ZERO), "speed");
        assert_eq!(refused(|it| it.leg = 2), "leg");
        assert_eq!(refused(|it| it.detour = 1), "leg");
        assert_eq!(refused(|it| it.route[0][0] = i64::MAX), "route");
        assert!(Agents::from_records([sound.clone(), sound]).is_err());
    }
}
