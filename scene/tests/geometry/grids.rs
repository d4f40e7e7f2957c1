//! ESRI ASCII grids and PNG height maps.

use isostep_scene::import::Grid;
use png::BitDepth::{Eight, Sixteen};
use png::ColorType::{Grayscale, GrayscaleAlpha, Rgb};

use crate::{assert_refused, image, resaved};

const ESRI: &str = "\
ncols 3\nnrows 2\nxllcorner 10\nyllcorner 20\ncellsize 5\nNODATA_value -1
1 2.5 3
4 -1 6
";

#[test]
fn an_esri_grid_reads_the_same_however_it_was_saved_or_spelt() {
    let grid = Grid::parse("a.asc", ESRI).unwrap();
    assert_eq!(grid.heights, [Some(1.0), Some(2.5), Some(3.0), Some(4.0), None, Some(6.0)]);
    assert_eq!((grid.columns, grid.cell_size), (3, Some([5.0; 2])));
    let respelt = [
        ESRI.replace("cellsize 5", "dx 5.0\ndy 5e0").replace("corner", "center"),
        ESRI.replace("ncols 3\nnrows 2", "nrows 2\nncols 3"),
        ESRI.replace("NODATA_value -1\n", "").replace("-1", "-9999"),
        ESRI.replace("-1", "nan"),
        ESRI.replace(" -1 ", " -3.40282e+38 ").replace("-1", "-3.4028234663852886e38"),
        ESRI.replace(" 3\n4 ", "\n3 4\n"),
        ESRI.replace("3\n4", "3 4"),
    ];
    for (index, bytes) in resaved(ESRI).into_iter().chain(respelt.map(Vec::from)).enumerate() {
        assert_eq!(Grid::parse("a b.ASC", bytes).as_ref(), Ok(&grid), "variant {index}");
    }
}

#[test]
fn a_cell_size_in_degrees_is_not_taken_for_metres() {
    let fine = ESRI.replace("cellsize 5", "cellsize 0.001");
    assert_eq!(Grid::parse("a.asc", fine.clone()).unwrap().cell_size, None);
    let projected = fine.replace("yllcorner 20", "yllcorner 4500000");
    assert_eq!(Grid::parse("a.asc", projected).unwrap().cell_size, Some([0.001; 2]));
}

#[test]
fn a_fault_in_an_esri_grid_is_placed() {
    for (from, to, line, cause) in [
        ("ncols 3", "ncols 2.5", Some(1), "whole number"),
        ("ncols 3", "columns 3", Some(1), "not a key"),
        ("ncols 3\n", "", Some(5), "needs `ncols`"),
        ("nrows 2", "ncols 3", Some(2), "repeats"),
        ("cellsize 5", "cellsize 0", Some(5), "above 0"),
        ("2.5", "2,5", Some(7), "with a point"),
        ("2.5", "nan", Some(7), "nor the `NODATA_value`"),
        ("4 -1 6", "4 -1", Some(8), "needs 3 values, not 2"),
        ("4 -1 6", "", Some(7), "ends after 3"),
        ("4 -1 6", "4 -1 6\n7 8 9", Some(9), "more than"),
        ("nrows 2", "nrows 1", None, "at least 2 by 2"),
        ("nrows 2", "nrows 1e30", None, "more than the limit"),
    ] {
        assert_refused(Grid::parse("a.asc", ESRI.replace(from, to)), line, cause);
    }
}

#[test]
fn a_png_gives_all_sixteen_bits_and_a_hole_where_it_is_clear() {
    let levels = [0, 1, 0x1234, 0xfffe, 0xffff, 0x8000_u16];
    let heights = levels.map(|level| Some(f64::from(level) / 65535.0));
    let read = |colour, pixel: &dyn Fn(u16) -> Vec<u16>| {
        let pixels: Vec<_> =
            levels.into_iter().flat_map(pixel).flat_map(u16::to_be_bytes).collect();
        Grid::parse("a.PNG", image(3, colour, Sixteen, &pixels))
    };
    let grey = read(Grayscale, &|level| vec![level]).unwrap();
    assert_eq!((grey.columns, &grey.heights[..], grey.cell_size), (3, &heights[..], None));
    assert_eq!(read(Rgb, &|level| vec![level; 3]), Ok(grey));
    let holed = read(GrayscaleAlpha, &|level| vec![level, level]).unwrap();
    assert_eq!((holed.heights[0], &holed.heights[1..]), (None, &heights[1..]));
    assert_refused(read(Rgb, &|level| vec![level, level, 0]), None, "pixel (1, 0) has a colour");

    let coarse = Grid::parse("a.png", image(2, Grayscale, Eight, &[0, 51, 102, 255])).unwrap();
    assert_eq!(coarse.heights, [0.0, 0.2, 0.4, 1.0].map(Some));
}

#[test]
fn a_png_that_is_cut_short_or_damaged_is_refused() {
    let whole = image(4, Grayscale, Sixteen, &Vec::from_iter(0..32));
    for length in 0..whole.len() {
        assert!(Grid::parse("a.png", &whole[..length]).is_err(), "{length} bytes");
    }
    let mut damaged = whole.clone();
    damaged[50] ^= 1;
    assert_refused(Grid::parse("a.png", damaged), None, "not a sound PNG");
}

#[test]
fn a_header_that_claims_a_huge_grid_gets_no_memory_for_it() {
    let png = |side| {
        let mut bytes = Vec::new();
        let mut writer = png::Encoder::new(&mut bytes, side, side).write_header().unwrap();
        writer.write_chunk(png::chunk::IDAT, &[0; 16]).unwrap();
        drop(writer);
        bytes
    };
    let esri = ESRI.replace("ncols 3\nnrows 2", "ncols 8000\nnrows 8000").into_bytes();
    for (name, bytes, line, cause) in [
        ("a.png", png(8000), None, "too short for its 8000 by 8000"),
        ("a.png", png(2_000_000_000), None, "more than the limit"),
        ("a.asc", esri, Some(8), "ends after 6"),
    ] {
        let used = allocation_counter::measure(|| {
            assert_refused(Grid::parse(name, bytes), line, cause);
        });
        assert!(used.bytes_max < 1 << 20, "{name}: {} bytes", used.bytes_max);
    }
}
