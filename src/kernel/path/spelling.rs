//! Follows `spelled` through the trie of a list.
//!
//! `spelled` only grows, and a change of case keeps a prefix a prefix. So if the goal wants a text
//! of a list, every state on the way spells a prefix of one, whether or not a rule says so.

use std::sync::Arc;

use crate::board::{Board, Cell};
use crate::model::{Case, Number, Symbols, TermRef, Text, TextList, Truth};

pub struct Spelling {
    /// `spelled`, perhaps in another case.
    pub text: Text,
    case: Option<Case>,
    pub list: Arc<TextList>,
    /// Whether the goal needs a whole text of the list; if not, any prefix will do.
    pub whole: bool,
}

impl Spelling {
    /// Removes from the goal, and from the conditions kept along the way, what the trie enforces.
    pub fn take(goal: &mut Vec<Truth>, kept: &mut Vec<(Truth, bool)>) -> Option<Self> {
        let guide = |part: &Truth, whole| match (part, whole) {
            (Truth::Listed(text, list), true) | (Truth::Begins(text, list), false) => {
                Self::new(text, list, whole)
            }
            _ => None,
        };
        let listed = goal.iter().enumerate().find_map(|(at, part)| Some((at, guide(part, true)?)));
        let mut spelling = if let Some((index, spelling)) = listed {
            goal.remove(index);
            spelling
        } else {
            let always = kept.iter().filter(|part| part.1).map(|part| &part.0);
            always.chain(&*goal).find_map(|part| guide(part, false))?
        };
        kept.retain(|part| !spelling.implies(&part.0));
        goal.retain(|part| !spelling.implies(part));
        if let Some(index) = goal.iter().position(|part| spelling.asks_for_full_length(part)) {
            goal.remove(index);
            spelling.whole = true;
        }
        Some(spelling)
    }

    fn new(text: &Text, list: &Arc<TextList>, whole: bool) -> Option<Self> {
        let (case, inner) = text.without_case();
        (*inner == Text::Spelled).then(|| Self {
            text: text.clone(),
            case,
            list: Arc::clone(list),
            whole,
        })
    }

    fn implies(&self, condition: &Truth) -> bool {
        matches!(condition, Truth::Begins(text, list) if *text == self.text
            && (Arc::ptr_eq(list, &self.list) || self.list.iter().all(|own| list.has_prefix(own))))
    }

    /// Whether the condition holds of the list's only text and of no shorter prefix of it.
    fn asks_for_full_length(&self, condition: &Truth) -> bool {
        let Truth::Within(Number::Length(text), low, high) = condition else { return false };
        let is_plain = |word: &str| word.bytes().all(|byte| byte.is_ascii_graphic());
        **text == self.text
            && self.list.len() == 1
            && is_plain(self.list.get(0))
            && *low == self.list.get(0).len() as i64
            && low <= high
    }

    /// The only text of the list.
    pub fn word(&self) -> Option<&str> {
        (self.list.len() == 1).then(|| self.list.get(0))
    }

    /// Whether the term depends on `spelled` only through the text that is followed.
    pub fn determines(&self, term: TermRef) -> bool {
        match term {
            TermRef::Text(text) if *text == self.text => true,
            TermRef::Text(Text::Spelled) => false,
            // No character becomes several ASCII ones in lower case.
            TermRef::Number(Number::Length(text)) if **text == Text::Spelled => match self.case {
                Some(case) => case == Case::Lower && self.list.iter().all(str::is_ascii),
                None => true,
            },
            _ => term.operands().into_iter().all(|operand| self.determines(operand)),
        }
    }

    /// What a glyph adds to the text.
    pub fn read<'a>(&self, glyph: &'a str) -> std::borrow::Cow<'a, str> {
        self.case.map_or(glyph.into(), |case| case.apply(glyph))
    }
}

/// A board's glyphs in the symbols of a trie.
#[derive(Default)]
pub struct Glyphs {
    /// By glyph; empty for one that is in no text.
    symbols: Vec<Symbols>,
}

impl Glyphs {
    /// The spelling must be the same as on earlier calls.
    pub fn read(&mut self, spelling: &Spelling, board: &Board) {
        self.symbols.truncate(Board::ASCII_IDS as usize);
        let spell = |id| spelling.list.trie().spell(&spelling.read(board.text_of(id)));
        let unread = self.symbols.len() as u32..board.id_limit();
        self.symbols.extend(unread.map(|id| spell(id).unwrap_or_default()));
    }

    #[inline(always)]
    pub fn of(&self, board: &Board, cell: Cell) -> &[u8] {
        &self.symbols[board.id(cell) as usize]
    }

    /// By glyph.
    pub fn all(&self) -> impl Iterator<Item = &[u8]> {
        self.symbols.iter().map(Symbols::as_slice)
    }
}
