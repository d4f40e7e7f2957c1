//! A static job graph and its executor, internal to Isostep.
