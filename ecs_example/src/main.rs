//! Isostep inside `bevy_ecs`. A fixed schedule steps the physics and writes each entity's previous
//! and current pose. Once for each drawn frame, an extract system blends the two.
//!
//! ```sh
//! cargo run --release -p isostep-ecs-example --features bevy
//! ```

use std::time::Duration;

use bevy_ecs::prelude::*;
use isostep::math::{Pose, Position};
use isostep::{BodyDef, BodyId, Rules, Runner, ShapeDef, Transform};

#[derive(Resource)]
struct Physics {
    world: isostep::World,
    runner: Runner,
    /// The entities whose two poses may differ.
    moving: Vec<Entity>,
}

#[derive(Resource, Default)]
struct Camera(Position);

/// What the game spawns. The next step gives the entity a [`Body`].
#[derive(Component)]
struct Blueprint(BodyDef, ShapeDef);

#[derive(Component)]
#[require(Poses, Drawn)]
struct Body(BodyId);

#[derive(Component, Default)]
struct Poses {
    previous: Pose,
    current: Pose,
}

/// What a renderer reads.
#[derive(Component, Default)]
struct Drawn(Transform);

/// Bodies get their ids in the order that they are added, so peers must agree on that order.
fn add_bodies(
    mut commands: Commands,
    mut physics: ResMut<Physics>,
    new: Query<(Entity, &Blueprint)>,
) -> Result {
    for (entity, Blueprint(body, shape)) in new.iter().sort::<Entity>() {
        let id = physics.world.add_body(body.clone().user_data(entity.to_bits()))?;
        physics.world.add_shape(id, shape.clone())?;
        commands.entity(entity).remove::<Blueprint>().insert(Body(id));
    }
    Ok(())
}

fn remove_body(
    removed: On<Remove<Body>>,
    bodies: Query<&Body>,
    mut physics: ResMut<Physics>,
) -> Result {
    Ok(physics.world.remove_body(bodies.get(removed.entity)?.0)?)
}

/// Touches only what moved, so sleepers cost nothing and do not show as changed.
fn step_physics(mut physics: ResMut<Physics>, mut poses: Query<&mut Poses>) -> Result {
    let Physics { world, moving, .. } = &mut *physics;
    world.step()?;
    for entity in moving.drain(..) {
        if let Ok(mut poses) = poses.get_mut(entity) {
            poses.previous = poses.current;
        }
    }
    let kept = world.poses().ok_or("the runner has the world keep its poses")?;
    for id in world.moved_bodies() {
        let entity = Entity::from_bits(world.body(id)?.user_data());
        let [previous, current] = kept.get(id).ok_or("it took part in the step")?;
        *poses.get_mut(entity)? = Poses { previous, current };
        moving.push(entity);
    }
    Ok(())
}

fn extract(physics: Res<Physics>, camera: Res<Camera>, mut things: Query<(&Poses, &mut Drawn)>) {
    let blend = physics.runner.blend();
    for (poses, mut drawn) in &mut things {
        drawn.0 = Transform::between(poses.previous, poses.current, blend, camera.0);
    }
}

struct Game {
    ecs: World,
    fixed: Schedule,
    draw: Schedule,
}

impl Game {
    fn new() -> Result<Self> {
        let (mut ecs, mut world) = (World::new(), isostep::World::new(Rules::default())?);
        let runner = Runner::new(&mut world);
        ecs.insert_resource(Physics { world, runner, moving: Vec::new() });
        ecs.init_resource::<Camera>();
        ecs.add_observer(remove_body);
        let (mut fixed, mut draw) = (Schedule::default(), Schedule::default());
        fixed.add_systems((add_bodies, step_physics).chain());
        draw.add_systems(extract);
        ecs.spawn(Blueprint(BodyDef::fixed().at([0, -1, 0]), ShapeDef::cuboid([50, 1, 50])));
        Ok(Self { ecs, fixed, draw })
    }

    fn drop_ball(&mut self, x: i32) -> Entity {
        self.ecs.spawn(Blueprint(BodyDef::dynamic().at([x, 5, 0]), ShapeDef::sphere(0.5))).id()
    }

    fn frame(&mut self, elapsed: Duration) {
        self.ecs.resource_mut::<Physics>().runner.add_time(elapsed);
        loop {
            let Physics { world, runner, .. } = self.ecs.resource_mut::<Physics>().into_inner();
            if !runner.take_step(world) {
                break;
            }
            self.fixed.run(&mut self.ecs);
        }
        self.draw.run(&mut self.ecs);
    }

    fn drawn_at(&self, entity: Entity) -> Option<[f32; 3]> {
        self.ecs.get::<Drawn>(entity).map(|drawn| drawn.0.position)
    }
}

fn main() -> Result {
    let mut game = Game::new()?;
    let ball = game.drop_ball(0);
    for _ in 0..144 {
        game.frame(Duration::from_secs(1) / 144);
        println!("draw the ball at {:.3?}", game.drawn_at(ball));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ball_is_drawn_on_its_parabola_one_step_late_at_any_frame_rate() {
        let hashes = [20, 50, 200].map(|rate| {
            let mut game = Game::new().unwrap();
            let ball = game.drop_ball(3);
            for frame in 1..=2 * rate {
                game.frame(Duration::from_secs(1) / rate);
                let time = frame as f32 / rate as f32 - 1.0 / 60.0;
                if (0.0..0.9).contains(&time) {
                    // Substeps of 1/240 s put it half of one ahead of the formula.
                    let fall = 9.81 / 2.0 * time * (time + 1.0 / 240.0);
                    let [x, y, _] = game.drawn_at(ball).unwrap();
                    assert!(
                        x == 3.0 && (y - (5.0 - fall)).abs() < 1e-3,
                        "{rate} Hz, {time} s: {y}"
                    );
                }
            }
            let world = &game.ecs.resource::<Physics>().world;
            (world.frame(), world.hash())
        });
        assert_eq!(hashes, [(120, hashes[0].1); 3]);
    }

    #[test]
    fn sleepers_stand_still_teleports_do_not_smear_and_a_despawn_removes_the_body() {
        let (mut game, tick) = (Game::new().unwrap(), Duration::from_millis(17));
        let ball = game.drop_ball(0);
        (0..200).for_each(|_| game.frame(tick));
        let poses = game.ecs.get::<Poses>(ball).unwrap();
        assert!(
            poses.previous == poses.current && game.ecs.resource::<Physics>().moving.is_empty()
        );

        let id = game.ecs.get::<Body>(ball).unwrap().0;
        game.ecs.resource_mut::<Physics>().world.set_position(id, [40, 5, 0]).unwrap();
        game.frame(tick);
        assert_eq!(game.drawn_at(ball).unwrap()[0], 40.0);
        game.ecs.despawn(ball);
        game.frame(tick);
        assert!(!game.ecs.resource::<Physics>().world.contains(id));
    }
}
