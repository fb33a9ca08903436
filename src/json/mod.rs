//! The one JSON parser. It builds and copies nothing, so a bare 81-digit number stays text. Python's `NaN` and
//! `Infinity` are accepted.

pub(crate) mod framing;
mod grammar;
mod node;
mod value;

pub(crate) use grammar::{DEPTH_LIMIT, Json, SyntaxError, scalar_end, string_end, unescape};
pub(crate) use node::Node;
pub(crate) use value::decode;
