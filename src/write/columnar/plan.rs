//! Compares what the inputs of a split hold outside their rows, and chooses the columns that the output adds.

use super::added::AddedColumn;
use super::types::Types;
use crate::io::partition::{Partition, partitions, value_of};
use crate::records::pandas::{Description, RangeIndex};
use crate::records::{FormatSchema, Schema};
use crate::text::quoted;

#[derive(Default)]
pub struct ColumnarPlan {
    /// The partitions in the paths that the caller gave.
    named_partitions: Vec<Partition>,
    first_types: Option<Types>,
    /// The index of each input.
    indexes: Vec<RangeIndex>,
    /// The partitions of each input.
    partitions: Vec<Vec<Partition>>,
}

impl ColumnarPlan {
    /// `paths` are the inputs as the caller named them.
    pub fn new<'p>(paths: impl Iterator<Item = &'p str>) -> ColumnarPlan {
        // A path may end with a folder such as `run=3`, and `partitions` passes over the last name.
        let named_partitions = paths.flat_map(|path| partitions(&format!("{path}/file"))).collect();
        ColumnarPlan { named_partitions, ..ColumnarPlan::default() }
    }

    /// Adds an input. The error names what differs from the first input, such as `the type of "level"`.
    pub fn add(&mut self, schema: &Schema) -> Result<(), String> {
        if matches!(schema.format, FormatSchema::Numpy(_)) {
            return Ok(());
        }
        let pandas = Description::of(&schema.file_metadata());
        let types = Types::of(schema, &pandas);
        if let Some(first) = &self.first_types
            && let Some(column) = first.differing_column(&types)
        {
            return Err(format!("the type of {}", quoted(column)));
        }
        let index = pandas.range_index(schema.rows).unwrap_or(RangeIndex::POSITIONS);
        if self.indexes.first().is_some_and(|first| first.name != index.name) {
            return Err("the name of its pandas index".to_owned());
        }
        self.first_types.get_or_insert(types);
        self.indexes.push(index);
        self.partitions.push(schema.partitions.clone());
        Ok(())
    }

    /// The columns that an output has after those that the inputs store, whose names are `stored`.
    pub(super) fn added_columns(&self, stored: &[&str]) -> Vec<AddedColumn> {
        let is_taken =
            |name: &str, added: &[AddedColumn]| stored.contains(&name) || added.iter().any(|it| it.name == name);
        let mut added = Vec::new();
        for Partition { column, .. } in self.partitions.iter().flatten() {
            // polars stores its partition columns in the files too.
            if !is_taken(column, &added) && self.is_partitioned_by(column) {
                added.push(AddedColumn::partition(column, &self.partitions));
            }
        }
        if let Some(index) = self.indexes.iter().find(|index| index.has_ids()) {
            added.push(AddedColumn::index(index, |name| is_taken(name, &added)));
        }
        added
    }

    /// A folder such as `run=3` that the caller named, and that lies above all the inputs, is no part of their data.
    fn is_partitioned_by(&self, column: &str) -> bool {
        let is_named = self.named_partitions.iter().any(|partition| partition.column == column);
        let value_in = |partitions| value_of(partitions, column);
        !is_named || self.partitions.windows(2).any(|pair| value_in(&pair[0]) != value_in(&pair[1]))
    }
}
