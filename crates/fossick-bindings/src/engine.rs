//! The engine's typed calls.

use std::path::PathBuf;
use std::sync::Arc;

use fossick::{
    ALL_DOCUMENTS, CallOptions, Config, Error, Glob, Grep, ReadFile, SELECTED_DOCUMENTS,
    read_file_streaming,
};
use serde::Deserialize;
use serde_json::Value;

use crate::handle::Handle;
use crate::{Call, Item, OptionError, Options, Outcome, option_names};

/// An engine, and the threads that its calls run on.
pub struct Engine {
    pub(crate) handle: Handle,
    /// The settings of the engine at the far end of a transport, if this only stands in for that.
    pub(crate) far_config: Option<Config>,
}

/// The option `documents`. [`Grep::documents`] holds code, so it has no serde form.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Documents {
    None,
    Selected,
    All,
}

impl Engine {
    /// The settings for [`Engine::new`].
    pub fn config(
        root: PathBuf,
        settings: Options,
        is_remote: bool,
    ) -> Result<Config, OptionError> {
        let names = if is_remote { option_names::REMOTE } else { option_names::ENGINE };
        settings.apply(Config::new(root), names)
    }

    /// Resolves the roots, on this thread. With `is_remote`, `config` is for the far end of a transport,
    /// and the engine here can read nothing.
    pub fn new(config: Config, is_remote: bool) -> Result<Self, Error> {
        let (config, far_config) = if is_remote {
            (Config { deny: vec!["*".into()], cache_bytes: 0, ..Config::new("/") }, Some(config))
        } else {
            (config, None)
        };
        Ok(Self { handle: Handle::new(fossick::Engine::with_config(config)?), far_config })
    }

    /// The library's engine, for the methods that return at once. Fails if it is closed.
    pub fn inner(&self) -> Result<fossick::Engine, Error> {
        self.handle.engine()
    }

    /// Makes every call fail, running or not, and lets the engine go. It waits for nothing.
    pub fn close(&self) {
        self.handle.close();
    }

    /// Sends [`Item::Matches`], and ends with [`Outcome::Report`].
    pub fn grep(
        &self,
        patterns: Vec<String>,
        bytes: Option<Arc<[u8]>>,
        mut options: Options,
        is_stream: bool,
    ) -> Result<Call, OptionError> {
        let documents = options.take("documents")?;
        let mut request = options.apply(Grep { patterns, ..Grep::new("") }, option_names::GREP)?;
        request.bytes = bytes;
        request.documents = match documents {
            None | Some(Documents::None) => None,
            Some(Documents::Selected) => Some(SELECTED_DOCUMENTS),
            Some(Documents::All) => Some(ALL_DOCUMENTS),
        };
        Ok(Call::new(&self.handle, is_stream, move |engine, batcher, cancel| {
            request.cancel = Some(cancel);
            if !is_stream {
                let report =
                    engine.grep_each(&request, |file| batcher.push(Item::Matches(file)))?;
                return Ok(Outcome::Report(report));
            }
            let mut stream = engine.grep_stream(&request);
            while let Some(file) = stream.next().transpose()? {
                batcher.push(Item::Matches(file));
                if !stream.has_ready() {
                    batcher.flush();
                }
            }
            Ok(Outcome::Report(stream.report()))
        }))
    }

    /// Sends [`Item::Entry`]. A stream ends with [`Outcome::Report`], and a collected glob with
    /// [`Outcome::Glob`].
    pub fn glob(
        &self,
        patterns: Vec<String>,
        options: Options,
        is_stream: bool,
    ) -> Result<Call, OptionError> {
        let mut request = options.apply(Glob { patterns, ..Glob::new("") }, option_names::GLOB)?;
        Ok(Call::new(&self.handle, is_stream, move |engine, batcher, cancel| {
            request.cancel = Some(cancel);
            if !is_stream {
                let found = engine.glob(&request)?;
                for entry in found.files {
                    batcher.push(Item::Entry(entry));
                }
                return Ok(Outcome::Glob((found.report, found.total, found.remaining)));
            }
            let mut stream = engine.glob_stream(&request);
            while let Some(entry) = stream.next().transpose()? {
                batcher.push(Item::Entry(entry));
                if !stream.has_ready() {
                    batcher.flush();
                }
            }
            Ok(Outcome::Report(stream.report()))
        }))
    }

    /// A stream sends [`Item::Text`]. It ends with [`Outcome::Content`].
    pub fn read_file(
        &self,
        path: PathBuf,
        bytes: Option<Arc<[u8]>>,
        mut options: Options,
        is_stream: bool,
    ) -> Result<Call, OptionError> {
        // The plain lines are costly to convert, so they must be asked for.
        let wants_lines = options.take("lines")?.unwrap_or(false);
        let symbol = options.take("symbol")?.unwrap_or_default();
        let mut request = options.apply(ReadFile::new(path), option_names::READ)?;
        request.bytes = bytes;
        request.symbol = match symbol {
            Value::String(name) => Some(name),
            Value::Number(line) if line.is_u64() => Some(line.to_string()),
            Value::Null => None,
            _ => {
                let message = "symbol: it must be a name or a line number".to_owned();
                return Err(OptionError { message, is_type_error: true });
            }
        };
        Ok(Call::new(&self.handle, is_stream, move |engine, batcher, cancel| {
            request.cancel = Some(cancel);
            let mut content = read_file_streaming(&engine, &request, |text| {
                if is_stream {
                    batcher.push(Item::Text(text.to_owned()));
                    batcher.flush();
                }
            })?;
            if !wants_lines {
                content.lines.clear();
            }
            Ok(Outcome::Content(content))
        }))
    }

    /// Ends with [`Outcome::Value`], which says whether the file at `path` still has `stamp`.
    pub fn has_stamp(
        &self,
        path: PathBuf,
        stamp: String,
        options: Options,
    ) -> Result<Call, OptionError> {
        let timeout = options.apply(CallOptions::default(), option_names::CALL)?.timeout;
        Ok(Call::new(&self.handle, false, move |engine, _, cancel| {
            let token = engine.start_clock(timeout, Some(&cancel));
            Ok(Outcome::Value(fossick::has_stamp_by(&engine, &path, &stamp, &token)?.into()))
        }))
    }

    /// Ends with [`Outcome::End`].
    pub fn warm(&self, options: Options) -> Result<Call, OptionError> {
        let timeout = options.apply(CallOptions::default(), option_names::CALL)?.timeout;
        Ok(Call::new(&self.handle, false, move |engine, _, cancel| {
            Ok(Outcome::End(engine.warm(timeout, Some(cancel))?))
        }))
    }

    /// Ends with [`Outcome::Count`].
    pub fn rounded_file_count(&self) -> Call {
        Call::new(&self.handle, false, |engine, _, _| {
            Ok(Outcome::Count(engine.rounded_file_count()?))
        })
    }
}
