//! A row as a JSON object.

use super::{GridStyle, NOT_UTF8, Unwritable};
use crate::datum::{Datum, strings_and_gaps};

/// What stands before the value of each column.
pub fn keys<'a>(names: impl Iterator<Item = &'a str>, is_in_array: bool) -> Vec<Vec<u8>> {
    let opening: &[u8] = if is_in_array { b",\n{" } else { b"{" };
    let key = |(column, name): (usize, &str)| {
        let mut key = if column == 0 { opening.to_vec() } else { b",".to_vec() };
        write_string(name, &mut key);
        key.push(b':');
        key
    };
    names.enumerate().map(key).collect()
}

pub fn write_object(
    row: &[Datum<'_>],
    keys: &[Vec<u8>],
    style: GridStyle,
    out: &mut Vec<u8>,
) -> Result<(), Unwritable> {
    for (column, (&datum, key)) in row.iter().zip(keys).enumerate() {
        let as_str = |bytes| str::from_utf8(bytes).map_err(|_| Unwritable { column, cause: NOT_UTF8 });
        out.extend_from_slice(key);
        match datum {
            Datum::Null => out.extend_from_slice(b"null"),
            Datum::Text(text) => write_string(as_str(text)?, out),
            Datum::Json(json) => write_standard(as_str(json)?, out),
            Datum::Grid(cells) => {
                out.push(b'"');
                style.write(cells, out);
                out.push(b'"');
            }
            Datum::Plain(grid) => {
                out.push(b'"');
                style.write_plain(grid, out);
                out.push(b'"');
            }
        }
    }
    out.push(b'}');
    Ok(())
}

fn write_string(text: &str, out: &mut Vec<u8>) {
    // Writing to memory cannot fail.
    let _ = serde_json::to_writer(out, text);
}

/// Standard JSON has no `NaN` or `Infinity`. The first becomes a null, and the second a number that
/// is read as infinite.
fn write_standard(json: &str, out: &mut Vec<u8>) {
    if !json.contains(['N', 'I']) {
        return out.extend_from_slice(json.as_bytes());
    }
    for part in strings_and_gaps(json.as_bytes()) {
        if part.starts_with(b"\"") {
            out.extend_from_slice(part);
        } else {
            out.extend(String::from_utf8_lossy(part).replace("NaN", "null").replace("Infinity", "1e999").bytes());
        }
    }
}
