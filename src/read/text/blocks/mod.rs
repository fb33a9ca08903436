//! A line for each row of a grid: plain, spaced, comma-separated, braced or boxed, with titles between grids.

mod framing;
mod line;
mod style;

use super::format::{ChunkEnd, Draft, Head, TextFormat};
use crate::columns::{Name, Request, SAMPLE, Sample};
use crate::finding::Damage;
use crate::grid::drawn::row_cells;
use crate::grid::tokens::trim;
use crate::grid::{Notation, Spelling, Value};
use crate::kernel::prefetch_past;
use crate::lines::{lines, whole_lines};
use crate::read::text::asides::has_nul_run;
use crate::records::{Batch, Binding, Dialect, Fields, Frame, Standing};
use crate::text::quoted;
use framing::{Content, Row, Style};
use line::{Habits, Kind};

/// `line_grids` is how many values looked like grids when the head was read as a table.
pub fn draft<'h>(head: Head<'h>, line_grids: usize, request: Request<'_>) -> Option<Draft<'h>> {
    let (style, titles) = style::detect(head, line_grids, request)?;
    let (text, mut line_of) = (head.whole_lines(), head.line_counter());
    let (mut sample, mut rows, mut joined, mut at) = (Sample::new(vec![Name::default()]), Vec::new(), Vec::new(), 0);
    while at < text.len()
        && sample.len() < SAMPLE
        && let Some(block) = style.block(text, at, true, &mut rows)
    {
        at = block.end;
        if let Content::Rows(count) = block.content {
            sample.add_record(Some(line_of(block.start)));
            sample.set(sample.len() - 1, 0, join_rows(&rows[..count], &style.habits, &mut joined));
        }
    }
    Some(Draft {
        dialect: Dialect::Blocks { has_titles: style.titles > 0 },
        sample,
        // The first title stays with its grid, like every later one.
        body: 0,
        header: None,
        titles,
        obstacle: None,
        finish: Box::new(move |binding, _| Box::new(Blocks { style, binding })),
    })
}

/// Spells sound rows of symbols as one line, and any others as the lines that they were.
#[inline]
fn join_rows<'a>(rows: &[Row<'_>], habits: &Habits, out: &'a mut Vec<u8>) -> Value<'a> {
    let side = habits.spelling.shape.side();
    let (mut is_sound, mut cells) = (rows.len() == side, 0);
    out.clear();
    for (number, row) in (1..).zip(rows) {
        let mut take = |cell: &[u8]| {
            cells += 1;
            out.extend_from_slice(if cell.is_empty() { b"." } else { cell });
        };
        if let Some(row) = &row.simple {
            out.extend_from_slice(row);
            cells += row.len();
        } else if let Some(row) = habits.sheet_row(row.line.text) {
            row.for_each(take);
        } else {
            is_sound &= row_cells(trim(row.line.text), habits.spelling, &mut take);
        }
        is_sound &= out.len() == side * number && cells == out.len();
    }
    if is_sound {
        return Value::text(out);
    }
    let spell = |row: &Row<'_>| match habits.sheet_row(row.line.text) {
        Some(cells) => cells.map(|cell| if cell.is_empty() { b"." } else { cell }).collect::<Vec<_>>().join(&b' '),
        None => trim(row.line.text).to_vec(),
    };
    *out = rows.iter().map(spell).collect::<Vec<_>>().join(&b'\n');
    Value { text: out, notation: Notation::Rows }
}

/// A block's one field.
struct Joined<'a>(Option<Value<'a>>);

impl Fields for Joined<'_> {
    fn stored(&self, _: usize) -> Option<&[u8]> {
        None
    }

    fn value<'a>(&'a self, _: usize, _: Spelling, _: &'a mut Vec<u8>) -> Option<Value<'a>> {
        self.0
    }
}

#[derive(Clone)]
struct Blocks {
    style: Style,
    binding: Binding,
}

impl Blocks {
    /// Counts the lines before a record. A grid among them may be on one line, or commented out row by row.
    fn skip(&mut self, text: &[u8], count: u64, batch: &mut Batch) {
        let mut before = 0;
        if self.binding.finds_grid(text) {
            let is_title = |line: &&[u8]| self.style.habits.classify(line) != Kind::Aside;
            let titles = lines(text).map(|line| line.text).filter(is_title).collect::<Vec<_>>().join(&b'\n');
            if self.binding.finds_grid(&titles) {
                self.binding.pass_over_title(&titles);
            } else {
                before = lines(text).position(|line| self.binding.finds_grid(line.text)).unwrap_or(0) as u64;
                batch.skip_lines(before);
                batch.pass_over(None, Standing::Named, false);
            }
        }
        batch.skip_lines(count - before);
    }
}

impl TextFormat for Blocks {
    fn fork(&self) -> Box<dyn TextFormat> {
        Box::new(self.clone())
    }

    fn guess_start(&mut self, text: &[u8]) -> Option<usize> {
        self.style.sure_end(text)
    }

    fn cut(&mut self, text: &[u8]) -> usize {
        // A sure end near the back spares the walk from the front.
        let (text, mut rows) = (whole_lines(text), Vec::new());
        let back = text.len().saturating_sub(8 << 10);
        let mut at = self.style.sure_end(&text[back..]).map_or(0, |end| back + end);
        while let Some(block) = self.style.block(text, at, false, &mut rows) {
            at = block.end;
        }
        at
    }

    fn decode(&mut self, chunk: &[u8], _: ChunkEnd, batch: &mut Batch) -> usize {
        let (mut rows, mut joined, mut at) = (Vec::new(), Vec::new(), 0);
        while at < chunk.len()
            && !batch.is_full()
            && let Some(block) = self.style.block(chunk, at, true, &mut rows)
        {
            prefetch_past(chunk, at..block.end);
            self.skip(&chunk[at..block.start], block.skipped, batch);
            let mut frame = Frame { span: at..block.end, lines: block.lines, ..Frame::default() };
            at = block.end;
            let value = match block.content {
                Content::Nothing => continue,
                Content::Prose(line) => {
                    frame.damage =
                        Some(if has_nul_run(line) { Damage::Nuls } else { Damage::Prose(quoted(trim(line))) });
                    None
                }
                Content::Rows(count) => Some(join_rows(&rows[..count], &self.style.habits, &mut joined)),
            };
            self.binding.read(&Joined(value), &frame, batch);
        }
        at
    }
}
