//! Gives a row with its type and its exact value, for an export.

use super::{Array, Dimension, Element, Scalar, Strided, Values};
use crate::datum::{DataType, Datum, ScalarType, Uncopyable};
use crate::error::RECORD_LIMIT;

/// The Julian day on which 1970 began.
const JULIAN_1970: i128 = 2_440_588;

impl<'a> Array<'a> {
    /// Says what the values are where their bytes do not show it, as with the integers of a date.
    #[cfg(feature = "arrow")]
    pub(crate) fn declare(self, declared: Option<ScalarType>) -> Array<'a> {
        Array { declared, ..self }
    }

    /// The type of its innermost values, if they have a fixed size or their format declares one.
    fn scalar_type(&self) -> Option<ScalarType> {
        match &self.values {
            Values::Strided(strided) => Some(self.declared.unwrap_or(type_of(strided.element))),
            _ => self.declared,
        }
    }

    pub(crate) fn data_type(&self) -> DataType {
        match &self.values {
            Values::Nulls => DataType::Unknown,
            Values::Booleans(_) => DataType::Scalar(ScalarType::Bool),
            Values::Strided(strided) => {
                let element = self.scalar_type().map_or(DataType::Unknown, DataType::Scalar);
                strided.row_shape.iter().fold(element, |items, _| DataType::List(Box::new(items)))
            }
            Values::Texts(_) | Values::Strings { .. } | Values::StringViews { .. } => {
                DataType::Scalar(self.declared.unwrap_or(ScalarType::Text))
            }
            Values::Lists { items, .. } => DataType::List(Box::new(items.data_type())),
            Values::Structs(fields) => {
                DataType::Struct(fields.iter().map(|(name, field)| (name.clone(), field.data_type())).collect())
            }
            Values::Dictionary { parts, .. } => {
                let mut all = DataType::Unknown;
                parts.iter().for_each(|part| all.merge(&part.data_type()));
                all
            }
        }
    }

    pub(crate) fn datum<'s>(&'s self, row: usize, scratch: &'s mut Vec<u8>) -> Result<Datum<'s>, Uncopyable> {
        scratch.clear();
        if self.has_nulls(row..row + 1) {
            return Ok(Datum::Null);
        }
        if let Values::Dictionary { keys, parts } = &self.values {
            let found = Array::look_up(keys, parts, self.rows.start + row);
            return found.map_or(Ok(Datum::Null), |(part, row)| part.datum(row, scratch));
        }
        match self.scalar(row) {
            Some(scalar) => scalar_datum(scalar, self.scalar_type(), scratch),
            None => self.write_inner_values(row, scratch).map(|()| Datum::Json(scratch)),
        }
    }

    /// Appends the JSON of a list or a struct.
    fn write_inner_values(&self, row: usize, out: &mut Vec<u8>) -> Result<(), Uncopyable> {
        let (stored, mut scratch) = (self.rows.start + row, Vec::new());
        match &self.values {
            Values::Strided(strided) => write_nested(strided, strided.place_of(stored), &strided.row_shape, out),
            Values::Lists { offsets, items } => join(*b"[]", offsets.span(stored..stored + 1), out, |item, out| {
                items.datum(item.min(items.len()), &mut scratch)?.write_json(out)
            }),
            Values::Structs(fields) => join(*b"{}", fields, out, |(name, field), out| {
                Datum::Text(name.as_bytes()).write_json(out)?;
                out.push(b':');
                field.datum(stored, &mut scratch)?.write_json(out)
            }),
            // Rows of the other types are always scalars.
            _ => Ok(()),
        }
    }
}

fn type_of(element: Element) -> ScalarType {
    let bits = (8 * element.size().min(8)) as u8;
    match element {
        Element::I8 | Element::I16 | Element::I32 | Element::I64 => ScalarType::Integer { bits, is_signed: true },
        Element::U8 | Element::U16 | Element::U32 | Element::U64 => ScalarType::Integer { bits, is_signed: false },
        Element::F16 | Element::F32 => ScalarType::Float32,
        Element::F64 => ScalarType::Float64,
        Element::Bool => ScalarType::Bool,
        Element::Decimal { scale, .. } => ScalarType::Decimal { precision: 38, scale: scale.min(38) },
        Element::Bytes(_) | Element::Utf32(_) | Element::Uuid | Element::Opaque(_) => ScalarType::Text,
    }
}

fn scalar_datum<'s>(
    scalar: Scalar<'s>,
    declared: Option<ScalarType>,
    out: &'s mut Vec<u8>,
) -> Result<Datum<'s>, Uncopyable> {
    if let Some(ScalarType::Temporal(temporal)) = declared {
        let text = steps_of(scalar).and_then(|steps| temporal.spell(steps)).ok_or(Uncopyable::Date)?;
        out.extend_from_slice(text.as_bytes());
        return Ok(Datum::Text(out));
    }
    match scalar {
        Scalar::Null => return Ok(Datum::Null),
        Scalar::Text(text) if text.len() > RECORD_LIMIT => return Err(Uncopyable::TooLong),
        Scalar::Text(text) => return Ok(Datum::Text(text)),
        // A decimal of more than 38 digits has been rounded.
        Scalar::Double(_) if matches!(declared, Some(ScalarType::Decimal { .. })) => return Err(Uncopyable::Type),
        Scalar::Opaque(_) => return Err(Uncopyable::Type),
        _ => scalar.spell(out),
    }
    Ok(match (scalar, &out[..]) {
        (Scalar::Utf32 { .. } | Scalar::Uuid(_), text) => Datum::Text(text),
        (_, b"inf") => Datum::Json(b"Infinity"),
        (_, b"-inf") => Datum::Json(b"-Infinity"),
        (_, number) => Datum::Json(number),
    })
}

/// The integer of a date or a time. Parquet's INT96 has the nanoseconds of a day, and then the Julian day.
fn steps_of(scalar: Scalar<'_>) -> Option<i128> {
    match scalar {
        Scalar::Integer(steps) => Some(steps),
        Scalar::Opaque(bytes) => {
            let (nanos, day) = (i64::from_le_bytes(*bytes.first_chunk()?), i32::from_le_bytes(*bytes.last_chunk()?));
            Some((i128::from(day) - JULIAN_1970) * 86_400_000_000_000 + i128::from(nanos))
        }
        _ => None,
    }
}

/// Appends the elements from `start` on as lists that are nested as `shape` says.
fn write_nested(strided: &Strided<'_>, start: usize, shape: &[Dimension], out: &mut Vec<u8>) -> Result<(), Uncopyable> {
    let Some((outer, inner)) = shape.split_first() else {
        return scalar_datum(strided.scalar_at(start), None, &mut Vec::new())?.write_json(out);
    };
    join(*b"[]", outer.places(start), out, |place, out| write_nested(strided, place, inner, out))
}

/// Appends `items` between two brackets, with commas. A few bytes can claim a list of billions.
fn join<T>(
    [open, close]: [u8; 2],
    items: impl IntoIterator<Item = T>,
    out: &mut Vec<u8>,
    mut write: impl FnMut(T, &mut Vec<u8>) -> Result<(), Uncopyable>,
) -> Result<(), Uncopyable> {
    out.push(open);
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            out.push(b',');
        }
        write(item, out)?;
        if out.len() > RECORD_LIMIT {
            return Err(Uncopyable::TooLong);
        }
    }
    out.push(close);
    Ok(())
}
