//! The ways to divide an input into jobs, and to decode a job into a batch.

use std::ops::Range;

use crate::io::{Buffer, Ending, Region, Stream, Window};
use crate::read::{Batch, TextFormat};

pub trait Feed: Sync {
    /// Where the next job starts.
    type Cursor: Send;
    type Worker;
    type Job;

    fn worker(&self) -> Self::Worker;

    /// The next job, of about `size`. Only one thread at a time is here, so it should be quick.
    fn take(&self, cursor: &mut Self::Cursor, worker: &mut Self::Worker, size: usize) -> Option<Self::Job>;

    fn decode(&self, worker: &mut Self::Worker, job: Self::Job, batch: &mut Batch) -> Decoded;
}

#[derive(Default)]
pub struct Decoded {
    /// How much of the job went into the batch.
    pub size: usize,
    /// The job's text, if records are to be copied out.
    pub text: Vec<u8>,
    /// The job was left unfinished here. Later jobs are void, and reading must start again.
    pub resume: Option<u64>,
    /// How far the job reached in a file that workers read out of order.
    pub reached: Option<u64>,
}

/// What the two feeds of text share.
#[derive(Clone, Copy)]
pub struct TextDecoder<'a> {
    pub format: &'a dyn TextFormat,
    pub keep_text: bool,
    /// Only read, to measure what reading costs.
    pub reads_only: bool,
}

pub struct TextWorker {
    format: Box<dyn TextFormat>,
    buffer: Buffer,
    window: Window,
}

impl TextDecoder<'_> {
    fn worker(&self) -> TextWorker {
        TextWorker { format: self.format.fork(), buffer: Buffer::default(), window: Window::default() }
    }

    fn decode(&self, format: &mut dyn TextFormat, chunk: &[u8], last: bool, batch: &mut Batch) -> Decoded {
        let size = if self.reads_only { chunk.len() } else { format.decode(chunk, last, batch) };
        Decoded { size, text: if self.keep_text { chunk.to_vec() } else { Vec::new() }, ..Decoded::default() }
    }
}

/// A plain file of line records. Each worker reads its own range, so reading scales with the cores.
///
/// A worker guesses that its first line starts a record. That is true if the range before it ended
/// with a whole record; if not, that range says where to resume, and the guess is never used.
pub struct Ranges<'a> {
    pub region: &'a Region,
    pub decoder: TextDecoder<'a>,
}

impl Feed for Ranges<'_> {
    type Cursor = u64;
    type Worker = TextWorker;
    type Job = Range<u64>;

    fn worker(&self) -> TextWorker {
        self.decoder.worker()
    }

    fn take(&self, next: &mut u64, _: &mut TextWorker, size: usize) -> Option<Range<u64>> {
        let range = *next..self.region.len().min(next.saturating_add(size as u64));
        *next = range.end;
        (!range.is_empty()).then_some(range)
    }

    fn decode(&self, worker: &mut TextWorker, range: Range<u64>, batch: &mut Batch) -> Decoded {
        let lines = match self.region.read_lines(range, &mut worker.window) {
            Ok(lines) => lines,
            Err(error) => {
                batch.failure = Some(error);
                return Decoded::default();
            }
        };
        let end = lines.offset + lines.place.len() as u64;
        let decoded = self.decoder.decode(
            &mut *worker.format,
            &worker.window.bytes()[lines.place],
            end == self.region.len(),
            batch,
        );
        if let Err(error) = self.region.verify_view(&worker.window) {
            *batch = Batch::new(batch.screen);
            batch.failure = Some(error);
            return Decoded::default();
        }
        let reached = lines.offset + decoded.size as u64;
        Decoded { resume: (reached < end || lines.gave_up).then_some(reached), reached: Some(reached), ..decoded }
    }
}

/// Text that must be read in order. Whichever worker is free reads the next chunk into its own buffer.
pub struct Chunks<'a, 's> {
    pub decoder: TextDecoder<'a>,
    pub stream: std::marker::PhantomData<fn() -> Stream<'s>>,
}

impl<'s> Feed for Chunks<'_, 's> {
    /// `None` after the end.
    type Cursor = Option<Stream<'s>>;
    type Worker = TextWorker;
    type Job = Ending;

    fn worker(&self) -> TextWorker {
        self.decoder.worker()
    }

    fn take(&self, stream: &mut Option<Stream<'s>>, worker: &mut TextWorker, size: usize) -> Option<Ending> {
        let ending = stream.as_mut()?.next_chunk(&mut worker.buffer, size, &|text| self.decoder.format.cut(text));
        if !matches!(ending, Ending::More) {
            *stream = None;
        }
        Some(ending)
    }

    fn decode(&self, worker: &mut TextWorker, ending: Ending, batch: &mut Batch) -> Decoded {
        if let Ending::Overflow = ending {
            batch.failure = Some(worker.format.overflow(&worker.buffer));
            return Decoded::default();
        }
        let decoded = self.decoder.decode(&mut *worker.format, &worker.buffer, matches!(ending, Ending::Last), batch);
        if let Ending::Broken(cause) = ending {
            batch.failure.get_or_insert(cause);
        }
        decoded
    }
}

#[cfg(feature = "parquet")]
mod rows {
    use super::{Batch, Decoded, Feed, Range};
    use crate::read::parquet::{Cursor, Dataset};

    impl Feed for Dataset {
        type Cursor = u64;
        type Worker = Option<Cursor>;
        type Job = Range<u64>;

        fn worker(&self) -> Option<Cursor> {
            None
        }

        fn take(&self, next: &mut u64, _: &mut Option<Cursor>, size: usize) -> Option<Range<u64>> {
            (*next < self.rows()).then(|| self.run_from(*next, size)).inspect(|rows| *next = rows.end)
        }

        fn decode(&self, cursor: &mut Option<Cursor>, rows: Range<u64>, batch: &mut Batch) -> Decoded {
            batch.failure = self.read(rows.clone(), cursor, batch).err();
            let reached = rows.start + batch.counts.records;
            Decoded {
                size: batch.counts.records as usize,
                text: Vec::new(),
                resume: (reached < rows.end).then_some(reached),
                reached: Some(self.offset_of(reached)),
            }
        }
    }
}
