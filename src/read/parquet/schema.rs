//! Makes named fields of Parquet's leaves: the columns that hold values, at the ends of the schema's tree.

use std::ops::Range;

use parquet::basic::{ConvertedType, LogicalType, Repetition, Type as Physical};
use parquet::schema::types::{ColumnDescriptor, SchemaDescriptor, Type};

use super::declared::declared_type;
use super::levels::StructPlace;
use crate::array::{Element, ValueKind};
use crate::datum::ScalarType;
use crate::detect::Request;
use crate::detect::columns::Name;
use crate::error::Error;
use crate::read::array::Field;

/// One step from the root towards a leaf.
#[derive(Clone, PartialEq, Eq)]
pub enum Step {
    /// Into a struct's field. The struct is null where the definition level is below `struct_level`.
    Field { name: String, struct_level: i16 },
    /// Into a list, whose items have at least this definition level.
    List { item_level: i16 },
}

pub struct Leaf {
    /// They leave out the groups that only wrap a list's items.
    pub steps: Vec<Step>,
    /// `None` for strings.
    pub element: Option<Element>,
    pub declared: Option<ScalarType>,
    /// It lies in a list of structs that is read whole, and not as a list for each of their fields.
    pub keeps_structs: bool,
    /// Why it is not read, though it can be copied.
    pub unread: Option<Error>,
}

pub fn leaves(schema: &SchemaDescriptor) -> Vec<Leaf> {
    let mut paths = Vec::new();
    walk(schema.root_schema(), false, 0, &[], &mut paths);
    let leaf = |steps, column: &ColumnDescriptor| Leaf {
        steps,
        element: element(column),
        declared: declared_type(column),
        keeps_structs: false,
        unread: None,
    };
    paths.into_iter().zip(schema.columns()).map(|(steps, column)| leaf(steps, column)).collect()
}

/// An export copies `moves: [{row, column}]` as it is. A list that is named for a role is read as in a check.
pub fn keep_structs_in_lists(leaves: &mut [Leaf]) {
    for leaf in leaves {
        let (outer, inner) = leaf.steps.split_at(leaf.outer_steps().len());
        leaf.keeps_structs =
            inner.iter().any(|step| matches!(step, Step::Field { .. })) && name_of(outer).role().is_none();
    }
}

/// Adds to `paths` the steps to each leaf under `group`. `steps` and the definition `level` lead to
/// the group, and `is_in_list` says that it is the repeated group of a list.
fn walk(group: &Type, is_in_list: bool, level: i16, steps: &[Step], paths: &mut Vec<Vec<Step>>) {
    let annotation = group.get_basic_info().converted_type();
    // A list is stored as `name.list.element`, and only the first of those names means anything.
    let may_be_wrapper = is_in_list || matches!(annotation, ConvertedType::LIST | ConvertedType::MAP);
    let is_wrapper = may_be_wrapper && !steps.is_empty() && group.get_fields().len() == 1;
    for child in group.get_fields() {
        let info = child.get_basic_info();
        let repetition = if info.has_repetition() { info.repetition() } else { Repetition::REQUIRED };
        let is_repeated = repetition == Repetition::REPEATED;
        let mut steps = steps.to_vec();
        if !is_wrapper {
            steps.push(Step::Field { name: child.name().to_owned(), struct_level: level });
        }
        let level = level + i16::from(repetition != Repetition::REQUIRED);
        if is_repeated {
            steps.push(Step::List { item_level: level });
        }
        if child.is_group() {
            walk(child, is_repeated && annotation == ConvertedType::LIST, level, &steps, paths);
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
        (_, ConvertedType::DECIMAL, _) => decimal(if column.type_precision() <= 38 { 16 } else { 32 }),
        (_, _, Some(LogicalType::Uuid)) => Element::Uuid,
        (_, _, Some(LogicalType::Float16)) => Element::F16,
        _ => return None,
    })
}

/// Each field, with the numbers of its leaves. It has one leaf, unless it is a list of chat
/// messages or of replies, which is read whole.
pub fn fields(schema: &SchemaDescriptor, leaves: &[Leaf], request: Request<'_>) -> Vec<(Field, Range<usize>)> {
    let mut fields = Vec::new();
    let mut numbers = 0..0;
    for siblings in leaves.chunk_by(|one, other| one.outer_steps() == other.outer_steps()) {
        numbers = numbers.end..numbers.end + siblings.len();
        if is_chat(siblings) || siblings[0].keeps_structs || (request.scoring.is_some() && is_list_of_replies(siblings))
        {
            fields.push((
                Field { name: name_of(siblings[0].outer_steps()), holds: ValueKind::Anything },
                numbers.clone(),
            ));
            continue;
        }
        for (number, leaf) in numbers.clone().zip(siblings) {
            let is_list = leaf.item_levels().next().is_some();
            let holds = leaf.element.map_or(ValueKind::Anything, |element| ValueKind::of(element, is_list));
            fields.push((Field { name: name_of_leaf(schema, number, leaf, request), holds }, number..number + 1));
        }
    }
    fields
}

/// Whether the leaves of one list's structs are those of chat messages, such as `role` and `content`.
fn is_chat(siblings: &[Leaf]) -> bool {
    has_field(siblings, &["role", "from"]) && has_field(siblings, &["content", "value"])
}

/// Whether they are those of an API's choices or of a message's blocks. Their other leaves say which text is
/// reasoning, and which was cut off.
fn is_list_of_replies(siblings: &[Leaf]) -> bool {
    siblings.len() > 1 && has_field(siblings, &["message", "content", "text"])
}

fn has_field(siblings: &[Leaf], names: &[&str]) -> bool {
    siblings.iter().any(|leaf| {
        let in_list = leaf.steps.get(leaf.outer_steps().len());
        matches!(in_list, Some(Step::Field { name, .. }) if names.contains(&name.as_str()))
    })
}

fn name_of_leaf(schema: &SchemaDescriptor, number: usize, leaf: &Leaf, request: Request<'_>) -> Name {
    let path = name_of(&leaf.steps);
    // The user may choose it by its whole path, with or without the groups that wrap a list's items.
    let mut spellings = path.text.clone().into_iter().chain([schema.column(number).path().string()]);
    let chosen = spellings.find(|spelling| request.chosen_names().any(|name| name.eq_ignore_ascii_case(spelling)));
    let keys = path.keys.clone();
    let mut name = if has_siblings(schema, number) { path } else { name_of_only_leaf(name_of(&leaf.steps[..1]), path) };
    name.keys = keys;
    if chosen.is_some() {
        name.text = chosen;
    }
    name
}

/// A struct with one leaf goes by its own name, as `solution` does for `solution.grid`. If that name
/// says nothing, the meaning comes from the path, as for `b.solution`. `meta.finish_reason` keeps its path.
fn name_of_only_leaf(root: Name, path: Name) -> Name {
    if path.is_beside_answer() {
        return path;
    }
    let path_says_nothing = path.meaning.is_none() && path.likely.is_none() && !path.is_scored;
    if root.meaning.is_some() || path_says_nothing { root } else { Name { text: root.text, ..path } }
}

/// Whether another leaf lies under the same outermost column. Such leaves follow each other.
fn has_siblings(schema: &SchemaDescriptor, leaf: usize) -> bool {
    let has_same_root = |other: usize| schema.get_column_root_idx(other) == schema.get_column_root_idx(leaf);
    (leaf > 0 && has_same_root(leaf - 1)) || (leaf + 1 < schema.num_columns() && has_same_root(leaf + 1))
}

fn name_of(steps: &[Step]) -> Name {
    let names = steps.iter().filter_map(|step| if let Step::Field { name, .. } = step { Some(name) } else { None });
    Name::of_path(&names.collect::<Vec<_>>())
}

impl Leaf {
    /// The steps up to and into its outermost list, or all of them if it is in no list.
    pub fn outer_steps(&self) -> &[Step] {
        self.steps.split_inclusive(|step| matches!(step, Step::List { .. })).next().unwrap_or_default()
    }

    /// The structs that it lies in and that are read whole.
    pub fn kept_structs(&self) -> Vec<StructPlace> {
        let (mut places, mut depth, mut item_level) = (Vec::new(), 0, 0);
        for step in &self.steps {
            match *step {
                Step::List { item_level: level } => (depth, item_level) = (depth + 1, level),
                Step::Field { struct_level, .. } if self.keeps_structs && depth > 0 => {
                    places.push(StructPlace { depth, item_level, level: struct_level });
                }
                Step::Field { .. } => {}
            }
        }
        places
    }

    /// The least definition level of an item in each of its lists, from the outermost one in.
    pub fn item_levels(&self) -> impl Iterator<Item = i16> {
        self.steps.iter().filter_map(|step| if let Step::List { item_level } = step { Some(*item_level) } else { None })
    }
}
