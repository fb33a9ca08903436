//! Walks a value that is known to be sound.

use super::error::SyntaxError;
use super::framing::{items, members};
use super::grammar::Json;
use super::strings::unescape;

/// A sound JSON value, as its text.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a>(&'a [u8]);

impl<'a> Node<'a> {
    /// `text` must be one value, with nothing but spaces around it.
    pub fn parse(text: &'a [u8]) -> Result<Node<'a>, SyntaxError> {
        let text = text.trim_ascii();
        let end = Json::on_many_lines(text).value_end(0, 0)?;
        if end < text.len() {
            return Err(SyntaxError::Expected("nothing after the value"));
        }
        Ok(Node(text))
    }

    /// The value as it is written.
    pub fn raw(self) -> &'a [u8] {
        self.0
    }

    /// The text of a string, with its escapes undone.
    pub fn string(self) -> Option<Vec<u8>> {
        let [b'"', inside @ .., b'"'] = self.0 else { return None };
        Some(unescape(inside, &mut Vec::new()).to_vec())
    }

    /// The items of a list. Any other value has none.
    pub fn items(self) -> impl Iterator<Item = Node<'a>> {
        items(self.0.strip_prefix(b"[").unwrap_or_default()).map(|(_, item)| Node(item))
    }

    /// The keys of an object as they are written, each with its value. Any other value has none.
    pub fn members(self) -> impl Iterator<Item = (&'a [u8], Node<'a>)> {
        members(self.0).map(|(key, value)| (key, Node(value)))
    }

    /// The value of an object's `key`. If the key comes twice, the last counts.
    pub fn get(self, key: &str) -> Option<Node<'a>> {
        self.members().filter(|(known, _)| *known == key.as_bytes()).last().map(|(_, value)| value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_walked_whatever_python_wrote_into_it() {
        let node = Node::parse(br#" [{"a": NaN, "b": "x,\ud83d]\n"}, [], 7] "#).unwrap();
        let items: Vec<Node<'_>> = node.items().collect();
        assert_eq!([items[1].raw(), items[2].raw()], [&b"[]"[..], b"7"]);
        assert_eq!(items[0].get("b").and_then(Node::string), Some("x,\u{FFFD}]\n".into()));
        assert!(items[0].get("c").is_none() && items[1].items().next().is_none());
        assert_eq!(Node::parse(b"[1] 2").err(), Some(SyntaxError::Expected("nothing after the value")));
    }
}
