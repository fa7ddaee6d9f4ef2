//! The glyphs that a puzzle knows, and so the only ones that a board from outside may show.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::sync::OnceLock;

use indexmap::IndexSet;

use super::Board;
use super::scan::AsciiSet;

/// Beyond this, a number written with a point may have been rounded.
const EXACT_IN_A_FLOAT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

#[derive(Debug, Default)]
pub struct Alphabet {
    /// These three are what the rules name.
    pub glyphs: IndexSet<Box<str>>,
    pub characters: IndexSet<RangeInclusive<char>>,
    pub numbers: IndexSet<RangeInclusive<i64>>,
    /// What the puzzle's own grids show.
    pub shown: IndexSet<Box<str>>,
    pub any_number: bool,
    /// Any run of letters or digits.
    pub any_word: bool,
    pub anything: bool,
    ascii: OnceLock<AsciiSet>,
}

impl Alphabet {
    pub fn names(&self, glyph: &str) -> bool {
        self.glyphs.contains(glyph)
            || glyph
                .parse()
                .is_ok_and(|one: char| self.characters.iter().any(|run| run.contains(&one)))
            || is_number(glyph)
                && glyph.parse().is_ok_and(|n| self.numbers.iter().any(|run| run.contains(&n)))
    }

    /// Whether the rules name it or a grid shows it.
    pub fn mentions(&self, glyph: &str) -> bool {
        self.shown.contains(glyph) || self.names(glyph)
    }

    pub fn knows(&self, glyph: &str) -> bool {
        self.anything
            || self.any_number && is_number(glyph)
            || self.any_word && is_word(glyph)
            || self.mentions(glyph)
    }

    /// The known glyphs that are one ASCII character. The alphabet must be complete.
    pub fn ascii(&self) -> &AsciiSet {
        self.ascii
            .get_or_init(|| AsciiSet::of(|byte| self.knows(char::from(byte).encode_utf8(&mut [0]))))
    }

    /// Whether a word is capitalised, as `Easy` is, and is known only because any letters are.
    pub fn is_name(&self, word: &str) -> bool {
        let Some(rest) = word.strip_prefix(char::is_uppercase).filter(|_| self.any_word) else {
            return false;
        };
        let is_named = || self.names(&word[..word.len() - rest.len()]) || self.mentions(word);
        rest.chars().all(char::is_lowercase)
            && rest.chars().count() > 1
            && !(self.anything || is_named())
    }

    /// Whether the first row is a word such as `Easy`, with a case that no other row has.
    #[inline]
    pub fn may_have_title(&self, board: &Board) -> bool {
        let (width, area) = (board.size().width, board.size().area());
        let is_all = |case: fn(&u8) -> bool| {
            [0, 1, width]
                .iter()
                .all(|&cell| board.id(cell) < Board::ASCII_IDS && case(&(board.id(cell) as u8)))
        };
        if width < 3
            || area == width
            || is_all(u8::is_ascii_lowercase)
            || is_all(u8::is_ascii_uppercase)
        {
            return false;
        }
        let case = |cell| match board.id(cell) {
            id @ ..Board::ASCII_IDS => {
                (id as u8).is_ascii_alphabetic().then(|| (id as u8).is_ascii_uppercase())
            }
            id => board
                .text_of(id)
                .chars()
                .next()
                .filter(|c| c.is_alphabetic())
                .map(char::is_uppercase),
        };
        let is_odd = |top| case(top).is_some() && (width..area).all(|cell| case(cell) != case(top));
        (is_odd(0) || is_odd(1))
            && (2..width).all(|cell| case(cell) == case(1))
            && matches!((case(0), case(1)), (Some(true), Some(_)) | (Some(false), Some(false)))
            && (width..area).any(|cell| case(cell).is_some())
            && !(0..width).any(|cell| self.names(board.glyph(cell)))
    }

    /// Gives each cell the glyph that it stands for. `6.000` is 6 only beside a `0.000`.
    pub fn respell(&self, board: &mut Board) {
        let has_three_decimals = board.id_of("0.000").is_some();
        board.replace(|cell| match self.reading(cell) {
            Cow::Owned(_) if may_be_thousands(cell) && !has_three_decimals => None,
            glyph => (glyph != cell).then(|| glyph.into_owned()),
        });
    }

    /// The glyph that a cell stands for, known or not: `.` if it is empty, and `6` for `6.0`.
    pub fn reading<'a>(&self, cell: &'a str) -> Cow<'a, str> {
        if cell.is_empty() {
            return ".".into();
        }
        let is_literal = || self.any_word && is_word(cell) || self.mentions(cell);
        match decimal(cell) {
            Some(number)
                if number.fract() == 0.0 && number.abs() < EXACT_IN_A_FLOAT && !is_literal() =>
            {
                (number as i64).to_string().into()
            }
            _ => cell.into(),
        }
    }

    /// Whether a cell stands for a known glyph.
    pub fn reads(&self, cell: &str) -> bool {
        self.knows(&self.reading(cell))
    }
}

pub fn is_number(glyph: &str) -> bool {
    let digits = glyph.strip_prefix('-').unwrap_or(glyph);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// Accents and vowel signs are parts of letters.
pub fn is_word(glyph: &str) -> bool {
    use unicode_normalization::char::is_combining_mark;
    glyph.starts_with(char::is_alphanumeric)
        && glyph.chars().all(|c| c.is_alphanumeric() || is_combining_mark(c))
}

/// The value of a number that has a point, a decimal comma, an exponent or a plus sign.
pub fn decimal(cell: &str) -> Option<f64> {
    let is_other_form = !is_number(cell) && cell.contains(|c: char| c.is_ascii_digit());
    is_other_form.then(|| cell.replace(',', ".").parse().ok())?
}

/// `1.000` is one or a thousand, depending on who wrote it.
pub fn may_be_thousands(cell: &str) -> bool {
    cell.trim_start_matches('-').split_once(['.', ',']).is_some_and(|(thousands, rest)| {
        let is_group = |digits| is_number(digits) && digits.len() <= 3;
        is_group(thousands) && !thousands.starts_with('0') && is_group(rest) && rest.len() == 3
    })
}

/// What programs write where they have no value.
pub fn is_missing_value(cell: &str) -> bool {
    let words = ["nan", "na", "n/a", "#n/a", "<na>", "null", "none", "inf", "-inf", "infinity"];
    words.iter().any(|word| word.eq_ignore_ascii_case(cell))
}
