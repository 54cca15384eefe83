//! Collects definitions, and works out what follows from their nesting.

use crate::{Definition, Gap, GapCause, Kind, Outline, gap};

/// Enough for a long test title or a list of parameters, and short enough for one line of an answer.
pub(crate) const MAX_TEXT_BYTES: usize = 200;

/// A qualified name keeps only its end beyond this, so that nesting cannot multiply the memory used.
const MAX_QUALIFIED_BYTES: usize = 400;

/// A definition as it was found.
pub(crate) struct Found<'a> {
    pub kind: Kind,
    pub name: &'a [u8],
    /// The receiver, or the path before the name.
    pub owner: &'a [u8],
    pub signature: &'a [u8],
    pub start: u32,
    pub line: u32,
    pub end: u32,
    pub parent: Option<usize>,
    pub is_listed: bool,
    /// Whether `name` is a string in a call of `owner`.
    pub is_callback: bool,
}

/// Adds a definition, and gives its index, unless there are too many.
pub(crate) fn push(outline: &mut Outline, found: &Found) -> Option<usize> {
    let Outline { definitions, gaps } = outline;
    if definitions.len() == Outline::MAX_DEFINITIONS {
        let start = found.start.into();
        gap::push(gaps, Gap { cause: GapCause::TooManyDefinitions, start, end: None });
        return None;
    }
    let parent = found.parent.map(|index| &definitions[index]);
    let name = one_line(found.name);
    let mut kind = found.kind;
    if kind == Kind::Function && parent.is_some_and(|parent| parent.kind.has_methods()) {
        kind = Kind::Method;
    }

    let has_title = found.is_callback || matches!(kind, Kind::Test | Kind::Section);
    let mut qualified = String::new();
    // The struct in a typedef is not a member of it.
    if let Some(parent) = parent.filter(|it| it.kind != Kind::Type || kind == Kind::Method) {
        let joint = if parent.has_title || has_title { " > " } else { "." };
        qualified.reserve(parent.qualified.len() + joint.len() + name.len());
        qualified.extend([&parent.qualified, joint]);
    }
    if !found.owner.is_empty() {
        qualified.extend([
            one_line(found.owner).replace("::", ".").as_str(),
            if found.is_callback { " " } else { "." },
        ]);
    }
    if kind == Kind::Module {
        qualified.push_str(&name.replace("::", "."));
    } else {
        qualified.push_str(&name);
    }
    if qualified.len() > MAX_QUALIFIED_BYTES {
        let cut = qualified.ceil_char_boundary(qualified.len() - MAX_QUALIFIED_BYTES);
        qualified.replace_range(..cut, "…");
    }

    definitions.push(Definition {
        name,
        kind,
        line: found.line.into(),
        start: found.start.into(),
        end: found.end.into(),
        depth: parent.map_or(0, |parent| parent.depth + 1),
        parent: found.parent,
        qualified,
        signature: one_line(found.signature),
        is_listed: found.is_listed,
        has_title,
    });
    Some(definitions.len() - 1)
}

fn one_line(bytes: &[u8]) -> String {
    // Line ends are changed before the cut, so that it falls in the same place with CRLF.
    let bytes = &bytes[..bytes.len().min(4 * MAX_TEXT_BYTES)];
    // The strict check is several times as fast.
    let mut text = match str::from_utf8(bytes) {
        Ok(text) => text.to_owned(),
        Err(_) => String::from_utf8_lossy(bytes).into_owned(),
    };
    if memchr::memchr2(b'\r', b'\n', bytes).is_some() {
        text = text.replace('\r', "").replace('\n', " ");
    }
    if text.len() > MAX_TEXT_BYTES {
        text.truncate(text.floor_char_boundary(MAX_TEXT_BYTES));
        text.push('…');
    }
    text
}
