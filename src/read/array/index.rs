//! pandas keeps an index of evenly spaced ids in a file's metadata alone. It is read as the last column, which is
//! where pandas stores any other index.

use std::ops::Range;

use super::{Contents, Cursor, Field, Slice, Store};
use crate::array::{Array, Element, ValueKind};
use crate::detect::columns::Name;
use crate::error::Error;
use crate::records::Original;
use crate::records::pandas::RangeIndex;

/// Adds the index to `store` and `contents`. One with no name only counts the rows.
pub fn with_index<'a>(store: Box<dyn Store + 'a>, mut contents: Contents) -> (Box<dyn Store + 'a>, Contents) {
    let Some(index) = contents.schema.as_ref().and_then(|schema| schema.range_index()) else {
        return (store, contents);
    };
    let Some(name) = index.name.as_str() else { return (store, contents) };
    if contents.fields.iter().any(|field| field.name.text.as_deref() == Some(name)) {
        return (store, contents);
    }
    contents.fields.push(Field { name: Name::of_path(&[name]), holds: ValueKind::of(Element::I64, false) });
    (Box::new(WithIndex { store, index }), contents)
}

struct WithIndex<'a> {
    store: Box<dyn Store + 'a>,
    index: RangeIndex,
}

impl Store for WithIndex<'_> {
    fn cursor<'s>(&'s self, wanted: &'s [bool]) -> Box<dyn Cursor + Send + 's> {
        let stored = self.store.cursor(&wanted[..wanted.len() - 1]);
        Box::new(IndexCursor { stored, index: &self.index })
    }

    fn end_of_job(&self, rows: Range<u64>) -> u64 {
        self.store.end_of_job(rows)
    }

    fn mark(&self, share: f64) {
        self.store.mark(share);
    }

    fn verify_end(&self) -> Result<(), Error> {
        self.store.verify_end()
    }

    fn original(&self) -> Option<Original> {
        self.store.original()
    }
}

struct IndexCursor<'s> {
    stored: Box<dyn Cursor + Send + 's>,
    index: &'s RangeIndex,
}

impl Cursor for IndexCursor<'_> {
    fn show(&mut self, rows: Range<u64>, visit: &mut dyn FnMut(Range<u64>, &Slice<'_>)) -> Result<(), Error> {
        let IndexCursor { stored, index } = self;
        stored.show(rows, &mut |shown, slice| {
            let ids: Vec<[u8; 8]> = shown.clone().map(|row| index.id_of(row as usize).to_le_bytes()).collect();
            let mut columns = slice.to_vec();
            columns.push(Array::contiguous(ids.as_flattened(), Element::I64, &[ids.len()]));
            visit(shown, &columns);
        })
    }

    fn verify(&self) -> Result<(), Error> {
        self.stored.verify()
    }
}
