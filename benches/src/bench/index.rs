//! Building the stored index, and how it and the searches grow with ten times the files.

use std::path::Path;

use anyhow::{Result, ensure};
use fossick_search::StoredIndex;
use serde_json::json;

use super::selective::settled_server;
use super::warm::Edited;
use crate::lab::{Lab, command, output};
use crate::measure::{at_most, geometric_mean, millis, peak_megabytes};

/// The default cap of the cache.
const CAP_MEGABYTES: f64 = 256.0;
/// Names that the kernel tree has in a few files.
const RARE_NAMES: [&str; 9] = [
    "ext4_mb_regular_allocator",
    "tcp_rack_reo_timeout",
    "SCHED_FLAG_KEEP_PARAMS",
    "wq_watchdog_timer_fn",
    "cpuset_hotplug_workfn",
    "xfs_iwalk_threaded",
    "nvme_reset_work",
    "futex_lock_pi_atomic",
    "ovl_copy_up_one",
];

struct Figures {
    build_seconds: f64,
    disk_megabytes: f64,
    build_peak: f64,
    default_millis: f64,
    watch_millis: f64,
    server_peak: f64,
}

pub(crate) fn run(lab: &Lab) -> Result<()> {
    let once = measure(lab, &lab.kernel, &lab.kernel)?;
    at_most("seconds to build", once.build_seconds, 8.0);
    at_most("MB on disk", once.disk_megabytes, 100.0);
    at_most("peak MB of building", once.build_peak, 150.0);
    at_most("peak MB of a server with the stored index", once.server_peak, 150.0);
    let in_memory = settled_server(lab, &lab.kernel, &["--watch"], None)?.peak_megabytes()?;
    at_most("peak MB of a server that builds its index in memory", in_memory, 150.0);
    if !lab.wants("tenfold") {
        return Ok(());
    }

    // Real copies, since a watch cannot vouch for a file with several hard links.
    let tenfold = lab.scratch()?;
    for copy in 0..10 {
        let args = ["-r", &lab.kernel.to_string_lossy(), &copy.to_string()];
        output(&mut command("cp", tenfold.path(), &args))?;
    }
    // Files are written back unasked within this time, as the kernel tree's have been.
    std::thread::sleep(std::time::Duration::from_secs(60));
    let ten = measure(lab, tenfold.path(), &tenfold.path().join("0"))?;
    at_most(
        "ten times the files: building, times as long",
        ten.build_seconds / once.build_seconds,
        12.0,
    );
    at_most("the default search, times as long", ten.default_millis / once.default_millis, 12.0);
    at_most("a rare name under watch, times as long", ten.watch_millis / once.watch_millis, 3.0);
    at_most("peak MB", ten.build_peak.max(ten.server_peak), CAP_MEGABYTES);
    Ok(())
}

/// `kernel` is a copy of the kernel tree at or below `root`.
fn measure(lab: &Lab, root: &Path, kernel: &Path) -> Result<Figures> {
    let (cache, edited) = (lab.scratch()?, Edited::new(kernel)?);
    // `fossick index` would wait for the edited file to be two seconds old.
    std::thread::sleep(std::time::Duration::from_millis(2100));
    let mut index = lab.fossick(root, &["index"]);
    let (build_millis, (build_peak, errors)) =
        millis(|| peak_megabytes(index.env("XDG_CACHE_HOME", cache.path())))?;
    ensure!(errors.is_empty(), "{errors}");
    let stored = StoredIndex::find(&cache.path().join("fossick"), root);

    let (mut times, mut server_peak) = (Vec::new(), 0.0_f64);
    for flags in [&[][..], &["--watch"]] {
        let (mut server, mut each) =
            (settled_server(lab, root, flags, Some(cache.path()))?, Vec::new());
        for name in RARE_NAMES {
            edited.write(name)?;
            let (time, text) = server.call("grep", &json!({"pattern": name}))?;
            ensure!(text.contains("fossick_bench.c"), "{name}: the edit was missed");
            each.push(time);
        }
        times.push(geometric_mean(&each));
        server_peak = server_peak.max(server.peak_megabytes()?);
    }
    let figures = Figures {
        build_seconds: build_millis / 1e3,
        disk_megabytes: stored.map_or(0, |index| index.bytes()) as f64 / 1e6,
        build_peak,
        default_millis: times[0],
        watch_millis: times[1],
        server_peak,
    };
    println!(
        "built in {:.1} s and {build_peak:.0} MB, {:.0} MB on disk | a rare name {:.1} ms, with watch {:.2} ms, in {server_peak:.0} MB",
        figures.build_seconds, figures.disk_megabytes, times[0], times[1]
    );
    Ok(figures)
}
