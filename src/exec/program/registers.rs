//! Makes a program of a listing: fills its holes, and gives its values their registers.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;

use super::kernels::code_of;
use super::listing::{Line, Listing, Operand};
use super::machine::{Block, REGISTER_BLOCKS};
use super::{Address, Input, Instruction, Loop, Operation, Program, Scalar};

const BYTES: u32 = size_of::<Block>() as u32;

type Set<T> = IndexSet<T, foldhash::fast::FixedState>;

impl Listing {
    /// One program for some fillings of the holes. Where they differ it takes a parameter, and the
    /// scalars of each parameter are returned too, filling by filling.
    pub fn link(&self, fillings: &[Vec<Scalar>]) -> (Program, Vec<Vec<Scalar>>) {
        let (mut scalars, mut parameters) = (Set::default(), Set::default());
        let holes = (0..fillings[0].len()).map(|hole| {
            let column: Vec<Scalar> = fillings.iter().map(|filling| filling[hole]).collect();
            if column.iter().all(|&scalar| scalar == column[0]) {
                Operand::Hole(scalars.insert_full(column[0]).0 as u32)
            } else {
                Operand::Line(parameters.insert_full(column).0 as u32)
            }
        });
        let (holes, inputs): (Vec<_>, _) = (holes.collect(), parameters.len() as u32);
        let loads = (0..inputs).map(|index| Line {
            operation: Operation::Input(Input::Parameter(index)),
            operands: [Operand::Unused; 4],
            replaces: None,
        });
        let own = self.lines.iter().map(|line| Line {
            operation: line.operation,
            operands: line.operands.map(|operand| match operand {
                Operand::Line(line) => Operand::Line(line + inputs),
                Operand::Hole(hole) => holes[hole as usize],
                Operand::Unused => operand,
            }),
            replaces: line.replaces.map(|line| line + inputs),
        });
        let outputs = self.outputs.iter().map(|line| line + inputs).collect();
        let filled = Self { lines: loads.chain(own).collect(), outputs };
        (filled.allocate(scalars.into_iter().collect()), parameters.into_iter().collect())
    }

    /// For each line, the last that needs it; and the line whose register it takes, if any.
    fn lifetimes(&self) -> (Vec<usize>, Vec<Option<usize>>) {
        let lines = &self.lines;
        let (mut ends, mut open) = (vec![0; lines.len()], Vec::new());
        for (index, line) in lines.iter().enumerate() {
            match line.operation {
                Operation::Begin => open.push(index),
                Operation::Repeat => ends[open.pop().expect("a loop has begun")] = index,
                _ => {}
            }
        }
        let (mut last_use, mut homes): (Vec<_>, _) =
            ((0..lines.len()).collect(), vec![None; lines.len()]);
        // As `last_use`, but that a value is not needed again by the loop that replaces it.
        let (mut last_read, mut depths) = (last_use.clone(), vec![0; lines.len()]);
        for (index, line) in lines.iter().enumerate() {
            depths[index] = open.len();
            if let Some(old) = line.replaces.map(|old| old as usize) {
                (homes[index], last_use[old]) = (Some(old), ends[open[open.len() - 1]]);
                // The new value can be made in the old one's register if that is read no more.
                if let Operand::Line(new) = line.operands[0]
                    && let new = new as usize
                    && new > open[open.len() - 1]
                    && (depths[new], homes[new]) == (open.len(), None)
                    && last_read[old] <= new
                {
                    homes[new] = Some(old);
                }
            }
            for operand in line.operands {
                let Operand::Line(used) = operand else { continue };
                let mut begun_since = open.iter().filter(|&&begin| begin > used as usize);
                let mut until = || begun_since.next().map_or(index, |&begin| ends[begin]);
                let used = used as usize;
                (last_use[used], last_read[used]) =
                    (last_use[used].max(until()), last_read[used].max(until()));
            }
            match line.operation {
                Operation::Begin => open.push(index),
                Operation::Repeat => _ = open.pop(),
                _ => {}
            }
        }
        self.outputs.iter().for_each(|&line| last_use[line as usize] = usize::MAX);
        (last_use, homes)
    }

    fn allocate(&self, scalars: Vec<Scalar>) -> Program {
        let (last_use, homes) = self.lifetimes();
        let mut program = Program { blocks: scalars.len(), scalars, ..Program::default() };
        let (mut blocks, mut begins) = (vec![0; self.lines.len()], Vec::new());
        let (mut free, mut in_use) = (Vec::new(), BTreeSet::new());
        let mut freed_after = BTreeMap::<usize, Vec<u32>>::new();
        let has_lane =
            self.lines.iter().any(|line| line.operation == Operation::Input(Input::Lane));
        let home = |line: usize| {
            std::iter::successors(Some(line), |&line| homes[line]).last().unwrap_or(line)
        };
        for (index, &Line { operation, operands, .. }) in self.lines.iter().enumerate() {
            let operands = operands.map(|operand| match operand {
                Operand::Line(line) => {
                    Address { first: blocks[line as usize] * BYTES, step: BYTES }
                }
                Operand::Hole(block) => Address { first: block * BYTES, step: 0 },
                Operand::Unused => Address::default(),
            });
            let mut target = program.loops.len() as u32;
            match operation {
                Operation::Begin => begins.push(program.len() + 1),
                Operation::Repeat | Operation::Narrow => {
                    let first = begins.pop_if(|_| operation == Operation::Repeat);
                    let work =
                        first.map_or(self.lines.len() - index, |first| program.len() - first) * 2;
                    program.loops.push(Loop {
                        first: first.unwrap_or(0),
                        work,
                        live: has_lane.then(|| in_use.iter().copied().collect()),
                    });
                }
                _ => {}
            }
            // An instruction may write over an operand that it is the last to need.
            for block in freed_after.remove(&index).unwrap_or_default() {
                in_use.remove(&block);
                free.push(block);
            }
            if homes[index].is_some() {
                target = blocks[home(index)];
            } else if !matches!(
                operation,
                Operation::Begin | Operation::Repeat | Operation::Narrow | Operation::Emit { .. }
            ) {
                target = free.pop().unwrap_or(program.blocks as u32);
                program.blocks = program.blocks.max((target + REGISTER_BLOCKS) as usize);
                in_use.insert(target);
                freed_after.entry(last_use[index].max(index + 1)).or_default().push(target);
            }
            blocks[index] = target;
            let code = code_of(operation);
            let target = if code.is_some() || matches!(operation, Operation::Input(_)) {
                target * BYTES
            } else {
                target
            };
            if operation != Operation::Copy || operands[0].first != target {
                program.instructions.push(Instruction {
                    operation,
                    code: code.unwrap_or(u8::MAX),
                    target,
                    operands,
                });
            }
        }
        assert!(program.blocks < (u32::MAX / BYTES) as usize, "addresses have 32 bits");
        program.outputs = self.outputs.iter().map(|&line| blocks[line as usize]).collect();
        program
    }
}
