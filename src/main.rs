//! The `puzzle` command.

#[cfg(target_os = "linux")]
mod huge_pages;

use puzzle_lang::Limited;

#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: Limited<huge_pages::HugePages> = Limited(huge_pages::HugePages);

#[cfg(not(target_os = "linux"))]
#[global_allocator]
static ALLOCATOR: Limited<std::alloc::System> = Limited(std::alloc::System);

fn main() -> std::process::ExitCode {
    #[cfg(target_os = "linux")]
    huge_pages::keep_small_blocks();
    puzzle_lang::command_line()
}
