//! Reading keyword arguments. `plain` in `_options.py` has reduced them to built-in types.

use std::ffi::OsString;

use fossick_bindings::{Language, OptionError, Options};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};
use serde_json::{Map, Value, json};

use crate::error::refuse;
use crate::job::CancelToken;

pub(crate) type Keywords<'py> = Bound<'py, PyDict>;

/// The settings of an engine or of tools.
pub(crate) fn settings(keywords: &Keywords<'_>) -> PyResult<Options> {
    Ok(Options::new(Language::Python, to_map(keywords)?))
}

/// The options of a call, and its token.
pub(crate) fn call(keywords: &Keywords<'_>) -> PyResult<(Options, Option<fossick::CancelToken>)> {
    let Some(cancel) = keywords.get_item("cancel")? else { return Ok((settings(keywords)?, None)) };
    let token = match cancel.cast::<CancelToken>() {
        Ok(token) => Some(token.get().0.clone()),
        Err(_) if cancel.is_none() => None,
        Err(_) => return Err(PyTypeError::new_err("cancel: it must be a CancelToken")),
    };
    let others = keywords.copy()?;
    others.del_item("cancel")?;
    Ok((settings(&others)?, token))
}

/// One pattern, or a list of them.
pub(crate) fn patterns(value: &Bound<'_, PyAny>) -> PyResult<Vec<String>> {
    if value.is_instance_of::<PyList>() { value.extract() } else { Ok(vec![value.extract()?]) }
}

fn to_map(keywords: &Keywords<'_>) -> PyResult<Map<String, Value>> {
    let mut map = Map::new();
    for (name, value) in keywords {
        let name: String = name.extract()?;
        let value = to_value(&name, &value)?;
        map.insert(name, value);
    }
    Ok(map)
}

/// Converts the value of the option `name`.
fn to_value(name: &str, value: &Bound<'_, PyAny>) -> PyResult<Value> {
    let error = |problem: &str, is_type_error| {
        Err(refuse(
            value.py(),
            OptionError { message: format!("{name}: {problem}"), is_type_error },
        ))
    };
    if value.is_none() {
        Ok(Value::Null)
    } else if let Ok(text) = value.cast::<PyString>() {
        if let Ok(text) = text.to_str() {
            return Ok(text.into());
        }
        // `os.fsdecode` writes a path's invalid bytes as lone surrogates.
        match text.extract::<OsString>() {
            Ok(path) => Ok(json!(path)),
            Err(_) => error("it is not valid Unicode", false),
        }
    } else if let Ok(list) = value.cast::<PyList>() {
        list.iter().map(|item| to_value(name, &item)).collect()
    } else if let Ok(dict) = value.cast::<PyDict>() {
        Ok(to_map(dict)?.into())
    } else if let Ok(flag) = value.extract::<bool>() {
        Ok(flag.into())
    } else if let Ok(number) = value.extract::<u64>() {
        Ok(number.into())
    } else if let Ok(number) = value.extract::<i64>() {
        Ok(number.into())
    } else if let Ok(number) = value.extract::<f64>() {
        if number.is_finite() { Ok(number.into()) } else { error("it must be finite", false) }
    } else {
        error(&format!("it cannot be a {}", value.get_type().name()?), true)
    }
}
