//! Writes a model without moves as a formula. Every term has an encoding: a set is a bit for each
//! cell, a number a sum of bits, and a list its possible items, each with a bit for being there.

mod distinct;
mod groups;
mod lists;
mod loops;
mod network;
mod numbers;
mod options;
mod owners;
mod pieces;
mod reach;
mod rules;
mod runs;
mod sets;
mod texts;

use std::rc::Rc;

use hashbrown::HashMap;

use self::distinct::Units;
use self::groups::Deferred;
pub use self::lists::Datum;
use self::sets::Set;
use super::formula::{Bit, Formula, Linear};
use crate::board::Bits;
use crate::model::{Cells, MarkId, Marks, Model, Number, Place, Placement, Term, Truth, VarSlot};
use crate::search::job::Halt;
use crate::search::replay::Route;
use crate::search::{Budget, Meter};

/// The greatest [`Formula::size`], and about the bytes that a unit of it takes.
const MOST_SIZE: usize = 1 << 25;
const BYTES_PER_UNIT: usize = 48;

type Encoded<T> = Result<T, Halt>;

fn too_large() -> Halt {
    Halt::Declined("its rules would take too many clauses".into())
}

/// The unknowns that make up a start.
#[derive(Clone, Copy)]
pub enum Unknown {
    Piece(Placement),
    Mark(MarkId, Place),
}

/// A set that a quantifier has come to, and a number that no other binding has.
#[derive(Clone)]
struct Binding {
    variable: usize,
    set: Rc<Set>,
    stamp: u64,
}

pub struct Encoder<'a> {
    pub formula: Formula<'a>,
    model: Model<'a>,
    budget: &'a Budget<'a>,
    meter: Meter<'a>,
    /// The size of the formula for which memory has been asked.
    reserved: usize,
    /// The inputs that decide a start, each with what it is part of.
    pub inputs: Vec<Bit>,
    pub unknowns: Vec<Unknown>,
    /// Every piece that a start could have, sorted.
    options: Vec<(Placement, Bit)>,
    /// For each mark, the index into `numbers` of each place, or 0 for what is no place.
    places: Vec<Vec<u32>>,
    numbers: Vec<Linear>,
    number_vars: Vec<Linear>,
    cell_vars: Vec<Rc<Set>>,
    scope: Vec<Binding>,
    stamps: u64,
    /// The sets that are worked out whole: by a term's address and scope, and by its content.
    sets_at: HashMap<(*const Cells, u64), Rc<Set>>,
    sets_like: HashMap<(&'a Cells, u64), Rc<Set>>,
    units: Units,
    deferred: Vec<Deferred<'a>>,
    /// What was done, for `--explain`: a method, a count, and what that is the count of.
    pub methods: Vec<(&'static str, u64, &'static str)>,
}

impl<'a> Encoder<'a> {
    pub fn new(model: &Model<'a>, budget: &'a Budget<'a>) -> Encoded<Self> {
        let mut encoder = Self {
            formula: Formula::new(budget),
            model: *model,
            budget,
            meter: budget.meter(1 << 12),
            reserved: 0,
            inputs: Vec::new(),
            unknowns: Vec::new(),
            options: Vec::new(),
            places: Vec::new(),
            numbers: vec![Linear::default()],
            number_vars: Vec::new(),
            cell_vars: Vec::new(),
            scope: Vec::new(),
            stamps: 0,
            sets_at: HashMap::new(),
            sets_like: HashMap::new(),
            units: Units::default(),
            deferred: Vec::new(),
            methods: Vec::new(),
        };
        let mut rules = Vec::new();
        rules::take_apart((&model.logic.goal, true), &mut rules);
        for prune in model.logic.prunes.iter().filter(|prune| prune.on_starts) {
            rules::take_apart((&prune.condition, false), &mut rules);
        }
        encoder.write_marks()?;
        encoder.lay_pieces(&mut rules)?;
        encoder.start_vars()?;
        encoder.require_all(rules)?;
        encoder.formula.lits(&encoder.inputs);
        Ok(encoder)
    }

    fn write_marks(&mut self) -> Encoded<()> {
        for (id, mark) in self.model.logic.marks.iter().enumerate() {
            let (low, high) = (numbers::modest(mark.low)?, numbers::modest(mark.high)?);
            let mut places = vec![0; mark.sort.limit(self.model.size())];
            for place in self.model.places(id).cells() {
                self.pause()?;
                places[place as usize] = self.numbers.len() as u32;
                self.numbers.push(self.formula.unknown(low, high, &mut self.inputs));
                self.unknowns.resize(self.inputs.len(), Unknown::Mark(id, place));
            }
            self.places.push(places);
        }
        Ok(())
    }

    fn mark(&self, mark: MarkId, place: Place) -> &Linear {
        &self.numbers[self.places[mark][place as usize] as usize]
    }

    /// Without moves, a var keeps its first value, which must be in its range.
    fn start_vars(&mut self) -> Encoded<()> {
        let vars = &self.model.logic.vars;
        self.number_vars.resize(vars.len(), Linear::default());
        self.cell_vars.resize(vars.len(), Rc::default());
        for var in vars {
            match (&var.first, var.slot) {
                (Term::Cells(cells), VarSlot::Cells { index }) => {
                    self.cell_vars[index] = self.set(cells)?;
                }
                (Term::Truth(truth), VarSlot::Truth { index }) => {
                    let bit = self.truth(truth)?;
                    self.number_vars[index].add_bit(bit, 1);
                }
                (Term::Number(number), VarSlot::Number { index, low, high }) => {
                    self.number_vars[index] = self.number(number)?;
                    let fits = self.formula.within(self.number_vars[index].clone(), low, high);
                    self.formula.require(Bit::TRUE, fits);
                }
                _ => unreachable!("types are checked"),
            }
        }
        Ok(())
    }

    /// Marks a step of work, and asks now and then whether there is time and room for more.
    #[inline]
    fn pause(&mut self) -> Encoded<()> {
        self.meter.pause()?;
        self.afford(0)
    }

    /// Asks whether the formula may grow by so much.
    #[inline]
    fn afford(&mut self, more: usize) -> Encoded<()> {
        let size = self.formula.size().saturating_add(more);
        if size > MOST_SIZE {
            return Err(too_large());
        } else if size > self.reserved {
            self.reserved = size + size / 4 + (1 << 14);
            self.budget.reserve((more + size / 4) * BYTES_PER_UNIT)?;
        }
        Ok(())
    }

    fn note(&mut self, method: &'static str, count: usize, of: &'static str) {
        match self.methods.iter_mut().find(|known| known.0 == method) {
            Some(known) => known.1 += count as u64,
            None => self.methods.push((method, count as u64, of)),
        }
    }

    /// Does something with variables, from one on, bound to some sets.
    fn with_bound<T>(
        &mut self,
        variable: usize,
        sets: Vec<Set>,
        act: impl FnOnce(&mut Self) -> Encoded<T>,
    ) -> Encoded<T> {
        self.stamps += 1;
        let (depth, stamp) = (self.scope.len(), self.stamps);
        let bindings = (variable..).zip(sets);
        self.scope.extend(bindings.map(|(variable, set)| Binding {
            variable,
            set: set.into(),
            stamp,
        }));
        let outcome = self.pause().and_then(|()| act(self));
        self.scope.truncate(depth);
        outcome
    }

    /// Whether there is a solution in which the assumptions hold.
    pub fn solve(&mut self, assumptions: &[Bit]) -> Encoded<bool> {
        while self.formula.solve(assumptions)? {
            if !self.check_closed_groups()? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The last solution.
    pub fn found(&self) -> Route {
        let laid = self.options.iter().filter(|option| self.formula.found(option.1));
        let marks = Marks::new(&self.model, |mark, place| {
            self.formula.number_found(self.mark(mark, place))
        });
        Route { start: laid.map(|option| option.0).collect(), marks, hops: Vec::new() }
    }

    /// The score, turned so that more is better.
    pub fn gain(&mut self, score: &'a Number, greatest: bool) -> Encoded<Linear> {
        let score = self.number(score)?;
        Ok(if greatest { score } else { Linear::default().minus(&score) })
    }
}

/// A condition, and whether it must hold or must not.
type Rule<'a> = (&'a Truth, bool);
