//! Bytes that can only be read in order: pipes, decompressors and decoders.

use std::io::{self, BufRead, Read};

use super::Buffer;
use super::stall::{is_stall, stall};
use crate::error::{Error, RECORD_LIMIT};

/// A decompressor drops the output of the call that fails. Reading in blocks of fixed sizes makes
/// the last record before the damage the same, whatever the chunk size or the pipe's timing.
const BLOCK: usize = 128 << 10;

/// The first block is small, so that a small input costs little.
const FIRST_BLOCK: usize = 16 << 10;

/// A record of the largest size, with its CRLF.
const LONGEST_RECORD: usize = RECORD_LIMIT + 2;

/// What follows a chunk.
pub enum Ending {
    /// After a stall the chunk may be short, or empty.
    More,
    /// The input ends with this chunk.
    Last,
    /// The chunk is the start of a record that is past the limit.
    Overflow,
    /// The input broke off. The chunk has the whole records before the break.
    Broken(Error),
}

pub struct Stream<'a> {
    blocks: Blocks<'a>,
    /// Bytes that were read before they were asked for.
    ahead: Buffer,
    /// How much of `ahead` has been handed out.
    used: usize,
    /// It comes through a decoder that has megabytes of state, whatever other layers lie between.
    pub has_large_state: bool,
}

/// Reads from the source, one [`BLOCK`] at a time.
struct Blocks<'a> {
    reader: Box<dyn Read + Send + 'a>,
    /// What is left of the current block.
    left: usize,
    /// How much has been read.
    offset: u64,
    stalled: bool,
    /// Nothing is read once this is set, since some decoders report success after their first error.
    end: Option<Result<(), Error>>,
}

impl Blocks<'_> {
    fn read_into(&mut self, buffer: &mut Buffer) {
        let before = buffer.len();
        let outcome = buffer.read_from(&mut self.reader, self.left);
        let count = buffer.len() - before;
        self.offset += count as u64;
        self.stalled = outcome.as_ref().is_err_and(is_stall);
        match outcome {
            Err(_) if self.stalled => self.left -= count,
            Ok(true) => self.left = BLOCK,
            Ok(false) => self.end = Some(Ok(())),
            Err(error) => self.end = Some(Err(Error::reading(error))),
        }
    }
}

impl<'a> Stream<'a> {
    pub fn new(reader: impl Read + Send + 'a) -> Stream<'a> {
        let blocks = Blocks { reader: Box::new(reader), left: FIRST_BLOCK, offset: 0, stalled: false, end: None };
        Stream { blocks, ahead: Buffer::default(), used: 0, has_large_state: false }
    }

    /// The output of a decoder, or a part of one.
    pub(super) fn decoded(reader: impl Read + Send + 'a, has_large_state: bool) -> Stream<'a> {
        Stream { has_large_state, ..Stream::new(reader) }
    }

    /// The next bytes, without using them up: at least `length`, unless the stream ends or stalls first.
    pub fn peek(&mut self, length: usize) -> &[u8] {
        if self.buffered().len() < length && self.blocks.end.is_none() {
            match std::mem::take(&mut self.used) {
                used if used == self.ahead.len() => self.ahead.reset(self.blocks.offset, self.blocks.left),
                used => self.ahead.replace_front(used, &[]),
            }
            while self.ahead.len() < length && self.blocks.end.is_none() {
                self.blocks.read_into(&mut self.ahead);
                if self.is_stalled() {
                    break;
                }
            }
        }
        self.buffered()
    }

    /// As [`Stream::peek`], but it keeps waiting after a stall.
    pub fn peek_fully(&mut self, length: usize) -> &[u8] {
        while self.peek(length).len() < length && self.end().is_none() {}
        self.buffered()
    }

    /// Whether the last read gave up waiting, which only an input that allows stalls does. More may come.
    pub fn is_stalled(&self) -> bool {
        self.blocks.stalled
    }

    pub fn buffered(&self) -> &[u8] {
        &self.ahead[self.used..]
    }

    /// How the stream ended, if nothing is left beyond the buffered bytes.
    pub fn end(&self) -> Option<&Result<(), Error>> {
        self.blocks.end.as_ref()
    }

    /// Uses up bytes that `peek` has shown.
    pub fn skip(&mut self, length: usize) {
        self.used += length.min(self.buffered().len());
    }

    /// Fills `chunk` with about `size` bytes of whole records. `cut` says how many bytes at the
    /// start of a slice are whole records.
    pub fn next_chunk(&mut self, chunk: &mut Buffer, size: usize, cut: &mut dyn FnMut(&[u8]) -> usize) -> Ending {
        let mut wanted = size.clamp(1, LONGEST_RECORD);
        chunk.reset(self.blocks.offset - self.buffered().len() as u64, wanted);
        loop {
            self.top_up(chunk, wanted);
            let has_stalled = chunk.len() < wanted && self.is_stalled();
            let has_all_the_rest = self.buffered().is_empty() && chunk.len() <= LONGEST_RECORD;
            let end = if has_all_the_rest { self.end().cloned() } else { None };
            if let Some(Ok(())) = end {
                return Ending::Last;
            }
            let whole = cut(&chunk[..chunk.len().min(LONGEST_RECORD)]);
            if let Some(Err(error)) = end {
                chunk.truncate(whole);
                return Ending::Broken(error);
            }
            if whole > 0 || has_stalled {
                self.put_back(&chunk[whole..]);
                chunk.truncate(whole);
                return Ending::More;
            }
            if chunk.len() > LONGEST_RECORD {
                return Ending::Overflow;
            }
            // The chunk is part of one long record.
            wanted = (2 * chunk.len()).clamp(1, LONGEST_RECORD + 1);
        }
    }

    /// Adds to `chunk` until it has `wanted` bytes, or the stream ends or stalls.
    fn top_up(&mut self, chunk: &mut Buffer, wanted: usize) {
        self.blocks.stalled = false;
        while chunk.len() < wanted {
            let missing = wanted - chunk.len();
            if self.buffered().is_empty() && self.is_stalled() {
                return;
            }
            if self.buffered().is_empty() && self.blocks.end.is_none() && missing >= BLOCK / 2 {
                // Straight into the worker's buffer, with no copy.
                self.blocks.read_into(chunk);
                continue;
            }
            let available = self.peek(1);
            let taken = available.len().min(missing);
            if taken == 0 {
                return;
            }
            chunk.extend(&available[..taken]);
            self.used += taken;
        }
    }

    /// Makes `tail`, which was handed out last, the next bytes again.
    fn put_back(&mut self, tail: &[u8]) {
        if self.ahead[..self.used].ends_with(tail) {
            self.used -= tail.len();
        } else {
            self.ahead.replace_front(std::mem::take(&mut self.used), tail);
        }
    }
}

/// Reads through this trait never stall: they wait for more.
impl BufRead for Stream<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.peek_fully(1).is_empty()
            && let Some(Err(error)) = self.end()
        {
            return Err(io::Error::other(error.clone()));
        }
        Ok(self.buffered())
    }

    fn consume(&mut self, length: usize) {
        self.skip(length);
    }
}

impl Read for Stream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.skip(count);
        Ok(count)
    }
}

/// A stream that passes its stalls on, for a decoder that can resume after one.
pub(super) struct Stalling<'a>(pub Stream<'a>);

impl BufRead for Stalling<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        let stream = &mut self.0;
        if !stream.is_stalled() {
            stream.peek(1);
        }
        // What arrived before the stall goes first.
        if stream.buffered().is_empty() && std::mem::take(&mut stream.blocks.stalled) {
            return Err(stall());
        }
        stream.fill_buf()
    }

    fn consume(&mut self, length: usize) {
        self.0.skip(length);
    }
}

impl Read for Stalling<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}
