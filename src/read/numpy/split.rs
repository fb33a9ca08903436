//! Writes some rows of NumPy arrays. A header has the number of rows, so they first wait in temporary files.

use std::io::{self, BufWriter, Seek, Write};
use std::ops::Range;
use std::sync::Arc;

use tempfile::SpooledTempFile;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::Arrays;
use super::column::Room;
use super::header::Header;
use crate::read::array::Copier;

const IN_MEMORY: usize = 1 << 20;

pub struct ArraysCopier<'o> {
    out: &'o mut (dyn Write + Send),
    /// The first input, which has the names and the types.
    model: Arc<Arrays>,
    kept: Vec<BufWriter<SpooledTempFile>>,
    rows: usize,
    room: Room,
}

impl<'o> ArraysCopier<'o> {
    pub fn new(model: &Arc<Arrays>, out: &'o mut (dyn Write + Send)) -> ArraysCopier<'o> {
        let kept = model.columns.iter().map(|_| BufWriter::new(SpooledTempFile::new(IN_MEMORY))).collect();
        ArraysCopier { out, model: Arc::clone(model), kept, rows: 0, room: Room::default() }
    }
}

impl Copier for ArraysCopier<'_> {
    type File = Arrays;

    fn end_of_part(arrays: &Arrays, row: usize) -> usize {
        row + arrays.rows_in_view()
    }

    fn copy(&mut self, arrays: &Arrays, spans: &[Range<usize>]) -> io::Result<()> {
        let rows = spans[0].start..spans[spans.len() - 1].end;
        for (column, kept) in arrays.columns.iter().zip(&mut self.kept) {
            let bytes = column.bytes(rows.clone(), &mut self.room).map_err(io::Error::other)?;
            let place = |row: usize| (row - rows.start) * column.row_size() as usize;
            spans.iter().try_for_each(|span| kept.write_all(&bytes[place(span.start)..place(span.end)]))?;
            column.data.verify_view(&self.room.window).map_err(io::Error::other)?;
        }
        self.rows += spans.iter().map(Range::len).sum::<usize>();
        Ok(())
    }

    fn finish(self) -> io::Result<()> {
        let ArraysCopier { out, model, kept, rows, .. } = self;
        let mut members: Vec<(&str, Header, Box<dyn io::Read>)> = Vec::new();
        for (column, kept) in model.columns.iter().zip(kept) {
            let (shape, mut kept) = ([&[rows], column.inner()].concat(), kept.into_inner()?);
            kept.rewind()?;
            members.push((&column.name, Header { shape, is_fortran: false, ..column.header.clone() }, Box::new(kept)));
        }
        let write = |header: &Header, data: &mut dyn io::Read, out: &mut dyn Write| {
            out.write_all(&header.to_bytes()).and_then(|()| io::copy(data, out)).map(drop)
        };
        let mut out = BufWriter::with_capacity(64 << 10, out);
        let Some(archive) = &model.archive else {
            members.iter_mut().try_for_each(|(_, header, data)| write(header, data, &mut out))?;
            return out.flush();
        };
        for aside in &archive.asides {
            members.push((&aside.name, aside.header.clone(), Box::new(aside.data.quiet_reader())));
        }
        let method = if archive.stored.is_empty() { CompressionMethod::Deflated } else { CompressionMethod::Stored };
        let mut zip = ZipWriter::new_stream(out);
        for (name, header, mut data) in members {
            let is_large = header.size_of(&header.shape) >= 1 << 31;
            let options = SimpleFileOptions::default().compression_method(method).large_file(is_large);
            zip.start_file(format!("{name}.npy"), options)?;
            write(&header, &mut data, &mut zip)?;
        }
        zip.finish()?.flush()
    }
}
