//! Learns the shape and the keys of JSON records from a sample.

use super::keys::{JsonRecord, Key, Places};
use crate::detect::columns::Name;
use crate::detect::grids::search;
use crate::detect::layout::json::RecordShape;
use crate::detect::{Refusal, Request, Sample};
use crate::error::{Error, ErrorCode};
use crate::grid::Value;
use crate::json::Json;
use crate::json::framing::corrupt;
use crate::records::Fields;
use crate::text::{quoted, thousands};

/// Bounds the work on an object that maps thousands of ids to values. Later keys are still searched for grids.
const MOST_KEYS: usize = 1000;

#[derive(Clone)]
pub struct Schema {
    pub shape: RecordShape,
    pub keys: Vec<Key>,
    pub width: usize,
}

pub struct Learned {
    pub schema: Schema,
    pub sample: Sample,
    /// Why the sample may get no roles.
    pub obstacle: Option<Error>,
}

/// `records` has each one's line. `columns` are the names that a row's elements have.
pub fn learn(records: &[(u64, &[u8])], columns: &[Name], request: Request<'_>) -> Result<Learned, Refusal> {
    let spelling = request.spelling();
    let shape = if columns.is_empty() {
        RecordShape::of_most(records.iter().map(|&(_, text)| text), spelling)
    } else {
        RecordShape::Row
    };
    let (mut schema, mut names, mut places) =
        (Schema { shape, keys: Vec::new(), width: 0 }, Vec::new(), Places::default());
    let (mut sound, mut obstacle) = (Vec::new(), None);
    for &(line, text) in records.iter().filter(|(_, text)| text.first().is_some_and(|&first| shape.admits(first))) {
        if schema.find(text, &mut places) {
            sound.push((line, text));
            for extra in &places.extras {
                let path = places.path(extra, text);
                let name = if path.is_empty() {
                    columns.get(names.len()).cloned().unwrap_or_default()
                } else {
                    Name::of_path(&path)
                };
                let is_wanted = name.meaning.is_some() && name.depth == 0
                    || request.chosen_names().any(|chosen| name.text.as_deref() == Some(chosen));
                if names.len() >= MOST_KEYS && !is_wanted {
                    let message =
                        format!("the records have more than the limit of {} keys", thousands(MOST_KEYS as u64));
                    obstacle.get_or_insert(Error::new(ErrorCode::Limit, message).at_line(line));
                } else if !path.iter().any(|key| search(Value::text(key), spelling).is_some()) {
                    add_field(&mut schema.keys, &path, name, &mut names);
                }
            }
            schema.width = names.len();
        }
    }
    let Some(&(first_line, first)) = records.first() else { return Err(Refusal::NoRecords) };
    if sound.is_empty() {
        let error = Json::on_many_lines(first).value_end(0, 0).err();
        return Err(error.map_or(Refusal::NoGrids, |error| corrupt(error).at_line(first_line).into()));
    }
    let (mut sample, mut scratch) = (Sample::new(names), Vec::new());
    for (index, (line, text)) in sound.into_iter().enumerate() {
        sample.add_record(Some(line));
        schema.find(text, &mut places);
        let record = JsonRecord { text, fields: &places.fields };
        for field in 0..schema.width {
            if let Some(value) = record.value(field, spelling, &mut scratch) {
                sample.set(index, field, value);
            }
        }
    }
    if records.len() == 1 {
        obstacle = by_columns(&schema.keys).or(obstacle);
    }
    Ok(Learned { schema, sample, obstacle })
}

impl Schema {
    /// Whether `text` is one sound record.
    fn find(&self, text: &[u8], places: &mut Places) -> bool {
        places.find(Json::on_many_lines(text), 0, self.shape, &self.keys, self.width) == Ok(text.len())
    }
}

/// An outermost key is a column even if it only has objects, so that positions count as a reader would.
fn add_field(mut keys: &mut Vec<Key>, path: &[Vec<u8>], name: Name, names: &mut Vec<Name>) {
    if path.is_empty() {
        names.push(name);
        return;
    }
    for (depth, part) in path.iter().enumerate() {
        let index = keys.iter().position(|key| key.name == *part).unwrap_or_else(|| {
            keys.push(Key::new(part));
            keys.len() - 1
        });
        if keys[index].field.is_none() && (depth == 0 || depth + 1 == path.len()) {
            keys[index].field = Some(names.len());
            names.push(if depth == 0 { Name::of(part) } else { name.clone() });
        }
        keys = &mut keys[index].children;
    }
}

/// By default pandas writes `{"solution": {"0": …, "1": …}}`, which is one record with a key for each row.
fn by_columns(keys: &[Key]) -> Option<Error> {
    let is_index = |key: &Key| key.name.iter().all(u8::is_ascii_digit);
    let column = keys.iter().find(|key| key.children.len() > 1 && key.children.iter().all(is_index))?;
    let message = format!(
        "{} holds a whole column, with a key for each row; in pandas, write it with to_json(orient=\"records\")",
        quoted(&column.name)
    );
    Some(Error::new(ErrorCode::Unsupported, message))
}
