//! Finds a cell whose glyph the puzzle does not know, and gives its likely cause, and the fix.

use unicode_normalization::UnicodeNormalization;

use super::alphabet::{decimal, is_missing_value, is_number, is_word, may_be_thousands};
use super::{Alphabet, Board, GlyphIds};
use crate::diagnostic::{Diagnostic, Origin, Span};

/// How many glyphs a message lists.
const MOST_LISTED: usize = 12;

/// `locate` gives the place in `text` of a row and a column.
pub fn check(
    board: &Board,
    alphabet: &Alphabet,
    text: &str,
    locate: impl FnOnce(usize, usize) -> Option<Span>,
) -> Result<(), Diagnostic> {
    let (size, ascii) = (board.size(), alphabet.ascii());
    let others: Vec<bool> =
        (Board::ASCII_IDS..board.id_limit()).map(|id| alphabet.knows(board.text_of(id))).collect();
    let is_known = |id: u32| match id.checked_sub(Board::ASCII_IDS) {
        Some(other) => others[other as usize],
        None => ascii.contains(id as u8),
    };
    let sound = match board.ids() {
        GlyphIds::Narrow(ids) => ascii.prefix(ids) as u32,
        GlyphIds::Wide(_) => 0,
    };
    let Some(cell) = (sound..size.area()).find(|&cell| !is_known(board.id(cell))) else {
        return Ok(());
    };
    let at = size.position(cell);
    let span = locate(at.row as usize, at.column as usize)
        .unwrap_or(Span::new(Origin::Board, 0..text.len()));
    let is_empty = board.glyph(cell) == "." && !text[span.bytes()].contains('.');
    let may_be_title = at.row == 0
        && text.lines().nth(1).is_some()
        && (0..size.width).filter(|&cell| !is_known(board.id(cell))).count()
            > size.width as usize / 2;
    Err(stray(alphabet, if is_empty { "" } else { board.glyph(cell) }, span, may_be_title))
}

fn stray(alphabet: &Alphabet, cell: &str, span: Span, in_first_row: bool) -> Diagnostic {
    let glyph = if cell.is_empty() { "." } else { cell };
    let help = cause(alphabet, cell).unwrap_or_else(|| {
        let title = "if this line is a title or a header, start it with `;`; otherwise ";
        format!(
            "{}mend the board, or list '{glyph}' in `floor` along with the other open cells",
            if in_first_row { title } else { "" }
        )
    });
    let (message, remark) = match cell {
        "" => (
            "an empty cell shows '.', which the puzzle does not know".into(),
            ", which is left empty",
        ),
        " " => ("the puzzle does not know the glyph ' ', a space".into(), ""),
        _ => (format!("the puzzle does not know the glyph '{glyph}'"), ""),
    };
    Diagnostic::error("stray-glyph", message)
        .label(span, format!("this cell{remark}"))
        .help(format!("{help}\nthe puzzle knows {}", listed(alphabet)))
}

fn cause(alphabet: &Alphabet, cell: &str) -> Option<String> {
    let lookalike = match cell {
        "O" | "o" => "0",
        "I" | "l" => "1",
        "0" => "O",
        _ => cell,
    };
    let near = [lookalike.into(), cell.nfkc().collect(), cell.replace('−', "-")];
    let mut near = near.into_iter().chain([cell.to_lowercase(), cell.to_uppercase()]);
    let fraction = decimal(cell).filter(|number| number.fract() != 0.0);
    Some(match cell {
        "" => "fill it in, or delete the separator that is one too many".into(),
        "..." | "…" => "the board was cut short when it was printed; save all of it".into(),
        _ if is_missing_value(cell) => "this marks a missing value; fill it in".into(),
        _ if may_be_thousands(cell) => {
            "this may be a fraction or have a thousands separator; write whole numbers plainly"
                .into()
        }
        _ if fraction.is_some() => {
            "numbers are whole: scale every fraction by one factor, as in 65 for 6.5".into()
        }
        _ if cell.len() > 1 && cell.contains([',', ';', '\t']) => {
            "a file has one separator, in every row: commas, semicolons, tabs or spaces".into()
        }
        _ if cell.contains(['[', ']', '{', '}']) => {
            "a board as a list has brackets around each row, as in [[0, 1], [1, 0]]".into()
        }
        _ => format!("it looks like '{}'; write that", near.find(|near| alphabet.knows(near))?),
    })
}

fn listed(alphabet: &Alphabet) -> String {
    let open =
        [(alphabet.any_number, "any whole number"), (alphabet.any_word, "letters and digits")];
    let mut known: Vec<String> = open.iter().filter(|one| one.0).map(|one| one.1.into()).collect();
    let ends = |low: String, high: String| {
        if low == high { format!("'{low}'") } else { format!("'{low}'..'{high}'") }
    };
    known.extend(alphabet.numbers.iter().map(|run| match (*run.start(), *run.end()) {
        (i64::MIN, i64::MAX) => "any whole number".into(),
        (low, high) => ends(low.to_string(), high.to_string()),
    }));
    known.extend(
        alphabet.characters.iter().map(|run| ends(run.start().to_string(), run.end().to_string())),
    );
    let is_listed = |glyph: &str| {
        alphabet.any_number && is_number(glyph) || alphabet.any_word && is_word(glyph)
    };
    let others = alphabet.shown.iter().filter(|glyph| !alphabet.names(glyph));
    let single = alphabet.glyphs.iter().chain(others).filter(|glyph| !is_listed(glyph));
    known.extend(single.map(|glyph| format!("'{glyph}'")));
    let more = if known.len() > MOST_LISTED { " and more" } else { "" };
    known.truncate(MOST_LISTED);
    known.join(", ") + more
}
