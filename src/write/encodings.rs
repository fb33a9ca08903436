//! Refuses a split of inputs of which one is UTF-8 and another is not, as with Latin-1.
//!
//! Text with no byte order mark is copied byte for byte, so the output would be in neither encoding. Only bytes
//! outside ASCII show the difference, and so it cannot be found before the run.

use std::io;
use std::sync::Arc;

#[derive(Default)]
pub(crate) struct Encodings {
    inputs: Vec<NonAsciiInput>,
}

struct NonAsciiInput {
    file: Arc<str>,
    /// All of its records so far are valid UTF-8.
    is_utf8: bool,
}

impl Encodings {
    /// Notes whole records of `file`.
    pub fn note(&mut self, file: &Arc<str>, records: &[u8]) {
        if records.is_ascii() {
            return;
        }
        let is_utf8 = str::from_utf8(records).is_ok();
        match self.inputs.last_mut() {
            Some(last) if last.file == *file => last.is_utf8 &= is_utf8,
            _ => self.inputs.push(NonAsciiInput { file: Arc::clone(file), is_utf8 }),
        }
    }

    pub fn verify(&self) -> io::Result<()> {
        let utf8 = self.inputs.iter().find(|input| input.is_utf8);
        let other = self.inputs.iter().find(|input| !input.is_utf8);
        let (Some(utf8), Some(other)) = (utf8, other) else { return Ok(()) };
        Err(io::Error::other(format!(
            "{} is UTF-8, and {} has another encoding; split them in separate runs",
            utf8.file, other.file
        )))
    }
}
