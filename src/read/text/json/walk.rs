//! Goes down through the lists and objects of a JSON document until it meets records.

use std::rc::Rc;

use super::cursor::Cursor;
use super::neighbours::Neighbours;
use super::outline::{Collection, Member, Outline, Path, Vacancy};
use crate::detect::Request;
use crate::detect::columns::Name;
use crate::detect::layout::is_skipped_in_json;
use crate::detect::layout::json::{
    Classifier, Container, Contents, LooseGrids, Nesting, Position, Sibling, describes_records, is_failed_group,
    is_list_of_failures, is_object_of_failures,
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
    let (cursor, classifier) = (Cursor::new(stream), Classifier::new(request));
    let mut walk = Walk { cursor, classifier, request, outline: Outline::default(), members: 0 };
    let failure = walk.document(nesting).err();
    let Walk { cursor, mut outline, .. } = walk;
    outline.lines = cursor.last_line();
    // The reader of an array meets an error inside it again, and places it better.
    let is_met_again = |last: &Collection| last.text.end == UNFINISHED && last.container == Container::Array;
    if !outline.collections.iter().any(|it| is_met_again(it) && it.path.is_within(request.part)) {
        outline.failure = failure.map(|error| error.at_line(cursor.line));
    }
    outline.finish();
    outline
}

struct Walk<'s, 'a> {
    cursor: Cursor<'s>,
    classifier: Classifier<'a>,
    request: Request<'a>,
    outline: Outline,
    /// How many members and items have been passed outside the collections.
    members: u64,
}

/// What the value that comes next holds.
struct Preview {
    contents: Contents,
    /// How much of it the cursor has seen. That is all of it, unless it has collections.
    length: usize,
}

/// Where the value that comes next stands: in the document, and in its text.
struct Place {
    key: Vec<u8>,
    name: Name,
    path: Path,
    start: u64,
    line: u64,
}

/// What the items of a list turn out to be.
#[derive(PartialEq, Eq)]
enum Items {
    /// Each has collections, or no grid.
    Groups,
    /// At least one is a record, so the list is a collection.
    Records,
}

impl Walk<'_, '_> {
    fn document(&mut self, nesting: Nesting) -> Result<(), Error> {
        let mut top = Neighbours::new(&self.outline);
        let mut count = 0;
        loop {
            let (classifier, spelling) = (&self.classifier, self.request.spelling());
            let next =
                self.cursor.next_line(|line| is_skipped_in_json(line, spelling) && !classifier.finds_grid(line))?;
            let may_follow = count == 0 || (nesting == Nesting::Groups && next.starts_with(b"{"));
            if next.is_empty() {
                return top.settle(&mut self.outline, self.request.part.is_none(), &self.classifier);
            }
            if !may_follow {
                let line = line_at(next, 0).text;
                let message = format!("text follows the end of the JSON: {}", quoted(line));
                return Err(Error::new(ErrorCode::Corrupt, message));
            }
            if nesting == Nesting::Groups {
                if self.item(&Path::default(), count, &mut top)? == Items::Records {
                    let message =
                        "this is a record, but the lines above it are groups of records; give each kind a file";
                    return Err(Error::new(ErrorCode::Ambiguous, message));
                }
            } else {
                let place = self.place(Vec::new(), Name::default(), Path::default());
                let preview = self.preview(&place.name, Position::Top)?;
                self.enter(place, preview, &mut top)?;
            }
            count += 1;
        }
    }

    fn place(&self, key: Vec<u8>, name: Name, path: Path) -> Place {
        Place { key, name, path, start: self.cursor.offset, line: self.cursor.line }
    }

    fn preview(&mut self, name: &Name, position: Position) -> Result<Preview, Error> {
        self.members += 1;
        if self.members > MOST_MEMBERS {
            let limit = thousands(MOST_MEMBERS);
            let message = format!("the JSON has more than the limit of {limit} members outside its lists of records");
            return Err(Error::new(ErrorCode::Limit, message));
        }
        let mut preview = Preview { contents: Contents::Nothing, length: 0 };
        for limit in [COLLECTION_START, RECORD_LIMIT] {
            let glimpse = self.cursor.glimpse(limit)?;
            preview = Preview {
                contents: self.classifier.contents(glimpse.text, name, position),
                length: glimpse.text.len(),
            };
            if preview.contents == Contents::Nothing && !name.says_no_grids {
                preview.contents = self.classifier.contents_if_damaged(glimpse.text, position);
            }
            if glimpse.is_whole || preview.contents.has_collections() {
                return Ok(preview);
            }
        }
        // It is too long for a record, or the text ends inside it.
        match self.cursor.seen(preview.length) {
            [b'[' | b'{', ..] => Ok(Preview { contents: Contents::Containers, ..preview }),
            text if text.len() == RECORD_LIMIT => Err(Error::value_too_long()),
            _ => Err(corrupt(SyntaxError::Unfinished)),
        }
    }

    /// Reads a value that is a collection or has some.
    fn enter(&mut self, place: Place, preview: Preview, around: &mut Neighbours) -> Result<(), Error> {
        if place.path.depth >= DEPTH_LIMIT {
            return Err(TooDeep(0).into());
        }
        let text = self.cursor.seen(preview.length);
        let (is_list, has_puzzles) = (text.starts_with(b"["), self.classifier.has_puzzles(text, &place.name));
        let are_objects =
            if is_list { text[1..].trim_ascii_start().starts_with(b"{") } else { self.classifier.has_objects(text) };
        let mut collection = Collection {
            path: place.path.clone(),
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
        let is_collection = match preview.contents {
            Contents::Collection(_) => true,
            _ if is_list => self.list(&place.path)? == Items::Records,
            _ => {
                self.object(&place.path)?;
                false
            }
        };
        let mut sibling = Sibling { name: place.name, has_puzzles, bare_grids: None };
        if is_collection {
            let position = self.outline.collections.len();
            self.outline.keys.insert((place.path.depth, place.key));
            let records = self.collection(collection, are_objects)?;
            self.outline.records += records;
            around.add_collection(position, records);
            sibling.bare_grids = (!are_objects).then_some(records);
        }
        around.add_sibling(place.path, sibling);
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
        let classifier = &self.classifier;
        let is_record = |text: &[u8]| container == Container::Array || !is_description(text, are_objects, classifier);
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
            if !is_description(member, are_objects, &self.classifier) {
                return Ok(());
            }
            let length = member.len();
            self.cursor.skip(length);
            self.cursor.expect(b',', "`,` or `}`")?;
            self.cursor.next_byte()?;
        }
    }

    /// Reads a list of groups to its end. It stops at the first item that is a record.
    fn list(&mut self, path: &Path) -> Result<Items, Error> {
        let mut neighbours = Neighbours::new(&self.outline);
        let mut position = 0;
        loop {
            self.cursor.next_byte()?;
            if self.item(path, position, &mut neighbours)? == Items::Records {
                neighbours.discard(&mut self.outline);
                return Ok(Items::Records);
            }
            if !self.cursor.goes_on(b']')? {
                neighbours.settle(&mut self.outline, path.is_within(self.request.part), &self.classifier)?;
                return Ok(Items::Groups);
            }
            position += 1;
        }
    }

    /// Reads an item that is a group or has no grid. It does not pass a record.
    fn item(&mut self, list: &Path, position: u64, around: &mut Neighbours) -> Result<Items, Error> {
        let place = self.place(Vec::new(), Name::default(), list.child(position.to_string().as_bytes()));
        let preview = self.preview(&place.name, Position::Item)?;
        if preview.contents.has_collections() {
            self.enter(place, preview, around)?;
            return Ok(Items::Groups);
        }
        if preview.contents != Contents::Nothing {
            return Ok(Items::Records);
        }
        let text = self.cursor.seen(preview.length);
        let has_failed = is_failed_group(text);
        let is_object = text.starts_with(b"{");
        let member = self.pass_gridless(place, preview.length, around)?;
        if has_failed {
            around.failed_item.get_or_insert(member);
        } else if is_object {
            around.skipped.push(member.path.text);
        }
        Ok(Items::Groups)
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
        let settled = neighbours.settle(&mut self.outline, path.is_within(self.request.part), &self.classifier);
        outcome.and(settled)
    }

    fn member(&mut self, object: &Path, around: &mut Neighbours) -> Result<(), Error> {
        self.cursor.next_byte()?;
        let (start, line) = (self.cursor.offset, self.cursor.line);
        let (key, key_length) = self.cursor.key()?;
        let place = Place { name: Name::of(&key), path: object.child(&key), key, start, line };
        let key_with_grid = self.classifier.finds_grid(&place.key).then(|| Member {
            key: b"(key)".to_vec(),
            value: start..start + key_length,
            ..self.member_up_to_here(&place, start)
        });
        let mut preview = self.preview(&place.name, Position::Member)?;
        if preview.contents.has_collections() {
            // pandas' `orient="split"` names the elements of its rows.
            let is_frame =
                place.key == b"data" && !around.frame.columns.is_empty() && self.is_list_of_lists(preview.length);
            if is_frame {
                preview.contents = Contents::Collection(Container::Array);
                around.set_data(self.outline.collections.len());
            }
            let first = self.outline.collections.len();
            self.enter(place, preview, around)?;
            // `{"0043…": ["8643…", "8643…"]}` has a puzzle for a key.
            if let Some(key) = key_with_grid {
                let shared: Rc<[Member]> = Rc::new([key]);
                self.outline.collections[first..].iter_mut().for_each(|it| it.shared.push(Rc::clone(&shared)));
            }
            return Ok(());
        }
        around.titles.extend(key_with_grid);
        if preview.contents == Contents::Nothing {
            return self.pass_gridless(place, preview.length, around).map(drop);
        }
        let text = self.cursor.seen(preview.length);
        let grids = LooseGrids::of(text, &place.name, preview.contents == Contents::Grid, &self.classifier);
        around.loose.push((self.pass(&place, preview.length)?, grids));
        Ok(())
    }

    fn is_list_of_lists(&self, length: usize) -> bool {
        let inside = self.cursor.seen(length).strip_prefix(b"[");
        inside.is_some_and(|inside| inside.trim_ascii_start().starts_with(b"["))
    }

    /// Passes a whole value that has no record.
    fn pass_gridless(&mut self, place: Place, length: usize, around: &mut Neighbours) -> Result<Member, Error> {
        let text = self.cursor.seen(length);
        let (key, is_list) = (&place.key[..], text.starts_with(b"["));
        let has_grid = !place.name.says_no_grids && self.classifier.finds_grid(text);
        let has_failed = !has_grid && (is_list_of_failures(key, text) || is_object_of_failures(key, text));
        let count = if is_list { items(&text[1..]).count() } else { members(text).count() };
        if key == b"columns" && is_list {
            let name_of = |item: Node<'_>| Name::of(&item.string().unwrap_or_else(|| item.raw().to_vec()));
            around.frame.columns = Node::parse(text).map_err(corrupt)?.items().map(name_of).collect();
        }
        self.outline.note_lengths(text, &place.path);
        if place.path.is_within(self.request.part) {
            self.outline.vacancies.extend(vacancies_in(text, &place));
        }
        let member = self.pass(&place, length)?;
        if has_grid {
            around.titles.push(member.clone());
        } else {
            around.add_gridless(&member, is_list, count as u64, has_failed);
        }
        Ok(member)
    }

    /// Passes a whole value, which must be sound.
    fn pass(&mut self, place: &Place, length: usize) -> Result<Member, Error> {
        Json::on_many_lines(self.cursor.seen(length)).value_end(0, place.path.depth).map_err(corrupt)?;
        let start = self.cursor.offset;
        self.cursor.skip(length);
        Ok(self.member_up_to_here(place, start))
    }

    fn member_up_to_here(&self, place: &Place, value_start: u64) -> Member {
        Member {
            key: excerpt(&place.key, 200).into_bytes(),
            path: place.path.clone(),
            start: place.start,
            value: value_start..self.cursor.offset,
            lines: place.line..self.cursor.line,
        }
    }
}

/// Whether a member of a keyed object is none of its records. Its syntax must be sound, since no reader judges it.
fn is_description(member: &[u8], are_objects: bool, classifier: &Classifier<'_>) -> bool {
    key_and_value(member).is_some_and(|(key, value)| {
        describes_records(key, value, are_objects, classifier) && Node::parse(value).is_ok()
    })
}

/// The lists and the nulls in a value with no grid.
fn vacancies_in(value: &[u8], place: &Place) -> Vec<Vacancy> {
    /// A group has few members. A larger value is something else.
    const MOST: usize = 16;
    let is_vacant = |value: &[u8]| value.starts_with(b"[") || value == b"null";
    let mut vacancies = Vec::new();
    for leaf in leaves(value).into_iter().filter(|leaf| is_vacant(leaf.value)).take(MOST) {
        // A list that is the member itself is named or refused with its neighbours.
        if leaf.path.is_empty() && (leaf.value != b"null" || place.key.is_empty()) {
            continue;
        }
        vacancies.push(Vacancy {
            key: leaf.path.last().map_or(place.key.clone(), |key| key.to_vec()),
            path: leaf.path.iter().fold(place.path.clone(), |path, key| path.child(key)),
            line: place.line,
            is_empty: leaf.value != b"null" && items(&leaf.value[1..]).next().is_none(),
        });
    }
    vacancies
}
