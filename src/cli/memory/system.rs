//! What the operating system says of memory: the process's use, its caps, and what is free.

use std::sync::OnceLock;

use sysinfo::{MemoryRefreshKind, System};

/// What the process holds, in bytes. What the system will not say is 0.
#[derive(Clone, Copy, Default)]
pub struct Use {
    pub resident: u64,
    pub address_space: u64,
    pub data: u64,
}

/// It allocates nothing, so it works when memory has run out.
#[cfg(target_os = "linux")]
pub fn in_use() -> Use {
    use std::io::Read;

    let read = || {
        let mut line = [0; 160];
        let length = std::fs::File::open("/proc/self/statm").ok()?.read(&mut line).ok()?;
        let pages = str::from_utf8(&line[..length]).ok()?.split(' ');
        let page = rustix::param::page_size() as u64;
        let mut sizes = pages.map_while(|pages| Some(pages.parse::<u64>().ok()? * page));
        Some(Use { address_space: sizes.next()?, resident: sizes.next()?, data: sizes.nth(3)? })
    };
    read().unwrap_or_default()
}

#[cfg(not(target_os = "linux"))]
pub fn in_use() -> Use {
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate};

    let read = || {
        let (mut system, own) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
        let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, memory);
        Some(Use { resident: system.process(own)?.memory(), ..Use::default() })
    };
    crate::cli::allocator::exempt(read).unwrap_or_default()
}

/// What the machine could give without swapping.
pub fn free() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    (system.total_memory() > 0).then(|| system.available_memory())
}

/// What `ulimit -v` and `ulimit -d` allow, in bytes.
#[derive(Clone, Copy, Default)]
pub struct Caps {
    pub address_space: Option<u64>,
    pub data: Option<u64>,
}

impl Caps {
    pub fn get() -> Self {
        static CAPS: OnceLock<Caps> = OnceLock::new();
        *CAPS.get_or_init(Self::read)
    }

    pub fn least(self) -> Option<u64> {
        self.address_space.into_iter().chain(self.data).min()
    }

    #[cfg(target_os = "linux")]
    fn read() -> Self {
        use rustix::process::{Resource, getrlimit};

        let [address_space, data] = [Resource::As, Resource::Data].map(|it| getrlimit(it).current);
        // Each of glibc's arenas, of which there is one a thread, maps 64 MB that it may never use.
        #[cfg(target_env = "gnu")]
        #[expect(unsafe_code, reason = "only a C function sets this")]
        if let Some(cap) = address_space {
            // SAFETY: it takes no pointer, and locks what it changes.
            unsafe { libc::mallopt(libc::M_ARENA_MAX, (cap >> 30).clamp(1, 1024) as i32) };
        }
        Self { address_space, data }
    }

    #[cfg(not(target_os = "linux"))]
    fn read() -> Self {
        Self::default()
    }
}
