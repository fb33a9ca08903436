//! Cycles and forcing chains.
//!
//! A node is a candidate that is taken to be on (true) or off (false). A node that is on turns off the candidates
//! that conflict with it. A node that is off turns on the only alternative, where there is just one. A *cycle* leads
//! from a node back to itself, and a *forcing chain* to its opposite.

use crate::grid::CELLS;
use crate::rate::board::Board;
use crate::rate::scale::{Rating, Technique};
use crate::rate::sets::{CellSet, PEERS, SmallSet, units_around};
use crate::rate::step::Step;

/// Which links a chain may use. Of two chains with one value and length, that of the earlier mode is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mode {
    /// Those between the places of one digit.
    X,
    /// Any from on to off, but from off to on only those within a cell.
    Y,
    Mixed,
}

/// What decides between two chains, in this order. Of equal ones, the first that is found is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    pub value: Rating,
    pub nodes: usize,
    pub mode: Mode,
}

impl Rank {
    pub fn of(technique: Technique, nodes: usize) -> Rank {
        /// A chain is worth a tenth more for each of these that its nodes, less two, exceed.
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

/// The step of the best rank among all cycles and forcing chains.
pub fn easiest(board: &Board) -> Option<Step> {
    let mut best = Best(None);
    // There is no forcing chain in Y mode: the scale counts one with only such links as mixed.
    for (mode, cycle, chain) in [
        (Mode::X, Technique::XCycle, Some(Technique::XChain)),
        (Mode::Y, Technique::YCycle, None),
        (Mode::Mixed, Technique::MixedCycle, Some(Technique::MixedChain)),
    ] {
        let links = Links::of(board, mode);
        for cell in board.empty().iter() {
            for digit in board.digits(cell).iter() {
                let on = Node { cell, digit, is_on: true };
                if mode != Mode::Y || board.digits(cell).len() == 2 {
                    find_cycles(board, &links, on, cycle, &mut best);
                }
                if let Some(chain) = chain {
                    find_chain(board, &links, on, chain, &mut best);
                    find_chain(board, &links, on.opposite(), chain, &mut best);
                }
            }
        }
    }
    best.0.map(|(_, step)| step)
}

struct Best(Option<(Rank, Step)>);

impl Best {
    fn would_take(&self, rank: Rank) -> bool {
        self.0.as_ref().is_none_or(|(best, _)| rank < *best)
    }

    fn offer(&mut self, rank: Rank, step: Option<Step>) {
        if let Some(step) = step
            && self.would_take(rank)
        {
            self.0 = Some((rank, step.valued(rank.value)));
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Node {
    cell: usize,
    digit: usize,
    is_on: bool,
}

impl Node {
    const COUNT: usize = CELLS * 9 * 2;

    fn index(self) -> usize {
        (self.cell * 9 + self.digit) * 2 + usize::from(self.is_on)
    }

    fn opposite(self) -> Node {
        Node { is_on: !self.is_on, ..self }
    }
}

/// For each node, those that follow from it, in the order of the search.
struct Links(Vec<Vec<Node>>);

impl Links {
    fn of(board: &Board, mode: Mode) -> Links {
        let mut links = vec![Vec::new(); Node::COUNT];
        for cell in board.empty().iter() {
            for digit in board.digits(cell).iter() {
                for is_on in [true, false] {
                    let node = Node { cell, digit, is_on };
                    links[node.index()] = consequences(board, mode, node);
                }
            }
        }
        Links(links)
    }

    fn from(&self, node: Node) -> &[Node] {
        &self.0[node.index()]
    }
}

fn consequences(board: &Board, mode: Mode, Node { cell, digit, is_on }: Node) -> Vec<Node> {
    let mut nodes = Vec::new();
    let other_digits = board.digits(cell) - SmallSet::only(digit);
    if mode != Mode::X && (is_on || other_digits.len() == 1) {
        nodes.extend(other_digits.iter().map(|digit| Node { cell, digit, is_on: !is_on }));
    }
    let mut linked = CellSet::EMPTY;
    for unit in units_around(cell) {
        let other_places = (unit & board.places(digit)) - CellSet::only(cell);
        if is_on || (mode != Mode::Y && other_places.len() == 1) {
            nodes.extend((other_places - linked).iter().map(|cell| Node { cell, digit, is_on: !is_on }));
            linked |= other_places;
        }
    }
    nodes
}

/// Offers the shortest chain from `start` to its opposite, which shows that `start` is wrong.
fn find_chain(board: &Board, links: &Links, start: Node, technique: Technique, best: &mut Best) {
    let mut is_reached = [false; Node::COUNT];
    is_reached[start.index()] = true;
    let (mut frontier, mut nodes) = (vec![start], 1);
    while !is_reached[start.opposite().index()] {
        nodes += 1;
        if frontier.is_empty() || !best.would_take(Rank::of(technique, nodes)) {
            return;
        }
        let next = frontier.iter().flat_map(|&node| links.from(node));
        frontier = next.copied().filter(|node| !std::mem::replace(&mut is_reached[node.index()], true)).collect();
    }
    let step = if start.is_on {
        board.removing(technique, SmallSet::only(start.digit), CellSet::only(start.cell))
    } else {
        Some(Step::placing(technique, start.cell, start.digit))
    };
    best.offer(Rank::of(technique, nodes), step);
}

/// Offers the cycles through `start` that a breadth-first search finds.
///
/// The search keeps only the first path to each node that is on, so it misses some cycles. So does the scale.
fn find_cycles(board: &Board, links: &Links, start: Node, technique: Technique, best: &mut Best) {
    let mut is_reached = [false; Node::COUNT];
    is_reached[start.index()] = true;
    let mut paths = std::collections::VecDeque::from([vec![start]]);
    while let Some(path) = paths.pop_front() {
        let rank = Rank::of(technique, path.len() + 1);
        if !best.would_take(rank) {
            return;
        }
        for &off in links.from(path[path.len() - 1]).iter().filter(|off| !path.contains(off)) {
            for &on in links.from(off) {
                if on == start && rank.nodes >= 4 {
                    best.offer(rank, cycle_step(board, &[&path[..], &[off]].concat(), technique));
                }
                if !std::mem::replace(&mut is_reached[on.index()], true) {
                    paths.push_back([&path[..], &[off, on]].concat());
                }
            }
        }
    }
}

/// Either the cycle's on nodes are all true or its off nodes are, so a candidate that sees one of each is false.
fn cycle_step(board: &Board, cycle: &[Node], technique: Technique) -> Option<Step> {
    let cells: CellSet = cycle.iter().map(|node| node.cell).collect();
    let seen = |digit: usize, is_on: bool| {
        let nodes = cycle.iter().filter(|node| node.digit == digit && node.is_on == is_on);
        nodes.map(|node| PEERS[node.cell]).collect::<CellSet>()
    };
    board.removing_each(technique, |digit| (seen(digit, true) & seen(digit, false)) - cells)
}
