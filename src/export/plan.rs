//! What an export will write. It is settled, and any refusal is made, before the first record is read.

use super::columns::Filled;
use super::source::Source;
use super::{Context, Export};
use crate::datum::DataType;
use crate::detect::{ColumnSource, Holds, list};
use crate::error::{Error, ErrorCode};
use crate::grid::Role;
use crate::options::Options;
use crate::property::Property;
use crate::records::Layout;
use crate::setting::Setting;
use crate::solver;
use crate::text::quoted;
use crate::write::{GridStyle, Table, TableColumn};

pub(crate) struct Plan {
    pub(super) export: Export,
    context: Context,
    pub(super) table: Table,
    /// The first input, and the role that it has in each column. `None` until one has been added.
    first: Option<(String, Vec<Option<Role>>)>,
    has_solutions: bool,
}

impl Plan {
    pub fn new(export: Export, context: Context) -> Plan {
        let blank = export.blank.map_or(b'0', |blank| blank as u8);
        let style = GridStyle { shape: Default::default(), blank, offset: export.output_offset };
        Plan { table: Table::new(export.format, Vec::new(), style), export, context, first: None, has_solutions: false }
    }

    /// Makes room for the records of one more input, or refuses it.
    pub fn add(&mut self, file: &str, layout: &Layout, options: &Options) -> Result<(), Error> {
        if self.first.is_none() {
            let filled = self.export.columns.fill(file, layout, &self.context, options)?;
            self.first = Some((file.to_owned(), filled.iter().map(role_in).collect()));
            let column = |filled: Filled| TableColumn {
                name: filled.name,
                data_type: DataType::Unknown,
                is_inferred: false,
                holds_grids: false,
            };
            let style = GridStyle { shape: layout.shape, ..self.table.style };
            self.table = Table::new(self.export.format, filled.into_iter().map(column).collect(), style);
            if let Some(obstacle) = self.table.obstacle() {
                let message = format!("{obstacle}; choose the columns with {}", options.word(Setting::Columns));
                return Err(Error::new(ErrorCode::Usage, message));
            }
        }
        for (filled, column) in self.fill(file, layout, options)?.iter().zip(&mut self.table.columns) {
            column.data_type.merge(&filled.data_type);
            column.is_inferred |= filled.is_inferred;
            column.holds_grids |= filled.holds == Holds::Grids;
        }
        // Solutions that the check leaves out may still be copied, and must not stand on two sides either.
        self.has_solutions |= layout.has(Role::Solution) || !layout.left_out.is_empty();
        Ok(())
    }

    /// Whether solutions decide the sides. Puzzles alone are split as puzzles, unless the export itself writes their
    /// solutions, or other records have some.
    pub(super) fn splits_by_solutions(&self, options: &Options) -> bool {
        let writes_solutions = self.export.columns.wants(false).properties.contains(&Property::Solution);
        let by_default = self.has_solutions || writes_solutions;
        self.export.split.is_some() && options.match_on.map_or(by_default, |role| role == Role::Solution)
    }

    /// Has the check solve each record with no solution, if that decides its side.
    pub fn add_wants(&self, options: &mut Options) {
        let can_solve = self.table.style.shape.side() <= solver::LARGEST_SIDE;
        if self.splits_by_solutions(options) && can_solve {
            options.exported.get_or_insert_default().properties.push(Property::Solution);
        }
    }

    /// The table's columns, in its order, as the input with this `layout` fills them.
    pub(super) fn fill(&self, file: &str, layout: &Layout, options: &Options) -> Result<Vec<Filled>, Error> {
        let refuse = |message: String| Err(Error::new(ErrorCode::Usage, message));
        let Some((first, roles)) = &self.first else { return refuse(CHANGED.to_owned()) };
        let (ours, theirs) = (layout.shape, self.table.style.shape);
        if ours != theirs {
            let (ours, theirs) = (ours.size(), theirs.size());
            return refuse(format!(
                "its grids are {ours}, but those of {first} are {theirs}; export them in separate runs"
            ));
        }
        if self.export.split.is_some()
            && options.match_on == Some(Role::Puzzle)
            && !self.context.is_paired
            && !layout.has(Role::Puzzle)
        {
            return refuse(format!(
                "{} needs puzzles, and these records have none",
                options.word(Setting::MatchOn(Role::Puzzle))
            ));
        }
        let mut filled = self.export.columns.fill(file, layout, &self.context, options)?;
        let place = |filled: &Filled| self.table.columns.iter().position(|column| column.name == filled.name);
        let names: Vec<String> = filled.iter().map(|filled| quoted(&filled.name)).collect();
        filled.sort_by_cached_key(place);
        let has_same_names = filled.iter().map(|it| &it.name).eq(self.table.columns.iter().map(|it| &it.name));
        let has_same_roles = !self.export.columns.has_all() || filled.iter().map(role_in).eq(roles.iter().copied());
        if !has_same_names || !has_same_roles {
            let advice = format!(
                "name the columns to keep, as with {}",
                options.word_with(Setting::Columns, "puzzle,@solution")
            );
            return refuse(format!("its columns, {}, differ from those of {first}; {advice}", list(&names)));
        }
        if self.export.augment > 0
            && let Some(column) = filled.iter().find(|column| goes_stale(column))
        {
            return Err(stale(&column.name, options));
        }
        Ok(filled)
    }

    /// Refuses values of a type that no input had when the plan was made.
    pub(super) fn verify_types(&self, filled: &[Filled]) -> Result<(), Error> {
        for (filled, column) in filled.iter().zip(&self.table.columns) {
            let mut merged = column.data_type.clone();
            merged.merge(&filled.data_type);
            if merged != column.data_type || (filled.is_inferred && !column.is_inferred) {
                return Err(Error::new(ErrorCode::Unreadable, CHANGED));
            }
        }
        Ok(())
    }
}

const CHANGED: &str = "this input is not what it was when the export began";

fn role_in(column: &Filled) -> Option<Role> {
    match column.source {
        Source::Input(ColumnSource::Role(role)) => Some(role),
        _ => None,
    }
}

fn goes_stale(column: &Filled) -> bool {
    let stays_true = column.moves() || column.source == Source::Property(Property::Minlex);
    matches!(column.holds, Holds::Grids | Holds::Cells) && !stays_true
}

pub(super) fn stale(column: &str, options: &Options) -> Error {
    let (augment, columns) = (options.word(Setting::Augment), options.word(Setting::Columns));
    let message = format!(
        "{} holds a grid, which would go stale in the copies, since {augment} moves only the puzzle and the solution; \
         leave it out with {columns}",
        quoted(column)
    );
    Error::new(ErrorCode::Usage, message)
}
