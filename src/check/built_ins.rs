//! Every built-in name, described once for the checker, the editor and the reference.

use super::expr::{Operation, Type, Uses};
use super::types::{
    ANY_LIST, BORDERS, CELL_LISTS, CELLS, DIRECTION, DIRECTIONS, HEADINGS, LINKS, NUMBER, SETS,
    TEXT, TEXTS, TRUTH,
};
use crate::board::Direction;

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
    /// One direction, or a list if there are several.
    Directions(&'static [Direction]),
}

impl BuiltIn {
    pub fn named(name: &str) -> Option<&'static Self> {
        BUILT_INS.iter().find(|built_in| built_in.name == name)
    }

    /// All that have its name. They differ in how many parameters they have.
    pub fn forms(&self) -> impl Iterator<Item = &'static Self> {
        BUILT_INS.iter().filter(|other| other.name == self.name)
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

const fn way(name: &'static str, ways: &'static [Direction], meaning: &'static str) -> BuiltIn {
    let result = if ways.len() == 1 { DIRECTION } else { DIRECTIONS };
    entry(name, &[], result, Rule::Directions(ways), PURE, meaning)
}

const SET: Parameter = ("S", &[CELLS]);
const ROW: Parameter = ("r", &[NUMBER]);
const COLUMN: Parameter = ("c", &[NUMBER]);
const WAY: Parameter = ("D", HEADINGS);
const TWO_NUMBERS: &[Parameter] = &[("a", &[NUMBER]), ("b", &[NUMBER])];
const TEXT_OR_TEXTS: &[Type] = &[TEXT, TEXTS];

const PURE: Uses = Uses::empty();
const BOARD: Uses = Uses::BOARD;
const WALLS: Uses = Uses::BOARD.union(Uses::WALLS);
const STOPPED: Uses = Uses::BOARD.union(Uses::STOPPED);
const SIDES: Uses = Uses::BOARD.union(Uses::BORDERS);
const LANDING: Uses = Uses::MOVE.union(Uses::LANDING);

#[rustfmt::skip]
pub static BUILT_INS: &[BuiltIn] = {
    use Direction::{Down, DownLeft, DownRight, Left, Right, Up, UpLeft, UpRight};
    use Operation as Op;
    use Rule::{Constant, Mapped, Pieces, Plain};
    &[
        entry("everywhere", &[], CELLS, Plain(Op::Everywhere), BOARD,
            "Every cell of the grid, walls included."),
        entry("walls", &[], CELLS, Plain(Op::Walls), WALLS,
            "The cells that `wall` statements name."),
        entry("none", &[], CELLS, Plain(Op::None), PURE,
            "The empty set, of cells, links or borders."),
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
        entry("near", &[SET], CELLS, Plain(Op::Near), STOPPED,
            "The cells that have a cell of `S` among their 4 neighbours."),
        entry("around", &[SET], CELLS, Plain(Op::Around), BOARD,
            "The cells that have a cell of `S` among their 8 neighbours."),
        entry("shift", &[SET, ROW, COLUMN], CELLS, Plain(Op::Shift), BOARD,
            "`S` moved `r` rows down and `c` columns right, less what leaves the grid."),
        entry("shift", &[SET, WAY], CELLS, Plain(Op::ShiftToward), STOPPED,
            "`S` moved one step along `D`, less what a fence or the rim stops. A list gives the union."),
        entry("ray", &[SET, WAY], CELLS, Plain(Op::Ray), STOPPED.union(WALLS),
            "The cells that one or more steps in one direction of `D` lead to from `S`, before a wall, a fence or the rim. Pieces do not stop it."),
        entry("reach", &[SET, ("T", &[CELLS])], CELLS, Plain(Op::Reach), STOPPED,
            "`S`, and all that orthogonal steps through the cells `T` lead to from it."),
        entry("reach", &[SET, ("T", &[CELLS]), WAY], CELLS, Plain(Op::ReachToward), STOPPED,
            "`S`, and all that steps in any mix of `D` through the cells `T` lead to from it."),

        entry("links", &[SET], LINKS, Plain(Op::Links), STOPPED.union(WALLS),
            "The links that have an end in `S`."),
        entry("links", &[SET, WAY], LINKS, Plain(Op::Links), STOPPED.union(WALLS),
            "The links that leave a cell of `S` in a direction of `D`."),
        entry("ends", &[("L", &[LINKS])], CELLS, Plain(Op::Ends), PURE,
            "The cells at which the links `L` end."),
        entry("loop", &[("L", &[LINKS, BORDERS])], TRUTH, Plain(Op::Loop), PURE,
            "`L` is one group, and each end of its links or borders lies on exactly two of them."),
        entry("borders", &[SET], BORDERS, Plain(Op::Borders), SIDES,
            "The sides of the cells of `S`."),
        entry("borders", &[SET, WAY], BORDERS, Plain(Op::Borders), SIDES,
            "The sides of the cells of `S` that face `D`."),
        entry("fences", &[], BORDERS, Plain(Op::Fences), SIDES.union(STOPPED),
            "The borders that `wall` statements name, and those that the grid draws."),

        way("up", &[Up], "Towards row 0."),
        way("right", &[Right], "Away from column 0."),
        way("down", &[Down], "Away from row 0."),
        way("left", &[Left], "Towards column 0."),
        way("up_right", &[UpRight], "One row up and one column right."),
        way("down_right", &[DownRight], "One row down and one column right."),
        way("down_left", &[DownLeft], "One row down and one column left."),
        way("up_left", &[UpLeft], "One row up and one column left."),
        entry("cw", &[("d", &[DIRECTION])], DIRECTION, Plain(Op::Clockwise), PURE,
            "`d` after a quarter turn clockwise."),
        entry("ccw", &[("d", &[DIRECTION])], DIRECTION, Plain(Op::Counterclockwise), PURE,
            "`d` after a quarter turn counterclockwise."),
        way("orthogonal", &Direction::ORTHOGONAL, "`[up, right, down, left]`."),
        way("diagonal", &Direction::DIAGONAL, "`[up_right, down_right, down_left, up_left]`."),
        way("horizontal", &[Left, Right], "`[left, right]`."),
        way("vertical", &[Up, Down], "`[up, down]`."),

        entry("height", &[], NUMBER, Plain(Op::Height), BOARD,
            "The number of rows."),
        entry("width", &[], NUMBER, Plain(Op::Width), BOARD,
            "The number of columns."),
        entry("count", &[("S", &[CELLS, LINKS, BORDERS, ANY_LIST])], NUMBER, Plain(Op::Count), PURE,
            "The number of cells, links or borders in `S`, or of items if it is a list."),
        entry("value", &[SET], NUMBER, Plain(Op::Value), BOARD,
            "The sum of the glyphs of `S` that are numbers."),
        entry("row_of", &[SET], NUMBER, Plain(Op::RowOf), BOARD,
            "The row of `first(S)`, or -1."),
        entry("column_of", &[SET], NUMBER, Plain(Op::ColumnOf), BOARD,
            "The column of `first(S)`, or -1."),
        entry("code", &[("T", &[TEXT])], NUMBER, Plain(Op::Code), PURE,
            "The code point of the first character of `T`, or -1."),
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
        entry("distinct", &[("LIST", &[ANY_LIST])], TRUTH, Plain(Op::Distinct), PURE,
            "No two items are equal."),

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
            "A constant `S` split by glyph, connected or not. A layer's own name is split by that layer's glyphs."),
        entry("pieces", &[("KIND", &[CELLS])], CELL_LISTS, Pieces, Uses::PIECES,
            "The cells of each piece of that kind, in the reading order of their first cells."),
        entry("groups", &[("X", SETS)], CELL_LISTS, Plain(Op::Groups), BOARD,
            "The connected parts of `X`, in the reading order of their first places. Links give a list of links, and borders one of borders."),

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
        entry("ahead", &[], CELLS, Plain(Op::Ahead), LANDING.union(Uses::STOPPED),
            "For a step or a slide, `to` shifted by one more step, less `to`. Otherwise `none`."),
        entry("revisit", &[], TRUTH, Plain(Op::Revisit), LANDING.union(Uses::TRAIL).union(Uses::REVISIT),
            "The move entered a cell that was already in `trail`."),
        entry("moved", &[], CELLS, Plain(Op::Moved), Uses::MOVED,
            "The cells now under the pieces that this move has moved or made. Only in effects."),
    ]
};
