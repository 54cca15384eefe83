//! The fields of a form: what each holds, and whether its stored appearance shows that.

use std::collections::HashMap;

use hayro::hayro_syntax::object::{Array, Dict, Name, Object};

use super::annotations::Annotation;
use crate::Error;
use crate::pdf::budget::PdfBudget;
use crate::pdf::{filters, strings};

/// A field inherits from its parents, which could form a ring.
const MAX_PARENTS: usize = 32;

const MULTILINE: u32 = 1 << 12;
const PASSWORD: u32 = 1 << 13;
const RADIO: u32 = 1 << 15;
const PUSH_BUTTON: u32 = 1 << 16;
const DROP_DOWN: u32 = 1 << 17;
const COMB: u32 = 1 << 24;

pub(crate) enum Value {
    Text(String),
    /// A check box or a radio button.
    Choice {
        is_on: bool,
        is_radio: bool,
    },
}

impl Value {
    pub(super) fn as_text(&self) -> &str {
        match self {
            Self::Text(text) => text,
            Self::Choice { is_on: true, is_radio: false } => "[x]",
            Self::Choice { is_on: false, is_radio: false } => "[ ]",
            Self::Choice { is_on: true, is_radio: true } => "(x)",
            Self::Choice { is_on: false, is_radio: true } => "( )",
        }
    }
}

pub(super) struct Field<'a> {
    /// The widget, then its parents.
    chain: Vec<Dict<'a>>,
    kind: Option<Name<'a>>,
    flags: u32,
    /// The form asks viewers to draw every field anew from its value.
    is_redrawn: bool,
}

impl<'a> Field<'a> {
    pub(super) fn new(widget: &Annotation<'a>, is_redrawn: bool) -> Self {
        let parents = std::iter::successors(Some(widget.dict.clone()), |it| it.get("Parent"));
        let chain: Vec<Dict<'a>> = parents.take(MAX_PARENTS).collect();
        let kind = chain.iter().find_map(|dict| dict.get("FT"));
        let flags = chain.iter().find_map(|dict| dict.get("Ff")).unwrap_or(0);
        Self { chain, kind, flags, is_redrawn }
    }

    fn inherited(&self, key: &str) -> Option<Object<'a>> {
        self.chain.iter().find_map(|dict| dict.get(key))
    }

    pub(super) fn name(&self) -> String {
        let name = self.chain.iter().find_map(|dict| strings::text(dict, "T"));
        strings::on_one_line(&name.unwrap_or_default())
    }

    pub(super) fn is_signature(&self) -> bool {
        self.kind.as_deref() == Some(b"Sig")
    }

    pub(super) fn is_multiline(&self) -> bool {
        self.flags & MULTILINE != 0
    }

    /// Its appearance reads badly as text: one character to a box, or every option of a list.
    pub(super) fn is_clearer_as_value(&self) -> bool {
        match self.kind.as_deref() {
            Some(b"Tx") => self.flags & COMB != 0,
            Some(b"Ch") => self.flags & DROP_DOWN == 0,
            _ => false,
        }
    }

    pub(super) fn value(&self, budget: &PdfBudget<'_>) -> Result<Value, Error> {
        let text = match (self.kind.as_deref(), self.inherited("V")) {
            (Some(b"Btn"), _) if self.flags & PUSH_BUTTON != 0 => {
                let look = self.chain[0].get::<Dict<'_>>("MK").unwrap_or_default();
                strings::text(&look, "CA").unwrap_or_default()
            }
            (Some(b"Btn"), _) => {
                return Ok(Value::Choice {
                    is_on: self.is_on(),
                    is_radio: self.flags & RADIO != 0,
                });
            }
            (Some(b"Sig"), Some(Object::Dict(signature))) => {
                match strings::text(&signature, "Name") {
                    Some(name) => format!("[signed by {name}]"),
                    None => "[signed]".into(),
                }
            }
            (Some(b"Ch"), Some(Object::Array(chosen))) => self.labels(chosen.iter())?,
            (Some(b"Ch"), Some(chosen)) => self.labels([chosen].into_iter())?,
            (_, Some(Object::Stream(text))) => {
                strings::decode(&filters::decode(&text, budget)?.data)
            }
            (_, Some(value)) => text_of(value).unwrap_or_default(),
            (_, None) => String::new(),
        };
        strings::check_length(text.len())?;
        if self.flags & PASSWORD != 0 {
            return Ok(Value::Text("*".repeat(text.chars().count())));
        }
        Ok(Value::Text(text.trim().to_owned()))
    }

    /// What a list shows for the chosen values. An option may be a value and its label.
    fn labels(&self, chosen: impl Iterator<Item = Object<'a>>) -> Result<String, Error> {
        let options = self.inherited("Opt").and_then(Object::into_array).unwrap_or_default();
        let (mut labels, mut bytes) = (HashMap::new(), 0);
        for option in options.filter_iter::<Array<'_>>() {
            let mut texts = option.iter().filter_map(text_of);
            if let (Some(value), Some(label)) = (texts.next(), texts.next()) {
                bytes += value.len() + label.len();
                strings::check_length(bytes)?;
                labels.insert(value, label);
            }
        }
        let mut shown = String::new();
        for value in chosen.filter_map(text_of) {
            if !shown.is_empty() {
                shown += ", ";
            }
            shown += labels.get(&value).unwrap_or(&value);
            strings::check_length(shown.len())?;
        }
        Ok(shown)
    }

    /// Whether the state that its appearance is in is not `Off`. `None` if it names none.
    pub(super) fn is_drawn_on(&self) -> Option<bool> {
        let state = self.chain[0].get::<Name<'_>>("AS")?;
        let states = self.states();
        Some(&*state != b"Off" && states.is_none_or(|states| states.contains_key(&state)))
    }

    fn states(&self) -> Option<Dict<'a>> {
        self.chain[0].get::<Dict<'a>>("AP")?.get("N")
    }

    fn is_on(&self) -> bool {
        let value = self.inherited("V").and_then(text_of);
        let by_value = match (value.as_deref(), self.states()) {
            (None, _) => None,
            (Some("Off" | ""), _) => Some(false),
            (Some(value), Some(states)) if states.contains_key(value) => Some(true),
            (Some(_), None) if self.flags & RADIO == 0 => Some(true),
            // The value is another button's, or this one has no name to compare it with.
            (Some(_), _) => None,
        };
        let by_state = self.is_drawn_on();
        let is_on = if self.is_redrawn { by_value.or(by_state) } else { by_state.or(by_value) };
        is_on.unwrap_or(false)
    }

    /// Whether a viewer shows `value` in place of the text that the appearance draws.
    pub(super) fn replaces(&self, drawn: &str, value: &str) -> bool {
        let letters = |text: &str| {
            let mut letters: Vec<char> = text.chars().filter(|it| !it.is_whitespace()).collect();
            // Right-to-left text is drawn in another order.
            if text.contains(super::lines::is_right_to_left) {
                letters.sort_unstable();
            }
            letters
        };
        let is_redrawn =
            self.is_redrawn && (self.kind.as_deref() == Some(b"Tx") || self.flags & DROP_DOWN != 0);
        is_redrawn && letters(drawn) != letters(value)
    }
}

pub(super) fn is_password(field: &Dict<'_>) -> bool {
    field.get::<u32>("Ff").unwrap_or(0) & PASSWORD != 0
}

fn text_of(object: Object<'_>) -> Option<String> {
    match object {
        Object::String(text) => Some(strings::decode(&text)),
        Object::Name(name) => Some(name.as_str().to_owned()),
        Object::Number(number) => Some(number.as_f64().to_string()),
        _ => None,
    }
}
