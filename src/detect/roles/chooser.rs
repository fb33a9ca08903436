//! What the rules work on: the columns, and the roles that are given so far. A column is known by its index.

use crate::detect::columns::Profile;
use crate::detect::{Purpose, Refusal, Request, Sample};
use crate::grid::{BySlot, Role, Slot};

/// Why a column has its role.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    /// The user chose it: `--solution guess`.
    Chosen,
    /// It has one of the role's names: `quizzes`, `answer`, `response`.
    Name,
    /// Its name only suggests the role, and nothing better claims it: `inputs`, `prompt`, `labels`.
    LikelyName,
    /// It has a role's name, and stands above the records of a JSON document.
    Shared,
    /// It has chat messages.
    Chat,
    /// It is the only column of grids.
    Lone,
    /// Of the columns whose names say nothing, it has the blanks, or the most of them.
    Blanks,
    /// It is the only column of grids that the other roles leave.
    Remaining,
    /// Its words hold finished grids.
    AnswerAmongWords,
}

impl Rule {
    /// The reason in words, if a reader could not tell it from the column's name.
    pub fn reason(self) -> Option<&'static str> {
        match self {
            Rule::Chosen | Rule::Name | Rule::LikelyName | Rule::Chat | Rule::Lone => None,
            Rule::Shared => Some("it stands above the records"),
            Rule::Blanks => Some("it has the blanks"),
            Rule::Remaining => Some("it is the one that is left"),
            Rule::AnswerAmongWords => Some("it has finished grids"),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Given {
    pub column: usize,
    pub rule: Rule,
}

#[derive(Default)]
pub(crate) struct Roles {
    pub given: BySlot<Option<Given>>,
    pub id: Option<usize>,
    /// The options' value columns, as far as this input has them.
    pub value_columns: Vec<Option<usize>>,
    /// The column by which the records can be paired with another input's.
    pub join: Option<usize>,
    /// The column that has the kind of grid which the user asked to leave out.
    pub left_out: Option<usize>,
    /// A column with no name is checked as solutions, although all its grids have blanks.
    pub look_like_puzzles: bool,
    /// The labels of a score have no label's name, so each must solve its puzzle.
    pub is_label_guessed: bool,
}

impl Roles {
    pub fn column(&self, slot: impl Into<Slot>) -> Option<usize> {
        self.given[slot].map(|given| given.column)
    }

    pub fn has_role(&self, column: usize) -> bool {
        Slot::ALL.into_iter().any(|slot| self.column(slot) == Some(column))
    }
}

/// Whether a column that the user chose by its position is taken.
#[derive(Clone, Copy, PartialEq)]
pub enum Positions {
    Follow,
    Ignore,
}

pub struct Chooser<'a> {
    pub sample: &'a Sample,
    pub columns: &'a [Profile],
    pub request: Request<'a>,
    pub positions: Positions,
    pub roles: Roles,
}

impl Chooser<'_> {
    pub fn is_score(&self) -> bool {
        self.request.purpose == Purpose::Score
    }

    pub fn has(&self, slot: impl Into<Slot>) -> bool {
        self.roles.given[slot].is_some()
    }

    /// Whether the run still needs a column for `role` from this input.
    pub fn is_unfilled(&self, role: Role) -> bool {
        !self.has(role) && self.request.wants(role)
    }

    pub fn give(&mut self, slot: impl Into<Slot>, column: usize, rule: Rule) {
        self.roles.given[slot] = Some(Given { column, rule });
    }

    /// Gives an empty `slot` to the only one of `candidates`. Several are a doubt.
    pub fn give_to_one_of(&mut self, slot: Slot, candidates: &[usize], rule: Rule) -> Result<(), Refusal> {
        if self.has(slot) {
            return Ok(());
        }
        match *candidates {
            [] => {}
            [column] => self.give(slot, column, rule),
            _ => return Err(self.undecided(slot, candidates)),
        }
        Ok(())
    }

    pub fn undecided(&self, slot: Slot, candidates: &[usize]) -> Refusal {
        let other = slot.role().other();
        let also = match slot {
            Slot::Prediction => None,
            _ if self.is_unfilled(other) => Some(other.into()),
            _ if self.is_score() && !self.has(Slot::Prediction) => Some(Slot::Prediction),
            _ => None,
        };
        Refusal::Undecided { slot, columns: self.quoted_names(candidates), also }
    }

    /// All columns for which `suits` is true.
    pub fn all(&self, suits: impl Fn(&Profile) -> bool) -> Vec<usize> {
        (0..self.columns.len()).filter(|&column| suits(&self.columns[column])).collect()
    }

    /// Those of them that can still take a role.
    pub fn free(&self, suits: impl Fn(&Profile) -> bool) -> Vec<usize> {
        let mut columns = self.all(suits);
        columns.retain(|&column| self.is_free(column));
        columns
    }

    /// A column that gives the puzzle can give the answer too if it has chat messages, or if the user chose it and
    /// its words are like `Puzzle: 0043… Solution: 8643…`.
    pub fn is_free(&self, column: usize) -> bool {
        if [Slot::Solution, Slot::Prediction].into_iter().any(|slot| self.roles.column(slot) == Some(column)) {
            return false;
        }
        let profile = &self.columns[column];
        if self.roles.column(Slot::Puzzle) != Some(column) || profile.chats > 0 {
            return true;
        }
        let is_chosen = self.request.choice(Slot::Puzzle).is_some();
        let has_answers = profile.is_prose() && profile.is_half_or_more(profile.finished_answers);
        is_chosen && has_answers && self.all(|other| other.with_grid > 0).iter().all(|&other| other == column)
    }

    /// `puzzle` comes before `metadata.puzzle`.
    pub fn outermost(&self, mut columns: Vec<usize>) -> Vec<usize> {
        let least = columns.iter().map(|&column| self.columns[column].name.depth).min();
        columns.retain(|&column| Some(self.columns[column].name.depth) == least);
        columns
    }

    /// Whether `column` is read as prose, and has a grid for `role` among its words.
    pub fn has_prose(&self, column: &Profile, role: Role) -> bool {
        (column.is_prose() || self.request.options.extract) && column.among_words[role] > 0
    }

    pub fn quoted_names(&self, columns: &[usize]) -> Vec<String> {
        columns.iter().map(|&column| self.columns[column].quoted_name()).collect()
    }
}
