//! A small yard that has every kind of joint, for determinism tests and a first look.

use isostep::JointKind;

use super::groups_for;
use super::yard::{LYING, Yard, dynamic};
use crate::description::{Action, Body, Contents, Goal, JointAction, Motor, Shape, Terms};

/// The moving bodies of one yard.
pub(super) const YARD_BODIES: usize = 23;

/// Size changes the number of yards.
pub(super) fn yards(size: usize) -> Contents {
    let mut scene = Contents::default();
    for index in 0..groups_for(size, YARD_BODIES) {
        let yard = &mut Yard::new(&mut scene, index);
        wrecking_ball(yard);
        sweeper(yard);
        door(yard);
        lift(yard);
        weights(yard);
        shelf(yard);
        lamp(yard);
    }
    scene
}

fn light_crate(position: [f64; 3]) -> Body {
    dynamic(position, Shape { density: 200.0, ..Shape::cuboid([0.3; 3]) })
}

/// The ball has a hundred times the mass of a link, so the chain is solved all at once.
fn wrecking_ball(yard: &mut Yard<'_>) {
    const LINKS: u32 = 12;
    let mut last = yard.post([0.0, 8.0, -15.0]);
    for index in 0..LINKS {
        let link = dynamic([0.25 + 0.5 * f64::from(index), 8.0, -15.0], Shape::capsule(0.15, 0.1));
        let link = yard.add(Body { rotation: LYING, ..link });
        yard.join(JointKind::Ball, [last, link], [0.0, -0.25, 0.0], Terms::default());
        last = link;
    }
    let ball = Shape { density: 2600.0, ..Shape::sphere(0.5) };
    let ball = yard.add(dynamic([0.5 + 0.5 * f64::from(LINKS), 8.0, -15.0], ball));
    yard.join(JointKind::Ball, [last, ball], [-0.5, 0.0, 0.0], Terms::default());
}

/// A driven arm pushes a crate round.
fn sweeper(yard: &mut Yard<'_>) {
    let post = yard.post([-15.0, 0.3, 0.0]);
    let arm = yard.add(dynamic([-15.0, 0.3, 0.0], Shape::cuboid([2.0, 0.15, 0.1])));
    let motor = Some(Motor::new(Goal::Speed(1.5), 5000.0));
    yard.join(JointKind::Hinge, [post, arm], [0.0; 3], Terms { motor, ..Terms::default() });
    yard.add(light_crate([-13.8, 0.3, -0.8]));
}

/// A door is flung against its stop, and a spring shuts it.
fn door(yard: &mut Yard<'_>) {
    let post = yard.post([-6.0, 1.1, 0.0]);
    let door = yard.add(dynamic([-5.5, 1.1, 0.0], Shape::cuboid([0.5, 1.0, 0.02])));
    let closer = Motor { compliance: 0.02, damping: 20.0, ..Motor::new(Goal::Target(0.0), 200.0) };
    let terms = Terms { limits: Some([0.0, 1.5]), motor: Some(closer), ..Terms::default() };
    yard.join(JointKind::Hinge, [post, door], [-0.5, 0.0, 0.0], terms);
    yard.command(10, door, Action::AngularImpulse([0.0, 100.0, 0.0]));
}

/// A platform takes a crate up, and is then sent half way down.
fn lift(yard: &mut Yard<'_>) {
    let post = yard.post([0.0, 0.2, 0.0]);
    let platform = yard.add(dynamic([0.0, 0.2, 0.0], Shape::cuboid([0.8, 0.05, 0.8])));
    let go_to = |height| Motor { max_speed: Some(1.5), ..Motor::new(Goal::Target(height), 5000.0) };
    let terms = Terms { limits: Some([0.0, 3.0]), motor: Some(go_to(2.0)), ..Terms::default() };
    let rail = yard.join(JointKind::Slider, [post, platform], [0.0; 3], terms);
    yard.add(light_crate([0.2, 0.55, 0.0]));
    yard.command_joint(110, rail, JointAction::SetMotor(Some(go_to(1.0))));
}

/// One weight bobs on a spring. Another drops until its rope is taut, and is later cut loose.
fn weights(yard: &mut Yard<'_>) {
    let hook = yard.post([6.0, 4.0, 0.0]);
    let bob = yard.add(light_crate([6.0, 3.0, 0.0]));
    let spring = Terms { compliance: 1e-3, damping: 100.0, ..Terms::default() };
    yard.join(JointKind::Distance, [hook, bob], [0.0, 0.3, 0.0], spring);

    let hook = yard.post([10.0, 4.0, 0.0]);
    let load = yard.add(light_crate([10.5, 3.5, 0.0]));
    let rope = Terms { length: Some(2.0), limits: Some([-2.0, 0.0]), ..Terms::default() };
    let rope = yard.join(JointKind::Distance, [hook, load], [0.0, 0.3, 0.0], rope);
    yard.command_joint(90, rope, JointAction::Remove);
}

/// A welded shelf bears its own weight, and breaks off when a ball lands on it.
fn shelf(yard: &mut Yard<'_>) {
    let wall = yard.post([-10.0, 1.5, 15.0]);
    let shelf = yard.add(dynamic([-9.0, 1.5, 15.0], Shape::cuboid([1.0, 0.04, 0.4])));
    let weld = Terms { break_torque: Some(2000.0), ..Terms::default() };
    yard.join(JointKind::Fixed, [wall, shelf], [-1.0, 0.0, 0.0], weld);
    yard.add(dynamic([-8.4, 3.5, 15.0], Shape::sphere(0.4)));
}

/// A hanging rod swings and twists against the limits of its socket.
fn lamp(yard: &mut Yard<'_>) {
    let socket = yard.post([10.0, 3.0, 15.0]);
    let rod = dynamic([10.0, 2.4, 15.0], Shape::capsule(0.5, 0.1));
    let rod =
        yard.add(Body { velocity: [3.0, 0.0, 1.0], angular_velocity: [0.0, 4.0, 0.0], ..rod });
    let terms = Terms { swing_limit: Some(0.5), limits: Some([-0.4, 0.4]), ..Terms::default() };
    yard.join(JointKind::Ball, [socket, rod], [0.0, 0.6, 0.0], terms);
}
