//! The memory that one read holds, which the host is told of before it is allocated.

use std::sync::{Arc, Mutex};

use super::lock;
use crate::{Error, Host};

/// Asked for beyond what is needed. It covers small buffers, and spares the host most calls.
const SPARE_BYTES: usize = 2 << 20;

/// The memory that one read of a PDF holds, on all its threads, and the host that grants it.
pub(super) struct PdfBudget<'a> {
    pub(super) host: &'a dyn Host,
    pub(super) usage: Arc<Mutex<Usage>>,
}

/// In bytes, for all the threads of one read.
#[derive(Default)]
pub(super) struct Usage {
    held: usize,
    /// It never shrinks, so that a read does not wait again for each page.
    reserved: usize,
}

impl<'a> PdfBudget<'a> {
    pub(super) fn new(host: &'a dyn Host) -> Self {
        Self { host, usage: Arc::default() }
    }

    pub(super) fn check_stop(&self) -> Result<(), Error> {
        self.host.check_stop()
    }

    /// Waits until the host has room for `bytes` more.
    pub(super) fn hold(&self, bytes: usize) -> Result<Held<'_>, Error> {
        let mut held = self.hold_nothing();
        held.add(bytes)?;
        Ok(held)
    }

    pub(super) fn hold_nothing(&self) -> Held<'_> {
        Held { budget: self, bytes: 0 }
    }
}

/// A share of the budget, given back when it is dropped.
pub(super) struct Held<'a> {
    budget: &'a PdfBudget<'a>,
    bytes: usize,
}

impl Held<'_> {
    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn add(&mut self, more: usize) -> Result<(), Error> {
        let mut total = lock(&self.budget.usage);
        let held = total.held + more;
        if held + SPARE_BYTES / 2 > total.reserved {
            self.budget.host.reserve(held + SPARE_BYTES)?;
            total.reserved = held + SPARE_BYTES;
        }
        total.held = held;
        self.bytes += more;
        Ok(())
    }
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        lock(&self.budget.usage).held -= self.bytes;
    }
}
