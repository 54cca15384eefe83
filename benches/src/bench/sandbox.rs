//! Cold scans where `openat2` is missing: under gVisor, and behind a seccomp filter.

use anyhow::{Result, ensure};
use rustix::fs::{CWD, Mode, OFlags, ResolveFlags, openat2};
use rustix::io::Errno;
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use super::cold::{DJANGO, KERNEL};
use super::versus::scans;
use crate::lab::Lab;
use crate::measure::mean_at_least;

pub(crate) fn run(lab: &Lab) -> Result<()> {
    // Old kernels give the first, and some containers' filters the second.
    for (name, errno, queries) in
        [("ENOSYS", Errno::NOSYS, KERNEL), ("EPERM", Errno::PERM, &KERNEL[..1])]
    {
        // A filter holds for the thread that sets it, and for the processes which that starts.
        let filtered = || {
            refuse_openat2(errno)?;
            scans(lab, &format!("openat2 gives {name}, kernel"), &lab.kernel, queries, 5)
        };
        let ratios = std::thread::scope(|scope| scope.spawn(filtered).join());
        mean_at_least("rg ÷ ours", &ratios.expect("the scans do not panic")?, 1.0);
    }
    lab.run_in_gvisor("inside-gvisor")
}

/// The part that runs in the sandbox, so that its start is not timed.
pub(crate) fn inside_gvisor(lab: &Lab) -> Result<()> {
    // One scan of the kernel takes rg over 20 s there.
    mean_at_least("rg ÷ ours", &scans(lab, "gVisor, django", &lab.django, DJANGO, 3)?, 1.0);
    Ok(())
}

fn refuse_openat2(errno: Errno) -> Result<()> {
    let filter = SeccompFilter::new(
        [(libc::SYS_openat2, Vec::new())].into(),
        SeccompAction::Allow,
        SeccompAction::Errno(errno.raw_os_error().try_into()?),
        std::env::consts::ARCH.try_into()?,
    )?;
    seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?;
    let opened = openat2(CWD, ".", OFlags::PATH, Mode::empty(), ResolveFlags::empty());
    ensure!(opened.err() == Some(errno), "the filter has no effect");
    Ok(())
}
