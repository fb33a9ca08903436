//! Dates and times, between the integers that store them and ISO 8601 text.

use chrono::{DateTime, NaiveDateTime, SecondsFormat};

const NANOS_PER_SECOND: i128 = 1_000_000_000;
const NANOS_PER_DAY: i128 = 86_400 * NANOS_PER_SECOND;

/// From the coarsest to the finest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum TimeUnit {
    Seconds,
    Millis,
    Micros,
    Nanos,
}

/// What an integer counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Temporal {
    /// Days since 1970.
    Date,
    /// Since midnight.
    Time(TimeUnit),
    /// Since 1970. Unless it `is_utc`, it is what a clock showed in some unknown zone.
    Timestamp { unit: TimeUnit, is_utc: bool },
}

impl Temporal {
    fn nanos_per_step(self) -> i128 {
        let (Temporal::Time(unit) | Temporal::Timestamp { unit, .. }) = self else { return NANOS_PER_DAY };
        match unit {
            TimeUnit::Seconds => NANOS_PER_SECOND,
            TimeUnit::Millis => 1_000_000,
            TimeUnit::Micros => 1_000,
            TimeUnit::Nanos => 1,
        }
    }

    /// `2024-05-01`, `12:30:00.250` or `2024-05-01T12:30:00Z`. `None` if it is past the calendar's ends.
    pub fn spell(self, steps: i128) -> Option<String> {
        let nanos = steps.checked_mul(self.nanos_per_step())?;
        let seconds = nanos.div_euclid(NANOS_PER_SECOND).try_into().ok()?;
        let moment = DateTime::from_timestamp(seconds, nanos.rem_euclid(NANOS_PER_SECOND) as u32)?;
        match self {
            Temporal::Date => Some(moment.date_naive().to_string()),
            Temporal::Time(_) if (0..NANOS_PER_DAY).contains(&nanos) => Some(moment.time().to_string()),
            Temporal::Time(_) => None,
            Temporal::Timestamp { is_utc: true, .. } => Some(moment.to_rfc3339_opts(SecondsFormat::AutoSi, true)),
            Temporal::Timestamp { .. } => Some(format!("{}T{}", moment.date_naive(), moment.time())),
        }
    }

    /// The way back from [`Temporal::spell`].
    pub fn parse(self, text: &str) -> Option<i64> {
        let moment = match self {
            Temporal::Date => NaiveDateTime::new(text.parse().ok()?, Default::default()),
            Temporal::Time(_) => NaiveDateTime::new(Default::default(), text.parse().ok()?),
            Temporal::Timestamp { .. } => text.trim_end_matches('Z').parse().ok()?,
        };
        let moment = moment.and_utc();
        let nanos = i128::from(moment.timestamp()) * NANOS_PER_SECOND + i128::from(moment.timestamp_subsec_nanos());
        (nanos / self.nanos_per_step()).try_into().ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_comes_back_from_its_text() {
        let stamp = |unit, is_utc| Temporal::Timestamp { unit, is_utc };
        for (temporal, steps, text) in [
            (Temporal::Date, -1, "1969-12-31"),
            (Temporal::Time(TimeUnit::Millis), 45_000_250, "12:30:00.250"),
            (stamp(TimeUnit::Seconds, true), 1_714_566_600, "2024-05-01T12:30:00Z"),
            (stamp(TimeUnit::Nanos, false), -1, "1969-12-31T23:59:59.999999999"),
        ] {
            assert_eq!(temporal.spell(steps.into()).as_deref(), Some(text));
            assert_eq!(temporal.parse(text), Some(steps));
        }
        assert_eq!(stamp(TimeUnit::Seconds, true).spell(i64::MAX.into()), None);
    }
}
