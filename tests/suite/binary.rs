//! Runs the binary in a scratch folder.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

/// What a run printed, and its exit status.
#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// The exit status, and the output without its last line end.
    pub fn answer(&self) -> (i32, &str) {
        (self.status, self.stdout.trim_end())
    }

    /// The object on each line of the output.
    pub fn json(&self) -> Vec<serde_json::Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
    }

    /// Asserts that its output has all of these.
    #[track_caller]
    pub fn shows(&self, parts: &[&str]) {
        for part in parts {
            assert!(self.stdout.contains(part), "no `{part}` in\n{}{}", self.stdout, self.stderr);
        }
    }

    /// Asserts that it ended with status 2 and said this.
    #[track_caller]
    pub fn refuses(&self, words: &str) {
        assert!(self.status == 2 && self.stderr.contains(words), "no `{words}` in {self:#?}");
    }
}

/// An empty folder that is deleted afterwards.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Adds a file.
    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        self.write(name, contents);
        self
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path().join(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path().join(name)).unwrap()
    }

    /// The binary, ready to start here with its three streams piped and no say on colour.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_puzzle"));
        command.args(arguments).current_dir(self.path());
        command.env_remove("NO_COLOR").env_remove("CLICOLOR").env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Runs a line of `sh`, in which `puzzle` is the binary.
    #[cfg(unix)]
    pub fn shell(&self, line: &str) -> Run {
        let script = format!("puzzle() {{ \"$0\" \"$@\"; }}; {line}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_puzzle")]).current_dir(self.path());
        let output = shell.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Run { status: output.status.code().unwrap(), stdout, stderr }
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.feed(arguments, "")
    }

    /// Runs with this on standard input.
    pub fn feed(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
        let mut child = self.command(arguments).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
        let output = std::thread::scope(|scope| {
            // The binary may end without reading it all.
            scope.spawn(move || stdin.write_all(input).ok());
            child.wait_with_output().unwrap()
        });
        let stderr = String::from_utf8(output.stderr).unwrap();
        let status = output.status.code().filter(|status| *status <= 3);
        let status = status.unwrap_or_else(|| panic!("{arguments:?}: {}\n{stderr}", output.status));
        Run { status, stdout: String::from_utf8(output.stdout).unwrap(), stderr }
    }
}

/// Runs `puzzle` in an empty folder.
pub fn puzzle(arguments: &[&str]) -> Run {
    Folder::new().run(arguments)
}

/// Runs `puzzle run test.puzzle` with these options, on a file that holds `source`.
pub fn solve(source: &str, options: &[&str]) -> Run {
    Folder::new().with("test.puzzle", source).run(&[&["run", "test.puzzle"], options].concat())
}
