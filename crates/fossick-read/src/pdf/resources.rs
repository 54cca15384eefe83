//! Walking through the objects that a page can lead hayro to, to find their streams.

use std::collections::HashSet;

use hayro::hayro_syntax::object::{Array, Dict, MaybeRef, Name, Object, ObjectIdentifier, Stream};
use hayro::hayro_syntax::page::Page;

use super::budget::PdfBudget;
use super::drawing::Calls;
use crate::Error;

/// What an object is used as. That decides how it is decoded, whatever it calls itself.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    /// An image or a form.
    Drawn,
    /// A dictionary whose keys are the document's own names.
    List,
    /// A font, a profile, a function or anything else that is decoded whole and kept.
    Data,
}

pub(super) struct Walk<'p, 'a> {
    page: &'p Page<'a>,
    pending: Vec<(MaybeRef<Object<'a>>, Role)>,
    /// Pages often share one list of all the document's images, so an entry counts only once
    /// something draws its name.
    offered: Vec<(Name<'a>, MaybeRef<Object<'a>>)>,
    drawn: HashSet<Vec<u8>>,
    seen: HashSet<(ObjectIdentifier, Role)>,
    offered_lists: HashSet<ObjectIdentifier>,
}

impl<'p, 'a> Walk<'p, 'a> {
    pub(super) fn new(page: &'p Page<'a>) -> Self {
        let it = page.resources();
        let lists = [&it.fonts, &it.ext_g_states, &it.color_spaces, &it.patterns, &it.shadings];
        let listed = lists.into_iter().flat_map(|list| list.entries().map(|(_, value)| value));
        let annotations = page.raw().get::<Array<'_>>("Annots").unwrap_or_default();
        let appearances = annotations.filter_iter::<Dict<'_>>().filter_map(|it| it.get_raw("AP"));
        let roots = listed.chain(appearances).chain(page.raw().get_raw("Group"));
        let pending = roots.map(|object| (object, Role::Data)).collect();
        let (drawn, seen, offered_lists) = Default::default();
        Self {
            page,
            pending,
            offered: it.x_objects.entries().collect(),
            drawn,
            seen,
            offered_lists,
        }
    }

    pub(super) fn draw(&mut self, calls: &Calls) {
        self.drawn.extend(calls.keys().cloned());
    }

    pub(super) fn next(
        &mut self,
        budget: &PdfBudget<'_>,
    ) -> Result<Option<(Stream<'a>, Role)>, Error> {
        loop {
            budget.check_stop()?;
            if self.pending.is_empty() {
                let drawn = self.offered.extract_if(.., |(name, _)| self.drawn.contains(&**name));
                self.pending.extend(drawn.map(|(_, object)| (object, Role::Drawn)));
            }
            let Some((object, role)) = self.pending.pop() else { return Ok(None) };
            let object = match object {
                MaybeRef::NotRef(object) => Some(object),
                MaybeRef::Ref(id) if self.seen.insert((id.into(), role)) => {
                    self.page.xref().get(id.into())
                }
                MaybeRef::Ref(_) => None,
            };
            match object {
                Some(Object::Array(array)) => {
                    self.pending.extend(array.raw_iter().map(|item| (item, Role::Data)))
                }
                Some(Object::Dict(list)) if role == Role::List => {
                    self.pending.extend(list.entries().map(|(_, value)| (value, Role::Data)));
                }
                Some(Object::Dict(dict)) => self.enter(&dict)?,
                Some(Object::Stream(stream)) => {
                    self.enter(stream.dict())?;
                    return Ok(Some((stream, role)));
                }
                _ => {}
            }
        }
    }

    fn enter(&mut self, dict: &Dict<'a>) -> Result<(), Error> {
        check_widths(dict)?;
        for (key, value) in dict.entries() {
            let role = match &*key {
                // Links to other pages and to attachments, which drawing never follows.
                b"Parent" | b"Metadata" | b"PieceInfo" | b"Ref" | b"Alternates" => continue,
                b"XObject" => {
                    if value.as_obj_ref().is_none_or(|id| self.offered_lists.insert(id.into())) {
                        self.offered
                            .extend(dict.get::<Dict<'a>>(&key).unwrap_or_default().entries());
                    }
                    continue;
                }
                b"Mask" | b"SMask" => Role::Drawn,
                b"Font" | b"CharProcs" | b"Pattern" | b"ExtGState" | b"ColorSpace" | b"Shading" => {
                    Role::List
                }
                _ => Role::Data,
            };
            self.pending.push((value, role));
        }
        Ok(())
    }
}

/// hayro fills a font's table of widths up to its first code, which should be a single byte.
pub(super) fn check_widths(font: &Dict<'_>) -> Result<(), Error> {
    if font.get::<usize>("FirstChar").is_some_and(|first| first > u16::MAX.into()) {
        return Err(super::corrupt("a font's first character code is out of range"));
    }
    Ok(())
}
