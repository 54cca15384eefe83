//! A PDF's bookmarks: `tree` lists them, `destinations` says which page and point each leads to, and
//! `lines` which line of text is there. hayro reads none of this.

mod destinations;
mod lines;
mod tree;

use std::collections::HashMap;

use hayro::hayro_syntax::Pdf;
use hayro::kurbo::Point;

use super::budget::{Held, PdfBudget};
use super::{PageContent, catalog_of, catch_panic};
use crate::writer::Writer;
use crate::{Bookmark, Error, ErrorKind, Remark};
use lines::PageLines;

/// The bookmarks of a PDF whose pages are being read.
pub(super) struct Bookmarks<'a> {
    all: Vec<Bookmark>,
    /// For each page's number: the indices of its bookmarks, with the points that they lead to.
    by_page: HashMap<usize, Vec<(usize, Option<Point>)>>,
    budget: &'a PdfBudget<'a>,
    held: Held<'a>,
}

impl<'a> Bookmarks<'a> {
    pub(super) fn new(budget: &'a PdfBudget<'a>) -> Self {
        Self { all: Vec::new(), by_page: HashMap::new(), budget, held: budget.hold_nothing() }
    }

    /// Reads those that lead to a page, and remarks on the others.
    pub(super) fn read(&mut self, pdf: &Pdf, out: &mut Writer<'_>) -> Result<(), Error> {
        match catch_panic(|| self.add_all(pdf, out)) {
            Err(error) if error.kind() == ErrorKind::Corrupt => {
                out.remark(Remark::LeftOut("the bookmarks, which could not be read".into()));
                Ok(())
            }
            result => result,
        }
    }

    fn add_all(&mut self, pdf: &Pdf, out: &mut Writer<'_>) -> Result<(), Error> {
        let catalog = catalog_of(pdf);
        let (items, is_cut) = tree::items(pdf, &catalog, self.budget, &mut self.held)?;
        let mut places = destinations::resolve(pdf, &catalog, &items, self.budget)?;
        // A bookmark that only groups others starts where the first of those does.
        let mut next: Option<usize> = None;
        for (index, item) in items.iter().enumerate().rev() {
            if places[index].is_none() {
                places[index] =
                    next.filter(|&it| items[it].depth > item.depth).and_then(|it| places[it]);
            }
            if places[index].is_some() {
                next = Some(index);
            }
        }
        let listed = items.len();
        for (item, place) in items.into_iter().zip(places) {
            let Some(destinations::Place { page, point }) = place else { continue };
            self.by_page.entry(page).or_default().push((self.all.len(), point));
            self.all.push(Bookmark { title: item.title, depth: item.depth, page, line: None });
        }
        match listed - self.all.len() {
            0 => {}
            1 => out.remark(Remark::LeftOut("1 bookmark that leads to no page".into())),
            count => out.remark(Remark::LeftOut(format!("{count} bookmarks that lead to no page"))),
        }
        if is_cut {
            out.remark(Remark::LeftOut("the bookmarks that are too many or too deep".into()));
        }
        Ok(())
    }

    /// Finds the lines that the bookmarks of the page `number` lead to.
    pub(super) fn find_lines(&mut self, number: usize, page: &PageContent) -> Result<(), Error> {
        let Some(on_page) = self.by_page.get(&number) else { return Ok(()) };
        let _held = self.budget.hold(PageLines::max_memory(page))?;
        let mut lines = PageLines::new(page);
        for &(index, point) in on_page {
            self.budget.check_stop()?;
            let bookmark = &mut self.all[index];
            bookmark.line = lines.find(&bookmark.title, point).map(|index| index as u64 + 1);
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Vec<Bookmark> {
        self.all
    }
}
