//! The ways in which Arrow data can be damaged.

use crate::error::{Error, ErrorCode};

pub fn corrupt(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::Corrupt, format!("the Arrow data is corrupt: {cause}"))
}

pub fn truncated(cause: &str) -> Error {
    Error::new(ErrorCode::Corrupt, format!("the Arrow data is truncated: {cause}"))
}

pub fn joined() -> Error {
    corrupt("it has data outside its batches, as when several files are joined together; name each as an input")
}

pub fn buffer_too_short() -> Error {
    corrupt("a buffer is too short for its rows")
}

/// Arrow stores lengths and offsets as signed numbers.
pub fn length(stored: i64) -> Result<usize, Error> {
    match isize::try_from(stored) {
        Ok(length @ 0..) => Ok(length.cast_unsigned()),
        _ => Err(corrupt("a length is out of range")),
    }
}
