//! The `compare` binary, end to end, on small scenes and without the peers.

use std::process::{Command, Output};

use isostep_scene::{Scene, Simulation};

fn compare(arguments: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_compare")).args(arguments.split_whitespace()).output().unwrap()
}

/// The report, and the cells of its table below the header.
fn report(arguments: &str) -> (String, Vec<Vec<String>>) {
    let output = compare(arguments);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let text = String::from_utf8(output.stdout).unwrap();
    let rows = text.lines().filter_map(|line| line.strip_prefix("| ")?.strip_suffix(" |"));
    let rows = rows.skip(1).map(|row| row.split(" | ").map(str::to_owned).collect()).collect();
    (text, rows)
}

#[test]
fn every_run_reports_the_hash_that_the_library_reaches() {
    let mut simulation = Simulation::new(&Scene::builtin("pyramids", Some(110)).unwrap()).unwrap();
    (0..20).try_for_each(|_| simulation.step()).unwrap();
    let (text, rows) =
        report("--scenes pyramids --size 110 --frames 20 --rounds 2 --engines isostep,isostep4");
    assert_eq!(rows.len(), 4, "{text}");
    for row in rows {
        assert_eq!(*row.last().unwrap(), simulation.world().hash().to_string());
        let deepest_mm: f64 = row[7].split(' ').next().unwrap().parse().unwrap();
        assert!(0.0 < deepest_mm && deepest_mm < 10.0, "{text}");
    }
    assert!(text.contains("- met: pyramids: every run of Isostep ends on one hash"), "{text}");
}

#[test]
fn chains_report_their_widest_gap() {
    let (text, rows) =
        report("--scenes chains --size 40 --frames 60 --rounds 1 --threads 1 --engines isostep");
    let gap_mm: f64 = rows[0][8].parse().unwrap();
    assert!(0.0 < gap_mm && gap_mm < 50.0, "{text}");
}

#[test]
fn mixes_come_to_rest_without_sinking_and_keep_their_joints() {
    let (text, rows) = report(
        "mixes --scenes marbles,crates,tables,net,cables --size 50 --rounds 1 --threads 1 --engines isostep",
    );
    assert_eq!(rows.len(), 5, "{text}");
    for row in rows {
        let deepest_mm: f64 = row[7].split(' ').next().unwrap().parse().unwrap();
        assert!(deepest_mm < 20.0 && row[8].parse().unwrap_or(0.0) < 20.0, "{text}");
    }
}

#[test]
fn cloth_reports_its_stretch_and_leaves_box3d_out() {
    let (text, rows) = report(
        "--scenes cloth --size 12 --frames 25 --rounds 1 --threads 1 --engines isostep,box3d",
    );
    let stretch: Vec<f64> = rows[0][9].split(" / ").map(|cell| cell.parse().unwrap()).collect();
    assert!(rows.len() == 1 && stretch[0] < stretch[1] && stretch[1] < 10.0, "{text}");
}

#[test]
fn agents_walk_without_overlap_at_two_sizes_and_end_on_one_hash_for_each() {
    let (text, rows) = report("agents --size 100 --frames 30 --rounds 1 --engines isostep");
    assert!(rows.iter().map(|row| &row[2]).eq(["100", "1000", "100", "1000"]), "{text}");
    for row in &rows {
        let headway: f64 = row[7].trim_end_matches('%').parse().unwrap();
        assert!(row[6].parse::<f64>().unwrap() < 1.0 && (50.0..100.0).contains(&headway), "{text}");
    }
    assert!(text.contains("- met: every run of Isostep of one size ends on one hash"), "{text}");
}

#[test]
fn characters_walk_without_overlap_to_the_hash_that_the_library_reaches() {
    let mut simulation =
        Simulation::new(&Scene::builtin("characters", Some(100)).unwrap()).unwrap();
    (0..60).try_for_each(|_| simulation.step()).unwrap();
    let (text, rows) = report("characters --size 100 --frames 60 --rounds 1 --engines isostep");
    assert_eq!(rows.len(), 2, "{text}");
    for row in &rows {
        let headway: f64 = row[5].trim_end_matches('%').parse().unwrap();
        assert!(row[4] == "0.0" && (50.0..100.0).contains(&headway), "{text}");
        assert_eq!(row[6], simulation.world().hash().to_string());
    }
}

#[test]
fn scaling_and_hash_modes_give_a_row_and_a_verdict_for_each_thread_count() {
    for (arguments, verdict) in
        [("scaling", "over 3 frames"), ("hash --scenes pile", "of a step, ")]
    {
        let (text, rows) = report(&format!("{arguments} --size 100 --frames 3 --rounds 1"));
        assert_eq!((rows.len(), text.matches(verdict).count()), (2, 2), "{text}");
    }
}

#[test]
fn rays_find_the_same_hits_on_each_thread_count() {
    let (text, rows) = report("rays --size 100 --frames 3 --rounds 1 --engines isostep");
    let hits: Vec<usize> = rows.iter().map(|row| row[5].parse().unwrap()).collect();
    // A third of the rays point steeply down at the ground.
    assert!(matches!(hits[..], [a, b, c, d] if a == b && c == d && a.min(c) > 30_000), "{text}");
}

#[test]
fn snapshots_report_the_size_that_the_library_writes() {
    let mut simulation = Simulation::new(&Scene::builtin("pile", Some(100)).unwrap()).unwrap();
    (0..60).try_for_each(|_| simulation.step()).unwrap();
    let (text, rows) = report("snapshots --size 100 --frames 60 --rounds 1 --engines isostep");
    let bytes = simulation.world().snapshot().to_bytes().len();
    assert_eq!((rows.len(), &rows[3][1]), (4, &bytes.to_string()), "{text}");
}

#[test]
fn upkeep_gives_a_row_and_a_verdict_for_each_burden() {
    let (text, rows) = report("upkeep --size 200 --frames 3 --rounds 1 --threads 1");
    assert_eq!([&rows[0][0], &rows[1][0]], ["sleepers", "100 bodies replaced a frame"]);
    assert!(text.contains(" of 2."), "{text}");
}

#[test]
fn a_run_that_fails_ends_the_comparison_with_its_cause() {
    let output = compare("--scenes pile --engines isostep --size 99999999");
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
    assert!(String::from_utf8_lossy(&output.stderr).contains("size must be from 1"));
}
