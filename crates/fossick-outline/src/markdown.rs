//! The sections of a Markdown text.

use crate::list::{self, Found};
use crate::stop::{CHECK_INTERVAL, Stop};
use crate::{Gap, GapCause, Kind, Outline, gap};

/// A line that is indented this far is code.
const CODE_INDENT: usize = 4;

/// What the lines so far have left open.
#[derive(Clone, Copy)]
enum State<'a> {
    Blank,
    /// One line of a paragraph, which an underline would make a heading.
    Title(&'a [u8]),
    /// More of a paragraph, a list, a quotation or a table.
    Text,
    Fence(&'a [u8]),
    /// Front matter or HTML, up to a line that holds this mark.
    Until(&'static [u8]),
}

impl State<'_> {
    /// Whether the lines hold no headings until some mark closes them.
    fn is_in_block(self) -> bool {
        matches!(self, Self::Fence(_) | Self::Until(_))
    }
}

pub(crate) fn outline(text: &[u8], stop: &Stop) -> Outline {
    let mut outline = Outline::default();
    let mut open: Vec<(usize, usize)> = Vec::new();
    let mut state = State::Blank;
    // The last two lines that were not blank.
    let mut filled = [0_u32; 2];
    let ends = memchr::memchr_iter(b'\n', text).chain([text.len()]);
    let mut start = 0;
    // The line that opened the latest code fence or HTML block.
    let mut block_start = 0;
    for (number, end) in (1..).zip(ends) {
        if (number as usize).is_multiple_of(CHECK_INTERVAL) && stop.check() {
            break;
        }
        if !state.is_in_block() {
            block_start = number;
        }
        let whole = text[start..end].trim_ascii_end();
        start = end + 1;
        let heading;
        (state, heading) = match whole {
            b"---" if number == 1 && has_front_matter(text) => (State::Until(b"---"), None),
            _ => read_line(state, whole),
        };
        if let Some(Heading { level, title, underlined }) = heading {
            let line = number - u32::from(underlined);
            while let Some((index, _)) = open.pop_if(|&mut (_, outer)| outer >= level) {
                outline.definitions[index].end = filled[usize::from(underlined)].into();
            }
            if !title.is_empty() {
                let found = Found {
                    kind: Kind::Section,
                    name: title,
                    owner: b"",
                    signature: &[&b"######"[..level], b" ", title].concat(),
                    start: line,
                    line,
                    end: line,
                    parent: open.last().map(|&(index, _)| index),
                    is_listed: true,
                    is_callback: false,
                };
                if let Some(index) = list::push(&mut outline, &found) {
                    open.push((index, level));
                }
            }
        }
        if !whole.is_empty() {
            filled = [number, filled[0]];
        }
    }
    for (index, _) in open {
        outline.definitions[index].end = filled[0].into();
    }
    if state.is_in_block() {
        let start = block_start.into();
        gap::push(&mut outline.gaps, Gap { cause: GapCause::Unclosed, start, end: None });
    }
    outline
}

struct Heading<'a> {
    level: usize,
    title: &'a [u8],
    underlined: bool,
}

fn has_front_matter(text: &[u8]) -> bool {
    memchr::memmem::find(text, b"\n---").is_some()
}

fn read_line<'a>(state: State<'a>, whole: &'a [u8]) -> (State<'a>, Option<Heading<'a>>) {
    let line = whole.trim_ascii_start();
    let indented = whole.len() - line.len() >= CODE_INDENT || whole.starts_with(b"\t");
    let first = line.first().copied().unwrap_or(b' ');
    let (run, after) = line.split_at(line.iter().take_while(|&&byte| byte == first).count());
    let state = match (state, first) {
        (State::Fence(mark), _) if after.is_empty() && run.starts_with(mark) => State::Blank,
        (State::Until(mark), _) if closes(whole, mark) => State::Blank,
        (State::Fence(_) | State::Until(_), _) => state,
        (_, b' ') => State::Blank,

        _ if let Some(mark) = fence(line) => State::Fence(mark),
        (State::Blank, _) if indented => State::Blank,
        _ if indented => State::Text,
        (_, b'#') if run.len() <= 6 && after.first().is_none_or(u8::is_ascii_whitespace) => {
            let heading = Heading { level: run.len(), title: title(after), underlined: false };
            return (State::Blank, Some(heading));
        }
        (State::Title(title), b'=' | b'-') if after.is_empty() => {
            let level = if first == b'=' { 1 } else { 2 };
            return (State::Blank, Some(Heading { level, title, underlined: true }));
        }
        (_, b'-' | b'*' | b'_') if after.is_empty() && run.len() >= 3 => State::Blank,
        (_, b'<') => html(line),
        (State::Blank, _) if !matches!(first, b'>' | b'|') && list_item(line).is_none() => {
            State::Title(line)
        }
        _ => State::Text,
    };
    (state, None)
}

/// The mark of the code fence that this line opens.
fn fence(line: &[u8]) -> Option<&[u8]> {
    let line = list_item(line).unwrap_or(line);
    let first = *line.first().filter(|it| matches!(it, b'`' | b'~'))?;
    let (mark, after) = line.split_at(line.iter().take_while(|&&byte| byte == first).count());
    (mark.len() >= 3 && !(first == b'`' && after.contains(&b'`'))).then_some(mark)
}

/// The text after a bullet or a number.
fn list_item(line: &[u8]) -> Option<&[u8]> {
    let digits = line.iter().take_while(|byte| byte.is_ascii_digit()).count();
    match (digits, &line[digits..]) {
        (0, [b'-' | b'*' | b'+']) => Some(b""),
        (0, [b'-' | b'*' | b'+', b' ', text @ ..]) | (1.., [b'.' | b')', b' ', text @ ..]) => {
            Some(text.trim_ascii_start())
        }
        _ => None,
    }
}

fn html(line: &[u8]) -> State<'static> {
    let raw: [(&[u8], &'static [u8]); 4] = [
        (b"<!--", b"-->"),
        (b"<pre", b"</pre>"),
        (b"<script", b"</script>"),
        (b"<style", b"</style>"),
    ];
    match raw.into_iter().find(|(open, _)| line.starts_with(open)) {
        Some((_, mark)) if closes(line, mark) => State::Blank,
        Some((_, mark)) => State::Until(mark),

        None => State::Text,
    }
}

fn closes(line: &[u8], mark: &[u8]) -> bool {
    if mark == b"---" { line == mark } else { memchr::memmem::find(line, mark).is_some() }
}

/// A heading's text, without the `#` that may close it.
fn title(text: &[u8]) -> &[u8] {
    let hashes = text.iter().rev().take_while(|&&byte| byte == b'#').count();
    let before = &text[..text.len() - hashes];
    if before.ends_with(b" ") { before.trim_ascii() } else { text.trim_ascii() }
}
