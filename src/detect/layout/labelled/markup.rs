//! Tells XML from text that merely starts with a tag, and a whole document from one that was cut short.

use crate::text::is_among;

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

/// The element around all of a document's grids.
#[derive(Clone)]
pub struct Root(Vec<u8>);

impl Root {
    /// `start` is a document up to one of its grids. `None` unless its first element is still open there.
    pub fn of(start: &[u8]) -> Option<Root> {
        /// HTML lets these go without a closing tag.
        const OPEN_ENDED: &[&str] = &["html", "body", "p", "li", "tr", "td", "img", "br", "hr", "meta", "link"];
        let tag = after_prolog(start)?.strip_prefix(b"<")?;
        let name = tag.split(|byte| byte.is_ascii_whitespace() || b"/>".contains(byte)).next()?;
        // With no `>` yet, the grid is one of the tag's own attributes.
        let is_empty = tag[..memchr::memchr(b'>', tag)?].ends_with(b"/");
        let root = Root(name.to_vec());
        if name.is_empty() || is_empty || is_among(name, OPEN_ENDED) || root.closes_in(tag) { None } else { Some(root) }
    }

    pub fn name(&self) -> &[u8] {
        &self.0
    }

    pub fn closes_in(&self, text: &[u8]) -> bool {
        memchr::memmem::find_iter(text, b"</").any(|at| {
            let after_name = text[at + 2..].strip_prefix(self.name());
            after_name.is_some_and(|rest| rest.trim_ascii_start().starts_with(b">"))
        })
    }
}

/// `text` without the declarations and comments that start it.
fn after_prolog(mut text: &[u8]) -> Option<&[u8]> {
    loop {
        text = text.trim_ascii_start();
        let end: &[u8] = match text {
            [b'<', b'!', b'-', b'-', ..] => b"-->",
            [b'<', b'?' | b'!', ..] => b">",
            _ => return Some(text),
        };
        text = &text[memchr::memmem::find(text, end)? + end.len()..];
    }
}
