//! Paths that go on past a file, as `set.zip/train.csv` and `bank.json/easy` do. Reports print such names.

use std::path::Path;

use super::name::is_named_as_archive;

/// The file that `path` leads into, and the rest of the path. `None` if it leads into no file.
pub fn split(path: &Path) -> Option<(&Path, String)> {
    if path.symlink_metadata().is_ok() {
        return None;
    }
    let file = path.ancestors().skip(1).find(|ancestor| ancestor.is_file())?;
    let rest = path.to_string_lossy().strip_prefix(&*file.to_string_lossy())?.get(1..)?.to_owned();
    let has_name = steps(&rest).next().is_some();
    if has_name { Some((file, rest)) } else { None }
}

/// The file on disk that holds what a report calls `name`.
pub fn real_file(name: &Path) -> &Path {
    split(name).map_or(name, |(file, _)| file)
}

/// Whether `name` lies in an archive, so that its lines are not those of a file on disk.
pub fn is_in_archive(name: &Path) -> bool {
    split(name).is_some_and(|(file, _)| is_named_as_archive(&file.to_string_lossy()))
}

/// The names in a path. Archives spell one path in several ways: `a/b`, `./a/b`, `/a//b` and `a\b`.
pub fn steps(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split(['/', '\\']).filter(|step| !matches!(*step, "" | "."))
}

/// What is left of `path` after `start`, if it starts so: `b/c` for `a/b/c` and `a`. It is empty if both are the same.
pub fn after<'p>(path: &'p str, start: &str) -> Option<&'p str> {
    let mut rest = path;
    for step in steps(start) {
        let (first, others) = split_first_step(rest);
        if first != step {
            return None;
        }
        rest = others;
    }
    Some(if steps(rest).next().is_some() { rest } else { "" })
}

/// The first name in `path`, past any `/` or `./`, and what follows it.
fn split_first_step(mut path: &str) -> (&str, &str) {
    while let Some(("" | ".", others)) = path.split_once(['/', '\\']) {
        path = others;
    }
    path.split_once(['/', '\\']).unwrap_or((path, ""))
}

#[cfg(test)]
mod tests {
    use super::after;

    #[test]
    fn a_path_starts_with_whole_names_in_any_spelling() {
        assert_eq!(after("a/b/c", "a"), Some("b/c"));
        assert_eq!(after("./a//b/", r"a\b"), Some(""));
        assert_eq!(after("/a/b", "./a/"), Some("b"));
        assert_eq!(after("ab/c", "a"), None);
        assert_eq!(after("a", "a/b"), None);
    }
}
