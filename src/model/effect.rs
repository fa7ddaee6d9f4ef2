//! What follows a move's action. Effects never branch, and only their end is a state.

use std::ops::Range;

use super::logic::Picture;
use super::{Cells, KindId, Placements, Term, TermRef, Truth, Value};
use crate::board::Offset;

/// Indices into the vars, each at most once, with their new values.
pub type Assignments = Vec<(usize, Term)>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    Every(Every),
    Set {
        when: Truth,
        set: Assignments,
    },
    /// Cancels the whole move.
    Prune(Truth),
    /// Does the first of the choices that acts, until none does or `most` have.
    Repeat {
        most: Option<u64>,
        choices: Vec<Effect>,
    },
}

/// All the matches of some patterns at once.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Every {
    /// One for each binding and direction, in the order in which their matches take precedence.
    pub clauses: Vec<Clause>,
    /// Runs once if any match is left, and sees the unions of their cells as `from` and the like.
    pub set: Assignments,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Clause {
    pub pattern: Pattern,
    /// Sees a match's own `from`, `to`, `entered` and `ahead`. It takes in the binders' `if`s, and
    /// the test that a direction which depends on the state is this one.
    pub when: Truth,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Pattern {
    Step {
        kinds: Vec<Range<KindId>>,
        by: Offset,
        /// Whether only pieces whose longer side lies along the step match.
        lengthwise: bool,
    },
    /// `targets` sees the match's `from`.
    Jump { kinds: Vec<Range<KindId>>, targets: Cells },
    /// It is `fixed`, and has been turned already if it has a heading.
    Picture { picture: Picture, heading: Option<Offset> },
}

/// What one effect did, other than a `repeat`, which has one of these for each time that it acted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Consequence {
    /// The pieces of each match, before and after.
    pub matches: Vec<[Placements; 2]>,
    /// The vars that it changed, by their indices.
    pub set: Vec<(usize, Value)>,
}

impl Pattern {
    pub fn picture(&self) -> Option<&Picture> {
        match self {
            Self::Picture { picture, .. } => Some(picture),
            Self::Step { .. } | Self::Jump { .. } => None,
        }
    }
}

impl Effect {
    /// Visits this effect and all inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        if let Self::Repeat { choices, .. } = self {
            for choice in choices {
                choice.walk(visit);
            }
        }
    }

    /// The same, to change them.
    pub fn walk_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        if let Self::Repeat { choices, .. } = self {
            for choice in choices {
                choice.walk_mut(visit);
            }
        }
    }

    /// Its own, without those of the effects inside it.
    pub fn assignments_mut(&mut self) -> &mut [(usize, Term)] {
        match self {
            Self::Every(Every { set, .. }) | Self::Set { set, .. } => set,
            Self::Prune(_) | Self::Repeat { .. } => &mut [],
        }
    }

    /// Its terms, and those of all the effects inside it.
    pub fn terms(&self) -> Vec<TermRef<'_>> {
        let mut terms = Vec::new();
        self.walk(&mut |effect| {
            terms.extend(effect.assignments().iter().map(|(_, value)| value.as_term()));
            match effect {
                Self::Every(every) => {
                    for Clause { pattern, when } in &every.clauses {
                        terms.push(when.as_term());
                        if let Pattern::Jump { targets, .. } = pattern {
                            terms.push(targets.as_term());
                        }
                    }
                }
                Self::Set { when: condition, .. } | Self::Prune(condition) => {
                    terms.push(condition.as_term());
                }
                Self::Repeat { .. } => {}
            }
        });
        terms
    }

    /// Its own, without those of the effects inside it.
    pub fn assignments(&self) -> &[(usize, Term)] {
        match self {
            Self::Every(Every { set, .. }) | Self::Set { set, .. } => set,
            Self::Prune(_) | Self::Repeat { .. } => &[],
        }
    }
}
