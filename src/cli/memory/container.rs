//! The memory that Linux's control groups leave to the process.

use std::fs::read_to_string;
use std::path::Path;

/// The least that is free in the process's group or in any group above it, if one has a limit.
pub fn free() -> Option<u64> {
    free_under(Path::new("/sys/fs/cgroup"), &read_to_string("/proc/self/cgroup").ok()?)
}

/// A container may see its own group as the root, so folders that are missing are passed over.
fn free_under(root: &Path, memberships: &str) -> Option<u64> {
    let in_hierarchy = |membership: &str| {
        let (controllers, group) = membership.split_once(':')?.1.split_once(':')?;
        let root = match controllers {
            "" => root.to_owned(),
            _ if controllers.split(',').any(|name| name == "memory") => root.join(controllers),
            _ => return None,
        };
        let groups = Path::new(group.trim_start_matches('/')).ancestors();
        groups.filter_map(|group| free_in(&root.join(group))).min()
    };
    memberships.lines().filter_map(in_hierarchy).min()
}

/// Reads the files of either version. Cached files count as free, since the kernel drops them.
fn free_in(group: &Path) -> Option<u64> {
    let stat = read_to_string(group.join("memory.stat")).unwrap_or_default();
    let figure = |name: &str| {
        stat.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' ')?.parse().ok())
    };
    let setting = |file| read_to_string(group.join(file)).ok()?.trim().parse::<u64>().ok();
    let limits = ["memory.max", "memory.limit_in_bytes"].into_iter().filter_map(setting);
    let limit = limits.chain(figure("hierarchical_memory_limit")).min()?;
    let used = [["total_rss", "anon"], ["total_shmem", "shmem"]]
        .into_iter()
        .filter_map(|names| names.into_iter().find_map(figure));
    Some(limit.saturating_sub(used.sum()))
}

#[test]
fn the_tightest_of_the_parent_groups_counts() {
    let root = tempfile::tempdir().unwrap();
    for (file, text) in [
        ("pod/memory.max", "1000\n"),
        ("pod/memory.stat", "anon 600\nanon_thp 5\nfile 300\nshmem 100\n"),
        ("pod/job/memory.max", "800\n"),
        ("pod/job/task/memory.max", "max\n"),
        ("full/memory.max", "10\n"),
        ("full/memory.stat", "anon 20\n"),
        ("memory/memory.limit_in_bytes", "9000\n"),
        (
            "memory/memory.stat",
            "hierarchical_memory_limit 700\nshmem 1\ntotal_rss 190\ntotal_shmem 10\n",
        ),
    ] {
        let file = root.path().join(file);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, text).unwrap();
    }
    let free = |memberships| free_under(root.path(), memberships);
    assert_eq!(free("0::/pod/job/task\n"), Some(300));
    assert_eq!(free("0::/full\n"), Some(0));
    assert_eq!(free("5:cpu:/pod\n4:memory:/unseen/job\n0::/\n"), Some(500));
    assert_eq!(free("0::/elsewhere\n"), None);
}
