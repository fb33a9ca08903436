//! Singles: a cell with one digit left, or a digit with one place left in a unit.

use crate::rate::board::Board;
use crate::rate::scale::{HIDDEN_SINGLE_IN_LINE, Technique};
use crate::rate::sets::{BOXES, COLUMNS, CellSet, ROWS, UNITS};
use crate::rate::step::Step;

pub fn last_cell(board: &Board) -> Option<Step> {
    UNITS.iter().find_map(|&unit| {
        let cell = (unit & board.empty()).single()?;
        Some(Step::placing(Technique::LastCell, cell, board.digits(cell).single()?))
    })
}

pub fn hidden_in_box(board: &Board) -> Option<Step> {
    hidden(board, &BOXES)
}

pub fn hidden_in_line(board: &Board) -> Option<Step> {
    let step = hidden(board, &COLUMNS).or_else(|| hidden(board, &ROWS))?;
    Some(step.valued(HIDDEN_SINGLE_IN_LINE))
}

fn hidden(board: &Board, units: &[CellSet]) -> Option<Step> {
    for &unit in units {
        for digit in 0..9 {
            if let Some(cell) = (unit & board.places(digit)).single() {
                return Some(Step::placing(Technique::HiddenSingle, cell, digit));
            }
        }
    }
    None
}

pub fn naked(board: &Board) -> Option<Step> {
    let mut cells = board.empty().iter();
    cells.find_map(|cell| Some(Step::placing(Technique::NakedSingle, cell, board.digits(cell).single()?)))
}
