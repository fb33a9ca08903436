//! Gives columns their roles: by the user's choice, then by name, then by blanks.

use super::reference::verify_comparable;
use super::{Meaning, Profile, Purpose, Request, SHORT};
use crate::error::{Error, ErrorCode};
use crate::finding::{Damage, HintCode};
use crate::grid::likeness::looks_like_grid;
use crate::grid::{ByRole, Role};
use crate::options::Column;
use crate::read::refusal;

/// The outcome, as indexes into the columns.
pub struct Roles {
    pub grids: ByRole<Option<usize>>,
    pub id: Option<usize>,
    /// Columns of grids that got no role.
    pub unchecked: Vec<usize>,
    pub watched: Vec<Watched>,
    pub hints: Vec<(HintCode, String)>,
}

/// A column with a role's name, passed over because the sample had only flags or counts in it.
#[derive(Clone)]
pub struct Watched {
    pub field: usize,
    name: String,
}

impl Watched {
    /// A grid in such a column must not pass unseen.
    pub fn damage(&self, value: &[u8]) -> Option<Damage> {
        (value.len() > SHORT && looks_like_grid(value)).then(|| Damage::LateGrid(self.name.clone()))
    }
}

pub fn assign(columns: &[Profile], request: Request<'_>) -> Result<Roles, Error> {
    if let Some(side) = columns.iter().find_map(Profile::other_side).filter(|_| columns.iter().all(|c| c.exact == 0)) {
        return Err(refusal::other_size(side));
    }
    let Purpose::Reference(role) = request.purpose else { return cast(columns, request, Positions::Follow) };
    // A position tells where the inputs have their grids. A reference follows it only if nothing else decides.
    let roles = cast(columns, request, Positions::Ignore).or_else(|error| match error.code {
        ErrorCode::Ambiguous => cast(columns, request, Positions::Follow),
        _ => Err(error),
    })?;
    roles.grids[role].map_or(Ok(()), |compared| verify_comparable(&columns[compared], role, columns))?;
    Ok(roles)
}

#[derive(Clone, Copy, PartialEq)]
enum Positions {
    Follow,
    Ignore,
}

fn cast(columns: &[Profile], request: Request<'_>, positions: Positions) -> Result<Roles, Error> {
    let mut casting = Casting { columns, request, grids: ByRole::default(), id: None, watched: Vec::new() };
    casting.follow_choices(positions)?;
    for role in Role::BOTH {
        casting.follow_names(role)?;
    }
    let by_blanks = casting.grids == ByRole::default();
    casting.follow_blanks()?;
    casting.finish(by_blanks)
}

struct Casting<'a> {
    columns: &'a [Profile],
    request: Request<'a>,
    grids: ByRole<Option<usize>>,
    id: Option<usize>,
    watched: Vec<usize>,
}

impl Casting<'_> {
    fn follow_choices(&mut self, positions: Positions) -> Result<(), Error> {
        let options = self.request.options;
        let is_check = self.request.purpose == Purpose::Check;
        for role in Role::BOTH {
            let choice =
                options.column(role).filter(|choice| choice.position.is_none() || positions == Positions::Follow);
            let found = choice.map(|choice| self.find(choice, role.name()));
            self.grids[role] = if is_check {
                found.transpose()?
            } else {
                // A reference file need not have the inputs' columns.
                found.and_then(Result::ok).filter(|&column| self.columns[column].grids > 0)
            };
        }
        if self.grids.puzzle.is_some() && self.grids.puzzle == self.grids.solution {
            return Err(Error::new(ErrorCode::Usage, "--puzzle and --solution choose the same column"));
        }
        self.id = match &options.id {
            Some(choice) if is_check => Some(self.find(choice, "id")?),
            _ => self.columns.iter().position(|column| column.meaning == Some(Meaning::Id) && !column.holds_grids()),
        };
        Ok(())
    }

    fn find(&self, choice: &Column, flag: &str) -> Result<usize, Error> {
        let named = |same: fn(&str, &str) -> bool| {
            self.select(|column| column.name.as_deref().zip(choice.name.as_deref()).is_some_and(|(a, b)| same(a, b)))
        };
        let by_name =
            Some(named(str::eq)).filter(|exact| !exact.is_empty()).unwrap_or_else(|| named(str::eq_ignore_ascii_case));
        let field = choice.position.and_then(|position| position.checked_sub(1));
        let by_position = field.and_then(|field| self.columns.iter().position(|column| column.fields.contains(&field)));
        let position = |column: usize| self.columns[column].fields.start + 1;
        let refuse = |code, cause: String| Err(Error::new(code, format!("--{flag} {choice}: {cause}")));
        match (&by_name[..], by_position) {
            (&[named], Some(placed)) if named != placed => refuse(
                ErrorCode::Ambiguous,
                format!("that is a position and another column's name; say '#{choice}' or '#{}'", position(named)),
            ),
            (&[column], _) | (&[], Some(column)) => Ok(column),
            (&[a, b, ..], _) => refuse(
                ErrorCode::Ambiguous,
                format!("several columns have that name; say '#{}' or '#{}'", position(a), position(b)),
            ),
            (&[], None) => {
                refuse(ErrorCode::Usage, format!("no such column; there are {}", self.list(&self.select(|_| true))))
            }
        }
    }

    fn follow_names(&mut self, role: Role) -> Result<(), Error> {
        if self.grids[role].is_some() {
            return Ok(());
        }
        let named = self.free(|column| column.meaning == Some(Meaning::Role(role)));
        let (with_grids, without): (Vec<usize>, Vec<usize>) =
            named.iter().partition(|&&c| self.columns[c].holds_grids());
        let suspect = without.iter().find(|&&c| !self.columns[c].holds_only_flags() && Some(c) != self.id);
        match (&with_grids[..], suspect) {
            (&[column], _) => self.grids[role] = Some(column),
            _ if !self.request.wants(role) => {}
            (&[], None) => self.watched.extend(without.iter().filter(|&&column| Some(column) != self.id)),
            (&[], Some(&column)) => {
                let (name, other) = (self.columns[column].mention(), role.other());
                return Err(ambiguous(format!(
                    "{name} is named as {role}s but holds no grids (81 cells of 1-9, with 0 . _ or - for blanks); \
                     choose the column with --{role}, or leave it out with --{other}s-only"
                )));
            }
            _ => return Err(self.undecided(&with_grids, role)),
        }
        Ok(())
    }

    /// Fills the roles that are left from the grid columns whose names say nothing.
    fn follow_blanks(&mut self) -> Result<(), Error> {
        let is_unnamed = |column: &Profile| !matches!(column.meaning, Some(Meaning::Role(_)));
        let mut unnamed = self.free(|column| is_unnamed(column) && column.holds_grids());
        if self.grids == ByRole::default() && self.columns.iter().all(|column| !column.holds_grids()) {
            // Mostly failed output is still a dataset, and its failures are findings.
            unnamed = self.free(|column| column.grids > 0);
        }
        let could_be_puzzle = |&c: &usize| self.columns[c].blanks > 0 && !self.is_prediction(c);
        let puzzles: Vec<usize> = unnamed.iter().copied().filter(could_be_puzzle).collect();
        let open = |role| self.grids[role].is_none() && self.request.wants(role);
        match (self.grids.puzzle, self.grids.solution, &unnamed[..]) {
            (None, None, &[]) => {}
            (None, None, &[lone]) => {
                let role = self.role_of_lone(lone);
                self.grids[role] = Some(lone);
            }
            (None, None, &[a, b]) => {
                let (puzzle, solution) = match puzzles[..] {
                    [puzzle] => (puzzle, a + b - puzzle),
                    [_, _] if self.columns[a].blanks > self.columns[b].blanks => (a, b),
                    [_, _] if self.columns[a].blanks < self.columns[b].blanks => (b, a),
                    _ => return Err(self.undecided(&unnamed, Role::Solution)),
                };
                self.grids = ByRole { puzzle: Some(puzzle), solution: Some(solution) };
            }
            (Some(_), None, &[lone]) => self.grids.solution = Some(lone),
            (_, None, &[_, _, ..]) if open(Role::Solution) => return Err(self.undecided(&unnamed, Role::Solution)),
            (None, Some(_), _) if puzzles.len() == 1 => self.grids.puzzle = Some(puzzles[0]),
            (None, _, _) if open(Role::Puzzle) && (puzzles.len() > 1 || self.grids.solution.is_none()) => {
                return Err(self.undecided(&unnamed, Role::Puzzle));
            }
            _ => {}
        }
        Ok(())
    }

    fn role_of_lone(&self, lone: usize) -> Role {
        let (column, options) = (&self.columns[lone], self.request.options);
        let is_puzzle = match self.request.purpose {
            Purpose::Check => options.unique || options.only == Some(Role::Puzzle),
            // One unfinished grid does not turn a file of solutions into puzzles.
            Purpose::Reference(Role::Puzzle) => column.blanks > 0 && 2 * column.puzzles >= column.exact,
            Purpose::Reference(Role::Solution) => column.is_most(column.puzzles),
        };
        if is_puzzle && !self.is_prediction(lone) { Role::Puzzle } else { Role::Solution }
    }

    fn finish(self, by_blanks: bool) -> Result<Roles, Error> {
        let grids = ByRole::from_fn(|role| self.grids[role].filter(|_| self.request.wants(role)));
        self.verify_enough(grids)?;
        let in_use = |column: &usize| [grids.puzzle, grids.solution].contains(&Some(*column));
        let unchecked: Vec<usize> = self.select(Profile::holds_grids).into_iter().filter(|c| !in_use(c)).collect();

        let mut hints = Vec::new();
        let passed_over = self.free(|column| {
            column.may_hold_grids() && !matches!(column.meaning, Some(Meaning::Role(role)) if !self.request.wants(role))
        });
        if !passed_over.is_empty() {
            let flag = if grids.solution.is_some() { Role::Solution } else { Role::Puzzle };
            let (hint, names) = (HintCode::UncheckedColumn, self.list(&passed_over));
            hints.push((hint, format!("{}: {names}; --{flag} picks a column", hint.advice())));
        }
        if let (None, Some(lone)) = (self.grids.puzzle, grids.solution)
            && by_blanks
            && self.columns[lone].is_all(self.columns[lone].puzzles)
        {
            hints.push((HintCode::PuzzlesOnly, HintCode::PuzzlesOnly.advice().to_owned()));
        }
        let watch = |&column: &usize| Watched {
            field: self.columns[column].fields.start,
            name: self.columns[column].mention(),
        };
        Ok(Roles { grids, id: self.id, unchecked, watched: self.watched.iter().map(watch).collect(), hints })
    }

    /// Refuses an input that lacks a kind of grid that the run needs.
    fn verify_enough(&self, grids: ByRole<Option<usize>>) -> Result<(), Error> {
        let options = self.request.options;
        let needed = match self.request.purpose {
            Purpose::Reference(kind) => kind,
            Purpose::Check if options.unique => Role::Puzzle,
            Purpose::Check => options.only.unwrap_or(Role::Solution),
        };
        if grids[needed].is_some() {
            return Ok(());
        }
        let found = self.select(Profile::holds_grids);
        let Some(other) = self.grids[needed.other()].or(found.first().copied()) else {
            return Err(refusal::no_grids());
        };
        let (name, kind) = (self.columns[other].mention(), needed.other());
        Err(match self.request.purpose {
            Purpose::Reference(_) => Error::new(
                ErrorCode::Incomparable,
                format!(
                    "the run compares {needed}s, but {name} holds {kind}s; use --match-on {kind}, \
                     or --{kind}s-only if the inputs hold {kind}s too"
                ),
            ),
            Purpose::Check if needed == Role::Solution && options.only.is_none() => ambiguous(format!(
                "{name} holds puzzles, and there are no solutions; use --puzzles-only to check the clues, \
                 --unique to solve them, or --solution if it holds solutions"
            )),
            Purpose::Check => ambiguous(format!(
                "there are no {needed}s to check: {name} holds {kind}s; choose the column with --{needed}"
            )),
        })
    }

    fn is_prediction(&self, column: usize) -> bool {
        self.columns[column].meaning == Some(Meaning::Prediction)
    }

    fn select(&self, keep: impl Fn(&Profile) -> bool) -> Vec<usize> {
        (0..self.columns.len()).filter(|&column| keep(&self.columns[column])).collect()
    }

    /// The columns that `keep` likes and that have no role yet.
    fn free(&self, keep: impl Fn(&Profile) -> bool) -> Vec<usize> {
        let taken = [self.grids.puzzle, self.grids.solution];
        self.select(keep).into_iter().filter(|&column| !taken.contains(&Some(column))).collect()
    }

    fn list(&self, columns: &[usize]) -> String {
        const MOST: usize = 12;
        let mention = |&column: &usize| self.columns[column].mention();
        let names = columns.iter().take(MOST).map(mention).collect::<Vec<_>>().join(", ");
        if columns.len() > MOST { format!("{names} and {} more", columns.len() - MOST) } else { names }
    }

    fn undecided(&self, candidates: &[usize], role: Role) -> Error {
        let (names, other) = (self.list(candidates), role.other());
        if self.request.purpose != Purpose::Check {
            return ambiguous(format!(
                "the columns {names} all hold grids; name the one to compare \"{role}\" in the file, \
                 or choose it with --{role} if the inputs have the same columns"
            ));
        }
        let also = if self.grids[other].is_none() && self.request.wants(other) {
            format!(", and the {other}s with --{other}")
        } else {
            String::new()
        };
        ambiguous(format!("the columns {names} all hold grids; choose the {role}s with --{role}{also}"))
    }
}

fn ambiguous(message: String) -> Error {
    Error::new(ErrorCode::Ambiguous, message)
}
