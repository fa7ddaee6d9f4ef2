//! The actions of a rule: how those that a state allows are found, and how one is made.

use super::compiler::{Compiler, Held, Unfit};
use super::sets::{ALL, NONE, Point, Set, Sets};
use super::stencil::{Rank, Stencil};
use super::terms::{Name, Names};
use crate::board::Offset;
use crate::exec::arithmetic::Arithmetic;
use crate::exec::program::{Binary, FALSE, Input, Node, TRUE};
use crate::model::{Action, Gait, MoveRule, Term};

/// A tag holds the cell that a piece leaves below this bit, and the cell chosen from it on.
pub const TAG_BITS: u32 = 16;

/// The actions of one rule that differ only in the cells chosen.
pub enum Choice {
    Stay,
    Pick,
    /// At the origin that is chosen.
    Stencil(Stencil),
    /// One piece, of some forms of one layer, goes to the anchor that is chosen.
    Jump(Vec<Rank>),
    /// Likewise, by these steps.
    Journey(Vec<Stencil>),
}

impl Compiler<'_> {
    pub fn choices(&self, rule: &MoveRule, stencils: Vec<Stencil>) -> Vec<Choice> {
        let stencils = self.joined(stencils);
        match (&rule.action, rule.gait()) {
            (Action::Stay, _) => vec![Choice::Stay],
            (Action::Pick(_), _) => vec![Choice::Pick],
            (Action::Jump { kinds, .. }, _) => {
                self.by_layer(&self.forms.of_kinds(kinds)).into_iter().map(Choice::Jump).collect()
            }
            (_, Gait::Step) => stencils.into_iter().map(Choice::Stencil).collect(),
            (_, Gait::Slide | Gait::SlideUntilBlocked) => {
                stencils.into_iter().map(|step| Choice::Journey(vec![step])).collect()
            }
            (_, Gait::Wander) => {
                let of_one_piece = stencils.chunk_by(|a, b| a.takes == b.takes);
                of_one_piece.map(|steps| Choice::Journey(steps.to_vec())).collect()
            }
        }
    }

    /// Has the program emit, under a number, every action of a choice that the rule allows.
    pub fn offer(&mut self, target: u32, rule: &MoveRule, choice: &Choice) -> Option<()> {
        let when = &rule.when;
        match choice {
            Choice::Stay => {
                let (holds, one) = (self.truth(when)?, self.sets.builder.constant(1));
                self.sets.builder.emit((target, 0), [one, holds, FALSE]);
            }
            Choice::Pick => {
                let (targets, to) =
                    (self.confined(rule.action.targets()?)?, self.offsets_name(&[Offset::ZERO]));
                let relative = Names([Name::Cells(NONE), to.clone(), to, Name::Cells(NONE)]);
                let cells = self
                    .filter(targets, when.conjuncts(), relative, &|_, to| [NONE, to, to, NONE])?;
                self.emit(target, cells, None);
            }
            Choice::Stencil(stencil) => {
                let origins = self.origins(stencil);
                let origins = self.matches(stencil, origins, when)?;
                self.emit(target, origins, None);
            }
            Choice::Jump(_) | Choice::Journey(_) => {
                let movers = match choice {
                    Choice::Journey(steps) => self.anchors(&steps[0].takes[0].0),
                    Choice::Jump(forms) => self.jumpers(forms, when)?,
                    _ => NONE,
                };
                Sets::fold_cells(self, (movers, false), Vec::new(), &mut |this, from, _| {
                    let ends = match choice {
                        Choice::Journey(steps) => this.ends(rule, steps, from)?,
                        _ => this.landings(from, rule.action.targets()?, when)?,
                    };
                    this.emit(target, ends, Some(from));
                    Some(Vec::new())
                })?;
            }
        }
        Some(())
    }

    fn emit(&mut self, target: u32, cells: Set, from: Option<Set>) {
        let from =
            from.map_or(Point { index: FALSE, is_there: TRUE }, |from| self.sets.only_point(from));
        if self.sets.is_sparse(cells) {
            for point in self.sets.distinct_points(cells) {
                let builder = &mut self.sets.builder;
                let cell = builder.immediate(Binary::ShiftLeft, point.index, TAG_BITS.into());
                let (one, tag) = (
                    builder.immediate(Binary::And, point.is_there, 1),
                    builder.or(cell, from.index),
                );
                builder.emit((target, 0), [one, from.is_there, tag]);
            }
            return;
        }
        for (word, first) in self.sets.words(cells).into_iter().zip((0..).step_by(64)) {
            self.sets.builder.emit((target, first), [word, from.is_there, from.index]);
        }
    }

    /// For each of a piece's steps, the anchors from which it can be made; and all as gates.
    fn ways(
        &mut self,
        steps: &[Stencil],
        from: Set,
        may_return: bool,
    ) -> (Vec<Set>, Vec<(Offset, Set)>) {
        let (occupied, own) = (self.occupied(), self.cover(from, &steps[0].from));
        let (others, mut all, mut gates) =
            (self.sets.without(occupied, own), Vec::new(), Vec::new());
        for step in steps {
            let (mut open, by) = (self.passable(step, others), step.step.unwrap_or_default());
            if !may_return && self.model.logic.wraps {
                open = self.clear_of(from, &[by], open);
            }
            all.push(open);
            gates.extend(self.shifts(by).into_iter().map(|by| (by, self.sets.shift(open, by))));
        }
        (all, gates)
    }

    /// The anchors that one or more steps through some gates lead to.
    fn passed(&mut self, from: Set, gates: &[(Offset, Set)]) -> Set {
        let first = gates.iter().fold(NONE, |all, &(by, gate)| {
            let moved = self.sets.shift(from, by);
            let moved = self.sets.and(moved, gate);
            self.sets.or(all, moved)
        });
        self.sets.spread(first, gates)
    }

    /// Where a slide of one cell at a time is blocked, if the pieces are few: where the board would
    /// stop it, unless a piece lies on the way there.
    fn rest(&mut self, rule: &MoveRule, step: &Stencil, from: Set) -> Option<Set> {
        let (by, occupied) = (step.step?, self.occupied());
        let is_plain =
            step.from.len() == 1 && step.needs == [by] && by.row.abs() + by.column.abs() == 1;
        let is_few = self.sets.is_sparse(from) && self.sets.is_sparse(occupied);
        (rule.gait() == Gait::SlideUntilBlocked && is_plain && is_few && !self.model.logic.wraps)
            .then_some(())?;
        let (from, open, stride) =
            (self.sets.only_point(from), self.passable(step, NONE), self.key.frame.size.stride(by));
        let (mut end, column) =
            (self.stop(open, stride, from.index), self.sets.position(from.index)[1]);
        for other in self.sets.points(occupied) {
            let (own, builder) = (self.sets.position(other.index)[1], &mut self.sets.builder);
            let (first, second, nearer) = if stride > 0 {
                (from.index, other.index, Binary::Least)
            } else {
                (other.index, from.index, Binary::Greatest)
            };
            let is_ahead = builder.binary(Binary::Less, first, second);
            let is_in_line =
                if by.row == 0 { TRUE } else { builder.binary(Binary::Equal, own, column) };
            let blocks = builder.fold(Binary::And, [is_ahead, is_in_line, other.is_there]);
            let before = builder.immediate(Binary::Subtract, other.index, stride as u64);
            let nearer = builder.binary(nearer, end, before);
            end = builder.select(blocks, nearer, end);
        }
        let goes = self.sets.builder.binary(Binary::Unequal, end, from.index);
        Some(self.sets.of_point(Point { index: end, is_there: goes }))
    }

    /// The anchors at which a slide or a wander of one piece may end.
    fn ends(&mut self, rule: &MoveRule, steps: &[Stencil], from: Set) -> Option<Set> {
        let ends = self.rest(rule, &steps[0], from).unwrap_or_else(|| {
            let (open, gates) = self.ways(steps, from, rule.gait() == Gait::Wander);
            let passed = self.passed(from, &gates);
            if rule.gait() != Gait::SlideUntilBlocked {
                return passed;
            }
            let end = self.sets.without(passed, open[0]);
            self.sets.bounded(end, 1)
        });
        let (own, to) = (self.cover(from, &steps[0].from), self.offsets_name(&steps[0].from));
        let relative = Names([Name::Cells(own), to, Name::Unknown, Name::Unknown]);
        self.filter(ends, rule.when.conjuncts(), relative, &|this, end| {
            this.journey(rule, steps, [from, end])
        })
    }

    /// The names of a slide or a wander from one anchor to another.
    fn journey(&mut self, rule: &MoveRule, steps: &[Stencil], [start, end]: [Set; 2]) -> [Set; 4] {
        let (shape, by) = (&steps[0].from, steps[0].step.unwrap_or_default());
        let [from, to] = [start, end].map(|anchor| self.cover(anchor, shape));
        if rule.gait() == Gait::Wander {
            return [from, to, NONE, NONE];
        }
        let mut entered = NONE;
        if self.model.logic.tracks.entered {
            let short_of_end = self.sets.without(ALL, end);
            let gates: Vec<_> = self
                .shifts(by)
                .into_iter()
                .map(|by| (by, self.sets.shift(short_of_end, by)))
                .collect();
            let anchors = self.passed(start, &gates);
            let cells = self.cover(anchors, shape);
            entered = self.sets.without(cells, from);
        }
        [from, to, entered, self.ahead(end, shape, by)]
    }

    /// Makes the action that the program is given, with its `set`. Returns its cost.
    pub fn act(&mut self, rule: &MoveRule, choice: &Choice) -> Option<Node> {
        let (tag, builder) = (self.sets.builder.input(Input::Operand(0)), &mut self.sets.builder);
        let indices = [
            builder.immediate(Binary::ShiftRight, tag, TAG_BITS.into()),
            builder.immediate(Binary::And, tag, (1 << TAG_BITS) - 1),
        ];
        let [chosen, start] =
            indices.map(|index| self.sets.of_point(Point { index, is_there: TRUE }));
        let names = match choice {
            Choice::Stay => [NONE; 4],
            Choice::Pick => [NONE, chosen, chosen, NONE],
            Choice::Stencil(stencil) => self.names_at(stencil, chosen),
            Choice::Jump(_) => [start, chosen, chosen, NONE],
            Choice::Journey(steps) => self.journey(rule, steps, [start, chosen]),
        };
        self.names = Names::of(names);
        let cost = self.number(&rule.cost)?;
        self.held = rule.held.iter().map(|term| self.hold(term)).collect::<Option<_>>()?;
        self.assign(&rule.set, TRUE)?;
        match choice {
            Choice::Stay | Choice::Pick => {}
            Choice::Stencil(stencil) => self.make(stencil, chosen),
            Choice::Jump(forms) => self.send(forms, start, chosen),
            Choice::Journey(steps) => self.send(&steps[0].takes[0].0, start, chosen),
        }
        self.world.moved = if matches!(choice, Choice::Pick) { NONE } else { names[1] };
        self.extend_trail(names[2]);
        Some(cost)
    }

    fn make(&mut self, stencil: &Stencil, origin: Set) {
        match stencil.step {
            Some(by) => {
                let end = self.displace_within(origin, by);
                let end = self.sets.certain(end);
                self.send(&stencil.takes[0].0, origin, end);
            }
            None => self.rewrite(&[(stencil.clone(), origin)]),
        }
    }

    /// Moves a piece that is known to be there.
    fn send(&mut self, forms: &[Rank], from: Set, to: Set) {
        let mut layers =
            self.key.layers.iter().enumerate().filter(|layer| layer.1.code(forms[0]).is_some());
        match (layers.next(), layers.next(), forms) {
            (Some((index, layer)), None, _) if layer.is_single => {
                self.world.planes[index] = vec![to];
            }
            (_, None, &[form]) => {
                self.remove(forms, from);
                self.add(form, to);
            }
            _ => self.put(forms, from, to),
        }
        self.settle_singles();
    }

    fn hold(&mut self, term: &Term) -> Option<Held> {
        match term {
            Term::Cells(cells) => self.confined(cells).map(Held::Cells),
            Term::Number(number) => self.number(number).map(Held::Number),
            Term::Truth(truth) => {
                let holds = self.truth(truth)?;
                Some(Held::Number(self.sets.builder.immediate(Binary::And, holds, 1)))
            }
            Term::Text(_) => self.give_up(Unfit::Because("it holds a text")),
        }
    }
}
