//! `run --trace`.

use serde_json::Value;

use crate::Folder;

#[test]
fn a_trace_has_a_named_track_for_each_thread_and_slices_that_nest() {
    let (folder, run) = (Folder::new(), "run pile --size 2000 --frames 8 --threads 3 --json");
    let hash = folder.json(&format!("{run} --trace t.json"))["hash"].clone();
    assert_eq!(hash, folder.json(run)["hash"]);
    let trace: Value = serde_json::from_str(&folder.read("t.json")).unwrap();
    let events = trace["traceEvents"].as_array().unwrap();
    let with =
        |key: &'static str, value: &'static str| events.iter().filter(move |it| it[key] == value);

    let tracks = with("name", "thread_name").map(|it| it["args"]["name"].as_str().unwrap());
    assert!(tracks.eq(["caller", "helper 1", "helper 2"]));
    assert!(with("cat", "step").map(|it| it["args"]["frame"].as_u64().unwrap()).eq(1..=8));
    let counted: u64 = with("cat", "node").map(|it| it["args"]["tasks"].as_u64().unwrap()).sum();
    assert!(counted > 80 && counted == with("cat", "task").count() as u64);

    let nanos = |value: &Value| (value.as_f64().unwrap() * 1000.0).round() as i64;
    let slice = |it: &Value| (it["tid"].as_u64().unwrap(), nanos(&it["ts"]), -nanos(&it["dur"]));
    let (mut slices, mut open): (Vec<_>, Vec<(u64, i64)>) =
        (with("ph", "X").map(slice).collect(), vec![]);
    slices.sort_unstable();
    for (thread, start, shortness) in slices {
        open.retain(|&(other, end)| other == thread && end > start);
        assert!(thread < 3 && open.iter().all(|&(_, end)| start - shortness <= end));
        open.push((thread, start - shortness));
    }
}

#[test]
fn a_trace_overwrites_no_input_and_a_bad_path_is_named() {
    let folder = Folder::new();
    folder.refuses("run drop.toml --trace drop.toml", "--trace: this would overwrite the scene");
    folder.refuses("run drop.toml --trace a --states a", "cannot go to the same place");
    folder.refuses("run drop.toml --trace no/t.json", "--trace: cannot write no/t.json");
    folder.refuses("run drop.toml --trace -", "--trace needs a file");
}
