//! The header of a `.npy` file: a Python dictionary with the type, the order and the shape.

use std::io::Read;

use crate::array::Element;
use crate::error::{Error, ErrorCode};
use crate::text::quoted;

const MAGIC: &[u8] = b"\x93NUMPY";

/// NumPy's own limits.
const LONGEST_HEADER: usize = 10_000;
const MOST_DIMENSIONS: usize = 64;

/// Stands for the list that is the type of a structured array.
const NAMED_FIELDS: &str = "named fields";

#[derive(Clone)]
pub struct Header {
    /// The type as NumPy writes it, such as `<i8`.
    pub descr: String,
    pub element: Element,
    pub is_fortran: bool,
    pub shape: Vec<usize>,
    /// Why its elements are not read, if they are of such a type. `element` then means nothing.
    pub unread: Option<Error>,
}

impl Header {
    /// The header, and its length in bytes.
    pub fn read(mut file: impl Read) -> Result<(Header, u64), Error> {
        let mut read = |length: usize| {
            let mut bytes = Vec::new();
            file.by_ref().take(length as u64).read_to_end(&mut bytes).map_err(Error::reading)?;
            if bytes.len() == length { Ok(bytes) } else { Err(corrupt("truncated: it ends within its header")) }
        };
        let length_size = match read(8)?.strip_prefix(MAGIC) {
            Some([1, 0]) => 2,
            Some([2 | 3, 0]) => 4,
            _ => return Err(corrupt("corrupt: it does not start as any known version does")),
        };
        let length = read(length_size)?.iter().rfold(0, |length, &byte| length << 8 | usize::from(byte));
        if length > LONGEST_HEADER {
            return Err(corrupt("corrupt: its header is longer than NumPy allows"));
        }
        let header = Header::parse(&String::from_utf8_lossy(&read(length)?))?;
        Ok((header, (8 + length_size + length) as u64))
    }

    fn parse(text: &str) -> Result<Header, Error> {
        let mut text: String =
            text.chars().filter(|c| !c.is_whitespace()).map(|c| if c == '"' { '\'' } else { c }).collect();
        if let (Some(start), Some(end)) = (text.find("'descr':["), text.rfind(']')) {
            text.replace_range(start..=end.max(start), &format!("'descr':'{NAMED_FIELDS}'"));
        }
        let Entries { descr: Some(descr), is_fortran: Some(is_fortran), shape: Some(shape) } =
            Entries::parse(&text).unwrap_or_default()
        else {
            return Err(corrupt("corrupt: its header cannot be parsed"));
        };
        let (element, unread) = match element(descr) {
            Ok(element) => (element, None),
            Err(error) => (Element::Opaque(0), Some(error)),
        };
        Ok(Header { descr: descr.to_owned(), element, is_fortran, shape, unread })
    }

    /// The bytes of the elements in some dimensions, or `u64::MAX` if that is more than any file has.
    pub fn size_of(&self, dimensions: &[usize]) -> u64 {
        dimensions.iter().fold(self.element.size() as u64, |size, &length| size.saturating_mul(length as u64))
    }
}

/// The entries of the header's dictionary.
#[derive(Default)]
struct Entries<'t> {
    descr: Option<&'t str>,
    is_fortran: Option<bool>,
    shape: Option<Vec<usize>>,
}

impl Entries<'_> {
    /// They may come in any order, but only once each. `text` has no spaces, and only single quotes.
    fn parse(text: &str) -> Option<Entries<'_>> {
        let mut entries = Entries::default();
        let mut rest = text.strip_prefix('{')?;
        while rest != "}" {
            let (key, value) = rest.strip_prefix('\'')?.split_once("':")?;
            let after_value = match key {
                "descr" if entries.descr.is_none() => {
                    let (descr, after) = value.strip_prefix('\'')?.split_once('\'')?;
                    entries.descr = Some(descr);
                    after
                }
                "fortran_order" if entries.is_fortran.is_none() => {
                    entries.is_fortran = Some(value.starts_with("True"));
                    value.strip_prefix("True").or(value.strip_prefix("False"))?
                }
                "shape" if entries.shape.is_none() => {
                    let (lengths, after) = value.strip_prefix('(')?.split_once(')')?;
                    entries.shape = Some(parse_shape(lengths)?);
                    after
                }
                _ => return None,
            };
            rest = if after_value == "}" { after_value } else { after_value.strip_prefix(',')? };
        }
        Some(entries)
    }
}

fn parse_shape(lengths: &str) -> Option<Vec<usize>> {
    // Python 2 wrote `81L`.
    let lengths = lengths.split_terminator(',').map(|length| length.trim_end_matches('L').parse().ok());
    let shape: Vec<usize> = lengths.collect::<Option<_>>()?;
    if shape.len() <= MOST_DIMENSIONS { Some(shape) } else { None }
}

fn element(descr: &str) -> Result<Element, Error> {
    if descr == NAMED_FIELDS {
        let message = "this NumPy array has named fields; save each field as an array with numpy.savez";
        return Err(Error::new(ErrorCode::Unsupported, message));
    }
    let code = descr.strip_prefix(['<', '>', '|', '=']).unwrap_or(descr);
    let (kind, size) = code.split_at_checked(1).unwrap_or_default();
    // Dates and durations end with their unit, as in `M8[ns]`.
    let size = if matches!(kind, "M" | "m") { size.split('[').next().unwrap_or(size) } else { size };
    Ok(match (kind, size.parse::<u32>().map(|size| size as usize)) {
        ("O", _) => {
            let message = "this NumPy array holds Python objects, and a pickle is never loaded; \
                           convert it with astype(str) or astype(int) and save it again";
            return Err(Error::new(ErrorCode::Unsupported, message));
        }
        ("i", Ok(1)) => Element::I8,
        ("i", Ok(2)) => Element::I16,
        ("i", Ok(4)) => Element::I32,
        ("i" | "M" | "m", Ok(8)) => Element::I64,
        ("u", Ok(1)) => Element::U8,
        ("u", Ok(2)) => Element::U16,
        ("u", Ok(4)) => Element::U32,
        ("u", Ok(8)) => Element::U64,
        ("f", Ok(2)) => Element::F16,
        ("f", Ok(4)) => Element::F32,
        ("f", Ok(8)) => Element::F64,
        ("b", Ok(1)) => Element::Bool,
        ("S", Ok(size)) => Element::Bytes(size),
        ("U", Ok(characters)) => Element::Utf32(characters),
        ("c" | "V", Ok(size)) => Element::Opaque(size),
        // A long double, for one, has a different form on each kind of machine.
        _ => {
            let message = format!("the NumPy type {} is not read; convert the array with astype(float)", quoted(descr));
            return Err(Error::new(ErrorCode::Unsupported, message));
        }
    })
}

/// `state` completes the sentence "the NumPy array is".
pub fn corrupt(state: &str) -> Error {
    Error::new(ErrorCode::Corrupt, format!("the NumPy array is {state}"))
}
