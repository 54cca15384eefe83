//! Turning the options that a caller passed into a request, by way of the request's serde form.

use std::ffi::OsString;
use std::fmt::Display;

use fossick::{Error, ErrorKind};
use serde::de::{self, DeserializeOwned, Expected, Unexpected};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use serde_value::ValueDeserializer;

/// A package's language, which decides how it spells options.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    /// Names are in camelCase, and times in milliseconds.
    Node,
    /// Names and times are as in the serde forms.
    Python,
}

impl Language {
    fn spell(self, name: &str) -> String {
        if self == Self::Python {
            return name.to_owned();
        }
        let mut spelled = Vec::new();
        push_node_name(name, &mut spelled);
        String::from_utf8_lossy(&spelled).into_owned()
    }
}

/// Appends Node's name for a field of a serde form: `nextOffset` for `next_offset`.
///
/// Returns whether the field is a time. Those are seconds in the forms, but milliseconds in Node,
/// where their names end in `Ms`.
pub fn push_node_name(field: &str, out: &mut Vec<u8>) -> bool {
    let mut starts_word = false;
    for byte in field.bytes() {
        if byte != b'_' {
            out.push(if starts_word { byte.to_ascii_uppercase() } else { byte });
        }
        starts_word = byte == b'_';
    }
    let is_time = matches!(field, "timeout" | "modified");
    if is_time {
        out.extend_from_slice(b"Ms");
    }
    is_time
}

/// An option that was refused. The message starts with its name, as the caller spelled it.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct OptionError {
    /// What is wrong, worded for a person.
    pub message: String,
    /// Whether the option is unknown or of the wrong type, as opposed to having a bad value.
    pub is_type_error: bool,
}

impl OptionError {
    fn with_name(self, name: &str) -> Self {
        Self { message: format!("{name}: {}", self.message), ..self }
    }
}

/// Keeps the kind of error that serde reports, which serde_json's own error reduces to text. The
/// wording is still serde_json's.
impl de::Error for OptionError {
    fn custom<T: Display>(problem: T) -> Self {
        Self { message: problem.to_string(), is_type_error: false }
    }

    fn invalid_type(given: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let message = serde_json::Error::invalid_type(given, expected).to_string();
        Self { message, is_type_error: true }
    }

    fn unknown_field(field: &str, expected: &'static [&'static str]) -> Self {
        let message = serde_json::Error::unknown_field(field, expected).to_string();
        Self { message, is_type_error: true }
    }
}

impl From<OptionError> for Error {
    fn from(error: OptionError) -> Self {
        Self::new(ErrorKind::InvalidArgument, error.message)
    }
}

/// The options that a caller passed, without the one that cancels a call.
pub struct Options {
    language: Language,
    given: Map<String, Value>,
    /// The options that have been looked for, to list when one is unknown.
    known: Vec<String>,
}

impl Options {
    /// `given` has the names as the caller spelled them.
    pub fn new(language: Language, given: Map<String, Value>) -> Self {
        Self { language, given, known: Vec::new() }
    }

    /// Parses and removes an option that is not a field of the request's serde form.
    pub(crate) fn take<T: DeserializeOwned>(
        &mut self,
        name: &str,
    ) -> Result<Option<T>, OptionError> {
        let Some(value) = self.remove(name) else { return Ok(None) };
        match T::deserialize(deserializer(&value)) {
            Ok(value) => Ok(Some(value)),
            Err(error) => Err(error.with_name(&self.language.spell(name))),
        }
    }

    /// Sets the remaining options on `request`, which holds the defaults. `names` are the fields of
    /// its serde form that are options.
    pub(crate) fn apply<T: Serialize + DeserializeOwned>(
        mut self,
        request: T,
        names: &[&str],
    ) -> Result<T, OptionError> {
        if self.given.is_empty() {
            return Ok(request);
        }
        let Ok(Value::Object(mut form)) = serde_json::to_value(request) else {
            unreachable!("a request's form is an object")
        };
        for name in names {
            let field = form.get_mut(*name).expect("each option is a field of the form");
            let Some(value) = self.remove(name) else { continue };
            match (field, value) {
                // Part of a budget leaves the rest at this request's defaults.
                (Value::Object(defaults), Value::Object(given)) => defaults.extend(given),
                // One value will do for a list.
                (Value::Array(list), value) if !value.is_array() => *list = vec![value],
                (field, value) => *field = value,
            }
        }
        if let Some(unknown) = self.given.keys().next() {
            let known = self.known.join(", ");
            let message = format!("{unknown}: there is no such option; the options are {known}");
            return Err(OptionError { message, is_type_error: true });
        }
        serde_path_to_error::deserialize(deserializer(&form)).map_err(|error| {
            let path = error.path().to_string();
            let name = path.split(['.', '[']).next().unwrap_or_default();
            let spelled = self.language.spell(name);
            if form.get(name).is_some_and(has_invalid_unicode) {
                let message = format!("{spelled}: it is not valid Unicode");
                return OptionError { message, is_type_error: false };
            }
            error.into_inner().with_name(&path.replacen(name, &spelled, 1))
        })
    }

    /// Removes the option for the field `name`, and returns its value in the units of the form.
    fn remove(&mut self, name: &str) -> Option<Value> {
        let spelled = self.language.spell(name);
        let mut value = self.given.remove(&spelled);
        if spelled.ends_with("Ms")
            && let Some(Value::Number(milliseconds)) = &value
        {
            value = milliseconds.as_f64().map(|milliseconds| Value::from(milliseconds / 1000.0));
        }
        // The budget is the one option with fields, and this is its one field of two words.
        if self.language == Language::Node
            && let Some(Value::Object(budget)) = &mut value
            && let Some(bytes) = budget.remove("textBytes")
        {
            budget.insert("text_bytes".to_owned(), bytes);
        }
        self.known.push(spelled);
        value
    }
}

/// A deserializer of `json` whose errors are [`OptionError`]s.
fn deserializer(json: &impl Serialize) -> ValueDeserializer<OptionError> {
    ValueDeserializer::new(serde_value::to_value(json).expect("serde's values include JSON's"))
}

/// Parses the JSON argument called `name`.
pub fn parse<T: DeserializeOwned>(name: &str, json: &str) -> Result<T, Error> {
    // By way of a `Value`, so that errors give no position in a text that the caller never saw.
    let parsed = serde_json::from_str(json).and_then(serde_json::from_value);
    parsed.map_err(|error| Error::new(ErrorKind::InvalidArgument, format!("{name}: {error}")))
}

/// Python passes a string that is not valid Unicode as an `OsString`, which only a path accepts.
fn has_invalid_unicode(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_invalid_unicode),
        _ => OsString::deserialize(value).is_ok(),
    }
}

#[cfg(test)]
mod tests {
    use std::ffi::OsStr;
    use std::time::Duration;

    use fossick::{Grep, GrepOutput, ReadFile};
    use serde_json::json;

    use super::*;
    use crate::option_names::{GREP, READ};

    fn options(language: Language, given: Value) -> Options {
        Options::new(language, serde_json::from_value(given).unwrap())
    }

    #[test]
    fn a_wrong_type_is_told_from_a_bad_value() {
        for (given, is_type_error, start) in [
            (json!({"literal": "yes"}), true, r#"literal: invalid type: string "yes", expected a"#),
            (json!({"literal": null}), true, "literal: invalid type: null"),
            (json!({"limit": 1.5}), true, "limit: invalid type: floating point `1.5`"),
            (json!({"output": 7}), true, "output: invalid type: integer `7`"),
            (
                json!({"paths": ["a", 7]}),
                true,
                "paths[1]: invalid type: integer `7`, expected a path",
            ),
            (json!({"colour": 1}), true, "colour: there is no such option"),
            (json!({"limit": -1}), false, "limit: invalid value: integer `-1`"),
            (json!({"output": "all"}), false, "output: unknown variant `all`, expected one of `"),
            (json!({"timeout": -1}), false, "timeout: it must be a finite number"),
            (json!({"globs": OsStr::new("a")}), false, "globs: it is not valid Unicode"),
        ] {
            let error = options(Language::Python, given).apply(Grep::new(""), GREP).unwrap_err();
            assert!(error.message.starts_with(start), "{error}");
            assert_eq!(error.is_type_error, is_type_error, "{error}");
        }
    }

    #[test]
    fn an_unknown_field_of_an_option_is_a_type_error() {
        let given = options(Language::Python, json!({"budget": {"colour": 1}}));
        let error = given.apply(ReadFile::new("a"), READ).unwrap_err();
        assert!(error.is_type_error);
        assert!(error.message.contains("unknown field `colour`, expected one of `"), "{error}");
    }

    #[test]
    fn part_of_a_budget_leaves_a_reads_other_defaults() {
        let given = options(Language::Python, json!({"budget": {"tokens": 50_000}}));
        let read = given.apply(ReadFile::new("a"), READ).unwrap();
        assert_eq!(read.budget, fossick::Budget { tokens: 50_000, ..ReadFile::new("a").budget });
    }

    #[test]
    fn an_error_has_the_name_as_node_spells_it() {
        let given = options(Language::Node, json!({"typesNot": [7]}));
        let error = given.apply(Grep::new(""), GREP).unwrap_err();
        assert!(error.message.starts_with("typesNot[0]: invalid type"), "{error}");

        let mut given = options(Language::Node, json!({"lines": 1}));
        let error = given.take::<bool>("lines").unwrap_err();
        assert!(error.is_type_error && error.message.starts_with("lines: invalid type"), "{error}");
    }

    #[test]
    fn valid_options_reach_the_request() {
        let given = json!({"output": "count", "timeoutMs": 1500, "paths": OsStr::new("src")});
        let grep = options(Language::Node, given).apply(Grep::new(""), GREP).unwrap();
        assert_eq!(grep.output, GrepOutput::Count);
        assert_eq!(grep.timeout, Some(Duration::from_millis(1500)));
        assert_eq!(grep.paths, [OsStr::new("src")]);
    }
}
