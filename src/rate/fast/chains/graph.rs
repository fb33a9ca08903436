//! The links of one mode, as edges between right candidates.

use super::numbering::{GROUPS, Group, MOST_RIGHT, Numbering, Rights};
use crate::bits::SetBits;
use crate::rate::plain::chains::Mode;
use crate::rate::sets::SmallSet;

/// A right candidate and its partner, by their numbers.
#[derive(Clone, Copy, Default)]
pub struct StrongLink {
    right: u8,
    pub wrong: u8,
}

impl StrongLink {
    /// The number of the right candidate.
    #[inline(always)]
    pub fn node(self) -> usize {
        usize::from(self.right) % MOST_RIGHT
    }
}

/// Pairs of right candidates.
pub struct Edges {
    /// There is room for every pair, and for the few that are written past the end.
    pairs: [[u8; 2]; MOST_RIGHT * MOST_RIGHT + Edges::AT_ONCE],
    count: usize,
}

impl Edges {
    const AT_ONCE: usize = 4;

    #[inline(always)]
    fn new() -> Edges {
        Edges { pairs: [[0; 2]; _], count: 0 }
    }

    /// Writes a pair for each member of `to`, after the first `count`. Returns the new count.
    #[inline(always)]
    fn write(&mut self, count: usize, from: usize, mut to: Rights) -> usize {
        // Most sets are small. Writing a fixed number of pairs spares a branch that would be hard to predict.
        let (mut at, count) = (count, count + to.count_ones() as usize);
        loop {
            for pair in &mut self.pairs[at..at + Edges::AT_ONCE] {
                *pair = [from as u8, to.trailing_zeros() as u8];
                to &= to.wrapping_sub(1);
            }
            at += Edges::AT_ONCE;
            if to == 0 {
                return count;
            }
        }
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (usize, usize)> {
        // The remainder changes nothing, but it shows the compiler that the numbers are in range.
        self.pairs[..self.count].iter().map(|&[a, b]| (usize::from(a) % MOST_RIGHT, usize::from(b) % MOST_RIGHT))
    }
}

pub struct Graph {
    pub numbering: Numbering,
    pub mode: Mode,
    /// The right candidates that have a partner.
    pub nodes: Rights,
    links: [StrongLink; 4 * MOST_RIGHT + 1],
    link_count: usize,
    /// `(a, b)` if a partner of `a` shares a group with `b`. If `a` is off, then so is `b`.
    pub moves: Edges,
    /// The same, as the set of each `a`.
    pub next: [Rights; MOST_RIGHT],
    /// `(a, b)` if a partner of `a` shares a group with another of `b`. If either is off, then the other is on.
    /// Each pair is listed one way round. Y mode has no use for them, and leaves them out.
    pub clashes: Edges,
}

impl Graph {
    pub fn new() -> Graph {
        Graph {
            numbering: Numbering::new(),
            mode: Mode::X,
            nodes: 0,
            links: [StrongLink::default(); _],
            link_count: 0,
            moves: Edges::new(),
            next: [0; _],
            clashes: Edges::new(),
        }
    }

    /// In the order of their right candidates.
    #[inline(always)]
    pub fn links(&self) -> &[StrongLink] {
        &self.links[..self.link_count]
    }

    /// Replaces the links with those of `mode`, for the right candidates of `digits`.
    #[inline(always)]
    pub fn link(&mut self, mode: Mode, digits: SmallSet) {
        self.mode = mode;
        // Each mode has its own copy of the loops.
        match mode {
            Mode::X => self.link_in(Mode::X, digits),
            Mode::Y => self.link_in(Mode::Y, digits),
            Mode::Mixed => self.link_in(Mode::Mixed, digits),
        }
    }

    #[inline(always)]
    fn link_in(&mut self, mode: Mode, digits: SmallSet) {
        self.find_strong_links(mode, digits);
        // For each group, the nodes so far that have a partner in it.
        let mut with_partner_in = [0; GROUPS];
        let mut clashes = [0; MOST_RIGHT];
        self.next = [0; MOST_RIGHT];
        for link in &self.links[..self.link_count] {
            let (node, groups) = (link.node(), &self.numbering.wrong[usize::from(link.wrong)].groups);
            let turned_off = union(mode, groups, &self.numbering.right_in);
            self.next[node] |= turned_off;
            if mode != Mode::Y {
                // A node that the partner turns off has that same partner, or none in a group with it. Otherwise
                // locked candidates would have removed this one.
                clashes[node] |= union(mode, groups, &with_partner_in) & !turned_off;
                for &group in groups {
                    with_partner_in[usize::from(group)] |= 1 << node;
                }
            }
        }
        if mode == Mode::Y {
            self.keep_rings();
        }
        let (mut move_count, mut clash_count) = (0, 0);
        for node in self.nodes.set_bits() {
            self.next[node] &= self.nodes & !(1 << node);
            move_count = self.moves.write(move_count, node, self.next[node]);
            if mode != Mode::Y {
                clash_count = self.clashes.write(clash_count, node, clashes[node]);
            }
        }
        (self.moves.count, self.clashes.count) = (move_count, clash_count);
    }

    /// Drops the nodes that no ring of three or more can pass through. Y mode has only cycles, so it needs no others.
    #[inline(always)]
    fn keep_rings(&mut self) {
        let mut previous = [0_u64; MOST_RIGHT];
        for node in self.nodes.set_bits() {
            self.next[node] &= self.nodes & !(1 << node);
            for next in self.next[node].set_bits() {
                previous[next] |= 1 << node;
            }
        }
        loop {
            let before = self.nodes;
            for node in before.set_bits() {
                let (previous, next) = (previous[node] & self.nodes, self.next[node] & self.nodes);
                let is_dead_end = (previous == 0) | (next == 0) | ((previous | next).count_ones() < 2);
                self.nodes &= !(u64::from(is_dead_end) << node);
            }
            if self.nodes == before {
                return;
            }
        }
    }

    #[inline(always)]
    fn find_strong_links(&mut self, mode: Mode, digits: SmallSet) {
        let numbering = &self.numbering;
        let mut rights: Rights = 0;
        for (digit, of_digit) in numbering.left.right.iter().enumerate() {
            rights |= if digits.has(digit) { *of_digit } else { 0 };
        }
        let (mut count, mut nodes) = (0, 0);
        for right in rights.set_bits() {
            let before = count;
            let [cell, row, column, in_box] = numbering.right[right].groups;
            let group = |index: u16| numbering.left.groups[usize::from(index)];
            let (cell, row, column, in_box) = (group(cell), group(row), group(column), group(in_box));
            // Each is written, and only the strong ones are counted, so that there is no branch.
            let mut add = |group: Group, is_new: bool| {
                self.links[count] = StrongLink { right: right as u8, wrong: group.number() };
                count += usize::from(group.has_only_one() & is_new);
            };
            if mode != Mode::X {
                add(cell, true);
            }
            if mode != Mode::Y {
                add(row, true);
                add(column, true);
                add(in_box, (in_box != row) & (in_box != column));
            }
            nodes |= u64::from(count > before) << right;
        }
        (self.link_count, self.nodes) = (count, nodes);
    }

    /// The nodes that a link's partner turns off, but for its own.
    #[inline(always)]
    pub fn after(&self, link: StrongLink) -> Rights {
        let groups = &self.numbering.wrong[usize::from(link.wrong)].groups;
        union(self.mode, groups, &self.numbering.right_in) & self.nodes & !(1 << link.node())
    }
}

/// The union of the sets of a candidate's groups. X mode has no link within a cell.
#[inline(always)]
fn union(mode: Mode, &[cell, row, column, in_box]: &[u16; 4], sets: &[Rights; GROUPS]) -> Rights {
    let in_units = sets[usize::from(row)] | sets[usize::from(column)] | sets[usize::from(in_box)];
    if mode == Mode::X { in_units } else { in_units | sets[usize::from(cell)] }
}
