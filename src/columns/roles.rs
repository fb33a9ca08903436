//! Gives columns their roles: by the user's choice, then by name, then by what they hold.

use super::label::solves_its_puzzles;
use super::{BySlot, Meaning, Profile, Purpose, Refusal, Request, Sample, Slot};
use crate::grid::Role;
use crate::options::{Column, Join};
use crate::setting::Setting;

/// The outcome, as indexes into the columns.
#[derive(Default)]
pub(crate) struct Roles {
    pub slots: BySlot<Option<usize>>,
    pub id: Option<usize>,
    pub group: Option<usize>,
    /// The column by which the records can be paired with another input's.
    pub join: Option<usize>,
    /// The column that has the kind of grid which the user asked to leave out.
    pub left_out: Option<usize>,
    /// A lone column with no name, which is checked as solutions although all its grids have blanks.
    pub seem_puzzles: bool,
    /// The labels of a score have no label's name, so each must solve its puzzle.
    pub is_label_guessed: bool,
}

pub(crate) fn assign(sample: &Sample, columns: &[Profile], request: Request<'_>) -> Result<Roles, Refusal> {
    let assign = |positions| Chooser { sample, columns, request, roles: Roles::default() }.assign(positions);
    let Purpose::Reference(role) = request.purpose else { return assign(Positions::Follow) };
    // A position tells where the inputs have their grids. A reference follows it only if nothing else decides.
    let roles = assign(Positions::Ignore).or_else(|refusal| match refusal {
        Refusal::Undecided { .. } | Refusal::NamedWithoutGrids { .. } => assign(Positions::Follow),
        _ => Err(refusal),
    })?;
    roles.slots[role].map_or(Ok(()), |compared| verify_comparable(&columns[compared], role, columns))?;
    Ok(roles)
}

fn verify_comparable(compared: &Profile, role: Role, columns: &[Profile]) -> Result<(), Refusal> {
    let are_puzzles = |column: &Profile| column.is_most(column.puzzles);
    let are_solutions = |column: &Profile| column.is_most(column.exact) && column.blanks == 0;
    let is_swapped = match role {
        Role::Puzzle => are_solutions(compared) && columns.iter().any(are_puzzles),
        Role::Solution => are_puzzles(compared) && columns.iter().any(are_solutions),
    };
    match compared.mention() {
        column if is_swapped => Err(Refusal::Swapped { role, column }),
        column if compared.is_most(compared.zero_based) => Err(Refusal::ZeroBased { role, column }),
        _ => Ok(()),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Positions {
    Follow,
    Ignore,
}

struct Chooser<'a> {
    sample: &'a Sample,
    columns: &'a [Profile],
    request: Request<'a>,
    roles: Roles,
}

impl Chooser<'_> {
    fn assign(mut self, positions: Positions) -> Result<Roles, Refusal> {
        let is_score = self.request.purpose == Purpose::Score;
        self.follow_choices(positions)?;
        if is_score {
            self.follow_scored_names()?;
        }
        for role in Role::BOTH {
            self.follow_names(role)?;
        }
        if is_score {
            self.take_last_as_prediction()?;
        }
        let is_unnamed = self.roles.slots == BySlot::default();
        self.follow_label_names()?;
        self.follow_contents()?;
        self.prove_label()?;
        self.finish(is_unnamed)
    }

    fn follow_choices(&mut self, positions: Positions) -> Result<(), Refusal> {
        let request = self.request;
        for slot in Slot::ALL {
            let choice =
                request.choice(slot).filter(|choice| choice.position.is_none() || positions == Positions::Follow);
            let found = choice.map(|choice| self.find(choice, request.setting(slot)));
            let column = match request.purpose {
                // A reference file need not have the inputs' columns.
                Purpose::Reference(_) => found.and_then(Result::ok).filter(|&column| self.columns[column].holders > 0),
                _ => found.transpose()?,
            };
            let is_taken = |&other: &Slot| {
                column.is_some_and(|column| !self.can_take(column) && self.roles.slots[other] == Some(column))
            };
            if let Some(other) = Slot::ALL.into_iter().find(is_taken) {
                return Err(Refusal::SameColumn(other, slot));
            }
            self.roles.slots[slot] = column;
        }
        let is_main = matches!(request.purpose, Purpose::Check | Purpose::Score);
        let is_id = |column: &Profile| {
            column.name.meaning == Some(Meaning::Id) && column.name.depth == 0 && !column.holds_grids()
        };
        self.roles.id = match &request.options.id {
            Some(choice) if is_main => Some(self.find(choice, Setting::Id)?),
            _ => self.columns.iter().position(is_id),
        };
        let by = request.scoring.and_then(|scoring| scoring.by).filter(|_| is_main);
        self.roles.group = by.map(|choice| self.find(choice, Setting::By)).transpose()?;
        self.roles.join = self.join_column()?;
        Ok(())
    }

    /// A batch API gives each result an `id` of its own, and returns the caller's as `custom_id`.
    fn join_column(&self) -> Result<Option<usize>, Refusal> {
        if !self.request.is_paired() || self.request.options.join == Join::Position {
            return Ok(None);
        }
        if let Some(choice) = self.request.join_choice() {
            return self.find(choice, Setting::Join).map(Some);
        }
        let named = |name: &str| {
            self.columns.iter().position(|column| column.label().eq_ignore_ascii_case(name) && !column.holds_grids())
        };
        Ok(named("custom_id").or_else(|| named("id")))
    }

    fn find(&self, choice: &Column, setting: Setting) -> Result<usize, Refusal> {
        let named = |same: fn(&str, &str) -> bool| {
            self.select(|column| {
                column.name.text.as_deref().zip(choice.name.as_deref()).is_some_and(|(a, b)| same(a, b))
            })
        };
        let by_name =
            Some(named(str::eq)).filter(|exact| !exact.is_empty()).unwrap_or_else(|| named(str::eq_ignore_ascii_case));
        let field = choice.position.and_then(|position| position.checked_sub(1));
        let by_position = field.and_then(|field| self.columns.iter().position(|column| column.fields.contains(&field)));
        let choice = choice.clone();
        match (&by_name[..], by_position) {
            (&[other], Some(one)) | (&[one, other, ..], _) if one != other => {
                let positions = [one, other].map(|column| self.columns[column].fields.start + 1);
                Err(Refusal::TwoColumns { setting, choice, positions })
            }
            (&[column, ..], _) | (&[], Some(column)) => Ok(column),
            (&[], None) => {
                Err(Refusal::NoSuchColumn { setting, choice, columns: self.mentions(&self.select(|_| true)) })
            }
        }
    }

    /// A model that never gave a grid still has a score, so the name is enough.
    fn follow_scored_names(&mut self) -> Result<(), Refusal> {
        if self.roles.slots[Slot::Prediction].is_some() {
            return Ok(());
        }
        // Where the model never got past its reasoning, `message.content` has no grid and is still the answer.
        let has_reasoning = self.columns.iter().any(|column| column.name.is_reasoning());
        let ranks: [&dyn Fn(&Profile) -> bool; 5] = [
            &|column| column.name.is_scored && column.holders > 0,
            &|column| column.name.is_scored && column.name.is_content(),
            &|column| column.name.is_scored && column.name.depth == 0,
            &|column| column.name.is_content() && column.holders > 0,
            &|column| column.name.is_content() && (column.name.depth == 0 || has_reasoning),
        ];
        for suits in ranks {
            let named = self.free(|column| suits(column) && !column.name.is_reasoning());
            if !named.is_empty() {
                return self.fill(Slot::Prediction, &self.outermost(named));
            }
        }
        Ok(())
    }

    /// In a score, `gold` or `labels` holds the labels, however many blanks it seems to have.
    fn follow_label_names(&mut self) -> Result<(), Refusal> {
        if self.request.scoring.is_none() || !self.is_open(Role::Solution) {
            return Ok(());
        }
        let bare = self.free(|column| column.name.is_label() && column.holds_grids());
        self.fill(Slot::Solution, &self.outermost(bare))?;
        let prose = self.free(|column| column.name.is_label() && self.has_prose(column, Role::Solution));
        self.fill(Slot::Solution, &self.outermost(prose))
    }

    /// Whether a score may give `column` a role for what it holds. A label's name is never the puzzle's,
    /// drafts are nobody's, and a log's own `parsed_board` is no label if one of its grids is wrong.
    fn may_be_reference(&self, column: usize) -> bool {
        let (name, puzzles) = (&self.columns[column].name, self.roles.slots[Slot::Puzzle]);
        if self.request.scoring.is_none() {
            return true;
        }
        if name.is_label() || name.is_reasoning() {
            return false;
        }
        let needs_proof = self.is_open(Role::Solution) && !self.is_lone_in_labels_file(column);
        !needs_proof || puzzles.is_none_or(|puzzles| self.solves(column, puzzles))
    }

    /// Labels with no label's name, such as `truth`, stay only if puzzles show them to be right.
    fn prove_label(&mut self) -> Result<(), Refusal> {
        let request = self.request;
        let Some(labels) = self.roles.slots[Slot::Solution] else { return Ok(()) };
        if request.scoring.is_none()
            || !request.wants(Role::Solution)
            || request.choice(Slot::Solution).is_some()
            || self.columns[labels].name.is_label()
            || self.is_lone_in_labels_file(labels)
        {
            return Ok(());
        }
        let will_have_puzzles = request.supplied.puzzle || request.options.only != Some(Role::Solution);
        match self.roles.slots[Slot::Puzzle] {
            Some(puzzles) if !self.solves(labels, puzzles) => self.roles.slots[Slot::Solution] = None,
            Some(_) if will_have_puzzles => self.roles.is_label_guessed = true,
            None if request.supplied.puzzle => self.roles.is_label_guessed = true,
            _ => return Err(Refusal::UnprovedLabel(self.columns[labels].mention())),
        }
        Ok(())
    }

    fn is_lone_in_labels_file(&self, column: usize) -> bool {
        self.request.purpose == Purpose::Partner(Role::Solution) && self.select(|it| it.holders > 0) == [column]
    }

    fn solves(&self, labels: usize, puzzles: usize) -> bool {
        solves_its_puzzles(self.sample, &self.columns[puzzles], &self.columns[labels], self.request)
    }

    /// Bare grids under a role's name come first, and then prose under it.
    fn follow_names(&mut self, role: Role) -> Result<(), Refusal> {
        if self.roles.slots[role].is_some() {
            return Ok(());
        }
        let is_named = |column: &Profile| column.name.role() == Some(role);
        let mut bare = self.outermost(self.free(|column| is_named(column) && column.holds_grids()));
        // `meta.solution` does not take the role from a `grid` further out that can fill it.
        let rivals = self.free(|column| column.name.role().is_none() && column.holds_grids());
        let rivals = rivals.into_iter().filter(|&c| self.are_puzzles(c) == (role == Role::Puzzle));
        let outer = rivals.map(|c| self.columns[c].name.depth).min().filter(|_| self.request.purpose != Purpose::Score);
        bare.retain(|&column| outer.is_none_or(|depth| self.columns[column].name.depth <= depth));
        if !self.request.wants(role) {
            self.roles.slots[role] = bare.first().copied().filter(|_| bare.len() == 1);
            return Ok(());
        }
        self.fill(role.into(), &bare)?;
        self.fill(role.into(), &self.outermost(self.free(|column| is_named(column) && self.has_prose(column, role))))?;
        if role == Role::Puzzle {
            // A `prompt` yields to a `board`, but to no bare column without a name.
            let is_likely = |column: &Profile| column.name.likely == Some(role) || column.is_most(column.chats);
            let mut prose = self.select(|column| is_likely(column) && self.has_prose(column, role));
            prose.retain(|&column| self.can_take(column) || self.columns[column].chats > 0);
            let prose = self.outermost(prose);
            if !prose.is_empty() {
                self.fill(
                    Slot::Puzzle,
                    &self.free(|column| is_likely(column) && column.holds_grids() && column.blanks > 0),
                )?;
                self.fill(Slot::Puzzle, &prose)?;
            }
        }
        let is_suspect = |column: &Profile| is_named(column) && column.name.depth == 0 && !column.holds_only_flags();
        match self.free(is_suspect).into_iter().find(|&column| Some(column) != self.roles.id) {
            Some(column) if self.roles.slots[role].is_none() => Err(self.named_without_grids(role, column)),
            _ => Ok(()),
        }
    }

    fn named_without_grids(&self, role: Role, column: usize) -> Refusal {
        match &self.columns[column] {
            column if column.is_most(column.lists) => Refusal::SeveralAnswers(column.mention()),
            column => Refusal::NamedWithoutGrids { role, column: column.mention() },
        }
    }

    /// Without a name for it, the prediction is the one column of answers that the other roles leave.
    fn take_last_as_prediction(&mut self) -> Result<(), Refusal> {
        if self.roles.slots[Slot::Prediction].is_some() {
            return Ok(());
        }
        let mut left =
            self.free(|column| column.holds_grids() || column.holds_lists() || self.has_prose(column, Role::Solution));
        left.retain(|&column| !self.columns[column].name.is_reasoning());
        for role in Role::BOTH {
            let suits = |&column: &usize| {
                let name = &self.columns[column].name;
                name.likely == Some(role) || (role == Role::Puzzle && self.are_puzzles(column) && !name.is_label())
            };
            if let [column] = left.iter().copied().filter(suits).collect::<Vec<_>>()[..]
                && self.is_open(role)
                && left.len() > 1
            {
                self.roles.slots[role] = Some(column);
                left.retain(|&other| other != column);
            }
        }
        // A dataset may have its grids twice: a `prompt` beside the `puzzle`, a `ground_truth` beside the `solution`.
        left.retain(|&column| {
            let column = &self.columns[column];
            let is_prompt = column.name.likely == Some(Role::Puzzle) && column.is_prose() && column.chats == 0;
            !is_prompt && column.name.role() != Some(Role::Puzzle) && column.name.likely != Some(Role::Solution)
        });
        // An `answer` or an `output` may be a model's. A `solution` scored against itself would be 100%.
        if let Some(column) = self.roles.slots[Slot::Solution]
            .filter(|_| left.is_empty() && self.request.choice(Slot::Solution).is_none())
            && self.columns[column].name.likely != Some(Role::Solution)
        {
            let name = self.columns[column].label().to_ascii_lowercase();
            // Nor is the `answer` a model's if another column could hold its words, with never a grid in them.
            let mut wordy = self.free(|other| !other.holds_short_values());
            wordy.retain(|&other| {
                ![self.roles.id, self.roles.group, self.roles.slots[Slot::Puzzle]].contains(&Some(other))
            });
            if self.columns.len() == 1
                || name == "output"
                || (wordy.is_empty() && (name == "answer" || self.request.supplied.solution))
            {
                left.extend(self.roles.slots[Slot::Solution].take());
            }
        }
        if left.is_empty() {
            left = self.free(|column| self.columns.len() == 1 && column.holds_only_failures());
        }
        self.fill(Slot::Prediction, &left)?;
        self.roles.slots[Slot::Prediction].map(drop).ok_or(Refusal::NoPrediction)
    }

    /// Fills the roles that are left from the columns whose names do not decide.
    fn follow_contents(&mut self) -> Result<(), Refusal> {
        let mut bare = self.free(|column| column.name.role().is_none() && column.holds_grids());
        if self.roles.slots == BySlot::default() && self.columns.iter().all(|column| !column.holds_grids()) {
            // Mostly failed output is still a dataset, and its failures are findings.
            let is_lone_failure = |column: &Profile| self.columns.len() == 1 && column.holds_only_failures();
            bare = self.free(|column| (column.grids > 0 && !column.is_prose()) || is_lone_failure(column));
        }
        // A model's second column is no label: its `pred` would be scored against its own `response`.
        let is_scored = |column: &Profile| self.request.purpose == Purpose::Score && column.name.is_scored;
        bare.retain(|&column| !is_scored(&self.columns[column]) && self.may_be_reference(column));
        // A grid in `meta.start` is named, not guessed at, if the record has grids of its own further out.
        let outer = self.roles.slots[Slot::Solution].iter().chain(&bare).map(|&c| self.columns[c].name.depth).min();
        bare.retain(|&c| Some(self.columns[c].name.depth) == outer || self.columns[c].name.likely.is_some());

        let is_answer = |column: &Profile| {
            let is_named =
                column.name.likely == Some(Role::Solution) || column.is_prediction() || column.is_most(column.chats);
            self.has_prose(column, Role::Solution)
                && column.name.role().is_none()
                && !is_scored(column)
                && (is_named || column.is_most(column.finished))
        };
        let mut answers = if self.is_open(Role::Solution) { self.free(is_answer) } else { Vec::new() };
        answers.retain(|&column| self.may_be_reference(column));
        let mut answers = self.outermost(answers);
        if let [lone] = bare[..]
            && self.are_puzzles(lone)
            && !answers.is_empty()
        {
            self.roles.slots[Slot::Puzzle].get_or_insert(lone);
        } else {
            self.follow_blanks(bare)?;
        }
        for is_better in [|c: &Profile| c.name.likely == Some(Role::Solution), Profile::is_prediction] {
            if answers.iter().any(|&column| is_better(&self.columns[column])) {
                answers.retain(|&column| is_better(&self.columns[column]));
            }
        }
        self.fill(Slot::Solution, &answers)
    }

    /// Of two columns, the one with more blanks is the puzzle. Likely names break what ties are left.
    fn follow_blanks(&mut self, mut unnamed: Vec<usize>) -> Result<(), Refusal> {
        let blanks = |column: usize| if self.columns[column].is_prediction() { 0 } else { self.columns[column].blanks };
        let puzzles: Vec<usize> = unnamed.iter().copied().filter(|&column| blanks(column) > 0).collect();
        let undecided = match (self.roles.slots[Slot::Puzzle], self.roles.slots[Slot::Solution], &unnamed[..]) {
            (_, _, &[]) => None,
            (None, None, &[lone]) => {
                let role = self.role_of_lone(lone);
                self.roles.slots[role] = Some(lone);
                None
            }
            (None, None, &[a, b]) if blanks(a) != blanks(b) => {
                let (puzzle, solution) = if blanks(a) > blanks(b) { (a, b) } else { (b, a) };
                (self.roles.slots[Slot::Puzzle], self.roles.slots[Slot::Solution]) = (Some(puzzle), Some(solution));
                None
            }
            (Some(_), None, &[lone]) => {
                self.roles.slots[Slot::Solution] = Some(lone);
                None
            }
            (None, Some(_), _) if puzzles.len() == 1 => {
                self.roles.slots[Slot::Puzzle] = Some(puzzles[0]);
                None
            }
            (_, None, _) if self.is_open(Role::Solution) => Some(Role::Solution),
            (None, solution, _) if self.is_open(Role::Puzzle) && (puzzles.len() > 1 || solution.is_none()) => {
                Some(Role::Puzzle)
            }
            _ => None,
        };
        let Some(undecided) = undecided else { return Ok(()) };
        let likely = |role: Role| {
            let mut named = unnamed.iter().filter(|&&column| self.columns[column].name.likely == Some(role));
            named
                .next()
                .filter(|_| named.next().is_none() && self.roles.slots[role].is_none())
                .map(|&column| (role, column))
        };
        let Some((role, column)) = likely(undecided).or_else(|| likely(undecided.other())) else {
            return Err(self.undecided(undecided.into(), &unnamed));
        };
        self.roles.slots[role] = Some(column);
        unnamed.retain(|&other| other != column);
        self.follow_blanks(unnamed)
    }

    fn role_of_lone(&self, lone: usize) -> Role {
        let column = &self.columns[lone];
        let is_puzzle = match self.request.purpose {
            Purpose::Check if self.is_solver_output(column) => false,
            Purpose::Check | Purpose::Partner(_) => self.request.needs() == Some(Role::Puzzle),
            // One unfinished grid does not turn a file of solutions into puzzles.
            Purpose::Reference(Role::Puzzle) => column.blanks > 0 && 2 * column.puzzles >= column.exact,
            Purpose::Reference(Role::Solution) | Purpose::Score => column.is_most(column.puzzles),
        };
        if is_puzzle && !column.is_prediction() { Role::Puzzle } else { Role::Solution }
    }

    /// Whether a lone column is solutions, though an audit asks for puzzles: 999 full grids and one
    /// that the solver left unfinished. As puzzles, all would pass.
    fn is_solver_output(&self, column: &Profile) -> bool {
        let is_audited = self.request.options.puzzle_audit().is_some() && self.request.options.only.is_none();
        is_audited && 2 * column.full > column.grids
    }

    /// Whether a lone column could be a bank of puzzles, or the output of a solver that solved nothing.
    fn could_be_a_bank(&self, column: &Profile) -> bool {
        let is_left_open = self.request.purpose == Purpose::Check && self.request.wants(Role::Puzzle);
        let is_named_as_solutions = column.name.is_of_predictions() || column.name.likely == Some(Role::Solution);
        is_left_open && !is_named_as_solutions && column.full == 0 && 2 * column.sparse > column.grids
    }

    fn finish(mut self, is_unnamed: bool) -> Result<Roles, Refusal> {
        if let Some(column) = self
            .roles
            .slots
            .0
            .iter()
            .flatten()
            .map(|&c| &self.columns[c])
            .find(|c| c.holds_lists() && self.request.scoring.is_some())
        {
            return Err(Refusal::SeveralAnswers(column.mention()));
        }
        if let (None, Some(lone)) = (self.roles.slots[Slot::Puzzle], self.roles.slots[Slot::Solution]) {
            let column = &self.columns[lone];
            if is_unnamed && self.could_be_a_bank(column) {
                return Err(Refusal::PuzzlesOrUnsolved);
            }
            self.roles.seem_puzzles = is_unnamed && column.is_all(column.puzzles);
            let has_no_audit_to_make = self.request.purpose == Purpose::Check && self.request.wants(Role::Puzzle);
            if is_unnamed && has_no_audit_to_make && self.is_solver_output(column) && !column.is_prediction() {
                return match self.request.options.audit_of_clues() {
                    Some(audit) => Err(Refusal::FullGrids(audit)),
                    None => Ok(self.roles),
                };
            }
        }
        // A reference keeps both, so that each record can be seen not to be swapped.
        for role in Role::BOTH.into_iter().filter(|_| !matches!(self.request.purpose, Purpose::Reference(_))) {
            if !self.request.wants(role) {
                self.roles.left_out = self.roles.left_out.or(self.roles.slots[role].take());
            }
        }
        // A partner must have the grids that it is there to supply.
        let is_supplied = |role: Role| self.request.supplied[role] && self.request.purpose != Purpose::Partner(role);
        let has = |role: Role| self.roles.slots[role].is_some() || is_supplied(role);
        match self.request.needs() {
            None if !has(Role::Puzzle) && !has(Role::Solution) => Err(Refusal::NothingToScoreBy),
            Some(role) if !has(role) => {
                if let Some(column) = self.disproved_label() {
                    return Err(Refusal::DisprovedLabel(self.columns[column].mention()));
                }
                let found = self.select(|column| column.holds_grids() || column.is_most(column.lists));
                Err(match self.roles.slots[role.other()].or(self.roles.left_out).or(found.first().copied()) {
                    None => Refusal::NoGrids,
                    Some(column) if self.columns[column].lists > 0 => self.named_without_grids(role, column),
                    Some(column) => Refusal::Lacks { role, column: self.columns[column].mention() },
                })
            }
            _ => Ok(self.roles),
        }
    }

    /// In a file of labels that has none, the column that would hold them if its grids were all right.
    fn disproved_label(&self) -> Option<usize> {
        let puzzles = self.roles.left_out.filter(|_| self.request.purpose == Purpose::Partner(Role::Solution))?;
        self.select(|column| column.holds_grids()).into_iter().find(|&column| column != puzzles)
    }

    /// Gives an empty `slot` to the one of `candidates`, if there is any.
    fn fill(&mut self, slot: Slot, candidates: &[usize]) -> Result<(), Refusal> {
        match candidates {
            _ if self.roles.slots[slot].is_some() => {}
            [] | [_] => self.roles.slots[slot] = candidates.first().copied(),
            _ => return Err(self.undecided(slot, candidates)),
        }
        Ok(())
    }

    fn undecided(&self, slot: Slot, candidates: &[usize]) -> Refusal {
        let other = slot.role().other();
        Refusal::Undecided {
            slot,
            columns: self.mentions(candidates),
            also: (slot != Slot::Prediction && self.is_open(other)).then_some(other.into()),
        }
    }

    fn is_open(&self, role: Role) -> bool {
        self.roles.slots[role].is_none() && self.request.wants(role)
    }

    fn has_prose(&self, column: &Profile, role: Role) -> bool {
        (column.is_prose() || self.request.options.extract) && column.worded[role] > 0
    }

    fn are_puzzles(&self, column: usize) -> bool {
        let column = &self.columns[column];
        column.is_most(column.puzzles) && !column.is_prediction()
    }

    /// One column gives both the puzzle and the answer if it has chat messages, or is prose that the user chose.
    fn can_take(&self, column: usize) -> bool {
        let mut takers = Slot::ALL.into_iter().filter(|&slot| self.roles.slots[slot] == Some(column));
        let profile = &self.columns[column];
        let is_chosen =
            self.request.choice(Slot::Puzzle).is_some() && profile.is_prose() && profile.is_most(profile.finished);
        let is_only_answer =
            || (0..self.columns.len()).all(|other| other == column || self.columns[other].holders == 0);
        takers.all(|slot| slot == Slot::Puzzle && (profile.chats > 0 || (is_chosen && is_only_answer())))
    }

    fn select(&self, keep: impl Fn(&Profile) -> bool) -> Vec<usize> {
        (0..self.columns.len()).filter(|&column| keep(&self.columns[column])).collect()
    }

    /// The columns that `keep` likes and that can still take a role.
    fn free(&self, keep: impl Fn(&Profile) -> bool) -> Vec<usize> {
        self.select(keep).into_iter().filter(|&column| self.can_take(column)).collect()
    }

    fn outermost(&self, mut columns: Vec<usize>) -> Vec<usize> {
        let least = columns.iter().map(|&column| self.columns[column].name.depth).min();
        columns.retain(|&column| Some(self.columns[column].name.depth) == least);
        columns
    }

    fn mentions(&self, columns: &[usize]) -> Vec<String> {
        columns.iter().map(|&column| self.columns[column].mention()).collect()
    }
}
