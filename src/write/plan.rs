//! Looks at all inputs of a split before any work: whether they can share an output, and what it must add.

#[cfg(feature = "arrow")]
use super::columnar::ColumnarPlan;
use crate::finding::InputFormat;
use crate::io::partition::{Partition, partitions, value_of};
use crate::records::{CollectionPlace, Dialect, Layout, Schema};
use crate::text::quoted;

#[derive(Default)]
pub(crate) struct SplitPlan {
    /// The name and the layout of the first input, which the output takes.
    first: Option<(String, Layout)>,
    has_several_inputs: bool,
    #[cfg(feature = "arrow")]
    pub(super) columnar: ColumnarPlan,
}

impl SplitPlan {
    /// `paths` are the inputs as the caller named them.
    #[cfg_attr(not(feature = "arrow"), expect(unused_variables))]
    pub fn new<'p>(paths: impl Iterator<Item = &'p str>) -> SplitPlan {
        SplitPlan {
            first: None,
            has_several_inputs: false,
            #[cfg(feature = "arrow")]
            columnar: ColumnarPlan::new(paths),
        }
    }

    pub fn has_several_inputs(&self) -> bool {
        self.has_several_inputs
    }

    /// The error is the cause for which the input cannot be split, or not with the earlier ones.
    pub fn add(&mut self, file: &str, layout: &Layout) -> Result<(), String> {
        if matches!(layout.dialect, Dialect::Labelled { .. }) {
            return Err(
                "of labelled text only the grids are read, so all around them would be lost or broken".to_owned()
            );
        }
        let opening = &layout.opening;
        if let Some(obstacle) = opening.collection.as_ref().and_then(CollectionPlace::obstacle) {
            return Err(obstacle);
        }
        if let Some(Schema { obstacle: Some(obstacle), .. }) = &opening.schema {
            return Err(obstacle.clone());
        }
        self.has_several_inputs = self.first.is_some();
        let (first_file, first) = self.first.get_or_insert_with(|| (file.to_owned(), layout.clone()));
        let differs = |what: String| format!("{what} differs from that of {first_file}; split them in separate runs");
        if let Some(what) = difference(first_file, first, file, layout) {
            return Err(differs(what));
        }
        #[cfg(feature = "arrow")]
        if let Some(schema) = &opening.schema {
            self.columnar.add(schema).map_err(differs)?;
        }
        Ok(())
    }
}

/// What keeps an input from sharing an output with the first, worded to stand before "differs from that of".
fn difference(first_file: &str, first: &Layout, file: &str, layout: &Layout) -> Option<String> {
    let is_alike = match (&first.opening.collection, &layout.opening.collection) {
        (None, None) => first.is_like(layout),
        (Some(ours), Some(theirs)) => {
            ours.is_in_document_of(theirs) || (first.is_like(layout) && ours.has_surroundings_of(theirs) == Ok(true))
        }
        _ => false,
    };
    if !is_alike {
        return Some("its layout".to_owned());
    }
    let [first_encoding, encoding] = [first, layout].map(|it| it.opening.encoding.unwrap_or_default().name());
    if encoding != first_encoding {
        return Some(format!("its encoding, {encoding},"));
    }
    if let (Some(first), Some(schema)) = (&first.opening.schema, &layout.opening.schema) {
        return differing_constant(first, schema);
    }
    let column = differing_partition(&partitions(first_file), &partitions(file), layout)?;
    Some(format!(
        "text is copied as it is, so {} would be lost, which is only in its folder's name and",
        quoted(column)
    ))
}

/// The name of something outside the rows, such as a vocabulary, that the two inputs do not share.
fn differing_constant(first: &Schema, other: &Schema) -> Option<String> {
    if first.constants == other.constants {
        return None;
    }
    let only_in = |one: &Schema, other: &Schema| one.constants.iter().find(|it| !other.constants.contains(it)).cloned();
    only_in(other, first).or_else(|| only_in(first, other)).map(|constant| constant.name)
}

/// A column such as that of `level=easy/a.csv` and `level=hard/a.csv`, which the records themselves lack. Spark and
/// pyarrow write tables and JSON Lines so, as they do Parquet.
fn differing_partition(first: &[Partition], other: &[Partition], layout: &Layout) -> Option<String> {
    if !matches!(layout.dialect.format(), InputFormat::Table | InputFormat::Jsonl) {
        return None;
    }
    let mut columns = first.iter().chain(other).map(|partition| &partition.column);
    columns.find(|&it| value_of(first, it) != value_of(other, it) && !layout.column_names.contains(it)).cloned()
}
