//! The members of a tar archive.
//!
//! The `tar` crate reads each member's headers, and the data is read here. The crate's own entries
//! cannot go to another thread, and it takes a cut between members for the end of the archive.

use std::io::{self, BufRead, Read};
use std::ops::ControlFlow;

use tar::EntryType;

use super::decompress::{Blamed, blame};
use super::{Content, Provenance, Stream, Visitor, member};
use crate::error::{Error, ErrorCode};

const BLOCK: usize = 512;

/// Long names and other extensions of a header are read into memory, so their size is limited.
const HEADER_LIMIT: u64 = 1 << 20;

struct Header {
    path: String,
    kind: EntryType,
    size: u64,
}

pub fn walk(mut stream: Stream<'_>, from: &Provenance, visit: &mut Visitor<'_>) -> Result<ControlFlow<()>, Error> {
    let damaged = |error| blame(error, "tar");
    while stream.peek_fully(BLOCK).iter().take(BLOCK).any(|&byte| byte != 0) {
        let Header { path, kind, size } = header(&mut stream).map_err(damaged)?;
        let mut data = MemberData((&mut stream).take(size));
        let is_folder = size == 0 && (kind.is_dir() || path.ends_with('/'));
        if !is_folder && !kind.is_pax_global_extensions() {
            let decoder = &mut data;
            let flow = member::walk(from, path.trim_start_matches("./"), visit, move || match kind {
                EntryType::Symlink => {
                    Err(Error::new(ErrorCode::Unsupported, "a symbolic link in a tar archive cannot be followed"))
                }
                // The data of a hard link has come before, under another name.
                EntryType::Link | EntryType::Fifo | EntryType::Char | EntryType::Block if size == 0 => Ok(None),
                _ => Ok(Some(Content::stream(Blamed { decoder, container: "tar" }))),
            });
            if flow.is_break() {
                return Ok(flow);
            }
        }
        io::copy(&mut data, &mut io::sink()).map_err(damaged)?;
        let padding = (BLOCK - (size % BLOCK as u64) as usize) % BLOCK;
        stream.read_exact(&mut [0; BLOCK][..padding]).map_err(damaged)?;
    }
    verify_end(stream).map(ControlFlow::Continue).map_err(damaged)
}

/// Leaves `stream` at the member's data.
fn header(stream: &mut Stream<'_>) -> io::Result<Header> {
    let mut archive = tar::Archive::new(stream.take(HEADER_LIMIT));
    let mut entry = archive.entries()?.next().ok_or(io::ErrorKind::UnexpectedEof)??;
    let (kind, size) = (entry.header().entry_type(), entry.size());
    let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
    // Asking a global header for its extensions would read its data.
    let extensions = if kind.is_pax_global_extensions() { None } else { entry.pax_extensions()? };
    let mut keys = extensions.into_iter().flatten().flatten().map(|extension| extension.key_bytes());
    if kind.is_gnu_sparse() || keys.any(|key| key.starts_with(b"GNU.sparse")) {
        return Err(io::Error::new(io::ErrorKind::Unsupported, format!("{path} is stored as a sparse file")));
    }
    Ok(Header { path, kind, size })
}

/// Two blocks of zeros end an archive, and only more zeros may follow.
fn verify_end(mut stream: Stream<'_>) -> io::Result<()> {
    let mut zeros = 0_usize;
    while let rest @ [_, ..] = stream.fill_buf()? {
        if rest.iter().any(|&byte| byte != 0) {
            return Err(io::Error::other("more data follows its end marker"));
        }
        let length = rest.len();
        stream.consume(length);
        zeros = zeros.saturating_add(length);
    }
    if zeros < 2 * BLOCK { Err(io::ErrorKind::UnexpectedEof.into()) } else { Ok(()) }
}

/// Fails if the archive ends before the member does.
struct MemberData<R>(io::Take<R>);

impl<R: Read> Read for MemberData<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer)? {
            0 if self.0.limit() > 0 && !buffer.is_empty() => Err(io::ErrorKind::UnexpectedEof.into()),
            count => Ok(count),
        }
    }
}
