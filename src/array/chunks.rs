//! Columns that come in chunks, each cut in its own places.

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

/// The number of rows that all of `columns` have.
pub(crate) fn common_length(columns: &[&[Array<'_>]]) -> Result<usize, Error> {
    let mut lengths = columns.iter().map(|chunks| chunks.iter().map(Array::len).sum::<usize>());
    let rows = lengths.next().unwrap_or(0);
    match lengths.find(|&other| other != rows) {
        Some(other) => Err(Error::new(ErrorCode::Usage, format!("the columns differ in length: {rows} and {other}"))),
        None => Ok(rows),
    }
}

/// Goes through equally long columns side by side, at `most` rows at a time.
pub(crate) fn pieces<'c, 'a>(columns: &[&'c [Array<'a>]], most: usize) -> impl Iterator<Item = Piece<'c, 'a>> + Send {
    let (mut places, mut done): (Vec<_>, _) = (columns.iter().map(|&chunks| (chunks, 0)).collect(), 0);
    std::iter::from_fn(move || {
        let mut chunks = Vec::with_capacity(places.len());
        for (rest, start) in &mut places {
            while rest.first()?.len() == *start {
                (*rest, *start) = (&rest[1..], 0);
            }
            chunks.push((&rest[0], *start));
        }
        let rows = chunks.iter().map(|(chunk, start)| chunk.len() - start).min()?.min(most);
        places.iter_mut().for_each(|(_, start)| *start += rows);
        done += rows;
        Some(Piece { first: done - rows, rows, chunks })
    })
}
