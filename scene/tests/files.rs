//! Scene files read the same however they were saved, and a mistake is reported where it is.

use std::fmt::Write;

use isostep_scene::{Error, Format, Geometry, Kind, Scene};

const TOML: &str = r#"version = 1
# Ein Würfel, 球
[world]
frames = 120
gravity = [0, -1.62, 0]

[[body]]
id = 7
kind = "static"
position = [0, -1, 0]
shape = [{ type = "box", half_extents = [50, 1, 50], mask = 0xff }]

[[body]]
position = [0.1, 5, 0]
lock_rotation = ["x", "z"]

[[body.shape]]
type = "sphere"
radius = 0.5

[[command]]
frame = 3
type = "impulse"
body = 8
value = [1_000, 0, 0]
"#;

const JSON: &str = r#"{
  "command": [{"frame": 3.0, "type": "IMPULSE", "body": 8, "value": [1e3, 0, 0]}],
  "body": [
    {"id": 7.0, "kind": "Static", "position": [0.0, -1.0, 0], "ccd": false,
     "shape": [{"type": "Box", "half_extents": [50, 1, 5E+1], "mask": 255, "sensor": false}]},
    {"position": [1e-1, 5, 0], "lock_rotation": ["Z", "X"],
     "sh\u0061pe": [{"type": "sphere", "radius": 0.5}]}
  ],
  "joint": [], "character": [], "agent": [], "cloth": [], "query": [],
  "world": {"frames": 120, "gravity": [0, -1.62, 0]}
}"#;

fn toml(text: &str) -> Result<Scene, Error> {
    Scene::parse("a.toml", text, Format::Toml)
}

fn json(text: &str) -> Result<Scene, Error> {
    Scene::parse("a.json", text, Format::Json)
}

fn load(name: &str, bytes: &[u8]) -> Result<Scene, Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    Scene::load(path)
}

#[track_caller]
fn assert_refused(result: Result<Scene, Error>, line: usize, place: &str, cause: &str) {
    let error = result.unwrap_err();
    assert_eq!((error.line(), error.place().unwrap_or("")), (Some(line), place), "{error}");
    assert!(error.cause().contains(cause), "{error}");
}

#[test]
fn values_and_defaults_are_read() {
    let scene = toml(TOML).unwrap();
    assert_eq!((scene.frames(), scene.hz(), scene.gravity()), (120, 60, [0.0, -1.62, 0.0]));
    let [ground, ball] = scene.bodies() else { panic!("{scene:?}") };
    assert_eq!((ground.id, ground.kind, ball.id, ball.kind), (7, Kind::Static, 8, Kind::Dynamic));
    assert_eq!((ball.position, ball.lock_rotation), ([0.1, 5.0, 0.0], [true, false, true]));
    let shape = &ball.shapes[0];
    assert_eq!(shape.geometry, Geometry::Sphere { radius: 0.5 });
    assert_eq!((shape.density, shape.friction, shape.restitution), (1000.0, 0.6, 0.0));
    assert_eq!(toml("").unwrap().frames(), 600);
}

#[test]
fn toml_and_json_share_one_schema() {
    assert_eq!(toml(TOML).unwrap(), json(JSON).unwrap());
}

#[test]
fn floats_are_read_to_the_last_bit() {
    let mut x = 0.123_456_789_f64;
    for _ in 0..2000 {
        x = (x * 7919.1 + 0.37) % 1000.0;
        let from_json = json(&format!(r#"{{"world": {{"gravity": [{x}, {x:e}, 0]}}}}"#)).unwrap();
        let from_toml = toml(&format!("world.gravity = [{x}, {x:e}, 0]")).unwrap();
        assert_eq!([from_json.gravity(), from_toml.gravity()], [[x, x, 0.0]; 2]);
    }
}

#[test]
fn encodings_line_ends_and_letter_case_change_nothing() {
    for (name, text) in [("a b.TOML", TOML), ("a.Json", JSON)] {
        let marked = format!("\u{feff}{text}");
        let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| {
            text.encode_utf16().flat_map(unit).collect::<Vec<u8>>()
        };
        let variants = [
            marked.clone().into_bytes(),
            text.replace('\n', "\r\n").into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            text.chars().map(|c| u8::try_from(c).unwrap_or(b'?')).collect(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            utf16(text, u16::to_le_bytes),
            utf16(text, u16::to_be_bytes),
        ];
        for (index, bytes) in variants.iter().enumerate() {
            assert_eq!(load(name, bytes), toml(TOML), "{name}, variant {index}");
        }
    }
}

#[test]
fn files_that_are_not_scenes_are_refused() {
    let cause = |result: Result<Scene, Error>| result.unwrap_err().cause().to_owned();
    assert!(cause(load("a.yaml", b"")).contains(".toml or .json"));
    assert!(cause(load("a.toml", b"\x89PNG\0\0\0")).contains("not UTF-8 or UTF-16 text"));
    assert!(cause(Scene::load("no/such/file.toml")).contains("cannot read"));
    assert_refused(json("[]"), 1, "", "expected an object");
    assert_refused(json(""), 1, "", "invalid JSON");
}

#[test]
fn an_unknown_key_is_placed_and_the_nearest_is_offered() {
    let error = toml(&TOML.replace("radius", "raduis")).unwrap_err();
    assert_eq!(
        error.to_string(),
        "a.toml:19: body[1].shape[0].raduis: unknown key `raduis` in a sphere; \
         the nearest known key is `radius`"
    );
    assert_refused(
        json(&JSON.replace("radius", "Radius")),
        7,
        "body[1].shape[0].Radius",
        "`radius`",
    );
    assert_refused(toml(&TOML.replace("gravity", "grav")), 5, "world.grav", "`gravity`");
    assert_refused(toml("\n[[bodies]]"), 2, "bodies", "`body`");
    assert_refused(
        toml("[[body]]\nshape = [{ typ = 'box' }]"),
        2,
        "body[0].shape[0].typ",
        "`type`",
    );
}

#[test]
fn a_wrong_value_is_placed_and_explained() {
    let cases = [
        ("radius = 0.5", "radius = nan", 19, "body[1].shape[0].radius", "finite"),
        ("radius = 0.5", "radius = '0.5'", 19, "body[1].shape[0].radius", "the text \"0.5\""),
        ("radius = 0.5", "", 17, "body[1].shape[0]", "`radius` is missing"),
        ("radius = 0.5", "radius = 0,5", 19, "", "with a point"),
        ("[0.1, 5, 0]", "[0,1, 5, 0]", 14, "body[1].position", "needs a point"),
        ("[0.1, 5, 0]", "[0.1,\ntrue, 0]", 15, "body[1].position[1]", "found true"),
        ("\"sphere\"", "'spere'", 18, "body[1].shape[0].type", "nearest is `sphere`"),
        ("id = 7", "id = 0", 8, "body[0].id", "from 1 to"),
        ("id = 7", "id = 7.5", 8, "body[0].id", "whole number"),
        ("id = 7", "id = 9007199254740993", 8, "body[0].id", "whole number"),
        ("id = 7", "id = 9007199254740991", 13, "body[1].id", "no id is left"),
        ("id = 7", "steer = [1, 0]", 8, "body[0].steer", "static"),
        ("position = [0.1, 5, 0]", "id = 7", 14, "body[1].id", "body[0] already has it"),
        ("frames = 120", "frames = -1", 4, "world.frames", "found -1"),
        ("version = 1", "version = 2", 1, "version", "only version 1"),
        ("body = 8", "body = 9", 24, "command[0].body", "no body with id 9"),
        ("\"impulse\"", "'remove'", 25, "command[0].value", "takes no value"),
        ("[[body.shape]]", "[body.shape]", 17, "body[1].shape", "[[body.shape]]"),
    ];
    for (from, to, line, place, cause) in cases {
        assert_refused(toml(&TOML.replace(from, to)), line, place, cause);
    }
}

#[test]
fn common_slips_of_syntax_come_with_their_remedy() {
    for path in [r"maps\hill.asc", r"C:\Users\me", r"maps\uplands.asc"] {
        assert_refused(toml(&format!("\nfile = \"{path}\"")), 2, "", r"write / or \\ for \");
    }
    assert_refused(json(r#"{"file": "maps\hill.asc"}"#), 1, "", r#""maps\hill.asc"}`; between"#);
    assert_refused(json("// A level\n{}"), 1, "", "JSON has no comments");
    assert_refused(json("{\"body\": [],\n}"), 2, "", "no comma after the last item");
    assert_refused(toml("type = “box”"), 1, "", "straight quotes");
    assert_refused(toml("margin = −1"), 1, "", "a plain -");
    assert_refused(toml("hz =\u{a0}1"), 1, "", "plain spaces");
}

#[test]
fn json_mistakes_that_other_readers_pass_over_are_refused() {
    assert_refused(json("{\"world\": {\"hz\": 30,\n\"hz\": 60}}"), 2, "world.hz", "twice");
    assert_refused(json("{\"body\": [],\n\"body\": []}"), 2, "body", "twice");
    assert_refused(json(r#"{"world": {"margin": null}}"#), 1, "world.margin", "found null");
    assert_refused(json(r#"{"world": {"margin": 1e999}}"#), 1, "world.margin", "finite");
    assert_refused(json("{\"world\":\n{\"margin\": 0,5}}"), 2, "", "with a point");
}

#[test]
fn a_short_file_cannot_ask_for_more_memory_than_there_is() {
    let cloth =
        "[[cloth]]\norigin = [0, 0, 0]\nu = [9, 0, 0]\nv = [0, 0, 9]\nresolution = [4096, 2048]\n";
    assert_eq!(toml(&cloth.repeat(2)).unwrap().particle_sets().count(), 2);
    assert_refused(toml(&cloth.repeat(3)), 11, "cloth[2]", "more than 16777216 particles");

    let ball = "[[body]]\nshape = [{ type = 'sphere', radius = 1 }]\n";
    assert_eq!(toml(&ball.repeat(4096)).unwrap().bodies().len(), 4096);
    assert_refused(toml(&ball.repeat(4097)), 8193, "body[4096].position", "its own position");
    let ghosts = ball.replace("radius", "group = 1, radius").repeat(4097);
    assert_eq!(toml(&ghosts).unwrap().bodies().len(), 4097);
}

#[test]
fn deep_nesting_is_an_error_and_not_a_stack_overflow() {
    let nest = "[".repeat(200_000) + &"]".repeat(200_000);
    assert_refused(json(&format!("{{\"body\": {nest}}}")), 1, "body[0]", "expected a table");
    assert_refused(toml(&format!("body = {nest}")), 1, "", "invalid TOML");
}

#[test]
fn a_dynamic_body_needs_a_shape_or_a_mass() {
    assert_refused(toml("[[body]]\nshape = []"), 2, "body[0].shape", "needs a shape");
    assert_refused(toml("\n\n[[body]]"), 3, "body[0].shape", "needs a shape");
    let hollow = TOML.replace("radius = 0.5", "radius = 0.5\ndensity = 0");
    assert_refused(toml(&hollow), 17, "body[1].shape", "density above 0");
    let sensor = TOML.replace("radius = 0.5", "radius = 0.5\nsensor = true");
    assert_refused(toml(&sensor), 17, "body[1].shape", "not a sensor");
    let scene = toml("body = [{ mass = 2 }, { kind = 'static' }, { kind = 'kinematic' }]").unwrap();
    assert_eq!(scene.bodies().len(), 3);
}

#[test]
fn missing_ids_follow_the_largest_one_given() {
    let scene =
        toml("body = [{ mass = 1 }, { mass = 1, id = 40 }, { mass = 1 }, { mass = 1, id = 2 }]");
    let ids: Vec<_> = scene.unwrap().bodies().iter().map(|body| body.id).collect();
    assert_eq!(ids, [41, 40, 42, 2]);
}

#[test]
fn a_command_after_a_removal_is_refused_wherever_it_is_written() {
    let scene = |frame| {
        toml(&format!(
            "body = [{{ mass = 1 }}]\ncommand = [\n\
             {{ frame = {frame}, type = 'impulse', body = 1, value = [1, 0, 0] }},\n\
             {{ frame = 5, type = 'remove', body = 1 }}]"
        ))
    };
    assert!(scene(5).is_ok());
    assert_refused(scene(6), 3, "command[0].body", "removed at frame 5");
}

#[test]
fn a_long_toml_file_reads_as_one_document() {
    let count = 5000;
    let mut text = String::new();
    for id in 1..=count {
        // The shape comes after the command on purpose: it still belongs to the body.
        writeln!(
            text,
            "[[body]]\nid = {id}\nposition = [{id}, 0, 0]\n[[command]]\nframe = 0\ntype = 'remove'"
        )
        .unwrap();
        writeln!(text, "body = {id}\n[[body.shape]]\ntype = 'sphere'\nradius = {id}").unwrap();
    }
    text += "[world]\nframes = 9\n";
    let scene = toml(&text).unwrap();
    assert_eq!((scene.bodies().len(), scene.frames()), (count, 9));
    for body in scene.bodies() {
        assert_eq!(body.shapes[0].geometry, Geometry::Sphere { radius: body.id as f64 });
    }

    let broken = |to| toml(&text.replace("radius = 4000\n", to));
    assert_refused(broken("radius = true\n"), 10 * 4000, "body[3999].shape[0].radius", "true");
    assert_refused(broken("radius = = 1\n"), 10 * 4000, "", "invalid TOML");
    assert_refused(toml(&format!("[world]\n{text}")), 10 * count + 2, "world", "twice");
}
