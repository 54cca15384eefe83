//! Files that are given as bytes and a name.

use fossick::{ALL_DOCUMENTS, Engine, ErrorKind, Grep, ReadFile, outline, read_file};

use crate::Project;
use crate::files::{self, File};

#[test]
fn bytes_are_read_and_searched_as_the_same_file_on_disk_is() {
    let empty = tempfile::tempdir().unwrap();
    let elsewhere = Engine::new(empty.path()).unwrap();
    let wide = "\u{feff}kiwi\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let pdf = files::Pdf::default().with_pages(&["fig", "kiwi"]);
    for file in [
        File { name: "a.py", bytes: b"def peel():\n    kiwi()\n".into() },
        File { name: "wide.txt", bytes: wide },
        File { name: "data.bin", bytes: b"\0kiwi".into() },
        File { name: "download", bytes: pdf.bytes.clone() },
        pdf,
        files::docx(&files::paragraph("kiwi"), &[]),
        files::markdown_cell("kiwi"),
    ] {
        let (name, bytes) = (file.name, Some(file.bytes.clone().into()));
        let project = Project::new(file);
        let engine = project.tools.engine();

        let grep = Grep {
            paths: vec![name.into()],
            documents: Some(ALL_DOCUMENTS),
            definitions: true,
            ..Grep::new("kiwi")
        };
        let found = elsewhere.grep(&Grep { bytes: bytes.clone(), ..grep.clone() }).unwrap();
        assert_eq!(found.files.len(), 1, "{name}");
        assert_eq!(found, engine.grep(&grep).unwrap(), "{name}");

        let (on_disk, in_memory) = (ReadFile::new(name), ReadFile { bytes, ..ReadFile::new(name) });
        let mut expected = read_file(engine, &on_disk).unwrap();
        expected.file.as_mut().unwrap().modified = None;
        assert_eq!(read_file(&elsewhere, &in_memory).unwrap(), expected, "{name}");
        assert_eq!(outline(&elsewhere, &in_memory), outline(engine, &on_disk), "{name}");
    }
}

#[test]
fn bytes_need_one_name() {
    let request = Grep { bytes: Some(b"kiwi"[..].into()), ..Grep::new("kiwi") };
    assert_eq!(
        Engine::new(".").unwrap().grep(&request).unwrap_err().kind(),
        ErrorKind::InvalidArgument
    );
}
