//! What a run tells its caller on the way. The library itself prints nothing.

use crate::error::Error;

/// Something that happened in a run.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// An input's layout was detected, and its records come next.
    #[non_exhaustive]
    Reading {
        /// The input's name.
        file: &'a str,
        /// How it is read, in words for a person: the format, the columns, the lines skipped.
        how: &'a str,
        /// An earlier input had the same format and columns.
        is_repeat: bool,
    },
    /// A member of an archive or folder is no data, or was left out, and was skipped.
    #[non_exhaustive]
    Skipped {
        /// The member's name.
        file: &'a str,
        /// The options' `include` or `exclude` left it out.
        is_left_out: bool,
    },
    /// More records were checked.
    Progress(Progress),
    /// An output of an export has been written to its end.
    #[non_exhaustive]
    Exported {
        /// Its place among the outputs.
        output: usize,
        /// Its records and their copies.
        rows: u64,
    },
    /// Something failed. It will be in the summary's errors too.
    Failed(&'a Error),
}

/// How far a run has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The bytes read so far. Compressed input counts as it is stored.
    pub bytes: u64,
    /// The size of all inputs, if each one's is known.
    pub total_bytes: Option<u64>,
    /// The records checked so far.
    pub records: u64,
    /// How many of them are invalid, or in a score, wrong.
    pub invalid: u64,
}
