//! Notes on the arguments that do not apply to what was read.

use fossick_read::Kind;

use super::Draft;
use crate::ReadFormat;

pub(super) fn notes(draft: &Draft<'_>, is_rendered: bool) -> Vec<String> {
    let (kind, request) = (draft.kind(), draft.request);
    let mut notes = Vec::new();
    let mut unused =
        |argument: &str, why: &str| notes.push(format!("{argument} had no effect: {why}."));
    let has_lines = kind.has_lines();
    let is_lookup = kind == Kind::Directory && request.symbol.is_some();
    let by_definitions = has_lines && request.asks_for_definitions();

    if !has_lines {
        let why = format!("this is not text, but {}", with_article(kind));
        let is_paged = kind == Kind::Directory;
        for (argument, is_given) in [
            ("outline", request.outline && !is_lookup),
            ("symbol", request.symbol.is_some() && !is_lookup),
            ("offset", request.offset != 1 && !is_paged),
            ("limit", request.has_limit() && !is_paged),
            ("column", request.column != 1),
        ] {
            if is_given {
                unused(argument, &why);
            }
        }
    } else if is_rendered {
        for (argument, is_given) in [
            ("offset", request.offset != 1),
            ("limit", request.has_limit()),
            ("column", request.column != 1),
        ] {
            if is_given {
                unused(argument, "it selects lines, with format=\"text\"");
            }
        }
    } else if request.outline && request.column != 1 {
        unused("column", "an outline has whole lines");
    }

    if request.depth != 1 && (kind != Kind::Directory || request.symbol.is_some()) {
        unused("depth", "it sets the levels of a directory's listing");
    }
    if request.pages.is_some() {
        if !matches!(kind, Kind::Pdf | Kind::Pptx | Kind::Xlsx) {
            unused("pages", "it selects PDF pages, slides or sheets");
        } else if by_definitions {
            unused("pages", "outline and symbol cover the whole document");
        }
    }
    let used_region = draft.last_image.as_ref().is_some_and(|image| image.region.is_some());
    if request.region.is_some()
        && !used_region
        && (kind != Kind::Image || request.budget.allows_images())
    {
        unused("region", "it selects a part of an image file");
    }
    if request.encoding.is_some()
        && !matches!(kind, Kind::Text | Kind::Binary | Kind::Notebook)
        && !is_lookup
    {
        unused("encoding", "it decodes plain text");
    }
    match request.format {
        Some(ReadFormat::Image) if kind != Kind::Image && !is_rendered => {
            let why = if kind != Kind::Pdf {
                "only PDF pages are rendered"
            } else if by_definitions {
                "outline and symbol give text"
            } else {
                "this host takes no images"
            };
            unused("format", why);
        }
        Some(ReadFormat::Text) if kind == Kind::Image && !request.names_lines() => {
            unused("format", "an image has no text form");
        }
        _ => {}
    }
    if request.is_raw() && !matches!(kind, Kind::Text | Kind::Binary) && !is_lookup {
        notes.push("This kind of file has no raw form.".into());
    }
    notes
}

fn with_article(kind: Kind) -> &'static str {
    match kind {
        Kind::Image => "an image",
        Kind::Directory => "a directory",
        _ => "a binary file",
    }
}
