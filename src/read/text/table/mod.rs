//! One record a line, in one column or many.

mod reader;
mod record;
mod template;

use super::entries::{EntryReader, sample_in_turn};
use super::sampled::SampledText;
use crate::delimited::split;
use crate::detect::layout::{Head, TableHead};
use crate::detect::{Request, Sample};
use crate::records::{Dialect, Fields};
use reader::Table;
use record::TableRecord;

/// The records start at `body`.
pub fn sample<'h>(head: Head<'h>, body: usize, table: TableHead<'h>, request: Request<'_>) -> SampledText<'h> {
    let TableHead { layout, names, header, records, obstacle } = table;
    let (mut sample, mut line_of, spelling) = (Sample::new(names), head.line_counter(), request.spelling());
    let (mut places, mut scratch) = (Vec::new(), Vec::new());
    for (index, place) in records.iter().enumerate() {
        sample.add_record(Some(line_of(place.start)));
        let Some(row) = split(&head.text[place.clone()], layout.delimiter, &mut places) else { continue };
        let record = TableRecord::new(&row, &places, &layout, spelling);
        for field in 0..layout.width {
            if let Some(value) = record.value(field, spelling, &mut scratch) {
                sample.set(index, field, value);
            }
        }
    }
    let records: Vec<&[u8]> = records.into_iter().map(|place| &head.text[place]).collect();
    let in_turn = sample_in_turn(&sample, request);
    let is_in_turn = in_turn.is_some();
    SampledText {
        dialect: match layout.width {
            1 if is_in_turn => Dialect::LinesInTurn,
            1 => Dialect::Lines,
            _ => Dialect::Separated(layout.delimiter.byte()),
        },
        sample: in_turn.unwrap_or(sample),
        body,
        header,
        titles: Vec::new(),
        obstacle,
        make_format: Box::new(move |binding, request| {
            if is_in_turn || !layout.remarks.is_empty() {
                let entries = Table::new(layout, binding, &[], request.options);
                return Box::new(EntryReader { entries, spelling, is_in_turn });
            }
            Box::new(Table::new(layout, binding, &records, request.options))
        }),
    }
}
