//! Matching a symbol, as a person or a model writes it, to definitions.

use crate::Definition;

/// A text that the [`line`](Definition::line) of every definition that
/// [`Outline::find`](crate::Outline::find) gives for `symbol` holds, in the same case. So a tree can
/// be searched for it, and only the lines that have it need
/// [`Outline::around`](crate::Outline::around). A title of several lines is the one exception.
///
/// ```
/// use fossick_outline::text_on_line;
///
/// assert_eq!(text_on_line("Dock::moor(String, int)"), Some("moor"));
/// assert_eq!(text_on_line("POST /boats/:id"), Some("/boats/:id"));
/// assert_eq!(text_on_line("::"), None);
/// ```
pub fn text_on_line(symbol: &str) -> Option<&str> {
    let mut name = symbol.trim();
    if let Some((callee, arguments)) = split_call(name) {
        name = first_string(arguments).unwrap_or(callee);
    }
    // The whole path of a route is rarer than its last part.
    if let Some(path) = name.rsplit(' ').next().filter(|it| it.starts_with('/')) {
        return Some(path.trim_end_matches('…'));
    }
    let separates = |it: char| it.is_whitespace() || ".:#…\u{fffd}".contains(it);
    name.rsplit(separates).find(|part| !part.is_empty())
}

/// [`Outline::find`](crate::Outline::find), among definitions that may be from several files.
pub fn find<'a>(all: &'a [Definition], symbol: &str) -> Vec<&'a Definition> {
    let symbol = symbol.trim();
    let found = named(all, symbol);
    if !found.is_empty() {
        return found;
    }
    if let Some((callee, arguments)) = split_call(symbol) {
        return match first_string(arguments) {
            Some(title) => called(all, callee, title),
            None => closest_overloads(named(all, callee), arguments),
        };
    }
    match symbol.split_once(' ') {
        Some((callee, title)) => called(all, callee, title),
        None => found,
    }
}

/// The definitions with this bare name, or with this ending of a qualified name.
fn named<'a>(all: &'a [Definition], name: &str) -> Vec<&'a Definition> {
    let wanted = dotted(name);
    let last_letter = wanted.chars().next_back().filter(|it| it.is_alphanumeric());
    let fits = |definition: &&Definition| {
        // As `$limit` in PHP and `@limit` in Elixir.
        if definition.kind.is_variable() && definition.name.strip_prefix(['$', '@']) == Some(name) {
            return true;
        }
        // This rules out most definitions before their names are copied.
        if last_letter.is_some_and(|it| !definition.qualified.ends_with(it)) {
            return definition.name == name;
        }
        // A dot in a title does not start a part.
        let holds_name = wanted.ends_with(&dotted(&definition.name)) || !definition.has_title;
        definition.name == name || (holds_name && dotted(&definition.qualified).ends_with(&wanted))
    };
    all.iter().filter(fits).collect()
}

/// A name with a dot before each of its parts.
fn dotted(name: &str) -> String {
    let name = match name.strip_prefix('(').and_then(|rest| rest.split_once(").")) {
        Some((receiver, method)) => format!(".{}.{method}", receiver.trim_start_matches('*')),
        None => format!(".{name}"),
    };
    name.replace(" > ", ".").replace([':', '#'], ".").replace("...", ".").replace("..", ".")
}

/// The callbacks that a call of `callee` names `title`, as `router.post("/boats", …)` does.
fn called<'a>(all: &'a [Definition], callee: &str, title: &str) -> Vec<&'a Definition> {
    let wanted = dotted(callee).to_lowercase();
    let fits = |definition: &&Definition| {
        let Some((callee, arguments)) = split_call(&definition.signature) else { return false };
        let callee = callee.rsplit(' ').next().unwrap_or(callee);
        first_string(arguments).is_some() && dotted(callee).to_lowercase().ends_with(&wanted)
    };
    all.iter().filter(|it| it.name == title).filter(fits).collect()
}

/// The text before the last round brackets, and the text in them, if `text` ends with them.
fn split_call(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_suffix(')')?;
    let mut depth = 0;
    for (at, byte) in text.bytes().enumerate().rev() {
        match byte {
            b')' => depth += 1,
            b'(' if depth > 0 => depth -= 1,
            b'(' if at > 0 => return Some((text[..at].trim_end(), &text[at + 1..])),
            _ => {}
        }
    }
    None
}

/// The content of the string that `arguments` start with.
fn first_string(arguments: &str) -> Option<&str> {
    let arguments = arguments.trim_start();
    let quote = arguments.chars().next().filter(|it| "\"'`".contains(*it))?;
    Some(arguments[1..].split_once(quote)?.0)
}

/// The overloads with these parameters, or else with as many, or else all of them.
fn closest_overloads<'a>(
    mut overloads: Vec<&'a Definition>,
    arguments: &str,
) -> Vec<&'a Definition> {
    // Swift names a function by its labels, as in `moor(at:for:)`.
    let arguments = match arguments.strip_suffix(':') {
        Some(labels) => labels.replace(':', ","),
        None => arguments.into(),
    };
    let wanted = parameters(&arguments);
    let closest = overloads.iter().map(|it| distance(it, &wanted)).min();
    overloads.retain(|it| Some(distance(it, &wanted)) == closest);
    overloads
}

/// How far a definition's parameters are from those that are wanted: whether their number differs,
/// how many do not fit, and how many marks of a type they have besides, as `int[]` has for `int`.
fn distance(definition: &Definition, wanted: &[Vec<&str>]) -> (bool, usize, usize) {
    let Definition { name, signature, .. } = definition;
    let lists = signature.match_indices(name.as_str()).filter_map(|(at, _)| {
        let rest = &signature[at + name.len()..];
        let is_next = rest.trim_start().starts_with(['(', '<', '[', '=', ':', '?']);
        if is_next { rest.split_once('(') } else { None }
    });
    let Some(real) = lists.map(|(_, list)| parameters(list)).next() else { return (true, 0, 0) };
    let is_cut = signature.ends_with('…') && real.len() < wanted.len();
    if real.len() != wanted.len() && !is_cut {
        return (true, 0, 0);
    }
    let marks = |words: &[&str]| words.iter().filter(|it| "[<*&.?".contains(**it)).count();
    let (mut misfits, mut other_marks) = (0, 0);
    for (real, wanted) in real.iter().zip(wanted) {
        if real.windows(wanted.len()).any(|words| words == wanted) {
            other_marks += marks(real) - marks(wanted);
        } else {
            misfits += 1;
        }
    }
    (false, misfits, other_marks)
}

/// The words and marks of each parameter, up to the bracket that ends the list. A receiver and
/// default values are left out.
fn parameters(mut list: &str) -> Vec<Vec<&str>> {
    let (mut all, mut words) = (Vec::new(), Vec::new());
    let mut depth = 0_usize;
    while let Some(first) = list.chars().next() {
        let length = match list.find(|it: char| !it.is_alphanumeric() && it != '_') {
            _ if list.starts_with("=>") || list.starts_with("->") => 2,
            Some(0) => first.len_utf8(),
            found => found.unwrap_or(list.len()),
        };
        let word;
        (word, list) = list.split_at(length);
        match word {
            ")" if depth == 0 => break,
            "(" | "[" | "{" | "<" => depth += 1,
            ")" | "]" | "}" | ">" => depth = depth.saturating_sub(1),
            _ => {}
        }
        if word == "," && depth == 0 {
            all.push(std::mem::take(&mut words));
        } else if !first.is_whitespace() {
            words.push(word);
        }
    }
    all.push(words);
    for words in &mut all {
        words.truncate(words.iter().position(|&it| it == "=").unwrap_or(words.len()));
    }
    all.retain(|words| !matches!(words[..], [] | ["void" | "cls"] | [.., "self"]));
    all
}
