//! The built-in scenes have the bodies that their published figures were measured on.

use isostep::JointKind;
use isostep_scene::{Body, Builtin, Geometry, Kind, Scene};

/// The first two draws of the jitter: the states 1015568748 and 1586005467, worked out apart.
const UX: f64 = 15496.0 / 32768.0 - 1.0;
const UZ: f64 = 24200.0 / 32768.0 - 1.0;

fn moving(scene: &Scene) -> usize {
    scene.bodies().iter().filter(|body| body.kind != Kind::Static).count()
}

/// How large a scene is, in the unit that the catalogue gives.
fn size_of(builtin: &Builtin, size: Option<usize>) -> usize {
    let scene = Scene::builtin(builtin.name(), size).unwrap();
    let particles: usize = scene.particle_sets().map(|set| set.count() as usize).sum();
    match builtin.unit() {
        "characters" => scene.characters().len(),
        "agents" => scene.agents().len(),
        "particles" => particles,
        "a side" => particles.isqrt(),
        _ => moving(&scene),
    }
}

fn half_extents(body: &Body) -> [f64; 3] {
    match body.shapes[0].geometry {
        Geometry::Box { half_extents } => half_extents,
        ref other => panic!("{other:?} is not a box"),
    }
}

#[test]
fn every_scene_has_the_size_and_length_that_the_catalogue_gives() {
    for builtin in Builtin::all() {
        let scene = Scene::builtin(builtin.name(), None).unwrap();
        assert_eq!(size_of(builtin, None), builtin.size(), "{}", builtin.name());
        assert_eq!(scene.frames(), builtin.frames());
        assert!(scene.bodies().iter().zip(1..).all(|(body, id)| body.id == id));
    }
}

#[test]
fn size_gives_about_that_many_bodies_or_particles() {
    for builtin in Builtin::all() {
        let (least, sizes) = match builtin.unit() {
            "particles" => (1, [500, 12_345, 30_000]),
            "a side" => (2, [3, 500, 1414]),
            _ => (1, [500, 1234, 30_000]),
        };
        assert!(size_of(builtin, Some(least)) >= least);
        for size in sizes {
            let made = size_of(builtin, Some(size));
            assert!(made.abs_diff(size) <= size / 20, "{}: {made} for {size}", builtin.name());
        }
    }
}

#[test]
fn bodies_start_over_the_ground_at_any_size() {
    for name in ["crowd", "melee", "pile", "pyramids"] {
        for size in [1, 7, 300, 250_000] {
            let scene = Scene::builtin(name, Some(size)).unwrap();
            let [x, _, z] = half_extents(&scene.bodies()[0]);
            let over = |body: &Body| body.position[0].abs() < x && body.position[2].abs() < z;
            assert!(scene.bodies().iter().all(over), "{name} at {size}");
        }
    }
}

#[test]
fn crowds_differ_only_in_width() {
    for (name, size, width) in
        [("crowd", None, 100), ("crowd100k", None, 1000), ("crowd", Some(400), 4)]
    {
        let scene = Scene::builtin(name, size).unwrap();
        let (bodies, w) = (scene.bodies(), width as f64);
        assert_eq!(half_extents(&bodies[0]), [100.0, 1.0, w / 2.0 + 50.0]);
        assert_eq!(bodies[1].position, [-1.0 + 0.1 * UX, 0.9, -(w - 1.0) / 2.0 - 0.25 + 0.1 * UZ]);
        assert_eq!((bodies[1].velocity, bodies[1].steer), ([1.4, 0.0, 0.0], Some([1.4, 0.0])));
        let last = &bodies[100 * width];
        assert!((last.position[0] - 50.0).abs() <= 0.1);
        assert_eq!((last.steer, last.lock_rotation), (Some([-1.4, 0.0]), [true; 3]));
    }
}

#[test]
fn melee_is_400_by_250_with_four_headings() {
    let scene = Scene::builtin("melee", None).unwrap();
    let at = |i: usize, k: usize| &scene.bodies()[1 + 250 * i + k];
    assert_eq!(half_extents(&scene.bodies()[0]), [200.0, 1.0, 200.0]);
    assert_eq!(at(0, 0).position, [0.62 * -199.5 + 0.01 * UX, 0.9, 0.62 * -124.5 + 0.01 * UZ]);
    let headings = [at(0, 0), at(1, 0), at(0, 1), at(1, 1)].map(|body| body.steer.unwrap());
    assert_eq!(headings, [[1.4, 0.0], [0.0, 1.4], [-1.4, 0.0], [0.0, -1.4]]);
}

#[test]
fn pile_has_sixteen_layers_in_a_pit_of_thirty_metres() {
    let scene = Scene::builtin("pile", None).unwrap();
    let bodies = scene.bodies();
    let fixed: Vec<_> =
        bodies[..5].iter().map(|body| (body.position, half_extents(body))).collect();
    let expected = [
        ([0.0, -1.0, 0.0], [17.0, 1.0, 17.0]),
        ([-16.0, 15.0, 0.0], [1.0, 15.0, 17.0]),
        ([0.0, 15.0, -16.0], [17.0, 15.0, 1.0]),
        ([16.0, 15.0, 0.0], [1.0, 15.0, 17.0]),
        ([0.0, 15.0, 16.0], [17.0, 15.0, 1.0]),
    ];
    assert_eq!(fixed, expected);
    let corner = -12.0 * 1.15 - 0.25;
    assert_eq!(bodies[5].position, [corner + 0.05 * UX, 1.0, corner + 0.05 * UZ]);
    assert_eq!(bodies[5].shapes[0].geometry, Geometry::Sphere { radius: 0.5 });
    assert_eq!(half_extents(&bodies[6]), [0.4; 3]);
    assert_eq!(bodies[7].shapes[0].geometry, Geometry::Capsule { half_height: 0.2, radius: 0.3 });
    assert_eq!(bodies[10_004].position[1], 1.0 + 1.15 * 15.0);
}

#[test]
fn pyramids_stand_in_ten_columns_of_twenty() {
    let scene = Scene::builtin("pyramids", None).unwrap();
    let bodies = scene.bodies();
    assert_eq!(half_extents(&bodies[0]), [70.0, 1.0, 50.0]);
    assert_eq!(bodies[1].position, [-58.5, 0.5, -38.0]);
    assert_eq!(bodies[56].position, [-58.5, 0.5, -34.0]);
    assert_eq!(bodies[11_000].position, [54.0, 9.5, 38.0]);
}

#[test]
fn chains_are_five_hundred_rows_of_twenty_links_on_ball_joints() {
    let scene = Scene::builtin("chains", None).unwrap();
    let half = std::f64::consts::FRAC_1_SQRT_2;
    assert_eq!((scene.bodies().len(), scene.joints().len()), (10_500, 10_000));
    for (c, (bodies, joints)) in
        scene.bodies().chunks(21).zip(scene.joints().chunks(20)).enumerate()
    {
        let z = c as f64 - 249.5;
        assert_eq!((bodies[0].kind, bodies[0].position), (Kind::Static, [0.0, 12.0, z]));
        assert!(bodies[0].shapes.is_empty());
        for (i, (link, joint)) in bodies[1..].iter().zip(joints).enumerate() {
            assert_eq!(link.position, [0.25 + 0.5 * i as f64, 12.0, z]);
            assert_eq!(link.rotation, [0.0, 0.0, -half, half]);
            assert_eq!(
                link.shapes[0].geometry,
                Geometry::Capsule { half_height: 0.15, radius: 0.1 }
            );
            assert_eq!((joint.kind, joint.bodies), (JointKind::Ball, [bodies[i].id, link.id]));
            let end = if i == 0 { 0.0 } else { 0.25 };
            assert_eq!(joint.anchors, [Some([0.0, end, 0.0]), Some([0.0, -0.25, 0.0])]);
        }
    }
}

#[test]
fn terrain_has_a_hundred_by_fifty_bodies_over_a_field_of_sines() {
    let scene = Scene::builtin("terrain", None).unwrap();
    let bodies = scene.bodies();
    let Geometry::HeightField { grid, cell_size } = &bodies[0].shapes[0].geometry else { panic!() };
    assert_eq!((bodies[0].position, *cell_size), ([-127.5, 0.0, -127.5], [1.0; 2]));
    assert_eq!((grid.columns, grid.heights.len()), (256, 256 * 256));
    let wave = |index: usize| (std::f64::consts::TAU * index as f64 / 32.0).sin();
    for (at, height) in grid.heights.iter().enumerate() {
        assert!((height.unwrap() - 2.0 * wave(at % 256) * wave(at / 256)).abs() < 1e-8, "{at}");
    }
    assert_eq!(bodies[1].position, [-99.0 + 0.25 * UX, 4.0, -98.0 + 0.25 * UZ]);
    for (index, body) in bodies[1..].iter().enumerate() {
        let (i, k, [x, _, z]) = (index / 50, index % 50, body.position);
        assert!((x + 99.0 - 2.0 * i as f64).abs().max((z + 98.0 - 4.0 * k as f64).abs()) <= 0.25);
        let half = std::f64::consts::FRAC_1_SQRT_2;
        let expected = match (i + k) % 2 {
            0 => (Geometry::Sphere { radius: 0.5 }, [0.0, 0.0, 0.0, 1.0]),
            _ => (Geometry::Capsule { half_height: 0.4, radius: 0.3 }, [0.0, 0.0, -half, half]),
        };
        assert_eq!((body.shapes[0].geometry.clone(), body.rotation), expected);
    }
}

#[test]
fn a_wrong_name_or_size_is_refused() {
    let error = Scene::builtin("pyramid", None).unwrap_err();
    assert!(error.cause().contains("`pyramids`"), "{error}");
    for size in [0, Builtin::MAX_SIZE + 1, usize::MAX] {
        let error = Scene::builtin("pile", Some(size)).unwrap_err();
        assert!(error.cause().contains("size must be from 1 to"), "{error}");
    }
    for side in [1, 1415] {
        let error = Scene::builtin("cloth", Some(side)).unwrap_err();
        assert!(error.cause().contains("from 2 to 1414 a side"), "{error}");
    }
}
