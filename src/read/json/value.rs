//! One JSON record's fields, and the grids in them.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::scan::{items, key_and_value};
use crate::error::{Error, ErrorCode};
use crate::grid::CELLS;
use crate::grid::likeness::looks_like_grid;
use crate::grid::spelling::Notation;
use crate::read::batch::Value;

/// How far down a search for grids goes.
const SEARCH_DEPTH: usize = 8;

/// What a record is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Object,
    /// An array of fields, such as `[puzzle, solution]`.
    Row,
    /// A grid and nothing else.
    Bare,
}

impl Form {
    pub fn of(record: &[u8]) -> Form {
        match record {
            [b'{', ..] => Form::Object,
            [b'[', inside @ ..] if items(inside).any(|(_, item)| is_grid(item)) => Form::Row,
            _ => Form::Bare,
        }
    }

    pub fn describe(self) -> &'static str {
        match self {
            Form::Object => "an object",
            Form::Row => "an array of fields",
            Form::Bare => "a grid alone",
        }
    }

    /// Whether `record` can be read in this form. A row need not have a grid to be one.
    pub fn admits(self, record: &str) -> bool {
        match self {
            Form::Object => record.starts_with('{'),
            Form::Row => record.starts_with('['),
            Form::Bare => !record.starts_with('{'),
        }
    }

    /// Values stay raw, since a bare 81-digit number would not survive as a float.
    pub fn fields(self, record: &str) -> serde_json::Result<Vec<Field<'_>>> {
        let unnamed = |raw| Field { key: None, raw: RawValue::get(raw) };
        Ok(match self {
            Form::Object => serde_json::from_str::<Members<'_>>(record)?.0,
            Form::Row => serde_json::from_str::<Vec<&RawValue>>(record)?.into_iter().map(unnamed).collect(),
            Form::Bare => vec![unnamed(serde_json::from_str(record)?)],
        })
    }
}

pub struct Field<'a> {
    pub key: Option<Cow<'a, str>>,
    pub raw: &'a str,
}

struct Members<'a>(Vec<Field<'a>>);

impl<'a> Deserialize<'a> for Members<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(serde::Deserialize)]
        struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

        struct InOrder;
        impl<'a> Visitor<'a> for InOrder {
            type Value = Members<'a>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Members<'a>, M::Error> {
                let mut fields = Vec::with_capacity(8);
                while let Some((Key(key), raw)) = map.next_entry::<Key<'a>, &RawValue>()? {
                    fields.push(Field { key: Some(key), raw: raw.get() });
                }
                Ok(Members(fields))
            }
        }
        deserializer.deserialize_map(InOrder)
    }
}

/// A JSON value as the text of a grid or an id.
pub struct Spelled<'a> {
    text: Cow<'a, [u8]>,
    notation: Notation,
}

impl<'a> Spelled<'a> {
    /// `None` for null.
    pub fn of(raw: &'a [u8]) -> Option<Spelled<'a>> {
        let (text, notation) = match raw {
            b"null" => return None,
            [b'"', inside @ .., b'"'] => {
                let unescaped = inside.contains(&b'\\').then(|| serde_json::from_slice::<String>(raw).ok()).flatten();
                (unescaped.map_or(Cow::Borrowed(inside), |text| Cow::Owned(text.into_bytes())), Notation::Text)
            }
            // An indented list would be mostly spaces in a report.
            [b'[', ..] if raw.contains(&b'\n') => (
                Cow::Owned(raw.split(|&byte| byte == b'\n').flat_map(<[u8]>::trim_ascii).copied().collect()),
                Notation::List,
            ),
            [b'[' | b'{', ..] => (Cow::Borrowed(raw), Notation::List),
            _ => (Cow::Borrowed(raw), Notation::Text),
        };
        Some(Spelled { text, notation })
    }

    pub fn value(&self) -> Value<'_> {
        Value { text: &self.text, notation: self.notation }
    }
}

/// Whether `raw` is an object, or a list of them.
pub fn is_structure(raw: &[u8]) -> bool {
    raw.strip_prefix(b"[").unwrap_or(raw).trim_ascii_start().starts_with(b"{")
}

pub fn is_grid(raw: &[u8]) -> bool {
    !is_structure(raw) && Spelled::of(raw).is_some_and(|value| looks_like_grid(&value.text))
}

/// Whether `raw` is a flat list that has a mark or a flag for each record, not a digit for each cell.
fn is_series(raw: &[u8]) -> bool {
    let [b'[', inside @ ..] = raw else { return false };
    let count = items(inside).count();
    let highest = if count.abs_diff(CELLS) > 9 { b'9' } else { b'1' };
    !count.is_multiple_of(CELLS) && items(inside).all(|(_, item)| matches!(item, [digit] if *digit <= highest))
}

/// Whether `raw` is a grid or has one inside. It may be cut short.
pub fn holds_grids(raw: &[u8]) -> bool {
    search(raw, SEARCH_DEPTH)
}

/// The same for the value of an object's member.
pub fn member_holds_grids(value: &[u8]) -> bool {
    !is_series(value) && holds_grids(value)
}

fn search(raw: &[u8], depth: usize) -> bool {
    let inside = match raw {
        [b'[' | b'{', inside @ ..] if depth > 0 => inside,
        _ => &[],
    };
    let has_grid = |(_, item)| match key_and_value(item) {
        Some((_, value)) => !is_series(value) && search(value, depth - 1),
        None => search(item, depth - 1),
    };
    items(inside).any(has_grid) || is_grid(raw)
}

/// Bytes that are not UTF-8 do no harm in a string beside the grids.
pub fn as_text(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

/// The parser's message without its position, which counts from a record, not from the file.
pub fn complaint(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause).replace("EOF", "it ends")
}

pub fn invalid(error: &serde_json::Error) -> Error {
    Error::new(ErrorCode::Corrupt, format!("the JSON is corrupt or truncated: {}", complaint(error)))
}
