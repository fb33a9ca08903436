//! Learns the fast path's template from one record of a table.

use std::ops::Range;

use csv::ByteRecord;

use super::fields::Splitter;
use super::framing::{Delimiter, RawFields, frame};
use super::shape::Shape;
use crate::grid::spelling::{trim, unguard};
use crate::grid::{ByRole, CELLS, ClassicGrid, Role};
use crate::read::asides::is_remark;
use crate::read::batch::Value;
use crate::read::template::{Blanks, Piece, Stencil, Template, Use, Variable};

/// `line` is a record with its line end.
pub fn template_of(line: &[u8], shape: &Shape, splitter: &mut Splitter) -> Option<Template> {
    let record = frame(line, shape.delimiter)?;
    if record.lines > 1 || record.text_after_quote || !line.starts_with(record.text) || is_remark(line) {
        return None;
    }
    let (mut fields, mut joined) = (ByteRecord::new(), ByRole::default());
    splitter.split(&record, &mut fields);
    let whole_line = shape.spells_one_grid(&record, &fields).then_some(record.text);
    let values = shape.values(whole_line, &fields, &mut joined);
    let places: Vec<Range<usize>> = match whole_line {
        Some(text) => std::iter::once(0..text.len()).collect(),
        None => RawFields::new(record.text, shape.delimiter).collect(),
    };
    let variable = match shape.delimiter {
        Delimiter::Byte(delimiter) => Variable::Field { delimiter },
        Delimiter::Spaces => Variable::Word,
    };
    let grid_at = |index: usize| {
        Role::BOTH
            .into_iter()
            .find_map(|role| Some((role, shape.grids[role].clone().filter(|grid| grid.contains(&index))?)))
    };
    let is_there = |role: &Role| shape.grids[*role].as_ref().is_none_or(|grid| grid.end <= places.len());
    if !Role::BOTH.iter().all(is_there) || shape.id.and_then(grid_at).is_some() {
        return None;
    }

    let (mut pieces, mut done, mut index) = (Vec::new(), 0, 0);
    while let Some(place) = places.get(index) {
        pieces.push(match shape.delimiter {
            Delimiter::Spaces if index > 0 => Piece::Variable(Variable::Spaces, Use::Nothing),
            _ => Piece::Text(&line[done..place.start]),
        });
        let grid = grid_at(index);
        let next = grid.as_ref().map_or(index + 1, |(_, columns)| columns.end);
        done = places[next - 1].end;
        let text = &line[place.start..done];
        match grid {
            Some((role, _)) => push_grid(&mut pieces, role, text, values[role]?)?,
            None if index >= shape.width => pieces.push(Piece::Text(Some(text).filter(|text| trim(text).is_empty())?)),
            None => pieces.push(Piece::Variable(variable, Use::of(index, shape.id, &shape.watched))),
        }
        index = next;
    }
    pieces.push(Piece::Text(&record.text[done..]));
    Template::new(&pieces, &line[record.text.len()..])
}

/// `text` is how `value` stands in the line.
fn push_grid<'a>(pieces: &mut Vec<Piece<'a>>, role: Role, text: &'a [u8], value: Value<'_>) -> Option<()> {
    let (grid, cells) = (value.grid()?, unguard(text));
    if ClassicGrid::from_plain(cells) == Some(grid) {
        let start = memchr::memmem::find(text, cells)?;
        let grid = if value.text == cells { Piece::Grid(role) } else { Piece::Padded(role) };
        pieces.extend([Piece::Text(&text[..start]), grid, Piece::Text(&text[start + CELLS..])]);
    } else {
        pieces.push(Piece::Spelled(role, Box::new(Stencil::of(text, grid, Blanks::ZeroOrDot)?)));
    }
    Some(())
}
