//! Cuts a long TOML scene into pieces that are documents in their own right.
//!
//! The TOML parser holds tokens, events and a tree for all that it is given, tens of times the size
//! of the text. Given one piece at a time, it needs a few megabytes for a scene of any length.

use std::collections::HashMap;
use std::ops::Range;

use toml_parser::lexer::TokenKind;

const PIECE_BYTES: usize = 64 * 1024;

/// Ranges that cover `text` in order. All but the first start at an entry of a top-level list.
pub(super) fn pieces(text: &str) -> Vec<Range<usize>> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for cut in safe_cuts(text) {
        if cut - start >= PIECE_BYTES {
            pieces.push(start..cut);
            start = cut;
        }
    }
    pieces.push(start..text.len());
    pieces
}

fn safe_cuts(text: &str) -> Vec<usize> {
    let mut cuts = Vec::new();
    let mut last_entries = HashMap::new();
    for offset in header_offsets(text) {
        let header = &text[offset..];
        let key = header.trim_start_matches(['[', ' ', '\t', '"', '\'']);
        let (name, rest) = key.split_at(key.bytes().take_while(u8::is_ascii_lowercase).count());
        let stands_alone = rest.trim_start_matches([' ', '\t', '"', '\'']).starts_with(']');
        if !stands_alone {
            // Such as a shape or a motor, which belongs to the last entry of its list however far back.
            let owner = last_entries.get(name).copied();
            cuts.truncate(cuts.partition_point(|&cut| Some(cut) <= owner));
        } else if header.starts_with("[[") {
            last_entries.insert(name, offset);
            cuts.push(offset);
        }
    }
    cuts
}

/// Where table headers start. The lexer keeps look-alikes in strings, comments and lists out.
fn header_offsets(text: &str) -> impl Iterator<Item = usize> {
    let mut depth = 0_usize;
    let mut line_is_blank = true;
    toml_parser::Source::new(text).lex().filter_map(move |token| {
        let kind = token.kind();
        let is_header = kind == TokenKind::LeftSquareBracket && depth == 0 && line_is_blank;
        match kind {
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => depth += 1,
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                depth = depth.saturating_sub(1);
            }
            _ => {}
        }
        if kind != TokenKind::Whitespace {
            line_is_blank = kind == TokenKind::Newline;
        }
        is_header.then(|| token.span().start())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headers_inside_strings_comments_and_lists_are_not_cut_at() {
        let text = "a = '''\n[[body]]\n'''\n# [[body]]\nb = [\n[[body]]\n]\n  [[body]]\n";
        assert_eq!(safe_cuts(text), [text.rfind("[[body]]").unwrap()]);
    }

    #[test]
    fn a_shape_stays_with_its_body_across_a_command() {
        let text = "[[body]]\n[[command]]\n[[body.shape]]\n[[command]]\n";
        assert_eq!(safe_cuts(text), [0, text.rfind("[[command]]").unwrap()]);
    }

    #[test]
    fn a_shape_stays_with_its_query_across_a_body() {
        let text = "[[query]]\n[[body]]\n[query.shape]\n[[query]]\n[query.shape]\n";
        assert_eq!(safe_cuts(text), [0, text.rfind("[[query]]").unwrap()]);
    }

    #[test]
    fn a_motor_stays_with_its_joint_however_the_headers_are_written() {
        let text = "[[body]]\n[[ 'joint' ]]\n[[body]]\n[world]\n[ \"joint\" . motor ]\n";
        assert_eq!(safe_cuts(text), [0, text.find("[[ ").unwrap()]);
    }

    #[test]
    fn pieces_of_a_long_scene_are_short_and_cover_it() {
        let text = "[[body]]\nkind = 'static'\n".repeat(20_000);
        let pieces = pieces(&text);
        assert!(pieces.iter().all(|piece| piece.len() < PIECE_BYTES + 100));
        assert_eq!(pieces.into_iter().map(|piece| &text[piece]).collect::<String>(), text);
    }
}
