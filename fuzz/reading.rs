//! Reading any bytes as a file, and the checks that every read must pass.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::time::{Duration, Instant};

use fossick_read::{Error, FileSource, Halt, Host, Image, Input, Kind, Request, Section, Sink};

/// A slow file is stopped, as the engine would stop it. One that then runs on until libFuzzer's
/// timeout is a finding.
const DEADLINE: Duration = Duration::from_millis(500);
/// The engine's sink is full far sooner.
const MAX_TEXT_BYTES: usize = 4 << 20;

struct Deadline(Instant);

impl Host for Deadline {
    fn should_stop(&self) -> bool {
        self.0.elapsed() > DEADLINE
    }

    fn reserve(&self, _bytes: usize) -> Result<(), Error> {
        Ok(())
    }
}

/// What a sink asks of a reader.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub first_line: i64,
    pub renders_pages: bool,
}

struct Answer {
    wanted: Wanted,
    kind: Option<Kind>,
    text: String,
    max_image_bytes: usize,
}

impl Sink for Answer {
    fn start(&mut self, kind: Kind) -> Result<(), Halt> {
        assert_eq!(self.kind.replace(kind), None);
        Ok(())
    }

    fn section(&mut self, _: &Section) -> Result<(), Halt> {
        assert!(self.text.is_empty() || self.text.ends_with('\n'));
        Ok(())
    }

    fn text(&mut self, text: &str) -> Result<(), Halt> {
        assert!(self.kind.is_some());
        self.text.push_str(text);
        if self.text.len() > MAX_TEXT_BYTES { Err(Halt::Full) } else { Ok(()) }
    }

    fn first_line_needed(&self) -> i64 {
        self.wanted.first_line
    }

    fn wants_pages_rendered(&self) -> bool {
        self.wanted.renders_pages
    }

    fn wants_image(&mut self) -> bool {
        true
    }

    fn image(&mut self, image: Image) -> Result<(), Halt> {
        let (width, height) = (image.size.width, image.size.height);
        assert!(width.max(height) <= 2000 && (1..=1024 * 1024).contains(&(width * height)));
        assert!((1..=self.max_image_bytes).contains(&image.data.len()));
        Ok(())
    }
}

/// A file that holds `bytes`.
pub fn file(bytes: &[u8]) -> FileSource {
    FileSource::Memory(bytes.into())
}

/// Reads a file, and gives its text if the read succeeds.
pub fn read(file: &FileSource, name: &str, request: &Request, wanted: Wanted) -> Option<String> {
    let max_image_bytes = request.max_image_bytes;
    let mut answer = Answer { wanted, kind: None, text: String::new(), max_image_bytes };
    let host = Deadline(Instant::now());
    run(|| {
        match Input::recognise(file, name.as_ref(), request.clone())?.read(&host, &mut answer) {
            Err(Halt::Failed(error)) => Err(error),
            _ => Ok(()),
        }
    })?;
    Some(answer.text)
}

/// Reads a file's text as `read_file` and as grep do. They must agree, or grep's line numbers would be
/// wrong.
pub fn read_and_extract(file: &FileSource, name: &str) {
    let mut request = Request::default();
    let wanted = Wanted { first_line: 1, renders_pages: false };
    let Some(text) = read(file, name, &request, wanted) else { return };
    let host = Deadline(Instant::now());
    request.unshown = true;
    let extract = || Input::recognise(file, name.as_ref(), request)?.document_text(&host);
    if text.len() <= MAX_TEXT_BYTES
        && let Some(Some(document)) = run(extract)
    {
        assert_eq!(document.text, text);
    }
}

/// Gives `None` for an error, or for a panic in a dependency.
///
/// The engine turns any panic into an error for that one file. One in a dependency is not ours to
/// fix, and would end every run at the same input, so it is passed over. One in our code or in the
/// standard library is a finding. So are a stack overflow, a hang and running out of memory
/// wherever they happen, since the engine cannot catch those.
fn run<T>(work: impl FnOnce() -> Result<T, Error>) -> Option<T> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report_and_abort = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            let path = info.location().map_or("", |location| location.file());
            if !path.replace('\\', "/").contains("/registry/src/") {
                report_and_abort(info);
            }
        }));
    });
    match panic::catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(value)) => Some(value),
        Ok(Err(error)) => {
            assert!(!error.to_string().contains(['\n', '\x1b']), "{error:?}");
            None
        }
        Err(_) => None,
    }
}
