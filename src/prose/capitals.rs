//! Above 9x9 a grid may have letters for digits. Among words only capitals count, so rows in small letters get capitals.

use std::borrow::Cow;
use std::ops::Range;

/// `text` with capitals in each stretch of a line that is a row or more of cells: `8 3 7 5 f c 1 b …` or `8375fc1b…`.
pub(crate) fn with_capital_symbols(text: &[u8], side: usize) -> Cow<'_, [u8]> {
    let mut text = Cow::Borrowed(text);
    if side <= 9 {
        return text;
    }
    for stretch in stretches_of_cells(&text, side) {
        let cells = &text[stretch.clone()];
        // In `Here is a 9486GD…` the small letter is a word.
        if cells.iter().any(u8::is_ascii_lowercase) && !cells.iter().any(u8::is_ascii_uppercase) {
            text.to_mut()[stretch].make_ascii_uppercase();
        }
    }
    text
}

/// Where cells follow each other with no word or line end between them, if there are enough for a row.
fn stretches_of_cells(text: &[u8], side: usize) -> Vec<Range<usize>> {
    let mut stretches = Vec::new();
    let (mut start, mut at, mut cells) = (0, 0, 0);
    for piece in text.chunk_by(|&one, &other| is_in_token(one) == is_in_token(other)) {
        let ends_stretch = if is_in_token(piece[0]) { !is_cells(piece, side) } else { piece.contains(&b'\n') };
        if ends_stretch {
            if cells >= side {
                stretches.push(start..at);
            }
            (start, cells) = (at + piece.len(), 0);
        } else if is_in_token(piece[0]) {
            cells += piece.len();
        }
        at += piece.len();
    }
    if cells >= side {
        stretches.push(start..at);
    }
    stretches
}

fn is_in_token(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_')
}

/// `face` could be the row of a box, but is likelier a word. So a group needs a digit, or the length of a row.
fn is_cells(token: &[u8], side: usize) -> bool {
    let last_letter = b'a' + side as u8 - 1;
    let are_symbols = token.iter().all(|byte| byte.to_ascii_lowercase() <= last_letter);
    let letters = token.iter().filter(|byte| byte.is_ascii_alphabetic()).count();
    are_symbols && (letters <= 1 || token.len() >= side || token.iter().any(u8::is_ascii_digit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_rows_of_cells_get_capitals() {
        for (text, expected) in [
            ("So: 8375fc1be0a69d42.\nA bad face", "So: 8375FC1BE0A69D42.\nA bad face"),
            ("8 3 7 5 f c 1 b e 0 a 6 9 d 4 2 is a row", "8 3 7 5 F C 1 B E 0 A 6 9 D 4 2 is a row"),
            ("Here is a 8375FC1BE0A69D42", "Here is a 8375FC1BE0A69D42"),
            ("a 1 b 2\nc 3 d 4\ne 5 f 6\n7 a 8 b", "a 1 b 2\nc 3 d 4\ne 5 f 6\n7 a 8 b"),
        ] {
            assert_eq!(with_capital_symbols(text.as_bytes(), 16), expected.as_bytes(), "{text}");
        }
    }
}
