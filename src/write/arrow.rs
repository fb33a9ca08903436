//! Writes an Arrow file or stream. arrow-rs encodes the messages. Its own writers would drop a batch's metadata.

use std::io::{self, BufWriter, Write};

use arrow_array::RecordBatch;
use arrow_ipc::convert::{IpcSchemaEncoder, metadata_to_fb};
use arrow_ipc::writer::{
    DictionaryHandling, DictionaryTracker, EncodedData, IpcDataGenerator, IpcWriteContext, IpcWriteOptions,
    write_message,
};
use arrow_ipc::{
    Block, BodyCompression, BodyCompressionArgs, CompressionType, Footer, FooterArgs, Message, MessageArgs,
    MetadataVersion, RecordBatchArgs,
};
use arrow_schema::{ArrowError, Metadata, Schema};
use flatbuffers::FlatBufferBuilder;

use super::{BUFFER_SIZE, Destination};
use crate::records::ArrowSchema;

/// The level that pyarrow uses.
const ZSTD_LEVEL: i32 = 1;

/// A file starts and ends with this.
const MAGIC: &[u8] = b"ARROW1";

/// Every message starts at a multiple of this, so that a reader can map its buffers.
const ALIGNMENT: usize = 64;

const END_MARK: [u8; 8] = [0xFF, 0xFF, 0xFF, 0xFF, 0, 0, 0, 0];

pub struct ArrowWriter<'o> {
    out: BufWriter<Destination<'o>>,
    /// How many bytes it has been given.
    length: usize,
    schema: ArrowSchema,
    options: IpcWriteOptions,
    tracker: DictionaryTracker,
    context: IpcWriteContext,
    /// Where the messages lie, for a file's footer.
    dictionaries: Vec<Block>,
    batches: Vec<Block>,
}

impl<'o> ArrowWriter<'o> {
    pub fn begin(schema: &ArrowSchema, out: Destination<'o>) -> io::Result<ArrowWriter<'o>> {
        let mut writer = ArrowWriter {
            out: BufWriter::with_capacity(BUFFER_SIZE, out),
            length: 0,
            schema: schema.clone(),
            options: options(schema).map_err(into_io_error)?,
            // A stream may replace a dictionary, and a file may not.
            tracker: DictionaryTracker::new(schema.is_file),
            context: IpcWriteContext::default(),
            dictionaries: Vec::new(),
            batches: Vec::new(),
        };
        if schema.is_file {
            writer.out.write_all(MAGIC)?;
            writer.out.write_all(&[0; ALIGNMENT - MAGIC.len()])?;
            writer.length = ALIGNMENT;
        }
        let message = encode_schema(&schema.columns, &mut writer.tracker, &writer.options);
        writer.add(message)?;
        Ok(writer)
    }

    pub fn write(&mut self, batch: &RecordBatch, metadata: &Metadata) -> io::Result<()> {
        let encoded = IpcDataGenerator::default().encode(batch, &mut self.tracker, &self.options, &mut self.context);
        let (dictionaries, mut rows) = encoded.map_err(into_io_error)?;
        for dictionary in dictionaries {
            let block = self.add(dictionary)?;
            self.dictionaries.push(block);
        }
        if !metadata.is_empty() {
            let message = with_metadata(&rows.ipc_message, metadata);
            rows.ipc_message = message.ok_or_else(|| io::Error::other("a batch cannot take its metadata"))?;
        }
        let block = self.add(rows)?;
        self.batches.push(block);
        Ok(())
    }

    fn add(&mut self, message: EncodedData) -> io::Result<Block> {
        let (header, body) = write_message(&mut self.out, message, &self.options).map_err(into_io_error)?;
        let block = Block::new(self.length as i64, header as i32, body as i64);
        self.length += header + body;
        Ok(block)
    }

    /// Ends the output, and flushes it.
    pub fn finish(mut self) -> io::Result<()> {
        self.out.write_all(&END_MARK)?;
        if self.schema.is_file {
            let footer = self.footer();
            self.out.write_all(&[&footer, &(footer.len() as u32).to_le_bytes()[..], MAGIC].concat())?;
        }
        self.out.flush()
    }

    fn footer(&self) -> Vec<u8> {
        let (mut builder, mut tracker) = (FlatBufferBuilder::new(), DictionaryTracker::new(true));
        let mut encoder = IpcSchemaEncoder::new().with_dictionary_tracker(&mut tracker);
        let metadata = &self.schema.footer_metadata;
        let fields = FooterArgs {
            version: MetadataVersion::V5,
            schema: Some(encoder.schema_to_fb_offset(&mut builder, &self.schema.columns)),
            dictionaries: Some(builder.create_vector(&self.dictionaries)),
            recordBatches: Some(builder.create_vector(&self.batches)),
            custom_metadata: (!metadata.is_empty()).then(|| metadata_to_fb(&mut builder, metadata)),
        };
        let footer = Footer::create(&mut builder, &fields);
        builder.finish(footer, None);
        builder.finished_data().to_vec()
    }
}

fn encode_schema(schema: &Schema, tracker: &mut DictionaryTracker, options: &IpcWriteOptions) -> EncodedData {
    IpcDataGenerator::default().schema_to_bytes_with_dictionary_tracker(schema, tracker, options)
}

/// `schema` as the first message of a stream, which is how a Parquet file keeps it.
#[cfg(feature = "parquet")]
pub fn schema_message(schema: &Schema) -> io::Result<Vec<u8>> {
    let (mut bytes, options) = (Vec::new(), IpcWriteOptions::default());
    let message = encode_schema(schema, &mut DictionaryTracker::new(false), &options);
    write_message(&mut bytes, message, &options).map_err(into_io_error)?;
    Ok(bytes)
}

/// The header of a batch again, with `metadata`. A flatbuffer cannot be added to, so it is built anew.
fn with_metadata(message: &[u8], metadata: &Metadata) -> Option<Vec<u8>> {
    let message = arrow_ipc::root_as_message(message).ok()?;
    let batch = message.header_as_record_batch()?;
    let mut builder = FlatBufferBuilder::new();
    let compression = batch.compression().map(|it| BodyCompressionArgs { codec: it.codec(), method: it.method() });
    let fields = RecordBatchArgs {
        length: batch.length(),
        nodes: batch.nodes().map(|nodes| builder.create_vector_from_iter(nodes.iter())),
        buffers: batch.buffers().map(|buffers| builder.create_vector_from_iter(buffers.iter())),
        compression: compression.map(|fields| BodyCompression::create(&mut builder, &fields)),
        variadicBufferCounts: batch.variadicBufferCounts().map(|counts| builder.create_vector_from_iter(counts.iter())),
    };
    let fields = MessageArgs {
        version: message.version(),
        header_type: message.header_type(),
        header: Some(arrow_ipc::RecordBatch::create(&mut builder, &fields).as_union_value()),
        bodyLength: message.bodyLength(),
        custom_metadata: Some(metadata_to_fb(&mut builder, metadata)),
    };
    let message = Message::create(&mut builder, &fields);
    builder.finish(message, None);
    Some(builder.finished_data().to_vec())
}

fn options(schema: &ArrowSchema) -> Result<IpcWriteOptions, ArrowError> {
    let dictionaries = if schema.has_deltas { DictionaryHandling::Delta } else { DictionaryHandling::Resend };
    let options =
        IpcWriteOptions::default().with_dictionary_handling(dictionaries).try_with_compression(schema.codec)?;
    if schema.codec == Some(CompressionType::ZSTD) {
        return options.try_with_compression_level(Some(ZSTD_LEVEL));
    }
    Ok(options)
}

fn into_io_error(error: ArrowError) -> io::Error {
    match error {
        // The system's own error tells a closed pipe from a full disk.
        ArrowError::IoError(_, cause) => cause,
        error => io::Error::other(error),
    }
}
