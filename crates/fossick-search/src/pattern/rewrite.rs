//! Rewriting a parsed regex, so that it can be printed and given to grep-regex.

use regex_syntax::hir::{
    Capture, Class, ClassBytes, ClassBytesRange, ClassUnicode, ClassUnicodeRange, Hir, HirKind,
    Look, Repetition,
};

/// The same regex for ASCII text: its classes lose their other members, and its word boundaries
/// know only ASCII words. It compiles many times faster.
///
/// In ASCII text it finds exactly the same matches. The members that are gone could match nothing
/// there, and Unicode and ASCII agree on which ASCII characters belong to words. In other text it
/// may match more or less, but each match still holds the regex's required literals.
///
/// Unless `spans_lines`, classes also lose LF, which grep-regex would take out of them too.
pub(super) fn for_ascii(hir: &Hir, spans_lines: bool) -> Hir {
    let each = |subs: &[Hir]| subs.iter().map(|sub| for_ascii(sub, spans_lines)).collect();
    match hir.kind() {
        HirKind::Empty | HirKind::Literal(_) => hir.clone(),
        HirKind::Class(class) if spans_lines => Hir::class(ascii_members(class)),
        HirKind::Class(class) => Hir::class(without(&ascii_members(class), b'\n')),
        HirKind::Look(look) => Hir::look(ascii_look(*look)),
        HirKind::Repetition(it) => repeat(it, for_ascii(&it.sub, spans_lines)),
        // Before regex-syntax 0.8.12, this could change which alternative matches.
        HirKind::Capture(group) => for_ascii(&group.sub, spans_lines),
        HirKind::Concat(subs) => Hir::concat(each(subs)),
        HirKind::Alternation(subs) => Hir::alternation(each(subs)),
    }
}

/// Whether `hir` and its [ASCII form](for_ascii) could differ on text that is not ASCII.
pub(super) fn needs_unicode(hir: &Hir) -> bool {
    match hir.kind() {
        HirKind::Class(Class::Unicode(class)) => !class.is_ascii(),
        HirKind::Class(Class::Bytes(class)) => !class.is_ascii(),
        HirKind::Look(look) => ascii_look(*look) != *look,
        kind => kind.subs().iter().any(needs_unicode),
    }
}

/// Wraps `hir` so that it matches only whole words, just as grep-regex does.
pub(super) fn as_word(hir: Hir) -> Hir {
    let (start, end) = (Look::WordStartHalfUnicode, Look::WordEndHalfUnicode);
    Hir::concat(vec![Hir::look(start), hir, Hir::look(end)])
}

/// Wraps `hir` so that it matches only whole lines, just as grep-regex does.
pub(super) fn as_line(hir: Hir) -> Hir {
    Hir::concat(vec![Hir::look(Look::StartLF), hir, Hir::look(Look::EndLF)])
}

/// Repeats `sub` as `repetition` says, in a form that keeps its meaning when it is printed.
pub(super) fn repeat(repetition: &Repetition, mut sub: Hir) -> Hir {
    // Without a group, `(?:a+)?` would be printed as `a+?`, which means something else.
    if matches!(sub.kind(), HirKind::Repetition(_)) {
        sub = Hir::capture(Capture { index: 1, name: None, sub: Box::new(sub) });
    }
    Hir::repetition(repetition.with(sub))
}

pub(super) fn without(class: &Class, byte: u8) -> Class {
    let mut class = class.clone();
    match &mut class {
        Class::Unicode(class) => {
            class
                .difference(&ClassUnicode::new([ClassUnicodeRange::new(byte.into(), byte.into())]));
        }
        Class::Bytes(class) => {
            class.difference(&ClassBytes::new([ClassBytesRange::new(byte, byte)]))
        }
    }
    class
}

fn ascii_members(class: &Class) -> Class {
    match class {
        Class::Unicode(class) => {
            let mut ascii = ClassUnicode::new([ClassUnicodeRange::new('\0', '\x7F')]);
            ascii.intersect(class);
            Class::Unicode(ascii)
        }
        Class::Bytes(class) => {
            let mut ascii = ClassBytes::new([ClassBytesRange::new(0, 0x7F)]);
            ascii.intersect(class);
            Class::Bytes(ascii)
        }
    }
}

fn ascii_look(look: Look) -> Look {
    match look {
        Look::WordUnicode => Look::WordAscii,
        Look::WordUnicodeNegate => Look::WordAsciiNegate,
        Look::WordStartUnicode => Look::WordStartAscii,
        Look::WordEndUnicode => Look::WordEndAscii,
        Look::WordStartHalfUnicode => Look::WordStartHalfAscii,
        Look::WordEndHalfUnicode => Look::WordEndHalfAscii,
        other => other,
    }
}
