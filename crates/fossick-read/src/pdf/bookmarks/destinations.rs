//! The page and the point that each bookmark leads to.

use std::collections::HashMap;

use hayro::hayro_interpret::TransformExt;
use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::object::{Array, Dict, MaybeRef, Name, Object, ObjectIdentifier};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::Point;

use super::tree::Item;
use crate::Error;
use crate::pdf::budget::PdfBudget;
use crate::pdf::name_tree;

/// Word makes a name of a whole heading. A longer one is not held.
const MAX_NAME_BYTES: usize = 512;

pub(super) enum Destination {
    Named(Vec<u8>),
    Explicit(View),
}

/// A page, and the corner of the part to show, in the page's own space.
#[derive(Clone, Copy)]
pub(super) struct View {
    page: PageId,
    left: Option<f64>,
    top: Option<f64>,
}

#[derive(Clone, Copy)]
enum PageId {
    Object(ObjectIdentifier),
    /// The standard has this only for other files, but viewers accept it.
    Index(usize),
}

#[derive(Clone, Copy)]
pub(super) struct Place {
    /// From 1.
    pub(super) page: usize,
    /// On the page as it is shown. `None` stands for the whole page.
    pub(super) point: Option<Point>,
}

impl Destination {
    pub(super) fn new(object: Object<'_>) -> Option<Self> {
        let name: &[u8] = match &object {
            Object::Name(name) => name,
            Object::String(name) => name,
            _ => return View::new(object).map(Self::Explicit),
        };
        (name.len() <= MAX_NAME_BYTES).then(|| Self::Named(name.to_vec()))
    }
}

impl View {
    fn new(object: Object<'_>) -> Option<Self> {
        let array = match object {
            Object::Array(array) => array,
            Object::Dict(dict) => dict.get::<Array<'_>>("D")?,
            _ => return None,
        };
        let page = match array.raw_iter().next()? {
            MaybeRef::Ref(page) => PageId::Object(page.into()),
            MaybeRef::NotRef(_) => PageId::Index(array.iter().next()?),
        };
        let number = |index| match array.raw_iter().nth(index)? {
            MaybeRef::NotRef(Object::Number(number)) => Some(number.as_f64()),
            _ => None,
        };
        let (left, top) = match array.filter_iter::<Name<'_>>().next().as_deref() {
            Some(b"XYZ") => (number(2), number(3)),
            Some(b"FitH" | b"FitBH") => (None, number(2)),
            Some(b"FitR") => (number(2), number(5)),
            _ => (None, None),
        };
        Some(Self { page, left, top })
    }

    fn point_on(&self, page: &Page<'_>) -> Option<Point> {
        let point = Point::new(self.left.unwrap_or(0.0), self.top?);
        let point = page.initial_transform(true).to_kurbo() * point;
        // Some producers give an edge of the page when they mean the whole of it.
        let height = f64::from(page.render_dimensions().1);
        (1.0..height - 1.0).contains(&point.y).then_some(point)
    }
}

/// The place of each item, if it leads to one in this file.
pub(super) fn resolve(
    pdf: &Pdf,
    catalog: &Dict<'_>,
    items: &[Item],
    budget: &PdfBudget<'_>,
) -> Result<Vec<Option<Place>>, Error> {
    let named = named_views(catalog, items, budget)?;
    let pages = pdf.pages();
    let ids = pages.iter().enumerate().filter_map(|(index, it)| Some((it.raw().obj_id()?, index)));
    let indices: HashMap<_, _> = ids.collect();
    let place = |item: &Item| {
        let view = match item.destination.as_ref()? {
            Destination::Named(name) => named[name.as_slice()]?,
            Destination::Explicit(view) => *view,
        };
        let index = match view.page {
            PageId::Object(id) => *indices.get(&id)?,
            PageId::Index(index) => index,
        };
        Some(Place { page: index + 1, point: view.point_on(pages.get(index)?) })
    };
    Ok(items.iter().map(place).collect())
}

/// What each name that the items have stands for. The whole tree is walked, since producers do not
/// all sort it alike.
fn named_views<'i>(
    catalog: &Dict<'_>,
    items: &'i [Item],
    budget: &PdfBudget<'_>,
) -> Result<HashMap<&'i [u8], Option<View>>, Error> {
    // PDF 1.1 has a dictionary in place of the tree.
    let dictionary = catalog.get::<Dict<'_>>("Dests").unwrap_or_default();
    let mut views = HashMap::new();
    for item in items {
        budget.check_stop()?;
        if let Some(Destination::Named(name)) = &item.destination {
            views.insert(name.as_slice(), dictionary.get(name).and_then(View::new));
        }
    }
    if views.values().all(Option::is_some) {
        return Ok(views);
    }
    let _held = budget.hold(name_tree::MAX_WALK_BYTES)?;
    for node in name_tree::nodes(catalog, "Dests") {
        budget.check_stop()?;
        for (name, value) in node.iter::<(Object<'_>, Object<'_>)>() {
            budget.check_stop()?;
            if let Object::String(name) = name
                && let Some(view @ None) = views.get_mut(&*name)
            {
                *view = View::new(value);
            }
        }
    }
    Ok(views)
}
