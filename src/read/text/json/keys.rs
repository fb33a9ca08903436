//! Finds the fields of one JSON record, at any depth, by the keys that the sample had.

use std::ops::Range;

use crate::datum::{Datum, Uncopyable, write_compact};
use crate::detect::columns::Meaning;
use crate::detect::layout::json::RecordShape;
use crate::grid::{Spelling, Value};
use crate::json::{Json, SyntaxError, decode, is_object_of_rows, unescape};
use crate::prose::without_leading_reasoning_in_json;
use crate::records::Fields;

#[derive(Clone)]
pub struct Key {
    /// With its escapes undone.
    pub name: Vec<u8>,
    /// A nested key that only ever had objects is no field.
    pub field: Option<usize>,
    pub children: Vec<Key>,
    /// Its name is that of a grid, which may be an object with a key for each row.
    may_be_grid: bool,
}

impl Key {
    pub fn new(name: &[u8]) -> Key {
        let may_be_grid = Meaning::of(name).is_some();
        Key { name: name.to_vec(), field: None, children: Vec::new(), may_be_grid }
    }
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
    /// The fields whose values are objects. Their members are fields of their own.
    pub objects: Vec<(usize, Range<usize>)>,
    pub extras: Vec<Extra>,
    /// Fields whose key came again, with the value that was displaced.
    pub repeats: Vec<(usize, Extra)>,
    paths: Vec<Range<usize>>,
    parents: Vec<Range<usize>>,
    /// Keys that are long enough to be a grid themselves, as in `{"0040…": "5341…"}`.
    pub long_keys: Vec<Range<usize>>,
}

impl Places {
    /// Parses the record that starts at `at`, and returns its end. `shape` must admit it.
    #[inline]
    pub fn find(
        &mut self,
        json: Json<'_>,
        at: usize,
        shape: RecordShape,
        keys: &[Key],
        width: usize,
    ) -> Result<usize, SyntaxError> {
        self.fields.clear();
        self.fields.resize(width, 0..0);
        self.objects.clear();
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
        match shape {
            RecordShape::Bare => element(json, at, 0),
            RecordShape::Row => json.array(at, 0, |json, at| element(json, at, 1)),
            RecordShape::Object => self.members(json, at, keys),
        }
    }

    fn members(&mut self, json: Json<'_>, at: usize, keys: &[Key]) -> Result<usize, SyntaxError> {
        let (depth, mut expected) = (self.parents.len(), 0);
        json.object(
            at,
            depth,
            #[inline(always)]
            |json, start| {
                let key = start + 1..json.key_end(start)? - 1;
                let known = self.look_up(json.text, key.clone(), keys, &mut expected);
                let at = json.value_after(key.end + 1)?;
                expected += 1;
                // An outermost key is a column, even if it has had nothing but `{}`.
                let is_new_and_empty = || known.is_none() && depth == 0 && json.text[at..].starts_with(b"{}");
                if json.text[at] == b'{' && !is_grid_at(json.text, at, known) && !is_new_and_empty() {
                    self.parents.push(key);
                    let end = self.members(json, at, known.map_or(&[], |known| &known.children))?;
                    self.parents.pop();
                    self.objects.extend(known.and_then(|known| Some((known.field?, at..end))));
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
            },
        )
    }

    /// Finds the key that stands at `key` in `text`. Keys nearly always come in the same order, so `expected` is tried
    /// first, and becomes its position.
    fn look_up<'k>(
        &mut self,
        text: &[u8],
        key: Range<usize>,
        keys: &'k [Key],
        expected: &mut usize,
    ) -> Option<&'k Key> {
        let mut decoded = Vec::new();
        let name = unescape(&text[key.clone()], &mut decoded);
        if keys.get(*expected).is_none_or(|known| known.name != name) {
            let Some(position) = keys.iter().position(|known| known.name == name) else {
                self.long_keys.extend((key.len() >= 16).then_some(key));
                return None;
            };
            *expected = position;
        }
        keys.get(*expected)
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

/// Whether the object at `at` is a grid, and so one value. Most objects have fields, and are spared the look.
#[inline]
fn is_grid_at(text: &[u8], at: usize, key: Option<&Key>) -> bool {
    key.is_none_or(|key| key.children.is_empty() || key.may_be_grid) && is_object_of_rows(&text[at..])
}

pub struct JsonRecord<'a> {
    pub text: &'a [u8],
    /// Empty where the record lacks the field.
    pub fields: &'a [Range<usize>],
    /// As in [`Places`].
    pub objects: &'a [(usize, Range<usize>)],
    /// The values of the fields after those, which all records of the collection share.
    pub shared: &'a [Vec<u8>],
}

impl Fields for JsonRecord<'_> {
    #[inline]
    fn stored(&self, field: usize) -> Option<&[u8]> {
        Some(match self.fields.get(field) {
            Some(place) => &self.text[place.clone()],
            None => self.shared.get(field - self.fields.len()).map_or(&[], Vec::as_slice),
        })
    }

    #[inline]
    fn value<'a>(&'a self, field: usize, _: Spelling, scratch: &'a mut Vec<u8>) -> Option<Value<'a>> {
        decode(self.stored(field).filter(|raw| !raw.is_empty())?, scratch)
    }

    #[inline]
    fn response<'a>(&'a self, field: usize, spelling: Spelling, scratch: &'a mut Vec<u8>) -> Option<Value<'a>> {
        match self.stored(field)? {
            [b'"', inside @ .., b'"'] => {
                Some(Value::text(unescape(without_leading_reasoning_in_json(inside), scratch)))
            }
            _ => self.value(field, spelling, scratch),
        }
    }

    fn object(&self, field: usize) -> Option<&[u8]> {
        let (_, place) = self.objects.iter().rfind(|(owner, _)| *owner == field)?;
        Some(&self.text[place.clone()])
    }

    fn datum<'a>(&'a self, field: usize, _: Spelling, scratch: &'a mut Vec<u8>) -> Result<Datum<'a>, Uncopyable> {
        Ok(match self.object(field).or(self.stored(field)) {
            None | Some(b"" | b"NaN") => Datum::Null,
            Some(raw @ [b'[' | b'{', ..]) => {
                scratch.clear();
                write_compact(raw, scratch);
                Datum::Json(scratch)
            }
            Some(raw) => Datum::of_json(raw, scratch),
        })
    }
}
