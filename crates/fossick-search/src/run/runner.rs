//! The workers' side of a call: take a task, perform it, hand in what came of it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::thread::ThreadId;
use std::time::{Duration, Instant};

use crossbeam_channel::Sender;

use super::agenda::Agenda;
use super::{Job, Key, Output, Piece, Pool, SLICE, STALL};
use crate::Error;
use crate::cancel::{Halt, Stop};
use crate::limits::STUCK_WORKERS_PER_CALL;
use crate::lock::lock;
use crate::walk::{Batch, HeldDir, Task, Visitor, Walk};

/// A task hands in its results once it has this much, so that the bounds on them hold.
const HAND_IN_BYTES: usize = 256 << 10;

/// What a running task shares. Another thread can take over the files that it has not begun, and
/// collect what it has found, so a file that never returns costs only itself.
pub(crate) struct Lane<I> {
    pub(crate) rest: Option<Batch>,
    pub(crate) output: Output<I>,
    since: Instant,
}

impl<I> Lane<I> {
    pub(crate) fn is_full(&self) -> bool {
        self.output.bytes >= HAND_IN_BYTES
    }
}

pub(crate) type Pieces<V> = Vec<(Key, Piece<Task<V>, <V as Visitor>::Item>)>;

type SharedLane<V> = Arc<Mutex<Lane<<V as Visitor>::Item>>>;

/// What a task is given while it runs.
pub(crate) struct Turn<'a, V: Visitor> {
    pub(crate) stop: &'a Arc<Stop>,
    pub(crate) scratch: &'a mut Option<V::Scratch>,
    pub(crate) held: HeldDir,
    /// No other task comes before this one.
    pub(crate) is_first: bool,
    /// New tasks and results, under keys of their own.
    pub(crate) pieces: Pieces<V>,
    /// What is left of this task, to go on under its key.
    pub(crate) remainder: Option<Piece<Task<V>, V::Item>>,
    lane: &'a SharedLane<V>,
    until: Instant,
}

impl<'a, V: Visitor> Turn<'a, V> {
    #[inline]
    pub(crate) fn lane(&self) -> MutexGuard<'a, Lane<V::Item>> {
        lock(self.lane)
    }

    /// A new batch in the directory that this worker has open, which spares it opening another.
    fn batch_at_hand(&self) -> Option<Key> {
        let (key, piece) =
            self.pieces.iter().find(|(_, piece)| !matches!(piece, Piece::Done(_)))?;
        matches!(piece, Piece::Task(Task::Files(batch)) if self.held.serves(batch))
            .then(|| key.clone())
    }

    #[inline]
    pub(crate) fn is_out_of_time(&self) -> bool {
        Instant::now() >= self.until
    }

    /// Whether the task should pause, because its time is up or it holds enough results.
    pub(crate) fn is_over(&self) -> bool {
        self.is_out_of_time() || self.lane().is_full()
    }
}

/// One call, as the caller and the workers share it.
pub(super) struct Call<V: Visitor> {
    pub(super) stop: Arc<Stop>,
    pub(super) pool: Arc<Pool>,
    pub(super) walk: OnceLock<Walk<V>>,
    pub(super) state: Mutex<State<V>>,
    doorbell: Sender<()>,
    began: Instant,
}

pub(super) struct State<V: Visitor> {
    pub(super) agenda: Agenda<Task<V>, V::Item, SharedLane<V>>,
    pub(super) failure: Option<Error>,
    /// Jobs of this call in the pool, queued or running.
    runners: usize,
    /// How many running tasks seemed stuck when the caller last looked.
    stalled: usize,
    /// Kept by thread: a regex is fastest on the thread that used it first.
    scratches: Vec<(ThreadId, V::Scratch)>,
    next_ring: Instant,
}

impl<V: Visitor> Call<V> {
    pub(super) fn start(
        pool: Arc<Pool>,
        stop: Arc<Stop>,
        task: Task<V>,
        bell: Sender<()>,
    ) -> Arc<Self> {
        let (mut agenda, began) = (Agenda::new(), Instant::now());
        agenda.add(Key::new(), Piece::Task(task));
        let state = State {
            agenda,
            failure: None,
            runners: 0,
            stalled: 0,
            scratches: Vec::new(),
            next_ring: began,
        };
        let (walk, state) = (OnceLock::new(), Mutex::new(state));
        let call = Arc::new(Self { stop, pool, walk, state, doorbell: bell, began });
        call.recruit(lock(&call.state), false);
        call
    }

    /// Asks the pool for one more worker, if the call can use one.
    pub(super) fn recruit(self: &Arc<Self>, mut state: MutexGuard<'_, State<V>>, to_steal: bool) {
        if state.runners < self.width(&state)
            && (state.agenda.can_start() || (to_steal && state.steal()))
            && !self.stop.is_set()
        {
            state.runners += 1;
            drop(state);
            self.pool.submit(self.clone());
        }
    }

    fn width(&self, state: &State<V>) -> usize {
        self.pool.width + state.stalled.min(STUCK_WORKERS_PER_CALL)
    }

    /// Wakes the caller. Each wake takes a core from a worker, so they grow rarer as the call ages.
    fn ring(&self, state: &mut State<V>, now: Instant) {
        let ready = &state.agenda.ready;
        let has_news = ready.has_items && (now >= state.next_ring || ready.bytes >= HAND_IN_BYTES);
        if has_news || state.agenda.is_finished() || self.stop.is_set() {
            state.next_ring = now + ((now - self.began) / 16).min(Duration::from_millis(4));
            let _ = self.doorbell.try_send(());
        }
    }

    fn hand_in(&self, state: &mut State<V>, turn: &mut Turn<'_, V>, result: Result<(), Halt>) {
        if let Err(halt) = result {
            // The task stays on the agenda, so that the call never looks complete.
            if let Halt::Failed(error) = halt {
                state.failure.get_or_insert(error);
            }
            return self.stop.halt();
        }
        let running = &mut state.agenda.running;
        let own = running.iter().position(|(_, lane)| Arc::ptr_eq(lane, turn.lane));
        let (key, _) = running.swap_remove(own.expect("the task is running"));
        let mut lane = turn.lane();
        if let Some(remainder) = turn.remainder.take() {
            state.agenda.add(key.clone(), remainder);
        }
        state.agenda.add(key, Piece::Done(std::mem::take(&mut lane.output)));
        if let Some((key, rest)) = lane.rest.take().and_then(|mut rest| rest.split(true)) {
            state.agenda.add(key, Piece::Task(Task::Files(rest)));
        }
        turn.pieces.drain(..).for_each(|(key, piece)| state.agenda.add(key, piece));
        state.agenda.commit();
    }

    /// Performs tasks for one slice. Returns whether there may be more.
    fn serve(
        self: &Arc<Self>,
        scratch: &mut Option<V::Scratch>,
    ) -> (MutexGuard<'_, State<V>>, bool) {
        let mut now = Instant::now();
        let lane = Arc::new(Mutex::new(Lane { rest: None, output: Output::default(), since: now }));
        let mut turn = Turn {
            stop: &self.stop,
            scratch,
            held: HeldDir::default(),
            is_first: false,
            pieces: Vec::new(),
            remainder: None,
            lane: &lane,
            until: now + SLICE,
        };
        self.stop.due(now);
        let mut state = lock(&self.state);
        *turn.scratch = state.take_scratch(self.pool.width);
        let mut preferred = None;
        loop {
            let is_wanted = !self.stop.is_set()
                && state.runners <= self.width(&state)
                && (state.agenda.can_start() || state.steal());
            let next = (is_wanted && now < turn.until)
                .then(|| state.agenda.start(lane.clone(), preferred.take()));
            let Some((task, is_first)) = next.flatten() else {
                self.ring(&mut state, now);
                return (state, is_wanted);
            };
            turn.lane().since = now;
            turn.is_first = is_first;
            self.recruit(state, false);
            let result = task.perform(&self.walk, &mut turn);
            preferred = turn.batch_at_hand();
            now = Instant::now();
            state = lock(&self.state);
            self.hand_in(&mut state, &mut turn, result);
            self.ring(&mut state, now);
        }
    }
}

impl<V: Visitor> Job for Call<V> {
    fn run(self: Arc<Self>) -> bool {
        let served = catch_unwind(AssertUnwindSafe(|| {
            let mut scratch = None;
            let (mut state, is_wanted) = self.serve(&mut scratch);
            state.scratches.extend(scratch.map(|it| (std::thread::current().id(), it)));
            state.runners -= usize::from(!is_wanted);
            is_wanted
        }));
        served.unwrap_or_else(|panic| {
            lock(&self.state).failure.get_or_insert(Error::from_panic(&*panic));
            self.stop.halt();
            let _ = self.doorbell.try_send(());
            false
        })
    }
}

impl<V: Visitor> State<V> {
    fn take_scratch(&mut self, width: usize) -> Option<V::Scratch> {
        let thread = std::thread::current().id();
        let own = self.scratches.iter().position(|(owner, _)| *owner == thread);
        let index = own.or((self.scratches.len() >= width).then_some(0))?;
        Some(self.scratches.swap_remove(index).1)
    }

    /// Makes a task of half the files that a running one has not begun.
    fn steal(&mut self) -> bool {
        let mut lanes = self.agenda.running.iter().filter(|_| self.agenda.can_look_ahead());
        let stolen = lanes.find_map(|(_, lane)| lock(lane).rest.as_mut()?.split(false));
        stolen.map(|(key, batch)| self.agenda.add(key, Piece::Task(Task::Files(batch)))).is_some()
    }

    /// Takes from each task that seems stuck, or from all, its results and its other files.
    pub(super) fn rescue(&mut self, from_all: bool) {
        let mut pieces = Vec::new();
        self.stalled = 0;
        for (key, lane) in &self.agenda.running {
            let mut lane = lock(lane);
            if from_all || lane.since.elapsed() > STALL {
                self.stalled += 1;
                pieces.push((key.clone(), Piece::Done(std::mem::take(&mut lane.output))));
                let rest = lane.rest.as_mut().and_then(|rest| rest.split(true));
                pieces.extend(rest.map(|(key, rest)| (key, Piece::Task(Task::Files(rest)))));
            }
        }
        pieces.into_iter().for_each(|(key, piece)| self.agenda.add(key, piece));
        self.agenda.commit();
    }
}
