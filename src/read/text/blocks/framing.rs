//! Groups lines into grids.

use crate::detect::failure::is_failure_above_grids;
use crate::detect::layout::Seen;
use crate::detect::layout::blocks::{BlockLayout, LineKind};
use crate::lines::{Line, line_at};
use crate::read::text::format::next_line_start;

/// One record, with the lines that lead up to it.
pub struct Block<'a> {
    /// Lines before the record that are part of none.
    pub skipped: u64,
    /// The record's own lines, and where they start and end.
    pub lines: u64,
    pub start: usize,
    pub end: usize,
    /// Where the lines start that go with it into a split. Remarks on the grid before it do not.
    pub copied_from: usize,
    pub content: Content<'a>,
}

impl<'a> Block<'a> {
    /// A record that is one line of words, after `skipped` others.
    fn of_prose(line: Line<'a>, skipped: u64, copied_from: usize) -> Block<'a> {
        let (start, end, content) = (line.start, line.next, Content::Prose(line.text));
        Block { skipped, lines: 1, start, end, copied_from: copied_from.min(start), content }
    }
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
    /// Its cells, if it has one of the usual spellings.
    pub simple: Option<[u8; 9]>,
    /// How many lines stand between the block's start and this row.
    number: u64,
}

impl BlockLayout {
    /// The block of `text` that starts at `start`. Unless `text` is `complete`, this is `None`
    /// when the lines after it could change the answer.
    pub fn block<'a>(
        &self,
        text: &'a [u8],
        start: usize,
        complete: bool,
        rows: &mut Vec<Row<'a>>,
    ) -> Option<Block<'a>> {
        let shape = self.style.spelling.shape;
        let side = shape.side();
        let enough = if self.grids_stand_apart { 2 * side } else { side };
        let (mut at, mut number, mut titles) = (start, 0, 0);
        let mut last_title: Option<(Line<'a>, u64)> = None;
        let (mut seen, mut copied_from) = (Seen::default(), start);
        rows.clear();
        while rows.len() < enough {
            if at == text.len() {
                if !complete {
                    return None;
                }
                break;
            }
            let line = line_at(text, at);
            let simple = self.style.simple_row(line.text);
            match simple.map_or_else(|| self.style.classify(line.text), |_| self.style.full_row()) {
                // A grid on one line is a bad record of its own, and spoils no neighbour.
                LineKind::Row { cells } if cells >= shape.cells() / 2 && rows.is_empty() => {
                    rows.push(Row { line, simple, number });
                    break;
                }
                LineKind::Row { cells } if cells >= shape.cells() / 2 && rows.len() == side => break,
                LineKind::Row { .. } => rows.push(Row { line, simple, number }),
                LineKind::FewCells if !rows.len().is_multiple_of(side) => rows.push(Row { line, simple, number }),
                LineKind::Rule => {}
                LineKind::Blank if !self.blank_ends_grid => {}
                _ if !rows.is_empty() => break,
                LineKind::Blank | LineKind::Comment => {}
                LineKind::Prose if self.remarks.skips(line.text, self.style.spelling, &mut seen) => {
                    if last_title.is_none() {
                        copied_from = line.next;
                    }
                }
                LineKind::FewCells | LineKind::Prose if titles < self.titles => {
                    (titles, last_title) = (titles + 1, Some((line, number)))
                }
                // Of `Segmentation fault` and the title under it, the first is the record.
                LineKind::FewCells | LineKind::Prose
                    if last_title.is_some_and(|(title, _)| is_failure_above_grids(title.text)) =>
                {
                    return last_title.map(|(title, number)| Block::of_prose(title, number, copied_from));
                }
                LineKind::FewCells | LineKind::Prose | LineKind::Failure => {
                    return Some(Block::of_prose(line, number, copied_from));
                }
            }
            (at, number) = (line.next, number + 1);
        }
        let taken = if rows.len() == enough { side } else { rows.len() };
        let Some(last) = rows[..taken].last() else {
            // A title with no grid under it is what a run that was cut short leaves.
            let nothing =
                Block { skipped: number, lines: 0, start: at, end: at, copied_from: at, content: Content::Nothing };
            return Some(last_title.map_or(nothing, |(line, number)| Block::of_prose(line, number, copied_from)));
        };
        let (skipped, mut end) = (rows[0].number, last.line.next);
        let mut lines = last.number + 1 - skipped;
        if end == text.len() && !complete {
            return None;
        }
        // A bottom border or a closing bracket stays with its grid.
        let below = line_at(text, end);
        if end < text.len() && self.style.classify(below.text) == LineKind::Rule {
            (end, lines) = (below.next, lines + 1);
        }
        let start = rows[0].line.start;
        Some(Block { skipped, lines, start, end, copied_from, content: Content::Rows(taken) })
    }

    /// A place in `text` where a block ends whatever came before: between a row and a line that
    /// no grid can have.
    pub fn sure_end(&self, text: &[u8]) -> Option<usize> {
        let (mut at, mut earlier) = (next_line_start(text)?, [LineKind::Prose; 2]);
        loop {
            let next = at + next_line_start(&text[at..])?;
            let kind = self.style.classify(line_at(text, at).text);
            let ends_grid = matches!(kind, LineKind::Prose | LineKind::Comment | LineKind::Failure)
                || (kind == LineKind::Blank && self.blank_ends_grid);
            if ends_grid && matches!(earlier, [_, LineKind::Row { .. }] | [LineKind::Row { .. }, LineKind::Rule]) {
                return Some(at);
            }
            (at, earlier) = (next, [earlier[1], kind]);
        }
    }
}
