//! The tags in a response that hide its reasoning and mark its answer.

use std::ops::Range;

use smallvec::SmallVec;

use crate::json::escapes_printable_ascii;

/// The ways in which models set their reasoning apart.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Think,
    Thinking,
    Reasoning,
    /// `[THINK]`.
    Bracketed,
    /// `<|channel|>analysis<|message|>…<|end|>`.
    Analysis,
}

#[derive(Clone, Copy)]
enum Tag {
    Reasoning(Style),
    EndOfReasoning(Style),
    /// Ends an analysis. Other models end their whole reply with it, so alone it hides nothing.
    EndOfMessage,
    Answer,
    EndOfAnswer,
}

const THINK: &[u8] = b"<think>";
const END_OF_THINK: &[u8] = b"</think>";
const ANALYSIS: &[u8] = b"analysis";

const TAGS: [(&[u8], Tag); 13] = [
    (THINK, Tag::Reasoning(Style::Think)),
    (END_OF_THINK, Tag::EndOfReasoning(Style::Think)),
    (b"<answer>", Tag::Answer),
    (b"</answer>", Tag::EndOfAnswer),
    (b"<thinking>", Tag::Reasoning(Style::Thinking)),
    (b"</thinking>", Tag::EndOfReasoning(Style::Thinking)),
    (b"<reasoning>", Tag::Reasoning(Style::Reasoning)),
    (b"</reasoning>", Tag::EndOfReasoning(Style::Reasoning)),
    (b"[think]", Tag::Reasoning(Style::Bracketed)),
    (b"[/think]", Tag::EndOfReasoning(Style::Bracketed)),
    (b"<|channel|>analysis", Tag::Reasoning(Style::Analysis)),
    (b"<|channel|>final", Tag::EndOfReasoning(Style::Analysis)),
    (b"<|end|>", Tag::EndOfMessage),
];

/// How the last `<answer>` tag of a text stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AnswerTag {
    Absent,
    Open,
    Closed,
}

/// The text outside reasoning, and inside the last `<answer>` if there is one.
pub fn parts_that_count(text: &[u8]) -> Vec<Range<usize>> {
    parts_and_tag(text).0
}

/// [`parts_that_count`], and whether they are inside an `<answer>`.
pub fn parts_and_tag(text: &[u8]) -> (Vec<Range<usize>>, AnswerTag) {
    visible_parts(text, Extent::LastAnswer)
}

/// All of the text outside reasoning, whether it is inside an `<answer>` or not.
pub fn parts_outside_reasoning(text: &[u8]) -> Vec<Range<usize>> {
    visible_parts(text, Extent::WholeText).0
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    WholeText,
    LastAnswer,
}

fn visible_parts(text: &[u8], extent: Extent) -> (Vec<Range<usize>>, AnswerTag) {
    let mut parts = Vec::new();
    let mut answer = AnswerTag::Absent;
    // Where the current part starts.
    let mut start = untagged_analysis_length(text);
    // The reasoning that has not ended yet, outermost first.
    let mut open: SmallVec<[Style; 8]> = SmallVec::new();
    for at in memchr::memchr2_iter(b'<', b'[', text) {
        if at < start {
            continue;
        }
        let Some((tag, length)) = tag_starting(&text[at..]) else { continue };
        let (end, is_hidden) = (at + length, !open.is_empty());
        match tag {
            Tag::Reasoning(style) => {
                if !is_hidden && answer != AnswerTag::Closed {
                    parts.push(start..at);
                }
                if !open.contains(&style) {
                    open.push(style);
                }
            }
            Tag::EndOfReasoning(style) => {
                if let Some(depth) = open.iter().position(|&other| other == style) {
                    open.truncate(depth);
                } else if !is_hidden || style == Style::Think {
                    // A chat template may have opened the reasoning, so an end with no start hides all before it.
                    // `</think>` does so even inside another tag: `I must use <reasoning> tags.</think>`.
                    open.clear();
                    parts.clear();
                    answer = AnswerTag::Absent;
                }
                start = end;
            }
            Tag::EndOfMessage if open.first() == Some(&Style::Analysis) => {
                open.clear();
                start = end;
            }
            Tag::Answer if !is_hidden && extent == Extent::LastAnswer => {
                parts.clear();
                (start, answer) = (end, AnswerTag::Open);
            }
            Tag::EndOfAnswer if !is_hidden && answer == AnswerTag::Open => {
                parts.push(start..at);
                answer = AnswerTag::Closed;
            }
            Tag::EndOfMessage | Tag::Answer | Tag::EndOfAnswer => {}
        }
    }
    if open.is_empty() && answer != AnswerTag::Closed {
        parts.push(start..text.len());
    }
    (parts, answer)
}

#[inline]
fn tag_starting(text: &[u8]) -> Option<(Tag, usize)> {
    // Most brackets open a list of cells.
    if text.get(1).is_none_or(|next| !next.is_ascii_alphabetic() && !b"/|".contains(next)) {
        return None;
    }
    let (name, tag) = TAGS.iter().find(|(name, _)| starts_with_tag(text, name))?;
    Some((*tag, name.len()))
}

#[inline]
fn starts_with_tag(text: &[u8], tag: &[u8]) -> bool {
    text.get(..tag.len()).is_some_and(|start| start.eq_ignore_ascii_case(tag))
}

/// Decoding without special tokens leaves only the channels' names: `analysisTry 5.assistantfinalIt is…`.
fn untagged_analysis_length(text: &[u8]) -> usize {
    const FINAL: &[u8] = b"assistantfinal";
    let Some(analysis) = text.strip_prefix(ANALYSIS) else { return 0 };
    match memchr::memmem::find(text, FINAL) {
        Some(at) => at + FINAL.len(),
        None if analysis.first().is_some_and(u8::is_ascii_uppercase) => text.len(),
        None => 0,
    }
}

/// A shorter text with the same answer, which spares keeping pages of reasoning. `<think>…</think>It is…`
/// keeps its `</think>`, so that the rest is not taken for a bare grid.
#[inline]
pub(crate) fn without_leading_reasoning(text: &[u8]) -> &[u8] {
    after_reasoning(text, &[END_OF_THINK]).unwrap_or(text)
}

/// The same for the `inside` of a JSON string, which spares undoing the escapes of those pages too.
#[inline]
pub(crate) fn without_leading_reasoning_in_json(inside: &[u8]) -> &[u8] {
    // pandas escapes every slash.
    let Some(rest) = after_reasoning(inside, &[END_OF_THINK, br"<\/think>"]) else { return inside };
    let never_ends = rest == THINK;
    let skipped = if never_ends { inside } else { &inside[..inside.len() - rest.len()] };
    // An earlier tag could be written as `\u003c/think\u003e`.
    if escapes_printable_ascii(skipped) { inside } else { rest }
}

/// `text` from the end tag of its leading reasoning on, or just `<think>` if that never ends. `None` if it does not
/// start with reasoning. `ends` are the ways to write `</think>`.
#[inline]
fn after_reasoning<'a>(text: &'a [u8], ends: &[&[u8]]) -> Option<&'a [u8]> {
    let is_end = |rest: &[u8]| ends.iter().any(|end| starts_with_tag(rest, end));
    let rests = || memchr::memchr_iter(b'<', text).map(|at| &text[at..]);
    if text.starts_with(THINK) {
        return Some(rests().find(|rest| is_end(rest)).unwrap_or(THINK));
    }
    // In `Okay, row 1 needs…</think>`, the chat template has opened the reasoning.
    if !text.first()?.is_ascii_alphabetic() || text.starts_with(ANALYSIS) {
        return None;
    }
    rests().take_while(|rest| !starts_with_tag(rest, THINK)).find(|rest| is_end(rest))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json::unescape;

    fn what_counts(text: &[u8]) -> (Vec<&[u8]>, bool) {
        let (parts, tag) = parts_and_tag(text);
        let parts = parts.into_iter().map(|part| &text[part]).filter(|part| !part.is_empty());
        (parts.collect(), tag == AnswerTag::Closed)
    }

    #[test]
    fn the_text_that_counts_is_the_same_without_its_leading_reasoning() {
        let others = ["<think>", "</think>", "</THINK>", "analysis", "assistantfinal", "So \"1\" < 2\n", "é\\", "7"];
        let tags = TAGS.map(|(name, _)| str::from_utf8(name).unwrap());
        let (mut random, mut shortened) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..20_000 {
            let mut piece = |_| *if random.bool() { random.choice(&others) } else { random.choice(&tags) }.unwrap();
            let text: String = (0..7).map(&mut piece).collect();
            let mut inside = String::new();
            for character in text.chars() {
                match character {
                    _ if character == 'é' || random.usize(..60) == 0 => {
                        inside += &format!("\\u{:04x}", character as u32)
                    }
                    '/' if random.bool() => inside += "\\/",
                    '\n' | '"' | '\\' => inside.extend(character.escape_default()),
                    _ => inside.push(character),
                }
            }
            let (rest, expected) = (without_leading_reasoning_in_json(inside.as_bytes()), what_counts(text.as_bytes()));
            assert_eq!(what_counts(without_leading_reasoning(text.as_bytes())), expected, "{text}");
            assert_eq!(what_counts(unescape(rest, &mut Vec::new())), expected, "{inside}");
            shortened += usize::from(rest.len() < inside.len());
        }
        assert!(shortened > 1000, "{shortened}");
    }
}
