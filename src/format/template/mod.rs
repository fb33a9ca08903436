//! The fast path of the line formats: checks lines in place, without parsing them.
//!
//! A template is the shape of one record that the general reader has read: its fixed text, its
//! grids, and fields of plain text. A grid that passes holds no separator, quote or line end, so a
//! line of that shape whose grids pass must parse the same way. **A template may only say
//! "valid".** It stops at any other line, and leaves that to the general reader.

mod variable;

use std::ops::Range;

pub use variable::Variable;

use super::batch::{Batch, Record, Retain, Value};
use crate::grid::{ByRole, CELLS, Plain, Role};
use crate::kernel::{Core, Task, passes};

/// A part of a record's shape.
pub enum Piece<'a> {
    Text(&'a [u8]),
    Grid(Role),
    Variable(Variable),
    Id(Variable),
}

/// Up to eight bytes of fixed text, compared in one step.
#[derive(Clone, Copy, Default)]
struct Literal {
    bytes: u64,
    mask: u64,
    length: usize,
}

#[derive(Clone, Copy, Default)]
struct Step {
    literal: Literal,
    then: Option<Variable>,
    is_id: bool,
}

#[derive(Clone)]
pub struct Template {
    /// What stands before the first grid, between the grids, and after the last.
    gaps: [Vec<Step>; 3],
    first: Role,
    is_pair: bool,
}

impl Template {
    /// `pieces` covers a line, and `line_end` is what ended it. There is no template without a
    /// grid, or for a line that has no end.
    pub fn new(mut pieces: Vec<Piece<'_>>, line_end: &[u8]) -> Option<Template> {
        pieces.push(match line_end {
            b"\n" => Piece::Text(b"\n"),
            b"\r\n" => Piece::Text(b"\r\n"),
            // A lone CR must be told from the start of a CRLF.
            b"\r" => Piece::Variable(Variable::LineEnd),
            _ => return None,
        });
        let roles: Vec<Role> =
            pieces.iter().filter_map(|piece| if let Piece::Grid(role) = piece { Some(*role) } else { None }).collect();
        let mut gaps = pieces.split(|piece| matches!(piece, Piece::Grid(_))).map(compile);
        let gaps = match roles.len() {
            1 => [gaps.next()?, vec![Step::default()], gaps.next()?],
            2 => [gaps.next()?, gaps.next()?, gaps.next()?],
            _ => return None,
        };
        Some(Template { gaps, first: roles[0], is_pair: roles.len() == 2 })
    }

    /// Adds the valid lines from `start` on to `batch`, and returns where the first other line starts.
    pub fn skim(&self, chunk: &[u8], start: usize, batch: &mut Batch) -> usize {
        let kernel = batch.screen.kernel;
        let (first, is_pair) = (self.first, self.is_pair);
        match self.gaps.each_ref().map(Vec::as_slice) {
            [[before], [between], [after]] if [before, between, after].iter().all(|step| step.then.is_none()) => {
                let gaps = [before.literal, between.literal, after.literal];
                kernel.run(Skim { gaps, first, is_pair, chunk, start, batch })
            }
            gaps => kernel.run(Skim { gaps, first, is_pair, chunk, start, batch }),
        }
    }
}

fn compile(pieces: &[Piece<'_>]) -> Vec<Step> {
    let mut steps = vec![Step::default()];
    for piece in pieces {
        match piece {
            Piece::Text(text) => {
                for &byte in *text {
                    let literal = &mut open_step(&mut steps, 8).literal;
                    literal.bytes |= u64::from(byte) << (8 * literal.length);
                    literal.mask |= 0xFF << (8 * literal.length);
                    literal.length += 1;
                }
            }
            Piece::Variable(variable) | Piece::Id(variable) => {
                let step = open_step(&mut steps, usize::MAX);
                (step.then, step.is_id) = (Some(*variable), matches!(piece, Piece::Id(_)));
            }
            Piece::Grid(_) => {}
        }
    }
    steps
}

/// The last step, or a new one if that has its variable already or its literal has `full` bytes.
fn open_step(steps: &mut Vec<Step>, full: usize) -> &mut Step {
    if steps.last().is_none_or(|step| step.then.is_some() || step.literal.length == full) {
        steps.push(Step::default());
    }
    let last = steps.len() - 1;
    &mut steps[last]
}

trait Gap: Copy {
    /// The position after the gap that starts at `at`, if the text there fits it.
    fn cross(self, chunk: &[u8], at: usize, id: &mut Option<Range<usize>>) -> Option<usize>;
}

impl Gap for Literal {
    #[inline(always)]
    fn cross(self, chunk: &[u8], at: usize, _: &mut Option<Range<usize>>) -> Option<usize> {
        let word = u64::from_le_bytes(*chunk.get(at..)?.first_chunk()?);
        (word & self.mask == self.bytes).then_some(at + self.length)
    }
}

impl Gap for &[Step] {
    #[inline(always)]
    fn cross(self, chunk: &[u8], mut at: usize, id: &mut Option<Range<usize>>) -> Option<usize> {
        for step in self {
            at = step.literal.cross(chunk, at, id)?;
            if let Some(variable) = step.then {
                let end = at + variable.length(&chunk[at..])?;
                if step.is_id {
                    *id = Some(at..end);
                }
                at = end;
            }
        }
        Some(at)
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
        while let Some(line) = self.line(at, is_pair, first)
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
        while let Some(line) = self.line(at, self.is_pair, self.first)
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
    fn line(&self, at: usize, is_pair: bool, first: Role) -> Option<Match<'a>> {
        let ([before, between, after], chunk) = (self.gaps, self.chunk);
        let mut id = None;
        let mut at = before.cross(chunk, at, &mut id)?;
        let one: &Plain = chunk.get(at..)?.first_chunk()?;
        let grids = if is_pair {
            at = between.cross(chunk, at + CELLS, &mut id)?;
            let two: &Plain = chunk.get(at..)?.first_chunk()?;
            let (puzzle, solution) = if first == Role::Puzzle { (one, two) } else { (two, one) };
            ByRole { puzzle: Some(puzzle), solution: Some(solution) }
        } else {
            ByRole::from_fn(|role| (role == first).then_some(one))
        };
        let end = after.cross(chunk, at + CELLS, &mut id)?;
        Some(Match { grids, id, end })
    }
}
