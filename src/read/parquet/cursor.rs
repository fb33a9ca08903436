//! One thread's way through the row groups.

use std::ops::Range;

use super::error::{corrupt, guarded};
use super::file::ParquetFile;
use super::leaf::LeafReader;
use super::pages::ROWS_AT_ONCE;
use super::schema::{Leaf, Step};
use crate::array::Array;
use crate::error::Error;
use crate::read::array::{Cursor, Slice, is_unreadable_field};

/// It keeps its readers from job to job, and skips the rows that other threads took.
pub struct ParquetCursor<'s> {
    file: &'s ParquetFile,
    /// The leaves of each field.
    field_leaves: &'s [Range<usize>],
    wanted: &'s [bool],
    /// The row group that the readers are in, and the rows that they have loaded.
    group: Option<usize>,
    loaded: Range<u64>,
    fields: Vec<FieldReader>,
}

enum FieldReader {
    Unwanted,
    Open(Vec<Box<dyn LeafReader>>),
    /// It stays so for the rest of its row group.
    Failed(Error),
}

impl<'s> ParquetCursor<'s> {
    pub fn new(file: &'s ParquetFile, field_leaves: &'s [Range<usize>], wanted: &'s [bool]) -> ParquetCursor<'s> {
        ParquetCursor { file, field_leaves, wanted, group: None, loaded: 0..0, fields: Vec::new() }
    }

    fn open_group(&mut self, group: usize) {
        self.fields.clear();
        for (leaves, &is_wanted) in self.field_leaves.iter().zip(self.wanted) {
            if !is_wanted {
                self.fields.push(FieldReader::Unwanted);
                continue;
            }
            let open = |leaf: usize| match &self.file.leaves[leaf].unread {
                Some(cause) => Err(cause.clone()),
                None => self.file.open_leaf(group, leaf),
            };
            let readers: Result<_, _> = leaves.clone().map(open).collect();
            self.fields.push(readers.map_or_else(FieldReader::Failed, FieldReader::Open));
        }
        let first_row = self.file.rows_of(group).start;
        self.group = Some(group);
        self.loaded = first_row..first_row;
    }

    /// Loads the run of [`ROWS_AT_ONCE`] rows that has `row`.
    fn load(&mut self, row: u64) {
        let group = self.file.group_of(row);
        let group_rows = self.file.rows_of(group);
        let start = row - (row - group_rows.start) % ROWS_AT_ONCE as u64;
        let end = group_rows.end.min(start + ROWS_AT_ONCE as u64);
        // A reader cannot go back.
        if self.group != Some(group) || start < self.loaded.end {
            self.open_group(group);
        }
        let skipped = (start - self.loaded.end) as usize;
        let load = |reader: &mut Box<dyn LeafReader>| {
            reader.skip(skipped)?;
            reader.load((end - start) as usize, end == group_rows.end)?;
            reader.lay_out()
        };
        for field in &mut self.fields {
            if let FieldReader::Open(readers) = field
                && let Err(failure) = guarded(|| readers.iter_mut().try_for_each(load))
            {
                *field = FieldReader::Failed(failure);
            }
        }
        self.loaded = start..end;
    }
}

impl Cursor for ParquetCursor<'_> {
    fn show(&mut self, rows: Range<u64>, visit: &mut dyn FnMut(Range<u64>, &Slice<'_>)) -> Result<(), Error> {
        if !self.loaded.contains(&rows.start) {
            self.load(rows.start);
        }
        let mut arrays = Vec::with_capacity(self.fields.len());
        for (field, leaves) in self.fields.iter().zip(self.field_leaves) {
            arrays.push(match field {
                FieldReader::Unwanted => Ok(Array::nulls(ROWS_AT_ONCE)),
                FieldReader::Open(readers) => {
                    let array = assemble(&self.file.leaves[leaves.clone()], readers);
                    Ok(array.map_err(|error| corrupt(error.message))?)
                }
                FieldReader::Failed(failure) if is_unreadable_field(failure) => Err(failure.clone()),
                FieldReader::Failed(failure) => return Err(failure.clone()),
            });
        }
        visit(self.loaded.clone(), &arrays);
        Ok(())
    }
}

/// The loaded rows of one field. A field with one leaf keeps its lists and drops its structs, so a
/// list of structs is read as one list for each of their fields.
fn assemble<'r>(leaves: &[Leaf], readers: &'r [Box<dyn LeafReader>]) -> Result<Array<'r>, Error> {
    let ([leaf @ Leaf { keeps_structs: false, .. }], [reader]) = (leaves, readers) else {
        let outermost_list = leaves[0].outer_steps().len() - 1;
        return assemble_from(leaves, readers, outermost_list, 0);
    };
    let mut array = reader.values()?.declare(leaf.declared);
    for depth in (0..leaf.item_levels().count()).rev() {
        array = reader.levels().lists(depth, array)?;
    }
    Ok(array)
}

/// What `leaves` make up from their step number `step` on, which lies inside `depth` lists.
fn assemble_from<'r>(
    leaves: &[Leaf],
    mut readers: &'r [Box<dyn LeafReader>],
    step: usize,
    depth: usize,
) -> Result<Array<'r>, Error> {
    match leaves[0].steps.get(step) {
        None => Ok(readers[0].values()?.declare(leaves[0].declared)),
        Some(Step::List { .. }) => {
            readers[0].levels().lists(depth, assemble_from(leaves, readers, step + 1, depth + 1)?)
        }
        Some(&Step::Field { struct_level, .. }) => {
            let (levels, mut fields) = (readers[0].levels(), Vec::new());
            for field_leaves in leaves.chunk_by(|one, other| one.steps.get(step) == other.steps.get(step)) {
                let field_readers = readers.split_off(..field_leaves.len()).unwrap_or_default();
                if let Some(Step::Field { name, .. }) = field_leaves[0].steps.get(step) {
                    fields.push((name.clone(), assemble_from(field_leaves, field_readers, step + 1, depth)?));
                }
            }
            levels.with_struct_nulls(struct_level, Array::structs(fields[0].1.len(), fields)?)
        }
    }
}
