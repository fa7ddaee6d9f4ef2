//! Directions as values of the language.

use std::fmt;

use super::Offset;

/// Compiled terms hold it as its number: the orthogonal ones clockwise, then the diagonal ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Direction {
    Up,
    Right,
    Down,
    Left,
    UpRight,
    DownRight,
    DownLeft,
    UpLeft,
}

impl Direction {
    pub const ORTHOGONAL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];
    pub const DIAGONAL: [Self; 4] = [Self::UpRight, Self::DownRight, Self::DownLeft, Self::UpLeft];
    pub const ALL: [Self; 8] = {
        let ([a, b, c, d], [e, f, g, h]) = (Self::ORTHOGONAL, Self::DIAGONAL);
        [a, b, c, d, e, f, g, h]
    };

    pub fn name(self) -> &'static str {
        ["up", "right", "down", "left", "up_right", "down_right", "down_left", "up_left"]
            [self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|direction| direction.name() == name)
    }

    pub fn offset(self) -> Offset {
        let (row, column) =
            [(-1, 0), (0, 1), (1, 0), (0, -1), (-1, 1), (1, 1), (1, -1), (-1, -1)][self as usize];
        Offset::new(row, column)
    }

    pub fn of(offset: Offset) -> Option<Self> {
        Self::ALL.into_iter().find(|direction| direction.offset() == offset)
    }

    pub fn is_orthogonal(self) -> bool {
        self < Self::UpRight
    }

    /// After so many quarter turns clockwise.
    pub fn turned(self, quarters: usize) -> Self {
        Self::ALL[self as usize & 4 | (self as usize + quarters) & 3]
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
