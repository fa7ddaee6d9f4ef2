//! Puts the values that some outputs need in order, with a hole wherever a scalar is used.
//!
//! The order depends only on the shape of the graph, so rules that differ only in their constants,
//! such as one for each direction, have the same listing.

use hashbrown::HashMap;

use super::builder::Definition;
use super::kernels::code_of;
use super::loops::LoopId;
use super::{Binary, Builder, Input, Node, Operation, Scalar};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operand {
    Unused,
    /// The result of an earlier line.
    Line(u32),
    Hole(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Line {
    pub operation: Operation,
    pub operands: [Operand; 4],
    /// An earlier line, whose value this one replaces for the next round of a loop.
    pub replaces: Option<u32>,
}

#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Listing {
    pub(super) lines: Vec<Line>,
    pub(super) outputs: Vec<u32>,
}

struct Lister<'a> {
    builder: &'a Builder,
    /// How often each needed node is used.
    uses: HashMap<Node, u32>,
    /// The nodes to work out in each loop, and outside them all, in order.
    blocks: HashMap<Option<LoopId>, Vec<Node>>,
    lines: HashMap<Node, u32>,
    listing: Listing,
    holes: Vec<Scalar>,
}

impl Listing {
    /// With what each hole holds. It also makes the emissions that the builder has gathered.
    pub fn of(builder: &mut Builder, outputs: &[Node]) -> (Self, Vec<Scalar>) {
        let emissions = std::mem::take(&mut builder.emissions);
        let builder = &*builder;
        let (uses, blocks, lines, listing, holes) = Default::default();
        let mut lister = Lister { builder, uses, blocks, lines, listing, holes };
        let roots = || emissions.iter().chain(outputs).copied();
        lister.count_uses(roots().collect());
        let mut placed = hashbrown::HashSet::new();
        roots().for_each(|node| lister.place(node, &mut placed));
        // If the order of the lanes may change, the inputs come first.
        let own_number = outputs.first().filter(|&&node| {
            matches!(
                builder.definition(node),
                Definition::Computed(Operation::Input(Input::Lane), _)
            )
        });
        let is_input = |node: &Node| {
            matches!(builder.definition(*node), Definition::Computed(Operation::Input(_), _))
        };
        if let Some(nodes) = lister.blocks.get_mut(&None).filter(|_| own_number.is_some()) {
            nodes.sort_by_key(|node| !is_input(node));
        }
        lister.list(None);
        for &output in outputs {
            let line = match lister.lines.get(&output) {
                Some(&line) => line,
                None => lister.push(Operation::Copy, &[output], None),
            };
            lister.listing.outputs.push(line);
        }
        (lister.listing, lister.holes)
    }
}

impl Lister<'_> {
    fn count_uses(&mut self, mut open: Vec<Node>) {
        while let Some(node) = open.pop() {
            if self.builder.scalar(node).is_some() {
                continue;
            }
            let uses = self.uses.entry(node).or_default();
            *uses += 1;
            let loops = |id: LoopId| &self.builder.loops[id as usize];
            match self.builder.definition(node) {
                _ if *uses > 1 => {}
                Definition::Computed(operation, operands) => {
                    open.extend(&operands[..operation.arity()]);
                }
                Definition::Carried(id, index) => {
                    open.extend(
                        [&loops(id).firsts, &loops(id).nexts].map(|all| all[index as usize]),
                    );
                }
                Definition::Result(id, index) => {
                    open.extend([loops(id).ended, loops(id).carried[index as usize]]);
                }
                Definition::Ended(id) => {
                    open.extend(loops(id).emissions.iter().chain([&loops(id).again]));
                }
                Definition::Constant(_) | Definition::Given(_) => {}
            }
        }
    }

    /// The first, the carried and the next value of all that a loop needs to carry.
    fn carried(&self, id: LoopId) -> Vec<[Node; 3]> {
        let own = &self.builder.loops[id as usize];
        let all = (0..own.carried.len()).map(|at| [own.firsts[at], own.carried[at], own.nexts[at]]);
        all.filter(|nodes| self.uses.contains_key(&nodes[1])).collect()
    }

    /// What a node does, once an operand that nothing else needs has been taken into it.
    fn fused(&self, node: Node) -> Option<(Operation, [Node; 4])> {
        let Definition::Computed(operation, operands @ [a, b, ..]) = self.builder.definition(node)
        else {
            return None;
        };
        let Operation::Binary(outer) = operation else { return Some((operation, operands)) };
        let owner = |node: Node| self.builder.nodes[node as usize].owner;
        let swapped = if outer == Binary::Without { Binary::Unless } else { outer };
        let fusions =
            [(a, outer, b), (b, swapped, a)].into_iter().filter_map(|(inside, outer, other)| {
                let Definition::Computed(Operation::Binary(inner), [x, y, ..]) =
                    self.builder.definition(inside)
                else {
                    return None;
                };
                let is_own = self.uses.get(&inside) == Some(&1) && owner(inside) == owner(node);
                (is_own && code_of(Operation::Fused(inner, outer)).is_some())
                    .then_some((Operation::Fused(inner, outer), [x, y, other, 0]))
            });
        // An operand that takes in a rotation is better left to do so.
        let takes_rotation = |&(_, [x, ..]): &(Operation, [Node; 4])| {
            self.uses.get(&x) == Some(&1)
                && matches!(
                    self.builder.definition(x),
                    Definition::Computed(Operation::Binary(Binary::RotateLeft), _)
                )
        };
        Some(fusions.min_by_key(takes_rotation).unwrap_or((operation, operands)))
    }

    fn place(&mut self, node: Node, placed: &mut hashbrown::HashSet<Node>) {
        if self.builder.scalar(node).is_some() || !placed.insert(node) {
            return;
        }
        let needs = match (self.builder.definition(node), self.fused(node)) {
            (_, Some((operation, operands))) => operands[..operation.arity()].to_vec(),
            (Definition::Result(id, _), _) => {
                return self.place(self.builder.loops[id as usize].ended, placed);
            }
            (Definition::Ended(id), _) => {
                let (own, carried) = (&self.builder.loops[id as usize], self.carried(id));
                let ends = carried.iter().flat_map(|&[first, _, next]| [first, next]);
                own.emissions.iter().copied().chain([own.again]).chain(ends).collect()
            }
            _ => return,
        };
        stacker::maybe_grow(1 << 16, 1 << 22, || {
            for need in needs {
                self.place(need, placed);
            }
        });
        self.blocks.entry(self.builder.nodes[node as usize].owner).or_default().push(node);
    }

    fn list(&mut self, owner: Option<LoopId>) {
        for node in self.blocks.remove(&owner).unwrap_or_default() {
            if let Some((operation, operands)) = self.fused(node) {
                let line = self.push(operation, &operands[..operation.arity()], None);
                self.lines.insert(node, line);
            } else if let Definition::Ended(id) = self.builder.definition(node) {
                self.list_loop(id);
            }
        }
    }

    fn list_loop(&mut self, id: LoopId) {
        let (own, carried) = (&self.builder.loops[id as usize], self.carried(id));
        for &[first, node, _] in &carried {
            let line = self.push(Operation::Copy, &[first], None);
            self.lines.insert(node, line);
        }
        self.push(Operation::Begin, &[], None);
        self.list(Some(id));
        // All are replaced together, so one that another is replaced by is first set aside.
        let mut aside = |node: Node| match self.operand(node) {
            operand if own.carried.contains(&node) => {
                Operand::Line(self.add(Operation::Copy, &[operand], None))
            }
            operand => operand,
        };
        let again = aside(own.again);
        let nexts: Vec<_> = carried.iter().map(|&[_, _, next]| aside(next)).collect();
        for (&[_, node, _], next) in carried.iter().zip(nexts) {
            let line = self.lines[&node];
            self.add(Operation::Copy, &[next], Some(line));
            let Definition::Carried(_, index) = self.builder.definition(node) else { continue };
            let result = self.builder.nodes.get_index_of(&Definition::Result(id, index));
            self.lines.extend(result.map(|result| (result as Node, line)));
        }
        self.add(Operation::Repeat, &[again], None);
    }

    fn operand(&mut self, node: Node) -> Operand {
        let Some(scalar) = self.builder.scalar(node) else {
            return Operand::Line(self.lines[&node]);
        };
        self.holes.push(scalar);
        Operand::Hole(self.holes.len() as u32 - 1)
    }

    fn push(&mut self, operation: Operation, nodes: &[Node], replaces: Option<u32>) -> u32 {
        let operands: smallvec::SmallVec<[_; 4]> =
            nodes.iter().map(|&node| self.operand(node)).collect();
        self.add(operation, &operands, replaces)
    }

    fn add(&mut self, operation: Operation, some: &[Operand], replaces: Option<u32>) -> u32 {
        let operands =
            std::array::from_fn(|index| some.get(index).copied().unwrap_or(Operand::Unused));
        self.listing.lines.push(Line { operation, operands, replaces });
        self.listing.lines.len() as u32 - 1
    }
}
