//! Groups lines into nine-line grids.

use super::line::{Kind, Numbering, classify, classify_among};
use crate::grid::likeness::SHORTEST;
use crate::lines::{Line, line_at};

/// The habits of one input.
#[derive(Clone, Copy)]
pub struct Style {
    pub dash_blanks: bool,
    /// Blank lines stand between grids, not between the bands or rows of one.
    pub blank_ends_grid: bool,
    /// Something stands between any two grids, so ten rows together are one bad grid.
    pub grids_stand_apart: bool,
    /// How many lines of prose may stand before a grid: as many as stood before the first.
    pub titles: usize,
    /// The look of the first title, if it could be taken for a damaged row.
    pub numbering: Option<Numbering>,
}

/// One record, with the lines that lead up to it.
pub struct Block<'a> {
    /// Lines before the record that are part of none.
    pub skipped: u64,
    /// The record's own lines.
    pub lines: u64,
    pub end: usize,
    pub content: Content<'a>,
}

pub enum Content<'a> {
    /// How many of the collected rows are this grid's.
    Rows(usize),
    /// Prose where a grid should be.
    Prose(&'a [u8]),
    /// Only lines to skip were left.
    Nothing,
}

pub struct Row<'a> {
    pub line: Line<'a>,
    /// How many lines stand between the block's start and this row.
    number: u64,
}

impl Style {
    /// The block of `text` that starts at `start`. Unless `text` is `complete`, this is `None`
    /// when the lines after it could change the answer.
    pub fn block<'a>(
        &self,
        text: &'a [u8],
        start: usize,
        complete: bool,
        rows: &mut Vec<Row<'a>>,
    ) -> Option<Block<'a>> {
        let enough = if self.grids_stand_apart { 18 } else { 9 };
        let (mut at, mut number, mut titles, mut last_title) = (start, 0, 0, None);
        let prose = |line: Line<'a>, number| Block {
            skipped: number,
            lines: 1,
            end: line.next,
            content: Content::Prose(line.text),
        };
        rows.clear();
        while rows.len() < enough {
            if at == text.len() {
                if !complete {
                    return None;
                }
                break;
            }
            let line = line_at(text, at);
            match classify_among(line.text, self.dash_blanks, self.numbering) {
                // A grid on one line is a bad record of its own, and spoils no neighbour.
                Kind::Row { cells: SHORTEST.. } if rows.is_empty() => {
                    rows.push(Row { line, number });
                    break;
                }
                Kind::Row { cells: SHORTEST.. } if rows.len() == 9 => break,
                Kind::Row { .. } => rows.push(Row { line, number }),
                Kind::Stub if !rows.len().is_multiple_of(9) => rows.push(Row { line, number }),
                Kind::Rule => {}
                Kind::Blank if !self.blank_ends_grid => {}
                _ if !rows.is_empty() => break,
                Kind::Blank | Kind::Aside => {}
                Kind::Stub | Kind::Prose if titles == self.titles => return Some(prose(line, number)),
                Kind::Stub | Kind::Prose => (titles, last_title) = (titles + 1, Some((line, number))),
            }
            (at, number) = (line.next, number + 1);
        }
        let taken = if rows.len() == enough { 9 } else { rows.len() };
        let Some(last) = rows[..taken].last() else {
            // A title with no grid under it is what a run that was cut short leaves.
            let nothing = Block { skipped: number, lines: 0, end: at, content: Content::Nothing };
            return Some(last_title.map_or(nothing, |(line, number)| prose(line, number)));
        };
        let (skipped, mut end) = (rows[0].number, last.line.next);
        let mut lines = last.number + 1 - skipped;
        if end == text.len() && !complete {
            return None;
        }
        // A bottom border or a closing bracket stays with its grid.
        let below = line_at(text, end);
        if end < text.len() && classify(below.text, self.dash_blanks) == Kind::Rule {
            (end, lines) = (below.next, lines + 1);
        }
        Some(Block { skipped, lines, end, content: Content::Rows(taken) })
    }
}
