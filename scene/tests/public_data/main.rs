//! The importers and the engine on other people's files, from the folder that `ISOSTEP_DATA` names.

#[path = "../common/measure.rs"]
mod measure;
mod walking;

use std::collections::HashMap;
use std::path::PathBuf;

use glam::DVec3;
use isostep::math::Random;
use isostep::{BodyDef, BodyId, Cluster, Hull, Query, Sdf, ShapeDef, World};
use isostep_scene::import::{Grid, Model};
use isostep_scene::{Format, Scene, Simulation};
use measure::{area, is_closed, triangles, volume};

/// The Colorado grid's cells, in metres.
const CELL: [f64; 2] = [71.0, 93.0];

fn data(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("ISOSTEP_DATA").expect("set ISOSTEP_DATA")).join(name)
}

/// A scene of one body, as if it lay in the data folder.
fn scene(kind: &str, shape: &str) -> Simulation {
    let text = format!("[[body]]\nkind = '{kind}'\nshape = [{{ {shape} }}]");
    let scene = Scene::parse(data("a.toml").to_str().unwrap(), &text, Format::Toml).unwrap();
    Simulation::new(&scene).unwrap()
}

fn colorado() -> Simulation {
    let file = "terrain/srtm_colorado.asc";
    scene("static", &format!("type = 'heightfield', file = '{file}', cell_size = {CELL:?}"))
}

/// Read without the importer.
fn colorado_samples() -> Vec<DVec3> {
    let text = std::fs::read_to_string(data("terrain/srtm_colorado.asc")).unwrap();
    let heights = text.split_whitespace().skip(12).map(|word| word.parse().unwrap());
    let place = |(at, y)| DVec3::new((at % 144) as f64 * CELL[0], y, (at / 144) as f64 * CELL[1]);
    heights.enumerate().map(place).collect()
}

/// The area of all faces, each taken as flat, read without the importer.
fn face_area(name: &str, model: &Model) -> f64 {
    let (mut so_far, mut area) = (0, 0.0);
    for line in std::fs::read_to_string(data(name)).unwrap().lines() {
        so_far += i64::from(line.starts_with("v "));
        let Some(face) = line.strip_prefix("f ") else { continue };
        let corner = |word: &str| {
            let number: i64 = word.split('/').next().unwrap().parse().unwrap();
            DVec3::from(
                model.vertices[if number < 0 { so_far + number } else { number - 1 } as usize],
            )
        };
        let ring: Vec<_> = face.split_whitespace().map(corner).collect();
        let spans = ring.windows(2).map(|side| (side[0] - ring[0]).cross(side[1] - ring[0]));
        area += spans.sum::<DVec3>().length() / 2.0;
    }
    area
}

#[derive(Debug)]
enum Expected {
    /// Its triangles, and the volume that they close.
    Solid(usize, f64),
    /// Its triangles, which have the area of its faces.
    Surface(usize),
    /// Its triangles, from a face that is far from flat.
    Warped(usize),
    BadLine(usize),
}

#[test]
#[ignore = "needs ISOSTEP_DATA"]
fn public_data_every_obj_case_loads_rightly_or_names_its_bad_line() {
    use Expected::{BadLine, Solid, Surface, Warped};
    let cases = [
        ("cornell_box", Surface(36)),
        ("cube-vertex-w-component", Solid(12, 8.0)),
        ("cube-vertexcol", Solid(12, 8.0)),
        ("cube", Solid(12, 8.0)),
        ("cube_compressed", Solid(12, 8.0)),
        ("face_in_group_name", Surface(0)),
        ("invalid-face-definition", BadLine(15)),
        ("invalid-relative-vertex-index", BadLine(1)),
        ("issue-140-zero-face-idx", BadLine(16)),
        ("issue-295-trianguation-failure", Solid(28, 3.0)),
        ("issue-319-002", Surface(13)),
        ("issue-330", Warped(3)),
        ("joined_tetrahedra", Solid(8, 0.75_f64.sqrt())),
        ("leading-decimal-dot-issue-201", Surface(1)),
        ("leading-zero-in-exponent-notation-issue-210", Surface(1)),
        ("line-prim", Surface(0)),
        ("negative_indices", Solid(12, 8.0)),
        ("notenoughindices", BadLine(9)),
        ("points-prim", Surface(0)),
        ("polygonfaces", Warped(3)),
        ("two_objects", Surface(16)),
    ];
    let files = data("obj-cases").read_dir().unwrap().map(|entry| entry.unwrap().path());
    assert_eq!(files.filter(|path| path.extension() == Some("obj".as_ref())).count(), cases.len());
    for (name, expected) in cases {
        let name = format!("obj-cases/{name}.obj");
        match (Model::load(data(&name)), expected) {
            (Err(error), BadLine(line)) => assert_eq!(error.line(), Some(line), "{error}"),
            (Ok(model), Solid(count, size)) => {
                assert!(model.triangles.len() == count && is_closed(&model), "{name}");
                assert!((volume(&model) / size - 1.0).abs() < 1e-6, "{name}: {}", volume(&model));
            }
            (Ok(model), Surface(count)) => {
                assert_eq!(model.triangles.len(), count, "{name}");
                let (found, expected) = (area(&model), face_area(&name, &model));
                assert!((found - expected).abs() <= 1e-4 * expected, "{name}: {found} {expected}");
            }
            (Ok(model), Warped(count)) => assert_eq!(model.triangles.len(), count, "{name}"),
            other => panic!("{name}: {other:?}"),
        }
    }
}

#[test]
#[ignore = "needs ISOSTEP_DATA"]
fn public_data_modelled_meshes_keep_their_solids() {
    let load = |name| Model::load(data(&format!("meshes/{name}.obj"))).unwrap();
    let [spot, quads, stairs] = ["spot_triangulated", "spot_quadrangulated", "stairs"].map(load);
    assert!([&spot, &quads, &stairs].into_iter().all(is_closed));
    assert!((volume(&spot) - 0.718_258_8).abs() < 1e-7);
    assert!((volume(&quads) / volume(&spot) - 1.0).abs() < 2e-3);
    assert!((area(&stairs) - face_area("meshes/stairs.obj", &stairs)).abs() < 1e-9);
    for level in ["dungeon", "nav_test"] {
        load(level).mesh().unwrap();
    }
}

#[test]
#[ignore = "needs ISOSTEP_DATA"]
fn public_data_angle_block_has_the_mass_properties_that_cad_gives() {
    let cad = std::fs::read_to_string(data("meshes/angle_block.json")).unwrap();
    let cad: serde_json::Value = serde_json::from_str(&cad).unwrap();
    let shape =
        format!("type = 'mesh', file = 'meshes/angle_block.STL', density = {}", cad["density"]);
    let simulation = scene("dynamic", &shape);
    let body = simulation.world().body(BodyId::new(1)).unwrap();
    // Each figure is held to 0.2% of the length of its vector or row, as some of them are zero.
    let assert_close = |found: [f64; 3], expected: &serde_json::Value| {
        let expected = DVec3::from_array(serde_json::from_value(expected.clone()).unwrap());
        assert!(
            expected.distance(found.into()) < 0.002 * expected.length(),
            "{found:?} {expected}"
        );
    };
    assert!((body.mass().to_f64() / cad["mass"].as_f64().unwrap() - 1.0).abs() < 0.002);
    assert_close(body.center_of_mass().to_f64(), &cad["center_mass"]);
    for (index, row) in body.inertia().into_iter().enumerate() {
        assert_close(row.map(|entry| entry.to_f64()), &cad["inertia"][index]);
    }
}

#[test]
#[ignore = "needs ISOSTEP_DATA"]
fn public_data_a_vertical_ray_at_each_colorado_sample_returns_that_sample() {
    assert_eq!(Grid::load(data("terrain/srtm_colorado.asc")).unwrap().cell_size, None);
    let (simulation, samples) = (colorado(), colorado_samples());
    assert_eq!(samples.len(), 144 * 144);
    for sample in samples {
        let ray = Query::ray([sample.x, 4000.0, sample.z], [0, -1, 0], 4000);
        let hit = simulation.world().collision().nearest(&ray).unwrap();
        let hit = hit.unwrap_or_else(|| panic!("no hit at {sample}"));
        assert_eq!((hit.point.to_f64(), hit.distance.to_f64()), (sample.into(), 4000.0 - sample.y));
    }
}

/// Triangles, filed under the squares of the ground that they cover.
struct Surface {
    side: f64,
    squares: HashMap<[i64; 2], Vec<[DVec3; 3]>>,
}

impl Surface {
    fn new(triangles: impl Iterator<Item = [DVec3; 3]>, side: f64) -> Self {
        let mut surface = Self { side, squares: HashMap::new() };
        for [a, b, c] in triangles {
            for square in surface.squares_under(a.min(b).min(c), a.max(b).max(c)) {
                surface.squares.entry(square).or_default().push([a, b, c]);
            }
        }
        surface
    }

    fn squares_under(&self, low: DVec3, high: DVec3) -> impl Iterator<Item = [i64; 2]> + use<> {
        let [x0, z0, x1, z1] =
            [low.x, low.z, high.x, high.z].map(|at| (at / self.side).floor() as i64);
        (x0..=x1).flat_map(move |x| (z0..=z1).map(move |z| [x, z]))
    }

    /// A triangle that the straight path crosses, edges included.
    fn crossed(&self, from: DVec3, to: DVec3) -> Option<[DVec3; 3]> {
        let crosses = |&[a, b, c]: &[DVec3; 3]| {
            let [before, after] = [from, to].map(|end| (b - a).cross(c - a).dot(end - a));
            let turn = |(p, q): (DVec3, DVec3)| (p - from).cross(q - from).dot(to - from);
            let turns = [(a, b), (b, c), (c, a)].map(turn);
            (before < 0.0) != (after < 0.0)
                && (turns.iter().all(|&t| t >= 0.0) || turns.iter().all(|&t| t <= 0.0))
        };
        let squares = self.squares_under(from.min(to), from.max(to));
        squares.filter_map(|square| self.squares.get(&square)).flatten().copied().find(crosses)
    }
}

/// One of each movable shape. Each holds its own centre, and fits in a ball of 0.5 m.
fn movables() -> [(&'static str, ShapeDef); 9] {
    let text = "v .45 0 0\nv -.45 0 0\nv 0 .3 0\nv 0 -.3 0\nv 0 0 .4\nv 0 0 -.4\n\
                f 1 3 5\nf 3 2 5\nf 2 4 5\nf 4 1 5\nf 3 1 6\nf 2 3 6\nf 4 2 6\nf 1 4 6";
    let gem = Model::parse("gem.obj", text).unwrap();
    let mesh = gem.mesh().unwrap();
    let beads = gem.vertices.iter().map(|at| at.map(|x| x / 2.0)).chain([[0.0; 3]]);
    [
        ("sphere", ShapeDef::sphere(0.3)),
        ("box", ShapeDef::cuboid([0.3, 0.15, 0.25])),
        ("capsule", ShapeDef::capsule(0.25, 0.15)),
        ("cylinder", ShapeDef::cylinder(0.2, 0.3)),
        ("cone", ShapeDef::cone(0.3, 0.3)),
        ("hull", ShapeDef::hull(&Hull::new(gem.vertices.clone()).unwrap())),
        ("mesh", ShapeDef::mesh(&mesh)),
        ("cluster", ShapeDef::cluster(&Cluster::new(beads, 0.15).unwrap())),
        ("sdf", ShapeDef::sdf(&Sdf::from_mesh(&mesh, 0.05).unwrap())),
    ]
}

fn unit(random: &mut Random) -> f64 {
    f64::from(random.below(1 << 20)) / f64::from(1 << 20)
}

/// Drops 1,000 tumbling bodies from clear places up to `highest` above random level triangles, and
/// follows each one's centre of mass.
fn assert_none_passes(world: &mut World, all: &[[DVec3; 3]], side: f64, highest: f64) {
    let surface = Surface::new(all.iter().copied(), side);
    let upward_area = |[a, b, c]: &[DVec3; 3]| (*b - *a).cross(*c - *a).y.max(0.0);
    let add = |sum: &mut f64, triangle| {
        *sum += upward_area(triangle);
        Some(*sum)
    };
    let sums: Vec<f64> = all.iter().scan(0.0, add).collect();
    let (mut random, movables, mut bodies) = (Random::new(4), movables(), Vec::new());
    while bodies.len() < 1000 {
        let [pick, u, v, rise, x, y, z, w] = [(); 8].map(|()| unit(&mut random));
        let [a, b, c] = all[sums.partition_point(|&sum| sum <= pick * sums[sums.len() - 1])];
        let start = a.lerp(b.lerp(c, v), u.sqrt()) + (0.6 + rise * highest) * DVec3::Y;
        let room = Query::overlap(ShapeDef::sphere(0.55), start.to_array());
        if world.collision().nearest(&room).unwrap().is_none() {
            let body = BodyDef::dynamic().at(start.to_array());
            let body = body.rotation([x, y, z, w].map(|part| part - 0.5));
            let id =
                world.add_body(body.angular_velocity([y, z, x].map(|r| 10.0 * r - 5.0))).unwrap();
            let (name, shape) = &movables[bodies.len() % movables.len()];
            world.add_shape(id, shape.clone()).unwrap();
            let centre = DVec3::from(world.body(id).unwrap().center_of_mass().to_f64());
            assert!(surface.crossed(start, start - 1000.0 * DVec3::Y).is_some(), "it sees nothing");
            bodies.push((id, *name, centre));
        }
    }

    let mut passes = Vec::new();
    for frame in 1..=400 {
        world.step().unwrap();
        for (id, name, from) in &mut bodies {
            let to = DVec3::from(world.body(*id).unwrap().center_of_mass().to_f64());
            if let Some(triangle) = surface.crossed(*from, to) {
                passes.push(format!("frame {frame}: {name} {id}, {from} to {to}, {triangle:?}"));
            }
            *from = to;
        }
    }
    assert!(passes.is_empty(), "{} passes:\n{}", passes.len(), passes.join("\n"));
}

#[test]
#[ignore = "needs ISOSTEP_DATA"]
fn public_data_bodies_dropped_in_the_dungeon_never_pass_through_a_triangle() {
    let all: Vec<_> = triangles(&Model::load(data("meshes/dungeon.obj")).unwrap()).collect();
    let mut simulation = scene("static", "type = 'mesh', file = 'meshes/dungeon.obj'");
    assert_none_passes(simulation.world_mut(), &all, 2.0, 20.0);
}

#[test]
#[ignore = "needs ISOSTEP_DATA"]
fn public_data_bodies_dropped_on_colorado_never_pass_through_a_triangle() {
    let samples = colorado_samples();
    let cells = (0..143).flat_map(|k| (0..143).map(move |i| i + 144 * k));
    let halves = cells.flat_map(|at| [[at, at + 144, at + 1], [at + 145, at + 1, at + 144]]);
    let all: Vec<_> = halves.map(|corners| corners.map(|at| samples[at])).collect();
    assert_none_passes(colorado().world_mut(), &all, 100.0, 100.0);
}
