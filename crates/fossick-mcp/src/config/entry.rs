//! One server's entry. Every key must be known, since an unknown one may be a restriction.

use serde_json::Value;

use super::filter::{ALLOW_KEYS, DENY_KEYS};
use super::{Launch, Rules, Setting, Variables, env_file};

/// Keys that restrict nothing, as [`Setting::normal_key`] gives them.
#[rustfmt::skip]
const HARMLESS: &[&str] = &[
    // For people.
    "author", "category", "comment", "comments", "description", "displayname", "docs",
    "documentation", "gallery", "homepage", "icon", "icons", "id", "label", "license", "name",
    "note", "notes", "repository", "source", "tags", "title", "version",
    // Prompts that the host skips.
    "alwaysallow", "autoapprove", "trust",
    // When the host starts the server, and how long it waits.
    "alwaysload", "autostart", "dev", "required", "supportsparalleltoolcalls", "watchpaths",
    "inittimeout", "requesttimeout", "startuptimeoutms", "startuptimeoutsec", "timeout",
    "timeoutms", "tooltimeoutsec",
    // Variables to pass on, which a server inherits anyway.
    "envvars",
    // For remote servers.
    "headers", "oauth",
];

const NOT_STDIO: &str = "only stdio servers, which have a `command`, can be started";

/// `None` if the entry is turned off.
pub(super) fn read(
    entry: &Value,
    rules: &Rules,
    variables: &Variables,
) -> Result<Option<Launch>, String> {
    let fields = entry.as_object().ok_or("its entry must be an object")?;
    let settings: Vec<_> = fields.iter().map(|(key, value)| Setting::new(key, value)).collect();
    if is_turned_off(&settings)? {
        return Ok(None);
    }
    let has_url = ["url", "httpUrl", "serverUrl"].iter().any(|key| entry[key].is_string());
    if has_url || entry["command"].is_null() {
        return Err(NOT_STDIO.into());
    }

    let mut launch = Launch { tools: rules.tools.clone(), ..Launch::default() };
    launch.env.extend(rules.blocked_variables.iter().map(|name| (name.clone(), None)));
    read_environment(entry, variables, &mut launch)?;
    // A shell script in `args` may use the variables of `env`.
    let variables = &variables.with(&launch.env);
    read_command(Setting::new("command", &entry["command"]), variables, &mut launch)?;

    for setting in settings {
        if setting.value.is_null() {
            continue;
        }
        match setting.key {
            "command" | "env" | "environment" | "envFile" | "env_file" => {}
            "args" => launch.args.extend(setting.strings(variables)?),
            "cwd" => launch.cwd = Some(setting.string(variables)?.into()),
            _ => read_restriction(setting, variables, &mut launch)?,
        }
    }
    Ok(Some(launch))
}

fn is_turned_off(settings: &[Setting<'_>]) -> Result<bool, String> {
    for setting in settings {
        let is_off = match &*setting.normal_key() {
            "enabled" | "isactive" => !setting.boolean()?,
            "disabled" => setting.boolean()?,
            _ => false,
        };
        if is_off {
            return Ok(true);
        }
    }
    Ok(false)
}

/// `env` overrides `envFile`, as in VS Code.
fn read_environment(
    entry: &Value,
    variables: &Variables,
    launch: &mut Launch,
) -> Result<(), String> {
    for key in ["envFile", "env_file"] {
        if !entry[key].is_null() {
            let path = variables.resolve(&Setting::new(key, &entry[key]).string(variables)?);
            let pairs = env_file::read(&path).map_err(|why| format!("its `{key}` {why}"))?;
            launch.env.extend(pairs.into_iter().map(|(name, value)| (name, Some(value))));
        }
    }
    let variables = &variables.with(&launch.env);
    for key in ["env", "environment"] {
        if entry[key].is_null() {
            continue;
        }
        for (name, value) in Setting::new(key, &entry[key]).object()? {
            let value = match value {
                Value::Null => None,
                Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
                _ => Some(Setting::new(&format!("{key}.{name}"), value).string(variables)?),
            };
            launch.env.insert(name.clone(), value);
        }
    }
    Ok(())
}

/// A program, or opencode's list of a program and its arguments.
fn read_command(
    command: Setting<'_>,
    variables: &Variables,
    launch: &mut Launch,
) -> Result<(), String> {
    let mut program = command;
    if let Some(first) = command.value.get(0) {
        program.value = first;
        launch.args = command.strings(variables)?.split_off(1);
    }
    launch.command = program.string(variables)?;
    launch.written_command = program.value.as_str().unwrap_or_default().into();
    Ok(())
}

fn read_restriction(
    setting: Setting<'_>,
    variables: &Variables,
    launch: &mut Launch,
) -> Result<(), String> {
    match &*setting.normal_key() {
        "type" | "transport" | "transporttype" => {
            if !matches!(setting.value.as_str(), Some("stdio" | "local")) {
                return Err(NOT_STDIO.into());
            }
        }
        "tools" if setting.value.is_object() => {
            for (tool, value) in setting.object()? {
                launch.tools.apply_switch(Setting::new(tool, value))?;
            }
        }
        "tools" if *setting.value == "*" => {}
        key if ALLOW_KEYS.contains(&key) => launch.tools.allow(setting, variables)?,
        key if DENY_KEYS.contains(&key) => launch.tools.deny(setting, variables)?,
        "enabled" | "disabled" | "isactive" => {}
        "sandbox" | "sandboxenabled" if *setting.value == false => {}
        key if HARMLESS.contains(&key) || setting.is_comment() => {}
        _ => return Err(setting.unsupported()),
    }
    Ok(())
}
