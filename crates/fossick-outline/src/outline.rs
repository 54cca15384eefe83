//! A file's definitions, and the ways to look one up.

use crate::lex::Lexer;
use crate::lines::Wanted;
use crate::{Definition, Language, find, markdown};

/// The definitions of one text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outline {
    definitions: Vec<Definition>,
}

impl Outline {
    /// A longer text has no definitions. Its tokens take about four times its size, and at worst
    /// twenty times, and the largest files that people write are under 10 MB.
    pub const MAX_BYTES: usize = 16 << 20;

    /// Later definitions are left out, so that an outline stays under about 100 MB.
    pub const MAX_DEFINITIONS: usize = 100_000;

    /// Finds the definitions in `text`, which is UTF-8. It may be invalid, and may have a byte
    /// order mark or CRLF line ends.
    pub fn new(language: Language, text: &[u8]) -> Self {
        Self::of(language, text, &Wanted::All)
    }

    /// Gives those definitions of [`Outline::new`] that hold any of `lines`, usually in much less
    /// time. `text` is still the whole file. `parent` is an index among the definitions that are
    /// given, and in code only they count toward [`Outline::MAX_DEFINITIONS`].
    pub fn around(language: Language, text: &[u8], lines: impl IntoIterator<Item = u64>) -> Self {
        Self::of(language, text, &Wanted::lines(lines))
    }

    fn of(language: Language, text: &[u8], wanted: &Wanted) -> Self {
        if text.len() > Self::MAX_BYTES {
            return Self::default();
        }
        let text = without_bom(text);
        let definitions = match Lexer::new(text, language) {
            Some(lexer) => find::definitions(lexer, wanted),
            None => wanted.select(markdown::sections(text)),
        };
        Self { definitions }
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

    /// The definitions with this name, in order. It is bare, or is any ending of the qualified
    /// name, with `.`, `::`, `#` or ` > ` between the parts. Go's `(*Conn).serve` works too. Case
    /// matters.
    pub fn find(&self, name: &str) -> Vec<&Definition> {
        let wanted = dotted(name.trim());
        let fits = |definition: &&Definition| {
            // A dot in a title does not start a part.
            let holds_name =
                wanted.ends_with(&dotted(&definition.name)) || !definition.kind.has_title();
            definition.name == name
                || (holds_name && dotted(&definition.qualified).ends_with(&wanted))
        };
        self.definitions.iter().filter(fits).collect()
    }
}

/// A name with a dot before each of its parts.
fn dotted(name: &str) -> String {
    let name = match name.strip_prefix('(').and_then(|rest| rest.split_once(").")) {
        Some((receiver, method)) => format!(".{}.{method}", receiver.trim_start_matches('*')),
        None => format!(".{name}"),
    };
    name.replace("::", ".").replace(" > ", ".").replace('#', ".").replace("..", ".")
}

pub(crate) fn without_bom(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)
}
