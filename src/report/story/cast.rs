//! Gives each piece a name, a label and a colour, from how the board drew it.

use std::rc::Rc;

use hashbrown::HashMap;

use super::labels::{Owners, extras};
use super::words::{brief, statements};
use crate::board::{Bits, CellSet, GlyphId};
use crate::model::{Effect, KindId, Model, Placement, Reads, TermRef};

/// One piece, which keeps its identity from move to move.
#[derive(Clone, Debug)]
pub struct Actor {
    pub kind: KindId,
    /// Such as `robot`, `car Z` or `tile[3]`.
    pub name: Rc<str>,
    /// What stands for it on a board.
    pub label: Rc<str>,
    /// Whether the board or the family supplied the label.
    pub has_own_label: bool,
    /// An index into a palette, of any size.
    pub hue: usize,
}

/// Knows how the pieces of one model are called.
#[derive(Clone)]
pub struct Cast<'a> {
    model: Model<'a>,
    /// For each kind, the actor that stands for a piece of it which the board did not draw.
    pub extras: Vec<Actor>,
    owners: Owners,
    /// The actors of the model's placed pieces.
    placed: Vec<Actor>,
    /// The cells whose glyphs only say that a piece starts there.
    pub drawings: CellSet,
    /// Whether the rules look at glyphs as the pieces move.
    pub reads_glyphs: bool,
}

impl<'a> Cast<'a> {
    pub fn new(model: &Model<'a>) -> Self {
        let only_draws = drawing_glyphs(model);
        let glyphs = model.pieces.iter().map(|&piece| {
            let id = model.board.id(piece.anchor);
            let is_drawn = model.logic.tracks.spelled.is_none()
                && model.cells(piece).all(|cell| model.board.id(cell) == id)
                && only_draws[id as usize];
            is_drawn.then(|| model.board.text_of(id))
        });
        let glyphs: Vec<Option<&str>> = glyphs.collect();
        let mut uses = HashMap::<(KindId, &str), usize>::new();
        let drawn_pieces = || model.pieces.iter().zip(&glyphs).filter_map(|(&p, &g)| Some((p, g?)));
        for (piece, glyph) in drawn_pieces() {
            *uses.entry((model.kind(piece), glyph)).or_default() += 1;
        }
        // Punctuation says what a piece is, and may say what is under it, but is no name.
        let is_name = |glyph: &str| !glyph.bytes().all(|b| b.is_ascii_punctuation() || b == b' ');
        let kinds = &model.logic.kinds;
        let (mut commonest, mut owners) = (vec![None; kinds.len()], Owners::new());
        for (piece, glyph) in drawn_pieces().filter(|(_, glyph)| !is_blank(glyph)) {
            let kind = model.kind(piece);
            let is_label = kinds[kind]
                .member
                .as_deref()
                .is_none_or(|member| glyph == member || glyph.starts_with(char::is_alphabetic));
            if is_label {
                if commonest[kind].is_none_or(|it| uses[&(kind, glyph)] > uses[&(kind, it)]) {
                    commonest[kind] = Some(glyph);
                }
                if !owners.contains_key(&*brief(glyph)) {
                    owners.insert(brief(glyph).into(), kind);
                }
            }
        }
        let extras = extras(model, &commonest, &mut owners);
        let placed = model.pieces.iter().zip(&glyphs).map(|(&piece, glyph)| {
            let mut actor = extras[model.kind(piece)].clone();
            let is_own = |glyph| is_name(glyph) && owners.get(&*brief(glyph)) == Some(&actor.kind);
            if let Some(glyph) =
                glyph.filter(|glyph| kinds[actor.kind].member.is_none() && is_own(glyph))
            {
                (actor.label, actor.has_own_label) = (brief(glyph).into(), true);
                if uses[&(actor.kind, glyph)] == 1 && *actor.name != *glyph {
                    actor.name = format!("{} {}", actor.name, actor.label).into();
                }
            }
            actor
        });
        let placed = placed.collect();
        let drawings = drawn_pieces().flat_map(|(piece, _)| model.cells(piece)).collect();
        Self { model: *model, extras, owners, placed, drawings, reads_glyphs: reads_glyphs(model) }
    }

    pub fn has_label(&self, text: &str) -> bool {
        self.owners.contains_key(text)
    }

    /// The actor for a piece of a start.
    pub fn starter(&self, piece: Placement) -> Actor {
        let index = self.model.pieces.binary_search(&piece);
        index.map_or_else(|_| self.newcomer(piece), |index| self.placed[index].clone())
    }

    /// The actor for a piece that is laid, or that a move makes.
    pub fn newcomer(&self, piece: Placement) -> Actor {
        let mut actor = self.extras[self.model.kind(piece)].clone();
        // With nothing else to tell pieces apart, the way that they lie does.
        if self.extras.len() == 1 && self.model.logic.moves.is_empty() {
            actor.hue = piece.form as usize;
        }
        actor
    }
}

/// For each glyph, whether it is at a piece's anchor and shows only under pieces.
fn drawing_glyphs(model: &Model) -> Vec<bool> {
    const FEW: usize = 32;
    let (board, covered) = (model.board, model.covered(model.pieces));
    let (mut only_draws, mut ids) = (vec![false; board.id_limit() as usize], Vec::<GlyphId>::new());
    for id in model.pieces.iter().map(|piece| board.id(piece.anchor)) {
        if !std::mem::replace(&mut only_draws[id as usize], true) {
            ids.push(id);
        }
    }
    // Looking for one glyph is fast, but takes the whole board each time.
    if ids.len() <= FEW {
        for id in ids {
            only_draws[id as usize] = board.showing(board.text_of(id)).is_subset(&covered);
        }
    } else {
        for cell in (0..model.size().area()).filter(|&cell| !covered.contains(cell)) {
            only_draws[board.id(cell) as usize] = false;
        }
    }
    only_draws
}

fn is_blank(glyph: &str) -> bool {
    glyph == "." || glyph.trim().is_empty()
}

fn reads_glyphs(model: &Model) -> bool {
    let logic = model.logic;
    let reads = (logic.moves.iter().map(|rule| rule.reads))
        .chain(logic.prunes.iter().map(|rule| rule.reads))
        .chain(logic.query.terms().into_iter().map(TermRef::reads))
        .chain([logic.goal.reads()]);
    let effects = statements(logic).flat_map(|rules| &logic.moves[rules.start].effects);
    let reads = reads.chain(effects.flat_map(Effect::terms).map(TermRef::reads));
    reads.collect::<Reads>().intersects(Reads::GLYPHS | Reads::SPELLED)
}
