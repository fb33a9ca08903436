//! Gathers packed rows into groups, for a format that stores columns.
//!
//! Such a format needs its types before its first value. Where the last row may still change them,
//! the groups wait in a temporary file.

use std::fs::File;
use std::io::{self, Read, Seek, Write};

use super::{Chunk, Table};
use crate::datum::{DataType, Packed};

/// A group ends with the row that takes it to this many bytes, wherever chunks end.
const GROUP_SIZE: usize = 8 << 20;

/// A format that takes a group of rows at a time.
pub trait Columnar {
    /// Whether it must see every row before it can write one.
    fn must_wait(&self) -> bool;

    /// Shows it a group that has to wait.
    fn preview(&mut self, _rows: Packed<'_>) {}

    /// `types` is the same in every call.
    fn write_group(&mut self, types: &[DataType], rows: Packed<'_>) -> io::Result<()>;

    /// Ends the output, and flushes it.
    fn finish(self, types: &[DataType]) -> io::Result<()>;
}

pub struct Grouped<'t, W> {
    table: &'t Table,
    writer: W,
    types: Vec<DataType>,
    group: Vec<u8>,
    /// The groups that wait.
    waiting: Option<File>,
    /// The length of each of those.
    lengths: Vec<usize>,
}

impl<'t, W: Columnar> Grouped<'t, W> {
    pub fn new(table: &'t Table, writer: W) -> Self {
        let types = table.columns.iter().map(|column| column.data_type.clone()).collect();
        Grouped { table, writer, types, group: Vec::new(), waiting: None, lengths: Vec::new() }
    }

    pub fn add(&mut self, chunk: &Chunk) -> io::Result<()> {
        for (known, seen) in self.types.iter_mut().zip(&chunk.types) {
            known.merge(seen);
        }
        let mut rest = &chunk.bytes[..];
        while self.group.len() + rest.len() >= GROUP_SIZE {
            let missing = GROUP_SIZE - self.group.len();
            let (rows, after) = rest.split_at(end_of_row_from(rest, missing, self.table.columns.len()));
            self.group.extend_from_slice(rows);
            self.end_group()?;
            rest = after;
        }
        self.group.extend_from_slice(rest);
        Ok(())
    }

    fn end_group(&mut self) -> io::Result<()> {
        if self.writer.must_wait() {
            self.writer.preview(Packed(&self.group));
            let file = match &mut self.waiting {
                Some(file) => file,
                None => self.waiting.insert(tempfile::tempfile().map_err(in_temporary_file)?),
            };
            file.write_all(&self.group).map_err(in_temporary_file)?;
            self.lengths.push(self.group.len());
        } else {
            self.writer.write_group(&self.types, Packed(&self.group))?;
        }
        self.group.clear();
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.writer.preview(Packed(&self.group));
        if let Some(mut file) = self.waiting {
            file.rewind()?;
            let mut group = Vec::new();
            for length in self.lengths {
                group.resize(length, 0);
                file.read_exact(&mut group).map_err(in_temporary_file)?;
                self.writer.write_group(&self.types, Packed(&group))?;
            }
        }
        if !self.group.is_empty() {
            self.writer.write_group(&self.types, Packed(&self.group))?;
        }
        self.writer.finish(&self.types)
    }
}

/// The first end of a row in the packed `rows` that lies at `offset` or after it.
fn end_of_row_from(rows: &[u8], offset: usize, columns: usize) -> usize {
    let mut values = Packed(rows);
    let mut end = 0;
    while end < offset {
        // This passes one row.
        values.nth(columns - 1);
        end = rows.len() - values.0.len();
    }
    end
}

fn in_temporary_file(error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("a temporary file in {}: {error}", std::env::temp_dir().display()))
}
