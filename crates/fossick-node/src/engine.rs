//! The engine's typed calls, each as a job.

use std::ffi::OsString;

use fossick::read_file_streaming;
use napi_derive::napi;
use serde_json::json;

use crate::error::{Result, contain};
use crate::job::Job;
use crate::options;
use crate::results::{content, glob_row, matches_row, report};

/// What `js/engine.ts` wraps.
#[napi]
pub struct Engine {
    pub(crate) engine: fossick::Engine,
}

#[napi]
impl Engine {
    /// Resolves the roots, on this thread.
    #[napi(constructor)]
    pub fn new(root: String, settings: String) -> Result<Self> {
        contain(|| {
            Ok(Self { engine: fossick::Engine::with_config(options::config(root, &settings)?)? })
        })
    }

    /// The root, with its links resolved.
    #[napi]
    pub fn root(&self) -> Result<String> {
        contain(|| Ok(self.engine.root().to_string_lossy().into()))
    }

    /// How many workers search at once.
    #[napi]
    pub fn threads(&self) -> Result<f64> {
        contain(|| Ok(self.engine.threads() as f64))
    }

    /// Its items are files, and its outcome is the report.
    #[napi]
    pub fn grep(&self, patterns: Vec<String>, options: String, streams: bool) -> Result<Job> {
        let (engine, mut request) =
            (self.engine.clone(), contain(|| options::grep(patterns, &options))?);
        Ok(Job::new(move |outbox| {
            request.cancel = Some(outbox.cancel.clone());
            let mut batch = outbox.batch(streams);
            if streams {
                let mut stream = engine.grep_stream(&request);
                while let Some(file) = stream.next().transpose()? {
                    batch.push(matches_row(&file, false), stream.has_ready());
                }
                return Ok(report(&stream.report()));
            }
            // Compared here, since two names that are not UTF-8 can look alike to JavaScript.
            let mut previous = OsString::new();
            let ended = engine.grep_each(&request, |file| {
                batch.push(matches_row(&file, file.path.as_os_str() == previous), true);
                previous = file.path.into();
            })?;
            Ok(report(&ended))
        }))
    }

    /// Its items are files. Its outcome is the report if it `streams`, or else `{total, report}`.
    #[napi]
    pub fn glob(&self, patterns: Vec<String>, options: String, streams: bool) -> Result<Job> {
        let (engine, mut request) =
            (self.engine.clone(), contain(|| options::glob(patterns, &options))?);
        Ok(Job::new(move |outbox| {
            request.cancel = Some(outbox.cancel.clone());
            let mut batch = outbox.batch(streams);
            if streams {
                let mut stream = engine.glob_stream(&request);
                while let Some(entry) = stream.next().transpose()? {
                    batch.push(glob_row(&entry), stream.has_ready());
                }
                return Ok(report(&stream.report()));
            }
            let found = engine.glob(&request)?;
            found.files.iter().for_each(|entry| batch.push(glob_row(entry), true));
            Ok(json!({"total": found.total, "report": report(&found.report)}))
        }))
    }

    /// Its items are chunks of text if it `streams`, and its outcome is the content.
    #[napi]
    pub fn read_file(&self, path: String, options: String, streams: bool) -> Result<Job> {
        let (engine, (mut request, with_lines)) =
            (self.engine.clone(), contain(|| options::read_file(path, &options))?);
        Ok(Job::new(move |outbox| {
            request.cancel = Some(outbox.cancel.clone());
            let on_text = |text: &str| {
                if streams {
                    outbox.send(text);
                }
            };
            Ok(content(&read_file_streaming(&engine, &request, on_text)?, with_lines))
        }))
    }

    /// Its outcome is how it ended.
    #[napi]
    pub fn warm(&self, options: String) -> Result<Job> {
        let (engine, call) = (self.engine.clone(), contain(|| options::call(&options))?);
        Ok(Job::new(move |outbox| {
            Ok(engine.warm(call.timeout, Some(outbox.cancel.clone()))?.as_str().into())
        }))
    }

    /// Its outcome is the count, or `null`.
    #[napi]
    pub fn rounded_file_count(&self) -> Job {
        let engine = self.engine.clone();
        Job::new(move |_| Ok(engine.rounded_file_count()?.into()))
    }

    /// How much memory the cache holds.
    #[napi]
    pub fn cache_bytes(&self) -> Result<f64> {
        contain(|| Ok(self.engine.cache_bytes() as f64))
    }

    /// Empties the cache.
    #[napi]
    pub fn clear_cache(&self) -> Result<()> {
        contain(|| {
            self.engine.clear_cache();
            Ok(())
        })
    }

    /// `limit` is JSON, since Node-API would quietly round or wrap a number.
    #[napi]
    pub fn set_cache_limit(&self, limit: String) -> Result<()> {
        contain(|| options::parse("limit", &limit).map(|limit| self.engine.set_cache_limit(limit)))
    }
}
