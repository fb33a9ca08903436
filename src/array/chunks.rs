//! Columns that come in chunks, where each column may be cut in other places.

use super::Array;
use crate::error::{Error, ErrorCode};

/// Rows that lie within one chunk of every column.
pub(crate) struct Piece<'c, 'a> {
    /// How many rows come before it.
    pub first: usize,
    pub rows: usize,
    /// Each column's chunk, and the row of it at which the piece starts.
    pub chunks: Vec<(&'c Array<'a>, usize)>,
}

/// What is left of a column.
struct Rest<'c, 'a> {
    chunks: &'c [Array<'a>],
    /// The next row of the first chunk.
    row: usize,
}

/// The number of rows that all of `columns` have.
pub(crate) fn common_length(columns: &[&[Array<'_>]]) -> Result<usize, Error> {
    let mut lengths = columns.iter().map(|chunks| chunks.iter().map(Array::len).sum::<usize>());
    let rows = lengths.next().unwrap_or(0);
    match lengths.find(|&other| other != rows) {
        Some(other) => Err(Error::new(ErrorCode::Usage, format!("the columns differ in length: {rows} and {other}"))),
        None => Ok(rows),
    }
}

/// Goes through equally long columns side by side, in pieces of up to `most` rows.
pub(crate) fn pieces<'c, 'a>(columns: &[&'c [Array<'a>]], most: usize) -> impl Iterator<Item = Piece<'c, 'a>> + Send {
    let mut columns: Vec<Rest<'c, 'a>> = columns.iter().map(|&chunks| Rest { chunks, row: 0 }).collect();
    let mut first = 0;
    std::iter::from_fn(move || {
        let mut chunks = Vec::with_capacity(columns.len());
        for column in &mut columns {
            while column.chunks.first()?.len() == column.row {
                *column = Rest { chunks: &column.chunks[1..], row: 0 };
            }
            chunks.push((&column.chunks[0], column.row));
        }
        let rows = chunks.iter().map(|(chunk, start)| chunk.len() - start).min()?.min(most);
        let piece = Piece { first, rows, chunks };
        for column in &mut columns {
            column.row += rows;
        }
        first += rows;
        Some(piece)
    })
}
