//! A line for each row of a grid: plain, spaced, comma-separated, braced or boxed, with titles between grids.

mod framing;

use super::format::{ChunkEnd, TextFormat};
use super::sampled::SampledText;
use crate::detect::columns::Name;
use crate::detect::layout::blocks::{BlockLayout, LineKind, LineStyle};
use crate::detect::layout::{Head, has_nul_run};
use crate::detect::{SAMPLE, Sample};
use crate::finding::Malformation;
use crate::grid::drawn::row_cells;
use crate::grid::tokens::trim;
use crate::grid::{Notation, Spelling, Value};
use crate::kernel::prefetch_past;
use crate::lines::{lines, whole_lines};
use crate::records::{Batch, Binding, Dialect, Fields, Frame, Standing};
use crate::text::quoted;
use framing::{Content, Row};

pub fn sample(head: Head<'_>, layout: BlockLayout) -> SampledText<'_> {
    let (text, mut line_of) = (head.whole_lines(), head.line_counter());
    let (mut sample, mut rows, mut joined, mut at) = (Sample::new(vec![Name::default()]), Vec::new(), Vec::new(), 0);
    while at < text.len()
        && sample.len() < SAMPLE
        && let Some(block) = layout.block(text, at, true, &mut rows)
    {
        at = block.end;
        if let Content::Rows(count) = block.content {
            sample.add_record(Some(line_of(block.start)));
            sample.set(sample.len() - 1, 0, join_rows(&rows[..count], &layout.style, &mut joined));
        }
    }
    SampledText {
        dialect: Dialect::Blocks { has_titles: layout.titles > 0 },
        sample,
        body: 0,
        header: None,
        titles: Vec::new(),
        obstacle: None,
        make_format: Box::new(move |binding, _| Box::new(Blocks { layout, binding })),
    }
}

/// Spells sound rows of symbols as one line, and any others as the lines that they were.
#[inline]
fn join_rows<'a>(rows: &[Row<'_>], style: &LineStyle, out: &'a mut Vec<u8>) -> Value<'a> {
    let side = style.spelling.shape.side();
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
        } else if let Some(row) = style.spreadsheet_row(row.line.text) {
            row.for_each(take);
        } else {
            is_sound &= row_cells(trim(row.line.text), style.spelling, &mut take);
        }
        is_sound &= out.len() == side * number && cells == out.len();
    }
    if is_sound {
        return Value::text(out);
    }
    let spell = |row: &Row<'_>| match style.spreadsheet_row(row.line.text) {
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
    layout: BlockLayout,
    binding: Binding,
}

impl Blocks {
    /// Counts the lines before a record. A grid among them may be on one line, or commented out row by row.
    fn skip(&mut self, text: &[u8], count: u64, batch: &mut Batch) {
        let mut before = 0;
        if self.binding.others.finds_grid(text) {
            let is_title = |line: &&[u8]| self.layout.style.classify(line) != LineKind::Comment;
            let titles = lines(text).map(|line| line.text).filter(is_title).collect::<Vec<_>>().join(&b'\n');
            if self.binding.others.finds_grid(&titles) {
                self.binding.others.read_title(&titles);
            } else {
                before = lines(text).position(|line| self.binding.others.finds_grid(line.text)).unwrap_or(0) as u64;
                batch.skip_lines(before);
                batch.note_other_grid(None, Standing::Named, false);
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
        self.layout.sure_end(text)
    }

    fn cut(&mut self, text: &[u8]) -> usize {
        // A sure end near the back spares the walk from the front.
        let (text, mut rows) = (whole_lines(text), Vec::new());
        let back = text.len().saturating_sub(8 << 10);
        let mut at = self.layout.sure_end(&text[back..]).map_or(0, |end| back + end);
        while let Some(block) = self.layout.block(text, at, false, &mut rows) {
            at = block.end;
        }
        at
    }

    fn decode(&mut self, chunk: &[u8], _: ChunkEnd, batch: &mut Batch) -> usize {
        let (mut rows, mut joined, mut at) = (Vec::new(), Vec::new(), 0);
        while at < chunk.len()
            && !batch.is_full()
            && let Some(block) = self.layout.block(chunk, at, true, &mut rows)
        {
            prefetch_past(chunk, at..block.end);
            self.skip(&chunk[at..block.start], block.skipped, batch);
            let mut frame = Frame { span: at..block.end, lines: block.lines, ..Frame::default() };
            at = block.end;
            let value = match block.content {
                Content::Nothing => continue,
                Content::Prose(line) => {
                    frame.malformation = Some(if has_nul_run(line) {
                        Malformation::Nuls
                    } else {
                        Malformation::Prose(quoted(trim(line)))
                    });
                    None
                }
                Content::Rows(count) => Some(join_rows(&rows[..count], &self.layout.style, &mut joined)),
            };
            self.binding.read(&Joined(value), &frame, batch);
        }
        at
    }
}
