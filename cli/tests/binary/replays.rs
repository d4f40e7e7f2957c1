//! `record` and `replay`, and `diff` of replays.

use isostep::{BodyDef, Command, Recorder, Rules, World};
use serde_json::json;

use crate::{DROP, Folder, json_lines};

#[test]
fn a_recording_plays_on_any_thread_count_with_no_scene() {
    let folder = Folder::new();
    for scene in ["drop.toml", "terrain --size 60", "mixed --size 100"] {
        let run = folder.json(&format!("run {scene} --frames 60 --json"));
        let recorded = folder.json(&format!("record {scene} --frames 60 -o a.replay --json"));
        assert_eq!(recorded["hash"], run["hash"]);
        for threads in [1, 2, 8] {
            let played = folder.json(&format!("replay a.replay --threads {threads} --json"));
            assert_eq!((&played["hash"], &played["threads"]), (&run["hash"], &json!(threads)));
            assert_eq!((&played["verified"], &played["finished"]), (&json!(true), &json!(true)));
        }
    }
    assert_eq!(folder.0.path().read_dir().unwrap().count(), 2);
}

#[test]
fn any_frame_can_be_sought_and_saved() {
    let folder = Folder::new();
    folder.succeeds("record drop.toml -o a.replay --key-frames 16");
    let run = folder.json("run drop.toml --frames 55 --save run.snap --json");
    let text = folder.succeeds("replay a.replay --from 37 --to 55 --save played.snap");
    let hash = run["hash"].as_str().unwrap();
    assert_eq!(text, format!("frames 37 to 55 have their recorded hashes\nstate hash {hash}\n"));
    for files in ["run.snap played.snap", "run.snap a.replay", "a.replay run.snap"] {
        assert_eq!(folder.succeeds(&format!("diff {files}")), "frame 55 is the same\n");
    }

    folder.succeeds("record drop.toml --load run.snap --frames 20 -o b.replay");
    let outcome = folder.isostep("diff a.replay b.replay");
    assert_eq!((outcome.status, &*outcome.stdout), (Some(0), "frames 55 to 60 are the same\n"));
    assert_eq!(outcome.stderr, "note: the replays have frames 0 to 60 and 55 to 75\n");
    folder.succeeds("record drop.toml --frames 3 -o c.replay");
    for (arguments, message) in [
        ("replay a.replay --to 61", "--to is 61, but the replay has frames 0 to 60"),
        ("replay b.replay --from 54", "--from is 54, but the replay has frames 55 to 75"),
        ("replay a.replay --from 9 --to 8", "--from is 9, which is after --to, 8"),
        ("replay run.snap", "a snapshot"),
        ("replay .", "must be a regular file"),
        ("diff b.replay c.replay", "no frame in common"),
        ("diff run.snap c.replay", "the snapshot is of frame 55"),
        ("diff drop.toml a.replay", "cannot read drop.toml"),
    ] {
        folder.refuses(arguments, message);
    }
}

#[test]
fn diff_finds_the_first_frame_at_which_two_recordings_part() {
    let folder = Folder::new();
    let push = "[[command]]\nframe = 12\ntype = 'impulse'\nbody = 2\nvalue = [0.01, 0, 0]";
    folder.write("pushed.toml", format!("{DROP}{push}"));
    folder.succeeds("record drop.toml -o a.replay");
    folder.succeeds("record pushed.toml -o b.replay");
    let report = &json_lines(&folder.differs("diff a.replay b.replay --json"))[0];
    assert_eq!((&report["frame"], &report["compared_at"]), (&json!(13), &json!(13)));
    let differences = report["differences"].as_array().unwrap();
    assert!(differences.iter().all(|difference| difference["body"] == 2));
    assert!(differences.iter().any(|difference| difference["field"] == "velocity"));
}

/// Two bodies fall for 30 frames. One may be nudged where the recorder cannot see, as by a fault.
fn falling(nudged_at: Option<u64>) -> Vec<u8> {
    let mut world = World::new(Rules::default()).unwrap();
    let [a, b] = [0, 5].map(|x| world.add_body(BodyDef::dynamic().at([x, 0, 0])).unwrap());
    let mut recorder = Recorder::new(Vec::new(), &world).unwrap().key_frames(10);
    while world.frame() < 30 {
        recorder.apply(&mut world, &Command::apply_force(a, [1, 0, 0])).unwrap();
        if nudged_at == Some(world.frame()) {
            world.set_angular_velocity(b, [0.0, 0.5, 0.0]).unwrap();
        }
        recorder.step(&mut world).unwrap();
    }
    recorder.finish(&world).unwrap()
}

#[test]
fn a_fault_that_does_not_repeat_is_traced_at_the_next_key_frame() {
    let folder = Folder::new();
    folder.write("sound.replay", falling(None));
    folder.write("faulty.replay", falling(Some(13)));
    let outcome = folder.isostep("replay faulty.replay");
    assert_eq!(outcome.status, Some(1));
    assert_eq!(outcome.stderr, "error: there was a desync at frame 14\n");
    for text in [outcome.stdout, folder.differs("diff faulty.replay sound.replay")] {
        assert!(text.starts_with("frame 14 differs: "), "{text}");
        assert!(text.contains("these are the states of frame 20\nbody 2 "), "{text}");
        assert!(text.contains("body 2 angular_velocity: [0, 0.5, 0] and [0, 0, 0]"), "{text}");
    }
}

#[test]
fn a_recording_whose_process_is_killed_plays_to_its_last_whole_frame() {
    let folder = Folder::new();
    folder.write("old.replay", "earlier");
    for name in ["new.replay", "old.replay"] {
        let arguments = format!("record drop.toml --frames 1000000000 --threads 1 -o {name}");
        let mut recording = folder.command(&arguments).spawn().unwrap();
        let grown = || {
            let mut files = folder.0.path().read_dir().unwrap().flatten();
            let found = files.find(|file| {
                file.file_name().to_str().unwrap().starts_with(name)
                    && file.metadata().unwrap().len() > 5000
            });
            found.map(|file| file.file_name().into_string().unwrap())
        };
        let file = loop {
            assert!(recording.try_wait().unwrap().is_none());
            match grown() {
                Some(file) => break file,
                None => std::thread::sleep(std::time::Duration::from_millis(1)),
            }
        };
        recording.kill().unwrap();
        recording.wait().unwrap();

        let outcome = folder.isostep(&format!("replay {file} --threads 1 --json"));
        let played = &json_lines(&outcome.stdout)[0];
        assert_eq!((outcome.status, &played["finished"]), (Some(0), &json!(false)));
        assert!(outcome.stderr.contains("cut off") && played["frame"].as_u64() > Some(50));
        let run = folder.json(&format!("run drop.toml --frames {} --json", played["frame"]));
        assert_eq!(played["hash"], run["hash"]);
    }
    assert_eq!(folder.read("old.replay"), "earlier");
}

#[test]
fn a_damaged_recording_is_refused_before_it_plays() {
    let folder = Folder::new();
    let mut bytes = falling(None);
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    folder.write("bad.replay", bytes);
    folder.refuses("replay bad.replay", "damaged");
    folder.refuses("diff bad.replay bad.replay", "cannot read bad.replay");
}
