//! A glob as a shell has it: `*` and `?` stay within one name, and `**` crosses folders.

use std::sync::OnceLock;

use globset::{GlobBuilder, GlobMatcher};

pub struct Glob {
    text: String,
    matcher: GlobMatcher,
    folders: OnceLock<Vec<Glob>>,
}

impl Glob {
    pub fn new(text: &str) -> Result<Glob, globset::Error> {
        let matcher = builder(text).build()?.compile_matcher();
        Ok(Glob { text: text.to_owned(), matcher, folders: OnceLock::new() })
    }

    /// One in which braces and backslashes are letters like any other, as in `{draft}-*.csv`.
    pub fn without_braces(text: &str) -> Result<Glob, globset::Error> {
        let escaped = text.replace('\\', r"\\").replace('{', r"\{").replace('}', r"\}");
        let matcher = builder(&escaped).backslash_escape(true).build()?.compile_matcher();
        Ok(Glob { text: text.to_owned(), matcher, folders: OnceLock::new() })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The globs of the folders on the way to a match: `a` and `a/*` for `a/*/b.csv`.
    pub fn folders(&self) -> &[Glob] {
        let up_to = |(end, _): (usize, &str)| Glob::new(&self.text[..end]).ok();
        self.folders.get_or_init(|| self.text.match_indices('/').filter_map(up_to).collect())
    }

    /// A name such as `set [v2].csv` matches itself too, so that it can be copied from a message.
    pub fn matches(&self, path: &str) -> bool {
        // globset's `?` is one byte, and `caf?` must match `café`. So such a letter is replaced by a single byte.
        let only_a_wildcard_matches = |letter: char| !letter.is_ascii() && !self.text.contains(letter);
        path == self.text || self.matcher.is_match(path.replace(only_a_wildcard_matches, "\x7F"))
    }
}

fn builder(text: &str) -> GlobBuilder<'_> {
    let mut builder = GlobBuilder::new(text);
    // On Windows, `*.csv` means `B.CSV` too, which would otherwise go unchecked.
    builder.literal_separator(true).case_insensitive(cfg!(windows));
    builder
}

pub fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?', '['])
}
