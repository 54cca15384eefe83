//! GNU grep's messages.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use fossick_search::{Error, Failure, Grep, Report, SkipReason};

use super::name_filter::NameFilter;
use crate::NotMine;
use crate::messages::{Silenced, name_examples, report_limits, say};
use crate::search::Dialect;

/// The messages of one search.
pub(super) struct GrepDialect {
    pub(super) silenced: Silenced,
    /// The paths that lead nowhere, each with the system's reason.
    pub(super) missing: Vec<(PathBuf, String)>,
    pub(super) filter: NameFilter,
    pub(super) follows_links: bool,
}

impl GrepDialect {
    fn complain(&self, stderr: &mut dyn Write, path: &Path, why: &str) {
        if !self.silenced.files {
            let why = without_error_number(why);
            say(
                stderr,
                "grep",
                &[path.as_os_str().as_encoded_bytes(), b": ", why.as_bytes()].concat(),
            );
        }
    }
}

/// The system's words for an error, to which Rust adds its number.
fn without_error_number(why: &str) -> &str {
    why.split(" (os error ").next().unwrap_or(why)
}

impl Dialect for GrepDialect {
    fn explain_output_error(&self, error: &io::Error) -> String {
        format!("write error: {}", without_error_number(&error.to_string()))
    }

    fn explain(&self, _: &Grep, error: Error) -> Result<String, NotMine> {
        Err(error.into())
    }

    fn begin(&mut self, stderr: &mut dyn Write) -> bool {
        for (path, why) in &self.missing {
            self.complain(stderr, path, why);
        }
        !self.missing.is_empty()
    }

    fn report(&mut self, stderr: &mut dyn Write, report: &Report) -> bool {
        let (skipped, mut has_failed) = (&report.skipped, false);
        for failure in skipped.failures() {
            match failure {
                // The engine reports a link before it applies the globs, and grep after.
                Failure::Link(path, _) if self.filter.skips_walked(path, false) => {}
                Failure::Loop { link, .. } if self.filter.skips_walked(link, true) => {}
                Failure::Loop { link, .. } => {
                    self.complain(stderr, link, "warning: recursive directory loop")
                }
                Failure::File(path, why) | Failure::Dir(path, why) | Failure::Link(path, why) => {
                    has_failed = true;
                    let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
                    self.complain(stderr, path, why);
                }
                Failure::Rule(..) | Failure::RuleAbove(..) | Failure::NamedIgnoreFile(..) => {}
            }
        }
        // With `-R`, GNU grep reads these, and may wait for ever.
        if self.follows_links && !self.silenced.files {
            let (examples, count) =
                (skipped.examples(SkipReason::Special), skipped.count(SkipReason::Special));
            name_examples(
                stderr,
                examples,
                count,
                "is a FIFO, a socket or a device, and was not read",
            );
        }
        report_limits(stderr, report, self.silenced) || has_failed
    }
}
