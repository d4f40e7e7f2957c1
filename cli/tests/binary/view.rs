//! The file that `view` writes. `cli/tests/page` opens it in a browser.

use serde_json::Value;

use crate::{Folder, json_lines};

fn film(folder: &Folder, arguments: &str) -> Value {
    folder.succeeds(&format!("view {arguments} --output page.html"));
    let page = folder.read("page.html");
    let (_, data) = page.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str(data.split_once("</script>").unwrap().0).unwrap()
}

fn drawn(film: &Value) -> Vec<u64> {
    film["samples"].as_array().unwrap().iter().map(|sample| sample[0].as_u64().unwrap()).collect()
}

#[test]
fn a_scene_and_its_replay_give_the_same_frames_with_every_hash() {
    let folder = Folder::new();
    folder.succeeds("run drop.toml --states states");
    let states = json_lines(&folder.read("states"));
    let hashes: String = states.iter().map(|line| line["hash"].as_str().unwrap()).collect();
    let scene = film(&folder, "drop.toml --every 25");
    assert_eq!((scene["hashes"].as_str(), drawn(&scene)), (Some(&*hashes), vec![0, 25, 50, 60]));

    folder.succeeds("record drop.toml --output named.toml");
    let replay = film(&folder, "named.toml --every 25 --threads 3");
    assert!(["hashes", "samples", "looks"].iter().all(|key| replay[key] == scene[key]));
    assert_eq!(drawn(&film(&folder, "named.toml --frames 2")), [0, 1, 2]);
}

#[test]
fn frames_are_thinned_evenly_to_fit_the_budget() {
    let folder = Folder::new();
    let frames = drawn(&film(&folder, "pile --size 1500 --frames 203 --budget 1"));
    assert!((450_000..1_100_000).contains(&folder.bytes("page.html").len()));
    let even = (0..203).step_by(frames[1] as usize).chain([203]);
    assert!(frames[1] > 1 && even.eq(frames));
}

#[test]
fn a_refusal_names_its_cause_and_leaves_the_earlier_page() {
    let folder = Folder::new();
    folder.succeeds("record drop.toml --output r.replay");
    folder.write("cut.replay", &folder.bytes("r.replay")[..40]);
    folder.succeeds("run drop.toml --save s.snapshot");
    folder.write("page.html", "earlier");
    for (arguments, message) in [
        ("drop.toml -o drop.toml", "would overwrite the scene file"),
        ("r.replay -o r.replay", "would overwrite the replay"),
        ("r.replay -o page.html --frames 61", "the replay has only 60"),
        ("r.replay -o page.html --size 5", "this is a replay"),
        ("cut.replay -o page.html", "cannot read cut.replay"),
        ("s.snapshot -o page.html", "give it to --load"),
        ("absent.replay -o page.html", "absent.replay"),
        ("drop.toml -o page.html --frames 1000001", "at most 1000000"),
        ("drop.toml -o page.html --every 0", "--every"),
        ("drop.toml -o absent/page.html", "--output: cannot write absent/page.html"),
    ] {
        folder.refuses(&format!("view {arguments}"), message);
    }
    assert_eq!(folder.read("page.html"), "earlier");
}
