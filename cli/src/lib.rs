//! The isostep command.
