//! `run --save` and `--load`, and `diff` of snapshots.

use serde_json::json;

use crate::{DROP, Folder, json_lines};

#[test]
fn a_run_that_is_saved_and_loaded_ends_as_a_whole_one_does() {
    let folder = Folder::new();
    // A command, steering on a height field, joints, and cloth.
    for scene in ["drop.toml", "terrain --size 60", "chains --size 60", "cloth --size 12"] {
        let whole = folder.json(&format!("run {scene} --frames 70 --json"));
        folder.succeeds(&format!("run {scene} --frames 20 --threads 1 --save a.snap"));
        folder.succeeds(&format!("run {scene} --frames 30 --load a.snap --save a.snap"));
        let end = folder.json(&format!("run {scene} --frames 20 --threads 3 --load a.snap --json"));
        assert_eq!((&end["frame"], &end["hash"]), (&json!(70), &whole["hash"]), "{scene}");

        folder.succeeds(&format!("run {scene} --frames 0 --load a.snap --save b.snap"));
        assert!(folder.bytes("a.snap") == folder.bytes("b.snap"), "{scene}");
    }
}

#[test]
fn the_states_of_a_loaded_run_go_on_from_its_frame() {
    let folder = Folder::new();
    folder.succeeds("run drop.toml --states whole.jsonl --every 20");
    folder.succeeds("run drop.toml --frames 33 --save a.snap");
    folder.succeeds("run drop.toml --frames 27 --load a.snap --states rest.jsonl --every 20");
    let [whole, rest] = ["whole.jsonl", "rest.jsonl"].map(|name| json_lines(&folder.read(name)));
    assert_eq!(rest.iter().map(|line| line["frame"].clone()).collect::<Vec<_>>(), [33, 40, 60]);
    assert_eq!(rest.last(), whole.last());
}

#[test]
fn geometry_comes_from_the_scene_unless_it_is_embedded() {
    let folder = Folder::new();
    folder.write("empty.toml", "");
    let lean = folder.json("run terrain --size 20 --frames 5 --save lean.snap --json");
    folder.succeeds("run terrain --size 20 --frames 5 --save whole.snap --embed-geometry");
    assert!(folder.bytes("lean.snap").len() < folder.bytes("whole.snap").len());
    folder.refuses("run empty.toml --load lean.snap", "geometry");
    let loaded = folder.json("run empty.toml --load whole.snap --frames 0 --json");
    assert_eq!(loaded["hash"], lean["hash"]);
    assert_eq!(folder.succeeds("diff lean.snap whole.snap"), "frame 5 is the same\n");
}

#[test]
fn a_snapshot_passes_through_a_pipe() {
    let folder = Folder::new();
    let mut saving = folder.command("run drop.toml --frames 25 --save -");
    let mut saving = saving
        .stdout(std::process::Stdio::piped())
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    let mut loading = folder.command("run drop.toml --frames 35 --load - --json");
    let output = loading.stdin(saving.stdout.take().unwrap()).output().unwrap();
    assert!(saving.wait().unwrap().success());
    let end = &json_lines(&String::from_utf8(output.stdout).unwrap())[0];
    assert_eq!(end["hash"], folder.json("run drop.toml --json")["hash"]);
}

#[test]
fn diff_names_the_body_the_field_and_both_values() {
    let folder = Folder::new();
    folder.write("higher.toml", DROP.replace("[0, 1, 0]", "[0, 1.5, 0]"));
    let a = folder.json("run drop.toml --frames 0 --save a.snap --json");
    let b = folder.json("run higher.toml --frames 0 --save b.snap --json");
    let [a, b] = [&a, &b].map(|run| run["hash"].as_str().unwrap());
    let expected = format!(
        "frame 0 differs: {a} in a.snap, but {b} in b.snap\n\
         body 2 position: [0, 1, 0] and [0, 1.5, 0]\n"
    );
    assert_eq!(folder.differs("diff a.snap b.snap"), expected);
    let report = &json_lines(&folder.differs("diff a.snap b.snap --json"))[0];
    let values = ["[0, 1, 0]", "[0, 1.5, 0]"];
    let entry = json!({ "subject": "body 2", "body": 2, "field": "position", "values": values });
    assert_eq!((&report["same"], &report["differences"]), (&json!(false), &json!([entry])));
    assert!(folder.differs("diff a.snap b.snap --limit 0").ends_with("\nand 1 more\n"));
    assert!(folder.differs("diff a.snap b.snap --limit 9999999").ends_with("1.5, 0]\n"));
}

#[test]
fn a_bad_snapshot_is_refused_and_no_output_changes() {
    let folder = Folder::new();
    folder.succeeds("run drop.toml --frames 30 --save good.snap");
    folder.succeeds("record drop.toml --output good.replay");
    let good = folder.bytes("good.snap");
    let changed = |at: usize| [&good[..at], &[good[at] ^ 2], &good[at + 1..]].concat();
    folder.write("kept", "earlier");
    for (bytes, cause) in [
        (Vec::new(), "it is empty"),
        (good[..good.len() - 1].to_vec(), "cut short"),
        (changed(good.len() / 2), "damaged"),
        (changed(8), "newer"),
        ([&good[..], b"\n"].concat(), "bytes after"),
        (DROP.into(), "not an Isostep snapshot"),
        (folder.bytes("good.replay"), "a replay"),
    ] {
        folder.write("bad.snap", bytes);
        folder.refuses("run drop.toml --load bad.snap --save kept", "cannot start from bad.snap");
        folder.refuses("run drop.toml --load bad.snap --states kept", cause);
        assert_eq!(folder.read("kept"), "earlier");
    }
}

#[test]
fn no_output_overwrites_an_input_or_another_output() {
    let folder = Folder::new();
    folder.succeeds("run drop.toml --save a.snap");
    folder.succeeds("record drop.toml -o a.replay");
    for (arguments, message) in [
        ("run drop.toml --save ./drop.toml", "--save: this would overwrite the scene file"),
        ("record drop.toml -o drop.toml", "--output: this would overwrite the scene file"),
        ("run drop.toml --load a.snap --states a.snap", "would overwrite the snapshot"),
        ("record drop.toml --load a.snap -o a.snap", "would overwrite the snapshot"),
        ("replay a.replay --save a.replay", "--save: this would overwrite the replay"),
        ("run drop.toml --states new --save ./new", "--states and --save cannot go to the same"),
        ("run drop.toml --save - --json", "cannot share standard output"),
        ("run drop.toml --save none/a.snap", "--save: cannot write none/a.snap"),
        ("run drop.toml --load none.snap", "--load: cannot start from none.snap"),
    ] {
        folder.refuses(arguments, message);
    }
    assert_eq!(folder.read("drop.toml"), DROP);
    assert_eq!(folder.0.path().read_dir().unwrap().count(), 3);
}
