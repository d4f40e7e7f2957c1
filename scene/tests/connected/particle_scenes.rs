//! The built-in scenes with particles do what the catalogue says.

use glam::DVec3;
use isostep::BodyId;
use isostep_scene::Simulation;

use crate::{assert_near, assert_within, particles, play, point, position};

/// The drapery's bodies, after the ground, and then its sets.
const GLOBE: u64 = 2;
const BALL: u64 = 3;
const LOAD: u64 = 4;
const VEIL: u64 = 5;
const HAMMOCK: u64 = 6;
const FLAG: u64 = 7;
const ROPE: u64 = 8;
const BEADS: u64 = 9;

fn drapery(mut watch: impl FnMut(&Simulation)) -> Simulation {
    play("drapery", 1, |_, simulation| watch(simulation)).1
}

/// The least distance between two particles whose indices `counts`.
fn nearest(points: &[DVec3], counts: impl Fn(usize, usize) -> bool) -> f64 {
    let pairs = (0..points.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let pairs = pairs.filter(|&(a, b)| counts(a, b));
    pairs.map(|(a, b)| points[a].distance(points[b])).fold(f64::MAX, f64::min)
}

/// How often an edge of a cloth's triangles passes through another triangle.
fn piercings(simulation: &Simulation, set: u64) -> usize {
    let at = particles(simulation, set);
    let triangles = simulation.world().particle_set(BodyId::new(set)).unwrap().triangles();
    let is_above = |[a, b, c, d]: [u32; 4]| {
        let from_a = |corner: u32| at[corner as usize] - at[a as usize];
        from_a(b).cross(from_a(c)).dot(from_a(d)) > 0.0
    };
    let pierces = |[p, q]: [u32; 2], [a, b, c]: [u32; 3]| {
        let sides = || [[a, b], [b, c], [c, a]].map(|[from, to]| is_above([p, q, from, to]));
        ![a, b, c].iter().any(|corner| [p, q].contains(corner))
            && is_above([a, b, c, p]) != is_above([a, b, c, q])
            && matches!(sides(), [true, true, true] | [false, false, false])
    };
    let edges = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    edges.map(|edge| triangles.iter().filter(|&&triangle| pierces(edge, triangle)).count()).sum()
}

#[test]
fn the_cloth_swings_past_its_pins_and_keeps_its_size() {
    let (side, width) = (33, 1.0);
    let (mut lowest, mut furthest, mut longest) = (f64::MAX, f64::MAX, 0.0_f64);
    play("cloth", side, |_, simulation| {
        let at = particles(simulation, 1);
        assert_eq!([at[0], at[side - 1]], [-0.5, 0.5].map(|x| DVec3::new(x, 2.0, 0.0)));
        let hem = at[side * side - side / 2 - 1];
        (lowest, furthest) = (lowest.min(hem.y), furthest.min(hem.z));
        let selvedge = (1..side).map(|row| at[side * row].distance(at[side * (row - 1)]));
        longest = longest.max(selvedge.sum());
    });
    assert_within(lowest, 0.85..=1.05);
    assert_within(furthest, -1.05..=-0.5);
    assert_near(longest, width, 0.03);
}

#[test]
fn the_veil_stays_on_its_globe_and_folds_without_passing_through_itself() {
    let mut closest = f64::MAX;
    let simulation = drapery(|simulation| {
        if simulation.world().frame() % 5 == 0 {
            let (veil, centre) = (particles(simulation, VEIL), position(simulation, GLOBE));
            assert!(veil.iter().all(|at| at.distance(centre) > 0.31));
            let far_apart = |a: usize, b: usize| (a % 16).abs_diff(b % 16).max(a / 16 - b / 16) > 3;
            closest = closest.min(nearest(&veil, far_apart));
            assert_eq!(piercings(simulation, VEIL), 0, "{}", simulation.world().frame());
        }
    });
    // Particles that lay over half a metre apart have come to about the thickness, 4 cm.
    assert_within(closest, 0.03..=0.07);
    let heights: Vec<_> = particles(&simulation, VEIL).iter().map(|at| at.y).collect();
    assert_near(heights.iter().copied().fold(f64::MIN, f64::max), 2.02, 0.03);
    // The bottom of the globe is at 1.4 m.
    [0, 15, 240, 255].iter().for_each(|&corner| assert_within(heights[corner], 0.7..=1.2));
}

#[test]
fn the_hammock_catches_its_ball() {
    let simulation = drapery(|simulation| assert_within(position(simulation, BALL).y, 0.8..=2.1));
    let ball = position(&simulation, BALL);
    assert!(ball.y < 1.75 && ball.x.hypot(ball.z) < 0.4, "{ball}");
    let clearance = particles(&simulation, HAMMOCK).into_iter().map(|at| at.distance(ball));
    assert_within(clearance.fold(f64::MAX, f64::min), 0.31..=0.36);
}

#[test]
fn the_flag_streams_down_the_wind() {
    let mut fly = DVec3::ZERO;
    drapery(|simulation| {
        if simulation.world().frame() > 200 {
            let flag = particles(simulation, FLAG);
            fly += (flag[54] - flag[0]) / 100.0;
        }
    });
    assert!(fly.x > 0.9 && fly.y > -0.8 && fly.z.abs() < 0.4, "{fly}");
}

#[test]
fn the_rope_holds_its_swinging_load() {
    let mut furthest = f64::MAX;
    drapery(|simulation| {
        let rope = particles(simulation, ROPE);
        assert_near(rope.windows(2).map(|ends| ends[0].distance(ends[1])).sum(), 2.0, 0.03);
        assert_near(point(simulation, LOAD, [0.0, 0.15, 0.0]).distance(rope[15]), 0.0, 0.01);
        furthest = furthest.min(position(simulation, LOAD).x);
    });
    assert_within(furthest, -1.4..=-0.9);
}

#[test]
fn the_beads_spread_over_the_ground_and_keep_apart() {
    let beads = particles(&drapery(|_| ()), BEADS);
    beads.iter().for_each(|bead| assert_within(bead.y, 0.045..=0.26));
    assert!(beads.iter().filter(|bead| bead.y < 0.06).count() > 16);
    assert_within(nearest(&beads, |_, _| true), 0.095..=0.14);
}
