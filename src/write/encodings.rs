//! Text with no byte order mark is copied byte for byte. That would leave a file that no program reads, if one input
//! is UTF-8 and another is Latin-1. Only their first letters outside ASCII show it.

use std::io;
use std::sync::Arc;

#[derive(Default)]
pub(crate) struct Encodings {
    /// The inputs that have bytes outside ASCII, each with whether all of them are UTF-8.
    inputs: Vec<(Arc<str>, bool)>,
}

impl Encodings {
    /// Notes whole records of `file`.
    pub fn note(&mut self, file: &Arc<str>, records: &[u8]) {
        if records.is_ascii() {
            return;
        }
        let is_utf8 = str::from_utf8(records).is_ok();
        match self.inputs.last_mut() {
            Some((last, was_utf8)) if last == file => *was_utf8 &= is_utf8,
            _ => self.inputs.push((Arc::clone(file), is_utf8)),
        }
    }

    pub fn verify(&self) -> io::Result<()> {
        let first = |wanted: bool| self.inputs.iter().find(|(_, is_utf8)| *is_utf8 == wanted);
        let (Some((utf8, _)), Some((other, _))) = (first(true), first(false)) else { return Ok(()) };
        Err(io::Error::other(format!("{utf8} is UTF-8, and {other} has another encoding; split them in separate runs")))
    }
}
