//! Reads the values of flags. A refusal says what to give instead.

use std::num::NonZeroU32;
use std::ops::RangeInclusive;
use std::path::PathBuf;

/// The file, if the offset is for one alone, and the number. A path may have a `=` of its own, as in `split=test/a.npy=1`.
pub fn offset(text: &str) -> Result<(Option<PathBuf>, i32), &'static str> {
    const ADVICE: &str = "give a whole number such as 1, or a file and its number, such as tokens.npy=1";
    let (file, number) = match text.rsplit_once('=') {
        Some(("", _)) => return Err(ADVICE),
        Some((file, number)) => (Some(file.into()), number),
        None => (None, text),
    };
    Ok((file, number.parse::<i16>().map_err(|_| ADVICE)?.into()))
}

pub fn delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        b"space" => Ok(b' '),
        [byte] => Ok(*byte),
        _ => Err("give one ASCII character, `tab` or `space`"),
    }
}

pub fn count(text: &str) -> Result<u64, &'static str> {
    let digits = text.replace(['_', ','], "");
    let scaled =
        |(suffix, scale): (char, u64)| Some((digits.strip_suffix([suffix, suffix.to_ascii_lowercase()])?, scale));
    let (number, scale) =
        [('K', 1_000), ('M', 1_000_000), ('G', 1_000_000_000)].into_iter().find_map(scaled).unwrap_or((&digits, 1));
    number
        .parse::<u64>()
        .ok()
        .and_then(|number| number.checked_mul(scale))
        .ok_or("give a whole number, such as 1000, 50k or 10M")
}

/// One number is a range of that number alone.
pub fn clue_range(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (least, most) = text.split_once("..").unwrap_or((text, text));
    let end = |text: &str, open: u32| if text.is_empty() { Some(open) } else { text.parse().ok() };
    let range = end(least, 0).zip(end(most, u32::MAX)).map(|(least, most)| least..=most);
    range.filter(|range| !range.is_empty() && !text.is_empty()).ok_or("give a range such as 22..30, 17.. or ..40")
}

pub fn samples(text: &str) -> Result<NonZeroU32, &'static str> {
    text.trim().parse().map_err(|_| "give whole numbers from 1, such as 1,8")
}

pub fn rate(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|rate| (0.0..=1.0).contains(rate)).ok_or("give a share from 0 to 1, such as 0.01")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_take_suffixes() {
        assert_eq!(["7", "1_000", "50k", "10M"].map(count), [Ok(7), Ok(1000), Ok(50_000), Ok(10_000_000)]);
        assert!(["", "-1", "1.5M", "99999999999999G"].iter().all(|text| count(text).is_err()));
    }
}
