//! The columns that pandas, Spark and Hive keep in the names of folders, as in `set/level=easy/part-0.parquet`.

use percent_encoding::percent_decode_str;

use super::inner::steps;

const NULL: &str = "__HIVE_DEFAULT_PARTITION__";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Partition {
    pub column: String,
    pub value: Option<String>,
}

/// Those that the folders on the way to `file` state, outermost first.
pub fn partitions(file: &str) -> Vec<Partition> {
    let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let mut folders = steps(file);
    folders.next_back();
    let mut partitions = Vec::new();
    for (column, value) in folders.filter_map(|folder| folder.split_once('=')) {
        if !column.is_empty() {
            let value = if value == NULL { None } else { Some(decoded(value)) };
            partitions.push(Partition { column: decoded(column), value });
        }
    }
    partitions
}

/// The value that `partitions` give to `column`.
pub fn value_of<'p>(partitions: &'p [Partition], column: &str) -> Option<&'p str> {
    partitions.iter().rfind(|partition| partition.column == column)?.value.as_deref()
}
