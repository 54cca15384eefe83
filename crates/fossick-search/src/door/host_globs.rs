//! The host's `deny` and `exclude` globs.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::globs::{Name, Rules, Verdict, dir_bytes};
use crate::limits::IGNORE_RULES;
use crate::{Error, ErrorKind};

#[derive(Debug, Default)]
pub(crate) struct HostGlobs(Vec<Layer>);

#[derive(Debug)]
struct Layer {
    /// `None` for the absolute globs.
    root: Option<PathBuf>,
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
    pub(super) fn new(globs: &[String], roots: &[&Path], folds: bool) -> Result<Self, Error> {
        let (mut relative, mut anywhere, mut absolute) = (Vec::new(), Vec::new(), Vec::new());
        for glob in globs {
            let glob = if cfg!(windows) { glob.replace('\\', "/") } else { glob.clone() };
            let (sign, body) = glob.split_at(usize::from(glob.starts_with('!')));
            if matches!(body, "" | "/") || body.contains(['\n', '\r']) {
                return Err(invalid(format_args!("{glob:?} is empty, or holds a line break")));
            }
            // `/secret` could be absolute, or anchored as in an ignore file. It is taken as both.
            if Path::new(body).is_absolute() || body.split('/').any(|part| part == "..") {
                let spellings = [Some(body.to_owned()), with_real_prefix(body, roots[0])];
                let spellings = spellings.into_iter().flatten();
                absolute
                    .extend(spellings.map(|it| format!("{sign}/{}", it.trim_start_matches('/'))));
            }
            let body = body.strip_prefix('.').filter(|it| it.starts_with('/')).unwrap_or(body);
            let line = format!("{sign}{}{body}", if body.starts_with('#') { "\\" } else { "" });
            if !body.trim_end_matches('/').contains('/') || body.starts_with("**/") {
                anywhere.push(line.clone());
            }
            relative.push(line);
        }
        let others = roots[1..].iter().map(|root| (Some(*root), &anywhere));
        let mut layers = Vec::new();
        for (root, lines) in others.chain([(Some(roots[0]), &relative), (None, &absolute)]) {
            let text = lines.join("\n");
            for is_folded in [false, true].into_iter().filter(|it| !text.is_empty() && *it <= folds)
            {
                let text = if is_folded { fold(text.as_bytes()) } else { text.as_bytes().into() };
                let rules = Rules::parse(&String::from_utf8_lossy(&text), IGNORE_RULES)
                    .ok_or_else(|| Error::too_large("the policy", IGNORE_RULES, "globs"))?;
                rules.fault().map_or(Ok(()), |fault| Err(invalid(fault)))?;
                layers.push(Layer { root: root.map(Path::to_owned), rules, is_folded });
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
        let bytes =
            dir_bytes(self.root.as_ref().map_or(Some(path), |it| path.strip_prefix(it).ok())?);
        let bytes = without_prefix(&bytes);
        Some(if self.is_folded { fold(bytes).into_owned() } else { bytes.to_owned() })
    }

    fn matches(&self, dir: &[u8], name: &[u8], is_dir: bool) -> bool {
        let name = if self.is_folded { fold(name) } else { name.into() };
        self.rules.judge(dir, Name::new(&name), is_dir) == Some(Verdict::Ignore)
    }
}

/// Drops the leading `/`, or Windows's `//?/`.
fn without_prefix(path: &[u8]) -> &[u8] {
    let prefixes: [&[u8]; 3] = [b"//?/UNC/", b"//?/", b"/"];
    prefixes.iter().find_map(|prefix| path.strip_prefix(*prefix)).unwrap_or(path)
}

fn fold(bytes: &[u8]) -> Cow<'_, [u8]> {
    if bytes.iter().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        return bytes.into();
    }
    let text = String::from_utf8_lossy(bytes);
    let folded = text.nfd().flat_map(char::to_uppercase).flat_map(char::to_lowercase);
    folded.nfc().collect::<String>().into_bytes().into()
}

/// `glob` with the links and the `..` in its literal directory resolved.
fn with_real_prefix(glob: &str, root: &Path) -> Option<String> {
    let literal = &glob[..glob.find(['*', '?', '[', '{', '\\']).unwrap_or(glob.len())];
    let (real, rest) = literal.rmatch_indices('/').find_map(|(at, _)| {
        Some((root.join(&glob[..=at]).canonicalize().ok()?, &glob[at + 1..]))
    })?;
    let mut spelled = String::new();
    for c in String::from_utf8_lossy(without_prefix(&dir_bytes(&real))).chars() {
        spelled.extend("*?[]{}\\".contains(c).then_some('\\').into_iter().chain([c]));
    }
    Some(spelled + rest)
}

fn invalid(why: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::InvalidPattern, format!("invalid glob in the policy: {why}"))
}
