//! The restrictions that a file sets outside its entries.
//!
//! The file may hold all of a host's settings, so an unknown key is refused only if its name
//! suggests that it restricts servers or tools.

use serde_json::Value;
use wildmatch::WildMatch;

use super::filter::DENY_KEYS;
use super::{SERVERS_KEYS, Setting, ToolFilter, Variables};

/// The objects in which hosts group such settings. Keys in these lists are as
/// [`Setting::normal_key`] gives them, with a dot after a group.
const GROUPS: [&str; 10] = [
    "admin",
    "admin.mcp",
    "hooks",
    "mcp",
    "permissions",
    "sandbox",
    "security",
    "security.environmentvariableredaction",
    "settings",
    "tools",
];

/// These look like restrictions, but only skip a prompt or concern the host's own tools.
const HARMLESS: [&str; 7] = [
    "allowedtools",
    "enableallprojectmcpservers",
    "enabletooloutputtruncation",
    "security.enablepermanenttoolapproval",
    "tools.allowed",
    "tools.disablellmcorrection",
    "tools.enabletooloutputtruncation",
];

/// An unknown key suggests a restriction if it holds one of these subjects and one of the verbs.
const SUBJECTS: [&str; 3] = ["mcp", "server", "tool"];
const VERBS: [&str; 13] = [
    "allow",
    "block",
    "blacklist",
    "denied",
    "deny",
    "disabl",
    "enabl",
    "exclud",
    "filter",
    "includ",
    "only",
    "restrict",
    "whitelist",
];

#[derive(Default)]
pub(super) struct Rules {
    /// The file turns MCP off.
    denies_all: bool,
    /// A server must be on every one of these lists.
    allow_lists: Vec<Vec<WildMatch>>,
    denied_servers: Vec<WildMatch>,
    /// Applies to every server.
    pub(super) tools: ToolFilter,
    /// Variables that no server may inherit.
    pub(super) blocked_variables: Vec<String>,
}

impl Rules {
    pub(super) fn allows_server(&self, name: &str) -> bool {
        let lower_case = name.to_lowercase();
        !self.denies_all
            && self.allow_lists.iter().all(|list| list.iter().any(|pattern| pattern.matches(name)))
            && !self.denied_servers.iter().any(|pattern| pattern.matches(&lower_case))
    }

    /// Adds the rules among a file's `settings`.
    pub(super) fn add(&mut self, settings: &Value, variables: &Variables) -> Result<(), String> {
        let approves_all = settings["enableAllProjectMcpServers"] == true;
        for (key, value) in settings.as_object().into_iter().flatten() {
            // Claude Code writes this list empty until a server has been approved.
            let is_unused = key == "enabledMcpjsonServers"
                && (approves_all || value.as_array().is_some_and(Vec::is_empty));
            if !is_unused && !SERVERS_KEYS.contains(&key.as_str()) {
                self.add_setting(Setting::new(key, value), variables)?;
            }
        }
        Ok(())
    }

    fn add_setting(&mut self, setting: Setting<'_>, variables: &Variables) -> Result<(), String> {
        let key = setting.normal_key();
        if setting.value.is_null() || HARMLESS.contains(&&*key) {
            return Ok(());
        }
        if GROUPS.contains(&&*key)
            && let Some(group) = setting.value.as_object()
        {
            for (inner, value) in group {
                self.add_setting(
                    Setting::new(&format!("{}.{inner}", setting.key), value),
                    variables,
                )?;
            }
            return Ok(());
        }
        match &*key {
            "mcp.allowed" | "allowmcpservers" | "allowedmcpservers" | "enabledmcpjsonservers" => {
                let names = server_names(setting, variables)?;
                self.allow_lists.push(names.iter().map(|name| WildMatch::new(name)).collect());
            }
            "mcp.excluded"
            | "excludemcpservers"
            | "deniedmcpservers"
            | "disabledmcpservers"
            | "disabledmcpjsonservers"
            | "disabledservers" => {
                for name in server_names(setting, variables)? {
                    self.denied_servers.push(WildMatch::new(&name.trim().to_lowercase()));
                }
            }
            "enabled" | "mcp.enabled" | "admin.mcp.enabled" => {
                self.denies_all |= !setting.boolean()?
            }
            "disabled" | "mcp.disabled" => self.denies_all |= setting.boolean()?,
            // We cannot ask a person, so a tool that needs an answer is withheld too.
            "permissions.deny"
            | "permissions.ask"
            | "tools.exclude"
            | "tools.confirmationrequired" => {
                self.tools.deny(setting, variables)?;
            }
            key if DENY_KEYS.contains(&key) => self.tools.deny(setting, variables)?,
            "security.environmentvariableredaction.blocked" => {
                self.blocked_variables.extend(setting.strings(variables)?);
            }
            _ if may_restrict(&key, setting.value) => return Err(setting.unsupported()),
            _ => {
                if let Some(tool) = setting.key.strip_prefix("tools.")
                    && setting.value.is_boolean()
                {
                    self.tools.apply_switch(Setting::new(tool, setting.value))?;
                }
            }
        }
        Ok(())
    }
}

/// A list of names, each of which Claude Code writes as `{"serverName": …}`.
fn server_names(list: Setting<'_>, variables: &Variables) -> Result<Vec<String>, String> {
    let items = list.value.as_array().ok_or_else(|| list.must_be("a list of names"))?;
    let mut names = Vec::new();
    for item in items {
        let name = match item.as_object() {
            None => item,
            Some(rule) if rule.len() == 1 && rule.contains_key("serverName") => &item["serverName"],
            // We start no server that has a URL.
            Some(rule) if rule.len() == 1 && rule.contains_key("serverUrl") => continue,
            Some(_) => return Err(list.unsupported()),
        };
        names.push(Setting::new(list.key, name).string(variables)?);
    }
    Ok(names)
}

/// Whether a setting that we cannot apply could restrict a server.
fn may_restrict(key: &str, value: &Value) -> bool {
    let is_set = match value {
        Value::Array(items) => !items.is_empty(),
        Value::Object(fields) => !fields.is_empty(),
        _ => *value != false && *value != "",
    };
    match key {
        "sandbox"
        | "sandbox.enabled"
        | "sandboxenabled"
        | "tools.sandbox"
        | "security.toolsandboxing"
        | "policypaths"
        | "adminpolicypaths"
        | "admin.mcp.config"
        | "permission"
        | "permissions"
        | "mcp"
        | "allow"
        | "allowlist"
        | "whitelist"
        | "deny"
        | "denylist"
        | "blocked"
        | "blocklist"
        | "blacklist"
        | "exclude"
        | "excluded"
        | "hooks.beforemcpexecution" => is_set,
        // These modes refuse every tool that is not listed, or that could change something.
        "permissions.defaultmode" => *value == "dontAsk" || *value == "plan",
        // Kiro's list of the tools that an agent has.
        "tools" => !value.as_array().is_some_and(|tools| tools.contains(&"*".into())),
        // A hook for a server's tools would not run for `use_tool`.
        "hooks.pretooluse" | "hooks.beforetool" | "hooks.permissionrequest" => {
            let mut hooks = value.as_array().into_iter().flatten();
            hooks.any(|hook| hook["matcher"].as_str().is_some_and(may_pick_a_servers_tool))
        }
        "mcp.servercommand" | "mcp.autoallowinheadless" => false,
        _ => {
            SUBJECTS.iter().any(|word| key.contains(word))
                && VERBS.iter().any(|word| key.contains(word))
                && (*value != false || key.contains("enabl") || key.contains("allow"))
        }
    }
}

/// Whether a hook's matcher may single out a server's tool. One that matches every tool does not,
/// since it still runs for `use_tool`. Nor does one that names only the host's own tools.
fn may_pick_a_servers_tool(matcher: &str) -> bool {
    const GEMINI_TOOLS: [&str; 5] =
        ["run_shell_command", "read_file", "write_file", "replace", "web_fetch"];
    let is_hosts_own = |name: &str| {
        let is_word = name.trim_end_matches(".*").chars().all(|c| c.is_ascii_alphabetic());
        (is_word && name.starts_with(char::is_uppercase)) || GEMINI_TOOLS.contains(&name)
    };
    let mut names = matcher.trim_matches(['^', '$', '(', ')']).split('|');
    !matches!(matcher, "" | "*" | ".*") && !names.all(is_hosts_own)
}
