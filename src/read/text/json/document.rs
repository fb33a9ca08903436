//! JSON that is not one record a line. It is streamed: only one record is whole at a time.

use std::ops::Range;

use super::records::Records;
use super::schema::{Learned, Surroundings, learn};
use super::template::template_of_item;
use crate::detect::layout::json::Container;
use crate::detect::layout::{Extent, Head, is_skipped_in_json};
use crate::detect::{Refusal, Request, SAMPLE};
use crate::error::{Error, ErrorCode};
use crate::grid::Spelling;
use crate::json::framing::{TooDeep, container_length, corrupt, item_end};
use crate::json::{Json, SyntaxError};
use crate::kernel::prefetch_past;
use crate::lines::{count_line_ends, line_at, lines};
use crate::read::text::format::{ChunkEnd, TextFormat};
use crate::read::text::sampled::SampledText;
use crate::read::text::template::{Follower, Template};
use crate::records::{Batch, Dialect};
use crate::text::quoted;

pub enum Next {
    Record(Range<usize>),
    /// The records end here.
    End(usize),
    /// The text ends inside the record that starts here.
    Unfinished(usize),
}

fn after_space(text: &[u8], at: usize) -> usize {
    text.len() - text[at..].trim_ascii_start().len()
}

impl Container {
    /// Where the record after the one that ends at `at` starts. Chunks are cut at such ends, so
    /// that the gap between two records lies in one chunk.
    #[inline]
    fn start(self, text: &[u8], at: usize, spelling: Spelling) -> usize {
        let mut start = after_space(text, at);
        loop {
            start = match (text.get(start), self) {
                (Some(b','), Container::Array | Container::Keyed) => return after_space(text, start + 1),
                (Some(b','), Container::Sequence) => after_space(text, start + 1),
                (None | Some(b'{' | b'['), _) | (_, Container::Array | Container::Keyed) => return start,
                _ if is_skipped_in_json(line_at(text, start).text, spelling) => {
                    after_space(text, line_at(text, start).next)
                }
                _ => return start,
            };
        }
    }

    /// `places` are those of the first records in `text`.
    fn template(self, text: &[u8], places: &[Range<usize>], records: &mut Records) -> Option<Template> {
        let follower = if self == Container::Sequence { Follower::Anything } else { Follower::Comma };
        let overlap = usize::from(follower == Follower::Comma);
        let items = places.windows(2).filter_map(|pair| text.get(pair[0].end..pair[1].end + overlap));
        let template_of = |item: &[u8]| {
            // Only a bracket ends a value in a sequence before its line does.
            let is_closed = follower == Follower::Comma || matches!(item.last(), Some(b'}' | b']'));
            is_closed.then(|| template_of_item(&item[..item.len() - overlap], follower, records))?
        };
        Template::choose(&items.collect::<Vec<_>>(), template_of)
    }

    /// What follows the record that ends at `at`.
    pub fn next(self, text: &[u8], at: usize, spelling: Spelling) -> Result<Next, TooDeep> {
        let start = self.start(text, at, spelling);
        let rest = &text[start..];
        let length = match (self, rest.first()) {
            (Container::Keyed, None) => return Ok(Next::End(start)),
            (Container::Array | Container::Keyed, _) => match item_end(rest).map_err(|deep| deep.after(start))? {
                Some(0) if rest[0] != b',' => return Ok(Next::End(start)),
                length => length.map(|length| rest[..length].trim_ascii_end().len()),
            },
            (_, None) => return Ok(Next::End(start)),
            (_, Some(b'{' | b'[')) => container_length(rest).map_err(|deep| deep.after(start))?,
            _ => Some(line_at(rest, 0).text.len()).filter(|&length| length < rest.len()),
        };
        Ok(length.map_or(Next::Unfinished(start), |length| Next::Record(start..start + length)))
    }
}

/// The records start after `offset`.
pub fn sample<'h>(
    head: Head<'h>,
    container: Container,
    offset: usize,
    surroundings: &Surroundings,
    request: Request<'_>,
) -> Result<SampledText<'h>, Refusal> {
    let (body, mut line_of) = (after_space(head.text, offset), head.line_counter());
    let (mut places, mut at) = (Vec::new(), body);
    let here = |error: Error, at: usize| error.at_line(head.line_of(at));
    while places.len() < SAMPLE {
        match container.next(head.text, at, request.spelling()).map_err(|deep| here(deep.into(), deep.0))? {
            Next::Record(record) => {
                at = record.end;
                places.push(record);
            }
            Next::End(_) if container == Container::Array => break,
            Next::Unfinished(start) if container == Container::Keyed && head.extent == Extent::Whole => {
                places.push(start..head.text.len());
                break;
            }
            Next::Unfinished(start) if places.is_empty() && head.extent != Extent::Partial => {
                let cause = if head.extent == Extent::Whole {
                    corrupt(SyntaxError::Unfinished)
                } else {
                    Error::record_too_long()
                };
                return Err(here(cause, start).into());
            }
            Next::End(_) | Next::Unfinished(_) => {
                head.require_sample(places.len())?;
                break;
            }
        }
    }
    let records: Vec<(u64, &[u8])> =
        places.iter().map(|place| (line_of(place.start), &head.text[place.clone()])).collect();
    let Learned { schema, sample, obstacle } = learn(&records, container == Container::Keyed, surroundings, request)?;
    let seam = places.first_chunk().and_then(|[first, second]| Seam::between(head.text, first, second));
    Ok(SampledText {
        dialect: match container {
            Container::Array => Dialect::JsonArray,
            Container::Keyed => Dialect::JsonKeyed,
            Container::Sequence => Dialect::JsonSequence,
        },
        sample,
        body,
        header: (container == Container::Array).then_some(b"[\n"),
        titles: Vec::new(),
        obstacle,
        make_format: Box::new(move |binding, request| {
            let takes_shortcuts = !request.options.no_fast_paths;
            let mut records = Records::new(schema, binding);
            let template = if takes_shortcuts { container.template(head.text, &places, &mut records) } else { None };
            Box::new(Document { container, records, seam, template, takes_shortcuts })
        }),
    })
}

/// The text where one record ends and the next begins, such as `}, {"puzzle"`.
#[derive(Clone)]
struct Seam {
    text: Vec<u8>,
    /// How much of it belongs to the first record.
    end: usize,
}

impl Seam {
    fn between(text: &[u8], first: &Range<usize>, second: &Range<usize>) -> Option<Seam> {
        let is_mark = |byte: &&u8| b"[]{}\" \t\r\n".contains(byte);
        let next = &text[second.clone()];
        let (end, start) = match next.first()? {
            b'{' => (1, memchr::memchr_iter(b'"', next).nth(1)? + 1),
            _ => {
                (text[first.clone()].iter().rev().take_while(is_mark).count(), next.iter().take_while(is_mark).count())
            }
        };
        (end > 0 && end <= first.len())
            .then(|| Seam { text: text[first.end - end..second.start + start].to_vec(), end })
    }
}

#[derive(Clone)]
struct Document {
    container: Container,
    records: Records,
    seam: Option<Seam>,
    template: Option<Template>,
    takes_shortcuts: bool,
}

impl Document {
    /// Counts the lines between two records. The first line end there ends the earlier record's line.
    #[inline]
    fn skip(&self, gap: &[u8], batch: &mut Batch) {
        if matches!(gap, b", " | b",") {
            return;
        }
        for (nth, line) in lines(gap).enumerate() {
            self.records.binding.others.read_comment(line.text, batch);
            let ends = u64::from(line.next > line.start + line.text.len());
            batch.counts.lines += ends;
            batch.counts.skipped += ends * u64::from(nth > 0);
        }
    }

    /// `rest` starts with the bracket that closes the records, if they have one.
    fn finish(&self, rest: &[u8], is_on_own_line: bool, batch: &mut Batch) -> Result<(), Error> {
        let after = match (self.container, rest) {
            (Container::Array, [b']', after @ ..]) | (Container::Sequence | Container::Keyed, after) => after,
            (Container::Array, _) => return Err(corrupt(SyntaxError::Expected("`,` or `]`"))),
        };
        if let Some(line) = lines(after).find(|line| !is_skipped_in_json(line.text, self.records.binding.spelling())) {
            return Err(Error::new(
                ErrorCode::Corrupt,
                format!("text follows the end of the JSON: {}", quoted(line.text)),
            ));
        }
        batch.counts.skipped += (lines(rest).count() as u64).saturating_sub(u64::from(!is_on_own_line));
        for line in lines(after) {
            self.records.binding.others.read_comment(line.text, batch);
            batch.counts.lines += 1;
        }
        Ok(())
    }

    /// The end of the record that starts at `start`, if it is sound and is followed as it should be.
    #[inline]
    fn parse(&mut self, chunk: &[u8], start: usize, kind: ChunkEnd) -> Option<usize> {
        let end = self.records.parse(Json::on_many_lines(chunk), start)?;
        let is_followed = match chunk[end..].trim_ascii_start().first() {
            _ if self.container == Container::Sequence => matches!(chunk[start], b'{' | b'['),
            Some(b']') => self.container == Container::Array,
            Some(&next) => next == b',',
            None => kind != ChunkEnd::Last && end == chunk.len(),
        };
        is_followed.then_some(end)
    }

    /// Reads the record after `at`, and returns its end, or `None` if decoding stops at `at`.
    #[inline]
    fn step(&mut self, chunk: &[u8], at: usize, kind: ChunkEnd, batch: &mut Batch) -> Result<Option<usize>, Error> {
        let spelling = self.records.binding.spelling();
        let start = self.container.start(chunk, at, spelling);
        if self.takes_shortcuts
            && let Some(end) = self.parse(chunk, start, kind)
        {
            prefetch_past(chunk, at..end);
            self.skip(&chunk[at..start], batch);
            self.records.push(chunk, at..end, count_line_ends(&chunk[start..end]), batch);
            return Ok(Some(end));
        }
        let next = self
            .container
            .next(chunk, at, spelling)
            .inspect_err(|deep| batch.counts.lines += count_line_ends(&chunk[at..deep.0]))?;
        if kind == ChunkEnd::Guessed && !matches!(next, Next::Record(_)) {
            return Ok(None);
        }
        self.skip(&chunk[at..start], batch);
        let record = match next {
            Next::Record(record) => record,
            // The text of a keyed collection ends with its last record.
            Next::Unfinished(_) if kind == ChunkEnd::Cut || self.container == Container::Keyed => start..chunk.len(),
            Next::Unfinished(_) => return Err(corrupt(SyntaxError::Unfinished)),
            Next::End(_) => {
                return self
                    .finish(&chunk[start..], count_line_ends(&chunk[at..start]) > 0, batch)
                    .map(|()| Some(usize::MAX));
            }
        };
        self.records.read(&chunk[record.clone()], at..record.end, count_line_ends(&chunk[record.clone()]), batch)?;
        Ok(Some(record.end))
    }
}

impl TextFormat for Document {
    fn fork(&self) -> Box<dyn TextFormat> {
        Box::new(self.clone())
    }

    fn guess_start(&mut self, text: &[u8]) -> Option<usize> {
        let seam = self.seam.as_ref()?;
        memchr::memmem::find(text, &seam.text).map(|at| at + seam.end)
    }

    fn cut(&mut self, text: &[u8]) -> usize {
        let (mut at, mut whole) = (0, 0);
        loop {
            match self.container.next(text, at, self.records.binding.spelling()) {
                Ok(Next::Record(record)) => {
                    // A cut after a missing element would make it look like the end of a chunk.
                    whole = if record.is_empty() { whole } else { record.end };
                    at = record.end;
                }
                // The decoder meets the same error, and ends the input there.
                Err(TooDeep(_)) => return text.len(),
                Ok(Next::End(_) | Next::Unfinished(_)) => return whole,
            }
        }
    }

    fn decode(&mut self, chunk: &[u8], kind: ChunkEnd, batch: &mut Batch) -> usize {
        let mut at = 0;
        while at < chunk.len() && !batch.is_full() || (at == chunk.len() && kind == ChunkEnd::Last) {
            match self.step(chunk, at, kind, batch) {
                Ok(Some(end)) if end > chunk.len() => return chunk.len(),
                Ok(Some(end)) => at = self.template.as_ref().map_or(end, |it| it.read_matching(chunk, end, batch)),
                Ok(None) => break,
                Err(failure) => {
                    batch.failure = Some(failure);
                    return chunk.len();
                }
            }
        }
        at
    }
}
