//! `isostep scenes`, `graph` and `verify`.

use crate::Folder;

#[test]
fn every_listed_scene_runs() {
    let folder = Folder::new();
    let listing = folder.succeeds("scenes");
    let names: Vec<_> = listing.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(
        names.join(" "),
        "crowd crowd100k melee pile pyramids chains terrain cloth ragdolls cart mixed shapes \
         rigging drapery characters course agents-crossing agents-circle agents-bottleneck \
         agents-city"
    );
    for name in names {
        assert_eq!(folder.json(&format!("run {name} --size 60 --frames 3 --json"))["frame"], 3);
    }
}

#[test]
fn the_graph_grows_with_the_scenes_collision_passes() {
    let folder = Folder::new();
    folder.write("passes.toml", "world.collision_passes = 4");
    let plain = folder.succeeds("graph");
    assert!(plain.starts_with("digraph") && plain.ends_with("}\n"), "{plain}");
    assert_eq!(folder.succeeds("graph drop.toml"), plain);
    let edges = |dot: &str| dot.matches("->").count();
    assert!(edges(&folder.succeeds("graph passes.toml")) > edges(&plain));
}

#[test]
fn verify_names_what_it_compared_and_ends_on_the_hash_of_a_run() {
    let folder = Folder::new();
    let hash = folder.json("run mixed --json")["hash"].as_str().unwrap().to_owned();
    assert_eq!(
        folder.succeeds("verify mixed --threads 1,8 --scramble 5"),
        format!(
            "mixed: frames 0 to 300 are identical on 1 thread, 8 threads, 1 thread scrambled with \
             seed 5, 8 threads scrambled with seed 5\nstate hash {hash}\n"
        )
    );
}

#[test]
fn every_broad_phase_ends_on_the_same_hash() {
    let (folder, scene) = (Folder::new(), "pile --size 100 --frames 40");
    let hash = folder.json(&format!("run {scene} --broad-phase kd-tree --json"))["hash"].take();
    let kinds = "tree,brute-force,Sweep-And-Prune,kd_tree";
    assert_eq!(
        folder.succeeds(&format!("verify {scene} --threads 2 --broad-phase {kinds}")),
        format!(
            "pile: frames 0 to 40 are identical on 2 threads, 2 threads by brute-force, 2 threads \
             by sweep-and-prune, 2 threads by kd-tree\nstate hash {}\n",
            hash.as_str().unwrap()
        )
    );
}
