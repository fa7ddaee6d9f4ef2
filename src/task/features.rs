//! The parts of the language that a task uses, so that no engine is given one that it does not know.
//!
//! Nothing here has a wildcard: a new field, action, query or term does not compile until it has a
//! feature, and no engine but `plain` supports a new feature until it says so.

use super::statement;
use crate::model::{Action, Among, Cells, Gait, Goal, Logic, MoveRule, Number, PruneRule, Query};
use crate::model::{Effect, Supply, Term, TermRef, Text, Tracks, Truth, Var, VarSlot};

macro_rules! features {
    ($($feature:ident $bit:literal $name:literal,)*) => {
        bitflags::bitflags! {
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
            pub struct Features: u64 {
                $(const $feature = 1 << $bit;)*
            }
        }

        impl Features {
            /// What a single feature is called.
            pub fn name(self) -> &'static str {
                [$($name),*][self.bits().trailing_zeros() as usize]
            }
        }
    };
}

features! {
    STEPS 0 "steps",
    SLIDES 1 "slides",
    WANDERS 2 "wanders",
    ROTATIONS 3 "rotations",
    PICTURES 4 "pictures",
    JUMPS 5 "jumps",
    PICKS 6 "picks",
    STAYS 7 "moves in which no piece moves",
    SUPPLIES 8 "pieces laid anywhere",
    NUMBER_VARS 9 "vars that hold numbers or truth values",
    CELL_VARS 10 "vars that hold cells",
    TRAIL 11 "`trail`",
    SPELLED 12 "`spelled`",
    RESUMED 13 "a start in the middle of a game",
    ONE_WAY 14 "queries for one way to a goal",
    EVERY_WAY 15 "queries for every way to a goal",
    UP_TO_SYMMETRY 16 "`up to symmetry`",
    PRUNES 17 "prune rules",
    MOVE_CELLS 18 "the cells of a move",
    SETS 19 "sets of cells",
    GEOMETRY 20 "rows, columns and neighbours",
    GLYPHS 21 "glyphs that the state chooses",
    ARITHMETIC 22 "numbers and conditions",
    TEXTS 23 "texts",
    OVER_PIECES 24 "quantifiers over pieces",
    EFFECTS 25 "effects",
    FENCES 26 "fences",
    WRAPS 27 "a wrapped board",
    LISTS 28 "lists that the state decides",
    MARKS 29 "marks",
    LOOPS 30 "`loop`",
    RECTANGLES 31 "rectangles of any size",
}

impl Features {
    pub fn of(logic: &Logic) -> Self {
        Inventory::of(logic).all
    }

    /// Those of one part of a term, apart from its operands.
    pub fn of_part(part: TermRef) -> Self {
        of_term(part)
    }

    /// The moves that are a transition, or a straight run of one.
    pub const TRANSITIONS: Self =
        Self::STEPS.union(Self::SLIDES).union(Self::ROTATIONS).union(Self::PICTURES);
    /// What an engine gets from judging guards, costs, prune rules and goals by an `Evaluator`.
    pub const EVALUATED: Self = Self::PRUNES
        .union(Self::MOVE_CELLS)
        .union(Self::SETS)
        .union(Self::GEOMETRY)
        .union(Self::GLYPHS)
        .union(Self::ARITHMETIC)
        .union(Self::TEXTS)
        .union(Self::OVER_PIECES);
}

/// The features of one logic.
#[derive(Debug, Default)]
pub struct Inventory {
    pub all: Features,
    /// Each statement that was the first to have some features.
    first: Vec<(Features, String)>,
}

impl Inventory {
    pub fn of(logic: &Logic) -> Self {
        let Logic {
            kinds,
            supplies,
            marks,
            vars,
            moves,
            prunes,
            goals,
            query,
            tracks: Tracks { trail, spelled, entered: _ },
            resumed,
            wraps,
            fences,
            // What every task has, and what only the compiler reads.
            id: _,
            title: _,
            layers: _,
            size: _,
            walls: _,
            goal: _,
            recipes: _,
            placings: _,
            floor: _,
            one_board_only: _,
            glyph_values: _,
            warnings: _,
        } = logic;
        let mut found = Self::default();
        for Supply { kind, rectangles, shapes: _, within: _, least: _, most: _, span: _ } in
            supplies
        {
            let mut own = Features::SUPPLIES;
            own.set(Features::RECTANGLES, *rectangles);
            found.add(own, [], "piece", &kinds[*kind].name);
        }
        for mark in marks {
            found.add(Features::MARKS, [], "mark", &mark.name);
        }
        for Var { name, slot, first, is_direction: _ } in vars {
            let own = match slot {
                VarSlot::Number { .. } | VarSlot::Truth { .. } => Features::NUMBER_VARS,
                VarSlot::Cells { .. } => Features::CELL_VARS,
            };
            found.add(own, [first.as_term()], "var", name);
        }
        for MoveRule {
            name,
            action,
            when,
            cost,
            set,
            held,
            effects,
            named: _,
            statement: _,
            heading: _,
            cost_range: _,
            reads: _,
            span: _,
        } in moves
        {
            let clauses = set.iter().map(|(_, value)| value.as_term());
            let terms = clauses.chain([when.as_term(), cost.as_term()]);
            let terms = terms.chain(held.iter().map(Term::as_term));
            let terms = terms.chain(effects.iter().flat_map(Effect::terms));
            let mut own = of_action(action);
            own.set(Features::EFFECTS, !effects.is_empty());
            found.add(own, terms.chain(action.targets().map(Cells::as_term)), "move", name);
        }
        for PruneRule { name, condition, on_starts: _, reads: _ } in prunes {
            found.add(Features::PRUNES, [condition.as_term()], "prune", name);
        }
        for Goal { text, condition, span: _ } in goals {
            found.add(Features::empty(), [condition.as_term()], "goal", text);
        }
        let (own, name) = of_query(query);
        found.add(own, query.terms(), "find", name);
        // A state holds these even where no term is left that reads them.
        found.all.set(Features::TRAIL, *trail);
        found.all.set(Features::SPELLED, spelled.is_some());
        found.all.set(Features::RESUMED, resumed.is_some());
        found.all.set(Features::WRAPS, *wraps);
        found.all.set(Features::FENCES, fences.is_some());
        found
    }

    /// The first statement that has the feature.
    pub fn statement(&self, feature: Features) -> Option<&str> {
        self.first.iter().find(|first| first.0.contains(feature)).map(|first| &*first.1)
    }

    fn add<'t>(
        &mut self,
        mut features: Features,
        terms: impl IntoIterator<Item = TermRef<'t>>,
        keyword: &str,
        name: &str,
    ) {
        for term in terms {
            term.walk(&mut |part| features |= of_term(part));
        }
        if !self.all.contains(features) {
            self.first.push((features, statement(keyword, name)));
            self.all |= features;
        }
    }
}

fn of_action(action: &Action) -> Features {
    match action {
        Action::Shift { gait, kinds: _, steps: _, lengthwise: _ } => match gait {
            Gait::Step => Features::STEPS,
            Gait::Slide | Gait::SlideUntilBlocked => Features::SLIDES,
            Gait::Wander => Features::WANDERS,
        },
        Action::Rotate { kinds: _, swing: _ } => Features::ROTATIONS,
        Action::Picture(_) => Features::PICTURES,
        Action::Jump { kinds: _, targets: _ } => Features::JUMPS,
        Action::Pick(_) => Features::PICKS,
        Action::Stay => Features::STAYS,
    }
}

fn of_query(query: &Query) -> (Features, &'static str) {
    match query {
        Query::Any => (Features::ONE_WAY, "any"),
        Query::Shortest => (Features::ONE_WAY, "shortest"),
        Query::Best { greatest, score: _ } => {
            (Features::ONE_WAY, if *greatest { "most" } else { "least" })
        }
        Query::Every { listed, unique, among } => {
            let features = match among {
                Among::All | Among::Shortest => Features::EVERY_WAY,
                Among::By { terms: _, outline: _ } => Features::ONE_WAY,
                Among::UpToSymmetry => Features::UP_TO_SYMMETRY,
            };
            (
                features,
                if *unique {
                    "unique"
                } else if *listed {
                    "all"
                } else {
                    "count"
                },
            )
        }
    }
}

/// Apart from its operands.
#[expect(clippy::unnested_or_patterns, reason = "a line for each sort of term")]
fn of_term(term: TermRef) -> Features {
    use {Cells as C, Number as N, TermRef as T, Truth as B};
    match term {
        T::Number(N::Var(_)) | T::Truth(B::Var(_)) => Features::NUMBER_VARS,
        T::Cells(C::Marked(..)) | T::Number(N::Mark(..) | N::Total(..)) => Features::MARKS,
        T::Truth(B::Loop(..)) => Features::LOOPS,
        T::Cells(C::Var(_)) => Features::CELL_VARS,
        T::Cells(C::Trail) | T::Truth(B::Revisit) => Features::TRAIL,
        T::Text(Text::Spelled) => Features::SPELLED,
        T::Cells(C::From | C::To | C::Entered | C::Ahead) => Features::MOVE_CELLS,
        T::Cells(C::Moved | C::Held(_)) | T::Number(N::Held(_)) => Features::EFFECTS,
        T::Cells(C::Fixed(_) | C::Kinds(_) | C::If(..))
        | T::Cells(C::Union(_) | C::Intersection(_) | C::Xor(_) | C::Minus(..))
        | T::Number(N::Count(_)) => Features::SETS,
        T::Cells(C::At(..) | C::Row(_) | C::Column(_) | C::First(_))
        | T::Cells(C::Near(_) | C::Around(_) | C::Shift(..) | C::Reach(..) | C::Spread(..))
        | T::Number(N::RowOf(_) | N::ColumnOf(_)) => Features::GEOMETRY,
        T::Cells(C::Showing(_) | C::Drawn(_) | C::DrawnNumber(_))
        | T::Number(N::Value(_))
        | T::Text(Text::Glyphs(_)) => Features::GLYPHS,
        T::Number(N::Constant(_) | N::Sum(_) | N::Product(..) | N::Quotient(..))
        | T::Number(N::Remainder(..) | N::Abs(_) | N::Min(..) | N::Max(..) | N::If(..))
        | T::Truth(B::Constant(_) | B::Not(_) | B::All(_) | B::Any(_) | B::If(..))
        | T::Truth(B::Within(..) | B::Less(..) | B::Equal(..)) => Features::ARITHMETIC,
        T::Number(N::Length(_) | N::Code(_))
        | T::Truth(B::Listed(..) | B::Begins(..) | B::SameText(..) | B::Prefix(..))
        | T::Text(Text::Constant(_) | Text::InCase(..) | Text::If(..)) => Features::TEXTS,
        T::Cells(C::Piece(_)) | T::Number(N::SumOverPieces(_)) | T::Truth(B::AnyPiece(_)) => {
            Features::OVER_PIECES
        }
        T::Cells(C::Group(_)) | crate::model::with_lists!() => Features::LISTS,
    }
}
