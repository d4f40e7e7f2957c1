//! A sprung cart with four driven wheels carries a crate over hills, and then brakes.

use std::sync::Arc;

use isostep::JointKind;

use super::benchmarks::{centred, side_for};
use super::yard::ACROSS;
use super::{groups_for, sine};
use crate::description::{
    Body, Command, Contents, Geometry, Goal, JointAction, Kind, Motor, Order, Shape, Terms,
};
use crate::import::Grid;
use crate::shared::Shared;

/// A bed, a crate, four hubs and four wheels.
pub(super) const BODIES: usize = 10;

/// In metres, which is also the distance between samples: from one cart to the next, from one
/// hilltop to the next, and from the carts to the edge, which is further than they can drive.
const SPACING: usize = 8;
const WAVE: usize = 16;
const BORDER: usize = 32;

const BRAKING_FRAME: u64 = 480;
/// In newton metres, at each wheel.
const TORQUE: f64 = 200.0;

/// Size changes the number of carts, and the side of the field.
pub(super) fn carts(size: usize) -> Contents {
    let count = groups_for(size, BODIES);
    let across = side_for(count);
    let side = SPACING * (across - 1) + 2 * BORDER + 1;
    // The hills are out of step with the carts along z, so that the wheels never rise together.
    let height = |at: usize| Some(0.5 * sine(at % side, WAVE) * sine(at / side + 2, WAVE));
    let grid =
        Grid { columns: side, heights: (0..side * side).map(height).collect(), cell_size: None };
    let field = Geometry::HeightField { grid: Shared::new(grid, None), cell_size: [1.0; 2] };
    let mut scene = Contents::default();
    let corner = centred(0, side);
    scene.bodies.push(Body::new(Kind::Static, [corner, 0.0, corner], [Shape::new(field)]));

    let kit = Kit::new();
    for index in 0..count {
        let at = [index / across, index % across].map(|i| SPACING as f64 * centred(i, across));
        kit.build(&mut scene, at);
    }
    scene
}

/// The parts that all carts share.
struct Kit {
    bed: Arc<[Shape]>,
    load: Arc<[Shape]>,
    hub: Arc<[Shape]>,
    wheel: Arc<[Shape]>,
    spring: Arc<Terms>,
    axle: Arc<Terms>,
}

impl Kit {
    fn new() -> Self {
        let plank = |position, half| Shape { position, density: 500.0, ..Shape::cuboid(half) };
        let bed = [
            plank([0.0; 3], [1.1, 0.08, 0.5]),
            plank([-1.06, 0.23, 0.0], [0.04, 0.15, 0.5]),
            plank([1.06, 0.23, 0.0], [0.04, 0.15, 0.5]),
            plank([0.0, 0.23, -0.46], [1.02, 0.15, 0.04]),
            plank([0.0, 0.23, 0.46], [1.02, 0.15, 0.04]),
        ];
        let tyre = Shape::new(Geometry::Cylinder { half_height: 0.1, radius: 0.4 });
        let spring =
            Motor { compliance: 5e-5, damping: 1500.0, ..Motor::new(Goal::Target(0.0), 2e4) };
        let (motor, limits) = (Some(spring), Some([-0.15, 0.15]));
        let spring = Terms { motor, limits, ..Terms::default() };
        let (motor, axis) = (Some(Motor::new(Goal::Speed(-8.0), TORQUE)), Some([0.0, 0.0, 1.0]));
        Self {
            bed: bed.into(),
            load: [plank([0.0; 3], [0.25; 3])].into(),
            hub: [Shape::sphere(0.15)].into(),
            wheel: [Shape { rotation: ACROSS, density: 300.0, friction: 1.2, ..tyre }].into(),
            spring: Arc::new(spring),
            axle: Arc::new(Terms { motor, axis, ..Terms::default() }),
        }
    }

    fn build(&self, scene: &mut Contents, [x, z]: [f64; 2]) {
        let part = |scene: &mut Contents, [dx, y, dz]: [f64; 3], shapes: &Arc<[Shape]>| {
            scene.add(Body::new(Kind::Dynamic, [x + dx, y, z + dz], Arc::clone(shapes)))
        };
        let bed = part(scene, [0.0, 0.75, 0.0], &self.bed);
        part(scene, [0.0, 1.1, 0.0], &self.load);
        for [dx, dz] in [[-0.8, -0.7], [-0.8, 0.7], [0.8, -0.7], [0.8, 0.7]] {
            let hub = part(scene, [dx, 0.6, dz], &self.hub);
            let wheel = part(scene, [dx, 0.6, dz], &self.wheel);
            scene.join(JointKind::Slider, [bed, hub], [None; 2], &self.spring);
            let axle = scene.join(JointKind::Hinge, [hub, wheel], [None; 2], &self.axle);
            let brake = JointAction::SetMotor(Some(Motor::new(Goal::Speed(0.0), TORQUE)));
            scene.commands.push(Command { frame: BRAKING_FRAME, order: Order::Joint(axle, brake) });
        }
    }
}
