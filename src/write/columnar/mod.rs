//! What a split of Parquet or Arrow must keep besides the stored rows: the types that live in metadata, pandas'
//! index, partition columns and the order of categories.

mod added;
mod arrow_copy;
#[cfg(feature = "parquet")]
mod categories;
mod pandas;
#[cfg(feature = "parquet")]
mod parquet_copy;
mod types;

use arrow_schema::Metadata;

use crate::io::partition::{Partition, partitions, value_of};
use crate::records::{FormatSchema, Schema};
use crate::text::quoted;
use added::AddedColumn;
pub use arrow_copy::ArrowCopy;
use pandas::RangeIndex;
#[cfg(feature = "parquet")]
pub use parquet_copy::ParquetCopy;
use types::Types;

#[derive(Default)]
pub struct ColumnarPlan {
    /// The partitions in the paths that the caller gave.
    named_partitions: Vec<Partition>,
    /// Those of the first input.
    types: Option<Types>,
    /// Of each input.
    indexes: Vec<Option<RangeIndex>>,
    partitions: Vec<Vec<Partition>>,
}

impl ColumnarPlan {
    pub fn new<'p>(paths: impl Iterator<Item = &'p str>) -> ColumnarPlan {
        let named_partitions = paths.flat_map(|path| partitions(&format!("{path}/file"))).collect();
        ColumnarPlan { named_partitions, ..ColumnarPlan::default() }
    }

    /// The error is that in which the input differs from the first.
    pub fn add(&mut self, schema: &Schema) -> Result<(), String> {
        if matches!(schema.format, FormatSchema::Numpy(_)) {
            return Ok(());
        }
        let pandas = pandas::parse(&metadata(schema));
        let types = Types::of(schema, &pandas);
        if let Some(column) = self.types.as_ref().and_then(|first| first.difference(&types)) {
            return Err(format!("the type of {}", quoted(column)));
        }
        let index = RangeIndex::of(&pandas, schema.rows);
        if self
            .indexes
            .first()
            .is_some_and(|first| RangeIndex::name(first.as_ref()) != RangeIndex::name(index.as_ref()))
        {
            return Err("the name of its pandas index".to_owned());
        }
        self.types.get_or_insert(types);
        self.indexes.push(index);
        self.partitions.push(schema.partitions.clone());
        Ok(())
    }

    /// The columns that an output has after `stored`, which are those of the inputs.
    fn added_columns(&self, stored: &[&str]) -> Vec<AddedColumn> {
        let mut added: Vec<AddedColumn> = Vec::new();
        for Partition { column, .. } in self.partitions.iter().flatten() {
            // polars stores its partition columns in the files too.
            let is_present = stored.contains(&column.as_str()) || added.iter().any(|it| it.name == *column);
            if !is_present && self.is_partitioned_by(column) {
                added.push(AddedColumn::partition(column, &self.partitions));
            }
        }
        if let Some(index) = self.indexes.iter().flatten().find(|index| index.has_ids()) {
            let is_taken = |name: &str| stored.contains(&name) || added.iter().any(|it| it.name == name);
            added.push(AddedColumn::index(index, is_taken));
        }
        added
    }

    /// A folder such as `run=3` above all the inputs is no part of their data.
    fn is_partitioned_by(&self, column: &str) -> bool {
        let is_named = self.named_partitions.iter().any(|partition| partition.column == column);
        let value_in = |partitions| value_of(partitions, column);
        !is_named || self.partitions.windows(2).any(|pair| value_in(&pair[0]) != value_in(&pair[1]))
    }
}

/// The keys and values that describe a whole file. pyarrow prefers those in a Parquet file's Arrow schema.
fn metadata(schema: &Schema) -> Metadata {
    match &schema.format {
        FormatSchema::Numpy(_) => Metadata::default(),
        FormatSchema::Arrow(arrow) => arrow.columns.metadata.clone(),
        #[cfg(feature = "parquet")]
        FormatSchema::Parquet(stored, arrow) => {
            let entries =
                stored.metadata.iter().flatten().filter(|it| it.key != crate::records::ArrowColumns::PARQUET_KEY);
            let own = entries.filter_map(|entry| Some((&entry.key, entry.value.as_ref()?)));
            own.chain(arrow.iter().flat_map(|arrow| &arrow.schema.metadata)).collect()
        }
    }
}

/// The index that pandas keeps in the metadata of a file with this schema, if there is one.
pub fn range_index(schema: &Schema) -> Option<RangeIndex> {
    RangeIndex::of(&pandas::parse(&metadata(schema)), schema.rows)
}
