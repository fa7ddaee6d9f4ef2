//! A var that only counts the moves, in order to limit them.
//!
//! Of two states that differ in nothing else, that with fewer moves can do all that the other can.
//! A breadth-first search meets it first, so its closed list may leave the var out.

use super::Count;
use crate::model::{Effect, Logic, MoveRule, Number, Term, TermRef, Truth, VarSlot};
use crate::search::Limit;
use crate::search::space::{AnySpace, Nature, Space};
use crate::search::successors::Successors;

/// Its index among the numbers.
pub fn clock(logic: &Logic) -> Option<usize> {
    (0..logic.vars.len()).find_map(|var| {
        let VarSlot::Number { index, .. } = logic.vars[var].slot else { return None };
        let own = Number::Var(index);
        let step = step_of(logic.moves.first()?, var, &own).filter(|_| logic.vars[var].first.as_term().is_constant())?;
        logic.moves.iter().all(|rule| step_of(rule, var, &own) == Some(step)).then_some(())?;
        // A limit is a condition that holds early and not late, and a prune rule the reverse.
        let is_limit = |part: &&Truth, is_early: bool| {
            matches!(part, Truth::Within(number, low, high)
                if *number == own && if is_early == (step > 0) { *low == i64::MIN } else { *high == i64::MAX })
        };
        let early = logic.moves.iter().map(|rule| &rule.when).chain([&logic.goal]).flat_map(Truth::conjuncts);
        let late = logic.prunes.iter().map(|rule| &rule.condition);
        let limits = early.filter(|part| is_limit(part, true)).count() + late.filter(|part| is_limit(part, false)).count();
        let mut reads = 0;
        for term in logic.terms() {
            term.walk(&mut |part| reads += usize::from(matches!(part, TermRef::Number(number) if *number == own)));
        }
        (reads == logic.moves.len() + limits).then_some(index)
    })
}

/// What a rule adds to a var, if it always does so once, and does nothing else to it.
fn step_of(rule: &MoveRule, var: usize, own: &Number) -> Option<i64> {
    let count = rule.assignments().iter().filter(|set| set.0 == var).count();
    let always = rule
        .effects
        .iter()
        .filter(|effect| matches!(effect, Effect::Set { when: Truth::Constant(true), .. }));
    let (_, value) = always
        .flat_map(Effect::assignments)
        .chain(&rule.set)
        .find(|set| set.0 == var && count == 1)?;
    let Term::Number(Number::Sum(parts)) = value else { return None };
    if let [same, Number::Constant(step)] = &parts[..] {
        (same == own).then_some(*step)
    } else {
        None
    }
}

/// A space whose canonical forms keep only some bits.
pub struct Timeless<'a> {
    pub inner: AnySpace<'a>,
    pub kept: &'a [u64],
    pub count: &'a Count,
}

impl Timeless<'_> {
    /// `canonical` holds the inner space's forms, if it has any.
    fn mask(&self, keys: &[u64], canonical: &mut Vec<u64>) {
        if canonical.is_empty() {
            canonical.extend(keys);
        }
        for (word, &kept) in self.kept.iter().enumerate().filter(|word| *word.1 != !0) {
            canonical.iter_mut().skip(word).step_by(self.kept.len()).for_each(|word| *word &= kept);
        }
    }
}

impl Space for Timeless<'_> {
    fn nature(&self) -> Nature {
        Nature { is_reversible: false, ..self.inner.nature() }
    }

    fn fork<'b>(&self) -> AnySpace<'b>
    where
        Self: 'b,
    {
        Box::new(Timeless { inner: self.inner.fork(), kept: self.kept, count: self.count })
    }

    fn expand(
        &mut self,
        keys: &[u64],
        _: Option<&[u32]>,
        successors: &mut Successors,
    ) -> Result<(), Limit> {
        self.inner.expand(keys, None, successors)?;
        self.count.add(successors.len());
        self.mask(&successors.keys, &mut successors.canonical);
        Ok(())
    }

    fn goals(&mut self, keys: &[u64], goals: &mut Vec<u32>) {
        self.inner.goals(keys, goals);
    }

    fn canonical(&mut self, keys: &[u64], canonical: &mut Vec<u64>) {
        self.inner.canonical(keys, canonical);
        self.mask(keys, canonical);
    }

    fn unfold(&mut self, path: Vec<u64>) -> Result<Vec<u64>, Limit> {
        self.inner.unfold(path)
    }
}
