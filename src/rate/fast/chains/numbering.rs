//! Numbers a board's candidates, so that a set of them is a few words.

use std::ops::{BitAnd, BitOr, Sub};

use crate::bits::SetBits;
use crate::grid::CELLS;
use crate::rate::board::Board;
use crate::rate::sets::{CellSet, SmallSet, units_of};
use crate::rate::step::Candidate;

/// A puzzle with one solution has at least 17 clues, so it has no more empty cells than this.
pub const MOST_RIGHT: usize = 64;
pub const MOST_WRONG: usize = 256;

/// Right candidates. Bit n stands for the one with number n.
pub type Rights = u64;

/// Wrong candidates, in one vector.
///
/// ```text
/// | numbers 0..64 | 64..128 | 128..192 | 192..256 |    The lowest number is a word's lowest bit.
/// ```
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Wrongs([u64; MOST_WRONG / 64]);

impl Wrongs {
    pub const EMPTY: Wrongs = Wrongs([0; MOST_WRONG / 64]);

    #[inline(always)]
    pub fn only(number: u8) -> Wrongs {
        static ONLY: [Wrongs; MOST_WRONG] = {
            let (mut only, mut number) = ([Wrongs::EMPTY; MOST_WRONG], 0);
            while number < MOST_WRONG {
                only[number].0[number / 64] = 1 << (number % 64);
                number += 1;
            }
            only
        };
        ONLY[usize::from(number)]
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] | self.0[3] == 0
    }

    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = usize> {
        self.0.into_iter().enumerate().flat_map(|(nth, word)| word.set_bits().map(move |bit| 64 * nth + bit))
    }

    #[inline(always)]
    fn zip(self, other: Wrongs, merge: impl Fn(u64, u64) -> u64) -> Wrongs {
        let ([a, b, c, d], [e, f, g, h]) = (self.0, other.0);
        Wrongs([merge(a, e), merge(b, f), merge(c, g), merge(d, h)])
    }
}

impl BitOr for Wrongs {
    type Output = Wrongs;

    #[inline(always)]
    fn bitor(self, other: Wrongs) -> Wrongs {
        self.zip(other, |a, b| a | b)
    }
}

impl BitAnd for Wrongs {
    type Output = Wrongs;

    #[inline(always)]
    fn bitand(self, other: Wrongs) -> Wrongs {
        self.zip(other, |a, b| a & b)
    }
}

impl Sub for Wrongs {
    type Output = Wrongs;

    #[inline(always)]
    fn sub(self, other: Wrongs) -> Wrongs {
        self.zip(other, |a, b| a & !b)
    }
}

/// A *group* is the candidates of one cell, or those of one digit in one unit. Exactly one of them is right.
pub const GROUPS: usize = 4 * CELLS;

/// A numbered candidate.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub struct Entry {
    pub cell: u8,
    pub digit: u8,
    /// Its row, column and box.
    units: [u8; 3],
    /// That of its cell, and then those of its row, column and box.
    pub groups: [u16; 4],
}

impl Entry {
    #[inline(always)]
    fn new(cell: usize, digit: usize) -> Entry {
        static ENTRIES: [[Entry; 9]; CELLS] = {
            let (mut entries, mut nth) = ([[Entry { cell: 0, digit: 0, units: [0; 3], groups: [0; 4] }; 9]; CELLS], 0);
            while nth < 9 * CELLS {
                let (cell, digit) = (nth / 9, nth % 9);
                let ([row, column, in_box], first) = (units_of(cell), CELLS + 27 * digit);
                let groups =
                    [cell as u16, (first + row) as u16, (first + 9 + column) as u16, (first + 18 + in_box) as u16];
                entries[cell][digit] = Entry {
                    cell: cell as u8,
                    digit: digit as u8,
                    units: [row as u8, column as u8, in_box as u8],
                    groups,
                };
                nth += 1;
            }
            entries
        };
        ENTRIES[cell][digit]
    }

    /// The wrong candidates that share a group with it, given those of each unit and each digit.
    #[inline(always)]
    fn around(&self, in_units: &[[Wrongs; 9]; 3], of_digit: &[Wrongs; 9]) -> Wrongs {
        let in_unit = |kind: usize| in_units[kind][usize::from(self.units[kind])];
        let (row, column, in_box) = (in_unit(0), in_unit(1), in_unit(2));
        ((row | column | in_box) & of_digit[usize::from(self.digit)]) | (row & column)
    }

    #[inline(always)]
    pub fn candidate(self) -> Candidate {
        Candidate::new(self.cell.into(), self.digit.into())
    }
}

/// The wrong candidates that are left in a group: the sum of their numbers, plus [`Group::MEMBER`] for each.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Group(u16);

impl Group {
    /// This is more than eight numbers can add up to.
    const MEMBER: u16 = 1 << 12;

    #[inline(always)]
    fn add(&mut self, number: u8) {
        self.0 += Group::MEMBER + u16::from(number);
    }

    #[inline(always)]
    fn remove(&mut self, number: u8) {
        self.0 -= Group::MEMBER + u16::from(number);
    }

    /// For a group that has any.
    #[inline(always)]
    pub fn has_only_one(self) -> bool {
        self.0 < 2 * Group::MEMBER
    }

    /// The member's number, if it has only one.
    #[inline(always)]
    pub fn number(self) -> u8 {
        self.0 as u8
    }
}

/// The candidates that the board had at the last update.
#[derive(Clone)]
pub struct Left {
    pub groups: [Group; GROUPS],
    /// The right ones of each digit.
    pub right: [Rights; 9],
    pub wrong: Wrongs,
    places: [CellSet; 9],
}

impl Left {
    const NONE: Left = Left { groups: [Group(0); _], right: [0; _], wrong: Wrongs::EMPTY, places: [CellSet::EMPTY; _] };
}

/// Right and wrong candidates are numbered apart, each in reading order. Only `left` changes as candidates go.
pub struct Numbering {
    pub left: Left,
    pub right: [Entry; MOST_RIGHT],
    pub wrong: [Entry; MOST_WRONG],
    /// The right candidate of each group.
    pub right_in: [Rights; GROUPS],
    pub wrong_of_digit: [Wrongs; 9],
    /// The wrong candidates that share a group with each right one.
    pub around_right: [Wrongs; MOST_RIGHT],
    /// The others that share a group with each wrong one.
    pub around_wrong: [Wrongs; MOST_WRONG],
    /// The number of each candidate, by cell and digit.
    numbers: [[u8; 9]; CELLS],
    solution: [u8; CELLS],
}

impl Numbering {
    pub fn new() -> Numbering {
        Numbering {
            right: [Entry::default(); _],
            wrong: [Entry::default(); _],
            right_in: [0; _],
            left: Left::NONE,
            wrong_of_digit: [Wrongs::EMPTY; _],
            around_right: [Wrongs::EMPTY; _],
            around_wrong: [Wrongs::EMPTY; _],
            numbers: [[0; _]; _],
            solution: [0; _],
        }
    }

    #[inline(always)]
    pub fn has_room_for(board: &Board) -> bool {
        let (right, mut all) = (board.empty().len(), 0);
        for digit in 0..9 {
            all += board.places(digit).len();
        }
        right <= MOST_RIGHT && all - right <= MOST_WRONG
    }

    /// Numbers the candidates of `board`, for which it must have room.
    #[inline(always)]
    pub fn start(&mut self, board: &Board, solution: &[u8; CELLS]) {
        self.solution = *solution;
        self.left = Left { places: std::array::from_fn(|digit| board.places(digit)), ..Left::NONE };
        self.wrong_of_digit = [Wrongs::EMPTY; _];
        let (mut rights, mut wrongs) = (0, 0);
        // The wrong candidates of each row, column and box.
        let mut in_units = [[Wrongs::EMPTY; 9]; 3];
        for cell in board.empty().iter() {
            let right = usize::from(solution[cell]) - 1;
            self.add_right(rights, Entry::new(cell, right));
            rights += 1;
            let mut in_cell = Wrongs::EMPTY;
            for digit in (board.digits(cell) - SmallSet::only(right)).iter() {
                self.add_wrong(wrongs as u8, Entry::new(cell, digit));
                in_cell = in_cell | Wrongs::only(wrongs as u8);
                wrongs += 1;
            }
            for (sets, unit) in in_units.iter_mut().zip(Entry::new(cell, right).units) {
                sets[usize::from(unit)] = sets[usize::from(unit)] | in_cell;
            }
        }
        self.left.wrong = in_units[0].iter().fold(Wrongs::EMPTY, |all, &row| all | row);
        for number in 0..rights {
            self.around_right[number] = self.right[number].around(&in_units, &self.wrong_of_digit);
        }
        for number in 0..wrongs {
            let around = self.wrong[number].around(&in_units, &self.wrong_of_digit);
            self.around_wrong[number] = around - Wrongs::only(number as u8);
        }
    }

    #[inline(always)]
    fn add_right(&mut self, number: usize, entry: Entry) {
        self.right[number] = entry;
        self.numbers[usize::from(entry.cell)][usize::from(entry.digit)] = number as u8;
        self.left.right[usize::from(entry.digit)] |= 1 << number;
        for group in entry.groups {
            self.right_in[usize::from(group)] = 1 << number;
        }
    }

    #[inline(always)]
    fn add_wrong(&mut self, number: u8, entry: Entry) {
        self.wrong[usize::from(number)] = entry;
        self.numbers[usize::from(entry.cell)][usize::from(entry.digit)] = number;
        let of_digit = &mut self.wrong_of_digit[usize::from(entry.digit)];
        *of_digit = *of_digit | Wrongs::only(number);
        for group in entry.groups {
            self.left.groups[usize::from(group)].add(number);
        }
    }

    /// Drops the candidates that `board` no longer has, and returns their digits.
    #[inline(always)]
    pub fn update(&mut self, board: &Board) -> SmallSet {
        let mut changed = SmallSet::EMPTY;
        for digit in 0..9 {
            for cell in (self.left.places[digit] - board.places(digit)).iter() {
                changed |= SmallSet::only(digit);
                let number = self.numbers[cell][digit];
                if usize::from(self.solution[cell]) == digit + 1 {
                    self.left.right[digit] &= !(1 << number);
                    continue;
                }
                self.left.wrong = self.left.wrong - Wrongs::only(number);
                for group in self.wrong[usize::from(number)].groups {
                    self.left.groups[usize::from(group)].remove(number);
                }
            }
            self.left.places[digit] = board.places(digit);
        }
        changed
    }
}
