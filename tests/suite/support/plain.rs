//! The rules of Sudoku at any size, written to be plainly right and sharing nothing with the library.

use std::collections::BTreeSet;

/// A code, the grid that has it, and its cells as (row, column) from 1.
pub type Fault = (String, String, Vec<(usize, usize)>);

/// The rows and the columns of one box.
#[derive(Clone, Copy, Debug)]
pub struct Boxes(pub usize, pub usize);

impl Boxes {
    pub const ALL: [Boxes; 7] =
        [Boxes(2, 2), Boxes(2, 3), Boxes(2, 4), Boxes(3, 3), Boxes(3, 4), Boxes(4, 4), Boxes(5, 5)];

    pub fn side(self) -> usize {
        self.0 * self.1
    }

    /// Each row, column and box, with the code of a repeat in it.
    fn units(self) -> Vec<(&'static str, Vec<usize>)> {
        let side = self.side();
        let cells = |keep: &dyn Fn(usize, usize) -> bool| {
            (0..side * side).filter(|cell| keep(cell / side, cell % side)).collect()
        };
        let unit = |n| {
            [
                ("row-repeat", cells(&|row, _| row == n)),
                ("column-repeat", cells(&|_, column| column == n)),
                ("box-repeat", cells(&|row, column| row / self.0 * self.0 + column / self.1 == n)),
            ]
        };
        (0..side).flat_map(unit).collect()
    }

    /// Every fault of a record. A blank is 0, and a number past the side is no digit.
    pub fn faults(self, puzzle: Option<&[usize]>, solution: Option<&[usize]>) -> BTreeSet<Fault> {
        let (side, mut faults) = (self.side(), BTreeSet::new());
        let all = || 0..side * side;
        let mut add = |code: &str, field: &str, cells: Vec<usize>| {
            let places: Vec<_> = cells.iter().map(|cell| (cell / side + 1, cell % side + 1)).collect();
            if !places.is_empty() {
                faults.insert((code.to_owned(), field.to_owned(), places));
            }
        };
        for (field, grid) in [("puzzle", puzzle), ("solution", solution)] {
            let Some(grid) = grid else { continue };
            add("bad-character", field, all().filter(|&cell| grid[cell] > side).collect());
            for (code, unit) in self.units() {
                for digit in 1..=side {
                    let cells: Vec<usize> = unit.iter().copied().filter(|&cell| grid[cell] == digit).collect();
                    if cells.len() > 1 {
                        add(if field == "puzzle" { "clue-conflict" } else { code }, field, cells);
                    }
                }
            }
        }
        if let Some(solution) = solution {
            add("blank-cell", "solution", all().filter(|&cell| solution[cell] == 0).collect());
            let is_digit = |value: usize| (1..=side).contains(&value);
            for (cell, (&clue, &digit)) in puzzle.unwrap_or_default().iter().zip(solution).enumerate() {
                if is_digit(clue) && is_digit(digit) && clue != digit {
                    add("clue-mismatch", "solution", vec![cell]);
                }
            }
        }
        faults
    }

    /// The solutions of a puzzle whose clues do not conflict, or two of them.
    pub fn two_solutions(self, puzzle: &[usize]) -> Vec<Vec<usize>> {
        let mut peers = vec![Vec::new(); puzzle.len()];
        for (_, unit) in self.units() {
            unit.iter().for_each(|&cell| peers[cell].extend(&unit));
        }
        let mut found = Vec::new();
        self.search(&mut puzzle.to_vec(), &peers, &mut found);
        found
    }

    /// Tries each digit that fits, in the blank where the fewest do.
    fn search(self, grid: &mut [usize], peers: &[Vec<usize>], found: &mut Vec<Vec<usize>>) {
        let taken = |cell: usize| peers[cell].iter().fold(0_u32, |digits, &peer| digits | 1 << grid[peer]);
        let blanks = (0..grid.len()).filter(|&cell| grid[cell] == 0).map(|cell| (cell, taken(cell)));
        let Some((cell, taken)) = blanks.max_by_key(|(_, taken)| taken.count_ones()) else {
            return found.push(grid.to_vec());
        };
        for digit in (1..=self.side()).filter(|digit| taken >> digit & 1 == 0) {
            if found.len() < 2 {
                grid[cell] = digit;
                self.search(grid, peers, found);
                grid[cell] = 0;
            }
        }
    }

    /// One symbol for each cell: `0` for a blank, `1-9A-P`, or `!` for no digit.
    pub fn symbols(self, grid: &[usize]) -> String {
        let symbol = |&digit: &usize| if digit > self.side() { b'!' } else { b"0123456789ABCDEFGHIJKLMNOP"[digit] };
        grid.iter().map(symbol).map(char::from).collect()
    }

    /// A finished grid: shifted rows, with the digits and the lines within each band and stack shuffled.
    pub fn solution(self, random: &mut fastrand::Rng) -> Vec<usize> {
        let side = self.side();
        let mut shuffled = |group: usize| {
            let mut order: Vec<usize> = (0..side).collect();
            order.chunks_mut(group).for_each(|lines| random.shuffle(lines));
            order
        };
        let (digits, rows, columns) = (shuffled(side), shuffled(self.0), shuffled(self.1));
        let digit = |row: usize, column: usize| digits[(row % self.0 * self.1 + row / self.0 + column) % side] + 1;
        (0..side * side).map(|cell| digit(rows[cell / side], columns[cell % side])).collect()
    }
}
