//! The crowd in `dodgy_2d`, an implementation of ORCA.
//!
//! Its own simulator compares every pair, so this gives it a grid instead, with the agents stored in
//! the grid's order. Each sees as far as one of Isostep's does, but heeds only the nearest ten, as is
//! usual for ORCA. It has no ground to follow.

use std::borrow::Cow;

use anyhow::{Result, ensure};
use dodgy_2d::{Agent, AvoidanceOptions, Vec2};
use glam::DVec2;

use super::grid::Grid;
use super::{FRAME, Person, RADIUS, SPEED};
use crate::engines::Running;
use crate::pose::Pose;

/// In metres.
const SIGHT: f32 = 2.5;
const NEIGHBOURS: usize = 10;
/// Two who meet head on are in sight for about this horizon.
const OPTIONS: AvoidanceOptions =
    AvoidanceOptions { obstacle_margin: 0.0, time_horizon: 1.0, obstacle_time_horizon: 1.0 };

#[derive(Clone)]
struct Member {
    agent: Agent,
    preferred: Vec2,
    /// Its place among the people.
    index: u32,
}

impl Member {
    fn place(&self) -> DVec2 {
        self.agent.position.to_array().map(f64::from).into()
    }
}

pub(super) struct Dodgy {
    members: Vec<Member>,
    /// As they were when the frame began, in the order of the grid.
    sorted: Vec<Member>,
    grid: Grid,
}

impl Dodgy {
    pub fn new(people: &[Person], threads: usize) -> Result<Self> {
        ensure!(threads == 1, "dodgy_2d runs on one thread");
        let narrow = |vector: DVec2| Vec2::from_array(vector.as_vec2().to_array());
        let member = |(index, own): (u32, &Person)| {
            let (position, velocity) = (narrow(own.at), narrow(own.velocity));
            let agent =
                Agent { position, velocity, radius: RADIUS as f32, avoidance_responsibility: 1.0 };
            Member { agent, preferred: velocity, index }
        };
        let members = (0..).zip(people).map(member).collect();
        Ok(Self { members, sorted: Vec::new(), grid: Grid::default() })
    }
}

impl Running for Dodgy {
    fn steer(&mut self) -> Result<()> {
        Ok(())
    }

    fn step(&mut self) -> Result<()> {
        let Self { members, sorted, grid } = self;
        grid.sort(members.iter().map(Member::place), SIGHT.into());
        sorted.clear();
        sorted.extend(grid.order.iter().map(|&index| members[index as usize].clone()));
        let (mut seen, mut neighbours) = (Vec::new(), Vec::new());
        for (own, moved) in sorted.iter().zip(members) {
            // Each is its distance and its place in one integer, and no branch decides on keeping it.
            let (runs, mut count) = (grid.around(own.place()), 0);
            seen.resize(seen.len().max(runs.iter().map(|run| run.len()).sum()), 0);
            for run in runs {
                for (place, other) in run.clone().zip(&sorted[run]) {
                    let square = own.agent.position.distance_squared(other.agent.position);
                    seen[count] = u64::from(square.to_bits()) << 32 | place as u64;
                    count += usize::from((square < SIGHT * SIGHT) & (other.index != own.index));
                }
            }
            if count > NEIGHBOURS {
                seen[..count].select_nth_unstable(NEIGHBOURS);
            }
            let nearest = seen[..count.min(NEIGHBOURS)].iter();
            neighbours.clear();
            neighbours
                .extend(nearest.map(|&key| Cow::Borrowed(&sorted[key as u32 as usize].agent)));

            let (speed, frame) = (SPEED as f32, FRAME as f32);
            let Member { agent, preferred, .. } = own;
            let velocity = agent.compute_avoiding_velocity(
                &neighbours,
                &[],
                *preferred,
                speed,
                frame,
                &OPTIONS,
            );
            let position = agent.position + velocity * frame;
            *moved = Member { agent: Agent { position, velocity, ..*agent }, ..*own };
        }
        Ok(())
    }

    fn poses(&self) -> Result<Vec<Pose>> {
        let mut places = vec![DVec2::ZERO; self.members.len()];
        self.members.iter().for_each(|member| places[member.index as usize] = member.place());
        Ok(places.iter().map(|at| Pose::new([at.x, 0.0, at.y], [0.0, 0.0, 0.0, 1.0])).collect())
    }
}
