//! The members that an archive has shown so far. Zip and tar share these rules on links, repeated names and limits.
//!
//! A link is never followed, since a compressed tar cannot go back. It passes only if what it points to was read
//! under its own name.

use std::collections::{BTreeMap, HashSet};
use std::ops::ControlFlow;

use super::inner::{after, steps};
use super::member::{self, Choice};
use super::{Content, Found, Provenance, Visitor};
use crate::error::{Error, ErrorCode};
use crate::text::{quoted, thousands};

const MOST_MEMBERS: u64 = 1_000_000;

/// All names are kept, and a few compressed bytes can stand for a very long one.
const MOST_NAME_BYTES: usize = 128 << 20;

/// As many links in a row as Linux follows.
const MOST_HOPS: usize = 40;

pub struct Listing<'p> {
    archive: &'p Provenance,
    /// By each member's path in its plainest spelling.
    members: BTreeMap<String, Member>,
    /// The paths of the links that stand for data, as the archive spells them.
    links: Vec<String>,
    count: u64,
    name_bytes: usize,
    /// Some member is the one that a path such as `set.zip/train.csv` names, or lies in it.
    has_named_member: bool,
}

enum Member {
    Read,
    Unread,
    /// With the path of what it points to.
    Link(String),
}

pub enum Link {
    /// Its target is a path from the archive's root.
    Hard(String),
    /// Its target is a path from its own folder.
    Symbolic(String),
}

pub fn verify_count(members: u64) -> Result<(), Error> {
    if members > MOST_MEMBERS {
        let message = format!("the archive has more members than the limit of {}", thousands(MOST_MEMBERS));
        return Err(Error::new(ErrorCode::Limit, message));
    }
    Ok(())
}

impl<'p> Listing<'p> {
    pub fn new(archive: &'p Provenance) -> Listing<'p> {
        let (members, links) = (BTreeMap::new(), Vec::new());
        Listing { archive, members, links, count: 0, name_bytes: 0, has_named_member: false }
    }

    /// Counts a folder, or another entry that holds no data.
    pub fn add_other(&mut self) -> Result<(), Error> {
        self.count += 1;
        verify_count(self.count)
    }

    /// Shows `visit` a member that is no link. `open` gives `None` for what is no file, such as a FIFO.
    pub fn add_file<'a>(
        &mut self,
        path: &str,
        visit: &mut Visitor<'_>,
        open: impl FnOnce() -> Result<Option<Content<'a>>, Error>,
    ) -> Result<ControlFlow<()>, Error> {
        let choice = member::choose(self.archive, path);
        self.add(path, &choice, if choice.is_read() { Member::Read } else { Member::Unread })?;
        Ok(choice.show(visit, open))
    }

    pub fn add_link(&mut self, path: &str, link: &Link, visit: &mut Visitor<'_>) -> Result<ControlFlow<()>, Error> {
        let target = match link {
            Link::Hard(target) => plain(target),
            // It leads out of the archive, so it must match no member.
            Link::Symbolic(target) if target.starts_with('/') => target.clone(),
            Link::Symbolic(target) => plain(&format!("{path}/../{target}")),
        };
        // `tar c a a` stores the second as a link to the first.
        if matches!(link, Link::Hard(_)) && target == plain(path) && self.members.contains_key(&target) {
            return self.add_other().map(ControlFlow::Continue);
        }
        let choice = member::choose(self.archive, path);
        self.name_bytes += target.len();
        self.add(path, &choice, Member::Link(target))?;
        if choice.is_read() {
            self.links.push(path.to_owned());
            return Ok(ControlFlow::Continue(()));
        }
        Ok(choice.show(visit, || Ok(None)))
    }

    fn add(&mut self, path: &str, choice: &Choice, member: Member) -> Result<(), Error> {
        self.add_other()?;
        self.name_bytes += path.len();
        if self.name_bytes > MOST_NAME_BYTES {
            let message = format!("the names of its members take more than the limit of {} MiB", MOST_NAME_BYTES >> 20);
            return Err(Error::new(ErrorCode::Limit, message));
        }
        self.has_named_member |= !matches!(choice, Choice::Unmentioned);
        let is_repeat = self.members.insert(plain(path), member).is_some();
        if is_repeat && choice.is_read() {
            let message = format!(
                "two members are named {}, and only the last is meant; unpack the archive, and check the folder",
                quoted(path)
            );
            return Err(Error::new(ErrorCode::Ambiguous, message));
        }
        Ok(())
    }

    /// Settles the links, which may point forwards.
    pub fn finish(self, visit: &mut Visitor<'_>) -> Result<ControlFlow<()>, Error> {
        if let Some(path) = &self.archive.inner
            && !self.has_named_member
        {
            return Err(Error::new(ErrorCode::Unreadable, format!("the archive has no member {}", quoted(path))));
        }
        let mut read_targets = HashSet::new();
        for path in &self.links {
            let name = self.archive.member(path).name;
            let target = self.follow(path);
            let is_read = read_targets.contains(&target) || self.was_read(&target, path);
            let found = if !is_read {
                refusal_of_link(&name, &target, "which was not read")
            } else if self.archive.selection.counts_copies {
                refusal_of_link(&name, &target, "so its records are duplicates")
            } else {
                read_targets.insert(target);
                Found::Skipped(name)
            };
            if visit(found).is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Where the link at `path` ends.
    fn follow(&self, path: &str) -> String {
        let mut path = plain(path);
        for _ in 0..MOST_HOPS {
            let Some(Member::Link(target)) = self.members.get(&path) else { break };
            path.clone_from(target);
        }
        path
    }

    /// Whether the data that `link` would lead to was read under its own name. `target` is a file or a folder.
    fn was_read(&self, target: &str, link: &str) -> bool {
        if let Some(member) = self.members.get(target) {
            return matches!(member, Member::Read);
        }
        // `0` is the character after `/`, so this range has the paths that start with `target/`.
        let mut below = self.members.range(format!("{target}/")..format!("{target}0")).peekable();
        let is_settled = |(path, member): (&String, &Member)| {
            let through_link = format!("{link}/{}", after(path, target).unwrap_or_default());
            matches!(member, Member::Read) || !member::choose(self.archive, &through_link).is_read()
        };
        below.peek().is_some() && below.all(is_settled)
    }
}

fn refusal_of_link(name: &str, target: &str, cause: &str) -> Found<'static> {
    let message = format!("this is a link to {}, {cause}; unpack the archive, and check the folder", quoted(target));
    Found::Failed(Error::new(ErrorCode::Unsupported, message).in_file(name))
}

/// `path` with single slashes, and with no `.` or `..` that can be left out.
fn plain(path: &str) -> String {
    let mut kept: Vec<&str> = Vec::new();
    for step in steps(path) {
        if step == ".." && kept.last().is_some_and(|&last| last != "..") {
            kept.pop();
        } else {
            kept.push(step);
        }
    }
    kept.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::io::Selection;

    #[test]
    fn members_and_their_names_have_limits() {
        let (name, selection) = ("a.tar".to_owned(), Selection::default());
        let archive = Provenance { name, layers: Vec::new(), is_member: false, selection, inner: None };
        let many = Listing { count: MOST_MEMBERS - 1, ..Listing::new(&archive) };
        let long = Listing { name_bytes: MOST_NAME_BYTES - 1, ..Listing::new(&archive) };
        for mut listing in [many, long] {
            let mut add = |path| listing.add_file(path, &mut |_| ControlFlow::Continue(()), || Ok(None)).err();
            assert_eq!(add("a"), None);
            assert_eq!(add("b").map(|error| error.code), Some(ErrorCode::Limit));
        }
    }
}
