//! Why a text is not JSON.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SyntaxError {
    /// The text ends inside the value.
    Unfinished,
    /// What should have stood there.
    Expected(&'static str),
    /// The position of the bracket that is one too many.
    TooDeep(usize),
}
