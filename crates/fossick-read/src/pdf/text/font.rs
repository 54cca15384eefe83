//! What each code of a font says, and how far it moves the pen. Each is worked out once.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use hayro::hayro_interpret::InterpreterSettings;
use hayro::hayro_interpret::hayro_cmap::BfString;
use hayro::hayro_syntax::object::{Array, Dict, Name, Object, ObjectIdentifier, Stream};
use hayro_font::{CharCode, FontCache, FontGlyph, StandardFont, UNITS_PER_EM};
use rustc_hash::FxHashMap;

use super::{characters, math_fonts};
use crate::Error;
use crate::pdf::budget::{Held, PdfBudget};
use crate::pdf::fonts::MAX_NAME_BYTES;
use crate::pdf::page_cost::MAX_STREAM_BYTES;
use crate::pdf::{filters, resources, strings};
use crate::symbol_fonts::SymbolFont;

/// A font's tables, and the built-in font that stands in if it is not embedded.
const FONT_BYTES: usize = 128 << 10;
/// The built-in character maps of a CJK font, once parsed.
const BUILT_IN_MAP_BYTES: usize = 2 << 20;
/// hayro follows no longer chain of character maps.
const MAX_MAP_DEPTH: usize = 16;

pub(super) struct Code {
    pub(super) text: Box<[char]>,
    /// In ems, to the right; or upwards, so below zero, in a vertical font.
    pub(super) advance: f64,
}

pub(super) struct Font<'a> {
    font: hayro_font::Font<'a>,
    dict: Dict<'a>,
    /// Without the tag of a subset.
    name: String,
    symbols: Option<&'static SymbolFont>,
    /// It is a symbol font, and says nothing to map its codes by.
    has_own_codes: bool,
    glyph_names: OnceCell<HashMap<u32, Name<'a>>>,
    pub(super) is_vertical: bool,
    /// The size of its letters, in ems. Only a Type 3 font can have any unit.
    pub(super) scale: f64,
    is_composite: bool,
    is_type_3: bool,
    short_codes: Box<[OnceCell<Code>; 256]>,
    long_codes: RefCell<FxHashMap<CharCode, Code>>,
}

impl<'a> Font<'a> {
    fn new(font: hayro_font::Font<'a>, dict: &Dict<'a>) -> Self {
        let is = |key, name: &str| dict.get::<Name<'_>>(key).is_some_and(|it| it.as_str() == name);
        let name = dict.get::<Name<'_>>("BaseFont");
        let name = name.as_ref().map_or("", Name::as_str);
        let name = name.split_once('+').map_or(name, |(_, name)| name);
        let name = &name[..name.floor_char_boundary(MAX_NAME_BYTES)];
        // Such as `SymbolMT` and `Wingdings-Regular`.
        let family = name.split([',', '-']).next().unwrap_or(name).trim_end_matches("MT");
        let symbols = SymbolFont::named(family);
        let is_remapped = dict.contains_key("ToUnicode")
            || dict.contains_key("Encoding") && !is("Encoding", "WinAnsiEncoding");
        let is_type_3 = is("Subtype", "Type3");
        Self {
            dict: dict.clone(),
            name: name.to_owned(),
            symbols,
            has_own_codes: symbols.is_some() && is("Subtype", "TrueType") && !is_remapped,
            glyph_names: OnceCell::new(),
            is_vertical: !font.is_horizontal(),
            scale: if is_type_3 { type_3_scale(&font) } else { 1.0 },
            is_composite: is("Subtype", "Type0"),
            is_type_3,
            short_codes: Box::new([const { OnceCell::new() }; 256]),
            long_codes: RefCell::default(),
            font,
        }
    }

    /// Hands each code of `string` to `show`, and whether word spacing applies to it.
    pub(super) fn decode(&self, string: &[u8], mut show: impl FnMut(&Code, bool)) {
        if !self.is_composite {
            for &byte in string {
                let code = CharCode { value: byte.into(), len: 1 };
                let cell = &self.short_codes[usize::from(byte)];
                show(cell.get_or_init(|| self.look_up(code)), byte == b' ');
            }
            return;
        }
        let (mut known, mut offset) = (self.long_codes.borrow_mut(), 0);
        while offset < string.len() {
            let code = self.font.read_code(string, offset);
            offset += usize::from(code.len);
            // Codes of four bytes could otherwise fill the memory.
            if known.len() > usize::from(u16::MAX) {
                known.clear();
            }
            let is_space = code == CharCode { value: b' '.into(), len: 1 };
            show(known.entry(code).or_insert_with(|| self.look_up(code)), is_space);
        }
    }

    fn look_up(&self, code: CharCode) -> Code {
        let advance = self.font.code_advance(code) / f64::from(UNITS_PER_EM);
        let advance = if self.is_vertical { advance.y } else { advance.x };
        let unicode = match self.font.glyph(self.font.map_code(code), code) {
            FontGlyph::Outline(glyph) => glyph.as_unicode(),
            FontGlyph::Type3(glyph) => glyph.as_unicode(),
        };
        let stated = match unicode {
            _ if self.has_own_codes => String::from_iter(char::from_u32(0xf000 + code.value)),
            Some(BfString::Char(character)) => {
                math_fonts::sign_for(character, &self.name, advance).unwrap_or(character).into()
            }
            // InDesign states " ." for a full stop, if it also drew a thin space with that glyph.
            Some(BfString::String(text)) if !text.trim().is_empty() => text.trim().to_owned(),
            Some(BfString::String(text)) => text,
            None => String::from_iter(self.by_glyph_name(code.value)),
        };
        Code { text: characters::as_seen(&stated, self.symbols).into(), advance }
    }

    /// For the names that hayro does not know.
    fn by_glyph_name(&self, code: u32) -> Option<char> {
        let name = self.glyph_names.get_or_init(|| glyph_names(&self.dict)).get(&code)?;
        if self.is_type_3 {
            numbered_glyph(name, code)
        } else {
            math_fonts::sign_named(name.as_str())
        }
    }
}

fn glyph_names<'a>(font: &Dict<'a>) -> HashMap<u32, Name<'a>> {
    let encoding = font.get::<Dict<'a>>("Encoding").unwrap_or_default();
    let (mut names, mut code) = (HashMap::new(), 0);
    for item in encoding.get::<Array<'a>>("Differences").unwrap_or_default().iter() {
        match item {
            Object::Number(number) => code = number.as_i64() as u32,
            Object::Name(name) if code < 256 => {
                names.insert(code, name);
                code += 1;
            }
            _ => {}
        }
    }
    names
}

/// TeX's bitmap fonts name each glyph by its code, as `a65`, and their letters are at ASCII's.
fn numbered_glyph(name: &Name<'_>, code: u32) -> Option<char> {
    let number = name.as_str().trim_start_matches(char::is_alphabetic).parse::<u32>().ok()?;
    let character = char::from_u32(code)?;
    if number == code && character.is_ascii_graphic() { Some(character) } else { None }
}

/// Letters are about half an em wide.
fn type_3_scale(font: &hayro_font::Font<'_>) -> f64 {
    let width = |value| font.code_advance(CharCode { value, len: 1 }).x.abs();
    let widths: Vec<f64> = (0..256).map(width).filter(|&width| width > 0.0).collect();
    let scale = 2.0 * widths.iter().sum::<f64>() / widths.len() as f64 / f64::from(UNITS_PER_EM);
    if scale.is_normal() && !(0.4..=2.5).contains(&scale) { scale } else { 1.0 }
}

/// The fonts that have been loaded.
pub(super) struct Fonts<'a> {
    cache: FontCache<'a>,
    settings: InterpreterSettings,
    /// By the bytes of their dictionaries, which is how hayro tells them apart.
    loaded: FxHashMap<&'a [u8], Option<Rc<Font<'a>>>>,
    programs: HashSet<ObjectIdentifier>,
    budget: &'a PdfBudget<'a>,
    pub(super) held: Held<'a>,
}

impl<'a> Fonts<'a> {
    pub(super) fn new(budget: &'a PdfBudget<'a>) -> Self {
        Self {
            cache: FontCache::new(),
            // Text needs no outlines, so hayro's built-in stand-ins serve for every font.
            settings: InterpreterSettings::default(),
            loaded: FxHashMap::default(),
            programs: HashSet::new(),
            budget,
            held: budget.hold_nothing(),
        }
    }

    /// A font that is missing or cannot be loaded gives Helvetica, as in a viewer.
    pub(super) fn get(&mut self, dict: &Dict<'a>) -> Result<Option<Rc<Font<'a>>>, Error> {
        if let Some(font) = self.loaded.get(dict.data()) {
            return Ok(font.clone());
        }
        self.measure(dict)?;
        let InterpreterSettings { font_resolver, cmap_resolver, .. } = &self.settings;
        let font = match self.cache.font(dict, font_resolver, cmap_resolver) {
            Some(font) => Some(Font::new(font, dict)),
            None => {
                let font = self.cache.standard_font(StandardFont::Helvetica, font_resolver);
                font.map(|font| Font::new(font, &Dict::empty()))
            }
        };
        let font = font.map(Rc::new);
        self.loaded.insert(dict.data(), font.clone());
        Ok(font)
    }

    /// Measures every stream that hayro decodes to load the font.
    fn measure(&mut self, font: &Dict<'a>) -> Result<(), Error> {
        let descendants = font.get::<Array<'a>>("DescendantFonts");
        let descendant = descendants.and_then(|all| all.iter::<Dict<'a>>().next());
        self.held.add(FONT_BYTES)?;
        resources::check_widths(font)?;
        let system = descendant.as_ref().and_then(|it| it.get::<Dict<'_>>("CIDSystemInfo"));
        let ordering = system.and_then(|it| strings::text(&it, "Ordering"));
        let encoding = font.get::<Name<'_>>("Encoding");
        let has_own_maps = font.contains_key("ToUnicode")
            && encoding.is_none_or(|name| name.starts_with(b"Identity"));
        if ordering.is_some_and(|it| it != "Identity") && !has_own_maps {
            self.held.add(BUILT_IN_MAP_BYTES)?;
        }

        let mut streams: Vec<Stream<'a>> = font.get("ToUnicode").into_iter().collect();
        let base_map = |map: &Stream<'a>| map.dict().get("UseCMap");
        streams.extend(std::iter::successors(font.get("Encoding"), base_map).take(MAX_MAP_DEPTH));
        for dict in descendant.iter().chain([font]) {
            streams.extend(dict.get::<Stream<'a>>("CIDToGIDMap"));
            let descriptor = dict.get::<Dict<'a>>("FontDescriptor").unwrap_or_default();
            for key in ["FontFile", "FontFile2", "FontFile3"] {
                // hayro loads a program once, however many fonts share it.
                if let Some(program) = descriptor.get::<Stream<'a>>(key)
                    && !self.programs.contains(&program.obj_id())
                {
                    self.hold(&program)?;
                    self.programs.insert(program.obj_id());
                }
            }
        }
        for stream in streams.iter() {
            self.hold(stream)?;
        }
        Ok(())
    }

    fn hold(&mut self, stream: &Stream<'a>) -> Result<(), Error> {
        let bytes = filters::measure(stream, MAX_STREAM_BYTES, self.budget)?.buffer_bytes;
        self.held.add(bytes)
    }
}
