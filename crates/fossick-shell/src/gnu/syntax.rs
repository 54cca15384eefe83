//! The syntax tree of one of GNU grep's patterns.

use std::ops::RangeInclusive;

/// A pattern, or a part of one. Outside a UTF-8 locale, each `char` stands for the byte of its number.
pub(super) enum Node {
    Literal(char),
    /// `.`
    Any,
    Class(Class),
    Anchor(Anchor),
    Repeat {
        node: Box<Node>,
        min: u32,
        max: Option<u32>,
    },
    /// A group, or a whole pattern: alternatives, each a run of nodes.
    Choice(Vec<Vec<Node>>),
}

/// A bracket expression, or an escape such as `\w`.
#[derive(Default)]
pub(super) struct Class {
    pub(super) is_negated: bool,
    pub(super) ranges: Vec<RangeInclusive<char>>,
    /// The names of the classes in it, such as `alpha` for `[:alpha:]`.
    pub(super) names: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Anchor {
    LineStart,
    LineEnd,
    /// `\b`
    WordEdge,
    /// `\B`
    NotWordEdge,
    /// `\<`
    WordStart,
    /// `\>`
    WordEnd,
}

impl Node {
    pub(super) fn can_be_empty(&self) -> bool {
        match self {
            Self::Literal(_) | Self::Any | Self::Class(_) => false,
            Self::Anchor(_) => true,
            Self::Repeat { node, min, .. } => *min == 0 || node.can_be_empty(),
            Self::Choice(runs) => runs.iter().any(|run| run.iter().all(Self::can_be_empty)),
        }
    }

    /// Whether it matches only word characters at its start, or with `at_end` at its end.
    fn has_word_at_edge(&self, at_end: bool) -> bool {
        let is_word = |it: char| it.is_alphabetic() || it.is_ascii_digit() || it == '_';
        match self {
            Self::Literal(literal) => is_word(*literal),
            Self::Any => false,
            Self::Class(Class { is_negated, ranges, names }) => {
                let is_word_class = |name: &String| {
                    ["alnum", "alpha", "digit", "lower", "upper", "xdigit"].contains(&&**name)
                };
                !is_negated
                    && ranges.iter().cloned().flatten().all(is_word)
                    && names.iter().all(is_word_class)
            }
            Self::Anchor(_) => true,
            Self::Repeat { node, .. } => node.has_word_at_edge(at_end),
            Self::Choice(runs) => runs
                .iter()
                .all(|run| edge_nodes(run, at_end).iter().all(|it| it.has_word_at_edge(at_end))),
        }
    }
}

/// Whether every match of `run` starts with a word character, or with `at_end` ends with one.
pub(super) fn is_word_at_edge(run: &[Node], at_end: bool) -> bool {
    !run.iter().all(Node::can_be_empty)
        && edge_nodes(run, at_end).iter().all(|node| node.has_word_at_edge(at_end))
}

/// The nodes of `run` that can match its first character, or with `at_end` its last.
fn edge_nodes(run: &[Node], at_end: bool) -> &[Node] {
    if at_end {
        &run[run.iter().rposition(|node| !node.can_be_empty()).unwrap_or(0)..]
    } else {
        &run[..run.iter().position(|node| !node.can_be_empty()).map_or(run.len(), |at| at + 1)]
    }
}
