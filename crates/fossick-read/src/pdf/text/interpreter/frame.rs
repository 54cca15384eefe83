//! The state of one stream of drawing (a page or a form), and the operators that only change it.

use std::rc::Rc;

use hayro::hayro_syntax::content::Instruction;
use hayro::hayro_syntax::page::Resources;
use hayro::kurbo::Affine;
use rustc_hash::FxHashMap;

use super::operands::numbers;
use crate::pdf::text::canvas::Pen;
use crate::pdf::text::font::Font;

/// The part of the graphics state that places text.
#[derive(Clone)]
pub(super) struct State<'a> {
    pub(super) transform: Affine,
    pub(super) font: Option<Rc<Font<'a>>>,
    pub(super) pen: Pen,
    /// The distance from one line to the next.
    pub(super) leading: f64,
}

pub(super) struct Frame<'r, 'a> {
    pub(super) resources: &'r Resources<'a>,
    pub(super) state: State<'a>,
    pub(super) saved: Vec<State<'a>>,
    /// The fonts that have been used, by their names in `resources`.
    pub(super) fonts: FxHashMap<Vec<u8>, Option<Rc<Font<'a>>>>,
    /// The start of the current line.
    line_matrix: Affine,
    /// The place of the next glyph.
    pub(super) text_matrix: Affine,
    /// The marked-content sequences that are open, outermost first.
    pub(super) marked: Vec<Marked>,
}

/// An open marked-content sequence.
pub(super) struct Marked {
    pub(super) is_hidden: bool,
    /// It, or a sequence around it, has an `ActualText`. Only the outermost counts.
    pub(super) is_replaced: bool,
    /// The text that replaces its glyphs, and the index of the first of them.
    pub(super) actual_text: Option<(String, usize)>,
}

impl<'r, 'a> Frame<'r, 'a> {
    pub(super) fn new(resources: &'r Resources<'a>, state: State<'a>) -> Self {
        Self {
            resources,
            state,
            saved: Vec::new(),
            fonts: FxHashMap::default(),
            line_matrix: Affine::IDENTITY,
            text_matrix: Affine::IDENTITY,
            marked: Vec::new(),
        }
    }

    /// Runs an instruction that only changes the state, and ignores any other.
    pub(super) fn update_state(&mut self, it: &Instruction<'_, '_>) {
        let state = &mut self.state;
        let number = || numbers(it).map(|[number]| number);
        match &**it.operator {
            b"q" => self.saved.push(state.clone()),
            b"Q" => {
                if let Some(saved) = self.saved.pop() {
                    *state = saved;
                }
            }
            b"cm" => state.transform *= numbers(it).map_or(Affine::IDENTITY, Affine::new),
            b"Tc" => state.pen.character_spacing = number().unwrap_or(0.0),
            b"Tw" => state.pen.word_spacing = number().unwrap_or(0.0),
            b"Tz" => state.pen.stretch = number().unwrap_or(100.0) / 100.0,
            b"Ts" => state.pen.rise = number().unwrap_or(0.0),
            b"Tr" => state.pen.is_invisible = number() == Some(3.0),
            b"TL" => state.leading = number().unwrap_or(0.0),
            b"BT" => self.start_line(Affine::IDENTITY),
            b"Tm" => self.start_line(numbers(it).map_or(self.line_matrix, Affine::new)),
            b"T*" => self.next_line(),
            operator @ (b"Td" | b"TD") => {
                if let Some([x, y]) = numbers(it) {
                    if operator == b"TD" {
                        state.leading = -y;
                    }
                    self.start_line(self.line_matrix * Affine::translate((x, y)));
                }
            }
            _ => {}
        }
    }

    pub(super) fn next_line(&mut self) {
        self.start_line(self.line_matrix * Affine::translate((0.0, -self.state.leading)));
    }

    pub(super) fn is_hidden(&self) -> bool {
        self.marked.last().is_some_and(|marked| marked.is_hidden)
    }

    fn start_line(&mut self, matrix: Affine) {
        self.line_matrix = matrix;
        self.text_matrix = matrix;
    }
}
