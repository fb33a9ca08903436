//! Ranges of numbers, each of which is one group.

use std::str::FromStr;

use crate::error::{Error, ErrorCode};

/// Ranges of numbers. It parses from the numbers between them: `10,50` gives `<10`, `10-50` and `50+`.
///
/// A bin includes its lower end.
#[derive(Clone, Debug, PartialEq)]
pub struct Bins {
    edges: Vec<f64>,
    /// One more than there are edges.
    names: Vec<String>,
}

impl Bins {
    pub(crate) fn name_of(&self, number: f64) -> &str {
        &self.names[self.edges.partition_point(|&edge| edge <= number)]
    }

    /// From the lowest to the highest.
    pub(crate) fn names(&self) -> &[String] {
        &self.names
    }
}

impl FromStr for Bins {
    type Err = Error;

    fn from_str(text: &str) -> Result<Bins, Error> {
        let words: Vec<&str> = text.split(',').map(str::trim).collect();
        let edges: Option<Vec<f64>> =
            words.iter().map(|word| word.parse().ok().filter(|edge: &f64| edge.is_finite())).collect();
        let Some(edges) = edges.filter(|edges| edges.is_sorted_by(|low, high| low < high)) else {
            return Err(Error::new(ErrorCode::Usage, "give rising numbers, such as 10,50"));
        };
        let mut names = vec![format!("<{}", words[0])];
        names.extend(words.windows(2).map(|ends| format!("{}-{}", ends[0], ends[1])));
        names.push(format!("{}+", words[words.len() - 1]));
        Ok(Bins { edges, names })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bin_includes_its_lower_end() {
        let bins: Bins = "2.3, 5".parse().unwrap();
        assert_eq!([-1.0, 2.29, 2.3, 4.9, 5.0].map(|it| bins.name_of(it)), ["<2.3", "<2.3", "2.3-5", "2.3-5", "5+"]);
        assert!(["", "5,5", "50,10", "1,,2", "nan", "easy"].iter().all(|text| text.parse::<Bins>().is_err()));
    }
}
