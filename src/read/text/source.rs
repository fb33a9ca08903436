//! Divides text into chunks of whole records.
//!
//! In a plain file each worker reads its own range, so reading scales with the cores. It guesses
//! where its first record starts. That is right if the range before it ended just there. If not,
//! the rest is read as a stream, like a pipe or a decompressor, where one reader cannot guess wrong.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::format::{ChunkEnd, TextFormat};
use crate::error::{Error, ErrorCode};
use crate::io::{Buffer, Ending, Region, Stream, Text, Window};
use crate::options::Options;
use crate::parallel::lock;
use crate::records::{Batch, EvenLines, JobSize, Original, Reader, Source};

const SMALLEST_JOB: usize = 4 << 10;

/// How far past its range a worker reads at first, and at most, to finish its last record.
const FIRST_OVERSHOOT: usize = 1024;
const MOST_OVERSHOOT: usize = 1 << 20;

/// The extent of a batch whose worker found no start.
const NOWHERE: Range<u64> = u64::MAX..u64::MAX;

pub struct TextSource<'a> {
    format: Box<dyn TextFormat>,
    /// The records at rest in a file, for as long as workers read it in ranges.
    region: Option<Region>,
    cursor: Mutex<Cursor<'a>>,
    /// Where the batches that were accepted end.
    reached: AtomicU64,
    job_size: JobSize,
}

/// Where the next job starts.
enum Cursor<'a> {
    Range(u64),
    Stream(Box<Stream<'a>>, u64),
    End,
}

impl<'a> TextSource<'a> {
    /// The records start at `body`.
    pub fn new(text: Text<'a>, body: usize, format: Box<dyn TextFormat>, options: &Options) -> Self {
        let Text { mut stream, region, .. } = text;
        stream.skip(body);
        let buffered = stream.end().map(|_| stream.buffered().len() as u64);
        let region = region.map(|region| region.after(body as u64));
        let length = buffered.or(region.as_ref().map(Region::len));
        // A text that is buffered whole needs no ranges, unless a test asks for them.
        let reads_ranges = (buffered.is_none() || options.chunk_size.is_some()) && !options.no_fast_paths;
        let region = if reads_ranges { region } else { None };
        let sizes = SMALLEST_JOB..=region.as_ref().map_or(Region::BEST_COPY, Region::best_view);
        TextSource {
            format,
            cursor: Mutex::new(if region.is_some() { Cursor::Range(0) } else { Cursor::Stream(Box::new(stream), 0) }),
            region,
            reached: AtomicU64::new(0),
            job_size: JobSize::new(sizes, length, options.chunk_size),
        }
    }
}

impl Source for TextSource<'_> {
    fn reader(&self) -> Box<dyn Reader + Send + '_> {
        let (window, buffer) = (Window::default(), Buffer::default());
        Box::new(TextReader { source: self, format: self.format.fork(), window, buffer, job: None })
    }

    fn job_size(&self) -> &JobSize {
        &self.job_size
    }

    fn accept(&self, batch: &Batch) -> bool {
        let follows = batch.extent.start == self.reached.load(Relaxed);
        if follows {
            self.reached.store(batch.extent.end, Relaxed);
            self.region.iter().for_each(|region| region.mark(batch.extent.end));
        }
        follows
    }

    fn resume(&self) -> Result<bool, Error> {
        let (mut cursor, reached) = (lock(&self.cursor), self.reached.load(Relaxed));
        match &self.region {
            Some(region) if matches!(*cursor, Cursor::Range(_)) && reached < region.len() => {
                *cursor = Cursor::Stream(Box::new(Stream::new(region.after(reached).quiet_reader())), reached);
                Ok(true)
            }
            region => region.as_ref().map_or(Ok(()), Region::verify_unchanged).map(|()| false),
        }
    }

    fn claims_with_large_state(&self) -> bool {
        matches!(&*lock(&self.cursor), Cursor::Stream(stream, _) if stream.has_large_state)
    }

    fn even_lines(&self) -> Option<EvenLines> {
        let template = self.format.template()?;
        let has_crlf = template.is_lone_grid_before(b"\r\n");
        (has_crlf || template.is_lone_grid_before(b"\n"))
            .then_some(EvenLines { region: self.region.clone()?, has_crlf })
    }

    fn skip(&self, bytes: u64) {
        *lock(&self.cursor) = Cursor::Range(bytes);
        self.reached.store(bytes, Relaxed);
    }
}

struct TextReader<'s, 'a> {
    source: &'s TextSource<'a>,
    format: Box<dyn TextFormat>,
    window: Window,
    buffer: Buffer,
    job: Option<Job>,
}

enum Job {
    /// The records that start in this range of the region.
    Range(Range<u64>),
    Chunk(Chunk),
}

/// What is left to decode of the window or the buffer.
struct Chunk {
    is_in_window: bool,
    place: Range<usize>,
    /// Where `place` starts among all the records' text.
    offset: u64,
    end: ChunkEnd,
    /// What ended the input after it.
    failure: Option<Error>,
}

impl Reader for TextReader<'_, '_> {
    fn claim(&mut self) -> bool {
        let (mut cursor, size) = (lock(&self.source.cursor), self.source.job_size.size());
        self.job = match &mut *cursor {
            Cursor::End => None,
            Cursor::Range(next) => {
                let range =
                    *next..self.source.region.as_ref().map_or(0, Region::len).min(next.saturating_add(size as u64));
                *next = range.end;
                (!range.is_empty()).then_some(Job::Range(range))
            }
            Cursor::Stream(stream, offset) => {
                let ending =
                    stream.next_chunk(&mut self.buffer, size.min(Region::BEST_COPY), &mut |text| self.format.cut(text));
                let (goes_on, offset) =
                    (matches!(ending, Ending::More), std::mem::replace(offset, *offset + self.buffer.len() as u64));
                let (length, end, failure) = match ending {
                    Ending::More => (self.buffer.len(), ChunkEnd::Cut, None),
                    Ending::Last => (self.buffer.len(), ChunkEnd::Last, None),
                    Ending::Broken(cause) => (self.buffer.len(), ChunkEnd::Cut, Some(cause)),
                    Ending::Overflow => (0, ChunkEnd::Cut, Some(Error::record_too_long())),
                };
                if !goes_on {
                    *cursor = Cursor::End;
                }
                Some(Job::Chunk(Chunk { is_in_window: false, place: 0..length, offset, end, failure }))
            }
        };
        self.job.is_some()
    }

    fn read(&mut self, batch: &mut Batch) -> bool {
        batch.extent = NOWHERE;
        let chunk = match self.job.take() {
            Some(Job::Chunk(chunk)) => Some(chunk),
            // The stream that takes over meets any failure again, and knows its place.
            Some(Job::Range(range)) => self.view(range).ok().flatten(),
            None => None,
        };
        let Some(mut chunk) = chunk else { return false };
        let text = &(if chunk.is_in_window { self.window.bytes() } else { &self.buffer })[chunk.place.clone()];
        let used = self.format.decode(text, chunk.end, batch);
        batch.original = batch.handling.splits.then(|| Original::Text(text[..used].to_vec()));
        if chunk.is_in_window
            && let Some(region) = &self.source.region
            && region.verify_view(&self.window).is_err()
        {
            return false;
        }
        batch.extent = chunk.offset..chunk.offset + used as u64;
        let has_more = used < text.len() && batch.is_full() && batch.failure.is_none();
        if has_more {
            (chunk.place.start, chunk.offset) = (chunk.place.start + used, batch.extent.end);
            self.job = Some(Job::Chunk(chunk));
        } else {
            // Only a range can be read again. Text that a stream's chunk leaves over must not vanish.
            let unread = || Error::new(ErrorCode::Corrupt, "cannot tell where this record ends");
            let is_lost = used < text.len() && !chunk.is_in_window;
            batch.failure = batch.failure.take().or(chunk.failure).or_else(|| is_lost.then(unread));
        }
        has_more
    }
}

impl TextReader<'_, '_> {
    /// Brings the records that start in `range` into the window. Those of neighbouring ranges meet.
    fn view(&mut self, range: Range<u64>) -> Result<Option<Chunk>, Error> {
        let Some(region) = &self.source.region else { return Ok(None) };
        // The byte before a place tells whether a record starts there.
        let origin = range.start.saturating_sub(1);
        let mut overshoot = FIRST_OVERSHOOT;
        while overshoot <= MOST_OVERSHOOT {
            let text = region.view(origin..range.end + overshoot as u64, &mut self.window)?;
            let last = (origin + text.len() as u64 == region.len()).then_some(text.len());
            let mut start_from = |at: usize| self.format.guess_start(&text[at..]).map(|start| at + start).or(last);
            let end = if range.end == region.len() { last } else { start_from((range.end - 1 - origin) as usize) };
            if let Some(end) = end
                && let Some(start) = if range.start == 0 { Some(0) } else { start_from(0) }
            {
                let kind = if Some(end) == last && start < end { ChunkEnd::Last } else { ChunkEnd::Guessed };
                let (place, offset) = (start..end.max(start), origin + start as u64);
                return Ok(Some(Chunk { is_in_window: true, place, offset, end: kind, failure: None }));
            }
            overshoot *= 4;
        }
        Ok(None)
    }
}
