//! A small yard that has every kind of body and command, for determinism tests and a first look.
//!
//! Each exhibit has a plot of its own, so that one can sleep while its neighbours move.

use super::groups_for;
use super::yard::{LYING, Yard, dynamic};
use crate::description::{Action, Body, Contents, Kind, Mass, Shape, Sieve};

/// The moving bodies of one yard.
pub(super) const YARD_BODIES: usize = 72;

/// Size changes the number of yards.
pub(super) fn yards(size: usize) -> Contents {
    let mut scene = Contents::default();
    for index in 0..groups_for(size, YARD_BODIES) {
        let yard = &mut Yard::new(&mut scene, index);
        loaded_slab(yard);
        sleepers(yard);
        compounds(yard);
        paddle(yard);
        bouncers(yard);
        ramp(yard);
        locks(yard);
        filters(yard);
        fliers(yard);
    }
    scene
}

fn cube(position: [f64; 3]) -> Body {
    dynamic(position, Shape::cuboid([0.5; 3]))
}

/// One dynamic body touches more neighbours than there are colours, so some contacts overflow.
fn loaded_slab(yard: &mut Yard<'_>) {
    let slab = yard.add(dynamic([0.0, 0.25, 0.0], Shape::cuboid([4.0, 0.25, 4.0])));
    for index in 0..42 {
        let position = [f64::from(index % 7) - 3.0, 0.8, f64::from(index / 7) - 2.5];
        let shape = if index % 2 == 0 { Shape::cuboid([0.3; 3]) } else { Shape::capsule(0.2, 0.3) };
        let body = dynamic(position, Shape { rotation: LYING, ..shape });
        yard.add(Body { angular_damping: 2.0, ..body });
    }
    yard.command(120, slab, Action::Impulse([60_000.0, 0.0, 0.0]));
    yard.command(240, slab, Action::AngularImpulse([0.0, 200_000.0, 0.0]));
}

/// Three stacks fall asleep. A command, a removal and a rolling ball each wake one.
fn sleepers(yard: &mut Yard<'_>) {
    let bases = [-18.0, -12.0, -6.0].map(|x| {
        let [base, ..] = [0.5, 1.5, 2.5].map(|y| yard.add(cube([x, y, -15.0])));
        base
    });
    yard.command(150, bases[0] + 2, Action::Impulse([0.0, 0.0, 3000.0]));
    yard.command(170, bases[1], Action::Remove);
    let ball = yard.add(dynamic([-6.0, 0.5, -20.0], Shape::sphere(0.5)));
    yard.command(140, ball, Action::SetVelocity([0.0, 0.0, 8.0]));
}

fn compounds(yard: &mut Yard<'_>) {
    let at = |position, shape| Shape { position, ..shape };
    let dumbbell = [
        Shape { rotation: LYING, ..Shape::capsule(0.8, 0.1) },
        at([-0.8, 0.0, 0.0], Shape::sphere(0.3)),
        at([0.8, 0.0, 0.0], Shape { density: 3000.0, ..Shape::sphere(0.4) }),
    ];
    let dumbbell = Body::new(Kind::Dynamic, [12.0, 3.0, -15.0], dumbbell);
    yard.add(Body { angular_velocity: [0.5, 2.0, 1.0], ..dumbbell });

    let leg = |x, z| at([x, -0.5, z], Shape::cuboid([0.1, 0.4, 0.1]));
    let top = Shape::cuboid([1.5, 0.1, 1.0]);
    let table = [top, leg(-1.3, -0.8), leg(-1.3, 0.8), leg(1.3, -0.8), leg(1.3, 0.8)];
    yard.add(Body::new(Kind::Dynamic, [12.0, 1.0, -15.0], table));

    // Its weight lies low in the ball, so it rocks back upright.
    let mass = Mass {
        mass: Some(40.0),
        center: Some([0.0, -0.3, 0.0]),
        inertia: Some([3.0, 4.0, 5.0]),
        inertia_rotation: Some(LYING),
    };
    let tumbler = dynamic([18.0, 0.5, -15.0], Shape::sphere(0.5));
    let tumbler = yard.add(Body { mass: Some(Box::new(mass)), ..tumbler });
    yard.command(20, tumbler, Action::SetRotation([0.3, 0.0, 0.2, 0.9]));
}

/// A kinematic bar sweeps two bodies along, then turns back.
fn paddle(yard: &mut Yard<'_>) {
    let bar = Body::new(Kind::Kinematic, [15.0, 0.5, 0.0], [Shape::cuboid([3.0, 0.4, 0.2])]);
    let bar =
        yard.add(Body { angular_velocity: [0.0, 1.0, 0.0], velocity: [0.1, 0.0, 0.0], ..bar });
    yard.add(cube([17.0, 0.5, -1.5]));
    yard.add(dynamic([13.0, 0.4, 1.5], Shape::sphere(0.4)));
    yard.command(180, bar, Action::SetAngularVelocity([0.0, -1.5, 0.0]));
}

fn bouncers(yard: &mut Yard<'_>) {
    let bouncy = |restitution, shape| Shape { restitution, ..shape };
    let ball = yard.add(dynamic([-15.0, 4.0, 0.0], bouncy(0.8, Shape::sphere(0.4))));
    yard.add(dynamic([-18.0, 3.0, 0.0], bouncy(0.4, Shape::cuboid([0.3, 0.2, 0.4]))));
    let damped = dynamic([-12.0, 4.0, 0.0], bouncy(0.8, Shape::capsule(0.3, 0.2)));
    yard.add(Body { linear_damping: 0.8, rotation: [0.2, 0.0, 0.1, 1.0], ..damped });
    let lifted = yard.to_world([-15.0, 5.0, 3.0]);
    yard.command(200, ball, Action::SetPosition(lifted));
}

/// Static friction holds a box on a slope of 20 degrees until a force starts it sliding.
fn ramp(yard: &mut Yard<'_>) {
    let (sin, cos) = (0.342_020_143_325_668_7, 0.939_692_620_785_908_4);
    let rotation = [0.0, 0.0, sin, 1.0 + cos];
    let grippy = |shape| Shape { friction: 0.2, static_friction: Some(0.5), ..shape };
    let slope =
        Body::new(Kind::Static, [-15.0, 1.0, 15.0], [grippy(Shape::cuboid([4.0, 0.2, 1.0]))]);
    yard.add(Body { rotation, ..slope });
    let position = [-15.0 - 0.5 * sin, 1.0 + 0.5 * cos, 15.0];
    let load = yard.add(Body { rotation, ..dynamic(position, grippy(Shape::cuboid([0.3; 3]))) });
    yard.command(100, load, Action::Force([-15_000.0, 0.0, 0.0]));
}

/// A steered walker shoves a box that can move only in the xy plane.
fn locks(yard: &mut Yard<'_>) {
    let walker = dynamic([-4.0, 0.9, 15.0], Shape::capsule(0.6, 0.3));
    yard.add(Body { lock_rotation: [true; 3], steer: Some([1.4, 0.0]), ..walker });
    let planar = dynamic([-2.0, 0.4, 15.2], Shape { density: 100.0, ..Shape::cuboid([0.4; 3]) });
    yard.add(Body {
        lock_translation: [false, false, true],
        lock_rotation: [true, true, false],
        ..planar
    });
}

/// Two balls fall through the boxes under them, one by its mask and one by its group.
fn filters(yard: &mut Yard<'_>) {
    let (block, ball) = (Shape::cuboid([0.5; 3]), Shape::sphere(0.3));
    let sifted = |layers, mask, group, shape: &Shape| Shape {
        sieve: Sieve { layers, mask, group },
        ..shape.clone()
    };
    yard.add(dynamic([12.0, 0.5, 15.0], sifted(Some(2), None, None, &block)));
    yard.add(dynamic([12.0, 2.0, 15.0], sifted(None, Some(!2), None, &ball)));
    yard.add(dynamic([15.0, 0.5, 15.0], sifted(None, None, Some(7), &block)));
    yard.add(dynamic([15.0, 2.0, 15.0], sifted(None, None, Some(7), &ball)));
}

/// Bodies that touch nothing: two weightless bricks that tumble, and a slowly sinking ball.
fn fliers(yard: &mut Yard<'_>) {
    for (x, gyroscopic) in [(-3.0, true), (3.0, false)] {
        let brick = yard.add(Body {
            angular_velocity: [0.1, 5.0, 0.1],
            gravity_scale: 0.0,
            gyroscopic: Some(gyroscopic),
            ..dynamic([x, 8.0, -8.0], Shape::cuboid([0.6, 0.3, 0.1]))
        });
        yard.command(60, brick, Action::Torque([500.0, 0.0, 0.0]));
    }
    let balloon = dynamic([0.0, 12.0, 8.0], Shape::sphere(0.5));
    yard.add(Body { gravity_scale: 0.1, linear_damping: 1.0, ..balloon });
}
