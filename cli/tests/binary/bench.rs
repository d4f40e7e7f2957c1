//! `bench`. Only what must hold between its figures is checked, never their size.

use crate::Folder;

#[test]
fn each_thread_count_has_the_hash_of_a_run_and_the_model_keeps_to_its_bounds() {
    let (folder, scene) = (Folder::new(), "pile --size 2000 --frames 10 --json");
    let report = folder.json(&format!("bench {scene} --threads 1,3 --cores 8,64 --rounds 2"));
    let hash = &folder.json(&format!("run {scene}"))["hash"];
    let [measured, model] = [&report["measured"], &report["modelled"]];
    assert!([&measured[0]["hash"], &measured[1]["hash"]] == [hash; 2]);
    assert!(measured[0]["speed_up"] == 1.0 && measured[1]["threads"] == 3);

    let number = |value: &serde_json::Value| value.as_f64().unwrap();
    let [work, span, serial] =
        ["work_ms", "span_ms", "serial_share"].map(|key| number(&model[key]));
    assert!(span < work && (0.0..1.0).contains(&serial));
    let nodes = model["nodes"].as_array().unwrap().iter().map(|node| number(&node["work_ms"]));
    assert!((nodes.sum::<f64>() - work).abs() < 1e-6);
    for (index, cores) in [3.0, 8.0, 64.0].into_iter().enumerate() {
        let row = &model["cores"][index];
        assert!(row["cores"] == cores && number(&row["ms_per_step"]) >= span.max(work / cores));
    }
}

#[test]
fn the_table_says_what_is_measured_and_what_is_modelled() {
    let folder = Folder::new();
    let text = folder.succeeds("bench drop.toml");
    assert!(
        text.starts_with("drop.toml: measured over 60 frames") && text.contains("\nModelled, ")
    );
    folder.refuses("bench drop.toml --threads 1,0", "--threads");
    folder.refuses("bench drop.toml --cores 0", "--cores");
    folder.refuses("bench drop.toml --frames 0", "--frames");
}
