//! The parts of the columns' types that live in metadata. Two files may store their rows alike and still differ in
//! these, and the first one's would then give the other's values a new meaning.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::records::Schema;

pub struct Types {
    /// By column. One whose stored type says it all has no entry.
    details: BTreeMap<String, Vec<Detail>>,
    /// pandas' own names for the types of integer columns. Its `int64` has no nulls, and its `Int64` has.
    integers: BTreeMap<String, Value>,
}

#[derive(PartialEq)]
enum Detail {
    /// Hugging Face's feature, with the name of each class.
    Classes(Value),
    /// The column is one of pandas' index.
    Index,
    /// Such as the unit of a duration, which Parquet stores as a plain integer.
    #[cfg(feature = "parquet")]
    Arrow(arrow_schema::DataType),
    #[cfg(feature = "parquet")]
    Categories { keys: arrow_schema::DataType, is_ordered: bool },
    #[cfg(feature = "parquet")]
    FixedLength(i32),
    /// A key and its value. Extension types and polars' `Enum` are kept so.
    #[cfg(feature = "parquet")]
    Metadata(String, String),
}

impl Types {
    pub fn of(schema: &Schema, pandas: &Value) -> Types {
        let mut types = Types { details: BTreeMap::new(), integers: BTreeMap::new() };
        #[cfg(feature = "parquet")]
        if let crate::records::FormatSchema::Parquet(_, Some(arrow)) = &schema.format {
            for path in arrow.leaves() {
                for detail in path.iter().flat_map(|field| details_of(field)) {
                    types.add(path[0].name(), detail);
                }
            }
        }
        if let Some(Ok(dataset)) =
            super::metadata(schema).get("huggingface").map(|it| serde_json::from_str::<Value>(it))
        {
            for (column, feature) in dataset["info"]["features"].as_object().into_iter().flatten() {
                if feature.to_string().contains("\"ClassLabel\"") {
                    types.add(column, Detail::Classes(feature.clone()));
                }
            }
        }
        let list = |key: &str| pandas[key].as_array().into_iter().flatten();
        for column in list("index_columns").filter_map(Value::as_str) {
            types.add(column, Detail::Index);
        }
        for column in list("columns") {
            let is_integer =
                column["pandas_type"].as_str().is_some_and(|it| it.starts_with("int") || it.starts_with("uint"));
            if let (true, Some(name)) = (is_integer, column["field_name"].as_str()) {
                types.integers.insert(name.to_owned(), column["numpy_type"].clone());
            }
        }
        types
    }

    fn add(&mut self, column: &str, detail: Detail) {
        self.details.entry(column.to_owned()).or_default().push(detail);
    }

    /// A column whose type differs.
    pub fn difference<'t>(&'t self, other: &'t Types) -> Option<&'t String> {
        let has_other_details = |column: &&String| self.details.get(*column) != other.details.get(*column);
        let is_other_integer =
            |column: &&String| other.integers.get(*column).is_some_and(|theirs| *theirs != self.integers[*column]);
        let mut with_details = self.details.keys().chain(other.details.keys());
        with_details.find(has_other_details).or_else(|| self.integers.keys().find(is_other_integer))
    }
}

/// What a Parquet schema cannot say of `field`. Whether its strings are large or are views changes no value.
#[cfg(feature = "parquet")]
fn details_of(field: &arrow_schema::Field) -> Vec<Detail> {
    use arrow_schema::DataType;

    let of_type = match field.data_type() {
        DataType::Duration(_) | DataType::Date64 => Some(Detail::Arrow(field.data_type().clone())),
        DataType::Timestamp(_, Some(zone)) if &**zone != "UTC" => Some(Detail::Arrow(field.data_type().clone())),
        DataType::FixedSizeList(_, length) => Some(Detail::FixedLength(*length)),
        DataType::Dictionary(keys, _) => {
            Some(Detail::Categories { keys: DataType::clone(keys), is_ordered: field.dict_is_ordered() == Some(true) })
        }
        _ => None,
    };
    let entries = field.metadata().iter().filter(|(key, _)| *key != "PARQUET:field_id");
    of_type.into_iter().chain(entries.map(|(key, value)| Detail::Metadata(key.clone(), value.clone()))).collect()
}
