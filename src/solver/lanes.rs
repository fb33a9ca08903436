//! Depth-first search with a puzzle in each lane. A lane that finishes takes the next puzzle.
//!
//! Lanes share instructions but no state, so a puzzle's search does not depend on those beside it.

use super::node::{BAND, Node, ROW_STARTS, ROW_STRIDE};
use super::sweep::{LANES, Lanes};
use crate::bits::SetBits;
use crate::kernel::{Core, Kernel, Task};

/// Many times what the hardest known puzzles take. Past it, the search gives up.
const MOST_GUESSES: u32 = 8192;

/// How many more a search may take for each solution after the first, which a count to a million needs.
const GUESSES_PER_SOLUTION: u32 = 32;

/// What a lane knows of its puzzle.
#[derive(Default)]
struct Search {
    puzzle: usize,
    /// For each guess that is in force, the node in which it was wrong.
    untried: Vec<Node>,
    /// The first two solutions.
    found: Vec<Node>,
    count: u32,
    guesses: u32,
}

/// How a search ended.
#[derive(Clone, Copy)]
pub enum End<'a> {
    /// It found `count` solutions: all that there are, or as many as were wanted. At most two are kept.
    Found {
        count: u32,
        kept: &'a [Node],
    },
    GaveUp,
}

enum Progress {
    Continues,
    Ends,
    GivesUp,
}

/// Looks for `wanted` solutions to each of `puzzles`, and calls `ended` with the index of each, in any
/// order. `start` makes a puzzle's first node. It should be `#[inline(always)]`, so that it is compiled
/// for the kernel's instruction set.
pub fn search<P>(
    kernel: Kernel,
    puzzles: &[P],
    start: impl Fn(&P) -> Node,
    wanted: u32,
    ended: impl FnMut(usize, End<'_>),
) {
    struct Searches<'a, P, S, E> {
        puzzles: &'a [P],
        start: S,
        wanted: u32,
        ended: E,
    }
    impl<P, S: Fn(&P) -> Node, E: FnMut(usize, End<'_>)> Task for Searches<'_, P, S, E> {
        type Output = ();

        /// The kernel's instruction set is all that this needs of it.
        #[inline(always)]
        fn run<C: Core>(self, _: C) {
            search_in_lanes(self.puzzles, self.start, self.wanted, self.ended);
        }
    }
    kernel.run(Searches { puzzles, start, wanted, ended });
}

#[inline(always)]
fn search_in_lanes<P>(puzzles: &[P], start: impl Fn(&P) -> Node, wanted: u32, mut ended: impl FnMut(usize, End<'_>)) {
    let mut lanes = Lanes::default();
    let mut searches: [Search; LANES] = Default::default();
    let mut waiting = puzzles.iter().enumerate();
    let mut idle: u32 = (1 << LANES) - 1;
    let mut busy = 0;
    loop {
        for (lane, (index, puzzle)) in std::mem::take(&mut idle).set_bits().zip(&mut waiting) {
            let search = &mut searches[lane];
            search.untried.clear();
            search.found.clear();
            (search.puzzle, search.count, search.guesses) = (index, 0, 0);
            lanes.set(lane, &start(puzzle));
            busy |= 1 << lane;
        }
        if busy == 0 {
            return;
        }
        let outcome = lanes.sweep();
        for lane in ((outcome.dead | outcome.stuck) & busy).set_bits() {
            let search = &mut searches[lane];
            let is_dead = outcome.dead >> lane & 1 == 1;
            let progress =
                if is_dead { search.backtrack(&mut lanes, lane) } else { search.advance(&mut lanes, lane, wanted) };
            match progress {
                Progress::Continues => continue,
                Progress::Ends => ended(search.puzzle, End::Found { count: search.count, kept: &search.found }),
                Progress::GivesUp => ended(search.puzzle, End::GaveUp),
            }
            busy &= !(1 << lane);
            idle |= 1 << lane;
        }
    }
}

impl Search {
    #[inline(always)]
    fn backtrack(&mut self, lanes: &mut Lanes, lane: usize) -> Progress {
        match self.untried.pop() {
            Some(node) => {
                lanes.set(lane, &node);
                Progress::Continues
            }
            None => Progress::Ends,
        }
    }

    /// Records a solution, or makes a guess.
    #[inline(always)]
    fn advance(&mut self, lanes: &mut Lanes, lane: usize, wanted: u32) -> Progress {
        let mut node = lanes.get(lane);
        if node.lone == [BAND; 3] {
            if self.found.len() < 2 {
                self.found.push(node);
            }
            self.count += 1;
            return if self.count == wanted { Progress::Ends } else { self.backtrack(lanes, lane) };
        }
        self.guesses += 1;
        if self.guesses > MOST_GUESSES + GUESSES_PER_SOLUTION * self.count.saturating_sub(1) {
            return Progress::GivesUp;
        }
        let pairs = [0, 1, 2].map(|band| lanes.pairs[band].0[lane]);
        let (band, cell) = choose(&node, pairs);
        let digits =
            (0..9).fold(0, |digits, digit| digits | u32::from(node.candidates[digit][band] & cell != 0) << digit);
        let guess = digits.trailing_zeros() as usize;
        for other in (digits & (digits - 1)).set_bits() {
            lanes.forbid(lane, other, band, cell);
        }
        lanes.mark_lone(lane, band, cell);
        // If the guess is wrong, the cell has its other candidates. Of a pair, that is one.
        node.candidates[guess][band] &= !cell;
        node.lone[band] |= cell & pairs[band];
        self.untried.push(node);
        Progress::Continues
    }
}

/// The band and the cell to guess in: of those with the fewest candidates, the one that sees the most open cells.
#[inline(always)]
fn choose(node: &Node, pairs: [u32; 3]) -> (usize, u32) {
    let open = node.lone.map(|lone| BAND & !lone);
    let choices = if pairs == [0; 3] { fewest_candidates(node, open) } else { pairs };
    let mut best = 0;
    for band in 0..3 {
        let others = u64::from(open[(band + 1) % 3]) << 32 | u64::from(open[(band + 2) % 3]);
        for bit in choices[band].set_bits() {
            let Peers { in_band, in_others } = PEERS[bit];
            let seen = (open[band] & in_band).count_ones() + (others & in_others).count_ones();
            // The count is above the place in one number, so that the best is found with no branch.
            best = best.max(seen << 8 | (band << 5 | bit) as u32);
        }
    }
    (best as usize >> 5 & 3, 1 << (best & 31))
}

/// The cells that share a unit with one cell.
#[derive(Clone, Copy)]
struct Peers {
    /// Its row and its box.
    in_band: u32,
    /// Its column in the two other bands, side by side.
    in_others: u64,
}

/// For each bit of a band.
static PEERS: [Peers; 32] = {
    let mut peers = [Peers { in_band: 0, in_others: 0 }; 32];
    let mut bit = 0;
    while bit < 3 * ROW_STRIDE {
        let (row, column) = (bit / ROW_STRIDE, bit % ROW_STRIDE);
        let down = (ROW_STARTS << column) as u64;
        let in_band = 0x1FF << (row * ROW_STRIDE) | (7 * ROW_STARTS) << (column / 3 * 3);
        peers[bit as usize] = Peers { in_band, in_others: down << 32 | down };
        bit += 1;
    }
    peers
};

/// The open cells with at most three candidates, or else those with four, or else all of them.
#[inline(always)]
fn fewest_candidates(node: &Node, open: [u32; 3]) -> [u32; 3] {
    let mut more_than = [[0; 3]; 5];
    for bands in &node.candidates {
        for (band, cells) in bands.iter().enumerate() {
            for count in (1..5).rev() {
                more_than[count][band] |= more_than[count - 1][band] & cells;
            }
            more_than[0][band] |= cells;
        }
    }
    let at_most = |count: usize| [0, 1, 2].map(|band| open[band] & !more_than[count][band]);
    [at_most(3), at_most(4)].into_iter().find(|cells| *cells != [0; 3]).unwrap_or(open)
}
