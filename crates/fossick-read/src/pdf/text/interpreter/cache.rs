//! The fonts and forms that are kept from page to page. A form is a reusable piece of drawing.

use std::rc::Rc;

use hayro::hayro_syntax::object::{Dict, ObjectIdentifier, Stream};
use hayro::hayro_syntax::page::Resources;
use hayro::kurbo::Affine;
use rustc_hash::FxHashMap;

use crate::Error;
use crate::pdf::budget::{Held, PdfBudget};
use crate::pdf::filters;
use crate::pdf::page_cost::{self, CALL_BYTES, MAX_KEPT_BYTES};
use crate::pdf::text::font::{Font, Fonts};

/// The cache is emptied between pages once it takes more than this.
const MAX_CACHED_BYTES: usize = 48 << 20;

pub(in crate::pdf::text) struct Cache<'a> {
    fonts: Fonts<'a>,
    forms: FxHashMap<ObjectIdentifier, Rc<Form<'a>>>,
    held_for_forms: Held<'a>,
    pub(super) budget: &'a PdfBudget<'a>,
}

pub(super) struct Form<'a> {
    pub(super) drawing: Vec<u8>,
    pub(super) resources: Option<Resources<'a>>,
    pub(super) matrix: Affine,
}

impl<'a> Cache<'a> {
    pub(in crate::pdf::text) fn new(budget: &'a PdfBudget<'a>) -> Self {
        let (fonts, held_for_forms) = (Fonts::new(budget), budget.hold_nothing());
        Self { fonts, forms: FxHashMap::default(), held_for_forms, budget }
    }

    pub(super) fn clear_if_large(&mut self) {
        if self.bytes() > MAX_CACHED_BYTES {
            *self = Self::new(self.budget);
        }
    }

    pub(super) fn font(&mut self, dict: &Dict<'a>) -> Result<Option<Rc<Font<'a>>>, Error> {
        self.check_before_loading()?;
        self.fonts.get(dict)
    }

    pub(super) fn form(&mut self, stream: &Stream<'a>) -> Result<Rc<Form<'a>>, Error> {
        if let Some(form) = self.forms.get(&stream.obj_id()) {
            return Ok(Rc::clone(form));
        }
        self.check_before_loading()?;
        let drawing = filters::decode(stream, self.budget)?.data.into_owned();
        self.held_for_forms.add(CALL_BYTES + drawing.len())?;
        let resources = stream.dict().get("Resources").map(Resources::new);
        let form = Rc::new(Form { drawing, resources, matrix: matrix_of(stream) });
        self.forms.insert(stream.obj_id(), Rc::clone(&form));
        Ok(form)
    }

    fn check_before_loading(&self) -> Result<(), Error> {
        if self.bytes() > MAX_CACHED_BYTES + MAX_KEPT_BYTES {
            return Err(page_cost::too_much_kept());
        }
        self.budget.check_stop()
    }

    fn bytes(&self) -> usize {
        self.fonts.held.bytes() + self.held_for_forms.bytes()
    }
}

pub(super) fn matrix_of(form: &Stream<'_>) -> Affine {
    form.dict().get("Matrix").map_or(Affine::IDENTITY, Affine::new)
}
