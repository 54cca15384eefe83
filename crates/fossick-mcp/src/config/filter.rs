//! Which of a server's tools may be offered.

use serde_json::Value;
use wildmatch::WildMatch;

use super::{Setting, Variables};

/// The keys of allow lists and of deny lists, as [`Setting::normal_key`] gives them.
pub(super) const ALLOW_KEYS: [&str; 6] =
    ["allowedtools", "allowtools", "enabledtools", "includedtools", "includetools", "tools"];
pub(super) const DENY_KEYS: [&str; 7] = [
    "blockedtools",
    "deniedtools",
    "denytools",
    "disabledtools",
    "disallowedtools",
    "excludedtools",
    "excludetools",
];

/// A tool must be on every allow list, and match no deny pattern.
#[derive(Clone, Default)]
pub(crate) struct ToolFilter {
    allow_lists: Vec<Vec<WildMatch>>,
    denied: Vec<WildMatch>,
}

impl ToolFilter {
    pub(crate) fn allows(&self, server: &str, tool: &str) -> bool {
        // Hosts qualify a tool's name in different ways, and `mcp__server` means all its tools.
        let spellings = [
            tool.to_owned(),
            format!("{server}_{tool}"),
            format!("{server}__{tool}"),
            format!("mcp_{server}_{tool}"),
            format!("mcp__{server}__{tool}"),
            format!("mcp__{server}"),
            format!("@{server}"),
        ];
        for spelling in spellings.map(|name| sanitize(&name)) {
            if self.denied.iter().any(|pattern| pattern.matches(&spelling)) {
                return false;
            }
        }
        self.allow_lists.iter().all(|list| list.iter().any(|pattern| pattern.matches(tool)))
    }

    pub(super) fn allow(&mut self, list: Setting<'_>, variables: &Variables) -> Result<(), String> {
        let mut patterns = Vec::new();
        for pattern in list.strings(variables)? {
            check_syntax(list, &pattern)?;
            patterns.push(WildMatch::new(&pattern));
        }
        self.allow_lists.push(patterns);
        Ok(())
    }

    pub(super) fn deny(&mut self, list: Setting<'_>, variables: &Variables) -> Result<(), String> {
        for rule in list.value.as_array().ok_or_else(|| list.must_be("a list of strings"))? {
            let rule = rule.as_str().ok_or_else(|| list.must_be("a list of strings"))?;
            let pattern = match rule.split_once('(') {
                // Cursor's `Mcp(server:tool)`, or all of a server's tools.
                Some((kind, inner)) if kind.eq_ignore_ascii_case("mcp") => {
                    &format!("@{}", inner.trim_end_matches(')'))
                }
                // We do not look at arguments, so a rule about some of them denies the whole tool.
                Some((tool, _)) if !tool.is_empty() => tool,
                _ => rule,
            };
            self.deny_pattern(list, &Setting::new(list.key, &pattern.into()).string(variables)?)?;
        }
        Ok(())
    }

    /// One line of a table such as `"tools": {"delete": false}`.
    pub(super) fn apply_switch(&mut self, tool: Setting<'_>) -> Result<(), String> {
        match tool.value {
            Value::Bool(true) => Ok(()),
            Value::Bool(false) => self.deny_pattern(tool, tool.key),
            _ => Err(Setting::new(&format!("tools.{}", tool.key), tool.value).unsupported()),
        }
    }

    fn deny_pattern(&mut self, setting: Setting<'_>, pattern: &str) -> Result<(), String> {
        check_syntax(setting, pattern)?;
        // `@server` is all of its tools, and `@server/tool` is one.
        for spelling in [pattern.trim(), pattern.trim().trim_start_matches('@')] {
            self.denied.push(WildMatch::new(&sanitize(spelling)));
        }
        Ok(())
    }
}

/// A regex, or several names in one string, would match nothing and so deny nothing.
fn check_syntax(setting: Setting<'_>, pattern: &str) -> Result<(), String> {
    let is_regex = pattern.contains(['^', '$', '(', '[', '{', '|', '+', '\\', '!']);
    if is_regex || pattern.contains(".*") || pattern.contains(',') {
        return Err(setting.must_be("names of tools, with only `*` and `?` as wildcards"));
    }
    Ok(())
}

/// Hosts put `_` for what a model's API does not allow in a name, and rules use either form.
fn sanitize(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '*' | '?'), "_")
}
