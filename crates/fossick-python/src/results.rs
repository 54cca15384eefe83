//! Making Python objects from the serde forms of results.
//!
//! A struct becomes an instance of the `fossick` dataclass of the same name. Its fields are set
//! directly, because `__init__` is Python code, which this crate must not run.

use std::collections::HashMap;

use fossick_bindings::{Container, Scalar, Writer, write};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyTuple};
use pyo3::{IntoPyObjectExt, intern};
use serde::Serialize;

pub(crate) fn to_python<'py>(
    py: Python<'py>,
    value: &impl Serialize,
) -> PyResult<Bound<'py, PyAny>> {
    let mut builder = Builder {
        package: py.import(intern!(py, "fossick"))?,
        new_object: py.get_type::<PyAny>().getattr(intern!(py, "__new__"))?,
        values: Vec::new(),
        starts: Vec::new(),
        names: Vec::new(),
        tuples: HashMap::new(),
    };
    write(value, &mut builder).map_err(|error| error.0)?;
    Ok(builder.values.pop().expect("one value was written"))
}

struct Builder<'py> {
    package: Bound<'py, PyModule>,
    /// `object.__new__`.
    new_object: Bound<'py, PyAny>,
    /// The parts of the containers that are still open. In a map or a struct, names and values
    /// alternate.
    values: Vec<Bound<'py, PyAny>>,
    /// Where each open container's parts start in `values`.
    starts: Vec<usize>,
    /// The names of fields and classes met so far, since each line of a result repeats them.
    names: Vec<(&'static str, Bound<'py, PyString>)>,
    /// The tuples of one or two parts made so far, by the addresses of those parts.
    tuples: HashMap<[usize; 2], Bound<'py, PyTuple>>,
}

impl<'py> Builder<'py> {
    fn name(&mut self, name: &'static str) -> Bound<'py, PyString> {
        // Comparing addresses is enough: at worst a name is listed twice.
        if let Some((_, found)) = self.names.iter().find(|(other, _)| std::ptr::eq(*other, name)) {
            return found.clone();
        }
        // A result's `path` is a property, which makes a `Path` from `path_str` on demand.
        let text = if name == "path" { "path_str" } else { name };
        let interned = PyString::intern(self.package.py(), text);
        self.names.push((name, interned.clone()));
        interned
    }

    /// A tuple of the values from `start` on.
    ///
    /// Most lines have one match, and its range is often that of another line. Sharing those tuples
    /// saves two of a line's three containers, and with them much of the garbage collector's work.
    fn tuple(&mut self, start: usize) -> PyResult<Bound<'py, PyTuple>> {
        let py = self.package.py();
        let parts = &self.values[start..];
        // A stored tuple keeps its parts alive, so their addresses are not reused. Python has one
        // object for each small integer, so equal ranges have equal addresses.
        let addresses = match parts {
            [only] => [only.as_ptr().addr(), 0],
            [first, second] => [first.as_ptr().addr(), second.as_ptr().addr()],
            _ => return PyTuple::new(py, parts),
        };
        if let Some(tuple) = self.tuples.get(&addresses) {
            return Ok(tuple.clone());
        }
        let tuple = PyTuple::new(py, parts)?;
        self.tuples.insert(addresses, tuple.clone());
        Ok(tuple)
    }
}

impl Writer for Builder<'_> {
    type Error = BuildError;

    fn scalar(&mut self, value: Scalar<'_>) -> Result<(), BuildError> {
        let py = self.package.py();
        self.values.push(match value {
            Scalar::Null => py.None().into_bound(py),
            Scalar::Bool(value) => value.into_bound_py_any(py)?,
            Scalar::Signed(number) => number.into_bound_py_any(py)?,
            Scalar::Unsigned(number) => number.into_bound_py_any(py)?,
            Scalar::Float(number) => number.into_bound_py_any(py)?,
            Scalar::Text(text) => text.into_bound_py_any(py)?,
            Scalar::Path(path) => path.into_bound_py_any(py)?,
        });
        Ok(())
    }

    fn begin(&mut self, _: Container) {
        self.starts.push(self.values.len());
    }

    fn end(&mut self, container: Container) -> Result<(), BuildError> {
        let py = self.package.py();
        let start = self.starts.pop().expect("a container is open");
        let value = match container {
            Container::List => PyList::new(py, self.values.drain(start..))?.into_any(),
            Container::Tuple => self.tuple(start)?.into_any(),
            Container::Map => {
                let dict = PyDict::new(py);
                for [key, value] in self.values[start..].as_chunks().0 {
                    dict.set_item(key, value)?;
                }
                dict.into_any()
            }
            Container::Struct(class) => {
                let class = self.name(class);
                let object = self.new_object.call1((self.package.getattr(class)?,))?;
                for [name, value] in self.values[start..].as_chunks().0 {
                    object.setattr(name.cast::<PyString>().map_err(PyErr::from)?, value)?;
                }
                object
            }
        };
        self.values.truncate(start);
        self.values.push(value);
        Ok(())
    }

    fn key(&mut self, key: &str) -> Result<(), BuildError> {
        self.scalar(Scalar::Text(key))
    }

    fn field(&mut self, name: &'static str) {
        let name = self.name(name);
        self.values.push(name.into_any());
    }

    fn absent_field(&mut self, name: &'static str) -> Result<(), BuildError> {
        self.field(name);
        self.scalar(Scalar::Null)
    }
}

/// A Python exception, as the error type that serde asks for.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
struct BuildError(#[from] PyErr);

impl serde::ser::Error for BuildError {
    fn custom<T: std::fmt::Display>(message: T) -> Self {
        Self(PyTypeError::new_err(message.to_string()))
    }
}
