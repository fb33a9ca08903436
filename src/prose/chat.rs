//! Lists of chat messages, and of the blocks of one message, as the APIs and ShareGPT write them.

use std::borrow::Cow;

use crate::json::{Node, from_python};
use crate::text::is_among;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Speaker {
    User,
    Assistant,
    Other,
}

pub(crate) struct Message {
    pub speaker: Speaker,
    pub text: Vec<u8>,
    pub is_truncated: bool,
}

/// What a text is, as far as chats go.
pub(crate) enum Chat {
    Messages(Vec<Message>),
    /// The blocks of one message, `[{"type": "thinking", …}, {"type": "text", …}]`, as its text without the reasoning.
    Blocks(Vec<u8>),
    /// It starts as a chat does, but is not valid JSON. Read as prose, the user's grid could pass for the answer.
    Damaged,
    None,
}

/// The keys under which an API says why a model stopped.
const STOP_KEYS: [&str; 7] =
    ["finish_reason", "finish_reasons", "stop_reason", "stop_reasons", "done_reason", "finishReason", "stopReason"];

/// The keys that say who speaks, and those that say what.
const SPEAKER_KEYS: [&str; 2] = ["role", "from"];
const TEXT_KEYS: [&str; 3] = ["content", "value", "parts"];

/// The types of block that hold what a model says, and those that hold what it thinks.
const TEXT_BLOCKS: &[&str] = &["text", "output_text", "input_text"];
const REASONING_BLOCKS: &[&str] = &["thinking", "redacted_thinking", "reasoning", "reasoning_text", "summary_text"];

impl Chat {
    pub fn of(text: &[u8]) -> Chat {
        if !opens_list_of_objects(text) {
            return Chat::None;
        }
        let Some(json) = as_json(text) else {
            return if names_a_speaker(text) { Chat::Damaged } else { Chat::None };
        };
        let Ok(list) = Node::parse(&json) else { return Chat::Damaged };
        let items: Vec<Node<'_>> = list.items().collect();
        // The `choices` of an API's response. Several would be several answers.
        if let [choice] = items[..]
            && let Some(message) = message_in_choice(choice)
        {
            return Chat::Messages(vec![message]);
        }
        // A tool's call may stand among the messages, with no speaker.
        if items.iter().any(|&item| speaker(item).is_some()) {
            return Chat::Messages(items.into_iter().map(message).collect());
        }
        if items.iter().any(|&item| is_block(item)) { Chat::Blocks(text_of(list)) } else { Chat::None }
    }
}

/// A whole list or object as sound JSON, whether it is written so or as Python prints it.
pub(crate) fn as_json(text: &[u8]) -> Option<Cow<'_, [u8]>> {
    if !matches!(text.trim_ascii_start(), [b'[' | b'{', ..]) {
        return None;
    }
    if Node::parse(text).is_ok() { Some(Cow::Borrowed(text)) } else { from_python(text).map(Cow::Owned) }
}

/// Whether `text` is a JSON list of chat messages.
pub(crate) fn is_chat(text: &[u8]) -> bool {
    matches!(Chat::of(text), Chat::Messages(_))
}

/// Whether `text` is a chat whose last answer was cut off: `[{"message": …, "finish_reason": "length"}]`.
pub(crate) fn is_truncated_chat(text: &[u8]) -> bool {
    // A second parse is worth it only for a text that may have one of `STOP_KEYS`. All have `reason` or `Reason`.
    if !opens_list_of_objects(text) || memchr::memmem::find(text, b"eason").is_none() {
        return false;
    }
    let Chat::Messages(messages) = Chat::of(text) else { return false };
    messages.iter().rfind(|message| message.speaker == Speaker::Assistant).is_some_and(|last| last.is_truncated)
}

pub(crate) fn is_stop_key(key: &[u8]) -> bool {
    is_among(key, &STOP_KEYS)
}

/// Whether the reason that a model stopped is a limit on tokens.
pub(crate) fn is_token_limit(reason: &[u8]) -> bool {
    is_among(reason, &["length", "max_tokens", "max_output_tokens", "model_length", "model_context_window_exceeded"])
}

pub(crate) fn opens_list_of_objects(text: &[u8]) -> bool {
    text.trim_ascii_start().strip_prefix(b"[").is_some_and(|inside| inside.trim_ascii_start().starts_with(b"{"))
}

fn names_a_speaker(text: &[u8]) -> bool {
    let has = |written: String| memchr::memmem::find(text, written.as_bytes()).is_some();
    SPEAKER_KEYS.iter().any(|key| has(format!("\"{key}\":")) || has(format!("'{key}':")))
}

/// The message in `{"message": {…}, "finish_reason": …}`. Gemini's `candidates` have it under `content`.
pub(crate) fn message_in_choice(choice: Node<'_>) -> Option<Message> {
    let is_message = |inner: &Node<'_>| speaker(*inner).is_some();
    let inner = choice.get("message").filter(is_message).or_else(|| choice.get("content").filter(is_message))?;
    let mut message = message(inner);
    message.is_truncated |= choice.members().any(says_token_limit);
    Some(message)
}

/// `None` for an object that is no message, such as the record `{"from": "qqwing", "puzzle": …}`.
fn speaker(object: Node<'_>) -> Option<Speaker> {
    const SPEAKERS: [(&[&str], Speaker); 3] = [
        (&["user", "human"], Speaker::User),
        (&["assistant", "gpt", "model", "ai"], Speaker::Assistant),
        (&["system", "developer", "tool", "function"], Speaker::Other),
    ];
    let (_, name) = object.members().find(|(key, _)| SPEAKER_KEYS.iter().any(|known| known.as_bytes() == *key))?;
    let name = name.string()?;
    SPEAKERS.into_iter().find_map(|(names, speaker)| is_among(&name, names).then_some(speaker))
}

fn message(object: Node<'_>) -> Message {
    let members: Vec<(&[u8], Node<'_>)> = object.members().collect();
    let get = |key: &str| members.iter().rfind(|(known, _)| *known == key.as_bytes()).map(|&(_, value)| value);
    Message {
        speaker: speaker(object).unwrap_or(Speaker::Other),
        text: TEXT_KEYS.into_iter().find_map(get).map(text_of).unwrap_or_default(),
        is_truncated: members.into_iter().any(says_token_limit),
    }
}

fn has_type(block: Node<'_>, types: &[&str]) -> bool {
    block.get("type").and_then(Node::string).is_some_and(|name| is_among(&name, types))
}

/// Gemini and Bedrock give their blocks no type, and mark the reasoning with a key.
fn is_reasoning_block(block: Node<'_>) -> bool {
    has_type(block, REASONING_BLOCKS)
        || block.get("thought").is_some_and(|flag| flag.raw() == b"true")
        || block.get("reasoningContent").is_some()
}

fn is_block(item: Node<'_>) -> bool {
    has_type(item, TEXT_BLOCKS) || is_reasoning_block(item)
}

/// A message's content is a string, or a list of blocks of which some may be pictures or reasoning.
fn text_of(content: Node<'_>) -> Vec<u8> {
    if let Some(text) = content.string() {
        return text;
    }
    let said = content.items().filter(|&block| !is_reasoning_block(block));
    said.filter_map(|block| block.get("text").unwrap_or(block).string()).collect::<Vec<_>>().join(&b'\n')
}

/// Whether a member of an object is like `"finish_reason": "length"`.
pub(crate) fn says_token_limit((key, value): (&[u8], Node<'_>)) -> bool {
    if !is_stop_key(key) {
        return false;
    }
    // Some servers write `"finish_reason": {"type": "length"}`.
    value.get("type").unwrap_or(value).string().is_some_and(|reason| is_token_limit(&reason))
}

/// Whether `text` is an object that names a limit on tokens, as pandas writes one into a field of a CSV:
/// `{'finish_reason': 'length'}` under `metadata`, `{'type': 'length'}` under `finish_reason`, or
/// `{'reason': …}` under `incomplete_details`.
pub(crate) fn is_object_with_token_limit(text: &[u8]) -> bool {
    if !text.starts_with(b"{") {
        return false;
    }
    let Some(json) = as_json(text) else { return false };
    let Ok(object) = Node::parse(&json) else { return false };
    let own_reason = object.get("type").or(object.get("reason")).and_then(Node::string);
    object.members().any(says_token_limit) || own_reason.is_some_and(|reason| is_token_limit(&reason))
}
