//! The constant sets of cells that terms refer to, each stored once.

use std::borrow::Cow;
use std::hash::BuildHasher;

use hashbrown::{HashMap, HashTable};

use super::Folder;
use crate::board::{Bits, CellSet, Size};
use crate::model::{Cells, FixedId, Model, Reads, Term, TermRef};

#[derive(Default)]
pub struct Pool<'a> {
    sets: Cow<'a, [CellSet]>,
    varies: Vec<bool>,
    /// The sets that every board of this size shares, by value.
    steady: HashTable<FixedId>,
    /// How many of the sets that table has been offered.
    indexed: usize,
    recipes: HashMap<Cells, FixedId>,
    /// The empty set, which is asked for most often.
    none: Option<FixedId>,
}

impl<'a> Pool<'a> {
    /// A model's sets, which are neither hashed nor copied until another is made.
    pub fn over(model: &Model<'a>) -> Self {
        let varies = (0..model.fixed.len()).map(|id| model.logic.varies(id)).collect();
        let recipes = model.logic.recipes.iter().map(|(id, cells)| (cells.clone(), *id)).collect();
        Self { sets: model.fixed.into(), varies, recipes, ..Self::default() }
    }

    pub fn sets(&self) -> &[CellSet] {
        &self.sets
    }

    /// The set, if every board of this size has the same.
    pub fn steady(&self, id: FixedId) -> Option<&CellSet> {
        (!self.varies[id]).then(|| &self.sets[id])
    }

    /// Whether a term with constant operands depends on the glyphs.
    pub fn varies(&self, term: TermRef) -> bool {
        term.reads_itself().contains(Reads::GLYPHS)
            || fixed_operands(term).any(|id| self.varies[id])
    }

    /// What evaluating a term with constant operands takes from the allowance.
    pub fn work(&self, term: TermRef, size: Size) -> usize {
        let operands: usize = fixed_operands(term).map(|id| weight(&self.sets[id])).sum();
        let whole_board = size.area() as usize / 512;
        match term {
            TermRef::Cells(
                Cells::Near(_) | Cells::Around(_) | Cells::Reach(..) | Cells::Spread(..),
            ) => 4 * whole_board,
            _ if term.reads_itself().contains(Reads::GLYPHS) => whole_board,
            _ => operands / 2,
        }
    }

    pub fn made_by(&self, recipe: &Cells) -> Option<FixedId> {
        self.recipes.get(recipe).copied()
    }

    pub(super) fn recipe(&self, id: FixedId) -> Option<&Cells> {
        self.recipes.iter().find_map(|(recipe, made)| (*made == id).then_some(recipe))
    }

    pub fn varying(&mut self, recipe: Cells, on_this_board: CellSet) -> FixedId {
        if let Some(id) = self.made_by(&recipe) {
            return id;
        }
        self.recipes.insert(recipe, self.sets.len());
        self.push(on_this_board, true)
    }

    fn intern(&mut self, set: CellSet) -> FixedId {
        if !set.is_empty() {
            return self.find_or_add(set);
        }
        let id = self.none.unwrap_or_else(|| self.find_or_add(set));
        *self.none.insert(id)
    }

    fn find_or_add(&mut self, set: CellSet) -> FixedId {
        let hash = |set: &CellSet| foldhash::fast::FixedState::default().hash_one(set);
        for id in (self.indexed..self.sets.len()).filter(|&id| !self.varies[id]) {
            self.steady.insert_unique(hash(&self.sets[id]), id, |&id| hash(&self.sets[id]));
        }
        self.indexed = self.sets.len();
        let code = hash(&set);
        if let Some(&id) = self.steady.find(code, |&id| self.sets[id] == set) {
            return id;
        }
        let id = self.push(set, false);
        self.indexed += 1;
        self.steady.insert_unique(code, id, |&id| hash(&self.sets[id]));
        id
    }

    fn push(&mut self, set: CellSet, varies: bool) -> FixedId {
        self.sets.to_mut().push(set);
        self.varies.push(varies);
        self.sets.len() - 1
    }

    /// In an order in which they can be followed.
    pub fn recipes(&self) -> Vec<(FixedId, Cells)> {
        let mut recipes: Vec<_> =
            self.recipes.iter().map(|(cells, id)| (*id, cells.clone())).collect();
        recipes.sort_unstable_by_key(|recipe| recipe.0);
        recipes
    }

    pub fn into_sets(self) -> Vec<CellSet> {
        self.sets.into_owned()
    }
}

fn weight(set: &CellSet) -> usize {
    1 + set.window().1.len() / 8
}

fn fixed_operands(term: TermRef) -> impl Iterator<Item = FixedId> {
    term.operands().into_iter().filter_map(|operand| match operand {
        TermRef::Cells(&Cells::Fixed(id)) => Some(id),
        _ => None,
    })
}

impl Folder<'_> {
    /// A set that does not depend on the glyphs.
    pub fn set(&mut self, set: CellSet) -> Cells {
        self.charge(weight(&set));
        Cells::Fixed(self.pool.intern(set))
    }

    pub(super) fn none(&mut self) -> Cells {
        self.set(CellSet::default())
    }

    pub(super) fn everywhere(&mut self) -> Cells {
        self.set(self.board.size().everywhere())
    }

    /// The set on this board. If other boards differ, they will need a logic of their own.
    pub(super) fn peek(&mut self, id: FixedId) -> &CellSet {
        self.one_board_only |= self.pool.varies[id];
        &self.pool.sets[id]
    }

    /// The set, if it is the same on every board that could share this logic.
    pub(super) fn known(&self, cells: &Cells) -> Option<&CellSet> {
        let Cells::Fixed(id) = *cells else { return None };
        (self.one_board_only || !self.pool.varies[id]).then(|| &self.pool.sets[id])
    }

    /// A constant in the form in which equal values are equal terms.
    pub(super) fn pinned(&mut self, constant: Term) -> Term {
        let Term::Cells(Cells::Fixed(id)) = constant else { return constant };
        let set = self.peek(id).clone();
        self.set(set).into()
    }
}
