//! `serve` and `join`, as processes on loopback. Nothing here depends on how fast they run.

use std::io::{BufRead, BufReader, Lines, Read};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::{DROP, Folder};

/// Long enough for any load, and never waited out by a test that passes.
const PATIENT: &str = "--json --timeout 120";

/// A running process, which is killed if it is dropped.
struct Peer {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Peer {
    /// Its default folder for tickets is inside the test's.
    fn start(folder: &Folder, arguments: &str) -> Self {
        let mut command = folder.command(&format!("{arguments} {PATIENT}"));
        command.env("XDG_STATE_HOME", folder.0.path().join("state"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        Self { lines: BufReader::new(child.stdout.take().unwrap()).lines(), child }
    }

    /// Returns the server and its address.
    fn serve(folder: &Folder, arguments: &str) -> (Self, String) {
        let mut server = Self::start(folder, &format!("serve {arguments} --listen 127.0.0.1:0"));
        let address = server.until("listening")["address"].as_str().unwrap().to_owned();
        (server, address)
    }

    /// Reads on to the next event of a kind.
    #[track_caller]
    fn until(&mut self, kind: &str) -> Value {
        let parse = |line: std::io::Result<String>| serde_json::from_str(&line.unwrap()).unwrap();
        let found = self.lines.by_ref().map(parse).find(|event: &Value| event["event"] == kind);
        found.unwrap_or_else(|| panic!("no `{kind}` came: {:?}", self.end()))
    }

    fn end(&mut self) -> (Option<i32>, String) {
        let mut stderr = String::new();
        self.child.stderr.take().unwrap().read_to_string(&mut stderr).unwrap();
        (self.child.wait().unwrap().code(), stderr)
    }

    /// The last event of a process that succeeds.
    #[track_caller]
    fn result(mut self) -> Value {
        let finished = self.until("finished");
        assert_eq!(self.end(), (Some(0), String::new()));
        finished
    }

    #[track_caller]
    fn fails(mut self, status: i32, message: &str) {
        let (code, stderr) = self.end();
        assert!(code == Some(status) && stderr.contains(message), "{code:?}: {stderr}");
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn three_clients_on_1_2_and_8_threads_end_on_one_hash_after_one_is_killed_and_rejoins() {
    let folder = Folder::new();
    let (mut server, address) =
        Peer::serve(&folder, "pile --size 150 --frames 400 --rate 200 --players 3 --threads 2");
    let join = |arguments: &str| {
        let mut client = Peer::start(&folder, &format!("join {address} {arguments}"));
        let player = client.until("joined")["player"].clone();
        (client, player)
    };
    // The server waits at the end for this one, so it is there however late the rejoin comes.
    drop(join("--spectate"));

    let [(first, one), (second, two), (third, three)] =
        ["--threads 1", "--threads 2", "--threads 8"].map(join);
    assert_eq!([one, two, three], [1, 2, 3]);
    // It tells the test how far the game has got.
    let (clock, _) = join("--spectate --player 10 --threads 1 --frames 60");
    assert!(clock.result()["frame"].as_u64() >= Some(60));
    drop(second);
    let (second, two) = join("--threads 2 --player 2");
    assert_eq!(two, 2);

    let mut results = [first, second, third].map(Peer::result).to_vec();
    assert_eq!([0, 1, 2].map(|index| results[index]["threads"].clone()), [1, 2, 8]);
    results.push(join("--spectate --threads 1").0.result());
    server.until("started");
    let end = server.result();
    assert_eq!((&end["frame"], &end["desyncs"]), (&json!(400), &json!(0)));
    assert!([1, 2, 3, 9].iter().all(|id| end["agreed"].as_array().unwrap().contains(&json!(id))));
    for result in results {
        assert_eq!((&result["frame"], &result["hash"]), (&end["frame"], &end["hash"]));
    }
    let unplayed = folder.json("run pile --size 150 --frames 400 --json");
    assert_ne!(end["hash"], unplayed["hash"]);
}

#[test]
fn a_late_spectator_of_a_game_with_no_players_ends_as_run_does() {
    let folder = Folder::new();
    // It joins with a state, from before or after the scene's command at frame 50.
    let (_server, address) = Peer::serve(&folder, "drop.toml --players 0 --endless --rate 300");
    let mut early = Peer::start(&folder, &format!("join {address} --spectate --frames 80"));
    early.until("joined");
    let late = Peer::start(&folder, &format!("join {address} --spectate --frames 650")).result();
    let mut latest = Peer::start(&folder, &format!("join {address} --spectate --frames 0"));
    assert!(latest.until("loaded")["frame"].as_u64() > Some(500));
    for result in [early.result(), late, latest.result()] {
        let run = folder.json(&format!("run drop.toml --frames {} --json", result["frame"]));
        assert_eq!(result["hash"], run["hash"]);
    }
}

#[test]
fn a_flipped_bit_is_reported_on_both_sides_and_healed() {
    let folder = Folder::new();
    folder.write("fall.toml", "body = [{ id = 7, mass = 1, velocity = [0, -50, 0] }]");
    let (mut server, address) = Peer::serve(&folder, "fall.toml --frames 60 --rate 300");
    let mut client = Peer::start(&folder, &format!("join {address} --flip-bit 20"));
    let report = client.until("desync");
    assert_eq!((&report["frame"], &report["compared_at"]), (&json!(21), &json!(21)));
    let lines = report["differences"].as_array().unwrap();
    let velocity = |line: &Value| line.as_str().unwrap().starts_with("body 7 velocity: [0.00097");
    assert!(lines.iter().any(velocity), "{report}");
    assert_eq!(server.until("desync"), report);
    assert_eq!(client.until("finished")["hash"], server.until("finished")["hash"]);
    client.fails(1, "there was a desync at frame 21");
    server.fails(1, "there was a desync at frame 21");
}

#[test]
fn a_script_moves_the_players_ball() {
    let folder = Folder::new();
    folder.write("kicks.jsonl", r#"{"frame": 0, "kick": [1, 4, 0]}"#);
    // The kick is sent with the status that starts the game, and the delay fixes its frame.
    let [idle, scripted, again] =
        ["--idle", "--script kicks.jsonl", "--script kicks.jsonl"].map(|how| {
            let (server, address) = Peer::serve(&folder, "drop.toml --rate 1000 --input-delay 9");
            let result = Peer::start(&folder, &format!("join {address} {how}")).result();
            assert_eq!(server.result()["hash"], result["hash"]);
            result["hash"].clone()
        });
    assert!(idle != scripted && scripted == again);
}

#[test]
fn another_scene_is_refused_by_name_and_the_server_goes_on() {
    let folder = Folder::new();
    folder.write("later.toml", DROP.replace("frame = 50", "frame = 51"));
    folder.write("moon.toml", DROP.replace("[world]", "[world]\ngravity = [0, -1.6, 0]"));
    folder.write("copy.toml", DROP.replace('\n', "\r\n"));
    let (mut server, address) = Peer::serve(&folder, "drop.toml --rate 1000 --seats 1");
    let join = |arguments| Peer::start(&folder, &format!("join {address} {arguments}"));
    join("--scene later.toml").fails(2, "the client has another level");
    assert!(server.until("refused")["cause"].as_str().unwrap().contains("another level"));
    join("--scene moon.toml").fails(2, "the client has other rules");
    join("--player 5").fails(2, "there is no ticket for player 5");
    assert_eq!(join("--scene copy.toml").result()["hash"], server.result()["hash"]);
}

#[test]
fn tickets_are_private_used_once_at_a_time_and_gone_at_the_end() {
    let folder = Folder::new();
    let keys = folder.0.path().join("keys");
    let arguments = "drop.toml --tickets keys --players 2 --seats 2 --spectators 0 --rate 1000";
    // A server that is killed leaves its tickets behind, and the next replaces them.
    drop(Peer::serve(&folder, arguments));
    folder.write("stale.ticket", folder.read("keys/player-1.ticket"));
    let (server, address) = Peer::serve(&folder, arguments);
    #[cfg(unix)]
    for (path, mode) in [(keys.clone(), 0o700), (keys.join("player-1.ticket"), 0o600)] {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, mode);
    }
    folder
        .refuses("serve drop.toml --tickets keys --listen 127.0.0.1:0", "another server is using");
    folder.refuses(&format!("serve drop.toml --listen {address}"), "cannot listen on");
    folder.refuses(&format!("join {address} --ticket stale.ticket --timeout 1"), "no answer in 1s");
    folder
        .refuses(&format!("join {address} --tickets keys --spectate"), "no ticket for a spectator");

    let mut first = Peer::start(&folder, &format!("join {address} --ticket keys/player-1.ticket"));
    first.until("joined");
    folder.refuses(
        &format!("join {address} --ticket keys/player-1.ticket"),
        "another client is using",
    );
    let mut second = Peer::start(&folder, &format!("join {address} --tickets keys"));
    assert_eq!(second.until("joined")["player"], 2);
    assert_eq!(first.result()["hash"], second.result()["hash"]);
    assert_eq!(server.result()["agreed"], json!([1, 2]));
    assert_eq!(keys.read_dir().unwrap().count(), 0);
}

#[test]
fn bad_arguments_are_refused_before_anything_is_sent() {
    let folder = Folder::new();
    // Held, so that the address is nobody else's.
    let socket = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let join = format!("join {}", socket.local_addr().unwrap());
    folder.write("hard.jsonl", r#"{"frame": 3, "kick": [33, 0, 0]}"#);
    folder.write("short.ticket", r#"{"ticket": "isostep-ticket-1:player:1:ab", "scene": "pile"}"#);
    for (arguments, message) in [
        ("serve drop.toml --listen 7447", "`7447` is not an address"),
        ("serve drop.toml --players 3 --seats 2", "--players is 3, but --seats only 2"),
        ("serve drop.toml --threads 0", "invalid --threads"),
        ("serve drop.toml --rate 0", "--rate"),
        ("serve none.toml", "none.toml"),
        ("join 127.0.0.1", "is not an address"),
        ("join 127.0.0.1:0", "the port is 0"),
        (&format!("{join} --script hard.jsonl"), "the kick at frame 3 is over 32 m/s"),
        (&format!("{join} --script drop.toml"), "--script: cannot use drop.toml"),
        (&format!("{join} --ticket drop.toml"), "not a file from `isostep serve`"),
        (&format!("{join} --ticket short.ticket"), "its key is not 64 hex digits"),
        (&format!("{join} --tickets none --timeout 1"), "there are no tickets in none"),
    ] {
        folder.refuses(arguments, message);
    }
    socket.set_nonblocking(true).unwrap();
    assert!(socket.recv(&mut [0; 8]).is_err());
}
