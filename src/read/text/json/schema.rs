//! Learns the shape and the keys of JSON records from a sample.

use std::ops::Range;

use super::keys::{JsonRecord, Key, Places};
use crate::detect::columns::{Meaning, Name};
use crate::detect::grids::{looks_like_grid, search};
use crate::detect::layout::json::RecordShape;
use crate::detect::{Refusal, Request, Sample};
use crate::error::{Error, ErrorCode};
use crate::grid::Value;
use crate::json::Json;
use crate::json::framing::{corrupt, key_and_value};
use crate::records::Fields;
use crate::text::thousands;

/// Bounds the work on an object that maps thousands of ids to values. Later keys are still searched for grids.
const MOST_KEYS: usize = 1000;

#[derive(Clone)]
pub struct Schema {
    pub shape: RecordShape,
    pub keys: Vec<Key>,
    /// How many fields a record's value has. The key of a keyed record comes after them, and then the shared fields.
    pub width: usize,
    pub is_keyed: bool,
    /// The records' own `id`. One that lacks it has its key there.
    id: Option<usize>,
    pub shared: Vec<Vec<u8>>,
}

/// What a document says about the records of one of its collections.
#[derive(Default)]
pub struct Surroundings {
    /// The names of a row's elements.
    pub columns: Vec<Name>,
    pub shared: Vec<SharedField>,
}

/// A field that stands above the records, and belongs to each of them.
pub struct SharedField {
    pub name: Name,
    pub value: Vec<u8>,
}

pub struct Learned {
    pub schema: Schema,
    pub sample: Sample,
    /// Why the sample may get no roles.
    pub obstacle: Option<Error>,
}

/// `records` has each one's line. If it `is_keyed`, each is a member of an object.
pub fn learn(
    records: &[(u64, &[u8])],
    is_keyed: bool,
    surroundings: &Surroundings,
    request: Request<'_>,
) -> Result<Learned, Refusal> {
    let Some(&(first_line, first)) = records.first() else { return Err(Refusal::NoRecords) };
    let spelling = request.spelling();
    let mut schema =
        Schema { shape: RecordShape::Row, keys: Vec::new(), width: 0, is_keyed, id: None, shared: Vec::new() };
    if surroundings.columns.is_empty() {
        schema.shape = RecordShape::of_most(records.iter().map(|&(_, text)| schema.value_of(text)), spelling);
    }
    let (mut names, mut places) = (Vec::new(), Places::default());
    let (mut sound, mut obstacle) = (Vec::new(), None);
    for &(line, text) in records {
        if schema.find(Json::on_many_lines(text), 0, &mut places) != Some(text.len()) {
            continue;
        }
        sound.push((line, text));
        if let Err(error) = schema.add_new_fields(text, &places, &surroundings.columns, &mut names, request) {
            obstacle.get_or_insert(error.at_line(line));
        }
    }
    if sound.is_empty() {
        let error = Json::on_many_lines(schema.value_of(first)).value_end(0, 0).err();
        return Err(error.map_or(Refusal::NoGrids, |error| corrupt(error).at_line(first_line).into()));
    }
    if let Some(exporting) = request.exported()
        && schema.shape == RecordShape::Object
    {
        schema.add_optional_fields(&exporting.optional, &mut names);
    }
    if is_keyed {
        schema.id = names.iter().position(|name| name.meaning == Some(Meaning::Id) && name.depth == 0);
        let is_grid = key_and_value(first).is_some_and(|(key, _)| looks_like_grid(Value::text(key), spelling));
        names.push(Name::of(if schema.id.is_some() || is_grid { b"(key)" } else { b"id" }));
    }
    for SharedField { name, value } in &surroundings.shared {
        let is_taken = names.iter().any(|own| own.text == name.text);
        let text = if is_taken { name.text.as_ref().map(|text| format!("../{text}")) } else { name.text.clone() };
        let keys = if is_taken { text.iter().cloned().collect() } else { name.keys.clone() };
        names.push(Name { text, keys, ..name.clone() });
        schema.shared.push(value.clone());
    }

    let (mut sample, mut scratch) = (Sample::new(names), Vec::new());
    for (index, (line, text)) in sound.into_iter().enumerate() {
        sample.add_record(Some(line));
        schema.find(Json::on_many_lines(text), 0, &mut places);
        let record = JsonRecord { text, fields: &places.fields, objects: &places.objects, shared: &schema.shared };
        for field in 0..sample.names.len() {
            if let Some(value) = record.value(field, spelling, &mut scratch) {
                sample.set(index, field, value);
            }
        }
    }
    Ok(Learned { schema, sample, obstacle })
}

impl Schema {
    /// Parses the record that starts at `at`, and returns its end if it is sound and like the others.
    #[inline]
    pub fn find(&self, json: Json<'_>, mut at: usize, places: &mut Places) -> Option<usize> {
        let mut key = at..at;
        if self.is_keyed {
            json.text.get(at)?;
            key.end = json.key_end(at).ok()?;
            at = json.value_after(key.end).ok()?;
        }
        json.text.get(at).filter(|&&first| self.shape.admits(first))?;
        let end = places.find(json, at, self.shape, &self.keys, self.width).ok()?;
        if self.is_keyed {
            self.add_key(key, places);
        }
        Some(end)
    }

    /// Gives a record that cannot be parsed no field but its key, if it has one.
    pub fn find_only_key(&self, record: &[u8], places: &mut Places) {
        places.objects.clear();
        places.fields.clear();
        places.fields.resize(self.width, 0..0);
        if self.is_keyed {
            self.add_key(0..key_and_value(record).map_or(0, |(key, _)| key.len() + 2), places);
        }
    }

    fn add_key(&self, key: Range<usize>, places: &mut Places) {
        if let Some(id) = self.id
            && places.fields[id].is_empty()
        {
            places.fields[id] = key.clone();
        }
        places.fields.push(key);
    }

    /// A record without its key.
    pub fn value_of<'a>(&self, record: &'a [u8]) -> &'a [u8] {
        match key_and_value(record) {
            Some((_, value)) if self.is_keyed => value,
            _ => record,
        }
    }

    /// Makes fields of the keys that an export wants wherever they turn up, such as `note` or `meta.note`.
    fn add_optional_fields(&mut self, wanted: &[String], names: &mut Vec<Name>) {
        for key in wanted {
            if names.iter().any(|name| name.text.as_ref() == Some(key)) {
                continue;
            }
            let mut path: Vec<Vec<u8>> = key.split('.').map(Vec::from).collect();
            if !self.keys.iter().any(|known| known.name == path[0]) {
                path = vec![key.clone().into_bytes()];
            }
            add_field(&mut self.keys, &path, Name::of_path(&path), names);
        }
        self.width = names.len();
    }

    /// Makes fields of the values of a record that have none yet. `columns` are the names of a row's elements.
    fn add_new_fields(
        &mut self,
        text: &[u8],
        places: &Places,
        columns: &[Name],
        names: &mut Vec<Name>,
        request: Request<'_>,
    ) -> Result<(), Error> {
        let mut outcome = Ok(());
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
                outcome = outcome.and_then(|()| Err(too_many_keys()));
            } else if !path.iter().any(|key| search(Value::text(key), request.spelling()).is_some()) {
                add_field(&mut self.keys, &path, name, names);
            }
        }
        self.width = names.len();
        outcome
    }
}

fn too_many_keys() -> Error {
    Error::new(
        ErrorCode::Limit,
        format!("the records have more than the limit of {} keys", thousands(MOST_KEYS as u64)),
    )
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
