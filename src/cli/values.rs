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
    const ADVICE: &str = "give a whole number, such as 1000, 50k or 10M";
    let mut digits = text.replace(['_', ','], "");
    let scale = match digits.chars().last() {
        Some('k' | 'K') => 1_000,
        Some('m' | 'M') => 1_000_000,
        Some('g' | 'G') => 1_000_000_000,
        _ => 1,
    };
    if scale > 1 {
        digits.pop();
    }
    let number: u64 = digits.parse().map_err(|_| ADVICE)?;
    number.checked_mul(scale).ok_or(ADVICE)
}

/// One number is a range of that number alone.
pub fn clue_range(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    const ADVICE: &str = "give a range such as 22..30, 17.. or ..40";
    let (least, most) = text.split_once("..").unwrap_or((text, text));
    let least = if least.is_empty() { 0 } else { least.parse().map_err(|_| ADVICE)? };
    let most = if most.is_empty() { u32::MAX } else { most.parse().map_err(|_| ADVICE)? };
    if text.is_empty() || least > most {
        return Err(ADVICE);
    }
    Ok(least..=most)
}

pub fn samples(text: &str) -> Result<NonZeroU32, &'static str> {
    text.trim().parse().map_err(|_| "give whole numbers from 1, such as 1,8")
}

pub fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("give a share from 0 to 1, such as 0.01")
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
