//! How a flag of `fossick grep` is declared to clap, and applied.
//!
//! clap's derive forgets the order of flags. In rg the order matters: `--no-hidden -uu` searches
//! hidden files, and `-uu --no-hidden` does not.

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Arg, ArgAction, ArgMatches, Command};

use super::flags::GROUPS;
use super::options::Options;

pub(super) struct Flag {
    /// Its spellings, with spaces between. The first long one is its name.
    names: &'static str,
    /// Empty for a flag that `--help` leaves out.
    help: &'static str,
    effect: Effect,
}

type SetText = fn(&mut Options, &str) -> Result<(), String>;

enum Effect {
    Switch(fn(&mut Options)),
    /// With the flag that turns it off again.
    Toggle(&'static str, fn(&mut Options, bool)),
    Number(fn(&mut Options, usize)),
    /// With what `--help` calls the value.
    Value(&'static str, SetText),
}

pub(super) const fn switch(names: &'static str, help: &'static str, set: fn(&mut Options)) -> Flag {
    Flag { names, help, effect: Effect::Switch(set) }
}

pub(super) const fn toggle(
    names: &'static str,
    negation: &'static str,
    help: &'static str,
    set: fn(&mut Options, bool),
) -> Flag {
    Flag { names, help, effect: Effect::Toggle(negation, set) }
}

pub(super) const fn number(
    names: &'static str,
    help: &'static str,
    set: fn(&mut Options, usize),
) -> Flag {
    Flag { names, help, effect: Effect::Number(set) }
}

pub(super) const fn value(
    names: &'static str,
    value_name: &'static str,
    help: &'static str,
    set: SetText,
) -> Flag {
    Flag { names, help, effect: Effect::Value(value_name, set) }
}

impl Flag {
    fn negation(&self) -> Option<&'static str> {
        if let Effect::Toggle(negation, _) = self.effect { Some(negation) } else { None }
    }

    fn apply(&self, options: &mut Options, name: &str, value: &str) -> Result<(), String> {
        match self.effect {
            Effect::Switch(set) => set(options),
            Effect::Toggle(negation, set) => set(options, name != name_of(negation)),
            Effect::Number(set) => {
                set(options, value.parse().map_err(|_| "it must be a whole number")?)
            }
            Effect::Value(_, set) => set(options, value)?,
        }
        Ok(())
    }
}

fn long_names(names: &'static str) -> impl Iterator<Item = &'static str> {
    names.split(' ').filter_map(|name| name.strip_prefix("--"))
}

fn name_of(names: &'static str) -> &'static str {
    long_names(names).next().expect("each flag has a long name")
}

/// Even a switch is given a value each time that it occurs, so that clap records where that was.
fn arg(names: &'static str, value_name: Option<&'static str>) -> Arg {
    let name = name_of(names);
    let short = names.chars().nth(1).filter(|&letter| letter != '-');
    let arg = Arg::new(name).long(name).short(short).aliases(long_names(names).skip(1));
    match value_name {
        Some(value_name) => arg.value_name(value_name).allow_hyphen_values(true),
        None => arg.num_args(0).default_missing_value(""),
    }
    .action(ArgAction::Append)
}

impl clap::Args for Options {
    fn augment_args(mut command: Command) -> Command {
        for (heading, flags) in GROUPS {
            for flag in *flags {
                let value_name = match flag.effect {
                    Effect::Switch(_) | Effect::Toggle(..) => None,
                    Effect::Number(_) => Some("N"),
                    Effect::Value(value_name, _) => Some(value_name),
                };
                let declared = arg(flag.names, value_name).help(flag.help).help_heading(heading);
                command = command.arg(declared.hide(flag.help.is_empty()));
                if let Some(negation) = flag.negation() {
                    command = command.arg(arg(negation, None).hide(true));
                }
            }
        }
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Options {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut options = Self::default();
        options.update_from_arg_matches(matches)?;
        Ok(options)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        let mut given = Vec::new();
        for flag in GROUPS.iter().flat_map(|(_, flags)| *flags) {
            for name in [flag.names].into_iter().chain(flag.negation()).map(name_of) {
                if let Some(places) = matches.indices_of(name)
                    && let Some(values) = matches.get_many::<String>(name)
                {
                    given.extend(
                        places.zip(values).map(|(place, value)| (place, flag, name, value)),
                    );
                }
            }
        }
        given.sort_by_key(|(place, ..)| *place);
        for (_, flag, name, value) in given {
            if let Err(why) = flag.apply(self, name, value) {
                let message = format!("--{name} cannot be {value:?}: {why}");
                // For `refusal`. clap would add the usage of `fossick`, not that of `grep`.
                let mut error = clap::Error::new(ErrorKind::InvalidValue);
                error.insert(ContextKind::Custom, ContextValue::String(message));
                return Err(error);
            }
        }
        Ok(())
    }
}
