//! The keys of every shape reach the engine, from the scene itself or from the files that it names.

use std::f64::consts::PI;

use isostep::BodyId;
use isostep_scene::import::Model;
use isostep_scene::{Error, Geometry, Scene, Simulation};
use tempfile::TempDir;

use crate::{CUBE, assert_refused, hit, image};

const HILL: &str = "ncols 3\nnrows 2\ncellsize 2\n0 2 4\n6 8 -9999\n";

/// Loads a scene that has a folder of geometry beside it.
fn load(text: &str) -> Result<Scene, Error> {
    let folder = TempDir::new().unwrap();
    std::fs::create_dir(folder.path().join("my files")).unwrap();
    let map = [0, 13107, 26214, 39321, 52428, 65535].map(u16::to_be_bytes);
    for (name, bytes) in [
        ("a.toml", text.into()),
        ("my files/Würfel 1.OBJ", CUBE.into()),
        ("cube.obj", CUBE.into()),
        ("open.obj", CUBE.replace("f 5 6 7 8", "").into()),
        ("bad.obj", CUBE.replace("f 5 6 7 8", "f 5").into()),
        ("points.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0".into()),
        ("hill.asc", HILL.into()),
        ("degrees.asc", HILL.replace("cellsize 2", "cellsize 0.001").into()),
        ("map.png", image(3, png::ColorType::Grayscale, png::BitDepth::Sixteen, &map.concat())),
    ] {
        std::fs::write::<_, Vec<u8>>(folder.path().join(name), bytes).unwrap();
    }
    Scene::load(folder.path().join("a.toml"))
}

/// One body, whose shape is on line 3.
fn with_shape(kind: &str, shape: &str, rest: &str) -> Result<Simulation, Error> {
    Simulation::new(&load(&format!("[[body]]\nkind = '{kind}'\nshape = [{{ {shape} }}]\n{rest}"))?)
}

fn inline_cube() -> String {
    let Model { vertices, triangles, .. } = Model::parse("a.obj", CUBE).unwrap();
    format!("vertices = {vertices:?}, triangles = {triangles:?}")
}

/// How high a static shape's top is over a place.
fn top(shape: &str, [x, z]: [f64; 2]) -> Option<f64> {
    let ray = format!("origin = [{x}, 20, {z}]\ndirection = [0, -1, 0]\nmax_distance = 40");
    let simulation = with_shape("static", shape, &format!("[[query]]\ntype = 'ray'\n{ray}"));
    hit(&simulation.unwrap().answers().unwrap()[0]).map(|(_, distance)| 20.0 - distance)
}

#[test]
fn each_movable_shape_has_the_mass_and_centre_of_its_solid() {
    let tetrahedron = "type = 'hull', points = [[0, 0, 0], [2, 0, 0], [0, 2, 0], [0, 0, 2]]";
    let mirrored = "file = 'cube.obj', scale = [-1, 2, 3]";
    for (shape, volume, centre) in [
        ("type = 'cylinder', half_height = 1, radius = 2", 8.0 * PI, [0.0; 3]),
        ("type = 'cone', half_height = 1, radius = 3", 6.0 * PI, [0.0, -0.5, 0.0]),
        (tetrahedron, 8.0 / 6.0, [0.5; 3]),
        ("type = 'hull', file = 'cube.obj', scale = 2", 8.0, [1.0; 3]),
        (&format!("type = 'mesh', {}, scale = -1", inline_cube()), 1.0, [-0.5; 3]),
        (&format!("type = 'sdf', {mirrored}, voxel_size = 0.25"), 6.0, [-0.5, 1.0, 1.5]),
        (
            "type = 'cluster', points = [[0, 0, 0], [4, 0, 0]], radius = 1",
            8.0 * PI / 3.0,
            [2.0, 0.0, 0.0],
        ),
    ] {
        let simulation = with_shape("dynamic", shape, "").unwrap();
        let body = simulation.world().body(BodyId::new(1)).unwrap();
        assert!((body.mass().to_f64() / volume - 1000.0).abs() < 0.01, "{shape}");
        let found = body.center_of_mass().to_f64();
        assert!((0..3).all(|axis| (found[axis] - centre[axis]).abs() < 1e-5), "{shape}: {found:?}");
    }
}

#[test]
fn rows_of_heights_run_along_z_and_have_holes_from_every_source() {
    let heights = "type = 'heightfield', heights = [[0, 2, 4], [6, 8, 'Hole']]";
    for (shape, in_the_corner) in [
        (&format!("{heights}, cell_size = [2, 2]")[..], None),
        ("type = 'heightfield', file = 'hill.asc'", None),
        ("type = 'heightfield', file = 'degrees.asc', cell_size = 2", None),
        ("type = 'heightfield', file = 'map.png', cell_size = 2, height_scale = 10", Some(8.0)),
    ] {
        let tops = [[1.0, 0.5], [2.5, 0.5], [3.5, 1.5]].map(|place| top(shape, place));
        assert_eq!(tops, [Some(2.5), Some(4.0), in_the_corner], "{shape}");
    }
    let stretched = "type = 'heightfield', file = 'hill.asc', cell_size = [4, 1], height_scale = 2";
    assert_eq!(top(stretched, [2.0, 0.25]), Some(5.0));
}

#[test]
fn samples_of_a_distance_field_nest_as_z_then_y_then_x() {
    // A box of half extents 2.5, 1.5 and 2, around (4, 3, 3).
    let sample = |i: i32, j: i32, k: i32| {
        let gap = |index: i32, half| f64::from(index.abs()) - half;
        f64::max(gap(i - 4, 2.5), gap(j - 3, 1.5)).max(gap(k - 3, 2.0))
    };
    let layer = |k| Vec::from_iter((0..7).map(|j| Vec::from_iter((0..9).map(|i| sample(i, j, k)))));
    let samples = Vec::from_iter((0..7).map(layer));
    let shape = format!("type = 'sdf', voxel_size = 1, samples = {samples:?}");
    assert!((top(&shape, [5.0, 3.0]).unwrap() - 4.5).abs() < 0.01);
    assert_eq!(top(&shape, [3.0, 5.8]), None);
}

#[test]
fn a_file_gives_the_hash_of_its_contents_however_its_path_is_written() {
    let hash = |keys: &str| {
        with_shape("static", &format!("type = 'mesh', {keys}"), "").unwrap().world().hash()
    };
    for path in ["'cube.obj'", "'my files/Würfel 1.OBJ'", r"'.\my files\..\cube.obj'"] {
        assert_eq!(hash(&format!("file = {path}")), hash(&inline_cube()), "{path}");
    }
    assert_ne!(hash("file = 'open.obj'"), hash("file = 'cube.obj'"));
}

#[test]
fn shapes_that_name_one_file_share_its_data() {
    let scene = load(
        "[[body]]\nshape = [
            { type = 'mesh', file = 'cube.obj', scale = 2 },
            { type = 'hull', file = 'my files/../cube.obj', scale = [2, 2, 2] },
        ]",
    );
    let scene = scene.unwrap();
    let [first, second] = [0, 1].map(|index| match &scene.bodies()[0].shapes[index].geometry {
        Geometry::Mesh { model } | Geometry::Hull { model } => model.vertices.as_ptr(),
        other => panic!("{other:?}"),
    });
    assert_eq!((first, scene.files().len()), (second, 1));
}

#[test]
fn a_mistake_in_geometry_is_placed_at_its_key() {
    let triangle = "vertices = [[0, 0, 0], [1, 0, 0], [0, 0, 1]]";
    for (form, keys, key, cause) in [
        ("cone", "half_height = 1, radius = -1", ".radius", "must be"),
        ("hull", "scale = 2", "", "either `points` or `file`"),
        ("hull", "points = [[0, 0, 0], [1, 0]]", ".points[1]", "list of 3 numbers"),
        ("hull", "points = [[0, 0, 0], [1, 0, 0]]", ".points", ""),
        ("hull", "file = 'points.obj'", ".file", "points.obj: points: "),
        ("hull", "file = 'cube.obj', points = []", ".points", "together with `file`"),
        ("hull", "file = 'cube.obj', scale = [1, 0, 1]", ".scale", "scale of 0"),
        ("hull", "file = 'cube.obj', scale = 1e300", ".file", "cube.obj: points: "),
        ("mesh", "file = 'absent.obj'", ".file", "absent.obj: cannot read"),
        ("mesh", r#"file = "my files\new.obj""#, ".file", "control character"),
        ("mesh", "file = 'bad.obj'", ".file", "bad.obj:10: a face needs"),
        ("mesh", "file = 'points.obj'", ".file", "no faces"),
        ("mesh", "file = 'open.obj'", ".file", "dynamic body"),
        ("mesh", "file = 'hill.asc'", ".file", ".obj or .stl"),
        (
            "mesh",
            &format!("{triangle}, triangles = [[0, 1, 3]]"),
            ".triangles[0][2]",
            "no vertex 3",
        ),
        ("sdf", "file = 'open.obj', voxel_size = 0.1", ".file", "open.obj: "),
        ("sdf", "file = 'cube.obj', voxel_size = 0.0001", ".voxel_size", ""),
        ("sdf", "samples = [[0, 0], [0, 0]], voxel_size = 1", ".samples[0][0]", "a list"),
        ("cluster", "points = [], radius = 1", ".points", ""),
        ("heightfield", "file = 'hill.asc'", ".type", "static or kinematic"),
        ("heightfield", "file = 'degrees.asc'", "", "in degrees"),
        ("heightfield", "file = 'map.png', cell_size = 1", "", "`height_scale` is missing"),
        ("heightfield", "file = 'map.png', height_scale = 1", "", "`cell_size` is missing"),
        ("heightfield", "file = 'hill.asc', cell_size = 0", ".cell_size", "must be"),
        ("heightfield", "heights = [[0, 0], [0, 0, 0]]", ".heights[1]", "like the first"),
        ("heightfield", "heights = [[0, 0], [0, nan]]", ".heights[1][1]", "\"hole\""),
    ] {
        let result = with_shape("dynamic", &format!("type = '{form}', {keys}"), "");
        let error = assert_refused(result, Some(3), cause);
        assert_eq!(error.place().unwrap(), format!("body[0].shape[0]{key}"), "{error}");
    }
}
