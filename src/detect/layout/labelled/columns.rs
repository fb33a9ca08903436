//! Which names of a text are columns, and which only name one grid.

use super::items::{Content, GridName, Item};
use super::names::{Frame, Label, Sign, stem};
use crate::detect::Request;
use crate::detect::layout::turns::{has_blanks, is_answer_to};
use crate::grid::Value;

/// One record has no more grids than this, if no name comes again to show where it ends.
const MOST_IN_ONLY_RECORD: usize = 4;

/// The names that the first grids have.
pub struct GridNames {
    /// Those that come again, or that have a meaning, in the order in which they first come.
    pub names: Vec<GridName>,
    /// They are the columns of a record. If not, each grid is a record, as under `<easy>` and `<hard>`.
    pub are_columns: bool,
    /// Nearly every record has them in the same order.
    pub is_ordered: bool,
}

impl GridNames {
    pub fn of(items: &[Item<'_>], request: Request<'_>) -> GridNames {
        let named: Vec<(Label<'_>, &Item<'_>)> = items.iter().filter_map(|item| Some((item.name?, item))).collect();
        let is_same = |a: &[u8], b: &[u8]| a.eq_ignore_ascii_case(b);
        let comes_again = |name: &[u8]| named.iter().filter(|(other, _)| is_same(other.text, name)).nth(1).is_some();
        // `guess2` in every record is a name, but `puzzle_17` is `puzzle` with a number.
        let keys: Vec<&[u8]> = (named.iter().map(|(name, _)| name.text))
            .map(|name| if request.knows(name) || comes_again(name) { name } else { stem(name) })
            .collect();
        let count = |key: &[u8]| keys.iter().filter(|other| is_same(other, key)).count();
        let is_only_record = keys.iter().all(|key| count(key) == 1) && is_one_record(items, request);

        let mut names: Vec<GridName> = Vec::new();
        for (&key, (label, item)) in keys.iter().zip(&named) {
            let is_new = names.iter().all(|known| !is_same(&known.text, key));
            if is_new && (is_only_record || request.gives_meaning_to(key) || count(key) > 1) {
                let is_framed = item.frame != Frame::None || label.sign == Sign::Tag;
                names.push(GridName { text: key.to_vec(), sign: label.sign, is_framed });
            }
        }
        let order: Vec<usize> =
            keys.iter().filter_map(|key| names.iter().position(|name| is_same(&name.text, key))).collect();
        let with_meaning = names.iter().filter(|name| request.gives_meaning_to(&name.text)).count();
        // A record in another order, as in `p s s p p s`, has two names come twice. One that lost a grid has one.
        let is_ordered = order.windows(2).filter(|two| two[0] == two[1]).count() <= (order.len() / 32).max(1);
        GridNames {
            are_columns: is_only_record
                || with_meaning > 1
                || (take_turns(&order) && (with_meaning == 1 || has_answers(items, request))),
            is_ordered,
            names,
        }
    }
}

/// `start = "0043…"` and `end = "8643…"` are one record, but `easy = "0043…"` and `hard = "1002…"` are two.
fn is_one_record(items: &[Item<'_>], request: Request<'_>) -> bool {
    let is_puzzle =
        |item: &&Item<'_>| matches!(&item.content, Content::Grid(grid) if has_blanks(grid.value(), request.spelling()));
    let has_role = |item: &Item<'_>| item.name.is_some_and(|name| request.knows(name.text));
    let puzzles = items.iter().filter(is_puzzle).count();
    (2..=MOST_IN_ONLY_RECORD).contains(&items.len())
        && items.iter().all(|item| item.name.is_some())
        && (puzzles == 1 || (puzzles == 0 && items.iter().any(has_role)))
}

/// Whether some grids could solve the one before them. `easy` and `hard` may take turns, and both be puzzles.
fn has_answers(items: &[Item<'_>], request: Request<'_>) -> bool {
    let grids: Vec<Value<'_>> = items.iter().filter_map(Item::value).collect();
    8 * grids.windows(2).filter(|two| is_answer_to(two[0], two[1], request.spelling())).count() > grids.len()
}

/// Whether some name mostly comes again after another, as in `p s p s` or `p p s p s`, and not as in `a a a b b b`.
fn take_turns(order: &[usize]) -> bool {
    let names = order.iter().max().map_or(0, |last| last + 1);
    let (mut seen, mut returns, mut repeats) = (vec![false; names], vec![0; names], vec![0; names]);
    let mut last = None;
    for &name in order {
        if last == Some(name) {
            repeats[name] += 1;
        } else if seen[name] {
            returns[name] += 1;
        }
        (seen[name], last) = (true, Some(name));
    }
    returns.iter().zip(&repeats).any(|(returns, repeats)| returns > repeats)
}
