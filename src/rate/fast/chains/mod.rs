//! Finds the plain rater's chain, from all starts at once.
//!
//! The solution makes the search small. A node that is off turns another on only by a *strong link*, where a cell, or
//! a digit in a unit, has just two candidates. One of those is right, and the other is that one's wrong *partner*. So
//! a chain is a walk among the right candidates, of which there are at most 64, and its length is its strong links.

mod cycles;
mod forcing;
mod graph;
mod numbering;

use super::state::State;
use crate::grid::CELLS;
use crate::rate::board::Board;
use crate::rate::plain::chains::{self, Best, Mode, Rank};
use crate::rate::scale::Technique;
use crate::rate::sets::{CellSet, SmallSet};
use crate::rate::step::Step;
use cycles::Walks;
use forcing::Effects;
use graph::Graph;
use numbering::{Left, Numbering, Wrongs};

/// What the searches of one puzzle share. Its room serves one puzzle after another.
pub struct Chains {
    graph: Graph,
    effects: Effects,
    walks: Walks,
    is_numbered: bool,
    /// The digits that may have an X chain. The others had none, and have lost no candidate since.
    changed: SmallSet,
    /// Cells with two candidates among which there was no Y cycle, and the most moves that it could have had.
    no_y_cycle: Option<(CellSet, Option<usize>)>,
}

impl Chains {
    pub fn new() -> Chains {
        let (graph, effects, walks) = (Graph::new(), Effects::new(), Walks::default());
        Chains { graph, effects, walks, is_numbered: false, changed: SmallSet::ALL, no_y_cycle: None }
    }

    /// Makes ready for another puzzle.
    #[inline(always)]
    pub fn forget(&mut self) {
        (self.is_numbered, self.changed, self.no_y_cycle) = (false, SmallSet::ALL, None);
        self.effects.known = None;
    }

    /// `board` must follow from that of the last call, and have no step up to the aligned pair.
    #[inline(always)]
    pub fn easiest(&mut self, board: &Board, solution: &[u8; CELLS]) -> Option<Step> {
        if self.is_numbered {
            self.changed |= self.graph.numbering.update(board);
        } else if Numbering::has_room_for(board) {
            self.graph.numbering.start(board, solution);
            self.is_numbered = true;
        } else {
            return chains::easiest(board);
        }
        let (mut best, pairs) = (Best::default(), board.cells_with(2));
        self.effects.known = None;
        for mode in [Mode::X, Mode::Mixed, Mode::Y] {
            // Fewer links make a fish, a naked set or a wing.
            let fewest_links = if mode == Mode::Y { 4 } else { 2 };
            if !best.is_open_to(Rank::of(mode.cycle(), 2 * fewest_links)) {
                continue;
            }
            if mode == Mode::Y && self.no_y_cycle == Some((pairs, cycles::most_moves(mode, &best))) {
                continue;
            }
            self.graph.link(mode, if mode == Mode::X { self.changed } else { SmallSet::ALL });
            let has_chain = mode != Mode::Y && self.effects.offer_shortest(&self.graph, &mut best);
            // A candidate that a cycle removes also starts a forcing chain.
            if mode == Mode::X && !has_chain {
                self.changed = SmallSet::EMPTY;
                continue;
            }
            self.walks.offer_cycles(&self.graph, board, &mut best);
        }
        let most_moves = cycles::most_moves(Mode::Y, &best);
        let step = best.into_step()?;
        if step.technique != Technique::YCycle {
            self.no_y_cycle = Some((pairs, most_moves));
        }
        Some(step)
    }

    /// What [`Chains::go_back`] needs to undo calls of [`Chains::remove_all`].
    #[inline(always)]
    pub fn bookmark(&self) -> Left {
        self.graph.numbering.left.clone()
    }

    #[inline(always)]
    pub fn go_back(&mut self, bookmark: Left) {
        self.graph.numbering.left = bookmark;
    }

    /// Removes the starts of the forcing chains that the last search came upon, if they cost nothing more.
    #[inline(always)]
    pub fn remove_known(&self, state: &mut State) {
        if let Some((rank, starts)) = self.effects.known
            && state.has_reached(rank.value)
        {
            self.remove(starts, state);
        }
    }

    /// Removes the start of each mixed forcing chain that costs nothing more. Returns whether there were any.
    #[inline(always)]
    pub fn remove_all(&mut self, board: &Board, state: &mut State) -> bool {
        if !self.is_numbered {
            return false;
        }
        self.graph.numbering.update(board);
        self.graph.link(Mode::Mixed, SmallSet::ALL);
        let starts = self.effects.all_starts(&self.graph, |rank| state.has_reached(rank.value));
        self.remove(starts, state);
        !starts.is_empty()
    }

    #[inline(always)]
    fn remove(&self, wrongs: Wrongs, state: &mut State) {
        for number in wrongs.iter() {
            let entry = &self.graph.numbering.wrong[number];
            state.wrong.remove(entry.cell.into(), entry.digit.into());
        }
    }
}
