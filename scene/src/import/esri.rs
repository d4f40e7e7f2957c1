//! ESRI ASCII grids: a header of named numbers, and then the rows from north to south.

use super::lines::{decode, finite, float, is_one_of, lines};
use super::{Flaw, Grid, sample_count};
use crate::place::excerpt;

/// What marks a hole unless the header says otherwise.
const USUAL_NO_DATA: f64 = -9999.0;

/// The format has no units. No land is this steep on average, so a grid that is, and whose corner
/// could be a longitude and a latitude, has its cells in degrees.
const STEEPEST_LAND: f64 = 100.0;

#[derive(Default)]
struct Header {
    columns: Option<f64>,
    rows: Option<f64>,
    corner: [Option<f64>; 2],
    cell: [Option<f64>; 2],
    no_data: Option<f64>,
}

impl Header {
    fn read(&mut self, statement: &str) -> Result<(), String> {
        let mut words = statement.split_whitespace();
        let key = words.next().unwrap_or_default();
        let is_no_data = is_one_of(key, &["nodata_value", "nodata"]);
        let targets = match key.to_ascii_lowercase().as_str() {
            "ncols" => std::slice::from_mut(&mut self.columns),
            "nrows" => std::slice::from_mut(&mut self.rows),
            "xllcorner" | "xllcenter" => &mut self.corner[..1],
            "yllcorner" | "yllcenter" => &mut self.corner[1..],
            "cellsize" => &mut self.cell[..],
            "dx" => &mut self.cell[..1],
            "dy" => &mut self.cell[1..],
            _ if is_no_data => std::slice::from_mut(&mut self.no_data),
            _ => return Err(format!("`{}` is not a key of an ESRI grid's header", excerpt(key))),
        };
        let (Some(word), None) = (words.next(), words.next()) else {
            return Err(format!("`{key}` takes one number"));
        };
        let value = if is_no_data { float(word)? } else { finite(word)? };
        if is_one_of(key, &["ncols", "nrows"]) && (value.fract() != 0.0 || value < 0.0) {
            return Err(format!("`{key}` must be a whole number, not {value}"));
        }
        if is_one_of(key, &["cellsize", "dx", "dy"]) && value <= 0.0 {
            return Err(format!("`{key}` must be above 0, not {value}"));
        }
        if targets.iter().any(Option::is_some) {
            return Err(format!("`{key}` repeats an earlier line of the header"));
        }
        targets.fill(Some(value));
        Ok(())
    }

    fn height(&self, word: &str) -> Result<Option<f64>, String> {
        let (value, no_data) = (float(word)?, self.no_data.unwrap_or(USUAL_NO_DATA));
        // The lowest `f32` is a common mark, and is printed to different lengths in one file.
        let is_lowest = |value: f64| (-3.5e38..-3.4e38).contains(&value);
        let is_hole = value == no_data
            || (value.is_nan() && no_data.is_nan())
            || (is_lowest(value) && is_lowest(no_data));
        match is_hole {
            true => Ok(None),
            false if value.is_finite() => Ok(Some(value)),
            false => Err(format!("`{}` is not finite, nor the `NODATA_value`", excerpt(word))),
        }
    }

    fn cell_in_metres(&self, columns: usize, heights: &[Option<f64>]) -> Option<[f64; 2]> {
        let cell = [self.cell[0]?, self.cell[1]?];
        let [x, y] = self.corner.map(|coordinate| coordinate.unwrap_or(0.0).abs());
        let pairs = heights.chunks(columns).flat_map(|row| row.windows(2));
        let steps = pairs.filter_map(|pair| Some((pair[1]? - pair[0]?).abs()));
        let (rise, run) = steps.fold((0.0, 0.0), |(rise, run), step| (rise + step, run + cell[0]));
        let is_in_degrees = x <= 360.0 && y <= 91.0 && rise > STEEPEST_LAND * run;
        (!is_in_degrees).then_some(cell)
    }
}

pub(super) fn read(bytes: Vec<u8>) -> Result<Grid, Flaw> {
    let text = decode(bytes)?;
    let mut lines = lines(&text).peekable();
    let is_header = |(_, statement): &(usize, &str)| {
        let word = statement.split_whitespace().next().unwrap_or_default();
        word.starts_with(char::is_alphabetic) && float(word).is_err()
    };
    let (mut header, mut last_line) = (Header::default(), 1);
    while let Some((line, statement)) = lines.next_if(is_header) {
        header.read(statement).map_err(|cause| Flaw::at(line, cause))?;
        last_line = line;
    }
    let (Some(columns), Some(rows)) = (header.columns, header.rows) else {
        return Err(Flaw::at(last_line, "an ESRI grid's header needs `ncols` and `nrows`"));
    };
    let count = sample_count(columns as u64, rows as u64).map_err(Flaw::whole)?;
    let columns = columns as usize;

    // It grows with what the file holds, and not with what the header claims.
    let mut heights = Vec::new();
    // Rows may be wrapped. If the first is not, a line of another length is the one at fault.
    let mut is_row_a_line = None;
    for (line, row) in lines {
        let start = heights.len();
        for word in row.split_whitespace() {
            if heights.len() == count {
                let cause = format!("there are more than the header's {columns} by {rows} values");
                return Err(Flaw::at(line, cause));
            }
            heights.push(header.height(word).map_err(|cause| Flaw::at(line, cause))?);
        }
        let found = heights.len() - start;
        if *is_row_a_line.get_or_insert(found == columns) && found != columns {
            return Err(Flaw::at(line, format!("a row needs {columns} values, not {found}")));
        }
        last_line = line;
    }
    if heights.len() < count {
        let found = heights.len();
        let cause = format!("the file ends after {found} of its {columns} by {rows} values");
        return Err(Flaw::at(last_line, cause));
    }
    Ok(Grid { columns, cell_size: header.cell_in_metres(columns, &heights), heights })
}
