//! Where the collections of a JSON document are, and what stands beside them.

use std::collections::HashSet;
use std::ops::Range;
use std::rc::Rc;

use crate::detect::columns::Name;
use crate::detect::layout::json::Container;
use crate::error::{Error, ErrorCode};
use crate::io::inner;
use crate::json::framing::{items, leaves};
use crate::text::{excerpt, quoted};

/// A longer key, or a longer path, is cut short in an input's name.
const LONGEST_KEY: usize = 200;
const LONGEST_PATH: usize = 400;

/// The keys and positions that lead to a value, as in `packs/0/puzzles`. The top value's path is empty.
#[derive(Clone, Default)]
pub struct Path {
    pub text: String,
    pub depth: usize,
}

impl Path {
    pub fn child(&self, key: &[u8]) -> Path {
        let key = excerpt(key, LONGEST_KEY);
        let text = if self.depth == 0 { key } else { format!("{}/{key}", self.text) };
        Path { text: excerpt(text.as_bytes(), LONGEST_PATH), depth: self.depth + 1 }
    }

    /// Whether it is `part`, or lies inside it.
    pub fn is_within(&self, part: Option<&str>) -> bool {
        part.is_none_or(|part| inner::after(&self.text, part).is_some())
    }
}

/// Records that are read as one input.
pub struct Collection {
    pub path: Path,
    pub container: Container,
    /// What its reader is given: an array with its brackets, or the members of an object.
    pub text: Range<u64>,
    /// From the start of its first record to the end of its last.
    pub records: Range<u64>,
    pub lines: Range<u64>,
    pub has_puzzles: bool,
    /// It is one member that stands beside other collections, and shares nothing with them.
    pub is_lone_record: bool,
    /// For each object around it, from the inside out, the members whose fields belong to all its records.
    pub shared: Vec<Rc<[Member]>>,
    /// Text outside the records that has grids. It goes with the first record, as a title does.
    pub titles: Vec<Member>,
    pub frame: Option<DataFrame>,
    /// The path of a neighbour that has an item for each record.
    pub parallel: Option<String>,
}

/// A member or an item outside the collections.
#[derive(Clone)]
pub struct Member {
    pub key: Vec<u8>,
    pub path: Path,
    /// Where its key starts.
    pub start: u64,
    pub value: Range<u64>,
    pub lines: Range<u64>,
}

/// What pandas' `orient="split"` has beside its `data`.
#[derive(Default)]
pub struct DataFrame {
    pub columns: Vec<Name>,
    pub index: Option<Member>,
}

/// A list with no grid that is no neighbour of a collection, but may be where one should have been.
pub struct Vacancy {
    pub key: Vec<u8>,
    pub path: Path,
    pub line: u64,
    pub is_empty: bool,
}

/// Why the collections cannot be read as they are.
pub enum Doubt {
    /// One has the answers for the grids of the other.
    Unpaired {
        grids: Path,
        answers: Path,
    },
    Failures {
        path: Path,
        line: u64,
    },
}

#[derive(Default)]
pub struct Outline {
    pub collections: Vec<Collection>,
    /// The depth and the key of each collection.
    pub keys: HashSet<(usize, Vec<u8>)>,
    /// The lists that have no grid.
    pub skipped: Vec<String>,
    pub vacancies: Vec<Vacancy>,
    /// Titles that have no collection in their own container.
    pub titles: Vec<Member>,
    pub doubt: Option<Doubt>,
    /// The records in all collections.
    pub records: u64,
    /// The path and the length of the first lists with no grid, at any depth.
    lengths: Vec<(String, u64)>,
    /// The last line of the document.
    pub lines: u64,
    /// What ended the walk before the end of the document.
    pub failure: Option<Error>,
}

impl Outline {
    /// Notes the lists in `value`, which has no grid and stands at `path`.
    pub fn note_lengths(&mut self, value: &[u8], path: &Path) {
        const MOST: usize = 1000;
        for leaf in leaves(value).into_iter().take(MOST - self.lengths.len()) {
            if let Some(inside) = leaf.value.strip_prefix(b"[") {
                let path = leaf.path.iter().fold(path.clone(), |path, key| path.child(key));
                self.lengths.push((path.text, items(inside).count() as u64));
            }
        }
    }

    /// Settles what only the whole document shows. `packs/1/puzzles` with no grid has failed if `packs/0/puzzles`
    /// is a collection.
    pub fn finish(&mut self) {
        self.collections.sort_by_key(|collection| collection.text.start);
        for vacancy in std::mem::take(&mut self.vacancies) {
            if !self.keys.contains(&(vacancy.path.depth, vacancy.key)) {
                continue;
            }
            if vacancy.is_empty {
                self.skipped.push(vacancy.path.text);
            } else {
                self.doubt.get_or_insert(Doubt::Failures { path: vacancy.path, line: vacancy.line });
            }
        }
        // Where there is one collection, `meta.ratings` may go with it from any distance.
        if let [only] = &mut self.collections[..]
            && only.frame.is_none()
            && let Some((path, _)) = self.lengths.iter().find(|&&(_, length)| length == self.records && length > 1)
        {
            only.parallel = Some(path.clone());
        }
        if let Some(first) = self.collections.first_mut() {
            first.titles.append(&mut self.titles);
        }
    }

    /// The refusal for its doubt. `puzzles_from` is that setting in the caller's words.
    pub fn refusal(&self, puzzles_from: &str) -> Option<Error> {
        let suffix = |path: &Path| format!("\"/{}\"", path.text);
        match self.doubt.as_ref()? {
            Doubt::Unpaired { grids, answers } => {
                let message = format!(
                    "{} and {} are two lists that belong together; to pair them, add {} to the name of the input, \
                     and give the same file with {} added to {puzzles_from}",
                    quoted(&grids.text),
                    quoted(&answers.text),
                    suffix(answers),
                    suffix(grids)
                );
                Some(Error::new(ErrorCode::Ambiguous, message))
            }
            Doubt::Failures { path, line } => {
                let mut message = format!(
                    "{} has no grids, and seems to stand for records that failed; mend them",
                    quoted(&path.text)
                );
                if let Some(first) = self.collections.first() {
                    message += &format!(
                        ", or read one list alone by adding its path, such as {}, to the name of the input",
                        suffix(&first.path)
                    );
                }
                Some(Error::new(ErrorCode::Ambiguous, message).at_line(*line))
            }
        }
    }
}
