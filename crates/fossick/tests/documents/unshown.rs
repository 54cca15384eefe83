//! A word in any place that a reader skips or transforms gives a hit or a remark.

use proptest::prelude::*;
use serde_json::{Value, json};
use zip::CompressionMethod::Stored;

use crate::files::{File, Pdf, docx, notebook, paragraph, pptx, stream, xlsx, zip};
use crate::{Project, seeded};

/// What the answer must say of a planted word.
#[derive(Clone, Copy, PartialEq)]
enum Told {
    /// A line has it.
    AsHit,
    /// A remark quotes it, also if a line matches too.
    Always,
    /// A remark quotes it if no line matches.
    IfAlone,
    /// It cannot be searched, and a remark has these words, whatever the pattern is.
    AsGap(&'static str),
}

type Planted = (&'static str, Told, File);

/// Each file shows `seen`, and has `word` in one place.
fn in_notebooks(seen: &str, word: &str) -> Vec<Planted> {
    let cell = |key: &str, value: Value| {
        notebook(json!({"cells": [{"cell_type": "code", "source": seen, key: value}]}))
    };
    let output = |output: Value| cell("outputs", json!([output]));
    let data = |data: Value| output(json!({"output_type": "display_data", "data": data}));
    let printed = |text: String| output(json!({"output_type": "stream", "text": text}));
    let top = |key: &str, value: Value| notebook(json!({"cells": [{"source": seen}], key: value}));
    let escaped: String = word.chars().map(|it| format!("\\u{:04x}", u32::from(it))).collect();
    let with_escapes =
        format!(r#"{{"cells": [{{"source": "{seen}"}}], "metadata": ["{escaped}"]}}"#);
    let old_output = json!({"output_type": "pyout", "text": "1", "javascript": word});
    let old = json!({"worksheets": [{"cells": [{"input": seen, "outputs": [old_output]}]}]});
    let always = [
        ("metadata", top("metadata", json!({"widgets": {"state": [word]}}))),
        ("a key of metadata", top("metadata", json!({word: 1}))),
        ("escapes", File { name: "a.ipynb", bytes: with_escapes.into() }),
        ("an unknown key", top("signature", json!(word))),
        ("a misplaced string", top("data", json!(word))),
        ("a tag", cell("metadata", json!({"tags": [word]}))),
        ("an id", cell("id", json!(word))),
        ("a second source", cell("input", json!(word))),
        ("an attachment", cell("attachments", json!({"a": {"text/csv": word}}))),
        ("a script", data(json!({"text/html": format!("<p>map</p><script>k='{word}'</script>")}))),
        ("an attribute", data(json!({"text/html": format!("<p data-key='{word}'>map</p>")}))),
        ("HTML beside text", data(json!({"text/html": word, "text/plain": "a\nb"}))),
        ("text beside Markdown", data(json!({"text/markdown": "a", "text/plain": word}))),
        ("a plot's JSON", data(json!({"application/vnd.plotly.v1+json": {"token": word}}))),
        ("SVG", data(json!({"image/svg+xml": format!("<svg>{}{word}</svg>", " ".repeat(300))}))),
        ("a form beside a picture", data(json!({"image/png": "AAAA", "text/csv": word}))),
        ("an output's metadata", output(json!({"data": {}, "metadata": {"url": word}}))),
        ("an error's extra key", output(json!({"output_type": "error", "context": word}))),
        ("a redrawn line", printed(format!("{word}\rdone"))),
        ("rubbed out", printed(format!("{word}{}", "\x08".repeat(word.len())))),
        ("a terminal's link", printed(format!("\x1b]8;;https://{word}\x07here"))),
        ("version 3", notebook(old)),
    ];
    always.into_iter().map(|(place, file)| (place, Told::Always, file)).collect()
}

fn in_office_files(seen: &str, word: &str) -> Vec<Planted> {
    use Told::{Always, AsGap, AsHit, IfAlone};
    let (half, rest) = word.split_at(4);
    let (own, planted) = (paragraph(seen), paragraph(word));
    let body = |xml: String| docx(&(own.clone() + &xml), &[]);
    let part = |name, kind, xml: String| docx(&own, &[(name, kind, xml.as_bytes())]);
    let binary = |name, bytes: &[u8]| docx(&own, &[(name, "package", bytes)]);
    let imported = |name, text: String| {
        docx(&format!(r#"{own}<altChunk r:id="{name}"/>"#), &[(name, "aFChunk", text.as_bytes())])
    };
    let shape = |xml: String| pptx(&format!("<sp>{own}</sp>{xml}"), &[]);
    let slide_part =
        |name, xml: String| pptx(&format!("<sp>{own}</sp>"), &[(name, "x", xml.as_bytes())]);
    let cell = |xml: String| xlsx(seen, &xml, "", &[]);
    let sheet = |xml: String| xlsx(seen, "", &xml, &[]);
    let book_part = |name, kind, xml: String| xlsx(seen, "", "", &[(name, kind, xml.as_bytes())]);
    let drawing =
        |inner| format!(r#"<p><r><inline><docPr descr="{word}"/>{inner}</inline></r></p>"#);
    let long = paragraph(&"tide ".repeat(30));
    #[rustfmt::skip]
    let files = vec![
        ("hidden text", AsHit, body(format!("<p><r><rPr><vanish/></rPr><t>{word}</t></r></p>"))),
        ("a comment", AsHit, part("c.xml", "comments", format!("<a><comment>{planted}</comment></a>"))),
        ("a picture's text", AsHit, body(long + &drawing("<pic/>"))),
        ("a text box's text", Always, body(drawing("<txbxContent><p><r><t>a</t></r></p></txbxContent>"))),
        ("deleted text", Always, body(format!("<p><del><r><delText>{half}</delText></r><r><delText>{rest}</delText></r></del></p>"))),
        ("moved text", Always, body(format!("<p><moveFrom><r><t>{word}</t></r></moveFrom></p>"))),
        ("a field's code", Always, body(format!("<p><r><instrText>INCLUDETEXT {word}</instrText></r></p>"))),
        ("a bookmark", Always, body(format!(r#"<bookmarkStart name="{word}"/>"#))),
        ("an XML comment", Always, body(format!("<!-- {word} -->"))),
        ("a fallback", IfAlone, body(format!("<Fallback>{planted}</Fallback>"))),
        ("raised letters", IfAlone, body(format!(r#"<p><r><t>{half}</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>{rest}</t></r></p>"#))),
        ("an unused footnote", IfAlone, part("f.xml", "footnotes", format!("<a><footnote>{planted}</footnote></a>"))),
        ("an unused header", Always, part("h.xml", "header", format!("<hdr>{planted}</hdr>"))),
        ("properties", Always, part("docProps/core.xml", "x", format!("<a><dc:title>{word}</dc:title></a>"))),
        ("a variable", Always, part("s.xml", "settings", format!(r#"<a><docVar name="k" val="{word}"/></a>"#))),
        ("custom XML", Always, part("customXml/item1.xml", "x", format!(r#"<a key="{word}"/>"#))),
        ("an unused address", Always, part("a.rels", "x", format!(r#"<a><Relationship Target="https://{word}"/></a>"#))),
        ("an imported script", IfAlone, imported("a.htm", format!("<script>{word}</script>"))),
        ("imported RTF", Always, imported("a.rtf", format!("{{\\rtf {word}}}"))),
        ("an embedded file", Always, binary("e.docx", &zip(Stored, &[("d.xml", planted.as_bytes())]))),
        ("macros", AsGap("binary files (vba.bin;"), binary("vba.bin", &[b"\0", word.as_bytes()].concat())),
        ("a damaged part", AsGap("damaged or too large (a.xml;"), part("a.xml", "x", format!("<a b='{word}"))),
        ("a pasted scan", AsGap("pictures in place of text (the body;"), body("<p><r><inline><docPr/></inline></r></p>".into())),
        ("a shape's text", Always, shape(format!(r#"<sp><nvSpPr><cNvPr descr="{word}"/></nvSpPr></sp>"#))),
        ("a shape's name", Always, shape(format!(r#"<sp><nvSpPr><cNvPr name="{word}"/></nvSpPr></sp>"#))),
        ("a screenshot", AsGap("pictures in place of text (slide 1;"), shape("<pic/>".into())),
        ("an unlisted slide", Always, slide_part("old.xml", format!("<sld>{planted}</sld>"))),
        ("an unused layout", IfAlone, slide_part("ppt/slideLayouts/a.xml", format!("<a>{planted}</a>"))),
        ("a formula", Always, cell(format!(r#"<c><f>GET("{word}")</f><v>1</v></c>"#))),
        ("a phonetic guide", Always, cell(format!(r#"<c t="inlineStr"><is><t>a</t><rPh><t>{word}</t></rPh></is></c>"#))),
        ("a print header", Always, sheet(format!("<headerFooter><oddHeader>{word}</oddHeader></headerFooter>"))),
        ("a validation", Always, sheet(format!(r#"<dataValidation prompt="{word}"/>"#))),
        ("a connection", Always, book_part("c.xml", "x", format!(r#"<a><dbPr connection="pwd={word}"/></a>"#))),
        ("a pivot cache", Always, book_part("p.xml", "x", format!(r#"<a><s v="{word}"/></a>"#))),
        ("an unused string", IfAlone, book_part("s.xml", "sharedStrings", format!("<sst><si><t>{word}</t></si></sst>"))),
    ];
    files
}

fn in_pdfs(seen: &str, word: &str) -> Vec<Planted> {
    use Told::{Always, AsGap, AsHit, IfAlone};
    let linked = |catalog: &str, object: String| Pdf {
        catalog: catalog.to_owned(),
        objects: vec![object],
        ..Pdf::default()
    };
    let annotation = |entries: String| Pdf {
        page: format!("/Annots[<</Rect[0 0 90 20]{entries}>>]"),
        ..Pdf::default()
    };
    let drawn = |drawing: String| Pdf { drawing, ..Pdf::default() };
    let attached = |data: &str| {
        linked(
            "/Names<</EmbeddedFiles<</Names[(a)<</F(a.dat)/EF<</F 100 0 R>>>>]>>>>",
            stream(data),
        )
    };
    let layer = Pdf {
        drawing: format!("/OC /L BDC BT /F 9 Tf 20 20 Td ({word}) Tj ET EMC"),
        ..linked("/OCProperties<</D<</OFF[100 0 R]>>>>", "<</Type/OCG>>".into())
    };
    let utf16: String = word.bytes().map(|byte| format!("00{byte:02x}")).collect();
    let (half, rest) = word.split_at(4);
    #[rustfmt::skip]
    let files = [
        ("a note", AsHit, annotation(format!("/Subtype/Text/Contents({word})"))),
        ("a hidden note", Always, annotation(format!("/Subtype/Text/F 2/Contents({word})"))),
        ("a password", Always, annotation(format!("/Subtype/Widget/FT/Tx/Ff 8192/V({word})"))),
        ("a tool tip", Always, annotation(format!("/Subtype/Widget/FT/Tx/TU({word})"))),
        ("an unchosen option", IfAlone, annotation(format!("/Subtype/Widget/FT/Ch/Opt[({word})]"))),
        ("metadata", Always, linked("", format!("<</Author(a)/Subject<feff{utf16}>>>"))),
        ("XMP", Always, linked("/Metadata 100 0 R", stream(&format!("<x>{word}</x>")))),
        ("a bookmark", Always, linked("/Outlines<</First 100 0 R>>", format!("<</Title({word})>>"))),
        ("a figure's text", Always, linked("", format!("<</S/Figure/Alt({word})>>"))),
        ("a script", Always, linked("/OpenAction<</S/JavaScript/JS 100 0 R>>", stream(word))),
        ("an XFA form", Always, linked("/AcroForm<</XFA[(data) 100 0 R]>>", stream(word))),
        ("an attached text", Always, attached(word)),
        ("an attached binary", AsGap("binary files (the attached file \"a.dat\";"), attached(&format!("\0{word}"))),
        ("off the page", Always, drawn(format!("BT /F 9 Tf 20 -90 Td [({half}) 9 ({rest})] TJ ET"))),
        ("a layer", AsGap("a layer that is off (page 1;"), layer),
        ("a scan", AsGap("scans (page 1; read_file shows"), drawn("600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI".into())),
    ];
    files.into_iter().map(|(place, told, pdf)| (place, told, pdf.with_pages(&[seen]))).collect()
}

fn everywhere(seen: &str, word: &str) -> impl Iterator<Item = Planted> {
    [in_notebooks, in_office_files, in_pdfs].map(|plant| plant(seen, word)).into_iter().flatten()
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(6) })]

    #[test]
    fn a_planted_word_gives_a_hit_or_a_remark(
        word in "[a-z]{4}[A-Z][a-z0-9]{5}",
        mode in prop::sample::select(&["content", "count", "files_with_matches"][..]),
    ) {
        for (place, told, file) in everywhere("plain sight", &word) {
            let project = Project::new(file);
            let grep = |pattern: &str, mode| project.grep(json!({"pattern": pattern, "output_mode": mode})).text;
            let is_quoted = |text: &str| {
                text.lines().any(|line| line.contains("matches outside its lines") && line.contains(&word))
            };
            let alone = grep(&word, mode);
            let beside_hit = grep(&format!("{word}|sight"), "content");
            let absent = grep("absent", mode);
            let context = format!("{place} of {}:\n{alone}\n{beside_hit}\n{absent}", project.name);
            prop_assert!(beside_hit.contains("plain sight"), "{}", context);
            let is_told = match told {
                Told::AsHit => alone.starts_with(project.name) && !is_quoted(&beside_hit),
                Told::Always => is_quoted(&alone) && is_quoted(&beside_hit),
                Told::IfAlone => is_quoted(&alone),
                Told::AsGap(words) => [&alone, &beside_hit, &absent].iter().all(|it| it.contains(words)),
            };
            prop_assert!(is_told, "{}", context);
            if !matches!(told, Told::AsGap(_)) {
                prop_assert!(!alone.contains("No matches"), "{}", context);
                prop_assert_eq!(&absent, "[No matches in 1 file searched.]", "{}", context);
                prop_assert!(!grep("sight", "content").contains("\n\n["), "{}", context);
            }
        }
    }
}

#[test]
fn a_walk_names_each_notebook_that_matches_outside_its_lines() {
    let leaky = || notebook(json!({"cells": [{"source": "x", "metadata": {"key": "sk-kiwi"}}]}));
    let project = Project::new(leaky());
    for name in ["b.ipynb", "c.ipynb"] {
        std::fs::write(project.dir.path().join(name), leaky().bytes).unwrap();
    }
    let found = project.tools.call("grep", &json!({"pattern": "sk-kiwi"}));
    let remark = r#"matches outside its lines, first in the metadata of cell 1: `"key": "sk-kiwi"`. read_file with format="raw" shows that."#;
    let expected = format!(
        "[No line matches in 3 files searched.]\n[a.ipynb {remark}]\n[b.ipynb {remark}]\n\
         [The same in 1 more document: c.ipynb. Name one in path to see where.]"
    );
    assert_eq!(found.text, expected);
    assert!(project.read(json!({"format": "raw"})).text.contains("sk-kiwi"));
    // A list of files is whole once it has the file.
    let listed = project.tools.call("grep", &json!({"pattern": "sk-kiwi|^x"}));
    assert_eq!(listed.text, "a.ipynb\nb.ipynb\nc.ipynb");
}

#[test]
fn a_copy_of_what_is_shown_and_a_pictures_base64_give_no_remark() {
    let data = json!({
        "text/plain": "pier\nnorth",
        "text/html": "<table>\n<tr>\n<td>north</td>",
        "image/png": "kiwi".repeat(100),
    });
    let project = Project::new(notebook(json!({"cells": [{"outputs": [{"data": data}]}]})));
    assert_eq!(project.grep(json!({"pattern": "north"})).text, "a.ipynb\n4:north");
    assert_eq!(project.grep(json!({"pattern": "kiwi"})).text, "[No matches in 1 file searched.]");
}

#[test]
fn a_cells_stored_value_is_told_where_its_line_spells_it_otherwise() {
    let found = Project::new(xlsx("id|42", "", "", &[])).grep(json!({"pattern": r"id\|42"}));
    assert!(found.text.contains("in sheet.xml: `id|42`"), "{}", found.text);
}
