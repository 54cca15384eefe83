//! Parsing a model's arguments. Another spelling of a value, such as `"5"` for 5, is accepted.
//! Anything ambiguous is an error that says what is valid.

use std::borrow::Cow;

use fossick_search::{Error, ErrorKind};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::text::shorten;

/// One value, or a list of them.
#[derive(Debug, Deserialize)]
#[serde(untagged)]
pub(super) enum OneOrList<T> {
    One(T),
    List(Vec<T>),
}

/// An argument that is one string, or a list of them.
pub(super) type Strings = OneOrList<String>;

impl<T> OneOrList<T> {
    pub(super) fn into_list(self) -> Vec<T> {
        match self {
            Self::One(one) => vec![one],
            Self::List(list) => list,
        }
    }
}

impl Default for Strings {
    fn default() -> Self {
        Self::List(Vec::new())
    }
}

impl JsonSchema for Strings {
    fn schema_name() -> Cow<'static, str> {
        "Strings".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}}]})
    }
}

/// Parses `given` into a tool's arguments, after converting each value to the type in `schema`.
pub(super) fn parse<T: DeserializeOwned>(
    given: &Value,
    schema: &Value,
    aliases: &[(&str, &str)],
) -> Result<T, Error> {
    let object = match as_object(given) {
        Some(object) => object,
        None if given.is_null() => Cow::Owned(Map::new()),
        None => return Err(not_an_object(given)),
    };
    let required = schema["required"].as_array().map_or(&[][..], Vec::as_slice);
    let mut clean = Map::new();
    for (key, value) in object.iter() {
        let name = match aliases.iter().find(|(alias, _)| alias == key) {
            Some((_, name)) => name,
            None => key.as_str(),
        };
        let Some(property) = schema["properties"].get(name) else {
            return Err(unknown(key, schema));
        };
        // Models that must fill in every argument write null or "" for those they do not want.
        let is_required = required.iter().any(|required| required == name);
        if value.is_null() || (value == "" && !is_required) {
            continue;
        }
        let value = coerce(value, property)
            .map_err(|wanted| invalid(format!("`{key}` must be {wanted}, not {}", quote(value))))?;
        if clean.get(name).is_some_and(|other| as_list(other) != as_list(&value)) {
            return Err(invalid(format!(
                "`{name}` is given twice, under two names, with different values"
            )));
        }
        clean.insert(name.to_owned(), value);
    }
    for name in required.iter().filter_map(Value::as_str) {
        if !clean.contains_key(name) {
            return Err(invalid(format!("`{name}` is required")));
        }
    }
    T::deserialize(&clean).map_err(|error| {
        // The types are right by now, so the likely cause is a negative count. serde would not say
        // which argument it is, and some may be negative.
        let is_negative = |value: &Value| value.as_i64().is_some_and(i64::is_negative);
        for (name, value) in clean.iter().filter(|(_, value)| is_negative(value)) {
            let mut alone = clean.clone();
            alone.retain(|other, value| other == name || !is_negative(value));
            if T::deserialize(&alone).is_err() {
                return invalid(format!("`{name}` must not be negative, but is {value}"));
            }
        }
        invalid(error.to_string())
    })
}

/// Converts `value` to the type of the schema's `property`. The error describes that type.
fn coerce(value: &Value, property: &Value) -> Result<Value, String> {
    if let Some(choices) = property["enum"].as_array() {
        if choices.contains(value) {
            return Ok(value.clone());
        }
        let names: Vec<_> = choices.iter().map(Value::to_string).collect();
        return Err(format!("one of {}", names.join(", ")));
    }
    let (coerced, wanted) = match property["type"].as_str() {
        Some("string") => (as_string(value), "a string"),
        Some("integer") => (as_integer(value), "a whole number"),
        Some("array") => (as_integers(value), "a list of whole numbers"),
        Some("boolean") => (as_boolean(value), "true or false"),
        Some("object") => (as_object(value).map(|it| it.into_owned().into()), "an object"),
        _ => (as_strings(value), "a string or a list of strings"),
    };
    // `or` is a second type, which is accepted but which a model is not told of.
    coerced.or_else(|| coerce(value, property.get("or")?).ok()).ok_or_else(|| wanted.to_owned())
}

fn as_string(value: &Value) -> Option<Value> {
    match value {
        Value::String(_) => Some(value.clone()),
        Value::Array(one) if one.len() == 1 => one[0].as_str().map(Value::from),
        // Only whole numbers: 1.10 would come back as "1.1".
        _ => value.as_i64().map(|number| number.to_string().into()),
    }
}

fn as_integer(value: &Value) -> Option<Value> {
    let number = match value {
        Value::String(text) => text.trim().parse().ok()?,
        _ => value.as_f64()?,
    };
    if number.fract() == 0.0 { Some(Value::from(number as i64)) } else { None }
}

fn as_integers(value: &Value) -> Option<Value> {
    match value {
        Value::Array(items) => items.iter().map(as_integer).collect(),
        Value::String(text) => {
            let items = text.trim().trim_matches(['[', ']']).split_terminator(',');
            items.map(|item| as_integer(&item.into())).collect()
        }
        _ => None,
    }
}

fn as_boolean(value: &Value) -> Option<Value> {
    match value {
        Value::String(text) => text.trim().to_ascii_lowercase().parse().ok().map(Value::Bool),
        _ => value.as_bool().map(Value::Bool),
    }
}

fn as_object(value: &Value) -> Option<Cow<'_, Map<String, Value>>> {
    match value {
        Value::String(text) => serde_json::from_str(text).ok().map(Cow::Owned),
        _ => value.as_object().map(Cow::Borrowed),
    }
}

fn as_strings(value: &Value) -> Option<Value> {
    // Some hosts pass a list on as the text of its JSON.
    if let Some(text) = value.as_str()
        && let Ok(list) = serde_json::from_str::<Vec<String>>(text)
        && !list.is_empty()
    {
        return Some(list.into());
    }
    match value {
        Value::Array(items) => items.iter().filter(|item| *item != "").map(as_string).collect(),
        _ => as_string(value),
    }
}

fn as_list(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn not_an_object(given: &Value) -> Error {
    if let Some(text) = given.as_str()
        && text.trim_start().starts_with('{')
        && let Err(error) = serde_json::from_str::<Value>(text)
    {
        let mut message = format!("the arguments must be a JSON object: {error}");
        if text.contains('\\') {
            message += r". In JSON, a regex's \ is written \\";
        }
        return invalid(message);
    }
    invalid(format!("the arguments must be a JSON object, not {}", quote(given)))
}

fn unknown(key: &str, schema: &Value) -> Error {
    let names = schema["properties"].as_object().into_iter().flat_map(Map::keys);
    let names: Vec<_> = names.map(String::as_str).collect();
    invalid(format!(
        "unknown argument `{}`; the valid ones are {}",
        shorten(key, 80),
        names.join(", ")
    ))
}

fn quote(value: &Value) -> String {
    shorten(&value.to_string(), 80).into_owned()
}

fn invalid(message: String) -> Error {
    Error::new(ErrorKind::InvalidArgument, message)
}

/// How many entries a `head_limit` argument asks for. Models write `0` for "no limit".
pub(super) fn head_limit(given: Option<usize>, default: usize, cap: usize) -> usize {
    match given {
        None => default,
        Some(0) => cap,
        Some(limit) => limit.min(cap),
    }
}
