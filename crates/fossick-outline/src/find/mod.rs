//! Walks the tokens, and asks at each word whether a definition starts there.
//!
//! `forms` chooses what to try. `start` and `end` find how far a definition reaches, and `signature`
//! and `record` write it down. Each of the other modules knows one way to write a definition.

mod c_types;
mod commands;
mod data;
mod end;
mod forms;
mod indented;
mod keyword;
mod record;
mod script;
mod script_values;
mod signature;
mod sql;
mod start;
mod test_blocks;
mod type_first;
mod typed_variables;
mod variables;

use std::ops::Range;

use crate::lex::Lexer;
use crate::lines::Wanted;
use crate::syntax::{Form, Role};
use crate::token::{Define, LexedPart, TEXT, UNMATCHED, WORD};
use crate::{Gap, GapCause, Kind, Outline, gap};
use end::Body;

/// The walk is recursive, and must not overflow the stack. What lies deeper is passed over.
const MAX_NESTING: usize = 100;

/// What a run of tokens is the inside of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    /// A file or a module.
    Top,
    /// A class, or another type with members.
    Members,
    /// A function, or other braces that hold statements.
    Block,
    /// An object literal or pattern.
    Object,
    /// Round or square brackets.
    List,
    /// Go's `type (…)`.
    TypeGroup,
    /// An enum of C or C++.
    Enumerators,
    /// The table that a file returns.
    Returned,
}

#[derive(Clone, Copy)]
struct Place {
    scope: Scope,
    /// The first token of the run. No definition in it starts earlier.
    from: usize,
    parent: Option<usize>,
    /// The kind and the name's token of the parent.
    parent_head: Option<(Kind, usize)>,
    nesting: usize,
}

/// A definition, in tokens.
struct Head {
    kind: Kind,
    /// The first token of the name.
    at: usize,
    name: Range<usize>,
    owner: Range<usize>,
    /// A token on the first line of the signature.
    lead: usize,
    body: Body,
    /// The other names that the same statement declares, as `a` in `a, b = f()`.
    earlier_names: Vec<usize>,
    is_exported: bool,
    /// Whether the name is a string in a call of the owner.
    is_callback: bool,
}

impl Head {
    /// A definition whose name is one token.
    fn new(part: &LexedPart, kind: Kind, at: usize, body: Body) -> Self {
        Self {
            kind,
            at,
            name: unquoted(part, at),
            owner: 0..0,
            lead: at,
            body,
            earlier_names: Vec::new(),
            is_exported: true,
            is_callback: false,
        }
    }
}

fn unquoted(part: &LexedPart, at: usize) -> Range<usize> {
    let name = part.span(at);
    if part.tag(at) == TEXT && name.len() >= 2 { name.start + 1..name.end - 1 } else { name }
}

struct Walker<'a> {
    part: &'a LexedPart<'a>,
    wanted: &'a Wanted,
    outline: &'a mut Outline,
    signature: &'a mut Vec<u8>,
    /// The latest start or end of a definition, wanted or not. The next starts no earlier.
    floor: u32,
    /// The `#define`s that are not recorded yet.
    defines: &'a [Define],
    script: bool,
    type_first: bool,
    /// Whether something was passed over for lying deeper than [`MAX_NESTING`].
    is_too_deep: bool,
}

/// Finds the definitions that hold a wanted line.
pub(crate) fn outline(mut lexer: Lexer, wanted: &Wanted) -> Outline {
    let (mut outline, mut signature) = (Outline::default(), Vec::new());
    let (mut scanned, mut skimmed) = (0, 0);
    while let Some(line) = wanted.first_from(scanned + 1) {
        // One try for each line keeps the time linear.
        if line > skimmed && !matches!(wanted, Wanted::All) {
            lexer.skim_toward(line);
            skimmed = line;
        }
        let Some((part, unread)) = lexer.next_part() else { break };
        let mut walker = Walker {
            part: &part,
            wanted,
            outline: &mut outline,
            signature: &mut signature,
            floor: 1,
            defines: part.defines,
            script: part.syntax.has(Form::Script),
            type_first: part.syntax.has(Form::TypeFirst),
            is_too_deep: false,
        };
        let top = Place { scope: Scope::Top, from: 1, parent: None, parent_head: None, nesting: 0 };
        walker.walk(1..part.tokens.len(), top.scope, top);
        walker.record_defines(u32::MAX, None);
        let last_line = part.tokens.last().map_or(0, |last| last.line);
        scanned = last_line.max(part.defines.last().map_or(0, |last| last.last_line)).into();
        if let Some(gap) = unread.or(walker.gap()) {
            gap::push(&mut outline.gaps, gap);
        }
    }
    outline
}

impl Walker<'_> {
    /// The lines of the part that was walked, if some of its definitions may have been missed.
    fn gap(&self) -> Option<Gap> {
        let part = self.part;
        let cause = if self.is_too_deep || part.is_out_of_steps() {
            GapCause::TooComplex
        } else if part.damaged {
            GapCause::Unbalanced
        } else {
            return None;
        };
        let end = part.tokens.last()?.last_line();
        Some(Gap { cause, start: part.at(1).line.into(), end: Some(end.into()) })
    }

    fn walk(&mut self, tokens: Range<usize>, scope: Scope, outer: Place) {
        if outer.nesting == MAX_NESTING {
            self.is_too_deep = true;
            return;
        }
        let part = self.part;
        let place = Place { scope, from: tokens.start, nesting: outer.nesting + 1, ..outer };
        if part.syntax.has(Form::Keys) {
            return self.walk_keys(tokens, place);
        }
        let mut at = tokens.start;
        while at < tokens.end {
            match part.tag(at) {
                WORD if part.role(at) == Role::Variable && self.has_variables(scope) => {
                    at = self.declaration(at, tokens.end, place);
                }
                WORD | TEXT if self.may_start_head(at, scope) => {
                    if let Some(head) = self.head(at, &place)
                        && self.is_sound(&head, at..tokens.end)
                        && !head.name.is_empty()
                    {
                        self.define(&head, at, place);
                        at = head.body.last;
                    }
                }
                b'(' | b'[' | b'{' | UNMATCHED => {
                    let last = part.link(at);
                    let end = tokens.end.min(last + usize::from(part.tag(at) == UNMATCHED));
                    if at + 1 < end
                        && let Some(scope) = self.scope_inside(at, &place)
                    {
                        self.walk(at + 1..end, scope, place);
                    }
                    at = last;
                }
                _ => {}
            }
            at += 1;
        }
    }

    /// Goes into no value, other than the object that is the whole text.
    fn walk_keys(&mut self, tokens: Range<usize>, place: Place) {
        let part = self.part;
        let mut at = tokens.start;
        while at < tokens.end {
            match data::key(part, at, &place) {
                Some(head) if self.is_sound(&head, at..tokens.end) && !head.name.is_empty() => {
                    self.define(&head, at, place);
                    at = head.body.last + 1;
                }
                _ if at == 1 && matches!(part.bytes(at), b"{") => at += 1,
                _ => at = part.next(at),
            }
        }
    }

    /// Whether a definition that was found at the first of these tokens can be trusted.
    fn is_sound(&self, head: &Head, tokens: Range<usize>) -> bool {
        let part = self.part;
        tokens.contains(&head.body.last)
            && head.at <= head.body.last
            && (!part.damaged || end::is_well_indented(part, tokens.start, head.body))
            && !part.is_out_of_steps()
    }

    /// Records what a keyword such as `const` declares, and returns the last token of that.
    fn declaration(&mut self, keyword: usize, end: usize, place: Place) -> usize {
        let part = self.part;
        let Some(lead) = variables::declaration_start(part, keyword, place.from) else {
            return keyword;
        };
        let is_group = part.syntax.has(Form::Receivers) && part.tag(keyword + 1) == b'(';
        let (mut at, end) =
            if is_group { (keyword + 2, part.link(keyword + 1)) } else { (keyword + 1, end) };
        let mut last = keyword;
        while at < end {
            match variables::declarator(part, lead, at, &place) {
                Some(mut head) if self.is_sound(&head, at..end) => {
                    if at > keyword + 1 {
                        head.lead = at;
                    }
                    last = head.body.last;
                    if head.name.is_empty() {
                        self.walk(head.body.open..last + 1, Scope::Block, place);
                    } else {
                        self.define(&head, at, place);
                    }
                }
                _ => break,
            }
            at = last + 1;
            if part.tag(at) == b',' {
                at += 1;
            } else if !is_group {
                break;
            }
        }
        if is_group { end } else { last }
    }

    /// Records a definition that was found at the token `at`, and those inside it.
    fn define(&mut self, head: &Head, at: usize, place: Place) {
        let part = self.part;
        // An item of a list has no modifiers or attributes before it.
        let is_item = matches!(place.scope, Scope::Enumerators | Scope::Returned)
            || part.syntax.has(Form::Keys);
        let first =
            if is_item { at } else { start::first_token(part, head.lead.min(at), place.from) };
        let start = start::first_line(part, first);
        self.record_defines(start, place.parent);
        self.floor = self.floor.max(start);
        let end = end::last_line(part, first, head.body.last);
        let mut parent = None;
        if self.wanted.any_within(self.floor.into(), end.into()) {
            parent = self.record(head, first, end, place.parent);
        }
        let scope = match head.kind {
            Kind::Module => Scope::Top,
            Kind::Enum if head.body.is_braces(part) && part.syntax.has(Form::Prototypes) => {
                Scope::Enumerators
            }
            kind if kind == Kind::Type || kind.has_methods() => Scope::Members,
            _ => Scope::Block,
        };
        let parent_head = Some((head.kind, head.at));
        self.walk(self.inside(head, at, &place), scope, Place { parent, parent_head, ..place });
        self.record_defines(end, parent);
        self.floor = end;
    }

    /// The tokens of a definition that may hold others.
    fn inside(&self, head: &Head, at: usize, place: &Place) -> Range<usize> {
        let part = self.part;
        let Body { open, last } = head.body;
        let is_second_key = place.parent_head.is_some() && part.syntax.has(Form::Keys);
        if head.kind == Kind::Macro || is_second_key || part.role(at) == Role::Statement {
            return 0..0;
        }
        // A `;` follows the braces of a type that is a value.
        let is_braced =
            part.tag(open) == b'{' && (part.link(open) == last || head.kind.has_methods());
        if is_braced && !head.kind.is_variable() {
            open + 1..part.link(open)
        } else if part.role(at) == Role::Typedef {
            at + 1..last
        } else {
            open.max(at + 1)..last + 1
        }
    }
}
