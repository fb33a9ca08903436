//! Values that keep their type on the way from an input to an export.
//!
//! Every format hands its values over as a [`Datum`], and every writer of exports takes that. So no
//! code converts one format to another. What a datum does not say, such as the width of an integer,
//! is in its column's [`DataType`].

mod data_type;
mod packed;
#[cfg_attr(not(feature = "parquet"), allow(dead_code, reason = "only Arrow and Parquet have dates"))]
mod time;

pub(crate) use data_type::{DataType, ScalarType};
pub(crate) use packed::Packed;
pub(crate) use time::Temporal;
#[cfg(feature = "arrow")]
pub(crate) use time::TimeUnit;

use crate::grid::Plain;
use crate::json::unescape;

/// One value of one column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Datum<'a> {
    Null,
    /// A string, which need not be UTF-8. A date or a time is its ISO 8601 text.
    Text(&'a [u8]),
    /// A number, a flag, a list or an object, as sound JSON. Python's `NaN` and `Infinity` count as numbers.
    Json(&'a [u8]),
    /// Cells row by row, with 0 for a blank.
    Grid(&'a [u8]),
    /// A 9x9 grid that a kernel has passed, as it stood. Only the formats of text take it, which saves its decoding.
    Plain(&'a Plain),
}

/// Why an input's value cannot become a datum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Uncopyable {
    TooLong,
    Type,
    Date,
    /// A list or an object has bytes in it that are no text.
    Bytes,
}

impl Uncopyable {
    /// The words after a column's name.
    pub fn describe(self) -> &'static str {
        match self {
            Uncopyable::TooLong => "has a value past the limit of 16 MiB",
            Uncopyable::Type => "has a type that is not exported, such as an interval",
            Uncopyable::Date => "has a date or a time that no calendar has",
            Uncopyable::Bytes => "has bytes that are not UTF-8 inside a list or an object",
        }
    }
}

impl<'a> Datum<'a> {
    /// `raw` is one sound JSON value. `scratch` is for a string with escapes.
    pub fn of_json(raw: &'a [u8], scratch: &'a mut Vec<u8>) -> Datum<'a> {
        match raw {
            [b'"', inside @ .., b'"'] => Datum::Text(unescape(inside, scratch)),
            b"null" => Datum::Null,
            _ => Datum::Json(raw),
        }
    }

    /// Its text or its cells. A null has none.
    pub fn bytes(self) -> &'a [u8] {
        match self {
            Datum::Null => &[],
            Datum::Text(bytes) | Datum::Json(bytes) | Datum::Grid(bytes) => bytes,
            Datum::Plain(grid) => grid,
        }
    }

    /// Appends it as an item of a list or an object.
    pub fn write_json(self, out: &mut Vec<u8>) -> Result<(), Uncopyable> {
        match self {
            Datum::Null => out.extend_from_slice(b"null"),
            Datum::Json(json) => out.extend_from_slice(json),
            Datum::Text(text) => {
                let text = str::from_utf8(text).map_err(|_| Uncopyable::Bytes)?;
                // Writing to memory cannot fail.
                let _ = serde_json::to_writer(out, text);
            }
            Datum::Grid(_) | Datum::Plain(_) => return Err(Uncopyable::Type),
        }
        Ok(())
    }

    /// A value from a format with no types, where an empty one is all that there is of a null.
    #[inline]
    pub fn of_text(text: &'a [u8]) -> Datum<'a> {
        if text.is_empty() { Datum::Null } else { Datum::Text(text) }
    }
}

/// Divides sound JSON into its strings, which have their quotes, and the text between them.
pub(crate) fn strings_and_gaps(mut json: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let end = match json.first()? {
            b'"' => crate::json::string_end(json, 0).ok(),
            _ => memchr::memchr(b'"', json),
        };
        json.split_off(..end.unwrap_or(json.len()))
    })
}

/// Appends sound JSON without its spaces and line breaks.
pub(crate) fn write_compact(json: &[u8], out: &mut Vec<u8>) {
    for part in strings_and_gaps(json) {
        if part.starts_with(b"\"") {
            out.extend_from_slice(part);
        } else {
            out.extend(part.iter().filter(|byte| !byte.is_ascii_whitespace()));
        }
    }
}
