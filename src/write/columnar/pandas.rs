//! The JSON in which pandas describes a frame. An index of evenly spaced numbers is stored nowhere else.

use arrow_schema::Metadata;
use serde_json::{Value, json};

use crate::json::Node;

pub const KEY: &str = "pandas";

/// The two members that describe the index and the columns. The user's own `attrs` stand beside them, and may have a
/// `NaN` that serde_json refuses.
const DESCRIBING: [&str; 2] = ["index_columns", "columns"];

/// An object with the describing members. It is null if pandas has left none.
pub fn parse(metadata: &Metadata) -> Value {
    let Some(all) = node(metadata) else { return Value::Null };
    let member = |key: &'static str| Some((key, serde_json::from_slice::<Value>(all.get(key)?.raw()).ok()?));
    DESCRIBING.into_iter().filter_map(member).collect()
}

fn node(metadata: &Metadata) -> Option<Node<'_>> {
    Node::parse(metadata.get(KEY)?.as_bytes()).ok()
}

#[derive(Clone)]
pub struct RangeIndex {
    /// It is null for an index with no name.
    pub name: Value,
    pub start: i64,
    pub step: i64,
}

impl RangeIndex {
    /// Rows that are only counted.
    pub const POSITIONS: RangeIndex = RangeIndex { name: Value::Null, start: 0, step: 1 };

    /// pandas ignores a range of another length than `rows`, as each part of a partitioned frame has.
    pub fn of(pandas: &Value, rows: u64) -> Option<RangeIndex> {
        let index = RangeIndex::stated_in(pandas)?;
        let stop = pandas["index_columns"][0]["stop"].as_i64()?;
        let (start, stop, step) = (i128::from(index.start), i128::from(stop), i128::from(index.step));
        let length = (stop - start + step - step.signum()).checked_div(step)?;
        (length == i128::from(rows)).then_some(index)
    }

    fn stated_in(pandas: &Value) -> Option<RangeIndex> {
        let range = &pandas["index_columns"][0];
        Some(RangeIndex {
            name: range.get("name")?.clone(),
            start: range["start"].as_i64()?,
            step: range["step"].as_i64()?,
        })
    }

    pub fn name(index: Option<&RangeIndex>) -> &Value {
        index.map_or(&Value::Null, |index| &index.name)
    }

    /// Every frame has an index. One with no name that counts from 0 is worth no column.
    pub fn has_ids(&self) -> bool {
        !self.name.is_null() || self.start != 0 || self.step != 1
    }

    pub fn id_of(&self, row: usize) -> i64 {
        self.start.wrapping_add(self.step.wrapping_mul(row as i64))
    }
}

/// The description of a split of the frame, if it differs from that in `metadata`. `index` is the column that now
/// holds the ids, and the index's name.
pub fn of_split(metadata: &Metadata, index: Option<(&str, &Value)>) -> Option<String> {
    let pandas = parse(metadata);
    // A range that does not fit the input might happen to fit the output, so it goes even if no column replaces it.
    if index.is_none() && !RangeIndex::stated_in(&pandas).is_some_and(|it| it.has_ids()) {
        return None;
    }
    let mut columns = pandas["columns"].as_array().cloned().unwrap_or_default();
    columns.extend(index.map(|(column, name)| {
        json!({"name": name, "field_name": column, "pandas_type": "int64", "numpy_type": "int64", "metadata": null})
    }));
    let index_columns: Vec<&str> = index.iter().map(|&(column, _)| column).collect();
    let mut text = format!(r#"{{"index_columns": {}, "columns": {}"#, json!(index_columns), json!(columns));
    for (key, value) in node(metadata).into_iter().flat_map(Node::members) {
        let [key, value] = [key, value.raw()].map(String::from_utf8_lossy);
        if !DESCRIBING.contains(&&*key) {
            text += &format!(r#", "{key}": {value}"#);
        }
    }
    Some(text + "}")
}
