//! How a command ends.

use std::io;

use crate::Verdict;

#[derive(Clone, Copy)]
pub enum Status {
    Valid = 0,
    Invalid = 1,
    Failed = 2,
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Status {
        match verdict {
            Verdict::Valid => Status::Valid,
            Verdict::Invalid => Status::Invalid,
            Verdict::Failed => Status::Failed,
        }
    }
}

/// Something that ends a command with status 2.
pub enum Failure {
    Message(String),
    /// The reader has gone, as `head` does, and wants no complaint.
    ClosedPipe,
}

impl From<crate::Error> for Failure {
    fn from(error: crate::Error) -> Failure {
        Failure::Message(error.to_string())
    }
}

impl From<io::Error> for Failure {
    /// Outputs put their names in their errors.
    fn from(error: io::Error) -> Failure {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
            _ => Failure::Message(format!("cannot write: {error}")),
        }
    }
}
