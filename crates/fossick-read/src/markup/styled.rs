//! Text whose style carries meaning. Without marks, 10⁶ would read as 106.

use super::link_suffix;

/// Word raises these by itself as they are typed.
const ORDINAL_ENDINGS: [&str; 4] = ["st", "nd", "rd", "th"];

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Script {
    #[default]
    Normal,
    Raised,
    Lowered,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Style {
    pub(crate) script: Script,
    pub(crate) is_struck: bool,
    pub(crate) is_hidden: bool,
}

/// A paragraph in the making. Editors split a word into runs at will, so neighbouring runs of one
/// style are joined before they are marked.
#[derive(Default)]
pub(crate) struct StyledText {
    text: String,
    /// Where each run starts in `text`.
    runs: Vec<(usize, Style)>,
}

impl StyledText {
    pub(crate) fn push(&mut self, text: &str, style: Style) {
        if text.is_empty() {
            return;
        }
        if style != self.runs.last().map_or_else(Style::default, |run| run.1) {
            self.runs.push((self.text.len(), style));
        }
        self.text += text;
    }

    pub(crate) fn push_plain(&mut self, text: &str) {
        self.push(text, Style::default());
    }

    /// The text so far, without marks.
    pub(crate) fn unmarked(&self) -> &str {
        &self.text
    }

    /// Ends a link whose text began at `start` of the unmarked text.
    pub(crate) fn end_link(&mut self, start: usize, address: &str) {
        let suffix = link_suffix(self.text.get(start..).unwrap_or_default(), address);
        let last = self.runs.last().map_or_else(Style::default, |run| run.1);
        self.push(&suffix, Style { script: Script::Normal, ..last });
    }

    pub(crate) fn finish(self) -> String {
        let Some(&(first_start, _)) = self.runs.first() else { return self.text };
        let mut marked = self.text[..first_start].to_owned();
        for (index, &(start, style)) in self.runs.iter().enumerate() {
            let end = self.runs.get(index + 1).map_or(self.text.len(), |next| next.0);
            let run = &self.text[start..end];
            let core = run.trim();
            if core.is_empty() {
                marked += run;
                continue;
            }
            let core_start = end - run.trim_start().len();
            let core_end = core_start + core.len();
            let before = self.text[..core_start].chars().next_back();
            let after = self.text[core_end..].chars().next();
            let mut core = with_script(core, style.script, before, after);
            if style.is_struck {
                core = format!("~~{core}~~");
            }
            if style.is_hidden {
                core = format!("[hidden: {core}]");
            }
            marked.extend([&self.text[start..core_start], &core, &self.text[core_end..end]]);
        }
        marked
    }
}

fn with_script(text: &str, script: Script, before: Option<char>, after: Option<char>) -> String {
    let is_number = text.bytes().all(|byte| byte.is_ascii_digit());
    // H2O and CO2 are clear as they are, and are searched for in that form.
    let is_formula = is_number
        && before.is_some_and(char::is_alphabetic)
        && !after.is_some_and(char::is_numeric);
    let mark = match script {
        _ if !text.contains(char::is_alphanumeric) => return text.to_owned(),
        Script::Raised if !ORDINAL_ENDINGS.contains(&text) => '^',
        Script::Lowered if !is_formula => '_',
        _ => return text.to_owned(),
    };
    let is_single = is_number || text.chars().count() == 1;
    if is_single && !after.is_some_and(char::is_alphanumeric) {
        format!("{mark}{text}")
    } else {
        format!("{mark}({text})")
    }
}
