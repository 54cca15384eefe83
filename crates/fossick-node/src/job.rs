//! A running call, whose events JavaScript reads one at a time.
//!
//! JavaScript asks for each event with a callback, and only a waiting callback keeps the process
//! alive. So a slow reader pauses a stream, and a stream that nobody reads does not prevent exit.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use fossick::{CancelToken, Error, ErrorKind};
use fossick_bindings::{Call, Running};
use napi::threadsafe_function::{
    ThreadsafeFunction, ThreadsafeFunctionCallMode, UnknownReturnValue,
};
use napi_derive::napi;

use crate::error::{Result, catch};
use crate::event::Encoder;

type Callback = ThreadsafeFunction<String, UnknownReturnValue, String, napi::Status, false>;

/// A call, which starts when its first event is asked for. Garbage collection closes it.
#[napi]
pub struct Job {
    unstarted: Option<Call>,
    running: Option<Running>,
    /// It can be cancelled before it starts.
    cancel: CancelToken,
    queue: Arc<EventQueue>,
}

impl Job {
    pub(crate) fn new(call: Call) -> Self {
        let queue = EventQueue {
            capacity: call.max_unread_events().unwrap_or(usize::MAX),
            state: Mutex::default(),
            has_room: Condvar::new(),
        };
        Self {
            unstarted: Some(call),
            running: None,
            cancel: CancelToken::new(),
            queue: queue.into(),
        }
    }
}

#[napi]
impl Job {
    /// Calls `callback` once, with the next event, in a later turn of the event loop.
    #[napi]
    pub fn request(&mut self, callback: Callback) -> Result<()> {
        catch(|| {
            if let Some(call) = self.unstarted.take() {
                let queue = self.queue.clone();
                let encoder = Mutex::new(Encoder::default());
                let send = move |event| queue.push(lock(&encoder).encode(&event));
                let queue = self.queue.clone();
                let discard = move || queue.discard();
                self.running = Some(call.start(Some(&self.cancel), send, discard)?);
            }
            if let Some(running) = &self.running {
                running.check_open()?;
            }
            self.queue.pop_into(callback)
        })
    }

    /// Makes the call end with what it has found.
    #[napi]
    pub fn cancel(&self) {
        self.cancel.cancel();
    }

    /// Stops the call and discards its events, without waiting for it.
    #[napi]
    pub fn close(&mut self) {
        self.unstarted = None;
        self.running = None;
        self.queue.close();
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.close();
    }
}

/// Carries events from the call's thread to JavaScript's.
struct EventQueue {
    capacity: usize,
    state: Mutex<QueueState>,
    has_room: Condvar,
}

#[derive(Default)]
struct QueueState {
    events: VecDeque<String>,
    /// Set only while there are no events.
    waiting: Option<Callback>,
    is_closed: bool,
}

impl EventQueue {
    /// Blocks while the queue is full.
    fn push(&self, event: String) {
        let mut state = lock(&self.state);
        while state.events.len() >= self.capacity {
            state = self.has_room.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
        if let Some(callback) = state.waiting.take() {
            drop(state);
            callback.call(event, ThreadsafeFunctionCallMode::NonBlocking);
        } else if !state.is_closed {
            state.events.push_back(event);
        }
    }

    /// Gives the next event to `callback`, as soon as there is one.
    fn pop_into(&self, callback: Callback) -> std::result::Result<(), Error> {
        let mut state = lock(&self.state);
        if state.is_closed {
            return Err(Error::new(ErrorKind::Cancelled, "the call has ended"));
        }
        if let Some(event) = state.events.pop_front() {
            self.has_room.notify_one();
            callback.call(event, ThreadsafeFunctionCallMode::NonBlocking);
        } else {
            state.waiting = Some(callback);
        }
        Ok(())
    }

    fn close(&self) {
        lock(&self.state).is_closed = true;
        self.discard();
    }

    fn discard(&self) {
        lock(&self.state).events.clear();
        self.has_room.notify_one();
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For the tests: panics on this thread if `place` is `caller`, and otherwise on the job's.
#[napi]
pub fn panic_in(place: String) -> Result<Job> {
    catch(|| {
        assert_ne!(place, "caller");
        Ok(Job::new(Call::panicking()?))
    })
}
