//! Seeded datasets for tests and benchmarks.

pub(crate) mod grids;
pub(crate) mod random;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::ops::{ControlFlow, Range};

use crate::grid::{CELLS, ClassicGrid};
use crate::parallel::{Stages, Threads};
use random::Random;

/// Each block of records has a random stream of its own, so the threads cannot change the output.
const BLOCK: u64 = 1024;

/// How many records descend from one freshly filled grid.
const FAMILY: u64 = 64;

/// What to generate.
#[derive(Clone, Copy, Debug, Default)]
pub struct Recipe {
    /// How many records.
    pub records: u64,
    /// The same seed gives the same bytes.
    pub seed: u64,
    /// `puzzle,solution` CSV instead of one solution a line. Each puzzle has one solution.
    pub pairs: bool,
    /// The share of records to damage, from 0 to 1.
    pub invalid: f64,
}

impl Recipe {
    /// How many of the first `records` are damaged, where that is a whole block or the whole file.
    pub fn invalid_among(&self, records: u64) -> u64 {
        ((records as f64 * self.invalid).round() as u64).min(records)
    }

    /// Writes the dataset.
    pub fn write(&self, threads: Option<NonZeroUsize>, out: &mut (dyn Write + Send)) -> io::Result<()> {
        let mut written = out.write_all(if self.pairs { b"puzzle,solution\n" } else { b"" });
        let mut starts = (0..self.records).step_by(BLOCK as usize);
        let stages = Stages {
            worker: &|| (),
            take: &mut |()| starts.next(),
            work: &|(), start| self.block(start..self.records.min(start.saturating_add(BLOCK))),
            commit: &mut ControlFlow::Continue,
            render: &|text| text,
            deliver: &mut |text: Vec<u8>| {
                if written.is_ok() {
                    written = out.write_all(&text);
                }
                if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            },
        };
        Threads::new(threads).run(self.records > BLOCK, stages);
        written.and_then(|()| out.flush())
    }

    fn block(&self, records: Range<u64>) -> Vec<u8> {
        let mut random = Random::new(self.seed, records.start);
        let mut to_damage = self.invalid_among(records.end) - self.invalid_among(records.start);
        let mut text = Vec::with_capacity(BLOCK as usize * (CELLS + 2) * (1 + usize::from(self.pairs)));
        let mut ancestor = ClassicGrid::EMPTY;
        for record in records.clone() {
            match record % FAMILY {
                0 => ancestor = grids::fresh(&mut random),
                turn => grids::vary(&mut ancestor, turn as usize, &mut random),
            }
            let solution = random.symmetry().apply(&ancestor);
            let start = text.len();
            if self.pairs {
                text.extend(grids::puzzle_for(&solution, &mut random).to_plain());
                text.push(b',');
            }
            text.extend(solution.to_plain());
            if (random.below((records.end - record) as usize) as u64) < to_damage {
                to_damage -= 1;
                damage(&mut text, start, &mut random);
            }
            text.push(b'\n');
        }
        text
    }
}

/// Makes the record that runs from `start` to the end of `text` invalid, in one of several ways.
fn damage(text: &mut Vec<u8>, start: usize, random: &mut Random) {
    let solution = text.len() - CELLS;
    let cell = random.below(CELLS);
    let at = solution + cell;
    let another_digit = b'1' + (text[at] - b'0' + random.below(8) as u8) % 9;
    match random.below(if solution > start { 8 } else { 7 }) {
        0 | 1 => text[at] = another_digit,
        2 => text.swap(at, solution + cell / 9 * 9 + (cell + 1 + random.below(8)) % 9),
        3 => text[at] = b'0',
        4 => text[at] = b'x',
        5 => drop(text.remove(at)),
        6 => text.insert(at, another_digit),
        _ => text[start + cell] = another_digit,
    }
}
