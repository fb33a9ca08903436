//! Turns the `parquet` crate's errors and panics into this crate's errors, and back.

use std::io;

use parquet::errors::ParquetError;

use crate::error::{Error, ErrorCode};

pub fn corrupt(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::Corrupt, format!("the Parquet file is corrupt or truncated: {cause}"))
}

/// Wraps an error so that it passes through the crate's code, and [`guarded`] gives it back unchanged.
pub fn external(error: Error) -> ParquetError {
    ParquetError::External(Box::new(error))
}

/// Runs the crate's code, which has been known to panic on corrupt files.
pub fn guarded<T>(read: impl FnOnce() -> Result<T, ParquetError>) -> Result<T, Error> {
    match std::panic::catch_unwind(std::panic::AssertUnwindSafe(read)) {
        Ok(result) => result.map_err(unwrap_error),
        Err(_) => Err(corrupt("its pages cannot be decoded")),
    }
}

fn unwrap_error(error: ParquetError) -> Error {
    match error {
        ParquetError::External(cause) => match cause.downcast::<io::Error>() {
            // A reader passes an `Error` inside an `io::Error`.
            Ok(cause) => cause.downcast().unwrap_or_else(corrupt),
            Err(cause) => cause.downcast().map_or_else(corrupt, |error| *error),
        },
        ParquetError::General(cause) | ParquetError::EOF(cause) => corrupt(cause),
        other => corrupt(other),
    }
}
