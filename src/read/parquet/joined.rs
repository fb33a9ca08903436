//! Finds Parquet files that `cat` has joined. The last one's footer would be read over the first
//! one's pages, and the other rows never.

use std::io::Read;

use parquet::errors::Result;
use parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaData};

use crate::io::Region;

/// One file's last bytes, and the next one's first.
const END_AND_START: &[u8] = b"PAR1PAR1";

pub fn has_earlier_file(region: &Region, footer_start: u64, metadata: &ParquetMetaData) -> Result<bool> {
    let used = metadata.row_groups().iter().flat_map(|group| group.columns()).map(end_of).max().unwrap_or(0);

    // The footer's offsets count from the start of its own file. So any earlier files take up as many
    // bytes as lie between its last column and the footer. A sound file has few or none there.
    let mut earlier = region.quiet_reader().take(footer_start.saturating_sub(used) + 4);
    let mut window = Vec::new();
    while earlier.by_ref().take(256 << 10).read_to_end(&mut window)? > 0 {
        if memchr::memmem::find(&window, END_AND_START).is_some() {
            return Ok(true);
        }
        window.drain(..window.len().saturating_sub(END_AND_START.len()));
    }
    Ok(false)
}

/// Where a column's pages, indexes and filter end.
fn end_of(column: &ColumnChunkMetaData) -> u64 {
    let end = |start: Option<i64>, length: Option<i32>| Some(start?.saturating_add(length?.into()));
    let first_page = column.dictionary_page_offset().filter(|&start| start > 0).unwrap_or(column.data_page_offset());
    let ends = [
        Some(first_page.saturating_add(column.compressed_size())),
        end(column.column_index_offset(), column.column_index_length()),
        end(column.offset_index_offset(), column.offset_index_length()),
        end(column.bloom_filter_offset(), column.bloom_filter_length()),
    ];
    ends.into_iter().flatten().max().map_or(0, i64::unsigned_abs)
}
