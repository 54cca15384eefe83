//! Finding fonts that a PDF does not embed, and remembering which could not be found.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use fontdb::{Database, FaceInfo, Source, Style};
use hayro::hayro_interpret::font::{FallbackFontQuery, FontData, FontQuery};
use hayro::hayro_interpret::hayro_cmap::CidFamily;
use hayro::hayro_interpret::{InterpreterSettings, InterpreterWarning};

use super::lock;
use crate::Remark;

/// Enough to name the trouble.
const MAX_REPORTED_FONTS: usize = 20;
/// The longest name that PDF allows.
pub(super) const MAX_NAME_BYTES: usize = 127;

// What Linux, macOS and Windows ship for each script, apart from the Noto families.
const JAPANESE: &[&str] =
    &["Hiragino Sans", "Yu Gothic", "MS Gothic", "IPAexGothic", "IPAGothic", "TakaoGothic"];
const SIMPLIFIED_CHINESE: &[&str] = &["PingFang SC", "Songti SC", "Microsoft YaHei", "SimSun"];
const TRADITIONAL_CHINESE: &[&str] = &["PingFang TC", "Songti TC", "Microsoft JhengHei", "MingLiU"];
const KOREAN: &[&str] = &["Apple SD Gothic Neo", "Malgun Gothic", "NanumGothic", "UnDotum"];
const ANY_CJK: &[&str] =
    &["WenQuanYi Zen Hei", "WenQuanYi Micro Hei", "Droid Sans Fallback", "Arial Unicode MS"];

#[derive(Default)]
pub(super) struct Fonts {
    /// Listed only once a font is found not to be embedded.
    system: OnceLock<Database>,
    loaded: Mutex<HashMap<PathBuf, FontData>>,
    missing: Mutex<BTreeSet<String>>,
    met_undecodable: AtomicBool,
}

impl Fonts {
    pub(super) fn settings(self: &Arc<Self>) -> InterpreterSettings {
        let mut settings = InterpreterSettings::default();
        let fonts = Arc::clone(self);
        settings.warning_sink = Arc::new(move |warning| {
            if !matches!(warning, InterpreterWarning::UnresolvedAnnotationAppearance) {
                fonts.met_undecodable.store(true, Ordering::Relaxed);
            }
        });
        let (fonts, built_in) = (Arc::clone(self), settings.font_resolver);
        settings.font_resolver = Arc::new(move |query| match query {
            FontQuery::Fallback(wanted) => fonts.find(wanted).or_else(|| built_in(query)),
            FontQuery::Standard(_) => built_in(query),
        });
        settings
    }

    /// What is known so far to be absent from the pages.
    pub(super) fn remarks(&self) -> Vec<Remark> {
        let missing = lock(&self.missing);
        let missing = missing.iter().take(MAX_REPORTED_FONTS).cloned();
        let mut remarks: Vec<_> = missing.map(Remark::MissingFont).collect();
        if self.met_undecodable.load(Ordering::Relaxed) {
            remarks.push(Remark::UndecodableContent);
        }
        remarks
    }

    /// The size of the system's fonts that have been read.
    pub(super) fn loaded_bytes(&self) -> usize {
        lock(&self.loaded).values().map(|font| (**font).as_ref().len()).sum()
    }

    fn find(&self, wanted: &FallbackFontQuery) -> Option<(FontData, u32)> {
        let name = wanted.post_script_name.as_deref().or(wanted.font_name.as_deref());
        let name = name.unwrap_or("(unnamed)");
        let system = self.system.get_or_init(|| {
            let mut system = Database::new();
            system.load_system_fonts();
            system
        });
        let exact = system
            .faces()
            .filter(|face| face.post_script_name == name)
            .min_by_key(|face| path(face));
        let own_family = name.split([',', '-']).next().unwrap_or(name).to_owned();
        let mut families = [own_family].into_iter().chain(stand_ins(wanted));
        let face = exact.or_else(|| families.find_map(|family| closest(system, &family, wanted)));
        let found = face.and_then(|face| Some((self.load(path(face)?)?, face.index)));
        if found.is_none() {
            lock(&self.missing).insert(name[..name.floor_char_boundary(MAX_NAME_BYTES)].to_owned());
        }
        found
    }

    fn load(&self, path: &PathBuf) -> Option<FontData> {
        let mut loaded = lock(&self.loaded);
        if !loaded.contains_key(path) {
            loaded.insert(path.clone(), Arc::new(std::fs::read(path).ok()?));
        }
        loaded.get(path).cloned()
    }
}

/// The families that can draw a CJK font's characters, the best first.
fn stand_ins(wanted: &FallbackFontQuery) -> Vec<String> {
    let (region, others) = match wanted.character_collection.as_ref().map(|it| &it.family) {
        Some(CidFamily::AdobeJapan1) => ("JP", JAPANESE),
        Some(CidFamily::AdobeGB1) => ("SC", SIMPLIFIED_CHINESE),
        Some(CidFamily::AdobeCNS1) => ("TC", TRADITIONAL_CHINESE),
        Some(CidFamily::AdobeKorea1) => ("KR", KOREAN),
        _ => return Vec::new(),
    };
    let styles = if wanted.is_serif { ["Serif", "Sans"] } else { ["Sans", "Serif"] };
    let noto = styles
        .into_iter()
        .flat_map(|style| [format!("Noto {style} CJK {region}"), format!("Noto {style} {region}")]);
    noto.chain(others.iter().chain(ANY_CJK).map(|&family| family.to_owned())).collect()
}

/// The face of `family` nearest in slant and weight. PDF writes names without their spaces.
fn closest<'d>(
    system: &'d Database,
    family: &str,
    wanted: &FallbackFontQuery,
) -> Option<&'d FaceInfo> {
    let plain = |name: &str| name.replace(' ', "").to_ascii_lowercase();
    let family = plain(family);
    let weight = if wanted.is_bold { 700 } else { 400 };
    let members =
        system.faces().filter(|face| face.families.iter().any(|it| plain(&it.0) == family));
    members.min_by_key(|face| {
        let wrong_slant = (face.style != Style::Normal) != wanted.is_italic;
        (
            wrong_slant,
            face.weight.0.abs_diff(weight),
            face.stretch.to_number().abs_diff(5),
            path(face),
        )
    })
}

fn path(face: &FaceInfo) -> Option<&PathBuf> {
    if let Source::File(path) = &face.source { Some(path) } else { None }
}
