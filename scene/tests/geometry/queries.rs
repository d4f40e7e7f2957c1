//! The `query` table.

use isostep_scene::{Answer, Error};

use crate::{assert_refused, hit, simulation};

/// Down the y axis: a sensor at 8, a body of two balls at 4, and a floor whose top is at 0.
const BODIES: &str = "
[[body]]
kind = 'static'
shape = [{ type = 'box', half_extents = [9, 1, 9], position = [0, -1, 0] }]
[[body]]
position = [0, 4, 0]
shape = [
    { type = 'sphere', radius = 1, layers = 2, group = 7 },
    { type = 'sphere', radius = 0.5, layers = 2, group = 7 },
]
[[body]]
kind = 'static'
shape = [{ type = 'sphere', radius = 1, position = [0, 8, 0], sensor = true }]
";

const DOWN: &str = "origin = [0, 10, 0], direction = [0, -3, 0], max_distance = 20";

fn ask(form: &str, keys: &str) -> Result<Answer, Error> {
    let simulation = simulation(&format!("query = [{{ type = '{form}', {keys} }}]{BODIES}"))?;
    Ok(simulation.answers().unwrap().remove(0))
}

#[test]
fn rays_casts_and_closest_points_give_the_nearest_hit_that_passes_the_filter() {
    let bar = "type = 'capsule', half_height = 2, radius = 0.25, rotation = [1, 0, 0, 1]";
    for (form, keys, expected) in [
        ("ray", DOWN.to_owned(), Some((2, 5.0))),
        ("ray", DOWN.replace("20", "4.9"), None),
        ("ray", format!("{DOWN}, sensors = true"), Some((3, 1.0))),
        ("ray", format!("{DOWN}, mask = 1"), Some((1, 10.0))),
        ("ray", format!("{DOWN}, group = 7"), Some((1, 10.0))),
        ("ray", format!("{DOWN}, ignore = 2"), Some((1, 10.0))),
        ("cast", format!("{DOWN}, shape = {{ {bar} }}"), Some((2, 4.75))),
        ("cast", format!("{DOWN}, shape = {{ {bar}, position = [3, 0, 0] }}"), Some((1, 9.75))),
        ("closest", "position = [3, 4, 0], max_distance = 5".to_owned(), Some((2, 2.0))),
        ("closest", "position = [3, 4, 0], max_distance = 1".to_owned(), None),
    ] {
        assert_eq!(hit(&ask(form, &keys).unwrap()), expected, "{form} {keys}");
    }
}

#[test]
fn overlaps_and_points_name_each_body_once() {
    let post = "position = [0, 4, 0], shape = { type = 'cylinder', half_height = 5, radius = 1 }";
    for (form, keys, expected) in [
        ("overlap", post, &[1, 2][..]),
        ("overlap", &format!("{post}, sensors = true"), &[1, 2, 3]),
        ("point", "position = [0, 4, 0]", &[2]),
        ("point", "position = [0, 8, 0]", &[]),
    ] {
        let Answer::Bodies(bodies) = ask(form, keys).unwrap() else { panic!() };
        assert_eq!(Vec::from_iter(bodies.iter().map(|id| id.get())), expected, "{form} {keys}");
    }
}

#[test]
fn a_bad_query_is_refused_before_any_step() {
    let ball = |keys| format!("position = [0, 0, 0], shape = {{ type = 'sphere', {keys} }}");
    let field = "{ type = 'heightfield', heights = [[0, 0], [0, 0]], cell_size = 1 }";
    for (form, keys, key, cause) in [
        ("sweep", DOWN.to_owned(), ".type", "not one of"),
        ("ray", DOWN.replace("-3", "0"), ".direction", "zero"),
        ("ray", DOWN.replace("20", "-1"), ".max_distance", "must be"),
        ("ray", DOWN.replace("10", "1e300"), ".origin", "must be"),
        ("ray", format!("{DOWN}, position = [0, 0, 0]"), ".position", "unknown key"),
        ("ray", format!("{DOWN}, ignore = 4"), ".ignore", "no body with id 4"),
        ("cast", DOWN.to_owned(), "", "`shape` is missing"),
        ("cast", format!("{DOWN}, shape = {field}"), ".shape.type", ""),
        ("overlap", ball("radius = 0"), ".shape.radius", "must be"),
        ("overlap", ball("radius = 1, position = [1e9, 0, 0]"), ".shape.position", "must be"),
        ("overlap", ball("radius = 1, mask = 1"), ".shape.mask", "belongs to the query"),
    ] {
        let error = assert_refused(ask(form, &keys), Some(1), cause);
        assert_eq!(error.place().unwrap(), format!("query[0]{key}"), "{error}");
    }
}

#[test]
fn a_long_list_of_queries_keeps_its_order_and_its_shapes() {
    let cast = |i| {
        let path = DOWN.replace(", d", "\nd").replace(", m", "\nm");
        let radius = f64::from(i) / 1000.0;
        format!(
            "[[query]]\ntype = 'cast'\n{path}\n[query.shape]\ntype = 'sphere'\nradius = {radius}\n"
        )
    };
    let text = BODIES.to_owned() + &(1..=1000).map(cast).collect::<String>();
    let answers = simulation(&text).unwrap().answers().unwrap();
    let expected = (1..=1000).map(|i| Some((2, f64::from(5000 - i) / 1000.0)));
    assert!(answers.iter().map(hit).eq(expected));
}
