//! Makes records of a slice's rows. Those that a kernel passes are only counted.

use std::cell::RefCell;
use std::ops::Range;

use super::{Field, Slice, ValueKind};
use crate::array::{Array, BLOCK, GridBuffer};
use crate::datum::{Datum, Uncopyable};
use crate::detect::arrays::lacks_digits;
use crate::detect::failure::SHORT;
use crate::error::RECORD_LIMIT;
use crate::grid::{BoxShape, ByRole, Role, Spelling, Value};
use crate::kernel::{Kernel, NumbersPass, Passes};
use crate::options::Options;
use crate::records::{Batch, Binding, Fields, Frame, Keep};

/// What is done with each field.
pub struct FieldUses {
    binding: Binding,
    pub wanted: Vec<bool>,
    /// Whether it is read as a grid.
    is_grid: Vec<bool>,
    /// The fields with no role that could hold a grid, each with the longest value that needs no search.
    searched: Vec<(usize, usize)>,
    /// Those of them that must have an answer, and so need a look even when they are empty.
    answers: Vec<usize>,
    /// The field of each role, if all are 9x9 grids that a kernel can judge.
    plain: Option<ByRole<Option<usize>>>,
    /// Whether its numbers need no reading if they lack a grid's digits. Under a role's name, less is damage.
    takes_quick_look: Vec<bool>,
}

impl FieldUses {
    pub fn new(fields: &[Field], binding: Binding, options: &Options) -> FieldUses {
        let mut searched = Vec::new();
        for (index, Field { holds, .. }) in fields.iter().enumerate() {
            // A number is looked at only as a cell of a grid that has a field for each.
            match (binding.others.longest_unsearched(index), holds) {
                (usize::MAX, _) | (_, ValueKind::Nothing) | (1.., ValueKind::Scalar) => {}
                (length, _) => searched.push((index, length)),
            }
        }
        let mut wanted: Vec<bool> = (0..fields.len()).map(|field| binding.uses(field)).collect();
        searched.iter().for_each(|&(field, ..)| wanted[field] = true);
        let has_role = |field: usize| binding.has_role(field) && binding.id() != Some(field);
        let is_grid = |field: usize| has_role(field) || binding.other_grid_in(field).is_some();
        let (is_grid, answers) = ((0..fields.len()).map(is_grid).collect(), binding.others.answer_fields().collect());
        let grids = ByRole::from_fn(|role| binding.fields_of(role));
        let is_plain = binding.spelling().shape == BoxShape::CLASSIC
            && binding.has_only_pairs()
            && [&grids.puzzle, &grids.solution].into_iter().flatten().all(|fields| fields.len() == 1)
            && !options.no_fast_paths;
        let plain = is_plain.then(|| ByRole::from_fn(|role| Some(grids[role].as_ref()?.start)));
        let takes_quick_look = (0..fields.len())
            .map(|field| binding.others.longest_unsearched(field) > SHORT && !options.no_fast_paths)
            .collect();
        FieldUses { binding, wanted, is_grid, searched, answers, plain, takes_quick_look }
    }
}

/// One thread's way through slices.
pub struct Rows<'p> {
    uses: &'p FieldUses,
    binding: Binding,
    blocks: ByRole<GridBuffer>,
}

impl<'p> Rows<'p> {
    pub fn new(uses: &'p FieldUses) -> Rows<'p> {
        Rows { uses, binding: uses.binding.clone(), blocks: ByRole::default() }
    }

    /// Adds `rows` of a slice that starts at row `first`, until the batch is full or fails. It
    /// returns how far it came.
    pub fn read(&mut self, slice: &Slice<'_>, first: u64, rows: Range<usize>, batch: &mut Batch) -> usize {
        let (uses, kernel) = (self.uses, batch.handling.kernel);
        for (field, error) in slice.iter().enumerate().filter_map(|(field, it)| Some((field, it.as_ref().err()?))) {
            if uses.binding.uses(field) {
                batch.failure = Some(error.clone());
                return rows.start;
            }
            uses.binding.others.note_unreadable(field, batch);
        }
        let span = |rows: Range<usize>| first as usize + rows.start..first as usize + rows.end;
        let plain = if batch.handling.keep == Keep::Failures { uses.plain } else { None };
        for start in rows.clone().step_by(BLOCK) {
            let block = start..rows.end.min(start + BLOCK);
            let mut passed = 0;
            if let Some(fields) = plain {
                let columns = ByRole::from_fn(|role| {
                    Some((slice[fields[role]?].as_ref().ok()?, batch.handling.spellings[role]?))
                });
                passed = self.passing(columns, block.clone(), kernel);
                if passed.count_ones() as usize == block.len() && uses.searched.is_empty() {
                    batch.count(block.len() as u64, 0, span(block));
                    continue;
                }
            }
            for index in block {
                let row = Row { uses, slice, index, kernel, too_long: RefCell::default() };
                if passed >> (index - start) & 1 == 1 && row.needs_no_search() {
                    batch.count(1, 0, span(index..index + 1));
                    continue;
                }
                self.binding.read(&row, &Frame { span: span(index..index + 1), ..Frame::default() }, batch);
                for field in row.too_long.take() {
                    // The record has been counted, and it is the one to name.
                    batch.counts.records -= 1;
                    uses.binding.others.note_unreadable(field, batch);
                    batch.counts.records += 1;
                }
                if batch.is_full() {
                    return index + 1;
                }
            }
        }
        rows.end
    }

    /// A bit for each row of `block` that a kernel passes.
    #[inline]
    fn passing(&mut self, columns: ByRole<Option<(&Array<'_>, Spelling)>>, block: Range<usize>, kernel: Kernel) -> u32 {
        let bytes =
            ByRole::from_fn(|role| columns[role].and_then(|(array, spelling)| array.bytes(block.clone(), spelling)));
        if let Some(solutions) = bytes.solution
            && bytes.puzzle.is_some() == columns.puzzle.is_some()
        {
            return kernel.run(NumbersPass { puzzles: bytes.puzzle, solutions });
        }
        let ByRole { puzzle, solution } = &mut self.blocks;
        let grids = |role: Role, room| {
            columns[role].map(|(array, spelling)| array.plain(block.clone(), spelling, kernel, room))
        };
        let [puzzles, solutions] = [grids(Role::Puzzle, puzzle), grids(Role::Solution, solution)];
        kernel.run(Passes { puzzles, solutions, count: block.len() })
    }
}

struct Row<'r, 'a> {
    uses: &'r FieldUses,
    slice: &'r Slice<'a>,
    index: usize,
    kernel: Kernel,
    /// The fields whose values turned out to be past the limit.
    too_long: RefCell<Vec<usize>>,
}

impl<'a> Row<'_, 'a> {
    #[inline]
    fn array(&self, field: usize) -> Option<&Array<'a>> {
        if self.uses.wanted[field] { self.slice[field].as_ref().ok() } else { None }
    }

    /// Whether all its fields with no role can be passed over unread.
    #[inline]
    fn needs_no_search(&self) -> bool {
        let is_empty = |&field: &usize| self.stored(field).is_some_and(<[u8]>::is_empty);
        let is_short = |&(field, length): &(usize, usize)| self.stored(field).is_some_and(|it| it.len() <= length);
        self.uses.searched.iter().all(is_short) && !self.uses.answers.iter().any(is_empty)
    }
}

impl Fields for Row<'_, '_> {
    #[inline]
    fn stored(&self, field: usize) -> Option<&[u8]> {
        let Some(array) = self.array(field) else { return Some(&[]) };
        if let Some(text) = array.text(self.index)
            && text.len() <= RECORD_LIMIT
        {
            return Some(text);
        }
        if self.uses.takes_quick_look[field] && lacks_digits(array, self.index, self.uses.binding.spelling()) {
            return Some(&[]);
        }
        None
    }

    #[inline]
    fn value<'s>(&'s self, field: usize, spelling: Spelling, scratch: &'s mut Vec<u8>) -> Option<Value<'s>> {
        let array = self.array(field)?;
        if self.uses.is_grid[field] {
            return array.grid(self.index, spelling, self.kernel, scratch);
        }
        array.try_value(self.index, scratch).unwrap_or_else(|too_long| {
            self.too_long.borrow_mut().push(field);
            Some(too_long.placeholder())
        })
    }

    fn datum<'s>(&'s self, field: usize, _: Spelling, scratch: &'s mut Vec<u8>) -> Result<Datum<'s>, Uncopyable> {
        self.array(field).ok_or(Uncopyable::Type)?.datum(self.index, scratch)
    }
}
