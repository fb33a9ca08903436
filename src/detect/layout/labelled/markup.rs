//! Tells XML from text that merely starts with a tag.

/// Enough for the first two tags.
const START: usize = 512;

/// What language models put round their own text, as in `<think><step>…`.
pub const MODEL_TAGS: [&str; 6] = ["answer", "reasoning", "response", "think", "thinking", "thought"];

pub fn is_xml(head: &[u8]) -> bool {
    let head = String::from_utf8_lossy(&head[..head.len().min(START)]).to_ascii_lowercase();
    let head = head.trim_start();
    if ["<?xml", "<!doctype", "<!--"].iter().any(|start| head.starts_with(start)) {
        return true;
    }
    let Some((attributes, rest)) = opening_tag(head) else { return false };
    let rest = rest.trim_start();
    let is_nested = rest.starts_with("<!") || opening_tag(rest).is_some();
    // A table's header such as `<puzzle> <solution>` has no closing tag and no attribute.
    let has_markup = ["</", "/>", "=\"", "='"].iter().any(|mark| head.contains(mark));
    (attributes.contains('=') || is_nested) && has_markup
}

/// The attributes of the tag that starts `text`, and what follows the tag.
/// `None` if there is no tag, or if it is one of [`MODEL_TAGS`].
fn opening_tag(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix('<')?;
    if !text.starts_with(|c: char| c.is_alphabetic() || c == '_') {
        return None;
    }
    let (tag, rest) = text.split_once('>').unwrap_or((text, ""));
    let (name, attributes) = tag.split_once(char::is_whitespace).unwrap_or((tag, ""));
    (!MODEL_TAGS.contains(&name)).then_some((attributes, rest))
}
