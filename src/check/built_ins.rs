//! Every built-in name, described once for the checker, the editor and the reference.

use super::expr::{Operation, Type, Uses};
use super::types::{ANY_LIST, CELL_LISTS, CELLS, NUMBER, TEXT, TEXTS, TRUTH};

/// A name that every file knows, unless it declares that name itself.
#[derive(Debug)]
pub struct BuiltIn {
    pub name: &'static str,
    /// Empty for a name that is written without brackets.
    pub parameters: &'static [Parameter],
    pub result: Type,
    pub meaning: &'static str,
    pub(super) rule: Rule,
    pub(super) uses: Uses,
}

/// A parameter's name, and the types that it takes.
pub type Parameter = (&'static str, &'static [Type]);

/// How a use of a built-in is checked, beyond the types of its operands.
#[derive(Clone, Copy, Debug)]
pub(super) enum Rule {
    Plain(Operation),
    /// Its operands must be constant.
    Constant(Operation),
    /// It gives a list if it is given one.
    Mapped(Operation),
    /// Its operand is a kind.
    Pieces,
}

impl BuiltIn {
    pub fn named(name: &str) -> Option<&'static Self> {
        BUILT_INS.iter().find(|built_in| built_in.name == name)
    }

    /// `shift(S, r, c)`.
    pub fn signature(&self) -> String {
        signature(self.name, self.parameters.iter().map(|(name, _)| *name))
    }
}

/// A name with its parameters, if it has any.
pub fn signature<'a>(name: &str, parameters: impl Iterator<Item = &'a str>) -> String {
    let parameters = parameters.collect::<Vec<_>>().join(", ");
    if parameters.is_empty() { name.to_owned() } else { format!("{name}({parameters})") }
}

const fn entry(
    name: &'static str,
    parameters: &'static [Parameter],
    result: Type,
    rule: Rule,
    uses: Uses,
    meaning: &'static str,
) -> BuiltIn {
    BuiltIn { name, parameters, result, meaning, rule, uses }
}

const SET: Parameter = ("S", &[CELLS]);
const ROW: Parameter = ("r", &[NUMBER]);
const COLUMN: Parameter = ("c", &[NUMBER]);
const TWO_NUMBERS: &[Parameter] = &[("a", &[NUMBER]), ("b", &[NUMBER])];
const TEXT_OR_TEXTS: &[Type] = &[TEXT, TEXTS];

const PURE: Uses = Uses::empty();
const BOARD: Uses = Uses::BOARD;
const WALLS: Uses = Uses::BOARD.union(Uses::WALLS);
const LANDING: Uses = Uses::MOVE.union(Uses::LANDING);

#[rustfmt::skip]
pub static BUILT_INS: &[BuiltIn] = {
    use Operation as Op;
    use Rule::{Constant, Mapped, Pieces, Plain};
    &[
        entry("everywhere", &[], CELLS, Plain(Op::Everywhere), BOARD,
            "Every cell of the grid, walls included."),
        entry("walls", &[], CELLS, Plain(Op::Walls), WALLS,
            "The cells that `wall` statements name."),
        entry("none", &[], CELLS, Plain(Op::None), PURE,
            "No cell: the empty set."),
        entry("board", &[], CELLS, Plain(Op::Board), WALLS,
            "Every cell that is not a wall."),
        entry("free", &[], CELLS, Plain(Op::Free), WALLS.union(Uses::PIECES),
            "Every cell that is neither a wall nor under a piece."),
        entry("edge", &[], CELLS, Plain(Op::Edge), BOARD,
            "The outermost cells of the grid."),
        entry("row", &[ROW], CELLS, Plain(Op::Row), BOARD,
            "The cells of row `r`. The top row is 0."),
        entry("column", &[COLUMN], CELLS, Plain(Op::Column), BOARD,
            "The cells of column `c`. The leftmost column is 0."),
        entry("drawn", &[("x", &[TEXT, NUMBER])], CELLS, Plain(Op::Drawn), BOARD,
            "The cells that show the text or number `x`."),
        entry("first", &[SET], CELLS, Plain(Op::First), PURE,
            "The first cell of `S` in reading order, or `none`."),
        entry("near", &[SET], CELLS, Plain(Op::Near), BOARD,
            "The cells that have a cell of `S` among their 4 neighbours."),
        entry("around", &[SET], CELLS, Plain(Op::Around), BOARD,
            "The cells that have a cell of `S` among their 8 neighbours."),
        entry("shift", &[SET, ROW, COLUMN], CELLS, Plain(Op::Shift), BOARD,
            "`S` moved `r` rows down and `c` columns right, less what leaves the grid."),
        entry("reach", &[SET, ("T", &[CELLS])], CELLS, Plain(Op::Reach), BOARD,
            "`S`, and all that orthogonal steps through the cells `T` lead to from it."),

        entry("height", &[], NUMBER, Plain(Op::Height), BOARD,
            "The number of rows."),
        entry("width", &[], NUMBER, Plain(Op::Width), BOARD,
            "The number of columns."),
        entry("count", &[("S", &[CELLS, ANY_LIST])], NUMBER, Plain(Op::Count), PURE,
            "The number of cells in `S`, or of items if it is a list."),
        entry("value", &[SET], NUMBER, Plain(Op::Value), BOARD,
            "The sum of the glyphs of `S` that are numbers."),
        entry("length", &[("T", &[TEXT])], NUMBER, Plain(Op::Length), PURE,
            "The number of characters in `T`, as a reader sees them."),
        entry("abs", &[("n", &[NUMBER])], NUMBER, Plain(Op::Abs), PURE,
            "`n` without its sign."),
        entry("min", TWO_NUMBERS, NUMBER, Plain(Op::Min), PURE,
            "The lesser of two numbers."),
        entry("max", TWO_NUMBERS, NUMBER, Plain(Op::Max), PURE,
            "The greater of two numbers."),

        entry("glyph", &[SET], TEXT, Plain(Op::Glyph), BOARD,
            "The glyphs of `S`, joined in reading order."),
        entry("lower", &[("T", TEXT_OR_TEXTS)], TEXT, Mapped(Op::Lower), PURE,
            "`T` in lower case. A list of texts gives a list."),
        entry("upper", &[("T", TEXT_OR_TEXTS)], TEXT, Mapped(Op::Upper), PURE,
            "`T` in upper case. A list of texts gives a list."),
        entry("prefix", &[("T", &[TEXT]), ("W", TEXT_OR_TEXTS)], TRUTH, Plain(Op::Prefix), PURE,
            "The text `W`, or some text of the list `W`, starts with `T`."),

        entry("rows", &[], CELL_LISTS, Plain(Op::Rows), BOARD,
            "Each row."),
        entry("columns", &[], CELL_LISTS, Plain(Op::Columns), BOARD,
            "Each column."),
        entry("diagonals", &[], CELL_LISTS, Plain(Op::Diagonals), BOARD,
            "Each diagonal, of both slopes."),
        entry("boxes", &[("h", &[NUMBER]), ("w", &[NUMBER])], CELL_LISTS, Constant(Op::Boxes), BOARD,
            "The grid cut into boxes of a constant size, `h` by `w`, partial ones included."),
        entry("cells", &[SET], CELL_LISTS, Constant(Op::Cells), PURE,
            "Each cell of a constant `S`."),
        entry("regions", &[SET], CELL_LISTS, Constant(Op::Regions), BOARD,
            "A constant `S` split by glyph, connected or not."),
        entry("pieces", &[("KIND", &[CELLS])], CELL_LISTS, Pieces, Uses::PIECES,
            "The cells of each piece of that kind. Only as the list of `all`, `any` or `sum`, or in `count`."),

        entry("trail", &[], CELLS, Plain(Op::Trail), Uses::TRAIL,
            "The cells that pieces covered at the start, and all entered since."),
        entry("spelled", &[], TEXT, Plain(Op::Spelled), Uses::SPELLED,
            "The glyph under the only piece at the start, then that of each cell entered, in order."),
        entry("from", &[], CELLS, Plain(Op::From), Uses::MOVE,
            "The cells of the moving or pictured pieces before the move."),
        entry("to", &[], CELLS, Plain(Op::To), LANDING,
            "The cells of the moving or pictured pieces after the move, or the cell picked."),
        entry("entered", &[], CELLS, Plain(Op::Entered), LANDING.union(Uses::ENTERED),
            "Every cell that the piece stands on after each step of the move, less `from`."),
        entry("ahead", &[], CELLS, Plain(Op::Ahead), LANDING,
            "For a step or a slide, `to` shifted by one more step, less `to`. Otherwise `none`."),
        entry("revisit", &[], TRUTH, Plain(Op::Revisit), LANDING.union(Uses::TRAIL),
            "The move entered a cell that was already in `trail`."),
    ]
};
