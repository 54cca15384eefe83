//! The `tracing` spans of a tool call. The subscriber is global, so this test has its own process.

use std::sync::Mutex;

use fossick::{Engine, Tools};
use serde_json::json;
use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

/// Each span's name, followed by its fields.
static SPANS: Mutex<Vec<String>> = Mutex::new(Vec::new());

struct Recorder;

impl Subscriber for Recorder {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.target().starts_with("fossick::tools")
    }

    fn new_span(&self, span: &Attributes<'_>) -> Id {
        let mut text = span.metadata().name().to_owned();
        span.record(&mut |field: &Field, value: &dyn std::fmt::Debug| {
            text += &format!(" {field}={value:?}");
        });
        SPANS.lock().unwrap().push(text);
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn event(&self, _: &Event<'_>) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

#[test]
fn spans_name_the_tool_and_nothing_that_the_model_wrote() {
    tracing::subscriber::set_global_default(Recorder).unwrap();
    let tools = Tools::new(Engine::new(env!("CARGO_MANIFEST_DIR")).unwrap());
    tools.call("grep", &json!({"pattern": "fossick", "path": "Cargo.toml"}));
    tools.call("glob", &json!({"pattern": "Cargo.toml"}));
    tools.call("no such tool", &json!({}));
    let expected = [r#"tool name="grep""#, "render", r#"tool name="glob""#, "render"];
    assert_eq!(*SPANS.lock().unwrap(), expected);
}
