//! Writes an `.npy` file or an `.npz` archive. An array's header has its number of rows, so the
//! rows wait in temporary files until that is known.

use std::io::{self, BufWriter, Seek, Write};
use std::ops::Range;

use tempfile::SpooledTempFile;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::row_copier::CopyRows;
use super::{BUFFER_SIZE, Destination};
use crate::records::{NumpyArrayType, NumpyRows, NumpySchema, OtherArray};

/// An array's rows go from memory to a temporary file at this size.
const MOST_IN_MEMORY: usize = 1 << 20;

/// From this size on, a member gets zip's 64-bit lengths.
const LARGE_MEMBER: u64 = 1 << 31;

pub struct NumpyWriter<'o> {
    out: Destination<'o>,
    schema: NumpySchema,
    /// The elements of each array so far.
    elements: Vec<BufWriter<SpooledTempFile>>,
    rows: usize,
    /// The arrays that have no row for each record, such as a vocabulary. They come last in an archive.
    pub other_arrays: Option<Vec<OtherArray>>,
}

impl<'o> NumpyWriter<'o> {
    pub fn begin(schema: &NumpySchema, out: Destination<'o>) -> NumpyWriter<'o> {
        let elements = schema.arrays.iter().map(|_| BufWriter::new(SpooledTempFile::new(MOST_IN_MEMORY))).collect();
        NumpyWriter { out, schema: schema.clone(), elements, rows: 0, other_arrays: None }
    }

    /// Calls `fill` for each array in turn, with its number. It must write `count` rows in C order.
    pub fn write_rows(
        &mut self,
        count: usize,
        mut fill: impl FnMut(usize, &mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        for (array, elements) in self.elements.iter_mut().enumerate() {
            fill(array, elements)?;
        }
        self.rows += count;
        Ok(())
    }

    /// Writes the whole output, and flushes it.
    pub fn finish(self) -> io::Result<()> {
        let mut out = BufWriter::with_capacity(BUFFER_SIZE, self.out);
        let arrays = self.schema.arrays.iter().zip(self.elements);
        let Some(method) = self.schema.archive else {
            for (array, elements) in arrays {
                write_array(array, self.rows, elements.into_inner()?, &mut out)?;
            }
            return out.flush();
        };

        let options = |size| SimpleFileOptions::default().compression_method(method).large_file(size >= LARGE_MEMBER);
        let mut zip = ZipWriter::new_stream(out);
        for (array, elements) in arrays {
            let mut elements = elements.into_inner()?;
            zip.start_file(format!("{}.npy", array.name), options(elements.stream_position()?))?;
            write_array(array, self.rows, elements, &mut zip)?;
        }
        for OtherArray { name, file } in self.other_arrays.into_iter().flatten() {
            zip.start_file(format!("{name}.npy"), options(file.len()))?;
            io::copy(&mut file.quiet_reader(), &mut zip)?;
        }
        zip.finish()?.flush()
    }
}

impl CopyRows for NumpyWriter<'_> {
    type File = dyn NumpyRows;

    fn copy_rows(&mut self, file: &dyn NumpyRows, spans: &[Range<usize>]) -> io::Result<()> {
        let count = spans.iter().map(Range::len).sum();
        self.write_rows(count, |array, out| file.copy_array(array, spans, out))
    }

    fn finish(self) -> io::Result<()> {
        NumpyWriter::finish(self)
    }
}

fn write_array(
    array: &NumpyArrayType,
    rows: usize,
    mut elements: SpooledTempFile,
    out: &mut dyn Write,
) -> io::Result<()> {
    out.write_all(&header(array, rows))?;
    elements.rewind()?;
    io::copy(&mut elements, out)?;
    Ok(())
}

/// A header of version 1.0, padded with spaces to a multiple of 64 bytes as NumPy pads it.
fn header(array: &NumpyArrayType, rows: usize) -> Vec<u8> {
    const MAGIC_AND_VERSION: &[u8] = b"\x93NUMPY\x01\x00";
    const TEXT_START: usize = MAGIC_AND_VERSION.len() + size_of::<u16>();

    let row_shape: Vec<String> = array.row_shape.iter().map(usize::to_string).collect();
    let shape = if row_shape.is_empty() { format!("({rows},)") } else { format!("({rows}, {})", row_shape.join(", ")) };
    let mut text = format!("{{'descr': '{}', 'fortran_order': False, 'shape': {shape}, }}", array.descr);
    while !(TEXT_START + text.len() + 1).is_multiple_of(64) {
        text.push(' ');
    }
    text.push('\n');
    [MAGIC_AND_VERSION, &(text.len() as u16).to_le_bytes(), text.as_bytes()].concat()
}
