//! What the wording of the rules ties to the board: regions, boxes, and lists beside its lines.

use hashbrown::{HashMap, HashSet};

use crate::board::Direction;
use crate::check::expr::{BoundId, Expr, Node, Operation, Quantifier, Scalar, Uses};
use crate::check::rules::Rules;

/// The indices of what there is one of for rows and one for columns.
pub const ROWS: usize = 0;
pub const COLUMNS: usize = 1;

#[derive(Default)]
pub struct Ties<'a> {
    /// The drawings that `regions` splits: a layer, or with `None` the grid.
    pub split: Vec<Option<usize>>,
    /// The layers whose glyphs are read.
    pub read: HashSet<usize>,
    /// The way in which the rules look from the cells of a layer.
    pub aims: HashMap<usize, Direction>,
    /// The height and the width of the first `boxes`.
    pub boxes: Option<&'a [Expr]>,
    /// For rows and for columns, the constant lists that have an item for each.
    pub lists: [Vec<&'a Expr>; 2],
    /// The mark whose equal numbers are taken in groups.
    pub blocks: Option<usize>,
    /// Whether `value` is taken of regions, whose numbers are then totals.
    pub sums_regions: bool,
    pub reads_values: bool,
    /// The ranges of numbers that are named as glyphs.
    pub numbers: Vec<(i64, i64)>,
    /// What the body of each `let` leaves open.
    bodies: HashMap<*const Expr, Vec<Use<'a>>>,
}

/// What is done with a variable, for as long as that ties nothing.
#[derive(Clone, Copy)]
struct Use<'a> {
    variable: BoundId,
    role: Role<'a>,
}

#[derive(Clone, Copy)]
enum Role<'a> {
    /// It is the number of a row or of a column.
    Line(usize),
    Index(&'a Expr),
    Lookout(Direction),
    Valued,
}

/// No sensible statement has more, and a hostile one must not take quadratic time.
const MOST_USES: usize = 32;

impl<'a> Ties<'a> {
    pub fn of(rules: &'a Rules) -> Self {
        let mut ties = Self::default();
        let prunes = rules.prunes.iter().map(|rule| &rule.condition);
        for condition in rules.goals.iter().map(|goal| &goal.condition).chain(prunes) {
            ties.visit(condition);
        }
        ties
    }

    fn visit(&mut self, expr: &'a Expr) -> Vec<Use<'a>> {
        let mut uses = Vec::new();
        match &expr.node {
            Node::Apply(Operation::Regions, operands) if let Some(layer) = layer(&operands[0]) => {
                self.split.push(Some(layer));
            }
            Node::Let(body) => _ = self.body(body),
            Node::Call { arguments, body } => {
                for inner in self.body(body) {
                    let given = arguments.iter().find(|argument| argument.0 == inner.variable);
                    let variable = given.and_then(|argument| bound(&argument.1));
                    uses.extend(variable.map(|variable| Use { variable, ..inner }));
                }
                uses.extend(arguments.iter().flat_map(|argument| self.visit(&argument.1)));
            }
            _ => {
                uses.extend(expr.parts().into_iter().flat_map(|part| self.visit(part)));
                self.note(expr, &mut uses);
            }
        }
        uses.truncate(MOST_USES);
        self.tie_indices(&mut uses);
        uses
    }

    fn body(&mut self, body: &'a Expr) -> Vec<Use<'a>> {
        if let Some(known) = self.bodies.get(&&raw const *body) {
            return known.clone();
        }
        let uses = self.visit(body);
        self.bodies.insert(body, uses.clone());
        uses
    }

    fn note(&mut self, expr: &'a Expr, uses: &mut Vec<Use<'a>>) {
        match &expr.node {
            Node::Glyph(glyph) => self.numbers.extend(glyph.parse().map(|it: i64| (it, it))),
            Node::NumberRange(low, high) => self.numbers.push((*low, *high)),
            Node::Quantifier { binder, .. } => {
                for own in uses.extract_if(.., |it| it.variable == binder.variable) {
                    match (own.role, applied(&binder.list)) {
                        (Role::Valued, Some((Operation::Regions, _))) => self.sums_regions = true,
                        (Role::Lookout(way), Some((Operation::Cells, [set]))) => {
                            self.aims.extend(layer(set).map(|layer| (layer, way)));
                        }
                        _ => {}
                    }
                }
            }
            Node::Apply(operation, operands) => {
                let role = self.note_operation(*operation, operands);
                uses.extend(role.and_then(|(of, role)| Some(Use { variable: bound(of)?, role })));
            }
            _ => {}
        }
    }

    /// Gives the operand that has a role, if one has.
    fn note_operation(
        &mut self,
        operation: Operation,
        operands: &'a [Expr],
    ) -> Option<(&'a Expr, Role<'a>)> {
        use Operation as Op;
        match (operation, operands) {
            (Op::Regions, [set])
                if matches!(applied(set), Some((Op::Board | Op::Everywhere, _))) =>
            {
                self.split.push(None);
            }
            (Op::Boxes, sides) if sides.iter().all(is_settled) => {
                self.boxes.get_or_insert(sides);
            }
            (Op::Equal, [first, second]) => {
                for (made, list) in [(first, second), (second, first)] {
                    if let Node::Quantifier { quantifier: Quantifier::Join, binder, .. } =
                        &made.unfolded().node
                        && let Some(axis) = lines(&binder.list)
                    {
                        self.tie(axis, list);
                    }
                }
            }
            (Op::Groups, [set])
                if let Some((Op::Holding, [name, _])) = applied(set)
                    && let Node::Mark(mark) = name.node =>
            {
                self.blocks = Some(mark);
            }
            (Op::Holding | Op::Total, [name, _]) => self.read.extend(layer(name)),
            (Op::Value, [set]) => {
                self.reads_values = true;
                return Some((set, Role::Valued));
            }
            (Op::Row, [number]) => return Some((number, Role::Line(ROWS))),
            (Op::Column, [number]) => return Some((number, Role::Line(COLUMNS))),
            (Op::Ray, [from, way]) if let Node::Direction(way) = way.unfolded().node => {
                return Some((from, Role::Lookout(way)));
            }
            (Op::Item, [list, index]) => match applied(index) {
                Some((Op::RowOf, _)) => self.tie(ROWS, list),
                Some((Op::ColumnOf, _)) => self.tie(COLUMNS, list),
                _ => return Some((index, lines(list).map_or(Role::Index(list), Role::Line))),
            },
            _ => {}
        }
        None
    }

    /// A list belongs to rows if its index is, in the same expression, the number of a row only.
    fn tie_indices(&mut self, uses: &mut Vec<Use<'a>>) {
        let all = uses.clone();
        uses.retain(|own| {
            let Role::Index(list) = own.role else { return true };
            let is_line = |axis| {
                let mut roles = all.iter().filter(|it| it.variable == own.variable);
                roles.any(|it| matches!(it.role, Role::Line(line) if line == axis))
            };
            match [ROWS, COLUMNS].map(is_line) {
                [true, false] => self.tie(ROWS, list),
                [false, true] => self.tie(COLUMNS, list),
                _ => return true,
            }
            false
        });
    }

    fn tie(&mut self, axis: usize, list: &'a Expr) {
        let list = list.unfolded();
        let is_same = |known: &&Expr| match (&known.node, &list.node) {
            (Node::Param(known), Node::Param(new)) => known == new,
            _ => known.span == list.span,
        };
        let has_numbers = list.ty.innermost() == Some(Scalar::Number) && list.ty.lists() <= 2;
        if has_numbers && is_settled(list) && !self.lists[axis].iter().any(is_same) {
            self.lists[axis].push(list);
        }
    }
}

/// Whether it can be worked out from the params and the board alone.
fn is_settled(expr: &Expr) -> bool {
    Uses::BOARD.contains(expr.uses)
}

fn applied(expr: &Expr) -> Option<(Operation, &[Expr])> {
    let Node::Apply(operation, operands) = &expr.unfolded().node else { return None };
    Some((*operation, operands))
}

fn bound(expr: &Expr) -> Option<BoundId> {
    if let Node::Bound(variable) = expr.node { Some(variable) } else { None }
}

/// The axis, if it is `rows` or `columns`.
fn lines(expr: &Expr) -> Option<usize> {
    let operation = applied(expr)?.0;
    [Operation::Rows, Operation::Columns].iter().position(|&lines| lines == operation)
}

/// The layer, if it is the name of one.
fn layer(expr: &Expr) -> Option<usize> {
    if let Node::Layer(index) = expr.unfolded().node { Some(index) } else { None }
}
