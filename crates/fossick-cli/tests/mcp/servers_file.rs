//! What a host's file says about its servers is honoured, or refused.

use serde_json::{Value, json};
use tokio::process::Command;

use crate::client::{Client, assert_fails, text};
use crate::mock;
use crate::workspace::Workspace;

crate::trials![
    a_filtered_tool_is_not_found_suggested_or_called,
    a_filter_outlasts_a_list_change,
    rules_outside_the_entries_filter_tools,
    servers_that_are_turned_off_are_not_started,
    an_entry_that_cannot_be_honoured_is_refused_by_its_key,
    a_file_that_cannot_be_honoured_is_refused_by_its_key,
    a_hosts_own_file_works_with_its_variables,
    a_command_is_looked_up_in_the_servers_own_directory_and_path,
];

/// The mock's entry, with these further keys.
fn entry(extra: Value) -> Value {
    let mut entry = mock::entry("plain");
    entry.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
    entry
}

/// Serves a file of these `settings`, with a server `a.b` and a server `other`.
fn command(workspace: &Workspace, mut settings: Value) -> Command {
    settings["mcpServers"] = json!({"a.b": entry(json!({})), "other": entry(json!({}))});
    workspace.write("servers.json", settings.to_string());
    workspace.command(&["--servers", "servers.json"])
}

async fn can_call(client: &Client, tool: &str) -> bool {
    client.use_tool(tool, json!({"content": []})).await.is_error != Some(true)
}

async fn a_filtered_tool_is_not_found_suggested_or_called() {
    let workspace = Workspace::new();
    for filter in [
        json!({"excludeTools": ["echo"]}),
        json!({"disabledTools": ["ec*"]}),
        json!({"disabled_tools": ["echo"], "enabled_tools": ["echo", "hung"]}),
        json!({"excludeTools": ["die"], "exclude_tools": ["mock__echo"]}),
        json!({"excludeTools": ["${FOSSICK_UNSET:-echo}"]}),
        json!({"excludeTools": ["MCP(mock/echo)", "Bash(rm ${FOSSICK_UNSET})"]}),
        json!({"excludeTools": ["@mock/echo", "@other"]}),
        json!({"includeTools": ["hung"]}),
        json!({"enabledTools": ["h*"]}),
        json!({"allowedTools": ["hung"], "tools": ["*"]}),
        json!({"tools": ["hung"], "type": "local"}),
        json!({"tools": {"echo": false, "hung": true}}),
    ] {
        let servers = json!({"mock": entry(filter.clone())});
        let client = Client::start(workspace.command_with(servers, &[])).await;
        client.search_until("hung", "mock__hung").await;
        let found = client.call("search_tool", json!({"query": "echo"})).await;
        let misspelt = client.use_tool("mock__ehco", json!({})).await;
        for answer in [found, misspelt] {
            assert!(!text(&answer).contains("mock__echo"), "{filter}: {answer:?}");
        }
        assert!(!can_call(&client, "mock__echo").await, "{filter}");
        assert!(!can_call(&client, "echo").await, "{filter}");
    }
}

async fn a_filter_outlasts_a_list_change() {
    let workspace = Workspace::new();
    let servers = json!({"mock": entry(json!({"excludeTools": ["echo"]}))});
    let client = Client::start(workspace.command_with(servers, &[])).await;
    client.search_until("grow", "mock__grow").await;
    client.use_tool("mock__grow", json!({})).await;
    client.search_until("sprout", "mock__sprout").await;
    assert!(!can_call(&client, "mock__echo").await);
}

async fn rules_outside_the_entries_filter_tools() {
    let workspace = Workspace::new();
    for settings in [
        json!({"permissions": {"allow": ["Bash"], "deny": ["Read(./.env)", "mcp__a_b__echo"]}}),
        json!({"permissions": {"ask": ["mcp__a.b__e*"]}}),
        json!({"permissions": {"deny": ["Mcp(a.b:echo)"]}}),
        json!({"tools": {"exclude": ["mcp_a.b_echo"], "useRipgrep": false}}),
        json!({"tools": {"a_b_echo": false}}),
        json!({"excludeTools": ["a.b__echo"]}),
    ] {
        let client = Client::start(command(&workspace, settings.clone())).await;
        client.search_until("echo", "other__echo").await;
        assert!(can_call(&client, "a.b__hung").await, "{settings}");
        assert!(!can_call(&client, "a.b__echo").await, "{settings}");
    }
}

async fn servers_that_are_turned_off_are_not_started() {
    let workspace = Workspace::new();
    let project = workspace.write("file", "").parent().unwrap().to_str().unwrap().to_owned();
    for settings in [
        json!({"mcp": {"allowed": ["other"]}}),
        json!({"mcp": {"excluded": ["A.b"]}}),
        json!({"allowMCPServers": ["other"]}),
        json!({"excludeMCPServers": ["a.b"]}),
        json!({"disabledMcpjsonServers": ["a.b"], "enabledMcpjsonServers": []}),
        json!({"deniedMcpServers": [{"serverName": "a.b"}]}),
        json!({"permissions": {"deny": ["mcp__a_b"]}}),
        json!({"projects": {
            project: {"disabledMcpServers": ["a.b"], "allowedTools": []},
            "/elsewhere": {"disabledMcpServers": ["other"]},
        }}),
    ] {
        let client = Client::start(command(&workspace, settings.clone())).await;
        assert!(can_call(&client, "other__echo").await, "{settings}");
        assert!(!can_call(&client, "a.b__echo").await, "{settings}");
    }
    let servers = json!({
        "off": entry(json!({"enabled": false})),
        "empty": entry(json!({"includeTools": []})),
        "on": entry(json!({"enabled": true, "disabled": false})),
    });
    let client = Client::start(workspace.command_with(servers, &[])).await;
    assert!(can_call(&client, "on__echo").await);
    assert!(!can_call(&client, "off__echo").await && !can_call(&client, "empty__echo").await);
}

async fn an_entry_that_cannot_be_honoured_is_refused_by_its_key() {
    let workspace = Workspace::new();
    workspace.write("bad.env", "A=1\nhunter2\n");
    let cases = [
        (json!({"enabled": "false"}), "`enabled` must be true or false"),
        (json!({"disabled": 1}), "`disabled` must be true or false"),
        (json!({"excludeTools": "hunter2"}), "`excludeTools` must be a list"),
        (json!({"excludeTools": ["^hunter2.*"]}), "`excludeTools` must be names"),
        (json!({"tools": {"echo": {"approval_mode": "prompt"}}}), "`tools.echo` may be"),
        (json!({"sandboxEnabled": true}), "`sandboxEnabled` may be a restriction"),
        (json!({"readOnly": "hunter2"}), "`readOnly` may be a restriction"),
        (json!({"args": ["hunter2", "${FOSSICK_UNSET}/"]}), "`args` needs `FOSSICK_UNSET`"),
        (json!({"args": ["$FOSSICK_UNSET/hunter2"]}), "`args` starts with a variable"),
        (json!({"args": ["${command:hunter2}"]}), "`args` has a kind of"),
        (json!({"env": {"KEY": "${input:hunter2}"}}), "`env.KEY` needs `${input:"),
        (json!({"envFile": "absent.env"}), "its `envFile` cannot be read"),
        (json!({"envFile": "bad.env"}), "its `envFile` is not NAME=value at line 2"),
        (json!({"command": "./${SECRET}"}), "cannot start \"./${SECRET}\""),
        (json!({"cwd": "${SECRET}"}), "its `cwd` is not a directory"),
    ];
    let mut servers = json!({});
    for (index, (extra, _)) in cases.iter().enumerate() {
        servers[format!("s{index}")] = entry(extra.clone());
    }
    let mut command = workspace.command_with(servers, &[]);
    command.env("SECRET", "hunter2");
    let client = Client::start(command).await;
    for (index, (_, reason)) in cases.iter().enumerate() {
        let answer = client.use_tool(&format!("s{index}__echo"), json!({})).await;
        assert_fails(&answer, reason);
        assert!(!text(&answer).contains("hunter2"), "{answer:?}");
    }
    assert!(!client.close().await.contains("hunter2"));
}

async fn a_file_that_cannot_be_honoured_is_refused_by_its_key() {
    let workspace = Workspace::new();
    for (settings, reason) in [
        (r#""mcp": {"excluded": "hunter2"}"#, "`mcp.excluded` must be a list"),
        (r#""permissions": {"deny": "hunter2"}"#, "`permissions.deny` must be a list"),
        (r#""deniedMcpServers": [{"serverCommand": ["hunter2"]}]"#, "`deniedMcpServers` may be"),
        (r#""tools": {"sandbox": "docker"}"#, "`tools.sandbox` may be"),
        (r#""blockedServers": ["hunter2"]"#, "`blockedServers` may be"),
        (r#""hooks": {"PreToolUse": [{"matcher": "mcp__.*"}]}"#, "`hooks.PreToolUse` may be"),
        (r#""hooks": {"BeforeTool": [{"matcher": "Bash|.*wipe"}]}"#, "`hooks.BeforeTool` may be"),
        (r#""hooks": {"beforeMCPExecution": [{}]}"#, "`hooks.beforeMCPExecution` may be"),
        (r#""permissions": {"defaultMode": "dontAsk"}"#, "`permissions.defaultMode` may be"),
        (r#""deny": ["hunter2"]"#, "`deny` may be"),
        (r#""settings": {"excludeTools": ["hunter2"]}"#, "`settings.excludeTools` may be"),
        (r#""x": {"disabled": true, "disabled": false}"#, "`disabled` appears twice"),
        (r#""servers": {}"#, "both `mcpServers` and `servers`"),
        (r#""key": hunter2"#, "it is not JSON"),
    ] {
        workspace.write("servers.json", format!(r#"{{"mcpServers": {{}}, {settings}}}"#));
        let output = workspace.command(&["--servers", "servers.json"]).output().await.unwrap();
        let log = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{settings}");
        assert!(log.contains(reason) && !log.contains("hunter2"), "{settings}: {log}");
    }
}

async fn a_hosts_own_file_works_with_its_variables() {
    let workspace = Workspace::new();
    let lines = "\u{feff}# Keys\r\nexport QUOTED=\"a $b\" # why\r\nPLAIN=from the file\r\n";
    workspace.write("app/.env", lines);
    let mock = entry(json!({
        "type": "stdio",
        "description": "A mock // not a comment",
        "autoApprove": ["echo"],
        "timeout": 60,
        "trust": true,
        "cwd": "${workspaceFolder}",
        "envFile": "${workspaceFolder}${/}.env",
        "args": ["${KIWI}", "${env:KIWI}s", "$KIWI/x", "${FOSSICK_UNSET:-fig}", "echo $KIWI", "a$b"],
        "env": {mock::BEHAVIOUR: "plain", "KIWI": "${KIWI}", "PLAIN": 7, "HIDDEN": null},
    }));
    let file =
        format!("// Servers\n{{\"inputs\": [], /* one */ \"servers\": {{\"mock\": {mock},}},}}");
    workspace.write("app/.vscode/mcp.json", file);
    let mut command = workspace.command(&["--servers", "app/.vscode/mcp.json"]);
    command.env("KIWI", "gold").env("HIDDEN", "1");
    let client = Client::start(command).await;
    let surroundings = client.use_tool("mock__surroundings", json!({})).await;
    let expected = r#"["gold", "golds", "gold/x", "fig", "echo $KIWI", "a$b"] in "app""#;
    assert_eq!(text(&surroundings), expected);
    for (name, value) in
        [("KIWI", Some("gold")), ("QUOTED", Some("a $b")), ("PLAIN", Some("7")), ("HIDDEN", None)]
    {
        let answer = client.use_tool("mock__surroundings", json!({"variable": name})).await;
        assert_eq!(text(&answer), format!("{value:?}"));
    }
}

async fn a_command_is_looked_up_in_the_servers_own_directory_and_path() {
    let workspace = Workspace::new();
    let dir = workspace.write("app/bin/notes", "").with_file_name("");
    let program = dir.join(format!("own-server{}", std::env::consts::EXE_SUFFIX));
    // A copy would be open for writing while other tests start their processes.
    #[cfg(unix)]
    std::os::unix::fs::symlink(std::env::current_exe().unwrap(), program).unwrap();
    #[cfg(windows)]
    std::fs::copy(std::env::current_exe().unwrap(), program).unwrap();
    let env = json!({mock::BEHAVIOUR: "plain", "PATH": dir});
    let servers = json!({
        "by_dir": entry(json!({"command": "bin/own-server", "cwd": "app"})),
        "by_path": entry(json!({"command": "own-server", "env": env})),
    });
    let client = Client::start(workspace.command_with(servers, &[])).await;
    assert!(can_call(&client, "by_dir__echo").await && can_call(&client, "by_path__echo").await);
    client.close().await;
}
