//! The statements of a file, compiled for one size of board and one setting of its `param`s.

use std::ops::Range;

use super::{Cells, Effect, FixedId, Gait, Interval, KindId, Number, Pattern, Reads, Term, Truth};
use crate::board::{Direction, Offset, Shape, Size, Symmetry};
use crate::diagnostic::{Diagnostic, Span};

/// What holds for every board of one size. Glyphs reach it only through the fixed sets.
#[derive(Clone, Debug)]
pub struct Logic {
    /// Never the same for two compilations, so a search may keep tables for as long as it stays.
    pub id: u64,
    pub title: Option<String>,
    pub size: Size,
    /// Each kind's name, such as `robot` or `tile[3]`.
    pub kinds: Vec<Kind>,
    pub walls: FixedId,
    /// Whether opposite rims are joined.
    pub wraps: bool,
    /// For each orthogonal [`Direction`], the cells that have a fence on that side.
    pub fences: Option<[FixedId; 4]>,
    pub supplies: Vec<Supply>,
    pub marks: Vec<super::Mark>,
    /// The name of each layer. Their glyphs are the board's, and reach terms as fixed sets.
    pub layers: Vec<String>,
    pub vars: Vec<Var>,
    pub moves: Vec<MoveRule>,
    pub prunes: Vec<PruneRule>,
    /// The `goal` statements, and `goal`, which is all of them together.
    pub goals: Vec<Goal>,
    pub goal: Truth,
    pub query: Query,
    pub tracks: Tracks,
    /// How to work out the fixed sets that depend on the glyphs, in order. The rest never change.
    pub recipes: Vec<(FixedId, Cells)>,
    /// The state that stands in for the start, in the [`Rest`](super::Rest) of a puzzle.
    pub resumed: Option<super::State>,
    pub placings: Vec<Placing>,
    pub floor: Option<(FixedId, Span)>,
    /// Whether compiling looked at the glyphs, so that it holds for that one board only.
    pub one_board_only: bool,
    /// What one cell can be worth, if any term asks.
    pub glyph_values: Option<super::Interval>,
    /// Of what was left out because it could never apply.
    pub warnings: Vec<Diagnostic>,
}

impl Logic {
    /// Whether the fixed set may differ between two boards that share this logic.
    pub fn varies(&self, set: FixedId) -> bool {
        self.recipe(set).is_some()
    }

    pub fn has_effects(&self) -> bool {
        self.moves.iter().any(|rule| !rule.effects.is_empty())
    }

    /// Every term that is evaluated after the start.
    pub fn terms(&self) -> Vec<super::TermRef<'_>> {
        let mut terms = self.query.terms();
        terms.push(self.goal.as_term());
        terms.extend(self.prunes.iter().map(|rule| rule.condition.as_term()));
        for rule in &self.moves {
            terms.extend([rule.when.as_term(), rule.cost.as_term()]);
            terms.extend(rule.set.iter().map(|(_, term)| term.as_term()));
            terms.extend(rule.action.targets().map(Cells::as_term));
            terms.extend(rule.held.iter().map(Term::as_term));
            terms.extend(rule.effects.iter().flat_map(Effect::terms));
        }
        terms
    }

    /// The fixed sets that moves and states depend on and that may differ between boards, and all
    /// that their terms read.
    pub fn varying_sets(&self) -> (Vec<FixedId>, Reads) {
        let (mut named, mut reads) = (vec![self.walls], Reads::empty());
        named.extend(self.fences.iter().flatten());
        named.extend(self.marks.iter().flat_map(|mark| &mark.on));
        for term in self.terms().into_iter().chain(self.vars.iter().map(|var| var.first.as_term()))
        {
            term.walk(&mut |term| {
                reads |= term.reads_itself();
                if let super::TermRef::Cells(&Cells::Fixed(set)) = term {
                    named.push(set);
                }
            });
        }
        named.sort_unstable();
        named.dedup();
        named.retain(|&set| self.varies(set));
        (named, reads)
    }

    /// The values that a number can take, by the ranges of the vars and by `leaf` for all the rest.
    pub fn interval(&self, number: &Number, leaf: &mut dyn FnMut(&Number) -> Interval) -> Interval {
        let ranges = || self.vars.iter().filter_map(|var| var.slot.range());
        Interval::of(number, &mut |part| match *part {
            Number::Var(index) if let Some((low, high)) = ranges().nth(index) => {
                Interval::new(low, high)
            }
            _ => leaf(part),
        })
    }

    pub fn recipe(&self, set: FixedId) -> Option<&Cells> {
        let index = self.recipes.binary_search_by_key(&set, |recipe| recipe.0).ok()?;
        Some(&self.recipes[index].1)
    }
}

#[derive(Clone, Debug)]
pub struct Kind {
    pub name: String,
    /// For a member of a family, its item as text.
    pub member: Option<String>,
    /// Whether each mention in a picture is a piece of its own.
    pub(super) declared_single: bool,
    pub(super) drawings: Vec<Vec<Offset>>,
}

impl std::fmt::Display for Kind {
    /// `robot`, or `tile[3]`.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.name)?;
        self.member.iter().try_for_each(|member| write!(f, "[{member}]"))
    }
}

/// What a state and a move hold beyond pieces and vars.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tracks {
    pub trail: bool,
    /// Where `spelled` is first used.
    pub spelled: Option<Span>,
    /// Whether anything needs the cells that a move enters.
    pub entered: bool,
}

/// A `piece ... at` statement, for one kind.
#[derive(Clone, Debug)]
pub struct Placing {
    pub kind: KindId,
    pub manner: Manner,
    pub cells: FixedId,
    pub drawing: Option<(Shape, Offset)>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manner {
    One,
    Each,
    Groups,
}

/// A `piece ... anywhere` statement, for one kind. A start is a set of pieces, so where two
/// supplies could lay the same piece, it does not matter which of them did.
#[derive(Clone, Debug)]
pub struct Supply {
    pub kind: KindId,
    /// Distinct, and none has fewer cells than the first; the mechanics list the matching forms.
    pub shapes: Vec<Shape>,
    /// Whether those are all the rectangles that fit the grid. If not, they have one area.
    pub rectangles: bool,
    /// Where its pieces may lie; no wall is in it.
    pub within: FixedId,
    pub least: u32,
    /// `u32::MAX` for `times any`.
    pub most: u32,
    /// Where its kind is declared.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Var {
    pub name: String,
    pub slot: VarSlot,
    /// Whether its number stands for a [`Direction`].
    pub is_direction: bool,
    /// Reads no var. A start for which it is out of range does not exist.
    pub first: Term,
}

/// Where a var is kept. Truth values are 0 and 1 among the numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VarSlot {
    Number { index: usize, low: i64, high: i64 },
    Truth { index: usize },
    Cells { index: usize },
}

impl VarSlot {
    /// The least and the greatest value, unless it holds cells.
    pub fn range(self) -> Option<(i64, i64)> {
        match self {
            Self::Number { low, high, .. } => Some((low, high)),
            Self::Truth { .. } => Some((0, 1)),
            Self::Cells { .. } => None,
        }
    }
}

/// A `move` statement gives one for each binding of its `for`, for each way that its picture is
/// aimed, and for each value of a direction that depends on the state.
#[derive(Clone, Debug)]
pub struct MoveRule {
    /// With the bindings, as in `tilt left`.
    pub name: String,
    pub named: bool,
    /// An index into the file's `move` statements.
    pub statement: usize,
    /// That of its aimed picture, or else the first that its `for` binds.
    pub heading: Option<Direction>,
    pub action: Action,
    /// These three see the state before the move.
    pub when: Truth,
    pub cost: Number,
    /// Indices into the vars, with their new values.
    pub set: Vec<(usize, Term)>,
    /// Sets and numbers that its effects need as they were when the action was chosen.
    pub held: Vec<Term>,
    /// Its own, and then those of `after`.
    pub effects: Vec<Effect>,
    /// No move by this rule costs less than the first or more than the second.
    pub cost_range: (u64, u64),
    /// What `when`, `cost` and `set` read.
    pub reads: Reads,
    pub span: Span,
}

impl MoveRule {
    /// Keeps the cost of a solution within 64 bits.
    pub const MAX_COST: u64 = 10_000_000_000;

    /// The cost, if that is constant and the rule has no `when`, no `set` and no effect.
    pub fn plain_cost(&self) -> Option<u64> {
        let (least, most) = self.cost_range;
        (self.when == Truth::Constant(true)
            && self.set.is_empty()
            && self.effects.is_empty()
            && least == most)
            .then_some(least)
    }

    /// That of its action, and those of its effects.
    pub fn pictures(&self) -> Vec<&Picture> {
        let mut pictures = Vec::new();
        if let Action::Picture(picture) = &self.action {
            pictures.push(picture);
        }
        pictures.extend(self.patterns().into_iter().filter_map(Pattern::picture));
        pictures
    }

    /// Those of its `set`, and of all its effects.
    pub fn assignments(&self) -> Vec<&(usize, Term)> {
        let mut all: Vec<_> = self.set.iter().collect();
        for effect in &self.effects {
            effect.walk(&mut |effect| all.extend(effect.assignments()));
        }
        all
    }

    /// How the rule's transitions are repeated.
    pub fn gait(&self) -> Gait {
        match self.action {
            Action::Shift { gait, .. } => gait,
            Action::Rotate { .. }
            | Action::Picture(_)
            | Action::Jump { .. }
            | Action::Pick(_)
            | Action::Stay => Gait::Step,
        }
    }
}

/// A search has no need to look into the first three: the mechanics hold them as transitions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    Shift {
        kinds: Vec<Range<KindId>>,
        gait: Gait,
        steps: Vec<Step>,
        lengthwise: bool,
    },
    Rotate {
        kinds: Vec<Range<KindId>>,
        swing: Swing,
    },
    Picture(Picture),
    /// One piece, of one cell, goes to a free cell of `targets`, which may read `from`.
    Jump {
        kinds: Vec<Range<KindId>>,
        targets: Cells,
    },
    Pick(Cells),
    Stay,
}

impl Action {
    /// The cells that a jump or a pick chooses among.
    pub fn targets(&self) -> Option<&Cells> {
        match self {
            Self::Jump { targets, .. } | Self::Pick(targets) => Some(targets),
            Self::Shift { .. } | Self::Rotate { .. } | Self::Picture(_) | Self::Stay => None,
        }
    }

    /// The targets, if it is a jump that pieces of this kind can make.
    pub fn jump_of(&self, kind: KindId) -> Option<&Cells> {
        let Self::Jump { kinds, targets } = self else { return None };
        kinds.iter().any(|kinds| kinds.contains(&kind)).then_some(targets)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    pub by: Offset,
    pub clear: Vec<Offset>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Swing {
    pub turns: Vec<Symmetry>,
    /// On the drawing; `None` for each cell of the piece.
    pub pivot: Option<Offset>,
    /// On the drawing; `None` for the swept cells.
    pub clear: Option<Vec<Offset>>,
}

/// Each cell of a picture that is not `?`, with what it holds before and after.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Picture {
    pub cells: Vec<(Offset, [Pictured; 2])>,
    pub fixed: bool,
    /// That of the drawing, `?` included.
    pub extent: Size,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pictured {
    Free,
    Kind(KindId),
    /// A one-cell piece of any kind from the first up to the second. Only on the left.
    AnyOf(KindId, KindId),
}

#[derive(Clone, Debug)]
pub struct PruneRule {
    pub name: String,
    /// Sees the state after the move.
    pub condition: Truth,
    /// Whether starts are judged too.
    pub on_starts: bool,
    pub reads: Reads,
}

#[derive(Clone, Debug)]
pub struct Goal {
    pub text: String,
    pub condition: Truth,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Query {
    Any,
    Shortest,
    /// `most` if `greatest`, else `least`.
    Best {
        score: Number,
        greatest: bool,
    },
    /// `all` if `listed`, else `count`.
    Every {
        listed: bool,
        /// `unique`, which is listed, and which the job stops at its second solution.
        unique: bool,
        among: Among,
    },
}

#[derive(Clone, Debug)]
pub enum Among {
    All,
    /// Every move costs at least 1.
    Shortest,
    /// The terms whose values tell solutions apart.
    By {
        terms: Vec<Term>,
        outline: super::Outline,
    },
    /// There are no moves.
    UpToSymmetry,
}

impl Query {
    pub fn is_unique(&self) -> bool {
        matches!(self, Self::Every { unique: true, .. })
    }

    /// Whether two ways to one goal state are two solutions.
    pub fn counts_ways(&self) -> bool {
        matches!(self, Self::Every { among, .. } if !matches!(among, Among::By { .. }))
    }

    /// The terms that it evaluates in the last state.
    pub fn terms(&self) -> Vec<super::TermRef<'_>> {
        match self {
            Self::Best { score, .. } => vec![score.as_term()],
            Self::Every { among: Among::By { terms, .. }, .. } => {
                terms.iter().map(Term::as_term).collect()
            }
            Self::Any | Self::Shortest | Self::Every { .. } => Vec::new(),
        }
    }

    /// Whether the answer depends on every way to a goal state, and not only on the cheapest.
    pub fn needs_every_way(&self) -> bool {
        match self {
            Self::Any | Self::Shortest | Self::Best { .. } => false,
            Self::Every { among, .. } => match among {
                Among::All | Among::Shortest | Among::UpToSymmetry => true,
                Among::By { .. } => false,
            },
        }
    }
}
