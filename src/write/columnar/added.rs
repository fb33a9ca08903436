//! The columns that an input has outside its rows. A split stores them, since its rows are neither evenly spaced nor
//! in the same folders.

use std::collections::BTreeSet;
use std::ops::Range;

use arrow_schema::{DataType, Field, Metadata};
use serde_json::Value;

use super::pandas::{self, RangeIndex};
use crate::io::partition::{Partition, value_of};
use crate::records::Schema;

pub struct AddedColumn {
    pub name: String,
    pub kind: Kind,
}

pub enum Kind {
    /// pandas' index, with its name.
    Index(Value),
    /// A partition column whose values all fit 32 bits. pyarrow reads such names as numbers.
    Numbers,
    /// Any other partition column, with all its values in sorted order.
    Categories(Vec<String>),
}

/// What one input gives to the added columns.
pub struct InputValues {
    index: RangeIndex,
    partitions: Vec<Partition>,
}

impl AddedColumn {
    /// As in pandas, the column has the index's own name if that is free.
    pub fn index(index: &RangeIndex, is_taken: impl Fn(&str) -> bool) -> AddedColumn {
        let numbered = (0..).map(|level| format!("__index_level_{level}__"));
        let name = index.name.as_str().map(String::from).into_iter().chain(numbered).find(|name| !is_taken(name));
        AddedColumn { name: name.unwrap_or_default(), kind: Kind::Index(index.name.clone()) }
    }

    pub fn partition(column: &str, inputs: &[Vec<Partition>]) -> AddedColumn {
        let values: BTreeSet<&str> = inputs.iter().filter_map(|partitions| value_of(partitions, column)).collect();
        let kind = if values.iter().all(|value| value.parse::<i32>().is_ok()) {
            Kind::Numbers
        } else {
            Kind::Categories(values.into_iter().map(String::from).collect())
        };
        AddedColumn { name: column.to_owned(), kind }
    }

    fn field(&self) -> Field {
        let data_type = match self.kind {
            Kind::Index(_) => DataType::Int64,
            Kind::Numbers => DataType::Int32,
            Kind::Categories(_) => DataType::Dictionary(Box::new(DataType::Int32), Box::new(DataType::Utf8)),
        };
        Field::new(&self.name, data_type, true)
    }
}

impl InputValues {
    pub fn of(schema: &Schema) -> InputValues {
        let index = super::range_index(schema).unwrap_or(RangeIndex::POSITIONS);
        InputValues { index, partitions: schema.partitions.clone() }
    }

    pub fn ids(&self, spans: &[Range<usize>]) -> Vec<i64> {
        spans.iter().cloned().flatten().map(|row| self.index.id_of(row)).collect()
    }

    pub fn text(&self, column: &AddedColumn) -> Option<&str> {
        value_of(&self.partitions, &column.name)
    }

    pub fn number(&self, column: &AddedColumn) -> Option<i32> {
        self.text(column)?.parse().ok()
    }
}

/// pandas' description of an output that has the `added` columns, if it differs from that in `metadata`.
pub fn new_description(metadata: &Metadata, added: &[AddedColumn]) -> Option<String> {
    let index = added.iter().find_map(|column| match &column.kind {
        Kind::Index(name) => Some((column.name.as_str(), name)),
        _ => None,
    });
    pandas::of_split(metadata, index)
}

/// `schema` with the `added` columns, and with pandas' new `description`.
pub fn extend(schema: &arrow_schema::Schema, added: &[AddedColumn], description: Option<&str>) -> arrow_schema::Schema {
    let fields = schema.fields().iter().cloned().chain(added.iter().map(|column| column.field().into()));
    let mut metadata = schema.metadata.clone();
    if let Some(description) = description {
        metadata.insert(pandas::KEY, description);
    }
    arrow_schema::Schema::new_with_metadata(fields.collect::<Vec<_>>(), metadata)
}
