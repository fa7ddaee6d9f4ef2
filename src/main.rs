//! The `puzzle` command.

fn main() -> std::process::ExitCode {
    puzzle_lang::command_line()
}
