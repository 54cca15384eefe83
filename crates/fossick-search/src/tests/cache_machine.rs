//! The promise: after any change, a warm search equals a cold one.
//!
//! Real timestamps here are too fine to show a racy stamp, so the clock and the stamps are
//! simulated: time stands still until a step moves it.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::modes::{absent_word, can_cache, is_search_worker};
use super::tree::Tree;
use crate::sys::{DirOpener, HookPoint, Hooks, Stamp, TestHooks};
use crate::{Config, Engine, Glob, Grep, GrepOutput, StoredIndex};

const DIRS: &[&str] = &["a", "b", "a/c", "b/c"];
const FILES: &[&str] = &["f", "a/f", "a/g", "b/f", "a/c/f", "b/c/f", "b/c/g"];
const GLOBS: &[&str] = &["f", "a/**", "*/c/*", "!c"];
const HOST_GLOBS: &[&str] = &["g", "a/c", "b/*", ".gitignore"];
/// The texts that files are given. All have one length, so that a rewrite keeps the size.
const WORDS: &[&str] = &["apricot_1", "bilberry2", "coconut_3", "binary\0_4"];

#[derive(Clone, Debug)]
enum Step {
    Write(&'static str, &'static str),
    WriteKeepingMtime(&'static str, &'static str),
    Delete(&'static str),
    Recreate(&'static str, &'static str),
    Rename(&'static str, &'static str),
    HardLink(&'static str, &'static str),
    Chmod(&'static str, bool),
    SwapDirs(&'static str, &'static str),
    DeleteDir(&'static str),
    Ignore(&'static str, &'static str),
    /// The next file to be indexed is changed before it is recorded.
    ChangeWhileBuilding(&'static str),
    /// The next events are lost, as in an overflow.
    Overflow,
    Wait(u64),
    /// Lets every stamp become stable, and the cache fill.
    Warm,
    /// The engine is replaced by a new one, which has only what was stored.
    Restart,
    /// A second engine brings the stored index up to date, as another process would.
    WarmAnother,
    /// Changes one of the stored index's files: which, at which byte, and whether to cut it there.
    Damage(Index, Index, bool),
}

fn steps() -> impl Strategy<Value = Step> {
    let (file, dir, word) = (|| select(FILES), || select(DIRS), || select(WORDS));
    let rules = select(&[".gitignore", "a/.gitignore", "b/c/.ignore", ".git/info/exclude"][..]);
    prop_oneof![
        5 => (file(), word()).prop_map(|(file, word)| Step::Write(file, word)),
        2 => (file(), word()).prop_map(|(file, word)| Step::WriteKeepingMtime(file, word)),
        1 => file().prop_map(Step::Delete),
        1 => (file(), word()).prop_map(|(file, word)| Step::Recreate(file, word)),
        2 => (file(), file()).prop_map(|(from, to)| Step::Rename(from, to)),
        2 => (file(), file()).prop_map(|(from, to)| Step::HardLink(from, to)),
        1 => (file(), any::<bool>()).prop_map(|(file, readable)| Step::Chmod(file, readable)),
        2 => (dir(), dir()).prop_map(|(one, other)| Step::SwapDirs(one, other)),
        1 => dir().prop_map(Step::DeleteDir),
        2 => (rules, select(&["f", "g", "c", "#"][..])).prop_map(|(file, rule)| Step::Ignore(file, rule)),
        1 => word().prop_map(Step::ChangeWhileBuilding),
        3 => Just(Step::Overflow),
        2 => select(&[0, 1, 2, 61][..]).prop_map(Step::Wait),
        2 => Just(Step::Restart),
        2 => Just(Step::WarmAnother),
        2 => any::<(Index, Index, bool)>().prop_map(|(file, byte, cuts)| Step::Damage(file, byte, cuts)),
        6 => Just(Step::Warm),
    ]
}

#[derive(Default)]
struct Simulation(Mutex<State>);

#[derive(Default)]
struct State {
    seconds: u64,
    /// Each inode's mtime and ctime.
    times: HashMap<u64, (u64, u64)>,
    unreadable: Vec<u64>,
    change_while_building: Option<&'static str>,
    overflows: bool,
    opens_of_last: usize,
}

fn inode(path: &Path) -> Option<u64> {
    let dir = path.parent()?.canonicalize().ok()?;
    let handle = DirOpener::default().open(|| &dir, &dir, false).ok()?;
    Some(handle.stat(path.file_name()?).ok()?.inode)
}

impl State {
    fn touch(&mut self, path: &Path, moves_mtime: bool) {
        if let Some(inode) = inode(path) {
            let times = self.times.entry(inode).or_default();
            *times = (if moves_mtime { self.seconds } else { times.0 }, self.seconds);
        }
    }

    /// Runs an action that adds or removes the names `paths`, and stamps what the kernel would.
    fn relink(&mut self, paths: &[&Path], action: impl FnOnce() -> io::Result<()>) {
        paths.iter().for_each(|path| self.touch(path, false));
        let _ = action();
        for path in paths {
            self.touch(path, false);
            self.touch(path.parent().unwrap(), true);
        }
    }

    fn write(&mut self, path: &Path, text: &str, moves_mtime: bool) {
        let missing: Vec<_> = path.ancestors().take_while(|it| !it.exists()).collect();
        self.relink(&missing, || {
            fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text))
        });
        self.touch(path, moves_mtime || !missing.is_empty());
        // A new file may have the inode of a deleted one.
        if !missing.is_empty() {
            self.unreadable.retain(|&it| Some(it) != inode(path));
        }
    }
}

impl Hooks for Simulation {
    fn at(&self, point: HookPoint, path: &Path) -> io::Result<()> {
        let mut state = self.0.lock().unwrap();
        if point == HookPoint::OpenFile && path.ends_with("last") && is_search_worker() {
            state.opens_of_last += 1;
        }
        match point {
            // Permissions mean nothing to root, so they are enforced here.
            HookPoint::OpenFile if inode(path).is_some_and(|it| state.unreadable.contains(&it)) => {
                return Err(io::ErrorKind::PermissionDenied.into());
            }
            HookPoint::FileIndexed => state
                .change_while_building
                .take()
                .into_iter()
                .for_each(|word| state.write(path, word, true)),
            HookPoint::ReadEvents if std::mem::take(&mut state.overflows) => {
                return Err(io::ErrorKind::Other.into());
            }
            _ => {}
        }
        Ok(())
    }

    fn stamp(&self, real: Stamp) -> Stamp {
        let (modified, changed) =
            self.0.lock().unwrap().times.get(&real.inode).copied().unwrap_or_default();
        Stamp {
            modified: modified as i64 * 1_000_000_000,
            changed: changed as i64 * 1_000_000_000,
            ..real
        }
    }

    fn now(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_secs(self.0.lock().unwrap().seconds)
    }
}

fn apply(step: &Step, tree: &Tree, state: &mut State) {
    let path = |name: &str| -> PathBuf { tree.path(name) };
    let rename = |state: &mut State, from: &Path, to: &Path| {
        state.relink(&[from, to], || fs::rename(from, to))
    };
    let delete = |state: &mut State, file: &Path| state.relink(&[file], || fs::remove_file(file));
    match *step {
        Step::Write(file, text) | Step::Ignore(file, text) => state.write(&path(file), text, true),
        Step::WriteKeepingMtime(file, word) => state.write(&path(file), word, false),
        Step::Delete(file) => delete(state, &path(file)),
        Step::Recreate(file, word) => {
            delete(state, &path(file));
            state.write(&path(file), word, true);
        }
        Step::Rename(from, to) => rename(state, &path(from), &path(to)),
        Step::HardLink(from, to) => {
            delete(state, &path(to));
            state.relink(&[&path(to)], || fs::hard_link(path(from), path(to)));
        }
        Step::Chmod(file, readable) => {
            let Some(inode) = inode(&path(file)) else { return };
            // This changes nothing on disk but the ctime, and queues an event.
            fs::set_permissions(path(file), path(file).metadata().unwrap().permissions()).unwrap();
            state.unreadable.retain(|&it| it != inode);
            if !readable {
                state.unreadable.push(inode);
            }
            state.touch(&path(file), false);
        }
        Step::SwapDirs(one, other) => {
            for (from, to) in [(one, "aside"), (other, one), ("aside", other)] {
                rename(state, &path(from), &path(to));
            }
        }
        Step::DeleteDir(dir) => {
            // What has another name outside the directory loses a link.
            FILES
                .iter()
                .filter(|file| file.starts_with(dir))
                .for_each(|file| state.touch(&path(file), false));
            state.relink(&[&path(dir)], || fs::remove_dir_all(path(dir)));
        }
        Step::ChangeWhileBuilding(word) => state.change_while_building = Some(word),
        Step::Overflow => state.overflows = true,
        Step::Wait(seconds) => state.seconds += seconds,
        Step::Warm | Step::WarmAnother => state.seconds += 3,
        Step::Restart => {}
        Step::Damage(file, byte, cuts) => drop(damage(tree, file, byte, cuts)),
    }
}

/// Damages one file of the stored index. That is done in place, so that an engine which has the
/// file open meets it too.
fn damage(tree: &Tree, file: Index, byte: Index, cuts: bool) -> Option<()> {
    let index = StoredIndex::find(&tree.path("../cache"), &tree.path(""))?;
    let files: Vec<_> = index.location().read_dir().ok()?.flatten().collect();
    let path = files.get(file.index(files.len().max(1)))?.path();
    let mut file = fs::File::options().write(true).open(path).ok()?;
    let at = byte.index(file.metadata().ok()?.len() as usize + 1) as u64;
    file.seek(SeekFrom::Start(at)).ok()?;
    if cuts { file.set_len(at).ok() } else { file.write_all(b"\x55").ok() }
}

proptest! {
    #![proptest_config(super::seeded(24))]

    #[test]
    fn a_warm_search_equals_a_cold_one(
        rounds in prop::collection::vec((prop::collection::vec(steps(), 1..3), select(GLOBS), 0..3_usize), 25),
        deny in prop::option::of(select(HOST_GLOBS)),
        exclude in prop::option::of(select(HOST_GLOBS)),
        watch: bool,
        is_stored: bool,
    ) {
        let tree = Tree::new(&FILES.iter().map(|file| (*file, WORDS[0])).collect::<Vec<_>>());
        if !can_cache(&tree.path("")) {
            return Ok(());
        }
        let world = Arc::new(Simulation::default());
        world.0.lock().unwrap().seconds = 100;
        let (deny, exclude) = (Vec::from_iter(deny.map(Into::into)), Vec::from_iter(exclude.map(Into::into)));
        let config = Config { deny, exclude, ..tree.config() };
        let engine = |config| Engine::with_hooks(&config, TestHooks(Some(world.clone()))).unwrap();
        let index_dir = is_stored.then(|| tree.path("../cache"));
        let cached = Config { watch, index_dir, cache_bytes: 1 << 28, ..config.clone() };
        let (cold, mut warm, another) = (engine(config), engine(cached.clone()), engine(cached.clone()));
        // A save fails if it meets damage.
        let is_damaged = std::cell::Cell::new(false);
        let fill = |engine: &Engine| assert!(engine.warm(None, None).is_ok() || is_damaged.get());
        fill(&warm);
        for (round, glob, offset) in rounds {
            for step in &round {
                apply(step, &tree, &mut world.0.lock().unwrap());
                match step {
                    Step::Warm => fill(&warm),
                    Step::WarmAnother if is_stored => fill(&another),
                    Step::Restart if is_stored => warm = engine(cached.clone()),
                    Step::Damage(..) => is_damaged.set(is_stored),
                    _ => {}
                }
            }
            // The indexer also runs on its own, and must not change the tree between the two calls.
            let armed = world.0.lock().unwrap().change_while_building.take();
            let one_call = engine(Config { update_cache: false, ..cached.clone() });
            prop_assert_eq!(one_call.grep(&Grep::new(WORDS[1])), cold.grep(&Grep::new(WORDS[1])));
            for word in &WORDS[..3] {
                let whole = Grep { output: GrepOutput::Files, ..Grep::new(*word) };
                let page = Grep { globs: vec![glob.into()], offset, limit: Some(2), ..whole.clone() };
                for request in [whole, page] {
                    prop_assert_eq!(warm.grep(&request), cold.grep(&request));
                }
            }
            for request in [Glob::new("*"), Glob { offset, limit: Some(2), ..Glob::new(glob) }] {
                prop_assert_eq!(warm.glob(&request), cold.glob(&request));
            }
            world.0.lock().unwrap().change_while_building = armed;
        }

        // After all that, the cache still works: a file with a stable stamp is not opened.
        world.0.lock().unwrap().change_while_building = None;
        apply(&Step::Write("last", WORDS[0]), &tree, &mut world.0.lock().unwrap());
        apply(&Step::Warm, &tree, &mut world.0.lock().unwrap());
        fill(&warm);
        world.0.lock().unwrap().opens_of_last = 0;
        prop_assert!(warm.grep(&absent_word()).unwrap().report.searched > 0);
        prop_assert_eq!(world.0.lock().unwrap().opens_of_last, 0);
    }
}
