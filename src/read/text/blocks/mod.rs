//! A line for each row of a grid: plain, spaced, comma-separated, braced or boxed, with titles between grids.

mod framing;
mod template;

use super::entries::{Entries, Entry, EntryReader, Next, Values, sample_in_turn, skip_lines};
use super::format::{ChunkEnd, TextFormat};
use super::sampled::SampledText;
use super::template::Template;
use crate::detect::columns::Name;
use crate::detect::layout::blocks::{BlockLayout, LineKind, LineStyle};
use crate::detect::layout::{Head, has_nul_run};
use crate::detect::{Request, SAMPLE, Sample};
use crate::finding::Malformation;
use crate::grid::drawn::row_cells;
use crate::grid::tokens::trim;
use crate::grid::{Notation, Value};
use crate::kernel::prefetch_past;
use crate::lines::{lines, whole_lines};
use crate::records::{Batch, Binding, Dialect, Frame};
use crate::text::quoted;
use framing::{Content, Row};
use template::template_of_blocks;

pub fn sample<'h>(head: Head<'h>, layout: BlockLayout, request: Request<'_>) -> SampledText<'h> {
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
    let in_turn = sample_in_turn(&sample, request);
    let (is_in_turn, spelling) = (in_turn.is_some(), request.spelling());
    SampledText {
        dialect: if is_in_turn { Dialect::BlocksInTurn } else { Dialect::Blocks { has_titles: layout.titles > 0 } },
        sample: in_turn.unwrap_or(sample),
        body: 0,
        header: None,
        titles: Vec::new(),
        obstacle: None,
        make_format: Box::new(move |binding, request| {
            let has_template = !is_in_turn && !request.options.no_fast_paths;
            let template = if has_template { template_of_blocks(text, &layout, &binding) } else { None };
            let entries = Blocks { layout, binding, template };
            if is_in_turn { Box::new(EntryReader { entries, spelling, is_in_turn }) } else { Box::new(entries) }
        }),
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

/// What is wrong with a line of words that stands where a grid should.
fn malformation_of(line: &[u8]) -> Malformation {
    if has_nul_run(line) { Malformation::Nuls } else { Malformation::Prose(quoted(trim(line))) }
}

#[derive(Clone)]
struct Blocks {
    layout: BlockLayout,
    binding: Binding,
    template: Option<Template>,
}

impl Entries for Blocks {
    fn next(&mut self, text: &[u8], start: usize, complete: bool) -> Next {
        let (mut rows, mut joined) = (Vec::new(), Vec::new());
        let Some(block) = self.layout.block(text, start, complete, &mut rows) else { return Next::Nothing };
        let (value, malformation) = match block.content {
            Content::Nothing => return Next::Nothing,
            Content::Prose(line) => (None, Some(malformation_of(line))),
            Content::Rows(count) => {
                let notation = join_rows(&rows[..count], &self.layout.style, &mut joined).notation;
                (Some((joined, notation)), None)
            }
        };
        Next::Entry(Entry { start: block.start, end: block.end, copied_from: block.copied_from, value, malformation })
    }

    /// A grid among the lines may be on one line, or commented out row by row.
    #[inline]
    fn search_skipped(&mut self, text: &[u8]) -> Option<u64> {
        if !self.binding.others.finds_grid(text) {
            return None;
        }
        let is_title = |line: &&[u8]| self.layout.style.classify(line) != LineKind::Comment;
        let titles = lines(text).map(|line| line.text).filter(is_title).collect::<Vec<_>>().join(&b'\n');
        if self.binding.others.finds_grid(&titles) {
            self.binding.others.read_title(&titles);
            return None;
        }
        Some(lines(text).position(|line| self.binding.others.finds_grid(line.text)).unwrap_or(0) as u64)
    }

    fn binding(&mut self) -> &mut Binding {
        &mut self.binding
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
            skip_lines(block.skipped, self.search_skipped(&chunk[at..block.start]), batch);
            let mut frame = Frame { span: block.copied_from..block.end, lines: block.lines, ..Frame::default() };
            at = block.end;
            let value = match block.content {
                Content::Nothing => continue,
                Content::Prose(line) => {
                    frame.malformation = Some(malformation_of(line));
                    None
                }
                Content::Rows(count) => Some(join_rows(&rows[..count], &self.layout.style, &mut joined)),
            };
            self.binding.read(&Values(&[value]), &frame, batch);
            at = self.template.as_ref().map_or(at, |template| template.read_matching(chunk, at, batch));
        }
        at
    }
}
