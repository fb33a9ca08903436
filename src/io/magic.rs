//! Recognises what an input is from its first bytes. A file's name may be wrong, and standard input has none.

use super::decompress::Codec;
use super::{Stream, tar};

/// Enough for the furthest signature, which is tar's.
const HEAD_LENGTH: usize = 512;

pub enum FileType {
    Compressed(Codec),
    Zip,
    Tar,
    /// Something for people to look at or to run, which an archive may carry beside its data.
    NoData(&'static str),
    /// Data in a form that cannot be read, and what to tell the user.
    Unsupported(&'static str),
    /// Text, or a binary format that a reader recognises.
    Other,
}

pub const SQLITE: &[u8] = b"SQLite format 3\0";

/// Signatures of what cannot be read, each with its message.
const UNSUPPORTED: [(&[u8], &str); 10] = [
    (b"version https://git-lfs", "this is a Git LFS pointer, not the data; fetch it with `git lfs pull`"),
    (b"\xD0\xCF\x11\xE0", "this is a binary Excel workbook (xls); save it as CSV, with the grids as text"),
    (b"FEA1\0", "this is a binary Feather file of version 1; save it as version 2, or as Parquet"),
    (
        SQLITE,
        "this is a binary SQLite database; export a table with \
         `sqlite3 -header -csv FILE 'select * from TABLE' > grids.csv`",
    ),
    (b"\x89HDF", "this is a binary HDF5 file; export the grids as CSV or Parquet"),
    (b"7z\xBC\xAF\x27\x1C", "this is a binary 7z archive; unpack it first"),
    (b"Rar!\x1A\x07", "this is a binary RAR archive; unpack it first"),
    (b"\x04\x22\x4D\x18", "this is binary LZ4 data; pipe it through `lz4 -dc`"),
    (b"\xFF\xFE\0\0", "this is UTF-32 text; save it as UTF-8"),
    (b"\0\0\xFE\xFF", "this is UTF-32 text; save it as UTF-8"),
];

/// The first bytes of `stream`. A slow pipe is waited for only until further bytes could not change its type.
pub fn head<'s>(stream: &'s mut Stream<'_>) -> &'s [u8] {
    while stream.buffered().len() < HEAD_LENGTH && stream.end().is_none() && !is_enough(stream.buffered()) {
        stream.peek(HEAD_LENGTH);
    }
    &stream.buffered()[..stream.buffered().len().min(HEAD_LENGTH)]
}

/// Whether more bytes after `start` could not change what [`recognise`] says.
fn is_enough(start: &[u8]) -> bool {
    let text = start.trim_ascii_start();
    // No signature follows a line of text.
    let has_line = text.iter().any(|byte| matches!(byte, b'\n' | b'\r')) && !text.contains(&0);
    matches!(recognise(start), FileType::Compressed(_)) || has_line
}

pub fn recognise(head: &[u8]) -> FileType {
    // Tar comes first, since it starts with a member's name, which may look like any signature.
    if tar::is_header(head) {
        return FileType::Tar;
    }
    if let Some((_, cause)) = UNSUPPORTED.iter().find(|(signature, _)| head.starts_with(signature)) {
        return FileType::Unsupported(cause);
    }
    match head {
        [0x1F, 0x8B, ..] => FileType::Compressed(Codec::Gzip),
        // Parallel compressors start with a skippable frame.
        [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => FileType::Compressed(Codec::Zstd),
        [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => FileType::Compressed(Codec::Xz),
        [b'B', b'Z', b'h', b'1'..=b'9', 0x31 | 0x17, ..] => FileType::Compressed(Codec::Bzip2),
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] | [b'P', b'K', 7, 8, ..] => FileType::Zip,
        [0x89, b'P', b'N', b'G', ..] => FileType::NoData("this is a binary PNG picture, not a dataset"),
        [0xFF, 0xD8, 0xFF, ..]
        | [b'I', b'I', b'*', 0, ..]
        | [b'M', b'M', 0, b'*', ..]
        | [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..]
        | [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..]
        | [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..] => FileType::NoData("this is a binary picture, not a dataset"),
        [0x7F, b'E', b'L', b'F', ..] => FileType::NoData("this is a binary program, not a dataset"),
        [b'%', b'P', b'D', b'F', b'-', ..] => FileType::NoData("this is a binary PDF document, not a dataset"),
        // A binary length follows, which a header such as `PARENT,solution` lacks.
        [b'P', b'A', b'R', b'E', rest @ ..] if rest.iter().any(|byte| matches!(byte, 0..=8 | 14..=31)) => {
            FileType::Unsupported("this Parquet file is encrypted")
        }
        [0x80, 2..=5, ..] => {
            FileType::Unsupported("this is a binary Python pickle; export the grids as CSV or Parquet")
        }
        // ASCII with a NUL beside each letter. In a folder, its grids would otherwise be skipped unseen.
        [1..=127, 0, 1..=127, 0, 1..=127, 0, 1..=127, 0, ..] | [0, 1..=127, 0, 1..=127, 0, 1..=127, 0, 1..=127, ..] => {
            FileType::Unsupported("this is binary data, or UTF-16 text with no byte order mark; save it as UTF-8")
        }
        _ => FileType::Other,
    }
}
