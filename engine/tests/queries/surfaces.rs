//! Rays where triangles meet, and where there are none.

use crate::support::*;

const SIDE: u32 = 9;
const CELL: [f64; 2] = [0.75, 1.25];

fn vertex(sample: u32) -> DVec3 {
    let (i, k) = (f64::from(sample % SIDE), f64::from(sample / SIDE));
    DVec3::new(i * CELL[0], 0.3 * i - 0.17 * k + 0.2 * (i * k).sin(), k * CELL[1])
}

fn triangles() -> impl Iterator<Item = [u32; 3]> {
    let cells = (0..SIDE * (SIDE - 1)).filter(|sample| sample % SIDE < SIDE - 1);
    cells.flat_map(|at| [[at, at + SIDE, at + 1], [at + 1, at + SIDE, at + SIDE + 1]])
}

#[test]
fn vertical_rays_hit_every_vertex_edge_and_diagonal() {
    let vertices = || (0..SIDE * SIDE).map(vertex);
    let field = HeightField::new(SIDE as usize, vertices().map(|at| at.y), CELL).unwrap();
    let mesh = Mesh::new(vertices().map(|at| at.to_array()), triangles()).unwrap();
    for def in [ShapeDef::height_field(&field), ShapeDef::mesh(&mesh)] {
        for place in [DVec3::ZERO, DVec3::new(-7e9, 123.0, 1e4)] {
            let world = alone(place.to_array(), def.clone());
            for [a, b, c] in triangles().map(|corners| corners.map(vertex)) {
                for target in [a, b, c, a.midpoint(b), b.midpoint(c), c.midpoint(a)] {
                    for (up, height) in [(DVec3::Y, 10.0), (DVec3::NEG_Y, 3.0), (DVec3::Y, 1e6)] {
                        let hit = world.hit(&ray(place + target + up * height, -up, ENDLESS));
                        assert_near(hit.distance.to_f64(), height, 1e-5);
                        assert!(normal(&hit).dot(up) > 0.5, "{hit:?}");
                    }
                }
            }
            assert_eq!(
                world.hits(&ray(place + DVec3::new(-2e-6, 9.0, 1.0), DVec3::NEG_Y, 20.0)),
                []
            );
        }
    }
}

#[test]
fn a_hit_on_a_mesh_names_the_triangle() {
    let mesh = Mesh::new((0..SIDE * SIDE).map(|at| vertex(at).to_array()), triangles()).unwrap();
    let world = alone([0, 0, 0], ShapeDef::mesh(&mesh));
    for (part, corners) in (0..).zip(triangles()) {
        let above = corners.map(vertex).iter().sum::<DVec3>() / 3.0 + DVec3::Y * 0.01;
        assert_eq!(world.hit(&ray(above, DVec3::NEG_Y, 1.0)).part, part);
        assert_eq!(world.hit(&Query::closest(above.to_array(), 1)).part, part);
    }
}

#[test]
fn rays_and_casts_fall_through_a_hole() {
    let heights = (0..25).map(|sample| (sample != 12).then_some(0));
    let field = HeightField::with_holes(5, heights, [1, 1]).unwrap();
    let world = alone([-2, 0, -2], ShapeDef::height_field(&field));
    assert_eq!(world.hits(&Query::ray([0.1, 5.0, 0.1], DOWN, 10)), []);
    let ball = |radius| Query::cast(ShapeDef::sphere(radius), [0, 5, 0], DOWN, 10);
    assert_eq!([0.7, 0.72].map(|radius| world.hits(&ball(radius)).len()), [0, 1]);
    assert_near(world.hit(&Query::ray([1.5, 5.0, 0.1], DOWN, 10)).distance.to_f64(), 5.0, 1e-5);
}
