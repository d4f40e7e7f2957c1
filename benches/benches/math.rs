//! Criterion benchmarks of the math crate's hot operations.
//!
//! Each iteration runs one operation over 1,024 seeded inputs that fit in the cache, so a time in
//! microseconds is close to the time of one operation in nanoseconds. Inputs are independent: this
//! measures throughput, not latency.

use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use isostep_math::{
    Aabb, Angle, Fixed32, Fixed32x4, Fixed64, Float32, Offset, Position, Quaternion, Random,
    Rotation, Vector, float_environment_is_standard, soft,
};

const BATCH: usize = 1024;

/// Times `operation` on pairs of values that `draw` makes.
fn measure<T: Copy, R>(
    criterion: &mut Criterion,
    name: &str,
    draw: impl Fn(&mut Random) -> T,
    operation: impl Fn(T, T) -> R,
) {
    let mut random = Random::new(1);
    let inputs: Vec<_> = (0..BATCH).map(|_| (draw(&mut random), draw(&mut random))).collect();
    let mut group = criterion.benchmark_group("math");
    group.throughput(Throughput::Elements(BATCH as u64));
    group.bench_function(name, |bencher| {
        bencher.iter(|| {
            for &(a, b) in black_box(&inputs) {
                black_box(operation(a, b));
            }
        });
    });
}

/// From 1 to 17, so that no product or quotient overflows.
fn narrow(random: &mut Random) -> Fixed32<20> {
    Fixed32::ONE + Fixed32::from_raw(random.below(16 << 20) as i32)
}

fn wide(random: &mut Random) -> Fixed64<20> {
    Fixed64::ONE + Fixed64::from_raw((random.next_u64() >> 27) as i64)
}

fn float(random: &mut Random) -> Float32 {
    narrow(random).to_float32()
}

/// Up to 131 km on each axis.
fn offset(random: &mut Random) -> Offset {
    Offset::from_raw([(); 3].map(|()| random.next_u64() as i64 >> 26))
}

fn angle(random: &mut Random) -> Angle {
    Angle::from_raw(random.next_u64() as i64 >> 28)
}

fn rotation(random: &mut Random) -> Rotation {
    Rotation::from_axis_angle(random.direction(), angle(random))
}

fn fixed_point(c: &mut Criterion) {
    measure(c, "fixed32_mul", narrow, |a, b| a * b);
    measure(c, "fixed32_div", narrow, |a, b| a / b);
    measure(c, "fixed32_sqrt", narrow, |a, _| a.sqrt());
    measure(c, "fixed64_mul", wide, |a, b| a * b);
    measure(c, "fixed64_div", wide, |a, b| a / b);
    measure(c, "fixed64_sqrt", wide, |a, _| a.sqrt());
    let four = |random: &mut Random| Fixed32x4::new([(); 4].map(|()| narrow(random)));
    measure(c, "fixed32x4_add", four, |a, b| a + b);
    measure(c, "fixed32x4_mul", four, |a, b| a * b);
}

fn floats(c: &mut Criterion) {
    let bits = |random: &mut Random| float(random).to_bits();
    measure(c, "float32_mul", float, |a, b| a * b);
    measure(c, "float32_round_to_i64", float, |a, _| a.round_to_i64());
    measure(c, "soft_add", bits, soft::add);
    measure(c, "soft_mul", bits, soft::mul);
    measure(c, "soft_div", bits, soft::div);
    measure(c, "soft_sqrt", bits, |a, _| soft::sqrt(a));
    measure(c, "environment_probe", bits, |_, _| float_environment_is_standard());
}

fn functions(c: &mut Criterion) {
    measure(c, "sin_cos", angle, |a, _| a.sin_cos());
    measure(c, "atan2", offset, |a, _| Angle::atan2(a.y, a.x));
    measure(c, "acos", Random::fraction, |a, _| Angle::acos(a));
    measure(c, "exp", narrow, |a, _| a.widen().exp());
    measure(c, "ln", wide, |a, _| a.ln());
}

fn geometry(c: &mut Criterion) {
    measure(c, "length", offset, |a, _| a.length());
    measure(c, "direction", offset, |a, _| a.direction());
    measure(c, "rotate", |r| (rotation(r), offset(r)), |(turn, vector), _| turn.rotate(vector));
    measure(c, "rotation_mul", rotation, |a, b| a * b);
    measure(c, "slerp", |r| (rotation(r), r.fraction()), |(a, t), (b, _)| a.slerp(b, t));
    let aabb = |random: &mut Random| {
        let max = Position::ORIGIN + Offset::new(wide(random), wide(random), wide(random));
        Aabb { min: max - Offset::new(wide(random), wide(random), wide(random)), max }
    };
    measure(c, "aabb_overlaps", aabb, |a, b| a.overlaps(&b));
}

fn input(c: &mut Criterion) {
    let quaternion = |random: &mut Random| Quaternion::from([(); 4].map(|()| float(random)));
    measure(c, "position_from_f64", |r| Vector::from(offset(r)), |a, _| Position::try_from(a));
    measure(c, "rotation_from_f64", quaternion, |a, _| Rotation::try_from(a));
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1));
    targets = fixed_point, floats, functions, geometry, input
}
criterion_main!(benches);
