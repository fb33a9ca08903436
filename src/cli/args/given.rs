//! Puts a list of [`Flag`]s among a command's arguments, and keeps those that were given.

use std::marker::PhantomData;

use clap::{ArgMatches, Args, Command, FromArgMatches};

use crate::cli::flags::{self, Flag};
use crate::{Error, ErrorCode, Options};

/// clap's derive flattens a type, and not a value. So each list of `flags.rs` has a type that stands for it.
pub trait FlagList {
    fn flags() -> Vec<Flag>;
}

pub struct InputFlags;
pub struct AuditFlags;
pub struct GroupingFlags;
pub struct LimitFlags;

impl FlagList for InputFlags {
    fn flags() -> Vec<Flag> {
        flags::input()
    }
}

impl FlagList for AuditFlags {
    fn flags() -> Vec<Flag> {
        flags::audit()
    }
}

impl FlagList for GroupingFlags {
    fn flags() -> Vec<Flag> {
        flags::grouping()
    }
}

impl FlagList for LimitFlags {
    fn flags() -> Vec<Flag> {
        flags::limits()
    }
}

/// Each use of one of the flags in `List`, with its value.
pub struct Given<List> {
    uses: Vec<(Flag, String)>,
    list: PhantomData<List>,
}

impl<List> Given<List> {
    pub fn apply(&self, options: &mut Options) -> Result<(), Error> {
        for (flag, value) in &self.uses {
            flag.apply(options, value).map_err(|cause| Error::new(ErrorCode::Usage, cause.to_string()))?;
        }
        Ok(())
    }

    pub fn values_of(&self, name: &str) -> impl Iterator<Item = &str> {
        self.uses.iter().filter(move |(flag, _)| flag.name() == name).map(|(_, value)| value.as_str())
    }
}

impl<List: FlagList> FromArgMatches for Given<List> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut uses = Vec::new();
        for flag in List::flags() {
            if !flag.is_switch() {
                let values = matches.get_many::<String>(flag.name()).into_iter().flatten();
                uses.extend(values.map(|value| (flag.clone(), value.clone())));
            } else if matches.get_flag(flag.name()) {
                uses.push((flag, String::new()));
            }
        }
        Ok(Given { uses, list: PhantomData })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Given::from_arg_matches(matches)?;
        Ok(())
    }
}

impl<List: FlagList> Args for Given<List> {
    fn augment_args(command: Command) -> Command {
        command.args(List::flags().into_iter().map(|flag| flag.arg))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Given::<List>::augment_args(command)
    }
}
