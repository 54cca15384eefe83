//! The tools. [`fossick_bindings::Tools`] says what each method gives.

use napi_derive::napi;

use crate::catalog::Catalog;
use crate::engine::Engine;
use crate::error::{Result, catch};
use crate::job::Job;
use crate::json;

/// What `js/tools.ts` wraps. All options and results are JSON.
#[napi]
pub struct Tools {
    tools: fossick_bindings::Tools,
}

#[napi]
impl Tools {
    /// The tools of `engine` and of `catalog`.
    #[napi(constructor)]
    pub fn new(engine: &Engine, catalog: Option<&Catalog>, settings: String) -> Result<Self> {
        catch(|| {
            let catalog = catalog.map(|catalog| catalog.catalog.clone());
            let settings = fossick_bindings::Tools::settings(json::options(&settings)?)?;
            Ok(Self { tools: fossick_bindings::Tools::new(&engine.engine, catalog, settings)? })
        })
    }

    /// Each tool's definition.
    #[napi]
    pub fn definitions(&self, format: String) -> Result<String> {
        catch(|| Ok(json::to_string(&self.tools.definitions(&format)?)))
    }

    /// The calls in a model's reply.
    #[napi]
    pub fn tool_calls(&self, format: String, reply: String) -> Result<String> {
        catch(|| Ok(json::to_string(&self.tools.tool_calls(&format, &reply)?)))
    }

    /// The messages that give a model the results of its calls.
    #[napi]
    pub fn messages(&self, format: String, results: String, are_ours: bool) -> Result<String> {
        catch(|| Ok(json::to_string(&self.tools.messages(&format, &results, are_ours)?)))
    }

    /// Makes a model's tool call.
    #[napi]
    pub fn call(
        &self,
        name: String,
        arguments: String,
        options: String,
        wants_progress: bool,
    ) -> Result<Job> {
        catch(|| {
            let options = json::options(&options)?;
            Ok(Job::new(self.tools.call(name, arguments, options, wants_progress)?))
        })
    }

    /// Answers a question that is not a call.
    #[napi]
    pub fn ask(&self, question: String, options: String) -> Result<Job> {
        catch(|| Ok(Job::new(self.tools.ask(question, json::options(&options)?)?)))
    }

    /// What to give the transport for these questions.
    #[napi]
    pub fn remote_request(&self, questions: String, options: String) -> Result<String> {
        catch(|| {
            Ok(json::to_string(&self.tools.remote_request(&questions, json::options(&options)?)?))
        })
    }

    /// The answers in what the transport gave.
    #[napi]
    pub fn remote_answers(&self, questions: String, output: String) -> Result<String> {
        catch(|| Ok(json::to_string(&self.tools.remote_answers(&questions, &output)?)))
    }

    /// The answers after the transport has failed.
    #[napi]
    pub fn remote_failed(&self, questions: String, code: String, detail: String) -> Result<String> {
        catch(|| Ok(json::to_string(&self.tools.remote_failed(&questions, &code, &detail)?)))
    }

    /// The result of a `use_tool` whose handler returned.
    #[napi]
    pub fn handler_returned(
        &self,
        text: String,
        images: Vec<(String, String)>,
        is_error: bool,
        options: String,
    ) -> Result<Job> {
        catch(|| {
            let options = json::options(&options)?;
            Ok(Job::new(self.tools.handler_returned(text, images, is_error, options)?))
        })
    }

    /// The result of a `use_tool` whose handler threw.
    #[napi]
    pub fn handler_failed(&self, message: String) -> Result<String> {
        catch(|| Ok(json::to_string(&self.tools.handler_failed(message)?)))
    }
}
