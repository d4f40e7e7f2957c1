//! Gives every body an id, and checks that each id in a file names exactly one living body.

use std::collections::{HashMap, HashSet};

use super::values::MAX_INTEGER;
use crate::description::{Action, Body, Contents};
use crate::place::Fault;

/// Refuses a repeated id, and counts on from the largest one for the bodies that have none.
pub(super) fn number_bodies(bodies: &mut [Body]) -> Result<(), Fault> {
    let mut last = bodies.iter().map(|body| body.id).max().unwrap_or(Body::UNNUMBERED);
    let mut owners = HashMap::new();
    for (index, body) in bodies.iter_mut().enumerate() {
        let fault = |cause| Err(Fault::new(cause).within("id").within_entry("body", index));
        if body.id == Body::UNNUMBERED {
            if last == MAX_INTEGER {
                return fault(format!("no id is left after {last}; give this body one"));
            }
            last += 1;
            body.id = last;
        } else if let Some(owner) = owners.insert(body.id, index) {
            return fault(format!("duplicate id {}: body[{owner}] already has it", body.id));
        }
    }
    Ok(())
}

/// Finds a command on a missing body now, and not after a long run up to its frame.
pub(super) fn check_commands(contents: &Contents) -> Result<(), Fault> {
    if contents.commands.is_empty() {
        return Ok(());
    }
    let mut removals: HashMap<u64, Option<u64>> =
        contents.bodies.iter().map(|body| (body.id, None)).collect();
    for (index, command) in contents.timetable() {
        let fault = |cause| Err(Fault::new(cause).within("body").within_entry("command", index));
        let id = command.body;
        match removals.get_mut(&id) {
            None => return fault(format!("there is no body with id {id}")),
            Some(Some(frame)) => {
                return fault(format!(
                    "body {id} no longer exists: it is removed at frame {frame}"
                ));
            }
            Some(removal) if command.action == Action::Remove => *removal = Some(command.frame),
            Some(_) => {}
        }
    }
    Ok(())
}

pub(super) fn check_queries(contents: &Contents) -> Result<(), Fault> {
    let mut ids = None;
    for (index, query) in contents.queries.iter().enumerate() {
        let all = || contents.bodies.iter().map(|body| body.id).collect::<HashSet<_>>();
        if let Some(id) = query.ignore
            && !ids.get_or_insert_with(all).contains(&id)
        {
            let fault = Fault::new(format!("there is no body with id {id}"));
            return Err(fault.within("ignore").within_entry("query", index));
        }
    }
    Ok(())
}
