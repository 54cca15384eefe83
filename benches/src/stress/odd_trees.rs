//! Trees too large for a test.

use std::fs::{self, File};
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use fossick_search::{Engine, Glob, Grep};
use rustix::fs::{Mode, OFlags, mkdirat, openat};

use crate::lab::{Lab, cold_engine, command, output};
use crate::measure::{at_most, millis, own_megabytes};

pub(crate) fn run(lab: &Lab) -> Result<()> {
    let wide = lab.scratch()?;
    for index in 0..1_000_000 {
        let name = |index: u32| wide.path().join(format!("file-{index:07}.txt"));
        match index % 50_000 {
            0 => fs::write(name(index), if index == 950_000 { "kiwi" } else { "fig" })?,
            step => fs::hard_link(name(index - step), name(index))?,
        }
    }
    let engine = Engine::new(wide.path())?;
    let (time, found) = millis(|| Ok(engine.grep(&Grep::new("kiwi"))?))?;
    let (glob_time, listed) =
        millis(|| Ok(engine.glob(&Glob { limit: Some(100), ..Glob::new("*") })?))?;
    ensure!(found.files.len() == 50_000 && listed.total == 1_000_000);
    println!("a million files in one directory: grep {time:.0} ms, glob {glob_time:.0} ms");
    drop(engine);
    late_glob(lab, wide.path())?;

    let deep = lab.scratch()?;
    let mut dir = File::open(deep.path())?;
    for _ in 0..2000 {
        let file = openat(&dir, "z", OFlags::CREATE | OFlags::WRONLY, Mode::RUSR)?;
        rustix::io::write(file, b"kiwi")?;
        mkdirat(&dir, "deeper", Mode::RWXU)?;
        dir = openat(&dir, "deeper", OFlags::DIRECTORY, Mode::empty())?.into();
    }
    let searched = millis(|| Ok(Engine::new(deep.path())?.grep(&Grep::new("kiwi"))?));
    // The standard library would need a descriptor for each level.
    output(&mut command("rm", deep.path(), &["-rf", "deeper"]))?;
    let (time, found) = searched?;
    ensure!(found.files.len() == 2000);
    println!("a tree 2,000 deep: {time:.0} ms");
    at_most("peak MB", own_megabytes("VmHWM")?, 512.0);
    Ok(())
}

/// A glob with no limit, over a million ignored files, that its deadline meets at every stage.
fn late_glob(lab: &Lab, wide: &Path) -> Result<()> {
    let root = lab.scratch()?;
    fs::write(root.path().join(".ignore"), "wide")?;
    fs::rename(wide, root.path().join("wide"))?;
    let engine = cold_engine(root.path())?;
    let (whole, found) = millis(|| Ok(engine.glob(&Glob::new("*"))?))?;
    ensure!(found.files.len() == 1_000_001);
    drop(found);
    let mut latest = 0.0_f64;
    for percent in [30.0, 50.0, 70.0, 80.0, 90.0, 95.0, 98.0] {
        let timeout = whole * percent / 100.0;
        let request =
            Glob { timeout: Some(Duration::from_secs_f64(timeout / 1e3)), ..Glob::new("*") };
        latest = latest.max(millis(|| Ok(engine.glob(&request)))?.0 - timeout);
    }
    at_most("ms by which a glob of all of them is late, at worst", latest, 50.0);
    Ok(())
}
