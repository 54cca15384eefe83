//! Tool calls.
//!
//! The handler of `use_tool` is JavaScript or Python, and no native thread may wait for either. So
//! such a call only finds the tool and checks its input, and ends with [`Outcome::RunHandler`]. The
//! package runs the handler, and passes its answer to [`Tools::handler_returned`].

use std::sync::{Arc, OnceLock};

use fossick::background::Background;
use fossick::{CallOptions, Catalog, Data, Error, ErrorKind, Format, Image, ToolSettings};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Call, CatalogTool, Engine, Item, OptionError, Options, Outcome};

/// The tools of an engine, and of a catalog if there is one.
pub struct Tools {
    tools: fossick::Tools,
    catalog: Option<Catalog>,
    background: Background,
}

/// Where one call's `use_tool` leaves the tool and the input for the package's handler.
type HandlerArguments = Arc<OnceLock<(CatalogTool, Value)>>;

impl Tools {
    /// `settings` are the fields of [`ToolSettings`].
    pub fn new(
        engine: &Engine,
        catalog: Option<Catalog>,
        settings: Options,
    ) -> Result<Self, OptionError> {
        let settings = settings.apply(ToolSettings::default(), &[])?;
        let tools = fossick::Tools::new(engine.engine.clone()).with_settings(settings);
        Ok(Self { tools, catalog, background: engine.background.clone() })
    }

    /// Each tool's definition. `format` is the name of a [`Format`].
    pub fn definitions(&self, format: &str) -> Result<Vec<Value>, Error> {
        let format = Format::deserialize(Value::from(format))
            .map_err(|error| Error::new(ErrorKind::InvalidArgument, format!("format: {error}")))?;
        Ok(self.with_catalog(HandlerArguments::default()).definitions(format))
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
        let mut options = options.apply(CallOptions::default(), &[])?;
        let for_handler = HandlerArguments::default();
        let tools = self.with_catalog(for_handler.clone());
        Ok(Call::new(&self.background, false, move |batcher, cancel| {
            options.cancel = Some(cancel);
            if wants_progress {
                let send = batcher.sender();
                options.progress =
                    Some(Arc::new(move |progress| send(Item::Progress(progress.into()))));
            }
            let result = tools.call_with(&name, &arguments.into(), &options);
            Ok(match for_handler.get().cloned() {
                Some(tool_and_input) => Outcome::RunHandler(tool_and_input),
                None => Outcome::ToolResult(result.into()),
            })
        }))
    }

    /// The result of a `use_tool` whose handler returned. Each image is a media type and its data.
    pub fn handler_returned(&self, text: String, images: Vec<(String, String)>) -> ToolResult {
        let mut result = fossick::ToolResult::text(text);
        for (media_type, data) in images {
            result.images.push(Image { media_type, data });
        }
        self.tools.fit(result).into()
    }

    /// The result of a `use_tool` whose handler threw an exception.
    pub fn handler_failed(&self, message: String) -> ToolResult {
        self.tools.fit(Error::new(ErrorKind::Unavailable, message).into()).into()
    }

    fn with_catalog(&self, for_handler: HandlerArguments) -> fossick::Tools {
        let tools = self.tools.clone();
        let Some(catalog) = &self.catalog else { return tools };
        tools.with_catalog(catalog.clone(), move |tool, input, _| {
            let _ = for_handler.set((tool.into(), input));
            fossick::ToolResult::text("")
        })
    }
}

/// The library's result, with what its methods return as further fields.
#[derive(Serialize)]
pub struct ToolResult {
    is_error: bool,
    text: String,
    images: Vec<Image>,
    title: &'static str,
    summary: String,
    verbose_summary: String,
    data: Data,
}

impl From<fossick::ToolResult> for ToolResult {
    fn from(result: fossick::ToolResult) -> Self {
        let (title, verbose_summary) = (result.title(), result.verbose_summary());
        let fossick::ToolResult { is_error, text, summary, images, data } = result;
        Self { is_error, text, images, title, summary, verbose_summary, data }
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
