//! Which fields of the library's requests and settings are options in Node and Python.
//!
//! A new field becomes an option only when it is added here. A test in each package then fails until
//! its types declare it.

pub(crate) const ENGINE: &[&str] = &[
    "allow", "deny", "exclude", "agent_ignore", "confined", "timeout", "threads", "cache_limit",
    "watch", "trust_stamps", "index_dir", "update_cache",
];

pub(crate) const REMOTE: &[&str] = &[
    "allow", "deny", "exclude", "agent_ignore", "confined", "timeout", "threads", "trust_stamps",
    "index_dir",
];

pub(crate) const GREP: &[&str] = &[
    "paths", "globs", "globs_any_case", "types", "types_not", "max_depth", "hidden", "binary",
    "files", "output", "lines_of_one_file", "case", "literal", "word", "whole_line", "invert",
    "multiline", "dot_all", "only_matching", "max_count", "before", "after", "definitions",
    "max_line_chars", "match_ranges", "encoding", "max_file_bytes", "no_ignore", "skip_secrets",
    "skip_agent_ignored", "skip_worktrees", "sort", "sort_time", "reverse", "offset", "limit",
    "max_matches", "timeout",
];

pub(crate) const GLOB: &[&str] = &[
    "path", "ignore_case", "directories", "sort", "ignored", "hidden", "skip_worktrees",
    "skip_agent_ignored", "offset", "limit", "max_entries", "timeout",
];

pub(crate) const READ: &[&str] = &[
    "offset", "limit", "column", "outline", "depth", "outline_rest", "pages", "format",
    "fold_base64", "region", "encoding", "skip_agent_ignored", "budget", "timeout",
];

pub(crate) const TOOLS: &[&str] = &[
    "subagent", "budget", "text_bytes", "line_chars", "search_secrets", "label_definitions",
    "expand_definitions", "content_by_default", "virtual_root",
];

pub(crate) const CALL: &[&str] = &["timeout"];

pub(crate) const TOOL_CALL: &[&str] = &["allow", "timeout"];
