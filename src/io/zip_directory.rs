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

/// The lengths of the records that end a zip file, with their signatures.
const ZIP64_END_LENGTH: usize = 56;
const ZIP64_LOCATOR_LENGTH: usize = 20;
const END_LENGTH: usize = 22;
const LONGEST_COMMENT: usize = 0xFFFF;

/// Where the number of members stands in the record that starts with [`ZIP64_END`].
const ZIP64_COUNT_AT: usize = 32;

/// The number of members that the end of a zip file claims, if that needs 64 bits, or else 0. The `zip` crate
/// reads the whole directory into memory before it tells.
pub fn claimed_members(file: &Region) -> io::Result<u64> {
    const TAIL: u64 = (ZIP64_END_LENGTH + ZIP64_LOCATOR_LENGTH + END_LENGTH + LONGEST_COMMENT) as u64;
    let mut tail = Vec::new();
    file.after(file.len().saturating_sub(TAIL)).quiet_reader().read_to_end(&mut tail)?;
    for start in memchr::memmem::rfind_iter(&tail, &ZIP64_END) {
        let record = &tail[start..];
        let has = |signature: &[u8], at: usize| record.get(at..).is_some_and(|rest| rest.starts_with(signature));
        if has(&ZIP64_LOCATOR, ZIP64_END_LENGTH)
            && has(&END, ZIP64_END_LENGTH + ZIP64_LOCATOR_LENGTH)
            && let Some(&count) = record[ZIP64_COUNT_AT..].first_chunk()
        {
            return Ok(u64::from_le_bytes(count));
        }
    }
    Ok(0)
}

/// The number of members in the directory that starts `region`, if nothing but padding follows it.
pub fn count_members(region: &Region) -> io::Result<Option<usize>> {
    let (mut reader, mut members) = (BufReader::new(region.quiet_reader()), 0);
    let length = |fields: &[u8], at: usize| i64::from(u16::from_le_bytes([fields[at], fields[at + 1]]));
    loop {
        let signature = take(&mut reader)?;
        // How many bytes of the record are still to be passed over.
        let rest = match signature {
            MEMBER => {
                members += 1;
                let fields: [u8; 42] = take(&mut reader)?;
                // The lengths of the name, the extra field and the comment.
                length(&fields, 24) + length(&fields, 26) + length(&fields, 28)
            }
            // It starts with its own length.
            ZIP64_END => i64::from_le_bytes(take(&mut reader)?).max(0),
            ZIP64_LOCATOR => (ZIP64_LOCATOR_LENGTH - signature.len()) as i64,
            END => {
                let fields: [u8; END_LENGTH - END.len()] = take(&mut reader)?;
                // The last field is the length of the comment.
                length(&fields, fields.len() - 2)
            }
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
