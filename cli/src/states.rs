//! The `--states` file: one line of JSON for each recorded frame.

use std::io::{self, BufWriter, IntoInnerError, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use isostep::math::Rotation;
use isostep::{BodyId, Event, JointId, World};
use serde::ser::{Error as _, SerializeSeq};
use serde::{Serialize, Serializer};

use crate::destination::Destination;

pub struct Recorder {
    path: PathBuf,
    out: BufWriter<Destination>,
    /// The events since the last line.
    events: Vec<EventRecord>,
}

impl Recorder {
    pub fn create(path: &Path) -> Result<Self> {
        let destination = Destination::open(path).with_context(|| cannot_write(path))?;
        let out = BufWriter::with_capacity(1 << 16, destination);
        Ok(Self { path: path.to_owned(), out, events: Vec::new() })
    }

    pub fn is_on_stdout(&self) -> bool {
        self.out.get_ref().is_stdout()
    }

    /// Keeps the last step's events for the next line. Call it after every step.
    pub fn note_events(&mut self, world: &World) -> Result<()> {
        for event in world.events() {
            let what = match event {
                Event::ContactBegin { a, b, .. } => What::ContactBegin { a: a.get(), b: b.get() },
                Event::ContactEnd { a, b, .. } => What::ContactEnd { a: a.get(), b: b.get() },
                Event::SensorEnter { a, b, .. } => What::SensorEnter { a: a.get(), b: b.get() },
                Event::SensorExit { a, b, .. } => What::SensorExit { a: a.get(), b: b.get() },
                Event::JointBreak { joint, a, b, .. } => {
                    What::JointBreak { joint: joint.get(), a: a.get(), b: b.get() }
                }
                Event::Arrival { agent, .. } => What::Arrival { a: agent.get() },
                Event::Range { body, quantity, .. } => {
                    What::Range { a: body.get(), quantity: quantity.name() }
                }
                other => bail!("the states file has no form for the event {other:?}"),
            };
            self.events.push(EventRecord { frame: world.frame(), what });
        }
        Ok(())
    }

    pub fn write_line(&mut self, world: &World) -> Result<()> {
        let mut ids = [world.body_ids(), world.agent_ids()].concat();
        ids.sort();
        let line = Line {
            frame: world.frame(),
            hash: world.hash().to_string(),
            bodies: Records { world, ids, read: BodyRecord::read },
            joints: Records { world, ids: world.joint_ids(), read: JointRecord::read },
            cloths: Records { world, ids: world.particle_set_ids(), read: SetRecord::read },
            events: &self.events,
        };
        // Flushed, so that a program reading from a pipe gets each frame as it is made.
        serde_json::to_writer(&mut self.out, &line)
            .map_err(io::Error::from)
            .and_then(|()| self.out.write_all(b"\n"))
            .and_then(|()| self.out.flush())
            .with_context(|| cannot_write(&self.path))?;
        self.events.clear();
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        let destination = self.out.into_inner().map_err(IntoInnerError::into_error);
        destination.and_then(Destination::finish).with_context(|| cannot_write(&self.path))
    }
}

fn cannot_write(path: &Path) -> String {
    format!("--states: cannot write {}", path.display())
}

#[derive(Serialize)]
struct Line<'a> {
    frame: u64,
    hash: String,
    /// Characters and agents too.
    bodies: Records<'a, BodyId, BodyRecord>,
    joints: Records<'a, JointId, JointRecord>,
    /// Ropes and loose particles too.
    cloths: Records<'a, BodyId, SetRecord>,
    events: &'a [EventRecord],
}

/// Serialises straight from the world, one record at a time.
struct Records<'a, Id, Record> {
    world: &'a World,
    ids: Vec<Id>,
    read: fn(&World, Id) -> Result<Record, isostep::Error>,
}

impl<Id: Copy, Record: Serialize> Serialize for Records<'_, Id, Record> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        for &id in &self.ids {
            list.serialize_element(&(self.read)(self.world, id).map_err(S::Error::custom)?)?;
        }
        list.end()
    }
}

#[derive(Serialize)]
struct BodyRecord {
    id: u64,
    position: [f64; 3],
    rotation: [f64; 4],
    velocity: [f64; 3],
    angular_velocity: [f64; 3],
    mass: f64,
    asleep: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    grounded: Option<bool>,
}

impl BodyRecord {
    fn read(world: &World, id: BodyId) -> Result<Self, isostep::Error> {
        if let Ok(agent) = world.agent(id) {
            return Ok(Self {
                id: id.get(),
                position: agent.position().to_f64(),
                rotation: Rotation::IDENTITY.to_f64(),
                velocity: agent.velocity().to_f64(),
                angular_velocity: [0.0; 3],
                mass: agent.mass().to_f64(),
                asleep: false,
                grounded: None,
            });
        }
        let (body, character) = (world.body(id)?, world.character(id).ok());
        Ok(Self {
            id: id.get(),
            position: body.position().to_f64(),
            rotation: body.rotation().to_f64(),
            velocity: body.velocity().to_f64(),
            angular_velocity: body.angular_velocity().to_f64(),
            mass: character.map_or(body.mass(), |character| character.mass()).to_f64(),
            asleep: body.is_asleep(),
            grounded: character.map(|character| character.is_grounded()),
        })
    }
}

#[derive(Serialize)]
struct JointRecord {
    id: u64,
    coordinate: f64,
    force: [f64; 3],
    torque: [f64; 3],
}

impl JointRecord {
    fn read(world: &World, id: JointId) -> Result<Self, isostep::Error> {
        let joint = world.joint(id)?;
        Ok(Self {
            id: id.get(),
            coordinate: joint.coordinate().to_f64(),
            force: joint.force().to_f64(),
            torque: joint.torque().to_f64(),
        })
    }
}

#[derive(Serialize)]
struct SetRecord {
    id: u64,
    positions: Vec<[f64; 3]>,
}

impl SetRecord {
    fn read(world: &World, id: BodyId) -> Result<Self, isostep::Error> {
        let positions = world.particle_set(id)?.positions().iter().map(|at| at.to_f64());
        Ok(Self { id: id.get(), positions: positions.collect() })
    }
}

#[derive(Serialize)]
struct EventRecord {
    frame: u64,
    #[serde(flatten)]
    what: What,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum What {
    ContactBegin { a: u64, b: u64 },
    ContactEnd { a: u64, b: u64 },
    SensorEnter { a: u64, b: u64 },
    SensorExit { a: u64, b: u64 },
    JointBreak { joint: u64, a: u64, b: u64 },
    Arrival { a: u64 },
    Range { a: u64, quantity: &'static str },
}
