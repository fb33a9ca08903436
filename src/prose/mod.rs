//! The structure of text that models write: runs of cells, tags that hide reasoning, and chat messages.

mod chat;
mod labels;
mod marks;
mod pieces;
mod restated;
mod runs;
mod tags;

pub(crate) use chat::{
    Chat, Message, Speaker, as_json, is_chat, is_stop_key, is_token_limit, is_truncated_chat, message_in_choice,
    says_token_limit,
};
pub(crate) use runs::{Run, for_each_run};
pub(crate) use tags::{AnswerTag, parts_and_tag, parts_outside_reasoning, parts_that_count, without_leading_reasoning};
