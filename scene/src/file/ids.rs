//! Gives every entry an id, and checks that each id in a file names exactly one living thing.

use std::collections::{HashMap, HashSet};

use super::joint::check_degrees;
use super::particles::check_index;
use super::values::MAX_INTEGER;
use crate::description::{Action, Contents, JointAction, Order, UNNUMBERED};
use crate::place::Fault;

/// An entry's list, its index there, and its id.
type Entry<'a> = (&'static str, usize, &'a mut u64);

/// Numbers the entries that have no id, and finds a mistaken one now and not after a long run.
pub(super) fn settle(contents: &mut Contents) -> Result<(), Fault> {
    number(contents.ids_mut().collect())?;
    let joints = contents.joints.iter_mut().enumerate();
    number(joints.map(|(index, joint)| ("joint", index, &mut joint.id)).collect())?;

    let counts = contents.sets().map(|(_, _, set)| (set.id, set.count())).collect();
    let agents = contents.agents.iter().map(|agent| agent.id).collect();
    let lives = Lives::new("body", contents.ids_mut().map(|(_, _, id)| *id));
    let mut register = Register { lives, counts, agents };
    register.check_references(contents)?;
    check_commands(contents, &mut register)
}

/// All that shares the ids of bodies.
struct Register {
    lives: Lives,
    /// The number of particles in each set.
    counts: HashMap<u64, u64>,
    agents: HashSet<u64>,
}

impl Register {
    fn check_body(&self, id: u64) -> Result<(), Fault> {
        if self.counts.contains_key(&id) {
            return Err(Fault::new(format!("this takes a body, and {id} is a set of particles")));
        }
        if self.agents.contains(&id) {
            return Err(Fault::new(format!("this takes a body, and {id} is an agent")));
        }
        self.lives.check(id)
    }

    fn check_particle(&self, (set, index): (u64, u32)) -> Result<(), Fault> {
        let unknown = || Fault::new(format!("there is no set of particles with id {set}"));
        check_index(index, *self.counts.get(&set).ok_or_else(unknown)?).map(drop)
    }

    fn check_references(&self, contents: &Contents) -> Result<(), Fault> {
        for (index, joint) in contents.joints.iter().enumerate() {
            for (key, id) in ["a", "b"].into_iter().zip(joint.bodies) {
                self.check_body(id).map_err(|f| f.within(key).within_entry("joint", index))?;
            }
        }
        for (list, owner, set) in contents.sets() {
            for (index, attachment) in set.attachments.iter().enumerate() {
                self.check_body(attachment.body).map_err(|fault| {
                    fault.within("body").within_entry("attach", index).within_entry(list, owner)
                })?;
            }
        }
        for (index, link) in contents.links.iter().enumerate() {
            for (key, end) in ["a", "b"].into_iter().zip(link.ends) {
                self.check_particle(end).map_err(|f| f.within(key).within_entry("link", index))?;
            }
        }
        for (index, query) in contents.queries.iter().enumerate() {
            let checked = query.ignore.map_or(Ok(()), |id| self.lives.check(id));
            checked.map_err(|fault| fault.within("ignore").within_entry("query", index))?;
        }
        Ok(())
    }
}

/// Refuses a repeated id, and counts on from the largest one for the entries that have none.
fn number(entries: Vec<Entry<'_>>) -> Result<(), Fault> {
    let mut last = entries.iter().map(|(_, _, id)| **id).max().unwrap_or(UNNUMBERED);
    let mut owners = HashMap::new();
    for (list, index, id) in entries {
        let fault = |cause| Err(Fault::new(cause).within("id").within_entry(list, index));
        if *id == UNNUMBERED {
            if last == MAX_INTEGER {
                return fault(format!("no id is left after {last}; give this entry one"));
            }
            last += 1;
            *id = last;
        } else if let Some((list, owner)) = owners.insert(*id, (list, index)) {
            return fault(format!("duplicate id {id}: {list}[{owner}] already has it"));
        }
    }
    Ok(())
}

/// The things of one kind, each with the frame at which a command has removed it.
struct Lives {
    noun: &'static str,
    removals: HashMap<u64, Option<u64>>,
}

impl Lives {
    fn new(noun: &'static str, ids: impl Iterator<Item = u64>) -> Self {
        Self { noun, removals: ids.map(|id| (id, None)).collect() }
    }

    fn check(&self, id: u64) -> Result<(), Fault> {
        let noun = self.noun;
        Err(Fault::new(match self.removals.get(&id) {
            Some(None) => return Ok(()),
            Some(Some(at)) => format!("{noun} {id} no longer exists: it is removed at frame {at}"),
            None => format!("there is no {noun} with id {id}"),
        }))
    }

    fn remove(&mut self, id: u64, frame: u64) {
        self.removals.insert(id, Some(frame));
    }
}

fn check_commands(contents: &Contents, register: &mut Register) -> Result<(), Fault> {
    let by_id: HashMap<_, _> = contents.joints.iter().map(|joint| (joint.id, joint)).collect();
    let mut joints = Lives::new("joint", by_id.keys().copied());
    let mut check = |frame, order| {
        match order {
            Order::Body(id, Action::Remove) => {
                register.lives.check(id).map_err(|fault| fault.within("body"))?;
                register.lives.remove(id, frame);
            }
            Order::Body(
                id,
                Action::SetPosition(_) | Action::SetVelocity(_) | Action::Impulse(_),
            ) if register.agents.contains(&id) => {
                register.lives.check(id).map_err(|fault| fault.within("body"))?;
            }
            Order::Body(id, _) => register.check_body(id).map_err(|fault| fault.within("body"))?,
            Order::Joint(id, action) => {
                joints.check(id).map_err(|fault| fault.within("joint"))?;
                for body in by_id[&id].bodies {
                    register.check_body(body).map_err(|Fault { cause, .. }| {
                        Fault::new(format!("joint {id} goes with its body, and {cause}"))
                            .within("joint")
                    })?;
                }
                match action {
                    JointAction::Remove => joints.remove(id, frame),
                    JointAction::SetMotor(None) => {}
                    JointAction::SetMotor(Some(motor)) => {
                        check_degrees(motor.degrees, by_id[&id].kind)
                            .map_err(|fault| fault.within("value"))?;
                    }
                }
            }
        }
        Ok(())
    };
    contents.timetable().into_iter().try_for_each(|(index, command)| {
        check(command.frame, command.order).map_err(|f: Fault| f.within_entry("command", index))
    })
}
