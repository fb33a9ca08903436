//! Finds the remarks among a table's lines. That comes first, since they would sway its delimiter and its width.

use super::line::Line;
use crate::detect::grids::has_grid_run;
use crate::detect::layout::head::{Extent, Head};
use crate::detect::layout::remarks::{Remarks, SampleItem, Seen, is_closing_line};
use crate::detect::layout::skipped_lines::{is_comment, is_filler};
use crate::detect::layout::turns::Turn;
use crate::detect::{Purpose, Request, SAMPLE};
use crate::grid::{Spelling, Value};
use crate::lines::lines;

/// If so many grids follow each other, no line comes with every record.
const MOST_GRIDS_TOGETHER: usize = 8;

/// Enough for the steps of each solution in a sample.
const MOST_LINES: usize = 128 * SAMPLE;

pub fn find(head: Head<'_>, request: Request<'_>) -> Remarks {
    // In a score, a line of words is an answer that failed.
    if request.purpose == Purpose::Score {
        return Remarks::default();
    }
    let spelling = request.spelling();
    let (mut sample, mut grids, mut together, mut first_grid) = (Vec::new(), 0, 0, None);
    let mut lines = lines(head.whole_lines()).map(|line| line.text);
    for line in lines.by_ref().take(MOST_LINES) {
        if is_filler(line) || is_comment(line.trim_ascii_start(), spelling) || is_closing_line(line) {
            continue;
        }
        // A line inside quotes is a part of its record.
        if memchr::memchr_iter(b'"', line).count() % 2 == 1 || together == MOST_GRIDS_TOGETHER {
            return Remarks::default();
        }
        if has_grid_run(line, spelling.shape) {
            sample.push(SampleItem::Grid(Turn::of(Value::text(line), spelling)));
            first_grid.get_or_insert(line);
            (grids, together) = (grids + 1, together + 1);
        } else if first_grid.is_none_or(|record| !has_same_fields(line, record)) {
            sample.push(SampleItem::Words(line));
            together = 0;
        }
        // Blocks have no line with a whole grid.
        if grids == SAMPLE || (grids == 0 && sample.len() == SAMPLE) {
            break;
        }
    }
    if grids == 0 {
        return Remarks::default();
    }
    Remarks::of(&sample, head.extent == Extent::Whole && lines.next().is_none(), spelling)
}

/// `Solving puzzle 1` and `Solving puzzle 2` above the first grid are no titles, since the first has lost its grid.
/// Returns the first remark among `titles`, if one comes twice there.
pub fn first_of_lost_records(titles: &[Line<'_>], remarks: &Remarks, spelling: Spelling) -> Option<usize> {
    let first = titles.iter().position(|line| remarks.has(line.text, spelling))?;
    let mut seen = Seen::default();
    let mut with_remarks = titles.iter().filter(|line| remarks.has(line.text, spelling));
    let comes_twice = with_remarks.any(|line| !remarks.skips(line.text, spelling, &mut seen));
    comes_twice.then_some(first)
}

/// `2,no luck` beside `1,4839…` is a row of the table.
fn has_same_fields(line: &[u8], record: &[u8]) -> bool {
    let Some(&delimiter) = record.trim_ascii().iter().find(|byte| b",;\t|: ".contains(byte)) else { return false };
    let count = |text: &[u8]| memchr::memchr_iter(delimiter, text.trim_ascii()).count();
    // `4839… 0.25` may be followed by `Solved quickly`.
    count(line) == count(record) && (delimiter != b' ' || line.first().is_some_and(u8::is_ascii_digit))
}
