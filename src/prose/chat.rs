//! Lists of chat messages, as OpenAI's format and ShareGPT's write them.

use serde_json::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Speaker {
    User,
    Assistant,
    Other,
}

pub struct Message {
    pub speaker: Speaker,
    pub text: String,
    is_truncated: bool,
}

/// The keys under which an API says why a model stopped.
const STOP_KEYS: [&str; 5] = ["finish_reason", "stop_reason", "done_reason", "finishReason", "stopReason"];

pub(crate) fn is_stop_key(key: &str) -> bool {
    STOP_KEYS.iter().any(|known| known.eq_ignore_ascii_case(key))
}

/// Whether the reason that a model stopped is a limit on tokens.
pub(crate) fn is_token_limit(reason: &[u8]) -> bool {
    ["length", "max_tokens", "model_length"].iter().any(|it| it.as_bytes().eq_ignore_ascii_case(reason.trim_ascii()))
}

/// Whether `text` is a chat whose last answer was cut off: `[{"message": …, "finish_reason": "length"}]`.
pub(crate) fn is_truncated_chat(text: &[u8]) -> bool {
    // A second parse is worth it only for a text that has one of the keys.
    if !opens_list_of_objects(text) || memchr::memmem::find(text, b"eason\"").is_none() {
        return false;
    }
    let messages = messages(text).unwrap_or_default();
    messages.iter().rfind(|message| message.speaker == Speaker::Assistant).is_some_and(|last| last.is_truncated)
}

/// Whether `text` is a JSON list of chat messages.
pub(crate) fn is_chat(text: &[u8]) -> bool {
    messages(text).is_some()
}

pub fn messages(text: &[u8]) -> Option<Vec<Message>> {
    if !opens_list_of_objects(text) {
        return None;
    }
    let list: Vec<Value> = serde_json::from_str(&String::from_utf8_lossy(text)).ok()?;
    match &list[..] {
        // The `choices` of an API's response. Several would be several answers.
        [choice] if choice.get("message").is_some() => {
            let mut message = message(&choice["message"])?;
            message.is_truncated |= has_token_limit(choice);
            Some(vec![message])
        }
        _ => list.iter().map(message).collect(),
    }
}

fn opens_list_of_objects(text: &[u8]) -> bool {
    text.trim_ascii_start().strip_prefix(b"[").is_some_and(|inside| inside.trim_ascii_start().starts_with(b"{"))
}

fn message(message: &Value) -> Option<Message> {
    let speaker = match message.get("role").or(message.get("from"))?.as_str()? {
        "user" | "human" => Speaker::User,
        "assistant" | "gpt" | "model" => Speaker::Assistant,
        _ => Speaker::Other,
    };
    let text = match message.get("content").or(message.get("value")) {
        Some(Value::String(text)) => text.clone(),
        // Parts, of which some may be pictures.
        Some(Value::Array(parts)) => {
            parts.iter().filter_map(|part| part["text"].as_str()).collect::<Vec<_>>().join("\n")
        }
        _ => String::new(),
    };
    Some(Message { speaker, text, is_truncated: has_token_limit(message) })
}

fn has_token_limit(object: &Value) -> bool {
    STOP_KEYS.iter().filter_map(|key| object.get(key)?.as_str()).any(|reason| is_token_limit(reason.as_bytes()))
}
