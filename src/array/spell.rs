//! Spells a row as text: a string as it is, and a list or a struct as JSON.

use std::io::Write;

use super::{Array, Bits, Kind, Scalar, Strided};
use crate::error::RECORD_LIMIT;
use crate::grid::{Notation, Value};

/// Stands for a value past the limit on records. A part of one could pass for the whole.
pub(crate) const TOO_LONG: &[u8] = b"(a value over the limit of 16 MiB)";

impl<'a> Array<'a> {
    /// A row that is stored as a string, and is not null.
    #[inline]
    pub(crate) fn text(&self, row: usize) -> Option<&'a [u8]> {
        match self.scalar(row)? {
            Scalar::Text(text) => Some(text),
            _ => None,
        }
    }

    /// A row as text, or `None` for a null or an empty list.
    #[inline]
    pub(crate) fn value<'s>(&'s self, row: usize, scratch: &'s mut Vec<u8>) -> Option<Value<'s>> {
        scratch.clear();
        let value = match self.scalar(row) {
            Some(Scalar::Null) => return None,
            Some(Scalar::Text(text)) => Value::text(text),
            Some(scalar) => {
                scalar.spell(scratch);
                Value::text(scratch)
            }
            None => {
                self.spell_json(row, scratch);
                Some(Value { text: scratch, notation: Notation::List }).filter(|list| list.text != b"[]")?
            }
        };
        Some(if value.text.len() > RECORD_LIMIT { Value::text(TOO_LONG) } else { value })
    }

    /// `None` if the row has other values inside it.
    #[inline]
    fn scalar(&self, row: usize) -> Option<Scalar<'a>> {
        let (own, text) = (self.rows.start + row, |text: Option<&'a [u8]>| text.map_or(Scalar::Null, Scalar::Text));
        Some(match &self.kind {
            _ if self.has_nulls(row..row + 1) => Scalar::Null,
            Kind::Nulls => Scalar::Null,
            &Kind::Booleans(bytes) => Scalar::Bool(Bits { bytes, first: 0 }.get(own)),
            Kind::Strided(strided) if strided.inner.is_empty() => strided.scalar(strided.place(own)),
            Kind::Texts(texts) => text(texts[own]),
            Kind::Strings(offsets, bytes) => text(bytes.get(offsets.span(own..own + 1))),
            Kind::StringViews(views, buffers) => text(viewed(&views[own], buffers)),
            Kind::Dictionary(keys, values) => {
                Array::look_up(keys, values, own).map_or(Some(Scalar::Null), |(values, row)| values.scalar(row))?
            }
            Kind::Strided(_) | Kind::Lists(..) | Kind::Structs(_) => return None,
        })
    }

    fn spell_json(&self, row: usize, out: &mut Vec<u8>) {
        let own = self.rows.start + row;
        match (self.scalar(row), &self.kind) {
            (Some(scalar), _) => scalar.spell_json(out),
            (_, Kind::Strided(strided)) => strided.spell_json(strided.place(own), &strided.inner, out),
            (_, Kind::Lists(offsets, items)) => {
                join(*b"[]", offsets.span(own..own + 1), out, |item, out| items.spell_json(item.min(items.len()), out));
            }
            (_, Kind::Structs(fields)) => join(*b"{}", fields, out, |(name, field), out| {
                Scalar::Text(name.as_bytes()).spell_json(out);
                out.push(b':');
                field.spell_json(own, out);
            }),
            (_, Kind::Dictionary(keys, values)) => {
                Array::look_up(keys, values, own).into_iter().for_each(|(values, row)| values.spell_json(row, out));
            }
            _ => {}
        }
    }
}

impl Strided<'_> {
    fn spell_json(&self, place: usize, inner: &[(usize, isize)], out: &mut Vec<u8>) {
        let Some((&(length, stride), inner)) = inner.split_first() else { return self.scalar(place).spell_json(out) };
        let place = |nth: usize| place.wrapping_add_signed(stride.wrapping_mul(nth as isize));
        join(*b"[]", 0..length, out, |nth, out| self.spell_json(place(nth), inner, out));
    }
}

/// It gives up past the limit on records, since a few bytes can claim a list of billions.
fn join<T>(ends: [u8; 2], items: impl IntoIterator<Item = T>, out: &mut Vec<u8>, spell: impl Fn(T, &mut Vec<u8>)) {
    out.push(ends[0]);
    for (nth, item) in items.into_iter().enumerate() {
        if out.len() > RECORD_LIMIT {
            return;
        }
        out.extend((nth > 0).then_some(b','));
        spell(item, out);
    }
    out.push(ends[1]);
}

/// A view is a length and up to 12 bytes, or a length, a prefix, a buffer and a place in it.
#[inline]
fn viewed<'a>(view: &'a [u8; 16], buffers: &[&'a [u8]]) -> Option<&'a [u8]> {
    let word = |nth: usize| u32::from_le_bytes(view.as_chunks().0[nth]) as usize;
    let rest = if word(0) <= 12 { &view[4..] } else { buffers.get(word(2))?.get(word(3)..)? };
    rest.get(..word(0))
}

// Writing to memory cannot fail.
impl Scalar<'_> {
    pub fn spell(self, out: &mut Vec<u8>) {
        let _ = match self {
            Scalar::Null => out.write_all(b"null"),
            Scalar::Bool(value) => write!(out, "{value}"),
            Scalar::Integer(number) | Scalar::Decimal(number, 0) => {
                out.write_all(itoa::Buffer::new().format(number).as_bytes())
            }
            Scalar::Single(number) => write!(out, "{number:?}"),
            Scalar::Double(number) => write!(out, "{number:?}"),
            Scalar::Decimal(digits, scale) => {
                let (size, one, scale) = (digits.unsigned_abs(), 10_u128.pow(scale.into()), usize::from(scale));
                write!(out, "{}{}.{:0scale$}", if digits < 0 { "-" } else { "" }, size / one, size % one)
            }
            Scalar::Text(text) => out.write_all(text),
            Scalar::Utf32(characters, is_big_endian) => {
                characters.iter().take(RECORD_LIMIT + 1).try_for_each(|&bytes| {
                    let code = if is_big_endian { u32::from_be_bytes(bytes) } else { u32::from_le_bytes(bytes) };
                    let character = char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
                    out.write_all(character.encode_utf8(&mut [0; 4]).as_bytes())
                })
            }
            Scalar::Opaque(bytes) => bytes.iter().take(RECORD_LIMIT).enumerate().try_for_each(|(nth, byte)| {
                let is_uuid_group = bytes.len() == 16 && [4, 6, 8, 10].contains(&nth);
                write!(out, "{}{byte:02x}", if is_uuid_group { "-" } else { "" })
            }),
        };
    }

    fn spell_json(self, out: &mut Vec<u8>) {
        let quote = |text: &[u8], out: &mut Vec<u8>| {
            let _ = serde_json::to_writer(out, &String::from_utf8_lossy(&text[..text.len().min(RECORD_LIMIT)]));
        };
        match self {
            Scalar::Text(text) => quote(text, out),
            Scalar::Utf32(..) | Scalar::Opaque(_) => {
                let mut text = Vec::new();
                self.spell(&mut text);
                quote(&text, out);
            }
            _ => self.whole().map_or(self, |whole| Scalar::Integer(whole.into())).spell(out),
        }
    }
}
