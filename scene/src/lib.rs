//! Scene files and built-in scenes for Isostep.
