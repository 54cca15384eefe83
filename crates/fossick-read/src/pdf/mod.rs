//! PDF pages, rendered or as text.
//!
//! hayro caps neither what a stream inflates to nor how much a page draws. So `structure` checks
//! what it decodes while loading, `page_cost` what it decodes to render a page, and `paint_cost`
//! what painting keeps, each before hayro allocates for it. `text` runs a page's drawing itself.

mod bookmarks;
mod budget;
mod decrypt;
mod drawing;
mod dry_run;
mod encode;
mod filters;
mod fonts;
mod image_size;
mod left_out;
mod name_tree;
mod overlay;
mod page_cost;
mod paint_cost;
mod render;
mod resources;
mod strings;
mod structure;
mod text;
mod unshown;

use std::fmt::{Arguments, Display};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hayro::hayro_syntax::object::Dict;
use hayro::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};

use fossick_text::FileSource;

use crate::job::Job;
use crate::writer::Writer;
use crate::{Cause, Unshown};
use crate::{Error, ErrorKind, Halt, Image, Kind, Remark, Section, SectionKind};
use bookmarks::Bookmarks;
use budget::{Held, PdfBudget};
use text::{LinePlace, TextReader, Unseen};

/// The file is in memory beside what its pages need.
const MAX_FILE_BYTES: u64 = 200 << 20;
/// hayro parses the dictionaries of every page as it loads the file.
const LOADED_PAGE_BYTES: usize = 4 << 10;

/// `text_head` is the start of a file that is to be read as text if it turns out to be no PDF.
pub(crate) fn read(
    file: &FileSource,
    text_head: Option<&[u8]>,
    job: &mut Job<'_>,
) -> Result<(), Halt> {
    if text_head.is_none() {
        job.out.start(Kind::Pdf)?;
    }
    let budget = PdfBudget::new(job.host);
    let loaded = load(file, job, &budget);
    if let Some(head) = text_head {
        if loaded.as_ref().is_err_and(|error| error.kind() == ErrorKind::Corrupt) {
            return crate::text::read(file, head, job);
        }
        job.out.start(Kind::Pdf)?;
    }
    let (pdf, _held) = loaded?;
    let pages = pdf.pages();
    let numbers = job.out.select(SectionKind::Page, pages.len())?;
    let catalog = catalog_of(&pdf);
    for remark in left_out::of_document(&catalog) {
        job.out.remark(remark);
    }

    let mut writer = PageWriter { out: &mut job.out, total: pages.len(), failed: Some(Vec::new()) };
    if writer.out.wants_pages_rendered() {
        let deliver = |number, page| writer.write(number, page);
        render::pages(&pdf, &numbers, job.request, &budget, deliver)?;
    } else {
        let mut reader = TextReader::new(&catalog, &budget);
        let mut bookmarks = Bookmarks::new(&budget);
        if writer.out.wants_bookmarks() {
            bookmarks.read(&pdf, writer.out)?;
        }
        for number in numbers {
            let page = catch_panic(|| reader.text(&pages[number - 1]));
            let unseen = std::mem::take(&mut reader.unseen);
            if job.request.unshown {
                write_unseen(number, &unseen, page.is_err(), writer.out)?;
            }
            if let Ok(content) = &page {
                bookmarks.find_lines(number, content)?;
            }
            writer.write(number, page)?;
        }
        writer.out.bookmarks(bookmarks.finish());
    }
    writer.finish()?;
    if job.request.unshown { unshown::write(&pdf, &budget, &mut job.out) } else { Ok(()) }
}

fn load<'b>(
    file: &FileSource,
    job: &Job<'_>,
    budget: &'b PdfBudget<'_>,
) -> Result<(Arc<Pdf>, Held<'b>), Error> {
    let bytes = job.load(file, MAX_FILE_BYTES)?;
    let mut held = budget.hold(bytes.len())?;
    held.add(structure::check(&bytes, budget)?)?;
    let pdf = Arc::new(Pdf::new(bytes).map_err(explain)?);
    if pdf.pages().is_empty() {
        return Err(corrupt("it has no pages"));
    }
    held.add(pdf.pages().len() * LOADED_PAGE_BYTES)?;
    Ok((pdf, held))
}

fn write_unseen(
    number: usize,
    unseen: &Unseen,
    has_failed: bool,
    out: &mut Writer<'_>,
) -> Result<(), Halt> {
    let page = format!("page {number}");
    if has_failed {
        return out.unshown(&page, Unshown::Unsearched(Cause::Unreadable));
    }
    for &cause in &unseen.causes {
        out.unshown(&page, Unshown::Unsearched(cause))?;
    }
    out.unshown(&format!("text that is hidden or off {page}"), Unshown::Text(&unseen.text))
}

/// The document's root dictionary.
fn catalog_of(pdf: &Pdf) -> Dict<'_> {
    pdf.xref().get(pdf.xref().root_id()).unwrap_or_default()
}

/// What the read returns for one page.
#[derive(Default)]
struct PageContent {
    text: String,
    places: Vec<LinePlace>,
    image: Option<Image>,
    remarks: Vec<Remark>,
}

/// Writes pages, and a line in place of one that failed. The read fails only if they all do.
struct PageWriter<'w, 'a> {
    out: &'w mut Writer<'a>,
    total: usize,
    /// The failed pages that are not yet written. `None` once any page has succeeded.
    failed: Option<Vec<(usize, Error)>>,
}

impl PageWriter<'_, '_> {
    fn write(&mut self, number: usize, page: Result<PageContent, Error>) -> Result<(), Halt> {
        match (page, &mut self.failed) {
            (Err(error), _) if error.kind() == ErrorKind::Stopped => Err(error.into()),
            (Err(error), Some(failed)) => {
                failed.push((number, error));
                Ok(())
            }
            (Err(error), None) => self.write_failure(number, &error),
            (Ok(page), failed) => {
                for (number, error) in failed.take().unwrap_or_default() {
                    self.write_failure(number, &error)?;
                }
                self.write_content(number, page)
            }
        }
    }

    fn write_failure(&mut self, number: usize, error: &Error) -> Result<(), Halt> {
        let page = PageContent {
            text: format!("[This page could not be read: {error}.]"),
            remarks: vec![Remark::LeftOut(format!("page {number}, which could not be read"))],
            ..PageContent::default()
        };
        self.write_content(number, page)
    }

    fn write_content(&mut self, number: usize, page: PageContent) -> Result<(), Halt> {
        for remark in page.remarks {
            self.out.remark(remark);
        }
        self.out.section(&Section::new(SectionKind::Page, number, self.total))?;
        self.out.lines(&page.text)?;
        if let Some(image) = page.image {
            self.out.image(image)?;
        }
        self.out.end_section()
    }

    fn finish(self) -> Result<(), Halt> {
        match self.failed.unwrap_or_default().first() {
            Some((number, error)) => {
                Err(error.kind().because(format_args!("page {number}: {error}")).into())
            }
            None => Ok(()),
        }
    }
}

/// Turns a panic in hayro into an error for the one page that caused it.
fn catch_panic<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(corrupt("the PDF library failed on the page")))
}

/// Ignores poisoning: a panic on another page leaves the guarded data valid.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn explain(error: LoadPdfError) -> Error {
    match error {
        LoadPdfError::Decryption(DecryptionError::PasswordProtected) => {
            ErrorKind::Encrypted.because("the PDF is encrypted and needs a password")
        }
        LoadPdfError::Decryption(cause) => {
            ErrorKind::Encrypted.because(format_args!("the PDF is encrypted: {cause}"))
        }
        LoadPdfError::Invalid => corrupt("its pages cannot be found"),
    }
}

fn corrupt(cause: impl Display) -> Error {
    Error::corrupt("PDF", cause)
}

/// The error of a page that is past a limit.
fn too_large(cause: Arguments<'_>) -> Error {
    ErrorKind::TooLarge.because(format_args!("the page {cause}"))
}
