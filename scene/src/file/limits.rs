//! Refuses short files that would ask for more memory than a machine has.

use std::collections::HashMap;

use crate::description::{Body, Contents, Geometry, Kind, Sieve};
use crate::place::Fault;

/// In all of a scene's sets. It is also the engine's limit on one.
pub(super) const MOST_PARTICLES: u64 = 1 << 24;

/// Every two bodies in one place have a contact, so this many take about 6 GB.
const MOST_IN_ONE_PLACE: usize = 4096;

pub(super) fn check(contents: &Contents) -> Result<(), Fault> {
    let mut particles = 0;
    // The engine refuses a set that is too large by itself, and can name the key.
    for (list, index, set) in contents.sets().filter(|(.., set)| set.count() <= MOST_PARTICLES) {
        particles += set.count();
        if particles > MOST_PARTICLES {
            let cause = format!("with this set there are more than {MOST_PARTICLES} particles");
            return Err(Fault::new(cause).within_entry(list, index));
        }
    }
    let mut counts = HashMap::new();
    for (index, body) in contents.bodies.iter().enumerate() {
        let Some(place) = place(body) else { continue };
        let count: &mut usize = counts.entry(place).or_default();
        *count += 1;
        if *count > MOST_IN_ONE_PLACE {
            let cause = format!(
                "more than {MOST_IN_ONE_PLACE} dynamic bodies start at {:?}, where every two would \
                 collide; give each its own position",
                body.position
            );
            return Err(Fault::new(cause).within("position").within_entry("body", index));
        }
    }
    Ok(())
}

/// Equal for bodies that are sure to collide with each other.
fn place(body: &Body) -> Option<[u64; 3]> {
    use Geometry::{Box, Capsule, Cone, Cylinder, Sphere};
    let holds_the_origin = body.shapes.iter().any(|shape| {
        matches!(
            shape.geometry,
            Sphere { .. } | Box { .. } | Capsule { .. } | Cylinder { .. } | Cone { .. }
        ) && shape.position == [0.0; 3]
            && shape.sieve == Sieve::default()
            && !shape.sensor
    });
    (body.kind == Kind::Dynamic && holds_the_origin).then(|| body.position.map(f64::to_bits))
}
