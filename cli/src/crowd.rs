//! What `isostep run` reports of a crowd of agents: its arrivals, its worst overlap and its flow
//! through a door. All are measured between steps, from the positions alone.

use std::io::{self, Write};
use std::time::Duration;

use indicatif::HumanCount;
use isostep::math::Position;
use isostep::{BodyId, Event, World};
use isostep_scene::Door;
use serde::Serialize;

use crate::overlap::{Overlaps, Size};

/// Watches the agents of a world, frame by frame.
pub struct Census {
    ids: Vec<BodyId>,
    sizes: Vec<Size>,
    feet: Vec<Position>,
    overlaps: Overlaps,
    gate: Option<Gate>,
    agent_steps: u64,
    arrivals: u64,
    worst_overlap: f64,
}

/// Counts the agents that pass a door.
struct Gate {
    x: f64,
    /// How many were beyond it when the watch began.
    before: usize,
    /// The first and the latest frame on which more were than ever, each with that number.
    records: Option<[(u64, usize); 2]>,
}

/// What `--json` prints of them.
#[derive(Clone, Copy, Serialize)]
pub struct Figures {
    agents: usize,
    agents_per_second: u64,
    arrivals: u64,
    /// In metres.
    worst_overlap: f64,
    #[serde(flatten)]
    flow: Option<Flow>,
}

#[derive(Clone, Copy, Serialize)]
struct Flow {
    door_passes: usize,
    /// In agents a second.
    door_flow: f64,
}

impl Census {
    /// `None` if the world has no agents.
    pub fn new(world: &World, door: Option<Door>) -> Result<Option<Self>, isostep::Error> {
        if world.agent_count() == 0 {
            return Ok(None);
        }
        let mut census = Self {
            ids: Vec::new(),
            sizes: Vec::new(),
            feet: Vec::new(),
            overlaps: Overlaps::default(),
            gate: None,
            agent_steps: 0,
            arrivals: 0,
            worst_overlap: 0.0,
        };
        census.read(world)?;
        census.gate = door.map(|door| {
            let x = door.position[0];
            Gate { x, before: count_beyond(x, &census.feet), records: None }
        });
        Ok(Some(census))
    }

    /// To be called after every step.
    pub fn observe(&mut self, world: &World) -> Result<(), isostep::Error> {
        self.read(world)?;
        self.agent_steps += self.ids.len() as u64;
        let arrivals = world.events().iter().filter(|event| matches!(event, Event::Arrival { .. }));
        self.arrivals += arrivals.count() as u64;
        self.worst_overlap = self.overlaps.worst(&self.feet, &self.sizes, self.worst_overlap);
        if let Some(gate) = &mut self.gate {
            let now = (world.frame(), count_beyond(gate.x, &self.feet));
            if now.1 > gate.records.map_or(gate.before, |[_, latest]| latest.1) {
                gate.records = Some([gate.records.map_or(now, |[first, _]| first), now]);
            }
        }
        Ok(())
    }

    /// Given the time that the steps took.
    pub fn figures(&self, world: &World, time: Duration) -> Figures {
        let rate = |count: f64, seconds: f64| if seconds > 0.0 { count / seconds } else { 0.0 };
        let flow = self.gate.as_ref().map(|gate| {
            let [first, last] = gate.records.unwrap_or([(0, gate.before); 2]);
            let seconds = (last.0 - first.0) as f64 / f64::from(world.hz());
            let door_flow = rate((last.1 - first.1) as f64, seconds);
            Flow { door_passes: last.1 - gate.before, door_flow }
        });
        Figures {
            agents: self.ids.len(),
            agents_per_second: rate(self.agent_steps as f64, time.as_secs_f64()) as u64,
            arrivals: self.arrivals,
            worst_overlap: self.worst_overlap,
            flow,
        }
    }

    fn read(&mut self, world: &World) -> Result<(), isostep::Error> {
        // A scene can remove agents, but never adds one.
        if self.ids.len() != world.agent_count() {
            self.ids = world.agent_ids();
            self.sizes.clear();
            for &id in &self.ids {
                let agent = world.agent(id)?;
                self.sizes.push(Size { radius: agent.radius(), height: agent.height() });
            }
            self.feet.resize(self.ids.len(), Position::ORIGIN);
        }
        world.read_agent_positions(&self.ids, &mut self.feet)
    }
}

fn count_beyond(x: f64, feet: &[Position]) -> usize {
    feet.iter().filter(|feet| feet.to_f64()[0] > x).count()
}

impl Figures {
    /// Its lines of the summary.
    pub fn summarise(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "agents a second  {}", HumanCount(self.agents_per_second))?;
        writeln!(out, "arrivals         {}", HumanCount(self.arrivals))?;
        writeln!(out, "worst overlap    {:.1} mm", 1000.0 * self.worst_overlap)?;
        if let Some(Flow { door_passes, door_flow }) = self.flow {
            let passes = HumanCount(door_passes as u64);
            writeln!(out, "door flow        {door_flow:.2} a second, {passes} in all")?;
        }
        Ok(())
    }
}
