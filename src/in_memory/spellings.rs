//! Decides once for a call how large its grids are, and which symbols they use.

use super::Columns;
use crate::array::Array;
use crate::detect::arrays::refuse_class_scores;
use crate::detect::size::{commonest, shared_symbols, size_of_value};
use crate::error::{Error, ErrorCode};
use crate::grid::{BoxShape, BySlot, Role, Spelling, Symbols, Value};
use crate::options::Options;
use crate::setting::Setting;

/// A vote ends with this many rows that have a say, or after `MOST_ASKED` that are not null.
const VOTERS: usize = 15;
const MOST_ASKED: usize = 1024;

/// The spelling of each column.
pub fn of(columns: Columns<'_, '_>, options: &Options) -> Result<BySlot<Option<Spelling>>, Error> {
    let spelling = Spelling { offset: options.offset, ..Spelling::of(shape(columns, options)?) };
    let side = spelling.shape.side();
    let mut symbols = BySlot([Symbols::Numbers; 3]);
    if side > 9 {
        symbols = shared_symbols(BySlot::from_fn(|slot| vote(columns[slot]?, |value| Symbols::of(value.text, side))));
    }
    Ok(BySlot::from_fn(|slot| columns[slot].is_some().then_some(Spelling { symbols: symbols[slot], ..spelling })))
}

/// An array of numbers has its size in its dimensions. Other columns vote, except for predictions:
/// a model does not get to choose its task.
pub fn shape(columns: Columns<'_, '_>, options: &Options) -> Result<BoxShape, Error> {
    for chunks in columns.0.into_iter().flatten() {
        let rows = chunks.iter().map(|chunk| chunk.len() as u64).sum();
        if let Some(refusal) = chunks.first().and_then(|first| refuse_class_scores(first, 0, rows, "an array")) {
            return Err(Error { code: ErrorCode::Usage, ..refusal });
        }
    }
    let mut known = options.box_shape;
    for dimensions in columns.0.into_iter().flatten().flatten().filter_map(Array::dimensions) {
        let fits = |it: &BoxShape| dimensions.clone().eq([it.cells()]) || dimensions.clone().eq([it.side(); 2]);
        let refuse = |wanted: String| {
            let found = dimensions.clone().map(|length| length.to_string()).collect::<Vec<_>>().join("x");
            Error::new(ErrorCode::Usage, format!("each row of an array has {found} numbers, but {wanted}"))
        };
        match (known, BoxShape::USUAL.into_iter().find(fits)) {
            (_, None) => return Err(refuse("a grid has n*n, for an n of 4, 6, 8, 9, 12, 16 or 25".to_owned())),
            (None, found) => known = found,
            (Some(shape), _) if fits(&shape) => {}
            (Some(shape), _) if options.box_shape.is_some() => {
                return Err(refuse(format!("{} makes {} grids", options.word(Setting::Box(known)), shape.size())));
            }
            (Some(shape), _) => return Err(refuse(format!("the other grids are {}", shape.size()))),
        }
    }
    let by_vote = |role: Role| vote(columns[role]?, |value| size_of_value(value, role, options.offset));
    Ok(known.or_else(|| by_vote(Role::Solution)).or_else(|| by_vote(Role::Puzzle)).unwrap_or_default())
}

/// What most of the first rows say.
fn vote<T: Copy + PartialEq>(chunks: &[Array<'_>], ask: impl Fn(Value<'_>) -> Option<T>) -> Option<T> {
    let (mut scratch, rows) = (Vec::new(), chunks.iter().flat_map(|it| (0..it.len()).map(move |row| (it, row))));
    let answers = rows.filter_map(|(chunk, row)| chunk.value(row, &mut scratch).map(&ask));
    let votes: Vec<T> = answers.take(MOST_ASKED).flatten().take(VOTERS).collect();
    commonest(&votes)
}
