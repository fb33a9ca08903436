//! Finds where JSON values end, without parsing them. `serde_json` judges each one afterwards.

use memchr::memchr2;

use crate::error::{Error, ErrorCode};

pub const DEPTH_LIMIT: usize = 128;

/// The position of the bracket that is one too many.
#[derive(Clone, Copy)]
pub struct TooDeep(pub usize);

impl TooDeep {
    /// The same bracket, in a text that has `offset` more bytes in front.
    pub fn after(self, offset: usize) -> TooDeep {
        TooDeep(offset + self.0)
    }
}

impl From<TooDeep> for Error {
    fn from(_: TooDeep) -> Error {
        Error::new(ErrorCode::Limit, format!("the JSON is nested deeper than the limit of {DEPTH_LIMIT}"))
    }
}

/// The position of the first byte that `stops` at, outside strings and given the depth after it.
/// The depth is -1 after a bracket that closes what `text` lies in.
#[inline]
fn find(text: &[u8], stops: impl Fn(u8, isize) -> bool) -> Result<Option<usize>, TooDeep> {
    let (mut at, mut depth) = (0, 0);
    while let Some(&byte) = text.get(at) {
        match byte {
            b'"' => match string_length(&text[at..]) {
                Some(length) => at += length - 1,
                None => return Ok(None),
            },
            b'[' | b'{' if depth == DEPTH_LIMIT as isize => return Err(TooDeep(at)),
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth -= 1,
            _ => {}
        }
        if stops(byte, depth) {
            return Ok(Some(at));
        }
        at += 1;
    }
    Ok(None)
}

/// The length of the string that starts `text`, with its quotes.
pub fn string_length(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += memchr2(b'"', b'\\', text.get(at..)?)?;
        if text[at] == b'"' {
            return Some(at + 1);
        }
        at += 2;
    }
}

/// The position of the comma or bracket that ends the element or member that starts `text`.
pub fn item_end(text: &[u8]) -> Result<Option<usize>, TooDeep> {
    find(text, |byte, depth| depth < 0 || (depth == 0 && byte == b','))
}

/// The length of the object or array that starts `text`.
pub fn container_length(text: &[u8]) -> Result<Option<usize>, TooDeep> {
    Ok(find(text, |_, depth| depth <= 0)?.map(|last| last + 1))
}

pub fn verify_depth(text: &[u8]) -> Result<(), TooDeep> {
    let openers = text.iter().filter(|byte| matches!(byte, b'[' | b'{')).count();
    if openers > DEPTH_LIMIT { find(text, |_, _| false).map(drop) } else { Ok(()) }
}

/// The elements or members that follow an opening bracket or a comma, each with its position.
/// The last may be cut short.
pub fn items(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut next = Some(0);
    std::iter::from_fn(move || {
        let start = next?;
        let end = item_end(&text[start..]).ok().flatten().map_or(text.len(), |length| start + length);
        next = (text.get(end) == Some(&b',')).then_some(end + 1);
        let item = text[start..end].trim_ascii_start();
        Some((end - item.len(), item.trim_ascii_end()))
    })
    .filter(|(_, item)| !item.is_empty())
}

/// The key of an object's member, without its quotes, and the value.
pub fn key_and_value(member: &[u8]) -> Option<(&[u8], &[u8])> {
    let length = string_length(member).filter(|_| member[0] == b'"')?;
    let value = member[length..].trim_ascii_start().strip_prefix(b":")?;
    Some((&member[1..length - 1], value.trim_ascii_start()))
}
