//! Bad input ends with status 2 and a message that names the cause.

use crate::{DROP, Folder};

#[test]
fn a_mistake_in_a_file_is_reported_with_its_line_and_place() {
    let folder = Folder::new();
    folder.write("key.toml", DROP.replace("radius", "radios"));
    folder.write("value.toml", DROP.replace("radius = 0.5", "radius = -0.5"));
    folder.write("rule.json", "{\"world\":\n{\"substeps\": 0}}");
    for command in ["run", "verify", "graph"] {
        folder.refuses(
            &format!("{command} key.toml"),
            "key.toml:7: body[0].shape[0].radios: unknown",
        );
        folder.refuses(&format!("{command} value.toml"), "value.toml:7: body[0].shape[0].radius: ");
        folder.refuses(&format!("{command} rule.json"), "rule.json:2: world.substeps: ");
    }
}

#[test]
fn a_bad_argument_is_named() {
    let folder = Folder::new();
    for (arguments, message) in [
        ("run pyramid", "the nearest is `pyramids`"),
        ("run absent.toml", "absent.toml: cannot read the file"),
        ("run drop.txt", ".toml or .json"),
        ("run drop.toml --size 5", "--size"),
        ("run pile --size 0", "size must be from 1"),
        ("run drop.toml --frames -1", "--frames"),
        ("run drop.toml --threads 0", "--threads"),
        ("run drop.toml --threads 100000", "--threads"),
        ("run drop.toml --states a --every 0", "--every"),
        ("run drop.toml --states absent/a", "--states: cannot write absent/a"),
        ("run drop.toml --states .", "--states: cannot write ."),
        ("run drop.toml --states ./drop.toml", "overwrite the scene"),
        ("run drop.toml --broad-phase grid", "sweep-and-prune"),
        ("verify drop.toml --threads 2", "nothing to compare"),
        ("verify drop.toml --threads 1,0", "--threads"),
    ] {
        folder.refuses(arguments, message);
    }
    assert_eq!(folder.read("drop.toml"), DROP);
}

#[test]
fn a_file_that_the_scene_reads_is_named_when_bad_and_is_never_overwritten() {
    let folder = Folder::new();
    let triangle = "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n";
    folder
        .write("a.toml", "[[body]]\nkind = 'static'\nshape = [{ type = 'mesh', file = 'a.obj' }]");
    folder.write("a.obj", triangle.replace("2 3", "2 4"));
    folder.refuses("run a.toml", "a.toml:3: body[0].shape[0].file: a.obj:4: there is no vertex 4");
    folder.write("a.obj", triangle);
    folder.refuses("run a.toml --states a.obj", "overwrite a file that the scene reads");
    assert_eq!(folder.read("a.obj"), triangle);
}

#[test]
fn a_bad_query_is_refused_before_the_first_step() {
    let folder = Folder::new();
    let ray =
        "[[query]]\ntype = 'ray'\norigin = [0, 1, 0]\ndirection = [0, 0, 0]\nmax_distance = 1";
    folder.write("a.toml", ray);
    folder.refuses("run a.toml --states -", "a.toml:4: query[0].direction: ");
}
