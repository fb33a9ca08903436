//! Learns from the first lines how an input lays out its grids.

mod line;

pub(super) use line::has_date;
pub(crate) use line::{LineKind, LineStyle};

use super::head::{Extent, Head};
use super::remarks::{Remarks, SampleItem};
use super::turns::Turn;
use super::{RecordLayout, TextLayout};
use crate::detect::failure::is_failure_above_grids;
use crate::detect::{Purpose, Request, SAMPLE};
use crate::grid::drawn::has_dash_blanks;
use crate::grid::tokens::{trim, without_digits};
use crate::grid::{Notation, Spelling, Value};
use crate::lines::lines;
use line::{Numbering, Spreadsheet, is_title_with_grid};

/// How one input lays out its grids.
#[derive(Clone)]
pub struct BlockLayout {
    pub style: LineStyle,
    /// Blank lines stand between grids, not between the bands or rows of one.
    pub blank_ends_grid: bool,
    /// Something stands between any two grids, so ten rows together are one bad 9x9 grid.
    pub grids_stand_apart: bool,
    /// How many lines of prose may stand before a grid: as many as stood before the first.
    pub titles: usize,
    pub remarks: Remarks,
}

/// `None` unless the head is made of rows. `line_grids` is how many grids it has when it is read as a table.
pub(super) fn detect<'h>(head: Head<'h>, line_grids: usize, request: Request<'_>) -> Option<TextLayout<'h>> {
    let (spelling, side) = (request.spelling(), request.spelling().shape.side());
    // A boxed grid has a rule under each row at most, and a title and a blank line.
    let most_lines = SAMPLE * (2 * side + 3);
    let sample: Vec<&[u8]> = lines(head.whole_lines()).take(most_lines).map(|line| line.text).collect();
    let takes_shortcuts = !request.options.no_fast_paths;
    let mut style = LineStyle { spelling, dash_blanks: false, spreadsheet: None, numbering: None, takes_shortcuts };
    style.spreadsheet = spreadsheet(&sample, style);
    style.numbering = numbering(&sample, style, head.extent == Extent::Whole);
    style.dash_blanks = sample.iter().any(|line| has_dash_blanks(line) && style.classify(line) == style.full_row());
    let kinds: Vec<LineKind> = sample.iter().map(|line| style.classify(line)).collect();
    let full_rows = kinds.iter().filter(|&&kind| kind == style.full_row()).count();
    if 2 * full_rows <= side || full_rows <= side * line_grids {
        return None;
    }

    let is_row = |kind: &LineKind| matches!(kind, LineKind::Row { .. });
    let is_title = |kind: &LineKind| matches!(kind, LineKind::Prose | LineKind::FewCells);
    let group_sizes = |ends: &dyn Fn(&LineKind) -> bool| -> Vec<usize> {
        let sizes = kinds.split(ends).map(|group| group.iter().filter(|kind| is_row(kind)).count());
        sizes.filter(|&rows| rows > 0).collect()
    };
    // Some put a blank line after each row, or after each band.
    let between_blanks = group_sizes(&|kind| !is_row(kind) && *kind != LineKind::Rule);
    let is_part = |&&rows: &&usize| rows == 1 || rows == spelling.shape.rows();
    let blank_ends_grid = 2 * between_blanks.iter().filter(is_part).count() <= between_blanks.len();
    let groups =
        group_sizes(&|kind| !is_row(kind) && *kind != LineKind::Rule && (blank_ends_grid || *kind != LineKind::Blank));
    let opening = sample.iter().zip(&kinds).take_while(|(_, kind)| !is_row(kind) && **kind != LineKind::Failure);
    let mut titles: Vec<&[u8]> = opening.filter(|(_, kind)| is_title(kind)).map(|(line, _)| trim(line)).collect();
    titles.retain(|title| !is_failure_above_grids(title));
    // `Grid 0` straight above `Grid 1` is a grid that was lost, and no second kind of title.
    titles.dedup_by(|a, b| without_digits(a) == without_digits(b) && !without_digits(a).is_empty());
    let grids_stand_apart = 2 * groups.iter().filter(|&&rows| rows < 2 * side).count() > groups.len();
    let is_whole = head.extent == Extent::Whole && sample.len() < most_lines;
    // In a score, a line of words is an answer that failed.
    let has_remarks = request.purpose != Purpose::Score && has_more_words_than_titles(&kinds, titles.len());
    let remarks = if has_remarks { remarks(&sample, &kinds, is_whole, spelling) } else { Remarks::default() };
    let layout = BlockLayout { style, blank_ends_grid, grids_stand_apart, titles: titles.len(), remarks };
    titles.extend(layout.remarks.examples(head.text, spelling));
    // The first title stays with its grid, like every later one.
    Some(TextLayout { records: RecordLayout::Blocks(layout), body: 0, titles })
}

/// [`detect`] for a head whose `line_grids` all stand in titles, as in `Puzzle 0043…` above the rows of each solution.
pub(super) fn detect_under_titles<'h>(
    head: Head<'h>,
    line_grids: usize,
    request: Request<'_>,
) -> Option<TextLayout<'h>> {
    let titles =
        lines(head.whole_lines()).take(2 * SAMPLE).filter(|it| is_title_with_grid(it.text, request.spelling()));
    if line_grids == 0 || titles.count() < line_grids {
        return None;
    }
    detect(head, 0, request)
}

fn has_more_words_than_titles(kinds: &[LineKind], titles: usize) -> bool {
    let words = |gap: &[LineKind]| gap.iter().filter(|&&kind| kind == LineKind::Prose).count();
    kinds.split(|kind| matches!(kind, LineKind::Row { .. })).skip(1).any(|gap| words(gap) > titles)
}

/// The lines of words that follow every grid, or every pair.
fn remarks(lines: &[&[u8]], kinds: &[LineKind], is_whole: bool, spelling: Spelling) -> Remarks {
    let (mut sample, mut rows) = (Vec::new(), Vec::new());
    for (&line, kind) in lines.iter().zip(kinds) {
        match kind {
            LineKind::Row { .. } => rows.push(line),
            LineKind::Prose | LineKind::Failure => {
                sample.extend((!rows.is_empty()).then_some(SampleItem::Grid(Turn::Other)));
                sample.push(SampleItem::Words(line));
                rows.clear();
            }
            _ => {}
        }
        if rows.len() == spelling.shape.side() {
            let grid = Value { text: &rows.join(&b'\n'), notation: Notation::Rows };
            sample.push(SampleItem::Grid(Turn::of(grid, spelling)));
            rows.clear();
        }
    }
    Remarks::of(&sample, is_whole, spelling).without_leading()
}

/// Most lines have a field for each cell, and leave some empty. One empty last field is only a trailing separator.
fn spreadsheet(lines: &[&[u8]], style: LineStyle) -> Option<Spreadsheet> {
    b",;\t".iter().find_map(|&delimiter| {
        let style = LineStyle { spreadsheet: Some(Spreadsheet { delimiter, has_empty_rows: false }), ..style };
        let side = style.spelling.shape.side();
        let empties = |line: &&[u8]| Some(style.spreadsheet_row(line)?.filter(|cell| cell.is_empty()).count());
        let rows: Vec<usize> = lines.iter().filter_map(empties).collect();
        let filled = rows.iter().filter(|&&empty| empty < side).count();
        let is_spreadsheet = 2 * rows.iter().filter(|&&empty| (2..side).contains(&empty)).count() > filled;
        is_spreadsheet.then_some(Spreadsheet {
            delimiter,
            has_empty_rows: !filled.is_multiple_of(side) && rows.len().is_multiple_of(side),
        })
    })
}

/// A number on top is a title, and no damaged row, if whole grids follow it.
fn numbering(lines: &[&[u8]], style: LineStyle, is_whole: bool) -> Option<Numbering> {
    let (full_row, side) = (style.full_row(), style.spelling.shape.side());
    let mut lines = lines.iter().map(|line| (line, style.classify(line))).filter(|(_, kind)| *kind != LineKind::Rule);
    let (first, _) =
        lines.find(|(_, kind)| matches!(kind, LineKind::Row { .. })).filter(|(_, kind)| *kind != full_row)?;
    let (numbering, mut rows) = (Numbering::of(first, side)?, 0_usize);
    let mut have_rows_ended = is_whole;
    for (_, kind) in lines.skip_while(|(_, kind)| *kind == LineKind::Blank) {
        if kind != full_row {
            have_rows_ended = true;
            break;
        }
        rows += 1;
    }
    (rows > 0 && rows.is_multiple_of(side) && have_rows_ended).then_some(numbering)
}
