//! Tells a shard that failed, as a download or a job may, from a note that lies beside the data.

use std::collections::HashSet;

use crate::detect::failure::mentions_failure;
use crate::detect::layout::is_binary;
use crate::error::{Error, ErrorCode};
use crate::io::Provenance;
use crate::io::name::{extension, file_name, is_named_as_archive, plain_name, without_digits};
use crate::options::Options;
use crate::setting::Setting;
use crate::text::quoted;

/// No note has one of these.
const DATASET_EXTENSIONS: [&str; 8] = ["csv", "tsv", "jsonl", "ndjson", "parquet", "arrow", "npy", "npz"];

/// The names of those members of one folder or archive that hold data, at any depth.
#[derive(Default)]
pub struct DataNames {
    extensions: HashSet<String>,
    without_digits: HashSet<String>,
}

impl DataNames {
    /// The archives around it count too: `b.zip` may have failed beside `a.zip/train.csv`.
    pub fn add(&mut self, member: &Provenance) {
        for name in member.selection.members_on_the_way(&member.name) {
            self.extensions.insert(extension(name));
            self.without_digits.insert(without_digits(&plain_name(name)));
        }
    }
}

/// What the first bytes of a member show it to be.
#[derive(Clone, Copy)]
pub enum MemberFormat {
    /// Parquet or Arrow, whose writers leave parts with no rows.
    Columnar,
    /// One of this program's reports.
    OwnOutput,
    Other,
}

/// A member with nothing like a grid.
pub struct Gridless {
    pub name: String,
    content: Content,
    /// Its error as a shard, if it has no records at all.
    emptiness: Option<Error>,
}

enum Content {
    /// The first line, quoted.
    Failure(String),
    WebPage,
    Binary,
    /// Nothing went wrong: it is a part with no rows, or a report of ours.
    Expected,
    Other,
}

impl Gridless {
    /// `head` is the start of the member. `emptiness` is its error if it has no records at all.
    pub fn new(name: String, head: &[u8], format: MemberFormat, emptiness: Option<Error>) -> Gridless {
        let text = encoding_rs::UTF_8.decode(head).0;
        // The first line of an error in JSON may be a lone `{`.
        let first_line = text.lines().find(|line| line.contains(char::is_alphanumeric)).unwrap_or_default().trim();
        let content = match format {
            MemberFormat::Columnar if emptiness.is_some() => Content::Expected,
            MemberFormat::Columnar => Content::Other,
            MemberFormat::OwnOutput => Content::Expected,
            _ if is_binary(text.as_bytes()) => Content::Binary,
            _ if starts_with_tag(first_line) && !is_markup(&name) => Content::WebPage,
            _ if mentions_failure(first_line.as_bytes()) && !is_header(first_line, &text) => {
                Content::Failure(quoted(first_line))
            }
            _ => Content::Other,
        };
        Gridless { name, content, emptiness }
    }

    /// The error, if this is a shard that failed.
    pub fn failure(&self, data: &DataNames, options: &Options) -> Option<Error> {
        let has_data_extension = data.extensions.contains(&extension(&self.name));
        let cause = match (&self.content, &self.emptiness) {
            (Content::Expected, _) => return None,
            (Content::Failure(line), _) if has_data_extension => format!("no grids: it starts with {line}"),
            (Content::WebPage, _) if has_data_extension => "no grids: it is a web page".to_owned(),
            (Content::Binary, _) if self.is_named_as_data(data) => "no grids: it is binary data".to_owned(),
            (_, Some(error)) if self.was_never_written(data) => error.message.clone(),
            _ if self.is_numbered_like(data) => "no grids, though it is named like the files that have them".to_owned(),
            _ => return None,
        };
        // After a flag, the name of a member of standard input would be taken for another flag.
        let exclude = options.word_with(Setting::Exclude, self.name.trim_start_matches("-/"));
        let message =
            format!("{cause}; this looks like a shard that failed, so get it again, or leave it out with {exclude}");
        Some(Error::new(ErrorCode::NoRecords, message).in_file(&self.name))
    }

    /// An empty `b.csv` anywhere, or an empty `b.txt` beside data in `a.txt`.
    fn was_never_written(&self, data: &DataNames) -> bool {
        let extension = extension(&self.name);
        // Spark marks a finished folder with an empty `_SUCCESS`, beside parts that have no extension either.
        let is_marker = file_name(&self.name).starts_with('_');
        DATASET_EXTENSIONS.contains(&extension.as_str()) || (data.extensions.contains(&extension) && !is_marker)
    }

    /// A `b.csv` or a `b.zip` that a crashed writer filled with NULs.
    fn is_named_as_data(&self, data: &DataNames) -> bool {
        let extension = extension(&self.name);
        DATASET_EXTENSIONS.contains(&extension.as_str())
            || is_named_as_archive(&self.name)
            || (!extension.is_empty() && data.extensions.contains(&extension))
    }

    /// `train-01.csv` beside data in `train-00.csv`, or `run-2/out.txt` beside data in `run-1/out.txt`.
    fn is_numbered_like(&self, data: &DataNames) -> bool {
        // Android has a `strings.xml` for each language, and only one of them has the bank.
        let name = plain_name(&self.name);
        let is_translation = is_markup(&name) && without_digits(&name) == name;
        !is_translation && data.without_digits.contains(&without_digits(&name))
    }
}

/// `<!DOCTYPE html>` from a login page, or `<?xml …` from an object store that denied access.
fn starts_with_tag(line: &str) -> bool {
    let Some(tag) = line.strip_prefix('<') else { return false };
    tag.starts_with(|letter: char| letter.is_ascii_alphabetic() || matches!(letter, '!' | '?'))
}

/// Whether a file of this name should start with a tag.
fn is_markup(name: &str) -> bool {
    ["xml", "plist", "html", "htm"].contains(&extension(name).as_str())
}

/// Whether `line`, the first of `text`, names columns, as `name,count,errors` does. `Error: no file, no grids` does not.
fn is_header(line: &str, text: &str) -> bool {
    let Some(delimiter) = line.chars().find(|letter| ",;\t|".contains(*letter)) else { return false };
    let is_word =
        |name: &str| name.trim().trim_matches('"').chars().all(|it| it.is_alphanumeric() || "_-.".contains(it));
    let next_line = text.lines().skip_while(|other| other.trim() != line).nth(1);
    let has_row = next_line.is_some_and(|row| row.split(delimiter).count() == line.split(delimiter).count());
    !line.contains(':') && (has_row || line.split(delimiter).all(is_word))
}
