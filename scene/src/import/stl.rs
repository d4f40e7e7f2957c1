//! STL, as text or binary. Its normals are passed over: the order of the corners says the same.

use std::collections::HashMap;

use super::lines::{decode, is_one_of, lines, point};
use super::{Flaw, Model};
use crate::place::excerpt;

/// Eighty bytes of anything, and then the number of triangles.
const HEADER: usize = 84;
/// A normal, three corners and two spare bytes.
const RECORD: usize = 50;

pub(super) fn read(bytes: Vec<u8>) -> Result<Model, Flaw> {
    // Many binary files begin with "solid" too, so the length decides. Four bytes of text, taken
    // for a count, claim hundreds of thousands of triangles, and only one such length would fit.
    let Some((header, body)) = bytes.split_first_chunk::<HEADER>() else {
        return read_text(bytes, "it is too short to be a binary one");
    };
    let [.., a, b, c, d] = *header;
    let (claimed, held) = (u32::from_le_bytes([a, b, c, d]), body.len() / RECORD);
    if claimed as usize == held {
        return read_binary(body);
    }
    let mismatch = format!("as a binary one it claims {claimed} triangles but holds {held}");
    read_text(bytes, &mismatch)
}

fn read_binary(body: &[u8]) -> Result<Model, Flaw> {
    let mut welder = Welder::default();
    for (index, record) in body.as_chunks::<RECORD>().0.iter().enumerate() {
        let (numbers, _) = record.as_chunks();
        let number = |at: usize| f64::from(f32::from_le_bytes(numbers[at]));
        let corners = [3, 6, 9].map(|x| [number(x), number(x + 1), number(x + 2)]);
        if !corners.as_flattened().iter().all(|number| number.is_finite()) {
            let at = HEADER + index * RECORD;
            return Err(Flaw::whole(format!("triangle {index}, at byte {at}, is not finite")));
        }
        welder.add(corners);
    }
    welder.finish()
}

/// `not_binary` says why the file was not read as a binary one.
fn read_text(bytes: Vec<u8>, not_binary: &str) -> Result<Model, Flaw> {
    let starts_solid = |text: &String| {
        let first = lines(text).next().and_then(|(_, line)| line.get(..5));
        first.is_some_and(|word| word.eq_ignore_ascii_case("solid"))
    };
    let Some(text) = decode(bytes).ok().filter(starts_solid) else {
        return Err(Flaw::whole(format!("this is not a text STL file, and {not_binary}")));
    };
    let (mut welder, mut corners) = (Welder::default(), Vec::new());
    let (mut expected, mut last_line): (&[&str], _) = (&["solid"], 0);
    for (line, statement) in lines(&text) {
        let flaw = |cause| Flaw::at(line, cause);
        let mut words = statement.split_whitespace();
        let mut word = words.next().unwrap_or_default();
        if word.eq_ignore_ascii_case("end")
            && words.next().is_some_and(|w| is_one_of(w, &["solid"]))
        {
            word = "endsolid";
        }
        let Some(&keyword) = expected.iter().find(|name| name.eq_ignore_ascii_case(word)) else {
            let expected = expected.join("` or `");
            return Err(flaw(format!("expected `{expected}`, found `{}`", excerpt(word))));
        };
        last_line = line;
        expected = match keyword {
            "solid" | "endfacet" => &["facet", "endsolid"],
            "facet" => &["outer"],
            "outer" => &["vertex"],
            "vertex" => {
                corners.push(point(&mut words).map_err(flaw)?);
                if words.next().is_some() {
                    return Err(flaw("a vertex has 3 coordinates, and this one has more".into()));
                }
                if let [a, b, c] = corners[..] {
                    welder.add([a, b, c]);
                    corners.clear();
                }
                if corners.is_empty() { &["endloop"] } else { &["vertex"] }
            }
            "endloop" => &["endfacet"],
            _ => &["solid"],
        };
    }
    if expected != ["solid"] {
        return Err(Flaw::at(last_line, "the file is cut short: it ends before `endsolid`"));
    }
    welder.finish()
}

/// Gives the corners that lie at one place one vertex.
#[derive(Default)]
struct Welder {
    model: Model,
    indices: HashMap<[u64; 3], u32>,
}

impl Welder {
    fn add(&mut self, corners: [[f64; 3]; 3]) {
        let Model { vertices, triangles } = &mut self.model;
        triangles.push(corners.map(|corner| {
            // Adding zero turns -0 into 0.
            let corner = corner.map(|coordinate| coordinate + 0.0);
            *self.indices.entry(corner.map(f64::to_bits)).or_insert_with(|| {
                vertices.push(corner);
                vertices.len() as u32 - 1
            })
        }));
    }

    fn finish(self) -> Result<Model, Flaw> {
        if self.model.triangles.is_empty() {
            return Err(Flaw::whole("the file has no triangles"));
        }
        Ok(self.model)
    }
}
