//! Grids with names before them, in YAML, XML, source code, links or a log.
//!
//! A record ends only where the next one starts, so such a text is read as a stream.

use std::collections::VecDeque;

use super::entries::{Values, skip_lines};
use super::format::{ChunkEnd, TextFormat};
use super::sampled::SampledText;
use crate::detect::columns::Name;
use crate::detect::layout::labelled::{Content, Item, LabelledLayout, Part, Records, is_comment_line};
use crate::detect::layout::{Extent, Head, has_nul_run, has_swallowed_record};
use crate::detect::{SAMPLE, Sample};
use crate::finding::Malformation;
use crate::grid::Value;
use crate::lines::{count_line_ends, lines};
use crate::records::{Batch, Binding, Dialect, Frame};
use crate::text::quoted;

/// The last items of a text may change with what follows it. Those before them cannot.
const UNSURE_ITEMS: usize = 2;

/// The records start at `body`.
pub fn sample(head: Head<'_>, body: usize, layout: LabelledLayout) -> SampledText<'_> {
    let (mut sample, mut line_of) = (Sample::new(layout.names.clone()), head.line_counter());
    let text = &head.text[body..];
    let text = if head.extent == Extent::Whole { text } else { &text[..whole_records(text, SAMPLE, &layout)] };
    let mut records = Records::new(text, &layout);
    while sample.len() < SAMPLE
        && let record @ [(_, first), ..] = records.next_record()
    {
        sample.add_record(Some(line_of(body + first.place.start)));
        for (part, item) in record {
            if let (Part::Field(field), Some(value)) = (part, item.value()) {
                sample.set(sample.len() - 1, *field, value);
            }
        }
    }
    drop(records);
    SampledText {
        dialect: Dialect::Labelled { is_in_turn: layout.is_in_turn },
        sample,
        body,
        header: None,
        titles: Vec::new(),
        obstacle: None,
        make_format: Box::new(move |binding, _| Box::new(Labelled { layout, binding })),
    }
}

/// How many bytes of `text` are whole records, whatever follows it. It looks at about `most` records.
fn whole_records(text: &[u8], most: usize, layout: &LabelledLayout) -> usize {
    let mut records = Records::new(text, layout);
    // The ends that could be the answer, each with the number of items before it.
    let (mut ends, mut sure_end) = (VecDeque::new(), 0);
    let (mut items, mut last_end) = (0, None);
    for _ in 0..most.saturating_add(UNSURE_ITEMS + 1) {
        let record @ [(_, first), ..] = records.next_record() else { break };
        if !first.follows_previous
            && let Some(end) = last_end
        {
            ends.push_back((items, end));
        }
        items += record.len();
        last_end = record.last().filter(|(_, last)| !last.needs_rest).map(|(_, last)| last.place.end);
        while let Some((_, end)) = ends.pop_front_if(|(before, _)| *before + UNSURE_ITEMS < items) {
            sure_end = end;
        }
    }
    sure_end
}

#[derive(Clone)]
struct Labelled {
    layout: LabelledLayout,
    binding: Binding,
}

/// The first whole line of `text` that is a comment with a grid, from 0. `text` starts in the middle of a line.
fn commented_out(text: &[u8], layout: &LabelledLayout, binding: &Binding) -> Option<u64> {
    let has_grid = |line: &[u8]| is_comment_line(line, layout.spelling) && binding.others.finds_grid(line);
    lines(text).skip(1).position(|line| has_grid(line.text)).map(|line| line as u64)
}

/// Counts the lines between two records. The first line end is that of the record before.
fn skip(gap: &[u8], is_last: bool, layout: &LabelledLayout, binding: &Binding, batch: &mut Batch) {
    let line_ends = count_line_ends(gap);
    if line_ends == 0 {
        return;
    }
    batch.count(0, 1, 0..0);
    let has_open_line = is_last && !matches!(gap.last(), Some(b'\n' | b'\r'));
    let count = line_ends - 1 + u64::from(has_open_line);
    skip_lines(count, commented_out(gap, layout, binding).filter(|&line| line < count), batch);
}

/// What is wrong with a record that has `item`, which the first records had no name for.
fn read_late_field(item: &Item<'_>, binding: &mut Binding) -> Option<Malformation> {
    let (name, value) = (item.name?.text, item.value()?);
    if value.read(binding.spelling()).shaped().is_none() && !binding.others.finds_grid(value.text) {
        return Some(Malformation::Piece(quoted(name)));
    }
    if let Some(copier) = &mut binding.copier {
        copier.note_surplus(&[]);
    }
    binding.others.read_late_field(value.text, || Some((Name::of(name), value)))
}

fn read(record: &[(Part, Item<'_>)], mut frame: Frame, fields: usize, binding: &mut Binding, batch: &mut Batch) {
    let mut values: smallvec::SmallVec<[Option<Value<'_>>; 4]> = smallvec::smallvec![None; fields];
    for (part, item) in record {
        let malformation = match (part, &item.content) {
            (_, Content::Failure(text)) if has_nul_run(text) => Some(Malformation::Nuls),
            (_, Content::Failure(line)) if has_swallowed_record(line.trim_ascii(), binding.spelling()) => {
                Some(Malformation::GluedToComment)
            }
            (_, Content::Failure(line)) => Some(Malformation::Prose(quoted(line))),
            (Part::LateField, _) => read_late_field(item, binding),
            (Part::Field(field), _) => {
                values[*field] = item.value();
                None
            }
            (Part::Alone, _) => {
                values[(0..fields).find(|&field| binding.has_role(field)).unwrap_or(0)] = item.value();
                None
            }
        };
        frame.malformation = frame.malformation.or(malformation);
    }
    binding.read(&Values(&values), &frame, batch);
}

impl TextFormat for Labelled {
    fn fork(&self) -> Box<dyn TextFormat> {
        Box::new(self.clone())
    }

    fn guess_start(&mut self, _: &[u8]) -> Option<usize> {
        None
    }

    fn cut(&mut self, text: &[u8]) -> usize {
        whole_records(text, usize::MAX, &self.layout)
    }

    fn decode(&mut self, chunk: &[u8], end: ChunkEnd, batch: &mut Batch) -> usize {
        let Labelled { layout, binding } = self;
        let (mut records, mut at, mut last_start) = (Records::new(chunk, layout), 0, 0);
        while let record @ [(_, first), ..] = records.next_record() {
            if batch.is_full() && !first.follows_previous {
                return at;
            }
            let span = first.place.start..record.last().map_or(at, |(_, last)| last.place.end);
            skip(&chunk[at..span.start], false, layout, binding, batch);
            if let Some(error) = layout.unpaired_list(first) {
                batch.failure = Some(error);
                return at;
            }
            let text = &chunk[span.clone()];
            skip_lines(0, commented_out(text, layout, binding).map(|_| 0), batch);
            (last_start, at) = (span.start, span.end);
            let frame = Frame { span, lines: count_line_ends(text), ..Frame::default() };
            read(record, frame, layout.names.len(), binding, batch);
        }
        skip(&chunk[at..], true, layout, binding, batch);
        if end == ChunkEnd::Last
            && let Some(error) = layout.missing_end(&chunk[last_start..])
        {
            batch.failure = Some(error);
        }
        chunk.len()
    }
}
