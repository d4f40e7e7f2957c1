//! Large geometry and queries: the importers, and their keys in a scene.

mod grids;
mod keys;
#[path = "../common/measure.rs"]
mod measure;
mod models;
mod queries;

use isostep_scene::{Answer, Error, Format, Scene, Simulation};

/// A cube with its corners at 0 and 1.
const CUBE: &str = "\
v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1
f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8
";

/// The same text as editors on other systems save it.
fn resaved(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
    vec![
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        marked.into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', "\r\r\n").into(),
        text.replace(' ', " \t").replace('\n', " \n\n  ").into(),
        text.replace('\n', " # Höhe, 高さ, ارتفاع\n").into(),
        [b"# H\xf6he\n", text.as_bytes()].concat(),
        text.to_uppercase().into(),
        text.trim_end().into(),
    ]
}

/// A PNG of `width` pixels a row, from its raw bytes.
fn image(width: u32, colour: png::ColorType, depth: png::BitDepth, pixels: &[u8]) -> Vec<u8> {
    let row = width as usize * colour.samples() * depth as usize / 8;
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, (pixels.len() / row) as u32);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(pixels).unwrap();
    bytes
}

fn simulation(text: &str) -> Result<Simulation, Error> {
    Simulation::new(&Scene::parse("a.toml", text, Format::Toml)?)
}

/// The body hit and its distance, rounded to millimetres.
fn hit(answer: &Answer) -> Option<(u64, f64)> {
    let Answer::Nearest(hit) = answer else { panic!("{answer:?}") };
    hit.as_ref().map(|hit| (hit.shape.body().get(), (hit.distance.to_f64() * 1e3).round() / 1e3))
}

#[track_caller]
fn assert_refused<T>(result: Result<T, Error>, line: Option<usize>, cause: &str) -> Error {
    let error = result.err().unwrap_or_else(|| panic!("not refused for `{cause}`"));
    assert!(error.line() == line && error.cause().contains(cause), "{error}; not {line:?} {cause}");
    error
}
