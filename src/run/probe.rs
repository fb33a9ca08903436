//! Looks into a file that an output would replace.

use std::ops::ControlFlow;
use std::path::Path;

use super::offsets;
use crate::detect::{Purpose, Refusal, Request};
use crate::io::{Found, Input, Meter};
use crate::options::Options;
use crate::read;
use crate::report::is_own_output;

/// Whether `file` is a dataset, in any format and container. One that cannot be read counts, since
/// it may be a damaged one. Our own reports, summaries and rows do not.
pub fn holds_grids(file: &Path, options: &Options) -> bool {
    // The run's choice of columns is for its inputs, and need not fit this file.
    let plain = Options::default();
    let offset = offsets::of(options, &file.to_string_lossy());
    is_dataset(file, &plain) || (offset != 0 && is_dataset(file, &Options { offset, ..plain }))
}

fn is_dataset(file: &Path, options: &Options) -> bool {
    let Ok(mut opened) = Input::path(file).open(false) else { return true };
    let walked = opened.walk(&Meter::default(), &mut |found| {
        if may_have_grids(found, options) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    walked.is_break()
}

fn may_have_grids(found: Found<'_>, options: &Options) -> bool {
    let (from, mut content) = match found {
        Found::Skipped(_) | Found::LeftOut(_) => return false,
        Found::Failed(_) => return true,
        Found::Dataset(from, content) => (from, content),
    };
    // The first line of a report may list every problem of a record.
    if !from.is_member && is_own_output(content.stream.peek_fully(64 << 10)) {
        return false;
    }
    // Read as a member, it is searched to its end before it is said to have no grids.
    let opened = read::open(content, true, Request::new(options, Purpose::Check), &mut |_, _| ControlFlow::Break(()));
    !matches!(opened, Err(Refusal::NoGrids | Refusal::Empty | Refusal::NoRecords))
}
