//! All the programs of a task.

use std::sync::Mutex;

use indexmap::IndexMap;

use super::compiler::{Compiler, Loader, Unfit};
use super::frame::Frame;
use super::key::KeyLayout;
use super::layers::Layer;
use super::space::Scratch;
use super::stencil::Forms;
use super::terms::Names;
use crate::exec::arithmetic::Arithmetic;
use crate::exec::program::{Binary, Constants, FALSE, Input, Listing, Node, Program, Scalar, TRUE};
use crate::model::{FixedId, Model, MoveRule, Query, Term, fresh_id};

/// The outputs of a program that makes moves, before the words of the key.
pub mod output {
    pub const LANE: usize = 0;
    pub const IS_MOVE: usize = 1;
    pub const COST: usize = 2;
    /// In a survey, why it is no move: one of these two, or else the number of a prune rule plus 1.
    pub const REFUSAL: usize = 3;
    pub const CANCELLED: u64 = u64::MAX;
    pub const ENDLESS: u64 = u64::MAX - 1;
    pub const KEY: usize = 4;
}

/// What is emitted under one number.
#[derive(Clone, Copy)]
pub struct Target {
    pub rule: u32,
    /// The program that makes it, and its place among those that the program makes.
    pub maker: u32,
    pub variant: u32,
}

pub struct Maker {
    pub program: Program,
    /// For each parameter, its scalar for each variant, and their values on this board.
    scalars: Vec<Vec<Scalar>>,
    pub parameters: Vec<Vec<u64>>,
}

pub struct Programs {
    /// Never the same for two compilations.
    pub id: u64,
    pub key: KeyLayout,
    pub constants: Constants,
    loader: Loader,
    /// Emits the actions.
    pub finder: Program,
    pub targets: Vec<Target>,
    pub makers: Vec<Maker>,
    /// Each has the lane and then its value as outputs.
    pub goal: Program,
    pub score: Program,
    pub(super) spare: Mutex<Vec<Scratch>>,
}

/// Gathers the scalars that programs use.
#[derive(Default)]
struct Linker(Vec<Scalar>);

impl Linker {
    fn alone(&mut self, compiler: &mut Compiler, outputs: &[Node]) -> Program {
        let (program, scalars) = compiler.program(outputs);
        self.0.extend(scalars);
        program
    }
}

impl Programs {
    /// With the fixed sets that vary, and that it asked whether the frame confines.
    pub fn compile(
        model: &Model,
        forms: &Forms,
        (frame, layers): (Frame, Vec<Layer>),
        is_survey: bool,
    ) -> (Result<Self, Unfit>, Vec<(FixedId, bool)>) {
        let key = KeyLayout::new(model, frame, layers);
        let (mut compiler, mut linker) = (Compiler::new(model, forms, &key), Linker::default());
        let parts = compiler.programs(&mut linker, is_survey);
        let confined = compiler.confined.iter().map(|(&id, &is_confined)| (id, is_confined));
        let confined = confined.filter(|set| model.logic.varies(set.0)).collect();
        let Some(([finder, goal, score], targets, makers)) = parts else {
            return (
                Err(compiler.unfit.unwrap_or(Unfit::Because("its loops lie too deep"))),
                confined,
            );
        };
        let (loader, constants) = compiler.finish(linker.0);
        (
            Ok(Self {
                id: fresh_id(),
                key,
                constants,
                loader,
                finder,
                targets,
                makers,
                goal,
                score,
                spare: Mutex::default(),
            }),
            confined,
        )
    }

    pub fn load(&mut self, model: &Model) {
        self.loader.load(model, self.key.frame, &mut self.constants);
        for Maker { scalars, parameters, .. } in &mut self.makers {
            for (scalars, values) in scalars.iter().zip(parameters) {
                values.clear();
                values.extend(scalars.iter().map(|&scalar| self.constants.value(scalar)));
            }
        }
    }

    pub fn instructions(&self) -> usize {
        let makers = self.makers.iter().map(|maker| &maker.program);
        makers.chain([&self.finder, &self.goal, &self.score]).map(Program::len).sum()
    }
}

impl Compiler<'_> {
    fn programs(
        &mut self,
        linker: &mut Linker,
        is_survey: bool,
    ) -> Option<([Program; 3], Vec<Target>, Vec<Maker>)> {
        let logic = self.model.logic;
        for var in &logic.vars {
            if let Term::Cells(first) = &var.first {
                self.check_confined(first)?;
            }
        }
        self.load();
        let (start, mut choices) = (self.world.clone(), Vec::new());
        let goal = self.truth(&logic.goal)?;
        let score =
            if let Query::Best { score, .. } = &logic.query { self.number(score)? } else { FALSE };
        let [goal, score] = [goal, score].map(|value| linker.alone(self, &[value]));
        for ((index, rule), stencils) in
            (0..).zip(&logic.moves).zip(self.forms.of_rules(&self.model))
        {
            for choice in self.choices(rule, stencils) {
                let emitted = self.builder().emissions();
                self.offer(choices.len() as u32, rule, &choice)?;
                choices.extend((self.builder().emissions() > emitted).then_some((index, choice)));
            }
        }
        let finder = linker.alone(self, &[]);
        let (mut listings, mut targets) =
            (IndexMap::<_, Vec<_>, foldhash::fast::FixedState>::default(), Vec::new());
        for (rule, choice) in choices {
            (self.world, self.names) = (start.clone(), Names::default());
            let cost = self.act(&logic.moves[rule as usize], &choice)?;
            let outputs = self.conclude(&logic.moves[rule as usize], cost, is_survey)?;
            let (listing, filling) = Listing::of(self.builder(), &outputs);
            linker.0.extend(&filling);
            let entry = listings.entry(listing);
            let (maker, fillings) = (entry.index() as u32, entry.or_default());
            targets.push(Target { rule, maker, variant: fillings.len() as u32 });
            fillings.push(filling);
        }
        let makers = listings.iter().map(|(listing, fillings)| {
            let (program, scalars) = listing.link(fillings);
            Maker { program, parameters: vec![Vec::new(); scalars.len()], scalars }
        });
        Some(([finder, goal, score], targets, makers.collect()))
    }

    /// Takes a move from its action to its end, and returns the program's outputs.
    fn conclude(&mut self, rule: &MoveRule, cost: Node, is_survey: bool) -> Option<Vec<Node>> {
        for effect in &rule.effects {
            self.effect(effect, TRUE)?;
        }
        let numbers = self.encode(&self.world.clone());
        let key = self.key.store(self.builder(), &numbers);
        let before: Vec<Node> =
            (0..key.len() as u32).map(|word| self.builder().input(Input::Before(word))).collect();
        let is_changed = self.builder().differ(&before, &key);
        let is_same = self.builder().not(is_changed);
        self.kill(is_same);
        let mut refusals = vec![
            (self.world.is_cancelled, output::CANCELLED),
            (self.world.is_endless, output::ENDLESS),
        ];
        for (prune, number) in self.model.logic.prunes.iter().zip(1..) {
            let holds = self.truth(&prune.condition)?;
            refusals.push((self.kill(holds), number));
        }
        let refusals = refusals.into_iter().filter(|_| is_survey);
        let refusals: Vec<Node> = refusals
            .map(|(holds, code)| self.builder().immediate(Binary::And, holds, code))
            .collect();
        let (lane, refusal) =
            (self.builder().input(Input::Lane), self.builder().fold(Binary::Or, refusals));
        Some([lane, self.world.is_alive, cost, refusal].into_iter().chain(key).collect())
    }
}
