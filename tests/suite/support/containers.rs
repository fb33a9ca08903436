//! Packs test data the ways that users get it.

use std::io::{Cursor, Write};

#[derive(Clone, Copy, Debug)]
pub enum Container {
    Gzip,
    Zstd,
    Xz,
    Bzip2,
    Zip,
}

impl Container {
    pub const ALL: [Container; 5] = [Container::Gzip, Container::Zstd, Container::Xz, Container::Bzip2, Container::Zip];

    /// In two streams, where the format has them.
    pub fn pack(self, data: &[u8]) -> Vec<u8> {
        let (first, second) = data.split_at(data.len() / 3);
        match self {
            Container::Zip => zip(&[("data", data)]),
            _ => [self.pack_stream(first), self.pack_stream(second)].concat(),
        }
    }

    pub fn pack_stream(self, data: &[u8]) -> Vec<u8> {
        fn through<W: Write>(mut encoder: W, data: &[u8]) -> W {
            encoder.write_all(data).unwrap();
            encoder
        }
        match self {
            Container::Gzip => through(flate2::write::GzEncoder::new(Vec::new(), Default::default()), data).finish(),
            Container::Bzip2 => {
                through(bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast()), data).finish()
            }
            Container::Xz => {
                through(lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::with_preset(0)).unwrap(), data)
                    .finish()
            }
            Container::Zstd => {
                let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
                encoder.include_checksum(true).unwrap();
                through(encoder, data).finish()
            }
            Container::Zip => Ok(zip(&[("data", data)])),
        }
        .unwrap()
    }
}

pub fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (nth, (name, data)) in members.iter().enumerate() {
        archive.start_file(*name, zip::write::SimpleFileOptions::default().large_file(nth % 2 == 1)).unwrap();
        archive.write_all(data).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    "\u{FEFF}".encode_utf16().chain(text.encode_utf16()).flat_map(to_bytes).collect()
}
