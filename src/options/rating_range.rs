//! The ratings that a run allows.

use std::str::FromStr;

use crate::error::{Error, ErrorCode};
use crate::rate::Rating;

/// A range of ratings, with both ends. It parses from `2.6..4.2`, `5..`, `..2.3`, or one rating alone.
///
/// An extreme puzzle is above every number, so only a range with no upper end has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RatingRange {
    /// The lowest rating, if there is a limit.
    pub least: Option<Rating>,
    /// The highest, if there is a limit.
    pub most: Option<Rating>,
}

impl FromStr for RatingRange {
    type Err = Error;

    fn from_str(text: &str) -> Result<RatingRange, Error> {
        let refusal = || Error::new(ErrorCode::Usage, "give a range of ratings such as 2.6..4.2, 5.. or ..2.3");
        // Ratings have one decimal, so `..4.99` ends at 4.9, and `2.45..` starts at 2.5.
        let end = |text: &str, inwards: fn(f64) -> f64| match text.trim() {
            "" => Ok::<_, Error>(None),
            text => {
                let is_sound = |number: &f64| (0.0..=1000.0).contains(number) && !text.starts_with('.');
                let number = text.parse().ok().filter(is_sound).ok_or_else(refusal)?;
                let tenths = (number * 1e6).round() / 1e5;
                Ok(Some(Rating::from_tenths(inwards(tenths) as u16)))
            }
        };
        let (least, most) = text.split_once("..").unwrap_or((text, text));
        match (end(least, f64::ceil)?, end(most, f64::floor)?) {
            (None, None) if !text.contains("..") => Err(refusal()),
            (Some(least), Some(most)) if least > most => Err(refusal()),
            (least, most) => Ok(RatingRange { least, most }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ends_are_rounded_inwards() {
        let tenths = |text: &str| {
            text.parse().ok().map(|it: RatingRange| [it.least, it.most].map(|end| end.map(Rating::tenths)))
        };
        assert_eq!(tenths("2.3..4.99"), Some([Some(23), Some(49)]));
        assert_eq!(tenths("2.41.."), Some([Some(25), None]));
        assert_eq!(tenths("..5"), Some([None, Some(50)]));
        assert_eq!(tenths("1.1"), Some([Some(11), Some(11)]));
        assert!(["", "4..2", "2.35", "easy", "0...4", "-1..", "..nan"].iter().all(|text| tenths(text).is_none()));
    }
}
