//! Bringing a file to the search: as its bytes, as a document's text, or not at all.

use std::io;
use std::path::Path;
use std::sync::Arc;

use super::scan::Grepper;
use crate::lock::lock;
use crate::run::Turn;
use crate::text::Text;
use crate::walk::File;
use crate::{DocumentText, WorkContext};

/// A text, and the document that it is from, if any.
pub(super) type Opened = (Text, Option<Arc<DocumentText>>);

impl Grepper {
    #[inline]
    pub(super) fn open(
        &self,
        file: File<'_>,
        turn: &mut Turn<'_, Self>,
        buffer: Vec<u8>,
    ) -> io::Result<Opened> {
        if let Some(reader) = &self.reader {
            let reader = lock(reader).take().ok_or(io::ErrorKind::NotSeekable)?;
            return Ok((Text::from_pipe(reader, self.encoding, buffer)?, None));
        }
        let text = self.open_bytes(file, turn, buffer)?;
        let Some(documents) = &self.request.documents else { return Ok((text, None)) };
        let (extractor, name) = (documents.extractor, Path::new(file.name()));
        let is_document = extractor.kind_of(name).is_some()
            || (file.dir.is_one_file && extractor.may_be_document(name, text.head()));
        if is_document {
            let context = WorkContext::new(&self.parts.memory, turn.stop.clone());
            let opened = file.open(&mut turn.held)?;
            if let Some(document) =
                self.parts.documents.text_of(extractor, &opened, name, &context)?
            {
                return Ok((
                    Text::from_document(document.clone(), text.into_buffer())?,
                    Some(document),
                ));
            }
        }
        Ok((text, None))
    }

    #[inline]
    pub(super) fn open_bytes(
        &self,
        file: File<'_>,
        turn: &mut Turn<'_, Self>,
        buffer: Vec<u8>,
    ) -> io::Result<Text> {
        Text::open(file.open(&mut turn.held)?, file.dir.is_local, self.encoding, buffer)
    }
}
