//! Lists of chat messages, as OpenAI's format and ShareGPT's write them.

use crate::json::{Node, unescape};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Speaker {
    User,
    Assistant,
    Other,
}

pub(crate) struct Message {
    pub speaker: Speaker,
    pub text: Vec<u8>,
    is_truncated: bool,
}

/// What a text is, as far as chats go.
pub(crate) enum Chat {
    Messages(Vec<Message>),
    /// It starts as a chat does, but is not valid JSON. Read as prose, the user's grid could pass for the answer.
    Damaged,
    None,
}

/// The keys under which an API says why a model stopped.
const STOP_KEYS: [&str; 5] = ["finish_reason", "stop_reason", "done_reason", "finishReason", "stopReason"];

/// The keys that say who speaks, and those that say what.
const SPEAKER_KEYS: [&str; 2] = ["role", "from"];
const TEXT_KEYS: [&str; 2] = ["content", "value"];

impl Chat {
    pub fn of(text: &[u8]) -> Chat {
        if !opens_list_of_objects(text) {
            return Chat::None;
        }
        let list = match Node::parse(text) {
            Ok(list) => list,
            Err(_) if names_a_speaker(text) => return Chat::Damaged,
            Err(_) => return Chat::None,
        };
        let items: Vec<Node<'_>> = list.items().collect();
        let messages = match items[..] {
            // The `choices` of an API's response. Several would be several answers.
            [choice] if choice.get("message").is_some() => message_in_choice(choice).map(|message| vec![message]),
            _ => items.into_iter().map(message).collect(),
        };
        messages.map_or(Chat::None, Chat::Messages)
    }
}

/// Whether `text` is a JSON list of chat messages.
pub(crate) fn is_chat(text: &[u8]) -> bool {
    matches!(Chat::of(text), Chat::Messages(_))
}

/// Whether `text` is a chat whose last answer was cut off: `[{"message": …, "finish_reason": "length"}]`.
pub(crate) fn is_truncated_chat(text: &[u8]) -> bool {
    // A second parse is worth it only for a text that has one of the keys.
    if !opens_list_of_objects(text) || memchr::memmem::find(text, b"eason\"").is_none() {
        return false;
    }
    let Chat::Messages(messages) = Chat::of(text) else { return false };
    messages.iter().rfind(|message| message.speaker == Speaker::Assistant).is_some_and(|last| last.is_truncated)
}

/// The responses in a JSON list that has one for each sample: strings, `{"text": …}` or the `choices` of an API.
/// `None` for any other text, such as a chat.
pub(crate) fn responses_in_list(text: &[u8]) -> Option<Vec<Vec<u8>>> {
    if !text.starts_with(b"[") || is_chat(text) {
        return None;
    }
    // A list that is not valid JSON is left to be read as one response.
    let list = Node::parse(text).ok()?;
    let responses: Vec<Vec<u8>> = list.items().map(response).collect::<Option<_>>()?;
    if responses.is_empty() { None } else { Some(responses) }
}

fn response(item: Node<'_>) -> Option<Vec<u8>> {
    if let Some(text) = item.string() {
        return Some(text);
    }
    // `{"type": "thinking", …}` and `{"type": "text", …}` are the parts of one response.
    if !item.raw().starts_with(b"{") || item.get("type").is_some() {
        return None;
    }
    if item.get("message").is_some() {
        return Some([b"[", item.raw(), b"]"].concat());
    }
    Some(unescape(item.raw(), &mut Vec::new()).to_vec())
}

pub(crate) fn is_stop_key(key: &str) -> bool {
    STOP_KEYS.iter().any(|known| known.eq_ignore_ascii_case(key))
}

/// Whether the reason that a model stopped is a limit on tokens.
pub(crate) fn is_token_limit(reason: &[u8]) -> bool {
    ["length", "max_tokens", "model_length"].iter().any(|it| it.as_bytes().eq_ignore_ascii_case(reason.trim_ascii()))
}

fn opens_list_of_objects(text: &[u8]) -> bool {
    text.trim_ascii_start().strip_prefix(b"[").is_some_and(|inside| inside.trim_ascii_start().starts_with(b"{"))
}

fn names_a_speaker(text: &[u8]) -> bool {
    SPEAKER_KEYS.iter().any(|key| memchr::memmem::find(text, format!("\"{key}\":").as_bytes()).is_some())
}

fn message_in_choice(choice: Node<'_>) -> Option<Message> {
    let mut message = message(choice.get("message")?)?;
    message.is_truncated |= choice.members().any(says_token_limit);
    Some(message)
}

/// `None` if the object names no speaker.
fn message(object: Node<'_>) -> Option<Message> {
    let members: Vec<(&[u8], Node<'_>)> = object.members().collect();
    let get = |key: &str| members.iter().rfind(|(known, _)| *known == key.as_bytes()).map(|&(_, value)| value);
    let speaker = match &SPEAKER_KEYS.into_iter().find_map(get)?.string()?[..] {
        b"user" | b"human" => Speaker::User,
        b"assistant" | b"gpt" | b"model" => Speaker::Assistant,
        _ => Speaker::Other,
    };
    let text = TEXT_KEYS.into_iter().find_map(get).map(text_of).unwrap_or_default();
    Some(Message { speaker, text, is_truncated: members.into_iter().any(says_token_limit) })
}

/// A message's content is a string, or a list of parts of which some may be pictures.
fn text_of(content: Node<'_>) -> Vec<u8> {
    if let Some(text) = content.string() {
        return text;
    }
    content.items().filter_map(|part| part.get("text")?.string()).collect::<Vec<_>>().join(&b'\n')
}

fn says_token_limit((key, value): (&[u8], Node<'_>)) -> bool {
    STOP_KEYS.iter().any(|known| known.as_bytes() == key)
        && value.string().is_some_and(|reason| is_token_limit(&reason))
}
