//! Which grids to draw for a record, and which cells to mark. The terminal and HTML share this.

use crate::finding::{Fault, Finding, Problem};
use crate::grid::{ByRole, Cell, Grid, Role};
use crate::text::excerpt;

pub struct Panel {
    pub title: &'static str,
    pub grid: Grid,
    marks: Vec<Cell>,
}

pub struct Drawn {
    /// A digit, `.` for a blank, or `?` for anything else. Never the user's own text.
    pub symbol: &'static str,
    pub marked: bool,
}

impl Panel {
    pub fn rows(&self) -> impl Iterator<Item = Vec<Drawn>> {
        let (grid, side) = (&self.grid, self.grid.shape.side());
        let draw = |cell: Cell| Drawn {
            symbol: grid.symbols.show(grid.cells[cell.index(grid.shape)]),
            marked: self.marks.contains(&cell),
        };
        (0..side).map(move |row| (0..side).map(|column| draw(Cell::new(row, column))).collect())
    }
}

/// The grids that have a problem, the puzzle too where a clue was changed, and any two solutions.
/// Without problems, every grid.
pub fn panels(grids: &ByRole<Option<Grid>>, problems: &[Problem]) -> Vec<Panel> {
    let mut panels = Vec::new();
    for role in Role::BOTH {
        let concerns =
            |problem: &&Problem| problem.field == Some(role) || matches!(problem.fault, Fault::Mismatch { .. });
        let own = problems.iter().filter(concerns).filter(|problem| !matches!(problem.fault, Fault::Solutions(_)));
        if let Some(grid) = grids[role].clone().filter(|_| own.clone().next().is_some() || problems.is_empty()) {
            panels.push(Panel { title: role.name(), grid, marks: own.flat_map(Problem::cells).collect() });
        }
    }
    for problem in problems {
        if let Fault::Solutions(both) = &problem.fault {
            let panel = |(title, grid)| Panel { title, grid, marks: problem.cells.to_vec() };
            panels.extend(["one solution", "another solution"].into_iter().zip((**both).clone()).map(panel));
        }
    }
    panels
}

/// The values at fault that `panels` does not show, cut at `limit` bytes.
pub fn undrawn(finding: &Finding, panels: &[Panel], limit: usize) -> Vec<(Role, String)> {
    let is_undrawn = |role: &Role| {
        let concerns = |problem: &Problem| problem.field.is_none_or(|field| field == *role) && problem.cells.is_empty();
        finding.problems.iter().any(concerns) && panels.iter().all(|panel| panel.title != role.name())
    };
    let text = |role: Role| finding.values[role].as_deref().filter(|text| !text.is_empty());
    Role::BOTH
        .into_iter()
        .filter(is_undrawn)
        .filter_map(|role| Some((role, excerpt(text(role)?.as_bytes(), limit))))
        .collect()
}
