//! Cuts a spelled-out grid into the runs of characters between its separators.

/// Text that editors and spreadsheets put around a value: no-break space, zero-width space, BOM.
const WIDE_PADDING: [&[u8]; 3] = [b"\xC2\xA0", b"\xE2\x80\x8B", b"\xEF\xBB\xBF"];

/// `text` without the padding at both ends.
pub(crate) fn trim(mut text: &[u8]) -> &[u8] {
    loop {
        text = text.trim_ascii();
        if text.first().is_none_or(u8::is_ascii) && text.last().is_none_or(u8::is_ascii) {
            return text;
        }
        let shorter = WIDE_PADDING.iter().find_map(|pad| text.strip_prefix(*pad).or_else(|| text.strip_suffix(*pad)));
        match shorter {
            Some(shorter) => text = shorter,
            None => return text,
        }
    }
}

/// Takes off padding, and the guards that keep a spreadsheet from reading a grid as a number.
pub(crate) fn unguard(text: &[u8]) -> &[u8] {
    trim(match trim(text) {
        [b'=', b'"', inner @ .., b'"'] | [b'"', inner @ .., b'"'] => inner,
        [b'\'', inner @ .., b'\''] | [b'\'', inner @ ..] => inner,
        bare => bare,
    })
}

/// Whether quotes separate cells, as in `['1', '2']`, or are stray characters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Quotes {
    Separate,
    Stray,
}

impl Quotes {
    pub fn within(text: &[u8]) -> Quotes {
        if matches!(text.first(), Some(b'[' | b'(' | b'{')) { Quotes::Separate } else { Quotes::Stray }
    }
}

/// The length of the separator that starts `text`, or 0. These are the only separators of cells.
#[inline(always)]
pub(crate) fn separator_length(text: &[u8], quotes: Quotes) -> usize {
    match text {
        [b' ' | b'\t' | b'\r' | b'\n' | b',' | b';' | b':' | b'|' | b'/', ..] => 1,
        [b'[' | b']' | b'(' | b')' | b'{' | b'}', ..] => 1,
        [b'"' | b'\'', ..] if quotes == Quotes::Separate => 1,
        [0xC2, 0xA0, ..] => 2,
        // U+2500 to U+257F, the box-drawing characters.
        [0xE2, 0x94 | 0x95, 0x80..=0xBF, ..] => 3,
        _ => 0,
    }
}

#[inline]
pub(crate) fn tokens(mut text: &[u8], quotes: Quotes) -> impl Iterator<Item = &[u8]> + Clone {
    std::iter::from_fn(move || {
        while let skip @ 1.. = separator_length(text, quotes) {
            text = &text[skip..];
        }
        let mut end = 0;
        while end < text.len() && (text[end].is_ascii_digit() || separator_length(&text[end..], quotes) == 0) {
            end += 1;
        }
        text.split_off(..end).filter(|token| !token.is_empty())
    })
}

/// The characters of a token. A byte that is not UTF-8 is one character.
#[inline]
pub(crate) fn characters(mut token: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let length = if token.first()?.is_ascii() {
            1
        } else {
            let start = token[..token.len().min(4)].utf8_chunks().next()?;
            start.valid().chars().next().map_or(1, char::len_utf8)
        };
        token.split_off(..length)
    })
}

/// What lines like `Grid 7` and `Grid 12` have in common.
pub(crate) fn without_digits(text: &[u8]) -> Vec<u8> {
    trim(text).iter().copied().filter(|byte| !byte.is_ascii_digit()).collect()
}
