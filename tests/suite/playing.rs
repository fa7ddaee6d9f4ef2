//! `puzzle play`, through a real terminal.

use std::io::{Read, Write};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::binary::{Folder, puzzle};
use crate::effects::{FENCED, LOOP, RISKS, TRAY};

const UP: &str = "\x1b[A";
const DOWN: &str = "\x1b[B";
const RIGHT: &str = "\x1b[C";
const LEFT: &str = "\x1b[D";

/// A game in a terminal of 24 by 80.
struct Player {
    terminal: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    game: Box<dyn Child + Send + Sync>,
    output: Receiver<Vec<u8>>,
    screen: vt100::Parser,
    first_modes: String,
    _folder: Folder,
}

impl Player {
    fn new(arguments: &[&str]) -> Self {
        Self::within(Folder::new(), arguments)
    }

    fn of(source: &str, options: &[&str]) -> Self {
        Self::within(Folder::new().with("p.puzzle", source), &[&["p.puzzle"], options].concat())
    }

    fn within(folder: Folder, arguments: &[&str]) -> Self {
        let pty = native_pty_system().openpty(PtySize::default()).unwrap();
        let first_modes = format!("{:?}", pty.master.get_termios());
        let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_puzzle"));
        command.arg("play");
        command.args(arguments);
        command.cwd(folder.path());
        let game = pty.slave.spawn_command(command).unwrap();
        let (mut reader, (sender, output)) = (pty.master.try_clone_reader().unwrap(), channel());
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = reader.read(&mut buffer) {
                sender.send(buffer[..length].to_vec()).ok();
            }
        });
        let keyboard = pty.master.take_writer().unwrap();
        let screen = vt100::Parser::default();
        let mut player = Self {
            terminal: pty.master,
            keyboard,
            game,
            output,
            screen,
            first_modes,
            _folder: folder,
        };
        player.press("", "q: quit");
        player
    }

    /// Takes in more output, unless there will be none.
    fn watch(&mut self) -> bool {
        let bytes = self.output.recv_timeout(Duration::from_mins(1));
        bytes.map(|bytes| self.screen.process(&bytes)).is_ok()
    }

    /// Types, and waits until the screen shows the text.
    #[track_caller]
    fn press(&mut self, keys: &str, text: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        while !self.screen.screen().contents().contains(text) {
            assert!(self.watch(), "no `{text}` on\n{}", self.screen.screen().contents());
        }
        self
    }

    #[track_caller]
    fn follow_hints(&mut self, states: impl IntoIterator<Item = String>) -> &mut Self {
        for state in states {
            self.press("h", "Hint: ").press("\r", &state);
        }
        self
    }

    fn modes(&self) -> String {
        format!("{:?}", self.terminal.get_termios())
    }

    /// Asserts that the game ends and leaves the terminal as it found it.
    #[track_caller]
    fn end(&mut self) -> portable_pty::ExitStatus {
        while self.watch() {}
        assert!(!self.screen.screen().alternate_screen() && !self.screen.screen().hide_cursor());
        assert_eq!(self.modes(), self.first_modes);
        self.game.wait().unwrap()
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        if matches!(self.game.try_wait(), Ok(None)) {
            self.game.kill().ok();
        }
    }
}

fn moves(last: usize) -> impl Iterator<Item = String> {
    (1..=last)
        .map(move |n| if n == last { format!("Solved! {n} move") } else { format!("\n{n} move") })
}

#[test]
fn keys_move_undo_restart_and_go_to_the_next_level() {
    let mut player = Player::new(&["robot"]);
    player.press(UP, "no such move").press(RIGHT, "1 move; the last was robot: step right");
    player.press("u", "0 moves").press("1", "\n1 move").press("r", "0 moves");
    player.press("n", "No room to swing").press("h", "This position is lost");
    player.press("n", "That was the last level.");
    assert!(player.end().success());
}

#[test]
fn hints_lead_to_a_best_solution_from_here() {
    Player::new(&["robot"])
        .press(&[RIGHT, LEFT].concat(), "2 moves")
        .follow_hints(moves(9).skip(2));
    // The var is part of the position: from here the first turn is already made.
    let mut tank = Player::new(&["tank"]);
    tank.press("1", "facing = right").press("h", "16 moves from the end");
}

#[test]
fn a_position_is_lost_only_if_that_is_proved() {
    let mut sokoban = Player::new(&["sokoban"]);
    sokoban
        .press(&[RIGHT, UP, UP, LEFT, DOWN].concat(), "5 moves")
        .press("h", "This position is lost");
    sokoban.press("uh", "Hint: ");
    // The trail is part of the position: without it, the way back would be open.
    let line =
        "grid 1 by 3 piece p at (0, 1) move p step horizontal prune revisit goal p == (0, 0)";
    Player::of(line, &[]).press(RIGHT, "No move is left").press("h", "This position is lost");
    let endless = "grid 9 by 9 var lit = none move pick everywhere set lit = lit ^ to
        goal count(lit) * count(lit) == 2";
    Player::of(endless, &["--time-limit=50ms"])
        .press("\r", "\n1 move")
        .press("h", "may still be solvable");
}

#[test]
fn a_slide_that_is_led_on_by_the_arrows_is_one_move() {
    let source = "grid 2 by 4 piece a at (0, 0) piece b at (1, 0) move a, b slide right
        goal b == (1, 3)";
    Player::of(source, &[])
        .press("\t", "b: slide right 3")
        .press(&RIGHT.repeat(3), "Solved! 1 move");
}

#[test]
fn pieces_are_laid_by_hand_or_by_hints() {
    let mut queens = Player::new(&["queens", "--set=n=4"]);
    queens.press("\r", "1 piece laid").press("h", "This position is lost");
    queens.press(&[DOWN, "\r"].concat(), "`attack` rules this out").press("\r", "1 piece laid");
    queens.press("r", "0 pieces").press(&[RIGHT, "\r"].concat(), "1 piece laid");
    queens.follow_hints(["2 pieces", "3 pieces", "Solved! 4 pieces"].map(String::from));
    let mut dominoes = Player::new(&["dominoes", "--set=n=2"]);
    dominoes
        .press(&[RIGHT, "\r"].concat(), "does not fit")
        .press(&["t\r", LEFT, "\r"].concat(), "Solved!");
}

#[test]
fn a_start_is_laid_before_the_moves() {
    let mut player = Player::new(&["word-search", "--set=word=SEE"]);
    player.press("\r", "`mismatch` rules this out").press("u", "0 pieces");
    player.press("h", "lay pen at (1, 3)").press("\r", "spelled S").follow_hints(moves(2));
}

#[test]
fn the_terminal_is_given_back_on_quit_and_on_ctrl_c() {
    for (key, signal) in [("q", None), ("\x03", Some("Interrupt"))] {
        let mut player = Player::new(&["robot"]);
        assert!(player.screen.screen().alternate_screen() && player.modes() != player.first_modes);
        let status = player.press(key, "").end();
        assert_eq!((status.success(), status.signal()), (signal.is_none(), signal));
    }
}

#[test]
fn the_terminal_is_given_back_on_a_signal() {
    for signal in ["TERM", "HUP", "INT", "USR1", "ALRM", "ABRT"] {
        let mut player = Player::new(&["robot"]);
        let kill = format!("kill -{signal} {}", player.game.process_id().unwrap());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert!(player.end().signal().is_some());
    }
}

#[test]
fn it_needs_a_terminal() {
    puzzle(&["play", "robot"]).refuses("needs a terminal");
}

#[test]
fn arrows_play_moves_that_have_a_direction_and_effects_are_shown_in_turn() {
    let mut player = Player::of(TRAY, &[]);
    player.press(RIGHT, "the last was tilt right");
    player.press("", "· · · R").press(DOWN, "Solved! 2 moves");
    player.press("r", "0 moves").follow_hints(moves(2));
    let far =
        "grid 1 by 30 piece p at (0, 0) move roll for d in horizontal: repeat { every p step d }
        goal p == (0, 29)";
    // It passes cells on which no state has it.
    Player::of(far, &[]).press(RIGHT, "· P ·").press("", "Solved! 1 move");
    Player::of(LOOP, &[]).press("\t\t", "[c]").press(LEFT, "Solved! 1 move");
    Player::of(RISKS, &[]).press(LEFT, "ruled out: an effect's prune");
    Player::of(FENCED, &[]).press("", "┃ a ┃ * ┃").press(RIGHT, "b: step right");
}

#[test]
fn an_arrow_turns_a_piece_that_faces_another_way() {
    let source = "grid 1 by 2 piece p at (0, 0) var facing = left move turn: set facing = -facing
        move walk: [p _] -> [_ p] toward facing goal p == (0, 1)";
    Player::of(source, &[]).press(RIGHT, "1 move, facing = right").press(RIGHT, "Solved! 2 moves");
}

#[test]
fn numbers_are_typed_in_but_not_over_givens() {
    let source = "grid [\"1..\"] mark d in 1..12 on board
        goal all c in cells('1'): d(c) == value(c)  goal d((0, 1)) == 12 and d((0, 2)) == 2";
    let mut player = Player::of(source, &[]);
    player.press("5", "That is given.").press(RIGHT, "[·]").press("12", "[12]");
    player.press(RIGHT, "[ ·]").press("0", "`d` is from 1 to 12.");
    player.press("\r", "Every place is filled, but").press("h", "This position is lost");
    player.press("u", "1 place filled").press("h", "`d` is 2 here").press("\r", "Solved!");
    player.press(".", "1 place filled").press("r", "0 places filled");
}

#[test]
fn a_loop_is_drawn_border_by_border() {
    let mut player = Player::of("grid 1 by 1 mark fence on borders(board) goal loop(fence)", &[]);
    player.press("x", "[×]").press("h", "This position is lost").press("\r", "[━]");
    player.press(DOWN, "1 place").press("\r", "`fence` has no place here.");
    player.press(LEFT, "[ ]").press("\r", "[┃]");
    player.follow_hints(["3 places filled", "Solved!"].map(String::from));
}

#[test]
fn a_rectangle_is_laid_by_its_corners_and_marks_come_before_moves() {
    let source = "grid [\"4.\", \"..\"] piece room shape rectangle anywhere times any
        goal free == none and all r in pieces(room): count(r) == value(r)";
    Player::of(source, &[]).press(&format!("{DOWN}\r{UP}{RIGHT}\r"), "Solved! 1 piece laid");
    let source = "grid 1 by 2 mark ice on board piece p at (0, 0)
        move p step right when to in ice  goal p == (0, 1)";
    let mut player = Player::of(source, &[]);
    player.press("g", "No move is left").press("r", "0 places filled");
    player.press(&format!("{RIGHT}\rg"), "0 moves").press(RIGHT, "Solved!");
}
