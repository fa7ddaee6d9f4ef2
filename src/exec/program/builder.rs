//! Builds the graph of a program's values: folds constants, and makes each value once.

use hashbrown::HashMap;
use indexmap::IndexMap;

use super::constants::Recipe;
use super::loops::{LoopId, LoopNodes};
use super::{Binary, Constants, Input, Listing, Operation, Program, Run, Scalar, runs_of};
use crate::exec::layout::Field;

/// A value, by its index.
pub type Node = u32;

pub const FALSE: Node = 0;
pub const TRUE: Node = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Definition {
    Constant(u64),
    /// By its place among the scalars.
    Given(Scalar),
    Computed(Operation, [Node; 4]),
    /// One of the values that a loop carries: within it, and after it.
    Carried(LoopId, u32),
    Result(LoopId, u32),
    /// That a loop has run.
    Ended(LoopId),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Facts {
    /// If it is the same in every lane.
    pub scalar: Option<Scalar>,
    /// A bit for each depth of loop whose carried values it depends on.
    pub depths: u64,
    /// The innermost of those loops, outside which it cannot be worked out.
    pub owner: Option<LoopId>,
    pub is_truth: bool,
}

pub struct Builder {
    pub(super) nodes: IndexMap<Definition, Facts, foldhash::fast::FixedState>,
    pub(super) loops: Vec<LoopNodes>,
    /// The loops that are being built, outermost first.
    pub(super) open: Vec<LoopId>,
    /// The `Emit`s and the loops that have some, which nothing reads, but which must run.
    pub(super) emissions: Vec<Node>,
    recipes: Vec<Recipe>,
    tables: Vec<u64>,
    table_places: HashMap<Vec<u64>, usize>,
}

impl Default for Builder {
    fn default() -> Self {
        let (nodes, loops, open, emissions, recipes, tables, table_places) = Default::default();
        let mut builder = Self { nodes, loops, open, emissions, recipes, tables, table_places };
        assert_eq!([0, !0].map(|value| builder.constant(value)), [FALSE, TRUE]);
        builder
    }
}

impl Builder {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn definition(&self, node: Node) -> Definition {
        *self.nodes.get_index(node as usize).expect("it has been made").0
    }

    pub(super) fn define(
        &mut self,
        definition: Definition,
        depths: u64,
        recipe: Option<Recipe>,
    ) -> Node {
        if let Some(known) = self.nodes.get_index_of(&definition) {
            return known as Node;
        }
        let scalar = recipe.map(|_| self.recipes.len() as Scalar);
        self.recipes.extend(recipe);
        let owner = depths.checked_ilog2().map(|depth| self.open[depth as usize]);
        let facts = Facts { scalar, depths, owner, is_truth: self.gives_truth(definition) };
        self.nodes.insert_full(definition, facts).0 as Node
    }

    fn gives_truth(&self, definition: Definition) -> bool {
        use Binary::{And, Equal, Less, Or, Unequal, Without, Xor};
        match definition {
            Definition::Constant(value) => value == 0 || value == !0,
            Definition::Computed(Operation::Binary(Equal | Unequal | Less), _) => true,
            Definition::Computed(
                Operation::Binary(And | Or | Xor | Without) | Operation::Select,
                operands,
            ) => operands.iter().all(|&operand| self.nodes[operand as usize].is_truth),
            _ => false,
        }
    }

    pub(super) fn compute(&mut self, operation: Operation, operands: &[Node]) -> Node {
        let all = std::array::from_fn(|index| operands.get(index).copied().unwrap_or(FALSE));
        let recipe = match (operation, self.scalar(all[0]), self.scalar(all[1])) {
            (Operation::Binary(operation), Some(a), Some(b)) => {
                Some(Recipe::Binary(operation, [a, b]))
            }
            _ => None,
        };
        self.define(Definition::Computed(operation, all), self.depths(operands), recipe)
    }

    pub(super) fn depths(&self, nodes: &[Node]) -> u64 {
        nodes.iter().fold(0, |depths, &node| depths | self.nodes[node as usize].depths)
    }

    pub fn constant(&mut self, value: u64) -> Node {
        self.define(Definition::Constant(value), 0, Some(Recipe::Known(value)))
    }

    /// A new value that is the same in every lane, which the caller gives for each board.
    pub fn given(&mut self) -> Node {
        self.define(Definition::Given(self.recipes.len() as Scalar), 0, Some(Recipe::Given))
    }

    pub fn input(&mut self, input: Input) -> Node {
        self.compute(Operation::Input(input), &[])
    }

    pub fn scalar(&self, node: Node) -> Option<Scalar> {
        self.nodes[node as usize].scalar
    }

    pub fn value(&self, node: Node) -> Option<u64> {
        if let Definition::Constant(value) = self.definition(node) { Some(value) } else { None }
    }

    /// The operands of a node that is this operation with a scalar.
    fn with_scalar(&self, operation: Binary, node: Node) -> Option<(Node, Node)> {
        match self.definition(node) {
            Definition::Computed(Operation::Binary(own), [a, b, ..]) if own == operation => {
                (self.scalar(a).is_none() && self.scalar(b).is_some()).then_some((a, b))
            }
            _ => None,
        }
    }

    /// Scalars go second, and are gathered where that saves an instruction.
    pub fn binary(&mut self, operation: Binary, a: Node, b: Node) -> Node {
        use Binary::{Add, And, CountShared, Divide, Equal, Greatest, Least, Less, Multiply, Or};
        use Binary::{RotateLeft, ShiftLeft, ShiftRight, Subtract, Unequal, Without, Xor};
        let (is_scalar, has_scalar) = (self.scalar(a).is_some(), self.scalar(b).is_some());
        let commutes = matches!(operation, And | Or | Xor | Add | Multiply | Equal | Unequal);
        let is_truth = self.nodes[a as usize].is_truth;
        match (operation, self.value(a), self.value(b)) {
            (_, Some(a), Some(b)) => return self.constant(operation.apply(a, b)),
            (_, known, None) if commutes && (known.is_some() || is_scalar && !has_scalar) => {
                return self.binary(operation, b, a);
            }
            (
                Or | Xor | Without | Add | Subtract | ShiftRight | RotateLeft | ShiftLeft,
                _,
                Some(0),
            )
            | (And, _, Some(u64::MAX))
            | (Multiply | Divide, _, Some(1)) => return a,
            (Unequal, _, Some(0)) if is_truth => return a,
            (And | Multiply | CountShared, _, Some(0))
            | (Without, _, Some(u64::MAX))
            | (Without | RotateLeft | ShiftLeft | ShiftRight, Some(0), _) => return FALSE,
            (Or, _, Some(u64::MAX)) => return TRUE,
            (And | Or | Least | Greatest, ..) if a == b => return a,
            (Xor | Without | Subtract | Unequal | Less, ..) if a == b => return FALSE,
            (Equal, ..) if a == b => return TRUE,
            (Subtract, _, Some(b)) => return self.immediate(Add, a, b.wrapping_neg()),
            (Divide, _, Some(b)) if b.is_power_of_two() && b < 1 << 62 => {
                let raised = self.immediate(Xor, a, 1 << 63);
                let quotient = self.immediate(ShiftRight, raised, b.ilog2().into());
                return self.immediate(Subtract, quotient, (1 << 63) / b);
            }
            (Without, Some(u64::MAX), _) => return self.not(b),
            (Without, ..) if has_scalar => {
                let others = self.not(b);
                return self.binary(And, a, others);
            }
            (And | Or | Xor | Add, ..)
                if has_scalar && let Some((inner, first)) = self.with_scalar(operation, a) =>
            {
                let both = self.binary(operation, first, b);
                return self.binary(operation, inner, both);
            }
            (RotateLeft, ..)
                if has_scalar && let Some((inner, mask)) = self.with_scalar(And, a) =>
            {
                let [inner, mask] = [inner, mask].map(|node| self.binary(RotateLeft, node, b));
                return self.binary(And, inner, mask);
            }
            (And, ..) if !has_scalar && let Some((opposite, TRUE)) = self.with_scalar(Xor, b) => {
                return self.binary(Without, a, opposite);
            }
            (Xor, _, Some(u64::MAX))
                if let Definition::Computed(
                    Operation::Binary(test @ (Equal | Unequal)),
                    [x, y, ..],
                ) = self.definition(a) =>
            {
                return self.binary(if test == Equal { Unequal } else { Equal }, x, y);
            }
            _ => {}
        }
        self.compute(Operation::Binary(operation), &[a, b])
    }

    pub fn immediate(&mut self, operation: Binary, a: Node, b: u64) -> Node {
        let b = self.constant(b);
        self.binary(operation, a, b)
    }

    pub fn fold(&mut self, operation: Binary, nodes: impl IntoIterator<Item = Node>) -> Node {
        let neutral = if operation == Binary::And { TRUE } else { FALSE };
        nodes.into_iter().fold(neutral, |all, node| self.binary(operation, all, node))
    }

    pub fn and(&mut self, a: Node, b: Node) -> Node {
        self.binary(Binary::And, a, b)
    }

    pub fn or(&mut self, a: Node, b: Node) -> Node {
        self.binary(Binary::Or, a, b)
    }

    pub fn without(&mut self, a: Node, b: Node) -> Node {
        self.binary(Binary::Without, a, b)
    }

    pub fn not(&mut self, truth: Node) -> Node {
        self.binary(Binary::Xor, truth, TRUE)
    }

    pub fn is_zero(&mut self, word: Node) -> Node {
        self.binary(Binary::Equal, word, FALSE)
    }

    /// Whether any of some words is not 0.
    pub fn any(&mut self, words: impl IntoIterator<Item = Node>) -> Node {
        let all = self.fold(Binary::Or, words);
        self.binary(Binary::Unequal, all, FALSE)
    }

    /// Whether two lists of words differ.
    pub fn differ(&mut self, some: &[Node], others: &[Node]) -> Node {
        let differences = self.zip(Binary::Xor, some, others);
        self.any(differences)
    }

    pub fn zip(&mut self, operation: Binary, a: &[Node], b: &[Node]) -> Vec<Node> {
        a.iter().zip(b).map(|(&a, &b)| self.binary(operation, a, b)).collect()
    }

    /// Whether a signed number is from `low` to `high`.
    pub fn within(&mut self, number: Node, low: i64, high: i64) -> Node {
        if low == high {
            return self.immediate(Binary::Equal, number, low as u64);
        }
        let mut below = |bound: i64| self.immediate(Binary::Less, number, bound as u64);
        let (under, not_over) =
            ((low > i64::MIN).then(|| below(low)), high.checked_add(1).map(below));
        self.without(not_over.unwrap_or(TRUE), under.unwrap_or(FALSE))
    }

    pub fn select(&mut self, test: Node, yes: Node, no: Node) -> Node {
        match (test, yes, no) {
            (TRUE, ..) => yes,
            _ if test == FALSE || yes == no => no,
            (_, _, FALSE) => self.and(yes, test),
            (_, FALSE, _) => self.without(no, test),
            (_, TRUE, _) => self.or(no, test),
            _ if [test, yes, no].iter().all(|&node| self.scalar(node).is_some()) => {
                let (yes, no) = (self.and(yes, test), self.without(no, test));
                self.or(yes, no)
            }
            _ => self.compute(Operation::Select, &[test, yes, no]),
        }
    }

    pub fn count_ones(&mut self, word: Node) -> Node {
        let (word, mask) = self.with_scalar(Binary::And, word).unwrap_or((word, TRUE));
        self.binary(Binary::CountShared, word, mask)
    }

    /// Some words with only the first of their bits left.
    pub fn lowest_bit(&mut self, words: &[Node]) -> Vec<Node> {
        let mut earlier = FALSE;
        let lowest = words.iter().map(|&word| {
            let below = self.immediate(Binary::Subtract, word, 1);
            let (lowest, is_first) = (self.without(word, below), self.is_zero(earlier));
            earlier = self.or(earlier, word);
            self.and(lowest, is_first)
        });
        lowest.collect()
    }

    /// An entry of a table. An index past the end stands for the last.
    pub fn lookup(&mut self, table: Vec<u64>, index: Node) -> Node {
        if table.iter().all(|&entry| entry == table[0]) {
            return self.constant(table[0]);
        } else if let Some(index) = self.value(index) {
            return self.constant(table[(index as usize).min(table.len() - 1)]);
        }
        let length = table.len();
        let first = *self.table_places.entry(table).or_insert_with_key(|table| {
            self.tables.extend(table);
            self.tables.len() - length
        });
        self.entry(first..first + length, index)
    }

    /// Makes room for a table that the caller fills for each board.
    pub fn blank_table(&mut self, length: usize) -> std::ops::Range<usize> {
        self.tables.resize(self.tables.len() + length, 0);
        self.tables.len() - length..self.tables.len()
    }

    pub fn entry(&mut self, table: std::ops::Range<usize>, index: Node) -> Node {
        let [first, last] = [table.start, table.len() - 1].map(|value| self.constant(value as u64));
        self.compute(Operation::Lookup, &[index, first, last])
    }

    /// Whether a word has the bit with this number, modulo 64.
    pub fn bit(&mut self, word: Node, number: Node) -> Node {
        let moved = self.binary(Binary::ShiftRight, word, number);
        let bit = self.immediate(Binary::And, moved, 1);
        self.any([bit])
    }

    /// Moves some bits of a word, rotated left, onto another.
    pub fn deposit(&mut self, word: Node, mask: u64, rotation: u32, onto: Node) -> Node {
        let rotated = self.immediate(Binary::RotateLeft, word, rotation.into());
        let bits = self.immediate(Binary::And, rotated, mask.rotate_left(rotation));
        self.or(bits, onto)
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
        let mut spread = vec![FALSE; words];
        for Run { from, to, mask, rotation } in runs_of(links) {
            spread[to] = self.deposit(source[from], mask, rotation, spread[to]);
        }
        spread
    }

    /// Has the program report each bit of `bits` in each lane where `gate` has it too.
    pub fn emit(&mut self, (target, first_bit): (u32, u32), [bits, gate, tag]: [Node; 3]) {
        if bits != FALSE && gate != FALSE {
            let lane = self.input(Input::Lane);
            let emit = self.compute(
                Operation::Emit { list: target, label: 0, first_bit },
                &[bits, gate, tag, lane],
            );
            self.emissions.push(emit);
        }
    }

    /// Lets the program drop the lanes in which a condition does not hold, from here on.
    pub fn narrow(&mut self, condition: Node) {
        if self.scalar(condition).is_none() {
            let narrow = self.compute(Operation::Narrow, &[condition]);
            self.emissions.push(narrow);
        }
    }

    /// How many `Emit`s, and loops with some, are waiting for a listing.
    pub fn emissions(&self) -> usize {
        self.emissions.len()
    }

    /// The values of these scalars, once those that are given have been.
    pub fn constants(self, needed: impl Iterator<Item = Scalar>) -> Constants {
        Constants::new(&self.recipes, needed, self.tables)
    }

    /// The program that works out these nodes, and nothing else.
    pub fn finish(mut self, outputs: &[Node]) -> (Program, Constants) {
        let (listing, scalars) = Listing::of(&mut self, outputs);
        (listing.link(&[scalars]).0, self.constants(std::iter::empty()))
    }
}
