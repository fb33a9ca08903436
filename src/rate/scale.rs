//! The scale as data: ratings, techniques and levels.

use std::fmt;
use std::str::FromStr;

/// A value on the Sudoku Explainer scale. It displays with one decimal, as `2.6`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rating(u16);

impl Rating {
    /// The value of the last technique that the rater knows. On the full scale, an extreme puzzle has this or more.
    pub const LAST_TECHNIQUE: Rating = Technique::AlignedTriple.base();

    /// `from_tenths(26)` is 2.6.
    pub const fn from_tenths(tenths: u16) -> Rating {
        Rating(tenths)
    }

    /// 26 for 2.6.
    pub const fn tenths(self) -> u16 {
        self.0
    }

    /// The nearest number, which is the one that parsing the displayed text gives.
    pub fn to_f64(self) -> f64 {
        f64::from(self.0) / 10.0
    }

    pub(super) const fn plus_tenths(self, tenths: usize) -> Rating {
        Rating(self.0 + tenths as u16)
    }
}

impl fmt::Display for Rating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0 / 10, self.0 % 10)
    }
}

/// The text was not a [`Rating`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParseRatingError;

impl fmt::Display for ParseRatingError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a rating is a number with at most one decimal, such as 2.6")
    }
}

impl std::error::Error for ParseRatingError {}

impl FromStr for Rating {
    type Err = ParseRatingError;

    /// Takes `5`, `2.6` or `2.60`, but not `2.65`, which is between two values of the scale.
    fn from_str(text: &str) -> Result<Rating, ParseRatingError> {
        let (whole, decimals) = text.split_once('.').unwrap_or((text, "0"));
        let is_number = |digits: &str| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        if !is_number(whole) || !is_number(decimals) {
            return Err(ParseRatingError);
        }
        let (tenth, finer) = decimals.split_at(1);
        if finer.bytes().any(|digit| digit != b'0') {
            return Err(ParseRatingError);
        }
        format!("{whole}{tenth}").parse().map(Rating).map_err(|_| ParseRatingError)
    }
}

/// A way to place a digit or to remove candidates. It displays as `x-wing`, and sorts in the order of the scale.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    strum::Display,
    strum::EnumIter,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[non_exhaustive]
#[allow(missing_docs, reason = "docs/scale.md describes each one")]
pub enum Technique {
    /// The puzzle has no blank, so it takes no step.
    None,
    LastCell,
    HiddenSingle,
    DirectPointing,
    DirectClaiming,
    DirectHiddenPair,
    NakedSingle,
    DirectHiddenTriple,
    Pointing,
    Claiming,
    NakedPair,
    XWing,
    HiddenPair,
    NakedTriple,
    Swordfish,
    HiddenTriple,
    XyWing,
    XyzWing,
    UniqueRectangle,
    UniqueLoop,
    NakedQuad,
    Jellyfish,
    HiddenQuad,
    Bug,
    AlignedPair,
    XCycle,
    YCycle,
    XChain,
    MixedCycle,
    MixedChain,
    AlignedTriple,
}

impl Technique {
    /// The name that it displays as.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The value of its simplest form. Larger forms of some techniques add to it.
    pub(super) const fn base(self) -> Rating {
        Rating(match self {
            Technique::None => 0,
            Technique::LastCell => 10,
            Technique::HiddenSingle => 12,
            Technique::DirectPointing => 17,
            Technique::DirectClaiming => 19,
            Technique::DirectHiddenPair => 20,
            Technique::NakedSingle => 23,
            Technique::DirectHiddenTriple => 25,
            Technique::Pointing => 26,
            Technique::Claiming => 28,
            Technique::NakedPair => 30,
            Technique::XWing => 32,
            Technique::HiddenPair => 34,
            Technique::NakedTriple => 36,
            Technique::Swordfish => 38,
            Technique::HiddenTriple => 40,
            Technique::XyWing => 42,
            Technique::XyzWing => 44,
            Technique::UniqueRectangle => 45,
            Technique::UniqueLoop => 46,
            Technique::NakedQuad => 50,
            Technique::Jellyfish => 52,
            Technique::HiddenQuad => 54,
            Technique::Bug => 56,
            Technique::AlignedPair => 62,
            Technique::XCycle | Technique::YCycle => 65,
            Technique::XChain => 66,
            Technique::MixedCycle | Technique::MixedChain => 70,
            Technique::AlignedTriple => 75,
        })
    }
}

/// The value of a hidden single in a row or a column. One in a box has the technique's base.
pub(super) const HIDDEN_SINGLE_IN_LINE: Rating = Rating(15);

/// A band of ratings, named as in the Sudoku Exchange puzzle bank. It displays as `easy`. Easier levels sort first.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    strum::Display,
    strum::EnumIter,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Level {
    /// Below 1.5.
    Easy,
    /// Below 2.5.
    Medium,
    /// Below 5.0.
    Hard,
    /// Any higher rating.
    Diabolical,
    /// The techniques do not finish the puzzle, so it has no rating.
    Extreme,
}

impl Level {
    /// The level that has this rating.
    pub fn of(rating: Rating) -> Level {
        match rating.tenths() {
            ..15 => Level::Easy,
            15..25 => Level::Medium,
            25..50 => Level::Hard,
            50.. => Level::Diabolical,
        }
    }

    /// The name that it displays as.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// How hard a puzzle is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Difficulty {
    /// The techniques finish the puzzle.
    Rated {
        /// The highest value of any step.
        rating: Rating,
        /// That of the first step with this value.
        technique: Technique,
    },
    /// They do not.
    Extreme,
}

impl Difficulty {
    /// That of a puzzle before its first step.
    pub(super) const NO_STEP: Difficulty = Difficulty::of(Technique::None);

    /// That of a puzzle whose hardest step is the simplest form of `technique`.
    pub(super) const fn of(technique: Technique) -> Difficulty {
        Difficulty::Rated { rating: technique.base(), technique }
    }

    /// Takes one more step into account.
    pub(super) fn raise(&mut self, value: Rating, technique: Technique) {
        if self.rating().is_some_and(|rating| value > rating) {
            *self = Difficulty::Rated { rating: value, technique };
        }
    }

    /// `None` if the puzzle is extreme.
    pub fn rating(self) -> Option<Rating> {
        match self {
            Difficulty::Rated { rating, .. } => Some(rating),
            Difficulty::Extreme => None,
        }
    }

    /// `None` if the puzzle is extreme.
    pub fn technique(self) -> Option<Technique> {
        match self {
            Difficulty::Rated { technique, .. } => Some(technique),
            Difficulty::Extreme => None,
        }
    }

    /// Every difficulty has one.
    pub fn level(self) -> Level {
        self.rating().map_or(Level::Extreme, Level::of)
    }
}
