//! Decrypting object streams before the file is loaded, so that they can be measured.
//!
//! hayro decrypts only within a loaded file, and loading decodes them. So their bytes are put, as
//! plain streams under their own numbers, in a small file that has the same key.

use std::collections::BTreeMap;
use std::io::{self, Write};

use hayro::hayro_syntax::object::{Dict, ObjectIdentifier, Stream};
use hayro::hayro_syntax::{LoadPdfError, Pdf};

/// All that a file's key is made from, when its password is empty.
#[derive(PartialEq, Eq)]
pub(super) struct Lock<'a> {
    /// The `Encrypt` dictionary as it is written.
    settings: &'a [u8],
    file_id: Vec<u8>,
}

impl<'a> Lock<'a> {
    pub(super) fn new(settings: &Dict<'a>, trailer: &Dict<'_>) -> Self {
        use hayro::hayro_syntax::object::{Array, String};
        let id = trailer.get::<Array<'_>>("ID").and_then(|ids| ids.iter::<String<'_>>().next());
        Self { settings: settings.data(), file_id: id.map(|id| id.to_vec()).unwrap_or_default() }
    }

    /// Decrypts the data of streams, which are given by their object numbers.
    pub(super) fn open(
        &self,
        streams: &BTreeMap<u32, &[u8]>,
    ) -> Result<Vec<Vec<u8>>, LoadPdfError> {
        let pdf = Pdf::new(self.file_of(streams).map_err(|_| LoadPdfError::Invalid)?)?;
        let plain = |&number| {
            let stream = pdf.xref().get::<Stream<'_>>(ObjectIdentifier::new(number, 0));
            stream.map(|stream| stream.raw_data().into_owned()).ok_or(LoadPdfError::Invalid)
        };
        streams.keys().map(plain).collect()
    }

    fn file_of(&self, streams: &BTreeMap<u32, &[u8]>) -> io::Result<Vec<u8>> {
        let (mut file, mut table) = (b"%PDF-1.7\n".to_vec(), Vec::new());
        let mut object = |number: u32, pieces: &[&[u8]]| {
            write!(table, "{number} 1\n{:010} 00000 n \n", file.len())?;
            writeln!(file, "{number} 0 obj")?;
            for piece in pieces {
                file.write_all(piece)?;
            }
            file.write_all(b"\nendobj\n")
        };
        for (&number, data) in streams {
            let head = format!("<</Length {}>>\nstream\n", data.len());
            object(number, &[head.as_bytes(), data, b"\nendstream"])?;
        }
        let unused = |after: u32| (after + 1..).find(|it| !streams.contains_key(it)).unwrap_or(0);
        let (root, pages) = (unused(0), unused(unused(0)));
        object(root, &[format!("<</Type/Catalog/Pages {pages} 0 R>>").as_bytes()])?;
        object(pages, &[b"<</Type/Pages/Kids[<</Type/Page/MediaBox[0 0 1 1]>>]>>"])?;

        let start = file.len();
        file.extend([b"xref\n", &*table, b"trailer\n<</Encrypt", self.settings, b"/ID[<"].concat());
        for byte in self.file_id.iter() {
            write!(file, "{byte:02x}")?;
        }
        write!(file, ">]/Root {root} 0 R>>\nstartxref\n{start}\n%%EOF")?;
        Ok(file)
    }
}
