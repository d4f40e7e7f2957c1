//! Characters in game levels, judged by their distance from every triangle near them.

use glam::DVec3;
use isostep::math::Random;
use isostep::{BodyId, CharacterDef, World};
use isostep_scene::import::Model;
use isostep_scene::{Format, Scene, Simulation};

use crate::measure::triangles;
use crate::{Surface, data, scene, unit};

fn from_segment(point: DVec3, [from, to]: [DVec3; 2]) -> f64 {
    let along = (point - from).dot(to - from) / from.distance_squared(to).max(1e-30);
    point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
}

/// The distance between a segment and a triangle that it does not cross. The nearest points include
/// an end or a corner, or lie inside the segment and an edge.
fn from_triangle(axis @ [low, high]: [DVec3; 2], [a, b, c]: [DVec3; 3]) -> f64 {
    let (normal, edges) = ((b - a).cross(c - a).normalize_or_zero(), [[a, b], [b, c], [c, a]]);
    let mut least = f64::INFINITY;
    for end in axis {
        if edges.iter().all(|&[p, q]| (q - p).cross(end - p).dot(normal) > 0.0) {
            least = least.min((end - a).dot(normal).abs());
        }
    }
    for edge @ [p, q] in edges {
        let across = (high - low).cross(q - p);
        let along = (p - low).cross(q - p).dot(across) / across.length_squared().max(1e-30);
        for point in [low, high, low.lerp(high, along.clamp(0.0, 1.0))] {
            least = least.min(from_segment(point, edge));
        }
        least = least.min(from_segment(p, axis));
    }
    least
}

/// The gap around a capsule with these feet, which is negative if it is in a wall.
fn gap(surface: &Surface, feet: DVec3, [radius, height]: [f64; 2]) -> f64 {
    let axis = [radius, height - radius].map(|up| feet + DVec3::Y * up);
    if surface.crossed(axis[0], axis[1]).is_some() {
        return -radius;
    }
    let squares = surface.squares_under(feet - radius, feet + radius);
    let near = squares.filter_map(|square| surface.squares.get(&square)).flatten();
    near.map(|&triangle| from_triangle(axis, triangle) - radius).fold(f64::INFINITY, f64::min)
}

fn feet(world: &World, id: BodyId) -> DVec3 {
    world.character(id).unwrap().position().to_f64().into()
}

/// Characters of four builds walk, run and jump at random. One that falls out starts again.
fn assert_none_enters_a_wall(level: &str) {
    const FRAMES: usize = 10_000;
    let file = format!("meshes/{level}.obj");
    let all: Vec<_> = triangles(&Model::load(data(&file)).unwrap()).collect();
    let surface = Surface::new(all.iter().copied(), 1.0);
    let lowest = all.as_flattened().iter().fold(f64::INFINITY, |low, corner| corner.y.min(low));
    let mut simulation = scene("static", &format!("type = 'mesh', file = '{file}'"));
    let (world, mut random) = (simulation.world_mut(), Random::new(7));
    let clear_place = |size: [f64; 2], random: &mut Random| loop {
        let [a, b, c] = all[random.below(all.len() as u32) as usize];
        let feet = (a + b + c) / 3.0 + DVec3::Y * 0.3;
        if (b - a).cross(c - a).normalize_or_zero().y > 0.8 && gap(&surface, feet, size) > 0.05 {
            break feet.to_array();
        }
    };
    let builds = [[0.3, 1.8], [0.6, 2.0], [0.15, 0.5], [0.4, 0.8]].repeat(8);
    let add = |size @ [radius, height]: [f64; 2]| {
        let def = CharacterDef::default().at(clear_place(size, &mut random));
        let def = def.radius(radius).height(height).step_height(1.5 * radius);
        (world.add_character(def).unwrap(), size)
    };
    let characters: Vec<_> = builds.into_iter().map(add).collect();

    let (mut grounded, mut at_walls, mut walked) = (0, 0, 0.0);
    for frame in 0..FRAMES {
        for &(id, size) in &characters {
            let [speed, turn] = [12.0 * unit(&mut random).powi(2), 6.3 * unit(&mut random)];
            match random.below(240) {
                0..3 => world.set_walk(id, [speed * turn.cos(), speed * turn.sin()]).unwrap(),
                3 if world.character(id).unwrap().is_grounded() => world.jump(id, 5).unwrap(),
                _ if feet(world, id).y < lowest - 5.0 => {
                    world.set_velocity(id, [0, 0, 0]).unwrap();
                    world.set_position(id, clear_place(size, &mut random)).unwrap();
                }
                _ => {}
            }
        }
        let starts: Vec<_> = characters.iter().map(|&(id, _)| feet(world, id)).collect();
        world.step().unwrap();
        for (&(id, size), from) in characters.iter().zip(starts) {
            let (to, waist) = (feet(world, id), DVec3::Y * size[1] / 2.0);
            let (gap, crossed) =
                (gap(&surface, to, size), surface.crossed(from + waist, to + waist));
            assert!(
                gap > 0.0 && crossed.is_none(),
                "frame {frame}: {id} of {size:?}, from {from} to {to}: {gap} {crossed:?}"
            );
            let character = world.character(id).unwrap();
            grounded += usize::from(character.is_grounded());
            at_walls += usize::from(character.touches_wall());
            walked += (to - from).with_y(0.0).length();
        }
    }
    let moves = FRAMES * characters.len();
    assert!(grounded > moves / 2 && at_walls > moves / 20, "{grounded} and {at_walls} of {moves}");
    assert!(walked > moves as f64 / 60.0, "they walked only {walked} m");
}

#[test]
#[ignore = "needs ISOSTEP_DATA"]
fn public_data_characters_wander_in_the_dungeon_and_never_enter_a_wall() {
    assert_none_enters_a_wall("dungeon");
}

#[test]
#[ignore = "needs ISOSTEP_DATA"]
fn public_data_characters_wander_in_nav_test_and_never_enter_a_wall() {
    assert_none_enters_a_wall("nav_test");
}

/// The file's first step is 0.5 high, and its top is 2 above its base, from x = 0.71 to 1.42.
#[test]
#[ignore = "needs ISOSTEP_DATA"]
fn public_data_characters_and_agents_climb_the_stairs_at_a_walkable_scale_only() {
    for (scale, climbs) in [(0.4, true), (0.5, true), (0.58, true), (0.7, false)] {
        for (list, speed) in [("character", 0.5), ("character", 8.0), ("agent", 1.4)] {
            let aim = match list {
                "character" => format!("walk = [{speed}, 0]"),
                _ => "goal = [9, 0]".to_owned(),
            };
            let text = format!(
                "{list} = [{{ id = 1, position = [-3, 0, 0], {aim} }}]
                 [[body]]
                 kind = 'static'
                 shape = [
                     {{ type = 'box', half_extents = [20, 1, 20], position = [0, -1, 0] }},
                     {{ type = 'mesh', file = 'meshes/stairs.obj', scale = [{scale}, {scale}, 9], position = [0, {}, 0] }},
                 ]",
                0.087425 * scale
            );
            let scene = Scene::parse(data("a.toml").to_str().unwrap(), &text, Format::Toml);
            let (mut simulation, id) = (Simulation::new(&scene.unwrap()).unwrap(), BodyId::new(1));
            let mut highest = 0_f64;
            for _ in 0..(60.0 * 5.0 / speed) as usize {
                simulation.step().unwrap();
                let world = simulation.world();
                let feet = world
                    .agent(id)
                    .map_or_else(|_| feet(world, id).y, |it| it.position().to_f64()[1]);
                highest = highest.max(feet);
            }
            let expected = if climbs { 2.0 * scale } else { 0.0 };
            assert!((highest - expected).abs() < 0.01, "{list} at {speed}, {scale}: {highest}");
        }
    }
}
