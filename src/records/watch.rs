//! Every grid is checked or named: what becomes of one in text that has no role.

use super::Batch;
use crate::columns::{Name, Profile, Request, Roles, SHORT};
use crate::finding::Damage;
use crate::grid::likeness::looks_like_grid;
use crate::grid::{ByRole, Role, Spelling, Value};
use crate::prose::{Found, extract, may_hold_grid, search, shortest_grid};
use crate::text::quoted;

/// What a grid in a column with no role would mean.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    /// The column is named for a role, but had no grids in the sample. A grid in it is damage.
    RoleName,
    /// Its values are short. A grid that is glued to one shows a lost newline.
    ShortValues,
    /// The column is named as unchecked.
    Other,
}

/// Judges the text that one input's run passes over.
#[derive(Clone)]
pub struct Watch {
    spelling: Spelling,
    /// For each role that the run wants, how deep a field can lie and still have a claim to it.
    claims: ByRole<Option<usize>>,
    takes_quick_look: bool,
    shortest_grid: usize,
}

impl Watch {
    pub fn new(columns: &[Profile], roles: &Roles, spelling: Spelling, request: Request<'_>) -> Watch {
        let claim = |role| roles.slots[role].map_or(usize::MAX, |column: usize| columns[column].name.depth);
        let claims = ByRole::from_fn(|role| request.wants(role).then(|| claim(role)));
        Watch {
            spelling,
            claims,
            takes_quick_look: !request.options.no_fast_paths,
            shortest_grid: shortest_grid(spelling.shape),
        }
    }

    pub fn spelling(&self) -> Spelling {
        self.spelling
    }

    pub fn rule_for(&self, name: &Name, has_short_values: bool) -> Rule {
        match name.role().and_then(|role| self.claims[role]) {
            Some(deepest) if name.depth <= deepest => Rule::RoleName,
            _ if has_short_values => Rule::ShortValues,
            _ => Rule::Other,
        }
    }

    /// The longest text that cannot break `rule`.
    #[inline]
    pub fn harmless_length(&self, rule: Rule) -> usize {
        if rule == Rule::RoleName { SHORT } else { self.shortest_grid - 1 }
    }

    /// Whether text, as it is stored, needs to be decoded and judged.
    #[inline]
    pub fn is_suspect(&self, stored: &[u8], rule: Rule) -> bool {
        stored.len() > self.harmless_length(rule)
            && (rule == Rule::RoleName || !self.takes_quick_look || may_hold_grid(stored, self.spelling.shape))
    }

    /// Looks through a value of the column called `label`.
    pub fn judge(
        &self,
        value: Value<'_>,
        label: &str,
        rule: Rule,
        is_too_wide: bool,
        batch: &mut Batch,
    ) -> Option<Damage> {
        if rule == Rule::Other && !is_too_wide && batch.has_passed_over(Some(label)) {
            return None;
        }
        match (rule, search(value, self.spelling)) {
            (Rule::RoleName, found) if found.is_some() || looks_like_grid(value, self.spelling) => {
                return Some(Damage::LateGrid(quoted(label)));
            }
            (_, None) => {}
            (Rule::ShortValues, Some(Found::Glued)) => return Some(Damage::GluedGrid(quoted(label))),
            _ if is_too_wide => return Some(Damage::GluedGrid(quoted(label))),
            _ => batch.pass_over(Some(label), extract(value.text, Role::Puzzle, self.spelling, &mut Vec::new())),
        }
        None
    }

    /// Whether `text` holds a grid in any spelling.
    #[inline]
    pub fn finds_grid(&self, text: &[u8]) -> bool {
        self.is_suspect(text, Rule::Other) && search(Value::text(text), self.spelling).is_some()
    }
}
