//! Which grids to draw for a record, and which cells to mark. The terminal and HTML share this.

use crate::finding::{Fault, Finding, Problem};
use crate::grid::spelling::{self, Notation, Reading};
use crate::grid::{ByRole, Cell, CellSet, ClassicGrid, Role};
use crate::text::excerpt;

pub struct Panel {
    pub title: &'static str,
    grid: ClassicGrid,
    strays: CellSet,
    marks: CellSet,
}

pub struct Drawn {
    /// A digit, `.` for a blank, or `?` for anything else. Never the user's own text.
    pub symbol: char,
    pub marked: bool,
}

impl Panel {
    pub fn rows(&self) -> impl Iterator<Item = [Drawn; 9]> {
        let draw = |cell: Cell| Drawn {
            symbol: match self.grid.digit(cell) {
                _ if self.strays.contains(cell) => '?',
                0 => '.',
                digit => char::from(b'0' + digit),
            },
            marked: self.marks.contains(cell),
        };
        (0..9).map(move |row| std::array::from_fn(|column| draw(Cell::at(9 * row + column))))
    }
}

/// The grids that have a problem, the puzzle too where a clue was changed, and any two solutions.
/// Without problems, every grid.
pub fn panels(values: ByRole<Option<&[u8]>>, problems: &[Problem]) -> Vec<Panel> {
    let mut panels = Vec::new();
    for role in Role::BOTH {
        let concerns =
            |problem: &&Problem| problem.field == Some(role) || matches!(problem.fault, Fault::Mismatch { .. });
        let mut own = problems.iter().filter(concerns).filter(|problem| !matches!(problem.fault, Fault::Solutions(_)));
        let is_shapeless =
            own.clone().any(|problem| matches!(problem.fault, Fault::Length(_) | Fault::Ragged | Fault::Misgrouped));
        let marks = own.clone().fold(CellSet::NONE, |marks, problem| marks.union(problem.cells));
        let is_wanted = (own.next().is_some() || problems.is_empty()) && !is_shapeless;
        let (grid, strays) = match values[role].filter(|_| is_wanted).map(|text| spelling::read(text, Notation::Text)) {
            Some(Reading::Grid(grid)) => (grid, CellSet::NONE),
            Some(Reading::Stained { grid, strays, .. }) => (grid, strays),
            _ => continue,
        };
        panels.push(Panel { title: role.name(), grid, strays, marks });
    }
    for problem in problems {
        if let Fault::Solutions(both) = &problem.fault {
            let panel = |(title, grid)| Panel { title, grid, strays: CellSet::NONE, marks: problem.cells };
            panels.extend(["one solution", "another solution"].into_iter().zip(**both).map(panel));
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
    let value = |role: Role| Some((role, excerpt(finding.texts()[role].filter(|text| !text.is_empty())?, limit)));
    Role::BOTH.into_iter().filter(is_undrawn).filter_map(value).collect()
}
