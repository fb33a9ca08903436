//! The type of a column: as its format declares it, or as its values show it.

use super::{Datum, Temporal};
use crate::json::{Node, unescape};

/// Objects with more keys than this, or values that lie deeper, are a map or a document and no columns.
const MOST_KEYS: usize = 256;
const MOST_DEPTH: usize = 16;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum DataType {
    /// There have been only nulls.
    #[default]
    Unknown,
    Scalar(ScalarType),
    List(Box<DataType>),
    Struct(Vec<(String, DataType)>),
    /// No one type fits all values. A format that needs one takes them as text.
    Mixed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ScalarType {
    Bool,
    Integer {
        bits: u8,
        is_signed: bool,
    },
    Float32,
    Float64,
    Decimal {
        precision: u8,
        scale: u8,
    },
    Text,
    /// Bytes that need not be text.
    Binary,
    #[cfg_attr(not(feature = "arrow"), expect(dead_code, reason = "only Arrow and Parquet have dates"))]
    Temporal(Temporal),
}

impl ScalarType {
    pub const INT64: ScalarType = ScalarType::Integer { bits: 64, is_signed: true };

    /// The type that holds the values of both, if there is one.
    fn common(self, other: ScalarType) -> Option<ScalarType> {
        use ScalarType::{Binary, Float32, Float64, Integer, Text};
        match (self, other) {
            _ if self == other => Some(self),
            (Integer { bits: 64, is_signed: false }, _) | (_, Integer { bits: 64, is_signed: false }) => None,
            (Integer { .. }, Integer { .. }) => Some(ScalarType::INT64),
            (Integer { .. } | Float32 | Float64, Integer { .. } | Float32 | Float64) => Some(Float64),
            (Text | Binary, Text | Binary) => Some(Binary),
            (
                ScalarType::Temporal(Temporal::Timestamp { unit, is_utc }),
                ScalarType::Temporal(Temporal::Timestamp { unit: other_unit, is_utc: other_is_utc }),
            ) if is_utc == other_is_utc => {
                Some(ScalarType::Temporal(Temporal::Timestamp { unit: unit.max(other_unit), is_utc }))
            }
            _ => None,
        }
    }
}

impl DataType {
    pub const TEXT: DataType = DataType::Scalar(ScalarType::Text);

    /// Widens it to hold the values of `other` too.
    pub fn merge(&mut self, other: &DataType) {
        match (&mut *self, other) {
            (_, DataType::Unknown) => {}
            (DataType::Unknown, _) => *self = other.clone(),
            (DataType::Scalar(own), DataType::Scalar(other)) => {
                *self = own.common(*other).map_or(DataType::Mixed, DataType::Scalar);
            }
            (DataType::List(own), DataType::List(other)) => own.merge(other),
            (DataType::Struct(own), DataType::Struct(others)) => {
                for (name, other) in others {
                    field_of(own, name).merge(other);
                }
                if own.len() > MOST_KEYS {
                    *self = DataType::Mixed;
                }
            }
            _ => *self = DataType::Mixed,
        }
    }

    /// Widens it to hold `datum` too.
    pub fn observe(&mut self, datum: Datum<'_>) {
        match datum {
            Datum::Null => {}
            Datum::Text(_) | Datum::Grid(_) | Datum::Plain(_) => self.merge(&DataType::TEXT),
            Datum::Json(json) => match Node::parse(json) {
                Ok(node) => self.observe_node(node, 0),
                Err(_) => *self = DataType::Mixed,
            },
        }
    }

    fn observe_node(&mut self, node: Node<'_>, depth: usize) {
        let raw = node.raw();
        match raw {
            b"null" => {}
            b"true" | b"false" => self.merge(&DataType::Scalar(ScalarType::Bool)),
            [b'"', ..] => self.merge(&DataType::TEXT),
            [b'[' | b'{', ..] if depth == MOST_DEPTH => *self = DataType::Mixed,
            [b'[', ..] => {
                self.merge(&DataType::List(Box::default()));
                if let DataType::List(items) = self {
                    node.items().for_each(|item| items.observe_node(item, depth + 1));
                }
            }
            [b'{', ..] => {
                self.merge(&DataType::Struct(Vec::new()));
                for (key, value) in node.members() {
                    let DataType::Struct(fields) = self else { return };
                    let mut scratch = Vec::new();
                    let name = String::from_utf8_lossy(unescape(key, &mut scratch));
                    field_of(fields, &name).observe_node(value, depth + 1);
                    if fields.len() > MOST_KEYS {
                        *self = DataType::Mixed;
                    }
                }
            }
            _ => self.merge(&type_of_number(raw)),
        }
    }
}

fn field_of<'f>(fields: &'f mut Vec<(String, DataType)>, name: &str) -> &'f mut DataType {
    let index = fields.iter().position(|(known, _)| known == name).unwrap_or(fields.len());
    if index == fields.len() {
        fields.push((name.to_owned(), DataType::Unknown));
    }
    &mut fields[index].1
}

/// A float would round a whole number that is past 64 bits, so that stays text.
fn type_of_number(number: &[u8]) -> DataType {
    if !number.iter().all(|&byte| byte.is_ascii_digit() || byte == b'-') {
        return DataType::Scalar(ScalarType::Float64);
    }
    let fits = str::from_utf8(number).is_ok_and(|number| number.parse::<i64>().is_ok());
    if fits { DataType::Scalar(ScalarType::INT64) } else { DataType::Mixed }
}
