//! Wavefront OBJ: the vertices and faces of all its objects, as one model.

use std::ops::Range;

use super::lines::{decode, float, is_one_of, lines, point};
use super::{Flaw, Model, polygon};
use crate::place::excerpt;

/// Statements that add no surface. Any other is refused: a mangled `v` that was passed over would
/// shift every later index.
const PASSED_OVER: &[&str] = &[
    "vt",
    "vn",
    "vp",
    "vc",
    "vw",
    "o",
    "g",
    "s",
    "mg",
    "l",
    "p",
    "usemtl",
    "mtllib",
    "usemap",
    "maplib",
    "lod",
    "bevel",
    "c_interp",
    "d_interp",
    "shadow_obj",
    "trace_obj",
    "ctech",
    "stech",
    "cstype",
    "deg",
    "bmat",
    "step",
    "curv",
    "curv2",
    "parm",
    "sp",
    "end",
];

pub(super) fn read(bytes: Vec<u8>) -> Result<Model, Flaw> {
    let text = decode(bytes)?;
    let mut reader = Reader::default();
    let mut lines = lines(&text).peekable();
    let mut statement = String::new();
    while let Some((line, start)) = lines.next() {
        statement.replace_range(.., start);
        let mut last = line;
        while statement.ends_with('\\') {
            statement.pop();
            let Some((_, more)) = lines.next_if(|&(next, _)| next == last + 1) else { break };
            statement.extend([" ", more]);
            last += 1;
        }
        reader.statement(line, &statement).map_err(|cause| Flaw::at(line, cause))?;
    }
    reader.finish()
}

#[derive(Default)]
struct Reader {
    vertices: Vec<[f64; 3]>,
    corners: Vec<u32>,
    /// Each face's line and corners. Faces wait for the end, as one may come before its vertices.
    faces: Vec<(usize, Range<usize>)>,
}

impl Reader {
    fn statement(&mut self, line: usize, statement: &str) -> Result<(), String> {
        let mut words = statement.split_whitespace();
        match words.next() {
            Some("v" | "V") => {
                self.vertices.push(point(&mut words)?);
                // A colour may follow, or a weight that only curves use.
                words.try_for_each(|word| float(word).map(drop))
            }
            Some("f" | "F" | "fo") => {
                let start = self.corners.len();
                for word in words {
                    self.corners.push(corner(word, self.vertices.len())?);
                }
                self.faces.push((line, start..self.corners.len()));
                match self.corners.len() - start {
                    3.. => Ok(()),
                    count => Err(format!("a face needs at least 3 corners, not {count}")),
                }
            }
            Some("surf") => Err("curved surfaces cannot be read; export them as polygons".into()),
            Some(word) if !is_one_of(word, PASSED_OVER) => {
                Err(format!("`{}` is not an OBJ statement", excerpt(word)))
            }
            _ => Ok(()),
        }
    }

    fn finish(self) -> Result<Model, Flaw> {
        let Self { vertices, corners, faces } = self;
        let mut triangles = Vec::with_capacity(corners.len() - 2 * faces.len());
        for (line, range) in faces {
            let ring = &corners[range];
            if let Some(index) = ring.iter().find(|&&index| index as usize >= vertices.len()) {
                let (number, count) = (index + 1, vertices.len());
                return Err(Flaw::at(line, format!("there is no vertex {number}, only {count}")));
            }
            polygon::triangulate(&vertices, ring, &mut triangles)
                .map_err(|cause| Flaw::at(line, cause))?;
        }
        if vertices.is_empty() {
            return Err(Flaw::whole("the file has no vertices"));
        }
        Ok(Model { vertices, triangles })
    }
}

/// The vertex, from 0, of a corner such as `7`, `7/2/1` or `-1//3`, after `so_far` vertices.
fn corner(word: &str, so_far: usize) -> Result<u32, String> {
    let malformed = || format!("`{}` is not a vertex number", excerpt(word));
    let mut parts = word.split('/');
    let number: i32 = parts.next().and_then(|part| part.parse().ok()).ok_or_else(malformed)?;
    if !parts.all(|part| part.is_empty() || part.parse::<i64>().is_ok()) {
        return Err(malformed());
    }
    match number {
        0 => Err("there is no vertex 0: they are counted from 1".to_owned()),
        1.. => Ok(number.unsigned_abs() - 1),
        _ => u32::try_from(so_far as i64 + i64::from(number)).map_err(|_| {
            format!("there is no vertex {number}: only {so_far} come before this line")
        }),
    }
}
