//! Splits a framed record into its fields.

use std::collections::VecDeque;

use csv::{ByteRecord, Reader, ReaderBuilder};

use super::framing::{Delimiter, Frame, RawFields};

pub struct Splitter {
    delimiter: Delimiter,
    /// Fed one record at a time. It is built on first use, which takes microseconds.
    quoted: Option<Box<Reader<VecDeque<u8>>>>,
}

impl Splitter {
    pub fn new(delimiter: Delimiter) -> Splitter {
        Splitter { delimiter, quoted: None }
    }

    pub fn split(&mut self, record: &Frame<'_>, fields: &mut ByteRecord) {
        let (text, delimiter) = (record.text, self.delimiter);
        fields.clear();
        match delimiter {
            _ if record.quoted => self.split_quoted(text, fields),
            Delimiter::Spaces => {
                fields.extend(text.split(|&byte| delimiter.matches(byte)).filter(|word| !word.is_empty()))
            }
            Delimiter::Byte(byte) => {
                let mut start = 0;
                for end in memchr::memchr_iter(byte, text).chain([text.len()]) {
                    fields.push_field(&text[start..end]);
                    start = end + 1;
                }
            }
        }
    }

    fn split_quoted(&mut self, text: &[u8], fields: &mut ByteRecord) {
        let delimiter = self.delimiter;
        let reader = self.quoted.get_or_insert_with(|| {
            let mut rules = ReaderBuilder::new();
            Box::new(rules.has_headers(false).flexible(true).delimiter(delimiter.byte()).from_reader(VecDeque::new()))
        });
        let feed = reader.get_mut();
        if delimiter == Delimiter::Spaces {
            // The crate knows no runs, so it gets one space between fields.
            for field in RawFields::new(text, delimiter) {
                feed.extend(&text[field]);
                feed.push_back(b' ');
            }
            feed.pop_back();
        } else {
            feed.extend(text);
        }
        feed.push_back(b'\n');
        // Memory cannot fail to be read, and records may have any length. If it did fail, the
        // record would have no fields, and so be a finding.
        if reader.read_byte_record(fields).is_err() {
            fields.clear();
        }
    }
}

impl Clone for Splitter {
    fn clone(&self) -> Splitter {
        Splitter::new(self.delimiter)
    }
}
