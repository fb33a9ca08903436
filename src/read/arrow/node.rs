//! Where a column's buffers lie in the body of a batch.

use std::ops::Range;

use arrow_buffer::Buffer;
use arrow_data::ArrayData;
use arrow_ipc::MetadataVersion;
use arrow_schema::DataType;
use flatbuffers::VectorIter;

use super::error::{corrupt, length};
use crate::array::{Array, ArrowField, Storage};
use crate::error::{Error, ErrorCode};

/// A column of one batch, or a column nested in one. Arrow calls it a field node.
#[derive(Default)]
pub struct Node {
    pub rows: usize,
    /// The bitmap of the rows that are not null. `None` if no row is.
    pub validity: Option<BufferPlace>,
    /// The buffers that follow the bitmap.
    pub buffers: Vec<BufferPlace>,
    pub children: Vec<Node>,
}

#[derive(Clone)]
pub struct BufferPlace {
    /// Its position among all the buffers of its batch.
    pub number: usize,
    pub bytes: Range<usize>,
}

/// Gives the parts of a dictionary column's values.
pub type LookUp<'l, T> = dyn Fn(&ArrowField) -> Result<Vec<T>, Error> + 'l;

impl Node {
    /// A node for each of `fields`, from a batch whose body has `body_length` bytes.
    pub fn of_batch(
        header: arrow_ipc::RecordBatch<'_>,
        version: MetadataVersion,
        fields: &[ArrowField],
        body_length: u64,
    ) -> Result<Vec<Node>, Error> {
        let misfit = || corrupt("a batch does not fit its schema, or its own length");
        let mut unused = UnusedEntries {
            nodes: header.nodes().unwrap_or_default().iter(),
            buffers: header.buffers().unwrap_or_default().iter().enumerate(),
            view_buffer_counts: header.variadicBufferCounts().unwrap_or_default().iter(),
            body_length,
            unions_have_bitmap: version < MetadataVersion::V5,
        };
        let nodes: Vec<Node> =
            fields.iter().map(|field| unused.take_node(field)).collect::<Option<_>>().ok_or_else(misfit)?;
        let rows = length(header.length())?;
        if unused.nodes.len() > 0 || unused.buffers.len() > 0 || nodes.iter().any(|node| node.rows != rows) {
            return Err(misfit());
        }
        Ok(nodes)
    }

    /// Borrows the column from `body`, which is not compressed.
    pub fn view<'a>(
        &self,
        field: &ArrowField,
        body: &'a [u8],
        dictionary: &LookUp<'_, Array<'a>>,
    ) -> Result<Array<'a>, Error> {
        let children = match field.storage {
            Storage::Unread { .. } => return Err(field.unread_error()),
            Storage::Dictionary { .. } => dictionary(field)?,
            _ => {
                let children = self.children.iter().zip(&field.children);
                children.map(|(child, field)| child.view(field, body, dictionary)).collect::<Result<_, _>>()?
            }
        };
        let bytes_of = |place: &BufferPlace| body.get(place.bytes.clone()).unwrap_or_default();
        let buffers: Vec<&[u8]> = self.buffers.iter().map(bytes_of).collect();
        let mut array = field.assemble(self.rows, &buffers, children);
        if let Some(validity) = &self.validity {
            array = array.and_then(|array| array.with_validity(bytes_of(validity)));
        }
        array.map_err(|error| if error.code == ErrorCode::Unsupported { error } else { corrupt(error.message) })
    }

    /// The column as arrow-rs has it. This validates every value, so it is slower than a view.
    pub fn to_data(
        &self,
        field: &ArrowField,
        body: &Buffer,
        dictionary: &LookUp<'_, ArrayData>,
    ) -> Result<ArrayData, Error> {
        let children = match field.storage {
            Storage::Dictionary { .. } => dictionary(field)?,
            _ => {
                let children = self.children.iter().zip(&field.children);
                children.map(|(child, field)| child.to_data(field, body, dictionary)).collect::<Result<_, _>>()?
            }
        };
        let buffer_of = |place: &BufferPlace| body.slice_with_length(place.bytes.start, place.bytes.len());
        ArrayData::builder(field.field.data_type().clone())
            .len(self.rows)
            .null_bit_buffer(self.validity.as_ref().map(buffer_of))
            .buffers(self.buffers.iter().map(buffer_of).collect())
            .child_data(children)
            .align_buffers(true)
            .build()
            .map_err(corrupt)
    }
}

/// A batch's metadata lists its nodes and buffers flat, each parent before its children.
struct UnusedEntries<'h> {
    nodes: VectorIter<'h, arrow_ipc::FieldNode>,
    buffers: std::iter::Enumerate<VectorIter<'h, arrow_ipc::Buffer>>,
    /// For each column of string views, how many buffers hold its long strings.
    view_buffer_counts: VectorIter<'h, i64>,
    body_length: u64,
    unions_have_bitmap: bool,
}

impl UnusedEntries<'_> {
    fn take_node(&mut self, field: &ArrowField) -> Option<Node> {
        let entry = self.nodes.next()?;
        let mut node = Node { rows: length(entry.length()).ok()?, ..Node::default() };
        let is_old_union = self.unions_have_bitmap && matches!(field.field.data_type(), DataType::Union(..));
        if is_old_union || !matches!(field.storage, Storage::Null | Storage::Unread { .. }) {
            // The bitmap has an entry even where it is not needed.
            let validity = self.take_buffer()?;
            if entry.null_count() != 0 {
                node.validity = Some(validity);
            }
        }
        let buffer_count = match field.storage {
            Storage::Null | Storage::FixedLists(_) | Storage::Struct => 0,
            Storage::Booleans | Storage::Fixed(_) | Storage::Lists(_) | Storage::Dictionary { .. } => 1,
            Storage::Strings(_) => 2,
            Storage::StringViews => 1 + length(self.view_buffer_counts.next()?).ok()?,
            Storage::Unread { buffers } => buffers,
        };
        node.buffers = (0..buffer_count).map(|_| self.take_buffer()).collect::<Option<_>>()?;
        node.children = field.children.iter().map(|child| self.take_node(child)).collect::<Option<_>>()?;
        Some(node)
    }

    fn take_buffer(&mut self) -> Option<BufferPlace> {
        let (number, entry) = self.buffers.next()?;
        let start = length(entry.offset()).ok()?;
        let end = start.checked_add(length(entry.length()).ok()?)?;
        if end as u64 > self.body_length {
            return None;
        }
        Some(BufferPlace { number, bytes: start..end })
    }
}
