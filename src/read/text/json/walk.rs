//! Goes down through the lists and objects of a JSON document until it meets records.

use std::rc::Rc;

use super::cursor::Cursor;
use super::neighbours::Neighbours;
use super::outline::{Collection, Member, Outline, Path, Vacancy};
use crate::detect::Request;
use crate::detect::columns::Name;
use crate::detect::failure::is_failure_word;
use crate::detect::layout::is_skipped_in_json;
use crate::detect::layout::json::{
    Container, Contents, LooseGrids, Nesting, Position, Sibling, Survey, describes_records, is_list_of_failures,
    is_object_of_failures,
};
use crate::error::{Error, ErrorCode, RECORD_LIMIT};
use crate::io::Stream;
use crate::json::framing::{TooDeep, corrupt, items, key_and_value, leaves, members};
use crate::json::{DEPTH_LIMIT, Json, Node, SyntaxError};
use crate::lines::line_at;
use crate::text::{excerpt, quoted, thousands};

/// Enough of a value to see that it is a collection.
const COLLECTION_START: usize = 1 << 20;

/// The most members and items that a document may have outside its collections.
const MOST_MEMBERS: u64 = 1_000_000;

/// The end of a collection that was not read to its end.
const UNFINISHED: u64 = u64::MAX;

/// Finds the collections of the document in `stream`. Only the part that `request` wants can raise a doubt.
pub fn outline(stream: Stream<'_>, nesting: Nesting, request: Request<'_>) -> Outline {
    let (cursor, survey, part) = (Cursor::new(stream), Survey::new(request), request.part);
    let mut walk = Walk { cursor, survey, request, part, outline: Outline::default(), members: 0 };
    let failure = walk.document(nesting).err();
    let Walk { cursor, mut outline, .. } = walk;
    outline.lines = cursor.last_line();
    // The reader of an array meets an error inside it again, and places it better.
    let is_met_again = |last: &Collection| last.text.end == UNFINISHED && last.container == Container::Array;
    if !outline.collections.iter().any(|it| is_met_again(it) && it.path.is_within(part)) {
        outline.failure = failure.map(|error| error.at_line(cursor.line));
    }
    outline.finish();
    outline
}

struct Walk<'s, 'a> {
    cursor: Cursor<'s>,
    survey: Survey<'a>,
    request: Request<'a>,
    part: Option<&'a str>,
    outline: Outline,
    /// How many members and items have been passed outside the collections.
    members: u64,
}

/// The value that comes next.
struct Look {
    contents: Contents,
    /// How much of it the cursor has seen. That is all of it, unless it has collections.
    length: usize,
}

/// The key or the position of the value that comes next.
struct Label {
    key: Vec<u8>,
    name: Name,
    path: Path,
    start: u64,
    line: u64,
}

impl Walk<'_, '_> {
    fn document(&mut self, nesting: Nesting) -> Result<(), Error> {
        let mut top = Neighbours::new(&self.outline);
        let mut count = 0;
        loop {
            let (survey, spelling) = (&self.survey, self.request.spelling());
            let next = self.cursor.next_line(|line| is_skipped_in_json(line, spelling) && !survey.finds_grid(line))?;
            let may_follow = count == 0 || (nesting == Nesting::Groups && next.starts_with(b"{"));
            if next.is_empty() {
                return top.settle(&mut self.outline, self.part.is_none(), &self.survey);
            }
            if !may_follow {
                let line = line_at(next, 0).text;
                let message = format!("text follows the end of the JSON: {}", quoted(line));
                return Err(Error::new(ErrorCode::Corrupt, message));
            }
            if nesting == Nesting::Groups {
                if !self.item(&Path::default(), count, &mut top)? {
                    let message =
                        "this is a record, but the lines above it are groups of records; give each kind a file";
                    return Err(Error::new(ErrorCode::Ambiguous, message));
                }
            } else {
                let label = self.label(Vec::new(), Name::default(), Path::default());
                let look = self.look(&label.name, Position::Top)?;
                self.enter(label, look, &mut top)?;
            }
            count += 1;
        }
    }

    fn label(&self, key: Vec<u8>, name: Name, path: Path) -> Label {
        Label { key, name, path, start: self.cursor.offset, line: self.cursor.line }
    }

    fn look(&mut self, name: &Name, position: Position) -> Result<Look, Error> {
        self.members += 1;
        if self.members > MOST_MEMBERS {
            let limit = thousands(MOST_MEMBERS);
            let message = format!("the JSON has more than the limit of {limit} members outside its lists of records");
            return Err(Error::new(ErrorCode::Limit, message));
        }
        let mut look = Look { contents: Contents::Nothing, length: 0 };
        for limit in [COLLECTION_START, RECORD_LIMIT] {
            let glimpse = self.cursor.glimpse(limit)?;
            look = Look { contents: self.survey.contents(glimpse.text, name, position), length: glimpse.text.len() };
            if look.contents == Contents::Nothing && !name.says_no_grids {
                look.contents = self.survey.contents_if_damaged(glimpse.text, position);
            }
            if glimpse.is_whole || look.contents.has_collections() {
                return Ok(look);
            }
        }
        // It is too long for a record, or the text ends inside it.
        match self.cursor.seen(look.length) {
            [b'[' | b'{', ..] => Ok(Look { contents: Contents::Containers, ..look }),
            text if text.len() == RECORD_LIMIT => Err(Error::value_too_long()),
            _ => Err(corrupt(SyntaxError::Unfinished)),
        }
    }

    /// Reads a value that is a collection or has some.
    fn enter(&mut self, label: Label, look: Look, around: &mut Neighbours) -> Result<(), Error> {
        if label.path.depth >= DEPTH_LIMIT {
            return Err(TooDeep(0).into());
        }
        let text = self.cursor.seen(look.length);
        let (is_list, has_puzzles) = (text.starts_with(b"["), self.survey.has_puzzles(text, &label.name));
        let are_objects =
            if is_list { text[1..].trim_ascii_start().starts_with(b"{") } else { self.survey.has_objects(text) };
        let mut collection = Collection {
            path: label.path.clone(),
            container: if is_list { Container::Array } else { Container::Keyed },
            text: self.cursor.offset..UNFINISHED,
            records: UNFINISHED..UNFINISHED,
            lines: self.cursor.line..self.cursor.line,
            has_puzzles,
            is_lone_record: false,
            shared: Vec::new(),
            titles: Vec::new(),
            frame: None,
            parallel: None,
        };
        self.cursor.skip(1);
        self.cursor.next_byte()?;
        collection.records.start = self.cursor.offset;
        let is_collection = match look.contents {
            Contents::Collection(_) => true,
            _ if is_list => !self.list_of_groups(&label.path)?,
            _ => {
                self.object(&label.path)?;
                false
            }
        };
        let mut sibling = Sibling { name: label.name, has_puzzles, bare_grids: None };
        if is_collection {
            let position = self.outline.collections.len();
            self.outline.keys.insert((label.path.depth, label.key));
            let records = self.collection(collection, are_objects)?;
            self.outline.records += records;
            around.add_collection(position, records);
            sibling.bare_grids = (!are_objects).then_some(records);
        }
        around.add_sibling(label.path, sibling);
        Ok(())
    }

    /// Passes the rest of a collection, and returns how many records that had.
    fn collection(&mut self, mut collection: Collection, are_objects: bool) -> Result<u64, Error> {
        let container = collection.container;
        if container == Container::Keyed {
            self.skip_descriptions(are_objects)?;
            (collection.text.start, collection.records.start) = (self.cursor.offset, self.cursor.offset);
            collection.lines.start = self.cursor.line;
        }
        let survey = &self.survey;
        let is_record = |text: &[u8]| container == Container::Array || !is_description(text, are_objects, survey);
        let passed = self.cursor.skip_records(container, is_record);
        if let Ok(passed) = &passed {
            collection.records.end = passed.end;
            (collection.text.end, collection.lines.end) = match container {
                Container::Array => (self.cursor.offset + 1, self.cursor.line),
                _ => (passed.end, passed.line),
            };
        }
        self.outline.collections.push(collection);
        let records = passed?.records;
        match container {
            Container::Array => self.cursor.expect(b']', "`,` or `]`")?,
            _ => self.cursor.expect(b'}', "`,` or `}`")?,
        }
        Ok(records)
    }

    /// Passes the members that stand before the records of a keyed object.
    fn skip_descriptions(&mut self, are_objects: bool) -> Result<(), Error> {
        loop {
            let member = self.cursor.member()?;
            if !is_description(member, are_objects, &self.survey) {
                return Ok(());
            }
            let length = member.len();
            self.cursor.skip(length);
            self.cursor.expect(b',', "`,` or `}`")?;
            self.cursor.next_byte()?;
        }
    }

    /// Reads the items of a list, and returns `true`. If one turns out to be a record, the whole list is a
    /// collection: it returns `false`, and stops at that item.
    fn list_of_groups(&mut self, path: &Path) -> Result<bool, Error> {
        let mut neighbours = Neighbours::new(&self.outline);
        let mut position = 0;
        loop {
            self.cursor.next_byte()?;
            if !self.item(path, position, &mut neighbours)? {
                neighbours.discard(&mut self.outline);
                return Ok(false);
            }
            if !self.cursor.goes_on(b']')? {
                return neighbours.settle(&mut self.outline, path.is_within(self.part), &self.survey).map(|()| true);
            }
            position += 1;
        }
    }

    /// Reads an item that is a group or has no grid, and returns `true`. It stops at a record.
    fn item(&mut self, list: &Path, position: u64, around: &mut Neighbours) -> Result<bool, Error> {
        let label = self.label(Vec::new(), Name::default(), list.child(position.to_string().as_bytes()));
        let look = self.look(&label.name, Position::Item)?;
        if look.contents.has_collections() {
            self.enter(label, look, around)?;
            return Ok(true);
        }
        if look.contents != Contents::Nothing {
            return Ok(false);
        }
        let text = self.cursor.seen(look.length);
        let has_failed = is_failure_word(text) || members(text).any(|(key, value)| tells_of_failure(key, value));
        let is_object = text.starts_with(b"{");
        let member = self.pass_gridless(label, look.length, around)?;
        if has_failed {
            around.failed_item.get_or_insert(member);
        } else if is_object {
            around.skipped.push(member.path.text);
        }
        Ok(true)
    }

    fn object(&mut self, path: &Path) -> Result<(), Error> {
        let mut neighbours = Neighbours::new(&self.outline);
        let mut read_members = || loop {
            self.member(path, &mut neighbours)?;
            if !self.cursor.goes_on(b'}')? {
                return Ok(());
            }
        };
        // The collections before a break in the text are still read.
        let outcome: Result<(), Error> = read_members();
        let settled = neighbours.settle(&mut self.outline, path.is_within(self.part), &self.survey);
        outcome.and(settled)
    }

    fn member(&mut self, object: &Path, around: &mut Neighbours) -> Result<(), Error> {
        self.cursor.next_byte()?;
        let (start, line) = (self.cursor.offset, self.cursor.line);
        let (key, key_length) = self.cursor.key()?;
        let label = Label { name: Name::of(&key), path: object.child(&key), key, start, line };
        let key_with_grid = self.survey.finds_grid(&label.key).then(|| Member {
            key: b"(key)".to_vec(),
            value: start..start + key_length,
            ..self.member_up_to_here(&label, start)
        });
        let mut look = self.look(&label.name, Position::Member)?;
        if look.contents.has_collections() {
            // pandas' `orient="split"` names the elements of its rows.
            let is_frame =
                label.key == b"data" && !around.frame.columns.is_empty() && self.is_list_of_lists(look.length);
            if is_frame {
                look.contents = Contents::Collection(Container::Array);
                around.set_data(self.outline.collections.len());
            }
            let first = self.outline.collections.len();
            self.enter(label, look, around)?;
            // `{"0043…": ["8643…", "8643…"]}` has a puzzle for a key.
            if let Some(key) = key_with_grid {
                let shared: Rc<[Member]> = Rc::new([key]);
                self.outline.collections[first..].iter_mut().for_each(|it| it.shared.push(Rc::clone(&shared)));
            }
            return Ok(());
        }
        around.titles.extend(key_with_grid);
        if look.contents == Contents::Nothing {
            return self.pass_gridless(label, look.length, around).map(drop);
        }
        let text = self.cursor.seen(look.length);
        let grids = LooseGrids::of(text, &label.name, look.contents == Contents::Grid, &self.survey);
        around.loose.push((self.pass(&label, look.length)?, grids));
        Ok(())
    }

    fn is_list_of_lists(&self, length: usize) -> bool {
        let inside = self.cursor.seen(length).strip_prefix(b"[");
        inside.is_some_and(|inside| inside.trim_ascii_start().starts_with(b"["))
    }

    /// Passes a whole value in which the survey found no record.
    fn pass_gridless(&mut self, label: Label, length: usize, around: &mut Neighbours) -> Result<Member, Error> {
        let text = self.cursor.seen(length);
        let (key, is_list) = (&label.key[..], text.starts_with(b"["));
        let has_grid = !label.name.says_no_grids && self.survey.finds_grid(text);
        let has_failed = !has_grid && (is_list_of_failures(key, text) || is_object_of_failures(key, text));
        let count = if is_list { items(&text[1..]).count() } else { members(text).count() };
        if key == b"columns" && is_list {
            let name_of = |item: Node<'_>| Name::of(&item.string().unwrap_or_else(|| item.raw().to_vec()));
            around.frame.columns = Node::parse(text).map_err(corrupt)?.items().map(name_of).collect();
        }
        self.outline.note_lengths(text, &label.path);
        if label.path.is_within(self.part) {
            self.outline.vacancies.extend(vacancies_in(text, &label));
        }
        let member = self.pass(&label, length)?;
        if has_grid {
            around.titles.push(member.clone());
        } else {
            around.add_gridless(&member, is_list, count as u64, has_failed);
        }
        Ok(member)
    }

    /// Passes a whole value, which must be sound.
    fn pass(&mut self, label: &Label, length: usize) -> Result<Member, Error> {
        Json::on_many_lines(self.cursor.seen(length)).value_end(0, label.path.depth).map_err(corrupt)?;
        let start = self.cursor.offset;
        self.cursor.skip(length);
        Ok(self.member_up_to_here(label, start))
    }

    fn member_up_to_here(&self, label: &Label, value_start: u64) -> Member {
        Member {
            key: excerpt(&label.key, 200).into_bytes(),
            path: label.path.clone(),
            start: label.start,
            value: value_start..self.cursor.offset,
            lines: label.line..self.cursor.line,
        }
    }
}

/// Whether a member of a keyed object is none of its records. Its syntax must be sound, since no reader judges it.
fn is_description(member: &[u8], are_objects: bool, survey: &Survey<'_>) -> bool {
    key_and_value(member)
        .is_some_and(|(key, value)| describes_records(key, value, are_objects, survey) && Node::parse(value).is_ok())
}

/// `{"pack": 2, "error": "timeout"}` among groups that have puzzles.
fn tells_of_failure(key: &[u8], value: &[u8]) -> bool {
    value.starts_with(b"\"") && value != b"\"\"" && (is_failure_word(value) || is_failure_word(key))
}

/// The lists and the nulls in a value with no grid.
fn vacancies_in(value: &[u8], label: &Label) -> Vec<Vacancy> {
    /// A group has few members. A larger value is something else.
    const MOST: usize = 16;
    let is_vacant = |value: &[u8]| value.starts_with(b"[") || value == b"null";
    let mut vacancies = Vec::new();
    for leaf in leaves(value).into_iter().filter(|leaf| is_vacant(leaf.value)).take(MOST) {
        // A list that is the member itself is named or refused with its neighbours.
        if leaf.path.is_empty() && (leaf.value != b"null" || label.key.is_empty()) {
            continue;
        }
        vacancies.push(Vacancy {
            key: leaf.path.last().map_or(label.key.clone(), |key| key.to_vec()),
            path: leaf.path.iter().fold(label.path.clone(), |path, key| path.child(key)),
            line: label.line,
            is_empty: leaf.value != b"null" && items(&leaf.value[1..]).next().is_none(),
        });
    }
    vacancies
}
