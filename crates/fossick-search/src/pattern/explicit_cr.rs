//! Patterns that spell out `\r`.
//!
//! Most patterns see a CRLF file with its CRs removed, so that it matches as its LF twin does. One
//! that spells out `\r` must see them. It is rewritten so that only that `\r` can match the CR of a
//! line end, and the rest of it steps over that CR. So each alternative matches the same lines as it
//! would alone.

use std::ops::Range;

use regex_syntax::ast::{self, Ast, ClassSetItem};
use regex_syntax::hir::{Class, Hir, HirKind, Look, Repetition};

use super::rewrite::{repeat, without};

/// The prefix of the names of the groups that [`Spelling::marked`] puts around a written CR.
const MARK: &str = "fossick_cr_";

/// What a pattern's text spells out, which its compiled form no longer shows: CRs, literals and
/// capitals.
#[derive(Default)]
pub(super) struct Spelling {
    /// Where in the pattern the literals and classes are that spell out a CR.
    cr_spans: Vec<Range<usize>>,
    /// Where in the pattern the class being visited is, unless that class is negated.
    class_span: Option<Range<usize>>,
    pub(super) has_literal: bool,
    pub(super) has_capital: bool,
}

impl Spelling {
    pub(super) fn of(ast: &Ast) -> Self {
        let Ok(spelling) = ast::visit(ast, Self::default());
        spelling
    }

    pub(super) fn has_cr(&self) -> bool {
        !self.cr_spans.is_empty()
    }

    /// Gives `pattern` with a named group around each literal and class that spells out a CR.
    pub(super) fn marked(&self, pattern: &str) -> String {
        let (mut marked, mut copied) = (String::new(), 0);
        for span in &self.cr_spans {
            let (before, atom) = (&pattern[copied..span.start], &pattern[span.clone()]);
            marked += &format!("{before}(?<{MARK}{}>{atom})", span.start);
            copied = span.end;
        }
        marked + &pattern[copied..]
    }

    fn note(&mut self, literal: &ast::Literal, span: Option<Range<usize>>) {
        self.has_literal = true;
        self.has_capital |= literal.c.is_uppercase();
        if let Some(span) = span
            && literal.c == '\r'
            && self.cr_spans.last() != Some(&span)
        {
            self.cr_spans.push(span);
        }
    }
}

impl ast::Visitor for Spelling {
    type Output = Self;
    type Err = std::convert::Infallible;

    fn finish(self) -> Result<Self, Self::Err> {
        Ok(self)
    }

    fn visit_pre(&mut self, ast: &Ast) -> Result<(), Self::Err> {
        let span = ast.span().start.offset..ast.span().end.offset;
        match ast {
            Ast::Literal(literal) => self.note(literal, Some(span)),
            Ast::ClassBracketed(class) => {
                self.class_span = if class.negated { None } else { Some(span) };
            }
            _ => {}
        }
        Ok(())
    }

    fn visit_class_set_item_pre(&mut self, item: &ClassSetItem) -> Result<(), Self::Err> {
        match item {
            ClassSetItem::Literal(literal) => self.note(literal, self.class_span.clone()),
            ClassSetItem::Range(range) => {
                self.note(&range.start, self.class_span.clone());
                self.note(&range.end, self.class_span.clone());
            }
            _ => {}
        }
        Ok(())
    }
}

/// Rewrites a pattern so that only a `\r` that the user wrote can match the CR of a CRLF; `$` and
/// the rest step over it. `hir` must come from [`Spelling::marked`], which tags those `\r`s.
pub(super) fn for_text_with_crs(hir: &Hir, spans_lines: bool) -> Hir {
    Rewriter { spans_lines }.rewrite(hir, false)
}

struct Rewriter {
    spans_lines: bool,
}

impl Rewriter {
    fn rewrite(&self, hir: &Hir, is_marked: bool) -> Hir {
        let each = |subs: &[Hir]| subs.iter().map(|sub| self.rewrite(sub, is_marked)).collect();
        match hir.kind() {
            HirKind::Capture(group) => {
                let is_marked = group.name.as_ref().is_some_and(|name| name.starts_with(MARK));
                self.rewrite(&group.sub, is_marked)
            }
            HirKind::Concat(subs) => Hir::concat(each(subs)),
            HirKind::Alternation(subs) => Hir::alternation(each(subs)),
            HirKind::Repetition(it) => repeat(it, self.rewrite(&it.sub, is_marked)),
            HirKind::Look(Look::EndLF) => Hir::concat(vec![optional_cr(), hir.clone()]),
            // A single line is searched with its line end, but its text ends before that.
            HirKind::Look(Look::End) if !self.spans_lines => {
                self.rewrite(&Hir::look(Look::EndLF), false)
            }
            HirKind::Literal(literal) => {
                let mut parts = Vec::new();
                for (index, line) in literal.0.split(|&byte| byte == b'\n').enumerate() {
                    if index > 0 {
                        parts.extend([optional_cr(), Hir::literal(*b"\n")]);
                    }
                    parts.push(Hir::literal(line));
                }
                Hir::concat(parts)
            }
            HirKind::Class(class) => self.rewrite_class(class, is_marked),
            HirKind::Empty | HirKind::Look(_) => hir.clone(),
        }
    }

    fn rewrite_class(&self, class: &Class, is_marked: bool) -> Hir {
        let mut choices = Vec::new();
        if self.spans_lines && without(class, b'\n') != *class {
            choices.push(Hir::literal(*b"\r\n"));
        }
        let others = without(class, b'\r');
        if is_marked || others == *class {
            choices.push(Hir::class(class.clone()));
        } else {
            // After a CR, `StartCRLF` holds only if no LF follows.
            let lone_cr = Hir::concat(vec![Hir::literal(*b"\r"), Hir::look(Look::StartCRLF)]);
            choices.extend([Hir::class(others), lone_cr]);
        }
        Hir::alternation(choices)
    }
}

fn optional_cr() -> Hir {
    let sub = Box::new(Hir::literal(*b"\r"));
    Hir::repetition(Repetition { min: 0, max: Some(1), greedy: true, sub })
}
