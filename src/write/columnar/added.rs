//! The columns that a split adds: pandas' index and the partitions.
//!
//! An input need not store them, since its ids are evenly spaced and its folders name its partitions. Neither is true
//! of a split.

use std::collections::BTreeSet;
use std::ops::Range;

use arrow_schema::{DataType, Field, Metadata};
use serde_json::Value;

use crate::io::partition::{Partition, value_of};
use crate::records::Schema;
use crate::records::pandas::{self, IndexColumn, RangeIndex};

pub struct AddedColumn {
    pub name: String,
    pub added_type: AddedType,
}

pub enum AddedType {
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
        let mut name = match index.name.as_str() {
            Some(name) => name.to_owned(),
            None => "__index_level_0__".to_owned(),
        };
        let mut level = 0;
        while is_taken(&name) {
            name = format!("__index_level_{level}__");
            level += 1;
        }
        AddedColumn { name, added_type: AddedType::Index(index.name.clone()) }
    }

    pub fn partition(column: &str, inputs: &[Vec<Partition>]) -> AddedColumn {
        let values: BTreeSet<&str> = inputs.iter().filter_map(|partitions| value_of(partitions, column)).collect();
        let added_type = if values.iter().all(|value| value.parse::<i32>().is_ok()) {
            AddedType::Numbers
        } else {
            AddedType::Categories(values.into_iter().map(String::from).collect())
        };
        AddedColumn { name: column.to_owned(), added_type }
    }

    fn field(&self) -> Field {
        let data_type = match self.added_type {
            AddedType::Index(_) => DataType::Int64,
            AddedType::Numbers => DataType::Int32,
            AddedType::Categories(_) => DataType::Dictionary(Box::new(DataType::Int32), Box::new(DataType::Utf8)),
        };
        Field::new(&self.name, data_type, true)
    }
}

impl InputValues {
    pub fn of(schema: &Schema) -> InputValues {
        let index = schema.range_index().unwrap_or(RangeIndex::POSITIONS);
        InputValues { index, partitions: schema.partitions.clone() }
    }

    pub fn ids(&self, spans: &[Range<usize>]) -> Vec<i64> {
        spans.iter().cloned().flatten().map(|row| self.index.id_of(row)).collect()
    }

    /// The input's value in a partition column.
    pub fn text(&self, column: &AddedColumn) -> Option<&str> {
        value_of(&self.partitions, &column.name)
    }

    pub fn number(&self, column: &AddedColumn) -> Option<i32> {
        self.text(column)?.parse().ok()
    }
}

/// pandas' description of an output that has the `added` columns, if it differs from that in `metadata`.
pub fn new_description(metadata: &Metadata, added: &[AddedColumn]) -> Option<String> {
    let index = added.iter().find_map(|column| match &column.added_type {
        AddedType::Index(index_name) => Some(IndexColumn { column_name: &column.name, index_name }),
        _ => None,
    });
    pandas::describe_split(metadata, index)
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
