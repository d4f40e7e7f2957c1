//! PNG height maps. Grey levels are taken as they are stored, with no regard to gamma.

use std::io::Cursor;

use png::{BitDepth, Decoder, DecodingError, Transformations};

use super::{Flaw, Grid, sample_count};

/// Deflate cannot shrink data further, so a header that claims more is false.
const BEST_COMPRESSION: u64 = 1032;

pub(super) fn read(bytes: Vec<u8>) -> Result<Grid, Flaw> {
    let mut decoder = Decoder::new(Cursor::new(&bytes[..]));
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let info = decoder.read_header_info().map_err(damaged)?;
    let (width, height) = (info.width, info.height);
    let count = sample_count(width.into(), height.into()).map_err(Flaw::whole)?;
    if count as u64 * info.bits_per_pixel() as u64 / 8 > BEST_COMPRESSION * bytes.len() as u64 {
        let cause = format!("the file is too short for its {width} by {height} pixels");
        return Err(Flaw::whole(cause));
    }

    let mut reader = decoder.read_info().map_err(damaged)?;
    let size = reader.output_buffer_size().ok_or_else(|| damaged(DecodingError::LimitsExceeded))?;
    let mut pixels = vec![0; size];
    let frame = reader.next_frame(&mut pixels).map_err(damaged)?;
    reader.finish().map_err(damaged)?;
    if (frame.width, frame.height) != (width, height) {
        return Err(Flaw::whole("the first frame does not fill the image"));
    }

    let (channel_bytes, white) =
        if frame.bit_depth == BitDepth::Sixteen { (2, 65535.0) } else { (1, 255.0) };
    let channels = frame.color_type.samples();
    let columns = width as usize;
    let sample = |(index, pixel): (usize, &[u8])| {
        let level = |channel: usize| {
            let bytes = &pixel[channel * channel_bytes..][..channel_bytes];
            bytes.iter().fold(0, |level, &byte| level << 8 | u32::from(byte))
        };
        if channels.is_multiple_of(2) && level(channels - 1) == 0 {
            Ok(None)
        } else if channels >= 3 && (level(0) != level(1) || level(0) != level(2)) {
            let (x, y) = (index % columns, index / columns);
            Err(Flaw::whole(format!("a height map is grey, but pixel ({x}, {y}) has a colour")))
        } else {
            Ok(Some(f64::from(level(0)) / white))
        }
    };
    let pixels = pixels.chunks_exact(channels * channel_bytes).take(count);
    let heights = pixels.enumerate().map(sample).collect::<Result<_, _>>()?;
    Ok(Grid { columns, heights, cell_size: None })
}

fn damaged(error: DecodingError) -> Flaw {
    Flaw::whole(match error {
        // The bytes are in memory, so their end is all that can go wrong.
        DecodingError::IoError(_) => "the PNG file is cut short".to_owned(),
        other => format!("this is not a sound PNG file: {other}"),
    })
}
