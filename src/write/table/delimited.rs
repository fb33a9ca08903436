//! A row as a line of CSV, or with spaces between its values.

use super::{Chunk, GridStyle};
use crate::bytes::{any_of, has_any};
use crate::csv_field::{write_field, write_quoted};
use crate::datum::Datum;

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Separator {
    Comma = b',',
    Space = b' ',
}

#[inline(always)]
pub fn write_row(row: &[Datum<'_>], separator: Separator, style: GridStyle, chunk: &mut Chunk) {
    let out = &mut chunk.bytes;
    for (column, &datum) in row.iter().enumerate() {
        match datum {
            Datum::Grid(cells) => style.write(cells, out),
            Datum::Plain(grid) => style.write_plain(grid, out),
            // With no quotes, it would leave an empty line, or a gap that is no column.
            Datum::Null | Datum::Text([]) if row.len() == 1 || separator == Separator::Space => {
                out.extend_from_slice(b"\"\"");
            }
            Datum::Null => {}
            Datum::Text(text) | Datum::Json(text) if separator == Separator::Space => write_word(text, out),
            // A negative number is no formula, though it starts like one.
            Datum::Json(number @ [b'-', ..]) => out.extend_from_slice(number),
            Datum::Text(text) | Datum::Json(text) => {
                let is_guarded = write_field(text, out);
                if is_guarded {
                    chunk.guarded.get_or_insert(column);
                }
            }
        }
        out.push(if column + 1 == row.len() { b'\n' } else { separator as u8 });
    }
}

/// Outside quotes, a `#` may start a comment, and another separator may pass for the table's own.
fn write_word(text: &[u8], out: &mut Vec<u8>) {
    if has_any(text, |lanes| any_of(lanes, *b" \",;:|#\t\n\r")) {
        write_quoted(&[text], out);
    } else {
        out.extend_from_slice(text);
    }
}
