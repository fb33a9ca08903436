//! The flags that set [`Options`], one entry each. Help, the man page and completions come from here.
//! Python's `validate` reads its keywords through them too, so each needs a keyword in `_report.py`.

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction};

use super::values::{clue_range, count, delimiter, offset};
use crate::{Matching, Options, Role};

/// The group of the flags that compare records.
pub(super) const COMPARISON: &str = "comparison";

/// How the inputs are read, in a check and in a score.
pub(super) fn input() -> Vec<Flag> {
    vec![
        Flag::value("solution", "COL", |options, text| set(&mut options.solution, Some(text.into())))
            .help("The column or key with the solutions: a name, or a position from 1 such as 3 or '#3'"),
        Flag::value("puzzle", "COL", |options, text| set(&mut options.puzzle, Some(text.into())))
            .help("The column or key with the puzzles"),
        Flag::value("id", "COL", |options, text| set(&mut options.id, Some(text.into())))
            .help("The column or key that names each record [default: one named id]"),
        Flag::switch("puzzles-only", |options| options.only = Some(Role::Puzzle))
            .with(|arg| arg.short('p').conflicts_with("solutions-only"))
            .help("Check puzzles alone, and expect no solutions"),
        Flag::switch("solutions-only", |options| options.only = Some(Role::Solution))
            .help("Check solutions alone, and expect no puzzles"),
        Flag::value("delimiter", "CHAR", |options, text| set(&mut options.delimiter, Some(delimiter(text)?)))
            .help("The separator between columns: one character, `tab` or `space`"),
        Flag::value("join", "COL[=COL]", |options, text| set(&mut options.join, text.parse()?))
            .help("Pair two files by these columns, or by position with `none` [default: custom_id, else id]"),
        Flag::repeated("include", "GLOB", |options, text| push(&mut options.include, text.into())).help(
            "Read only the members of folders and archives, and matches of patterns, that GLOB matches (repeatable)",
        ),
        Flag::repeated("exclude", "GLOB", |options, text| push(&mut options.exclude, text.into()))
            .help("Leave out those that GLOB matches, by their path or their name alone (repeatable)"),
        Flag::repeated("offset", "[FILE=]N", |options, text| match offset(text)? {
            (None, number) => set(&mut options.offset, number),
            (Some(file), number) => push(&mut options.file_offsets, (file, number)),
        })
        .with(|arg| arg.allow_hyphen_values(true))
        .help("Each stored number is its digit plus N, and a blank is N; FILE=N is for one file (repeatable)"),
        Flag::value("box", "RxC", |options, text| set(&mut options.box_shape, Some(text.parse()?)))
            .help("The rows and columns of one box, such as 3x2 [default: from the grids' size]"),
        Flag::switch("extract", |options| options.extract = true)
            .help("Look for the grids among words, even where most stand alone"),
        Flag::switch("strict", |options| options.strict = true)
            .help("Exit 2 if any grid has no role, even a sound one or one in a comment"),
    ]
}

/// What is checked beside the rules.
pub(super) fn audit() -> Vec<Flag> {
    const MATCHINGS: [(&str, Matching); 2] = [("exact", Matching::Exact), ("equivalent", Matching::Equivalent)];
    const GRIDS: [(&str, Role); 2] = [("puzzle", Role::Puzzle), ("solution", Role::Solution)];
    let puzzles = vec![
        Flag::switch("unique", |options| options.unique = true).help("Prove that each puzzle has exactly one solution"),
        Flag::switch("minimal", |options| options.minimal = true)
            .help("Prove that too, and that no clue could be removed"),
        Flag::value("clues", "MIN..MAX", |options, text| set(&mut options.clues, Some(clue_range(text)?)))
            .help("Flag a puzzle with fewer or more clues, as in 22..30, 17.. or ..40"),
        Flag::value("rating", "MIN..MAX", |options, text| set(&mut options.rating, Some(text.parse()?)))
            .help("Flag a puzzle with a lower or higher rating, as in 2.5..4.9, 5.. or ..2.3"),
        Flag::repeated("verify", "COL=@PROPERTY", |options, text| push(&mut options.claims, text.parse()?))
            .help("Flag a record in which COL misstates a property, such as @level, @rating or @clues (repeatable)"),
        Flag::switch("stats", |options| options.stats = true).help("Count the puzzles that have each number of clues"),
        Flag::switch("rate", |options| options.rate = true)
            .help("Rate each puzzle, and count the ratings and levels too; implies --unique"),
    ];
    let comparison = vec![
        Flag::switch("duplicates", |options| options.duplicates = true)
            .with(|arg| arg.group(COMPARISON))
            .help("Flag a record that repeats an earlier one, across all inputs"),
        Flag::value("match", "HOW", |options, text| set(&mut options.matching, one_of(&MATCHINGS, text)?))
            .with(|arg| arg.value_parser(names(&MATCHINGS)).requires(COMPARISON))
            .help("What counts as the same: identical, or equal up to Sudoku's symmetries [default: exact]"),
        Flag::value("match-on", "GRID", |options, text| set(&mut options.match_on, Some(one_of(&GRIDS, text)?)))
            .with(|arg| arg.value_parser(names(&GRIDS)).requires(COMPARISON))
            .help("The grid to compare [default: the puzzle, if the first input has one]"),
    ];
    [puzzles, grouping(), comparison].concat()
}

/// How records are grouped, in a check and in a score.
pub(super) fn grouping() -> Vec<Flag> {
    vec![
        Flag::value("by", "COL", |options, text| set(&mut options.by, Some(text.into())))
            .help("Also give the figures for each value of this column, or of a property such as @level or @file"),
        Flag::value("bins", "N,N", |options, text| set(&mut options.bins, Some(text.parse()?)))
            .with(|arg| arg.allow_hyphen_values(true))
            .help("Gather the numbers of --by in ranges: 10,50 gives <10, 10-50 and 50+"),
        Flag::value("count-to", "N", |options, text| {
            set(&mut options.count_to, Some(count(text)?.try_into().unwrap_or(u32::MAX)))
        })
        .help("Where @solution_count stops counting, up to 1M [default: 1000]"),
    ]
}

/// How much of a check is reported.
pub(super) fn limits() -> Vec<Flag> {
    vec![
        Flag::value("max-findings", "N", |options, text| set(&mut options.max_findings, Some(count(text)?)))
            .help("List at most N findings; totals stay exact"),
        Flag::switch("fail-fast", |options| options.fail_fast = true).help("Stop at the first invalid record"),
    ]
}

/// A flag's value was refused. The message says what to give instead.
pub type BadValue = Box<dyn std::error::Error + Send + Sync>;

type Setter = fn(&mut Options, &str) -> Result<(), BadValue>;

#[derive(Clone, Copy)]
enum Effect {
    Switch(fn(&mut Options)),
    Value(Setter),
}

/// One flag: how it is written, and what it does to the options.
#[derive(Clone)]
pub struct Flag {
    pub(super) arg: Arg,
    effect: Effect,
}

impl Flag {
    /// Every flag that sets an option.
    pub fn all() -> Vec<Flag> {
        [input(), audit(), limits()].concat()
    }

    /// Its long name, with no dashes in front.
    pub fn name(&self) -> &str {
        self.arg.get_id().as_str()
    }

    /// Whether it takes no value.
    pub fn is_switch(&self) -> bool {
        matches!(self.effect, Effect::Switch(_))
    }

    /// Applies one use of the flag. A switch ignores `value`.
    ///
    /// # Errors
    ///
    /// If the flag does not take this value.
    pub fn apply(&self, options: &mut Options, value: &str) -> Result<(), BadValue> {
        match self.effect {
            Effect::Switch(turn_on) => turn_on(options),
            Effect::Value(set) => set(options, value)?,
        }
        Ok(())
    }

    fn switch(name: &'static str, turn_on: fn(&mut Options)) -> Flag {
        Flag { arg: Arg::new(name).long(name).action(ArgAction::SetTrue), effect: Effect::Switch(turn_on) }
    }

    fn value(name: &'static str, value_name: &'static str, set: Setter) -> Flag {
        // A value is tried while the command line is parsed, so that clap words its refusal.
        let try_value = move |text: &str| set(&mut Options::default(), text).map(|()| text.to_owned());
        let arg = Arg::new(name).long(name).value_name(value_name).value_parser(try_value);
        Flag { arg, effect: Effect::Value(set) }
    }

    fn repeated(name: &'static str, value_name: &'static str, add: Setter) -> Flag {
        Flag::value(name, value_name, add).with(|arg| arg.action(ArgAction::Append))
    }

    fn help(self, help: &'static str) -> Flag {
        self.with(|arg| arg.help(help))
    }

    fn with(self, change: impl FnOnce(Arg) -> Arg) -> Flag {
        Flag { arg: change(self.arg), ..self }
    }
}

fn set<T>(option: &mut T, value: T) -> Result<(), BadValue> {
    *option = value;
    Ok(())
}

fn push<T>(option: &mut Vec<T>, value: T) -> Result<(), BadValue> {
    option.push(value);
    Ok(())
}

fn names<T>(choices: &[(&'static str, T)]) -> PossibleValuesParser {
    PossibleValuesParser::new(choices.iter().map(|&(name, _)| name))
}

fn one_of<T: Copy>(choices: &[(&str, T)], text: &str) -> Result<T, BadValue> {
    if let Some(&(_, value)) = choices.iter().find(|(name, _)| *name == text) {
        return Ok(value);
    }
    let names: Vec<String> = choices.iter().map(|(name, _)| format!("{name:?}")).collect();
    Err(format!("give one of {}", names.join(", ")).into())
}
