//! A text from its sample to its reader.

use super::format::TextFormat;
use crate::detect::layout::Head;
use crate::detect::{Decision, Refusal, Request, Sample, Sampled};
use crate::error::Error;
use crate::grid::Value;
use crate::lines::{count_line_ends, lines};
use crate::records::{Binding, Counts, Dialect, Layout, Opening, OtherGrid, Place, Standing};
use crate::text::quoted;

/// Makes a format's reader, once its columns have their roles.
pub type MakeFormat<'h> = Box<dyn FnOnce(Binding, Request<'_>) -> Box<dyn TextFormat> + 'h>;

/// The first records of a text, whose columns have no roles yet.
pub struct SampledText<'h> {
    pub dialect: Dialect,
    pub sample: Sample,
    /// Where the records start.
    pub body: usize,
    pub header: Option<&'h [u8]>,
    pub titles: Vec<&'h [u8]>,
    /// What cut the sample short, and so is the true cause if its columns get no roles.
    pub obstacle: Option<Error>,
    pub make_format: MakeFormat<'h>,
}

impl Sampled for SampledText<'_> {
    fn sample(&self) -> &Sample {
        &self.sample
    }

    fn explain(&self, refusal: Refusal) -> Refusal {
        self.obstacle.clone().map_or(refusal, Refusal::Failed)
    }
}

/// A text that is ready to be read.
pub struct DetectedText {
    pub layout: Layout,
    pub body: usize,
    pub format: Box<dyn TextFormat>,
    binding: Binding,
    sample: Sample,
}

impl DetectedText {
    pub fn new(text: SampledText<'_>, decision: &Decision, head: Head<'_>, request: Request<'_>) -> DetectedText {
        let SampledText { dialect, sample, body, header, titles, make_format, .. } = text;
        let (binding, mut layout) = (Binding::new(decision, request), Layout::new(decision, dialect, request));
        let opening = &head.text[..body];
        let skipped = count_line_ends(opening);
        layout.opening = Opening {
            counts: Counts { records: 0, lines: skipped, skipped },
            header: header.map(<[u8]>::to_vec),
            titles: titles.iter().map(quoted).collect(),
            encoding: None,
            schema: None,
            collection: None,
        };
        let mut text = DetectedText { layout, body, format: make_format(binding.clone(), request), binding, sample };
        if text.binding.others.finds_grid(opening) {
            text.note_grid_in_opening(opening, &titles);
        }
        text
    }

    /// Notes a grid that stands on `line`, outside the records: in a title, or in the `column` of a document.
    pub fn note_grid_above(&mut self, column: Option<String>, value: Value<'_>, line: u64) {
        self.note(column, self.binding.judge_above(value, &self.sample), line);
    }

    /// `opening` is all that stands above the records. A grid that is in none of its titles is in a comment.
    fn note_grid_in_opening(&mut self, opening: &[u8], titles: &[&[u8]]) {
        let others = &self.binding.others;
        // A grid that was written row by row has no one line.
        let line = lines(opening).position(|line| others.finds_grid(line.text)).unwrap_or(0) as u64 + 1;
        let titles = titles.join(&b'\n');
        if others.finds_grid(&titles) {
            self.note_grid_above(None, Value::text(&titles), line);
        } else {
            self.note(None, Standing::Named, line);
        }
    }

    fn note(&mut self, column: Option<String>, standing: Standing, line: u64) {
        let place = Place { line: Some(line), record: 1 };
        self.layout.other_grids.push(OtherGrid { column, place, is_puzzle: false, standing, file: None });
    }
}
