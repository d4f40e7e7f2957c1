//! One drawn frame, as columns.

use std::collections::HashMap;

use anyhow::Result;
use isostep::math::{Position, Rotation, Velocity};
use isostep::{BodyId, World};

use super::catalogue::Catalogue;
use super::columns::{Columns, coarse};

/// A table of the bodies and agents, one of the sets of particles, and one of all their particles.
/// `page/data.js` names the columns.
pub fn sample(world: &World, catalogue: &mut Catalogue) -> Result<String> {
    let (mut things, mut sets, mut particles) = (Vec::new(), Vec::new(), Vec::new());
    let islands = world.islands();
    let members = islands.iter().flat_map(|island| {
        island.members().iter().map(move |&id| (id, (island.members()[0], island.is_asleep())))
    });
    let island_of: HashMap<BodyId, (BodyId, bool)> = members.collect();
    // An island goes by its lowest id, so that it keeps its colour while others come and go.
    let head = |id: BodyId, place: usize| {
        let (island, asleep) = island_of.get(&id).copied().unwrap_or_default();
        let ([high, low], [island_high, island_low]) = (halves(id), halves(island));
        [high, low, place as i64, island_high, island_low, asleep.into()]
    };

    for id in world.body_ids() {
        let body = world.body(id)?;
        let motion = motion(body.position(), body.velocity());
        things.push((head(id, catalogue.body(world, &body)?), motion, turn(body.rotation())));
    }
    for id in world.agent_ids() {
        let agent = world.agent(id)?;
        let motion = motion(agent.position(), agent.velocity());
        things.push((head(id, catalogue.agent(&agent)), motion, turn(Rotation::IDENTITY)));
    }
    for id in world.particle_set_ids() {
        let set = world.particle_set(id)?;
        sets.push((head(id, catalogue.fabric(&set)), set.len() as i64));
        let each = set.positions().iter().zip(set.velocities()).zip(set.radii());
        particles.extend(each.map(|((&position, &velocity), radius)| {
            (motion(position, velocity), (radius.to_f64() * 4096.0).ceil() as i64)
        }));
    }

    let mut columns = Columns::default();
    columns.push_rows(&things.iter().map(|row| row.0).collect::<Vec<_>>());
    columns.push_rows(&things.iter().map(|row| row.1).collect::<Vec<_>>());
    columns.push_rows(&things.iter().map(|row| row.2).collect::<Vec<_>>());
    push_table(&mut columns, sets);
    push_table(&mut columns, particles);
    Ok(columns.finish())
}

fn push_table<const N: usize>(columns: &mut Columns, rows: Vec<([i64; N], i64)>) {
    let (rows, last): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
    columns.push_rows(&rows);
    columns.push(last.into_iter());
}

/// An id can be too large for a JavaScript number.
fn halves(id: BodyId) -> [i64; 2] {
    [(id.get() >> 32) as i64, i64::from(id.get() as u32)]
}

/// Velocity is in 128ths, which is enough to colour by and packs better.
fn motion(position: Position, velocity: Velocity) -> [i64; 6] {
    let ([x, y, z], [u, v, w]) =
        (position.raw().map(coarse), velocity.raw().map(|raw| (coarse(raw) + 16) >> 5));
    [x, y, z, u, v, w]
}

/// In 32,768ths, which places the end of a 10 m lever to within a millimetre.
fn turn(rotation: Rotation) -> [i64; 4] {
    rotation.raw().map(|raw| (i64::from(raw) + (1 << 14)) >> 15)
}
