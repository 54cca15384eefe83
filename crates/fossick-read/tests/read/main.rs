//! The crate as its caller sees it. Every input is made here.

mod features;
#[cfg(feature = "image")]
mod images;
#[cfg(feature = "notebook")]
mod notebooks;
#[cfg(feature = "office")]
mod office;
#[cfg(feature = "pdf")]
mod pdf;
#[cfg(feature = "pdf")]
mod pdf_annotations;
#[cfg(feature = "pdf")]
mod pdf_limits;
#[cfg(feature = "pdf")]
mod pdf_text;
mod text;

use std::io::Write;
use std::sync::Arc;

use fossick_read::{
    Error, ErrorKind, Halt, Host, Image, Input, Kind, Pool, Remark, Request, Section, SectionKind,
    Sink,
};

/// All that a read wrote.
#[derive(Debug, Default)]
struct Answer {
    /// The sections to select. `None` means all.
    pages: Option<Vec<usize>>,
    /// Whether a PDF is wanted as text, and not as images.
    wants_text: bool,
    kind: Option<Kind>,
    body: String,
    sections: Vec<Section>,
    images: Vec<Image>,
    remarks: Vec<Remark>,
}

impl Sink for Answer {
    fn start(&mut self, kind: Kind) -> Result<(), Halt> {
        assert_eq!(self.kind.replace(kind), None);
        Ok(())
    }

    fn select(&mut self, _: SectionKind, total: usize) -> Result<Vec<usize>, Halt> {
        Ok(self.pages.clone().unwrap_or_else(|| (1..=total).collect()))
    }

    fn section(&mut self, section: &Section) -> Result<(), Halt> {
        self.sections.push(section.clone());
        Ok(())
    }

    fn text(&mut self, text: &str) -> Result<(), Halt> {
        self.body += text;
        Ok(())
    }

    fn wants_pages_rendered(&self) -> bool {
        !self.wants_text
    }

    fn wants_image(&mut self) -> bool {
        true
    }

    fn image(&mut self, image: Image) -> Result<(), Halt> {
        self.images.push(image);
        Ok(())
    }

    fn remark(&mut self, remark: Remark) {
        remark.add_to(&mut self.remarks);
    }
}

/// A host with no limits, which gives each job a thread or else drops it.
#[derive(Clone, Copy)]
struct TestHost {
    starts_jobs: bool,
}

impl Host for TestHost {
    fn should_stop(&self) -> bool {
        false
    }

    fn reserve(&self, _: usize) -> Result<(), Error> {
        Ok(())
    }

    fn pool(&self) -> Option<Arc<dyn Pool>> {
        Some(Arc::new(*self))
    }
}

impl Pool for TestHost {
    fn spawn(&self, job: Box<dyn FnOnce() + Send>) {
        if self.starts_jobs {
            std::thread::Builder::new().stack_size(8 << 20).spawn(job).unwrap();
        }
    }
}

fn file(bytes: &[u8]) -> fossick_read::FileSource {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(bytes).unwrap();
    fossick_read::FileSource::Disk(file)
}

impl Answer {
    /// Reads `bytes` into this answer.
    fn of(
        mut self,
        name: &str,
        bytes: &[u8],
        request: Request,
        host: &dyn Host,
    ) -> Result<Self, Error> {
        match Input::recognise(file(bytes), name.as_ref(), request)?.read(host, &mut self) {
            Err(Halt::Failed(error)) => Err(error),
            _ => Ok(self),
        }
    }
}

/// Reads a PDF on two threads, as text or as images.
#[cfg(feature = "pdf")]
fn try_read_pdf(bytes: &[u8], wants_text: bool) -> Result<Answer, Error> {
    let mut request = Request::default();
    request.threads = 2;
    Answer { wants_text, ..Answer::default() }.of(
        "a",
        bytes,
        request,
        &TestHost { starts_jobs: true },
    )
}

#[cfg(feature = "pdf")]
fn pdf_as_text(bytes: &[u8]) -> Answer {
    try_read_pdf(bytes, true).unwrap()
}

/// Reads only the given pages, slides or sheets, or with `None` all.
fn try_read_pages(
    name: &str,
    bytes: &[u8],
    pages: Option<&[usize]>,
    set: impl FnOnce(&mut Request),
) -> Result<Answer, Error> {
    let mut request = Request::default();
    set(&mut request);
    let answer = Answer { pages: pages.map(Vec::from), ..Answer::default() };
    answer.of(name, bytes, request, &TestHost { starts_jobs: true })
}

fn try_read(name: &str, bytes: &[u8], set: impl FnOnce(&mut Request)) -> Result<Answer, Error> {
    try_read_pages(name, bytes, None, set)
}

fn read(bytes: &[u8], set: impl FnOnce(&mut Request)) -> Answer {
    try_read("file", bytes, set).unwrap()
}

#[track_caller]
fn assert_fails(result: Result<Answer, Error>, kind: ErrorKind, cause: &str) {
    let error = result.map(|answer| answer.kind).unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().contains(cause), "{error}");
}

#[track_caller]
fn assert_refused(bytes: &[u8], kind: ErrorKind, cause: &str) {
    assert_fails(try_read("file", bytes, |_| {}), kind, cause);
}

/// Each total that a whole read reserves, in order.
#[cfg(any(feature = "notebook", feature = "office", feature = "pdf"))]
fn reservations(name: &str, bytes: &[u8]) -> Vec<usize> {
    struct Recorder(std::sync::Mutex<Vec<usize>>);

    impl Host for Recorder {
        fn should_stop(&self) -> bool {
            false
        }

        fn reserve(&self, bytes: usize) -> Result<(), Error> {
            self.0.lock().unwrap().push(bytes);
            Ok(())
        }
    }

    let host = Recorder(Vec::new().into());
    Answer::default().of(name, bytes, Request::default(), &host).unwrap();
    host.0.into_inner().unwrap()
}
