//! OBJ and STL.

use glam::{DQuat, DVec3};
use isostep::math::Random;
use isostep_scene::import::Model;

use crate::measure::{area, is_closed, triangles, volume};
use crate::{CUBE, assert_refused, resaved};

fn obj(text: &str) -> Model {
    Model::parse("a.obj", text).unwrap()
}

fn text_stl(model: &Model) -> String {
    let facet = |corners: [DVec3; 3]| {
        let corners = corners.map(|at| format!("vertex {:e} {} {:.3}\n", at.x, at.y, at.z));
        format!("facet normal nan 0 0\nouter loop\n{}endloop\nendfacet\n", corners.concat())
    };
    format!("solid a cube\n{}endsolid a cube\n", triangles(model).map(facet).collect::<String>())
}

fn binary_stl(title: &str, model: &Model) -> Vec<u8> {
    let mut bytes = format!("{title:80}").into_bytes();
    bytes.extend((model.triangles.len() as u32).to_le_bytes());
    for [a, b, c] in triangles(model) {
        let numbers = [DVec3::ZERO, a, b, c].into_iter().flat_map(|vector| vector.to_array());
        bytes.extend(numbers.flat_map(|number| (number as f32).to_le_bytes()).chain([0, 0]));
    }
    bytes
}

/// A solid of height 1 on `outline`, whose two ends are one face each.
fn prism(outline: &[[f64; 2]], rotation: DQuat) -> Model {
    let (mut text, n) = (String::new(), outline.len());
    for z in [0.0, 1.0] {
        for &[x, y] in outline {
            let at = rotation * DVec3::new(x, y, z);
            text += &format!("v {} {} {}\n", at.x, at.y, at.z);
        }
    }
    let face = |corners: Vec<usize>| {
        format!("f {}\n", corners.iter().map(|i| format!("{} ", i + 1)).collect::<String>())
    };
    text += &(face((0..n).rev().collect()) + &face((n..2 * n).collect()));
    text.extend((0..n).map(|i| face(vec![i, (i + 1) % n, n + (i + 1) % n, n + i])));
    obj(&text)
}

/// Triangles that overlap or stray outside the outline would add to the area.
#[track_caller]
fn assert_prism_is_right(outline: &[[f64; 2]], rotation: DQuat) -> Model {
    let sides = || outline.iter().zip(outline.iter().cycle().skip(1));
    let end: f64 = sides().map(|(a, b)| (a[0] * b[1] - a[1] * b[0]) / 2.0).sum();
    let around: f64 = sides().map(|(a, b)| (a[0] - b[0]).hypot(a[1] - b[1])).sum();
    let model = prism(outline, rotation);
    assert!((volume(&model) - end).abs() < 1e-9, "{outline:?}");
    assert!((area(&model) - 2.0 * end - around).abs() < 1e-9, "{outline:?}");
    model
}

#[test]
fn an_obj_reads_the_same_however_it_was_saved_or_spelt() {
    let cube = obj(CUBE);
    assert!(is_closed(&cube) && (volume(&cube) - 1.0).abs() < 1e-12);
    let respelt = [
        CUBE.replace("v 1 1 1", "v +1. 10e-001 .1E+1 0.5 0.5 0.5"),
        CUBE.replace("f 5 6 7 8", "g a b\nusemtl c\nvt 0 0\nf -4/1 -3//1 -2/1/1 -1//\nl 1 2"),
        CUBE.replace("f 5 6 7 8", "f 5 6 \\\n 7\\\n8"),
        CUBE.replace("v 0 1 1\nf 4 3 2 1\nf 5 6 7 8", "f 4 3 2 1\nf 5 6 7 8\nv 0 1 1"),
    ];
    for (index, bytes) in resaved(CUBE).into_iter().chain(respelt.map(Vec::from)).enumerate() {
        assert_eq!(Model::parse("a b.OBJ", bytes).as_ref(), Ok(&cube), "variant {index}");
    }
    assert_eq!(obj("v 12345.678901 0 0").vertices, [[12_345.678_901, 0.0, 0.0]]);
}

#[test]
fn a_bad_line_of_an_obj_is_named() {
    for (from, to, line, cause) in [
        ("v 1 1 0", "v 1 1", 3, "this one has 2"),
        ("v 1 1 0", "v 1 0,5 0", 3, "with a point"),
        ("v 1 1 0", "v 1 nan 0", 3, "not finite"),
        ("v 1 1 0", "v 1 1 0 v 0 1 0", 3, "`v` is not a number"),
        ("v 1 1 0", "v1 1 0", 3, "`v1` is not an OBJ statement"),
        ("f 5 6 7 8", "f 5 6", 10, "at least 3 corners"),
        ("f 5 6 7 8", "f 5 6 0", 10, "counted from 1"),
        ("f 5 6 7 8", "f 5 6 9", 10, "no vertex 9"),
        ("f 5 6 7 8", "f 5 6 -9", 10, "no vertex -9"),
        ("f 5 6 7 8", "f 5 6 99999999999", 10, "not a vertex number"),
        ("f 5 6 7 8", "f 5 6 7.5", 10, "not a vertex number"),
        ("f 5 6 7 8", "surf 0 1 0 1 5 6 7 8", 10, "curved"),
        ("f 5 6 7 8", "v 0.5 3 1\nf 5 6 8 9 7", 11, "crosses itself"),
    ] {
        assert_refused(Model::parse("a.obj", CUBE.replace(from, to)), Some(line), cause);
    }
    assert_refused(Model::parse("a.obj", "# nothing"), None, "no vertices");
    assert_refused(Model::parse("a.obj", *b"L\x01\x03\0\0\0"), None, "not UTF-8 or UTF-16");
    assert_refused(Model::parse("a.ply", CUBE), None, ".obj or .stl");
}

#[test]
fn concave_faces_are_covered_exactly_from_any_first_corner_and_stay_closed() {
    let outlines: [&[[i32; 2]]; 4] = [
        &[[0, 0], [2, 1], [4, 0], [2, 4]],
        &[[0, 0], [1, 0], [2, 0], [0, 2]],
        &[[0, 0], [1, 0], [2, 0], [3, 0], [3, 3], [2, 3], [2, 2], [1, 2], [1, 1], [0, 1]],
        &[[0, 0], [5, 0], [5, 3], [4, 3], [4, 1], [3, 1], [3, 3], [2, 3], [2, 1], [0, 1]],
    ];
    for outline in outlines {
        let mut outline: Vec<_> = outline.iter().map(|at| at.map(f64::from)).collect();
        for turn in 0..outline.len() {
            outline.rotate_left(1);
            let rotation = DQuat::from_scaled_axis(DVec3::new(0.7, 0.3, 0.5) * turn as f64);
            let model = assert_prism_is_right(&outline, rotation);
            assert!(is_closed(&model), "{outline:?}");
            assert!(triangles(&model).all(|[a, b, c]| (b - a).cross(c - a).length() > 0.1));
        }
    }
}

#[test]
fn random_stars_and_faces_with_a_slit_to_a_hole_are_covered_exactly() {
    let mut random = Random::new(1);
    for count in (5..60).chain([5000]) {
        let corner = |i| {
            let (sin, cos) = (std::f64::consts::TAU * f64::from(i) / f64::from(count)).sin_cos();
            let radius = f64::from(1 + random.below(8));
            [radius * cos, radius * sin]
        };
        let outline: Vec<_> = (0..count).map(corner).collect();
        assert!(is_closed(&assert_prism_is_right(&outline, DQuat::from_rotation_x(count.into()))));
    }
    let frame = [[0, 0], [3, 0], [3, 3], [0, 3], [0, 0], [1, 1], [1, 2], [2, 2], [2, 1], [1, 1]];
    assert_prism_is_right(&frame.map(|at| at.map(f64::from)), DQuat::IDENTITY);
}

#[test]
fn tangled_faces_give_sound_triangles_or_name_their_line() {
    let (mut random, mut refused) = (Random::new(2), 0);
    let lattice: String = (0..16).map(|at| format!("v {} {} 0\n", at % 4, at / 4)).collect();
    for _ in 0..3000 {
        let count = 4 + random.below(6);
        let ring: Vec<_> = (0..count).map(|_| random.below(16)).collect();
        let face: String = ring.iter().map(|index| format!(" {}", index + 1)).collect();
        match Model::parse("a.obj", format!("{lattice}f{face}")) {
            Ok(model) => assert!(model.triangles.as_flattened().iter().all(|i| ring.contains(i))),
            error => {
                assert_refused(error, Some(17), "crosses itself");
                refused += 1;
            }
        }
    }
    assert!((500..2500).contains(&refused), "{refused}");
}

#[test]
fn a_mirror_keeps_the_outside_outside() {
    for scale in [[2.0, 3.0, 4.0], [-2.0, 3.0, 4.0], [-2.0, -3.0, 4.0], [-2.0, -3.0, -4.0]] {
        assert!((volume(&obj(CUBE).scaled(scale)) - 24.0).abs() < 1e-12, "{scale:?}");
    }
}

#[test]
fn an_stl_reads_the_same_as_text_or_binary_however_it_was_saved() {
    let (cube, text) = (obj(CUBE), text_stl(&obj(CUBE)));
    let expected = Model::parse("a.stl", text.clone()).unwrap();
    assert!(triangles(&expected).eq(triangles(&cube)) && expected.vertices.len() == 8);
    let mut variants = resaved(&text);
    variants.extend(["", "solid a cube\n", "\0\0"].map(|title| binary_stl(title, &cube)));
    variants.push([binary_stl("solid", &cube), b"\r\n".to_vec()].concat());
    variants.push(text.replacen("endfacet\n", "endfacet\nendsolid\nsolid\n", 1).into());
    variants.push(text.replacen("0.000", "-0", 1).into());
    for (index, bytes) in variants.into_iter().enumerate() {
        assert_eq!(Model::parse("a.STL", bytes).as_ref(), Ok(&expected), "variant {index}");
    }
}

#[test]
fn an_stl_that_is_cut_short_anywhere_is_refused() {
    let (text, binary) = (text_stl(&obj(CUBE)), binary_stl("solid", &obj(CUBE)));
    for whole in [text.trim_end_matches(" a cube\n").as_bytes(), &binary] {
        for length in 0..whole.len() {
            assert!(Model::parse("a.stl", &whole[..length]).is_err(), "{length} bytes");
        }
    }
    assert_refused(Model::parse("a.stl", &binary[..400]), None, "claims 12 triangles but holds 6");
}

#[test]
fn a_fault_in_an_stl_is_placed() {
    let (text, binary) = (text_stl(&obj(CUBE)), binary_stl("", &obj(CUBE)));
    for (from, to, line, cause) in [
        ("endloop", "vertex 1 1 1", 7, "expected `endloop`"),
        ("outer loop\nvertex", "outer loop\n#", 7, "expected `vertex`"),
        ("0.000", "1e999", 4, "not finite"),
        ("0.000", "0 0", 4, "has more"),
        ("endsolid a cube", "", 85, "cut short"),
    ] {
        assert_refused(Model::parse("a.stl", text.replacen(from, to, 1)), Some(line), cause);
    }
    let patched = |at: usize| {
        let mut bytes = binary.clone();
        bytes[at..at + 4].fill(0xff);
        Model::parse("a.stl", bytes)
    };
    assert_refused(patched(80), None, "claims 4294967295 triangles");
    assert_refused(patched(84 + 50 + 12), None, "triangle 1, at byte 134, is not finite");
}
