//! The server's `instructions`. Some hosts show a model only these and the tools' names, until it
//! asks for a tool's definition. So they say what each tool is for, and leave the rest to that.

use std::path::Path;

use fossick_text::{escape, shown_path};
use rmcp::model::Tool;

/// Hosts put the instructions in every request, and some cut them short.
const MAX_SERVER_NAMES_BYTES: usize = 400;

/// `servers` are the names of those behind `search_tool`, if they are known.
pub(crate) fn write(root: &Path, tools: &[Tool], servers: &[String]) -> String {
    let tool = |name| tools.iter().find(|tool| tool.name == name);
    // The first sentence names the formats, which depend on the settings.
    let read_file = tool("read_file").and_then(|tool| tool.description.as_deref());
    let formats = read_file.unwrap_or_default().split_inclusive(". ").next().unwrap_or_default();
    let mut text = format!(
        "Search and read files with these tools, not with grep, rg, find, cat or ls in a shell. \
         They do not follow you into another git worktree: there, give absolute paths. \
         Paths are relative to {}\n\
         - grep: Search file contents with a ripgrep regex.\n\
         - glob: Find files by name.\n\
         - read_file: {formats}For long source code, ask for its outline or for one symbol. \
         With a directory, symbol finds a definition in any file.",
        escape(&shown_path(root).to_string_lossy()),
    );
    if tool("search_tool").is_some() {
        text += &format!(
            "\n- search_tool: Find the tools of other servers{}, which are not listed here. Try it \
             before you decide that there is no tool for a task.\n\
             - use_tool: Call a tool that search_tool found.",
            list(servers),
        );
    }
    text
}

fn list(servers: &[String]) -> String {
    let (mut names, mut bytes) = (Vec::new(), 0);
    for server in servers {
        let name = escape(server);
        bytes += name.len() + ", ".len();
        if bytes > MAX_SERVER_NAMES_BYTES {
            names.push(format!("{} more", servers.len() - names.len()).into());
            break;
        }
        names.push(name);
    }
    if names.is_empty() { String::new() } else { format!(" ({})", names.join(", ")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_on_one_short_line() {
        assert_eq!(list(&[]), "");
        assert_eq!(list(&["a".into(), "b\nc".into()]), r" (a, b\x0ac)");
        let many = list(&vec!["eighteen_bytes_of_".to_owned(); 100]);
        assert!(many.len() < 450 && many.ends_with("_of_, 80 more)"), "{many}");
    }
}
