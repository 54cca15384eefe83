//! A small tree with something to leak, and the checks that every tool call must pass.

pub mod reading;

use std::sync::LazyLock;

use fossick::{Config, Data, Engine, ErrorKind, Tools};
use serde_json::Value;

const DENIED: &str = "zq7denied";

static TOOLS: LazyLock<Tools> = LazyLock::new(|| {
    // A static is never dropped, so every run shares one directory.
    let root = std::env::temp_dir().join("fossick-fuzz");
    std::fs::create_dir_all(root.join("a/[b]")).unwrap();
    for name in ["x.c", "a/y.rs", "a/[b]/{c},d"] {
        std::fs::write(root.join(name), "kiwi\r\nfig é\n").unwrap();
    }
    std::fs::write(root.join(format!("a/{DENIED}.vault")), DENIED).unwrap();
    let config =
        Config { deny: vec!["*.vault".into()], threads: 1, cache_bytes: 0, ..Config::new(root) };
    Tools::new(Engine::with_config(config).unwrap())
});

/// Makes a call, which must not panic, leak, or send an escape code.
pub fn call(tool: &str, arguments: &Value) {
    let result = TOOLS.call(tool, arguments);
    assert!(!matches!(&result.data, Data::Error(error) if error.kind() == ErrorKind::Internal));
    assert!(!result.text.contains(DENIED) || arguments.to_string().to_lowercase().contains(DENIED));
    assert!(!result.text.contains('\x1b'));
}
