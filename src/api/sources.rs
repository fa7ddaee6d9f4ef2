//! Joins a file's rules to boards that are written elsewhere, and mistakes to the right text.

use std::io::Read;

use super::instance::key_span;
use super::with_deep_stack;
use crate::board::Topology;
use crate::board::read::{self, Dialect, Entry, Layout, Stream, Style};
use crate::check::rules::{Grid, Level, Rules};
use crate::diagnostic::{Diagnostic, Origin, Source, Sources, Span};
use crate::model::{Compiler, Setting, alphabet};

/// The most diagnostics that are given for one file or board.
pub const MOST_DIAGNOSTICS: usize = 20;

/// How the boards that stand in for the level's own are drawn.
pub fn style(rules: &Rules, level: &Level) -> Style {
    match level.grid {
        _ if rules.topology == Topology::Fenced => Style::Fenced,
        Grid::Drawn { style: Style::Exact, .. } => Style::Exact,
        _ => Style::Plain,
    }
}

/// The boards of an input, read in the way of the level's own.
pub fn stream<'a>(
    rules: &Rules,
    level: &Level,
    settings: &[(usize, Setting)],
    input: impl Read + Send + 'a,
    length: Option<usize>,
    layout: Layout,
) -> Stream<'a> {
    let dialect = with_deep_stack(|| {
        let own_size = Compiler::new(rules, level, settings).own_size().ok();
        Dialect::new(style(rules, level), alphabet(rules, settings), own_size)
    });
    Stream::new(input, length, layout, dialect)
}

/// Points a remark on a cell at the level's own grid, in the file that `text` holds.
pub fn located(diagnostic: Diagnostic, text: &str, level: &Level) -> Diagnostic {
    diagnostic.locate_cell(|row, column| match level.grid {
        Grid::Drawn { style, span, .. } => {
            read::locate(&text[span.bytes()], style, span, row, column)
        }
        Grid::Blank { .. } => None,
    })
}

/// Shows diagnostics about a board: the entry of a named file, or else the level's own.
pub fn show_each<T>(
    diagnostics: &[Diagnostic],
    sources: Sources,
    level: &Level,
    written: Option<(&str, &Entry)>,
    show: impl Fn(&Diagnostic, &Sources) -> T,
) -> Vec<T> {
    let diagnostics = diagnostics.iter().take(MOST_DIAGNOSTICS).cloned();
    let Some((name, entry)) = written.filter(|_| diagnostics.len() > 0) else {
        let text = sources.rules.map_or("", |rules| rules.text);
        return diagnostics.map(|one| show(&located(one, text, level), &sources)).collect();
    };
    let text = entry.text();
    let board = Some(Source { name, text: &text, lines_before: entry.lines_before });
    let locate = |one: Diagnostic| match (entry.instance(), &level.grid, &one.cell) {
        (None, ..) => one.locate_cell(|row, column| entry.locate(row, column)),
        (_, Grid::Drawn { span, .. }, _) if span.origin == Origin::Levels => {
            located(one, &text, level)
        }
        (.., Some(cell)) => {
            let remark = format!("at ({}, {}): {}", cell.row, cell.column, cell.text);
            one.locate_cell(|_, _| None).label(key_span(&text, "grid"), remark)
        }
        _ => one,
    };
    let located = diagnostics.map(|one| match locate(one) {
        one if one
            .labels
            .iter()
            .any(|label| matches!(label.span.origin, Origin::Board | Origin::Levels)) =>
        {
            one
        }
        one => one.label(Span::new(Origin::Board, 0..text.len()), "on the board that starts here"),
    });
    located.map(|one| show(&one, &Sources { board, levels: board, ..sources })).collect()
}
