//! The space of a compiled task.

use super::step_cache::StepCache;
use super::{Compiled, Effects, OperatorTable, Operators};
use crate::search::Limit;
use crate::search::space::{AnySpace, Nature, Space};
use crate::search::successors::Successors;

/// The operators of a small task, ready for all threads to match.
pub struct Matcher {
    pub operators: Operators,
    pub table: OperatorTable,
    pub is_reversible: bool,
    pub skips_undoing: bool,
}

enum Matching<'a> {
    ByTable(&'a Matcher, [Vec<u64>; 2]),
    ByPiece(Box<StepCache<'a>>),
}

pub struct Executor<'a> {
    compiled: &'a Compiled<'a>,
    matching: Matching<'a>,
    effects: Effects<'a>,
}

impl<'a> Executor<'a> {
    /// Without a matcher, operators are grounded as they are needed.
    pub fn boxed(compiled: &'a Compiled<'a>, matcher: Option<&'a Matcher>) -> AnySpace<'a> {
        let matching = match matcher {
            Some(matcher) => Matching::ByTable(matcher, Default::default()),
            None => Matching::ByPiece(StepCache::new(compiled).into()),
        };
        Box::new(Self { compiled, matching, effects: Effects::new(compiled) })
    }

    fn matcher(&self) -> Option<&'a Matcher> {
        if let Matching::ByTable(matcher, _) = self.matching { Some(matcher) } else { None }
    }
}

impl Space for Executor<'_> {
    fn nature(&self) -> Nature {
        Nature {
            width: self.compiled.layout.width,
            breadth: self.compiled.model.breadth() as usize,
            has_costs: self.compiled.has_costs,
            is_reversible: self.matcher().is_some_and(|matcher| matcher.is_reversible),
            skips_undoing: self.matcher().is_some_and(|matcher| matcher.skips_undoing),
        }
    }

    fn fork<'b>(&self) -> AnySpace<'b>
    where
        Self: 'b,
    {
        Self::boxed(self.compiled, self.matcher())
    }

    fn expand(
        &mut self,
        keys: &[u64],
        lasts: Option<&[u32]>,
        successors: &mut Successors,
    ) -> Result<(), Limit> {
        match &mut self.matching {
            Matching::ByTable(Matcher { operators, table, .. }, words) => {
                table.match_all(
                    (keys, self.compiled.layout.width),
                    lasts.unwrap_or_default(),
                    words,
                    successors,
                );
                self.effects.apply(operators, keys, successors)
            }
            Matching::ByPiece(cache) => {
                cache.match_all(keys, &mut self.effects.interpreter, successors)?;
                self.effects.apply(&cache.operators, keys, successors)
            }
        }
    }

    fn goals(&mut self, keys: &[u64], goals: &mut Vec<u32>) {
        self.effects.goals(keys, goals);
    }
}
