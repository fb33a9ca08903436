//! The first two rows of a solved 9x9 grid's form.
//!
//! The first row is 123456789 in any arrangement, so a digit's name is its place in that row. The second
//! row starts with 456 if the digits of each of its triples share a triple in the first, and else with
//! 457. That leaves few orders of the columns: the first stack's decides the others.

use super::lines::{Lines, MOST, ORDERS, Row};

/// Two rows of one band, and an order of the columns.
#[derive(Clone, Copy)]
pub struct Start {
    pub direction: usize,
    pub top: usize,
    pub second: usize,
    pub columns: [u8; MOST],
}

pub fn is_solved(lines: &Lines<3>) -> bool {
    const ALL_DIGITS: u16 = 0x3FE;
    if lines.filled[0] != [0x1FF; MOST] {
        return false;
    }
    let mut units = [[0; MOST]; 3];
    for (row, cells) in lines.cells[0].iter().enumerate() {
        for (column, &digit) in cells[..MOST].iter().enumerate() {
            let bit = 1 << (digit & 15);
            units[0][row] |= bit;
            units[1][column] |= bit;
            units[2][row / 3 * 3 + column / 3] |= bit;
        }
    }
    units == [[ALL_DIGITS; MOST]; 3]
}

/// Every start that gives the least second row.
pub fn least_starts(lines: &Lines<3>) -> Vec<Start> {
    let mut least = Least { row: Row::MAX, starts: Vec::with_capacity(32) };
    for (direction, rows) in lines.cells.iter().enumerate() {
        for top in 0..MOST {
            let mut column_of = [0; 16];
            for (column, &digit) in (0..).zip(&rows[top][..MOST]) {
                column_of[usize::from(digit & 15)] = column;
            }
            let band = top - top % 3;
            for second in [band + (top + 1) % 3, band + (top + 2) % 3] {
                let mut pair = Pair { direction, top, second, above: [0; 16] };
                for column in 0..MOST {
                    pair.above[column] = column_of[usize::from(rows[second][column] & 15)];
                }
                if stack_of(pair.above[0]) == stack_of(pair.above[1])
                    && stack_of(pair.above[0]) == stack_of(pair.above[2])
                {
                    least.try_whole_triples(&pair);
                } else {
                    least.try_parted_triples(&pair);
                }
            }
        }
    }
    least.starts
}

/// Two rows of one band.
struct Pair {
    direction: usize,
    top: usize,
    second: usize,
    /// For each column, the one in which the top row has the second row's digit.
    above: [u8; 16],
}

impl Pair {
    #[inline(always)]
    fn above(&self, column: u8) -> u8 {
        self.above[usize::from(column & 15)]
    }

    #[inline(always)]
    fn above_each(&self, [a, b, c]: [u8; 3]) -> [u8; 3] {
        [self.above(a), self.above(b), self.above(c)]
    }
}

#[inline(always)]
fn stack_of(column: u8) -> u8 {
    [0, 0, 0, 1, 1, 1, 2, 2, 2, 0, 0, 0, 0, 0, 0, 0][usize::from(column & 15)]
}

/// The least second row so far, and the starts that give it.
struct Least {
    row: Row,
    starts: Vec<Start>,
}

impl Least {
    /// The second row is 456789 and then some order of 123.
    fn try_whole_triples(&mut self, pair: &Pair) {
        for first in [0, 3, 6] {
            for order in ORDERS {
                let left = [first + order[0] as u8, first + order[1] as u8, first + order[2] as u8];
                let middle = pair.above_each(left);
                self.consider(pair, [left, middle, pair.above_each(middle)]);
            }
        }
    }

    /// The second row starts with 457: two digits from the middle stack, and one from the right.
    fn try_parted_triples(&mut self, pair: &Pair) {
        for first in [0, 3, 6] {
            let [a, b, c] = pair.above_each([first, first + 1, first + 2]);
            let odd_one = 2 * u8::from(stack_of(a) == stack_of(b)) + u8::from(stack_of(a) == stack_of(c));
            let (one, other) = (first + u8::from(odd_one == 0), first + 2 - u8::from(odd_one == 2));
            self.try_left_stack(pair, [one, other, first + odd_one]);
            self.try_left_stack(pair, [other, one, first + odd_one]);
        }
    }

    #[inline(always)]
    fn try_left_stack(&mut self, pair: &Pair, left: [u8; 3]) {
        let [fourth, fifth, seventh] = pair.above_each(left);
        // Most orders lose at the fourth cell, which is 1, 2, 3 or 8.
        let source = pair.above(fourth);
        let is_at = |place: usize| Row::from(source == left[place]);
        if 0x4578 - 7 * is_at(0) - 6 * is_at(1) - 5 * is_at(2) > self.row >> 20 {
            return;
        }
        // The columns of stack `s` add up to `9 * s + 3`.
        let last_of = |one: u8, other: u8| 9 * stack_of(one) + 3 - one - other;
        // Two digits of the middle triple are from the right stack, and the first of them is the 8.
        let eighth = if stack_of(source) == stack_of(seventh) { source } else { pair.above(fifth) };
        self.consider(
            pair,
            [left, [fourth, fifth, last_of(fourth, fifth)], [seventh, eighth, last_of(seventh, eighth)]],
        );
    }

    #[inline(always)]
    fn consider(&mut self, pair: &Pair, stacks: [[u8; 3]; 3]) {
        let columns: [u8; MOST] = bytemuck::cast(stacks);
        let mut names = [0_u8; 16];
        for (name, column) in (1..).zip(columns) {
            names[usize::from(column & 15)] = name;
        }
        let name_at = |column: u8| Row::from(names[usize::from(pair.above(column) & 15)]);
        let row = columns.iter().fold(0, |row, &column| row << 4 | name_at(column));
        if row > self.row {
            return;
        }
        if row < self.row {
            self.row = row;
            self.starts.clear();
        }
        self.starts.push(Start { direction: pair.direction, top: pair.top, second: pair.second, columns });
    }
}
