//! Lists of chat messages, as OpenAI's format and ShareGPT's write them.

use serde_json::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Speaker {
    User,
    Assistant,
    Other,
}

/// Whether `text` is a JSON list of chat messages.
pub(crate) fn is_chat(text: &[u8]) -> bool {
    messages(text).is_some()
}

pub fn messages(text: &[u8]) -> Option<Vec<(Speaker, String)>> {
    text.trim_ascii_start().strip_prefix(b"[")?.trim_ascii_start().starts_with(b"{").then_some(())?;
    let list: Vec<Value> = serde_json::from_str(&String::from_utf8_lossy(text)).ok()?;
    match &list[..] {
        // The `choices` of an API's response. Several would be several answers.
        [choice] if choice.get("message").is_some() => Some(vec![message(&choice["message"])?]),
        _ => list.iter().map(message).collect(),
    }
}

fn message(message: &Value) -> Option<(Speaker, String)> {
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
    Some((speaker, text))
}
