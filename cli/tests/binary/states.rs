//! What `--states` writes, and where.

use std::process::Stdio;

use isostep::BodyId;
use isostep_scene::{Format, Scene, Simulation};
use serde_json::{Value, json};

use crate::{DROP, Folder, json_lines};

fn states(arguments: &str) -> Vec<Value> {
    let folder = Folder::new();
    folder.succeeds(&format!("run drop.toml --states out.jsonl {arguments}"));
    json_lines(&folder.read("out.jsonl"))
}

#[test]
fn the_first_frame_every_kth_and_the_last_are_written_once_each() {
    let frames =
        |arguments| -> Value { states(arguments).iter().map(|l| l["frame"].clone()).collect() };
    assert_eq!(frames("--every 25"), json!([0, 25, 50, 60]));
    assert_eq!(frames("--every 30"), json!([0, 30, 60]));
    assert_eq!(frames("--frames 2"), json!([0, 1, 2]));
    assert_eq!(frames("--frames 0"), json!([0]));
}

#[test]
fn a_line_holds_the_exact_state_in_id_order() {
    let mut simulation = Simulation::new(&Scene::parse("", DROP, Format::Toml).unwrap()).unwrap();
    (0..10).try_for_each(|_| simulation.step()).unwrap();
    let ball = simulation.world().body(BodyId::new(2)).unwrap();
    assert!((ball.velocity().to_f64()[1] + 9.81 / 6.0).abs() < 1e-3);
    let (still, level) = ([0.0; 3], [0.0, 0.0, 0.0, 1.0]);
    let expected = json!({
        "frame": 10,
        "hash": simulation.world().hash().to_string(),
        "bodies": [
            {
                "id": 1, "position": [0.0, -1.0, 0.0], "rotation": level, "velocity": still,
                "angular_velocity": still, "mass": 0.0, "asleep": false,
            },
            {
                "id": 2, "position": ball.position().to_f64(), "rotation": level,
                "velocity": ball.velocity().to_f64(), "angular_velocity": still,
                "mass": ball.mass().to_f64(), "asleep": false,
            },
        ],
        "joints": [],
        "cloths": [],
        "events": [],
    });
    assert_eq!(states("--frames 10")[10], expected);
}

#[test]
fn events_between_lines_are_kept_with_their_own_frames() {
    let lines = states("--every 60");
    let [begin, end] = &lines[1]["events"].as_array().unwrap()[..] else { panic!("{lines:?}") };
    // Falling 0.5 m takes 19.2 frames.
    let landed = begin["frame"].as_u64().unwrap();
    assert!((18..=21).contains(&landed), "{begin}");
    assert_eq!(*begin, json!({ "frame": landed, "type": "contact_begin", "a": 1, "b": 2 }));
    assert_eq!(*end, json!({ "frame": 51, "type": "contact_end", "a": 1, "b": 2 }));
    assert_eq!(states("")[landed as usize]["events"], json!([begin]));
}

#[test]
fn a_joint_gives_its_load_until_it_breaks() {
    let folder = Folder::new();
    let text = "body = [{ kind = 'static' }, { mass = 2, position = [0, -1, 0] }]
        joint = [{ id = 7, type = 'distance', a = 1, b = 2, break_force = 100 }]
        command = [{ frame = 20, type = 'force', body = 2, value = [0, -500, 0] }]";
    folder.write("hook.toml", text);
    folder.succeeds("run hook.toml --frames 30 --every 15 --states out.jsonl");
    let lines = json_lines(&folder.read("out.jsonl"));
    let joint = &lines[1]["joints"][0];
    assert_eq!((&joint["id"], &joint["torque"]), (&json!(7), &json!([0.0, 0.0, 0.0])));
    assert!(joint["coordinate"].as_f64().unwrap().abs() < 1e-3, "{joint}");
    assert!((joint["force"][1].as_f64().unwrap() - 2.0 * 9.81).abs() < 0.1, "{joint}");
    let broke = json!([{ "frame": 21, "type": "joint_break", "joint": 7, "a": 1, "b": 2 }]);
    assert_eq!((&lines[2]["joints"], &lines[2]["events"]), (&json!([]), &broke));
}

#[test]
fn every_set_of_particles_is_listed_exactly_and_in_id_order() {
    let folder = Folder::new();
    let text = "particles = [{ id = 2, points = [[5, 0.1, 0]] }]
        rope = [{ from = [3, 0, 0], to = [4, 0, 0], resolution = 3, pinned = [0] }]
        cloth = [{ origin = [0, 0, 0], u = [1, 0, 0], v = [0, 0, 1], resolution = [3, 2] }]";
    folder.write("sets.toml", text);
    folder.succeeds("run sets.toml --frames 7 --states out.jsonl");
    let mut simulation = Simulation::new(&Scene::parse("", text, Format::Toml).unwrap()).unwrap();
    (0..7).try_for_each(|_| simulation.step()).unwrap();
    let expected = [(2, 1), (3, 6), (4, 3)].map(|(id, count)| {
        let set = simulation.world().particle_set(BodyId::new(id)).unwrap();
        let positions: Vec<_> = set.positions().iter().map(|at| at.to_f64()).collect();
        assert_eq!(positions.len(), count);
        json!({ "id": id, "positions": positions })
    });
    let line = &json_lines(&folder.read("out.jsonl"))[7];
    assert_eq!((&line["cloths"], &line["bodies"]), (&json!(expected), &json!([])));
}

#[test]
fn a_sensor_reports_entry_and_exit_with_its_own_body_first() {
    let folder = Folder::new();
    let sensor = "[[body]]\nid = 9\nkind = 'static'\n\
                  shape = [{ type = 'sphere', radius = 0.25, sensor = true }]";
    let ball =
        "[[body]]\nid = 1\nposition = [0, 1, 0]\nshape = [{ type = 'sphere', radius = 0.25 }]";
    folder.write("a.toml", format!("{sensor}\n{ball}"));
    folder.succeeds("run a.toml --frames 60 --every 60 --states out");
    // Falls of 0.5 m and 1.5 m take 19.2 and 33.2 frames.
    let expected = json!([
        { "frame": 20, "type": "sensor_enter", "a": 9, "b": 1 },
        { "frame": 34, "type": "sensor_exit", "a": 9, "b": 1 },
    ]);
    assert_eq!(json_lines(&folder.read("out"))[1]["events"], expected);
}

#[test]
fn a_capped_speed_is_reported_as_a_range_event() {
    let folder = Folder::new();
    folder.write("fast.toml", "world.max_speed = 1\nbody = [{ id = 5, mass = 1 }]");
    folder.succeeds("run fast.toml --frames 10 --every 10 --states out");
    let event = &json_lines(&folder.read("out"))[1]["events"][0];
    assert_eq!(*event, json!({ "frame": 7, "type": "range", "a": 5, "quantity": "velocity" }));
}

#[test]
fn a_failed_run_leaves_the_earlier_file_and_no_draft() {
    let folder = Folder::new();
    folder.write("drop.toml", DROP.replace("\"remove\"", "'set_velocity'\nvalue = [1e9, 0, 0]"));
    folder.write("out", "earlier");
    folder.refuses("run drop.toml --states out", "command[0].value");
    assert_eq!(folder.read("out"), "earlier");
    assert_eq!(folder.0.path().read_dir().unwrap().count(), 2);
}

#[test]
fn states_on_standard_output_push_the_summary_to_standard_error() {
    let outcome = Folder::new().isostep("run drop.toml --frames 2 --states -");
    assert_eq!((outcome.status, json_lines(&outcome.stdout).len()), (Some(0), 3));
    assert!(outcome.stderr.contains("state hash"));
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    for arguments in ["run drop.toml --states -", "run drop.toml", "scenes", "graph"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let folder = Folder::new();
        let output =
            folder.command(arguments).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &[][..]), "{arguments}");
    }
}

#[cfg(unix)]
#[test]
fn dev_stdout_keeps_its_order_when_it_is_a_file() {
    let folder = Folder::new();
    let file = std::fs::File::create(folder.0.path().join("out")).unwrap();
    let mut command = folder.command("run drop.toml --frames 1 --states /dev/stdout --json");
    assert!(command.stdout(file).status().unwrap().success());
    let [_, last, result] = &json_lines(&folder.read("out"))[..] else { panic!("not three lines") };
    assert_eq!((&last["hash"], &result["queries"]), (&result["hash"], &json!([])));
}

#[cfg(unix)]
#[test]
fn a_linked_file_is_replaced_behind_its_link_and_keeps_its_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::new();
    let [real, link] = ["real", "link"].map(|name| folder.0.path().join(name));
    folder.write("real", "earlier");
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    symlink(&real, &link).unwrap();
    folder.succeeds("run drop.toml --frames 0 --states link");
    assert!(link.is_symlink());
    assert_eq!(json_lines(&folder.read("real")).len(), 1);
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    Folder::new().refuses("run drop.toml --states /dev/full", "cannot write /dev/full");
}
