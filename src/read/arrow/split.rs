//! Writes some rows of Arrow batches, as a file or a stream like the first input.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Read, Write};
use std::ops::Range;
use std::sync::Arc;

use polars_arrow_format::ipc::{self, CompressionType, MessageHeader, MetadataVersion, planus};

use super::body::Body;
use super::gather::Gathered;
use super::index::{CONTINUATION, Index, MAGIC};
use super::schema::{Field, Kind};
use crate::read::array::Copier;

/// About the most bytes in a batch that is written.
const PART: usize = 8 << 20;

pub struct ArrowCopier<'o> {
    out: BufWriter<&'o mut (dyn Write + Send)>,
    written: usize,
    codec: Option<CompressionType>,
    /// What ends a file. A stream has none.
    footer: Option<ipc::Footer>,
    /// For each id, the messages that make up its dictionary in the output.
    dictionaries: BTreeMap<i64, Vec<Vec<u8>>>,
    gathered: Gathered,
    /// Keeps a batch decompressed from one of its parts to the next.
    last: Option<Arc<Body>>,
}

impl<'o> ArrowCopier<'o> {
    pub fn begin(index: &Index, out: &'o mut (dyn Write + Send)) -> io::Result<ArrowCopier<'o>> {
        let is_other = |field: &Field| matches!(field.kind, Kind::Other(..));
        if let Some(field) = index.fields.iter().find_map(|field| field.find(&is_other)) {
            return Err(io::Error::other(field.unsupported()));
        }
        let schema = Box::new(index.schema.clone());
        let footer = index.is_file.then(|| ipc::Footer {
            version: MetadataVersion::V5,
            schema: Some(schema.clone()),
            dictionaries: Some(Vec::new()),
            record_batches: Some(Vec::new()),
            custom_metadata: None,
        });
        let (out, (written, dictionaries, gathered)) = (BufWriter::with_capacity(64 << 10, out), Default::default());
        let mut copier = ArrowCopier { out, written, codec: index.codec, footer, dictionaries, gathered, last: None };
        if index.is_file {
            copier.write(&[MAGIC, &[0; 2]].concat(), &[])?;
        }
        copier.write(&metadata(MessageHeader::Schema(schema), 0), &[])?;
        Ok(copier)
    }

    fn write(&mut self, metadata: &[u8], body: &[u8]) -> io::Result<ipc::Block> {
        let (offset, meta_data_length) = (self.written as i64, metadata.len() as i32);
        self.written += metadata.len() + body.len();
        self.out.write_all(metadata).and_then(|()| self.out.write_all(body))?;
        Ok(ipc::Block { offset, meta_data_length, body_length: body.len() as i64 })
    }

    /// Keys are copied as they are, so their dictionaries must be too.
    fn copy_dictionaries(&mut self, index: &Index, batch: usize) -> io::Result<()> {
        for (id, parts) in index.dictionaries_at(batch) {
            let mut messages = Vec::new();
            for (part, _) in parts {
                let mut bytes = Vec::new();
                index.region.part(part.start..part.body.end).quiet_reader().read_to_end(&mut bytes)?;
                messages.push(bytes);
            }
            let known = self.dictionaries.remove(&id).unwrap_or_default();
            let kept = if messages.starts_with(&known) { known.len() } else { 0 };
            if kept < known.len() && self.footer.is_some() {
                let cause =
                    "the inputs have different dictionaries, and an Arrow file takes one; split them in separate runs";
                return Err(io::Error::other(cause));
            }
            for (message, (part, _)) in messages.iter().zip(parts).skip(kept) {
                let (metadata, body) = message.split_at((part.body.start - part.start) as usize);
                let block = self.write(metadata, body)?;
                self.footer.iter_mut().for_each(|footer| footer.dictionaries.get_or_insert_default().push(block));
            }
            self.dictionaries.insert(id, messages);
        }
        Ok(())
    }
}

impl Copier for ArrowCopier<'_> {
    type File = Index;

    fn end_of_part(index: &Index, row: usize) -> usize {
        let (batch, rows) = index.batch_of(row as u64);
        let most = index.body(&index.batches[batch].0, &index.fields).map_or(1, |body| body.rows_in(PART));
        (rows.end as usize).min(row + most)
    }

    fn copy(&mut self, index: &Index, spans: &[Range<usize>]) -> io::Result<()> {
        let (batch, rows) = index.batch_of(spans[0].start as u64);
        self.copy_dictionaries(index, batch)?;
        let body = index.body(&index.batches[batch].0, &index.fields).map_err(io::Error::other)?;
        let first = rows.start as usize;
        let spans: Vec<Range<usize>> = spans.iter().map(|span| span.start - first..span.end - first).collect();
        let mut gathered = std::mem::take(&mut self.gathered);
        gathered.clear();
        for (field, node) in index.fields.iter().zip(&body.columns) {
            gathered.add(&body, field, node, &spans).map_err(io::Error::other)?;
        }
        self.codec.into_iter().try_for_each(|codec| compress(&mut gathered, codec))?;
        let method = ipc::BodyCompressionMethod::Buffer;
        let compression = self.codec.map(|codec| Box::new(ipc::BodyCompression { codec, method }));
        let header = MessageHeader::RecordBatch(Box::new(ipc::RecordBatch { compression, ..gathered.header() }));
        let block = self.write(&metadata(header, gathered.bytes.len()), &gathered.bytes)?;
        self.footer.iter_mut().for_each(|footer| footer.record_batches.get_or_insert_default().push(block));
        (self.gathered, self.last) = (gathered, Some(body));
        Ok(())
    }

    fn finish(mut self) -> io::Result<()> {
        self.out.write_all(&[CONTINUATION, [0; 4]].concat())?;
        if let Some(footer) = &self.footer {
            let mut builder = planus::Builder::new();
            let footer = builder.finish(footer, None);
            self.out.write_all(&[footer, &(footer.len() as u32).to_le_bytes(), MAGIC].concat())?;
        }
        self.out.flush()
    }
}

fn metadata(header: MessageHeader, body_length: usize) -> Vec<u8> {
    let (version, body_length) = (MetadataVersion::V5, body_length as i64);
    let mut builder = planus::Builder::new();
    let bytes =
        builder.finish(ipc::Message { version, header: Some(header), body_length, custom_metadata: None }, None);
    let padded = bytes.len().next_multiple_of(8);
    [&CONTINUATION, &(padded as u32).to_le_bytes(), bytes, &[0; 8][..padded - bytes.len()]].concat()
}

fn compress(gathered: &mut Gathered, codec: CompressionType) -> io::Result<()> {
    let (plain, out) = (std::mem::take(&mut gathered.bytes), &mut gathered.bytes);
    for buffer in &mut gathered.buffers {
        let (bytes, start) = (&plain[buffer.offset as usize..][..buffer.length as usize], out.len());
        out.extend(buffer.length.to_le_bytes());
        match codec {
            CompressionType::Zstd => out.extend(zstd::bulk::compress(bytes, 1)?),
            CompressionType::Lz4Frame => {
                let mut encoder = lz4_flex::frame::FrameEncoder::new(&mut *out);
                encoder.write_all(bytes)?;
                encoder.finish()?;
            }
        }
        *buffer = ipc::Buffer { offset: start as i64, length: (out.len() - start) as i64 };
        out.resize(out.len().next_multiple_of(8), 0);
    }
    Ok(())
}
