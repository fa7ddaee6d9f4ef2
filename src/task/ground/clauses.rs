//! Sorts clauses and prune rules by what they read. One that sees only the move has the same value
//! in every state, so it is settled once, when the move is grounded. The rest is the residue.

use std::ops::Range;

use super::operator::{Operator, Residue, show_pieces};
use crate::board::{Bits, CellSet};
use crate::model::{
    Action, Cells, Evaluator, KindId, Model, MoveRule, Number, Reads, Scene, Tally,
};
use crate::model::{Term, TermRef, Truth, VarSlot};

/// What a term may read and still depend on the move alone.
pub const OF_THE_MOVE: Reads = Reads::MOVE.difference(Reads::REVISIT).union(Reads::GLYPHS);
const OF_PIECES: Reads = Reads::KINDS.union(Reads::PIECES);

/// A condition, split into the parts that the move settles and those that it leaves open.
enum Split {
    Settled(Truth),
    Open,
    /// With whether all the parts must hold, or just one.
    Junction(Vec<Self>, bool),
}

impl Split {
    fn new(condition: &Truth, settled: Reads) -> Self {
        let parts = |parts: &[Truth]| parts.iter().map(|part| Self::new(part, settled)).collect();
        match condition {
            _ if settled.contains(condition.reads()) => Self::Settled(condition.clone()),
            Truth::All(all) => Self::Junction(parts(all), true),
            Truth::Any(any) => Self::Junction(parts(any), false),
            _ => Self::Open,
        }
    }

    fn decide(&self, holds: &impl Fn(&Truth) -> bool) -> Option<bool> {
        match self {
            Self::Settled(condition) => Some(holds(condition)),
            Self::Open => None,
            Self::Junction(parts, every) => {
                let mut value = Some(*every);
                for part in parts {
                    match part.decide(holds) {
                        None => value = None,
                        other if other != Some(*every) => return other,
                        Some(_) => {}
                    }
                }
                value
            }
        }
    }
}

/// What is left of a move rule's clauses, for the operators whose residue says so.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Residual {
    pub guard: Truth,
    pub cost: Option<Number>,
    /// Indices into the vars, with their new values.
    pub set: Vec<(usize, Term)>,
}

struct Sorted {
    when: Split,
    /// The vars of cells that it only toggles, each with the cells.
    flips: Vec<(usize, Cells)>,
    /// For each residual assignment, a condition under which it changes nothing.
    idles: Vec<Split>,
    /// What settling its moves looks at.
    reads: Reads,
}

pub struct Clauses<'a> {
    model: Model<'a>,
    evaluator: Evaluator<'a, CellSet>,
    /// What a term may read and be settled. A lone piece is where its move says that it is.
    pub settled: Reads,
    sorted: Vec<Sorted>,
    pub residuals: Vec<Residual>,
    /// Where pieces of some kinds may not lie.
    barred: Vec<(Range<KindId>, &'a CellSet)>,
    /// The other prune rules that a move may settle.
    prunes: Vec<(Split, Residue)>,
    /// The indices of the prune rules that are not always settled.
    pub residual_prunes: Vec<usize>,
    /// The kinds that the remaining rules on states read, and all else that they read.
    watched: (Vec<bool>, Reads),
}

impl<'a> Clauses<'a> {
    /// If it `keeps_prunes`, none is settled, so that a search sees each of them at work.
    pub fn new(model: &Model<'a>, is_lone: bool, keeps_prunes: bool) -> Self {
        let logic = model.logic;
        let stays = |rule: &MoveRule| matches!(rule.action, Action::Pick(_) | Action::Stay);
        let is_lone = is_lone && !logic.moves.iter().any(stays);
        let mut clauses = Self {
            model: *model,
            evaluator: Evaluator::borrowing(model.board, model.fixed),
            settled: if is_lone { OF_THE_MOVE | OF_PIECES } else { OF_THE_MOVE },
            sorted: Vec::new(),
            residuals: Vec::new(),
            barred: Vec::new(),
            prunes: Vec::new(),
            residual_prunes: Vec::new(),
            watched: (vec![false; logic.kinds.len()], Reads::empty()),
        };
        let reads =
            (0..logic.prunes.len()).map(|rule| clauses.sort_prune(rule, keeps_prunes)).collect();
        logic.moves.iter().for_each(|rule| clauses.sort_move(rule, reads));
        clauses
    }

    /// Returns what settling the rule looks at.
    fn sort_prune(&mut self, index: usize, is_kept: bool) -> Reads {
        let rule = &self.model.logic.prunes[index];
        // A rule that has never judged the start may hold before a move that it does not look at.
        let residue = if rule.on_starts { Residue::STATE_PRUNE } else { Residue::MOVE_PRUNE };
        if let Some(Tally {
            subject: Cells::Kinds(kinds),
            region: Some(region),
            counts_missing,
            low,
            high,
        }) = Tally::of(&rule.condition)
            && (counts_missing, low, high, rule.on_starts, is_kept)
                == (false, 1, i64::MAX, true, false)
        {
            self.barred.push((kinds, &self.model.fixed[region]));
            return Reads::empty();
        }
        let is_settled = !is_kept && self.settled.contains(rule.reads);
        self.residual_prunes.extend((!is_settled).then_some(index));
        if is_kept {
            self.prunes.push((Split::Open, residue));
        } else if is_settled || !rule.on_starts {
            self.prunes.push((Split::new(&rule.condition, self.settled), residue));
            return rule.reads;
        } else {
            self.watched.1 |= rule.reads;
            kinds_read(rule.condition.as_term(), &mut self.watched.0);
        }
        Reads::empty()
    }

    fn sort_move(&mut self, rule: &MoveRule, prunes_read: Reads) {
        let is_settled = |term: TermRef| self.settled.contains(term.reads());
        let mut when = rule.when.clone();
        if let Action::Jump { targets, .. } | Action::Pick(targets) = &rule.action
            && !is_settled(targets.as_term())
        {
            let astray = Cells::Minus(Cells::To.into(), targets.clone().into());
            when = Truth::all([when, Truth::within(Number::Count(astray), 0, 0)]);
        }
        let (mut flips, mut set, mut idles) = (Vec::new(), Vec::new(), Vec::new());
        for (var, value) in &rule.set {
            let slot = self.model.logic.vars[*var].slot;
            if let (VarSlot::Cells { index }, Term::Cells(Cells::Xor(parts))) = (slot, value)
                && parts.iter().filter(|part| !is_settled(part.as_term())).eq([&Cells::Var(index)])
            {
                let parts = parts.iter().filter(|part| is_settled(part.as_term()));
                let toggled = parts.cloned().reduce(|all, part| Cells::Xor(vec![all, part]));
                flips.extend(toggled.map(|cells| (index, cells)));
            } else {
                idles.push(Split::new(&idle_when(slot, value), self.settled));
                set.push((*var, value.clone()));
            }
        }
        let open = when.conjuncts().iter().filter(|part| !is_settled(part.as_term()));
        let cost = (!is_settled(rule.cost.as_term())).then(|| rule.cost.clone());
        self.residuals.push(Residual { guard: Truth::all(open.cloned()), cost, set });
        let reads = (when.reads() | rule.reads | prunes_read) & self.settled;
        self.sorted.push(Sorted { when: Split::new(&when, self.settled), flips, idles, reads });
    }

    /// Fills in an operator's cost, flips and residue, unless it is never a move.
    pub fn settle(&self, mut operator: Operator, scene: &mut Scene<CellSet>) -> Option<Operator> {
        let (model, evaluator, sorted) =
            (&self.model, &self.evaluator, &self.sorted[operator.rule]);
        let rule = &model.logic.moves[operator.rule];
        for (kinds, region) in &self.barred {
            let mut pieces =
                operator.added.iter().filter(|&&piece| kinds.contains(&model.kind(piece)));
            pieces
                .all(|&piece| !model.cells(piece).any(|cell| region.contains(cell)))
                .then_some(())?;
        }
        operator.describe(model, scene, sorted.reads);
        if sorted.reads.intersects(OF_PIECES) {
            show_pieces(model, scene, &operator.removed);
        }
        let holds = |condition: &Truth| evaluator.holds(condition, scene);
        let mut residue = match sorted.when.decide(&holds) {
            Some(false) => return None,
            Some(true) => Residue::empty(),
            None => Residue::GUARD,
        };
        if self.residuals[operator.rule].cost.is_some() {
            (operator.cost, residue) = (rule.cost_range.0, residue | Residue::COST);
        } else {
            operator.cost = evaluator.number(&rule.cost, scene) as u64;
        }
        let flips = sorted.flips.iter().map(|(set, cells)| (*set, evaluator.cells(cells, scene)));
        operator.flips.extend(flips.filter(|flip| !flip.1.is_empty()));
        let tracks = model.logic.tracks;
        let assigns = sorted.idles.iter().any(|idle| idle.decide(&holds) != Some(true))
            || (tracks.trail || tracks.spelled.is_some()) && !operator.entered.is_empty();
        residue.set(Residue::ASSIGNMENT, assigns);
        let changes_vars = assigns || !operator.flips.is_empty();
        (changes_vars || operator.removed != operator.added).then_some(())?;

        let (kinds, reads) = &self.watched;
        let is_watched = !reads.is_empty()
            && (changes_vars && !(OF_PIECES | Reads::GLYPHS).contains(*reads)
                || operator.changes().into_iter().flatten().any(|piece| kinds[model.kind(piece)]));
        residue.set(Residue::STATE_PRUNE, is_watched);
        if sorted.reads.intersects(OF_PIECES) && !self.prunes.is_empty() {
            show_pieces(model, scene, &operator.added);
        }
        for (rule, if_open) in &self.prunes {
            match rule.decide(&|condition| evaluator.holds(condition, scene)) {
                Some(true) => return None,
                Some(false) => {}
                None => residue |= *if_open,
            }
        }
        Some(Operator { residue, ..operator })
    }
}

/// A condition under which a var keeps its value when it is assigned another.
fn idle_when(slot: VarSlot, value: &Term) -> Truth {
    let is_own = |term: TermRef| match (slot, term) {
        (VarSlot::Cells { index }, TermRef::Cells(&Cells::Var(read)))
        | (VarSlot::Number { index, .. }, TermRef::Number(&Number::Var(read)))
        | (VarSlot::Truth { index }, TermRef::Truth(&Truth::Var(read))) => index == read,
        _ => false,
    };
    let operands = value.as_term().operands();
    let others = |is_neutral: fn(TermRef) -> Truth| {
        let others = operands.iter().copied().filter(|&operand| !is_own(operand));
        let is_once = others.clone().count() + 1 == operands.len();
        Truth::all([Truth::Constant(is_once)].into_iter().chain(others.map(is_neutral)))
    };
    let is_nothing = |term: TermRef| match term {
        TermRef::Cells(cells) => Truth::within(Number::Count(cells.clone()), 0, 0),
        TermRef::Number(number) => Truth::within(number.clone(), 0, 0),
        TermRef::Truth(condition) => condition.clone().negated(),
        TermRef::Text(_) => Truth::Constant(false),
    };
    match value {
        Term::Cells(Cells::Union(_))
        | Term::Number(Number::Sum(_))
        | Term::Truth(Truth::Any(_)) => others(is_nothing),
        Term::Cells(Cells::Minus(..)) if is_own(operands[0]) => others(is_nothing),
        Term::Cells(Cells::If(test, ..))
        | Term::Number(Number::If(test, ..))
        | Term::Truth(Truth::If(test, ..)) => match [1, 2].map(|at| is_own(operands[at])) {
            [true, _] => (**test).clone(),
            [_, true] => test.clone().negated(),
            _ => Truth::Constant(false),
        },
        _ => Truth::Constant(is_own(value.as_term())),
    }
}

/// Marks the kinds whose pieces a term looks at.
pub fn kinds_read(term: TermRef, read: &mut [bool]) {
    term.walk(&mut |part| match part {
        TermRef::Cells(Cells::Kinds(kinds)) => read[kinds.clone()].fill(true),
        TermRef::Number(Number::SumOverPieces(over)) => read[over.kinds.clone()].fill(true),
        TermRef::Truth(Truth::AnyPiece(over)) => read[over.kinds.clone()].fill(true),
        _ => part.listed_kinds().into_iter().for_each(|kinds| read[kinds].fill(true)),
    });
}
