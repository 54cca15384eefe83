//! The engine. [`fossick_bindings::Engine`] says what each of its jobs sends.

use std::sync::Arc;

use napi::bindgen_prelude::Uint8Array;
use napi_derive::napi;

use crate::error::{Result, catch};
use crate::job::Job;
use crate::json;

/// What `js/engine.ts` wraps. All options are JSON.
#[napi]
pub struct Engine {
    pub(crate) engine: fossick_bindings::Engine,
}

#[napi]
impl Engine {
    /// Resolves the roots, on this thread. With `is_remote`, it stands in for an engine at the far end.
    #[napi(constructor)]
    pub fn new(root: String, settings: String, is_remote: bool) -> Result<Self> {
        catch(|| {
            let config = fossick_bindings::Engine::config(
                root.into(),
                json::options(&settings)?,
                is_remote,
            )?;
            Ok(Self { engine: fossick_bindings::Engine::new(config, is_remote)? })
        })
    }

    /// Makes every call fail, and lets the engine go.
    #[napi]
    pub fn close(&self) -> Result<()> {
        catch(|| {
            self.engine.close();
            Ok(())
        })
    }

    /// The root, with its links resolved.
    #[napi]
    pub fn root(&self) -> Result<String> {
        catch(|| Ok(self.engine.inner()?.root().to_string_lossy().into()))
    }

    /// How many workers search at once.
    #[napi]
    pub fn threads(&self) -> Result<f64> {
        catch(|| Ok(self.engine.inner()?.threads() as f64))
    }

    /// Searches file contents.
    #[napi]
    pub fn grep(
        &self,
        patterns: Vec<String>,
        bytes: Option<Uint8Array>,
        options: String,
        is_stream: bool,
    ) -> Result<Job> {
        catch(|| {
            Ok(Job::new(self.engine.grep(
                patterns,
                copy(bytes),
                json::options(&options)?,
                is_stream,
            )?))
        })
    }

    /// Lists files.
    #[napi]
    pub fn glob(&self, patterns: Vec<String>, options: String, is_stream: bool) -> Result<Job> {
        catch(|| Ok(Job::new(self.engine.glob(patterns, json::options(&options)?, is_stream)?)))
    }

    /// Reads a file.
    #[napi]
    pub fn read_file(
        &self,
        path: String,
        bytes: Option<Uint8Array>,
        options: String,
        is_stream: bool,
    ) -> Result<Job> {
        catch(|| {
            Ok(Job::new(self.engine.read_file(
                path.into(),
                copy(bytes),
                json::options(&options)?,
                is_stream,
            )?))
        })
    }

    /// Says whether a file still has a stamp.
    #[napi]
    pub fn has_stamp(&self, path: String, stamp: String, options: String) -> Result<Job> {
        catch(|| {
            Ok(Job::new(self.engine.has_stamp(path.into(), stamp, json::options(&options)?)?))
        })
    }

    /// Fills the cache.
    #[napi]
    pub fn warm(&self, options: String) -> Result<Job> {
        catch(|| Ok(Job::new(self.engine.warm(json::options(&options)?)?)))
    }

    /// Counts the files under the root.
    #[napi]
    pub fn rounded_file_count(&self) -> Job {
        Job::new(self.engine.rounded_file_count())
    }

    /// The state of the cache, the watcher and the workers, as JSON.
    #[napi]
    pub fn status(&self) -> Result<String> {
        catch(|| Ok(json::to_string(&self.engine.inner()?.status())))
    }

    /// How much memory the cache holds.
    #[napi]
    pub fn cache_bytes(&self) -> Result<f64> {
        catch(|| Ok(self.engine.inner()?.cache_bytes() as f64))
    }

    /// Empties the cache.
    #[napi]
    pub fn clear_cache(&self) -> Result<()> {
        catch(|| {
            self.engine.inner()?.clear_cache();
            Ok(())
        })
    }

    /// `limit` is JSON, since Node-API would silently round or wrap a number.
    #[napi]
    pub fn set_cache_limit(&self, limit: String) -> Result<()> {
        catch(|| {
            self.engine.inner()?.set_cache_limit(json::parse("limit", &limit)?);
            Ok(())
        })
    }
}

/// A copy of a file's bytes, since JavaScript could change its own while a call reads them.
fn copy(bytes: Option<Uint8Array>) -> Option<Arc<[u8]>> {
    bytes.map(|bytes| Arc::from(&bytes[..]))
}
