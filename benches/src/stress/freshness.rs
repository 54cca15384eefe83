//! A warm engine against a cold one, with real clocks, git and memory mappings.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use fossick_search::{Config, Engine, Glob, Grep};

use crate::lab::{Lab, Peer, cold_engine, command, output};

/// Longer than the cache waits before it believes a stamp.
const SETTLE: Duration = Duration::from_millis(2200);

pub(crate) fn run(lab: &Lab) -> Result<()> {
    checkouts(lab)?;
    mapped_writes(lab)
}

pub(crate) fn mapped_writes(lab: &Lab) -> Result<()> {
    let scratch = lab.scratch()?;
    let dir = scratch.path();
    ["own", "lower", "upper", "work", "overlay", "tmpfs", "stacked"]
        .iter()
        .try_for_each(|it| fs::create_dir(dir.join(it)))?;
    mapping("the data directory's file system", &dir.join("own"))?;
    let mount = |args: &str| command("mount", dir, &args.split(' ').collect::<Vec<_>>()).status();
    if !mount("-t tmpfs none tmpfs")?.success() {
        println!("tmpfs and overlayfs were not tried: mounting them needs root");
        return Ok(());
    }
    let outcome = (|| {
        ["tmpfs/upper", "tmpfs/work"].iter().try_for_each(|it| fs::create_dir(dir.join(it)))?;
        if !mount("-t overlay none -o lowerdir=lower,upperdir=upper,workdir=work overlay")?
            .success()
        {
            println!("overlayfs was not tried: it cannot be mounted here");
            return mapping("tmpfs", &dir.join("tmpfs"));
        }
        ensure!(
            mount(
                "-t overlay none -o lowerdir=lower,upperdir=tmpfs/upper,workdir=tmpfs/work stacked"
            )?
            .success()
        );
        let mounts =
            [("tmpfs", "tmpfs"), ("overlayfs", "overlay"), ("overlayfs over tmpfs", "stacked")];
        mounts.iter().try_for_each(|(name, at)| mapping(name, &dir.join(at)))
    })();
    command("umount", dir, &["-l", "stacked", "overlay", "tmpfs"]).status()?;
    outcome
}

/// A second store to a page that is already dirty, after the cache has indexed the file.
fn mapping(name: &str, dir: &Path) -> Result<()> {
    fs::write(dir.join("mapped"), " ".repeat(100))?;
    let mut python = command("python3", dir, &[]);
    python.arg(Lab::peer_script("mapped.py")).arg("mapped");
    let (mut writer, engine) = (Peer::start(python)?, Engine::new(dir)?);
    writer.ask("apricot_jam")?;
    std::thread::sleep(SETTLE);
    engine.warm(None, None)?;
    let is_cached = engine.status().indexed_files > 0;
    writer.ask("bilberry_pie")?;
    ensure!(
        engine.grep(&Grep::new("bilberry_pie"))?.files.len() == 1,
        "{name}: a store was missed"
    );
    let cached = if is_cached { "cached" } else { "not cached" };
    println!("a store through a live mapping is seen on {name}, which is {cached}");
    Ok(())
}

fn checkouts(lab: &Lab) -> Result<()> {
    let tree = lab.scratch()?;
    let shell = |script: &str| output(&mut command("sh", tree.path(), &["-ec", script]));
    output(command("cp", tree.path(), &["-r"]).arg(lab.kernel.join("kernel")).arg("."))?;
    shell(
        "git init -q -b one; git config user.name bench; git config user.email bench@example.invalid
         git add -A; git commit -qm one; git checkout -qb two
         sed -i s/mutex_lock/xetum_kcol/ kernel/*.c; git mv kernel/sched kernel/moved
         git rm -qr kernel/bpf; echo 'ring_*' > kernel/trace/.gitignore; git add -A; git commit -qm two",
    )?;
    let warm = [false, true]
        .map(|watch| Engine::with_config(Config { watch, ..Config::new(tree.path()) }));
    let (warm, cold) =
        (warm.into_iter().collect::<Result<Vec<_>, _>>()?, cold_engine(tree.path())?);
    const ROUNDS: usize = 100;
    for round in 0..ROUNDS {
        ensure!(
            shell(&format!("git checkout -q {}; echo done", ["one", "two"][round % 2]))?
                == b"done\n"
        );
        for engine in &warm {
            for request in
                ["mutex_lock", "xetum_kcol", "ring_buffer_event", "sched_entity"].map(Grep::new)
            {
                ensure!(
                    engine.grep(&request)? == cold.grep(&request)?,
                    "round {round}: {request:?} is stale"
                );
            }
            ensure!(
                engine.glob(&Glob::new("*"))? == cold.glob(&Glob::new("*"))?,
                "round {round}: glob is stale"
            );
        }
        if round % 15 == 0 {
            std::thread::sleep(SETTLE);
            warm.iter().try_for_each(|engine| engine.warm(None, None).map(drop))?;
        }
    }
    println!("{ROUNDS} git checkouts, in both modes: each warm answer equals the cold one");
    Ok(())
}
