//! Finds the first aligned triple, from the pairs of excluders that could make one.
//!
//! Two facts leave few triples to try, once no easier technique has a step.
//!
//! - A triple needs two excluders with different candidates, and at most four digits between them. To see why, fix
//!   the candidate that goes. If one excluder rules out `(v, w)` for the other two cells and another rules out
//!   `(p, q)`, then `(v, q)` must be ruled out too, by one that overlaps both.
//! - If the three cells share exactly one unit, then their excluders are all in it, and a set removes the same.

use crate::rate::board::Board;
use crate::rate::plain;
use crate::rate::scale::Technique;
use crate::rate::sets::{BOXES, COLUMNS, CellSet, PEERS, ROWS, SmallSet, unit_bits};
use crate::rate::step::Step;

#[inline(always)]
pub fn first(board: &Board) -> Option<Step> {
    let small = board.cells_with(2) | board.cells_with(3);
    let in_empty_segments = in_empty_segments(board);
    // The cells of a triple, in the order by which the plain rater sorts them: the second, the first, the third.
    let mut earliest: Option<[usize; 3]> = None;
    for one in small.iter() {
        for other in overlapping(board, one, small.after(one)).iter() {
            let mut cells = PEERS[one] & PEERS[other] & board.empty();
            if share_one_unit([one, other]) {
                cells &= in_empty_segments;
            }
            if cells.len() < 3 {
                continue;
            }
            let digits = board.digits(one) | board.digits(other);
            for a in cells.iter() {
                for b in cells.after(a).iter() {
                    for c in cells.after(b).iter() {
                        let can_empty_both = digits.is_within(board.digits(a) | board.digits(b) | board.digits(c));
                        if can_empty_both & !share_one_unit([a, b, c])
                            && let Some(order) = first_order([a, b, c], small)
                            && earliest.is_none_or(|earliest| order < earliest)
                            && removes_any(board, order, small)
                        {
                            earliest = Some(order);
                        }
                    }
                }
            }
        }
    }
    plain::aligned::exclude(board, &earliest?, small, Technique::AlignedTriple)
}

/// Those of `others` that have different candidates from `cell`, and at most four digits together with it.
#[inline(always)]
fn overlapping(board: &Board, cell: usize, others: CellSet) -> CellSet {
    let mut found = CellSet::EMPTY;
    for other in others.iter() {
        let (own, theirs) = (board.digits(cell), board.digits(other));
        found |= CellSet(u128::from((own != theirs) & ((own | theirs).len() <= 4)) << other);
    }
    found
}

#[inline(always)]
fn share_one_unit<const COUNT: usize>(cells: [usize; COUNT]) -> bool {
    cells.into_iter().fold(u32::MAX, |shared, cell| shared & unit_bits(cell)).count_ones() == 1
}

/// The cells where a box meets a line in three empty cells. No other three cells share two units.
#[inline(always)]
fn in_empty_segments(board: &Board) -> CellSet {
    let mut cells = CellSet::EMPTY;
    for (nth, in_box) in BOXES.into_iter().enumerate() {
        for &line in ROWS[nth / 3 * 3..][..3].iter().chain(&COLUMNS[nth % 3 * 3..][..3]) {
            if (in_box & line).is_within(board.empty()) {
                cells |= in_box & line;
            }
        }
    }
    cells
}

/// The earliest order in which the plain rater tries these rising cells. Its third must be small, and see another.
#[inline(always)]
fn first_order([a, b, c]: [usize; 3], small: CellSet) -> Option<[usize; 3]> {
    let is_tried = |&[second, first, third]: &[usize; 3]| ((PEERS[first] | PEERS[second]) & small).has(third);
    [[b, a, c], [c, a, b], [c, b, a]].into_iter().find(is_tried)
}

const LANES: usize = 16;

/// A lane for each digit, which holds its bit.
const BITS: [u16; LANES] = [1, 2, 4, 8, 16, 32, 64, 128, 256, 0, 0, 0, 0, 0, 0, 0];

/// Whether some candidate of the three cells is in no way to fill them. Each lane tries one digit for `b`.
#[inline(always)]
fn removes_any(board: &Board, [a, b, c]: [usize; 3], small: CellSet) -> bool {
    // The candidates of `a` that are in some way, and for each digit of `b` those of `c`.
    let (mut used_a, mut used) = (SmallSet::EMPTY, [0_u16; LANES]);
    let all = |condition: bool| if condition { u16::MAX } else { 0 };
    let (a_sees_b, a_sees_c, b_sees_c) = (all(PEERS[a].has(b)), all(PEERS[a].has(c)), all(PEERS[b].has(c)));
    let (in_b, in_c) = (board.digits(b).0, board.digits(c).0);
    for digit in board.digits(a).iter() {
        let x = 1 << digit;
        let mut open = [0; LANES];
        for (y, open) in BITS.iter().zip(&mut open) {
            *open = all(in_b & !(x & a_sees_b) & y != 0) & in_c & !(x & a_sees_c) & !(y & b_sees_c);
        }
        for excluder in (PEERS[a] & PEERS[b] & PEERS[c] & small).iter() {
            let rest = board.digits(excluder).0 & !x;
            for (y, open) in BITS.iter().zip(&mut open) {
                let left = rest & !y;
                *open &= all(left != 0) & !(left & all(left & left.wrapping_sub(1) == 0));
            }
        }
        let mut any = 0;
        for (used, open) in used.iter_mut().zip(open) {
            *used |= open;
            any |= open;
        }
        used_a |= SmallSet(x & all(any != 0));
    }
    let (mut used_b, mut used_c) = (0, 0);
    for (y, used) in BITS.iter().zip(used) {
        used_b |= y & all(used != 0);
        used_c |= used;
    }
    (used_a, used_b, used_c) != (board.digits(a), in_b, in_c)
}
