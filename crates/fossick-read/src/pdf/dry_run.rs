//! Running a page on a device that paints nothing, and that can end the run.

use std::cell::OnceCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use hayro::hayro_interpret::{
    Context, Device, InterpreterCache, InterpreterSettings, TransformExt, interpret_page,
};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{Affine, Rect};

use super::budget::PdfBudget;
use super::too_large;
use crate::Error;

/// Paths, glyphs and images on one page. A detailed map has a few hundred thousand; forms that
/// call each other can have 2^50.
pub(super) const MAX_MARKS: usize = 1_000_000;

/// One page, and what interprets it.
pub(super) struct Run<'r, 'a> {
    pub(super) page: &'a Page<'a>,
    pub(super) cache: &'r InterpreterCache<'a>,
    pub(super) settings: &'r InterpreterSettings,
    pub(super) budget: &'r PdfBudget<'r>,
    pub(super) failure: OnceCell<Error>,
}

impl<'a> Run<'_, 'a> {
    /// Draws on `device`, whose `area` is the page's at `scale`.
    pub(super) fn on(
        &self,
        device: &mut impl Device<'a>,
        area: Rect,
        scale: f64,
    ) -> Result<(), Error> {
        let transform = Affine::scale(scale) * self.page.initial_transform(true).to_kurbo();
        let mut context =
            Context::new(transform, area, self.cache, self.page.xref(), self.settings.clone());
        let run =
            catch_unwind(AssertUnwindSafe(|| interpret_page(self.page, &mut context, device)));
        match (self.failure.get(), run) {
            (Some(error), _) => Err(error.clone()),
            (None, Err(panic)) => resume_unwind(panic),
            (None, Ok(())) => Ok(()),
        }
    }

    /// For a device: ends the run if the caller said to stop, or it has drawn too many `marks`.
    pub(super) fn check(&self, marks: usize) {
        if marks > MAX_MARKS {
            self.refuse(format_args!("draws over {MAX_MARKS} marks"));
        }
        self.budget.check_stop().unwrap_or_else(|stopped| self.leave(stopped));
    }

    /// For a device: ends the run because the page is past a limit.
    pub(super) fn refuse(&self, cause: std::fmt::Arguments<'_>) {
        self.leave(too_large(cause));
    }

    /// Only a host built with `panic = "abort"` draws on after a failure.
    pub(super) fn has_failed(&self) -> bool {
        self.failure.get().is_some()
    }

    /// The interpreter has no other way out. Unlike `panic!`, this runs no hook.
    fn leave(&self, error: Error) {
        self.failure.get_or_init(|| error);
        if cfg!(panic = "unwind") {
            resume_unwind(Box::new(()));
        }
    }
}
