//! Ragdolls that are pushed down a steep flight of stairs.

use std::sync::Arc;

use isostep::JointKind;

use super::benchmarks::{Jitter, block, centred};
use super::groups_for;
use super::yard::ACROSS;
use crate::description::{Body, Contents, Kind, Shape, Terms};

/// The bodies of one ragdoll.
pub(super) const PARTS: usize = 11;

/// The rise and the run of a step, in metres: steeper than friction can hold a body on.
const STEP: f64 = 0.3;
/// Steps below the first row of ragdolls, and from one row to the next.
const CLEAR_STEPS: usize = 8;
const STEPS_A_ROW: usize = 3;
const MOST_ROWS: usize = 10;
/// Between neighbours in a row, in metres.
const LANE: f64 = 0.8;

/// A part of a figure that stands at the origin and faces x.
struct Part {
    shapes: Arc<[Shape]>,
    centre: [f64; 3],
    /// The part that it hangs from, and where and how.
    socket: Option<(usize, [f64; 3], JointKind, Arc<Terms>)>,
}

fn figure() -> Vec<Part> {
    let ball = |swing, twist: f64| {
        let (limits, swing_limit) = (Some([-twist, twist]), Some(swing));
        (JointKind::Ball, Terms { limits, swing_limit, ..Terms::default() })
    };
    let hinge = |limits| {
        let (limits, axis) = (Some(limits), Some([0.0, 0.0, 1.0]));
        (JointKind::Hinge, Terms { limits, axis, ..Terms::default() })
    };
    let pelvis = Shape { rotation: ACROSS, ..Shape::capsule(0.06, 0.11) };
    let mut parts = vec![Part { shapes: [pelvis].into(), centre: [0.0, 0.98, 0.0], socket: None }];
    let mut hang = |parent, shape, [joint_y, y, z]: [f64; 3], (kind, terms)| {
        let socket = Some((parent, [0.0, joint_y, z], kind, Arc::new(terms)));
        parts.push(Part { shapes: [shape].into(), centre: [0.0, y, z], socket });
        parts.len() - 1
    };
    let chest = hang(0, Shape::capsule(0.1, 0.14), [1.08, 1.3, 0.0], ball(0.6, 0.5));
    hang(chest, Shape::sphere(0.11), [1.55, 1.67, 0.0], ball(0.7, 1.0));
    for side in [-1.0, 1.0] {
        let (leg, arm) = (0.1 * side, 0.23 * side);
        let thigh = hang(0, Shape::capsule(0.15, 0.07), [0.91, 0.69, leg], ball(1.2, 0.4));
        hang(thigh, Shape::capsule(0.17, 0.055), [0.47, 0.235, leg], hinge([-2.4, 0.0]));
        let upper = hang(chest, Shape::capsule(0.1, 0.05), [1.45, 1.3, arm], ball(2.0, 0.8));
        hang(upper, Shape::capsule(0.12, 0.04), [1.15, 0.99, arm], hinge([0.0, 2.5]));
    }
    parts
}

/// Size changes the width of the stairs and, below 100 ragdolls, their height.
pub(super) fn stairs(size: usize) -> Contents {
    let count = groups_for(size, PARTS);
    let rows = count.isqrt().min(MOST_ROWS);
    let lanes = count.div_ceil(rows);
    let half_width = lanes as f64 * LANE / 2.0 + 6.0;
    let mut scene = Contents::default();
    scene.bodies.push(block([0.0, -1.0, 0.0], [30.0, 1.0, half_width + 10.0]));
    // The stairs come down along x, and end at zero. Each step runs on beneath the next two.
    for step in 1..=CLEAR_STEPS + STEPS_A_ROW * rows {
        let centre = [-(step as f64 + 0.5) * STEP, (step as f64 - 0.5) * STEP, 0.0];
        scene.bodies.push(block(centre, [1.5 * STEP, STEP / 2.0, half_width]));
    }

    let (parts, mut jitter) = (figure(), Jitter::new());
    for index in 0..count {
        let step = (CLEAR_STEPS + 1 + STEPS_A_ROW * (index / lanes)) as f64;
        let feet = [-(step - 0.5) * STEP, step * STEP, LANE * centred(index % lanes, lanes)];
        // A shove sets the whole figure moving, and toppling about its feet.
        let [extra, sideways] = jitter.draw(0.5);
        let (forwards, first) = (1.0 + extra, scene.bodies.len() as u64 + 1);
        for part in &parts {
            let ([_, y, z], position) = (part.centre, [0, 1, 2].map(|i| feet[i] + part.centre[i]));
            scene.bodies.push(Body {
                velocity: [1.0 + forwards * y, -sideways * z, sideways * y],
                angular_velocity: [sideways, 0.0, -forwards],
                ..Body::new(Kind::Dynamic, position, Arc::clone(&part.shapes))
            });
            if let Some((parent, at, kind, terms)) = &part.socket {
                let anchor = |part: &Part| Some([0, 1, 2].map(|i| at[i] - part.centre[i]));
                let bodies = [first + *parent as u64, scene.bodies.len() as u64];
                scene.join(*kind, bodies, [anchor(&parts[*parent]), anchor(part)], terms);
            }
        }
    }
    scene
}
