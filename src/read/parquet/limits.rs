//! Holds a footer's schema to the limits before the `parquet` crate parses it. The crate calls itself for each level,
//! so a deep one would overflow the stack, and it copies every name into each column below.
//!
//! A footer is a struct in Thrift's compact form. Its schema is a flat list, in which a group stands before its
//! children and says how many it has.

use super::error::corrupt;
use crate::error::{Error, ErrorCode};
use crate::text::thousands;

const MOST_LEVELS: usize = 64;
const MOST_COLUMNS: u64 = 10_000;

/// For the paths of all columns together.
const MOST_NAME_BYTES: usize = 64 << 20;

/// Parquet's own structs nest about ten deep.
const MOST_THRIFT_LEVELS: usize = 32;

/// The numbers of the fields that matter: of the footer, and of an element of its schema.
const SCHEMA: i64 = 2;
const NAME: i64 = 4;
const CHILDREN: i64 = 5;

/// Thrift's types.
const TRUE: u8 = 1;
const FALSE: u8 = 2;
const BYTE: u8 = 3;
const I16: u8 = 4;
const I32: u8 = 5;
const I64: u8 = 6;
const DOUBLE: u8 = 7;
const BINARY: u8 = 8;
const LIST: u8 = 9;
const SET: u8 = 10;
const STRUCT: u8 = 12;

pub fn verify(footer: &[u8]) -> Result<(), Error> {
    let mut size = Size::default();
    let parsed = Thrift(footer).fields(|thrift, number, kind| match (number, kind) {
        (SCHEMA, LIST) => thrift.measure_schema(&mut size),
        _ => thrift.skip(kind, 0),
    });
    match size.excess() {
        Some(limit) => Err(Error::new(ErrorCode::Limit, format!("the Parquet schema is past the limit of {limit}"))),
        None => parsed.ok_or_else(|| corrupt("its footer cannot be parsed")),
    }
}

#[derive(Default)]
struct Size {
    levels: usize,
    columns: u64,
    name_bytes: usize,
}

impl Size {
    fn excess(&self) -> Option<String> {
        if self.levels > MOST_LEVELS {
            Some(format!("{MOST_LEVELS} levels"))
        } else if self.columns > MOST_COLUMNS {
            Some(format!("{} columns", thousands(MOST_COLUMNS)))
        } else if self.name_bytes > MOST_NAME_BYTES {
            Some(format!("{} MiB of names", MOST_NAME_BYTES >> 20))
        } else {
            None
        }
    }
}

/// A group whose children have not all been seen.
struct OpenGroup {
    children_left: u64,
    path_bytes: usize,
}

/// What is left to read. Each method gives `None` for damage.
struct Thrift<'f>(&'f [u8]);

impl Thrift<'_> {
    fn measure_schema(&mut self, size: &mut Size) -> Option<()> {
        let mut groups: Vec<OpenGroup> = Vec::new();
        let (count, _) = self.list_header()?;
        for _ in 0..count {
            let (mut name_bytes, mut children) = (0, 0);
            self.fields(|thrift, number, kind| match (number, kind) {
                (NAME, BINARY) => thrift.binary().map(|length| name_bytes = length),
                (CHILDREN, I32) => thrift.signed().map(|count| children = count.unsigned_abs()),
                _ => thrift.skip(kind, 0),
            })?;
            // The root is no level.
            size.levels = size.levels.max(groups.len());
            let mut path_bytes = name_bytes;
            if let Some(parent) = groups.last_mut() {
                parent.children_left -= 1;
                path_bytes += parent.path_bytes;
            }
            if children > 0 {
                groups.push(OpenGroup { children_left: children, path_bytes });
            } else {
                size.columns += 1;
                size.name_bytes += path_bytes;
                while groups.pop_if(|group| group.children_left == 0).is_some() {}
            }
            if size.excess().is_some() {
                return None;
            }
        }
        groups.is_empty().then_some(())
    }

    /// Calls `read` for each field of a struct, with its number and its type.
    fn fields(&mut self, mut read: impl FnMut(&mut Self, i64, u8) -> Option<()>) -> Option<()> {
        let mut number = 0_i64;
        while let header @ 1.. = self.byte()? {
            number = if header >> 4 == 0 { self.signed()? } else { number.checked_add((header >> 4).into())? };
            read(self, number, header & 0xF)?;
        }
        Some(())
    }

    fn skip(&mut self, kind: u8, depth: usize) -> Option<()> {
        match kind {
            _ if depth > MOST_THRIFT_LEVELS => None,
            // A field has its flag in its type.
            TRUE | FALSE => Some(()),
            BYTE => self.take(1),
            I16 | I32 | I64 => self.unsigned().map(|_| ()),
            DOUBLE => self.take(8),
            BINARY => self.binary().map(|_| ()),
            LIST | SET => {
                let (count, kind) = self.list_header()?;
                let kind = if matches!(kind, TRUE | FALSE) { BYTE } else { kind };
                (0..count).try_for_each(|_| self.skip(kind, depth + 1))
            }
            STRUCT => self.fields(|thrift, _, kind| thrift.skip(kind, depth + 1)),
            _ => None,
        }
    }

    /// The number of items, and their type.
    fn list_header(&mut self) -> Option<(u64, u8)> {
        let header = self.byte()?;
        let count = if header >> 4 == 0xF { self.unsigned()? } else { (header >> 4).into() };
        Some((count, header & 0xF))
    }

    /// Passes a string, and gives its length.
    fn binary(&mut self) -> Option<usize> {
        let length = self.unsigned()?.try_into().ok()?;
        self.take(length).map(|()| length)
    }

    fn signed(&mut self) -> Option<i64> {
        self.unsigned().map(|zigzag| (zigzag >> 1).cast_signed() ^ -(zigzag & 1).cast_signed())
    }

    fn unsigned(&mut self) -> Option<u64> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }

    fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    fn take(&mut self, length: usize) -> Option<()> {
        self.0.split_off(..length).map(|_| ())
    }
}
