//! The caller's side of a call. It only waits: it opens nothing, compiles nothing and joins no
//! one, so it returns on time whatever the workers are doing.

use std::sync::Arc;
use std::time::Instant;

use crossbeam_channel::Receiver;

use super::output::Event;
use super::runner::Call;
use super::{Output, TICK};
use crate::cancel::{Halt, Stop};
use crate::lock::lock;
use crate::walk::{Plan, Task, Visitor};
use crate::{End, Engine, Error, Report};

/// The items of a walk, in order. Dropping it stops the walk.
pub(crate) struct Flow<V: Visitor> {
    call: Arc<Call<V>>,
    doorbell: Receiver<()>,
    taken: Output<V::Item>,
    /// How the flow ends once `taken` is used up.
    ending: Option<Result<End, Error>>,
    has_yielded: bool,
    pub(crate) report: Report,
    /// Keeps the pool open.
    _engine: Engine,
}

impl<V: Visitor> Flow<V> {
    /// `plan` runs on a worker.
    pub(crate) fn start(
        engine: &Engine,
        stop: Arc<Stop>,
        plan: impl FnOnce(&Stop) -> Result<Plan<V>, Halt> + Send + 'static,
    ) -> Self {
        let (bell, doorbell) = crossbeam_channel::bounded(1);
        let task = Task::Plan(Box::new(plan));
        Self {
            call: Call::start(engine.parts().pool.clone(), stop, task, bell),
            doorbell,
            taken: Output::default(),
            ending: None,
            has_yielded: false,
            report: Report::default(),
            _engine: engine.clone(),
        }
    }

    /// The next item, or `None` once `report.end` is set.
    pub(crate) fn next(&mut self) -> Result<Option<V::Item>, Error> {
        loop {
            match self.taken.events.pop_front() {
                Some(Event::Tally(tally)) => self.report.add(*tally),
                Some(Event::Item(item)) => {
                    self.has_yielded = true;
                    return Ok(Some(item));
                }
                None => match self.ending.clone() {
                    Some(ending) => return self.finish(ending?).map(|()| None),
                    None => self.wait(),
                },
            }
        }
    }

    pub(crate) fn has_ready(&self) -> bool {
        self.taken.events.iter().any(|event| matches!(event, Event::Item(_)))
    }

    /// Stops the workers, because the caller has enough.
    pub(crate) fn halt(&self) {
        self.call.stop.halt();
    }

    /// Set once the deadline or the host has ended the walk. Items may still follow, with gaps.
    pub(crate) fn unfinished(&self) -> Option<End> {
        self.ending.clone()?.ok().filter(|end| *end != End::Complete)
    }

    /// Marks the call as unfinished, because the caller had no time left for its results.
    pub(crate) fn end_early(&mut self, end: End) {
        (self.ending, self.report.end) = (Some(Ok(end)), end);
    }

    pub(crate) fn drop_on_a_worker(&self, value: impl Send + 'static) {
        self.call.pool.spawn(move || drop(value));
    }

    pub(crate) fn stop(&self) -> Arc<Stop> {
        self.call.stop.clone()
    }

    pub(crate) fn timeout_error(&self) -> Error {
        self.call.stop.timeout_error()
    }

    fn finish(&mut self, end: End) -> Result<(), Error> {
        self.report.end = end;
        let selected_nothing =
            !self.has_yielded && self.report.searched == 0 && self.report.skipped.only_denied();
        match self.call.walk.get().and_then(|walk| walk.doubt.as_ref()) {
            Some(doubt) if end == End::Complete && selected_nothing => Err(doubt.clone()),
            _ => Ok(()),
        }
    }

    /// Waits until there are items, or the flow has ended.
    fn wait(&mut self) {
        let call = &self.call;
        let mut is_tick = false;
        loop {
            let mut state = lock(&call.state);
            if let Some(error) = state.failure.take() {
                self.ending = Some(Err(error));
                return;
            } else if state.agenda.is_finished() {
                self.ending = Some(Ok(End::Complete));
            } else if let Some(end) = call.stop.due(Instant::now()) {
                state.rescue(true);
                state.agenda.commit_all();
                self.ending = Some(Ok(end));
            } else if is_tick {
                state.rescue(false);
            }
            let has_news = state.agenda.ready.has_items || self.ending.is_some();
            self.taken.append(std::mem::take(&mut state.agenda.ready));
            call.recruit(state, is_tick);
            if has_news {
                return;
            }
            is_tick =
                !call.pool.tend() && self.doorbell.recv_timeout(call.stop.within(TICK)).is_err();
        }
    }
}

impl<V: Visitor> Drop for Flow<V> {
    fn drop(&mut self) {
        if !matches!(self.ending, Some(Ok(End::Complete))) {
            self.halt();
        }
    }
}
