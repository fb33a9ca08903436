//! Writes a Parquet column of categories, and keeps its dictionary page.
//!
//! Only that page has the order of the categories, and those that no row uses. The `parquet` crate's own writer would
//! make a new one, of the values in the order in which they come.
//!
//! The data pages store a *key* for each value, which is its category's place in the dictionary. Before the keys stand
//! Parquet's repetition and definition levels, which say where lists start and which values are null.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::Encoding;
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::Result;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;

use crate::records::StoredStrings;
use crate::write::parquet::{RowGroup, into_io_error};

/// A page ends once it has at least so many values.
const PAGE_VALUES: usize = 20_000;

/// One column of one row group. Its keys take a few bits each, and its pages are not compressed.
pub struct CategoryChunk {
    leaf: ColumnDescPtr,
    /// The dictionary page: each category after its length.
    dictionary: Vec<u8>,
    category_count: u32,
    key_of: HashMap<Vec<u8>, u32>,
    pages: Vec<Page>,
    rows: usize,
    /// The keys and the levels that wait for the next page.
    keys: Vec<u32>,
    definitions: Vec<u32>,
    repetitions: Vec<u32>,
}

impl CategoryChunk {
    pub fn new(leaf: &ColumnDescPtr, categories: Vec<Vec<u8>>) -> CategoryChunk {
        let mut chunk = CategoryChunk {
            leaf: Arc::clone(leaf),
            dictionary: Vec::new(),
            category_count: 0,
            key_of: HashMap::new(),
            pages: Vec::new(),
            rows: 0,
            keys: Vec::new(),
            definitions: Vec::new(),
            repetitions: Vec::new(),
        };
        for category in categories {
            chunk.add_category(category);
        }
        chunk
    }

    /// Returns its key. A dictionary may repeat a category, and then the first is used.
    fn add_category(&mut self, category: Vec<u8>) -> u32 {
        self.dictionary.extend((category.len() as u32).to_le_bytes());
        self.dictionary.extend(&category);
        let key = self.category_count;
        self.category_count += 1;
        *self.key_of.entry(category).or_insert(key)
    }

    pub fn add(&mut self, rows: &StoredStrings<'_>) {
        for &value in rows.values {
            // A writer whose dictionary grows too large stores the later values outside it.
            let key = self.key_of.get(value).copied().unwrap_or_else(|| self.add_category(value.to_vec()));
            self.keys.push(key);
        }
        self.definitions.extend(rows.definitions.iter().map(|&level| level as u32));
        self.repetitions.extend(rows.repetitions.iter().map(|&level| level as u32));
        // A column with no nulls may have no levels. In a list, only a repetition level of 0 starts a row.
        let later_items = rows.repetitions.iter().filter(|&&level| level != 0).count();
        self.rows += rows.definitions.len().max(rows.values.len()) - later_items;
        if self.values_in_page() >= PAGE_VALUES {
            self.end_page();
        }
    }

    /// Nulls and empty lists count too.
    fn values_in_page(&self) -> usize {
        self.definitions.len().max(self.keys.len())
    }

    fn end_page(&mut self) {
        let num_values = self.values_in_page() as u32;
        if num_values == 0 {
            return;
        }
        let mut page = Vec::new();
        write_levels(&mut self.repetitions, self.leaf.max_rep_level(), &mut page);
        write_levels(&mut self.definitions, self.leaf.max_def_level(), &mut page);
        let width = bits_for(self.category_count.saturating_sub(1));
        page.push(width as u8);
        page.extend(packed_run(&std::mem::take(&mut self.keys), width));
        self.pages.push(Page::DataPage {
            buf: page.into(),
            num_values,
            encoding: Encoding::RLE_DICTIONARY,
            def_level_encoding: Encoding::RLE,
            rep_level_encoding: Encoding::RLE,
            statistics: None,
        });
    }

    pub fn write(self, group: &mut RowGroup<'_, '_>) -> io::Result<()> {
        let (bytes, summary) = self.encode().map_err(into_io_error)?;
        group.add_encoded(&bytes, summary)
    }

    fn encode(mut self) -> Result<(Bytes, ColumnCloseResult)> {
        self.end_page();
        let values = self.pages.iter().map(|page| i64::from(page.num_values())).sum();
        let mut out = TrackedWrite::new(Vec::new());
        let mut writer = SerializedPageWriter::new(&mut out);
        let mut write = |page: Page| {
            let size = page.buffer().len();
            writer.write_page(CompressedPage::new(page, size))
        };
        let (buf, num_values) = (self.dictionary.into(), self.category_count);
        let dictionary = write(Page::DictionaryPage { buf, num_values, encoding: Encoding::PLAIN, is_sorted: false })?;
        for page in self.pages {
            write(page)?;
        }
        let bytes = Bytes::from(out.into_inner()?);
        let metadata = ColumnChunkMetaData::builder(self.leaf)
            .set_encodings(vec![Encoding::PLAIN, Encoding::RLE, Encoding::RLE_DICTIONARY])
            .set_num_values(values)
            .set_total_compressed_size(bytes.len() as i64)
            .set_total_uncompressed_size(bytes.len() as i64)
            .set_dictionary_page_offset(Some(0))
            .set_data_page_offset(dictionary.bytes_written as i64)
            .build()?;
        let summary = ColumnCloseResult {
            bytes_written: bytes.len() as u64,
            rows_written: self.rows as u64,
            metadata,
            bloom_filter: None,
            column_index: None,
            offset_index: None,
        };
        Ok((bytes, summary))
    }
}

/// Moves `levels` to `page`, after their length in bytes. A column whose `highest` level is 0 stores none.
fn write_levels(levels: &mut Vec<u32>, highest: i16, page: &mut Vec<u8>) {
    if highest > 0 {
        let run = packed_run(&std::mem::take(levels), bits_for(highest as u32));
        page.extend((run.len() as u32).to_le_bytes());
        page.extend(run);
    }
}

fn bits_for(highest: u32) -> usize {
    highest.max(1).ilog2() as usize + 1
}

/// A bit-packed run of Parquet's RLE encoding: `numbers` of `width` bits each, lowest bit first, in groups of eight.
fn packed_run(numbers: &[u32], width: usize) -> Vec<u8> {
    let mut run = Vec::new();
    if numbers.is_empty() {
        return run;
    }
    let groups = numbers.len().div_ceil(8);
    // The header counts the groups, and its lowest bit says that they are packed. It is written seven bits to a byte.
    let mut header = (groups << 1) | 1;
    while header >= 0x80 {
        run.push(header as u8 | 0x80);
        header >>= 7;
    }
    run.push(header as u8);
    let start = run.len();
    run.resize(start + groups * width, 0);
    for (index, number) in numbers.iter().enumerate() {
        for bit in 0..width {
            let place = index * width + bit;
            run[start + place / 8] |= ((number >> bit & 1) as u8) << (place % 8);
        }
    }
    run
}
