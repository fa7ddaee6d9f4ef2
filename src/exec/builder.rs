//! Builds a program: folds constants, makes each value once, and gives values their registers.

use std::collections::BTreeMap;

use indexmap::IndexSet;

use super::layout::Field;
use super::program::{Binary, Instruction, Program};

/// The result of an instruction, by its index.
pub type Node = u32;

pub const FALSE: Node = 0;
pub const TRUE: Node = 1;

pub struct Builder {
    nodes: IndexSet<Instruction, foldhash::fast::FixedState>,
    tables: IndexSet<Vec<u64>, foldhash::fast::FixedState>,
}

impl Default for Builder {
    fn default() -> Self {
        Self {
            nodes: [0, !0].into_iter().map(Instruction::Constant).collect(),
            tables: IndexSet::default(),
        }
    }
}

impl Builder {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn add(&mut self, instruction: Instruction) -> Node {
        self.nodes.insert_full(instruction).0 as Node
    }

    pub fn constant(&mut self, value: u64) -> Node {
        self.add(Instruction::Constant(value))
    }

    fn value(&self, node: Node) -> Option<u64> {
        if let Instruction::Constant(value) = self.nodes[node as usize] {
            Some(value)
        } else {
            None
        }
    }

    pub fn binary(&mut self, operation: Binary, a: Node, b: Node) -> Node {
        use Binary::{Add, And, Equal, Multiply, Or, Without, Xor};
        let commutes = matches!(operation, And | Or | Xor | Add | Multiply | Equal);
        match (self.value(a), self.value(b)) {
            (_, Some(b)) => self.immediate(operation, a, b),
            (Some(a), _) if commutes => self.immediate(operation, b, a),
            (Some(0), _) if operation == Without => FALSE,
            _ if commutes => self.add(Instruction::Binary(operation, [a.min(b), a.max(b)])),
            _ => self.add(Instruction::Binary(operation, [a, b])),
        }
    }

    pub fn immediate(&mut self, operation: Binary, a: Node, b: u64) -> Node {
        use Binary::{Add, And, Divide, Multiply, Or, ShiftRight, Subtract, Without, Xor};
        match (operation, b) {
            _ if let Some(a) = self.value(a) => self.constant(operation.apply(a, b)),
            (Or | Xor | Without | Add | Subtract | ShiftRight, 0)
            | (And, u64::MAX)
            | (Multiply | Divide, 1) => a,
            (And | Multiply, 0) | (Without, u64::MAX) => FALSE,
            (Or, u64::MAX) => TRUE,
            _ => self.add(Instruction::Immediate(operation, a, b)),
        }
    }

    pub fn fold(&mut self, operation: Binary, nodes: impl IntoIterator<Item = Node>) -> Node {
        let neutral = if operation == Binary::And { TRUE } else { FALSE };
        nodes.into_iter().fold(neutral, |all, node| self.binary(operation, all, node))
    }

    pub fn not(&mut self, truth: Node) -> Node {
        self.immediate(Binary::Xor, truth, !0)
    }

    pub fn is_zero(&mut self, word: Node) -> Node {
        self.immediate(Binary::Equal, word, 0)
    }

    /// Whether a signed number is from `low` to `high`.
    pub fn within(&mut self, number: Node, low: i64, high: i64) -> Node {
        if low == high {
            return self.immediate(Binary::Equal, number, low as u64);
        }
        let mut below = |bound: i64| self.immediate(Binary::Less, number, bound as u64);
        let (under, not_over) =
            ((low > i64::MIN).then(|| below(low)), high.checked_add(1).map(below));
        self.binary(Binary::Without, not_over.unwrap_or(TRUE), under.unwrap_or(FALSE))
    }

    pub fn select(&mut self, test: Node, yes: Node, no: Node) -> Node {
        match (test, yes, no) {
            (TRUE, ..) => yes,
            _ if test == FALSE || yes == no => no,
            (_, _, FALSE) => self.binary(Binary::And, yes, test),
            _ => self.add(Instruction::Select([yes, test, no])),
        }
    }

    pub fn count_ones(&mut self, word: Node) -> Node {
        match self.value(word) {
            Some(value) => self.constant(value.count_ones().into()),
            None => self.add(Instruction::CountOnes(word)),
        }
    }

    pub fn lookup(&mut self, table: Vec<u64>, index: Node) -> Node {
        if table.iter().all(|&entry| entry == table[0]) {
            return self.constant(table[0]);
        }
        let table = self.tables.insert_full(table).0;
        self.add(Instruction::Lookup(table, index))
    }

    /// Whether a word has the bit with this number, modulo 64.
    pub fn bit(&mut self, word: Node, number: Node) -> Node {
        let moved = self.binary(Binary::ShiftRight, word, number);
        let bit = self.immediate(Binary::And, moved, 1);
        self.immediate(Binary::Equal, bit, 1)
    }

    pub fn deposit(&mut self, word: Node, mask: u64, rotation: u32, onto: Node) -> Node {
        match self.value(word) {
            Some(value) => self.immediate(Binary::Or, onto, (value & mask).rotate_left(rotation)),
            None if rotation == 0 && onto == FALSE => self.immediate(Binary::And, word, mask),
            None if mask == 0 => onto,
            None => self.add(Instruction::Deposit { words: [word, onto], mask, rotation }),
        }
    }

    pub fn extract(&mut self, word: Node, field: Field) -> Node {
        self.deposit(word, field.mask << field.shift, (64 - field.shift) % 64, FALSE)
    }

    /// So many words, in which a bit is set if any bit that `links` joins to it is set in `source`.
    /// Links of one length take one instruction together.
    pub fn spread(
        &mut self,
        source: &[Node],
        links: impl IntoIterator<Item = (usize, usize)>,
        words: usize,
    ) -> Vec<Node> {
        let mut masks = BTreeMap::<_, u64>::new();
        for (from, to) in links {
            *masks.entry((to / 64, from / 64, to.wrapping_sub(from) as u32 % 64)).or_default() |=
                1 << (from % 64);
        }
        let mut spread = vec![FALSE; words];
        for ((to, from, rotation), mask) in masks {
            spread[to] = self.deposit(source[from], mask, rotation, spread[to]);
        }
        spread
    }

    /// Applies `step` to some words until no lane changes.
    pub fn fixed_point(
        &mut self,
        words: &[Node],
        step: impl FnOnce(&mut Self, &[Node]) -> Vec<Node>,
    ) -> Vec<Node> {
        let carried: Vec<_> =
            words.iter().map(|&word| self.add(Instruction::Copy(word, self.len()))).collect();
        let first = self.len();
        let next = step(self, &carried);
        self.add(Instruction::Repeat(
            first,
            carried.iter().zip(next).map(|(&old, new)| [old, new]).collect(),
        ));
        carried.iter().map(|&word| self.add(Instruction::Copy(word, self.len()))).collect()
    }

    /// The program that works out these nodes, and nothing else.
    pub fn finish(self, outputs: &[Node]) -> Program {
        let mut nodes: Vec<Instruction> = self.nodes.into_iter().collect();
        // For each node that is needed, the last instruction that needs it.
        let mut last_use = vec![None; nodes.len()];
        for &output in outputs {
            last_use[output as usize] = Some(usize::MAX);
        }
        let mut enclosing = (0, 0);
        for index in (0..nodes.len()).rev() {
            if let Instruction::Repeat(first, pairs) = &nodes[index]
                && pairs.iter().any(|pair| last_use[pair[0] as usize].is_some())
            {
                (last_use[index], enclosing) = (Some(index), (*first, index));
            }
            if last_use[index].is_none() {
                continue;
            }
            for &mut operand in nodes[index].operands() {
                let comes_again = index >= enclosing.0 && (operand as usize) < enclosing.0;
                let needed = if comes_again { enclosing.1.max(index) } else { index };
                last_use[operand as usize] = last_use[operand as usize].max(Some(needed));
            }
        }
        let mut program =
            Program { tables: self.tables.into_iter().collect(), ..Program::default() };
        let (mut registers, mut places) = (vec![0; nodes.len()], vec![0; nodes.len()]);
        let (mut free, mut freed_after) = (Vec::new(), BTreeMap::<usize, Vec<u32>>::new());
        for (index, mut node) in nodes.into_iter().enumerate() {
            places[index] = program.instructions.len();
            let Some(last) = last_use[index] else { continue };
            node.operands().iter_mut().for_each(|operand| *operand = registers[*operand as usize]);
            if let Instruction::Repeat(first, _) = &mut node {
                *first = places[*first];
            }
            registers[index] = free.pop().unwrap_or(program.registers as u32);
            program.registers = program.registers.max(registers[index] as usize + 1);
            program.instructions.push((registers[index], node));
            freed_after.entry(last).or_default().push(registers[index]);
            free.extend(freed_after.remove(&index).unwrap_or_default());
        }
        program.outputs = outputs.iter().map(|&output| registers[output as usize]).collect();
        program
    }
}
