//! Folds the conditions and numbers that intervals decide. Each keeps its value wherever it is
//! evaluated, so every query keeps its solutions.
//!
//! A prune rule that judges starts too is false in every state, and so may bound a number. That
//! bound serves every other statement, but no rule that gives one, lest two excuse each other.

use hashbrown::{HashMap, HashSet};

use super::Change;
use super::draft::{Draft, Site};
use super::intervals::{Intervals, View, area_of, kinds_of};
use crate::model::{Action, Cells, Interval, Logic, Number, Term, TermRef, Text, Truth};

pub fn decide(draft: &mut Draft) {
    let intervals = Intervals::of(draft);
    let (invariants, sources) = invariants(&draft.logic);
    let mut changed = draft.rewrite(|folder, site, _, term| {
        let mut view = intervals.at(folder, site);
        let is_state = match site {
            Site::First(_) => false,
            Site::Prune(rule) => !sources.contains(&rule),
            Site::Move(_) | Site::Goal(_) | Site::Query => true,
        };
        view.invariants = (is_state && !invariants.is_empty()).then_some(&invariants);
        decided(view, term)
    });
    for index in impossible_moves(draft, &intervals) {
        draft.logic.moves[index].when = Truth::Constant(false);
        changed.push(Site::Move(index));
    }
    for site in changed {
        draft.note(Change::Decided, site);
        if let Site::Move(index) = site {
            let rule = &mut draft.logic.moves[index];
            let range = intervals.at(&draft.folder, site).number(&rule.cost);
            if let Some(range) = range.overlap(Interval::new(rule.cost_range.0, rule.cost_range.1))
            {
                rule.cost_range = (range.low as u64, range.high as u64);
            }
        }
    }
}

fn decided(view: View, term: TermRef) -> Option<Term> {
    let truth = |holds: Option<bool>| holds.map(|holds| Truth::Constant(holds).into());
    let either = |first: bool, a: &Number, b: &Number| if first { a } else { b }.clone().into();
    let is_less = |a, b| view.number(a).is_less(view.number(b));
    if let TermRef::Truth(Truth::Within(number, low, high)) = term {
        truth(view.number(number).lies_in(Interval::new(*low, *high)))
    } else if let TermRef::Truth(Truth::Less(a, b)) = term {
        truth(if a == b { Some(false) } else { is_less(a, b) })
    } else if let TermRef::Truth(Truth::Equal(a, b)) = term {
        truth(if a == b { Some(true) } else { view.number(a).is_equal(view.number(b)) })
    } else if let TermRef::Truth(Truth::AnyPiece(over)) = term {
        truth((over.kinds.is_empty() || *over.body == Truth::Constant(false)).then_some(false))
    } else if let TermRef::Truth(Truth::All(parts) | Truth::Any(parts)) = term {
        let is_any = matches!(term, TermRef::Truth(Truth::Any(_)));
        truth(matches!(&parts[..], [a, b] if is_opposite(a, b)).then_some(is_any))
    } else if let TermRef::Number(Number::Min(a, b)) = term {
        is_less(b, a).map(|is_less| either(!is_less, a, b))
    } else if let TermRef::Number(Number::Max(a, b)) = term {
        is_less(b, a).map(|is_less| either(is_less, a, b))
    } else if let TermRef::Number(number) = term {
        let Interval { low, high } = view.number(number);
        (low == high && !term.is_constant()).then(|| Number::Constant(low as i64).into())
    } else {
        None
    }
}

fn is_opposite(a: &Truth, b: &Truth) -> bool {
    let is_simple = |it: &Truth| !matches!(it, Truth::All(_) | Truth::Any(_));
    is_simple(a) && is_simple(b) && a.clone().negated() == *b
}

/// The rules, not yet known to be dead, that need more pieces than there are, jump into walls, or
/// put a var out of its range.
fn impossible_moves(draft: &Draft, intervals: &Intervals) -> Vec<usize> {
    let (logic, mechanics) = (&draft.logic, &*draft.mechanics);
    let mut has_pieces = vec![false; logic.moves.len()];
    for step in &mechanics.transitions {
        let suffices = |kind| area_of(mechanics, &step.removes, kind) <= intervals.areas[kind].high;
        has_pieces[step.rule] |= kinds_of(mechanics, step).into_iter().all(suffices);
    }
    let is_impossible = |&index: &usize| {
        let (rule, view) = (&logic.moves[index], intervals.at(&draft.folder, Site::Move(index)));
        let overflows =
            |(var, value): &(usize, Term)| view.fits(value, logic.vars[*var].slot) == Some(false);
        let is_stuck = match &rule.action {
            Action::Shift { .. } | Action::Rotate { .. } | Action::Picture(_) => !has_pieces[index],
            Action::Jump { targets, .. } => {
                matches!(*targets, Cells::Fixed(set) if view.is_wall(set))
            }
            Action::Pick(_) | Action::Stay => false,
        };
        rule.when != Truth::Constant(false) && (is_stuck || rule.set.iter().any(overflows))
    };
    (0..logic.moves.len()).filter(is_impossible).collect()
}

/// The bounds that the prune rules keep, and the rules that give the tightest.
fn invariants(logic: &Logic) -> (HashMap<Number, Interval>, HashSet<usize>) {
    let mut bounds = Vec::new();
    for (index, rule) in logic.prunes.iter().enumerate().filter(|(_, rule)| rule.on_starts) {
        if let Truth::Not(inner) = &rule.condition
            && let Truth::Begins(text, list) = &**inner
        {
            // No text has more characters than code points, and no change of case removes one.
            let length = |text: &Text| Number::Length(text.clone().into());
            let most = Interval::new(0, list.longest() as u64);
            // First, since such a rule says more than a bound that is as tight.
            bounds.splice(
                0..0,
                [text, text.without_case().1].map(|text| (length(text), most, index)),
            );
        } else if let Truth::Within(number, low, high) = &rule.condition {
            let least = if matches!(number, Number::Count(_)) { 0 } else { i64::MIN };
            if *high == i64::MAX {
                bounds.push((number.clone(), Interval::new(i64::MIN, i128::from(*low) - 1), index));
            } else if *low == least {
                bounds.push((number.clone(), Interval::new(high + 1, i64::MAX), index));
            }
        }
    }
    let mut tightest = HashMap::<Number, (Interval, [Option<usize>; 2])>::new();
    for (number, bound, rule) in bounds {
        let (known, sources) = tightest.entry(number).or_insert((Interval::ANY, [None; 2]));
        if bound.low > known.low {
            (known.low, sources[0]) = (bound.low, Some(rule));
        }
        if bound.high < known.high {
            (known.high, sources[1]) = (bound.high, Some(rule));
        }
    }
    let sources = tightest.values().flat_map(|(_, sources)| sources).flatten().copied().collect();
    (tightest.into_iter().map(|(number, (bound, _))| (number, bound)).collect(), sources)
}
