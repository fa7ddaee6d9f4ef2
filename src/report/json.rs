//! One JSON object for a board, written as its solutions are found.
//!
//! The solutions therefore come before the status. The punctuation is written directly, because a
//! solution may have a million moves; every text and number goes through `serde_json`.

use std::io::Result;
use std::time::Duration;

use serde_json::to_writer;

use super::story::{Shown, changed_vars, own_vars};
use super::{Outlet, Stop};
use crate::board::{Bits, Cell, Offset};
use crate::model::{Marks, Model, Placement, Query, Sort, Value};
use crate::search::{Answer, Known, Limit, Outcome, Solution, Stats, Step, Verdict};

/// What closes the solutions if a limit ends them: after one, in its start, moves and effects.
const AFTER_SOLUTION: &str = "],";
const IN_START: &str = "],\"moves\":[],\"truncated\":true}],";
const IN_MOVES: &str = "],\"truncated\":true}],";
const IN_EFFECTS: &str = "]}],\"truncated\":true}],";

/// Many readers hold a number as a double, which would round a greater one.
const GREATEST_EXACT: u128 = 1 << 53;

/// The object of one board.
pub struct Json<'a, W> {
    out: W,
    level: Option<&'a str>,
    has_solutions: bool,
}

impl Json<'_, Vec<u8>> {
    /// The rest of the object of a board that was stopped from outside.
    pub(super) fn stopped(stop: &Stop) -> Vec<u8> {
        let mut json = Json::begin(Vec::new(), stop.level.as_deref());
        let stats = Stats { states: stop.progress.states, ..Stats::default() };
        let mut write = || {
            if stop.closing.is_empty() { json.open() } else { json.raw(stop.closing) }?;
            json.stop(&Query::Any, stop.limit, &stop.known())?;
            json.stats(&stats, stop.elapsed)?;
            json.raw("}\n")
        };
        write().expect("writing to memory succeeds");
        json.out
    }
}

impl<'a, W: Outlet> Json<'a, W> {
    pub fn begin(out: W, level: Option<&'a str>) -> Self {
        Self { out, level, has_solutions: false }
    }

    pub fn solution(&mut self, model: &Model, solution: &Solution) -> Result<()> {
        if std::mem::replace(&mut self.has_solutions, true) {
            self.raw(",")?;
        } else {
            self.open()?;
            self.raw("\"solutions\":[")?;
        }
        self.number("{\"cost\":", solution.cost)?;
        if let Some(value) = Shown::measured(model, &solution.values) {
            self.raw(",\"value\":")?;
            self.value(model, &value)?;
        }
        self.raw(",\"start\":")?;
        self.list(&solution.start.pieces, |json, &piece| {
            json.piece(model, piece)?;
            json.out.pause(IN_START)
        })?;
        self.marks(model, &solution.start.marks)?;
        self.raw(",\"moves\":")?;
        self.list(&solution.steps, |json, step| {
            json.step(model, step)?;
            json.out.pause(IN_MOVES)
        })?;
        self.raw("}")?;
        self.out.release(AFTER_SOLUTION)
    }

    pub fn end(mut self, query: &Query, outcome: &Outcome, elapsed: Duration) -> Result<()> {
        self.end_solutions()?;
        match &outcome.verdict {
            Verdict::Solved(answer) => self.answer(answer)?,
            Verdict::Unsolvable if matches!(query, Query::Every { .. }) => {
                self.raw("\"status\":\"unsolvable\",\"count\":\"0\"")?;
            }
            Verdict::Unsolvable => self.raw("\"status\":\"unsolvable\"")?,
            Verdict::Stopped(limit, known) => self.stop(query, *limit, known)?,
        }
        self.stats(&outcome.stats, elapsed)?;
        self.raw("}\n")
    }

    /// Ends the object of a board that could not be solved, with the records of its mistakes.
    pub fn fail(mut self, diagnostics: &[serde_json::Value]) -> Result<()> {
        self.end_solutions()?;
        self.raw("\"status\":\"error\",\"diagnostics\":")?;
        to_writer(&mut self.out, diagnostics)?;
        self.raw("}\n")
    }

    fn marks(&mut self, model: &Model, marks: &Marks) -> Result<()> {
        for (id, mark) in model.logic.marks.iter().enumerate() {
            self.text(if id == 0 { ",\"marks\":{" } else { "," }, &mark.name)?;
            self.raw(":")?;
            self.list(marks.written(id), |json, (place, number)| {
                json.raw("{\"at\":")?;
                match mark.sort.ends(model.size(), place) {
                    [cell, _] if mark.sort == Sort::Cells => json.place(cell)?,
                    ends => json.list(ends, Self::place)?,
                }
                json.number(",\"value\":", number)?;
                json.raw("}")
            })?;
        }
        self.raw(if model.logic.marks.is_empty() { "" } else { "}" })
    }

    fn end_solutions(&mut self) -> Result<()> {
        if self.has_solutions { self.raw(AFTER_SOLUTION) } else { self.open() }
    }

    fn open(&mut self) -> Result<()> {
        let Some(level) = self.level else { return self.raw("{") };
        self.text("{\"level\":", level)?;
        self.raw(",")
    }

    fn answer(&mut self, answer: &Answer) -> Result<()> {
        self.raw("\"status\":\"solved\"")?;
        match answer {
            Answer::Exists => Ok(()),
            Answer::Cost(cost) => self.number(",\"cost\":", *cost),
            Answer::Value(value) => self.number(",\"value\":", *value),
            Answer::Several { cost } => {
                cost.map_or(Ok(()), |cost| self.number(",\"cost\":", cost))?;
                self.raw(",\"count\":\"2+\"")
            }
            Answer::Count { count, cost } => {
                cost.map_or(Ok(()), |cost| self.number(",\"cost\":", cost))?;
                write!(self.out, ",\"count\":\"{count}\"")
            }
        }
    }

    fn stop(&mut self, query: &Query, limit: Limit, known: &Known) -> Result<()> {
        self.text("\"status\":\"stopped\",\"limit\":", limit_name(limit))?;
        self.number(",\"known\":{\"cost_at_least\":", known.cost_at_least)?;
        known.best_value.map_or(Ok(()), |best| self.number(",\"best_value\":", best))?;
        if matches!(query, Query::Every { .. }) {
            write!(self.out, ",\"count_at_least\":\"{}\"", known.count_at_least)?;
        }
        self.raw("}")
    }

    fn stats(&mut self, stats: &Stats, elapsed: Duration) -> Result<()> {
        self.text(",\"stats\":{\"engine\":", stats.engine)?;
        self.number(",\"states\":", stats.states)?;
        self.raw(",\"seconds\":")?;
        to_writer(&mut self.out, &(elapsed.as_micros() as f64 / 1e6))?;
        self.raw("}")
    }

    fn step(&mut self, model: &Model, step: &Step) -> Result<()> {
        let played = &step.played;
        self.text("{\"name\":", &model.logic.moves[played.rule].name)?;
        self.number(",\"cost\":", played.cost)?;
        self.raw(",\"from\":")?;
        self.covered(model, &played.removed)?;
        self.raw(",\"to\":")?;
        match played.picked() {
            Some(cell) => self.cells(model, [cell])?,
            None => self.covered(model, &played.added)?,
        }
        self.raw(",")?;
        let action = [&played.removed[..], &played.added].map(|pieces| pieces.iter());
        if played.consequences.is_empty() {
            self.change(model, action, own_vars(model, step))?;
            return self.raw("}");
        }
        let ([removed, added], set) = (played.net_change(), step.final_values(model));
        self.change(model, [removed.iter(), added.iter()], set.iter().map(|it| (it.0, &it.1)))?;
        self.raw(",\"action\":{")?;
        self.change(model, action, own_vars(model, step))?;
        self.raw("},\"effects\":")?;
        self.list(&played.consequences, |json, effect| {
            json.raw("{")?;
            let side = |side: usize| effect.matches.iter().flat_map(move |sides| &sides[side]);
            json.change(model, [0, 1].map(side), changed_vars(effect))?;
            json.raw("}")?;
            json.out.pause(IN_EFFECTS)
        })?;
        self.raw("}")
    }

    fn change<'v>(
        &mut self,
        model: &Model,
        pieces: [impl Iterator<Item = &'v Placement>; 2],
        vars: impl IntoIterator<Item = (usize, &'v Value)>,
    ) -> Result<()> {
        for (key, pieces) in ["\"removed\":", ",\"added\":"].into_iter().zip(pieces) {
            self.raw(key)?;
            self.list(pieces, |json, &piece| json.piece(model, piece))?;
        }
        self.raw(",\"set\":{")?;
        for (index, (var, value)) in vars.into_iter().enumerate() {
            self.text(if index == 0 { "" } else { "," }, &model.logic.vars[var].name)?;
            self.raw(":")?;
            self.value(model, &Shown::of_var(model, var, value))?;
        }
        self.raw("}")
    }

    fn value(&mut self, model: &Model, value: &Shown) -> Result<()> {
        match value {
            Shown::Plain(Value::Cells(cells)) => self.cells(model, cells.cells()),
            Shown::Plain(Value::Number(number)) => self.number("", *number),
            Shown::Plain(Value::Truth(holds)) => write!(self.out, "{holds}"),
            Shown::Plain(Value::Text(text)) => self.text("", text),
            Shown::Direction(direction) => self.text("", direction.name()),
            Shown::Segments(_, segments) => {
                self.list(segments, |json, &ends| json.list(ends, Self::place))
            }
            Shown::List(items) => self.list(items, |json, item| json.value(model, item)),
        }
    }

    fn piece(&mut self, model: &Model, piece: Placement) -> Result<()> {
        self.text("{\"kind\":", &model.logic.kinds[model.kind(piece)].name)?;
        self.raw(",\"cells\":")?;
        self.cells(model, model.cells(piece))?;
        self.raw("}")
    }

    /// In reading order.
    fn covered(&mut self, model: &Model, pieces: &[Placement]) -> Result<()> {
        match pieces {
            [piece] => self.cells(model, model.cells(*piece)),
            _ => self.cells(model, model.covered(pieces).cells()),
        }
    }

    fn cells(&mut self, model: &Model, cells: impl IntoIterator<Item = Cell>) -> Result<()> {
        self.list(cells, |json, cell| json.place(model.size().position(cell)))
    }

    fn place(&mut self, at: Offset) -> Result<()> {
        self.number("[", at.row)?;
        self.number(",", at.column)?;
        self.raw("]")
    }

    fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> Result<()>,
    ) -> Result<()> {
        self.raw("[")?;
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.raw(",")?;
            }
            write(self, item)?;
        }
        self.raw("]")
    }

    #[inline]
    fn number(
        &mut self,
        before: &str,
        number: impl serde::Serialize + Into<i128> + Copy,
    ) -> Result<()> {
        if let Some(digits) = inexact(number) {
            return self.text(before, &digits);
        }
        self.raw(before)?;
        Ok(to_writer(&mut self.out, &number)?)
    }

    #[inline]
    fn text(&mut self, before: &str, text: &str) -> Result<()> {
        self.raw(before)?;
        Ok(to_writer(&mut self.out, text)?)
    }

    #[inline]
    fn raw(&mut self, punctuation: &str) -> Result<()> {
        self.out.write_all(punctuation.as_bytes())
    }
}

/// The digits of a number that has to be written as a string.
#[inline]
fn inexact(number: impl Into<i128>) -> Option<String> {
    let number = number.into();
    (number.unsigned_abs() > GREATEST_EXACT).then(|| number.to_string())
}

pub(super) fn exact(number: impl Into<i128> + Into<serde_json::Value> + Copy) -> serde_json::Value {
    inexact(number).map_or(number.into(), Into::into)
}

pub(super) fn limit_name(limit: Limit) -> &'static str {
    match limit {
        Limit::Time => "time",
        Limit::Memory => "memory",
        Limit::Interrupted => "interrupted",
    }
}
