//! Learns the fast path's template from one JSON record, whose values are grids, scalars and flat lists.

use std::ops::Range;

use super::records::Records;
use crate::grid::{ClassicGrid, Role, is_cell};
use crate::json::{Json, decode};
use crate::lines::{count_line_ends, line_at};
use crate::read::text::template::{Blanks, CellPattern, Follower, Framing, Piece, Template, Use, Variable};
use crate::records::Binding;

/// `line` is a record of JSON Lines, with its line end.
pub fn template_of_line(line: &[u8], records: &mut Records) -> Option<Template> {
    let text = line_at(line, 0).text;
    records.parse(Json::on_one_line(text), 0).filter(|&end| matches!(text[end..].trim_ascii(), b"" | b","))?;
    Template::of_line(pieces(text, records)?, &line[text.len()..], &records.binding)
}

/// `text` is a record of a document, with the comma and the spaces that lead up to it.
pub fn template_of_item(text: &[u8], follower: Follower, records: &mut Records) -> Option<Template> {
    let start = text.iter().position(|byte| *byte != b',' && !byte.is_ascii_whitespace())?;
    let commas = text[..start].iter().filter(|&&byte| byte == b',').count();
    // A CR that ends the spaces could be half of a line end in another record.
    if commas != usize::from(follower == Follower::Comma) || text[..start].ends_with(b"\r") {
        return None;
    }
    records.parse(Json::on_many_lines(text), start).filter(|&end| end == text.len())?;
    let lines_before = count_line_ends(&text[..start]);
    // The first line end is that of the record before.
    let skipped = lines_before.saturating_sub(1);
    let framing = Framing { lines_before, skipped, lines: count_line_ends(&text[start..]), follower };
    Template::new(pieces(text, records)?, framing, &records.binding)
}

/// `records` has just parsed the record in `text`.
fn pieces<'t>(text: &'t [u8], records: &Records) -> Option<Vec<Piece<'t>>> {
    let Records { binding, places, schema, .. } = records;
    let is_there = |&role: &Role| {
        let has_value = |field: usize| places.fields.get(field).is_some_and(|place| !place.is_empty());
        binding.fields_of(role).is_none_or(|grid| grid.len() == 1 && has_value(grid.start))
    };
    let is_plain = places.extras.is_empty() && places.repeats.is_empty() && places.long_keys.is_empty();
    if !is_plain
        || !schema.shared.is_empty()
        || !binding.suits_templates()
        || !Role::BOTH.iter().all(is_there)
        || binding.fields_of(Role::Puzzle) == binding.fields_of(Role::Solution)
    {
        return None;
    }
    let mut fields: Vec<(usize, &Range<usize>)> =
        places.fields.iter().enumerate().filter(|(_, place)| !place.is_empty()).collect();
    fields.sort_by_key(|(_, place)| place.start);
    let (mut pieces, mut done) = (Vec::new(), 0);
    for (field, place) in fields {
        let is_key = schema.is_keyed && field == schema.width;
        let (piece, quotes) = piece_of(field, &text[place.clone()], is_key, binding)?;
        // A key that stands in for a missing id is two fields at one place, and gives no range here.
        pieces.extend([Piece::Text(text.get(done..place.start + quotes)?), piece]);
        done = place.end - quotes;
    }
    pieces.push(Piece::Text(&text[done..]));
    Some(pieces)
}

/// The piece for the value `raw`, and how many bytes at each end of the value it leaves to the fixed text.
fn piece_of(field: usize, raw: &[u8], is_key: bool, binding: &Binding) -> Option<(Piece<'static>, usize)> {
    let cells = binding.spelling().shape.cells();
    let role = Role::BOTH.into_iter().find(|&role| binding.fields_of(role) == Some(field..field + 1));
    let variable = |variable| Some((Piece::Variable(variable, Use::of(field, binding)), 0));
    let is_classic_string = matches!(raw, [b'"', inside @ .., b'"'] if ClassicGrid::from_plain(inside).is_some());
    match (role, raw) {
        (Some(_), _) if binding.id() == Some(field) || binding.is_prediction(field) => None,
        (Some(role), [b'"', inside @ .., b'"']) if inside.len() == cells && inside.iter().copied().all(is_cell) => {
            Some((Piece::Grid(role), 1))
        }
        // Only a solution is sure to be a number: a puzzle may start with a zero.
        (Some(Role::Solution), _) if raw.len() == cells && raw.iter().all(u8::is_ascii_digit) => {
            Some((Piece::Grid(Role::Solution), 0))
        }
        (Some(role), _) => Some((Piece::Spelled(role, pattern(raw, binding)?), 0)),
        (None, _) if binding.is_prediction(field) => {
            is_classic_string.then_some((Piece::Variable(Variable::Cells, Use::PREDICTION), 1))
        }
        (None, _) if is_classic_string && binding.other_grid_in(field).is_some() => {
            Some((Piece::Variable(Variable::Cells, Use::other_grid(binding.other_grid_in(field)?)), 1))
        }
        (None, _) if is_key => variable(Variable::JsonString),
        (None, [b'{', ..]) => None,
        (None, [b'[', ..]) if count_line_ends(raw) > 0 => None,
        (None, [b'[', ..]) => variable(Variable::JsonList),
        (None, _) => variable(Variable::JsonScalar),
    }
}

fn pattern(raw: &[u8], binding: &Binding) -> Option<CellPattern> {
    let blanks = match raw {
        [b'"', ..] => Blanks::ZeroOrDot,
        [b'[', ..] => Blanks::Zero,
        _ => return None,
    };
    CellPattern::of(raw, decode(raw, &mut Vec::new())?.read(binding.spelling()).grid()?, blanks, false)
}
