//! The fast path of the line formats: checks lines in place, without parsing them.
//!
//! A template is the shape of one record that the general reader has read: its fixed text, its
//! grids, and fields of plain text. A grid that passes holds no separator, quote or line end, so a
//! line of that shape whose grids pass must parse the same way. **A template may only say
//! "valid".** It stops at any other line, and leaves that to the general reader.

mod gap;
mod variable;

use std::ops::Range;

pub use variable::Variable;

use super::batch::{Batch, Record, Retain, Screen, Value};
use crate::grid::{ByRole, CELLS, Plain, Role};
use crate::kernel::{Core, Task, passes};
use gap::{BareFields, Gap, Steps};

/// A part of a record's shape.
pub enum Piece<'a> {
    Text(&'a [u8]),
    Grid(Role),
    Variable(Variable),
    Id(Variable),
}

#[derive(Clone)]
pub struct Template {
    /// What stands before the first grid, between the grids, and after the last.
    gaps: [Steps; 3],
    /// The same, where it has this quicker form.
    bare: Option<[BareFields; 3]>,
    first: Role,
    is_pair: bool,
}

impl Template {
    /// `pieces` covers a line, and `line_end` is what ended it. There is no template without a
    /// grid, or for a line that has no end.
    pub fn new(pieces: &[Piece<'_>], line_end: &[u8]) -> Option<Template> {
        let (mut gaps, mut gap, mut roles) = (Vec::new(), Steps::default(), Vec::new());
        for piece in pieces {
            match *piece {
                Piece::Text(text) => gap.push_text(text),
                Piece::Variable(variable) => gap.push_variable(variable, false),
                Piece::Id(variable) => gap.push_variable(variable, true),
                Piece::Grid(role) => {
                    gaps.push(std::mem::take(&mut gap));
                    roles.push(role);
                }
            }
        }
        match line_end {
            b"" => return None,
            // A lone CR must be told from the start of a CRLF.
            b"\r" => gap.push_variable(Variable::LineEnd, false),
            _ => gap.push_text(line_end),
        }
        gaps.extend((roles.len() == 1).then(Steps::default).into_iter().chain([gap]));
        let gaps: [Steps; 3] = gaps.try_into().ok()?;
        let bare = match gaps.each_ref().map(|gap| BareFields::of(&gap.0)) {
            [Some(before), Some(between), Some(after)] => Some([before, between, after]),
            _ => None,
        };
        Some(Template { gaps, bare, first: roles[0], is_pair: roles.len() == 2 })
    }

    /// Gives up some speed to keep it on lines whose other fields are in quotes.
    pub fn expect_quotes(&mut self) {
        self.bare = None;
    }

    /// Adds the valid lines from `start` on to `batch`, and returns where the first other line starts.
    pub fn skim(&self, chunk: &[u8], start: usize, batch: &mut Batch) -> usize {
        let Screen { kernel, retain, .. } = batch.screen;
        let (first, is_pair) = (self.first, self.is_pair);
        match (self.gaps.each_ref().map(|gap| gap.0.as_slice()), self.bare) {
            ([[before], [between], [after]], _) => {
                let gaps = [before.literal, between.literal, after.literal];
                kernel.run(Skim { gaps, first, is_pair, chunk, start, batch })
            }
            // Held records need their ids, which this form passes over.
            (_, Some(gaps)) if retain == Retain::Unproved => {
                kernel.run(Skim { gaps, first, is_pair, chunk, start, batch })
            }
            (gaps, _) => kernel.run(Skim { gaps, first, is_pair, chunk, start, batch }),
        }
    }
}

struct Skim<'a, G> {
    gaps: [G; 3],
    first: Role,
    is_pair: bool,
    chunk: &'a [u8],
    start: usize,
    batch: &'a mut Batch,
}

struct Match<'a> {
    grids: ByRole<Option<&'a Plain>>,
    id: Option<Range<usize>>,
    end: usize,
}

impl<G: Gap> Task for Skim<'_, G> {
    type Output = usize;

    #[inline(always)]
    fn run<C: Core>(self, core: C) -> usize {
        // Spelled out, so that each case is a loop of its own with nothing left to decide.
        match (self.batch.screen.retain, self.is_pair, self.first) {
            (Retain::All, ..) => self.hold_valid(core),
            (_, true, first) => self.count_valid(core, true, first),
            (_, false, Role::Solution) => self.count_valid(core, false, Role::Solution),
            (_, false, Role::Puzzle) => self.count_valid(core, false, Role::Puzzle),
        }
    }
}

impl<'a, G: Gap> Skim<'a, G> {
    #[inline(always)]
    fn count_valid<C: Core>(self, core: C, is_pair: bool, first: Role) -> usize {
        let (mut at, mut valid) = (self.start, 0);
        while let Some(line) = self.line(core, at, is_pair, first)
            && passes(core, line.grids.puzzle, line.grids.solution)
        {
            at = line.end;
            valid += 1;
        }
        self.batch.counts.records += valid;
        self.batch.counts.lines += valid;
        at
    }

    #[inline(always)]
    fn hold_valid<C: Core>(self, core: C) -> usize {
        let mut at = self.start;
        while let Some(line) = self.line(core, at, self.is_pair, self.first)
            && passes(core, line.grids.puzzle, line.grids.solution)
        {
            let id = match line.id.map(|place| &self.chunk[place]) {
                // Whether these are text, an escape or no id at all depends on the format.
                Some(id) if id == b"null" || id.contains(&b'\\') => break,
                Some([b'"', inside @ .., b'"']) => Some(inside),
                id => id,
            };
            let values = ByRole::from_fn(|role| line.grids[role].map(|grid| Value::text(grid)));
            self.batch.hold(Record { span: at..line.end, id, values, damage: None }, true);
            self.batch.counts.records += 1;
            self.batch.counts.lines += 1;
            at = line.end;
        }
        at
    }

    #[inline(always)]
    fn line<C: Core>(&self, core: C, at: usize, is_pair: bool, first: Role) -> Option<Match<'a>> {
        let ([before, between, after], chunk) = (self.gaps, self.chunk);
        // A field that starts a line with `#` may make it a comment.
        if G::IS_VARIABLE && chunk.get(at) == Some(&b'#') {
            return None;
        }
        let mut id = None;
        let mut at = before.cross(core, chunk, at, &mut id)?;
        let one: &Plain = chunk.get(at..at + CELLS)?.first_chunk()?;
        let grids = if is_pair {
            at = between.cross(core, chunk, at + CELLS, &mut id)?;
            let two: &Plain = chunk.get(at..at + CELLS)?.first_chunk()?;
            let (puzzle, solution) = if first == Role::Puzzle { (one, two) } else { (two, one) };
            ByRole { puzzle: Some(puzzle), solution: Some(solution) }
        } else {
            ByRole::from_fn(|role| (role == first).then_some(one))
        };
        let end = after.cross(core, chunk, at + CELLS, &mut id)?;
        Some(Match { grids, id, end })
    }
}
