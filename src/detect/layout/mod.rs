//! Where the records of a text begin, and how they are laid out.

pub(crate) mod blocks;
mod damage;
mod head;
pub(crate) mod json;
pub(crate) mod labelled;
mod remarks;
mod skipped_lines;
mod table;
pub(crate) mod turns;

pub(crate) use damage::{ends_with_small_grid, has_nul_run, has_swallowed_record};
pub(crate) use head::{Extent, Head};
pub(crate) use remarks::{Seen, is_closing_line};
pub(crate) use skipped_lines::{is_filler, is_skipped_in_json, leading_comments, without_comment};
pub(crate) use table::{MarkedRow, TableHead, TableLayout};

use std::cell::LazyCell;

use super::{Refusal, Request};
use blocks::BlockLayout;
use json::Container;
use labelled::{LabelledLayout, Signs};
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
    /// Grids with names before them, in any language.
    Labelled(Box<LabelledLayout>),
    JsonLines,
    JsonDocument(Container),
}

/// `request` has the size of the grids.
pub(crate) fn of_text<'h>(head: Head<'h>, request: Request<'_>) -> Result<TextLayout<'h>, Refusal> {
    if head.text.is_empty() {
        return Err(Refusal::Empty);
    }
    let signs = LazyCell::new(|| Signs::of(head, request));
    // Source code may have JSON in it, but does not start with it.
    let opens_bracket = matches!(head.text.trim_ascii_start(), [b'[' | b'{', ..]);
    if !opens_bracket && let Some(signs) = signs.as_ref().filter(|signs| signs.is_code) {
        return labelled::detect(head, signs, request);
    }
    // JSON has commas and colons too, so it is asked before a table.
    if let Some(layout) = json::detect(head, request)? {
        return Ok(layout);
    }
    let table = SplitHead::by_best_delimiter(head, request)?;
    // `5,3,0,0,7,0,0,0,0` on each line is a table too, but none whose fields are grids.
    let is_plainly_a_table = request.delimiter(head.text).is_some() || table.is_mostly_grids();
    let blocks = if is_plainly_a_table { None } else { blocks::detect(head, table.grids(), request) };
    let is_labelled = |signs: &&Signs| match blocks {
        Some(_) => signs.outweigh_blocks(),
        None => signs.outweigh_table(&table),
    };
    if let Some(signs) = signs.as_ref().filter(is_labelled) {
        return labelled::detect(head, signs, request);
    }
    if let Some(blocks) = blocks {
        return Ok(blocks);
    }
    if !is_plainly_a_table && let Some(blocks) = blocks::detect_under_titles(head, table.grids(), request) {
        return Ok(blocks);
    }
    table::detect(table, request)
}

/// Whether a text in which no grids were found is no text at all. Beside grids, control characters are fine.
pub(crate) fn is_binary(text: &[u8]) -> bool {
    let controls = text.iter().filter(|byte| matches!(byte, 0..=8 | 14..=26 | 28..=31)).count();
    50 * controls > text.len()
}
