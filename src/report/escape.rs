//! Appends text to a report's buffer and escapes it there, so that a message needs no buffer of its own.

/// In `out` from `start` on, replaces each special byte with what `escape` writes for it.
#[inline(always)]
pub fn escape_from(start: usize, out: &mut Vec<u8>, is_special: impl Fn(u8) -> bool, escape: fn(u8, &mut Vec<u8>)) {
    // No short circuit, so that the loop vectorises.
    if !out[start..].iter().fold(false, |any, &byte| any | is_special(byte)) {
        return;
    }
    // The escaped copy goes after the text, which is then removed.
    let text = start..out.len();
    for at in text.clone() {
        match out[at] {
            byte if is_special(byte) => escape(byte, out),
            byte => out.push(byte),
        }
    }
    out.drain(text);
}

#[inline(always)]
pub fn append<'a>(parts: impl IntoIterator<Item = &'a str>, out: &mut Vec<u8>) {
    parts.into_iter().for_each(|part| out.extend_from_slice(part.as_bytes()));
}
