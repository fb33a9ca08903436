//! Finds where JSON values end from their brackets and quotes alone, so that a damaged record
//! spoils no other. The parser judges each one afterwards.

use super::error::SyntaxError;
use super::grammar::DEPTH_LIMIT;
use super::strings::string_end;
use crate::bytes::{Marks, any_of};
use crate::error::{Error, ErrorCode};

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

pub fn complaint(error: SyntaxError) -> String {
    match error {
        SyntaxError::Unfinished => "it ends too soon".to_owned(),
        SyntaxError::Expected(what) => format!("expected {what}"),
        SyntaxError::TooDeep(at) => Error::from(TooDeep(at)).message,
    }
}

/// For an error outside the records, which leaves no way to go on.
pub fn corrupt(error: SyntaxError) -> Error {
    match error {
        SyntaxError::TooDeep(at) => TooDeep(at).into(),
        SyntaxError::Unfinished => {
            Error::new(ErrorCode::Corrupt, "the JSON is truncated: it ends before its closing bracket")
        }
        SyntaxError::Expected(_) => {
            Error::new(ErrorCode::Corrupt, format!("the JSON is corrupt: {}", complaint(error)))
        }
    }
}

/// The position of the first comma or bracket that `stops` at, outside strings and given the depth
/// after it. The depth is -1 after a bracket that closes what `text` lies in.
#[inline]
fn find(text: &[u8], stops: impl Fn(u8, isize) -> bool) -> Result<Option<usize>, TooDeep> {
    let (mut depth, mut in_string, mut escaped) = (0, false, usize::MAX);
    for at in Marks::new(text, 0, |lanes| any_of(lanes, *b"\"\\[]{},")) {
        match text[at] {
            _ if at == escaped => continue,
            b'"' => in_string = !in_string,
            b'\\' if in_string => escaped = at + 1,
            _ if in_string => {}
            b'[' | b'{' if depth == DEPTH_LIMIT as isize => return Err(TooDeep(at)),
            b'[' | b'{' => depth += 1,
            byte => {
                depth -= isize::from(matches!(byte, b']' | b'}'));
                if stops(byte, depth) {
                    return Ok(Some(at));
                }
            }
        }
    }
    Ok(None)
}

/// The position of the comma or bracket that ends the element or member that starts `text`.
pub fn item_end(text: &[u8]) -> Result<Option<usize>, TooDeep> {
    find(text, |byte, depth| depth < 0 || (depth == 0 && byte == b','))
}

/// The length of the object or array that starts `text`.
pub fn container_length(text: &[u8]) -> Result<Option<usize>, TooDeep> {
    Ok(find(text, |_, depth| depth <= 0)?.map(|last| last + 1))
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
    if !member.starts_with(b"\"") {
        return None;
    }
    let length = string_end(member, 0).ok()?;
    let value = member[length..].trim_ascii_start().strip_prefix(b":")?;
    Some((&member[1..length - 1], value.trim_ascii_start()))
}

/// The keys of an object as they are written, each with its value. The last may be cut short. Any other value has none.
pub fn members(object: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    items(object.strip_prefix(b"{").unwrap_or_default()).filter_map(|(_, member)| key_and_value(member))
}

/// A value that is no object, with the keys that lead to it.
pub struct Leaf<'a> {
    pub path: Vec<&'a [u8]>,
    pub value: &'a [u8],
}

/// The fields of a record, in objects at any depth. A value that is no object is its own leaf.
pub fn leaves(value: &[u8]) -> Vec<Leaf<'_>> {
    fn add<'a>(value: &'a [u8], path: &mut Vec<&'a [u8]>, leaves: &mut Vec<Leaf<'a>>) {
        if !value.starts_with(b"{") || path.len() == DEPTH_LIMIT {
            return leaves.push(Leaf { path: path.clone(), value });
        }
        for (key, inner) in members(value) {
            path.push(key);
            add(inner, path, leaves);
            path.pop();
        }
    }
    let mut leaves = Vec::new();
    add(value, &mut Vec::new(), &mut leaves);
    leaves
}
