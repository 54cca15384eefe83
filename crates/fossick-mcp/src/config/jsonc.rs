//! JSON as editors allow it: with comments and trailing commas.

use std::collections::HashSet;

use jsonc_parser::{CollectOptions, ParseOptions, ast, parse_to_ast};
use serde_json::Value;

pub(super) fn parse(text: &str) -> Result<Value, String> {
    let options = ParseOptions {
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        ..ParseOptions::default()
    };
    let parsed = parse_to_ast(text, &CollectOptions::default(), &options)
        .map_err(|error| format!("it is not JSON: {error}"))?;
    let Some(value) = parsed.value else { return Ok(Value::Null) };
    refuse_duplicate_keys(&value)?;
    Ok(value.into())
}

/// Only the last of two would count, and the first may be a restriction.
fn refuse_duplicate_keys(value: &ast::Value<'_>) -> Result<(), String> {
    match value {
        ast::Value::Array(array) => array.elements.iter().try_for_each(refuse_duplicate_keys),
        ast::Value::Object(object) => {
            let mut keys = HashSet::new();
            for property in &object.properties {
                let key = property.name.as_str();
                // People write comments as `"//": "…"`.
                if !keys.insert(key) && key != "//" {
                    return Err(format!("the key `{key}` appears twice in one object"));
                }
                refuse_duplicate_keys(&property.value)?;
            }
            Ok(())
        }
        _ => Ok(()),
    }
}
