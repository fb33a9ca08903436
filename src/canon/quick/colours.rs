//! Colours for a grid's lines that no symmetry of Sudoku can change.

use crate::grid::{CELLS, ClassicGrid};

/// Nine rows, then nine columns.
pub const LINES: usize = 18;

/// A set of lines, one bit each.
pub type LineSet = u32;

/// A grid as its filled cells.
pub struct Clues {
    /// Each one's row, its column as a line, and its digit.
    cells: [[u8; 3]; CELLS],
    count: usize,
    /// For each line, the digits in each of its three triples.
    triples: [u32; LINES],
    /// The lines that are not empty. Empty ones can trade places freely, so their ties do not count.
    pub filled: LineSet,
}

impl Clues {
    pub fn of(grid: &ClassicGrid) -> Clues {
        let mut clues = Clues { cells: [[0; 3]; CELLS], count: 0, triples: [0; LINES], filled: 0 };
        for row in 0..9 {
            for column in 0..9 {
                let digit = grid.0[9 * row + column];
                let bit = 1 << digit >> 1;
                clues.triples[row] |= bit << (column / 3 * 9);
                clues.triples[9 + column] |= bit << (row / 3 * 9);
                // Written either way and kept only if filled, since a branch here cannot be predicted.
                clues.cells[clues.count] = [row as u8, 9 + column as u8, digit];
                clues.count += usize::from(digit > 0);
            }
        }
        clues.filled = (0..LINES).fold(0, |set, line| set | u32::from(clues.triples[line] != 0) << line);
        clues
    }
}

/// A hash for each line and each digit. Two that no symmetry can swap tend to get different ones.
#[derive(Clone, Copy)]
pub struct Colours {
    pub lines: [u32; LINES],
    digits: [u32; 10],
    /// Lines that the search has singled out. They never count as tied again.
    chosen: LineSet,
}

/// A cheap hash.
#[inline]
fn mix(value: u32) -> u32 {
    let value = (value ^ value >> 15).wrapping_mul(0x9E37_79B1).wrapping_add(0x7F4A_7C15);
    (value ^ value >> 13).wrapping_mul(0x85EB_CA77)
}

/// A hash of three values that ignores their order.
fn mix_three(values: &[u32]) -> u32 {
    values.iter().fold(0, |sum, &value| sum.wrapping_add(mix(value)))
}

impl Colours {
    /// In a full grid all lines look alike cell by cell, so the first colour is how many digits a
    /// line's triples share with those of each parallel line.
    pub fn first(clues: &Clues) -> Colours {
        let lines = std::array::from_fn(|line| {
            let parallel = &clues.triples[line / 9 * 9..][..9];
            let shared: [u32; 9] = std::array::from_fn(|other| (clues.triples[line] & parallel[other]).count_ones());
            mix_three(&[0, 3, 6].map(|band| mix_three(&shared[band..band + 3])))
        });
        Colours { lines, digits: [0; 10], chosen: 0 }
    }

    /// Breaks a tie, by giving `line` a colour of its own.
    pub fn single_out(mut self, line: usize) -> Colours {
        self.chosen |= 1 << line;
        self.lines[line] = mix(self.lines[line] ^ self.chosen.count_ones());
        self
    }

    /// Recolours until no more ties break. Returns the tied lines of the lowest colour.
    pub fn refine(&mut self, clues: &Clues) -> LineSet {
        let mut classes = 0;
        loop {
            self.recolour(clues);
            let (tied, distinct) = self.lowest_tie(clues.filled);
            if tied == 0 || distinct <= classes {
                return tied;
            }
            classes = distinct;
        }
    }

    /// Recolours each line by its cells, its band and its direction, and each digit by its cells.
    fn recolour(&mut self, clues: &Clues) {
        let bands: [u32; 6] = std::array::from_fn(|band| mix_three(&self.lines[3 * band..][..3]));
        let directions = [mix_three(&bands[..3]), mix_three(&bands[3..])];
        let placed: [u32; LINES] =
            std::array::from_fn(|line| mix(self.lines[line] ^ mix(bands[line / 3] ^ directions[line / 9])));
        let (mut lines, mut digits) = (placed, self.digits);
        for cell in &clues.cells[..clues.count] {
            let [row, column, digit] = cell.map(usize::from);
            // A sum, so that transposing changes nothing.
            let colour = mix(placed[row].wrapping_add(placed[column]) ^ self.digits[digit]);
            lines[row] = lines[row].wrapping_add(colour);
            lines[column] = lines[column].wrapping_add(colour);
            digits[digit] = digits[digit].wrapping_add(colour);
        }
        (self.lines, self.digits) = (lines, digits.map(mix));
    }

    /// The tied lines of the lowest colour, and how many colours lines and digits have in all.
    fn lowest_tie(&self, filled: LineSet) -> (LineSet, usize) {
        let open = filled & !self.chosen;
        let (mut lowest_colour, mut tied, mut distinct) = (u32::MAX, 0, 0);
        for (line, &colour) in self.lines.iter().enumerate() {
            let alike = (0..LINES).fold(0, |set, other| set | u32::from(self.lines[other] == colour) << other);
            distinct += usize::from(alike.trailing_zeros() as usize == line);
            if (alike & open).count_ones() > 1 && colour <= lowest_colour {
                lowest_colour = colour;
                tied = alike & open;
            }
        }
        distinct += (1..10).filter(|&digit| !self.digits[1..digit].contains(&self.digits[digit])).count();
        (tied, distinct)
    }
}
