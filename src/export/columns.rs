//! The columns that the user asks for, and where one input has them.

use std::str::FromStr;

use super::context::{Context, OutsideColumn};
use super::source::Source;
use crate::datum::{DataType, ScalarType};
use crate::detect::{ColumnSource, Holds, InputColumn, list};
use crate::error::{Error, ErrorCode};
use crate::finding::InputFormat;
use crate::grid::Role;
use crate::options::{Exported, Options};
use crate::property::{Property, ValueType};
use crate::records::Layout;
use crate::setting::Setting;
use crate::text::quoted;

/// The columns of an export. It parses from a list such as `id,quizzes=puzzle,@rating,note?`.
///
/// An item is `id`, `puzzle` or `solution` for the column with that role; another column's name, with a `?` after it if
/// an input may lack it; a property; or `*` for all of the input's own columns. `name=` before an item renames it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ColumnList(Vec<Item>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Item {
    All,
    Named { new_name: Option<String>, name: String, is_optional: bool },
    Property { new_name: Option<String>, property: Property },
}

impl Default for ColumnList {
    fn default() -> ColumnList {
        ColumnList(vec![Item::All])
    }
}

impl FromStr for ColumnList {
    type Err = Error;

    fn from_str(text: &str) -> Result<ColumnList, Error> {
        text.split(',').map(parse_item).collect::<Result<_, _>>().map(ColumnList)
    }
}

fn parse_item(text: &str) -> Result<Item, Error> {
    let (new_name, name) = match text.split_once('=') {
        Some((new_name, name)) => (Some(new_name.trim().to_owned()), name.trim()),
        None => (None, text.trim()),
    };
    if name.is_empty() || new_name.as_deref() == Some("") || (name == "*" && new_name.is_some()) {
        return Err(Error::new(
            ErrorCode::Usage,
            "give a list of columns, such as id,quizzes=puzzle,@solution or *,@rating",
        ));
    }
    if name == "*" {
        return Ok(Item::All);
    }
    if name.starts_with('@') {
        return Ok(Item::Property { new_name, property: name.parse()? });
    }
    Ok(Item::Named {
        new_name,
        name: name.strip_suffix('?').unwrap_or(name).to_owned(),
        is_optional: name.ends_with('?'),
    })
}

/// One column of the output, as one input fills it.
pub(super) struct Filled {
    pub name: String,
    /// What reports call the input's column.
    pub report_name: Option<String>,
    pub source: Source,
    pub holds: Holds,
    pub data_type: DataType,
    /// Only its values show its type.
    pub is_inferred: bool,
}

impl Filled {
    fn of_input(column: &InputColumn, new_name: Option<&String>, layout: &Layout) -> Filled {
        let (data_type, is_inferred) = match layout.dialect.format() {
            _ if column.holds == Holds::Grids => (DataType::TEXT, false),
            InputFormat::Json | InputFormat::Jsonl => (DataType::Unknown, true),
            format if format.has_lines() => (DataType::TEXT, false),
            _ => (column.data_type.clone(), false),
        };
        let (name, report_name) = (new_name.unwrap_or(&column.name).clone(), Some(column.report_name.clone()));
        Filled { name, report_name, source: Source::Input(column.source), holds: column.holds, data_type, is_inferred }
    }

    fn of_property(property: Property, new_name: Option<&String>) -> Filled {
        let (scalar, holds) = match property.value_type() {
            ValueType::Text => (ScalarType::Text, Holds::Other),
            ValueType::Integer => (ScalarType::INT64, Holds::Other),
            ValueType::Decimal => (ScalarType::Float64, Holds::Other),
            ValueType::Grid => (ScalarType::Text, Holds::Grids),
        };
        let name = new_name.map_or(property.name(), String::as_str);
        Filled {
            source: Source::Property(property),
            holds,
            data_type: DataType::Scalar(scalar),
            ..Filled::absent(name)
        }
    }

    fn of_outside(column: &OutsideColumn, new_name: Option<&String>) -> Filled {
        let absent = Filled::absent(new_name.unwrap_or(&column.name));
        Filled { source: column.source.clone(), data_type: DataType::Scalar(column.scalar_type), ..absent }
    }

    fn absent(name: &str) -> Filled {
        let (name, data_type) = (name.to_owned(), DataType::Unknown);
        Filled {
            name,
            report_name: None,
            source: Source::Constant(None),
            holds: Holds::Other,
            data_type,
            is_inferred: false,
        }
    }

    /// Whether a copy of the record has this grid moved by its symmetry.
    pub fn moves(&self) -> bool {
        matches!(self.source, Source::Input(ColumnSource::Role(_)) | Source::Property(Property::Solution))
    }
}

impl ColumnList {
    pub(super) fn has_all(&self) -> bool {
        self.0.contains(&Item::All)
    }

    /// What the check must read and work out for these columns.
    pub(crate) fn wants(&self, has_types: bool) -> Exported {
        let mut wants = Exported { wants_all: self.has_all(), has_types, ..Exported::default() };
        for item in &self.0 {
            match item {
                Item::All => {}
                Item::Property { property, .. } => wants.properties.push(*property),
                Item::Named { name, is_optional, .. } => {
                    wants.names.push(name.clone());
                    wants.optional.extend(is_optional.then(|| name.clone()));
                }
            }
        }
        wants
    }

    /// The columns as the input `file` fills them.
    pub(super) fn fill(
        &self,
        file: &str,
        layout: &Layout,
        context: &Context,
        options: &Options,
    ) -> Result<Vec<Filled>, Error> {
        let refuse = |message: String| Err(Error::new(ErrorCode::Usage, message));
        let setting = options.word(Setting::Columns);
        let outside = context.outside_columns(file, layout);
        let (mut columns, mut named) = (Vec::new(), layout.exported.named.iter());
        for item in &self.0 {
            match item {
                Item::All => columns.extend(self.all_of(layout, &outside, context)),
                Item::Property { new_name, property } => {
                    property.verify(layout.shape, context.is_paired || layout.has(Role::Puzzle))?;
                    columns.push(Filled::of_property(*property, new_name.as_ref()));
                }
                Item::Named { new_name, name, is_optional } => match named.next().map_or(&[][..], Vec::as_slice) {
                    [column] => columns.push(Filled::of_input(column, new_name.as_ref(), layout)),
                    [] => match outside.iter().rfind(|column| column.name == *name) {
                        Some(column) => columns.push(Filled::of_outside(column, new_name.as_ref())),
                        None if *is_optional => columns.push(Filled::absent(new_name.as_ref().unwrap_or(name))),
                        None => {
                            return refuse(format!(
                                "{setting} asks for {}, {}",
                                quoted(name),
                                lack_of(name, layout, context)
                            ));
                        }
                    },
                    _ => {
                        let advice = "choose one by its position, such as '#3'";
                        return refuse(format!(
                            "{setting} asks for {}, and several columns have that name; {advice}",
                            quoted(name)
                        ));
                    }
                },
            }
        }
        for (index, column) in columns.iter().enumerate() {
            if columns[..index].iter().any(|earlier| earlier.name == column.name) {
                let advice = format!("list the columns with {setting}, and rename or leave out one of the two");
                return refuse(format!("two columns would be named {}; {advice}", quoted(&column.name)));
            }
        }
        Ok(columns)
    }

    /// What `*` stands for. A column that is listed with a `?` stands there alone, so that it has one place in all inputs.
    fn all_of(&self, layout: &Layout, outside: &[OutsideColumn], context: &Context) -> Vec<Filled> {
        let mut all: Vec<Filled> = layout.exported.all.iter().map(|it| Filled::of_input(it, None, layout)).collect();
        if context.is_paired {
            let solutions = all.iter().position(|it| it.source == Source::Input(ColumnSource::Role(Role::Solution)));
            all.insert(solutions.unwrap_or(0), Filled::of_input(&InputColumn::of_role(Role::Puzzle), None, layout));
        }
        all.extend(outside.iter().filter(|column| column.is_own).map(|column| Filled::of_outside(column, None)));
        let is_optional =
            |item: &Item, own: &str| matches!(item, Item::Named { name, is_optional: true, .. } if name == own);
        all.retain(|column| !self.0.iter().any(|item| is_optional(item, &column.name)));
        all
    }
}

/// The rest of a message about a column that the input lacks.
fn lack_of(name: &str, layout: &Layout, context: &Context) -> String {
    match name {
        "solution" => "and these records have none; @solution works it out".to_owned(),
        "puzzle" => "and these records have none".to_owned(),
        _ => {
            let names: Vec<String> = layout.column_names.iter().map(quoted).collect();
            let property = Property::named(&format!("@{name}")).map(|it| format!("; the property is {it}"));
            let partner = if context.is_paired { "; the paired file gives only its puzzles" } else { "" };
            format!("and this input has only {}{partner}{}", list(&names), property.unwrap_or_default())
        }
    }
}
