//! Showing a spreadsheet's numbers. A date is a count of days that only its format tells from
//! any other number; it is shown in ISO 8601, whatever the format's own order.

use std::collections::HashMap;

use super::package::Package;
use crate::Error;

const SECONDS_A_DAY: i64 = 86_400;
/// The day after 9999-12-31.
const END_OF_DATES: f64 = 2_958_466.0;
/// Excel itself stops at 65,490 cell formats and about 250 number formats.
const MAX_FORMATS: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Number,
    Percent,
    Date,
    Time,
    Duration,
}

pub(super) struct CellFormats {
    meanings: Vec<Meaning>,
    dates_from_1904: bool,
}

impl CellFormats {
    pub(super) fn read(
        package: &mut Package<'_>,
        part: Option<&str>,
        dates_from_1904: bool,
    ) -> Result<Self, Error> {
        let (mut custom, mut meanings) = (HashMap::new(), Vec::new());
        if let Some(part) = part {
            let mut xml = package.stream(part)?;
            while let Some(list) = xml.next_element(|name| matches!(name, "numFmts" | "cellXfs"))?
                && custom.len() + meanings.len() < MAX_FORMATS
            {
                for format in &list.children {
                    let id =
                        format.attribute("numFmtId").and_then(|id| id.parse().ok()).unwrap_or(0);
                    match format.attribute("formatCode") {
                        Some(code) => drop(custom.insert(id, meaning_of_code(code))),
                        None => meanings.push(custom.get(&id).copied().unwrap_or(built_in(id))),
                    }
                }
            }
        }
        Ok(Self { meanings, dates_from_1904 })
    }

    pub(super) fn show(&self, stored: &str, style: Option<&str>) -> String {
        let Ok(number) = stored.trim().parse::<f64>() else { return stored.to_owned() };
        let index = style.and_then(|index| index.parse().ok()).unwrap_or(0_usize);
        let seconds = (number * SECONDS_A_DAY as f64).round() as i64;
        let (days, time) = (seconds / SECONDS_A_DAY, seconds % SECONDS_A_DAY);
        match self.meanings.get(index).copied().unwrap_or(Meaning::Number) {
            Meaning::Percent => decimal(number * 100.0) + "%",
            Meaning::Number if !stored.contains(['.', 'e', 'E']) => stored.to_owned(),
            Meaning::Number => decimal(number),
            _ if !(0.0..END_OF_DATES).contains(&number) => decimal(number),
            Meaning::Duration => clock(seconds),
            Meaning::Time if days == 0 => clock(time),
            Meaning::Date if time == 0 => self.date(days),
            Meaning::Date | Meaning::Time => format!("{} {}", self.date(days), clock(time)),
        }
    }

    fn date(&self, serial: i64) -> String {
        // Days since 0000-03-01. Excel counts a 29 February 1900 that never was.
        let days = match (self.dates_from_1904, serial) {
            (true, _) => serial + 695_361,
            (false, ..=60) => serial + 693_900,
            (false, _) => serial + 693_899,
        };
        let (century, day) = ((4 * days + 3) / 146_097, (4 * days + 3) % 146_097 / 4);
        let (year, day) = (100 * century + (4 * day + 3) / 1461, (4 * day + 3) % 1461 / 4);
        let (month, day) = ((5 * day + 2) / 153, (5 * day + 2) % 153 / 5 + 1);
        let (year, month) = if month < 10 { (year, month + 3) } else { (year + 1, month - 9) };
        format!("{year:04}-{month:02}-{day:02}")
    }
}

fn clock(seconds: i64) -> String {
    format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

/// To the 15 digits that a spreadsheet shows, so that 1.1 is not 1.1000000000000001.
fn decimal(number: f64) -> String {
    let rounded: f64 = format!("{number:.14e}").parse().unwrap_or(number);
    let is_extreme = rounded != 0.0 && !(1e-9..1e21).contains(&rounded.abs());
    if is_extreme { format!("{rounded:e}") } else { rounded.to_string() }
}

fn built_in(id: u32) -> Meaning {
    match id {
        9 | 10 => Meaning::Percent,
        14..=17 | 22 | 27..=31 | 34..=36 | 50..=58 => Meaning::Date,
        18..=21 | 32 | 33 | 45 | 47 => Meaning::Time,
        46 => Meaning::Duration,
        _ => Meaning::Number,
    }
}

fn meaning_of_code(code: &str) -> Meaning {
    let code = code.to_ascii_lowercase().replace("general", "");
    let mut symbols = String::new();
    let mut characters = code.chars();
    while let Some(character) = characters.next() {
        match character {
            '"' => drop(characters.find(|&next| next == '"')),
            '\\' | '_' | '*' => drop(characters.next()),
            // A colour, a locale or a condition, unless it is `[h]` and the like.
            '[' => {
                let inner: String = characters.by_ref().take_while(|&next| next != ']').collect();
                if matches!(inner.as_str(), "h" | "hh" | "m" | "mm" | "s" | "ss") {
                    return Meaning::Duration;
                }
            }
            ';' => break,
            symbol => symbols.push(symbol),
        }
    }
    if symbols.contains(['y', 'd']) {
        Meaning::Date
    } else if symbols.contains(['h', 's']) {
        Meaning::Time
    } else if symbols.contains('m') {
        Meaning::Date
    } else if symbols.contains('%') {
        Meaning::Percent
    } else {
        Meaning::Number
    }
}
