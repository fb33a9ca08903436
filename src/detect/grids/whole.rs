//! The whole grids that stand among words in a field with no role.

use super::search::{grid_in, puzzle_with_own_blank};
use crate::detect::columns::Name;
use crate::grid::tokens::{Quotes, tokens};
use crate::grid::{BoxShape, Grid, Reading, STRAY, Spelling};
use crate::json::{Node, decode, unescape};
use crate::lines::lines;
use crate::prose::{for_each_run, parts_outside_reasoning};

/// What a text has outside a model's reasoning.
#[derive(Default)]
pub(crate) struct WholeGrids {
    /// The grids that stand by themselves, in order.
    pub apart: Vec<Grid>,
    /// Grids that follow each other with no word between, as in a list. None of them is a draft of the next.
    pub listed: Vec<Grid>,
    /// Something is most of a grid, or a drawing with more numbers than cells.
    pub has_piece: bool,
    /// One line has a grid and further cells, as `17,4839…` has when a stray quote swallowed that record.
    pub has_overlong_line: bool,
}

impl WholeGrids {
    pub fn of(text: &[u8], spelling: Spelling) -> WholeGrids {
        let (mut found, mut unescaped) = (WholeGrids::default(), Vec::new());
        let text = match parse_if_json(text) {
            Some(node) => {
                found.add_named(node, spelling);
                // Escapes hide the line ends of the strings in a list.
                unescape(text, &mut unescaped)
            }
            None => text,
        };
        for part in parts_outside_reasoning(text) {
            found.add(&text[part], spelling);
        }
        found
    }

    /// `[{"puzzle": …, "solution": …}, …]` inside a field lists records, of which none is a draft of the next.
    fn add_named(&mut self, node: Node<'_>, spelling: Spelling) {
        if let Some(text) = node.string()
            && let Some(inner) = parse_if_json(&text)
        {
            return self.add_named(inner, spelling);
        }
        node.items().for_each(|item| self.add_named(item, spelling));
        for (key, value) in node.members() {
            let read = |_| decode(value.raw(), &mut Vec::new()).map(|value| value.read(spelling));
            match Name::of(key).role().and_then(read).as_ref().and_then(Reading::shaped) {
                Some(grid) => self.listed.push(grid.clone()),
                None => self.add_named(value, spelling),
            }
        }
    }

    fn add(&mut self, text: &[u8], spelling: Spelling) {
        let (shape, cells) = (spelling.shape, spelling.shape.cells());
        let mut values = Vec::new();
        let mut has_overlong_run = false;
        for_each_run(text, spelling, &mut |run| {
            if grid_in(run, shape, &mut values).is_none() {
                return;
            }
            if values.len() == cells {
                self.apart.push(grid_of(&values, spelling));
            } else if values.len().is_multiple_of(cells) {
                self.listed.extend(values.chunks(cells).map(|values| grid_of(values, spelling)));
            } else {
                self.has_piece = true;
                has_overlong_run |= values.len() > cells;
            }
        });
        if has_overlong_run {
            self.has_overlong_line |= lines(text).any(|line| has_overlong_run_in(line.text, spelling));
        }
        if shape == BoxShape::CLASSIC && self.apart.is_empty() && self.listed.is_empty() {
            for cells in tokens(text, Quotes::Separate).filter_map(puzzle_with_own_blank) {
                self.apart.push(grid_of(&cells, spelling));
            }
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &Grid> {
        self.apart.iter().chain(&self.listed)
    }
}

fn grid_of(values: &[u8], spelling: Spelling) -> Grid {
    let mut grid = Grid::empty(spelling);
    for (cell, &value) in grid.cells.iter_mut().zip(values) {
        *cell = if usize::from(value) > spelling.shape.side() { STRAY } else { value };
    }
    grid
}

fn has_overlong_run_in(line: &[u8], spelling: Spelling) -> bool {
    let (cells, mut values, mut is_found) = (spelling.shape.cells(), Vec::new(), false);
    for_each_run(line, spelling, &mut |run| {
        let is_overlong = run.len() > cells && !run.len().is_multiple_of(cells);
        is_found |= is_overlong && grid_in(run, spelling.shape, &mut values).is_some();
    });
    is_found
}

fn parse_if_json(text: &[u8]) -> Option<Node<'_>> {
    if matches!(text, [b'[' | b'{' | b'"', ..]) { Node::parse(text).ok() } else { None }
}
