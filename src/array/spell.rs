//! Spells a row as text: a string as it is, and a list or a struct as JSON.

use std::io::Write;

use super::{Array, Dimension, Scalar, Strided, StringView, Values};
use crate::error::RECORD_LIMIT;
use crate::grid::{Notation, Value};

/// A value is past the limit on records. No part of it is given out, since a part could pass for the whole.
#[derive(Clone, Copy)]
pub(crate) struct TooLong;

impl TooLong {
    /// What a finding shows in place of the value.
    pub fn placeholder(self) -> Value<'static> {
        Value::text(b"(a value over the limit of 16 MiB)")
    }
}

impl<'a> Array<'a> {
    /// A row that is stored as a string, and is not null.
    #[inline]
    pub(crate) fn text(&self, row: usize) -> Option<&'a [u8]> {
        match self.scalar(row)? {
            Scalar::Text(text) => Some(text),
            _ => None,
        }
    }

    /// As [`Array::try_value`], with a placeholder for a value that is too long.
    #[inline]
    pub(crate) fn value<'s>(&'s self, row: usize, scratch: &'s mut Vec<u8>) -> Option<Value<'s>> {
        self.try_value(row, scratch).unwrap_or_else(|too_long| Some(too_long.placeholder()))
    }

    /// A row as text, or `None` for a null or an empty list.
    #[inline]
    pub(crate) fn try_value<'s>(&'s self, row: usize, scratch: &'s mut Vec<u8>) -> Result<Option<Value<'s>>, TooLong> {
        scratch.clear();
        let value = match self.scalar(row) {
            Some(Scalar::Null) => return Ok(None),
            Some(Scalar::Text(text)) => Value::text(text),
            Some(scalar) => {
                scalar.spell(scratch);
                Value::text(scratch)
            }
            None => {
                self.spell_json(row, scratch);
                if scratch == b"[]" {
                    return Ok(None);
                }
                Value { text: scratch, notation: Notation::List }
            }
        };
        if value.text.len() > RECORD_LIMIT { Err(TooLong) } else { Ok(Some(value)) }
    }

    /// `None` if the row has other values inside it.
    #[inline]
    pub(super) fn scalar(&self, row: usize) -> Option<Scalar<'a>> {
        if self.has_nulls(row..row + 1) {
            return Some(Scalar::Null);
        }
        let stored = self.rows.start + row;
        let text_or_null = |text: Option<&'a [u8]>| text.map_or(Scalar::Null, Scalar::Text);
        Some(match &self.values {
            Values::Nulls => Scalar::Null,
            Values::Booleans(bitmap) => Scalar::Bool(bitmap.get(stored)),
            Values::Strided(strided) if strided.row_shape.is_empty() => strided.scalar_at(strided.place_of(stored)),
            Values::Texts(texts) => text_or_null(texts[stored]),
            Values::Strings { offsets, bytes } => text_or_null(bytes.get(offsets.span(stored..stored + 1))),
            Values::StringViews { views, buffers } => match StringView::parse(&views[stored]) {
                StringView::Short(text) => Scalar::Text(text),
                StringView::Long { buffer, bytes } => text_or_null(buffers.get(buffer).and_then(|all| all.get(bytes))),
            },
            Values::Dictionary { keys, parts } => match Array::look_up(keys, parts, stored) {
                Some((part, row)) => part.scalar(row)?,
                None => Scalar::Null,
            },
            Values::Strided(_) | Values::Lists { .. } | Values::Structs(_) => return None,
        })
    }

    fn spell_json(&self, row: usize, out: &mut Vec<u8>) {
        if let Some(scalar) = self.scalar(row) {
            return scalar.spell_json(out);
        }
        let stored = self.rows.start + row;
        match &self.values {
            Values::Strided(strided) => spell_nested(strided, strided.place_of(stored), &strided.row_shape, out),
            Values::Lists { offsets, items } => {
                let rows = offsets.span(stored..stored + 1);
                join(*b"[]", rows, out, |item, out| items.spell_json(item.min(items.len()), out));
            }
            Values::Structs(fields) => join(*b"{}", fields, out, |(name, field), out| {
                Scalar::Text(name.as_bytes()).spell_json(out);
                out.push(b':');
                field.spell_json(stored, out);
            }),
            Values::Dictionary { keys, parts } => {
                if let Some((part, row)) = Array::look_up(keys, parts, stored) {
                    part.spell_json(row, out);
                }
            }
            // Rows of the other types are always scalars.
            _ => {}
        }
    }
}

/// Spells the elements from `start` on as lists that are nested as `shape` says.
fn spell_nested(strided: &Strided<'_>, start: usize, shape: &[Dimension], out: &mut Vec<u8>) {
    let Some((outer, inner)) = shape.split_first() else { return strided.scalar_at(start).spell_json(out) };
    join(*b"[]", outer.places(start), out, |place, out| spell_nested(strided, place, inner, out));
}

/// Spells `items` between two brackets, with commas. It gives up past the limit on records, since a
/// few bytes can claim a list of billions.
fn join<T>(brackets: [u8; 2], items: impl IntoIterator<Item = T>, out: &mut Vec<u8>, spell: impl Fn(T, &mut Vec<u8>)) {
    out.push(brackets[0]);
    for (index, item) in items.into_iter().enumerate() {
        if out.len() > RECORD_LIMIT {
            return;
        }
        if index > 0 {
            out.push(b',');
        }
        spell(item, out);
    }
    out.push(brackets[1]);
}

impl Scalar<'_> {
    pub(super) fn spell(self, out: &mut Vec<u8>) {
        // Writing to memory cannot fail.
        let _ = match self {
            Scalar::Null => out.write_all(b"null"),
            Scalar::Bool(value) => write!(out, "{value}"),
            Scalar::Integer(number) | Scalar::Decimal { digits: number, scale: 0 } => {
                out.write_all(itoa::Buffer::new().format(number).as_bytes())
            }
            Scalar::Single(number) => write!(out, "{number:?}"),
            Scalar::Double(number) => write!(out, "{number:?}"),
            Scalar::Decimal { digits, scale } => {
                let sign = if digits < 0 { "-" } else { "" };
                let one = 10_u128.pow(scale.into());
                let (whole, fraction) = (digits.unsigned_abs() / one, digits.unsigned_abs() % one);
                write!(out, "{sign}{whole}.{fraction:0width$}", width = usize::from(scale))
            }
            Scalar::Text(text) => out.write_all(text),
            Scalar::Utf32 { characters, is_big_endian } => {
                characters.iter().take(RECORD_LIMIT + 1).try_for_each(|&bytes| {
                    let code = if is_big_endian { u32::from_be_bytes(bytes) } else { u32::from_le_bytes(bytes) };
                    let character = char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
                    out.write_all(character.encode_utf8(&mut [0; 4]).as_bytes())
                })
            }
            Scalar::Uuid(bytes) => bytes.iter().enumerate().try_for_each(|(index, byte)| {
                let starts_group = [4, 6, 8, 10].contains(&index);
                write!(out, "{}{byte:02x}", if starts_group { "-" } else { "" })
            }),
            Scalar::Opaque(bytes) => bytes.iter().take(RECORD_LIMIT).try_for_each(|byte| write!(out, "{byte:02x}")),
        };
    }

    fn spell_json(self, out: &mut Vec<u8>) {
        let quote = |text: &[u8], out: &mut Vec<u8>| {
            let _ = serde_json::to_writer(out, &String::from_utf8_lossy(&text[..text.len().min(RECORD_LIMIT)]));
        };
        match self {
            Scalar::Text(text) => quote(text, out),
            Scalar::Utf32 { .. } | Scalar::Uuid(_) | Scalar::Opaque(_) => {
                let mut text = Vec::new();
                self.spell(&mut text);
                quote(&text, out);
            }
            // A whole float is spelled as an integer, so that a list of them reads as a grid.
            _ => self.whole().map_or(self, |whole| Scalar::Integer(whole.into())).spell(out),
        }
    }
}
