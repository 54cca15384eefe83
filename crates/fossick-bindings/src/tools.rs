//! Tool calls.
//!
//! The handler of `use_tool` is JavaScript or Python, and no native thread may wait for either. So
//! such a call only finds the tool and checks its input, and ends with [`Outcome::RunHandler`]. The
//! package runs the handler, and passes its answer to [`Tools::handler_returned`].

use std::sync::{Arc, OnceLock};

use fossick::remote::Question;
use fossick::{
    CallOptions, Catalog, CatalogTool, Config, Data, Error, ErrorKind, Format, Image, ToolCall,
    ToolSettings,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::handle::Handle;
use crate::{Call, Engine, Item, OptionError, Options, Outcome, option_names, parse};

/// The tools of an engine, and of a catalog if there is one. All its methods fail once the engine is
/// closed.
#[derive(Clone)]
pub struct Tools {
    handle: Handle,
    catalog: Option<Catalog>,
    pub(crate) settings: Settings,
    /// The settings of the engine at the far end, if the tools are remote.
    pub(crate) far_config: Option<Config>,
}

/// The settings of [`Tools`].
#[derive(Clone)]
pub struct Settings {
    pub(crate) tools: ToolSettings,
    /// Whether each result's data is [in full](fossick::Data::to_form).
    pub(crate) full_data: bool,
}

/// Where one call's `use_tool` leaves the tool and the input for the package's handler.
type HandlerArguments = Arc<OnceLock<(CatalogTool, Value)>>;

/// Each is a media type and its data.
type Images = Vec<(String, String)>;

impl Tools {
    /// The settings for [`Tools::new`].
    pub fn settings(mut settings: Options) -> Result<Settings, OptionError> {
        let full_data = settings.take("full_data")?.unwrap_or(false);
        Ok(Settings {
            tools: settings.apply(ToolSettings::default(), option_names::TOOLS)?,
            full_data,
        })
    }

    /// The first call in a process derives the tools' schemas, on this thread.
    pub fn new(
        engine: &Engine,
        catalog: Option<Catalog>,
        settings: Settings,
    ) -> Result<Self, Error> {
        let tools = Self {
            handle: engine.handle.clone(),
            catalog,
            settings,
            far_config: engine.far_config.clone(),
        };
        tools.inner()?;
        Ok(tools)
    }

    /// Each tool's definition. `format` is the name of a [`Format`].
    pub fn definitions(&self, format: &str) -> Result<Vec<Value>, Error> {
        Ok(self.inner()?.definitions(parse_format(format)?))
    }

    /// The calls in a model's `reply`, which is JSON.
    pub fn tool_calls(&self, format: &str, reply: &str) -> Result<Vec<ToolCall>, Error> {
        self.handle.closed().check()?;
        parse_format(format)?.tool_calls(&parse("reply", reply)?)
    }

    /// The messages for `results`, which is a JSON list of `[call, text, images, is_error]`.
    ///
    /// It waits for their images to be checked, unless `are_ours` says that each result is just as
    /// a call gave it.
    pub fn messages(
        &self,
        format: &str,
        results: &str,
        are_ours: bool,
    ) -> Result<Vec<Value>, Error> {
        let given: Vec<(ToolCall, String, Images, bool)> = parse("results", results)?;
        let mut results = Vec::new();
        for (call, text, images, is_error) in given {
            results.push((call, to_result(text, images, is_error)));
        }
        let (tools, format) = (self.inner()?, parse_format(format)?);
        if are_ours {
            return Ok(tools.unchecked_messages(format, &results));
        }
        Ok(tools.messages(format, &results))
    }

    /// Sends [`Item::Progress`] if `wants_progress`. It ends with [`Outcome::ToolResult`] or
    /// [`Outcome::RunHandler`].
    pub fn call(
        &self,
        name: String,
        arguments: String,
        options: Options,
        wants_progress: bool,
    ) -> Result<Call, OptionError> {
        let mut options = options.apply(CallOptions::default(), option_names::TOOL_CALL)?;
        let tools = self.clone();
        Ok(Call::new(&self.handle, false, move |engine, batcher, cancel| {
            let for_handler = HandlerArguments::default();
            let full_data = tools.settings.full_data;
            let tools = tools.over(engine, for_handler.clone());
            options.cancel = Some(cancel);
            if wants_progress {
                let send = batcher.sender();
                options.progress =
                    Some(Arc::new(move |progress| send(Item::Progress(progress.into()))));
            }
            let result = tools.call_with(&name, &arguments.into(), &options);
            Ok(match for_handler.get().cloned() {
                Some(tool_and_input) => Outcome::RunHandler(tool_and_input),
                None => Outcome::ToolResult(ToolResult::new(result, full_data)),
            })
        }))
    }

    /// Answers a `question` that is not a call, which is JSON. It ends with [`Outcome::Value`].
    pub fn ask(&self, question: String, options: Options) -> Result<Call, OptionError> {
        let mut options = options.apply(CallOptions::default(), option_names::TOOL_CALL)?;
        let tools = self.clone();
        Ok(Call::new(&self.handle, false, move |engine, _, cancel| {
            options.cancel = Some(cancel);
            let tools = tools.over(engine, HandlerArguments::default());
            Ok(Outcome::Value(
                parse::<Question>("question", &question)?.answer(&tools, &options, false)?,
            ))
        }))
    }

    /// The result of a `use_tool` whose handler returned. It is a call, since checking images takes
    /// time, and it ends with [`Outcome::ToolResult`].
    pub fn handler_returned(
        &self,
        text: String,
        images: Images,
        is_error: bool,
        options: Options,
    ) -> Result<Call, OptionError> {
        let mut options = options.apply(CallOptions::default(), option_names::TOOL_CALL)?;
        let tools = self.clone();
        Ok(Call::new(&self.handle, false, move |engine, _, cancel| {
            options.cancel = Some(cancel);
            let tools = tools.over(engine, HandlerArguments::default());
            let result = tools.fit_with(to_result(text, images, is_error), &options);
            Ok(Outcome::ToolResult(ToolResult::new(result, false)))
        }))
    }

    /// The result of a `use_tool` whose handler threw an exception.
    pub fn handler_failed(&self, message: String) -> Result<ToolResult, Error> {
        self.failure(Error::new(ErrorKind::Unavailable, message))
    }

    pub(crate) fn failure(&self, error: Error) -> Result<ToolResult, Error> {
        Ok(ToolResult::new(self.inner()?.fit(error.into()), false))
    }

    fn inner(&self) -> Result<fossick::Tools, Error> {
        Ok(self.over(self.handle.engine()?, HandlerArguments::default()))
    }

    /// The library's tools. They are made for each use, because they hold the engine.
    fn over(&self, engine: fossick::Engine, for_handler: HandlerArguments) -> fossick::Tools {
        let tools = fossick::Tools::new(engine).with_settings(self.settings.tools.clone());
        let Some(catalog) = &self.catalog else { return tools };
        tools.with_catalog(catalog.clone(), move |tool, input, _| {
            let _ = for_handler.set((tool.clone(), input));
            fossick::ToolResult::text("")
        })
    }
}

fn to_result(text: String, images: Images, is_error: bool) -> fossick::ToolResult {
    let images = images.into_iter().map(|(media_type, data)| Image { media_type, data }).collect();
    fossick::ToolResult { images, is_error, ..fossick::ToolResult::text(text) }
}

fn parse_format(name: &str) -> Result<Format, Error> {
    Format::deserialize(Value::from(name))
        .map_err(|error| Error::new(ErrorKind::InvalidArgument, format!("format: {error}")))
}

/// The library's result, with what its methods return as further fields.
#[derive(Serialize, Deserialize)]
pub struct ToolResult {
    is_error: bool,
    text: String,
    images: Vec<Image>,
    title: String,
    summary: String,
    #[serde(default)]
    verbose_summary: String,
    data: ResultData,
}

/// A result's data. It stays typed where it can, since a JSON value of it would take longer to convert.
#[derive(Deserialize)]
#[serde(from = "Value")]
#[expect(clippy::large_enum_variant, reason = "there is one for each call")]
enum ResultData {
    Typed { data: Data, is_full: bool },
    Json(Value),
}

impl From<Value> for ResultData {
    fn from(value: Value) -> Self {
        Self::Json(value)
    }
}

impl Serialize for ResultData {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Typed { data, is_full } => data.to_form(*is_full).serialize(serializer),
            Self::Json(value) => value.serialize(serializer),
        }
    }
}

impl ToolResult {
    fn new(result: fossick::ToolResult, is_full: bool) -> Self {
        let (title, verbose_summary) = (result.title().to_owned(), result.verbose_summary());
        let fossick::ToolResult { is_error, text, summary, images, data } = result;
        let data = ResultData::Typed { data, is_full };
        Self { is_error, text, images, title, summary, verbose_summary, data }
    }

    /// The result that a far end gave as its [answer](Question::answer).
    pub(crate) fn from_far_end(answer: Value) -> Result<Self, Error> {
        let result: Self = serde_json::from_value(answer).map_err(|error| {
            Error::new(
                ErrorKind::Unavailable,
                format!("the far end's answer is not a result: {error}"),
            )
        })?;
        let summary = result.summary.clone();
        let shown = fossick::ToolResult { summary, ..fossick::ToolResult::text(&result.text) };
        Ok(Self { verbose_summary: shown.verbose_summary(), ..result })
    }
}

/// How far a tool call has got.
#[derive(Default, Serialize)]
pub struct Progress {
    #[serde(skip_serializing_if = "Option::is_none")]
    found: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
}

impl From<fossick::Progress<'_>> for Progress {
    fn from(progress: fossick::Progress<'_>) -> Self {
        match progress {
            fossick::Progress::Found(entries) => Self { found: Some(entries), text: None },
            fossick::Progress::Text(text) => Self { found: None, text: Some(text.to_owned()) },
            _ => Self::default(),
        }
    }
}
