use fossick_read::{Input, Kind, Remark, Request, Unlimited};

use crate::{file, read, try_read};

#[test]
fn kind_comes_from_the_bytes() {
    let kind = |name, bytes: &[u8]| try_read(name, bytes, |_| {}).unwrap().kind.unwrap();
    assert_eq!(kind("pic.png", b"<svg/>"), Kind::Text);
    assert_eq!(kind("a.bmp", b"BMW makes cars and motorcycles"), Kind::Text);
    assert_eq!(kind("a.pdf", b"files begin with\n%PDF-1.7"), Kind::Text);
    assert_eq!(kind("a.txt", &[&[b'a'; 8191][..], b"\0"].concat()), Kind::Binary);
    assert_eq!(kind("a.txt", &[&[b'a'; 8192][..], b"\0"].concat()), Kind::Text);
}

#[test]
fn plain_text_is_no_document_whatever_its_name() {
    let input = Input::recognise(file(b"kiwi"), "a.pdf".as_ref(), Request::default()).unwrap();
    assert_eq!(input.document_text(&Unlimited), Ok(None));
    assert_eq!(input.whole_text(&Unlimited).unwrap().text, "kiwi");
}

#[test]
fn a_binary_file_gives_only_its_first_bytes() {
    let answer = read(b"kiwi\0", |_| {});
    assert_eq!(answer.body, "");
    assert_eq!(answer.remarks, [Remark::BinaryHead(b"kiwi\0".into())]);
}
