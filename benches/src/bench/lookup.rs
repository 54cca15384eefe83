//! Going to a definition in the kernel, beside a grep for the same word, through MCP.

use anyhow::{Result, ensure};
use serde_json::json;

use super::selective::settled_server;
use crate::lab::Lab;
use crate::measure::{at_most, geometric_mean};

/// Names with the files that define them, from rare words to those in thousands of files.
const NAMES: [(&str, &str); 12] = [
    ("tcp_send_probe0", "net/ipv4/tcp_output.c"),
    ("wake_up_new_task", "kernel/sched/core.c"),
    ("ext4_fill_super", "fs/ext4/super.c"),
    ("FOLL_LONGTERM", "include/linux/mm.h"),
    ("vfs_read", "fs/read_write.c"),
    ("do_mmap", "mm/mmap.c"),
    ("io_ring_ctx", "include/linux/io_uring_types.h"),
    ("blk_mq_freeze_queue", "block/blk-mq.c"),
    ("kthread_should_stop", "kernel/kthread.c"),
    ("schedule_timeout", "kernel/time/timer.c"),
    ("kmalloc", "include/linux/slab.h"),
    ("task_struct", "include/linux/sched.h"),
];

pub(crate) fn run(lab: &Lab) -> Result<()> {
    for (mode, flags) in [("default", &[][..]), ("watch", &["--watch"])] {
        // Each word is new to its server, so that no outline is kept from an earlier call.
        let mut server = settled_server(lab, &lab.kernel, flags, None)?;
        let mut ratios = [Vec::new(), Vec::new()];
        for (name, file) in NAMES {
            let grep = |mode| json!({"pattern": name, "word": true, "output_mode": mode, "head_limit": 10_000});
            server.call("grep", &grep("files_with_matches"))?;
            let (count, _) = server.call("grep", &grep("count"))?;
            let (lookup, text) =
                server.call("read_file", &json!({"target_file": ".", "symbol": name}))?;
            ensure!(text.contains(file), "{name} was not found in {file}");
            let (lines, _) = server.call("grep", &grep("content"))?;
            println!(
                "{lookup:7.2} ms | grep's counts {count:7.2} | its lines {lines:7.2} | {name}"
            );
            ratios[0].push(lookup / count);
            ratios[1].push(lookup / lines);
        }
        for (what, ratios) in ["counts", "lines"].iter().zip(ratios) {
            at_most(&format!("{mode}: a lookup ÷ grep's {what}"), geometric_mean(&ratios), 1.5);
        }
    }
    Ok(())
}
