//! A file's definitions, and the ways to look one up.

use crate::lex::{Lexer, MAX_TOKENS};
use crate::lines::Wanted;
use crate::stop::Stop;
use crate::{Definition, Gap, GapCause, Language, component, find, markdown, symbol, yaml};

/// A token, and its place on the stack of open brackets.
const BYTES_PER_TOKEN: usize = 36;
/// A definition with the longest qualified name, and a signature that it shares with others. Its
/// other texts are copies of the file's own.
const BYTES_PER_DEFINITION: usize = 800;
/// The shortest text of a definition, such as `a,` in a list of variables.
const MIN_DEFINITION_BYTES: usize = 2;

/// The definitions of one text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outline {
    pub(crate) definitions: Vec<Definition>,
    pub(crate) gaps: Vec<Gap>,
}

impl Outline {
    /// A longer text has no definitions. The largest files that people write are under 10 MB.
    pub const MAX_BYTES: usize = 16 << 20;

    /// Any text of up to this size is scanned in some milliseconds, and some tens of MB at worst.
    pub const QUICK_BYTES: usize = 128 << 10;

    /// Later definitions are left out, so that an outline stays under about 100 MB.
    pub const MAX_DEFINITIONS: usize = 100_000;

    /// Finds the definitions in `text`, which is UTF-8. It may be invalid, and may have a byte
    /// order mark or CRLF line ends.
    pub fn new(language: Language, text: &[u8]) -> Self {
        Self::of(language, text, &Wanted::All, &Stop::new(&|| false))
    }

    /// Gives those definitions of [`Outline::new`] that hold any of `lines`, usually in much less
    /// time. `text` is still the whole file. `parent` is an index among the definitions that are
    /// given, and except in Markdown and YAML only they count toward [`Outline::MAX_DEFINITIONS`].
    pub fn around(language: Language, text: &[u8], lines: impl IntoIterator<Item = u64>) -> Self {
        Self::of(language, text, &Wanted::lines(lines), &Stop::new(&|| false))
    }

    /// [`Outline::around`], or with no `lines` [`Outline::new`], for a caller that has a deadline.
    /// The scan asks `should_stop` every few milliseconds, and gives `None` once that says so.
    pub fn stoppable(
        language: Language,
        text: &[u8],
        lines: Option<Vec<u64>>,
        should_stop: &dyn Fn() -> bool,
    ) -> Option<Self> {
        let stop = Stop::new(should_stop);
        let outline = Self::of(language, text, &lines.map_or(Wanted::All, Wanted::lines), &stop);
        if stop.has_stopped() { None } else { Some(outline) }
    }

    /// The most memory that a scan takes, its outline included, for a text of `text_bytes`. Real code
    /// takes a small part of it.
    pub fn max_memory(text_bytes: usize) -> usize {
        let definitions = (text_bytes / MIN_DEFINITION_BYTES).min(Self::MAX_DEFINITIONS);
        // The names, the signatures, and the scripts of a component.
        let copied_text = 3 * text_bytes;
        text_bytes.min(MAX_TOKENS) * BYTES_PER_TOKEN
            + definitions * BYTES_PER_DEFINITION
            + copied_text
    }

    fn of(language: Language, text: &[u8], wanted: &Wanted, stop: &Stop) -> Self {
        if text.len() > Self::MAX_BYTES {
            let gaps = vec![Gap { cause: GapCause::TooComplex, start: 1, end: None }];
            return Self { definitions: Vec::new(), gaps };
        }
        let text = without_bom(text);
        if let Some(lexer) = Lexer::new(text, language, stop) {
            return find::outline(lexer, wanted);
        }
        let Self { definitions, gaps } = match language {
            Language::Markdown => markdown::outline(text, stop),
            Language::Yaml => yaml::outline(text, stop),
            _ => {
                let (language, scripts) = component::scripts(text);
                return Self::of(language, &scripts, wanted, stop);
            }
        };
        Self { definitions: wanted.select(definitions), gaps }
    }

    /// Where definitions may be missing, in order. [`Outline::around`] knows only of the gaps in the
    /// parts that it scanned.
    pub fn gaps(&self) -> &[Gap] {
        &self.gaps
    }

    /// All the definitions, in the order in which they start. Each comes after its parent.
    pub fn definitions(&self) -> &[Definition] {
        &self.definitions
    }

    /// The innermost definition that holds `line`, from its `start` to its `end`. A line that several
    /// share side by side, as in minified code, belongs to what holds them all.
    pub fn innermost(&self, line: u64) -> Option<&Definition> {
        let all = &self.definitions;
        let earlier = all.partition_point(|definition| definition.start < line);
        let started = all.partition_point(|definition| definition.start <= line);
        // The innermost at the start of the line, and then at its end.
        let mut first = self.holder(earlier, line);
        for (index, definition) in all.iter().enumerate().take(started).skip(earlier) {
            if definition.parent != first {
                break;
            }
            first = Some(index);
        }
        let (mut first, mut last) = (first?, self.holder(started, line)?);
        // A parent comes before its children, so the later of the two cannot hold the other.
        while first != last {
            let later = if first > last { &mut first } else { &mut last };
            *later = all[*later].parent?;
        }
        Some(&all[first])
    }

    /// The index of the last that holds `line`, of the first `count` definitions, which all start by it.
    fn holder(&self, count: usize, line: u64) -> Option<usize> {
        let mut index = count.checked_sub(1)?;
        while self.definitions[index].end < line {
            index = self.definitions[index].parent?;
        }
        Some(index)
    }

    /// The definitions that `symbol` names, in order. Case matters.
    ///
    /// - A name is bare, or is any ending of the qualified name, with `.`, `::`, `:`, `#` or ` > `
    ///   between the parts. Go's `(*Conn).serve` works too.
    /// - `moor(String, int)` chooses among overloads, by the types or the names of the parameters.
    ///   If none fits, it gives the closest with as many parameters, or else all.
    /// - `POST /boats` and `router.post("/boats")` choose among the callbacks named `/boats`.
    pub fn find(&self, symbol: &str) -> Vec<&Definition> {
        symbol::find(&self.definitions, symbol)
    }
}

pub(crate) fn without_bom(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)
}
