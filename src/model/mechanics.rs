//! Every form that a piece can take, and every transition between forms.

use indexmap::IndexSet;
use smallvec::{SmallVec, smallvec};

use super::geometry::{check_wrapped, wrapped};
use super::logic::{MoveRule, Step, Swing};
use super::transition::{Motion, swept};
use super::{Action, Effect, KindId, Logic, Part, Pattern, Sides, Transition, Wanted};
use crate::board::{Cell, Offset, Shape, Symmetry};
use crate::diagnostic::{Diagnostic, Span};

/// An index into the forms.
pub type FormId = u32;

/// A kind of piece with one shape, lying one way. Pieces of one form are interchangeable.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Form {
    pub kind: KindId,
    pub shape: Shape,
}

/// A piece on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Placement {
    /// The first cell that it covers, in reading order.
    pub anchor: Cell,
    pub form: FormId,
}

type Set<T> = IndexSet<T, foldhash::fast::FixedState>;

/// What holds for every board on which the same forms are placed.
#[derive(Clone, Debug, Default)]
pub struct Mechanics {
    /// Never the same for two compilations, and different whenever the logic's is.
    pub id: u64,
    /// Those too that only effects make.
    pub forms: Set<Form>,
    /// For each supply, the forms that it lays.
    pub supplied: Vec<Vec<FormId>>,
    /// Those of every action that is a step, a slide, a wander, a rotation or a picture.
    pub transitions: Vec<Transition>,
    /// For each form, the transitions whose first removed piece has it.
    pub leaving: Vec<Vec<usize>>,
    /// The transitions that remove nothing.
    pub arising: Vec<usize>,
}

/// The cells of all transitions together.
const MAX_CELLS: usize = 20_000_000;
/// What one choice of members for a picture counts as, beside its cells.
const CELLS_OF_A_CHOICE: usize = 64;

impl Mechanics {
    #[inline]
    pub fn form(&self, id: FormId) -> &Form {
        &self.forms[id as usize]
    }

    /// The placed forms, which must be distinct, keep their indices.
    pub(super) fn new(logic: &Logic, placed: &[Form]) -> Result<Self, Diagnostic> {
        let forms = placed.iter().cloned().collect();
        let mut builder = Builder { logic, forms, transitions: Set::default(), cells: 0 };
        let supplied = logic.supplies.iter().map(|supply| {
            let form = |shape: &Shape| Form { kind: supply.kind, shape: shape.clone() };
            supply.shapes.iter().map(|shape| builder.declared(form(shape), supply.span)).collect()
        });
        let supplied = supplied.collect::<Result<_, _>>()?;
        let patterns: Vec<_> = logic.moves.iter().map(MoveRule::patterns).collect();
        let mut done = 0;
        loop {
            // A picture may wait for a form that only another move makes.
            builder.pictures(&patterns)?;
            if done == builder.forms.len() {
                break;
            }
            while done < builder.forms.len() {
                builder.moves_of(done as FormId, &patterns)?;
                done += 1;
            }
        }
        let Builder { forms, transitions, .. } = builder;
        let mut transitions: Vec<Transition> = transitions.into_iter().collect();
        transitions.sort_by_key(|transition| transition.rule);
        Ok(Self::of(forms, supplied, transitions))
    }

    /// The transitions must be in the order of their rules.
    pub fn of(forms: Set<Form>, supplied: Vec<Vec<FormId>>, transitions: Vec<Transition>) -> Self {
        let (mut leaving, mut arising) = (vec![Vec::new(); forms.len()], Vec::new());
        for (index, transition) in transitions.iter().enumerate() {
            let first = transition.removes.first();
            first.map_or(&mut arising, |part| &mut leaving[part.form as usize]).push(index);
        }
        Self { id: super::compiler::fresh_id(), forms, supplied, transitions, leaving, arising }
    }
}

struct Builder<'a> {
    logic: &'a Logic,
    forms: Set<Form>,
    transitions: Set<Transition>,
    cells: usize,
}

impl Builder<'_> {
    fn form(&mut self, form: Form) -> FormId {
        self.forms.insert_full(form).0 as FormId
    }

    /// The same for a form that a statement asks for, and which the board may not allow.
    fn declared(&mut self, form: Form, span: Span) -> Result<FormId, Diagnostic> {
        check_wrapped(self.logic, &form, span).map(|()| self.form(form))
    }

    fn moves_of(&mut self, id: FormId, patterns: &[Vec<&Pattern>]) -> Result<(), Diagnostic> {
        let Form { kind, shape } = self.forms[id as usize].clone();
        let named = |kinds: &[std::ops::Range<KindId>]| kinds.iter().any(|k| k.contains(&kind));
        for (index, rule) in self.logic.moves.iter().enumerate() {
            match &rule.action {
                Action::Shift { kinds, steps, lengthwise, .. } if named(kinds) => {
                    let along = if *lengthwise { along(&shape) } else { &[] };
                    let along = along.iter().map(|&by| Step { by, clear: Vec::new() });
                    for step in steps.iter().cloned().chain(along) {
                        self.step(index, id, &shape, &step);
                    }
                }
                Action::Rotate { kinds, swing } if named(kinds) => self.rotations(index, id, swing),
                _ => {}
            }
            let jumps = |it: &&Pattern| matches!(it, Pattern::Jump { kinds, .. } if named(kinds));
            if shape.area() > 1
                && (rule.action.jump_of(kind).is_some() || patterns[index].iter().any(jumps))
            {
                let (name, area) = (&self.logic.kinds[kind].name, shape.area());
                let message = format!("only a piece of one cell can jump; `{name}` has {area}");
                return Err(Diagnostic::error("large-jumper", message)
                    .label(rule.span, "this jump")
                    .help("a `step` can go any distance, as in `step (0, 3)`"));
            }
            if self.cells > MAX_CELLS {
                return Err(too_large(rule, "use smaller pieces, or one pivot in place of `any`"));
            }
        }
        Ok(())
    }

    fn step(&mut self, rule: usize, form: FormId, shape: &Shape, step: &Step) {
        if self.afford(shape.area() * (1 + step.clear.len())) {
            let clear = step.clear.iter().flat_map(|&offset| shape.at(offset)).collect();
            let [before, after] = [Offset::ZERO, step.by].map(|at| smallvec![Part { form, at }]);
            self.add(rule, before, after, clear, Motion::Step(step.by));
        }
    }

    fn afford(&mut self, cells: usize) -> bool {
        self.cells = self.cells.saturating_add(cells);
        self.cells <= MAX_CELLS
    }

    fn rotations(&mut self, rule: usize, form: FormId, swing: &Swing) {
        let Form { kind, shape } = self.forms[form as usize].clone();
        for (pivot, clear) in hinges(&shape, &self.logic.kinds[kind].drawings, swing) {
            for &turn in &swing.turns {
                let arms = shape.at(-pivot);
                let length = |arm: Offset| 1 + 2 * (arm.row.abs() + arm.column.abs()) as usize;
                let swept_cells = if clear.is_some() { 0 } else { arms.clone().map(length).sum() };
                if !self.afford(4 * (shape.area() + swept_cells)) {
                    return;
                }
                let (turned, at) = Shape::of(arms.clone().map(|arm| pivot + turn.apply(arm)));
                let clear = clear.clone().unwrap_or_else(|| {
                    arms.flat_map(|arm| swept(arm, turn)).map(|cell| pivot + cell).collect()
                });
                let after = smallvec![Part { form: self.form(Form { kind, shape: turned }), at }];
                let motion = Motion::Turn { pivot, clockwise: turn == Symmetry::CLOCKWISE };
                self.add(rule, smallvec![Part { form, at: Offset::ZERO }], after, clear, motion);
            }
        }
    }

    /// Works out the pictures whose left sides the forms so far can fill.
    fn pictures(&mut self, patterns: &[Vec<&Pattern>]) -> Result<(), Diagnostic> {
        let (logic, spent) = (self.logic, self.cells);
        for (index, rule) in logic.moves.iter().enumerate() {
            if let Action::Picture(picture) = &rule.action {
                let ways = &Symmetry::ALL[..if picture.fixed { 1 } else { 8 }];
                for sides in ways.iter().filter_map(|&way| picture.sides(logic, way)) {
                    self.picture(index, &sides)?;
                }
            }
            for pattern in &patterns[index] {
                if let Pattern::Picture { picture, .. } = pattern
                    && let Some(sides) = picture.sides(logic, Symmetry::IDENTITY)
                    && sides.before.iter().all(|(wanted, _)| self.accepted(wanted).next().is_some())
                {
                    self.made(rule, &sides)?;
                }
            }
        }
        // The next round goes through them all again.
        self.cells = spent;
        Ok(())
    }

    fn accepted(&self, wanted: &Wanted) -> impl Iterator<Item = FormId> {
        let form = |kind| self.forms.get_index_of(&Form { kind, shape: wanted.shape.clone() });
        wanted.kinds.clone().filter_map(form).map(|index| index as FormId)
    }

    /// The pieces on the right of a picture, whose forms are now known.
    fn made(&mut self, rule: &MoveRule, sides: &Sides) -> Result<SmallVec<[Part; 2]>, Diagnostic> {
        let part = |(form, at): &(Form, Offset)| {
            Ok(Part { form: self.declared(form.clone(), rule.span)?, at: *at })
        };
        sides.after.iter().map(part).collect()
    }

    /// Adds a transition for each choice of members where the picture names a whole family.
    fn picture(&mut self, index: usize, sides: &Sides) -> Result<(), Diagnostic> {
        let parts = |(wanted, at): &(Wanted, Offset)| {
            self.accepted(wanted).map(|form| Part { form, at: *at }).collect()
        };
        let options: Vec<Vec<Part>> = sides.before.iter().map(parts).collect();
        let choices = options.iter().map(Vec::len).fold(1, usize::saturating_mul);
        let (rule, each) = (&self.logic.moves[index], sides.places.len() + CELLS_OF_A_CHOICE);
        if choices == 0 {
            return Ok(());
        } else if choices > 1 && !self.afford(choices.saturating_mul(each)) {
            return Err(too_large(rule, "name fewer whole families in one picture"));
        }
        let after = self.made(rule, sides)?;
        for mut choice in 0..choices {
            let before = options.iter().map(|parts| {
                let part = parts[choice % parts.len()];
                choice /= parts.len();
                part
            });
            self.add(index, before.collect(), after.clone(), sides.places.clone(), Motion::Picture);
        }
        Ok(())
    }

    fn add(
        &mut self,
        rule: usize,
        mut removes: SmallVec<[Part; 2]>,
        mut adds: SmallVec<[Part; 2]>,
        mut needs: Vec<Offset>,
        motion: Motion,
    ) {
        let cells = |part: &Part| self.forms[part.form as usize].shape.at(part.at);
        // On a wrapped board a piece may come round to itself.
        let place = |at| if self.logic.wraps { wrapped(self.logic.size, at) } else { at };
        let mut own: Vec<Offset> = removes.iter().flat_map(cells).map(place).collect();
        own.sort_unstable();
        needs.extend(adds.iter().flat_map(cells));
        needs.retain(|&cell| own.binary_search(&place(cell)).is_err());
        needs.sort_unstable();
        needs.dedup();
        removes.sort_unstable();
        adds.sort_unstable();
        let origin = removes.first().map(|part| part.at).or(needs.first().copied());
        let parts = removes.iter_mut().chain(&mut adds).map(|part| &mut part.at);
        for at in parts.chain(&mut needs) {
            *at = *at - origin.unwrap_or_default();
        }
        self.transitions.insert(Transition { rule, removes, adds, needs, motion });
    }
}

impl MoveRule {
    /// Those of all the `every`s among its effects.
    pub fn patterns(&self) -> Vec<&Pattern> {
        let mut patterns = Vec::new();
        for effect in &self.effects {
            effect.walk(&mut |effect| {
                if let Effect::Every(every) = effect {
                    patterns.extend(every.clauses.iter().map(|clause| &clause.pattern));
                }
            });
        }
        patterns
    }
}

fn too_large(rule: &MoveRule, help: &str) -> Diagnostic {
    Diagnostic::error("too-large", "this move has too many cases to work out")
        .label(rule.span, format!("more than {MAX_CELLS} cells to check, in all"))
        .help(help)
}

/// Both ways along the longer side.
pub fn along(shape: &Shape) -> &'static [Offset] {
    let (low, high) = shape.bounds();
    match (high.row - low.row).cmp(&(high.column - low.column)) {
        std::cmp::Ordering::Less => &[Offset::LEFT, Offset::RIGHT],
        std::cmp::Ordering::Equal => &[],
        std::cmp::Ordering::Greater => &[Offset::UP, Offset::DOWN],
    }
}

/// Each pivot of a piece, with its clearance cells unless they are swept, from the piece's anchor.
fn hinges(
    shape: &Shape,
    drawings: &[Vec<Offset>],
    swing: &Swing,
) -> Vec<(Offset, Option<Vec<Offset>>)> {
    let Some(pivot) = swing.pivot else {
        return shape.offsets().iter().map(|&pivot| (pivot, swing.clear.clone())).collect();
    };
    let turned = drawings.iter().flat_map(|drawing| Symmetry::ROTATIONS.map(|by| (drawing, by)));
    let covering = turned.filter_map(|(drawing, by)| {
        let (covered, anchor) = Shape::of(drawing.iter().map(|&cell| by.apply(cell)));
        let place = |offset: &Offset| by.apply(*offset) - anchor;
        let clear = swing.clear.as_ref().map(|clear| clear.iter().map(place).collect());
        (covered == *shape).then(|| (place(&pivot), clear))
    });
    covering.collect()
}
