//! Seeded worlds of every shape at wild sizes, speeds and overlaps. `ISOSTEP_SEEDS=FIRST..END` runs
//! other seeds than the usual few.

use std::panic::catch_unwind;

use isostep::math::Random;

use crate::shapes::{CUBE_TRIANGLES, corners, field, pane};
use crate::support::*;

struct Dice(Random);

impl Dice {
    fn signed(&mut self) -> f64 {
        f64::from(self.0.below(2001)) / 1000.0 - 1.0
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.0.below(items.len() as u32) as usize]
    }

    /// Often zero, so that centres coincide and faces are parallel.
    fn vector(&mut self, size: f64) -> V {
        [(); 3].map(|()| self.signed() * size * self.pick(&[0.0, 1.0, 1.0]))
    }

    fn rotation(&mut self) -> [f64; 4] {
        let ([x, y, z], turned) = (self.vector(2.0), self.pick(&[0.0, 1.0]));
        [x * turned, y * turned, z * turned, 1.0]
    }

    fn shape(&mut self, scale: f64, kinds: u32) -> Result<ShapeDef, Error> {
        let half = [(); 3].map(|()| scale * self.pick(&[0.05, 0.3, 1.0, 1.0, 1.0, 4.0]));
        let [x, y, _] = half;
        Ok(match self.0.below(kinds) {
            0 => ShapeDef::sphere(x),
            1 => ShapeDef::cuboid(half),
            2 => ShapeDef::capsule(y, x),
            3 => ShapeDef::cylinder(y, x),
            4 => ShapeDef::cone(y, x),
            5 => ShapeDef::hull(&Hull::new((0..12).map(|_| self.vector(x)))?),
            6 => ShapeDef::cluster(&Cluster::new((0..9).map(|_| self.vector(x)), y / 2.0)?),
            7 => ShapeDef::sdf(&Sdf::from_mesh(
                &Mesh::new(corners(half), CUBE_TRIANGLES)?,
                x.max(y) / 3.0,
            )?),
            8 => pane(self.pick(&[x, 1e5])),
            9 => ShapeDef::cuboid([1e5, y, 1e5]),
            _ => {
                field(6, x.max(1e-3), |u, v| (u * 7.0 + v * 3.0) % y).at([-3.0 * x, 0.0, -3.0 * x])
            }
        })
    }
}

fn build(seed: u64) -> (World, Vec<Query>) {
    let mut dice = Dice(Random::new(seed));
    let scale = dice.pick(&[0.003, 0.1, 1.0, 1.0, 30.0, 400.0]);
    let mut world = world(Rules::default().hz(dice.pick(&[1, 60, 60, 60])).max_speed(2000));
    let mut queries = Vec::new();
    for index in 0..8 {
        let (size, moves) = (scale * dice.pick(&[0.1, 1.0, 1.0]), index >= 2);
        let Ok(shape) = dice.shape(size, if moves { 8 } else { 12 }) else { continue };
        let (speed, spin) = (dice.pick(&[0.0, 3.0, 3.0, 1100.0]), dice.pick(&[0.0, 2.0, 200.0]));
        let def = if moves {
            BodyDef::dynamic().velocity(dice.vector(speed)).angular_velocity(dice.vector(spin))
        } else {
            BodyDef::new(dice.pick(&[BodyKind::Static, BodyKind::Kinematic]))
        };
        let def = def.at(dice.vector(scale * 3.0)).rotation(dice.rotation()).ccd(index % 3 == 0);
        let body = world.add_body(def).unwrap();
        // A size or a mass may be out of range, which is an error like any other.
        let _ = world.add_shape(body, shape.sensor(index == 7));

        let far = dice.pick(&[scale, 1e3, 1e9]);
        let from = dice.vector(far);
        let aim = sub(dice.vector(scale), sub(from, [0.0, 1e-3, 0.0]));
        queries.extend([
            Query::ray(from, aim, 1e10),
            Query::closest(from, 1e10),
            Query::point(from),
        ]);
        if let Ok(probe) = dice.shape(size, 6) {
            queries
                .extend([Query::cast(probe.clone(), from, aim, 1e10), Query::overlap(probe, from)]);
        }
    }
    (world, queries)
}

/// Many of these are refused, which must change nothing.
fn edit(world: &mut World, dice: &mut Dice) {
    let body = BodyId::new(1 + u64::from(dice.0.below(8)));
    let (kind, sensor) = (dice.pick(&[BodyKind::Static, BodyKind::Dynamic]), dice.0.below(4) == 0);
    let before = world.hash();
    let result = match dice.0.below(6) {
        0 => world.remove_body(body),
        1 => world.set_kind(body, kind),
        2 => world.set_ccd(body, true),
        _ => dice
            .shape(1.0, 12)
            .and_then(|new| world.set_shape(ShapeId::new(body, 0), new.sensor(sensor))),
    };
    assert!(result.is_ok() || world.hash() == before);
}

fn check(seed: u64) {
    let ((mut plain, queries), (mut scrambled, _)) = (build(seed), build(seed));
    scrambled.set_tuning(Tuning::scrambled(seed));
    for frame in 0..8 {
        if frame % 4 == 0 {
            let [first, second] = [&plain, &scrambled].map(|world| {
                let answers: Vec<_> =
                    queries.iter().map(|query| world.collision().all(query)).collect();
                (answers, world.collision().contacts(0.01).unwrap())
            });
            assert_eq!(first, second);
        }
        for world in [&mut plain, &mut scrambled] {
            edit(world, &mut Dice(Random::for_frame(seed, frame)));
        }
        plain.run(1);
        scrambled.run(1);
        assert_eq!((plain.hash(), plain.events()), (scrambled.hash(), scrambled.events()));
    }
}

#[test]
fn wild_worlds_keep_their_invariants_and_their_hash() {
    let seeds = std::env::var("ISOSTEP_SEEDS").unwrap_or("0..100".to_owned());
    let (first, end) = seeds.split_once("..").unwrap();
    let seeds = first.parse().unwrap()..end.parse().unwrap();
    let failed: Vec<u64> = seeds.filter(|&seed| catch_unwind(|| check(seed)).is_err()).collect();
    assert_eq!(failed, [0; 0]);
}
