//! Narrows the search for cycles to the few candidates that lie on a useful one.
//!
//! A cycle is a closed walk along the graph's moves. It can remove something only if it has a right and a wrong
//! candidate of one digit, and a third candidate sees both. The plain search starts from the nodes of such walks,
//! and is given all closed walks through them that are short enough. Those hold every shortest path between the
//! nodes of a cycle, so it finds and misses the same cycles as on the whole board.

use std::ops::RangeInclusive;

use super::graph::Graph;
use super::numbering::{MOST_RIGHT, Rights};
use crate::bits::SetBits;
use crate::rate::board::Board;
use crate::rate::plain::chains::{self, Best, Mode, Rank};
use crate::rate::sets::CellSet;
use crate::rate::step::Candidate;

/// For each node, the nodes within some number of moves.
#[derive(Clone, Copy)]
struct Reach {
    ahead: [Rights; MOST_RIGHT],
    behind: [Rights; MOST_RIGHT],
}

/// Two nodes on a closed walk, where a third candidate sees the first and a partner of the second.
struct Useful {
    nodes: [usize; 2],
    /// The length of the shortest such walk.
    moves: usize,
}

#[derive(Default)]
pub struct Walks {
    /// For one move, for two, and so on. They end early if nothing more is reached.
    reaches: Vec<Reach>,
    useful: Vec<Useful>,
}

impl Walks {
    #[inline(always)]
    pub fn offer_cycles(&mut self, graph: &Graph, board: &Board, best: &mut Best) {
        if graph.nodes == 0 {
            return;
        }
        let Some(most_moves) = most_moves(graph.mode, best) else { return };
        self.walk(graph, most_moves);
        self.find_useful(graph, most_moves);
        let Some(fewest_moves) = self.useful.iter().map(|useful| useful.moves).min() else { return };
        // The shortest walks nearly always give a cycle, and they have far fewer candidates than all do.
        self.search(graph, board, fewest_moves..=fewest_moves, best);
        if fewest_moves < most_moves {
            self.search(graph, board, fewest_moves + 1..=most_moves, best);
        }
    }

    #[inline(always)]
    fn walk(&mut self, graph: &Graph, most_moves: usize) {
        let mut now = Reach { ahead: graph.next, behind: [0; MOST_RIGHT] };
        for (from, to) in graph.moves.iter() {
            now.behind[to] |= 1 << from;
        }
        self.reaches.clear();
        self.reaches.push(now);
        while self.reaches.len() + 1 < most_moves {
            let before = &self.reaches[self.reaches.len() - 1];
            for (from, to) in graph.moves.iter() {
                now.ahead[from] |= before.ahead[to];
                now.behind[to] |= before.behind[from];
            }
            let mut added = 0;
            for node in 0..MOST_RIGHT {
                added |= now.ahead[node] ^ before.ahead[node];
            }
            if added == 0 {
                break;
            }
            self.reaches.push(now);
        }
    }

    #[inline(always)]
    fn within(&self, moves: usize) -> &Reach {
        &self.reaches[moves.min(self.reaches.len()) - 1]
    }

    #[inline(always)]
    fn find_useful(&mut self, graph: &Graph, most_moves: usize) {
        let numbering = &graph.numbering;
        // For each node, those that share a closed walk with it.
        let mut together = [0; MOST_RIGHT];
        for (moves, out) in (1..).zip(&self.reaches) {
            let back = self.within(most_moves - moves);
            for (node, others) in together.iter_mut().enumerate() {
                *others |= out.ahead[node] & back.behind[node];
            }
        }
        self.useful.clear();
        for &link in graph.links() {
            let (node, wrong) = (link.node(), &numbering.wrong[usize::from(link.wrong)]);
            let digit = usize::from(wrong.digit);
            // After locked candidates, nothing sees both ends of a strong link.
            let mut others = together[node] & graph.nodes & numbering.left.right[digit];
            for &group in &wrong.groups[1..] {
                let group = usize::from(group);
                others &= !(numbering.right_in[group] * u64::from(numbering.left.groups[group].has_only_one()));
            }
            for other in others.set_bits() {
                let sees_both = numbering.around_wrong[usize::from(link.wrong)] & numbering.around_right[other];
                if !(sees_both & numbering.wrong_of_digit[digit] & numbering.left.wrong).is_empty()
                    && let Some(moves) = self.shortest(other, node, graph.after(link))
                    && moves <= most_moves
                {
                    self.useful.push(Useful { nodes: [other, node], moves });
                }
            }
        }
    }

    /// The fewest moves from `start` to `via`, from there to any of `next`, and back to `start`.
    #[inline(always)]
    fn shortest(&self, start: usize, via: usize, next: Rights) -> Option<usize> {
        let out = 1 + self.reaches.iter().position(|reach| reach.ahead[start] >> via & 1 == 1)?;
        if next >> start & 1 == 1 {
            return Some(out + 1);
        }
        let back = 1 + self.reaches.iter().position(|reach| reach.behind[start] & next != 0)?;
        Some(out + 1 + back)
    }

    /// Runs the plain search for cycles of these `moves`. It must have been run for any shorter ones.
    #[inline(always)]
    fn search(&self, graph: &Graph, board: &Board, moves: RangeInclusive<usize>, best: &mut Best) {
        let (technique, most_moves) = (graph.mode.cycle(), *moves.end());
        let best_rank = Rank::of(technique, 2 * moves.start());
        if !best.is_open_to(best_rank) {
            return;
        }
        let mut starts: Rights = 0;
        for useful in self.useful.iter().filter(|useful| useful.moves <= most_moves) {
            let [first, second] = useful.nodes;
            starts |= self.on_walks(first, most_moves) & self.on_walks(second, most_moves);
        }
        if graph.mode == Mode::Y {
            starts = self.far_from_a_neighbour(starts, moves.start() - 1);
        }
        if starts == 0 {
            return;
        }
        let (cells, mut plain) = (candidates_of(graph, starts, graph.nodes), None);
        for cell in cells.into_iter().collect::<CellSet>().iter() {
            for digit in board.digits(cell).iter().filter(|&digit| cells[digit].has(cell)) {
                let start = Candidate::new(cell, digit);
                if !best.would_take(best_rank, start, technique) {
                    return;
                }
                let plain = plain.get_or_insert_with(|| {
                    let nodes = starts.set_bits().fold(0, |nodes, node| nodes | self.on_walks(node, most_moves));
                    chains::Graph::of(board, graph.mode, &candidates_of(graph, nodes, nodes))
                });
                plain.offer_cycles(start, 2 * most_moves, best);
            }
        }
    }

    /// Those of `nodes` that have a neighbour which is one move away in one direction, and at least `moves` in the other.
    ///
    /// The plain search closes only shortest paths, so from any other start it finds no cycle of more than `moves`.
    /// That holds in Y mode, where a node has one partner, so that paths of nodes are paths of candidates.
    #[inline(always)]
    fn far_from_a_neighbour(&self, nodes: Rights, moves: usize) -> Rights {
        if moves < 2 {
            return nodes;
        }
        let (one, near, mut far) = (self.within(1), self.within(moves - 1), 0);
        for node in nodes.set_bits() {
            let neighbours = (one.behind[node] & !near.ahead[node]) | (one.ahead[node] & !near.behind[node]);
            far |= u64::from(neighbours != 0) << node;
        }
        far
    }

    /// The nodes on the closed walks through `node` of up to `most_moves`.
    #[inline(always)]
    fn on_walks(&self, node: usize, most_moves: usize) -> Rights {
        let mut nodes = 1 << node;
        for (moves, out) in (1..most_moves).zip(&self.reaches) {
            nodes |= out.ahead[node] & self.within(most_moves - moves).behind[node];
        }
        nodes
    }
}

/// For each digit, the cells of `nodes` and of the partners that lead from them to any of `ends`.
#[inline(always)]
fn candidates_of(graph: &Graph, nodes: Rights, ends: Rights) -> [CellSet; 9] {
    let mut cells = [CellSet::EMPTY; 9];
    for &link in graph.links() {
        if nodes >> link.node() & 1 == 1 && graph.after(link) & ends != 0 {
            for entry in [&graph.numbering.right[link.node()], &graph.numbering.wrong[usize::from(link.wrong)]] {
                cells[usize::from(entry.digit)] |= CellSet::only(entry.cell.into());
            }
        }
    }
    cells
}

/// The length of the longest cycle that `best` is open to. A cycle has two nodes of the scale for each move.
#[inline(always)]
pub fn most_moves(mode: Mode, best: &Best) -> Option<usize> {
    let is_open_to = |moves: &usize| best.is_open_to(Rank::of(mode.cycle(), 2 * moves));
    if is_open_to(&MOST_RIGHT) { Some(MOST_RIGHT) } else { (2..MOST_RIGHT).take_while(is_open_to).last() }
}
