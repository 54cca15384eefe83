use fossick_read::ErrorKind;

use crate::{assert_fails, assert_refused, try_read};

#[test]
fn a_bare_signature_is_corrupt_or_names_its_feature() {
    let cases: [(&[u8], _, _); 4] = [
        (b"\x89PNG\r\n\x1a\n\0\0\0\0\0\0\0\0\0\0\0\0", "`image`", cfg!(feature = "image")),
        (b"%PDF-1.7\n", "`pdf`", cfg!(feature = "pdf")),
        (b"PK\x03\x04\0\0", "`office`", cfg!(feature = "office")),
        (b"{\"cells\": [", "`notebook`", cfg!(feature = "notebook")),
    ];
    for (bytes, feature, is_built) in cases {
        let (kind, cause) = if is_built {
            (ErrorKind::Corrupt, "corrupt")
        } else {
            (ErrorKind::Unsupported, feature)
        };
        assert_fails(try_read("a.ipynb", bytes, |_| {}), kind, cause);
    }
}

#[test]
fn old_and_encrypted_office_files_are_named() {
    let mut bytes = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".to_vec();
    assert_refused(&bytes, ErrorKind::Unsupported, ".doc");
    bytes.extend("EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes));
    assert_refused(&bytes, ErrorKind::Encrypted, "password");
}
