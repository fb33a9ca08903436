//! How an input is read, as plain data.

use std::ops::Range;

use super::columns::{Name, Profile};
use super::other_columns::stop_reasons;
use super::roles::{self, Roles, Rule};
use super::size::commonest_symbols;
use super::{ExportedColumns, OtherColumns, Refusal, Request, Sample};
use crate::grid::{BySlot, Role, Slot, Spelling};

/// All that detection found out about one input. Fields are known by their position.
#[derive(Clone)]
pub(crate) struct Decision {
    /// The size of the grids, and how their cells are written.
    pub spelling: Spelling,
    pub roles: BySlot<Option<RoleColumn>>,
    pub id: Option<usize>,
    /// The fields of each of the options' value columns. A paired input may lack one, and a reference has none.
    pub value_columns: Vec<Option<Range<usize>>>,
    pub join: Option<JoinColumn>,
    /// The fields that say why a model stopped writing its prediction.
    pub stop_reasons: Vec<usize>,
    pub others: OtherColumns,
    /// What its grids seem to be, whatever they are checked as, if only one column has a role.
    pub lone: Option<Role>,
    /// A column with no name is checked as solutions, although all its grids have blanks.
    pub look_like_puzzles: bool,
    /// The names of the columns that a setting can choose. A key that first comes after the sample is none.
    pub column_names: Vec<String>,
    /// Set in an export.
    pub exported: Option<ExportedColumns>,
}

/// A column that has a role.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RoleColumn {
    pub name: Name,
    /// One field, or one for each cell.
    pub fields: Range<usize>,
    pub spelling: Spelling,
    /// Its grids stand among words.
    pub is_prose: bool,
    /// Where its values are lists of samples, the key of the response that the user chose in each.
    pub sample_key: Option<String>,
    /// The rule that gave it its role.
    pub rule: Rule,
    /// It has no label's name, and holds the labels of a score only for as long as each solves its puzzle.
    pub must_solve_puzzles: bool,
}

impl RoleColumn {
    /// Its name in reports.
    pub fn report_name(&self) -> String {
        self.name.or_position(self.fields.start)
    }
}

/// The column by which an input's records are paired with those of another.
#[derive(Clone, Debug)]
pub(crate) struct JoinColumn {
    pub name: String,
    pub field: usize,
    /// It is the records' id too, and so is not read a second time.
    pub is_id: bool,
}

impl Decision {
    /// `request` has the size of the grids.
    pub(super) fn new(sample: &Sample, columns: &[Profile], request: Request<'_>) -> Result<Decision, Refusal> {
        let roles = roles::assign(sample, columns, request)?;
        let with_role: Vec<&Profile> =
            Slot::ALL.iter().filter_map(|&slot| Some(&columns[roles.column(slot)?])).collect();
        let spelling = Spelling { symbols: commonest_symbols(&with_role, request)?, ..request.spelling() };
        let field_of = |column: usize| columns[column].fields.start;
        let join = roles.join.map(|column| JoinColumn {
            name: columns[column].report_name(),
            field: field_of(column),
            is_id: roles.id == Some(column),
        });
        let lone = match with_role[..] {
            [lone] if lone.is_half_or_more(lone.puzzles) => Some(Role::Puzzle),
            [_] => Some(Role::Solution),
            _ => None,
        };
        let predictions = roles.column(Slot::Prediction);
        Ok(Decision {
            spelling,
            roles: BySlot::from_fn(|slot| role_column(slot, columns, &roles, spelling, request)),
            id: roles.id.map(field_of),
            value_columns: roles.value_columns.iter().map(|&it| Some(columns[it?].fields.clone())).collect(),
            join,
            stop_reasons: predictions.map(|column| stop_reasons(&columns[column], columns)).unwrap_or_default(),
            others: OtherColumns::new(sample, columns, &roles, request),
            lone,
            look_like_puzzles: roles.look_like_puzzles,
            column_names: columns.iter().map(Profile::report_name).collect(),
            exported: ExportedColumns::new(sample, columns, &roles, request),
        })
    }
}

fn role_column(
    slot: Slot,
    columns: &[Profile],
    roles: &Roles,
    spelling: Spelling,
    request: Request<'_>,
) -> Option<RoleColumn> {
    let given = roles.given[slot]?;
    let column = &columns[given.column];
    // Only a puzzle has blanks, so in a solution an `x` is a bad character.
    let blank = if slot == Slot::Puzzle { column.rare_blank() } else { None };
    Some(RoleColumn {
        name: column.name.clone(),
        fields: column.fields.clone(),
        spelling: Spelling { blank, ..spelling },
        is_prose: column.is_read_as_prose(request),
        sample_key: request.choice(slot).and_then(|choice| column.name.key_in(choice)).map(str::to_owned),
        rule: given.rule,
        must_solve_puzzles: slot == Slot::Solution && roles.is_label_guessed,
    })
}
