//! What a puzzle says about the boards that are written for it elsewhere.

use super::Style;
use crate::board::scan::AsciiSet;
use crate::board::{Alphabet, Size};

#[derive(Debug)]
pub struct Dialect {
    /// Never a list: any board may be one.
    pub(super) style: Style,
    pub(super) exact: bool,
    pub(super) alphabet: Alphabet,
    /// The size of the puzzle's own grid, which settles doubts about a frame.
    pub(super) own_size: Option<Size>,
    /// The known characters that can only be cells or fences, so that a line of them needs no other look.
    pub(super) lone: AsciiSet,
}

impl Dialect {
    pub fn new(style: Style, alphabet: Alphabet, own_size: Option<Size>) -> Self {
        let exact = style == Style::Exact;
        let marks: &[u8] = if exact { b"[" } else { b"[ ,;" };
        let is_cell = |byte: u8| !byte.is_ascii_control() && !marks.contains(&byte);
        let lone = AsciiSet::of(|byte| {
            is_cell(byte) && alphabet.ascii().contains(byte)
                || style == Style::Fenced && b"+-| ".contains(&byte)
        });
        let style = if style == Style::List { Style::Plain } else { style };
        Self { style, exact, alphabet, own_size, lone }
    }

    pub(super) fn is_own_size(&self, height: usize, width: usize) -> bool {
        self.own_size == Some(Size { height: height as u32, width: width as u32 })
    }

    /// Whether the line has one of these signs, and the puzzle has no use for it.
    pub(super) fn has_foreign(&self, line: &str, signs: &[char]) -> bool {
        line.matches(signs).next().is_some_and(|sign| !self.alphabet.knows(sign))
    }
}
