//! The one JSON parser. It builds and copies nothing, so a bare 81-digit number stays text. Python's `NaN` and
//! `Infinity` are accepted.

mod error;
pub(crate) mod framing;
mod grammar;
mod node;
mod python;
mod strings;
mod value;

pub(crate) use error::SyntaxError;
pub(crate) use grammar::{DEPTH_LIMIT, Json, scalar_end};
pub(crate) use node::Node;
pub(crate) use python::from_python;
pub(crate) use strings::{escapes_printable_ascii, string_end, unescape};
pub(crate) use value::{decode, is_object_of_rows};
