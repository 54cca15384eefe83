//! What JavaScript and TypeScript define through calls and exports.

use super::end::{self, Body};
use super::{Head, Place, Scope, script, start, test_blocks, variables};
use crate::Kind;
use crate::syntax::Role;
use crate::token::{ARROW, LexedPart, TEXT, WORD};

/// Calls that return a function like the one they are given. Inside a function, most other calls
/// with a callback return data.
const WRAPPERS: &str = "useCallback memo forwardRef debounce throttle memoize";

/// As in `memo(forwardRef(…))`.
const MAX_WRAPPERS: usize = 4;

/// The body of the function that the call at `at` is given first, as in `name = memo(() => …)`.
/// It reaches to the end of the statement.
pub(super) fn wrapped_function(
    part: &LexedPart,
    name: usize,
    at: usize,
    scope: Scope,
) -> Option<Body> {
    let indent = part.at(name).indent;
    let mut callee = at;
    for _ in 0..MAX_WRAPPERS {
        // `React.memo(…)` makes a function, and `boats.map(…)` does not.
        let is_member = part.tag(callee + 1) == b'.';
        callee += 2 * usize::from(is_member);
        let open = part.after_angles(callee + 1);
        if part.tag(callee) != WORD || part.tag(open) != b'(' {
            return None;
        }
        let may_be_any = !is_member && matches!(scope, Scope::Top | Scope::Members);
        if !may_be_any && !part.is_one_of(callee, WRAPPERS) {
            return None;
        }
        if let Some((Kind::Function, body, has_name)) = script::value(part, open + 1, indent) {
            // A function with another name of its own is found inside this one.
            let own_name = start::after_modifiers(part, open + 1) + 1;
            let is_renamed = has_name && part.bytes(own_name) != part.bytes(name);
            return Some(Body {
                open: if is_renamed { open + 1 } else { body.open },
                last: end::statement(part, at + 1, indent)?,
            });
        }
        callee = open + 1;
    }
    None
}

/// A definition at the top level that starts with this word, and that no keyword declares.
pub(super) fn top_level(part: &LexedPart, at: usize, place: &Place) -> Option<Head> {
    match part.tag(at + 1) {
        _ if part.role(at - 1) == Role::Modifier && part.bytes(at) == b"default" => {
            default_export(part, at)
        }
        b'=' => assigned_export(part, at, place),
        b'(' | b'<' => callback(part, at, place),
        _ => None,
    }
}

/// `export default …`, unless what follows has a name.
fn default_export(part: &LexedPart, word: usize) -> Option<Head> {
    let (at, indent) = (word + 1, part.at(word).indent);
    let (kind, body) = match script::value(part, at, indent) {
        Some((_, _, true)) => return None,
        Some((kind, body, false)) => (kind, body),
        None if matches!(part.role(start::after_modifiers(part, at)), Role::Defines(_)) => {
            return None;
        }
        None => match wrapped_function(part, word, at, Scope::Top) {
            Some(body) => (Kind::Function, body),
            None => (Kind::Constant, Body { open: at, last: end::expression(part, at, indent)? }),
        },
    };
    (!is_only_a_name(part, at, body.last)).then(|| Head::new(part, kind, word, body))
}

fn is_only_a_name(part: &LexedPart, first: usize, last: usize) -> bool {
    part.tag(first) == WORD && last - usize::from(part.tag(last) == b';') == first
}

/// `exports.name = …` and `module.exports = …`.
fn assigned_export(part: &LexedPart, at: usize, place: &Place) -> Option<Head> {
    let is_whole = part.bytes(at) == b"exports";
    if part.tag(at - 1) != b'.' || !(is_whole || part.bytes(at - 2) == b"exports") {
        return None;
    }
    let (value, indent) = (at + 2, part.at(at).indent);
    let last = end::expression(part, value, indent)?;
    let has_own_name =
        is_only_a_name(part, value, last) || script::value(part, value, indent).is_some();
    if is_whole && (has_own_name || part.bytes(value) == b"require") {
        return None;
    }
    let head = variables::head(part, start::line_start(part, at, place.from), vec![at], last)?;
    Some(Head { is_exported: true, ..head })
}

/// `name: value` in `module.exports = {…}`.
pub(super) fn exported_key(part: &LexedPart, at: usize, place: &Place) -> Option<Head> {
    let is_key = part.tag(at + 1) == b':' && matches!(part.tag(at - 1), b'{' | b',');
    let (Kind::Variable, name) = place.parent_head? else { return None };
    if !is_key || name + 3 != place.from || part.bytes(name) != b"exports" || part.damaged {
        return None;
    }
    let body = Body { open: at + 2, last: end::expression(part, at + 2, part.at(at).indent)? };
    (!is_only_a_name(part, at + 2, body.last) || part.is_one_of(at + 2, "true false null"))
        .then(|| Head::new(part, Kind::Variable, at, body))
}

/// Whether these braces hold what is as good as a file's top level: `(function () {…})()` around it,
/// or `declare global {…}`.
pub(super) fn is_module_body(part: &LexedPart, open: usize, place: &Place) -> bool {
    if place.scope != Scope::List {
        return place.scope == Scope::Top && part.bytes(open - 1) == b"global";
    }
    let bracket = place.from - 1;
    let starts_statement = part.at(bracket).first || matches!(part.tag(bracket - 1), b';' | b'!');
    place.nesting == 2
        && place.parent_head.is_none()
        && starts_statement
        && part.tag(bracket) == b'('
        && matches!(part.tag(open - 1), b')' | ARROW)
}

/// `app.get("/boats", () => …)` in a function, which is where many servers set up their routes.
pub(super) fn route(part: &LexedPart, at: usize, place: &Place) -> Option<Head> {
    let is_route = part.tag(at - 1) == b'.'
        && part.tag(at + 2) == TEXT
        && part.bytes(at + 2).get(1) == Some(&b'/')
        && part.at(at - 2).first
        && part.is_one_of(at, "get post put patch delete all")
        && part.is_one_of(at - 2, "app router server fastify");
    if is_route { callback(part, at, place) } else { None }
}

/// `router.post("/boats", () => …)` and `router.route("/boats").get(() => …)`.
fn callback(part: &LexedPart, callee: usize, place: &Place) -> Option<Head> {
    let mut open = part.after_angles(callee + 1);
    let title = open + 1;
    let is_keyword = part.role(callee) == Role::Reserved && part.tag(callee - 1) != b'.';
    let is_titled = part.tag(open) == b'(' && test_blocks::is_string(part, title);
    if part.tag(callee) != WORD || is_keyword || !is_titled {
        return None;
    }
    if !matches!(part.tag(title + 1), b',' | b')') || (part.damaged && part.at(callee).indent > 0) {
        return None;
    }
    let mut last = None;
    loop {
        if has_function(part, open, MAX_WRAPPERS) {
            last = Some(part.link(open));
        }
        let dot = part.next(open);
        open = dot + 2;
        // Only a route goes on in the calls that are chained to it.
        if part.bytes(callee) != b"route" {
            break;
        }
        if part.tag(dot) != b'.' || part.tag(open) != b'(' || test_blocks::is_string(part, open + 1)
        {
            break;
        }
    }
    let body = Body { open: title + 1, last: last? };
    let lead = start::line_start(part, callee, place.from);
    let head = Head::new(part, Kind::Function, title, body);
    Some(Head { lead, owner: part.span(callee), is_callback: true, ..head })
}

/// Whether an argument of this call is a function, or a call that is given one.
fn has_function(part: &LexedPart, open: usize, wrappers: usize) -> bool {
    let mut at = open + 1;
    while !part.is_end(at) {
        let is_call = wrappers > 0 && part.tag(at) == b'(' && part.tag(at - 1) == WORD;
        if test_blocks::is_function(part, at) || (is_call && has_function(part, at, wrappers - 1)) {
            return true;
        }
        at = part.next(at);
    }
    false
}
