//! A spreadsheet's dates and times, which are counts of days. They are shown in ISO 8601, whatever
//! the format's own order, since `01/02/03` can be read in three ways.

use jiff::SignedDuration;
use jiff::civil::date;

const MILLISECONDS_A_DAY: i64 = 86_400_000;
/// The day after 9999-12-31.
const END_OF_DATES: f64 = 2_958_466.0;

/// The year from which a workbook counts its days.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Epoch {
    Year1900,
    Year1904,
}

impl Epoch {
    pub(super) fn new(is_1904: bool) -> Self {
        if is_1904 { Self::Year1904 } else { Self::Year1900 }
    }
}

#[derive(Clone, Copy)]
pub(super) struct DateKind {
    meaning: Meaning,
    has_weekday: bool,
    has_milliseconds: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Date,
    Time,
    Duration,
}

impl DateKind {
    /// From a format's letters, with `]` for elapsed time and `0` for a fraction of a second.
    pub(super) fn of(letters: &str) -> Option<Self> {
        let meaning = if letters.is_empty() {
            return None;
        } else if letters.contains(']') {
            Meaning::Duration
        } else if letters.contains(['h', 's']) && !letters.contains(['y', 'd']) {
            Meaning::Time
        } else {
            Meaning::Date
        };
        let (has_weekday, has_milliseconds) = (letters.contains("ddd"), letters.contains('0'));
        Some(Self { meaning, has_weekday, has_milliseconds })
    }
}

/// `None` for a number that is no date.
pub(super) fn show(number: f64, kind: DateKind, epoch: Epoch) -> Option<String> {
    if number.abs() >= END_OF_DATES || (number < 0.0 && kind.meaning == Meaning::Date) {
        return None;
    }
    let step = if kind.has_milliseconds { 1 } else { 1000 };
    let total = (number.abs() * (MILLISECONDS_A_DAY / step) as f64).round() as i64 * step;
    let clock = |milliseconds: i64| {
        let seconds = milliseconds / 1000;
        let clock = format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
        if kind.has_milliseconds { format!("{clock}.{:03}", milliseconds % 1000) } else { clock }
    };
    let (serial, time) = (total / MILLISECONDS_A_DAY, total % MILLISECONDS_A_DAY);
    if number < 0.0 {
        return Some(format!("-{}", clock(total)));
    }
    // A time format on a few days is a sum of hours, not a moment in the first year.
    if kind.meaning == Meaning::Duration || (kind.meaning == Meaning::Time && serial < 366) {
        return Some(clock(total));
    }
    // Excel counts a 29 February 1900 that never was.
    let day_zero = match (epoch, serial) {
        (Epoch::Year1904, _) => date(1904, 1, 1),
        (Epoch::Year1900, ..=60) => date(1899, 12, 31),
        (Epoch::Year1900, _) => date(1899, 12, 30),
    };
    let day = day_zero.checked_add(SignedDuration::from_hours(24 * serial)).ok()?;
    let mut shown = day.strftime(if kind.has_weekday { "%a %F" } else { "%F" }).to_string();
    if time > 0 || kind.meaning == Meaning::Time {
        shown = format!("{shown} {}", clock(time));
    }
    Some(shown)
}
