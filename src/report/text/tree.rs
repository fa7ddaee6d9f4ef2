//! The search tree as a lesson on backtracking draws it, by the file's own rules alone.

use indexmap::IndexMap;

use super::block::{Block, Ink, Line, Look};
use crate::board::Size;
use crate::diagnostic::{Diagnostic, printable};
use crate::model::{Laying, Model, Move, Placement, Position, Refusal, Starts, State};
use crate::report::story::{Stage, words};
use crate::search::{Budget, Limit, Meter, Step};

/// How many branches are drawn unasked. The table counts them all.
const MOST_LINES: usize = 300;

/// Refuses a board on which the moves from one state are too many to hold with their results.
pub fn fit_to_explore(model: &Model, purpose: &str) -> Result<(), Diagnostic> {
    const MOST_CELLS: u32 = 40_000;
    let Size { height, width } = model.size();
    if height * width <= MOST_CELLS {
        return Ok(());
    }
    let message = format!("a board of {height} by {width} is too large for {purpose}");
    Err(Diagnostic::error("too-large", message)
        .help(format!("the limit is {}", words::counted(MOST_CELLS, "cell"))))
}

/// What becomes of a branch.
enum Fate {
    /// By a prune rule, or for another reason in words.
    Cut(String),
    GoesOn {
        is_goal: bool,
    },
}

struct Branch {
    level: usize,
    label: String,
    fate: Fate,
}

struct Tree<'a> {
    model: Model<'a>,
    opening: Stage<'a>,
    position: Position<'a>,
    meter: Meter<'a>,
    depth: usize,
    room: usize,
    /// In the order of drawing.
    drawn: Vec<Branch>,
    cuts: IndexMap<String, u64>,
    branches: u64,
    goals: u64,
}

/// The tree down to `depth` moves, or pieces laid if there are no moves; and what stopped it, if
/// anything did.
pub fn tree(
    model: &Model,
    level: Option<&str>,
    depth: usize,
    budget: &Budget,
    look: Look,
) -> Result<(String, Option<Limit>), Diagnostic> {
    fit_to_explore(model, "a tree")?;
    if let Some(mark) = model.logic.marks.first() {
        return Err(Diagnostic::error(
            "bad-call",
            "`--tree` draws pieces and moves, and not marks",
        )
        .label(mark.span, "this puzzle has a mark")
        .help("`puzzle analyze` shows which places are forced"));
    }
    let rules = model.logic.prunes.iter().map(|rule| (printable(&rule.name).into_owned(), 0));
    let mut tree = Tree {
        model: *model,
        opening: Stage::opening(model),
        position: Position::new(model),
        meter: budget.meter(16),
        depth,
        room: if look.full { usize::MAX } else { MOST_LINES },
        drawn: Vec::new(),
        cuts: rules.collect(),
        branches: 0,
        goals: 0,
    };
    let stop = if model.logic.moves.is_empty() { tree.lay() } else { tree.start() }.err();
    let mut block = tree.drawing(look);
    block.section(tree.table(stop.is_some(), look));
    if let Some(heading) = words::heading(model.logic.title.as_deref(), level) {
        block = block.under(look.line(&heading, Ink::Faint));
    }
    Ok((block.to_string(), stop))
}

impl Tree<'_> {
    fn add(
        &mut self,
        level: usize,
        fate: Fate,
        label: impl FnOnce() -> String,
    ) -> Result<(), Limit> {
        self.branches += 1;
        match &fate {
            Fate::Cut(reason) => *self.cuts.entry(reason.clone()).or_default() += 1,
            Fate::GoesOn { is_goal } => self.goals += u64::from(*is_goal),
        }
        if self.drawn.len() < self.room {
            self.drawn.push(Branch { level, label: label(), fate });
        }
        self.meter.tick()
    }

    /// Nothing for what is no move at all.
    fn cut(&self, refusal: Refusal) -> Option<Fate> {
        words::refusal(self.model.logic, refusal).map(Fate::Cut)
    }

    /// Takes up a start, and says what becomes of it.
    fn judge(&mut self, pieces: &[Placement]) -> Fate {
        let cut = self.position.start(pieces).err().and_then(|refusal| self.cut(refusal));
        cut.unwrap_or_else(|| Fate::GoesOn { is_goal: self.position.is_goal() })
    }

    fn hopeless(&self, rule: Option<usize>) -> Fate {
        let cut = rule.and_then(|rule| self.cut(Refusal::Pruned(rule)));
        cut.unwrap_or_else(|| Fate::Cut("goal out of reach".into()))
    }

    /// The tree of a puzzle without moves: a branch lays a piece.
    fn lay(&mut self) -> Result<(), Limit> {
        let (model, mut starts) = (self.model, Starts::new(&self.model, true));
        let open = Fate::GoesOn { is_goal: false };
        let root = if model.is_start(model.pieces) { self.judge(model.pieces) } else { open };
        self.add(0, root, || "start".into())?;
        while let Some(laying) = starts.next() {
            let pieces = starts.pieces();
            let fate = match laying {
                Laying::Laid if model.is_start(pieces) => self.judge(pieces),
                Laying::Laid => Fate::GoesOn { is_goal: false },
                Laying::Cut(rule) => self.hopeless(rule),
                Laying::Complete | Laying::Passed => {
                    self.meter.pause()?;
                    continue;
                }
            };
            let level = pieces.len() - model.pieces.len();
            if level <= self.depth {
                self.add(level, fate, || words::laid(&model, pieces[pieces.len() - 1]))?;
            }
            starts.lay_no_more_than(self.depth);
        }
        Ok(())
    }

    /// The tree of a puzzle with moves: each start, then a branch for each move.
    fn start(&mut self) -> Result<(), Limit> {
        let (model, mut starts) = (self.model, Starts::new(&self.model, false));
        let level = usize::from(!model.logic.supplies.is_empty());
        if level == 1 {
            self.drawn.push(Branch {
                level: 0,
                label: "starts".into(),
                fate: Fate::GoesOn { is_goal: false },
            });
        }
        while let Some(laying) = starts.next() {
            self.meter.pause()?;
            let fate = match laying {
                Laying::Complete => self.judge(starts.pieces()),
                Laying::Cut(rule) => self.hopeless(rule),
                Laying::Laid | Laying::Passed => continue,
            };
            let goes_on = matches!(fate, Fate::GoesOn { .. });
            self.add(level, fate, || match &starts.pieces()[model.pieces.len()..] {
                [] => "start".into(),
                laid => laid.iter().map(|&p| words::laid(&model, p)).collect::<Vec<_>>().join(", "),
            })?;
            if goes_on && self.depth > 0 {
                self.descend(level)?;
            }
        }
        Ok(())
    }

    /// Everything under the start that the position holds.
    fn descend(&mut self, level: usize) -> Result<(), Limit> {
        let start = self.position.state();
        let mut stack = vec![(self.opening.restarted(&start), self.options().into_iter())];
        let mut path = indexmap::IndexSet::from([start]);
        while let Some((stage, options)) = stack.last_mut() {
            let Some((played, after)) = options.next() else {
                stack.pop();
                path.pop();
                continue;
            };
            let (step, fate, onward) = match after {
                Err(cut) => (Step { played, set: Box::default() }, cut, None),
                Ok(state) if path.contains(&state) => (
                    Step::to(&self.model, played, &state),
                    Fate::Cut("repeats a state".into()),
                    None,
                ),
                Ok(state) => {
                    self.position.load(&state);
                    let fate = Fate::GoesOn { is_goal: self.position.is_goal() };
                    (Step::to(&self.model, played, &state), fate, Some(state))
                }
            };
            let mut stage = stage.clone();
            let act = stage.begin(&step);
            self.add(level + stack.len(), fate, || words::act(&stage, &act))?;
            if let Some(state) = onward.filter(|_| stack.len() < self.depth) {
                stage.follow(&step.played, &step.played.consequences);
                path.insert(state);
                stack.push((stage, self.options().into_iter()));
            }
        }
        Ok(())
    }

    /// The moves from the position and those that are cut, in reading order.
    fn options(&mut self) -> Vec<(Move, Result<State, Fate>)> {
        let mut refused = Vec::new();
        let moves =
            self.position.successors(|played, refusal| refused.push((played.clone(), refusal)));
        let cut =
            refused.into_iter().filter_map(|(played, why)| Some((played, Err(self.cut(why)?))));
        let mut options: Vec<_> =
            moves.into_iter().map(|(played, state)| (played, Ok(state))).chain(cut).collect();
        options
            .sort_by_cached_key(|(m, _)| (m.removed.clone(), m.added.clone(), m.picked(), m.rule));
        options
    }

    /// Goes from the last line up, so that it is known at each level whether a sibling follows.
    fn drawing(&self, look: Look) -> Block {
        let (mut lines, mut follows) = (Vec::new(), Vec::<bool>::new());
        for Branch { level, label, fate } in self.drawn.iter().rev() {
            follows.resize(level + 1, false);
            let stem =
                follows.iter().enumerate().skip(1).map(|(at, &more)| match (at == *level, more) {
                    (true, true) => "├─ ",
                    (true, false) => "└─ ",
                    (false, true) => "│  ",
                    (false, false) => "   ",
                });
            let mut line = look.line(&stem.collect::<String>(), Ink::Faint);
            follows[*level] = true;
            let (ink, mark, mark_ink) = match fate {
                Fate::Cut(reason) => (Ink::Faint, format!("  ✗ {reason}"), Ink::Alarm),
                Fate::GoesOn { is_goal: true } => (Ink::Strong, "  ✓ goal".into(), Ink::Accent),
                Fate::GoesOn { .. } => (Ink::Plain, String::new(), Ink::Plain),
            };
            line.push(label, look.style(ink));
            line.push(&mark, look.style(mark_ink));
            lines.push(line);
        }
        lines.reverse();
        if self.drawn.len() == self.room {
            lines.push(
                look.line("… --full draws the rest, and a smaller --depth draws less", Ink::Plain),
            );
        }
        Block(lines)
    }

    fn table(&self, is_stopped: bool, look: Look) -> Block {
        let unit = if self.model.logic.moves.is_empty() { "piece" } else { "move" };
        let summary = format!(
            "{} to a depth of {}{}: {} cut, {} at a goal.",
            if self.branches == 1 {
                "1 branch".into()
            } else {
                format!("{} branches", words::grouped(self.branches))
            },
            words::counted(self.depth, unit),
            if is_stopped { ", when a limit stopped the count" } else { "" },
            words::grouped(self.cuts.values().sum::<u64>()),
            words::grouped(self.goals),
        );
        let mut block = look.paragraph(&summary, Ink::Strong);
        if !self.cuts.is_empty() {
            let names = self.cuts.keys().map(|name| look.line(name, Ink::Plain));
            let count = |count| look.line(&format!("{:>8}", words::grouped(count)), Ink::Plain);
            let column = |head, lines: Vec<Line>| Block(lines).under(look.line(head, Ink::Faint));
            let counts = column("branches", self.cuts.values().map(count).collect());
            block.section(Block::beside(&[column("cut by", names.collect()), counts]));
        }
        block
    }
}
