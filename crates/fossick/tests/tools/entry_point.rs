//! Cancellation, progress and futures.

use std::pin::pin;
use std::sync::{Arc, Barrier, Mutex, mpsc};
use std::task::{Context, Poll, Wake, Waker};

use fossick::{
    CallOptions, CancelToken, Catalog, Config, Engine, Format, Progress, ToolResult, Tools,
};
use serde_json::json;

use crate::{Answer, Project};

/// A minimal async runtime.
fn block_on<T>(future: impl Future<Output = T>) -> T {
    struct Unpark(std::thread::Thread);
    impl Wake for Unpark {
        fn wake(self: Arc<Self>) {
            self.0.unpark();
        }
    }
    let (mut future, waker) = (pin!(future), Waker::from(Arc::new(Unpark(std::thread::current()))));
    loop {
        match future.as_mut().poll(&mut Context::from_waker(&waker)) {
            Poll::Ready(value) => return value,
            Poll::Pending => std::thread::park(),
        }
    }
}

#[test]
fn a_call_can_be_awaited_and_tells_its_progress() {
    let (project, counts) =
        (Project::new(&[("a", "kiwi"), ("b", "kiwi")]), Arc::new(Mutex::new(Vec::new())));
    let told = counts.clone();
    let progress = move |news: Progress<'_>| told.lock().unwrap().push(format!("{news:?}"));
    let options = CallOptions { progress: Some(Arc::new(progress)), ..CallOptions::default() };
    assert_eq!(
        block_on(project.tools().call_async("grep", json!({"pattern": "kiwi"}), options)).text,
        "a\nb"
    );
    assert_eq!(counts.lock().unwrap().last().unwrap(), "Found(2)");
}

#[test]
fn dropping_the_future_cancels_its_call_and_not_the_hosts_token() {
    let (catalog, (sender, tokens), host) =
        (Catalog::default(), mpsc::channel(), CancelToken::new());
    catalog.set_server("s", serde_json::from_value(json!([{"name": "t"}])).unwrap());
    let tools = Project::new(&[]).tools().with_catalog(catalog, move |_, _, options| {
        sender.send(options.cancel.clone().unwrap()).unwrap();
        ToolResult::text("")
    });
    let options = CallOptions { cancel: Some(host.clone()), ..CallOptions::default() };
    let pending = tools.call_async("use_tool", json!({"tool_name": "s__t"}), options);
    let own = tokens.recv().unwrap();
    assert!(!own.is_cancelled());
    drop(pending);
    assert!(own.is_cancelled() && !host.is_cancelled());
}

#[test]
fn a_cancelled_search_does_not_claim_that_there_are_no_matches() {
    let options = CallOptions { cancel: Some(CancelToken::new()), ..CallOptions::default() };
    options.cancel.as_ref().unwrap().cancel();
    let answer = Answer::from(Project::new(&[("a", "k")]).tools().call_with(
        "grep",
        &json!({"pattern": "k"}),
        &options,
    ));
    assert_eq!(answer.says("cancelled").data["end"], "cancelled");
    assert!(!answer.text.contains("No matches"));
}

#[test]
fn awaited_calls_run_at_the_same_time_and_a_panic_is_a_result() {
    let catalog = Catalog::default();
    catalog.set_server("s", serde_json::from_value(json!([{"name": "t"}])).unwrap());
    let all_started = Barrier::new(4);
    let tools = Project::new(&[]).tools().with_catalog(catalog, move |_, input, _| {
        all_started.wait();
        assert_ne!(input["call"], 3);
        ToolResult::text("done")
    });
    let start = |call: usize| {
        let arguments = json!({"tool_name": "s__t", "tool_input": {"call": call}});
        tools.call_async("use_tool", arguments, CallOptions::default())
    };
    // The second round can reuse the threads of the first.
    for _ in 0..2 {
        let texts = [0, 1, 2, 3].map(start).map(|call| block_on(call).text);
        assert_eq!(texts, ["done", "done", "done", "Error: the call panicked"]);
    }
}

#[test]
fn an_indexed_engine_gives_the_same_answers() {
    let project = Project::new(&[("a.py", "def kiwi():\n    fig()\n"), ("d/b.txt", "Kiwi\n")]);
    let index_dir = Some(project.path("../index"));
    let engine = Engine::with_config(Config { index_dir, ..project.config() });
    let indexed = Tools::new(engine.unwrap());
    // Where nothing can be indexed, this fails and the engine stays cold.
    let is_indexed = indexed.engine().warm(None, None).is_ok();
    assert!(is_indexed || !cfg!(target_os = "linux") || std::env::var_os("CI").is_none());
    for (index, pattern) in ["kiwi", "fig\\(", "KIWI", "absent"].into_iter().enumerate() {
        let arguments = json!({"pattern": pattern, "output_mode": "content"});
        assert_eq!(indexed.call("grep", &arguments).text, project.call("grep", arguments).text);
        project.write(&format!("d/{index}.txt"), "fig() KIWI");
    }
}

#[test]
fn a_turn_can_be_awaited() {
    let tools = Project::new(&[]).tools();
    let reply = json!({"type": "tool_use", "id": "1", "name": "glob", "input": {"pattern": "*"}});
    let pending = tools.respond_async(Format::Anthropic, reply.clone(), CallOptions::default());
    assert_eq!(block_on(pending), tools.respond(Format::Anthropic, &reply));
}

#[test]
fn a_handler_is_not_started_once_its_call_has_ended() {
    let catalog = Catalog::default();
    catalog.set_server("s", serde_json::from_value(json!([{"name": "t"}])).unwrap());
    let tools = Project::new(&[]).tools().with_catalog(catalog, |_, _, _| ToolResult::text("ran"));
    let cancelled = CancelToken::new();
    cancelled.cancel();
    let expired = CancelToken::new().with_timeout(std::time::Duration::ZERO);
    for (token, kind) in [(cancelled, "cancelled"), (expired, "timeout")] {
        let options = CallOptions { cancel: Some(token), ..CallOptions::default() };
        let result = tools.call_with("use_tool", &json!({"tool_name": "s__t"}), &options);
        assert_eq!(Answer::from(result).data["error"], kind);
    }
}
