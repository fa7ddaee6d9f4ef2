//! All the programs of a task.

use std::sync::Mutex;

use indexmap::IndexMap;

use super::actions::Choice;
use super::compiler::{Compiler, Loader, Unfit};
use super::frame::Frame;
use super::key::KeyLayout;
use super::layers::Layer;
use super::space::Scratch;
use super::stencil::Forms;
use super::terms::Names;
use crate::exec::arithmetic::Arithmetic;
use crate::exec::program::{Binary, Constants, FALSE, Input, Listing, Node, Program, Scalar, TRUE};
use crate::model::{Effect, FixedId, Logic, Model, Pattern, Query, Reads, Term, TermRef, fresh_id};

/// The outputs of a program that makes moves.
pub mod output {
    pub const LANE: usize = 0;
    pub const IS_MOVE: usize = 1;
    pub const COST: usize = 2;
    /// In a survey, why it is no move: one of these two, or else the number of a prune rule plus 1.
    pub const REFUSAL: usize = 3;
    pub const CANCELLED: u64 = u64::MAX;
    pub const ENDLESS: u64 = u64::MAX - 1;
    /// Its words, and then those of `moved` if a finisher needs them.
    pub const KEY: usize = 4;
}

/// Makes the actions of some rules, its variants, which differ only in their constants.
pub struct Maker {
    pub program: Program,
    pub rules: Vec<u32>,
    /// For each parameter, its scalar for each variant, and their values on this board.
    scalars: Vec<Vec<Scalar>>,
    pub parameters: Vec<Vec<u64>>,
}

#[derive(Default)]
pub struct Programs {
    /// Never the same for two compilations.
    pub id: u64,
    pub key: KeyLayout,
    pub constants: Constants,
    loader: Loader,
    /// Emits the actions, to a list for each maker.
    pub finder: Program,
    pub makers: Vec<Maker>,
    /// If there are several makers, and all rules end with the same effects, this plays those.
    pub finisher: Option<Program>,
    pub moved_words: usize,
    /// Each has the lane and then its value as outputs.
    pub goal: Program,
    pub score: Program,
    /// About how many moves a state has.
    pub breadth: usize,
    /// The scalars that the programs use, while they are being made.
    needed: Vec<Scalar>,
    pub(super) spare: Mutex<Vec<Scratch>>,
}

/// The fillings of each listing, each with the index of its choice.
type Listings = IndexMap<Listing, Vec<(usize, Vec<Scalar>)>, foldhash::fast::FixedState>;

impl Programs {
    /// With the fixed sets that vary, and that it asked whether the frame confines.
    pub fn compile(
        model: &Model,
        forms: &Forms,
        (frame, layers): (Frame, Vec<Layer>),
        is_survey: bool,
    ) -> (Result<Self, Unfit>, Vec<(FixedId, bool)>) {
        let (key, mut programs) = (KeyLayout::new(model, frame, layers), Self::default());
        let mut compiler = Compiler::new(model, forms, &key);
        compiler.is_survey = is_survey;
        let is_made = programs.make(&mut compiler).is_some();
        let confined = compiler.confined.iter().map(|(&id, &is_confined)| (id, is_confined));
        let confined = confined.filter(|set| model.logic.varies(set.0)).collect();
        if !is_made {
            return (
                Err(compiler.unfit.unwrap_or(Unfit::Because("its loops lie too deep"))),
                confined,
            );
        }
        let (loader, constants) = compiler.finish(std::mem::take(&mut programs.needed));
        (Ok(Self { id: fresh_id(), key, constants, loader, ..programs }), confined)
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
        let makers = self.makers.iter().map(|maker| &maker.program).chain(&self.finisher);
        makers.chain([&self.finder, &self.goal, &self.score]).map(Program::len).sum()
    }

    fn link(&mut self, compiler: &mut Compiler, outputs: &[Node]) -> Program {
        let (program, scalars) = compiler.program(outputs);
        self.needed.extend(scalars);
        program
    }

    fn make(&mut self, compiler: &mut Compiler) -> Option<()> {
        let (logic, mut choices) = (compiler.model.logic, Vec::new());
        for var in &logic.vars {
            if let Term::Cells(first) = &var.first {
                compiler.check_confined(first)?;
            }
        }
        compiler.load(Input::Before);
        let goal = compiler.truth(&logic.goal)?;
        let score = if let Query::Best { score, .. } = &logic.query {
            compiler.number(score)?
        } else {
            FALSE
        };
        [self.goal, self.score] = [goal, score].map(|value| self.link(compiler, &[value]));
        for (index, stencils) in compiler.forms.of_rules(&compiler.model).into_iter().enumerate() {
            for choice in compiler.choices(&logic.moves[index], stencils) {
                let emitted = compiler.builder().emissions();
                compiler.offer(choices.len() as u32, &logic.moves[index], &choice)?;
                choices
                    .extend((compiler.builder().emissions() > emitted).then_some((index, choice)));
            }
        }
        (self.finder, self.breadth) = (self.link(compiler, &[]), choices.len().min(64));
        let ending = if compiler.is_survey { &[] } else { shared_ending(logic) };
        let reads_moved =
            ending.iter().flat_map(Effect::terms).any(|term| term.reads().contains(Reads::MOVED));
        let mut listings = compiler
            .listings(&choices, Some((ending.len(), reads_moved)).filter(|_| !ending.is_empty()))?;
        if !ending.is_empty() && listings.len() > 1 {
            self.moved_words = if reads_moved { compiler.key.frame.words() } else { 0 };
            compiler.load(Input::After);
            let words = (0..compiler.key.frame.words() as u32)
                .map(|word| compiler.builder().input(Input::Operand(word)))
                .collect();
            compiler.world.moved = compiler.sets.of_words(words, u32::MAX);
            compiler.play(ending)?;
            let outputs = compiler.conclude(FALSE)?;
            self.finisher = Some(self.link(compiler, &outputs));
        } else if !ending.is_empty() {
            listings = compiler.listings(&choices, None)?;
        }
        let mut routes = vec![[0; 2]; choices.len()];
        for (listing, variants) in listings {
            let (members, fillings): (Vec<usize>, Vec<_>) = variants.into_iter().unzip();
            members.iter().zip(0..).for_each(|(&choice, variant)| {
                routes[choice] = [self.makers.len() as u32, variant];
            });
            let ((program, scalars), rules) =
                (listing.link(&fillings), members.iter().map(|&choice| choices[choice].0 as u32));
            self.makers.push(Maker {
                program,
                rules: rules.collect(),
                parameters: vec![Vec::new(); scalars.len()],
                scalars,
            });
            self.needed.extend(fillings.into_iter().flatten());
        }
        self.finder.route(&routes);
        Some(())
    }
}

/// The effects that all rules end with, as far as they need nothing of the action.
fn shared_ending(logic: &Logic) -> &[Effect] {
    let is_free = |term: TermRef| !term.reads().intersects(Reads::MOVE | Reads::HELD);
    let stands_alone = |effect: &Effect| {
        let mut is_alone = effect.terms().iter().all(|term| !term.reads().contains(Reads::HELD));
        effect.walk(&mut |effect| match effect {
            Effect::Every(every) => {
                let mut patterns = every.clauses.iter().map(|clause| &clause.pattern);
                is_alone &= patterns.all(|it| !matches!(it, Pattern::Jump { targets, .. } if targets.reads().intersects(Reads::MOVE - Reads::FROM)));
            }
            Effect::Set { .. } | Effect::Prune(_) => is_alone &= effect.terms().into_iter().all(is_free),
            Effect::Repeat { .. } => {}
        });
        is_alone
    };
    let first = logic
        .moves
        .first()
        .filter(|_| logic.prunes.iter().all(|rule| is_free(rule.condition.as_term())));
    let effects = first.map_or(&[][..], |rule| &rule.effects);
    let is_shared = |&at: &usize| {
        stands_alone(&effects[at])
            && logic.moves.iter().all(|rule| rule.effects.ends_with(&effects[at..]))
    };
    &effects[(0..effects.len()).rev().take_while(is_shared).last().unwrap_or(effects.len())..]
}

impl Compiler<'_> {
    /// If a finisher follows, they leave it so many effects, and perhaps pass `moved` on.
    fn listings(
        &mut self,
        choices: &[(usize, Choice)],
        finisher: Option<(usize, bool)>,
    ) -> Option<Listings> {
        let mut listings = Listings::default();
        self.load(Input::Before);
        let start = self.world.clone();
        for (index, (rule, choice)) in choices.iter().enumerate() {
            (self.world, self.names) = (start.clone(), Names::default());
            let rule = &self.model.logic.moves[*rule];
            let cost = self.act(rule, choice)?;
            self.play(&rule.effects[..rule.effects.len() - finisher.map_or(0, |it| it.0)])?;
            let outputs = match finisher {
                Some((_, passes_moved)) => {
                    let moved =
                        if passes_moved { self.sets.words(self.world.moved) } else { Vec::new() };
                    [vec![self.world.is_alive, cost, FALSE], self.packed(), moved].concat()
                }
                None => self.conclude(cost)?,
            };
            let lane = self.builder().input(Input::Lane);
            let (listing, filling) = Listing::of(self.builder(), &[&[lane], &outputs[..]].concat());
            listings.entry(listing).or_default().push((index, filling));
        }
        Some(listings)
    }

    /// Before each effect, the lanes whose moves have been cancelled may be dropped.
    fn play(&mut self, effects: &[Effect]) -> Option<()> {
        effects.iter().try_for_each(|effect| {
            let is_long = matches!(effect, Effect::Every(_) | Effect::Repeat { .. })
                || effect.terms().iter().any(|term| term.reads().contains(Reads::PIECES));
            if is_long && !self.is_survey {
                self.sets.builder.narrow(self.world.is_alive);
            }
            self.effect(effect, TRUE).map(drop)
        })
    }

    /// Judges the state that a move has led to, and returns the program's outputs after the lane.
    fn conclude(&mut self, cost: Node) -> Option<Vec<Node>> {
        let key = self.packed();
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
        refusals.retain(|_| self.is_survey);
        let refusals: Vec<Node> = refusals
            .into_iter()
            .map(|(holds, code)| self.builder().immediate(Binary::And, holds, code))
            .collect();
        Some(
            [vec![self.world.is_alive, cost, self.builder().fold(Binary::Or, refusals)], key]
                .concat(),
        )
    }
}
