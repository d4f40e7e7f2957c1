//! Reading shapes back, to draw them.

use std::collections::BTreeSet;
use std::f64::consts::PI;

use crate::support::*;

fn surface(def: ShapeDef) -> Triangles {
    let mut world = CollisionWorld::new();
    let id = world.add([7, 8, 9], def.at([1, 2, 3])).unwrap();
    world.shape_view(id).unwrap().triangles().unwrap()
}

fn corners(surface: &Triangles) -> impl Iterator<Item = [V; 3]> {
    let vertex = |index: u32| surface.vertices[index as usize].to_f64();
    surface.indices.iter().map(move |triangle| triangle.map(vertex))
}

/// It is positive only if the triangles face outwards. Fails if they are not closed.
fn volume(surface: &Triangles) -> f64 {
    let edges: BTreeSet<_> =
        surface.indices.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
    assert!(edges.iter().all(|&[a, b]| edges.contains(&[b, a])));
    corners(surface).map(|[a, b, c]| (0..3).map(|i| a[i] * cross(b, c)[i] / 6.0).sum::<f64>()).sum()
}

#[test]
fn primitives_come_back_with_their_sizes_and_places() {
    let mut world = world(awake());
    let body = world.add_body(BodyDef::dynamic().at([10, 0, 0])).unwrap();
    let defs = [
        (ShapeDef::sphere(0.5), "sphere", [0.5, 0.0, 0.0]),
        (ShapeDef::capsule(2, 0.25), "capsule", [0.25, 2.0, 0.0]),
        (ShapeDef::cuboid([1, 2, 3]), "cuboid", [1.0, 2.0, 3.0]),
        (ShapeDef::cylinder(3, 0.75), "cylinder", [0.75, 3.0, 0.0]),
        (ShapeDef::cone(4, 1.5), "cone", [1.5, 4.0, 0.0]),
    ];
    for (def, name, size) in defs {
        let def = def.at([1, 2, 3]).rotation([0, 1, 0, 0]).sensor(name == "cone");
        let id = world.add_shape(body, def).unwrap();
        let view = world.shape_view(id).unwrap();
        let round =
            |radius: math::Distance, half: math::Distance| [radius.to_f64(), half.to_f64(), 0.0];
        let found = match view.geometry() {
            Geometry::Sphere { radius, .. } => ("sphere", [radius.to_f64(), 0.0, 0.0]),
            Geometry::Cuboid { half_extents, .. } => ("cuboid", half_extents.to_f64()),
            Geometry::Capsule { radius, half_height, .. } => {
                ("capsule", round(radius, half_height))
            }
            Geometry::Cylinder { radius, half_height, .. } => {
                ("cylinder", round(radius, half_height))
            }
            Geometry::Cone { radius, half_height, .. } => ("cone", round(radius, half_height)),
            other => panic!("{other:?}"),
        };
        assert_eq!(found, (name, size));
        assert_eq!((view.id(), view.is_sensor()), (id, name == "cone"));
        assert_eq!(view.position().to_f64(), [1.0, 2.0, 3.0]);
        assert_eq!(view.rotation().to_f64(), [0.0, 1.0, 0.0, 0.0]);
        assert_eq!((view.geometry_hash(), view.triangles()), (None, None));
    }
    let gone = ShapeId::new(body, 0);
    world.remove_shape(gone).unwrap();
    assert!(matches!(world.shape_view(gone), Err(Error::UnknownShape(id)) if id == gone));
}

#[test]
fn a_hull_is_a_closed_surface_around_the_origin_that_it_was_given_with() {
    let points = (0..8).map(|i| [10 + (i & 1), 2 * (i >> 1 & 1), 3 * (i >> 2)]);
    let surface = surface(ShapeDef::hull(&Hull::new(points.chain([[10, 1, 1]])).unwrap()));
    assert_eq!((surface.vertices.len(), surface.indices.len()), (8, 12));
    assert!(surface.vertices.iter().all(|vertex| [10.0, 11.0].contains(&vertex.to_f64()[0])));
    assert_near(volume(&surface), 6.0, 1e-9);
}

#[test]
fn a_mesh_and_the_field_baked_from_it_give_that_mesh() {
    let vertices = [[5.0, 0.0, 0.0], [6.0, 0.0, 0.0], [5.0, 1.0, 0.0], [5.0, 0.0, 1.0]];
    let indices = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
    let mesh = Mesh::new(vertices, indices).unwrap();
    for def in [ShapeDef::mesh(&mesh), ShapeDef::sdf(&Sdf::from_mesh(&mesh, 0.1).unwrap())] {
        let surface = surface(def);
        assert_eq!(surface.vertices.iter().map(|at| at.to_f64()).collect::<Vec<_>>(), vertices);
        assert_eq!(surface.indices, indices);
    }
}

#[test]
fn a_height_field_faces_up_and_leaves_out_its_holes() {
    let heights = [None, Some(1), Some(2), Some(0), Some(1), Some(2)];
    let field = HeightField::with_holes(3, heights, [2, 3]).unwrap();
    let surface = surface(ShapeDef::height_field(&field));
    assert_eq!((surface.vertices.len(), surface.indices.len()), (5, 3));
    for [a, b, c] in corners(&surface) {
        assert!([a, b, c].iter().all(|&[x, y, z]| y == x / 2.0 && [x, z] != [0.0, 0.0]));
        assert_eq!(cross(sub(b, a), sub(c, a))[1], 6.0);
    }
}

#[test]
fn a_sampled_field_is_traced_and_the_border_of_its_grid_closes_it() {
    let place = |i: i32| [i % 25, i / 25 % 25, i / 625].map(|count| f64::from(count) * 0.1);
    for (centre, share) in [([1.2, 1.2, 1.2], 1.0), ([1.2, 0.0, 1.2], 0.5)] {
        let samples = (0..25 * 25 * 25).map(|i| length(sub(place(i), centre)) - 0.95);
        let surface = surface(ShapeDef::sdf(&Sdf::from_samples([25; 3], 0.1, samples).unwrap()));
        assert_within(volume(&surface), share * 4.0 / 3.0 * PI * 0.95_f64.powi(3), 0.03);
        for vertex in surface.vertices.iter().map(|at| at.to_f64()).filter(|at| at[1] > 0.0) {
            assert_near(length(sub(vertex, centre)), 0.95, 0.01);
        }
    }
}

#[test]
fn a_cluster_gives_its_points_and_equal_geometry_has_one_hash() {
    let mut world = CollisionWorld::new();
    let ids = [3, 3, 4].map(|x| {
        let cluster = Cluster::new([[x, 0, 0], [x, 2, 0]], 0.25).unwrap();
        world.add([0, 0, 0], ShapeDef::cluster(&cluster)).unwrap()
    });
    let [first, same, moved] = ids.map(|id| world.shape_view(id).unwrap());
    let Geometry::Cluster(cluster) = first.geometry() else { panic!("{first:?}") };
    let points: Vec<_> = cluster.points().map(|at| at.to_f64()).collect();
    assert_eq!((points, cluster.radius().to_f64()), (vec![[3.0, 0.0, 0.0], [3.0, 2.0, 0.0]], 0.25));
    assert_eq!(first.geometry_hash(), same.geometry_hash());
    assert_ne!(first.geometry_hash(), moved.geometry_hash());
}

#[test]
fn settings_come_back_in_their_units() {
    let mut world = world(awake().gravity([0.0, -1.5, 0.25]));
    let def = BodyDef::dynamic().gyroscopic(false).lock_rotation(Axes::X | Axes::Z);
    let body = world.add_body(def).unwrap();
    let (filter, material) = (Filter::default().layers(6).mask(5).group(4), Material::new(2, 0.5));
    let shape = world.add_shape(body, cube().density(8_u8).filter(filter).material(material));
    let view = world.shape_view(shape.unwrap()).unwrap();
    assert_eq!((view.density().to_f64(), view.material()), (8.0, material));
    assert_eq!([view.filter().layers, view.filter().mask, view.filter().group], [6, 5, 4]);
    let (body, gravity) = (world.body(body).unwrap(), world.gravity().get());
    assert_eq!((body.mass().to_f64(), body.gyroscopic(), gravity), (8.0, false, [0.0, -1.5, 0.25]));
    let locked = [Axes::X, Axes::Y, Axes::Z, Axes::ALL].map(|axes| body.locks().1.contains(axes));
    assert_eq!(locked, [true, false, true, false]);

    let agent = world.add_agent(AgentDef::default().radius(0.25).height(2).speed(1.5).mass(60));
    let agent = world.agent(agent.unwrap()).unwrap();
    let [radius, height] = [agent.radius(), agent.height()].map(math::Distance::to_f64);
    assert_eq!(
        [radius, height, agent.speed().to_f64(), agent.mass().to_f64()],
        [0.25, 2.0, 1.5, 60.0]
    );
    world.add_character(CharacterDef::default()).unwrap();
    for count in [2, 3] {
        world.add_particle_set(ParticleSetDef::rope((0..count).map(|x| [x, 9, 0]))).unwrap();
    }
    assert_eq!((world.body_count(), world.character_count(), world.particle_count()), (2, 1, 5));
}
