//! Looks for grids in text that has no role, and tells damage from a grid that is merely there.

use crate::columns::{Name, Profile, Request, Roles, SHORT};
use crate::finding::Damage;
use crate::grid::likeness::looks_like_grid;
use crate::grid::{ByRole, Spelling, Value};
use crate::prose::{Found, may_hold_grid, search, shortest_grid};
use crate::text::quoted;

/// What a grid in a column with no role would mean.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    /// The column is named for a role, but had no grids in the sample. A grid in it is damage.
    RoleName,
    /// Its values are short. A grid that is glued to one shows a lost newline.
    ShortValues,
    /// The sample showed its grids, so one more is no surprise.
    HasGrids,
    /// Its name says that its numbers are no grids. Only a lost newline can put one there.
    Exempt,
    Other,
}

/// What a value with no role turned out to have.
pub enum Sighting {
    Nothing,
    Grid,
    Damage(Damage),
}

/// Searches the text that one input's run passes over.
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
            _ if name.is_exempt => Rule::Exempt,
            _ if has_short_values => Rule::ShortValues,
            _ => Rule::Other,
        }
    }

    /// The longest text that cannot break `rule`.
    #[inline]
    pub fn harmless_length(&self, rule: Rule) -> usize {
        if rule == Rule::RoleName { SHORT } else { self.shortest_grid - 1 }
    }

    /// Whether text, as it is stored, needs to be decoded and searched.
    #[inline]
    pub fn is_suspect(&self, stored: &[u8], rule: Rule) -> bool {
        stored.len() > self.harmless_length(rule)
            && (rule == Rule::RoleName || !self.takes_quick_look || may_hold_grid(stored, self.spelling.shape))
    }

    /// Looks through a value of the column called `label`.
    pub fn search(&self, value: Value<'_>, label: &str, rule: Rule, is_too_wide: bool) -> Sighting {
        if rule == Rule::HasGrids {
            return Sighting::Grid;
        }
        match (rule, search(value, self.spelling)) {
            (Rule::RoleName, found) if found.is_some() || looks_like_grid(value, self.spelling) => {
                Sighting::Damage(Damage::LateGrid(quoted(label)))
            }
            (_, None) => Sighting::Nothing,
            (Rule::ShortValues, Some(Found::Glued)) => Sighting::Damage(Damage::GluedGrid(quoted(label))),
            (Rule::Exempt, Some(found)) if found == Found::Apart || !is_too_wide => Sighting::Nothing,
            _ if is_too_wide => Sighting::Damage(Damage::GluedGrid(quoted(label))),
            _ => Sighting::Grid,
        }
    }

    /// Whether `text` holds a grid in any spelling.
    #[inline]
    pub fn finds_grid(&self, text: &[u8]) -> bool {
        self.is_suspect(text, Rule::Other) && search(Value::text(text), self.spelling).is_some()
    }
}
