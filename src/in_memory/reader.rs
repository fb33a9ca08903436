//! One thread's way through a piece of the columns.

use std::ops::Range;

use crate::array::{Array, BLOCK, GridBuffer, NO_CELL, Piece};
use crate::detect::grids::{read_leniently, shows_its_blank};
use crate::error::Error;
use crate::grid::{
    Blank, BoxShape, ByRole, BySlot, ClassicGrid, Grid, Plain, Reading, Role, Slot, Spelling, Value, is_cell, is_plain,
};
use crate::kernel::{Core, Kernel, Passes, Task, any_size};
use crate::options::Options;
use crate::score::{Judge, Mark};

pub struct Reader<'c, 'a> {
    pub piece: Piece<'c, 'a>,
    columns: BySlot<Option<PieceOfColumn<'c, 'a>>>,
    kernel: Kernel,
    /// Whether rows are first tried in blocks.
    has_blocks: bool,
}

/// Rows count from the start of the piece.
#[derive(Clone, Copy)]
struct PieceOfColumn<'c, 'a> {
    chunk: &'c Array<'a>,
    start: usize,
    spelling: Spelling,
    kernel: Kernel,
}

impl<'c> PieceOfColumn<'c, '_> {
    #[inline]
    fn plain<'s>(self, rows: &Range<usize>, room: &'s mut GridBuffer) -> &'s [Plain]
    where
        'c: 's,
    {
        self.chunk.plain(self.start + rows.start..self.start + rows.end, self.spelling, self.kernel, room)
    }

    /// A null is empty text. A puzzle may have a rare blank, such as -1, if it has no other: the rows
    /// around it have no say. Among numbers it is decoded here.
    fn value<'s>(self, row: usize, role: Role, cells: &'s mut Vec<u8>) -> Value<'s>
    where
        'c: 's,
    {
        let (PieceOfColumn { chunk, spelling, kernel, .. }, row) = (self, self.start + row);
        let Some(notation) = chunk.decode(row, spelling, kernel, cells) else {
            return chunk.value(row, cells).unwrap_or(Value::text(b""));
        };
        if role == Role::Puzzle && cells.contains(&NO_CELL) && !cells.contains(&b'0') {
            let is_blank = |blank| {
                chunk.decode(row, Spelling { blank: Some(blank), ..spelling }, kernel, cells);
                Value { text: cells, notation }.read(spelling).grid().is_some_and(shows_its_blank)
            };
            if ![Blank::MinusOne, Blank::Null].into_iter().any(is_blank) {
                chunk.decode(row, spelling, kernel, cells);
            }
        }
        Value { text: cells, notation }
    }

    fn read(self, row: usize, role: Role, scratch: &mut Vec<u8>) -> Reading {
        let value = self.value(row, role, scratch);
        match value.read(self.spelling) {
            reading if role == Role::Solution || reading.grid().is_some() => reading,
            _ => value.read(Spelling { blank: read_leniently(value, self.spelling).1, ..self.spelling }),
        }
    }
}

impl<'c, 'a> Reader<'c, 'a> {
    /// The piece has a chunk for each of `spellings`.
    pub fn new(piece: Piece<'c, 'a>, spellings: BySlot<Option<Spelling>>, options: &Options) -> Self {
        let (mut chunks, kernel) = (piece.chunks.iter(), options.kernel);
        let columns = BySlot::from_fn(|slot| {
            let (spelling, &(chunk, start)) = (spellings[slot]?, chunks.next()?);
            Some(PieceOfColumn { chunk, start, spelling, kernel })
        });
        let is_classic = spellings.0.iter().flatten().all(|spelling| spelling.shape == BoxShape::CLASSIC);
        Reader { piece, columns, kernel, has_blocks: is_classic && !options.no_fast_paths }
    }

    /// Shows `visit` each block of rows, with the plain grids of each column if there are such.
    #[inline]
    fn for_each_block(&self, mut visit: impl FnMut(Range<usize>, BySlot<Option<&[Plain]>>)) {
        let mut rooms: [GridBuffer; 3] = Default::default();
        let columns = if self.has_blocks { self.columns.0 } else { [None; 3] };
        for start in (0..self.piece.rows).step_by(BLOCK) {
            let (rows, mut grids) = (start..self.piece.rows.min(start + BLOCK), [None; 3]);
            for ((grids, column), room) in grids.iter_mut().zip(columns).zip(&mut rooms) {
                *grids = column.map(|column| column.plain(&rows, room));
            }
            visit(rows, BySlot(grids));
        }
    }

    pub fn are_valid(&self) -> Vec<bool> {
        let (mut answers, mut scratch) = (Vec::with_capacity(self.piece.rows), Vec::new());
        // Numbers have no other spelling that could make a solution of them.
        let are_numbers = self.columns[Slot::Solution].is_some_and(|it| it.chunk.dimensions().is_some());
        self.for_each_block(|rows, BySlot([puzzles, solutions, _])| {
            let count = rows.len();
            let passed = self.kernel.run(Passes { puzzles, solutions, count });
            answers.extend((0..count).map(|nth| passed >> nth & 1 == 1));
            let doubtful = [puzzles, if are_numbers { None } else { solutions }].into_iter().flatten();
            let are_plain = |grids: &[Plain]| self.kernel.run(ArePlain(grids));
            if self.has_blocks && (passed.count_ones() as usize == count || doubtful.clone().all(are_plain)) {
                return;
            }
            for (nth, row) in rows.enumerate() {
                if !(self.has_blocks && (answers[row] || doubtful.clone().all(|grids| is_plain(&grids[nth])))) {
                    let readings = ByRole::from_fn(|role| Some(self.columns[role]?.read(row, role, &mut scratch)));
                    answers[row] =
                        any_size::broken_rules_in(self.kernel, &readings).is_some_and(|broken| !broken.any());
                }
            }
        });
        answers
    }

    /// Shows `visit` each row of the first column that is a grid, blanks or not.
    pub fn for_each_grid(&self, mut visit: impl FnMut(usize, &Grid)) {
        let (Some(column), mut scratch) = (self.columns[Slot::Puzzle], Vec::new()) else { return };
        self.for_each_block(|rows, BySlot([grids, ..])| {
            for (nth, row) in rows.enumerate() {
                match grids.and_then(|grids| ClassicGrid::from_plain(&grids[nth])) {
                    Some(grid) => visit(row, &Grid::from_classic(grid)),
                    None => {
                        column.read(row, Role::Puzzle, &mut scratch).grid().into_iter().for_each(|it| visit(row, it))
                    }
                }
            }
        });
    }

    /// A mark for each row, or for each sample of a row that is a list of them.
    pub fn marks(&self, judge: &mut Judge) -> Result<Vec<Mark>, Error> {
        let (mut marks, mut scratch): (_, [Vec<u8>; 3]) = (Vec::with_capacity(self.piece.rows), Default::default());
        let mut bad_list = None;
        self.for_each_block(|rows, BySlot([puzzles, labels, predictions])| {
            for (nth, row) in rows.enumerate() {
                let [puzzle, label] = [puzzles, labels].map(|grids| Some(&grids?[nth]));
                let quick = predictions.and_then(|grids| Mark::of_plain(self.kernel, &grids[nth], puzzle, label));
                if let Some(mark) = quick
                    && !judge.needs_tag()
                {
                    marks.push(mark);
                    continue;
                }
                let mut values = [None; 3];
                for ((value, slot), scratch) in values.iter_mut().zip(Slot::ALL).zip(&mut scratch) {
                    *value = self.columns[slot].map(|column| column.value(row, slot.role(), scratch));
                }
                if let Err(bad) = judge.mark_samples(BySlot(values), &mut marks) {
                    bad_list.get_or_insert(bad);
                }
            }
        });
        match bad_list {
            Some(bad) => Err(bad.into_error("the predictions", |_| "pass only the responses".to_owned())),
            None => Ok(marks),
        }
    }
}

/// The rows that are grids, and their cells end to end.
pub(super) fn grids_of(reader: &mut Reader<'_, '_>) -> (Vec<usize>, Vec<u8>) {
    let (mut rows, mut cells) = (Vec::new(), Vec::new());
    reader.for_each_grid(|row, grid| {
        rows.push(row);
        cells.extend_from_slice(&grid.cells);
    });
    (rows, cells)
}

/// Whether all are digits and blanks, so that a kernel's "no" is final.
struct ArePlain<'a>(&'a [Plain]);

impl Task for ArePlain<'_> {
    type Output = bool;

    #[inline(always)]
    fn run<C: Core>(self, _: C) -> bool {
        let mut all = true;
        for &cell in self.0.as_flattened() {
            all &= is_cell(cell);
        }
        all
    }
}
