//! Characters and agents in the states file, and the report on a crowd, checked against that file.

use serde_json::{Value, json};

use crate::{DROP, Folder, json_lines};

fn numbers(value: &Value) -> [f64; 3] {
    serde_json::from_value(value.clone()).unwrap()
}

/// The feet of the bodies in a line from `first` on.
fn feet(line: &Value, first: usize) -> Vec<[f64; 3]> {
    line["bodies"].as_array().unwrap()[first..].iter().map(|it| numbers(&it["position"])).collect()
}

#[test]
fn characters_and_agents_are_among_the_bodies_in_the_order_of_their_ids() {
    let folder = Folder::new();
    let people = "[[agent]]\nid = 3\nposition = [5, 0, 0]\ngoal = [5.8, 0]\n\
                  [[character]]\nid = 4\nposition = [-5, 0.5, 0]\nwalk = [0, 2]\nmass = 70\n\
                  [[agent]]\nid = 5\nposition = [9, 0, 9]\n";
    folder.write("people.toml", format!("{DROP}{people}"));
    let outcome = folder.json("run people.toml --json --states out.jsonl --frames 120 --every 120");
    let lines = json_lines(&folder.read("out.jsonl"));
    let column = |line: usize, key: &str| -> Value {
        lines[line]["bodies"].as_array().unwrap().iter().map(|body| body[key].clone()).collect()
    };
    assert_eq!([column(0, "id"), column(1, "id")], [json!([1, 2, 3, 4, 5]), json!([1, 3, 4, 5])]);
    assert_eq!(column(0, "grounded"), json!([null, null, null, false, null]));
    assert_eq!(column(1, "grounded"), json!([null, null, true, null]));
    assert_eq!(column(1, "mass"), json!([0.0, 80.0, 70.0, 80.0]));
    let agent = json!({
        "id": 3, "position": [5.0, 0.0, 0.0], "rotation": [0.0, 0.0, 0.0, 1.0],
        "velocity": [0.0, 0.0, 0.0], "angular_velocity": [0.0, 0.0, 0.0], "mass": 80.0, "asleep": false,
    });
    assert_eq!(lines[0]["bodies"][2], agent);
    let [_, agent, character, _] = feet(&lines[1], 0)[..] else { panic!() };
    assert!((agent[0] - 5.8).abs() < 0.3 && (character[2] - 4.0).abs() < 1e-3);

    let events = lines[1]["events"].as_array().unwrap();
    let arrivals: Vec<_> = events.iter().filter(|event| event["type"] == "arrival").collect();
    assert!(arrivals.len() == 1 && arrivals[0]["a"] == 3, "{events:?}");
    assert_eq!([&outcome["agents"], &outcome["arrivals"]], [2, 1]);
    assert!(outcome["agents_per_second"].as_u64() > Some(0) && outcome.get("door_flow").is_none());
    assert!(folder.json("run drop.toml --json").get("arrivals").is_none());
}

#[test]
fn the_worst_overlap_is_that_of_any_pair_on_any_frame() {
    let folder = Folder::new();
    // They start heaped up, some over the heads of others, and one is removed on the way.
    let radius = |n: usize| 0.2 + 0.05 * (n % 4) as f64;
    let agent = |n: usize| {
        let [x, y, z] = [n * 37 % 61, n % 2 * 20, n * 23 % 59].map(|at| at as f64 / 10.0);
        let (x, z) = (x + 10.0, z - 3.0);
        format!("[[agent]]\nposition = [{x}, {y}, {z}]\nradius = {}\n", radius(n))
    };
    let removal = "[[command]]\nframe = 2\ntype = 'remove'\nbody = 122\n";
    folder
        .write("heap.toml", format!("{DROP}{}{removal}", (0..120).map(agent).collect::<String>()));
    let outcome = folder.json("run heap.toml --json --states out.jsonl --frames 5");
    let mut worst = 0_f64;
    for feet in json_lines(&folder.read("out.jsonl"))[1..].iter().map(|line| feet(line, 2)) {
        for (a, b) in (0..feet.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let [x, y, z] = [0, 1, 2].map(|axis| feet[a][axis] - feet[b][axis]);
            worst = worst.max((radius(a) + radius(b) - x.hypot(z)).min(1.8 - y.abs()));
        }
    }
    let reported = outcome["worst_overlap"].as_f64().unwrap();
    assert!(worst > 0.01 && (reported - worst).abs() < 1e-6, "{reported} is not {worst}");
    assert_eq!(outcome["agents"], 119);
}

#[test]
fn the_flow_is_that_from_the_first_through_the_door_to_the_last() {
    let (folder, run) = (Folder::new(), "run agents-bottleneck --size 12 --frames 900");
    let outcome = folder.json(&format!("{run} --json --states out.jsonl"));
    let lines = json_lines(&folder.read("out.jsonl"));
    let through = |line: &Value| feet(line, 3).iter().filter(|at| at[0] > 0.0).count();
    let [first, last] =
        [1, 12].map(|count| lines.iter().position(|it| through(it) == count).unwrap());
    let flow = 11.0 * 60.0 / (last - first) as f64;
    assert!((outcome["door_flow"].as_f64().unwrap() - flow).abs() < 1e-9, "{outcome} {flow}");
    assert_eq!(outcome["door_passes"], 12);

    let summary = folder.succeeds(run);
    let door = format!("door flow        {flow:.2} a second, 12 in all");
    for line in ["agents           12", "agents a second", "arrivals", "worst overlap", &door] {
        assert!(summary.contains(line), "{summary}");
    }
}
