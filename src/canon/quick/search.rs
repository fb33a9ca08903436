//! Breaks ties between lines in every way that can matter, and keeps the smallest grid.

use std::ops::ControlFlow;

use super::colours::{Clues, Colours, LINES, LineSet};
use crate::grid::ClassicGrid;
use crate::grid::symmetry::Symmetry;

/// The lines in the order in which an arrangement shows them: its rows, then its columns.
type Order = [u8; LINES];

pub fn canonical(grid: &ClassicGrid) -> ClassicGrid {
    let clues = Clues::of(grid);
    let mut colours = Colours::first(&clues);
    let tied = colours.refine(&clues);
    if tied == 0 {
        return arrange(grid, &order(&colours, clues.filled, &[]));
    }
    let mut search = Search { grid, clues, path: Vec::new(), leaves: Vec::new(), automorphisms: Vec::new() };
    let _ = search.branch(&colours, tied);
    search.leaves.iter().map(|(leaf, _)| *leaf).min().unwrap_or(*grid)
}

/// A line that was singled out, and the lines that were tried in its place before.
#[derive(Clone, Copy)]
struct Choice {
    line: usize,
    tried: LineSet,
}

struct Search<'a> {
    grid: &'a ClassicGrid,
    clues: Clues,
    path: Vec<Choice>,
    /// Each different grid that a full set of choices has given, and the order that gave it.
    leaves: Vec<(ClassicGrid, Order)>,
    /// Maps of lines that take the grid to itself. They spare a symmetric grid most of its choices.
    automorphisms: Vec<Order>,
}

impl Search<'_> {
    /// Tries each of the `tied` lines. `Break` has the depth of a choice that turned out to be symmetric
    /// to an earlier one, so that nothing below it can be new.
    fn branch(&mut self, colours: &Colours, tied: LineSet) -> ControlFlow<usize> {
        let (depth, mut tried) = (self.path.len(), 0);
        for line in (0..LINES).filter(|line| tied >> line & 1 == 1) {
            self.path.push(Choice { line, tried });
            let flow = if self.repeats_earlier_choice(depth) {
                ControlFlow::Continue(())
            } else {
                self.descend(colours.single_out(line))
            };
            self.path.pop();
            if matches!(flow, ControlFlow::Break(repeated) if repeated < depth) {
                return flow;
            }
            tried |= 1 << line;
        }
        ControlFlow::Continue(())
    }

    fn descend(&mut self, mut colours: Colours) -> ControlFlow<usize> {
        let tied = colours.refine(&self.clues);
        if tied != 0 {
            return self.branch(&colours, tied);
        }
        let order = order(&colours, self.clues.filled, &self.path);
        let leaf = arrange(self.grid, &order);
        let Some((_, earlier_order)) = self.leaves.iter().find(|(earlier, _)| *earlier == leaf) else {
            self.leaves.push((leaf, order));
            return ControlFlow::Continue(());
        };
        let mut automorphism = [0; LINES];
        for (&from, to) in earlier_order.iter().zip(order) {
            automorphism[usize::from(from)] = to;
        }
        self.automorphisms.push(automorphism);
        (0..self.path.len())
            .find(|&depth| self.repeats_earlier_choice(depth))
            .map_or(ControlFlow::Continue(()), ControlFlow::Break)
    }

    /// Whether the known automorphisms that keep the earlier choices take a tried line to this one.
    fn repeats_earlier_choice(&self, depth: usize) -> bool {
        let Choice { line, tried } = self.path[depth];
        let keeps_path =
            |map: &&Order| self.path[..depth].iter().all(|choice| usize::from(map[choice.line]) == choice.line);
        let (mut orbit, mut unvisited): (LineSet, LineSet) = (1 << line, 1 << line);
        while unvisited != 0 && tried != 0 && orbit & tried == 0 {
            let from = unvisited.trailing_zeros() as usize;
            let images = self.automorphisms.iter().filter(keeps_path).fold(0, |set, map| set | 1 << map[from]);
            unvisited = (unvisited & (unvisited - 1)) | (images & !orbit);
            orbit |= images;
        }
        orbit & tried != 0
    }
}

/// Sorts lines within bands, bands within directions, and the two directions, each by its highest
/// line. Lines that are not empty all differ by now.
fn order(colours: &Colours, filled: LineSet, path: &[Choice]) -> Order {
    // From the highest bits down, a key has: when the line was singled out, whether it has a clue,
    // its colour, and its number.
    let mut keys: [u64; LINES] = std::array::from_fn(|line| {
        ((1 << 32 | u64::from(colours.lines[line])) * u64::from(filled >> line & 1)) << 8 | line as u64
    });
    for (rank, choice) in (1..).zip(path) {
        keys[choice.line] |= rank << 48;
    }
    let descending = |a: &u64, b: &u64| b.cmp(a);
    let bands = keys.as_chunks_mut::<3>().0;
    bands.iter_mut().for_each(|band| band.sort_unstable_by(descending));
    bands.chunks_mut(3).for_each(|direction| direction.sort_unstable_by(|a, b| descending(&a[0], &b[0])));
    if keys[9] > keys[0] {
        keys.rotate_left(9);
    }
    keys.map(|key| key as u8)
}

/// The grid with its lines in `order`, and its digits numbered as they first appear.
fn arrange(grid: &ClassicGrid, order: &Order) -> ClassicGrid {
    let symmetry = Symmetry {
        transpose: order[0] >= 9,
        rows: std::array::from_fn(|row| order[row] % 9),
        columns: std::array::from_fn(|column| order[9 + column] % 9),
        digits: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9],
    };
    let mut arranged = symmetry.apply(grid);
    let mut first_seen = [u8::MAX; 10];
    for (cell, &digit) in arranged.0.iter().enumerate().rev() {
        first_seen[usize::from(digit)] = cell as u8;
    }
    let mut names = first_seen.map(|own| first_seen[1..].iter().filter(|&&other| other <= own).count() as u8);
    names[0] = 0;
    arranged.0.iter_mut().for_each(|digit| *digit = names[usize::from(*digit)]);
    arranged
}
