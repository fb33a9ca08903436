//! The JSON in which pandas describes a frame, among a file's metadata. In short:
//!
//! ```json
//! {"index_columns": [{"kind": "range", "name": "id", "start": 100, "stop": 200, "step": 1}],
//!  "columns": [{"field_name": "level", "pandas_type": "categorical", "numpy_type": "int8"}]}
//! ```
//!
//! An index of evenly spaced numbers is stored nowhere else. Any other is a column, which `index_columns` names.

use std::collections::BTreeMap;

use arrow_schema::Metadata;
use serde_json::{Value, json};

use crate::json::Node;

pub const KEY: &str = "pandas";

const INDEX_COLUMNS: &str = "index_columns";
const COLUMNS: &str = "columns";

/// What pandas says of a frame's index and columns. Both lists are empty if pandas did not write the file.
pub struct Description {
    index_columns: Vec<Value>,
    columns: Vec<Value>,
}

impl Description {
    /// serde_json gets only these two members. The user's own `attrs` stand beside them, and may have a `NaN`, which
    /// it refuses.
    pub fn of(metadata: &Metadata) -> Description {
        let whole = whole_object(metadata);
        let list = |key: &str| serde_json::from_slice(whole?.get(key)?.raw()).ok();
        Description {
            index_columns: list(INDEX_COLUMNS).unwrap_or_default(),
            columns: list(COLUMNS).unwrap_or_default(),
        }
    }

    /// The index of a file with so many `rows`, if it is a range. pandas ignores a range of another length, as each
    /// part of a partitioned frame has.
    pub fn range_index(&self, rows: u64) -> Option<RangeIndex> {
        let index = self.stated_range()?;
        let stop = i128::from(self.index_columns.first()?["stop"].as_i64()?);
        let (start, step) = (i128::from(index.start), i128::from(index.step));
        // The division rounds away from zero.
        let length = (stop - start + step - step.signum()).checked_div(step)?;
        if length == i128::from(rows) { Some(index) } else { None }
    }

    fn stated_range(&self) -> Option<RangeIndex> {
        let range = self.index_columns.first()?;
        Some(RangeIndex {
            name: range.get("name")?.clone(),
            start: range["start"].as_i64()?,
            step: range["step"].as_i64()?,
        })
    }

    /// The names of the stored columns that make up the index.
    pub fn stored_index(&self) -> impl Iterator<Item = &str> {
        self.index_columns.iter().filter_map(Value::as_str)
    }

    /// pandas' own name for the type of each column of integers, such as `int64` or `Int64`.
    pub fn integer_types(&self) -> BTreeMap<String, Value> {
        let mut types = BTreeMap::new();
        for column in &self.columns {
            let pandas_type = column["pandas_type"].as_str().unwrap_or_default();
            let is_integer = pandas_type.starts_with("int") || pandas_type.starts_with("uint");
            if is_integer && let Some(name) = column["field_name"].as_str() {
                types.insert(name.to_owned(), column["numpy_type"].clone());
            }
        }
        types
    }

    #[cfg(feature = "parquet")]
    pub fn is_categorical(&self, name: &str) -> bool {
        self.columns.iter().any(|column| column["field_name"] == name && column["pandas_type"] == "categorical")
    }
}

fn whole_object(metadata: &Metadata) -> Option<Node<'_>> {
    Node::parse(metadata.get(KEY)?.as_bytes()).ok()
}

/// An index of evenly spaced numbers.
#[derive(Clone)]
pub struct RangeIndex {
    /// It is null for an index with no name.
    pub name: Value,
    pub start: i64,
    pub step: i64,
}

impl RangeIndex {
    /// The index that only counts the rows.
    pub const POSITIONS: RangeIndex = RangeIndex { name: Value::Null, start: 0, step: 1 };

    /// Every frame has an index. One with no name that counts from 0 is worth no column.
    pub fn has_ids(&self) -> bool {
        !self.name.is_null() || self.start != 0 || self.step != 1
    }

    pub fn id_of(&self, row: usize) -> i64 {
        self.start.wrapping_add(self.step.wrapping_mul(row as i64))
    }
}

/// The column in which a split stores the ids of a range.
pub struct IndexColumn<'a> {
    pub column_name: &'a str,
    pub index_name: &'a Value,
}

/// The JSON that describes a split of the frame, if it differs from that in `metadata`.
pub fn describe_split(metadata: &Metadata, index: Option<IndexColumn<'_>>) -> Option<String> {
    let input = Description::of(metadata);
    // A range that does not fit the input might happen to fit the output, so it goes even if no column replaces it.
    let states_ids = input.stated_range().is_some_and(|range| range.has_ids());
    if index.is_none() && !states_ids {
        return None;
    }
    let mut columns = input.columns;
    let mut index_columns = Vec::new();
    if let Some(IndexColumn { column_name, index_name }) = index {
        index_columns.push(column_name);
        columns.push(json!({
            "name": index_name,
            "field_name": column_name,
            "pandas_type": "int64",
            "numpy_type": "int64",
            "metadata": null
        }));
    }
    let mut text = format!(r#"{{"{INDEX_COLUMNS}": {}, "{COLUMNS}": {}"#, json!(index_columns), json!(columns));
    // The other members are copied as they are written.
    for (key, value) in whole_object(metadata).into_iter().flat_map(Node::members) {
        let key = String::from_utf8_lossy(key);
        if key != INDEX_COLUMNS && key != COLUMNS {
            text += &format!(r#", "{key}": {}"#, String::from_utf8_lossy(value.raw()));
        }
    }
    Some(text + "}")
}
