//! Clouds from a shipped game, and a mesh of known volume.

use std::collections::BTreeMap;
use std::path::PathBuf;

use isostep_kernels::hull::Hull;
use isostep_kernels::polyhedron::enclosed;
use isostep_math::Offset;

use crate::support::{metres, offset};
use crate::valid::assert_valid;

fn read(path: &str) -> Vec<u8> {
    let folder = PathBuf::from(std::env::var_os("ISOSTEP_DATA").expect("ISOSTEP_DATA is set"));
    std::fs::read(folder.join(path)).expect(path)
}

/// Whether the cloud is under 0.1 mm wide across some two of its chords.
fn is_flat(points: &[Offset]) -> bool {
    let chords = || points.iter().flat_map(|&a| points.iter().map(move |&b| b - a));
    chords().any(|first| {
        chords().filter_map(|second| first.normal_with(second)).any(|normal| {
            let heights = || points.iter().map(|point| point.along(normal));
            (heights().max().unwrap() - heights().min().unwrap()).to_f64() < 1e-4
        })
    })
}

#[test]
#[ignore = "needs ISOSTEP_DATA"]
fn public_data_clouds_give_valid_hulls_or_are_refused_as_flat() {
    let bytes = read("hulls/convex_hulls.bin");
    let mut words = bytes.as_chunks::<4>().0.iter().copied();
    let mut counts = BTreeMap::<String, usize>::new();
    while let Some(count) = words.next() {
        let mut number = || f64::from(f32::from_le_bytes(words.next().unwrap()));
        let points: Vec<_> =
            (0..u32::from_le_bytes(count)).map(|_| offset([(); 3].map(|()| number()))).collect();
        let outcome = match Hull::new(&points) {
            Ok(hull) => {
                assert_valid(&hull, &points);
                "are valid".to_owned()
            }
            Err(refusal) => {
                let flat = ["too few", "collinear", "coplanar", "thinner"];
                assert!(flat.iter().any(|word| refusal.reason.contains(word)), "{refusal:?}");
                assert!(is_flat(&points), "{refusal:?}");
                refusal.reason
            }
        };
        *counts.entry(outcome).or_default() += 1;
    }
    println!("{counts:#?}");
    assert_eq!(counts.values().sum::<usize>(), 6_755);
}

#[test]
#[ignore = "needs ISOSTEP_DATA"]
fn public_data_cow_has_its_known_volume() {
    let text = String::from_utf8(read("meshes/spot_triangulated.obj")).unwrap();
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for line in text.lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["v", x, y, z] => {
                vertices.push(offset([x, y, z].map(|part| part.parse::<f64>().unwrap())))
            }
            ["f", a, b, c] => triangles.push([a, b, c].map(|corner| {
                vertices[corner.split('/').next().unwrap().parse::<usize>().unwrap() - 1]
            })),
            _ => {}
        }
    }
    let bulk = enclosed(&triangles).unwrap();
    assert!((bulk.volume.to_f64() - 0.718_258_8).abs() < 2e-7, "{bulk:?}");
    // It is its own mirror image in x.
    assert!(metres(bulk.centre).x.abs() < 1e-5, "{bulk:?}");
}
