//! A tool's definition. Each tool is a struct of its arguments, from which its schema is derived.

use fossick_search::Error;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::api::Declaration;
use super::result::SEARCH;
use super::{Call, ToolResult, Tools, arguments, schema};

/// A tool that a model can call. The implementing struct holds the arguments of one call.
pub(super) trait Tool: DeserializeOwned + JsonSchema {
    const NAME: &'static str;
    const TITLE: &'static str;
    const DESCRIPTION: &'static str;
    /// The other names that are accepted for the tool's arguments, each as another agent's name and
    /// then ours.
    const ALIASES: &'static [(&'static str, &'static str)];
    const IS_READ_ONLY: bool = true;

    /// Changes the tool's description and schema to suit the host's settings.
    fn adapt(_tools: &Tools, _description: &mut String, _schema: &mut Value) {}

    fn run(self, call: &Call<'_>) -> Result<ToolResult, Error>;

    /// Fails as [`run`](Self::run) would for the paths that the call names, but reads nothing.
    fn check_paths(self, _call: &Call<'_>) -> Result<(), Error> {
        Ok(())
    }
}

/// A [`Tool`] as a value, so that different tools can be in one list.
pub(super) struct Definition {
    pub(super) name: &'static str,
    title: &'static str,
    description: &'static str,
    is_read_only: bool,
    aliases: &'static [(&'static str, &'static str)],
    schema: Value,
    adapt: fn(&Tools, &mut String, &mut Value),
    parse_and_run: fn(&Value, &Value, &Call<'_>) -> Result<ToolResult, Error>,
    parse_and_check_paths: fn(&Value, &Value, &Call<'_>) -> Result<(), Error>,
}

impl Definition {
    pub(super) fn of<T: Tool>() -> Self {
        Self {
            name: T::NAME,
            title: T::TITLE,
            description: T::DESCRIPTION,
            is_read_only: T::IS_READ_ONLY,
            aliases: T::ALIASES,
            schema: schema::of::<T>(),
            adapt: T::adapt,
            parse_and_run: |given, schema, call| {
                arguments::parse::<T>(given, schema, T::ALIASES)?.run(call)
            },
            parse_and_check_paths: |given, schema, call| {
                arguments::parse::<T>(given, schema, T::ALIASES)?.check_paths(call)
            },
        }
    }

    pub(super) fn run(&self, arguments: &Value, call: &Call<'_>) -> Result<ToolResult, Error> {
        (self.parse_and_run)(arguments, &self.schema, call)
    }

    pub(super) fn check_paths(&self, arguments: &Value, call: &Call<'_>) -> Result<(), Error> {
        (self.parse_and_check_paths)(arguments, &self.schema, call)
    }

    pub(super) fn declare(&self, tools: &Tools) -> Declaration {
        let mut schema = self.schema.clone();
        let mut description = self.description.to_owned();
        (self.adapt)(tools, &mut description, &mut schema);
        schema::allow_aliases(&mut schema, self.aliases);
        if self.title == SEARCH
            && let Some(subagent) = &tools.settings.subagent
        {
            description += &format!(" For an open-ended search of many rounds, use {subagent}.");
        }
        let (title, is_read_only) = (self.title, self.is_read_only);
        Declaration { name: self.name, title, description, schema, is_read_only }
    }
}
