//! Finds the fields of one JSON record, at any depth, by the keys that the sample had.

use std::ops::Range;

use super::framing::items;
use super::likeness::{decode, is_grid};
use crate::grid::{Spelling, Value};
use crate::json::{Flaw, Json, unescape};
use crate::records::Fields;

/// What a record is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Object,
    /// An array of fields, such as `[puzzle, solution]`.
    Row,
    /// A grid and nothing else.
    Bare,
}

impl Form {
    pub fn of(record: &[u8], spelling: Spelling) -> Form {
        match record {
            [b'{', ..] => Form::Object,
            [b'[', inside @ ..] if items(inside).any(|(_, item)| is_grid(item, spelling)) => Form::Row,
            _ => Form::Bare,
        }
    }

    pub fn describe(self) -> &'static str {
        match self {
            Form::Object => "an object",
            Form::Row => "an array of fields",
            Form::Bare => "a grid alone",
        }
    }

    /// Whether a record that starts with `first` can be read in this form. A row need not have a grid to be one.
    #[inline]
    pub fn admits(self, first: u8) -> bool {
        match self {
            Form::Object => first == b'{',
            Form::Row => first == b'[',
            Form::Bare => first != b'{',
        }
    }
}

#[derive(Clone, Default)]
pub struct Key {
    /// With its escapes undone.
    pub name: Vec<u8>,
    /// A nested key that only ever had objects is no field.
    pub field: Option<usize>,
    pub children: Vec<Key>,
}

/// A value that has no field.
#[derive(Clone)]
pub struct Extra {
    /// Its keys from the outermost on, as a range of [`Places::paths`]. A row's elements have none.
    path: Range<usize>,
    pub value: Range<usize>,
}

/// Where the values of the last record lie in its text. It is reused, so a record allocates nothing.
#[derive(Clone, Default)]
pub struct Places {
    pub fields: Vec<Range<usize>>,
    pub extras: Vec<Extra>,
    /// Fields whose key came again, with the value that was displaced.
    pub repeats: Vec<(usize, Extra)>,
    paths: Vec<Range<usize>>,
    parents: Vec<Range<usize>>,
    /// Keys that are long enough to be a grid themselves, as in `{"0040…": "5341…"}`.
    pub long_keys: Vec<Range<usize>>,
}

impl Places {
    /// Parses the record that starts at `at`, and returns its end. `form` must admit it.
    #[inline]
    pub fn find(&mut self, json: Json<'_>, at: usize, form: Form, keys: &[Key], width: usize) -> Result<usize, Flaw> {
        self.fields.clear();
        self.fields.resize(width, 0..0);
        self.extras.clear();
        self.repeats.clear();
        self.paths.clear();
        self.parents.clear();
        self.long_keys.clear();
        let mut position = 0;
        let mut element = |json: Json<'_>, at: usize, depth: usize| {
            let end = json.value_end(at, depth)?;
            match self.fields.get_mut(position) {
                Some(place) => *place = at..end,
                None => self.extras.push(Extra { path: 0..0, value: at..end }),
            }
            position += 1;
            Ok(end)
        };
        match form {
            Form::Bare => element(json, at, 0),
            Form::Row => json.array(at, 0, |json, at| element(json, at, 1)),
            Form::Object => self.members(json, at, keys),
        }
    }

    fn members(&mut self, json: Json<'_>, at: usize, keys: &[Key]) -> Result<usize, Flaw> {
        let (depth, mut expected) = (self.parents.len(), 0);
        json.object(at, depth, |json, key, at| {
            let name = &json.text[key.clone()];
            // Keys nearly always come in the same order.
            let known = keys.get(expected).filter(|known| is_same(&known.name, name)).or_else(|| {
                expected = keys.iter().position(|known| known.name == unescape(name, &mut Vec::new()))?;
                keys.get(expected)
            });
            expected += 1;
            if known.is_none() && name.len() >= 16 {
                self.long_keys.push(key.clone());
            }
            if json.text[at] == b'{' {
                self.parents.push(key);
                let end = self.members(json, at, known.map_or(&[], |known| &known.children))?;
                self.parents.pop();
                return Ok(end);
            }
            let end = json.value_end(at, depth + 1)?;
            match known.and_then(|known| known.field) {
                Some(field) if self.fields[field].end == 0 => self.fields[field] = at..end,
                Some(field) => {
                    let earlier = std::mem::replace(&mut self.fields[field], at..end);
                    let extra = self.extra(key, earlier);
                    self.repeats.push((field, extra));
                }
                None => {
                    let extra = self.extra(key, at..end);
                    self.extras.push(extra);
                }
            }
            Ok(end)
        })
    }

    fn extra(&mut self, key: Range<usize>, value: Range<usize>) -> Extra {
        let start = self.paths.len();
        self.paths.extend(self.parents.iter().cloned().chain([key]));
        Extra { path: start..self.paths.len(), value }
    }

    /// The keys that lead to `extra`, with their escapes undone.
    pub fn path(&self, extra: &Extra, text: &[u8]) -> Vec<Vec<u8>> {
        self.paths[extra.path.clone()]
            .iter()
            .map(|key| unescape(&text[key.clone()], &mut Vec::new()).to_vec())
            .collect()
    }
}

/// Keys are too short for a call to `memcmp`.
#[inline(always)]
fn is_same(a: &[u8], b: &[u8]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a == b)
}

pub struct JsonRecord<'a> {
    pub text: &'a [u8],
    /// Empty where the record lacks the field.
    pub fields: &'a [Range<usize>],
}

impl Fields for JsonRecord<'_> {
    #[inline]
    fn stored(&self, field: usize) -> Option<&[u8]> {
        Some(self.fields.get(field).map_or(&[], |place| &self.text[place.clone()]))
    }

    #[inline]
    fn value<'a>(&'a self, field: usize, _: Spelling, scratch: &'a mut Vec<u8>) -> Option<Value<'a>> {
        decode(self.stored(field).filter(|raw| !raw.is_empty())?, scratch)
    }
}
