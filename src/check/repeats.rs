//! Remembers every distinct grid, and where it first stood.
//!
//! Grids are numbered and appended to a log. A hash index, far larger than the CPU's cache, leads
//! from a key to its number. Its buckets are fetched some keys ahead, so that the misses overlap.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::zeroed::Zeroed;
use crate::finding::Origin;
use crate::kernel::prefetch;

/// A 128-bit hash of a grid. Among a billion grids, the odds that two share one are 1 in 10^20.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
// Two fields are passed in registers. An array goes through memory, which stalled every record.
#[repr(C)]
pub struct Key {
    low: u64,
    high: u64,
}

impl Key {
    #[inline]
    pub fn of(cells: &[u8]) -> Key {
        let hash = xxhash_rust::xxh3::xxh3_128(cells);
        Key { low: hash as u64, high: (hash >> 64) as u64 }
    }

    /// Never 0, which marks an empty slot.
    fn tag(self) -> u8 {
        (self.high as u8).max(1)
    }

    fn overflow_bit(self) -> u16 {
        1 << (self.high >> 60)
    }
}

/// A record's grid, and its place in the current input.
#[derive(Clone, Copy)]
pub struct Entry {
    pub key: Key,
    /// Lines count from 1.
    pub line: Option<u64>,
    pub record: u64,
}

/// At most 53 bytes for each distinct grid: 16 for its key, up to 13 in the index, and 24 if it
/// starts a [`Run`], which few do in most files.
#[derive(Default)]
pub struct Register {
    log: Log,
    index: Index,
    /// Each input's name, after the number of its first entry.
    inputs: Vec<(usize, Arc<str>)>,
}

impl Register {
    /// Later entries belong to this input.
    pub fn begin_input(&mut self, file: &str) {
        self.inputs.push((self.log.length, file.into()));
    }

    /// Records each entry whose key is new. For each other one, in order, calls `repeat` with its
    /// index and the place where the key first stood, which may be among these entries.
    pub fn enter_all(&mut self, entries: &[Entry], mut repeat: impl FnMut(usize, Origin)) {
        for (at, entry) in entries.iter().enumerate() {
            if self.log.length == self.index.capacity() {
                self.grow();
            }
            self.index.fetch_ahead(entries, at, |entry| entry.key);
            match self.number_of(entry.key) {
                Some(number) => repeat(at, self.origin(number)),
                None => {
                    self.index.insert(entry.key, self.log.length);
                    self.log.push(entry);
                }
            }
        }
    }

    /// For each entry whose key is recorded, in order, calls `found` with its index and that place.
    pub fn find_all(&self, entries: &[Entry], mut found: impl FnMut(usize, Origin)) {
        if self.log.length == 0 {
            return;
        }
        for (at, entry) in entries.iter().enumerate() {
            self.index.fetch_ahead(entries, at, |entry| entry.key);
            if let Some(number) = self.number_of(entry.key) {
                found(at, self.origin(number));
            }
        }
    }

    #[inline(always)]
    fn number_of(&self, key: Key) -> Option<usize> {
        // The index keeps only a number's low bits, so in a longer log they stand for several.
        self.index.find(key, |low| {
            let numbers = (u64::from(low)..self.log.length as u64).step_by(1 << Low::BITS);
            numbers.map(|number| number as usize).find(|&number| self.log.key(number) == key)
        })
    }

    fn origin(&self, number: usize) -> Origin {
        let (_, file) = &self.inputs[self.inputs.partition_point(|&(first, _)| first <= number) - 1];
        let (line, record) = self.log.place(number);
        Origin { file: Arc::clone(file), line: (line > 0).then_some(line), record }
    }

    /// The log has every key, so the index is refilled from it and no second one is needed.
    #[cold]
    fn grow(&mut self) {
        self.index.clear_and_double();
        for (first, Page { keys, .. }) in (0..).step_by(LOG_PAGE).zip(&self.log.pages) {
            let keys = &keys[..LOG_PAGE.min(self.log.length - first)];
            for (at, &key) in keys.iter().enumerate() {
                self.index.fetch_ahead(keys, at, |&key| key);
                self.index.insert(key, first + at);
            }
        }
    }
}

/// The log lies in pages, so that growing never copies it. Each is one huge page of the system's.
const LOG_PAGE: usize = 1 << 17;
const FIRST_BUCKETS: usize = 1 << 10;

#[derive(Default)]
struct Log {
    pages: Vec<Page>,
    length: usize,
}

struct Page {
    keys: Zeroed<Key>,
    runs: Vec<Run>,
}

/// The places of consecutive records that are evenly spaced. Fresh memory costs more time than
/// anything else here, and a place for each key would double the log.
struct Run {
    /// Where in the page it starts.
    start: u32,
    lines_apart: u32,
    /// 0 where the format has no lines.
    line: u64,
    record: u64,
}

impl Run {
    fn place(&self, at: u32) -> (u64, u64) {
        let nth = u64::from(at - self.start);
        (self.line + nth * u64::from(self.lines_apart), self.record + nth)
    }
}

impl Log {
    #[inline(always)]
    fn push(&mut self, entry: &Entry) {
        if self.length.is_multiple_of(LOG_PAGE) {
            self.pages.last_mut().into_iter().for_each(|full| full.runs.shrink_to_fit());
            self.pages.push(Page { keys: Zeroed::new(LOG_PAGE), runs: Vec::new() });
        }
        let Page { keys, runs } = &mut self.pages[self.length / LOG_PAGE];
        let (at, line, record) = ((self.length % LOG_PAGE) as u32, entry.line.unwrap_or(0), entry.record);
        // A run's second record sets its spacing.
        if let Some(run) = runs.last_mut().filter(|run| run.start + 1 == at) {
            run.lines_apart = line.saturating_sub(run.line) as u32;
        }
        if runs.last().is_none_or(|run| run.place(at) != (line, record)) {
            runs.push(Run { start: at, lines_apart: 0, line, record });
        }
        keys[at as usize] = entry.key;
        self.length += 1;
    }

    fn key(&self, number: usize) -> Key {
        self.pages[number / LOG_PAGE].keys[number % LOG_PAGE]
    }

    /// The line and the record.
    fn place(&self, number: usize) -> (u64, u64) {
        let (runs, at) = (&self.pages[number / LOG_PAGE].runs, (number % LOG_PAGE) as u32);
        runs[runs.partition_point(|run| run.start <= at) - 1].place(at)
    }
}

/// What the index keeps of a number. Tests keep less, to reach a log that outgrows it.
#[cfg(not(test))]
type Low = u32;
#[cfg(test)]
type Low = u16;

const SLOTS: usize = 12;

/// One cache line. Slots fill from the first, and a key whose bucket is full goes on to the next.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Bucket {
    /// A byte of each slot's key, so that the log is seldom read for a key that is new.
    tags: [u8; SLOTS],
    filled: u16,
    /// The [`Key::overflow_bit`] of each key that went on.
    overflow: u16,
    numbers: [Low; SLOTS],
}

/// The number of buckets is a power of two.
#[derive(Default)]
struct Index(Zeroed<Bucket>);

impl Index {
    fn buckets(&self) -> usize {
        self.0.len()
    }

    /// Some slots stay empty, which keeps searches short and ends each one.
    fn capacity(&self) -> usize {
        self.buckets() * (SLOTS - 2)
    }

    fn clear_and_double(&mut self) {
        let buckets = (2 * self.buckets()).max(FIRST_BUCKETS);
        // The old buckets go before the new ones come.
        self.0 = Zeroed::default();
        self.0 = Zeroed::new(buckets);
    }

    /// The bucket that is `step` past the key's own.
    #[inline(always)]
    fn locate(&self, key: Key, step: usize) -> usize {
        (key.low as usize).wrapping_add(step) & (self.buckets() - 1)
    }

    /// Called for each of `items` in turn, it has an item's bucket in the cache by that item's turn.
    #[inline(always)]
    fn fetch_ahead<T>(&self, items: &[T], at: usize, key: impl Fn(&T) -> Key) {
        const AHEAD: usize = 16;
        let fetch = |item: &T| prefetch(&self.0[self.locate(key(item), 0)]);
        if at == 0 {
            items.iter().take(AHEAD).for_each(fetch);
        }
        items.get(at + AHEAD).into_iter().for_each(fetch);
    }

    /// The bits of a slot that no number needs yet, and what the key puts in them to lengthen its tag.
    #[inline(always)]
    fn spare_bits(&self, key: Key) -> (Low, Low) {
        let spare = !(self.buckets() * SLOTS.next_power_of_two() - 1) as Low;
        (spare, (key.high >> 8) as Low & spare)
    }

    /// Offers `confirm` each number that may be the key's, until it takes one.
    #[inline(always)]
    fn find(&self, key: Key, confirm: impl Fn(Low) -> Option<usize>) -> Option<usize> {
        let mut step = 0;
        loop {
            let bucket = &self.0[self.locate(key, step)];
            if bucket.tags.iter().fold(false, |any, &tag| any | (tag == key.tag())) {
                let (spare, own) = self.spare_bits(key);
                let slots = bucket.tags.iter().zip(&bucket.numbers);
                let alike = slots.filter(|&(&tag, &low)| tag == key.tag() && low & spare == own);
                if let Some(number) = alike.map(|(_, &low)| low & !spare).find_map(&confirm) {
                    return Some(number);
                }
            }
            if bucket.overflow & key.overflow_bit() == 0 {
                return None;
            }
            step += 1;
        }
    }

    #[inline(always)]
    fn insert(&mut self, key: Key, number: usize) {
        let low = number as Low | self.spare_bits(key).1;
        for step in 0.. {
            let at = self.locate(key, step);
            let bucket = &mut self.0[at];
            let slot = usize::from(bucket.filled);
            if slot < SLOTS {
                (bucket.tags[slot], bucket.numbers[slot]) = (key.tag(), low);
                bucket.filled += 1;
                return;
            }
            bucket.overflow |= key.overflow_bit();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    fn entry(grid: u64, line: Option<u64>, record: u64) -> Entry {
        Entry { key: Key::of(&grid.to_le_bytes()), line, record }
    }

    fn found(register: &Register, entries: &[Entry]) -> Vec<(usize, Origin)> {
        let mut found = Vec::new();
        register.find_all(entries, |at, first| found.push((at, first)));
        found
    }

    /// Lines and records leap past 32 bits, and every third input has no lines.
    #[test]
    fn agrees_with_a_plain_map() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut register, mut firsts) = (Register::default(), HashMap::<Key, Origin>::new());
        for input in 0..6 {
            let file = format!("part {input}");
            register.begin_input("empty");
            register.begin_input(&file);
            let (mut line, mut record) = (1, 0);
            for _ in 0..100 {
                let (spacing, is_even) = (random.u64(..12), random.bool());
                let mut entries = Vec::new();
                for _ in 0..random.usize(..1100) {
                    let mut step = |usual: u64| match random.usize(..5000) {
                        0 => 5_472_730_538,
                        _ if is_even => usual,
                        _ => random.u64(1..4),
                    };
                    (line, record) = (line + step(spacing), record + step(1));
                    entries.push(entry(random.u64(..400_000), (input % 3 > 0).then_some(line), record));
                }
                let known = entries.iter().enumerate().filter_map(|(at, e)| Some((at, firsts.get(&e.key)?.clone())));
                assert_eq!(found(&register, &entries), known.collect::<Vec<_>>());

                let (mut expected, mut repeats) = (Vec::new(), Vec::new());
                for (at, &Entry { key, line, record }) in entries.iter().enumerate() {
                    match firsts.get(&key) {
                        Some(first) => expected.push((at, first.clone())),
                        None => drop(firsts.insert(key, Origin { file: file.as_str().into(), line, record })),
                    }
                }
                register.enter_all(&entries, |at, first| repeats.push((at, first)));
                assert_eq!(repeats, expected);
            }
        }
        assert!(register.log.length == firsts.len() && firsts.len() > 3 << Low::BITS);
    }

    #[test]
    fn memory_stays_within_the_bound_and_even_spacing_takes_less() {
        for (records_apart, bound) in [(2, 53), (1, 29)] {
            let mut register = Register::default();
            register.begin_input("f");
            for n in 1..170_000 {
                register.enter_all(&[entry(n, Some(9 * n), records_apart * n)], |_, _| panic!("{n} is new"));
                let runs: usize = register.log.pages.iter().map(|page| size_of_val(&page.runs[..])).sum();
                let bytes = size_of_val(&register.index.0[..]) + register.log.length * size_of::<Key>() + runs;
                assert!(n < 6000 || bytes as u64 <= bound * n, "{bytes} bytes for {n}");
            }
        }
    }

    /// They also run off the last bucket and on to the first.
    #[test]
    fn keys_that_share_a_bucket_and_a_tag_stay_apart() {
        let alike = |record: u64| Entry { key: Key { low: u64::MAX, high: record << 40 }, line: None, record };
        let entries: Vec<Entry> = (0..100).map(alike).collect();
        let mut register = Register::default();
        register.begin_input("f");
        register.enter_all(&entries[..50], |at, _| panic!("{at} is new"));
        let records: Vec<(usize, u64)> = found(&register, &entries).iter().map(|(at, o)| (*at, o.record)).collect();
        assert_eq!(records, (0..50).zip(0..).collect::<Vec<_>>());
    }
}
