//! The tools, driven with JSON as a model drives them.

mod agent_ignore;
mod anywhere;
mod arguments;
mod budget;
mod context;
mod deadlines;
mod definitions;
mod directories;
mod entry_point;
mod expansion;
mod forms;
mod git;
mod glob_directories;
mod glob_spellings;
mod hosts;
#[cfg(feature = "image")]
mod images;
mod leaks;
mod likely_cause;
mod messages;
mod nothing_found;
mod order_and_cuts;
mod outside;
mod passed_over;
mod paths;
mod remote;
mod tool_search;
mod unseen_text;
#[cfg(windows)]
mod windows;
mod within;

use std::cell::RefCell;
use std::path::PathBuf;

use fossick::{Config, Engine, Tools};
use serde_json::Value;

/// A PNG of one pixel.
const DOT: &str =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==";

/// A git repository in a temporary directory, which leaves room for an outside.
struct Project {
    dir: tempfile::TempDir,
    deny: Vec<String>,
    /// Tools whose engine lasts from call to call, with the `deny` that it was made for.
    warm: RefCell<Option<(Vec<String>, Tools)>>,
}

/// A result, as `fossick call --json` prints it.
struct Answer {
    text: String,
    summary: String,
    data: Value,
}

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        let project =
            Self { dir: tempfile::tempdir().unwrap(), deny: Vec::new(), warm: RefCell::default() };
        std::fs::create_dir_all(project.path(".git")).unwrap();
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    fn path(&self, path: &str) -> PathBuf {
        self.dir.path().join("root").join(path)
    }

    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::fs::write(self.path(path), bytes).unwrap();
    }

    fn config(&self) -> Config {
        Config { deny: self.deny.clone(), ..Config::new(self.path("")) }
    }

    /// Tools with a new engine.
    fn tools(&self) -> Tools {
        Tools::new(Engine::with_config(self.config()).unwrap())
    }

    /// Tools whose engine has served all the project's earlier calls, and has filled its cache since.
    fn warm_tools(&self) -> Tools {
        let mut warm = self.warm.borrow_mut();
        warm.take_if(|(deny, _)| *deny != self.deny);
        let (_, tools) = warm.get_or_insert_with(|| {
            // Without a watch, a listing is not cached until it is two seconds old.
            let engine = Engine::with_config(Config { watch: true, ..self.config() }).unwrap();
            (self.deny.clone(), Tools::new(engine))
        });
        tools.engine().warm(None, None).unwrap();
        tools.clone()
    }

    /// Makes the call with a new engine and with a warm one, which must say the same.
    #[track_caller]
    fn call(&self, tool: &str, arguments: Value) -> Answer {
        let answer = Answer::from(self.tools().call(tool, &arguments));
        assert_eq!(self.warm_tools().call(tool, &arguments).text, answer.text, "{arguments}");
        answer
    }

    /// In `content` mode, unless the arguments say otherwise.
    fn grep(&self, mut arguments: Value) -> Answer {
        arguments.as_object_mut().unwrap().entry("output_mode").or_insert("content".into());
        self.call("grep", arguments)
    }
}

impl From<fossick::ToolResult> for Answer {
    fn from(result: fossick::ToolResult) -> Self {
        let data = serde_json::to_value(&result).unwrap()["data"].take();
        assert_eq!(result.is_error, data.get("error").is_some());
        Self { text: result.text, summary: result.summary, data }
    }
}

impl Answer {
    fn paths(&self) -> Vec<&str> {
        let files = self.data["files"].as_array().unwrap_or_else(|| panic!("{}", self.text));
        files.iter().map(|file| file["path"].as_str().unwrap()).collect()
    }

    #[track_caller]
    fn says(&self, words: &str) -> &Self {
        assert!(self.text.contains(words), "no {words:?} in:\n{}", self.text);
        self
    }

    #[track_caller]
    fn lacks(&self, words: &str) -> &Self {
        assert!(!self.text.contains(words), "{words:?} is in:\n{}", self.text);
        self
    }
}
