//! Prints one line for each public item in the rustdoc JSON file that it is given.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("give the path of a rustdoc JSON file")?;
    // Auto traits stay in: a type that ceases to be `Send` is a break.
    let api = public_api::Builder::from_rustdoc_json(path).omit_blanket_impls(true).build()?;
    print!("{api}");
    Ok(())
}
