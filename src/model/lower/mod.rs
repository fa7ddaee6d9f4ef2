//! Turns checked expressions into terms: `let`s and quantifiers are expanded, constants folded.

mod actions;
mod binders;
mod conditions;
mod directions;
mod effects;
mod folder;
mod geometry;
mod glyph_values;
mod holding;
mod indexing;
mod layers;
mod lists;
mod marks;
mod moves;
mod names;
mod numbers;
mod operations;
mod pictures;
mod pieces;
mod pool;
mod quantifiers;
mod ranges;
mod requirements;
mod rewrite;
mod segments;
mod sets;
mod statements;

use std::ops::{Deref, DerefMut, Range};
use std::sync::Arc;

use hashbrown::HashMap;
use indexmap::{IndexMap, IndexSet};

use self::holding::Holding;
use self::lists::List;
use self::ranges::Movers;
use super::{
    Cells, FixedId, GlyphTest, KindId, Number, SegmentSet, Setting, Term, Text, Truth, VarSlot,
};
use crate::board::{Board, CellSet, Direction};
use crate::check::expr::{BoundId, Expr, KindRef, Node};
use crate::check::rules::{Level, Rules};
use crate::diagnostic::{Diagnostic, Span};

pub use folder::Folder;
pub(super) use glyph_values::Appraisal;
pub(super) use requirements::Precedent;
pub(super) use statements::compile;

/// How many terms the `let`s, lists and quantifiers of one file may expand to. A constant set of
/// cells counts as one for every 512 cells that it spans.
const MAX_EXPANSION: usize = 4_000_000;

type Result<T> = std::result::Result<T, Diagnostic>;

/// A lowered expression of any type.
#[derive(Clone, Debug)]
enum Lowered {
    One(Term),
    /// `none` is always cells, even where it stands for links or borders.
    Segments(Box<SegmentSet>),
    List(List),
}

impl Lowered {
    fn term(self) -> Term {
        let Self::One(term) = self else { unreachable!("types are checked") };
        term
    }
}

macro_rules! typed {
    ($($method:ident $name:ident),*) => {
        impl Term {$(
            pub fn $method(self) -> $name {
                let Self::$name(term) = self else { unreachable!("types are checked") };
                term
            }
        )*}

        impl Lowering<'_> {$(
            fn $method(&mut self, expr: &Expr) -> Result<$name> {
                Ok(self.term(expr)?.$method())
            }
        )*}

        $(impl From<$name> for Lowered {
            fn from(term: $name) -> Self {
                Self::One(term.into())
            }
        })*
    };
}

typed!(cells Cells, number Number, truth Truth, text Text);

/// The kinds that one declared name stands for.
#[derive(Default)]
struct Family {
    kinds: Range<KindId>,
    /// The item of each kind, if the name is a family's.
    items: IndexSet<Term>,
    of_directions: bool,
}

pub(super) struct Lowering<'a> {
    rules: &'a Rules,
    level: &'a Level,
    settings: &'a [(usize, Setting)],
    folder: Folder<'a>,
    params: Vec<Option<Lowered>>,
    lets: HashMap<*const Expr, Lowered>,
    bound: Vec<(BoundId, Lowered)>,
    walls: Option<FixedId>,
    fences: Option<[FixedId; 4]>,
    /// For each side, the cells that have a link there.
    links: Option<SegmentSet>,
    marks: Vec<super::Mark>,
    /// Those of each mark, on this board.
    places: Vec<CellSet>,
    families: Vec<Family>,
    vars: Vec<VarSlot>,
    piece_variables: usize,
    movers: Movers,
    /// For each kind, whether its pieces on this board have one cell and always will.
    single: Vec<bool>,
    appraisal: Appraisal,
    holding: Holding,
    /// The directions that a var may hold are those up to this one.
    last_direction: Direction,
    met_diagonal: bool,
    /// For each picture, or member in one, that may never apply: why, unless it once did.
    misfits: IndexMap<Span, Option<&'static str>>,
}

impl<'a> Deref for Lowering<'a> {
    type Target = Folder<'a>;

    fn deref(&self) -> &Folder<'a> {
        &self.folder
    }
}

impl DerefMut for Lowering<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.folder
    }
}

impl<'a> Lowering<'a> {
    pub fn new(
        rules: &'a Rules,
        level: &'a Level,
        settings: &'a [(usize, Setting)],
        board: &'a Board,
    ) -> Self {
        Self {
            rules,
            level,
            settings,
            folder: Folder::new(board),
            params: vec![None; rules.params.len()],
            lets: HashMap::new(),
            bound: Vec::new(),
            walls: None,
            fences: None,
            links: None,
            marks: Vec::new(),
            places: Vec::new(),
            families: Vec::new(),
            vars: Vec::new(),
            piece_variables: 0,
            movers: Movers::default(),
            single: Vec::new(),
            appraisal: Appraisal::default(),
            holding: Holding::default(),
            last_direction: Direction::Left,
            met_diagonal: false,
            misfits: IndexMap::new(),
        }
    }

    /// Checks that `terms` more can be made, before they are.
    fn afford(&self, terms: usize, span: Span) -> Result<()> {
        if terms < self.allowance {
            return Ok(());
        }
        Err(Diagnostic::error("too-large", "the rules are too large once they are written out")
            .label(span, format!("here they pass the limit of {MAX_EXPANSION} terms"))
            .help("each quantifier repeats its body for every item; use shorter lists, or say it with sets of cells"))
    }

    fn reuse(&mut self, lowered: &Lowered) -> Lowered {
        match lowered {
            Lowered::One(term) => Lowered::One(self.copy(term)),
            Lowered::Segments(sides) => {
                Lowered::Segments(sides.each_ref().map(|side| self.copy_cells(side)).into())
            }
            Lowered::List(list) => Lowered::List(list.clone()),
        }
    }

    fn term(&mut self, expr: &Expr) -> Result<Term> {
        self.lower(expr).map(Lowered::term)
    }

    fn list(&mut self, expr: &Expr) -> Result<List> {
        let Lowered::List(list) = self.lower(expr)? else { unreachable!("types are checked") };
        Ok(list)
    }

    pub fn constant(&mut self, expr: &Expr) -> Result<i64> {
        let Number::Constant(value) = self.number(expr)? else { unreachable!("it is constant") };
        Ok(value)
    }

    fn fixed(&mut self, expr: &Expr) -> Result<FixedId> {
        let Cells::Fixed(id) = self.cells(expr)? else { unreachable!("it is constant") };
        Ok(id)
    }

    fn lower(&mut self, expr: &Expr) -> Result<Lowered> {
        self.charge(1);
        self.afford(0, expr.span)?;
        let mut showing = |test| self.settle(Cells::Showing(test)).into();
        let lowered = match &expr.node {
            Node::Number(value) => Number::Constant(*value).into(),
            Node::Truth(holds) => Truth::Constant(*holds).into(),
            Node::Direction(direction) => self.direction_term(*direction).into(),
            Node::Text(text) => Text::Constant(Arc::clone(text)).into(),
            Node::Glyph(glyph) => showing(GlyphTest::Text(Arc::clone(glyph))),
            Node::CharacterRange(low, high) => showing(GlyphTest::Characters(*low, *high)),
            Node::NumberRange(low, high) => showing(GlyphTest::Numbers(*low, *high)),
            Node::Param(index) => self.param(*index)?,
            Node::Var(index) => match self.vars[*index] {
                VarSlot::Number { index, .. } => Number::Var(index).into(),
                VarSlot::Truth { index } => Truth::Var(index).into(),
                VarSlot::Cells { index } => Cells::Var(index).into(),
            },
            Node::Mark(mark) => self.marked(*mark, None),
            Node::Layer(layer) => self.layer(*layer).into(),
            Node::Bound(variable) => self.bound_value(*variable, expr.span)?,
            Node::Kind(name) => {
                let mut parts = Vec::new();
                for (chosen, kinds) in self.kinds(name)? {
                    parts.push(self.only_if(chosen, Cells::Kinds(kinds)));
                }
                self.union(parts).into()
            }
            Node::Pieces(name) => Lowered::List(self.pieces(name)?),
            Node::Let(body) => self.shared(body)?,
            Node::Call { arguments, body } => {
                let values = arguments.iter().map(|(id, value)| Ok((*id, self.lower(value)?)));
                let values = values.collect::<Result<Vec<_>>>()?;
                self.binding(values, |lowering| lowering.lower(body))?
            }
            Node::Quantifier { quantifier, binder, body } => {
                self.quantify(*quantifier, binder, body, expr.span)?
            }
            Node::Apply(operation, operands) => self.apply(*operation, operands, expr)?,
        };
        self.afford(0, expr.span).map(|()| lowered)
    }

    fn binding<T>(
        &mut self,
        values: impl IntoIterator<Item = (BoundId, Lowered)>,
        inside: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.bound.len();
        self.bound.extend(values);
        let result = inside(self);
        self.bound.truncate(outer);
        result
    }

    fn param(&mut self, index: usize) -> Result<Lowered> {
        if let Some(known) = &self.params[index] {
            return Ok(known.clone());
        }
        let value = if let Some((_, setting)) = self.settings.iter().rfind(|set| set.0 == index) {
            self.setting(setting, self.rules.params[index].value.span)?
        } else {
            let replaced = self.level.params.iter().find(|param| param.0 == index);
            self.lower(replaced.map_or(&self.rules.params[index].value, |param| &param.1))?
        };
        Ok(self.params[index].insert(value).clone())
    }

    fn shared(&mut self, body: &Arc<Expr>) -> Result<Lowered> {
        if let Some(known) = self.lets.get(&Arc::as_ptr(body)).cloned() {
            return Ok(self.reuse(&known));
        }
        let value = self.lower(body)?;
        // The bounds of `from` and `to` differ from rule to rule, and must be checked for each.
        if !body.uses.intersects(crate::check::expr::Uses::MOVE) {
            let kept = self.reuse(&value);
            self.lets.insert(Arc::as_ptr(body), kept);
        }
        Ok(value)
    }

    /// The kinds that a name may stand for, each with the condition under which it does.
    fn kinds(&mut self, name: &KindRef) -> Result<Vec<(Truth, Range<KindId>)>> {
        let all = self.families[name.kind].kinds.clone();
        let Some(member) = &name.member else { return Ok(vec![(Truth::Constant(true), all)]) };
        let wanted = self.term(member)?;
        let one = |index: usize| all.start + index..all.start + index + 1;
        if !wanted.as_term().is_constant() {
            let items = self.families[name.kind].items.clone().into_iter().enumerate();
            let cases = items.map(|(index, item)| {
                let wanted = self.copy(&wanted);
                (self.equal(wanted, item), one(index))
            });
            return Ok(cases.collect());
        }
        let wanted = self.pinned(wanted);
        match self.families[name.kind].items.get_index_of(&wanted) {
            Some(index) => Ok(vec![(Truth::Constant(true), one(index))]),
            None if operations::may_be_absent(member) => Ok(Vec::new()),
            None => {
                let item = self.item_name(&wanted, self.families[name.kind].of_directions);
                let family = &self.rules.kinds[name.kind];
                let message = format!("there is no `{}[{item}]`", family.name);
                Err(Diagnostic::error("no-such-member", message)
                    .label(name.span, format!("{item} is not in the family's list"))
                    .label(family.span, "the family is declared here"))
            }
        }
    }
}
