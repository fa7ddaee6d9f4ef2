//! What a board looks like with no piece on it.
//!
//! A glyph that only says where a piece or a var starts must not stay behind when that has moved.
//! It gives way to the glyph of a cell that the goal treats alike.

use std::borrow::Cow;

use hashbrown::HashMap;

use super::Stage;
use super::words::brief;
use crate::board::{Bits, Cell, CellSet};

use crate::model::{Cells, Model, TermRef, Value};

/// One cell of the ground.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Patch<'a> {
    Wall(Cow<'a, str>),
    /// A wall whose letter or number tells it from other walls.
    Clue(Cow<'a, str>),
    /// Its glyph says nothing.
    Bare,
    Glyph(Cow<'a, str>),
}

/// Takes time in proportion to the board, so it is only for one that will be drawn.
pub struct Ground<'a> {
    pub patches: Vec<Patch<'a>>,
    /// Whether some cell shows a letter or a digit.
    pub is_written: bool,
    /// The cells that the goal singles out, if they are few.
    pub targets: CellSet,
    /// What marks the cells of each var that holds some: the glyph that drew them, if one did.
    pub var_marks: Vec<Cow<'a, str>>,
    /// What marks a target where no glyph does, and the trail.
    pub target_mark: String,
    pub trail_mark: String,
    /// For each cell, whether each of its sides has a fence. Empty if the puzzle has no fences.
    pub fences: Vec<[bool; 4]>,
}

/// A goal that names more sets than this is about the whole board, and points at no place on it.
const MOST_GOAL_SETS: usize = 8;

impl<'a> Ground<'a> {
    /// `stage` is at its start.
    pub fn new(stage: &Stage<'a>) -> Self {
        let model = stage.model;
        let (board, walls) = (model.board, model.walls());
        let reads_glyphs = stage.reads_glyphs();
        let mut erased = stage.drawings().clone();
        let var_marks = var_marks(stage, &mut erased);
        let goal_sets = goal_sets(&model);
        let role =
            |cell| goal_sets.iter().fold(0, |role, set| 2 * role + u32::from(set.contains(cell)));
        let kept = (0..model.size().area()).filter(|&c| !walls.contains(c) && !erased.contains(c));
        let mut counts = HashMap::<(u32, &str), usize>::new();
        for cell in kept.clone() {
            *counts.entry((role(cell), board.glyph(cell))).or_default() += 1;
        }
        // A glyph stands for a role only if no cell with another role shows it.
        let mut roles = HashMap::<&str, usize>::new();
        counts.keys().for_each(|key| *roles.entry(key.1).or_default() += 1);
        let mut usual = HashMap::<u32, (bool, usize, &str)>::new();
        for (&(role, glyph), &count) in &counts {
            let is_floor = glyph == "." || glyph == " ";
            if is_floor || (role != 0 && roles[glyph] == 1) {
                let best = usual.entry(role).or_default();
                *best = (*best).max((glyph == ".", count, glyph));
            }
        }
        let is_uniform = roles.len() <= 1 && !reads_glyphs && !is_clued(&model, &roles);
        let dot_is_target = roles.get(".") == Some(&1) && !counts.contains_key(&(0, "."));
        let first_wall = walls.first().map(|cell| board.id(cell));
        let walls_differ = walls.cells().any(|cell| Some(board.id(cell)) != first_wall);
        let patch = |cell: Cell| {
            let own = board.glyph(cell);
            let glyph =
                if erased.contains(cell) { usual.get(&role(cell)).map(|u| u.2) } else { Some(own) };
            match glyph {
                _ if walls.contains(cell)
                    && walls_differ
                    && own.starts_with(char::is_alphanumeric) =>
                {
                    Patch::Clue(brief(own))
                }
                _ if walls.contains(cell) => Patch::Wall(brief(own)),
                Some(".") if !dot_is_target => Patch::Bare,
                Some(glyph) if !is_uniform => Patch::Glyph(brief(glyph)),
                _ => Patch::Bare,
            }
        };
        let patches: Vec<_> = (0..model.size().area()).map(patch).collect();
        let targets = goal_sets.iter().fold(CellSet::default(), |all, set| all.union(set));
        let is_written = |patch: &Patch| matches!(patch, Patch::Glyph(glyph) if glyph.starts_with(char::is_alphanumeric));
        let sides = |ids: [usize; 4]| {
            (0..model.size().area()).map(move |cell| ids.map(|id| model.fixed[id].contains(cell)))
        };
        Self {
            is_written: patches.iter().any(is_written),
            patches,
            targets,
            var_marks,
            target_mark: stage.spare_mark(&["○", "◇"]),
            trail_mark: stage.spare_mark(&["•", "∘"]),
            fences: model.logic.fences.into_iter().flat_map(sides).collect(),
        }
    }
}

/// Adds to `erased` the cells whose glyph becomes a mark.
fn var_marks<'a>(stage: &Stage<'a>, erased: &mut CellSet) -> Vec<Cow<'a, str>> {
    let (board, mut spare) = (stage.model.board, stage.spare_marks(&["*", "°", "^", "~"]));
    let marks = stage.values.iter().map(|value| {
        let Value::Cells(cells) = value else { return "".into() };
        let drawn = cells.first().map(|cell| board.glyph(cell)).filter(|glyph| {
            let is_taken = *glyph == "." || stage.has_label(glyph) || cells.meets(erased);
            board.showing(glyph) == *cells && !is_taken && !stage.reads_glyphs()
        });
        erased.extend(cells.cells().filter(|_| drawn.is_some()));
        drawn.map_or_else(|| spare.next().unwrap_or_default().into(), brief)
    });
    marks.collect()
}

/// Where pieces are only laid, a glyph that is not the blank one is there to be read.
fn is_clued(model: &Model, glyphs: &HashMap<&str, usize>) -> bool {
    model.logic.moves.is_empty() && !glyphs.contains_key(".")
}

/// The places that the goal names. One that is most of the board stands for the rest of it.
fn goal_sets(model: &Model) -> Vec<CellSet> {
    let mut ids = Vec::new();
    model.logic.goal.as_term().walk(&mut |term| {
        if let TermRef::Cells(Cells::Fixed(id)) = term {
            ids.push(*id);
        }
    });
    ids.sort_unstable();
    ids.dedup();
    if ids.len() > MOST_GOAL_SETS || model.logic.moves.is_empty() {
        return Vec::new();
    }
    let open = model.size().everywhere().minus(model.walls());
    let smaller_side = |id: usize| {
        let (inside, outside) = (open.intersection(&model.fixed[id]), open.minus(&model.fixed[id]));
        if inside.count() <= outside.count() { inside } else { outside }
    };
    let sets: Vec<CellSet> = ids.into_iter().map(smaller_side).collect();
    let all = sets.iter().fold(CellSet::default(), |all, set| all.union(set));
    if 2 * all.count() > open.count() { Vec::new() } else { sets }
}
