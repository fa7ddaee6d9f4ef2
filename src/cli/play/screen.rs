//! Takes over the terminal, and gives it back however the process ends.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use crossterm::terminal::{self as modes, Clear, ClearType};
use crossterm::{cursor, execute, queue};

use crate::cli::terminal;
use crate::report::Game;

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// The terminal, in raw mode and on its alternate screen until this is dropped.
pub struct Screen(());

impl Screen {
    pub fn take_over() -> io::Result<Self> {
        // Where a panic aborts nothing is dropped, and its message belongs on the usual screen.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            give_back();
            report(panic);
        }));
        #[cfg(unix)]
        give_back_on_signals()?;
        // A signal that comes now waits for the lock, and so finds the whole change to undo.
        let mut out = io::stdout().lock();
        IS_TAKEN.store(true, SeqCst);
        let screen = Self(());
        modes::enable_raw_mode()?;
        execute!(out, modes::EnterAlternateScreen, modes::DisableLineWrap, cursor::Hide)?;
        Ok(screen)
    }

    #[expect(clippy::unused_self, reason = "only one who has taken the terminal may draw on it")]
    pub fn show(&mut self, game: &mut Game) -> io::Result<()> {
        let height = modes::size().map(|size| size.1).ok().filter(|&rows| rows > 0).unwrap_or(24);
        let mut frame = Vec::new();
        for (line, row) in game.screen(terminal::look(false), height.into()).iter().zip(0..) {
            queue!(frame, cursor::MoveTo(0, row), Clear(ClearType::CurrentLine))?;
            frame.write_all(line.as_bytes())?;
        }
        queue!(frame, Clear(ClearType::FromCursorDown))?;
        let _held = io::stdout().lock();
        if IS_TAKEN.load(SeqCst) { terminal::print(frame) } else { Ok(()) }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        give_back();
    }
}

/// Does nothing unless the terminal has been taken over.
pub fn give_back() {
    let mut out = io::stdout().lock();
    if IS_TAKEN.swap(false, SeqCst) {
        execute!(out, cursor::Show, modes::EnableLineWrap, modes::LeaveAlternateScreen).ok();
        modes::disable_raw_mode().ok();
    }
}

/// The signal then ends the process as it would have.
#[cfg(unix)]
fn give_back_on_signals() -> io::Result<()> {
    use signal_hook::consts::signal as named;

    give_back_on_abort()?;
    let mut signals = signal_hook::iterator::Signals::new([
        named::SIGHUP,
        named::SIGINT,
        named::SIGQUIT,
        named::SIGTERM,
        named::SIGUSR1,
        named::SIGUSR2,
        named::SIGALRM,
        named::SIGVTALRM,
        named::SIGPROF,
        named::SIGXCPU,
        named::SIGXFSZ,
        named::SIGTRAP,
        named::SIGSYS,
        named::SIGABRT,
    ])?;
    std::thread::Builder::new().spawn(move || {
        for signal in signals.forever() {
            // Held to the end, so that the terminal is not taken again in between.
            let _held = io::stdout().lock();
            give_back();
            signal_hook::low_level::emulate_default_handler(signal).ok();
        }
    })?;
    Ok(())
}

/// `abort` ends the process as soon as the handler returns, so no other thread can do this.
#[cfg(unix)]
#[expect(unsafe_code, reason = "a signal handler must keep to what is safe in one")]
fn give_back_on_abort() -> io::Result<()> {
    use rustix::{stdio::stdout, termios};

    let first_modes = termios::tcgetattr(stdout())?;
    let mut leave = Vec::new();
    queue!(leave, cursor::Show, modes::EnableLineWrap, modes::LeaveAlternateScreen)?;
    let restore = move || {
        if IS_TAKEN.swap(false, SeqCst) {
            rustix::io::write(stdout(), &leave).ok();
            termios::tcsetattr(stdout(), termios::OptionalActions::Now, &first_modes).ok();
        }
    };
    // SAFETY: it takes no lock and allocates nothing, and both calls are async-signal-safe.
    unsafe { signal_hook::low_level::register(signal_hook::consts::SIGABRT, restore) }.map(drop)
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Read;

    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    use super::*;

    const CHILD: &str = "PUZZLE_TEST_PANICS";

    /// Runs itself again in a terminal, where it panics as a release build would: without a drop.
    #[test]
    fn a_panic_gives_the_terminal_back() {
        if std::env::var_os(CHILD).is_some() {
            std::mem::forget(Screen::take_over().unwrap());
            panic!("on purpose");
        }
        let pty = native_pty_system().openpty(PtySize::default()).unwrap();
        let modes = pty.master.get_termios();
        let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
        command.args(["a_panic_gives_the_terminal_back", "--nocapture"]);
        command.env(CHILD, "1");
        let mut child = pty.slave.spawn_command(command).unwrap();
        drop(pty.slave);
        let mut output = String::new();
        pty.master.try_clone_reader().unwrap().read_to_string(&mut output).unwrap();
        assert!(!child.wait().unwrap().success());
        let places =
            ["\x1b[?1049h", "\x1b[?25h", "\x1b[?1049l", "on purpose"].map(|it| output.find(it));
        assert!(places[0].is_some() && places.is_sorted(), "{output:?}");
        assert_eq!(pty.master.get_termios(), modes);
    }
}
