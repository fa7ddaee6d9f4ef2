//! The classic puzzles: a solver for each, and the generators of their workloads.

mod boggle;
mod cells;
mod klotski;
mod knights_tour;
mod make;
mod matching;
mod peg_solitaire;
mod pentominoes;
mod queens;
mod robot;
mod rook_paths;
mod rush_hour;
mod sliding_tiles;
mod sokoban;
mod sudoku;
mod word_search;

use std::io::{Write, stdout};

use crate::input::{Result, number, read};
use crate::print;

pub const USAGE: &str = "\
usage: baseline robot|rush-hour|klotski|sliding-tiles|sokoban|sudoku FILE
       baseline word-search FILE WORD
       baseline boggle FILE WORDLIST
       baseline queens|knights-tour|rook-paths N
       baseline pentominoes HEIGHT WIDTH
       baseline peg-solitaire
       baseline make robot SEED SIZE COUNT WALL_PERCENT scatter|maze
       baseline make word-search SEED SIZE COUNT LETTERS
       baseline make boggle SEED SIZE COUNT
       baseline make sliding-tiles SEED SIZE COUNT WALK_LENGTH
       baseline make rush-hour|klotski|sudoku SEED COUNT";

pub fn run(args: &[&str]) -> Result<()> {
    match *args {
        ["robot", file] => print(robot::solve(&read(file)?)),
        ["word-search", file, word] => print(word_search::solve(&read(file)?, word.as_bytes())),
        ["boggle", file, words] => print(boggle::solve(&read(file)?, &read(words)?)),
        ["rush-hour", file] => print(rush_hour::solve(&read(file)?)),
        ["klotski", file] => print(klotski::solve(&read(file)?)),
        ["sliding-tiles", file] => print(sliding_tiles::solve(&read(file)?)),
        ["sokoban", file] => print(sokoban::solve(&read(file)?)),
        ["sudoku", file] => print(sudoku::solve(&read(file)?)),
        ["queens", n] => print([queens::count(number(n, 1..=31)?)]),
        ["knights-tour", n] => print([knights_tour::count(number(n, 1..=6)?)]),
        ["rook-paths", n] => print([rook_paths::count(number(n, 1..=7)?)]),
        ["pentominoes", h, w] => {
            print([pentominoes::count(number(h, 1..=60)?, number(w, 1..=60)?)])
        }
        ["peg-solitaire"] => print([peg_solitaire::count()]),
        ["make", name, seed, ref rest @ ..] => {
            let text = make::workload(name, seed.parse()?, rest)?;
            Ok(stdout().write_all(&text)?)
        }
        _ => Err(crate::usage()),
    }
}
