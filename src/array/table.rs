//! Named columns in memory.

use super::Array;
use crate::error::{Error, ErrorCode};

/// Named columns in memory, such as a data frame, in one or more batches of rows.
///
/// [`Input::table`](crate::Input::table) makes an input of it, which is read by the same rules as
/// a file. [`Array`] has an example.
#[derive(Clone, Debug)]
pub struct Table<'a> {
    names: Vec<String>,
    /// For each column that is no struct, the names that lead to it.
    pub(crate) paths: Vec<Vec<String>>,
    /// Each batch's columns, and the number of rows up to its end.
    pub(crate) batches: Vec<(Vec<Array<'a>>, u64)>,
}

impl<'a> Table<'a> {
    /// A table with no rows yet. A column whose name is empty has none.
    pub fn new(names: impl IntoIterator<Item = impl Into<String>>) -> Table<'a> {
        Table { names: names.into_iter().map(Into::into).collect(), paths: Vec::new(), batches: Vec::new() }
    }

    /// Adds a batch of rows, with an array for each name.
    ///
    /// # Errors
    ///
    /// If the arrays differ in length, or are not the table's columns.
    pub fn push(&mut self, columns: Vec<Array<'a>>) -> Result<(), Error> {
        let (rows, is_complete) = (columns.first().map_or(0, Array::len), columns.len() == self.names.len());
        if let Some(other) = columns.iter().find(|column| column.len() != rows) {
            let message = format!("the columns differ in length: {rows} and {}", other.len());
            return Err(Error::new(ErrorCode::Usage, message));
        }
        let (mut paths, mut fields) = (Vec::new(), Vec::new());
        for (name, column) in self.names.iter().zip(columns) {
            column.flatten(&mut vec![name.clone()], &mut |path, field| {
                paths.push(path.to_vec());
                fields.push(field);
            });
        }
        if !is_complete || !(self.batches.is_empty() || paths == self.paths) {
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
