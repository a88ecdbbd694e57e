//! How much memory there is, and large zeroed arrays that fail with an error instead of an abort.

use std::fs;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::sync::atomic::{AtomicU8, AtomicU32, AtomicU64};

use bytemuck::Pod;

use crate::error::Error;

/// Below this, asking the system would take a good part of the time that the work does.
pub(crate) const NOT_WORTH_ASKING: u64 = 16 << 20;
const MOST_BYTES: u64 = 1 << 44;
pub(crate) const HUGE_PAGE: usize = 2 << 20;

/// Refuses a task that needs more than `limit`, or more than the machine or container has free.
pub(crate) fn require(task: &str, needed: u64, limit: Option<u64>) -> Result<(), Error> {
    let free = (needed > NOT_WORTH_ASKING).then(free).flatten();
    // With no figure from the system, at least refuse what no address space could hold.
    let addressable = (needed > MOST_BYTES).then_some(MOST_BYTES);
    match free.into_iter().chain(limit).chain(addressable).min() {
        Some(available) if needed > available => {
            Err(Error::Memory { task: task.to_owned(), needed, available })
        }
        _ => Ok(()),
    }
}

/// The bytes that one of many boards may take at once, up to `most`, if it would like `wanted`.
pub(crate) fn share_of_a_thread(wanted: u64, most: u64) -> u64 {
    let free = (wanted > NOT_WORTH_ASKING).then(free).flatten().unwrap_or(most);
    (free / 2 / rayon::current_num_threads() as u64).min(most)
}

/// The error for a task whose allocation has just failed.
pub(crate) fn refused(task: &str, needed: u64) -> Error {
    let available = free().unwrap_or(0).min(needed.saturating_sub(1));
    Error::Memory { task: task.to_owned(), needed, available }
}

/// The bytes that the machine, any container, and the process's own limit can still give.
pub(crate) fn free() -> Option<u64> {
    free_on_linux(Path::new("/")).or_else(free_on_a_desktop)
}

#[cfg(any(target_os = "macos", windows))]
fn free_on_a_desktop() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    // macOS reports none once it compresses memory, and can still give what is not in use.
    let unused = system.total_memory().saturating_sub(system.used_memory());
    Some(system.available_memory().max(unused)).filter(|&bytes| bytes > 0)
}

/// A browser gives a worker little more than this, and never takes any back.
#[cfg(target_family = "wasm")]
fn free_on_a_desktop() -> Option<u64> {
    Some(1_000_000_000)
}

/// On other systems a failed allocation is the only guard.
#[cfg(not(any(target_os = "macos", windows, target_family = "wasm")))]
fn free_on_a_desktop() -> Option<u64> {
    None
}

fn free_on_linux(root: &Path) -> Option<u64> {
    let read = |path: &Path| fs::read_to_string(root.join(path)).unwrap_or_default();
    let field = |text: &str, name: &str| -> Option<u64> {
        text.lines()
            .find_map(|line| line.strip_prefix(name)?.split_whitespace().next()?.parse().ok())
    };
    let proc_field = |file: &str, name: &str| field(&read(&Path::new("proc").join(file)), name);
    let mut limits = Vec::from_iter(proc_field("meminfo", "MemAvailable:").map(|kib| kib * 1024));
    // These are `ulimit -v` and `ulimit -d`.
    for (limit, used) in [("Max address space", "VmSize:"), ("Max data size", "VmData:")] {
        let used = proc_field("self/status", used).unwrap_or(0) * 1024;
        limits.extend(proc_field("self/limits", limit).map(|limit| limit.saturating_sub(used)));
    }
    for line in read(Path::new("proc/self/cgroup")).lines() {
        let (mount, ceilings, usage, prefix, group): (_, &[&str], _, _, _) =
            match line.splitn(3, ':').collect::<Vec<_>>()[..] {
                // Above `memory.high` the kernel throttles a process until it is as good as hung.
                [_, "", group] => ("", &["memory.max", "memory.high"], "memory.current", "", group),
                [_, "memory", group] => {
                    ("memory", &["memory.limit_in_bytes"], "memory.usage_in_bytes", "total_", group)
                }
                _ => continue,
            };
        // Every enclosing group's limit applies, and a container may see only the outermost.
        for group in Path::new(group.trim_start_matches('/')).ancestors() {
            let folder = Path::new("sys/fs/cgroup").join(mount).join(group);
            let number = |file: &str| field(&read(&folder.join(file)), "");
            let Some(limit) = ceilings.iter().copied().filter_map(number).min() else { continue };
            // Both lists of cached file pages can be reclaimed. Shared memory is on neither.
            let statistics = read(&folder.join("memory.stat"));
            let cached = ["inactive_file ", "active_file ", "slab_reclaimable "];
            let reclaimable = cached
                .iter()
                .filter_map(|name| field(&statistics, &format!("{prefix}{name}")))
                .sum();
            limits
                .push(limit.saturating_sub(number(usage).unwrap_or(0).saturating_sub(reclaimable)));
        }
    }
    limits.into_iter().min()
}

#[cfg(not(target_family = "wasm"))]
use memmap2::MmapMut as Pages;

#[cfg(not(target_family = "wasm"))]
fn zeroed_pages(bytes: usize) -> std::io::Result<Pages> {
    Pages::map_anon(bytes)
}

/// A browser has no maps.
#[cfg(target_family = "wasm")]
type Pages = Box<[u8]>;

#[cfg(target_family = "wasm")]
fn zeroed_pages(bytes: usize) -> std::io::Result<Pages> {
    bytemuck::try_zeroed_slice_box(bytes).map_err(|()| std::io::ErrorKind::OutOfMemory.into())
}

fn takes_huge_pages(bytes: u64) -> bool {
    cfg!(target_os = "linux") && bytes >= HUGE_PAGE as u64 / 4
}

/// The memory that a [`Zeroed`] of this many bytes takes.
pub(crate) fn in_whole_pages(bytes: u64) -> u64 {
    if takes_huge_pages(bytes) { bytes.next_multiple_of(HUGE_PAGE as u64) } else { bytes }
}

/// A zeroed array, in huge pages where the system has them: a search touches all of it.
#[derive(Debug)]
pub(crate) struct Zeroed<T> {
    map: Pages,
    bytes: std::ops::Range<usize>,
    item: PhantomData<T>,
}

impl<T: Pod> Zeroed<T> {
    pub fn new(len: u64) -> Result<Self, Error> {
        Self::with_room(len, len)
    }

    /// An array of which only the first `used` items are likely to be touched.
    pub fn with_room(used: u64, len: u64) -> Result<Self, Error> {
        let wanted = len.saturating_mul(size_of::<T>() as u64);
        let refused =
            |cause| Error::Io { action: format!("allocate {}", crate::text::size(wanted)), cause };
        let bytes = usize::try_from(wanted).unwrap_or(usize::MAX);
        // A huge page must lie wholly inside the map, so leave room to round both ends.
        let is_huge = takes_huge_pages(used.saturating_mul(size_of::<T>() as u64));
        let alignment = if is_huge { HUGE_PAGE } else { crate::simd::CACHE_LINE };
        let map = zeroed_pages(bytes.saturating_add(2 * alignment)).map_err(refused)?;
        let start = map.as_ptr().addr().wrapping_neg() % alignment;
        // Only advice: without huge pages the array is the same, and slower to fill.
        #[cfg(target_os = "linux")]
        if is_huge {
            let _ = map.advise(memmap2::Advice::HugePage);
        }
        Ok(Self { map, bytes: start..start + bytes, item: PhantomData })
    }
}

impl<T: Pod> Deref for Zeroed<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.map[self.bytes.clone()])
    }
}

impl<T: Pod> DerefMut for Zeroed<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.map[self.bytes.clone()])
    }
}

macro_rules! shared_view {
    ($($integer:ty => $atomic:ty),*) => {$(
        impl Zeroed<$integer> {
            /// The same array, for many threads to write at once.
            #[allow(unsafe_code)]
            pub fn atomic(&mut self) -> &[$atomic] {
                // SAFETY: an atomic has its integer's size and values, the array starts on a cache
                // line, and the exclusive borrow keeps plain accesses out while this lives.
                unsafe { std::slice::from_raw_parts(self.as_mut_ptr().cast(), self.len()) }
            }
        }
    )*};
}
shared_view!(u8 => AtomicU8, u32 => AtomicU32, u64 => AtomicU64);

#[cfg(test)]
mod tests {
    use super::*;

    fn free_with(files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        free_on_linux(root.path())
    }

    const MACHINE: (&str, &str) = ("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:  8000 kB\n");

    #[test]
    fn without_a_container_the_machine_decides() {
        assert_eq!(free_with(&[MACHINE]), Some(8_192_000));
        assert_eq!(free_with(&[]), None);
    }

    #[test]
    fn the_tightest_enclosing_cgroup_decides() {
        let files = [
            MACHINE,
            ("proc/self/cgroup", "0::/outer/inner\n"),
            ("sys/fs/cgroup/outer/inner/memory.max", "max\n"),
            ("sys/fs/cgroup/outer/memory.max", "5000\n"),
            ("sys/fs/cgroup/outer/memory.current", "1500\n"),
            ("sys/fs/cgroup/outer/memory.stat", "anon 1000\ninactive_file 500\n"),
        ];
        assert_eq!(free_with(&files), Some(4000));
    }

    #[test]
    fn active_page_cache_is_free_and_the_high_mark_is_a_limit() {
        let files = [
            MACHINE,
            ("proc/self/cgroup", "0::/\n"),
            ("sys/fs/cgroup/memory.max", "9000\n"),
            ("sys/fs/cgroup/memory.high", "5000\n"),
            ("sys/fs/cgroup/memory.current", "4900\n"),
            ("sys/fs/cgroup/memory.stat", "anon 1000\ninactive_file 100\nactive_file 3800\n"),
        ];
        assert_eq!(free_with(&files), Some(4000));
    }

    #[test]
    fn a_limit_on_the_address_space_counts() {
        let limits = ("proc/self/limits", "Max address space   5024   unlimited   bytes\n");
        assert_eq!(
            free_with(&[MACHINE, limits, ("proc/self/status", "VmSize:  1 kB\n")]),
            Some(4000)
        );
    }

    #[test]
    fn a_version_1_cgroup_is_found_at_the_mount_point() {
        let files = [
            MACHINE,
            ("proc/self/cgroup", "5:cpu:/\n4:memory:/docker/abc\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n"),
            ("sys/fs/cgroup/memory/memory.usage_in_bytes", "1000\n"),
        ];
        assert_eq!(free_with(&files), Some(6000));
    }
}
