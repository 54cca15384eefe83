//! Picks the searchable text out of a JSON Schema.

use std::collections::VecDeque;

use serde_json::Value;

use super::terms::clip;

/// The most nested schemas that are read in a tool's input schema, which bounds the work on a wide
/// or deep one. Real ones have a few dozen.
const MAX_SUBSCHEMAS: usize = 512;

/// The most text that is indexed from a tool's parameters: room for about forty described ones.
/// More would blur what the tool is for.
const MAX_TEXT_BYTES: usize = 4096;

/// The most that is indexed of one parameter's name, description or value, so that one long
/// description cannot crowd out the other parameters.
const MAX_PIECE_BYTES: usize = 512;

/// The most allowed values that are indexed for one parameter, so that a list of every country or
/// time zone cannot crowd out the other parameters.
const MAX_ENUM_VALUES: usize = 32;

/// The names, descriptions and allowed values of the parameters in `schema`.
///
/// The walk is breadth first, so it is the innermost parameters that a limit cuts off. References are not
/// followed, since they may loop; their targets are read where they are defined.
pub(super) fn parameter_text(schema: &Value) -> String {
    let mut text = String::new();
    let mut pending = VecDeque::from([("", schema)]);
    let mut subschemas_left = MAX_SUBSCHEMAS;
    while let Some((name, schema)) = pending.pop_front() {
        let values = elements(&schema["enum"]).iter().take(MAX_ENUM_VALUES);
        let prose = [&schema["description"], &schema["const"]].into_iter().chain(values);
        for piece in [name].into_iter().chain(prose.filter_map(Value::as_str)) {
            if text.len() + piece.len().min(MAX_PIECE_BYTES) > MAX_TEXT_BYTES {
                return text;
            }
            text.push_str(clip(piece, MAX_PIECE_BYTES));
            text.push(' ');
        }
        let before = pending.len();
        pending.extend(subschemas(schema).take(subschemas_left));
        subschemas_left -= pending.len() - before;
    }
    text
}

/// The schemas directly inside `schema`, each with its name or an empty one.
fn subschemas(schema: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let named = ["properties", "$defs", "definitions"]
        .into_iter()
        .filter_map(|keyword| schema[keyword].as_object())
        .flatten()
        .map(|(name, schema)| (name.as_str(), schema));
    let unnamed = ["items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf"]
        .into_iter()
        .filter_map(|keyword| schema.get(keyword))
        .flat_map(elements)
        .map(|schema| ("", schema));
    named.chain(unnamed)
}

/// The elements of an array; any other value counts as an array of one.
fn elements(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}
