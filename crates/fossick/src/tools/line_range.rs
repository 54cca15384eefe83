//! The lines that a `read_file` call asks for, which agents write in many ways.

use fossick_search::{Error, ErrorKind};

/// The first and last line that a call asks for. Each is `None` until some argument gives it.
#[derive(Default)]
pub(super) struct LineRange {
    /// The first line: from 1, or from the end if negative.
    pub(super) first: Option<i64>,
    last: Option<i64>,
}

impl LineRange {
    /// Sets the ends that one argument gives, and fails if another gave different ones. Models
    /// write 0 for an end that they do not mean to give.
    pub(super) fn add(&mut self, first: Option<i64>, last: Option<i64>) -> Result<(), Error> {
        for (end, name, given) in
            [(&mut self.first, "first", first), (&mut self.last, "last", last)]
        {
            let Some(given) = given.filter(|&line| line != 0) else { continue };
            if let Some(other) = end.replace(given).filter(|&other| other != given) {
                return Err(invalid(format!(
                    "the {name} line is given twice, as {other} and as {given}; use only offset and limit"
                )));
            }
        }
        Ok(())
    }

    /// Adds an argument of the form `[first, last]`.
    pub(super) fn add_pair(&mut self, name: &str, pair: &[i64]) -> Result<(), Error> {
        if pair.len() > 2 {
            return Err(invalid(format!(
                "`{name}` must be a first line and a last, or -1 for the end"
            )));
        }
        self.add(pair.first().copied(), pair.get(1).copied())
    }

    /// How many lines the range has. `None` if it runs to the end of the file.
    pub(super) fn count(&self) -> Result<Option<u64>, Error> {
        let (first, Some(last)) = (self.first.unwrap_or(1), self.last) else { return Ok(None) };
        if last == -1 {
            Ok(None)
        } else if first > 0 && last < 0 || first < 0 && last > 0 {
            Err(invalid(format!(
                "lines {first} to {last} count from different ends; the last may be -1, for the end"
            )))
        } else if last < first {
            Err(invalid(format!("the last line, {last}, is before the first, {first}")))
        } else {
            Ok(Some(last.abs_diff(first) + 1))
        }
    }
}

fn invalid(message: String) -> Error {
    Error::new(ErrorKind::InvalidArgument, message)
}
