//! A wrong step seldom changes the difficulty, so these tests compare the hard steps themselves.

use super::*;
use crate::rate::tests::CASES;

#[test]
fn each_hard_step_is_the_plain_one() {
    let (mut chains, mut compared) = (Chains::new(), 0);
    for case in &*CASES {
        chains.forget();
        for (board, step) in case.steps().filter(|(_, step)| step.technique > Technique::XyzWing) {
            let (mut state, mut removals) = (State::at(&board, &case.solution), Removals::default());
            let subsets = Subsets::of(&state, &case.solution);
            assert!(!take_sets_or_wings(&mut state, &board, &subsets, &mut removals), "{:?}", case.puzzle);
            let fast = hard_step(&board, &case.solution, &removals, &mut chains);
            assert_eq!(fast.as_ref(), Some(step), "{:?}", case.puzzle);
            compared += 1;
        }
    }
    assert!(compared > 300, "{compared}");
}

impl State {
    fn at(board: &Board, solution: &[u8; CELLS]) -> State {
        let mut state = State::of(&[0; CELLS], solution);
        state.empty = board.empty();
        for (cell, digit) in (0..CELLS).flat_map(|cell| (0..9).map(move |digit| (cell, digit))) {
            if !board.digits(cell).has(digit) {
                state.wrong.remove(cell, digit);
            }
        }
        state
    }
}
