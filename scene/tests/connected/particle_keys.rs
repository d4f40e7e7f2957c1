//! The `cloth`, `rope`, `particles` and `link` tables.

use glam::DVec3;
use isostep::BodyId;
use isostep_scene::{Answer, Format, Scene, Simulation};

use crate::{assert_all_differ, assert_each_refused, assert_near, hash, particles, position, run};

const SHEET: &str =
    "[[cloth]]\norigin = [1, 2, 3]\nu = [3, 0, 0]\nv = [0, 0, 1]\nresolution = [4, 3]\n";

#[track_caller]
fn assert_at(simulation: &Simulation, set: u64, expected: &[[f64; 3]]) {
    let found = particles(simulation, set);
    let is_near = found.iter().zip(expected).all(|(at, &to)| at.abs_diff_eq(to.into(), 1e-5));
    assert!(is_near && found.len() == expected.len(), "{found:?}");
}

#[test]
fn a_sheet_has_the_places_mass_thickness_and_pins_that_it_is_given() {
    let text = format!("{SHEET}mass = 6\nthickness = 0.25\npinned = [0, 3]");
    let start = run(&text, 0).unwrap();
    let at = |index: u32| [1.0 + f64::from(index % 4), 2.0, 3.0 + 0.5 * f64::from(index / 4)];
    assert_at(&start, 1, &(0..12).map(at).collect::<Vec<_>>());
    let set = start.world().particle_set(BodyId::new(1)).unwrap();
    assert_eq!(
        (set.masses().nth(5).unwrap().to_f64(), set.radii().nth(5).unwrap().to_f64()),
        (0.5, 0.125)
    );
    for (index, now) in (0..).zip(particles(&run(&text, 20).unwrap(), 1)) {
        assert_eq!(now == at(index).into(), index == 0 || index == 3, "{index}");
    }
}

#[test]
fn meshes_ropes_and_loose_particles_lie_where_they_are_put() {
    let folder = tempfile::tempdir().unwrap();
    let obj = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n";
    std::fs::write(folder.path().join("square.obj"), obj).unwrap();
    let pose = "scale = 2, position = [0, 5, 0], rotation = [0, 0, 3, 3]";
    let corners = "[[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]]";
    let text = format!(
        "particles = [{{ points = {corners}, {pose} }}, {{ file = 'square.obj', {pose} }}]
         rope = [{{ points = {corners}, {pose} }}, {{ from = [0, 0, 0], to = [0, 1, 4], resolution = 3 }}]
         cloth = [
            {{ file = 'square.obj', {pose} }},
            {{ vertices = {corners}, triangles = [[0, 1, 2], [0, 2, 3]], {pose} }},
         ]"
    );
    let name = folder.path().join("a.toml");
    let scene = Scene::parse(name.to_str().unwrap(), &text, Format::Toml).unwrap();
    let simulation = Simulation::new(&scene).unwrap();
    let turned = [[0.0, 5.0, 0.0], [0.0, 7.0, 0.0], [-2.0, 7.0, 0.0], [-2.0, 5.0, 0.0]];
    for (id, links) in [(1, 5), (2, 5), (3, 3), (5, 0), (6, 0)] {
        assert_at(&simulation, id, &turned);
        assert_eq!(simulation.world().particle_set(BodyId::new(id)).unwrap().links().len(), links);
    }
    assert_at(&simulation, 4, &[[0.0; 3], [0.0, 0.5, 2.0], [0.0, 1.0, 4.0]]);
    assert_eq!(scene.files().len(), 1);
}

#[test]
fn loose_particles_take_their_own_velocities_and_pins() {
    let text = "[[particles]]\npoints = [[0, 0, 0], [0, 1, 0], [0, 2, 0]]\ngravity_scale = 0
        velocities = [[1, 0, 0], [2, 0, 0], [0, 0, 3]]\npinned = [1]";
    assert_at(&run(text, 30).unwrap(), 1, &[[0.5, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 2.0, 1.5]]);
}

#[test]
fn every_key_reaches_the_engine() {
    let keys = [
        "",
        "mass = 2",
        "thickness = 0.1",
        "pinned = [1]",
        "velocity = [1, 0, 0]",
        "compliance = 1",
        "compliance = 1\ndamping = 1",
        "shear_compliance = 1",
        "bend_compliance = 1",
        "linear_damping = 1",
        "gravity_scale = 2",
        "friction = 1",
        "layers = 2",
        "mask = 2",
        "group = 2",
        "self_collision = false",
        "wind = [0, 0, 0]",
        "wind = [0, 0, 0]\ndrag = 2",
        "queryable = true",
        "attach = [{ body = 1, particles = [0] }]",
        "attach = [{ body = 1, particles = [0, 1] }]",
        "attach = [{ body = 1, particles = [0], anchor = [0, 0, 0] }]",
        "attach = [{ body = 1, particles = [0], length = 1 }]",
        "attach = [{ body = 1, particles = [0], length = 1, slack = true }]",
        "attach = [{ body = 1, particles = [0], compliance = 1 }]",
        "attach = [{ body = 1, particles = [0], compliance = 1, damping = 1 }]",
        "[[link]]\na = [2, 0]\nb = [2, 11]",
        "[[link]]\na = [2, 0]\nb = [2, 11]\nlength = 1",
    ];
    assert_all_differ(&keys, |keys| hash(&format!("body = [{{ mass = 1 }}]\n{SHEET}{keys}"), 0));
}

#[test]
fn links_and_attachments_carry_weight() {
    let text = "world.sleep = false
        body = [{ mass = 3, position = [0, -2, 0] }]
        link = [{ a = [2, 0], b = [3, 0], compliance = 0.001, damping = 20 }]
        [[particles]]\npoints = [[0, 0, 0]]\npinned = [0]
        [[particles]]\npoints = [[0, -1, 0]]
        [[particles.attach]]\nparticles = [0]\nbody = 1\nanchor = [0, 0, 0]";
    let simulation = run(text, 240).unwrap();
    assert_near(particles(&simulation, 3)[0].y, -1.0 - 4.0 * 0.00981, 1e-3);
    assert_near(position(&simulation, 1).y, -2.0 - 4.0 * 0.00981, 3e-3);
}

#[test]
fn sets_follow_the_bodies_ids_and_their_order_has_no_effect() {
    let text =
        "particles = [{ points = [[9, 0, 0]] }]\nrope = [{ points = [[7, 0, 0], [8, 0, 0]] }]
        body = [{ mass = 1 }]\n";
    let scene = Scene::parse("a", &format!("{text}{SHEET}{SHEET}id = 4"), Format::Toml).unwrap();
    assert_eq!(scene.bodies()[0].id, 5);
    assert_eq!(scene.particle_sets().map(|set| set.id).collect::<Vec<_>>(), [6, 4, 7, 8]);

    let attached = "attach = [{ body = 1, particles = [0] }]\n";
    let low = format!("{SHEET}id = 2\npinned = [3, 8, 11]\n{attached}");
    let high = format!("{}id = 3\n{attached}", SHEET.replace("[1, 2, 3]", "[1.2, 2.1, 3]"));
    let body = "body = [{ id = 1, mass = 1, position = [1, 2, 3] }]\n";
    assert_eq!(hash(&format!("{body}{low}{high}"), 30), hash(&format!("{body}{high}{low}"), 30));
}

#[test]
fn json_gives_the_same_sets_as_toml() {
    let json = r#"{"cloth": [{"origin": [1, 2, 3], "u": [3, 0, 0], "v": [0, 0, 1],
        "resolution": [4.0, 3], "thickness": 2e-1, "pinned": [1.0]}]}"#;
    let parsed = |text, format| Scene::parse("a", text, format).unwrap();
    let toml = format!("{SHEET}thickness = 0.2\npinned = [1]");
    assert_eq!(parsed(&toml, Format::Toml), parsed(json, Format::Json));
}

#[test]
fn a_query_sees_a_set_that_asks_for_it_until_it_is_removed() {
    let text =
        "particles = [{ points = [[0, 0, 0]], radius = 0.5, pinned = [0], queryable = true }]
        query = [{ type = 'ray', origin = [0, 2, 0], direction = [0, -1, 0], max_distance = 9 }]
        command = [{ frame = 2, type = 'remove', body = 1 }]";
    let [Answer::Nearest(Some(hit))] = &run(text, 2).unwrap().answers().unwrap()[..] else {
        panic!()
    };
    assert_eq!(hit.shape.body(), BodyId::new(1));
    assert!(DVec3::from(hit.point.to_f64()).abs_diff_eq(DVec3::Y / 2.0, 1e-4), "{hit:?}");
    let later = run(text, 3).unwrap();
    assert!(later.world().particle_set_ids().is_empty());
    assert_eq!(later.answers().unwrap(), [Answer::Nearest(None)]);
}

#[test]
fn a_mistake_is_traced_to_its_line() {
    let text = format!(
        "body = [{{ mass = 1 }}]\n{SHEET}mass = 2\n[[cloth.attach]]\nparticles = [0]\nbody = 1\n\
         [[rope]]\nfrom = [0, 5, 0]\nto = [1, 5, 0]\nresolution = 5\n\
         [[particles]]\npoints = [[0, 9, 0]]\nradius = 0.1\n\
         [[link]]\na = [2, 1]\nb = [3, 4]\n\
         [[command]]\nframe = 1\ntype = 'remove'\nbody = 4"
    );
    let joint = "[[joint]]\ntype = 'ball'\na = 1\nb = 2\n[[link]]";
    #[rustfmt::skip]
    assert_each_refused(&text, &[
        ("u = [3, 0, 0]\n", "", 2, "cloth[0]", "`u` is missing"),
        ("u = [3, 0, 0]", "u = [0, 0, 0]", 4, "cloth[0].u", "spacing"),
        ("v = [0, 0, 1]", "v = [1, 0, 0]", 5, "cloth[0].v", "right angles"),
        ("[4, 3]", "[4, 1]", 6, "cloth[0].resolution[1]", "from 2 to"),
        ("[4, 3]", "[100000, 100000]", 6, "cloth[0].resolution", "in all"),
        ("mass = 2", "mass = 0", 7, "cloth[0].mass", ""),
        ("mass = 2", "id = 0", 7, "cloth[0].id", "from 1 to"),
        ("mass = 2", "thickness = -1", 7, "cloth[0].thickness", "radius, which must"),
        ("mass = 2", "thicknes = 1", 7, "cloth[0].thicknes", "`thickness`"),
        ("mass = 2", "pinned = [0, 12]", 7, "cloth[0].pinned[1]", "no particle 12"),
        ("mass = 2", "compliance = -1", 7, "cloth[0].compliance", ""),
        ("mass = 2", "drag = 1", 7, "cloth[0].drag", "without `wind`"),
        ("mass = 2", "scale = 2", 7, "cloth[0].scale", "together with `origin`"),
        ("mass = 2", "file = 'a.obj'", 3, "cloth[0].origin", "together with `file`"),
        ("particles = [0]", "particles = [12]", 9, "cloth[0].attach[0].particles[0]", "no particle"),
        ("body = 1", "body = 3", 10, "cloth[0].attach[0].body", "3 is a set of particles"),
        ("body = 1", "body = 1\nlength = -1", 11, "cloth[0].attach[0].length", ""),
        ("to = [1, 5, 0]", "to = [1e300, 5, 0]", 11, "rope[0]", "its points"),
        ("resolution = 5", "resolution = 4000000000", 14, "rope[0].resolution", "from 2 to"),
        ("[[0, 9, 0]]", "[[0, 9, 0], [1e300, 0, 0]]", 16, "particles[0].points[1]", ""),
        ("radius = 0.1", "radius = 0", 17, "particles[0].radius", ""),
        ("radius = 0.1", "rotation = [0, 0, 0, 0]", 17, "particles[0].rotation", "length 0"),
        ("radius = 0.1", "velocities = []", 17, "particles[0].velocities", "expected 1"),
        ("radius = 0.1", "velocities = [[1e9, 0, 0]]", 17, "particles[0].velocities[0]", ""),
        ("a = [2, 1]", "a = 2", 19, "link[0].a", "a set's id and a particle's index"),
        ("a = [2, 1]", "a = [1, 1]", 19, "link[0].a", "no set of particles with id 1"),
        ("b = [3, 4]", "b = [3, 5]", 20, "link[0].b", "no particle 5"),
        ("b = [3, 4]", "b = [2, 1]", 20, "link[0].b", "two different particles"),
        ("[[link]]", joint, 21, "joint[0].b", "2 is a set of particles"),
        ("'remove'", "'force'\nvalue = [1, 0, 0]", 25, "command[0].body", "4 is a set of particles"),
    ]);
}
