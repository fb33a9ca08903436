//! JSON Lines: one record a line, so a damaged one spoils no other.

use super::records::Records;
use super::schema::{Learned, Surroundings, learn};
use super::template::template_of_line;
use crate::detect::layout::{Head, is_skipped_in_json};
use crate::detect::{Refusal, Request, SAMPLE};
use crate::error::{Error, ErrorCode};
use crate::grid::tokens::trim;
use crate::json::framing::TooDeep;
use crate::json::{Json, SyntaxError};
use crate::kernel::prefetch_past;
use crate::lines::{Line, line_at, line_end_length, lines, whole_lines};
use crate::read::text::format::{ChunkEnd, TextFormat, next_line_start};
use crate::read::text::sampled::SampledText;
use crate::read::text::template::Template;
use crate::records::{Batch, Dialect};

/// Python's `json.dumps` in a loop with `",\n"`, and an array's lines cut out, leave a comma.
fn record_in(line: &[u8]) -> &[u8] {
    let line = trim(line);
    line.strip_suffix(b",").unwrap_or(line).trim_ascii_end()
}

/// The records start at `body`.
pub fn sample<'h>(head: Head<'h>, body: usize, request: Request<'_>) -> Result<SampledText<'h>, Refusal> {
    let (text, mut line_of) = (head.whole_lines().get(body..).unwrap_or_default(), head.line_counter());
    let found: Vec<Line<'_>> =
        lines(text).filter(|line| !is_skipped_in_json(line.text, request.spelling())).take(SAMPLE).collect();
    head.require_sample(found.len())?;
    let records: Vec<(u64, &[u8])> =
        found.iter().map(|line| (line_of(body + line.start), record_in(line.text))).collect();
    for &(line, text) in records.iter().filter(|(_, text)| memchr::memchr2_iter(b'[', b'{', text).nth(128).is_some()) {
        if let Err(SyntaxError::TooDeep(at)) = Json::on_one_line(text).value_end(0, 0) {
            return Err(Error::from(TooDeep(at)).at_line(line).into());
        }
    }
    let Learned { schema, sample, obstacle } = learn(&records, false, &Surroundings::default(), request)?;
    let lines: Vec<&[u8]> = found.iter().map(|line| &text[line.start..line.next]).collect();
    Ok(SampledText {
        dialect: Dialect::JsonLines,
        sample,
        body,
        header: None,
        titles: Vec::new(),
        obstacle,
        make_format: Box::new(move |binding, request| {
            let (mut records, takes_shortcuts) = (Records::new(schema, binding), !request.options.no_fast_paths);
            let template = if takes_shortcuts {
                Template::choose(&lines, |line| template_of_line(line, &mut records))
            } else {
                None
            };
            Box::new(JsonLines { records, template, takes_shortcuts, is_scored: request.scoring.is_some() })
        }),
    })
}

#[derive(Clone)]
struct JsonLines {
    records: Records,
    template: Option<Template>,
    takes_shortcuts: bool,
    /// A check reports a record that was cut. A score would count it as a wrong answer, and pass.
    is_scored: bool,
}

/// Whether the text stops in the middle of `line`'s record, as a download or a log that is still being written does.
fn is_cut(line: &Line<'_>) -> bool {
    let has_line_end = line.next > line.start + line.text.len();
    !has_line_end && Json::on_one_line(trim(line.text)).value_end(0, 0) == Err(SyntaxError::Unfinished)
}

impl TextFormat for JsonLines {
    fn fork(&self) -> Box<dyn TextFormat> {
        Box::new(self.clone())
    }

    fn guess_start(&mut self, text: &[u8]) -> Option<usize> {
        next_line_start(text)
    }

    fn cut(&mut self, text: &[u8]) -> usize {
        whole_lines(text).len()
    }

    fn decode(&mut self, chunk: &[u8], end: ChunkEnd, batch: &mut Batch) -> usize {
        let mut at = 0;
        loop {
            at = self.template.as_ref().map_or(at, |template| template.read_matching(chunk, at, batch));
            if at == chunk.len() || batch.is_full() {
                return at;
            }
            // A sound record finds its own end, with no search for the line's.
            if self.takes_shortcuts
                && let Some(end) = self.records.parse(Json::on_one_line(chunk), at)
                && let length @ 1.. = line_end_length(&chunk[end..])
            {
                prefetch_past(chunk, at..end);
                self.records.push(chunk, at..end + length, 1, batch);
                at = end + length;
                continue;
            }
            let line = line_at(chunk, at);
            if is_skipped_in_json(line.text, self.records.binding.spelling()) {
                self.records.binding.others.read_comment(line.text, batch);
                batch.skip_lines(1);
            } else if self.is_scored && end == ChunkEnd::Last && is_cut(&line) {
                let message = "the file is truncated: it ends inside this record; \
                               to score the records before it, delete this line";
                batch.failure = Some(Error::new(ErrorCode::Corrupt, message));
                return at;
            } else if let Err(too_deep) = self.records.read(record_in(line.text), at..line.next, 1, batch) {
                batch.failure = Some(too_deep.into());
                return at;
            }
            at = line.next;
        }
    }
}
