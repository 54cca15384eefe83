//! Walks the tokens, and asks at each word whether a definition starts there.
//!
//! Each of the modules `keyword`, `type_first`, `script`, `indented`, `commands` and `test_blocks`
//! knows one way to write a definition. `start` and `end` find how far one reaches.

mod c_types;
mod commands;
mod end;
mod indented;
mod keyword;
mod script;
mod signature;
mod start;
mod test_blocks;
mod type_first;

use std::ops::Range;

use crate::lex::Lexer;
use crate::lines::Wanted;
use crate::list::{self, Found};
use crate::syntax::{Blocks, Form, Role};
use crate::token::{LexedPart, TEXT, UNMATCHED, WORD};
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
}

impl Head {
    /// A definition whose name is one token.
    fn new(part: &LexedPart, kind: Kind, at: usize, body: Body) -> Self {
        let mut name = part.span(at);
        if part.tag(at) == TEXT && name.len() >= 2 {
            name = name.start + 1..name.end - 1;
        }
        Self { kind, at, name, owner: 0..0, lead: at, body }
    }
}

struct Walker<'a> {
    part: &'a LexedPart<'a>,
    wanted: &'a Wanted,
    outline: &'a mut Outline,
    signature: &'a mut Vec<u8>,
    /// Where the latest definition starts, wanted or not. The next starts no earlier.
    last_start: u32,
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
            last_start: 1,
            script: part.syntax.has(Form::Script),
            type_first: part.syntax.has(Form::TypeFirst),
            is_too_deep: false,
        };
        let top = Place { scope: Scope::Top, from: 1, parent: None, parent_head: None, nesting: 0 };
        walker.walk(1..part.tokens.len(), top.scope, top);
        scanned = part.tokens.last().map_or(scanned, |last| last.line.into());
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
        let mut at = tokens.start;
        while at < tokens.end {
            match part.tag(at) {
                WORD | TEXT if self.may_start_head(at, scope) => {
                    if let Some(head) = self.head(at, &place)
                        && (at..tokens.end).contains(&head.body.last)
                        && !head.name.is_empty()
                        && (!part.damaged || end::is_well_indented(part, at, head.body))
                        && !part.is_out_of_steps()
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

    /// Rules out most words at little cost.
    fn may_start_head(&self, at: usize, scope: Scope) -> bool {
        let part = self.part;
        part.role(at) != Role::Name
            || scope == Scope::TypeGroup
            || matches!(part.tag(at + 1), b'(' | b'<' | b'{' | b':' | b'=' | b'?' | b'!')
    }

    fn head(&self, at: usize, place: &Place) -> Option<Head> {
        let part = self.part;
        let by_keyword = match part.role(at) {
            Role::Name if place.scope == Scope::TypeGroup => keyword::grouped_type(part, at),
            Role::Name if part.syntax.has(Form::Commands) => commands::function(part, at),
            Role::Test => test_blocks::test(part, at),
            Role::Typedef => c_types::typedef(part, at),
            Role::Defines(kind) => match part.syntax.blocks {
                Blocks::Indentation | Blocks::End => indented::definition(part, at, kind),
                _ if part.syntax.has(Form::Commands) => commands::after_keyword(part, at),
                _ => keyword::definition(part, at, kind),
            },
            Role::Alias => keyword::alias(part, at),
            Role::Constructor => keyword::constructor(part, at, place),
            _ => None,
        };
        if by_keyword.is_some() {
            by_keyword
        } else if self.script {
            script::function(part, at, place)
        } else if self.type_first {
            type_first::function(part, at, place)
        } else {
            None
        }
    }

    /// Records a definition that was found at the token `at`, and those inside it.
    fn define(&mut self, head: &Head, at: usize, place: Place) {
        let part = self.part;
        let Body { open, last } = head.body;
        let first = start::first_token(part, head.lead.min(at), place.from);
        let signature = start::after_attributes(part, first).min(head.at)..open;
        let start = self.last_start.max(start::first_line(part, first));
        let end = end::last_line(part, first, last);
        self.last_start = start;
        let mut parent = None;
        if self.wanted.any_within(start.into(), end.into()) {
            signature::write(part, signature, self.signature);
            let found = Found {
                kind: head.kind,
                name: &part.text[head.name.clone()],
                owner: &part.text[head.owner.clone()],
                signature: self.signature,
                start,
                line: part.at(head.at).line,
                end,
                parent: place.parent,
                is_listed: true,
            };
            parent = list::push(self.outline, &found);
        }
        let scope = match head.kind {
            Kind::Macro => return,
            Kind::Function | Kind::Method | Kind::Test => Scope::Block,
            Kind::Module => Scope::Top,
            _ => Scope::Members,
        };
        let is_braced = part.tag(open) == b'{' && part.link(open) == last;
        let inside = if is_braced {
            open + 1..last
        } else if part.role(at) == Role::Typedef {
            at + 1..last
        } else {
            open.max(at + 1)..last + 1
        };
        self.walk(
            inside,
            scope,
            Place { parent, parent_head: Some((head.kind, head.at)), ..place },
        );
    }

    /// The scope inside a bracket that is no definition's body, unless it is to be passed over.
    fn scope_inside(&self, at: usize, place: &Place) -> Option<Scope> {
        let part = self.part;
        let before = part.at(at - 1);
        if part.syntax.has(Form::Macros) && follows_macro(part, at) {
            return None;
        }
        Some(match part.tag(at) {
            b'{' if self.script => script::scope_inside(part, at, place),
            // As in `extern "C" {`, and in a namespace or a struct with no name.
            b'{' if self.type_first && before.tag == TEXT => place.scope,
            b'{' if before.role == Role::Defines(Kind::Module) => Scope::Top,
            b'{' if self.type_first && type_first::follows_new(part, at) => Scope::Members,
            b'{' if matches!(before.role, Role::Defines(_)) => Scope::Members,
            b'{' | UNMATCHED => Scope::Block,
            b'(' if before.role == Role::Defines(Kind::Type) && before.first => Scope::TypeGroup,
            _ => Scope::List,
        })
    }
}

/// Whether this bracket follows `name!` or `macro_rules! name`.
fn follows_macro(part: &LexedPart, at: usize) -> bool {
    let mark = at - 1 - usize::from(part.tag(at - 1) == WORD);
    part.tag(mark) == b'!' && part.tag(mark - 1) == WORD && part.is_joined(mark)
}
