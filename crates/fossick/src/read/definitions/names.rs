//! The ways in which a definition's name is written in code.

/// The prefixes by which a method names its own type, whichever that is.
const RECEIVERS: [&str; 5] = ["self.", "Self.", "this.", "$this.", "cls."];

/// `name` in one spelling, with dots: `Conn.serve` for `Conn::serve`,
/// `Conn#serve`, `Conn->serve`, `(*Conn).serve`, `Conn<T>::serve` or
/// `Conn.serve()`, and `serve` for `self.serve`.
pub(super) fn dotted(name: &str) -> String {
    let name = name.replace("::", ".").replace("->", ".").replace('#', ".");
    let name = RECEIVERS.iter().find_map(|it| name.strip_prefix(it)).unwrap_or(&name);
    let mut dotted = String::new();
    // Of the brackets around a type's arguments, or those of a parametrized test.
    let mut depth = 0_usize;
    for c in name.chars() {
        match c {
            '<' | '[' => depth += 1,
            '>' | ']' if depth > 0 => depth -= 1,
            '(' | '*' | ')' => {}
            _ if depth == 0 => dotted.push(c),
            _ => {}
        }
    }
    dotted
}

/// The last part of a dotted name.
pub(super) fn bare(dotted: &str) -> &str {
    dotted.rsplit('.').next().unwrap_or(dotted)
}
