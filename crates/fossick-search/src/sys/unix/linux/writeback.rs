//! Making a file's stamp tell the truth about writes through a memory mapping.
//!
//! A store moves a timestamp only when it faults, and a page that is already dirty does not
//! fault. Writing the file's dirty pages back protects them again, so the next store shows.
//!
//! `FIEMAP` with its `SYNC` flag does that on a read-only handle, with no disk barrier. Unlike
//! `sync_file_range` it reaches the real file under overlayfs, and it fails where that file is on
//! tmpfs, whose pages are never protected.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;

use rustix::ioctl::{Opcode, Updater, ioctl, opcode};

use crate::sys::Stamp;

/// The argument of the `FIEMAP` ioctl: Linux's `struct fiemap`, without its trailing array.
#[repr(C)]
#[derive(Default)]
struct Fiemap {
    start: u64,
    length: u64,
    flags: u32,
    mapped_extents: u32,
    extent_count: u32,
    reserved: u32,
}

const FS_IOC_FIEMAP: Opcode = opcode::read_write::<Fiemap>(b'f', 11);
const FIEMAP_FLAG_SYNC: u32 = 1;

/// Writes the file's dirty pages to disk, and returns a stamp that any later change will alter,
/// even one through a memory mapping. Fails if that cannot be promised.
#[allow(unsafe_code, reason = "no crate wraps this call, and without it nothing can be cached")]
pub(crate) fn write_back_and_stamp(file: &File) -> io::Result<Stamp> {
    // Taken first: a store between the two calls then shows as a changed stamp.
    let stamp = crate::sys::system::fstat(file.as_fd())?;
    if stamp.kind != crate::sys::Kind::File {
        return Err(io::ErrorKind::Unsupported.into());
    }
    let mut request = Fiemap { length: 1, flags: FIEMAP_FLAG_SYNC, ..Fiemap::default() };
    // SAFETY: on a regular file this opcode takes a `struct fiemap`, which `Fiemap` mirrors. With
    // `extent_count` at zero, the kernel writes nothing past its end.
    unsafe { ioctl(file, Updater::<FS_IOC_FIEMAP, Fiemap>::new(&mut request)) }?;
    Ok(stamp)
}
