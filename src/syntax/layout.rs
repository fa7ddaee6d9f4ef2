//! The one layout of a file: a statement a line, fixed spacing and indents, at most one blank line.
//!
//! It writes the same tokens and comments in the same order. It keeps each line end inside a
//! statement and adds none there, so the rows of a picture stay as they are.

use unicode_width::UnicodeWidthStr;

use super::alignment::{Line, Stop, align};
use super::leaves::{Leaf, leaves};
use super::parts::{Parts, Rule};
use super::reindent;
use crate::diagnostic::{Diagnostic, Origin, Span};

const INDENT: usize = 2;

/// The formatted text, or the syntax errors that keep it from being formatted.
pub fn format(text: &str) -> Result<String, Vec<Diagnostic>> {
    let whole = Span::new(Origin::Rules, 0..text.len());
    super::nesting::bound(text, whole).map_err(|refusal| vec![refusal])?;
    let file =
        Parts::parse(Rule::file, text, whole).map_err(|_| super::recovery::read(text, whole).1)?;
    let leaves = leaves(text, file);
    let crlf = text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
    let mut layout = Layout { line_end: if crlf { "\r\n" } else { "\n" }, ..Layout::default() };
    for index in 0..leaves.len() {
        layout.add(index.checked_sub(1).map(|before| &leaves[before]), &leaves[index..]);
    }
    align(&mut layout.lines);
    Ok(layout.lines.iter().flat_map(|line| [&line.text, layout.line_end]).collect())
}

#[derive(Default)]
struct Layout<'a> {
    lines: Vec<Line<'a>>,
    line_end: &'static str,
    /// The indent of statements here: that of the file, or of a level that has several lines.
    margin: usize,
    /// Whether the statements of the level at hand share its line.
    in_short_level: bool,
    brackets: Vec<Bracket>,
}

/// One that is open, or the brace of a `repeat`.
struct Bracket {
    /// The indents of what is inside it and of its closing bracket.
    inner: usize,
    outer: usize,
    holds_effects: bool,
}

impl<'a> Layout<'a> {
    /// Adds the first of `rest`, after the comments that come before it.
    fn add(&mut self, before: Option<&Leaf>, rest: &[Leaf<'a>]) {
        let leaf = &rest[0];
        let closes_level = closes_level(leaf);
        let starts = (leaf.opens_statement || closes_level) && !self.in_short_level;
        let inner = if starts {
            self.margin
        } else {
            self.brackets.last().map_or(self.margin + INDENT, |open| {
                let continues = open.holds_effects && !parts_effects(before, leaf);
                open.inner + if continues { INDENT } else { 0 }
            })
        };
        let (commented, blank) = self.comments(leaf.gap, inner, starts);
        if leaf.rule == Rule::EOI {
            return;
        }
        let mut indent = inner;
        if closes_level {
            (indent, self.margin, self.in_short_level) = (0, 0, false);
        } else if matches!(leaf.rule, Rule::close_round | Rule::close_square | Rule::close_curly) {
            indent = self.brackets.pop().map_or(inner, |open| open.outer);
        }
        if starts {
            self.new_line(indent, blank && !closes_level).keyword = Some(leaf.text);
        } else if commented || (has_line_end(leaf.gap) && leaf.rule != Rule::open_curly) {
            self.line().keyword = None;
            self.new_line(indent, false);
        } else if let Some(before) = before.filter(|before| spaced(before, leaf)) {
            let stop = stop(before, leaf).filter(|_| !self.in_short_level);
            self.line().space(stop, leaf.gap.len() > 1);
        }
        self.write(leaf);
        self.open(rest);
    }

    /// Adds the comments in a gap. Says if there were any, and if a blank line follows them.
    fn comments(&mut self, gap: &str, indent: usize, keeps_blanks: bool) -> (bool, bool) {
        let (mut commented, mut line_ends) = (false, 0);
        for (index, line) in gap
            .lines()
            .flat_map(|line| line.split('\r'))
            .chain(gap.ends_with('\n').then_some(""))
            .enumerate()
        {
            line_ends += usize::from(index > 0);
            let Some(start) = line.find('#') else { continue };
            if index == 0 && !self.lines.is_empty() {
                self.line().space(Some(Stop::Comment), true);
            } else {
                self.new_line(indent, keeps_blanks && line_ends > 1);
            }
            self.line().text += line[start..].trim_end();
            (commented, line_ends) = (true, 0);
        }
        (commented, line_ends > 1)
    }

    fn write(&mut self, leaf: &Leaf) {
        let (margin, line) = (self.margin, self.line());
        match leaf.rule {
            Rule::block => line.text += &reindent::block(leaf.text, margin + INDENT, margin),
            Rule::row_list => line.text += &reindent::row_list(leaf.text),
            _ => line.text += leaf.text,
        }
        if has_line_end(leaf.text) {
            line.keyword = None;
        }
    }

    fn open(&mut self, rest: &[Leaf]) {
        match rest[0].rule {
            Rule::open_round | Rule::open_square => {
                let Line { indent, text, .. } = self.line();
                let mut inside = rest[1..].iter().take_while(|leaf| {
                    (leaf.rule, leaf.parent) != (Rule::close_square, Rule::side)
                });
                // The rows of a picture line up under its first; anything else hangs.
                let is_tall_picture = rest[0].parent == Rule::side
                    && !has_line_end(rest[1].gap)
                    && inside.any(|leaf| has_line_end(leaf.gap));
                let inner = if is_tall_picture { text.width() } else { *indent + INDENT };
                let outer = *indent;
                self.brackets.push(Bracket { inner, outer, holds_effects: false });
            }
            Rule::open_curly if rest[0].parent == Rule::effect => {
                let outer = self.line().indent;
                self.brackets.push(Bracket { inner: outer + INDENT, outer, holds_effects: true });
            }
            Rule::open_curly => {
                let close = rest.iter().position(closes_level).unwrap_or(0);
                self.in_short_level = !rest[1..=close]
                    .iter()
                    .any(|leaf| has_line_end(leaf.gap) || has_line_end(leaf.text));
                if !self.in_short_level {
                    (self.margin, self.line().keyword) = (INDENT, None);
                }
            }
            _ => {}
        }
    }

    fn line(&mut self) -> &mut Line<'a> {
        self.lines.last_mut().expect("a file starts with a statement or a comment")
    }

    fn new_line(&mut self, indent: usize, after_blank: bool) -> &mut Line<'a> {
        if after_blank && self.lines.last().is_some_and(|line| !line.text.ends_with('{')) {
            self.lines.push(Line::default());
        }
        self.lines.push(Line { indent, text: " ".repeat(indent), ..Line::default() });
        self.line()
    }
}

fn closes_level(leaf: &Leaf) -> bool {
    (leaf.rule, leaf.parent) == (Rule::close_curly, Rule::level)
}

/// Whether one effect of a `repeat` starts or has ended here.
fn parts_effects(before: Option<&Leaf>, leaf: &Leaf) -> bool {
    let is = |leaf: &Leaf, brace| {
        leaf.parent == Rule::effect && [brace, Rule::kw_else].contains(&leaf.rule)
    };
    is(leaf, Rule::close_curly) || before.is_some_and(|before| is(before, Rule::open_curly))
}

fn has_line_end(text: &str) -> bool {
    text.contains(['\n', '\r'])
}

fn spaced(before: &Leaf, leaf: &Leaf) -> bool {
    match (before.rule, leaf.rule) {
        (Rule::open_round | Rule::open_square | Rule::minus | Rule::dots, _)
        | (_, Rule::close_round | Rule::close_square | Rule::comma | Rule::colon | Rule::dots) => {
            false
        }
        (_, Rule::open_round) => !matches!(leaf.parent, Rule::reference | Rule::definition),
        (_, Rule::open_square) => !matches!(leaf.parent, Rule::index | Rule::piece),
        _ => true,
    }
}

fn stop(before: &Leaf, leaf: &Leaf) -> Option<Stop> {
    Some(match (before.rule, leaf.rule) {
        (Rule::colon, _) if before.parent != Rule::quantified => Stop::AfterName,
        (_, Rule::equals) if !matches!(leaf.parent, Rule::clause | Rule::effect) => Stop::AfterName,
        (_, Rule::open_curly) if leaf.parent == Rule::level => Stop::AfterName,
        (_, Rule::kw_shape) => Stop::AfterName,
        (_, Rule::kw_at | Rule::kw_anywhere | Rule::kw_about | Rule::kw_on) => Stop::Place,
        (_, Rule::kw_when) => Stop::When,
        _ => return None,
    })
}
