//! What every game provides, and the two commands built on it: solve a file, and make one.

use std::io::{BufWriter, Write, stdout};

use super::search::Outcome;
use crate::canvas::Canvas;
use crate::input::{Board, Options, Result, boards};
use crate::random::Random;

/// A solver, whose buffers last from one board to the next.
pub trait Game: Default {
    /// May give up once its work exceeds `options.max_work`, which only `make` sets.
    fn solve(&mut self, board: Board, options: &Options) -> Outcome;

    /// A random board, which need not be solvable, or `None` to be asked again.
    fn draw(random: &mut Random, options: &Options) -> Option<Canvas>;
}

pub struct Entry {
    pub name: &'static str,
    pub solve: fn(&[u8], &Options) -> Result<()>,
    pub make: fn(&Options) -> Result<()>,
}

pub const fn entry<G: Game>(name: &'static str) -> Entry {
    Entry { name, solve: solve::<G>, make: make::<G> }
}

fn solve<G: Game>(text: &[u8], options: &Options) -> Result<()> {
    let mut game = G::default();
    crate::print(boards(text).map(|board| game.solve(board, options).answer))
}

/// Keeps the boards whose answer and work are in range. Every tenth may also have no solution.
fn make<G: Game>(options: &Options) -> Result<()> {
    let (mut game, mut out) = (G::default(), BufWriter::new(stdout().lock()));
    let mut random = Random::new(options.get("seed") as u64);
    let (count, min_answer) = (options.get("count"), options.get("min_answer") as i64);
    let allowed = options.get("min_work")..=options.max_work;
    let mut made = 0;
    while made < count {
        let Some(canvas) = G::draw(&mut random, options) else { continue };
        let Outcome { answer, work } = game.solve(canvas.board(), options);
        if allowed.contains(&work) && (answer >= min_answer || answer < 0 && made % 10 == 9) {
            out.write_all(&canvas.cells)?;
            out.write_all(b"\n")?;
            made += 1;
        }
    }
    Ok(out.flush()?)
}
