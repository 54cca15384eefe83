//! Arguments are forgiving, never guessed: another spelling of a value is taken, and anything
//! doubtful is an error that says what is valid.

use std::borrow::Cow;

use fossick_search::{Error, ErrorKind};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::text::shorten;

/// One string, or a list of them.
#[derive(Debug, Default, Deserialize)]
pub(super) struct Strings(pub(super) Vec<String>);

impl JsonSchema for Strings {
    fn schema_name() -> Cow<'static, str> {
        "Strings".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}}]})
    }
}

pub(super) fn parse<T: DeserializeOwned>(
    given: &Value,
    schema: &Value,
    aliases: &[(&str, &str)],
) -> Result<T, Error> {
    let object = match given {
        Value::Null => Some(Cow::Owned(Map::new())),
        given => as_object(given),
    };
    let object = object.ok_or_else(|| {
        invalid(format!("the arguments must be a JSON object, not {}", quote(given)))
    })?;
    let required = schema["required"].as_array().map_or(&[][..], Vec::as_slice);
    let mut clean = Map::new();
    for (key, value) in object.iter() {
        let name = aliases.iter().find(|(alias, _)| alias == key).map_or(&**key, |(_, name)| name);
        let property = schema["properties"].get(name).ok_or_else(|| unknown(key, schema))?;
        if value.is_null() || (value == "" && !required.iter().any(|it| it == name)) {
            continue;
        }
        let value = coerce(value, property)
            .map_err(|wanted| invalid(format!("`{key}` must be {wanted}, not {}", quote(value))))?;
        if clean.get(name).is_some_and(|other| *other != value) {
            return Err(invalid(format!(
                "`{name}` is given twice, under two names, with different values"
            )));
        }
        clean.insert(name.to_owned(), value);
    }
    if let Some(missing) =
        required.iter().filter_map(Value::as_str).find(|it| !clean.contains_key(*it))
    {
        return Err(invalid(format!("`{missing}` is required")));
    }
    let negative = clean.iter().find(|(_, value)| value.as_i64().is_some_and(i64::is_negative));
    let negative =
        negative.map(|(name, value)| format!("`{name}` must not be negative, but is {value}"));
    T::deserialize(Value::Object(clean))
        .map_err(|error| invalid(negative.unwrap_or(error.to_string())))
}

/// `value` as `property` wants it, or what it wants.
fn coerce(value: &Value, property: &Value) -> Result<Value, String> {
    if let Some(members) = property["enum"].as_array() {
        let names: Vec<_> = members.iter().map(Value::to_string).collect();
        return members
            .iter()
            .find(|it| *it == value)
            .cloned()
            .ok_or(format!("one of {}", names.join(", ")));
    }
    let (coerced, wanted) = match property["type"].as_str() {
        Some("string") => (as_string(value), "a string"),
        Some("integer") => (as_integer(value), "a whole number"),
        Some("array") => (as_integers(value), "a list of whole numbers"),
        Some("boolean") => (as_boolean(value), "true or false"),
        Some("object") => (as_object(value).map(|it| it.into_owned().into()), "an object"),
        _ => (as_strings(value), "a string or a list of strings"),
    };
    coerced.ok_or(wanted.to_owned())
}

fn as_string(value: &Value) -> Option<Value> {
    match value {
        Value::String(_) => Some(value.clone()),
        Value::Array(one) if one.len() == 1 => one[0].as_str().map(Value::from),
        // Not a fraction, which may have been written with other digits.
        _ => value.as_i64().map(|number| number.to_string().into()),
    }
}

fn as_integer(value: &Value) -> Option<Value> {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())?;
    (number.fract() == 0.0).then(|| (number as i64).into())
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
    value
        .as_bool()
        .or_else(|| value.as_str()?.trim().to_ascii_lowercase().parse().ok())
        .map(Value::from)
}

fn as_object(value: &Value) -> Option<Cow<'_, Map<String, Value>>> {
    match value {
        Value::String(text) => serde_json::from_str(text).ok().map(Cow::Owned),
        _ => value.as_object().map(Cow::Borrowed),
    }
}

fn as_strings(value: &Value) -> Option<Value> {
    // Some hosts pass a list on as the text of its JSON.
    let listed = value.as_str().and_then(|text| serde_json::from_str::<Vec<String>>(text).ok());
    match (value, listed.filter(|list| !list.is_empty())) {
        (_, Some(list)) => Some(list.into()),
        (Value::Array(items), _) => items.iter().filter(|it| *it != "").map(as_string).collect(),
        _ => as_string(value).map(|item| vec![item].into()),
    }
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

/// `head_limit`: absent is the default, and `0` is the cap.
pub(super) fn head_limit(given: Option<usize>, default: usize, cap: usize) -> usize {
    given.map_or(default, |limit| if limit == 0 { cap } else { limit.min(cap) })
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Sort {
    Path,
    Modified,
}

impl From<Sort> for fossick_search::Sort {
    fn from(sort: Sort) -> Self {
        match sort {
            Sort::Path => Self::Path,
            Sort::Modified => Self::Modified,
        }
    }
}
