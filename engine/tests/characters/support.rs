//! Building small levels, and reading characters in `f64`.

pub use glam::{DQuat, DVec3};
pub use isostep::*;

pub const G: f64 = 9.81;
pub const FRAME: f64 = 1.0 / 60.0;
/// The default gap around a character.
pub const SKIN: f64 = 0.005;

pub fn v(x: f64, y: f64, z: f64) -> DVec3 {
    DVec3::new(x, y, z)
}

pub fn yaw(degrees: f64) -> DQuat {
    DQuat::from_rotation_y(degrees.to_radians())
}

pub fn walking(velocity: DVec3) -> CharacterDef {
    CharacterDef::default().walk([velocity.x, velocity.z])
}

pub fn standing(x: f64, y: f64, z: f64) -> CharacterDef {
    CharacterDef::default().at([x, y, z])
}

pub fn empty() -> World {
    World::new(Rules::default()).unwrap()
}

/// With a static floor whose top is y = 0.
pub fn floored() -> World {
    let mut world = empty();
    world.block(v(0.0, -1.0, 0.0), v(200.0, 1.0, 200.0));
    world
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} ± {tolerance}");
}

pub trait Probe {
    fn put(&mut self, body: BodyDef, shape: ShapeDef) -> BodyId;
    /// A static box.
    fn block(&mut self, centre: DVec3, half: DVec3) -> BodyId;
    /// A dynamic box.
    fn load(&mut self, centre: DVec3, half: DVec3, mass: f64) -> BodyId;
    fn add(&mut self, def: CharacterDef) -> BodyId;
    /// Steps, checking the invariants each time if the world is small.
    fn run(&mut self, frames: usize);
    fn at(&self, body: BodyId) -> DVec3;
    fn velocity(&self, body: BodyId) -> DVec3;
    fn grounded(&self, character: BodyId) -> bool;
}

impl Probe for World {
    fn put(&mut self, body: BodyDef, shape: ShapeDef) -> BodyId {
        let id = self.add_body(body).unwrap();
        self.add_shape(id, shape).unwrap();
        id
    }

    fn block(&mut self, centre: DVec3, half: DVec3) -> BodyId {
        self.put(BodyDef::fixed().at(centre.to_array()), ShapeDef::cuboid(half.to_array()))
    }

    fn load(&mut self, centre: DVec3, half: DVec3, mass: f64) -> BodyId {
        let shape =
            ShapeDef::cuboid(half.to_array()).density(mass / (8.0 * half.element_product()));
        self.put(BodyDef::dynamic().at(centre.to_array()), shape)
    }

    fn add(&mut self, def: CharacterDef) -> BodyId {
        self.add_character(def).unwrap()
    }

    fn run(&mut self, frames: usize) {
        for _ in 0..frames {
            self.step().unwrap();
            if self.body_count() < 30 {
                self.validate().unwrap();
            }
        }
    }

    fn at(&self, body: BodyId) -> DVec3 {
        self.body(body).unwrap().position().to_f64().into()
    }

    fn velocity(&self, body: BodyId) -> DVec3 {
        self.body(body).unwrap().velocity().to_f64().into()
    }

    fn grounded(&self, character: BodyId) -> bool {
        self.character(character).unwrap().is_grounded()
    }
}

/// What a level is made of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stuff {
    Boxes,
    Hulls,
    Mesh,
    Field,
}

impl Stuff {
    pub const ALL: [Self; 4] = [Self::Boxes, Self::Hulls, Self::Mesh, Self::Field];
}

/// The side of a height field's cells along x. A riser takes one cell.
pub const CELL: f64 = 0.05;

/// Ground that follows the points `[x, y]` for `width` on each side of z = 0, turned about y.
pub fn profile(
    world: &mut World,
    stuff: Stuff,
    points: &[[f64; 2]],
    width: f64,
    turn: DQuat,
) -> BodyId {
    let body = world.add_body(BodyDef::fixed().rotation(turn.to_array())).unwrap();
    let spans =
        || points.windows(2).map(|pair| (pair[0], pair[1])).filter(|(from, to)| to[0] > from[0]);
    let mut add = |shape: ShapeDef| _ = world.add_shape(body, shape).unwrap();
    match stuff {
        Stuff::Boxes => spans().for_each(|([x0, y0], [x1, y1])| {
            let tilt = DQuat::from_rotation_z((y1 - y0).atan2(x1 - x0));
            // A slab that slopes is thin, so that its ends stay beneath its neighbours.
            let depth = if y0 == y1 { 3.0 } else { 0.01 };
            let centre = v(x0 + x1, y0 + y1, 0.0) / 2.0 - tilt * DVec3::Y * depth;
            let half = [(x1 - x0).hypot(y1 - y0) / 2.0, depth, width];
            add(ShapeDef::cuboid(half).at(centre.to_array()).rotation(tilt.to_array()));
        }),
        Stuff::Hulls => spans().for_each(|([x0, y0], [x1, y1])| {
            let bottom = y0.min(y1) - 6.0;
            let side = [[x0, y0], [x1, y1], [x1, bottom], [x0, bottom]];
            let corners = side.into_iter().flat_map(|[x, y]| [[x, y, -width], [x, y, width]]);
            add(ShapeDef::hull(&Hull::new(corners).unwrap()));
        }),
        Stuff::Mesh => {
            const ROWS: u32 = 9;
            let z = |row: u32| width * (2.0 * f64::from(row) / f64::from(ROWS - 1) - 1.0);
            let vertices =
                points.iter().flat_map(|&[x, y]| (0..ROWS).map(move |row| [x, y, z(row)]));
            let corners = (0..(points.len() as u32 - 1) * ROWS).filter(|i| i % ROWS != ROWS - 1);
            let triangles =
                corners.flat_map(|i| [[i, i + 1, i + ROWS], [i + 1, i + ROWS + 1, i + ROWS]]);
            add(ShapeDef::mesh(&Mesh::new(vertices, triangles).unwrap()));
        }
        Stuff::Field => {
            let (first, last) = (points[0][0], points[points.len() - 1][0]);
            let columns = ((last - first) / CELL) as usize + 1;
            let height = |column: usize| {
                let x = first + column as f64 * CELL - 1e-9;
                let ([x0, y0], [x1, y1]) = spans().find(|(_, to)| x <= to[0]).unwrap();
                y0 + (y1 - y0) * (x - x0) / (x1 - x0)
            };
            let heights = (0..9).flat_map(|_| (0..columns).map(height));
            let field = HeightField::new(columns, heights, [CELL, width / 4.0]).unwrap();
            add(ShapeDef::height_field(&field).at([first, 0.0, -width]));
        }
    }
    body
}

/// The least gap between any two default characters.
pub fn least_gap(world: &World, ids: &[BodyId]) -> f64 {
    let feet: Vec<DVec3> = ids.iter().map(|&id| world.at(id)).collect();
    let gap =
        |a: DVec3, b: DVec3| (a - b).with_y(((a.y - b.y).abs() - 1.2).max(0.0)).length() - 0.6;
    let pairs = (0..feet.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
    pairs.map(|(first, second)| gap(feet[first], feet[second])).fold(f64::INFINITY, f64::min)
}
