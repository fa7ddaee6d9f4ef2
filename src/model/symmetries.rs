//! The rotations and reflections under which a model provably behaves the same.
//!
//! A term is turned by turning its fixed sets. If the result is the same term, up to the order of
//! operands where order does not matter, it has the same value in the turned state. Operators that
//! depend on reading order or on coordinates are never taken to be symmetric. A var that holds a
//! direction is a number like any other: it does not turn, so rules that heed it are lopsided.

mod effects;
mod lines;

use std::mem::discriminant;
use std::ops::Range;
use std::sync::Arc;

use hashbrown::HashMap;
use indexmap::IndexSet;
use smallvec::SmallVec;

use self::lines::Swap;
pub use self::lines::interchangeable_lines;
use super::{Action, Cells, Form, FormId, Gait, Model, Motion, MoveRule, Number, Part, Placement};
use super::{KindId, Logic, Reads, Supply, Term, TermRef, Text, Tracks, Transition, Truth, Var};
use crate::board::{Bits, Cell, CellSet, Direction, Offset, Size, Symmetry};

/// A rotation or reflection that maps moves to moves of the same cost and goals to goals, and keeps
/// what the query measures. `trail` and the vars that hold cells turn with the pieces.
#[derive(Clone, Debug)]
pub struct Automorphism {
    pub by: Symmetry,
    /// Whether it also maps the set of starts onto itself.
    pub keeps_starts: bool,
    size: Size,
    /// If there is one, nothing is turned.
    swap: Option<Swap>,
    /// For each form, its image, and where the image's anchor lies from the image of its anchor.
    forms: Vec<(FormId, Offset)>,
}

impl Automorphism {
    pub fn cell(&self, cell: Cell) -> Cell {
        self.swap.map_or_else(
            || self.by.apply_to_cell(self.size, cell),
            |swap| swap.apply(self.size, cell),
        )
    }

    pub fn cells(&self, cells: &CellSet) -> CellSet {
        let mut words = vec![0; (self.size.area() as usize).div_ceil(64)];
        for cell in cells.cells().map(|cell| self.cell(cell)) {
            words[cell as usize / 64] |= 1 << (cell % 64);
        }
        CellSet::from_words(words)
    }

    pub fn placement(&self, piece: Placement) -> Placement {
        let (form, offset) = self.forms[piece.form as usize];
        let anchor = self.cell(piece.anchor).wrapping_add(self.size.stride(offset) as u32);
        Placement { anchor, form }
    }

    fn new(model: &Model, by: Symmetry) -> Option<Self> {
        let image = |Form { kind, shape }: &Form| {
            let (shape, offset) = shape.transformed(by);
            Some((
                model.mechanics.forms.get_index_of(&Form { kind: *kind, shape })? as FormId,
                offset,
            ))
        };
        let size = Some(model.size()).filter(|&size| by.fits(size))?;
        let forms = model.mechanics.forms.iter().map(image).collect::<Option<_>>()?;
        Some(Self { by, keeps_starts: true, size, swap: None, forms })
    }
}

/// A group of automorphisms, the identity first. Those that keep the starts are a group too.
#[derive(Clone, Debug)]
pub struct Symmetries(pub Vec<Automorphism>);

impl Symmetries {
    /// Takes time in proportion to the size of the model, and to the cells of its fixed sets.
    pub fn of(model: &Model) -> Self {
        let mut names = Names::default();
        let mut found = Symmetry::ALL.into_iter().filter_map(|by| Automorphism::new(model, by));
        let mut all: Vec<Automorphism> = found.next().into_iter().collect();
        let mut known: [Option<Name>; Turning::ASPECTS] = Default::default();
        for mut candidate in found {
            let mut keeps = |aspect: usize| {
                let mut name = |map| {
                    Turning {
                        model,
                        map,
                        names: &mut names,
                        keeps_glyphs: None,
                        fixed: HashMap::new(),
                    }
                    .aspect(aspect)
                };
                *known[aspect].get_or_insert_with(|| name(&all[0])) == name(&candidate)
            };
            if (0..Turning::STARTS).all(&mut keeps) {
                candidate.keeps_starts = keeps(Turning::STARTS);
                all.push(candidate);
            }
        }
        Self(all)
    }

    /// Those that map every solution to a solution.
    pub fn of_solutions(&self) -> impl Iterator<Item = &Automorphism> + Clone {
        self.0.iter().filter(|map| map.keeps_starts)
    }
}

/// Equal things, and only those, have equal names.
type Name = usize;
type Names = IndexSet<Thing, foldhash::fast::FixedState>;

#[derive(PartialEq, Eq, Hash)]
enum Thing {
    Set(CellSet),
    Text(Arc<str>),
    Operator(Operator, [i64; 2]),
    /// Stands for whatever cannot be turned, so that no two turnings of it are equal.
    Oriented(Symmetry, Option<Swap>),
    Number(i64),
    List(SmallVec<[Name; 4]>),
}

#[derive(PartialEq, Eq, Hash)]
enum Operator {
    Cells(std::mem::Discriminant<Cells>),
    Number(std::mem::Discriminant<Number>),
    Truth(std::mem::Discriminant<Truth>),
    Text(std::mem::Discriminant<Text>),
}

/// Names the parts of a model as they are after one turning.
struct Turning<'a> {
    model: &'a Model<'a>,
    map: &'a Automorphism,
    names: &'a mut Names,
    keeps_glyphs: Option<bool>,
    fixed: HashMap<super::FixedId, Name>,
}

impl Turning<'_> {
    const STARTS: usize = 5;
    const ASPECTS: usize = Self::STARTS + 1;

    /// The aspects that are quickest to tell apart come first.
    fn aspect(&mut self, aspect: usize) -> Name {
        let Logic {
            walls,
            supplies,
            vars,
            moves,
            prunes,
            goal,
            query,
            tracks: Tracks { spelled, trail: _, entered: _ },
            resumed,
            fences,
            marks,
            // Each symmetry of a grid is one of the wrapped grid too.
            wraps: _,
            // Names, and what the model's sets and pieces already hold.
            id: _,
            title: _,
            layers: _,
            size: _,
            kinds: _,
            goals: _,
            recipes: _,
            placings: _,
            floor: _,
            glyph_values: _,
            warnings: _,
            one_board_only: _,
        } = self.model.logic;
        match aspect {
            0 if !marks.is_empty() => self.oriented(),
            // `spelled` tells states apart even where no term is left that reads it.
            0 if spelled.is_some() && !self.keeps_glyphs() => self.oriented(),
            0 => {
                let sides = Direction::ORTHOGONAL.into_iter().zip(fences.iter().flatten());
                let fences = self.set_of(sides, |turning, (side, &cells)| {
                    let parts = [turning.offset(side.offset()), turning.fixed(cells)];
                    turning.list(&parts)
                });
                let parts = [self.fixed(*walls), fences];
                self.list(&parts)
            }
            1 => self.term(goal.as_term()),
            2 => {
                let terms = query.terms().into_iter().map(|term| match term {
                    TermRef::Cells(_) => self.oriented(),
                    _ => self.term(term),
                });
                let terms = terms.collect();
                self.name(Thing::List(terms))
            }
            3 => self.set_of(prunes, |turning, rule| {
                let parts =
                    [turning.number(rule.on_starts), turning.term(rule.condition.as_term())];
                turning.list(&parts)
            }),
            4 => self.moves(moves),
            _ if resumed.is_some() => self.oriented(),
            _ => self.starts(supplies, vars),
        }
    }

    fn name(&mut self, thing: Thing) -> Name {
        self.names.insert_full(thing).0
    }

    fn list(&mut self, parts: &[Name]) -> Name {
        self.name(Thing::List(parts.into()))
    }

    fn number(&mut self, number: impl Into<i64>) -> Name {
        self.name(Thing::Number(number.into()))
    }

    fn oriented(&mut self) -> Name {
        self.name(Thing::Oriented(self.map.by, self.map.swap))
    }

    /// The name of some items, in any order.
    fn set_of<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        name: impl Fn(&mut Self, T) -> Name,
    ) -> Name {
        let mut parts: SmallVec<_> = items.into_iter().map(|item| name(self, item)).collect();
        parts.sort_unstable();
        self.name(Thing::List(parts))
    }

    fn fixed(&mut self, id: super::FixedId) -> Name {
        let turned = || self.names.insert_full(Thing::Set(self.map.cells(&self.model.fixed[id]))).0;
        *self.fixed.entry(id).or_insert_with(turned)
    }

    fn offset(&mut self, offset: Offset) -> Name {
        let Offset { row, column } = self.map.by.apply(offset);
        let parts = [row, column].map(|number| self.number(number));
        self.list(&parts)
    }

    fn kinds(&mut self, kinds: &[Range<KindId>]) -> Name {
        self.set_of(kinds.iter().cloned().flatten(), |turning, kind| turning.number(kind as i64))
    }

    fn assignments(&mut self, set: &[(usize, Term)]) -> Name {
        self.set_of(set, |turning, (var, value)| {
            let parts = [turning.number(*var as i64), turning.term(value.as_term())];
            turning.list(&parts)
        })
    }

    fn keeps_glyphs(&mut self) -> bool {
        let (board, map) = (self.model.board, self.map);
        let same = |cell| board.id(cell) == board.id(map.cell(cell));
        *self.keeps_glyphs.get_or_insert_with(|| (0..board.size().area()).all(same))
    }

    #[expect(clippy::unnested_or_patterns, reason = "the macro cannot be nested")]
    fn term(&mut self, term: TermRef) -> Name {
        use TermRef as T;
        if term.reads_itself().intersects(Reads::GLYPHS | Reads::SPELLED) && !self.keeps_glyphs()
            || self.looks_across(term)
        {
            return self.oriented();
        }
        let mut operands = term.operands();
        let details = match term {
            T::Cells(&Cells::Fixed(id)) => return self.fixed(id),
            T::Text(Text::Constant(text)) => return self.name(Thing::Text(Arc::clone(text))),
            T::Cells(Cells::Shift(_, rows, columns)) => {
                let (&Number::Constant(rows), &Number::Constant(columns)) = (&**rows, &**columns)
                else {
                    return self.oriented();
                };
                operands.truncate(1);
                let by = self.map.by.apply(super::evaluate::clamped(rows, columns));
                [by.row.into(), by.column.into()]
            }
            T::Cells(Cells::First(inner)) if self.is_in_line(inner) => [0, 0],
            T::Cells(Cells::Spread(from, gates)) => {
                let gates = self.set_of(gates, |turning, (by, gate)| {
                    let parts = [turning.offset(*by), turning.term(gate.as_term())];
                    turning.list(&parts)
                });
                let parts = [self.term(from.as_term()), gates];
                return self.list(&parts);
            }
            T::Cells(
                Cells::At(..)
                | Cells::Row(_)
                | Cells::Column(_)
                | Cells::First(_)
                | Cells::Showing(_),
            )
            | T::Number(Number::RowOf(_) | Number::ColumnOf(_))
            | T::Text(Text::Glyphs(_))
            | T::Cells(Cells::Group(_) | Cells::Marked(..))
            | T::Number(Number::Mark(..) | Number::Total(..))
            | T::Truth(Truth::Loop(..))
            | super::with_lists!() => return self.oriented(),
            T::Cells(Cells::Kinds(kinds)) => [kinds.start as i64, kinds.end as i64],
            T::Cells(&(Cells::Var(index) | Cells::Piece(index) | Cells::Held(index)))
            | T::Number(&(Number::Var(index) | Number::Held(index)))
            | T::Truth(&Truth::Var(index)) => [index as i64, 0],
            T::Number(
                &(Number::Constant(n) | Number::Quotient(_, n) | Number::Remainder(_, n)),
            ) => [n, 0],
            T::Number(Number::SumOverPieces(over)) => over.identity(),
            T::Truth(Truth::AnyPiece(over)) => over.identity(),
            T::Truth(&Truth::Constant(holds)) => [holds.into(), 0],
            T::Truth(&Truth::Within(_, low, high)) => [low, high],
            T::Truth(Truth::Listed(_, list) | Truth::Begins(_, list)) => {
                [Arc::as_ptr(list).addr() as i64, 0]
            }
            T::Text(&Text::InCase(case, _)) => [case as i64, 0],
            T::Cells(
                Cells::Trail
                | Cells::From
                | Cells::To
                | Cells::Entered
                | Cells::Ahead
                | Cells::Moved
                | Cells::Drawn(_)
                | Cells::DrawnNumber(_),
            )
            | T::Number(Number::Value(_) | Number::Code(_))
            | T::Truth(Truth::Revisit)
            | T::Text(Text::Spelled)
            | super::pure_operator!() => [0, 0],
        };
        let operator = match term {
            T::Cells(term) => Operator::Cells(discriminant(term)),
            T::Number(term) => Operator::Number(discriminant(term)),
            T::Truth(term) => Operator::Truth(discriminant(term)),
            T::Text(term) => Operator::Text(discriminant(term)),
        };
        let mut parts: SmallVec<[Name; 4]> =
            operands.into_iter().map(|operand| self.term(operand)).collect();
        if let T::Cells(Cells::Union(_) | Cells::Intersection(_) | Cells::Xor(_))
        | T::Number(Number::Sum(_) | Number::Product(..) | Number::Min(..) | Number::Max(..))
        | T::Truth(Truth::All(_) | Truth::Any(_) | Truth::Equal(..)) = term
        {
            parts.sort_unstable();
        }
        parts.push(self.name(Thing::Operator(operator, details)));
        self.name(Thing::List(parts))
    }

    /// Each move with its clauses, whichever statement it came from.
    fn moves(&mut self, rules: &[MoveRule]) -> Name {
        let mut all = Vec::new();
        for (index, rule) in rules.iter().enumerate() {
            let own = self.model.mechanics.transitions.iter().filter(|step| step.rule == index);
            let clauses = self.clauses(rule);
            let actions = match &rule.action {
                Action::Jump { kinds, targets } => {
                    let parts = [self.kinds(kinds), self.term(targets.as_term())];
                    vec![(0, self.list(&parts))]
                }
                Action::Pick(targets) => vec![(1, self.term(targets.as_term()))],
                Action::Stay => vec![(2, clauses)],
                // The steps of a wander may be mixed, so they only count together.
                Action::Shift { gait: Gait::Wander, .. } => {
                    vec![(3, self.set_of(own, Self::transition))]
                }
                Action::Shift { .. } | Action::Rotate { .. } | Action::Picture(_) => {
                    own.map(|step| (4 + rule.gait() as i64, self.transition(step))).collect()
                }
            };
            for (sort, action) in actions {
                let parts = [self.number(sort), action, clauses];
                all.push(self.list(&parts));
            }
        }
        all.sort_unstable();
        all.dedup();
        self.list(&all)
    }

    fn clauses(&mut self, rule: &MoveRule) -> Name {
        let MoveRule {
            when,
            cost,
            set,
            held,
            effects,
            action: _,
            name: _,
            named: _,
            statement: _,
            heading: _,
            cost_range: _,
            reads: _,
            span: _,
        } = rule;
        let terms =
            [when.as_term(), cost.as_term()].into_iter().chain(held.iter().map(Term::as_term));
        let mut parts: SmallVec<_> = terms.map(|term| self.term(term)).collect();
        parts.extend([self.assignments(set), self.effects(effects)]);
        self.name(Thing::List(parts))
    }

    fn transition(&mut self, transition: &Transition) -> Name {
        let map = self.map;
        let turned = |part: &Part| {
            let (form, offset) = map.forms[part.form as usize];
            (map.by.apply(part.at) + offset, i64::from(form))
        };
        let needs = transition.needs.iter().map(|&need| (map.by.apply(need), -1));
        let groups: [Vec<_>; 3] = [
            transition.removes.iter().map(turned).collect(),
            transition.adds.iter().map(turned).collect(),
            needs.collect(),
        ];
        let origin = groups.iter().flatten().map(|item| item.0).min().unwrap_or_default();
        let mut parts: SmallVec<[Name; 4]> = SmallVec::new();
        for group in groups {
            parts.push(self.set_of(group, |turning, (at, form)| {
                let at = at - origin;
                let parts =
                    [at.row.into(), at.column.into(), form].map(|number| turning.number(number));
                turning.list(&parts)
            }));
        }
        // Only a step has cells `ahead`.
        parts.push(self.number(matches!(transition.motion, Motion::Step(_))));
        self.name(Thing::List(parts))
    }

    fn starts(&mut self, supplies: &[Supply], vars: &[Var]) -> Name {
        let (model, map) = (self.model, self.map);
        let placed = self.set_of(model.pieces, |turning, &piece| {
            let piece = map.placement(piece);
            turning.number(i64::from(piece.anchor) << 32 | i64::from(piece.form))
        });
        let supplies = supplies.iter().zip(&model.mechanics.supplied);
        let supplies = self.set_of(supplies, |turning, (supply, forms)| {
            let forms =
                turning.set_of(forms, |turning, &form| turning.number(map.forms[form as usize].0));
            let [least, most] = [supply.least, supply.most].map(|times| turning.number(times));
            let parts = [forms, least, most, turning.fixed(supply.within)];
            turning.list(&parts)
        });
        let mut parts = vec![placed, supplies];
        parts.extend(vars.iter().map(|var| self.term(var.first.as_term())));
        self.list(&parts)
    }
}

impl<T> super::term::OverPieces<T> {
    fn identity(&self) -> [i64; 2] {
        [(self.kinds.start as i64) << 32 | self.kinds.end as i64, self.variable as i64]
    }
}
