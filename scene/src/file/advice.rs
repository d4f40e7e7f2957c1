//! What to tell someone whose file has a common slip of syntax.

use super::Format;

/// `message` is the parser's, `near` the text around the fault, and the pair the text on either side.
pub(super) fn advice(
    format: Format,
    message: &str,
    near: &str,
    [before, after]: [&str; 2],
) -> Option<&'static str> {
    let is_json = format == Format::Json;
    let is_comment = ["//", "/*", "#"].iter().any(|mark| after.starts_with(mark));
    let is_escape = message.contains("escape") || message.contains("unicode");
    Some(if has_decimal_comma(near) {
        "write decimals with a point, as in 0.5, and no commas in a number"
    } else if is_escape && near.contains('\\') {
        "between double quotes, write / or \\\\ for \\"
    } else if is_json && is_comment {
        "JSON has no comments, but a .toml scene may have them"
    } else if is_json && after.starts_with(['}', ']']) && before.trim_end().ends_with(',') {
        "JSON allows no comma after the last item"
    } else if near.contains(['“', '”', '‘', '’']) {
        "use straight quotes"
    } else if near.contains(['\u{2212}', '–']) {
        "write a minus sign as a plain -"
    } else if near.contains(['\u{a0}', '\u{202f}', '\u{3000}']) {
        "use plain spaces"
    } else {
        return None;
    })
}

/// Whether a key's value starts like `0,5`. Inside a list the same text is two numbers.
fn has_decimal_comma(line: &str) -> bool {
    line.split(['=', ':']).skip(1).filter_map(|value| value.split_once(',')).any(|(whole, rest)| {
        whole.trim_start().parse::<i64>().is_ok() && rest.starts_with(|c: char| c.is_ascii_digit())
    })
}
