//! Remembers every distinct grid, and where it first stood.

use std::sync::Arc;

use hashbrown::HashTable;

use crate::finding::Origin;
use crate::grid::ClassicGrid;

/// A 128-bit hash of a grid. Among a billion grids, the odds that two share one are 1 in 10^20.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Key([u64; 2]);

impl Key {
    pub fn of(grid: &ClassicGrid) -> Key {
        let hash = xxhash_rust::xxh3::xxh3_128(&grid.0);
        Key([hash as u64, (hash >> 64) as u64])
    }
}

/// 32 bytes.
struct Entry {
    key: Key,
    /// 0 where the format has no lines.
    line: u64,
    record: u64,
}

/// Entries lie in pages, so that growing never copies them.
const PAGE: usize = 1 << 15;

/// At most 53 bytes for each distinct grid: its entry, and nine bytes a slot in an index that is
/// at least 7/16 full.
#[derive(Default)]
pub struct Register {
    pages: Vec<Vec<Entry>>,
    index: HashTable<usize>,
    /// Each input's name, after the number of its first entry.
    inputs: Vec<(usize, Arc<str>)>,
}

impl Register {
    /// Later entries belong to this input.
    pub fn begin_input(&mut self, file: &str) {
        self.inputs.push((self.index.len(), file.into()));
    }

    pub fn find(&self, key: Key) -> Option<Origin> {
        let &number = self.index.find(key.0[0], |&number| entry(&self.pages, number).key == key)?;
        let Entry { line, record, .. } = *entry(&self.pages, number);
        let (_, file) = &self.inputs[self.inputs.partition_point(|&(first, _)| first <= number) - 1];
        Some(Origin { file: Arc::clone(file), line: (line > 0).then_some(line), record })
    }

    /// Returns where `key` first stood, or else records that it is here.
    pub fn enter(&mut self, key: Key, line: Option<u64>, record: u64) -> Option<Origin> {
        if let Some(first) = self.find(key) {
            return Some(first);
        }
        let number = self.index.len();
        if number == self.index.capacity() {
            self.grow();
        }
        if number.is_multiple_of(PAGE) {
            self.pages.push(Vec::with_capacity(PAGE));
        }
        self.pages[number / PAGE].push(Entry { key, line: line.unwrap_or(0), record });
        self.index.insert_unique(key.0[0], number, |&number| entry(&self.pages, number).key.0[0]);
        None
    }

    /// Left to itself, the table would hold its old and new slots at once, and visit the entries in
    /// random order.
    fn grow(&mut self) {
        let capacity = (2 * std::mem::take(&mut self.index).capacity()).max(1000);
        self.index = HashTable::with_capacity(capacity);
        for (number, Entry { key, .. }) in self.pages.iter().flatten().enumerate() {
            self.index.insert_unique(key.0[0], number, |&number| entry(&self.pages, number).key.0[0]);
        }
    }
}

fn entry(pages: &[Vec<Entry>], number: usize) -> &Entry {
    &pages[number / PAGE][number % PAGE]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(n: u64) -> Key {
        Key::of(&ClassicGrid(std::array::from_fn(|cell| (n >> (cell % 64) & 1) as u8)))
    }

    #[test]
    fn first_places_survive_growth_within_the_memory_bound() {
        let mut register = Register::default();
        let far = 5_472_730_538;
        for n in 0..120_000 {
            if n % 50_000 == 0 {
                register.begin_input("empty");
                register.begin_input(&format!("part {}", n / 50_000));
            }
            assert_eq!(register.enter(key(n), Some(far + n + 1), far + n), None);
            let bytes = register.index.allocation_size() + register.index.len() * size_of::<Entry>();
            assert!(n < 2000 || bytes as u64 <= 53 * n, "{bytes} bytes for {n}");
        }
        for n in [0, 49_999, 50_000, 119_999] {
            let first =
                Origin { file: format!("part {}", n / 50_000).into(), line: Some(far + n + 1), record: far + n };
            assert_eq!(register.enter(key(n), None, 1), Some(first));
        }
    }
}
