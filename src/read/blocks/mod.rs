//! Nine lines a grid: plain, spaced, comma-separated, braced or boxed, with titles between grids.

mod framing;
mod line;

use super::batch::{Batch, Record, Value};
use super::columns::{self, Profile, Request, SAMPLE};
use super::plan::{Extent, Head, Layout, Opening, TextFormat, TextPlan};
use crate::error::Error;
use crate::finding::{Damage, InputFormat};
use crate::grid::spelling::{Notation, has_dash_blanks, is_evenly_grouped, row_cells, trim};
use crate::grid::{ByRole, Role};
use crate::lines::{lines, whole_lines};
use crate::text::quoted;
use framing::{Content, Row, Style};
use line::{FULL_ROW, Kind, Numbering, classify, classify_among, simple_row};

/// The lines of a boxed grid with a title and a blank line.
const MOST_LINES_A_GRID: usize = 21;

/// `line_grids` is how many values looked like grids when the head was read as a table.
pub fn detect(head: Head<'_>, line_grids: usize, request: Request<'_>) -> Result<Option<TextPlan>, Error> {
    let text = head.whole_lines();
    let sample = || lines(text).take(SAMPLE * MOST_LINES_A_GRID).map(|line| line.text);
    let numbering = numbering(sample(), head.extent == Extent::Whole);
    let dash_blanks = sample().any(|line| has_dash_blanks(line) && classify_among(line, false, numbering) == FULL_ROW);
    let kinds: Vec<Kind> = sample().map(|line| classify_among(line, dash_blanks, numbering)).collect();
    let full_rows = kinds.iter().filter(|&&kind| kind == FULL_ROW).count();
    if full_rows < 5 || full_rows <= 9 * line_grids {
        return Ok(None);
    }

    let is_row = |kind: &Kind| matches!(kind, Kind::Row { .. });
    let is_title = |kind: &Kind| matches!(kind, Kind::Prose | Kind::Stub);
    let group_sizes = |ends: &dyn Fn(&Kind) -> bool| -> Vec<usize> {
        kinds
            .split(ends)
            .map(|group| group.iter().filter(|kind| is_row(kind)).count())
            .filter(|&rows| rows > 0)
            .collect()
    };
    let between_blanks = group_sizes(&|kind| !is_row(kind) && *kind != Kind::Rule);
    let blank_ends_grid =
        2 * between_blanks.iter().filter(|&&rows| rows == 1 || rows == 3).count() <= between_blanks.len();
    let groups =
        group_sizes(&|kind| is_title(kind) || *kind == Kind::Aside || (blank_ends_grid && *kind == Kind::Blank));
    let openers = || sample().zip(&kinds).take_while(|(_, kind)| !is_row(kind)).filter(|(_, kind)| is_title(kind));
    let style = Style {
        dash_blanks,
        blank_ends_grid,
        grids_stand_apart: 2 * groups.iter().filter(|&&rows| rows < 18).count() > groups.len(),
        titles: openers().count(),
        numbering,
    };

    let profiles = [profile(style, text)];
    let roles = columns::assign(&profiles, request)?;
    let role = if roles.grids.solution.is_some() { Role::Solution } else { Role::Puzzle };
    let dialect = if style.titles > 0 { "nine lines a grid, with titles" } else { "nine lines a grid" };
    Ok(Some(TextPlan {
        layout: Layout::new(InputFormat::Blocks, dialect, &profiles, &roles),
        // The first title stays with its grid, like every later one.
        opening: Opening::new(&[], None, openers().map(|(line, _)| trim(line))),
        format: Box::new(Blocks { style, role }),
    }))
}

/// A number on top is a title, and no damaged row, if whole grids follow it.
fn numbering<'a>(lines: impl Iterator<Item = &'a [u8]>, is_whole: bool) -> Option<Numbering> {
    let mut lines = lines.map(|line| (line, classify(line, false))).filter(|(_, kind)| *kind != Kind::Rule);
    let (first, _) = lines.find(|(_, kind)| matches!(kind, Kind::Row { .. })).filter(|(_, kind)| *kind != FULL_ROW)?;
    let (numbering, mut rows) = (Numbering::of(first)?, 0_usize);
    let stopped = lines.skip_while(|(_, kind)| *kind == Kind::Blank).any(|(_, kind)| {
        rows += usize::from(kind == FULL_ROW);
        kind != FULL_ROW
    });
    (rows > 0 && rows.is_multiple_of(9) && (stopped || is_whole)).then_some(numbering)
}

fn profile(style: Style, text: &[u8]) -> Profile {
    let (mut rows, mut at, mut values) = (Vec::new(), 0, Vec::new());
    while at < text.len()
        && values.len() < SAMPLE
        && let Some(block) = style.block(text, at, true, &mut rows)
    {
        at = block.end;
        if let Content::Rows(count) = block.content {
            let mut joined = Vec::new();
            let notation = join_rows(&rows[..count], &mut joined);
            values.push((joined, notation));
        }
    }
    let mut profile = Profile::new(None, 0..1, values.len());
    values.iter().for_each(|(text, notation)| profile.observe(Value { text, notation: *notation }));
    profile
}

/// Spells sound rows as 81 characters, and damaged ones as the lines that they were.
fn join_rows(rows: &[Row<'_>], out: &mut Vec<u8>) -> Notation {
    out.clear();
    let mut sound = rows.len() == 9;
    for (number, row) in rows.iter().enumerate() {
        match simple_row(row.line.text) {
            Some(cells) => out.extend_from_slice(&cells),
            None => {
                let spelled = trim(row.line.text);
                out.extend(row_cells(spelled).flatten());
                sound &= is_evenly_grouped(spelled);
            }
        }
        sound &= out.len() == 9 * (number + 1);
    }
    if sound {
        return Notation::Text;
    }
    *out = rows.iter().map(|row| trim(row.line.text)).collect::<Vec<_>>().join(&b'\n');
    Notation::Rows
}

#[derive(Clone)]
struct Blocks {
    style: Style,
    role: Role,
}

impl TextFormat for Blocks {
    fn fork(&self) -> Box<dyn TextFormat> {
        Box::new(self.clone())
    }

    fn has_line_records(&self) -> bool {
        false
    }

    fn cut(&self, text: &[u8]) -> usize {
        let (text, mut rows, mut at) = (whole_lines(text), Vec::new(), 0);
        while let Some(block) = self.style.block(text, at, false, &mut rows) {
            at = block.end;
        }
        at
    }

    fn decode(&mut self, chunk: &[u8], _last: bool, batch: &mut Batch) -> usize {
        let (mut rows, mut joined, mut at) = (Vec::new(), Vec::new(), 0);
        while at < chunk.len()
            && let Some(block) = self.style.block(chunk, at, true, &mut rows)
        {
            batch.skip_lines(block.skipped);
            let mut record = Record { span: at..block.end, ..Record::default() };
            at = block.end;
            match block.content {
                Content::Nothing => continue,
                Content::Prose(line) => record.damage = Some(Damage::Prose(quoted(trim(line)))),
                Content::Rows(count) => {
                    let notation = join_rows(&rows[..count], &mut joined);
                    record.values =
                        ByRole::from_fn(|role| (role == self.role).then_some(Value { text: &joined, notation }));
                }
            }
            batch.push(record, block.lines);
        }
        at
    }
}
