//! Directions, which terms hold as numbers.

use super::{Lowered, Lowering, Result};
use crate::board::Direction;
use crate::check::expr::{Expr, Scalar, Type};
use crate::model::{Number, Truth};

/// Some directions, each once, with the test that it is meant.
pub(super) type Choice = Vec<(Direction, Truth)>;

pub(super) fn holds_directions(ty: Type) -> bool {
    ty.innermost() == Some(Scalar::Direction)
}

pub(super) fn always(directions: impl IntoIterator<Item = Direction>) -> Choice {
    directions.into_iter().map(|direction| (direction, Truth::Constant(true))).collect()
}

/// Those that any of the choices means, in the order in which they first come.
pub(super) fn united(choices: impl IntoIterator<Item = Choice>) -> Choice {
    let mut tests = indexmap::IndexMap::<_, Vec<_>>::new();
    for (direction, test) in choices.into_iter().flatten() {
        tests.entry(direction).or_default().push(test);
    }
    tests.into_iter().map(|(direction, tests)| (direction, Truth::any(tests))).collect()
}

impl Lowering<'_> {
    pub(super) fn direction_term(&mut self, direction: Direction) -> Number {
        self.met_diagonal |= !direction.is_orthogonal();
        Number::Constant(direction as i64)
    }

    /// After so many quarter turns clockwise.
    pub(super) fn turned(&mut self, direction: &Expr, quarters: usize) -> Result<Number> {
        let direction = self.number(direction)?;
        Ok(self.turned_term(direction, quarters))
    }

    fn turned_term(&mut self, direction: Number, quarters: usize) -> Number {
        if let Number::If(test, yes, no) = direction {
            let [yes, no] = [yes, no].map(|branch| self.turned_term(*branch, quarters).into());
            return Number::If(test, yes, no);
        }
        let possible = self.possible(&direction);
        self.tabled(&direction, possible, quarters)
    }

    fn tabled(&mut self, direction: &Number, among: &[Direction], quarters: usize) -> Number {
        if let [only] = among {
            return Number::Constant(only.turned(quarters) as i64);
        }
        let (early, late) = among.split_at(among.len() / 2);
        let is_early = Truth::within(direction.clone(), i64::MIN, late[0] as i64 - 1);
        let [early, late] = [early, late].map(|half| self.tabled(direction, half, quarters).into());
        self.choose(is_early, early, late).number()
    }

    /// The values of a constant, a var or what is held.
    fn possible(&mut self, direction: &Number) -> &'static [Direction] {
        let range = self.interval(direction);
        &Direction::ALL[range.low.max(0) as usize..=range.high.min(7) as usize]
    }

    /// The values that a direction can have, of which one is meant in each state.
    pub(super) fn values_of(&mut self, direction: &Number) -> Choice {
        let Number::If(test, yes, no) = direction else {
            let is =
                |value: &Direction| Truth::within(direction.clone(), *value as i64, *value as i64);
            return self.possible(direction).iter().map(|value| (*value, is(value))).collect();
        };
        if let Truth::Within(turned @ (Number::Var(_) | Number::Held(_)), ..) = &**test
            && let Some(table) = self.table(direction, turned)
        {
            return united([table]);
        }
        let mut cases = Vec::new();
        for (branch, test) in [(yes, (**test).clone()), (no, test.clone().negated())] {
            for (value, is_it) in self.values_of(branch) {
                cases.push((value, Truth::all([self.copy_truth(&test), is_it])));
            }
        }
        united([cases])
    }

    /// The value for each value of one small number, if it depends on nothing else. That way the
    /// test for `-facing` is a test of `facing`.
    fn table(&mut self, direction: &Number, key: &Number) -> Option<Choice> {
        let range = self.interval(key);
        let row = |value: i64| {
            let mut term = direction;
            while let Number::If(test, yes, no) = term {
                let Truth::Within(tested, low, high) = &**test else { return None };
                (tested == key).then_some(())?;
                term = if (*low..=*high).contains(&value) { yes } else { no };
            }
            let &Number::Constant(found) = term else { return None };
            Some((Direction::ALL[found as usize], Truth::within(key.clone(), value, value)))
        };
        (range.high - range.low < 8).then_some(())?;
        (range.low as i64..=range.high as i64).map(row).collect()
    }

    /// The values of each item, for a direction or a list of them.
    pub(super) fn choices(&mut self, directions: &Expr) -> Result<Vec<Choice>> {
        let terms = match self.lower(directions)? {
            Lowered::List(list) => self.terms(&list, directions.span)?,
            one => vec![one.term()],
        };
        let mut choices = Vec::new();
        for term in terms {
            choices.push(self.values_of(&term.number()));
            self.afford(0, directions.span)?;
        }
        Ok(choices)
    }

    /// Every direction that one, or a list of them, may hold.
    pub(super) fn directions(&mut self, directions: &Expr) -> Result<Choice> {
        self.choices(directions).map(united)
    }
}
