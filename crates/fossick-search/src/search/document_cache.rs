//! Keeps the text of documents between searches.
//!
//! A text is found by a hash of its file's bytes. Hashing costs a hundredth of extracting, and
//! unlike a stamp it is right on every file system, and for a file that has only just changed.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use fossick_text::FileSource;
use twox_hash::XxHash3_128;

use crate::cache::{CacheBudget, KeyedCache};
use crate::error::ErrorKind;
use crate::exec::{Stop, WorkContext};
use crate::limits::DOCUMENT_CACHE_BYTES;
use crate::request::{DocumentText, Extractor};

const HASHED_BLOCK_BYTES: usize = 64 << 10;

/// The result of extracting a file's text, where `None` means that it is no document. Failures are
/// kept too, since one can take as long as a success.
type Extracted = Result<Option<Arc<DocumentText>>, io::ErrorKind>;

/// A hash of a file's bytes, of its extension and of the extractor.
pub(super) type ContentHash = u128;

pub(super) enum Lookup {
    /// The file was extracted before. Holds its text, or `None` if it is no document.
    Hit(Option<Arc<DocumentText>>),
    /// The file must be extracted. Holds the hash to keep its text under, or `None` if the cache is
    /// off.
    Miss(Option<ContentHash>),
}

pub(crate) struct DocumentCache {
    /// The random seed of the hashes, so that no file can be made to pass for another.
    seed: u64,
    texts: KeyedCache<ContentHash, Extracted>,
}

impl DocumentCache {
    pub(crate) fn new(budget: &Arc<CacheBudget>, is_on: bool) -> Self {
        let texts = KeyedCache::new(budget, if is_on { DOCUMENT_CACHE_BYTES } else { 0 });
        Self { seed: RandomState::new().hash_one(()), texts }
    }

    pub(super) fn look_up(
        &self,
        extractor: &dyn Extractor,
        file: &FileSource,
        name: &Path,
        stop: &Stop,
    ) -> io::Result<Lookup> {
        check_is_regular(file)?;
        if !self.texts.is_on() {
            return Ok(Lookup::Miss(None));
        }
        let hash = self.hash(extractor, file, name, || stop.check_deadline().is_err())?;
        match self.texts.get(&hash) {
            Some(extracted) => Ok(Lookup::Hit(extracted?)),
            None => Ok(Lookup::Miss(Some(hash))),
        }
    }

    /// Extracts the text of `file`, and keeps it under `hash`, which is from the look-up that
    /// missed. `None` if the file is no document.
    pub(super) fn extract(
        &self,
        extractor: &dyn Extractor,
        file: &FileSource,
        name: &Path,
        hash: Option<ContentHash>,
        context: &WorkContext,
    ) -> io::Result<Option<Arc<DocumentText>>> {
        check_is_regular(file)?;
        let extracted = extract(extractor, file, name, context);
        // The file may have changed meanwhile, and a failure to read it may pass.
        if let Some(hash) = hash
            && !context.should_stop()
            && !matches!(extracted, Err(io::ErrorKind::Other))
            && self.hash(extractor, file, name, || context.should_stop())? == hash
        {
            let bytes = if let Ok(Some(text)) = &extracted { text.bytes() } else { 0 };
            self.texts.insert(hash, extracted.clone(), bytes);
        }
        Ok(extracted?)
    }

    fn hash(
        &self,
        extractor: &dyn Extractor,
        file: &FileSource,
        name: &Path,
        should_stop: impl Fn() -> bool,
    ) -> io::Result<ContentHash> {
        let mut hasher = XxHash3_128::with_seed(self.seed);
        hasher.write(format!("{extractor:?} {:?}", name.extension()).as_bytes());
        let (mut reader, mut block) = (file.reader(0), vec![0; HASHED_BLOCK_BYTES]);
        loop {
            let count = reader.read(&mut block)?;
            if count == 0 {
                return Ok(hasher.finish_128());
            } else if should_stop() {
                return Err(io::ErrorKind::TimedOut.into());
            }
            hasher.write(&block[..count]);
        }
    }
}

fn check_is_regular(file: &FileSource) -> io::Result<()> {
    match file {
        FileSource::Disk(file) if !file.metadata()?.is_file() => {
            Err(io::ErrorKind::NotSeekable.into())
        }
        _ => Ok(()),
    }
}

fn extract(
    extractor: &dyn Extractor,
    file: &FileSource,
    name: &Path,
    context: &WorkContext,
) -> Extracted {
    match catch_unwind(AssertUnwindSafe(|| extractor.extract(file, name, context))) {
        Ok(Ok(text)) => Ok(text.map(Arc::new)),
        Ok(Err(error)) => Err(match error.kind() {
            ErrorKind::TooLarge => io::ErrorKind::FileTooLarge,
            ErrorKind::Corrupt | ErrorKind::Encrypted | ErrorKind::Unsupported => {
                io::ErrorKind::InvalidData
            }
            // The file's bytes are not the cause, so this failure is not kept.
            _ => io::ErrorKind::Other,
        }),
        Err(_) => Err(io::ErrorKind::InvalidData),
    }
}
