//! The parts of the columns' types that live in metadata. Two files may store their rows alike and still differ in
//! these, and the first one's would then give the other's values a new meaning.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::records::Schema;
use crate::records::pandas::Description;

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
    /// An entry of the field's metadata. Extension types and polars' `Enum` are kept there.
    #[cfg(feature = "parquet")]
    Metadata { key: String, value: String },
}

impl Types {
    pub fn of(schema: &Schema, pandas: &Description) -> Types {
        let mut types = Types { details: BTreeMap::new(), integers: pandas.integer_types() };
        #[cfg(feature = "parquet")]
        if let crate::records::FormatSchema::Parquet(_, Some(arrow)) = &schema.format {
            for path in arrow.leaves() {
                for detail in path.iter().flat_map(|field| details_of(field)) {
                    types.add(path[0].name(), detail);
                }
            }
        }
        if let Some(dataset) = schema.file_metadata().get("huggingface") {
            types.add_classes(dataset);
        }
        for column in pandas.stored_index() {
            types.add(column, Detail::Index);
        }
        types
    }

    /// `dataset` is the JSON that Hugging Face's `datasets` leaves. A `ClassLabel` may lie at any depth of a feature.
    fn add_classes(&mut self, dataset: &str) {
        let Ok(dataset) = serde_json::from_str::<Value>(dataset) else { return };
        let Some(features) = dataset["info"]["features"].as_object() else { return };
        for (column, feature) in features {
            if feature.to_string().contains("\"ClassLabel\"") {
                self.add(column, Detail::Classes(feature.clone()));
            }
        }
    }

    fn add(&mut self, column: &str, detail: Detail) {
        self.details.entry(column.to_owned()).or_default().push(detail);
    }

    pub fn differing_column<'t>(&'t self, other: &'t Types) -> Option<&'t str> {
        for column in self.details.keys().chain(other.details.keys()) {
            if self.details.get(column) != other.details.get(column) {
                return Some(column);
            }
        }
        // A file that pandas did not write has no such names, and goes with any.
        for (column, ours) in &self.integers {
            if other.integers.get(column).is_some_and(|theirs| theirs != ours) {
                return Some(column);
            }
        }
        None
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
    of_type
        .into_iter()
        .chain(entries.map(|(key, value)| Detail::Metadata { key: key.clone(), value: value.clone() }))
        .collect()
}
