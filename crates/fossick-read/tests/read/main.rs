//! The crate as its caller sees it. Every input is made here.

mod features;
#[cfg(feature = "image")]
mod images;
#[cfg(feature = "notebook")]
mod notebooks;
#[cfg(feature = "office")]
mod office;
#[cfg(feature = "pdf")]
mod pdf;
#[cfg(feature = "pdf")]
mod pdf_limits;
mod text;

use std::io::Write;

use fossick_read::{Error, ErrorKind, Outcome, Part, Request};

struct Answer {
    body: String,
    #[allow(dead_code, reason = "only the tests of optional formats read it")]
    parts: Vec<Part>,
    outcome: Outcome,
}

fn file(bytes: &[u8]) -> std::fs::File {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(bytes).unwrap();
    file
}

fn try_read(name: &str, bytes: &[u8], set: impl FnOnce(&mut Request)) -> Result<Answer, Error> {
    let (mut request, mut parts) = (Request::default(), Vec::new());
    set(&mut request);
    let emit = &mut |part| parts.push(part);
    let outcome = fossick_read::read(file(bytes), name.as_ref(), &request, &|| false, emit)?;
    assert_eq!(parts[0], Part::Start(outcome.kind));
    Ok(Answer { body: parts.iter().map(Part::text).collect(), parts, outcome })
}

fn read(bytes: &[u8], set: impl FnOnce(&mut Request)) -> Answer {
    try_read("file", bytes, set).unwrap()
}

#[track_caller]
fn assert_fails(result: Result<Answer, Error>, kind: ErrorKind, cause: &str) {
    let error = result.map(|answer| answer.outcome).unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().contains(cause), "{error}");
}

#[track_caller]
fn assert_refused(bytes: &[u8], kind: ErrorKind, cause: &str) {
    assert_fails(try_read("file", bytes, |_| {}), kind, cause);
}
