//! Counts the words that a board spells. What the goal asks beyond being in the list depends on the
//! word alone, so it is evaluated once for all boards.

use std::hint::select_unpredictable;

use super::super::problem::PathProblem;
use super::super::spelling::Spelling;
use crate::board::CellSet;
use crate::model::{Evaluator, Number, Scene, Text, Truth};
use crate::search::prefetch::prefetch;

const UNJUDGED: u8 = 0;
const REFUSED: u8 = 1;
/// Accepted; a greater mark also tells the last board that had the word.
const ACCEPTED: u8 = 2;

/// What is known of each node of the trie, from board to board.
#[derive(Default)]
pub struct Marks {
    nodes: Vec<u8>,
    board: u8,
    scene: Scene<CellSet>,
}

impl Marks {
    pub fn next_board(&mut self, nodes: usize) {
        if self.nodes.is_empty() {
            (self.nodes, self.board) = (vec![UNJUDGED; nodes], ACCEPTED);
        } else if self.board == u8::MAX {
            self.nodes.iter_mut().for_each(|mark| *mark = ACCEPTED.min(*mark));
            self.board = ACCEPTED;
        }
        self.board += 1;
    }

    /// How many of the nodes count.
    #[inline(always)]
    pub fn tally(&mut self, problem: &PathProblem, spelling: &Spelling, nodes: &[u32]) -> u64 {
        let (mut count, repeats) = (0, problem.counts());
        for &node in nodes {
            prefetch(&self.nodes, node as usize);
        }
        for &node in nodes {
            let mark = &mut self.nodes[node as usize];
            if *mark == UNJUDGED {
                *mark = judge(problem, spelling, node, &mut self.scene);
            }
            let is_accepted = *mark != REFUSED;
            let is_new = *mark != self.board;
            count += u64::from(is_accepted) & u64::from(repeats | is_new);
            *mark = select_unpredictable(is_accepted, self.board, REFUSED);
        }
        count
    }
}

#[cold]
fn judge(problem: &PathProblem, spelling: &Spelling, node: u32, scene: &mut Scene<CellSet>) -> u8 {
    let (list, trie) = (&spelling.list, spelling.list.trie());
    // Fetching the word takes far longer than telling its length.
    let holds = |part: &Truth| match (part, trie.length(node)) {
        (Truth::Within(Number::Length(text), low, high), Some(length))
            if *text.without_case().1 == Text::Spelled =>
        {
            (*low..=*high).contains(&length)
        }
        _ => {
            list.get(trie.words[node as usize] as usize).clone_into(&mut scene.spelled);
            Evaluator::borrowing(problem.model.board, problem.model.fixed).holds(part, scene)
        }
    };
    if problem.conditions.closing.iter().all(holds) { ACCEPTED } else { REFUSED }
}
