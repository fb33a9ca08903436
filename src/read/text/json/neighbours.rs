//! What one container has besides its collections. Its meaning is settled when the container ends.

use std::rc::Rc;

use super::outline::{Collection, DataFrame, Doubt, Member, Outline, Path};
use crate::detect::layout::json::{Classifier, Container, LooseGrids, Neighbour, Sibling};
use crate::error::Error;

/// Every record reads its shared fields again, so their size is bounded. Those past it are records or titles.
const MOST_SHARED_BYTES: u64 = 64 << 10;

/// So many collections of a container are compared with each other, and as many again if they have a role's name.
const MOST_SIBLINGS: usize = 64;

struct Gridless {
    member: Member,
    is_list: bool,
    items: u64,
    has_failed: bool,
}

pub struct Neighbours {
    /// The position in the outline of the container's first collection.
    first: usize,
    siblings: Vec<(Path, Sibling)>,
    /// The position and the number of records of each collection that is a member itself.
    own_collections: Vec<(usize, u64)>,
    pub loose: Vec<(Member, LooseGrids)>,
    pub titles: Vec<Member>,
    /// The paths of its groups that have no grid.
    pub skipped: Vec<String>,
    /// The first of them that tells of a failure.
    pub failed_item: Option<Member>,
    /// Its lists and objects that have no grid.
    gridless: Vec<Gridless>,
    pub frame: DataFrame,
    /// The position in the outline of the collection that is the frame's `data`.
    data: Option<usize>,
}

impl Neighbours {
    pub fn new(outline: &Outline) -> Neighbours {
        Neighbours {
            first: outline.collections.len(),
            siblings: Vec::new(),
            own_collections: Vec::new(),
            loose: Vec::new(),
            titles: Vec::new(),
            skipped: Vec::new(),
            failed_item: None,
            gridless: Vec::new(),
            frame: DataFrame::default(),
            data: None,
        }
    }

    pub fn add_sibling(&mut self, path: Path, sibling: Sibling) {
        let room = if sibling.is_named() { 2 * MOST_SIBLINGS } else { MOST_SIBLINGS };
        if self.siblings.len() < room {
            self.siblings.push((path, sibling));
        }
    }

    pub fn add_collection(&mut self, position: usize, records: u64) {
        self.own_collections.push((position, records));
    }

    pub fn add_gridless(&mut self, member: &Member, is_list: bool, items: u64, has_failed: bool) {
        if is_list || items > 0 {
            self.gridless.push(Gridless { member: member.clone(), is_list, items, has_failed });
        }
    }

    pub fn set_data(&mut self, position: usize) {
        self.data = Some(position);
    }

    /// Forgets all that was found in the container.
    pub fn discard(self, outline: &mut Outline) {
        outline.collections.truncate(self.first);
    }

    /// `is_selected` says that the container is read as a whole, so that its doubts count.
    pub fn settle(
        mut self,
        outline: &mut Outline,
        is_selected: bool,
        classifier: &Classifier<'_>,
    ) -> Result<(), Error> {
        let has_collections = outline.collections.len() > self.first;
        self.complete_frame(outline);
        if has_collections && is_selected {
            outline.doubt = outline.doubt.take().or_else(|| self.doubt(outline));
            let lists = self.gridless.iter().filter(|it| it.is_list);
            outline.skipped.extend(lists.map(|list| list.member.path.text.clone()));
            outline.skipped.append(&mut self.skipped);
        }
        self.mark_parallel_lists(outline);
        self.place_loose_grids(outline, classifier)?;
        match outline.collections.get_mut(self.first) {
            Some(first) => first.titles.append(&mut self.titles),
            None => outline.titles.append(&mut self.titles),
        }
        Ok(())
    }

    /// The `columns` and the `index` of a frame are part of its `data`.
    fn complete_frame(&mut self, outline: &mut Outline) {
        let Some(data) = self.data.and_then(|position| outline.collections.get_mut(position)) else { return };
        let mut frame = std::mem::take(&mut self.frame);
        frame.index =
            self.gridless.iter().find(|it| it.is_list && it.member.key == b"index").map(|it| it.member.clone());
        self.gridless
            .retain(|it| !matches!(&it.member.key[..], b"columns" | b"index" | b"column_names" | b"index_names"));
        data.frame = Some(frame);
    }

    fn doubt(&self, outline: &Outline) -> Option<Doubt> {
        for (grids, one) in &self.siblings {
            if let Some((answers, _)) = self.siblings.iter().find(|(_, other)| one.is_answered_by(other)) {
                return Some(Doubt::Unpaired { grids: grids.clone(), answers: answers.clone() });
            }
        }
        let is_keyed = |&(position, _): &(usize, u64)| outline.collections[position].container == Container::Keyed;
        let has_keyed = self.own_collections.iter().any(is_keyed);
        let failed = self.gridless.iter().find(|it| it.has_failed && (it.is_list || has_keyed));
        let failed = failed.map(|it| &it.member).or(self.failed_item.as_ref())?;
        Some(Doubt::Failures { path: failed.path.clone(), line: failed.lines.start })
    }

    /// `{"solutions": [...], "ratings": [...]}`: a split would leave the two out of step.
    fn mark_parallel_lists(&mut self, outline: &mut Outline) {
        self.gridless.sort_by_key(|it| it.items);
        for &(position, records) in &self.own_collections {
            let found = self.gridless.binary_search_by_key(&records, |it| it.items);
            if records > 1
                && let Ok(found) = found
            {
                outline.collections[position].parallel = Some(self.gridless[found].member.path.text.clone());
            }
        }
    }

    fn place_loose_grids(&mut self, outline: &mut Outline, classifier: &Classifier<'_>) -> Result<(), Error> {
        let inside = &mut outline.collections[self.first..];
        let have_puzzles = inside.iter().any(|collection| collection.has_puzzles);
        let (mut shared, mut lone_records, mut room) = (Vec::new(), Vec::new(), MOST_SHARED_BYTES);
        for (member, grids) in std::mem::take(&mut self.loose) {
            let size = member.value.end - member.start;
            match grids.beside(have_puzzles, classifier) {
                // The object is one record, and was only entered because of its size.
                Neighbour::Shared if inside.is_empty() => {
                    return Err(Error::record_too_long().at_line(member.lines.start));
                }
                Neighbour::Shared if size <= room => {
                    room -= size;
                    shared.push(member);
                }
                Neighbour::Record => lone_records.push(lone_record(member, grids)),
                Neighbour::Shared | Neighbour::Title => self.titles.push(member),
            }
        }
        if !shared.is_empty() {
            let shared: Rc<[Member]> = shared.into();
            for collection in inside.iter_mut().filter(|collection| !collection.is_lone_record) {
                collection.shared.push(Rc::clone(&shared));
            }
        }
        outline.collections.append(&mut lone_records);
        Ok(())
    }
}

fn lone_record(member: Member, grids: LooseGrids) -> Collection {
    Collection {
        path: member.path,
        container: Container::Keyed,
        text: member.start..member.value.end,
        records: member.start..member.value.end,
        lines: member.lines,
        has_puzzles: grids.has_puzzle,
        is_lone_record: true,
        shared: Vec::new(),
        titles: Vec::new(),
        frame: None,
        parallel: None,
    }
}
