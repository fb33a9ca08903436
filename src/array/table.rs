//! Named columns in memory.

use super::{Array, common_length, pieces};
use crate::error::{Error, ErrorCode};

/// Named columns in memory, such as a data frame, in one or more batches of rows.
///
/// [`Input::table`](crate::Input::table) makes an input of it, which is read by the same rules as
/// a file. [`Array`] has an example.
#[derive(Clone, Debug)]
pub struct Table<'a> {
    names: Vec<String>,
    /// For each column that is not a struct, the names that lead to it.
    pub(crate) paths: Vec<Vec<String>>,
    /// Each batch's columns, and the number of rows up to its end.
    pub(crate) batches: Vec<(Vec<Array<'a>>, u64)>,
}

impl<'a> Table<'a> {
    /// A table with no rows yet. A column whose name is empty has none.
    pub fn new(names: impl IntoIterator<Item = impl Into<String>>) -> Table<'a> {
        Table { names: names.into_iter().map(Into::into).collect(), paths: Vec::new(), batches: Vec::new() }
    }

    /// A table of named columns that each come in chunks of their own.
    ///
    /// # Errors
    ///
    /// If the columns differ in length, or the chunks of one differ in their fields.
    pub fn from_chunks(columns: &[(String, Vec<Array<'a>>)]) -> Result<Table<'a>, Error> {
        let mut table = Table::new(columns.iter().map(|(name, _)| name));
        let chunks: Vec<&[Array<'a>]> = columns.iter().map(|(_, chunks)| &chunks[..]).collect();
        common_length(&chunks)?;
        for piece in pieces(&chunks, usize::MAX) {
            let batch = piece.chunks.iter().map(|&(chunk, start)| chunk.clone().slice(start..start + piece.rows));
            table.push(batch.collect())?;
        }
        Ok(table)
    }

    /// Adds a batch of rows, with an array for each name.
    ///
    /// # Errors
    ///
    /// If the arrays differ in length, or are not the table's columns.
    pub fn push(&mut self, columns: Vec<Array<'a>>) -> Result<(), Error> {
        let rows = common_length(&columns.chunks(1).collect::<Vec<_>>())?;
        let is_complete = columns.len() == self.names.len();
        let mut paths = Vec::new();
        let mut fields = Vec::new();
        for (name, column) in self.names.iter().zip(columns) {
            column.flatten(&mut vec![name.clone()], &mut |path, field| {
                paths.push(path.to_vec());
                fields.push(field);
            });
        }
        let has_same_fields = self.batches.is_empty() || paths == self.paths;
        if !is_complete || !has_same_fields {
            return Err(Error::new(ErrorCode::Usage, "a batch has other columns than its table"));
        }
        self.paths = paths;
        self.batches.push((fields, self.len().saturating_add(rows as u64)));
        Ok(())
    }

    /// The number of rows.
    pub fn len(&self) -> u64 {
        self.batches.last().map_or(0, |&(_, end)| end)
    }

    /// Whether it has no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}
