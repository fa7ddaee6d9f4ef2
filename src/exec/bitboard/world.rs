//! A state in the middle of a move, as a program holds it, and the changes that are made to it.

use super::compiler::Compiler;
use super::layers::Layer;
use super::sets::{NONE, Point, Set};
use super::stencil::Rank;
use crate::board::Offset;
use crate::exec::program::{Binary, FALSE, Input, Node, TRUE};

#[derive(Clone, Default)]
pub struct World {
    /// By layer.
    pub planes: Vec<Vec<Set>>,
    /// The vars of cells, and last the trail if there is one.
    pub sets: Vec<Set>,
    pub numbers: Vec<Node>,
    pub moved: Set,
    /// Whether the move still exists; and if not, whether that is because of an effect's `prune`,
    /// or of a `repeat` that never ends.
    pub is_alive: Node,
    pub is_cancelled: Node,
    pub is_endless: Node,
}

impl Compiler<'_> {
    /// Takes up the state that the program is given.
    pub fn load(&mut self, input: fn(u32) -> Input) {
        let (key, words) = (self.key, self.key.frame.words());
        let mut numbers = key.load(&mut self.sets.builder, input).into_iter();
        let mut world = World { is_alive: TRUE, ..World::default() };
        for layer in &key.layers {
            world.planes.push(if layer.is_single {
                let (code, builder) =
                    (numbers.next().expect("it has a number"), &mut self.sets.builder);
                let index = builder.immediate(Binary::Subtract, code, (!layer.is_full).into());
                let is_there = if layer.is_full { TRUE } else { builder.any([code]) };
                vec![self.sets.of_point(Point { index, is_there })]
            } else {
                (0..layer.planes())
                    .map(|_| self.sets.of_words(numbers.by_ref().take(words).collect(), u32::MAX))
                    .collect()
            });
        }
        world.sets =
            self.sets.split_words(&numbers.by_ref().take(key.sets * words).collect::<Vec<_>>());
        let values = numbers.zip(&key.lows);
        world.numbers = values
            .map(|(stored, &low)| self.sets.builder.immediate(Binary::Add, stored, low as u64))
            .collect();
        self.world = world;
    }

    /// The numbers of the state's key.
    pub fn encode(&mut self, world: &World) -> Vec<Node> {
        let (mut numbers, mut planes) = (Vec::new(), world.planes.iter());
        for alike in self.key.layers.chunk_by(|a, b| a == b) {
            let first = numbers.len();
            for (layer, planes) in alike.iter().zip(&mut planes) {
                if !layer.is_single {
                    numbers.extend(self.sets.all_words(planes));
                    continue;
                }
                let (point, builder) = (self.sets.only_point(planes[0]), &mut self.sets.builder);
                let code = builder.immediate(Binary::Add, point.index, (!layer.is_full).into());
                numbers.push(if layer.is_full { code } else { builder.and(code, point.is_there) });
                for at in (first + 1..numbers.len()).rev() {
                    [numbers[at - 1], numbers[at]] = [Binary::Least, Binary::Greatest]
                        .map(|end| builder.binary(end, numbers[at - 1], numbers[at]));
                }
            }
        }
        numbers.extend(self.sets.all_words(&world.sets));
        let values = world.numbers.iter().zip(&self.key.lows);
        numbers.extend(values.map(|(&value, &low)| {
            self.sets.builder.immediate(Binary::Subtract, value, low as u64)
        }));
        numbers
    }

    /// The words of the key.
    pub fn packed(&mut self) -> Vec<Node> {
        let numbers = self.encode(&self.world.clone());
        self.key.store(&mut self.sets.builder, &numbers)
    }

    /// Each bit of the first key with its place in the present one, if bits have only been moved.
    pub fn traced_key(&mut self) -> Option<Vec<[usize; 2]>> {
        let key = self.packed();
        self.sets.builder.trace(&key)
    }

    /// Whether the pieces or the vars are not as they were.
    pub fn differs_from(&mut self, earlier: &World) -> Node {
        let mut now = self.world.clone();
        let vars = now.sets.len() - usize::from(self.key.has_trail);
        now.sets[vars..].copy_from_slice(&earlier.sets[vars..]);
        let [earlier, now] = [earlier, &now].map(|world| self.encode(world));
        self.sets.builder.differ(&earlier, &now)
    }

    /// All that a loop may have to carry.
    pub fn flatten(&mut self) -> Vec<Node> {
        let World { planes, sets, mut numbers, moved, is_alive, is_cancelled, is_endless } =
            self.world.clone();
        numbers.extend([is_alive, is_cancelled, is_endless]);
        for (layer, planes) in self.key.layers.iter().zip(planes) {
            if self.is_pointed(layer) {
                let point = self.sets.only_point(planes[0]);
                numbers.extend([point.index, if layer.is_full { TRUE } else { point.is_there }]);
            } else {
                numbers.extend(self.sets.all_words(&planes));
            }
        }
        numbers.extend(self.sets.all_words(&[&sets[..], &[moved]].concat()));
        numbers
    }

    pub fn unflatten(&mut self, nodes: &[Node]) {
        let (mut nodes, words) = (nodes.iter().copied(), self.key.frame.words());
        let mut take = |count| nodes.by_ref().take(count).collect::<Vec<_>>();
        self.world.numbers = take(self.world.numbers.len());
        let flags = take(3);
        (self.world.is_alive, self.world.is_cancelled, self.world.is_endless) =
            (flags[0], flags[1], flags[2]);
        for (index, layer) in self.key.layers.iter().enumerate() {
            self.world.planes[index] = if self.is_pointed(layer) {
                let point = take(2);
                vec![self.sets.of_point(Point { index: point[0], is_there: point[1] })]
            } else {
                let most = if layer.is_single { 1 } else { u32::MAX };
                (0..layer.planes()).map(|_| self.sets.of_words(take(words), most)).collect()
            };
        }
        self.world.sets = self.sets.split_words(&take(usize::MAX));
        self.world.moved = self.world.sets.pop().unwrap_or(NONE);
    }

    fn is_pointed(&self, layer: &Layer) -> bool {
        layer.is_single && self.key.frame.words() > 1
    }

    /// Changes each plane of the layers that have any of some forms.
    fn change(
        &mut self,
        forms: &[Rank],
        mut change: impl FnMut(&mut Self, (&Layer, usize), Set) -> Set,
    ) {
        for (index, layer) in self.key.layers.iter().enumerate() {
            if forms.iter().any(|&form| layer.code(form).is_some()) {
                for plane in 0..layer.planes() {
                    self.world.planes[index][plane] =
                        change(self, (layer, plane), self.world.planes[index][plane]);
                }
            }
        }
    }

    /// To be called after some changes, so that a single layer is known to be one.
    pub fn settle_singles(&mut self) {
        for (index, layer) in self.key.layers.iter().enumerate().filter(|layer| layer.1.is_single) {
            let plane = self.world.planes[index][0];
            self.world.planes[index][0] = if self.is_pointed(layer) {
                let point = self.sets.only_point(plane);
                self.sets.of_point(Point {
                    is_there: if layer.is_full { TRUE } else { point.is_there },
                    ..point
                })
            } else {
                self.sets.bounded(plane, 1)
            };
        }
    }

    /// The cells at which some planes spell a code.
    fn spelling(&mut self, planes: &[Set], code: usize, within: Set) -> Set {
        if let [plane] = planes {
            return if code & 1 == 1 { *plane } else { self.sets.without(within, *plane) };
        }
        // The halves are shared by many codes.
        let (low, high) = planes.split_at(planes.len() / 2);
        let (low, high) =
            (self.spelling(low, code, within), self.spelling(high, code >> low.len(), within));
        self.sets.and(low, high)
    }

    /// Those of the pieces that have any of some forms.
    pub fn anchors(&mut self, forms: &[Rank]) -> Set {
        let mut all = NONE;
        for (layer, planes) in self.key.layers.iter().zip(self.world.planes.clone()) {
            let (wanted, others): (Vec<Rank>, Vec<Rank>) =
                layer.forms.iter().partition(|form| forms.contains(form));
            if wanted.is_empty() {
                continue;
            }
            let any = if layer.first_code() == 0 {
                self.floor()
            } else {
                self.sets.union(planes.clone())
            };
            let (is_most, within) = (
                others.len() < wanted.len(),
                if layer.first_code() == 0 { any } else { super::sets::ALL },
            );
            let codes = if is_most { others } else { wanted }
                .into_iter()
                .filter_map(|form| layer.code(form));
            let each: Vec<Set> = codes.map(|code| self.spelling(&planes, code, within)).collect();
            let some = self.sets.union(each);
            let own = if is_most { self.sets.without(any, some) } else { some };
            all = self.sets.or(all, own);
        }
        all
    }

    /// Splits some forms into those of each layer. Alike single layers count as one.
    pub fn by_layer(&self, forms: &[Rank]) -> Vec<Vec<Rank>> {
        let layers = self.key.layers.chunk_by(|a, b| a == b).map(|alike| &alike[0].forms);
        let own = layers
            .map(|own| own.iter().copied().filter(|form| forms.contains(form)).collect::<Vec<_>>());
        own.filter(|own| !own.is_empty()).collect()
    }

    /// The cells under the pieces that have any of some forms.
    pub fn covered(&mut self, forms: &[Rank]) -> Set {
        self.by_layer(forms).iter().fold(NONE, |all, forms| {
            let anchors = self.anchors(forms);
            let cells = self.cover(anchors, self.forms.0[forms[0]].shape.offsets());
            self.sets.or(all, cells)
        })
    }

    pub fn occupied(&mut self) -> Set {
        self.covered(&(0..self.forms.0.len()).collect::<Vec<_>>())
    }

    pub fn free(&mut self) -> Set {
        let (floor, occupied) = (self.floor(), self.occupied());
        self.sets.without(floor, occupied)
    }

    /// The pieces at some anchors have some of these forms.
    pub fn remove(&mut self, forms: &[Rank], anchors: Set) {
        self.change(forms, |this, _, plane| this.sets.without(plane, anchors));
    }

    pub fn add(&mut self, form: Rank, anchors: Set) {
        self.change(&[form], |this, (layer, bit), plane| {
            let is_set = layer.code(form).is_some_and(|code| code >> bit & 1 == 1);
            if is_set { this.sets.or(plane, anchors) } else { plane }
        });
    }

    /// Moves all together the pieces at some anchors, which have some of these forms, each lot to
    /// where `carry` takes the cells of its anchors.
    pub fn relocate(
        &mut self,
        forms: &[Rank],
        lots: &[Set],
        carry: impl Fn(&mut Self, usize, Set) -> Set,
    ) {
        let all = self.sets.union(lots.iter().copied());
        let is_only_layer =
            self.key.layers.iter().filter(|layer| layer.code(forms[0]).is_some()).count() == 1;
        self.change(forms, |this, (layer, _), plane| {
            let stays = this.sets.without(plane, all);
            let lots = lots.iter().enumerate().map(|(index, &lot)| {
                let own = if layer.forms.len() == 1 && is_only_layer {
                    lot
                } else {
                    this.sets.and(plane, lot)
                };
                carry(this, index, own)
            });
            let lots: Vec<Set> = lots.collect();
            this.sets.union([stays].into_iter().chain(lots))
        });
    }

    /// Moves the piece at one anchor, if there is one, to another.
    pub fn put(&mut self, forms: &[Rank], from: Set, to: Set) {
        self.relocate(forms, &[from], |this, _, own| {
            let goes = if own == from { TRUE } else { this.sets.any(own) };
            this.sets.gated(goes, to)
        });
    }

    /// Ends the move where a condition holds.
    pub fn kill(&mut self, condition: Node) -> Node {
        let (builder, is_alive) = (&mut self.sets.builder, self.world.is_alive);
        self.world.is_alive = builder.without(is_alive, condition);
        if condition == FALSE { FALSE } else { builder.and(is_alive, condition) }
    }

    /// The cells that lie at some offsets from any of a set's, none of which is outside the frame.
    pub fn cover(&mut self, origins: Set, offsets: &[Offset]) -> Set {
        let each: Vec<Set> = offsets.iter().map(|&by| self.displace_within(origins, by)).collect();
        self.sets.union(each)
    }
}
