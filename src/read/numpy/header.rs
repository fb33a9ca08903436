//! The header of a `.npy` file: a Python dictionary with the type, the order and the shape.

use std::io::Read;

use crate::array::Element;
use crate::error::{Error, ErrorCode};
use crate::text::quoted;

const MAGIC: &[u8] = b"\x93NUMPY";

/// NumPy's own limits.
const LONGEST: usize = 10_000;
const MOST_DIMENSIONS: usize = 64;

#[derive(Clone)]
pub struct Header {
    /// The type as NumPy writes it, such as `<i8`.
    pub descr: String,
    pub element: Element,
    pub is_fortran: bool,
    pub shape: Vec<usize>,
}

impl Header {
    /// The header, and its length in bytes.
    pub fn read(mut file: impl Read) -> Result<(Header, u64), Error> {
        let mut read = |length: usize| {
            let mut bytes = Vec::new();
            file.by_ref().take(length as u64).read_to_end(&mut bytes).map_err(Error::reading)?;
            if bytes.len() == length { Ok(bytes) } else { Err(corrupt("truncated: it ends within its header")) }
        };
        let width = match read(8)?.strip_prefix(MAGIC) {
            Some([1, 0]) => 2,
            Some([2 | 3, 0]) => 4,
            _ => return Err(corrupt("corrupt: it does not start as any known version does")),
        };
        let length = read(width)?.iter().rfold(0, |length, &byte| length << 8 | usize::from(byte));
        if length > LONGEST {
            return Err(corrupt("corrupt: its header is longer than NumPy allows"));
        }
        Ok((Header::parse(&String::from_utf8_lossy(&read(length)?))?, (8 + width + length) as u64))
    }

    fn parse(text: &str) -> Result<Header, Error> {
        let text: String =
            text.chars().filter(|c| !c.is_whitespace()).map(|c| if c == '"' { '\'' } else { c }).collect();
        if text.contains("'descr':[") {
            let message = "this NumPy array has named fields; save each field as an array with numpy.savez";
            return Err(Error::new(ErrorCode::Unsupported, message));
        }
        let (descr, is_fortran, shape) =
            members(&text).ok_or_else(|| corrupt("corrupt: its header cannot be parsed"))?;
        Ok(Header { descr: descr.to_owned(), element: element(descr)?, is_fortran, shape })
    }

    /// The bytes of the elements in some dimensions, or `u64::MAX` if that is more than any file has.
    pub fn size_of(&self, dimensions: &[usize]) -> u64 {
        dimensions.iter().fold(self.element.size() as u64, |size, &length| size.saturating_mul(length as u64))
    }

    /// Version 1, padded as NumPy pads it.
    pub fn to_bytes(&self) -> Vec<u8> {
        let lengths: Vec<String> = self.shape.iter().map(usize::to_string).collect();
        let shape = lengths.join(", ") + if lengths.len() == 1 { "," } else { "" };
        let order = if self.is_fortran { "True" } else { "False" };
        let text = format!("{{'descr': '{}', 'fortran_order': {order}, 'shape': ({shape}), }}", self.descr);
        let length = (10 + text.len() + 1).next_multiple_of(64) - 10;
        [MAGIC, &[1, 0], &(length as u16).to_le_bytes(), format!("{text:0$}\n", length - 1).as_bytes()].concat()
    }
}

/// The three members in any order, each once. `text` has no spaces.
fn members(text: &str) -> Option<(&str, bool, Vec<usize>)> {
    let (mut rest, mut descr, mut is_fortran, mut shape) = (text.strip_prefix('{')?, None, None, None);
    while rest != "}" {
        let (key, after) = rest.strip_prefix('\'')?.split_once("':")?;
        let (is_repeat, after) = match key {
            "descr" => {
                let (value, after) = after.strip_prefix('\'')?.split_once('\'')?;
                (descr.replace(value).is_some(), after)
            }
            "fortran_order" => {
                let rest = after.strip_prefix("True").or(after.strip_prefix("False"))?;
                (is_fortran.replace(after.starts_with('T')).is_some(), rest)
            }
            "shape" => {
                let (value, after) = after.strip_prefix('(')?.split_once(')')?;
                // Python 2 wrote `81L`.
                let lengths = value.split_terminator(',').map(|length| length.trim_end_matches('L').parse().ok());
                (shape.replace(lengths.collect::<Option<Vec<usize>>>()?).is_some(), after)
            }
            _ => return None,
        };
        rest = after.strip_prefix(',').or((after == "}").then_some(after)).filter(|_| !is_repeat)?;
    }
    Some((descr?, is_fortran?, shape.filter(|shape| shape.len() <= MOST_DIMENSIONS)?))
}

fn element(descr: &str) -> Result<Element, Error> {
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

pub fn corrupt(state: &str) -> Error {
    Error::new(ErrorCode::Corrupt, format!("the NumPy array is {state}"))
}
