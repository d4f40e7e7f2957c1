//! Suggestions for misspelt names.

/// The known name most like `given`. Jaro-Winkler favours a shared start, so it also finds the
/// word behind an abbreviation.
pub(crate) fn nearest<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> &'a str {
    /// Longer than any known name; it bounds the work that a huge one can cause.
    const COMPARED: usize = 64;
    let given: String = given.chars().take(COMPARED).flat_map(char::to_lowercase).collect();
    let scored = known.into_iter().map(|name| (strsim::jaro_winkler(&given, name), name));
    scored.min_by(|a, b| b.0.total_cmp(&a.0)).map_or("", |(_, name)| name)
}
