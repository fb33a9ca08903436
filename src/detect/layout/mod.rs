//! Where the records of a text begin, and how they are laid out.

pub(crate) mod blocks;
mod head;
pub(crate) mod json;
mod skipped_lines;
mod table;

pub(crate) use head::{Extent, Head};
pub(crate) use skipped_lines::{
    has_nul_run, has_swallowed_record, is_comment, is_filler, is_skipped_in_json, without_comment,
};
pub(crate) use table::{TableHead, TableLayout};

use super::{Refusal, Request};
use blocks::BlockLayout;
use json::Container;
use table::SplitHead;

pub(crate) struct TextLayout<'h> {
    pub records: RecordLayout<'h>,
    /// Where the records start.
    pub body: usize,
    /// The lines of text above them that are neither a header nor a comment.
    pub titles: Vec<&'h [u8]>,
}

pub(crate) enum RecordLayout<'h> {
    /// One record a line, in one column or many.
    Table(Box<TableHead<'h>>),
    /// A line for each row of a grid.
    Blocks(BlockLayout),
    JsonLines,
    JsonDocument(Container),
}

/// `request` has the size of the grids.
pub(crate) fn of_text<'h>(head: Head<'h>, request: Request<'_>) -> Result<TextLayout<'h>, Refusal> {
    if head.text.is_empty() {
        return Err(Refusal::Empty);
    }
    // JSON has commas and colons too, so it is asked first.
    if let Some(layout) = json::detect(head, request)? {
        return Ok(layout);
    }
    let table = SplitHead::by_best_delimiter(head, request)?;
    // `5,3,0,0,7,0,0,0,0` on each line is a table too, but none whose fields are grids.
    let is_plainly_a_table = request.delimiter(head.text).is_some() || table.is_mostly_grids();
    if !is_plainly_a_table && let Some(layout) = blocks::detect(head, table.grids(), request) {
        return Ok(layout);
    }
    table::detect(table, request)
}

/// Whether a text in which no grids were found is no text at all. Beside grids, control characters are fine.
pub(crate) fn is_binary(text: &[u8]) -> bool {
    let controls = text.iter().filter(|byte| matches!(byte, 0..=8 | 14..=26 | 28..=31)).count();
    50 * controls > text.len()
}
