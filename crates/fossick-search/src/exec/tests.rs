//! The scheduler alone, on made-up trees of tasks whose results are numbers.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use crossbeam_channel::{Receiver, Sender, unbounded};
use proptest::prelude::*;

use super::*;
use crate::error::Error;
use crate::limits::LOOK_AHEAD_BYTES;
use crate::result::End;

#[derive(Clone, Debug)]
enum Node {
    Number(u32),
    Task(How, Vec<Node>),
    /// A task that sends on the first channel when it starts, and then waits for the second to
    /// close.
    Stuck(How, Sender<()>, Receiver<()>),
    /// A task that gives each of these numbers through a child of its own, one after another.
    Chain(std::ops::Range<u32>),
    /// A task that gives a number every millisecond, for ever.
    Trickle,
}

#[derive(Clone, Copy, Debug)]
enum How {
    Alone,
    Small,
    First,
    Deferred,
    Compute,
}

/// The memory that each number in the results is said to hold.
const NUMBER_BYTES: usize = 1 << 10;

impl Results for Vec<u32> {
    fn append(&mut self, later: Self) {
        self.extend(later);
    }

    fn is_empty(&self) -> bool {
        Vec::is_empty(self)
    }

    fn has_items(&self) -> bool {
        !Vec::is_empty(self)
    }

    fn bytes(&self) -> usize {
        self.len() * NUMBER_BYTES
    }
}

#[derive(Default)]
struct Numbers {
    tasks_run: AtomicUsize,
}

impl Work for Numbers {
    type Task = Node;
    type Results = Vec<u32>;
    type Local<'a> = ();

    fn local(&self) {}

    fn run(
        &self,
        task: Node,
        (): &mut (),
        context: &mut TaskContext<'_, Self>,
    ) -> Result<(), Error> {
        self.tasks_run.fetch_add(1, SeqCst);
        match task {
            Node::Number(_) => unreachable!("a number is no task"),
            Node::Task(_, children) => add(children, context),
            Node::Stuck(_, started, released) => {
                started.send(()).unwrap();
                let _ = released.recv();
            }
            Node::Trickle => {
                let _ = crossbeam_channel::never::<()>().recv_timeout(Duration::from_millis(1));
                add(vec![Node::Number(0), Node::Trickle], context);
            }
            Node::Chain(mut numbers) => {
                if let Some(number) = numbers.next() {
                    add(vec![Node::Number(number), Node::Chain(numbers)], context);
                }
            }
        }
        Ok(())
    }
}

fn add(nodes: Vec<Node>, context: &mut TaskContext<'_, Numbers>) {
    for node in nodes {
        let how = match node {
            Node::Number(number) => {
                context.results().push(number);
                continue;
            }
            Node::Task(how, _) | Node::Stuck(how, ..) => how,
            Node::Chain(_) | Node::Trickle => How::Alone,
        };
        let mut schedule = Schedule::default();
        match how {
            How::Small => {
                context.spawn_small(node);
                continue;
            }
            How::Alone => {}
            How::First => schedule.waits_for_earlier = true,
            How::Deferred => schedule.is_deferred = true,
            How::Compute => schedule.is_compute = true,
        }
        context.spawn_with(node, schedule);
    }
}

fn start(pools: &Pools, stop: Stop, nodes: Vec<Node>) -> ResultReceiver<Numbers> {
    ResultReceiver::start(pools, Arc::new(stop), |context| {
        add(nodes, context);
        Ok(Numbers::default())
    })
}

fn receive_all(receiver: &mut ResultReceiver<Numbers>) -> (Vec<u32>, End) {
    let mut all = Vec::new();
    loop {
        let mut ready = Vec::new();
        let end = receiver.receive(&mut ready).unwrap();
        all.extend(ready);
        if let Some(end) = end {
            return (all, end);
        }
    }
}

/// Adds the numbers of `nodes`, depth first, to `numbers[0]`, or under a deferred task to
/// `numbers[1]`.
fn flatten(nodes: &[Node], is_deferred: bool, numbers: &mut [Vec<u32>; 2]) {
    for node in nodes {
        match node {
            Node::Number(number) => numbers[usize::from(is_deferred)].push(*number),
            Node::Chain(range) => numbers[usize::from(is_deferred)].extend(range.clone()),
            Node::Task(how, children) => {
                flatten(children, is_deferred || matches!(how, How::Deferred), numbers);
            }
            Node::Stuck(..) | Node::Trickle => {}
        }
    }
}

fn trees() -> impl Strategy<Value = Node> {
    let how = prop_oneof![
        8 => Just(How::Small),
        4 => Just(How::Alone),
        1 => Just(How::First),
        1 => Just(How::Deferred),
        1 => Just(How::Compute),
    ];
    let leaf = prop_oneof![
        9 => any::<u32>().prop_map(Node::Number),
        1 => (0..9_u32).prop_map(|end| Node::Chain(0..end)),
    ];
    leaf.prop_recursive(5, 600, 12, move |node| {
        (how.clone(), prop::collection::vec(node, 0..12))
            .prop_map(|(how, children)| Node::Task(how, children))
    })
}

proptest! {
    #![proptest_config(crate::tests::seeded(100))]

    #[test]
    fn results_come_depth_first_at_any_width(
        nodes in prop::collection::vec(trees(), 0..100),
        width in 1..6_usize,
    ) {
        let mut expected = [Vec::new(), Vec::new()];
        flatten(&nodes, false, &mut expected);
        let pools = Pools::new(width, true, &TestHooks::default());
        let received = receive_all(&mut start(&pools, Stop::never(), nodes));
        pools.close();
        prop_assert_eq!(received, (expected.concat(), End::Complete));
    }
}

#[test]
fn a_call_that_nobody_reads_pauses_at_the_limit_and_goes_on_when_it_is_read() {
    let count = 4 * (LOOK_AHEAD_BYTES / NUMBER_BYTES) as u32;
    let pools = Pools::new(1, true, &TestHooks::default());
    let mut receiver = start(&pools, Stop::never(), vec![Node::Chain(0..count)]);
    // The one worker takes turns, so the chain gets a time slice for each of these.
    for _ in 0..300 {
        receive_all(&mut start(&pools, Stop::never(), Vec::new()));
    }
    let tasks_run = receiver.work().unwrap().tasks_run.load(SeqCst);
    assert!(tasks_run * NUMBER_BYTES <= LOOK_AHEAD_BYTES, "{tasks_run}");
    assert!(receive_all(&mut receiver).0.into_iter().eq(0..count));
    pools.close();
}

#[test]
fn a_stuck_task_costs_only_itself_even_within_a_batch() {
    let ((started, _has_started), (_release, released)) = (unbounded(), unbounded());
    let (token, (last_started, last_has_started)) = (CancelToken::new(), unbounded());
    let small = |number| Node::Task(How::Small, vec![Node::Number(number)]);
    let nodes = vec![
        small(1),
        Node::Stuck(How::Small, started, released.clone()),
        small(2),
        Node::Stuck(How::Small, last_started, released),
    ];
    let pools = Pools::new(1, true, &TestHooks::default());
    let mut receiver = start(&pools, Stop::new(token.clone()), nodes);
    std::thread::scope(|scope| {
        scope.spawn(|| last_has_started.recv().map(|()| token.cancel()));
        assert_eq!(receive_all(&mut receiver), (vec![1, 2], End::Cancelled));
    });
    pools.close();
}

#[test]
fn endless_computations_on_every_thread_do_not_block_a_later_one() {
    let ((started, has_started), (_release, released)) = (unbounded(), unbounded::<()>());
    let pools = Pools::new(2, true, &TestHooks::default());
    for _ in 0..3 * pools.compute.width() {
        let (started, released) = (started.clone(), released.clone());
        pools.spawn_compute(move || {
            started.send(()).unwrap();
            let _ = released.recv();
        });
        assert!(starts_in_time(&pools, &has_started));
    }
    pools.close();
}

/// Whether a job on the compute pool says that it has started, while this thread does what a
/// waiting caller does.
fn starts_in_time(pools: &Pools, has_started: &Receiver<()>) -> bool {
    (0..2000).any(|_| {
        pools.keep_running();
        has_started.recv_timeout(TICK).is_ok()
    })
}

#[test]
fn a_read_whose_helper_is_stuck_too_does_not_block_a_later_computation() {
    let ((started, has_started), (_release, released)) = (unbounded(), unbounded::<()>());
    let pools = Pools::new(2, true, &TestHooks::default());
    let endless = move || {
        started.send(()).unwrap();
        let _ = released.recv();
    };
    let context = WorkContext::new(&MemoryBudget::new(0), &pools.compute, Arc::new(Stop::never()));
    let page = endless.clone();
    pools.spawn_compute(move || {
        context.spawn(page.clone());
        page();
    });
    assert_eq!(has_started.iter().take(2).count(), 2);
    pools.spawn_compute(endless);
    assert!(starts_in_time(&pools, &has_started));
    pools.close();
}

#[test]
fn a_computation_does_not_wait_for_a_pool_that_other_calls_keep_busy() {
    let pools = Pools::new(2, true, &TestHooks::default());
    // Each job is short, so the pool never counts as stuck. The backlog lasts until the test ends.
    let (_release, released) = unbounded::<()>();
    assert!(pools.compute.start());
    for _ in 0..100_000 {
        let released = released.clone();
        pools.compute.spawn(move || {
            let _ = released.recv_timeout(TICK / 2);
        });
    }
    let later = vec![Node::Task(How::Compute, vec![Node::Number(7)]); 9];
    let received = receive_all(&mut start(
        &pools,
        Stop::new(CancelToken::new().with_timeout(Duration::from_secs(20))),
        later,
    ));
    assert_eq!(received, (vec![7; 9], End::Complete));
    pools.close();
}

#[test]
fn results_before_a_stuck_task_are_given_while_later_ones_keep_arriving() {
    let ((started, _has_started), (_release, released)) = (unbounded(), unbounded());
    let nodes = vec![
        Node::Task(How::Small, vec![Node::Number(1)]),
        Node::Stuck(How::Small, started, released),
        Node::Trickle,
    ];
    let pools = Pools::new(2, true, &TestHooks::default());
    let mut receiver =
        start(&pools, Stop::new(CancelToken::new().with_timeout(Duration::from_secs(20))), nodes);
    let mut ready = Vec::new();
    assert_eq!((receiver.receive(&mut ready), ready), (Ok(None), vec![1]));
    // Had it waited for the later task to pause, that would have filled the room to run ahead.
    let tasks_run = receiver.work().unwrap().tasks_run.load(SeqCst);
    assert!(tasks_run * NUMBER_BYTES < LOOK_AHEAD_BYTES, "{tasks_run}");
    pools.close();
}
