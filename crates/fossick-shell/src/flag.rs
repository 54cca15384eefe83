//! A table of flags, and parsing a command line by one.
//!
//! Flags take effect in the order in which they are given, as they do in rg and in grep: `--no-hidden
//! -uu` searches hidden files, and `-uu --no-hidden` does not.

use std::ffi::{OsStr, OsString};

use lexopt::{Arg, Parser};

/// One flag, and what it does to the options `O`.
pub(crate) struct Flag<O> {
    /// Its spellings, with spaces between.
    pub(crate) names: &'static str,
    /// Empty for a flag that `fossick grep --help` leaves out.
    pub(crate) help: &'static str,
    effect: Effect<O>,
}

type SetText<O> = fn(&mut O, &str) -> Result<(), String>;

enum Effect<O> {
    Switch(fn(&mut O)),
    /// With the flag that turns it off again.
    Toggle(&'static str, fn(&mut O, bool)),
    Number(fn(&mut O, usize)),
    /// With what `--help` calls the value.
    Value(&'static str, SetText<O>),
    /// A value that need not be UTF-8.
    Bytes(&'static str, fn(&mut O, &OsStr)),
    /// A value that can be given only after a `=`, with what it is otherwise.
    OptionalValue(&'static str, SetText<O>),
    /// The real program has the flag, and we do not.
    Lacking,
}

/// Why a command line does not parse. A flag is spelled as it was given.
pub(crate) enum FlagError {
    Unknown(String),
    /// The flag is one of the real program's, with these spellings.
    Lacking(&'static str),
    BadValue {
        flag: String,
        value: OsString,
        why: String,
    },
    Syntax(lexopt::Error),
}

pub(crate) const fn switch<O>(names: &'static str, help: &'static str, set: fn(&mut O)) -> Flag<O> {
    Flag { names, help, effect: Effect::Switch(set) }
}

pub(crate) const fn toggle<O>(
    names: &'static str,
    negation: &'static str,
    help: &'static str,
    set: fn(&mut O, bool),
) -> Flag<O> {
    Flag { names, help, effect: Effect::Toggle(negation, set) }
}

pub(crate) const fn number<O>(
    names: &'static str,
    help: &'static str,
    set: fn(&mut O, usize),
) -> Flag<O> {
    Flag { names, help, effect: Effect::Number(set) }
}

pub(crate) const fn value<O>(
    names: &'static str,
    value_name: &'static str,
    help: &'static str,
    set: SetText<O>,
) -> Flag<O> {
    Flag { names, help, effect: Effect::Value(value_name, set) }
}

pub(crate) const fn bytes<O>(
    names: &'static str,
    value_name: &'static str,
    help: &'static str,
    set: fn(&mut O, &OsStr),
) -> Flag<O> {
    Flag { names, help, effect: Effect::Bytes(value_name, set) }
}

pub(crate) const fn optional_value<O>(
    names: &'static str,
    default: &'static str,
    set: SetText<O>,
) -> Flag<O> {
    Flag { names, help: "", effect: Effect::OptionalValue(default, set) }
}

pub(crate) const fn lacking<O>(names: &'static str) -> Flag<O> {
    Flag { names, help: "", effect: Effect::Lacking }
}

impl<O> Flag<O> {
    pub(crate) fn value_name(&self) -> Option<&'static str> {
        match self.effect {
            Effect::Number(_) => Some("N"),
            Effect::Value(name, _) | Effect::Bytes(name, _) => Some(name),
            _ => None,
        }
    }

    pub(crate) fn is_spelled(&self, given: &str) -> bool {
        matches!(self.effect, Effect::Toggle(negation, _) if negation == given)
            || self.names.split(' ').any(|name| name == given)
    }

    /// Applies the flag, which was spelled `given`. Its value, if it has one, is next in `parser`.
    fn apply(&self, options: &mut O, given: String, parser: &mut Parser) -> Result<(), FlagError> {
        let value = match self.effect {
            Effect::OptionalValue(default, _) => parser.optional_value().unwrap_or(default.into()),
            _ if self.value_name().is_some() => parser.value().map_err(FlagError::Syntax)?,
            _ => OsString::new(),
        };
        let refuse = |why: &str| FlagError::BadValue {
            flag: given.clone(),
            value: value.clone(),
            why: why.into(),
        };
        let text = || value.to_str().ok_or_else(|| refuse("it must be UTF-8"));
        match self.effect {
            Effect::Switch(set) => set(options),
            Effect::Toggle(negation, set) => set(options, given != negation),
            Effect::Number(set) => {
                set(options, text()?.parse().map_err(|_| refuse("it must be a whole number"))?)
            }
            Effect::Value(_, set) | Effect::OptionalValue(_, set) => {
                set(options, text()?).map_err(|why| refuse(&why))?
            }
            Effect::Bytes(_, set) => set(options, &value),
            Effect::Lacking => return Err(FlagError::Lacking(self.names)),
        }
        Ok(())
    }
}

/// Applies the flags that `parser` has to `options`, and returns the other words. A flag that is in
/// several `tables` is taken from the first.
pub(crate) fn parse<O>(
    mut parser: Parser,
    tables: &[&[Flag<O>]],
    options: &mut O,
) -> Result<Vec<OsString>, FlagError> {
    let mut words = Vec::new();
    while let Some(arg) = parser.next().map_err(FlagError::Syntax)? {
        let given = match arg {
            Arg::Short(letter) => format!("-{letter}"),
            Arg::Long(name) => format!("--{name}"),
            Arg::Value(word) => {
                words.push(word);
                continue;
            }
        };
        match tables.iter().copied().flatten().find(|flag| flag.is_spelled(&given)) {
            Some(flag) => flag.apply(options, given, &mut parser)?,
            None => return Err(FlagError::Unknown(given)),
        }
    }
    Ok(words)
}

/// Refuses a value that is not among `choices`.
pub(crate) fn one_of(given: &str, choices: &[&str]) -> Result<(), String> {
    if choices.contains(&given) { Ok(()) } else { Err(format!("fossick takes one of {choices:?}")) }
}
