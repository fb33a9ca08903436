//! The columns that an input has outside its rows.

use super::source::Source;
use crate::datum::ScalarType;
use crate::io::partition::{Partition, partitions};
use crate::records::Layout;

/// What is the same for all inputs of a run.
pub(crate) struct Context {
    /// A partner supplies the puzzles.
    pub(super) is_paired: bool,
    /// In the input `lr=0.1/set`, the folder `lr=0.1` is on the way to the dataset, and states no column of it.
    on_the_way: Vec<Partition>,
}

pub(super) struct OutsideColumn {
    pub name: String,
    pub source: Source,
    pub scalar_type: ScalarType,
    /// It belongs to the dataset, so `*` has it.
    pub is_own: bool,
}

impl Context {
    /// `inputs` are named as the caller named them.
    pub fn new<'n>(inputs: impl Iterator<Item = &'n str>, is_paired: bool) -> Context {
        let mut inputs = inputs.map(partitions);
        let mut on_the_way = inputs.next().unwrap_or_default();
        for others in inputs {
            on_the_way.retain(|partition| others.contains(partition));
        }
        Context { is_paired, on_the_way }
    }

    /// Spark and pyarrow keep columns in the names of folders, as in `set/level=easy/part-0.parquet`.
    pub(super) fn outside_columns(&self, file: &str, layout: &Layout) -> Vec<OutsideColumn> {
        let of_partition = |partition: Partition| OutsideColumn {
            is_own: !self.on_the_way.contains(&partition),
            name: partition.column,
            source: Source::Constant(partition.value),
            scalar_type: ScalarType::Text,
        };
        let columns = partitions(file).into_iter().map(of_partition);
        columns.filter(|column| !layout.column_names.contains(&column.name)).collect()
    }
}
