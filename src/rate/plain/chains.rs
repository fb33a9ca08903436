//! Cycles and forcing chains.
//!
//! A node is a candidate that is taken to be on (true) or off (false). A node that is on turns off the candidates
//! that conflict with it. A node that is off turns on the only alternative, where there is just one. A *cycle* leads
//! from a node back to itself, and a *forcing chain* to its opposite.

use std::iter::successors;

use crate::grid::CELLS;
use crate::rate::board::Board;
use crate::rate::scale::{Rating, Technique};
use crate::rate::sets::{CellSet, PEERS, SmallSet, units_around};
use crate::rate::step::{Action, Candidate, Step};

/// Which links a chain may use. Of two chains with one value and length, that of the earlier mode is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mode {
    /// Those between the places of one digit.
    X,
    /// Any from on to off, but from off to on only those within a cell.
    Y,
    Mixed,
}

impl Mode {
    pub fn cycle(self) -> Technique {
        match self {
            Mode::X => Technique::XCycle,
            Mode::Y => Technique::YCycle,
            Mode::Mixed => Technique::MixedCycle,
        }
    }

    /// The scale counts a forcing chain of Y links as a mixed one.
    pub fn chain(self) -> Technique {
        if self == Mode::X { Technique::XChain } else { Technique::MixedChain }
    }
}

/// What decides between two chains, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    pub value: Rating,
    nodes: usize,
    mode: Mode,
}

impl Rank {
    #[inline]
    pub fn of(technique: Technique, nodes: usize) -> Rank {
        /// A chain is worth a tenth more for each of these that its length exceeds. That is its nodes, less two.
        const LENGTHS: [usize; 17] = [4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024];
        let tenths = LENGTHS.iter().take_while(|&&length| nodes > length + 2).count();
        let mode = match technique {
            Technique::XCycle | Technique::XChain => Mode::X,
            Technique::YCycle => Mode::Y,
            _ => Mode::Mixed,
        };
        Rank { value: technique.base().plus_tenths(tenths), nodes, mode }
    }
}

/// The step of the lowest rank so far. A tie goes to the earlier start, then to a cycle rather than a forcing chain,
/// and then to the step that was offered first.
#[derive(Default)]
pub struct Best(Option<Offer>);

struct Offer {
    rank: Rank,
    start: Candidate,
    step: Step,
}

impl Best {
    /// Whether a chain of this rank could be taken, from some start.
    #[inline]
    pub fn is_open_to(&self, rank: Rank) -> bool {
        self.0.as_ref().is_none_or(|best| rank <= best.rank)
    }

    #[inline]
    pub fn would_take(&self, rank: Rank, start: Candidate, technique: Technique) -> bool {
        let Some(best) = &self.0 else { return true };
        (rank, start, technique) < (best.rank, best.start, best.step.technique)
    }

    pub fn offer(&mut self, rank: Rank, start: Candidate, step: Step) {
        if self.would_take(rank, start, step.technique) {
            self.0 = Some(Offer { rank, start, step: step.valued(rank.value) });
        }
    }

    pub fn into_step(self) -> Option<Step> {
        self.0.map(|best| best.step)
    }
}

/// The best step among all cycles and forcing chains.
pub fn easiest(board: &Board) -> Option<Step> {
    let mut best = Best::default();
    for mode in [Mode::X, Mode::Y, Mode::Mixed] {
        let graph = Graph::of(board, mode, &std::array::from_fn(|digit| board.places(digit)));
        for (index, &candidate) in graph.candidates.iter().enumerate() {
            graph.offer_cycles(candidate, usize::MAX, &mut best);
            if mode != Mode::Y {
                graph.offer_chain(Node::new(index, true), &mut best);
                graph.offer_chain(Node::new(index, false), &mut best);
            }
        }
    }
    best.into_step()
}

/// A candidate that is on or off. It is twice the candidate's index in the graph, plus one if it is off.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Node(usize);

impl Node {
    fn new(candidate: usize, is_on: bool) -> Node {
        Node(2 * candidate + usize::from(!is_on))
    }

    fn candidate(self) -> usize {
        self.0 / 2
    }

    fn is_on(self) -> bool {
        self.0.is_multiple_of(2)
    }

    fn opposite(self) -> Node {
        Node(self.0 ^ 1)
    }
}

/// Two links of a cycle: the node `on` turns off the node `off`, which turns on the next.
#[derive(Clone, Copy)]
struct Hop {
    on: Node,
    off: Node,
}

/// Some candidates of a board, and the links of one mode between them.
pub struct Graph<'a> {
    board: &'a Board,
    mode: Mode,
    /// In reading order.
    candidates: Vec<Candidate>,
    /// For each node in turn, those that follow from it, in the order of the search.
    links: Vec<Node>,
    /// Where each node's part of `links` starts, and last where they end.
    bounds: Vec<usize>,
}

impl<'a> Graph<'a> {
    /// `chosen` has the cells of each digit that the graph includes.
    pub fn of(board: &'a Board, mode: Mode, chosen: &[CellSet; 9]) -> Graph<'a> {
        let count = chosen.iter().map(|cells| cells.len()).sum();
        let (mut candidates, mut indexes) = (Vec::with_capacity(count), [[0_u16; 9]; CELLS]);
        for cell in chosen.iter().copied().collect::<CellSet>().iter() {
            for digit in board.digits(cell).iter().filter(|&digit| chosen[digit].has(cell)) {
                indexes[cell][digit] = candidates.len() as u16;
                candidates.push(Candidate::new(cell, digit));
            }
        }
        let (mut links, mut bounds) = (Vec::with_capacity(8 * count), Vec::with_capacity(2 * count + 1));
        for (cell, digit) in candidates.iter().map(|candidate| candidate.indexes()) {
            for is_on in [true, false] {
                bounds.push(links.len());
                let mut link = |cell: usize, digit: usize| links.push(Node::new(indexes[cell][digit].into(), !is_on));
                let others = board.digits(cell) - SmallSet::only(digit);
                // The links within the cell.
                if mode != Mode::X && (is_on || others.single().is_some()) {
                    others.iter().filter(|&other| chosen[other].has(cell)).for_each(|other| link(cell, other));
                }
                // The links to the digit's other places. One that shares two units with the cell is linked once.
                let mut unlinked = chosen[digit];
                for unit in units_around(cell) {
                    let others = (unit & board.places(digit)) - CellSet::only(cell);
                    if is_on || (mode != Mode::Y && others.single().is_some()) {
                        (others & unlinked).iter().for_each(|other| link(other, digit));
                        unlinked -= others;
                    }
                }
            }
        }
        bounds.push(links.len());
        Graph { board, mode, candidates, links, bounds }
    }

    fn links_from(&self, node: Node) -> &[Node] {
        &self.links[self.bounds[node.0]..self.bounds[node.0 + 1]]
    }

    /// Offers the shortest chain from `start` to its opposite, which shows that `start` is wrong.
    fn offer_chain(&self, start: Node, best: &mut Best) {
        let (technique, candidate) = (self.mode.chain(), self.candidates[start.candidate()]);
        let mut is_reached = vec![false; 2 * self.candidates.len()];
        is_reached[start.0] = true;
        let (mut frontier, mut nodes) = (vec![start], 1);
        while !is_reached[start.opposite().0] {
            nodes += 1;
            if frontier.is_empty() || !best.would_take(Rank::of(technique, nodes), candidate, technique) {
                return;
            }
            let mut next = Vec::new();
            for &node in frontier.iter().flat_map(|&node| self.links_from(node)) {
                if !is_reached[node.0] {
                    is_reached[node.0] = true;
                    next.push(node);
                }
            }
            frontier = next;
        }
        let action = if start.is_on() { Action::Remove(vec![candidate]) } else { Action::Place(candidate) };
        best.offer(Rank::of(technique, nodes), candidate, Step::new(technique, action));
    }

    /// Offers the cycles of up to `most_nodes` that a breadth-first search from `candidate` finds.
    ///
    /// The search keeps only the first path to each node that is on, so it misses some cycles. So does the scale.
    pub fn offer_cycles(&self, candidate: Candidate, most_nodes: usize, best: &mut Best) {
        let Ok(index) = self.candidates.binary_search(&candidate) else { return };
        let (technique, start) = (self.mode.cycle(), Node::new(index, true));
        // For each candidate whose on node was reached, the hop that led to it.
        let mut came_by: Vec<Option<Hop>> = vec![None; self.candidates.len()];
        let mut reached = Vec::with_capacity(self.candidates.len());
        reached.push(start);
        // The part of `reached` that the last round added.
        let mut frontier = 0..1;
        for nodes in (2..=most_nodes).step_by(2) {
            let rank = Rank::of(technique, nodes);
            if frontier.is_empty() || !best.would_take(rank, candidate, technique) {
                return;
            }
            for nth in frontier.clone() {
                let last = reached[nth];
                for &off in self.links_from(last) {
                    let hop = Hop { on: last, off };
                    for &on in self.links_from(off) {
                        if on == start {
                            if let Some(step) = self.cycle_step(hop, &came_by) {
                                best.offer(rank, candidate, step);
                            }
                        } else if came_by[on.candidate()].is_none() {
                            came_by[on.candidate()] = Some(hop);
                            reached.push(on);
                        }
                    }
                }
            }
            frontier = frontier.end..reached.len();
        }
    }

    /// The step of the cycle whose last hop is `end`.
    ///
    /// Either the cycle's on nodes are all true or its off nodes are, so a candidate that sees one of each is false.
    fn cycle_step(&self, end: Hop, came_by: &[Option<Hop>]) -> Option<Step> {
        let before = |hop: &Hop| came_by[hop.on.candidate()];
        // A cycle has at least two hops, and passes no node twice.
        let mut earlier = successors(Some(before(&end)?), before);
        if earlier.any(|hop| hop.off == end.off) {
            return None;
        }
        let (mut cells, mut sees_on, mut sees_off) = (CellSet::EMPTY, [CellSet::EMPTY; 9], [CellSet::EMPTY; 9]);
        for Hop { off, on } in successors(Some(end), before) {
            for (node, sees) in [(off, &mut sees_off), (on, &mut sees_on)] {
                let (cell, digit) = self.candidates[node.candidate()].indexes();
                sees[digit] |= PEERS[cell];
                cells |= CellSet::only(cell);
            }
        }
        self.board.removing_each(self.mode.cycle(), |digit| (sees_on[digit] & sees_off[digit]) - cells)
    }
}
