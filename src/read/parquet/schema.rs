//! Makes fields of Parquet's leaves, and names them.

use std::ops::Range;

use parquet::basic::{ConvertedType, LogicalType, Repetition, Type as Physical};
use parquet::schema::types::{ColumnDescriptor, SchemaDescriptor, Type};

use crate::array::{Element, Holds};
use crate::detect::Request;
use crate::detect::columns::Name;
use crate::read::array::Field;

/// One step from the root towards a leaf.
#[derive(Clone, PartialEq, Eq)]
pub enum Step {
    Field(String),
    /// Into a list, whose items have at least this definition level.
    List(i16),
}

pub struct Leaf {
    /// They leave out the groups that only wrap a list's items.
    pub steps: Vec<Step>,
    /// `None` for strings.
    pub element: Option<Element>,
}

pub fn leaves(schema: &SchemaDescriptor) -> Vec<Leaf> {
    let mut paths = Vec::new();
    walk(schema.root_schema(), false, 0, &[], &mut paths);
    paths.into_iter().zip(schema.columns()).map(|(steps, column)| Leaf { steps, element: element(column) }).collect()
}

/// `is_in_list` says that `group` is the repeated one of a list.
fn walk(group: &Type, is_in_list: bool, level: i16, steps: &[Step], paths: &mut Vec<Vec<Step>>) {
    let kind = group.get_basic_info().converted_type();
    let is_wrapper = is_in_list || matches!(kind, ConvertedType::LIST | ConvertedType::MAP);
    for child in group.get_fields() {
        let (info, mut steps) = (child.get_basic_info(), steps.to_vec());
        let repetition = if info.has_repetition() { info.repetition() } else { Repetition::REQUIRED };
        let (level, is_repeated) =
            (level + i16::from(repetition != Repetition::REQUIRED), repetition == Repetition::REPEATED);
        let is_named = steps.is_empty() || !is_wrapper || group.get_fields().len() > 1;
        steps.extend(is_named.then(|| Step::Field(child.name().to_owned())));
        steps.extend(is_repeated.then_some(Step::List(level)));
        if child.is_group() {
            walk(child, is_repeated && kind == ConvertedType::LIST, level, &steps, paths);
        } else {
            paths.push(steps);
        }
    }
}

fn element(column: &ColumnDescriptor) -> Option<Element> {
    let decimal = |size| Element::Decimal { size, scale: column.type_scale().try_into().unwrap_or(u8::MAX) };
    Some(match (column.physical_type(), column.converted_type(), column.logical_type_ref()) {
        (Physical::BOOLEAN, ..) => Element::Bool,
        (Physical::INT32, ConvertedType::DECIMAL, _) => decimal(4),
        (Physical::INT64, ConvertedType::DECIMAL, _) => decimal(8),
        (Physical::INT32, ConvertedType::UINT_32, _) => Element::U32,
        (Physical::INT64, ConvertedType::UINT_64, _) => Element::U64,
        (Physical::INT32, ..) => Element::I32,
        (Physical::INT64, ..) => Element::I64,
        (Physical::FLOAT, ..) => Element::F32,
        (Physical::DOUBLE, ..) => Element::F64,
        (Physical::INT96, ..) | (_, ConvertedType::INTERVAL, _) => Element::Opaque(12),
        (_, ConvertedType::DECIMAL, _) if column.type_precision() <= 38 => decimal(16),
        (_, _, Some(LogicalType::Uuid)) => Element::Opaque(16),
        (_, _, Some(LogicalType::Float16)) => Element::F16,
        _ => return None,
    })
}

/// Each field with its leaves. It has one, unless it is a list of chat messages, which is read whole.
pub fn fields(schema: &SchemaDescriptor, leaves: &[Leaf], request: Request<'_>) -> Vec<(Field, Range<usize>)> {
    let (mut fields, mut next) = (Vec::new(), 0);
    for siblings in leaves.chunk_by(|one, other| one.outer_steps() == other.outer_steps()) {
        let (outer, places) = (siblings[0].outer_steps(), next..next + siblings.len());
        let has = |names: [&str; 2]| {
            let is_named = |step: &Step| matches!(step, Step::Field(name) if names.contains(&name.as_str()));
            siblings.iter().any(|leaf| leaf.steps.get(outer.len()).is_some_and(is_named))
        };
        next = places.end;
        if has(["role", "from"]) && has(["content", "value"]) {
            fields.push((Field { name: name(outer), holds: Holds::Anything }, places));
            continue;
        }
        for (place, leaf) in places.zip(siblings) {
            let is_list = leaf.lists().next().is_some();
            let holds = leaf.element.map_or(Holds::Anything, |element| Holds::of(element, is_list));
            fields.push((Field { name: name_of_leaf(schema, place, leaf, request), holds }, place..place + 1));
        }
    }
    fields
}

/// A struct with one leaf goes by its own name, as `solution` does for `solution.grid`. A choice may
/// also give the whole path, with or without the groups that wrap a list's items.
fn name_of_leaf(schema: &SchemaDescriptor, place: usize, leaf: &Leaf, request: Request<'_>) -> Name {
    let (nested, root) = (name(&leaf.steps), name(&leaf.steps[..1]));
    let root_of = |place: usize| (place < schema.num_columns()).then(|| schema.get_column_root_idx(place));
    let has_siblings = [place.wrapping_sub(1), place + 1].map(root_of).contains(&root_of(place));
    let is_chosen = |path: &String| request.chosen_names().any(|chosen| chosen.eq_ignore_ascii_case(path));
    let chosen = nested.text.clone().into_iter().chain([schema.column(place).path().string()]).find(is_chosen);
    let name = match nested {
        nested if has_siblings => nested,
        Name { meaning: None, likely: None, is_scored: false, .. } => root,
        _ if root.meaning.is_some() => root,
        nested => Name { text: root.text, ..nested },
    };
    Name { text: chosen.or(name.text), ..name }
}

fn name(steps: &[Step]) -> Name {
    let names = steps.iter().filter_map(|step| if let Step::Field(name) = step { Some(name.clone()) } else { None });
    Name::of_path(&names.collect::<Vec<_>>())
}

impl Leaf {
    /// The steps up to and into its outermost list.
    pub fn outer_steps(&self) -> &[Step] {
        self.steps.split_inclusive(|step| matches!(step, Step::List(_))).next().unwrap_or_default()
    }

    /// The least definition level of an item in each of its lists, from the outermost one in.
    pub fn lists(&self) -> impl Iterator<Item = i16> {
        self.steps.iter().filter_map(|step| if let Step::List(level) = step { Some(*level) } else { None })
    }
}
