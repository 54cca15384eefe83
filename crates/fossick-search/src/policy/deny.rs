//! The host's `deny` globs, kept up to date with the links that they name.
//!
//! If `.env` is denied and is a link to `conf/prod.txt`, the secret is in `conf/prod.txt`. So each
//! call first looks where such links lead. Finding every link would take a walk of the whole tree:
//! only those that a glob reaches without `**` are covered.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::host_glob::{HostGlob, line_for};
use super::host_globs::HostGlobs;
use super::listings::Listings;
use crate::error::Error;
use crate::lock::lock;

pub(super) struct Deny {
    roots: Vec<PathBuf>,
    globs: Vec<HostGlob>,
    /// For each glob, the gitignore lines for absolute paths that it had when the engine was built.
    /// An exception (`!glob`) keeps these, so that no link that appears later can widen it.
    first_lines: Vec<Vec<String>>,
    /// The matcher of denied paths, and the gitignore lines for absolute paths that went into it.
    /// The matcher is rebuilt only when those change.
    current: Mutex<(Arc<HostGlobs>, Vec<String>)>,
}

impl Deny {
    /// Compiles the host's `deny` globs. `roots` has the engine's main root first, and then any
    /// further ones. Those after the first `lasting_roots` are allowed for one call, and a link can deny them.
    pub(super) fn new(
        globs: &[String],
        roots: &[&Path],
        lasting_roots: usize,
    ) -> Result<Self, Error> {
        let globs = HostGlob::parse_all(globs, roots)?;
        let first_lines: Vec<_> =
            globs.iter().map(|glob| glob.absolute_lines(&mut Listings::default())).collect();
        let lines = first_lines.concat();
        let matcher = Arc::new(HostGlobs::new(roots[0], &globs, &lines, true)?);
        let roots = roots[..lasting_roots].iter().map(|root| root.to_path_buf()).collect();
        Ok(Self { roots, globs, first_lines, current: Mutex::new((matcher, lines)) })
    }

    pub(super) fn current(&self) -> Arc<HostGlobs> {
        lock(&self.current).0.clone()
    }

    /// Looks again where the denied symbolic links lead, and denies those targets too.
    pub(super) fn refresh(&self) -> Result<(), Error> {
        let listings = &mut Listings::folding_case();
        // The targets come first, so that every exception holds against them.
        let mut lines: Vec<_> =
            self.link_targets(listings).iter().map(|path| line_for(path)).collect();
        for (glob, first_lines) in self.globs.iter().zip(&self.first_lines) {
            if glob.is_exception {
                lines.extend_from_slice(first_lines);
            } else {
                lines.extend(glob.absolute_lines(listings));
            }
        }
        if let Some(error) = &listings.shortage {
            return Err(Error::io(Path::new(""), error));
        }
        if lock(&self.current).1 != lines {
            let matcher = HostGlobs::new(&self.roots[0], &self.globs, &lines, true)?;
            *lock(&self.current) = (Arc::new(matcher), lines);
        }
        Ok(())
    }

    /// The real paths that denied symbolic links lead to. Only the directories in which a glob
    /// matches by name are searched for such links.
    fn link_targets(&self, listings: &mut Listings) -> BTreeSet<PathBuf> {
        let dirs: BTreeSet<_> =
            self.globs.iter().flat_map(|glob| glob.dirs_to_list(listings)).collect();
        let (denied, mut targets) = (self.current(), BTreeSet::new());
        for link in dirs.iter().flat_map(|dir| listings.links_in(dir)) {
            if denied.covers(&link, true)
                && let Ok(target) = link.canonicalize()
                && denied.covers(&link, target.is_dir())
                // A link back up the tree must not deny all of it.
                && !self.roots.iter().any(|root| root.starts_with(&target))
            {
                targets.insert(target);
            }
        }
        targets
    }
}
