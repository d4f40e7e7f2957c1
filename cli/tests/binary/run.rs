//! What `isostep run` prints.

use isostep_scene::{Scene, Simulation};
use serde_json::json;

use crate::{DROP, Folder};

#[test]
fn json_gives_the_librarys_hash_on_any_thread_count() {
    let mut simulation = Simulation::new(&Scene::builtin("pile", Some(200)).unwrap()).unwrap();
    (0..40).try_for_each(|_| simulation.step()).unwrap();
    let hash = simulation.world().hash().to_string();
    for threads in [1, 2, 33] {
        let arguments = format!("run pile --size 200 --frames 40 --threads {threads} --json");
        let mut result = Folder::new().json(&arguments);
        assert!(result["ms_per_step"].take().is_f64());
        let expected = json!({
            "frame": 40, "threads": threads, "hash": hash, "ms_per_step": null, "queries": [],
        });
        assert_eq!(result, expected);
    }
}

#[test]
fn frames_default_to_the_scenes_and_threads_to_the_cores() {
    let result = Folder::new().json("run drop.toml --json");
    assert_eq!(result["frame"], 60);
    assert_eq!(result["threads"], std::thread::available_parallelism().unwrap().get());
}

#[test]
fn no_steps_take_no_time() {
    let result = Folder::new().json("run drop.toml --frames 0 --json");
    assert_eq!((&result["frame"], &result["ms_per_step"]), (&json!(0), &json!(0.0)));
}

#[test]
fn the_summary_counts_joints_and_particles_only_where_there_are_any() {
    let folder = Folder::new();
    assert!(folder.succeeds("run chains --size 60 --frames 0").contains("\njoints           60\n"));
    assert!(folder.succeeds("run cloth --frames 0").contains("\nparticles        16,384\n"));
    let plain = folder.succeeds("run drop.toml --frames 0");
    assert!(!plain.contains("joints") && !plain.contains("particles"), "{plain}");
}

#[test]
fn the_summary_gives_speed_and_hash() {
    let folder = Folder::new();
    let summary = folder.succeeds("run Pyramids --size 1100 --frames 2");
    let value = |name| summary.lines().find_map(|line| line.strip_prefix(name)).expect(name).trim();
    assert_eq!(value("bodies  "), "1,101");
    assert!(value("time a step").ends_with(" ms"));
    assert!(value("bodies a second").replace(',', "").parse::<u64>().is_ok());
    assert_eq!(
        folder.json("run pyramids --size 1100 --frames 2 --json")["hash"],
        value("state hash")
    );
}

#[test]
fn queries_are_answered_after_the_last_frame_in_both_forms() {
    let folder = Folder::new();
    let queries = "query = [
        { type = 'ray', origin = [0, 4, 0], direction = [0, -2, 0], max_distance = 9 },
        { type = 'ray', origin = [0, 4, 0], direction = [0, 1, 0], max_distance = 9 },
        { type = 'overlap', position = [0, 0, 0], shape = { type = 'sphere', radius = 1 } },
        { type = 'point', position = [0, 9, 0] },
    ]";
    folder.write("a.toml", format!("{queries}\n{DROP}"));
    let at_first = folder.json("run a.toml --frames 0 --json")["queries"].take();
    assert_eq!((&at_first[0]["id"], &at_first[2]), (&json!(2), &json!({ "ids": [1, 2] })));

    let floor = json!({
        "id": 1, "shape": 0, "part": 0,
        "distance": 4.0, "point": [0.0, 0.0, 0.0], "normal": [0.0, 1.0, 0.0],
    });
    let expected = json!([floor, null, { "ids": [1] }, { "ids": [] }]);
    assert_eq!(folder.json("run a.toml --json")["queries"], expected);
    let summary = folder.succeeds("run a.toml");
    let expected = "\
query[0]         body 1, shape 0, part 0: distance 4.000, point [0.000, 0.000, 0.000], normal [0.000, 1.000, 0.000]
query[1]         no hit
query[2]         bodies [1]
query[3]         no bodies
";
    assert!(summary.ends_with(expected), "{summary}");
}
