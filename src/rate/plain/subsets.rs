//! Naked sets, hidden sets and fish. They are one idea: if some members have only as many options between
//! them as there are members, then nothing else can take those options.
//!
//! | Technique | Members | Options |
//! |---|---|---|
//! | Naked set | Cells of a unit | Digits |
//! | Hidden set | Digits | Cells of a unit |
//! | Fish | Columns, for one digit | Rows, or the other way round |
//!
//! A set that takes up more than half of what is open is not looked for. The rest is a smaller set that removes the same.

use crate::rate::board::Board;
use crate::rate::scale::Technique;
use crate::rate::sets::{COLUMNS, CellSet, ROWS, SmallSet, UNITS};
use crate::rate::step::Step;

/// The options of each of nine members.
pub type Options = [SmallSet; 9];

/// Each set of `size` members that have only `size` options between them, as the members and those options. A member
/// with one option is a single, and belongs to no set.
pub fn closed_sets(options: Options, size: usize) -> impl Iterator<Item = (SmallSet, SmallSet)> {
    let eligible: SmallSet = (0..9).filter(|&member| (2..=size).contains(&options[member].len())).collect();
    eligible.subsets(size).filter_map(move |members| {
        let taken: SmallSet = members.iter().map(|member| options[member]).collect();
        (taken.len() == size).then_some((members, taken))
    })
}

/// The candidates of each cell of `unit`.
pub fn digits_by_place(board: &Board, unit: CellSet) -> Options {
    let mut options = Options::default();
    for (digits, cell) in options.iter_mut().zip(unit.iter()) {
        *digits = board.digits(cell);
    }
    options
}

/// The places of each digit in `unit`.
fn places_by_digit(board: &Board, unit: CellSet) -> Options {
    std::array::from_fn(|digit| unit.places_of(board.places(digit)))
}

fn units_with_at_least(board: &Board, empty_cells: usize) -> impl Iterator<Item = CellSet> {
    UNITS.iter().copied().filter(move |&unit| (unit & board.empty()).len() >= empty_cells)
}

/// The first naked quad, jellyfish or hidden quad.
pub fn of_four(board: &Board) -> Option<Step> {
    naked(board, 4, Technique::NakedQuad)
        .or_else(|| fish(board, 4, Technique::Jellyfish))
        .or_else(|| hidden(board, 4, Technique::HiddenQuad))
}

pub fn naked(board: &Board, size: usize, technique: Technique) -> Option<Step> {
    units_with_at_least(board, 2 * size).find_map(|unit| {
        let mut sets = closed_sets(digits_by_place(board, unit), size);
        sets.find_map(|(places, digits)| board.removing(technique, digits, unit - unit.at(places)))
    })
}

pub fn hidden(board: &Board, size: usize, technique: Technique) -> Option<Step> {
    units_with_at_least(board, 2 * size + 1).find_map(|unit| {
        let mut sets = closed_sets(places_by_digit(board, unit), size);
        sets.find_map(|(digits, places)| board.removing(technique, SmallSet::ALL - digits, unit.at(places)))
    })
}

/// Places the hidden single that a hidden set would leave in its own unit.
pub fn direct_hidden(board: &Board, size: usize, technique: Technique) -> Option<Step> {
    for unit in units_with_at_least(board, size + 1) {
        for (digits, places) in closed_sets(places_by_digit(board, unit), size) {
            for digit in (SmallSet::ALL - digits).iter() {
                let cells = unit & board.places(digit);
                if cells.len() >= 2
                    && let Some(cell) = (cells - unit.at(places)).single()
                {
                    return Some(Step::placing(technique, cell, digit));
                }
            }
        }
    }
    None
}

pub fn fish(board: &Board, size: usize, technique: Technique) -> Option<Step> {
    let cells_of = |lines: &[CellSet; 9], chosen: SmallSet| chosen.iter().map(|line| lines[line]).collect::<CellSet>();
    for (bases, covers) in [(&COLUMNS, &ROWS), (&ROWS, &COLUMNS)] {
        for digit in 0..9 {
            let options = bases.map(|line| line.places_of(board.places(digit)));
            let open_lines = options.iter().filter(|places| !places.is_empty()).count();
            if open_lines < 2 * size {
                continue;
            }
            for (base, cover) in closed_sets(options, size) {
                let others = cells_of(covers, cover) - cells_of(bases, base);
                if let Some(step) = board.removing(technique, SmallSet::only(digit), others) {
                    return Some(step);
                }
            }
        }
    }
    None
}
