//! Deriving a tool's JSON Schema from the struct of its arguments.

use std::fmt;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::DeserializeOwned;
use serde::de::value::StrDeserializer;
use serde_json::{Map, Value};

/// The JSON Schema of `T`, without the keywords that would only cost a model tokens, or that a
/// model API refuses.
pub(super) fn of<T: JsonSchema>() -> Value {
    let mut settings = SchemaSettings::default();
    settings.inline_subschemas = true;
    settings.meta_schema = None;
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.remove("title");
    // With it, a host that checks calls against the schema would refuse the aliases.
    schema.remove("additionalProperties");
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        for property in properties.values_mut().filter_map(Value::as_object_mut) {
            simplify(property);
        }
    }
    schema.to_value()
}

/// Takes each argument that has an alias out of `required`, and says in its description that it is.
///
/// A host that checks calls against the schema would refuse one that uses the alias. The APIs take
/// no `anyOf` at the top of a schema, which could require one of several names.
pub(super) fn allow_aliases(schema: &mut Value, aliases: &[(&str, &str)]) {
    for (_, name) in aliases {
        let Some(required) = schema["required"].as_array_mut() else { return };
        let Some(index) = required.iter().position(|required| required == name) else { continue };
        required.remove(index);
        let mut property = &mut schema["properties"][name];
        if property.get("anyOf").is_some() {
            property = &mut property["anyOf"][0];
        }
        property["description"] = match property["description"].as_str() {
            Some(description) => format!("Required. {description}").into(),
            None => "Required".into(),
        };
    }
}

fn simplify(property: &mut Map<String, Value>) {
    property.retain(|keyword, _| !matches!(keyword.as_str(), "default" | "format" | "minimum"));
    // schemars lets an `Option` be null. A model should leave the argument out instead.
    if let Some(Value::Array(choices)) = property.get_mut("enum") {
        choices.retain(|choice| !choice.is_null());
    }
    if let Some(Value::Array(type_and_null)) = property.get("type") {
        property["type"] = type_and_null[0].clone();
    }
    // Vertex refuses a request if anything is beside an `anyOf`.
    if property.contains_key("anyOf")
        && let Some(description) = property.shift_remove("description")
    {
        property["anyOf"][0]["description"] = description;
    }
}

/// The schema of an enum that has only a serde form: a string that is one of its variants.
pub(super) fn choices<T: DeserializeOwned>(_: &mut SchemaGenerator) -> Schema {
    // serde lists an enum's variants only when it refuses a name.
    let Err(Variants(names)) = T::deserialize(StrDeserializer::new("")) else {
        unreachable!("no variant has an empty name")
    };
    json_schema!({"type": "string", "enum": names})
}

/// A serde error that keeps only the names of the enum variants that would have been accepted.
#[derive(Debug, thiserror::Error)]
#[error("expected one of {0:?}")]
struct Variants(&'static [&'static str]);

impl serde::de::Error for Variants {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self(&[])
    }

    fn unknown_variant(_: &str, expected: &'static [&'static str]) -> Self {
        Self(expected)
    }
}
