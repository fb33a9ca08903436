//! A batch that is being read: its body, and the dictionaries that its columns use.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, make_array};
use arrow_buffer::Buffer;
use arrow_data::ArrayData;
use arrow_schema::DataType;
use xxhash_rust::xxh3::Xxh3;

use super::body::Body;
use super::dictionary::DictionaryPart;
use super::error::corrupt;
use super::gather::gather;
use super::index::Index;
use crate::array::{Array, ArrowField, Storage};
use crate::error::Error;
use crate::records::Constant;
use crate::text::quoted;

pub struct OpenBatch {
    pub number: usize,
    pub body: Arc<Body>,
    /// By their ids.
    dictionaries: BTreeMap<i64, Dictionary>,
}

struct Dictionary {
    value_type: DataType,
    parts: Vec<Arc<DictionaryPart>>,
}

impl OpenBatch {
    /// Makes `current` the batch with this `number`, unless it is that already.
    pub fn move_to<'b>(
        current: &'b mut Option<OpenBatch>,
        index: &Index,
        number: usize,
    ) -> Result<&'b OpenBatch, Error> {
        let batch = match current.take() {
            Some(batch) if batch.number == number => batch,
            // The earlier batch lasts until the next is open, so the dictionaries that they share stay loaded.
            _earlier => OpenBatch::open(index, number)?,
        };
        Ok(current.insert(batch))
    }

    fn open(index: &Index, number: usize) -> Result<OpenBatch, Error> {
        let mut batch = OpenBatch { number, body: index.open_batch(number)?, dictionaries: BTreeMap::new() };
        batch.open_dictionaries(index, &index.fields)?;
        Ok(batch)
    }

    fn open_dictionaries(&mut self, index: &Index, fields: &[ArrowField]) -> Result<(), Error> {
        for field in fields {
            if let Some((id, values)) = dictionary_of(field) {
                let value_type = values.field.data_type().clone();
                match self.dictionaries.get(&id) {
                    Some(known) if known.value_type == value_type => {}
                    Some(_) => return Err(corrupt("columns of different types share a dictionary")),
                    None => {
                        let parts = index.open_dictionary(id, values, self.number)?;
                        self.dictionaries.insert(id, Dictionary { value_type, parts });
                    }
                }
            }
            self.open_dictionaries(index, &field.children)?;
        }
        Ok(())
    }

    /// The parts of the dictionary with this `id`.
    fn parts(&self, id: i64) -> impl Iterator<Item = &DictionaryPart> {
        self.dictionaries.get(&id).into_iter().flat_map(|dictionary| &dictionary.parts).map(|part| &**part)
    }

    /// Borrows the values that the keys of `field` stand for.
    pub fn view_dictionary(&self, field: &ArrowField) -> Result<Vec<Array<'_>>, Error> {
        let Some((id, values)) = dictionary_of(field) else { return Ok(Vec::new()) };
        self.parts(id).map(|part| part.view(values)).collect()
    }

    /// The same values as arrow-rs takes them: as the one child of the column.
    fn dictionary_data(&self, field: &ArrowField) -> Result<Vec<ArrayData>, Error> {
        let Some((id, values)) = dictionary_of(field) else { return Ok(Vec::new()) };
        let parts: Vec<ArrayRef> =
            self.parts(id).map(|part| part.to_data(values).map(make_array)).collect::<Result<_, _>>()?;
        // A column of nothing but nulls need not have a dictionary.
        if parts.is_empty() {
            return Ok(vec![ArrayData::new_empty(values.field.data_type())]);
        }
        let parts: Vec<_> = parts.iter().map(ArrayRef::as_ref).collect();
        Ok(vec![arrow_select::concat::concat(&parts).map_err(corrupt)?.to_data()])
    }

    /// Adds the dictionary of each of `fields`, and of those inside them, to `constants`.
    pub fn hash_dictionaries(&self, fields: &[ArrowField], constants: &mut Vec<Constant>) -> Result<(), Error> {
        for field in fields {
            self.hash_dictionaries(&field.children, constants)?;
            if dictionary_of(field).is_none() {
                continue;
            }
            let (mut hasher, mut scratch) = (Xxh3::new(), Vec::new());
            for part in self.view_dictionary(field)? {
                for row in 0..part.len() {
                    let text = part.value(row, &mut scratch).map(|value| value.text);
                    hasher.update(&text.map_or(usize::MAX, <[u8]>::len).to_le_bytes());
                    hasher.update(text.unwrap_or_default());
                }
            }
            let name =
                format!("an Arrow file takes one dictionary for a column, and that of {}", quoted(field.field.name()));
            constants.push(Constant { name, hash: hasher.digest128() });
        }
        Ok(())
    }

    /// Copies the rows in `spans`, which count from the start of the batch.
    pub fn copy_rows(&self, fields: &[ArrowField], spans: &[Range<usize>]) -> Result<RecordBatch, Error> {
        let mut columns = Vec::new();
        for (field, node) in fields.iter().zip(&self.body.columns) {
            let mut bytes = Vec::new();
            let copy = gather(&self.body, field, node, spans, &mut bytes)?;
            let data = copy.to_data(field, &Buffer::from_vec(bytes), &|field| self.dictionary_data(field))?;
            columns.push((field.field.name(), make_array(data)));
        }
        // The batch gets a schema of its own, because pyarrow writes nulls in columns that its schema
        // declares to have none.
        RecordBatch::try_from_iter(columns).map_err(corrupt)
    }
}

/// The id of a column's dictionary, and the field of its values.
fn dictionary_of(field: &ArrowField) -> Option<(i64, &ArrowField)> {
    let Storage::Dictionary { values, .. } = &field.storage else { return None };
    #[expect(deprecated, reason = "arrow-rs has no other way to the id, and its own reader uses this one")]
    Some((field.field.dict_id()?, values))
}
