//! Turning the options that a caller passed into a request, by way of the request's serde form.

use std::ffi::OsString;

use fossick::{Error, ErrorKind};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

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
pub struct OptionError {
    /// For a person.
    pub message: String,
    /// Whether the option is unknown or of the wrong type, as opposed to having a bad value.
    pub is_type_error: bool,
}

impl OptionError {
    fn new(name: &str, error: &serde_json::Error) -> Self {
        let problem = error.to_string();
        // serde tells the kinds of error apart only by their messages.
        let is_type_error =
            problem.starts_with("invalid type") || problem.starts_with("unknown field");
        Self { message: format!("{name}: {problem}"), is_type_error }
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
        match T::deserialize(value) {
            Ok(value) => Ok(Some(value)),
            Err(error) => Err(OptionError::new(&self.language.spell(name), &error)),
        }
    }

    /// Sets the remaining options on `request`, which holds the defaults. Each field of its serde
    /// form is an option, except those in `not_options`.
    pub(crate) fn apply<T: Serialize + DeserializeOwned>(
        mut self,
        request: T,
        not_options: &[&str],
    ) -> Result<T, OptionError> {
        if self.given.is_empty() {
            return Ok(request);
        }
        let Ok(Value::Object(mut form)) = serde_json::to_value(request) else {
            unreachable!("a request's form is an object")
        };
        for (name, field) in &mut form {
            if !not_options.contains(&name.as_str())
                && let Some(value) = self.remove(name)
            {
                // One value will do for a list.
                let needs_list = field.is_array() && !value.is_array();
                *field = if needs_list { Value::Array(vec![value]) } else { value };
            }
        }
        if let Some(unknown) = self.given.keys().next() {
            let known = self.known.join(", ");
            let message = format!("{unknown}: there is no such option; the options are {known}");
            return Err(OptionError { message, is_type_error: true });
        }
        serde_path_to_error::deserialize(&form).map_err(|error| {
            let path = error.path().to_string();
            let name = path.split(['.', '[']).next().unwrap_or_default();
            let spelled = self.language.spell(name);
            if form.get(name).is_some_and(has_invalid_unicode) {
                let message = format!("{spelled}: it is not valid Unicode");
                return OptionError { message, is_type_error: false };
            }
            OptionError::new(&path.replacen(name, &spelled, 1), error.inner())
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
