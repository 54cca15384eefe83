//! Parsing GNU grep's basic and extended patterns.
//!
//! It takes only what is sure to mean the same to GNU grep's two matchers, and to draw no warning. The
//! rest, errors included, is left to the real program.

use super::flags::Syntax;
use super::syntax::{Anchor, Class, Node};

/// The highest count that GNU grep takes in an interval.
const MAX_COUNT: u32 = 32_767;
/// The deepest nesting of groups and repeats, which bounds every recursion over the tree.
const MAX_DEPTH: usize = 30;

/// What a pattern has that is not supported.
pub(super) type Unsupported = &'static str;

struct Parser<'a> {
    rest: &'a str,
    is_extended: bool,
    depth: usize,
}

pub(super) fn parse(pattern: &str, syntax: Syntax) -> Result<Node, Unsupported> {
    if syntax == Syntax::Fixed {
        return Ok(Node::Choice(vec![pattern.chars().map(Node::Literal).collect()]));
    }
    let mut parser = Parser { rest: pattern, is_extended: syntax == Syntax::Extended, depth: 0 };
    let node = parser.choice()?;
    if parser.rest.is_empty() { Ok(node) } else { Err("an unmatched )") }
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    fn eat(&mut self, start: &str) -> bool {
        let after = self.rest.strip_prefix(start);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    /// What follows `operator`, if that is next. In a basic pattern, an operator has a backslash.
    fn after_operator(&self, operator: char) -> Option<&'a str> {
        let rest = if self.is_extended { self.rest } else { self.rest.strip_prefix('\\')? };
        rest.strip_prefix(operator)
    }

    fn eat_operator(&mut self, operator: char) -> bool {
        let after = self.after_operator(operator);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    fn is_at_end_of_run(&self) -> bool {
        self.rest.is_empty()
            || self.after_operator('|').is_some()
            || self.after_operator(')').is_some()
    }

    fn choice(&mut self) -> Result<Node, Unsupported> {
        let mut runs = vec![self.run()?];
        while self.eat_operator('|') {
            runs.push(self.run()?);
        }
        Ok(Node::Choice(runs))
    }

    fn run(&mut self) -> Result<Vec<Node>, Unsupported> {
        let mut run = Vec::new();
        let mut repeats = 0;
        while !self.is_at_end_of_run() {
            let has_operand = !matches!(run.last(), None | Some(Node::Anchor(_)));
            let is_at_start = matches!(run[..], [] | [Node::Anchor(Anchor::LineStart)]);
            if !self.is_extended && is_at_start && self.eat("*") {
                run.push(Node::Literal('*'));
            } else if !has_operand && self.after_operator('{').is_some() {
                return Err("a { with nothing before it");
            } else if let Some((min, max)) = self.repeat()? {
                repeats += 1;
                let node = run
                    .pop()
                    .filter(|_| has_operand && repeats <= 2)
                    .ok_or("a misplaced repeat")?;
                run.push(Node::Repeat { node: Box::new(node), min, max });
            } else {
                repeats = 0;
                run.push(self.atom(run.is_empty())?);
            }
        }
        Ok(run)
    }

    /// The least and the most times of the repeat that is next, if one is.
    fn repeat(&mut self) -> Result<Option<(u32, Option<u32>)>, Unsupported> {
        if self.eat("*") {
            return Ok(Some((0, None)));
        } else if self.eat_operator('+') {
            return Ok(Some((1, None)));
        } else if self.eat_operator('?') {
            return Ok(Some((0, Some(1))));
        }
        let Some(inside) = self.after_operator('{') else { return Ok(None) };
        // In an extended pattern, a brace that cannot start an interval is text.
        if self.is_extended
            && !inside.starts_with(|it: char| it.is_ascii_digit() || it == ',' || it == '}')
        {
            return Ok(None);
        }
        let invalid = "an invalid interval";
        let (counts, rest) =
            inside.split_once(if self.is_extended { "}" } else { r"\}" }).ok_or(invalid)?;
        let count = |text: &str| match text.parse() {
            Ok(count @ ..=MAX_COUNT) if !text.starts_with('+') => Ok(count),
            _ => Err(invalid),
        };
        let (min, max) = match counts.split_once(',') {
            None => (count(counts)?, Some(count(counts)?)),
            Some((min, max)) => (
                if min.is_empty() { 0 } else { count(min)? },
                if max.is_empty() { None } else { Some(count(max)?) },
            ),
        };
        self.rest = rest;
        if max.is_some_and(|max| max < min) { Err(invalid) } else { Ok(Some((min, max))) }
    }

    fn atom(&mut self, is_first: bool) -> Result<Node, Unsupported> {
        if self.eat_operator('(') {
            self.depth += 1;
            if self.depth > MAX_DEPTH {
                return Err("so many nested groups");
            }
            let group = self.choice()?;
            self.depth -= 1;
            return if self.eat_operator(')') { Ok(group) } else { Err("an unmatched (") };
        }
        Ok(match self.next().expect("the run has not ended") {
            '.' => Node::Any,
            '[' => Node::Class(self.class()?),
            '\\' => self.escape()?,
            '^' if self.is_extended || is_first => Node::Anchor(Anchor::LineStart),
            '$' if self.is_extended || self.is_at_end_of_run() => Node::Anchor(Anchor::LineEnd),
            // Only one of GNU grep's two matchers takes this for an anchor.
            '$' if self.rest.starts_with([')', '|']) => return Err("a $ before ) or |"),
            literal => Node::Literal(literal),
        })
    }

    fn escape(&mut self) -> Result<Node, Unsupported> {
        let class = |name: &str, ranges, is_negated| {
            Node::Class(Class { is_negated, ranges, names: vec![name.into()] })
        };
        Ok(match self.next().ok_or("a backslash at its end")? {
            letter @ ('w' | 'W') => class("alnum", vec!['_'..='_'], letter == 'W'),
            letter @ ('s' | 'S') => class("space", Vec::new(), letter == 'S'),
            'b' => Node::Anchor(Anchor::WordEdge),
            'B' => Node::Anchor(Anchor::NotWordEdge),
            '<' => Node::Anchor(Anchor::WordStart),
            '>' => Node::Anchor(Anchor::WordEnd),
            '`' | '\'' => return Err("an anchor at the start or the end of the text"),
            '1'..='9' => return Err("a back-reference"),
            literal => Node::Literal(literal),
        })
    }

    /// Parses a bracket expression, after its `[`. A backslash in it is itself.
    fn class(&mut self) -> Result<Class, Unsupported> {
        let mut class = Class { is_negated: self.eat("^"), ..Class::default() };
        let (start, unmatched) = (self.rest, "an unmatched [");
        loop {
            let is_first = self.rest.len() == start.len();
            if !is_first && self.eat("]") {
                break;
            }
            let has_name = self.eat("[:");
            if has_name {
                let (name, rest) = self.rest.split_once(":]").ok_or(unmatched)?;
                class.names.push(name.to_owned());
                self.rest = rest;
            } else {
                let first = self.member()?;
                let last =
                    if self.is_at_range_dash() && self.eat("-") { self.member()? } else { first };
                if last < first {
                    return Err("an invalid range");
                }
                class.ranges.push(first..=last);
            }
            if self.is_at_range_dash() {
                return Err("an invalid range");
            }
        }
        // `[:space:]` is an error, as a slip for `[[:space:]]`.
        let written = &start[..start.len() - self.rest.len()];
        if written.starts_with(':') && written.ends_with(":]") {
            Err("a class name outside brackets")
        } else {
            Ok(class)
        }
    }

    fn is_at_range_dash(&self) -> bool {
        self.rest.starts_with('-') && !self.rest.starts_with("-]")
    }

    fn member(&mut self) -> Result<char, Unsupported> {
        if ["[.", "[=", "[:"].iter().any(|start| self.rest.starts_with(start)) {
            return Err("a collating symbol or an equivalence class");
        }
        self.next().ok_or("an unmatched [")
    }
}
