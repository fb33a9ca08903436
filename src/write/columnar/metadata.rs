//! The keys and values that describe a whole Parquet or Arrow file.

use arrow_schema::Metadata;

use super::pandas::{Description, RangeIndex};
use crate::records::{FormatSchema, Schema};

pub fn file_metadata(schema: &Schema) -> Metadata {
    match &schema.format {
        FormatSchema::Numpy(_) => Metadata::default(),
        FormatSchema::Arrow(arrow) => arrow.columns.metadata.clone(),
        #[cfg(feature = "parquet")]
        FormatSchema::Parquet(stored, arrow) => {
            use crate::records::ArrowColumns;

            let entries = stored.metadata.iter().flatten().filter(|entry| entry.key != ArrowColumns::PARQUET_KEY);
            let in_footer = entries.filter_map(|entry| Some((&entry.key, entry.value.as_ref()?)));
            // pyarrow prefers those in the file's Arrow schema, so they come last and replace the others.
            let in_arrow_schema = arrow.iter().flat_map(|arrow| &arrow.schema.metadata);
            in_footer.chain(in_arrow_schema).collect()
        }
    }
}

/// The index that pandas keeps in the metadata of a file with this schema, if there is one.
pub fn range_index(schema: &Schema) -> Option<RangeIndex> {
    Description::of(&file_metadata(schema)).range_index(schema.rows)
}
