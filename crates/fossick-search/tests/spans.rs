//! A host's `tracing` subscriber sees each stage inside its call. This test has a process to itself,
//! because the subscriber is global.

use std::collections::BTreeSet;
use std::sync::Mutex;

use fossick_search::{Engine, Glob, Grep};
use tracing::span::{Attributes, Id};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::registry::Registry;

/// Each span's name, after those of the spans around it.
static SPANS: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

struct Recorder;

impl Layer<Registry> for Recorder {
    fn on_new_span(&self, _: &Attributes<'_>, id: &Id, context: Context<'_, Registry>) {
        let scope = context.span_scope(id).unwrap().from_root();
        let names: Vec<_> = scope.map(|span| span.name()).collect();
        SPANS.lock().unwrap().insert(names.join("/"));
    }
}

#[test]
fn the_stages_of_a_call_are_spans_within_it() {
    tracing::subscriber::set_global_default(Registry::default().with(Recorder)).unwrap();
    let engine = Engine::new(env!("CARGO_MANIFEST_DIR")).unwrap();
    tracing::info_span!("host").in_scope(|| engine.grep(&Grep::new("Recorder"))).unwrap();
    engine.glob(&Glob::new("*.rs")).unwrap();

    let spans = SPANS.lock().unwrap();
    for stage in ["compile", "refresh", "resolve", "select", "search", "page"] {
        assert!(spans.contains(&format!("host/grep/{stage}")), "{stage}: {spans:?}");
    }
    for stage in ["refresh", "resolve", "select", "page"] {
        assert!(spans.contains(&format!("glob/{stage}")), "{stage}: {spans:?}");
    }
}
