//! The structure of text that models write: runs of cells, tags that hide reasoning, and chat messages.

mod capitals;
mod chat;
mod labels;
mod lines;
mod marks;
mod plain_row;
mod restated;
mod run;
mod scanner;
mod tags;

pub(crate) use capitals::with_capital_symbols;
pub(crate) use chat::{
    Chat, Message, Speaker, as_json, is_chat, is_object_with_token_limit, is_stop_key, is_token_limit,
    is_truncated_chat, message_in_choice, opens_list_of_objects, says_token_limit,
};
pub(crate) use restated::is_check_of;
pub(crate) use run::Run;
pub(crate) use scanner::{for_each_run, scan_runs};
pub(crate) use tags::{
    AnswerTag, parts_and_tag, parts_outside_reasoning, parts_that_count, without_leading_reasoning,
    without_leading_reasoning_in_json,
};
