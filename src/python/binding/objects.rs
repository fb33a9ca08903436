//! Lists of Python objects. They cannot be read without the GIL, so they are copied into Arrow's layouts.

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};
use sudoku_check::{Array, Element, Error, Offsets};

/// No grid lies deeper, and a list may hold itself.
const MOST_DEPTH: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Text,
    Integer,
    Float,
    List,
    Null,
}

/// Values of any kinds. Those of each kind lie together, as little-endian bytes.
#[derive(Default)]
pub struct Objects {
    kinds: Vec<Kind>,
    text: Vec<u8>,
    text_offsets: Vec<u8>,
    integers: Vec<u8>,
    floats: Vec<u8>,
    items: Option<Box<Objects>>,
    list_offsets: Vec<u8>,
    /// For each value, its place among those of all kinds. It is empty if there is just one kind.
    keys: Vec<u8>,
}

impl Objects {
    pub fn of(list: &Bound<'_, PyList>) -> PyResult<Objects> {
        let mut objects = Objects::default();
        for (row, value) in list.iter().enumerate() {
            if row % 1024 == 0 {
                list.py().check_signals()?;
            }
            objects.push(&value, 0)?;
        }
        objects.finish();
        Ok(objects)
    }

    fn push(&mut self, value: &Bound<'_, PyAny>, depth: usize) -> PyResult<()> {
        let kind = if let Some(number) = value.cast_exact::<PyInt>().ok().and_then(|it| it.extract::<i64>().ok()) {
            self.integers.extend_from_slice(&number.to_le_bytes());
            Kind::Integer
        } else if let Ok(text) = value.cast::<PyString>() {
            self.push_text(text.to_string_lossy().as_bytes())
        } else if let Ok(bytes) = value.cast::<PyBytes>() {
            self.push_text(bytes.as_bytes())
        } else if let Ok(number) = value.cast::<PyFloat>() {
            self.push_float(number.value())
        } else if value.is_none() {
            Kind::Null
        } else if depth < MOST_DEPTH && is_plain_list(value)? {
            let items = self.items.get_or_insert_default();
            value.try_iter()?.try_for_each(|item| items.push(&item?, depth + 1))?;
            push_offset(&mut self.list_offsets, items.kinds.len());
            Kind::List
        } else {
            let py = value.py();
            let simplify = py.import(intern!(py, "sudoku_check._columns"))?.getattr(intern!(py, "simplified"))?;
            return self.push(&simplify.call1((value, depth < MOST_DEPTH))?, depth);
        };
        self.kinds.push(kind);
        Ok(())
    }

    fn push_text(&mut self, text: &[u8]) -> Kind {
        self.text.extend_from_slice(text);
        push_offset(&mut self.text_offsets, self.text.len());
        Kind::Text
    }

    /// pandas has NaN for a missing string.
    fn push_float(&mut self, number: f64) -> Kind {
        if number.is_nan() {
            return Kind::Null;
        }
        self.floats.extend_from_slice(&number.to_le_bytes());
        Kind::Float
    }

    fn finish(&mut self) {
        self.items.iter_mut().for_each(|items| items.finish());
        if self.kinds.iter().any(|&kind| kind != self.kinds[0]) {
            let count = |kind: Kind| self.kinds.iter().filter(|&&other| (other as u8) < kind as u8).count() as u64;
            // The keys of nulls lead past all values.
            let mut next = [Kind::Text, Kind::Integer, Kind::Float, Kind::List, Kind::Null].map(count);
            for &kind in &self.kinds {
                self.keys.extend_from_slice(&next[kind as usize].to_le_bytes());
                next[kind as usize] += 1;
            }
        }
    }

    pub fn rows(&self) -> usize {
        self.kinds.len()
    }

    pub fn view(&self) -> Result<Array<'_>, Error> {
        let numbers = |bytes, element| Array::contiguous(bytes, element, &[<[u8]>::len(bytes) / 8]);
        let part = |kind: Kind| match (kind, &self.items) {
            (Kind::Text, _) => Array::strings(Offsets::I64(&self.text_offsets), &self.text),
            (Kind::Integer, _) => numbers(&self.integers, Element::I64),
            (Kind::Float, _) => numbers(&self.floats, Element::F64),
            (Kind::List, Some(items)) => Array::lists(Offsets::I64(&self.list_offsets), items.view()?),
            _ => Ok(Array::nulls(self.rows())),
        };
        if self.keys.is_empty() {
            return part(self.kinds.first().copied().unwrap_or(Kind::Null));
        }
        let parts =
            [Kind::Text, Kind::Integer, Kind::Float, Kind::List].into_iter().filter(|it| self.kinds.contains(it));
        Ok(Array::dictionary(numbers(&self.keys, Element::U64)?, parts.map(part).collect::<Result<_, _>>()?))
    }
}

/// A list of dicts is a chat, which the library reads as JSON.
fn is_plain_list(value: &Bound<'_, PyAny>) -> PyResult<bool> {
    Ok((value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>())
        && !(value.len()? > 0 && value.get_item(0)?.is_instance_of::<PyDict>()))
}

fn push_offset(offsets: &mut Vec<u8>, end: usize) {
    offsets.resize(offsets.len().max(8), 0);
    offsets.extend_from_slice(&(end as u64).to_le_bytes());
}
