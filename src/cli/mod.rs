//! The command line: files, the terminal and the environment.

/// Runs the `puzzle` command on the process's arguments.
#[must_use]
pub fn command_line() -> std::process::ExitCode {
    std::process::ExitCode::from(2)
}
