//! The time that a frame of characters takes.

use anyhow::{Result, bail};

use crate::options::Options;

pub fn compare(_: &Options) -> Result<String> {
    bail!("there are no characters to time")
}
