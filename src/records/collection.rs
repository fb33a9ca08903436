//! Where a collection of records lies in its JSON document. A split needs that to keep the document's shape.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::error::Error;
use crate::io::Region;
use crate::json::string_end;
use crate::text::quoted;

pub(crate) struct JsonDocument {
    pub text: Region,
    /// The parts that a split does not copy as they stand, in order: the records of each collection, and an index
    /// of them.
    pub holes: Vec<Range<u64>>,
}

impl fmt::Debug for JsonDocument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("JsonDocument").field("holes", &self.holes).finish_non_exhaustive()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct CollectionPlace {
    pub document: Arc<JsonDocument>,
    /// Empty if the collection is the top value.
    pub path: String,
    /// Where its first record starts, and where the collection ends.
    pub start: u64,
    pub end: u64,
    /// A list with a label for each record, as pandas' `orient="split"` has.
    pub index: Option<Range<u64>>,
    /// The path of another list beside it that has as many items as it has records.
    pub parallel: Option<String>,
}

impl CollectionPlace {
    /// Why its records cannot be split, if there is a reason.
    pub fn obstacle(&self) -> Option<String> {
        Some(format!(
            "{} has an item for each record, and would fall out of step; put its values into the records first",
            quoted(self.parallel.as_ref()?)
        ))
    }

    pub fn is_in_document_of(&self, other: &CollectionPlace) -> bool {
        Arc::ptr_eq(&self.document, &other.document)
    }

    /// Whether two documents differ in nothing but the items of their one array. Only then can they share an output.
    pub fn has_surroundings_of(&self, other: &CollectionPlace) -> Result<bool, Error> {
        let (Some(ours), Some(theirs)) = (self.document.around_only_array()?, other.document.around_only_array()?)
        else {
            return Ok(false);
        };
        Ok(ours == theirs)
    }
}

impl JsonDocument {
    /// All that stands around its records, without indents, if they are the items of one array.
    fn around_only_array(&self) -> Result<Option<Vec<u8>>, Error> {
        let [hole] = &self.holes[..] else { return Ok(None) };
        let (before, after) = (self.text.read(0..hole.start)?, self.text.read(hole.end..u64::MAX)?);
        if !before.trim_ascii_end().ends_with(b"[") {
            return Ok(None);
        }
        let text = [before, after].concat();
        let (mut bare, mut at) = (Vec::new(), 0);
        while let Some(&byte) = text.get(at) {
            let end = if byte == b'"' { string_end(&text, at).unwrap_or(text.len()) } else { at + 1 };
            if !byte.is_ascii_whitespace() {
                bare.extend_from_slice(&text[at..end]);
            }
            at = end;
        }
        Ok(Some(bare))
    }
}
