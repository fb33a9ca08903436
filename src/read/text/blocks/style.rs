//! Learns from the first lines how an input lays out its grids.

use super::framing::Style;
use super::line::{Habits, Kind, Numbering, Sheet};
use crate::columns::{Request, SAMPLE, reports_failure};
use crate::grid::drawn::has_dash_blanks;
use crate::grid::tokens::{trim, without_digits};
use crate::lines::lines;
use crate::read::text::format::{Extent, Head};

/// The style and the titles before the first grid, if the head is made of rows.
pub fn detect<'h>(head: Head<'h>, line_grids: usize, request: Request<'_>) -> Option<(Style, Vec<&'h [u8]>)> {
    let (spelling, side) = (request.spelling(), request.spelling().shape.side());
    // A boxed grid has a rule under each row at most, and a title and a blank line.
    let sample: Vec<&[u8]> = lines(head.whole_lines()).take(SAMPLE * (2 * side + 3)).map(|line| line.text).collect();
    let takes_shortcuts = !request.options.no_fast_paths;
    let mut habits = Habits { spelling, dash_blanks: false, sheet: None, numbering: None, takes_shortcuts };
    habits.sheet = sheet(&sample, habits);
    habits.numbering = numbering(&sample, habits, head.extent == Extent::Whole);
    habits.dash_blanks = sample.iter().any(|line| has_dash_blanks(line) && habits.classify(line) == habits.full_row());
    let kinds: Vec<Kind> = sample.iter().map(|line| habits.classify(line)).collect();
    let full_rows = kinds.iter().filter(|&&kind| kind == habits.full_row()).count();
    if 2 * full_rows <= side || full_rows <= side * line_grids {
        return None;
    }

    let is_row = |kind: &Kind| matches!(kind, Kind::Row { .. });
    let is_title = |kind: &Kind| matches!(kind, Kind::Prose | Kind::Stub);
    let group_sizes = |ends: &dyn Fn(&Kind) -> bool| -> Vec<usize> {
        let sizes = kinds.split(ends).map(|group| group.iter().filter(|kind| is_row(kind)).count());
        sizes.filter(|&rows| rows > 0).collect()
    };
    // Some put a blank line after each row, or after each band.
    let between_blanks = group_sizes(&|kind| !is_row(kind) && *kind != Kind::Rule);
    let is_part = |&&rows: &&usize| rows == 1 || rows == spelling.shape.rows();
    let blank_ends_grid = 2 * between_blanks.iter().filter(is_part).count() <= between_blanks.len();
    let groups = group_sizes(&|kind| !is_row(kind) && *kind != Kind::Rule && (blank_ends_grid || *kind != Kind::Blank));
    let opening = sample.iter().zip(&kinds).take_while(|(_, kind)| !is_row(kind) && **kind != Kind::Failure);
    let mut titles: Vec<&[u8]> = opening.filter(|(_, kind)| is_title(kind)).map(|(line, _)| trim(line)).collect();
    titles.retain(|title| !reports_failure(title));
    // `Grid 0` straight above `Grid 1` is a grid that was lost, and no second kind of title.
    titles.dedup_by(|a, b| without_digits(a) == without_digits(b) && !without_digits(a).is_empty());
    let grids_stand_apart = 2 * groups.iter().filter(|&&rows| rows < 2 * side).count() > groups.len();
    Some((Style { habits, blank_ends_grid, grids_stand_apart, titles: titles.len() }, titles))
}

/// Most lines have a field for each cell, and leave some empty. One empty last field is only a trailing separator.
fn sheet(lines: &[&[u8]], habits: Habits) -> Option<Sheet> {
    b",;\t".iter().find_map(|&delimiter| {
        let habits = Habits { sheet: Some(Sheet { delimiter, has_empty_rows: false }), ..habits };
        let side = habits.spelling.shape.side();
        let empties = |line: &&[u8]| Some(habits.sheet_row(line)?.filter(|cell| cell.is_empty()).count());
        let rows: Vec<usize> = lines.iter().filter_map(empties).collect();
        let filled = rows.iter().filter(|&&empty| empty < side).count();
        let is_sheet = 2 * rows.iter().filter(|&&empty| (2..side).contains(&empty)).count() > filled;
        is_sheet.then_some(Sheet {
            delimiter,
            has_empty_rows: !filled.is_multiple_of(side) && rows.len().is_multiple_of(side),
        })
    })
}

/// A number on top is a title, and no damaged row, if whole grids follow it.
fn numbering(lines: &[&[u8]], habits: Habits, is_whole: bool) -> Option<Numbering> {
    let (full_row, side) = (habits.full_row(), habits.spelling.shape.side());
    let mut lines = lines.iter().map(|line| (line, habits.classify(line))).filter(|(_, kind)| *kind != Kind::Rule);
    let (first, _) = lines.find(|(_, kind)| matches!(kind, Kind::Row { .. })).filter(|(_, kind)| *kind != full_row)?;
    let (numbering, mut rows) = (Numbering::of(first, side)?, 0_usize);
    let stopped = lines.skip_while(|(_, kind)| *kind == Kind::Blank).any(|(_, kind)| {
        rows += usize::from(kind == full_row);
        kind != full_row
    });
    (rows > 0 && rows.is_multiple_of(side) && (stopped || is_whole)).then_some(numbering)
}
