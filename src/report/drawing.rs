//! Which grids to draw for a record, and which cells to mark. The terminal and HTML share this.

use crate::check::Explanation;
use crate::finding::{Fault, Finding, Problem};
use crate::grid::{ByRole, Cell, Grid, Role};
use crate::text::excerpt;

pub struct Panel<'a> {
    pub title: &'static str,
    pub grid: &'a Grid,
    /// The puzzle, if this is a solution of one.
    puzzle: Option<&'a Grid>,
    marks: Vec<Cell>,
}

pub struct Drawn {
    /// A digit, `.` for a blank, or `?` for anything else. Never the user's own text.
    pub symbol: &'static str,
    pub marked: bool,
    /// The cell was left for the solver: its puzzle has no clue here.
    pub solved: bool,
}

impl Panel<'_> {
    pub fn rows(&self) -> impl Iterator<Item = Vec<Drawn>> {
        let (grid, side) = (self.grid, self.grid.shape.side());
        let mut marked = vec![false; grid.cells.len()];
        self.marks.iter().for_each(|cell| marked[cell.index(grid.shape)] = true);
        let draw = move |index: usize| Drawn {
            symbol: grid.symbols.show(grid.cells[index]),
            marked: marked[index],
            solved: self.puzzle.is_some_and(|puzzle| puzzle.cells[index] == 0),
        };
        (0..side).map(move |row| (row * side..(row + 1) * side).map(&draw).collect())
    }
}

impl Finding {
    /// The grids that show the problems.
    pub(super) fn panels(&self) -> Vec<Panel<'_>> {
        let is_answer_wanted = self.problems.iter().any(|problem| problem.field == Some(Role::Solution));
        let correct = self.correct.as_ref().filter(|_| is_answer_wanted);
        panels(&self.grids, &self.problems, correct, false)
    }

    /// The values at fault that `panels` does not show, cut at `limit` bytes.
    pub(super) fn undrawn(&self, panels: &[Panel], limit: usize) -> Vec<(Role, String)> {
        let is_undrawn = |role: &Role| {
            let concerns = |it: &Problem| it.field.is_none_or(|field| field == *role) && it.cells.is_empty();
            self.problems.iter().any(concerns) && panels.iter().all(|panel| panel.title != role.name())
        };
        let text = |role: Role| self.values[role].as_deref().filter(|text| !text.is_empty());
        let excerpt_of = |role| Some((role, excerpt(text(role)?.as_bytes(), limit)));
        Role::BOTH.into_iter().filter(is_undrawn).filter_map(excerpt_of).collect()
    }
}

impl Explanation {
    /// Every grid.
    pub(super) fn panels(&self) -> Vec<Panel<'_>> {
        panels(&self.grids, &self.problems, self.correct.as_ref(), true)
    }
}

/// The stored grids (`all`, or those with a problem), then the correct solution if it is another, or
/// two of several solutions.
fn panels<'a>(
    grids: &'a ByRole<Option<Grid>>,
    problems: &'a [Problem],
    correct: Option<&'a Grid>,
    all: bool,
) -> Vec<Panel<'a>> {
    let (puzzle, stored) = (grids.puzzle.as_ref(), grids.solution.as_ref());
    let correct = correct.filter(|correct| stored.is_none_or(|stored| stored.cells != correct.cells));
    let wrong = correct.zip(stored).map(|(correct, stored)| stored.cells_where(|at, digit| digit != correct.cells[at]));
    let wrong = wrong.unwrap_or_default().into_vec();
    let mut panels = Vec::new();
    for role in Role::BOTH {
        let concerns = |problem: &&Problem| match problem.fault {
            Fault::Solutions(_) => false,
            // The correct solution shows the clue too.
            Fault::Mismatch { .. } => role == Role::Solution || all || correct.is_none(),
            _ => problem.field == Some(role),
        };
        let mut own = problems.iter().filter(concerns).peekable();
        let Some(grid) = grids[role].as_ref().filter(|_| all || own.peek().is_some()) else { continue };
        let mut marks: Vec<Cell> = own.flat_map(Problem::cells).collect();
        marks.extend(wrong.iter().filter(|_| role == Role::Solution));
        panels.push(Panel { title: role.name(), grid, puzzle: puzzle.filter(|_| role == Role::Solution), marks });
    }
    panels.extend(correct.map(|grid| Panel { title: "correct solution", grid, puzzle, marks: wrong }));
    for problem in problems {
        if let Fault::Solutions(both) = &problem.fault {
            let panel = |(title, grid)| Panel { title, grid, puzzle, marks: problem.cells.to_vec() };
            panels.extend(["one solution", "another solution"].into_iter().zip(&**both).map(panel));
        }
    }
    panels
}
