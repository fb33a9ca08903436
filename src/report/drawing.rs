//! Which grids to draw for a record, and which cells to mark. The terminal and HTML share this.

use crate::check::Explanation;
use crate::finding::{Finding, Problem, ProblemKind};
use crate::grid::{ByRole, Cell, Grid, Role};
use crate::text::excerpt;

/// One grid of a drawing.
pub struct Panel<'a> {
    pub title: &'static str,
    pub grid: &'a Grid,
    /// The puzzle, if this is a solution of one.
    puzzle: Option<&'a Grid>,
    marks: Vec<Cell>,
}

pub struct DrawnCell {
    /// A digit, `.` for a blank, or `?` for anything else. Never the user's own text.
    pub symbol: &'static str,
    pub marked: bool,
    /// The cell was left for the solver: its puzzle has no clue here.
    pub solved: bool,
}

impl Panel<'_> {
    pub fn rows(&self) -> impl Iterator<Item = Vec<DrawnCell>> {
        let (grid, side) = (self.grid, self.grid.shape.side());
        let mut marked = vec![false; grid.cells.len()];
        for cell in &self.marks {
            marked[cell.index(grid.shape)] = true;
        }
        let draw = move |index: usize| DrawnCell {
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
        let correct = if is_answer_wanted { self.correct.as_ref() } else { None };
        panels(&self.grids, &self.problems, correct, Stored::AtFault)
    }

    /// The values at fault that `panels` does not show, cut at `limit` bytes.
    pub(super) fn undrawn(&self, panels: &[Panel], limit: usize) -> Vec<(Role, String)> {
        let mut values = Vec::new();
        for role in Role::BOTH {
            let concerns = |it: &Problem| it.field.is_none_or(|field| field == role) && it.cells.is_empty();
            let is_drawn = panels.iter().any(|panel| panel.title == role.name());
            let text = self.values[role].as_deref().unwrap_or_default();
            if self.problems.iter().any(concerns) && !is_drawn && !text.is_empty() {
                values.push((role, excerpt(text.as_bytes(), limit)));
            }
        }
        values
    }
}

impl Explanation {
    /// Every grid.
    pub(super) fn panels(&self) -> Vec<Panel<'_>> {
        panels(&self.grids, &self.problems, self.correct.as_ref(), Stored::All)
    }
}

/// Which of a record's own grids are drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stored {
    All,
    AtFault,
}

/// The record's own grids, then the correct solution if that differs, or two of several solutions.
fn panels<'a>(
    grids: &'a ByRole<Option<Grid>>,
    problems: &'a [Problem],
    correct: Option<&'a Grid>,
    drawn: Stored,
) -> Vec<Panel<'a>> {
    let all = drawn == Stored::All;
    let (puzzle, stored) = (grids.puzzle.as_ref(), grids.solution.as_ref());
    let correct = correct.filter(|correct| stored.is_none_or(|stored| stored.cells != correct.cells));
    let wrong = correct.zip(stored).map(|(correct, stored)| stored.cells_where(|at, digit| digit != correct.cells[at]));
    let wrong = wrong.unwrap_or_default().into_vec();
    let mut panels = Vec::new();
    for role in Role::BOTH {
        let concerns = |problem: &&Problem| match problem.kind {
            ProblemKind::Solutions(_) => false,
            // The correct solution shows the clue too.
            ProblemKind::Mismatch { .. } => role == Role::Solution || all || correct.is_none(),
            _ => problem.field == Some(role),
        };
        let mut own = problems.iter().filter(concerns).peekable();
        let Some(grid) = &grids[role] else { continue };
        if !all && own.peek().is_none() {
            continue;
        }
        let mut panel = Panel { title: role.name(), grid, puzzle: None, marks: own.flat_map(Problem::cells).collect() };
        if role == Role::Solution {
            panel.puzzle = puzzle;
            panel.marks.extend(&wrong);
        }
        panels.push(panel);
    }
    if let Some(grid) = correct {
        panels.push(Panel { title: "correct solution", grid, puzzle, marks: wrong });
    }
    for problem in problems {
        if let ProblemKind::Solutions(both) = &problem.kind {
            let panel = |(title, grid)| Panel { title, grid, puzzle, marks: problem.cells.to_vec() };
            panels.extend(["one solution", "another solution"].into_iter().zip(&**both).map(panel));
        }
    }
    panels
}
