//! The host's `deny` and `exclude` globs.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::readings::{Lines, invalid, without_prefix};
use crate::Error;
use crate::globs::{Name, Rules, Verdict, dir_bytes};
use crate::limits::IGNORE_RULES;

#[derive(Debug, Default)]
pub(crate) struct HostGlobs(Vec<Layer>);

#[derive(Debug)]
struct Layer {
    /// Where the rules apply; `None` is everywhere.
    root: Option<PathBuf>,
    /// The rules see the whole path, and not only the part below the root.
    is_absolute: bool,
    rules: Rules,
    /// The rules and the paths are compared without case or Unicode form. No file system is asked
    /// whether it cares, since that can differ from one directory to the next.
    is_folded: bool,
}

/// One directory as each layer spells it.
#[derive(Debug, Default)]
pub(crate) struct View(Vec<(usize, Vec<u8>)>);

impl View {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl HostGlobs {
    /// The first of `roots` is the root. In the others, only globs for any depth apply.
    ///
    /// With `is_strict`, as for `deny`, a glob holds under every reading that it could have been
    /// given: whatever the case, through any link, and for all of a further root's own path.
    pub(super) fn new(globs: &[String], roots: &[&Path], is_strict: bool) -> Result<Self, Error> {
        let Lines { relative, anywhere, absolute } = Lines::new(globs, roots[0], is_strict)?;
        let others = roots[1..].iter().map(|root| (Some(*root), is_strict, &anywhere));
        let mut layers = Vec::new();
        for (root, is_absolute, lines) in
            others.chain([(Some(roots[0]), false, &relative), (None, true, &absolute)])
        {
            let text = lines.join("\n");
            let has_effect = lines.iter().any(|line| !line.starts_with('!'));
            for is_folded in [false, true].into_iter().filter(|&it| has_effect && it <= is_strict) {
                let text = if is_folded { fold(text.as_bytes()) } else { text.as_bytes().into() };
                let rules = Rules::parse(&String::from_utf8_lossy(&text), IGNORE_RULES)
                    .ok_or_else(|| Error::too_large("the policy", IGNORE_RULES, "globs"))?;
                rules.fault().map_or(Ok(()), |fault| Err(invalid(fault)))?;
                layers.push(Layer {
                    root: root.map(Path::to_owned),
                    is_absolute,
                    rules,
                    is_folded,
                });
            }
        }
        Ok(Self(layers))
    }

    /// Prepares to match the names in a directory that goes by each of `paths`.
    pub(crate) fn view<'a>(&self, paths: impl IntoIterator<Item = &'a Path>) -> View {
        let mut view = View::default();
        for path in paths {
            let spell = |(index, layer): (usize, &Layer)| Some((index, layer.spell(path)?));
            view.0.extend(self.0.iter().enumerate().filter_map(spell));
        }
        view
    }

    #[inline]
    pub(crate) fn matches(&self, view: &View, name: &[u8], is_dir: bool) -> bool {
        view.0.iter().any(|(index, dir)| self.0[*index].matches(dir, name, is_dir))
    }

    /// Whether the absolute `path`, or a directory above it, matches.
    pub(crate) fn covers(&self, path: &Path, is_dir: bool) -> bool {
        self.0.iter().any(|layer| {
            let (bytes, mut start) = (layer.spell(path).unwrap_or_default(), 0);
            memchr::memchr_iter(b'/', &bytes).any(|end| {
                let (dir, name) = bytes[..end].split_at(std::mem::replace(&mut start, end + 1));
                layer.matches(dir, name, is_dir || start < bytes.len())
            })
        })
    }
}

impl Layer {
    /// `path` relative to this layer, with a `/` after each component.
    fn spell(&self, path: &Path) -> Option<Vec<u8>> {
        let below = self.root.as_ref().map_or(Some(path), |it| path.strip_prefix(it).ok())?;
        let bytes = dir_bytes(if self.is_absolute { path } else { below });
        let bytes = without_prefix(&bytes);
        Some(if self.is_folded { fold(bytes).into_owned() } else { bytes.to_owned() })
    }

    fn matches(&self, dir: &[u8], name: &[u8], is_dir: bool) -> bool {
        let name = if self.is_folded { fold(name) } else { name.into() };
        self.rules.judge(dir, Name::new(&name), is_dir) == Some(Verdict::Ignore)
    }
}

fn fold(bytes: &[u8]) -> Cow<'_, [u8]> {
    if bytes.iter().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        return bytes.into();
    }
    let text = String::from_utf8_lossy(bytes);
    let folded = text.nfd().flat_map(char::to_uppercase).flat_map(char::to_lowercase);
    folded.nfc().collect::<String>().into_bytes().into()
}
