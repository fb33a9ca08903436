//! The buffers of one batch, and which column has which.

use std::io::Read;
use std::ops::Range;
use std::sync::OnceLock;

use polars_arrow_format::ipc::{self, CompressionType};

use super::gather::Gathered;
use super::schema::{Field, Kind};
use super::{corrupt, size};
use crate::array::{Array, Offsets};
use crate::error::{Error, ErrorCode};
use crate::io::{Blamed, Content, Region};

/// A larger buffer is decompressed to a temporary file.
const IN_MEMORY: u64 = 16 << 20;
const LARGEST_UNPACKED: u64 = 64 << 30;

/// A column of a batch, or a part of a nested one.
pub struct Node {
    pub rows: usize,
    pub has_nulls: bool,
    /// Where its buffers lie in the body, each with its number in the batch.
    pub buffers: Vec<(usize, Range<usize>)>,
    pub children: Vec<Node>,
}

pub struct Body {
    pub rows: usize,
    pub columns: Vec<Node>,
    pub region: Region,
    /// Its bytes once they are decompressed.
    pub size: u64,
    /// One for each buffer, if the batch is compressed.
    packed: Vec<Packed>,
    /// All of a dictionary's values.
    values: OnceLock<Result<Gathered, Error>>,
}

struct Packed {
    codec: CompressionType,
    bytes: Region,
    /// `None` if the writer found that it does not compress.
    size: Option<u64>,
    unpacked: OnceLock<Result<Unpacked, Error>>,
}

enum Unpacked {
    Memory(Vec<u8>),
    File(Region),
}

/// Gives the values of a dictionary, by its id and their field.
pub type Dictionaries<'d, 'a> = dyn Fn(i64, &Field) -> Result<Vec<Array<'a>>, Error> + 'd;

impl Node {
    /// One for each of `fields`, in a body of `length` bytes.
    pub fn of_all(header: &ipc::RecordBatch, fields: &[Field], length: u64) -> Result<Vec<Node>, Error> {
        let mut lists = Lists {
            nodes: header.nodes.as_deref().unwrap_or_default(),
            buffers: header.buffers.as_deref().unwrap_or_default().iter().enumerate(),
            variadic: header.variadic_buffer_counts.as_deref().unwrap_or_default(),
            length,
        };
        let nodes = fields.iter().map(|field| lists.take(field)).collect::<Option<Vec<Node>>>();
        let is_whole = |nodes: &Vec<Node>| nodes.iter().all(|node| node.rows.try_into() == Ok(header.length));
        let nodes = nodes.filter(|nodes| is_whole(nodes) && lists.nodes.is_empty() && lists.buffers.len() == 0);
        nodes.ok_or_else(|| corrupt("a batch does not fit its schema, or its own length"))
    }

    /// The column in `body`, which is not compressed.
    pub fn view<'a>(&self, field: &Field, body: &'a [u8], values: &Dictionaries<'_, 'a>) -> Result<Array<'a>, Error> {
        let (rows, buffer) = (self.rows, |nth: usize| body.get(self.buffers[nth].1.clone()).unwrap_or_default());
        let entries = |count: usize, size: usize| {
            // A column with no rows need not have its one offset.
            let bytes = buffer(1).get(..if rows == 0 { 0 } else { count.saturating_mul(size) });
            bytes.ok_or_else(too_short)
        };
        let child = |nth: usize| self.children[nth].view(&field.children[nth], body, values);
        let array = match &field.kind {
            Kind::Other(..) => return Err(field.unsupported()),
            Kind::Null => return Ok(Array::nulls(rows)),
            Kind::Bool => Array::booleans(rows, buffer(1)),
            Kind::Fixed(element) => Array::contiguous(buffer(1), *element, &[rows]),
            Kind::Strings(width) => Array::strings(width.offsets(entries(rows + 1, *width as usize)?), buffer(2)),
            Kind::StringViews => {
                Ok(Array::string_views(entries(rows, 16)?, (2..self.buffers.len()).map(buffer).collect()))
            }
            Kind::Lists(width) => Array::lists(width.offsets(entries(rows + 1, *width as usize)?), child(0)?),
            Kind::FixedLists(size) => Array::lists(Offsets::Fixed { rows, size: *size }, child(0)?),
            Kind::Struct => {
                let named = |(nth, field): (usize, &Field)| Ok((field.name.clone(), child(nth)?));
                Array::structs(rows, field.children.iter().enumerate().map(named).collect::<Result<_, Error>>()?)
            }
            Kind::Dictionary(id, keys, field) => {
                let values = values(*id, field)?;
                Array::contiguous(buffer(1), *keys, &[rows]).map(|keys| Array::dictionary(keys, values))
            }
        };
        let array = array.and_then(|array| if self.has_nulls { array.with_validity(buffer(0)) } else { Ok(array) });
        array.map_err(|error| corrupt(&error.message))
    }
}

/// What is left of a batch's flat lists.
struct Lists<'h> {
    nodes: &'h [ipc::FieldNode],
    buffers: std::iter::Enumerate<std::slice::Iter<'h, ipc::Buffer>>,
    variadic: &'h [i64],
    length: u64,
}

impl Lists<'_> {
    fn take(&mut self, field: &Field) -> Option<Node> {
        let node = self.nodes.split_off_first()?;
        let count = match field.kind {
            Kind::Null => 0,
            Kind::FixedLists(_) | Kind::Struct => 1,
            Kind::Bool | Kind::Fixed(_) | Kind::Lists(_) | Kind::Dictionary(..) => 2,
            Kind::Strings(_) => 3,
            Kind::StringViews => 2 + size(*self.variadic.split_off_first()?).ok()?,
            Kind::Other(_, count) => count,
        };
        let mut take_buffer = |_| {
            let (number, buffer) = self.buffers.next()?;
            let (start, length) = (size(buffer.offset).ok()?, size(buffer.length).ok()?);
            Some((number, start..start.checked_add(length).filter(|&end| end as u64 <= self.length)?))
        };
        let buffers = (0..count).map(&mut take_buffer).collect::<Option<_>>()?;
        let children = field.children.iter().map(|child| self.take(child)).collect::<Option<_>>()?;
        Some(Node { rows: size(node.length).ok()?, has_nulls: node.null_count != 0, buffers, children })
    }
}

impl Body {
    pub fn new(header: &ipc::RecordBatch, region: Region, fields: &[Field]) -> Result<Body, Error> {
        let (rows, columns) = (size(header.length)?, Node::of_all(header, fields, region.len())?);
        let mut packed = Vec::new();
        if let Some(compression) = &header.compression {
            for buffer in header.buffers.iter().flatten() {
                let bytes = region.part(buffer.offset as u64..buffer.offset as u64 + buffer.length as u64);
                packed.push(Packed::new(compression.codec, &bytes)?);
            }
        }
        let sizes = packed.iter().map(|buffer| buffer.size.unwrap_or(buffer.bytes.len()));
        let size = sizes.reduce(u64::saturating_add).unwrap_or(region.len());
        // Only nulls take no room at all, and to go through billions of them would never end.
        if rows as u64 / 8 > size.max(1 << 17) {
            return Err(corrupt("a batch claims more rows than it has room for"));
        }
        Ok(Body { rows, columns, region, size, packed, values: OnceLock::new() })
    }

    pub fn is_compressed(&self) -> bool {
        !self.packed.is_empty()
    }

    /// How many of its rows take about `bytes`.
    pub fn rows_in(&self, bytes: usize) -> usize {
        ((bytes as f64 * self.rows as f64 / self.size.max(1) as f64) as usize).clamp(16, 1 << 16)
    }

    /// Fills `out` from one of a node's buffers, from `start` on.
    pub fn read(&self, (number, place): &(usize, Range<usize>), start: usize, out: &mut [u8]) -> Result<(), Error> {
        let region = match self.packed.get(*number) {
            _ if out.is_empty() => return Ok(()),
            None => self.region.part(place.start as u64..place.end as u64),
            Some(packed) => match packed.unpacked.get_or_init(|| packed.unpack()).as_ref().map_err(Error::clone)? {
                Unpacked::File(region) => region.clone(),
                Unpacked::Memory(bytes) => {
                    out.copy_from_slice(
                        bytes.get(start..).and_then(|rest| rest.get(..out.len())).ok_or_else(too_short)?,
                    );
                    return Ok(());
                }
            },
        };
        let rest = Some(region.after(start as u64)).filter(|rest| rest.len() >= out.len() as u64);
        rest.ok_or_else(too_short)?.quiet_reader().read_exact(out).map_err(Error::reading)
    }

    /// The one column of a dictionary's message.
    pub fn values(&self, field: &Field) -> Result<&Gathered, Error> {
        let gather = || {
            let mut gathered = Gathered::default();
            gathered.add(self, field, &self.columns[0], std::slice::from_ref(&(0..self.rows))).map(|()| gathered)
        };
        self.values.get_or_init(gather).as_ref().map_err(Error::clone)
    }
}

impl Packed {
    /// A buffer starts with its decompressed size, unless it is empty.
    fn new(codec: CompressionType, bytes: &Region) -> Result<Packed, Error> {
        let mut size = (-1_i64).to_le_bytes();
        match bytes.len() {
            0 => {}
            1..8 => return Err(too_short()),
            _ => bytes.quiet_reader().read_exact(&mut size).map_err(Error::reading)?,
        }
        let size = Some(u64::from_le_bytes(size)).filter(|&size| size != u64::MAX);
        Ok(Packed { codec, bytes: bytes.after(8), size, unpacked: OnceLock::new() })
    }

    fn unpack(&self) -> Result<Unpacked, Error> {
        let Some(size) = self.size else { return Ok(Unpacked::File(self.bytes.clone())) };
        if size > LARGEST_UNPACKED {
            return Err(Error::new(ErrorCode::Limit, "an Arrow buffer claims more than the limit of 64 GiB"));
        }
        let decoder: Box<dyn Read + Send> = match self.codec {
            CompressionType::Lz4Frame => Box::new(lz4_flex::frame::FrameDecoder::new(self.bytes.quiet_reader())),
            CompressionType::Zstd => Box::new(zstd::Decoder::new(self.bytes.quiet_reader()).map_err(Error::reading)?),
        };
        let mut decoder = Blamed { decoder, container: "compressed Arrow" }.take(size + 1);
        let (length, unpacked) = if size > IN_MEMORY {
            Content::stream(decoder).into_region().map(|region| (region.len(), Unpacked::File(region)))?
        } else {
            let mut bytes = Vec::with_capacity(size as usize + 1);
            (decoder.read_to_end(&mut bytes).map_err(Error::reading)? as u64, Unpacked::Memory(bytes))
        };
        if length == size { Ok(unpacked) } else { Err(corrupt("a buffer does not decompress to its stated size")) }
    }
}

pub fn too_short() -> Error {
    corrupt("a buffer is too short for its rows")
}
