//! Finds definitions that begin with a keyword, and ends them by their indentation.

use crate::{Definition, Kind, Language};

pub(crate) fn definitions(language: Language, text: &[u8]) -> Vec<Definition> {
    let text = String::from_utf8_lossy(text);
    let mut found: Vec<Definition> = Vec::new();
    let mut open: Vec<(usize, usize)> = Vec::new();
    for (line, whole) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
        let code = whole.trim_start();
        if code.is_empty() {
            continue;
        }
        let markdown = language == Language::Markdown;
        let head = if markdown { heading(code) } else { declaration(code) };
        let level = match (markdown, &head) {
            (true, Some(_)) => code.len() - code.trim_start_matches('#').len(),
            (true, None) => usize::MAX,
            (false, _) => whole.len() - code.len() + usize::from(code.starts_with(['}', ')'])),
        };
        open.retain(|&(_, outer)| outer < level);
        for &(index, _) in &open {
            found[index].end = line;
        }
        let Some((mut kind, receiver, name)) = head else { continue };
        let parent = open.last().map(|&(index, _)| index);
        let owner = receiver.or(parent.map(|index| found[index].qualified.as_str()));
        let joint = if markdown { " > " } else { "." };
        let qualified = owner.map_or(name.to_owned(), |owner| format!("{owner}{joint}{name}"));
        if kind == Kind::Function && owner.is_some() {
            kind = Kind::Method;
        }
        let signature = code.trim_end_matches([' ', '{', ':']).to_owned();
        let (name, start, end, depth) = (name.to_owned(), line, line, open.len());
        open.push((found.len(), level));
        found.push(Definition {
            name,
            kind,
            line,
            start,
            end,
            depth,
            parent,
            qualified,
            signature,
        });
    }
    found
}

fn heading(code: &str) -> Option<(Kind, Option<&str>, &str)> {
    let title = code.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' ')?;
    Some((Kind::Section, None, title.trim()))
}

fn declaration(mut code: &str) -> Option<(Kind, Option<&str>, &str)> {
    let kind = loop {
        let word;
        (word, code) = code.split_once(' ')?;
        match word {
            "pub" | "pub(crate)" | "export" | "default" | "async" => {}
            "fn" | "func" | "function" | "def" => break Kind::Function,
            "class" => break Kind::Class,
            "struct" => break Kind::Struct,
            "enum" => break Kind::Enum,
            "interface" => break Kind::Interface,
            "type" => break Kind::Type,
            "impl" => break Kind::Impl,
            "mod" => break Kind::Module,
            _ => return None,
        }
    };
    let mut receiver = None;
    if let Some((inside, rest)) = code.strip_prefix('(').and_then(|it| it.split_once(") ")) {
        (receiver, code) = (inside.rsplit([' ', '*']).next(), rest);
    }
    let name = code.split(|c: char| !c.is_alphanumeric() && c != '_').next()?;
    (!name.is_empty()).then_some((kind, receiver, name))
}
