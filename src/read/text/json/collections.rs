//! A JSON document whose records lie inside containers: `{"version": 2, "packs": [{"puzzles": [...]}, …]}`.
//!
//! Each collection is a dataset, and its name depends on whether there are others. So the document is walked once for
//! its outline, and each collection is then read as a text of its own.

use std::sync::Arc;

use super::document;
use super::outline::{Collection, Member, Outline};
use super::schema::{SharedField, Surroundings};
use super::walk;
use crate::detect::columns::Name;
use crate::detect::grids::search;
use crate::detect::layout::Extent;
use crate::detect::layout::json::{self, Classifier, Container, Contents, Nesting, Position};
use crate::detect::{Refusal, Request, list};
use crate::error::{Error, ErrorCode};
use crate::grid::{Notation, Spelling, Value};
use crate::io::{Content, Region, Stream, Text};
use crate::json::framing::leaves;
use crate::read::Visitor;
use crate::read::text::sampled::DetectedText;
use crate::read::text::{dataset, detect, head};
use crate::records::{CollectionPlace, JsonDocument};
use crate::setting::Setting;
use crate::text::quoted;

/// Reads as much of `stream` as it takes to tell.
pub fn nesting(stream: &mut Stream<'_>, request: Request<'_>) -> Nesting {
    let mut length = head::FIRST_LENGTH;
    loop {
        let head = head::of(stream, length);
        match json::nesting(head, request) {
            Some(nesting) => return nesting,
            None if head.extent == Extent::Partial => length = head::next_length(head),
            None => {}
        }
    }
}

/// Shows `visit` each collection of `text` that lies within the part that `request` wants.
pub fn open(text: Text<'_>, nesting: Nesting, request: Request<'_>, visit: &mut Visitor<'_>) -> Result<(), Refusal> {
    let (encoding, part) = (text.encoding, request.part);
    let (region, broken) = Content { stream: text.stream, region: text.region, table: None }.into_partial_region()?;
    let mut outline = walk::outline(Stream::new(region.quiet_reader()), nesting, request);
    let failure = broken.map(|error| error.at_line(outline.lines)).or(outline.failure.take());
    if let Some(refusal) = outline.refusal(&request.options.word(Setting::PuzzlesFrom)) {
        return Err(refusal.into());
    }
    let document = Arc::new(skeleton(&region, &outline));
    let classifier = Classifier::new(request);
    let wanted = choose(&mut outline, part, &classifier);
    if wanted.is_empty() {
        return Err(failure.map_or_else(|| no_collection(&outline, part), Refusal::Failed));
    }

    let mut counted_lines = 1;
    for (nth, collection) in wanted.iter().map(|&position| &outline.collections[position]).enumerate() {
        let own = region.part(collection.text.clone());
        let mut text = Text { stream: Stream::new(own.reader()), region: Some(own), encoding };
        let mut detected = detect_collection(&mut text.stream, collection, &region, request, &classifier)
            .map_err(|error| name_in_error(error, collection, wanted.len()))?;
        let layout = &mut detected.layout;
        let lines_after = if nth + 1 == wanted.len() { outline.lines.saturating_sub(collection.lines.end) } else { 0 };
        layout.opening.counts.skipped += collection.lines.start.saturating_sub(counted_lines) + lines_after;
        counted_lines = collection.lines.end;
        layout.opening.header = None;
        layout.opening.collection = Some(place_of(collection, &document));
        if nth == 0 {
            layout.skipped_parts = std::mem::take(&mut outline.skipped);
        }
        let has_own_name = wanted.len() > 1 || part.is_some();
        if visit(has_own_name.then_some(&collection.path.text), dataset(text, detected, request)).is_break() {
            return Ok(());
        }
    }
    failure.map_or(Ok(()), |error| Err(error.into()))
}

/// The positions of the collections to read. Those that a score leaves out are named as skipped.
fn choose(outline: &mut Outline, part: Option<&str>, classifier: &Classifier<'_>) -> Vec<usize> {
    let Outline { collections, skipped, .. } = outline;
    let within: Vec<usize> = (0..collections.len()).filter(|&at| collections[at].path.is_within(part)).collect();
    let has_puzzles = |at: &usize| collections[*at].has_puzzles || !collections[*at].shared.is_empty();
    if !within.iter().any(has_puzzles) {
        return within;
    }
    let is_read = |at: &usize| has_puzzles(at) || !classifier.skips_without_puzzles(&collections[*at].path.text);
    let (wanted, left_out): (Vec<usize>, Vec<usize>) = within.into_iter().partition(is_read);
    skipped.extend(left_out.into_iter().map(|at| collections[at].path.text.clone()));
    wanted
}

fn no_collection(outline: &Outline, part: Option<&str>) -> Refusal {
    let Some(part) = part else { return Refusal::NoGrids };
    let paths: Vec<String> = outline.collections.iter().map(|collection| quoted(&collection.path.text)).collect();
    let message = format!("the JSON has no records at {}; it has them at {}", quoted(part), list(&paths));
    Error::new(ErrorCode::Unreadable, message).into()
}

fn detect_collection(
    stream: &mut Stream<'_>,
    collection: &Collection,
    document: &Region,
    request: Request<'_>,
    classifier: &Classifier<'_>,
) -> Result<DetectedText, Error> {
    let lines_before = collection.lines.start - 1;
    let columns = collection.frame.as_ref().map(|frame| frame.columns.clone()).unwrap_or_default();
    let surroundings = Surroundings { columns, shared: shared_fields(collection, document, classifier)? };
    let opening_bracket = usize::from(collection.container == Container::Array);
    let detected = detect(stream, request, |head, request| {
        document::sample(head, collection.container, opening_bracket, &surroundings, request)
    });
    let mut detected = detected.map_err(|refusal| {
        let error = refusal.into_error(request);
        Error { line: error.line.map(|line| line + lines_before), ..error }
    })?;
    for grid in &mut detected.layout.other_grids {
        grid.place.line = grid.place.line.map(|line| line + lines_before);
    }
    detected.layout.opening.counts.lines += lines_before;

    let spelling = Spelling { shape: detected.layout.shape, ..request.spelling() };
    for title in &collection.titles {
        let text = document.read(title.value.clone())?;
        let value = Value { text: &text, notation: Notation::List };
        if search(value, spelling).is_some() {
            detected.note_grid_above(Some(title.path.text.clone()), value, title.lines.start);
        }
    }
    Ok(detected)
}

fn name_in_error(error: Error, collection: &Collection, collections: usize) -> Error {
    if collections == 1 {
        return error;
    }
    let message = format!("in {}: {}", quoted(&collection.path.text), error.message);
    Error { message, ..error }.at_line(collection.lines.start)
}

/// Of two shared fields with one name, the nearer counts. The other is still a field, with no role.
fn shared_fields(
    collection: &Collection,
    document: &Region,
    classifier: &Classifier<'_>,
) -> Result<Vec<SharedField>, Error> {
    let mut fields: Vec<SharedField> = Vec::new();
    for Member { key, path, value, .. } in collection.shared.iter().flat_map(|members| members.iter()) {
        let text = document.read(value.clone())?;
        for leaf in leaves(&text) {
            let mut name = leaf.path.iter().fold(Name::of(key), |name, key| name.child(key));
            if classifier.contents(leaf.value, &name, Position::Member) == Contents::Nothing {
                continue;
            }
            if fields.iter().any(|nearer| nearer.name.text == name.text) {
                name = Name { text: Some(format!("/{}", path.text)), ..Name::default() };
            }
            fields.push(SharedField { name: Name { is_shared: true, ..name }, value: leaf.value.to_vec() });
        }
    }
    Ok(fields)
}

fn skeleton(text: &Region, outline: &Outline) -> JsonDocument {
    let mut holes = Vec::new();
    for collection in &outline.collections {
        holes.push(collection.records.clone());
        let index = collection.frame.as_ref().and_then(|frame| frame.index.as_ref());
        holes.extend(index.map(|index| index.start..index.value.end));
    }
    holes.sort_by_key(|hole| hole.start);
    JsonDocument { text: text.clone(), holes }
}

fn place_of(collection: &Collection, document: &Arc<JsonDocument>) -> CollectionPlace {
    let index = collection.frame.as_ref().and_then(|frame| frame.index.as_ref());
    CollectionPlace {
        document: Arc::clone(document),
        path: collection.path.text.clone(),
        start: collection.records.start,
        end: collection.text.end,
        index: index.map(|index| index.value.clone()),
        parallel: collection.parallel.clone(),
    }
}
