//! Proves that a zip file's directory accounts for the whole file.
//!
//! The `zip` crate trusts the last directory that it finds, and the count of members there. So two
//! archives that `cat` has joined would pass for one of them.

use std::io::{self, BufReader, Read};

use super::Region;

const MEMBER: [u8; 4] = *b"PK\x01\x02";
const ZIP64_END: [u8; 4] = *b"PK\x06\x06";
const ZIP64_LOCATOR: [u8; 4] = *b"PK\x06\x07";
const END: [u8; 4] = *b"PK\x05\x06";

/// The number of members that the end of a zip file claims, if that needs 64 bits, or else 0. The `zip` crate
/// reads the whole directory into memory before it tells.
pub fn claimed_members(file: &Region) -> io::Result<u64> {
    /// The three records at the end, and the longest comment.
    const TAIL: u64 = 56 + 20 + 22 + 0xFFFF;
    let mut tail = Vec::new();
    file.after(file.len().saturating_sub(TAIL)).quiet_reader().read_to_end(&mut tail)?;
    let mut records = memchr::memmem::rfind_iter(&tail, &ZIP64_END).map(|start| &tail[start..]);
    let end = records.find(|record| record.get(56..60) == Some(&ZIP64_LOCATOR) && record.get(76..80) == Some(&END));
    Ok(end.and_then(|record| record[32..].first_chunk()).map_or(0, |&count| u64::from_le_bytes(count)))
}

/// The number of members in the directory that starts `region`, if nothing but padding follows it.
pub fn count_members(region: &Region) -> io::Result<Option<usize>> {
    let (mut reader, mut members) = (BufReader::new(region.quiet_reader()), 0);
    let length = |fields: &[u8], at: usize| i64::from(u16::from_le_bytes([fields[at], fields[at + 1]]));
    loop {
        let signature = take(&mut reader)?;
        let rest = match signature {
            MEMBER => {
                members += 1;
                let fields: [u8; 42] = take(&mut reader)?;
                // The name, the extra field and the comment.
                length(&fields, 24) + length(&fields, 26) + length(&fields, 28)
            }
            ZIP64_END => i64::from_le_bytes(take(&mut reader)?).max(0),
            ZIP64_LOCATOR => 16,
            END => length(&take::<18>(&mut reader)?, 16),
            _ => return Ok(None),
        };
        reader.seek_relative(rest)?;
        if signature == END {
            let stray = reader.bytes().find(|byte| !matches!(byte, Ok(0 | b'\r' | b'\n'))).transpose()?;
            return Ok(stray.is_none().then_some(members));
        }
    }
}

fn take<const N: usize>(reader: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    reader.read_exact(&mut bytes).map(|()| bytes)
}
