//! The definitions, and the one entry point for tool calls.

use std::sync::{Arc, OnceLock};

use fossick::{Error, ErrorKind, Format, Image, Progress, ToolResult};
use napi_derive::napi;
use serde_json::{Value, json};

use crate::catalog::{self, Catalog};
use crate::engine::Engine;
use crate::error::{Result, contain};
use crate::job::Job;
use crate::options::{self, apply, choice, typed, unknown};
use crate::results::images;

const FORMATS: &[(&str, Format)] = &[
    ("mcp", Format::Mcp),
    ("anthropic", Format::Anthropic),
    ("openai", Format::OpenAi),
    ("openai_responses", Format::OpenAiResponses),
];

/// What `js/tools.ts` wraps.
#[napi]
pub struct Tools {
    tools: fossick::Tools,
    catalog: Option<fossick::Catalog>,
}

impl Tools {
    /// The library's handler only notes what `use_tool` asked for, so that no thread waits on
    /// JavaScript, which then runs its own.
    fn for_one_call(&self) -> (fossick::Tools, Arc<OnceLock<Value>>) {
        let (tools, asked) = (self.tools.clone(), Arc::new(OnceLock::new()));
        let Some(catalog) = self.catalog.clone() else { return (tools, asked) };
        let noted = asked.clone();
        let tools = tools.with_catalog(catalog, move |tool, input, _| {
            noted.get_or_init(|| json!({"tool": catalog::tool(tool), "input": input}));
            ToolResult::text("")
        });
        (tools, asked)
    }
}

#[napi]
impl Tools {
    /// The tools of `engine`, and those over `catalog`.
    #[napi(constructor)]
    pub fn new(engine: &Engine, catalog: Option<&Catalog>, settings: String) -> Result<Self> {
        contain(|| {
            let tools = fossick::Tools::new(engine.engine.clone());
            let tools = apply(tools, &settings, |tools, name, value| {
                *tools = match name {
                    "subagent" => tools.clone().with_subagent(typed::<String>(value)?),
                    "budget" => tools.clone().with_budget(typed(value)?),
                    "textBytes" => tools.clone().with_text_bytes(typed(value)?),
                    "searchSecrets" => tools.clone().with_search_secrets(typed(value)?),
                    "lineChars" => tools.clone().with_line_chars(typed(value)?),
                    _ => return Err(unknown()),
                };
                Ok(())
            })?;
            Ok(Self { tools, catalog: catalog.map(|it| it.catalog.clone()) })
        })
    }

    /// A JSON array.
    #[napi]
    pub fn definitions(&self, format: String) -> Result<String> {
        contain(|| {
            let definitions = self.for_one_call().0.definitions(choice(format.into(), FORMATS)?);
            Ok(Value::from(definitions).to_string())
        })
    }

    /// Its items are progress if it `reports`. Its outcome is a result, or `{tool, input}` for the
    /// handler.
    #[napi]
    pub fn call(&self, name: String, given: String, options: String, reports: bool) -> Result<Job> {
        let ((tools, asked), mut options) =
            contain(|| Ok((self.for_one_call(), options::call(&options)?)))?;
        Ok(Job::new(move |outbox| {
            options.cancel = Some(outbox.cancel.clone());
            if reports {
                let outbox = outbox.clone();
                options.progress = Some(Arc::new(move |progress| match progress {
                    Progress::Found(entries) => outbox.send(json!({"found": entries})),
                    Progress::Text(text) => outbox.send(json!({"text": text})),
                    _ => {}
                }));
            }
            let answer = tools.call_with(&name, &given.into(), &options);
            Ok(asked.get().cloned().unwrap_or_else(|| result(&answer)))
        }))
    }

    /// The result of a `use_tool` whose handler answered, as JSON. Each image is its media type
    /// and its data.
    #[napi]
    pub fn finished_use(&self, text: String, images: Vec<(String, String)>) -> Result<String> {
        contain(|| {
            let images = images.into_iter().map(|(media_type, data)| Image { media_type, data });
            let reply = ToolResult { images: images.collect(), ..ToolResult::text(text) };
            Ok(result(&self.tools.fit(reply)).to_string())
        })
    }

    /// The result of a `use_tool` whose handler threw, as JSON.
    #[napi]
    pub fn failed_use(&self, message: String) -> Result<String> {
        contain(|| {
            let failure = Error::new(ErrorKind::Unavailable, message).into();
            Ok(result(&self.tools.fit(failure)).to_string())
        })
    }
}

fn result(result: &ToolResult) -> Value {
    json!({
        "isError": result.is_error,
        "text": result.text,
        "images": images(&result.images),
        "title": result.title(),
        "summary": result.summary,
        "verboseSummary": result.verbose_summary(),
        "data": result.data,
    })
}
