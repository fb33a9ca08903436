//! The members of a tar archive.
//!
//! The `tar` crate reads each member's headers, and the data is read here. The crate's own entries
//! cannot go to another thread, and it takes a cut between members for the end of the archive.

use std::io::{self, BufRead, Read};
use std::ops::ControlFlow;

use tar::EntryType;

use super::decompress::{Blamed, blame};
use super::listing::{Link, Listing};
use super::{Content, Provenance, Stream, Visitor};
use crate::error::{Error, ErrorCode};

const BLOCK: usize = 512;

/// Long names and other extensions of a header are read into memory, so their size is limited.
const HEADER_LIMIT: u64 = 1 << 20;

struct Header {
    path: String,
    kind: Kind,
    size: u64,
}

enum Kind {
    File,
    /// A FIFO or a device.
    Special,
    Link(Link),
    /// A folder, or a note on the whole archive.
    Other,
}

/// Whether `block` is a member's header. The oldest ones and a volume's label have no `ustar`, but all have a checksum.
pub fn is_header(block: &[u8]) -> bool {
    if matches!(block.get(257..263), Some(b"ustar\0" | b"ustar ")) && block[..257].contains(&0) {
        return true;
    }
    let Some(block) = block.get(..BLOCK) else { return false };
    let header = tar::Header::from_byte_slice(block);
    let mut summed = header.clone();
    summed.set_cksum();
    block.contains(&0) && header.cksum().is_ok_and(|stated| summed.cksum().is_ok_and(|sum| sum == stated))
}

pub fn walk(mut stream: Stream<'_>, from: &Provenance, visit: &mut Visitor<'_>) -> Result<ControlFlow<()>, Error> {
    let damaged = |error| blame(error, "tar");
    let (mut listing, has_large_state) = (Listing::new(from), stream.has_large_state);
    while stream.peek_fully(BLOCK).iter().take(BLOCK).any(|&byte| byte != 0) {
        let Header { path, kind, size } = header(&mut stream).map_err(damaged)?;
        let mut data = MemberData((&mut stream).take(size));
        let (path, decoder) = (path.trim_start_matches("./"), &mut data);
        let flow = match kind {
            Kind::File => {
                let member = Blamed { decoder, container: "tar" };
                listing.add_file(path, visit, move || Ok(Some(Content::decoded(member, has_large_state))))
            }
            Kind::Special => listing.add_file(path, visit, || Ok(None)),
            Kind::Link(link) => listing.add_link(path, &link, visit),
            Kind::Other => listing.add_other().map(ControlFlow::Continue),
        };
        if flow?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
        io::copy(&mut data, &mut io::sink()).map_err(damaged)?;
        let padding = (BLOCK - (size % BLOCK as u64) as usize) % BLOCK;
        stream.read_exact(&mut [0; BLOCK][..padding]).map_err(damaged)?;
    }
    verify_end(stream).map_err(damaged)?;
    listing.finish(visit)
}

/// Leaves `stream` at the member's data.
fn header(stream: &mut Stream<'_>) -> io::Result<Header> {
    // `tar -V` leaves the size of its label blank, which the crate refuses.
    if stream.buffered().get(..BLOCK).is_some_and(|block| block[156] == b'V' && block[124] == 0 && is_header(block)) {
        stream.consume(BLOCK);
        return Ok(Header { path: String::new(), kind: Kind::Other, size: 0 });
    }
    let mut limited = stream.take(HEADER_LIMIT);
    let header = parse_header(&mut limited);
    if header.is_err() && limited.limit() == 0 {
        let message = format!("a header in the tar data is longer than the limit of {} MiB", HEADER_LIMIT >> 20);
        return Err(io::Error::other(Error::new(ErrorCode::Limit, message)));
    }
    header
}

fn parse_header(reader: impl Read) -> io::Result<Header> {
    let mut archive = tar::Archive::new(reader);
    let mut entry = archive.entries()?.next().ok_or(io::ErrorKind::UnexpectedEof)??;
    let (kind, size) = (entry.header().entry_type(), entry.size());
    let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
    let target = String::from_utf8_lossy(&entry.link_name_bytes().unwrap_or_default()).into_owned();
    // Asking a global header for its extensions would read its data.
    let extensions = if kind.is_pax_global_extensions() { None } else { entry.pax_extensions()? };
    let mut keys = extensions.into_iter().flatten().flatten().map(|extension| extension.key_bytes());
    if kind.is_gnu_sparse() || keys.any(|key| key.starts_with(b"GNU.sparse")) {
        return Err(io::Error::new(io::ErrorKind::Unsupported, format!("{path} is stored as a sparse file")));
    }
    let kind = match kind {
        EntryType::Symlink => Kind::Link(Link::Symbolic(target)),
        EntryType::Link if size == 0 => Kind::Link(Link::Hard(target)),
        EntryType::Fifo | EntryType::Char | EntryType::Block if size == 0 => Kind::Special,
        EntryType::XGlobalHeader => Kind::Other,
        // `tar -g` stores a folder with the list of its files.
        _ if matches!(kind.as_byte(), b'D' | b'V') => Kind::Other,
        _ if kind.as_byte() == b'M' => {
            return Err(io::Error::new(io::ErrorKind::Unsupported, format!("{path} starts in another volume")));
        }
        _ if size == 0 && (kind.is_dir() || path.ends_with('/')) => Kind::Other,
        _ => Kind::File,
    };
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
