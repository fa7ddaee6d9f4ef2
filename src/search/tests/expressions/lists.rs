//! Random lists, of which many have a length that depends on the state, and quantifiers over them.

use super::geometry::{first_directions, parts};
use super::{Set, World};

impl World {
    /// A list of sets.
    pub fn sets(&mut self, depth: u32) -> (String, Vec<Set>) {
        match self.random.u32(..if depth == 0 { 4 } else { 5 }) {
            0 => {
                let pieces = self.showing(&[1]).into_iter().map(|at| [at].into());
                ("pieces(a)".into(), pieces.collect())
            }
            1 => {
                let columns = (0..self.size().1).map(|column| self.select(|at| at.1 == column));
                ("columns".into(), columns.collect())
            }
            2 => ("[b, '3']".into(), vec![self.showing(&[2]), self.showing(&[3])]),
            3 => {
                let (text, cells) = self.cells(depth);
                let steps = first_directions(4);
                let are_joined = |a, b| steps.iter().any(|&by| self.step(a, by) == Some(b));
                (format!("groups({text})"), parts(&cells, are_joined))
            }
            _ => self.comprehension(depth - 1, |world| world.cells(depth - 1)),
        }
    }

    /// A binder, the text of a body, and its value on each item that passes the binder's `if`.
    fn bound_over<T>(
        &mut self,
        depth: u32,
        body: impl Fn(&mut Self) -> (String, T),
    ) -> (String, String, Vec<T>) {
        let ((list, items), has_filter) = (self.sets(depth), self.random.u32(..3) == 0);
        let (before, name) = (self.random.clone(), self.bound.len());
        let mut at = |item: Set| {
            self.random = before.clone();
            self.bound.push(item);
            let result = (has_filter.then(|| self.truth(0)), body(self));
            self.bound.pop();
            result
        };
        let (filter, (text, _)) = at(Set::new());
        let filter = filter.map_or(String::new(), |(test, _)| format!(" if {test}"));
        let passing = items.into_iter().map(at).filter(|it| it.0.as_ref().is_none_or(|it| it.1));
        (format!("s{name} in {list}{filter}"), text, passing.map(|(_, body)| body.1).collect())
    }

    /// All of a quantifier but its first word, and the values of its body.
    pub fn quantified<T>(&mut self, body: impl Fn(&mut Self) -> (String, T)) -> (String, Vec<T>) {
        let depth = u32::from(self.bound.is_empty());
        let (binder, text, values) = self.bound_over(depth, body);
        (format!("{binder}: {text}"), values)
    }

    fn comprehension<T>(
        &mut self,
        depth: u32,
        body: impl Fn(&mut Self) -> (String, T),
    ) -> (String, Vec<T>) {
        let (binder, text, values) = self.bound_over(depth, body);
        (format!("[{text} for {binder}]"), values)
    }

    fn numbers(&mut self) -> (String, Vec<i64>) {
        if self.random.u32(..3) > 0 {
            return self.comprehension(0, |world| world.number(1));
        }
        let items = (0..self.random.u32(1..5)).map(|index| self.number(index % 2));
        let (texts, values): (Vec<_>, _) = items.unzip();
        (format!("[{}]", texts.join(", ")), values)
    }

    /// A number that comes of a list.
    pub fn of_list(&mut self, depth: u32) -> (String, i64) {
        let choice = self.random.u32(..8);
        if choice >= 4 {
            let (n, index) = self.number(depth);
            let item = |items: &[i64]| {
                *usize::try_from(index).ok().and_then(|at| items.get(at)).unwrap_or(&0)
            };
            // `zero` is a var, so that an index which is off the list is no mistake.
            return match choice {
                4 => (format!("table[1][zero + {n}]"), item(&[7, 7, -2, 5, 4])),
                5 => (format!("span[zero + {n}]"), item(&[3, 4, 5])),
                _ => {
                    let (list, items) = self.sets(depth.min(1));
                    (format!("count({list})"), items.len() as i64)
                }
            };
        }
        let (text, values) = self.quantified(|world| {
            let (text, value) = world.number(depth);
            if choice == 3 {
                (format!("max(-1, min(1, {text}))"), value.signum())
            } else {
                (text, value)
            }
        });
        let values = values.into_iter();
        match choice {
            0 => (format!("(sum {text})"), values.sum()),
            1 => (format!("(min {text})"), values.min().unwrap_or(0)),
            2 => (format!("(max {text})"), values.max().unwrap_or(0)),
            _ => (format!("(product {text})"), values.product()),
        }
    }

    /// A condition on lists.
    pub fn about_lists(&mut self) -> (String, bool) {
        fn distinct<T: Ord>(items: &[T]) -> bool {
            items.iter().collect::<std::collections::BTreeSet<_>>().len() == items.len()
        }
        let ((x, a), (y, b), (n, number)) = (self.numbers(), self.numbers(), self.number(0));
        let ((p, sets), (q, others), (s, cells)) = (self.sets(1), self.sets(0), self.cells(0));
        match self.random.u32(..8) {
            0 => (format!("distinct({x})"), distinct(&a)),
            1 => (format!("distinct([{x}, {y}, [{n}]])"), distinct(&[a, b, vec![number]])),
            2 => (format!("{n} in {x}"), a.contains(&number)),
            3 => (
                format!("{x} == {y} or {x} == [1] or {x} == []"),
                a == b || a == [1] || a.is_empty(),
            ),
            4 => (format!("{x} in [{y}, [{n}], []]"), [b, vec![number], vec![]].contains(&a)),
            5 => (format!("{s} in {p}"), sets.contains(&cells)),
            6 => (format!("{p} == {q}"), sets == others),
            _ => (format!("distinct({p})"), distinct(&sets)),
        }
    }
}
