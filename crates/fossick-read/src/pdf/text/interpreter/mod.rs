//! Running a page's drawing for its text alone.
//!
//! hayro's interpreter also loads colour profiles, patterns and images, and looks each glyph up
//! anew. Text needs only the operators that place it.

mod cache;
mod frame;
mod operands;

use hayro::hayro_interpret::TransformExt;
use hayro::hayro_syntax::content::{Instruction, UntypedIter};
use hayro::hayro_syntax::object::{self, Array, Dict, Name, Object, ObjectIdentifier, Stream};
use hayro::hayro_syntax::page::{Page, Resources};
use hayro::kurbo::{Affine, Rect};

use super::canvas::{Canvas, Pen};
use super::characters::MAX_CHARACTERS;
use super::layers::Layers;
use crate::Error;
use crate::pdf::drawing::MAX_SAVED_STATES;
use crate::pdf::page_cost::{CALL_BYTES, MAX_FORM_DEPTH, MAX_RUN_BYTES};
use crate::pdf::{filters, page_cost, strings, too_large};
pub(super) use cache::Cache;
use cache::matrix_of;
use frame::{Frame, Marked, State};
use operands::{last_name, numbers};

/// How many instructions run between two checks of `should_stop`.
const STEP_INSTRUCTIONS: usize = 256;

pub(super) struct Interpreter<'r, 'a> {
    pub(super) canvas: Canvas<'a>,
    /// Something was not drawn because its layer is off.
    pub(super) met_hidden_layer: bool,
    page: &'a Page<'a>,
    cache: &'r mut Cache<'a>,
    layers: &'r Layers,
    /// The forms that are being drawn, outermost first.
    open_forms: Vec<ObjectIdentifier>,
    /// How many saved states and open marked-content sequences the enclosing streams have.
    outer_states: usize,
    /// How much drawing has been run for this page, counting a form each time it is drawn.
    run_bytes: usize,
}

impl<'r, 'a> Interpreter<'r, 'a> {
    pub(super) fn new(page: &'a Page<'a>, cache: &'r mut Cache<'a>, layers: &'r Layers) -> Self {
        cache.clear_if_large();
        let (width, height) = page.render_dimensions();
        let area = Rect::new(0.0, 0.0, width.into(), height.into());
        Self {
            canvas: Canvas::new(area, cache.budget),
            met_hidden_layer: false,
            page,
            cache,
            layers,
            open_forms: Vec::new(),
            outer_states: 0,
            run_bytes: 0,
        }
    }

    pub(super) fn draw_page(&mut self) -> Result<(), Error> {
        let (drawing, _held) = filters::page_content(self.page, self.cache.budget)?;
        self.run(&drawing, self.page.resources(), self.initial_state())
    }

    /// Draws an annotation's appearance so that it fills `rect`, which is in the page's own space.
    pub(super) fn draw_appearance(&mut self, form: &Stream<'a>, rect: Rect) -> Result<(), Error> {
        let Some([x0, y0, x1, y1]) = form.dict().get::<[f64; 4]>("BBox") else { return Ok(()) };
        let bounds = matrix_of(form).transform_rect_bbox(Rect::new(x0, y0, x1, y1));
        let mut state = self.initial_state();
        state.transform *= Affine::translate(rect.origin().to_vec2())
            * Affine::scale_non_uniform(
                rect.width() / bounds.width(),
                rect.height() / bounds.height(),
            )
            * Affine::translate(-bounds.origin().to_vec2());
        self.draw_form(form, self.page.resources(), state)
    }

    fn initial_state(&self) -> State<'a> {
        let transform = self.page.initial_transform(true).to_kurbo();
        State { transform, font: None, pen: Pen::default(), leading: 0.0 }
    }

    fn run(
        &mut self,
        drawing: &[u8],
        resources: &Resources<'a>,
        state: State<'a>,
    ) -> Result<(), Error> {
        self.run_bytes += CALL_BYTES + drawing.len();
        if self.run_bytes > MAX_RUN_BYTES {
            return Err(page_cost::too_much_drawing());
        }
        let mut frame = Frame::new(resources, state);
        let (mut instructions, mut count) = (UntypedIter::new(drawing), 0_usize);
        while let Some(instruction) = instructions.next() {
            if count.is_multiple_of(STEP_INSTRUCTIONS) {
                self.cache.budget.check_stop()?;
            }
            count += 1;
            self.step(&instruction, &mut frame)?;
        }
        Ok(())
    }

    /// An instruction whose operands are of the wrong kind does nothing, as in a viewer.
    fn step(&mut self, it: &Instruction<'_, '_>, frame: &mut Frame<'_, 'a>) -> Result<(), Error> {
        let states = self.outer_states + frame.saved.len() + frame.marked.len();
        match &**it.operator {
            b"q" | b"BMC" | b"BDC" if states == MAX_SAVED_STATES => {
                return Err(too_large(format_args!("has over {MAX_SAVED_STATES} saved states")));
            }
            b"gs" => self.set_font_from_parameters(it, frame)?,
            b"Tf" => self.set_font(it, frame)?,
            b"Tj" | b"TJ" => self.show(it, frame)?,
            operator @ (b"'" | b"\"") => {
                if let (b"\"", Some([words, characters])) = (operator, numbers(it)) {
                    frame.state.pen.word_spacing = words;
                    frame.state.pen.character_spacing = characters;
                }
                frame.next_line();
                self.show(it, frame)?;
            }
            b"BMC" | b"BDC" => self.begin_marked_content(it, frame),
            b"EMC" => {
                if let Some(Marked { actual_text: Some((text, start)), .. }) = frame.marked.pop() {
                    self.canvas.replace_from(start, &text)?;
                }
            }
            b"Do" | b"BI" | b"c" | b"v" | b"y" | b"l" if frame.is_hidden() => {
                self.met_hidden_layer = true;
            }
            b"Do" => {
                let outer_states = std::mem::replace(&mut self.outer_states, states);
                self.draw_object(it, frame)?;
                self.outer_states = outer_states;
            }
            b"BI" => self.canvas.add_picture(frame.state.transform),
            b"c" | b"v" | b"y" => self.canvas.curves += 1,
            b"m" | b"l" => {
                if let Some(point) = numbers(it) {
                    self.canvas.add_path_point(point, &**it.operator == b"l");
                }
            }
            _ => frame.update_state(it),
        }
        Ok(())
    }

    fn set_font(
        &mut self,
        it: &Instruction<'_, '_>,
        frame: &mut Frame<'_, 'a>,
    ) -> Result<(), Error> {
        let (Some(name), Some([size])) = (last_name(it), numbers(it)) else { return Ok(()) };
        frame.state.pen.size = size;
        if let Some(font) = frame.fonts.get(&**name) {
            frame.state.font.clone_from(font);
            return Ok(());
        }
        let dict = frame.resources.get_font(name);
        frame.state.font = self.cache.font(&dict.clone().unwrap_or_default())?;
        if dict.is_some() {
            frame.fonts.insert(name.to_vec(), frame.state.font.clone());
        }
        Ok(())
    }

    fn set_font_from_parameters(
        &mut self,
        it: &Instruction<'_, '_>,
        frame: &mut Frame<'_, 'a>,
    ) -> Result<(), Error> {
        let parameters = last_name(it).and_then(|name| frame.resources.get_ext_g_state(name));
        let Some(entry) = parameters.and_then(|it| it.get::<Array<'a>>("Font")) else {
            return Ok(());
        };
        let mut items = entry.flex_iter();
        if let (Some(font), Some(size)) = (items.next::<Dict<'a>>(), items.next::<f64>()) {
            frame.state.font = self.cache.font(&font)?;
            frame.state.pen.size = size;
        }
        Ok(())
    }

    fn show(&mut self, it: &Instruction<'_, '_>, frame: &mut Frame<'_, 'a>) -> Result<(), Error> {
        if frame.state.font.is_none() {
            frame.state.font = self.cache.font(&Dict::empty())?;
        }
        let (Some(font), Some(operand)) = (&frame.state.font, it.operands().last()) else {
            return Ok(());
        };
        let is_hidden = frame.is_hidden();
        self.met_hidden_layer |= is_hidden;
        let matrix = frame.state.transform * frame.text_matrix;
        let mut line = self.canvas.start_text(font, &frame.state.pen, matrix, is_hidden);
        match operand {
            Object::String(string) => line.show(string)?,
            Object::Array(items) => {
                for item in items.iter::<Object<'_>>() {
                    match item {
                        Object::String(string) => line.show(&string)?,
                        Object::Number(thousandths) => line.move_back(thousandths.as_f64()),
                        _ => {}
                    }
                }
            }
            _ => {}
        }
        frame.text_matrix *= Affine::translate(line.moved());
        Ok(())
    }

    fn begin_marked_content(&mut self, it: &Instruction<'_, '_>, frame: &mut Frame<'_, 'a>) {
        let mut marked = Marked {
            is_hidden: frame.is_hidden(),
            is_replaced: frame.marked.last().is_some_and(|outer| outer.is_replaced),
            actual_text: None,
        };
        let actual_text = match it.operands().nth(1) {
            Some(Object::Name(name)) => {
                let listed = &frame.resources.properties;
                marked.is_hidden |= self.layers.hides(listed, name);
                listed.get::<Dict<'_>>(name).and_then(|it| actual_text(&it))
            }
            Some(Object::Dict(properties)) => actual_text(properties),
            _ => None,
        };
        if let Some(text) = actual_text
            && !marked.is_replaced
        {
            marked.is_replaced = true;
            marked.actual_text = Some((text, self.canvas.glyphs.len()));
        }
        frame.marked.push(marked);
    }

    fn draw_object(
        &mut self,
        it: &Instruction<'_, '_>,
        frame: &Frame<'_, 'a>,
    ) -> Result<(), Error> {
        let Some(object) = last_name(it).and_then(|name| frame.resources.get_x_object(name)) else {
            return Ok(());
        };
        if self.layers.hides(object.dict(), b"OC") {
            self.met_hidden_layer = true;
            return Ok(());
        }
        match object.dict().get::<Name<'_>>("Subtype").as_deref() {
            Some(b"Form") => self.draw_form(&object, frame.resources, frame.state.clone())?,
            Some(b"Image") | None => self.canvas.add_picture(frame.state.transform),
            Some(_) => {}
        }
        Ok(())
    }

    fn draw_form(
        &mut self,
        stream: &Stream<'a>,
        outer_resources: &Resources<'a>,
        mut state: State<'a>,
    ) -> Result<(), Error> {
        let id = stream.obj_id();
        if self.open_forms.len() == MAX_FORM_DEPTH || self.open_forms.contains(&id) {
            return Ok(());
        }
        let form = self.cache.form(stream)?;
        state.transform *= form.matrix;
        self.open_forms.push(id);
        self.run(&form.drawing, form.resources.as_ref().unwrap_or(outer_resources), state)?;
        self.open_forms.pop();
        Ok(())
    }
}

/// The text that replaces a sequence's glyphs. A very long one is ignored.
fn actual_text(properties: &Dict<'_>) -> Option<String> {
    let text = properties.get::<object::String<'_>>("ActualText")?;
    if text.len() <= MAX_CHARACTERS { Some(strings::decode(&text)) } else { None }
}
