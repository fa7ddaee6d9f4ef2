//! Characters that can be put anywhere in a rectangle, and the signs in which lines meet.

use std::ops::Range;

use smallvec::SmallVec;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::block::{Block, Ink, Line, Look};

/// How thick a line is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    None,
    Light,
    Heavy,
}

/// The sign that has these arms: up, down, left and right.
pub fn junction(arms: [Weight; 4]) -> &'static str {
    const SIGNS: &str = "╶╺╴─╼╸╾━╷┌┍┐┬┮┑┭┯╻┎┏┒┰┲┓┱┳\
        ╵└┕┘┴┶┙┵┷│├┝┤┼┾┥┽┿╽┟┢┧╁╆┪╅╈\
        ╹┖┗┚┸┺┛┹┻╿┞┡┦╀╄┩╃╇┃┠┣┨╂╊┫╉╋";
    let index = arms.iter().fold(0, |index, &arm| 3 * index + arm as usize);
    let bytes = '─'.len_utf8();
    if index == 0 { " " } else { &SIGNS[(index - 1) * bytes..index * bytes] }
}

/// The bytes of one character.
type Sign = SmallVec<[u8; 8]>;

/// A wide character leaves the places after its own empty.
pub struct Canvas(Vec<Vec<(Sign, Ink)>>);

impl Canvas {
    pub fn new(height: usize, width: usize) -> Self {
        Self(vec![vec![(Sign::from_slice(b" "), Ink::Plain); width]; height])
    }

    /// What does not fit is left out.
    pub fn put(&mut self, y: usize, mut x: usize, text: &str, ink: Ink) {
        for sign in text.graphemes(true).filter(|sign| sign.width() > 0) {
            let Some(room) = self.0.get_mut(y).and_then(|row| row.get_mut(x..x + sign.width()))
            else {
                return;
            };
            room.fill((Sign::new(), ink));
            room[0].0 = Sign::from_slice(sign.as_bytes());
            x += sign.width();
        }
    }

    pub fn fill(&mut self, y: usize, columns: Range<usize>, sign: &str, ink: Ink) {
        self.0[y][columns].fill((Sign::from_slice(sign.as_bytes()), ink));
    }

    /// As much round `focus`, a line and a column, as fits in `room`.
    pub fn window(&mut self, focus: [usize; 2], room: [usize; 2]) {
        fn crop<T>(items: &mut Vec<T>, at: usize, room: usize) {
            items.drain(..at.saturating_sub(room / 2).min(items.len().saturating_sub(room)));
            items.truncate(room);
        }
        crop(&mut self.0, focus[0], room[0]);
        self.0.iter_mut().for_each(|row| crop(row, focus[1], room[1]));
    }

    pub fn block(&self, look: Look) -> Block {
        let line = |row: &Vec<(Sign, Ink)>| {
            let mut line = Line::default();
            for run in row.chunk_by(|a, b| a.1 == b.1) {
                let bytes: Vec<u8> = run.iter().flat_map(|it| &it.0).copied().collect();
                line.push(&String::from_utf8_lossy(&bytes), look.style(run[0].1));
            }
            line
        };
        Block(self.0.iter().map(line).collect())
    }
}
