//! The columns of an input as an export sees them, and the fields that must be copied for those that it wants.
//!
//! Detection takes an object apart, into `meta.level` and `meta.seed`. An export puts it together
//! again, unless the puzzle or the solution is in it.

use std::ops::Range;

use super::columns::{Name, Profile};
use super::roles::Roles;
use super::{Request, Sample};
use crate::datum::DataType;
use crate::grid::Role;
use crate::grid::tokens::trim;
use crate::options::{Column, Exported};
use crate::text::is_among;

impl<'a> Request<'a> {
    /// What an export wants of this input. It wants nothing of a reference or a partner.
    pub fn exported(&self) -> Option<&'a Exported> {
        if self.is_main() { self.options.exported.as_ref() } else { None }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ExportedColumns {
    /// Every column in order, if all are wanted.
    pub all: Vec<InputColumn>,
    /// For each name that is wanted, the columns that have it.
    pub named: Vec<Vec<InputColumn>>,
    /// What is copied from each record.
    pub copies: Vec<CopiedColumn>,
    /// The table has spaces around its separators, as in `1 | 0043… | easy`, which are no part of the values.
    pub is_padded: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct InputColumn {
    pub name: String,
    /// What reports call it, or the object that they take apart.
    pub report_name: String,
    pub source: ColumnSource,
    /// `Unknown` unless the format declares it.
    pub data_type: DataType,
    pub holds: Holds,
}

/// What a column's values have to do with the record's grids.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Holds {
    /// Bare grids.
    Grids,
    /// A value for each cell that is no digit, as a mask has.
    Cells,
    /// Forms up to symmetry, which are the same for every copy of a grid.
    Forms,
    Other,
}

/// Where a batch has a column's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ColumnSource {
    Role(Role),
    Id,
    /// By its place in [`ExportedColumns::copies`].
    Copy(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CopiedColumn {
    pub name: String,
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    Field(usize),
    /// Bare grids with no role, in one field or in one for each cell.
    Grids(Range<usize>),
    Object(Vec<(String, Content)>),
}

/// One of detection's columns, or one field of a column that only looks like a grid's cells.
#[derive(Clone, Copy)]
struct Leaf<'a> {
    name: &'a Name,
    field: usize,
    profile: &'a Profile,
    role: Option<Role>,
    is_id: bool,
}

impl Leaf<'_> {
    fn is_inside_object(&self) -> bool {
        self.name.keys.len() > 1
    }

    fn is_in_column_of(&self, other: &Leaf<'_>) -> bool {
        self.name.keys.first() == other.name.keys.first() && (self.is_inside_object() || other.is_inside_object())
    }

    fn export_name(&self) -> String {
        let has_field_for_each_cell = self.profile.fields.len() > 1;
        match (self.role, &self.name.keys[..], &self.name.text) {
            (Some(role), ..) if has_field_for_each_cell => role.to_string(),
            (_, [own], _) => own.clone(),
            (_, _, Some(text)) => text.clone(),
            (Some(role), ..) => role.to_string(),
            _ if self.is_id => "id".to_owned(),
            _ => format!("column{}", self.field + 1),
        }
    }
}

struct Builder<'a> {
    sample: &'a Sample,
    roles: &'a Roles,
    request: Request<'a>,
    wanted: &'a Exported,
    leaves: Vec<Leaf<'a>>,
    columns: ExportedColumns,
}

impl ExportedColumns {
    pub(super) fn new(sample: &Sample, profiles: &[Profile], roles: &Roles, request: Request<'_>) -> Option<Self> {
        let wanted = request.exported()?;
        let mut leaves = Vec::new();
        for (index, profile) in profiles.iter().enumerate() {
            let role = Role::BOTH.into_iter().find(|&role| roles.column(role) == Some(index));
            let is_one_value = role.is_some() || profile.holds_grids();
            let fields = profile.fields.clone().take(if is_one_value { 1 } else { usize::MAX });
            let is_id = roles.id == Some(index);
            leaves.extend(fields.map(|field| Leaf { name: &sample.names[field], field, profile, role, is_id }));
        }
        let is_padded = leaves.iter().any(|leaf| {
            let value = (0..sample.len()).find_map(|record| sample.field(record, leaf.field));
            let is_bare_role = leaf.role.is_some() && !leaf.profile.is_read_as_prose(request);
            is_bare_role && value.is_some_and(|value| trim(value.text).len() < value.text.len())
        });
        let columns = ExportedColumns { is_padded, ..ExportedColumns::default() };
        let mut builder = Builder { sample, roles, request, wanted, leaves, columns };
        if wanted.wants_all {
            builder.columns.all = builder.outermost().iter().map(|leaves| builder.column(leaves)).collect();
        }
        builder.columns.named = wanted.names.iter().map(|name| builder.named(name)).collect();
        Some(builder.columns)
    }
}

impl<'a> Builder<'a> {
    /// The leaves of each column that `*` stands for.
    fn outermost(&self) -> Vec<Vec<Leaf<'a>>> {
        let mut columns: Vec<Vec<Leaf<'a>>> = Vec::new();
        for &leaf in &self.leaves {
            let takes = |column: &&mut Vec<Leaf<'a>>| column[0].is_in_column_of(&leaf);
            match columns.iter_mut().rev().find(takes) {
                Some(column) => column.push(leaf),
                None => columns.push(vec![leaf]),
            }
        }
        let take_apart = |column: Vec<Leaf<'a>>| {
            if column.len() == 1 || !column.iter().any(|leaf| self.bare_role(leaf).is_some()) {
                return vec![column];
            }
            // JSON has a field for the object itself, which only its values of other types fill.
            let is_filled =
                |leaf: &Leaf<'a>| (0..self.sample.len()).any(|it| self.sample.field(it, leaf.field).is_some());
            column.into_iter().filter(|it| it.is_inside_object() || is_filled(it)).map(|leaf| vec![leaf]).collect()
        };
        columns.into_iter().flat_map(take_apart).collect()
    }

    fn bare_role(&self, leaf: &Leaf<'_>) -> Option<Role> {
        if leaf.profile.is_read_as_prose(self.request) { None } else { leaf.role }
    }

    /// The roles outrank columns of their names. Letter case matters only where it tells two columns apart.
    fn named(&mut self, name: &str) -> Vec<InputColumn> {
        if let Some(&id) = self.leaves.iter().find(|leaf| leaf.is_id && name == "id") {
            return vec![InputColumn { name: name.to_owned(), ..self.column(&self.whole(id)) }];
        }
        let has_role = |role: Role| self.request.supplied[role] || self.roles.column(role).is_some();
        if let Some(role) = Role::BOTH.into_iter().find(|&role| role.name() == name && has_role(role)) {
            return vec![InputColumn::of_role(role)];
        }
        for is_same in [str::eq, str::eq_ignore_ascii_case] {
            let is_leaf = |leaf: &&Leaf<'a>| is_same(&leaf.export_name(), name);
            let found: Vec<Vec<Leaf<'a>>> = self.leaves.iter().filter(is_leaf).map(|&it| self.whole(it)).collect();
            let is_object = |leaf: &&Leaf<'a>| leaf.is_inside_object() && is_same(&leaf.name.keys[0], name);
            let members: Vec<Leaf<'a>> = self.leaves.iter().filter(is_object).copied().collect();
            if found.is_empty() && !members.is_empty() {
                return vec![self.object(&members)];
            }
            if !found.is_empty() {
                return found.iter().map(|leaves| self.column_or_leaf(leaves, name)).collect();
            }
        }
        let position = Column::from(name).position;
        let at_position = self.leaves.iter().find(|leaf| Some(leaf.field + 1) == position).copied();
        at_position.map(|leaf| self.column_or_leaf(&self.whole(leaf), name)).into_iter().collect()
    }

    /// `leaf`, and its members if it is a JSON object.
    fn whole(&self, leaf: Leaf<'a>) -> Vec<Leaf<'a>> {
        let is_member = |it: &&Leaf<'a>| !leaf.is_inside_object() && it.is_inside_object() && it.is_in_column_of(&leaf);
        [leaf].into_iter().chain(self.leaves.iter().filter(is_member).copied()).collect()
    }

    /// `meta.level` is that one value. `meta` is an object, even if Parquet's reader calls its only field so.
    fn column_or_leaf(&mut self, leaves: &[Leaf<'a>], name: &str) -> InputColumn {
        match leaves {
            [leaf] if leaf.is_inside_object() && !leaf.name.keys[0].eq_ignore_ascii_case(name) => self.leaf(leaf),
            _ => self.column(leaves),
        }
    }

    fn column(&mut self, leaves: &[Leaf<'a>]) -> InputColumn {
        let is_taken_apart = |leaf: &Leaf<'a>| {
            self.leaves.iter().any(|other| other.is_in_column_of(leaf) && self.bare_role(other).is_some())
        };
        match leaves {
            [leaf] if !leaf.is_inside_object() || is_taken_apart(leaf) => self.leaf(leaf),
            _ => self.object(leaves),
        }
    }

    fn leaf(&mut self, leaf: &Leaf<'a>) -> InputColumn {
        let (name, profile) = (leaf.export_name(), leaf.profile);
        if let Some(role) = self.bare_role(leaf) {
            return InputColumn { name, ..InputColumn::of_role(role) };
        }
        let holds_grids = profile.holds_grids() && (profile.holds_only_bare_grids() || profile.fields.len() > 1);
        // A batch has the id as text anyway. Without a copy of it, a line can be read by its template.
        let is_text_enough = !self.wanted.has_types && self.sample.types.is_empty() && !self.columns.is_padded;
        let source = if holds_grids {
            self.copy(&name, Content::Grids(profile.fields.clone()))
        } else if leaf.is_id && is_text_enough {
            ColumnSource::Id
        } else {
            self.copy(&name, Content::Field(leaf.field))
        };
        let data_type = if holds_grids { DataType::TEXT } else { self.type_of(leaf) };
        let holds = if holds_grids { Holds::Grids } else { self.holds_beside_grids(leaf) };
        InputColumn { name, report_name: profile.report_name(), source, data_type, holds }
    }

    fn object(&mut self, leaves: &[Leaf<'a>]) -> InputColumn {
        let name = leaves[0].name.keys[0].clone();
        let (content, data_type) = match leaves.iter().find(|leaf| !leaf.is_inside_object()) {
            // JSON has the whole object as it was written.
            Some(whole) => (Content::Field(whole.field), DataType::Unknown),
            None => self.members(leaves, 1),
        };
        let holds = if leaves.iter().any(|leaf| self.holds_beside_grids(leaf) == Holds::Cells) {
            Holds::Cells
        } else {
            Holds::Other
        };
        InputColumn { report_name: name.clone(), source: self.copy(&name, content), name, data_type, holds }
    }

    /// What `leaves` make up from their key number `depth` on.
    fn members(&self, leaves: &[Leaf<'a>], depth: usize) -> (Content, DataType) {
        if leaves[0].name.keys.len() <= depth {
            return (Content::Field(leaves[0].field), self.type_of(&leaves[0]));
        }
        let (mut contents, mut types) = (Vec::new(), Vec::new());
        for member in leaves.chunk_by(|one, other| one.name.keys.get(depth) == other.name.keys.get(depth)) {
            let key = member[0].name.keys.get(depth).cloned().unwrap_or_default();
            let (content, data_type) = self.members(member, depth + 1);
            contents.push((key.clone(), content));
            types.push((key, data_type));
        }
        (Content::Object(contents), DataType::Struct(types))
    }

    /// `mask` with a flag in it is about the whole record, and not about its cells.
    fn holds_beside_grids(&self, Leaf { profile, field, .. }: &Leaf<'_>) -> Holds {
        if profile.name.is_of_forms() {
            return Holds::Forms;
        }
        let has_many_values = !profile.holds_only_short_values() || profile.fields.len() > 1;
        if (profile.name.says_no_grids && has_many_values) || self.has_values_for_each_cell(*field) {
            return Holds::Cells;
        }
        Holds::Other
    }

    /// `loss_mask` has a value for each cell, and one-hot labels have one for each digit of each cell.
    fn has_values_for_each_cell(&self, field: usize) -> bool {
        let in_text =
            || count_flags(trim((0..self.sample.len()).find_map(|record| self.sample.field(record, field))?.text));
        let Some(count) = self.sample.numbers_in_first_row.get(field).copied().flatten().or_else(in_text) else {
            return false;
        };
        let shape = self.request.spelling().shape;
        // Beside the digits there may be a class for the blank.
        [1, shape.side(), shape.side() + 1].iter().any(|classes| count == classes * shape.cells())
    }

    fn type_of(&self, leaf: &Leaf<'a>) -> DataType {
        self.sample.types.get(leaf.field).cloned().unwrap_or_default()
    }

    fn copy(&mut self, name: &str, content: Content) -> ColumnSource {
        self.columns.copies.push(CopiedColumn { name: name.to_owned(), content });
        ColumnSource::Copy(self.columns.copies.len() - 1)
    }
}

/// How many values `text` has, if it is `0110…` or a list of nothing but such flags.
fn count_flags(text: &[u8]) -> Option<usize> {
    let is_digit_flag = |byte: &u8| matches!(byte, b'0' | b'1');
    if text.iter().all(is_digit_flag) {
        return Some(text.len());
    }
    let items = text.strip_prefix(b"[")?.split(|byte| b"[], \r\n".contains(byte)).filter(|item| !item.is_empty());
    let is_flag = |item: &[u8]| is_among(item, &["0", "1", "0.", "1.", "0.0", "1.0", "true", "false"]);
    items.clone().all(is_flag).then(|| items.count())
}

impl InputColumn {
    pub fn of_role(role: Role) -> InputColumn {
        InputColumn {
            name: role.to_string(),
            report_name: role.to_string(),
            source: ColumnSource::Role(role),
            data_type: DataType::TEXT,
            holds: Holds::Grids,
        }
    }
}
