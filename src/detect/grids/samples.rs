//! A list with one answer for each time that a model was sampled: `resps`, `completions`, or an API's `choices`.

use super::likeness::is_grid_of_any_size;
use super::search::search;
use crate::detect::columns::Name;
use crate::grid::tokens::{Quotes, tokens};
use crate::grid::{Notation, Role, Spelling, Value};
use crate::json::framing::leaves;
use crate::json::{Node, decode};
use crate::prose::{Chat, as_json, is_stop_key, is_token_limit, message_in_choice, says_token_limit};
use crate::text::is_among;

/// lm-evaluation-harness has a list of samples for each request, in a list of requests.
const MOST_DEPTH: usize = 2;

/// One item of such a list.
pub(crate) struct Response {
    text: Vec<u8>,
    notation: Notation,
    pub is_truncated: bool,
}

/// An object among the samples has no one member that is surely its response. These keys could be.
pub(crate) struct UnclearKeys(pub Vec<String>);

impl Response {
    pub fn value(&self) -> Value<'_> {
        Value { text: &self.text, notation: self.notation }
    }

    fn of(node: Option<Node<'_>>) -> Response {
        let mut scratch = Vec::new();
        let value = node.and_then(|node| decode(node.raw(), &mut scratch)).unwrap_or(Value::text(b""));
        Response { text: value.text.to_vec(), notation: value.notation, is_truncated: false }
    }
}

/// The samples in `value`, or `None` if it is one response. `key` is the member that the user chose, where the
/// samples are objects.
pub(crate) fn samples_in(
    value: Value<'_>,
    key: Option<&str>,
    spelling: Spelling,
) -> Option<Result<Vec<Response>, UnclearKeys>> {
    if value.text.starts_with(b"{") {
        let json = as_json(value.text)?;
        if let Some(samples) = samples_in_reply(&json, key, spelling) {
            return Some(samples);
        }
        let response = without_reasoning(Node::parse(&json).ok()?, spelling)?;
        return Some(Ok(vec![response]));
    }
    // Most lists are grids, and need no parse.
    let has_no_text = || !value.text.iter().any(|byte| b"\"'{".contains(byte));
    if !value.text.starts_with(b"[") || (has_no_text() && value.read(spelling).shaped().is_some()) {
        return None;
    }
    let json = as_json(value.text)?;
    let list = Node::parse(&json).ok()?;
    if key.is_none() && is_one_response(list, spelling) {
        return None;
    }
    let mut samples = Vec::new();
    Some(add_samples(list, key, spelling, 1, &mut samples).map(|()| samples))
}

/// pandas writes an API's whole reply into one field of a CSV: `{'body': {'choices': [...]}}` or `{'content': …}`.
fn samples_in_reply(json: &[u8], key: Option<&str>, spelling: Spelling) -> Option<Result<Vec<Response>, UnclearKeys>> {
    let mut fields: Vec<(Name, &[u8])> = leaves(json).iter().map(|it| (Name::of_path(&it.path), it.value)).collect();
    fields.sort_by_key(|(name, _)| name.depth);
    let is_reply = |name: &Name, value: &[u8]| {
        let has_objects = value.starts_with(b"[{") && (name.is_of_choices() || name.may_be_a_models());
        has_objects || (name.is_content() && !name.is_reasoning())
    };
    let (name, reply) = fields.iter().find(|(name, value)| is_reply(name, value))?;
    let says_cut = |(reason, value): &(Name, &[u8])| {
        reason.is_stop_reason_of(name) && decode(value, &mut Vec::new()).is_some_and(|it| is_token_limit(it.text))
    };
    let is_truncated = fields.iter().any(says_cut);
    let whole = Response::of(Node::parse(reply).ok());
    let samples = if whole.notation == Notation::List { samples_in(whole.value(), key, spelling) } else { None };
    let mark = |sample: Response| Response { is_truncated: is_truncated || sample.is_truncated, ..sample };
    Some(samples.unwrap_or(Ok(vec![whole])).map(|samples| samples.into_iter().map(mark).collect()))
}

/// `{"answer": …, "reasoning": …}` or `{"text": …, "finish_reason": …}`, as a model or a log writes one response.
/// `None` for an object with no reasoning and no reason to stop, which is searched as it stands.
fn without_reasoning(object: Node<'_>, spelling: Spelling) -> Option<Response> {
    let is_beside_answer = |key: &[u8]| Name::of(key).is_reasoning() || is_stop_key(key);
    if !object.members().any(|(key, _)| is_beside_answer(key)) {
        return None;
    }
    let is_truncated = object.members().any(says_token_limit);
    let said: Vec<(&[u8], Node<'_>)> = object.members().filter(|(key, _)| !is_beside_answer(key)).collect();
    let ranked = said.iter().filter_map(|&(key, value)| Some((KeyRank::of(key, value, spelling)?, value)));
    if let Some((KeyRank::Prediction | KeyRank::Text, value)) = ranked.min_by_key(|&(rank, _)| rank) {
        return Some(Response { is_truncated, ..Response::of(Some(value)) });
    }
    // The others are searched as words are. One may be the puzzle again, or each may be a row.
    let line = |&(key, value): &(&[u8], Node<'_>)| [b"\"", key, b"\": ", &Response::of(Some(value)).text].concat();
    let lines: Vec<Vec<u8>> = said.iter().map(line).collect();
    Some(Response { text: lines.join(&b'\n'), notation: Notation::Text, is_truncated })
}

fn add_samples(
    list: Node<'_>,
    key: Option<&str>,
    spelling: Spelling,
    depth: usize,
    samples: &mut Vec<Response>,
) -> Result<(), UnclearKeys> {
    for item in list.items() {
        match item.raw()[0] {
            b'{' => samples.push(response_in(item, key, spelling)?),
            b'[' if depth < MOST_DEPTH && !is_one_response(item, spelling) => {
                add_samples(item, key, spelling, depth + 1, samples)?;
            }
            _ => samples.push(Response::of(Some(item))),
        }
    }
    Ok(())
}

/// A chat, the blocks of a message, and the rows or cells of a grid are one response, however many of them there are.
fn is_one_response(list: Node<'_>, spelling: Spelling) -> bool {
    let (cells, items) = (spelling.shape.cells(), list.items().count());
    // Replies with nothing between them are no conversation.
    if items > 1 && list.items().all(is_lone_reply) {
        return false;
    }
    if items == 0 || !matches!(Chat::of(list.raw()), Chat::None) {
        return true;
    }
    if list.raw().contains(&b'{') {
        return false;
    }
    // The blanks of a flat list may be nulls.
    let is_flat_grid = 2 * items > cells && list.items().all(|item| item.raw().len() <= "null".len());
    let is_grid = || Value { text: list.raw(), notation: Notation::List }.read(spelling).grid().is_some();
    is_flat_grid || is_grid() || 2 * list.items().filter(|&item| is_part_of_grid(item, cells)).count() > items
}

fn is_lone_reply(item: Node<'_>) -> bool {
    item.get("role").is_some_and(|role| role.raw() == b"\"assistant\"") && item.get("type").is_none()
}

/// Whether an item of a list is a cell or a row, and too short to be an answer.
fn is_part_of_grid(item: Node<'_>, cells: usize) -> bool {
    let has_words =
        |node: Node<'_>| node.string().is_some_and(|text| text.iter().any(|&it| it.is_ascii_lowercase() && it != b'x'));
    let text = item.string().unwrap_or_else(|| item.raw().to_vec());
    let filled = count_filled_cells(&text, item.raw().contains(&b'"'));
    filled > 0
        && 4 * filled < 3 * cells
        && !has_words(item)
        && !item.items().any(has_words)
        && !is_grid_of_any_size(&text)
}

/// Each digit is a cell, but for the decimals of a number: `[5.0, 3.0]` has two cells. In a string, a dot is a blank.
fn count_filled_cells(text: &[u8], is_quoted: bool) -> usize {
    let cells_in = |token: &[u8]| {
        let before_point = token.iter().take_while(|&&byte| is_quoted || byte != b'.');
        before_point.filter(|byte| byte.is_ascii_digit()).count()
    };
    tokens(text, Quotes::Separate).map(cells_in).sum()
}

/// `responses` as a list of objects, each with its item of `reasons`, if those are two lists of one length.
pub(crate) fn with_stop_reasons(responses: &[u8], reasons: &[u8]) -> Option<Vec<u8>> {
    let (reasons, responses) = (as_json(reasons)?, as_json(responses)?);
    let (reasons, responses) = (Node::parse(&reasons).ok()?, Node::parse(&responses).ok()?);
    // In a CSV, they may stand in an object such as `metadata`.
    let inside = reasons.members().find(|(key, _)| is_stop_key(key));
    let reasons = inside.map_or(reasons, |(_, list)| list);
    let sample = |(response, reason): (Node<'_>, Node<'_>)| {
        [b"{\"text\":", response.raw(), b",\"finish_reason\":", reason.raw(), b"}"].concat()
    };
    let samples: Vec<Vec<u8>> = responses.items().zip(reasons.items()).map(sample).collect();
    let are_texts = responses.items().chain(reasons.items()).all(|item| !item.raw().starts_with(b"{"));
    let is_one_each = samples.len() == reasons.items().count().max(responses.items().count());
    (are_texts && is_one_each && !samples.is_empty()).then(|| [b"[", &samples.join(&b',')[..], b"]"].concat())
}

fn response_in(object: Node<'_>, key: Option<&str>, spelling: Spelling) -> Result<Response, UnclearKeys> {
    let is_truncated = object.members().any(says_token_limit);
    if let Some(key) = key {
        let chosen = key.split('.').try_fold(object, Node::get);
        return Ok(Response { is_truncated, ..Response::of(chosen) });
    }
    if let Some(message) = message_in_choice(object) {
        return Ok(Response { text: message.text, notation: Notation::Text, is_truncated: message.is_truncated });
    }
    let rank = |&(key, value): &(&[u8], Node<'_>)| KeyRank::of(key, value, spelling);
    let best = object.members().filter_map(|member| rank(&member)).min();
    let members: Vec<_> = object.members().filter(|member| best.is_some() && rank(member) == best).collect();
    match members[..] {
        [] => Ok(Response { is_truncated, ..Response::of(None) }),
        [(_, value)] if best != Some(KeyRank::MayBeLabel) => Ok(Response { is_truncated, ..Response::of(Some(value)) }),
        _ => Err(UnclearKeys(members.iter().map(|(key, _)| String::from_utf8_lossy(key).into_owned()).collect())),
    }
}

/// How well a member of a sample is known to be its response, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum KeyRank {
    /// `response`, `raw_answer`.
    Prediction,
    /// `text`, `content`.
    Text,
    /// Any other name, with a grid.
    HasGrid,
    /// `answer` or `solution`, with a grid. It may be the model's, or the label, which would score 100%.
    MayBeLabel,
}

impl KeyRank {
    fn of(key: &[u8], value: Node<'_>, spelling: Spelling) -> Option<KeyRank> {
        let name = Name::of(key);
        if name.is_scored {
            return Some(KeyRank::Prediction);
        }
        if is_among(key, &["text", "content", "output", "generated_text", "output_text"]) {
            return Some(KeyRank::Text);
        }
        let is_prompt = name.possible_role() == Some(Role::Puzzle) && !is_among(key, &["board"]);
        if is_prompt || name.is_reasoning() || name.says_no_grids {
            return None;
        }
        search(Response::of(Some(value)).value(), spelling)?;
        Some(if name.is_label() { KeyRank::MayBeLabel } else { KeyRank::HasGrid })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_counts_once_however_its_number_is_written() {
        for row in ["[5, 3, 4]", "534", "[5.0, 3.0, 4.0]", "[5.00, 3.000e+00, 4.]"] {
            assert_eq!(count_filled_cells(row.as_bytes(), false), 3, "{row}");
        }
        assert_eq!(count_filled_cells(b"5.03.4", true), 4);
    }
}
