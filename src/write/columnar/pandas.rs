//! The JSON in which pandas describes a frame. An index of evenly spaced numbers is stored nowhere else.

use arrow_schema::Metadata;
use serde_json::{Value, json};

pub const KEY: &str = "pandas";

pub fn parse(metadata: &Metadata) -> Result<Option<Value>, String> {
    let parsed = metadata.get(KEY).map(|text| serde_json::from_str(text)).transpose();
    parsed.map_err(|error| format!("its pandas metadata, which may hold its index, is no valid JSON ({error})"))
}

#[derive(Clone)]
pub struct RangeIndex {
    /// It is null for an index with no name.
    pub name: Value,
    start: i64,
    step: i64,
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

/// The description of a split of the frame, if it differs from the frame's. `index` is the column that now holds
/// the ids, and the index's name.
pub fn of_split(pandas: Option<Value>, index: Option<(&str, &Value)>) -> Option<String> {
    let Some((column, name)) = index else {
        // A range that does not fit the input might happen to fit the output.
        let mut pandas = pandas.filter(|pandas| RangeIndex::stated_in(pandas).is_some_and(|it| it.has_ids()))?;
        pandas["index_columns"] = json!([]);
        return Some(pandas.to_string());
    };
    let mut pandas =
        pandas.filter(|it| it["columns"].is_array()).unwrap_or(json!({"columns": [], "column_indexes": []}));
    pandas["index_columns"] = json!([column]);
    let entry =
        json!({"name": name, "field_name": column, "pandas_type": "int64", "numpy_type": "int64", "metadata": null});
    pandas["columns"].as_array_mut()?.push(entry);
    Some(pandas.to_string())
}
