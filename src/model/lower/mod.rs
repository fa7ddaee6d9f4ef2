//! Turns checked expressions into terms: `let`s and quantifiers are expanded, constants folded.

mod actions;
mod conditions;
mod folder;
mod lists;
mod numbers;
mod operations;
mod pieces;
mod pool;
mod ranges;
mod requirements;
mod rewrite;
mod sets;
mod statements;

use std::ops::{Deref, DerefMut, Range};
use std::sync::Arc;

use hashbrown::HashMap;
use indexmap::IndexSet;

use self::lists::List;
use self::ranges::Movers;
use super::term::OverPieces;
use super::{Cells, FixedId, GlyphTest, KindId, Number, Setting, Term, Text, Truth, VarSlot};
use crate::board::Board;
use crate::check::expr::{BoundId, Expr, KindRef, Node, Quantifier};
use crate::check::rules::{Level, Rules};
use crate::diagnostic::{Diagnostic, Span};

pub use folder::Folder;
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
    List(List),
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
    families: Vec<Family>,
    vars: Vec<VarSlot>,
    piece_variables: usize,
    movers: Movers,
    /// For each kind, whether its pieces on this board have one cell and always will.
    single: Vec<bool>,
    glyph_values: Option<ranges::GlyphValues>,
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
            families: Vec::new(),
            vars: Vec::new(),
            piece_variables: 0,
            movers: Movers::default(),
            single: Vec::new(),
            glyph_values: None,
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
            Lowered::List(list) => Lowered::List(list.clone()),
        }
    }

    fn term(&mut self, expr: &Expr) -> Result<Term> {
        let Lowered::One(term) = self.lower(expr)? else { unreachable!("types are checked") };
        Ok(term)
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
        Ok(match &expr.node {
            Node::Number(value) => Number::Constant(*value).into(),
            Node::Truth(holds) => Truth::Constant(*holds).into(),
            Node::Direction(direction) => Number::Constant(*direction as i64).into(),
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
            Node::Bound(variable) => {
                let value = self.bound.iter().rfind(|bound| bound.0 == *variable);
                let value = value.expect("names are checked").1.clone();
                self.reuse(&value)
            }
            Node::Kind(name) => {
                let mut parts = Vec::new();
                for (chosen, kinds) in self.kinds(name)? {
                    let none = self.none();
                    parts
                        .push(self.choose(chosen, Cells::Kinds(kinds).into(), none.into()).cells());
                }
                self.union(parts).into()
            }
            Node::Pieces(_) => unreachable!("only quantifiers and `count` take pieces"),
            Node::Let(body) => self.shared(body)?,
            Node::Call { arguments, body } => {
                let values = arguments.iter().map(|(id, value)| Ok((*id, self.lower(value)?)));
                let values = values.collect::<Result<Vec<_>>>()?;
                self.binding(values, |lowering| lowering.lower(body))?
            }
            Node::Quantifier { quantifier, binder, body } => Lowered::One(self.quantify(
                *quantifier,
                binder.variable,
                &binder.list,
                body,
                expr.span,
            )?),
            Node::Apply(operation, operands) => self.apply(*operation, operands, expr)?,
        })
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
            Lowered::from(setting)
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
                let (family, item) = (&self.rules.kinds[name.kind], self.item_name(&wanted));
                let message = format!("there is no `{}[{item}]`", family.name);
                Err(Diagnostic::error("no-such-member", message)
                    .label(name.span, format!("{item} is not in the family's list"))
                    .label(family.span, "the family is declared here"))
            }
        }
    }

    fn quantify(
        &mut self,
        quantifier: Quantifier,
        variable: BoundId,
        list: &Expr,
        body: &Expr,
        span: Span,
    ) -> Result<Term> {
        let body_at = |lowering: &mut Self, item: Term| {
            lowering.binding([(variable, Lowered::One(item))], |lowering| lowering.term(body))
        };
        let mut parts = Vec::new();
        if let Node::Pieces(name) = &list.node {
            self.piece_variables += 1;
            let variable = self.piece_variables;
            let body = body_at(self, Cells::Piece(variable).into())?;
            parts = self.over_pieces(quantifier, name, variable, &body)?;
        } else {
            let items = self.list(list)?;
            self.afford(items.len(), list.span)?;
            for index in 0..items.len() {
                let item = self.item(&items, index);
                parts.push(body_at(self, item)?);
            }
        }
        Ok(match quantifier {
            Quantifier::All => Truth::all(parts.into_iter().map(Term::truth)).into(),
            Quantifier::Any => conditions::any(parts.into_iter().map(Term::truth)).into(),
            Quantifier::Sum => self.sum(parts.into_iter().map(Term::number), span)?.into(),
            _ => todo!(),
        })
    }

    /// The terms to combine for a quantifier over `pieces(name)`.
    fn over_pieces(
        &mut self,
        quantifier: Quantifier,
        name: &KindRef,
        variable: usize,
        body: &Term,
    ) -> Result<Vec<Term>> {
        let cases = self.kinds(name)?.into_iter().map(|(chosen, kinds)| {
            let body = self.copy(body);
            let any = |body| {
                Truth::AnyPiece(OverPieces { kinds: kinds.clone(), variable, body: Box::new(body) })
            };
            let (over, neutral): (Term, Term) = match quantifier {
                Quantifier::Any => (any(body.truth()).into(), Truth::Constant(false).into()),
                Quantifier::All => {
                    (any(body.truth().negated()).negated().into(), Truth::Constant(true).into())
                }
                Quantifier::Sum => {
                    let over = OverPieces { kinds, variable, body: Box::new(body.number()) };
                    (Number::SumOverPieces(over).into(), Number::Constant(0).into())
                }
                _ => todo!(),
            };
            self.choose(chosen, over, neutral)
        });
        Ok(cases.collect())
    }
}
