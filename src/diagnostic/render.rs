//! Diagnostics for people: the one adapter to miette.

use std::fmt::Display;

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode};

use super::excerpt::Excerpt;
use super::{Diagnostic, Label, Sources, printable};

/// A message that quotes a huge text is cut to this many bytes.
const LONGEST_MESSAGE: usize = 600;

/// The message and its code, the lines that it points at, and its help. Ends in a line end.
pub fn render(diagnostic: &Diagnostic, sources: &Sources, coloured: bool) -> String {
    let mut labels: Vec<&Label> = diagnostic.labels.iter().collect();
    let mut excerpts = Vec::new();
    while let Some(label) = labels.first() {
        match sources.of(label.span.origin) {
            Some(source) => excerpts.push(Some(Excerpt::take(source, &mut labels))),
            None => drop(labels.remove(0)),
        }
    }
    if excerpts.is_empty() {
        excerpts.push(None);
    }

    let theme =
        if coloured { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false);
    let (mut rendered, last) = (String::new(), excerpts.len() - 1);
    // A miette report has one source, so each excerpt is a report, and they are joined.
    for (index, excerpt) in excerpts.into_iter().enumerate() {
        let message = match index {
            0 => format!("{} [{}]", safe(&diagnostic.message), diagnostic.code),
            _ => "(dropped)".into(),
        };
        let help = diagnostic.help.as_deref().filter(|_| index == last).map(safe);
        let part = Part { message, is_error: diagnostic.is_error(), excerpt, help };
        let mut text = String::new();
        handler.render_report(&mut text, &part).expect("writing to a string succeeds");
        let lines = text.lines().skip_while(|line| line.is_empty()).skip(usize::from(index > 0));
        rendered.extend(lines.flat_map(|line| [line.trim_end(), "\n"]));
    }
    rendered
}

fn safe(message: &str) -> String {
    let kept = &message[..message.floor_char_boundary(LONGEST_MESSAGE)];
    let lines: Vec<_> = kept.lines().map(printable).collect();
    lines.join("\n") + if kept.len() < message.len() { "…" } else { "" }
}

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
struct Part {
    message: String,
    is_error: bool,
    excerpt: Option<Excerpt>,
    help: Option<String>,
}

impl miette::Diagnostic for Part {
    fn severity(&self) -> Option<miette::Severity> {
        Some(if self.is_error { miette::Severity::Error } else { miette::Severity::Warning })
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(self.help.as_ref()?))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self.excerpt.as_ref()?)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.excerpt.as_ref()?.labels.iter().cloned()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::{Origin, Source, Span};

    fn shown(text: &str, spans: &[std::ops::Range<usize>]) -> String {
        let mut error = Diagnostic::error("code", "wrong").help("mend it");
        for span in spans {
            error = error.label(Span::new(Origin::Rules, span.clone()), "here");
        }
        render(&error, &Sources::rules("f", text), false)
    }

    #[test]
    fn labels_in_two_files() {
        let error = Diagnostic::error("code", "wrong")
            .label(Span::new(Origin::Board, 7..8), "this cell")
            .label(Span::new(Origin::Rules, 0..4), "this rule")
            .help("mend it");
        let board = Some(Source { name: "b", text: "ab\r\n한x\r\n", lines_before: 10 });
        let sources = Sources { board, ..Sources::rules("f", "wall '#'") };
        insta::assert_snapshot!(render(&error, &sources, false), @r"
         × wrong [code]
           ╭─[b:12:2]
        12 │ 한x
           ·   ┬
           ·   ╰── this cell
           ╰────
          ╭─[f:1:1]
        1 │ wall '#'
          · ──┬─
          ·   ╰── this rule
          ╰────
         help: mend it
        ");
    }

    #[test]
    fn long_lines_are_trimmed_and_control_bytes_escaped() {
        let text = format!("{}\x1b[2Jx{}", "é".repeat(100_000), "y".repeat(100_000));
        let shown = shown(&text, &[200_004..200_005, 0..2]);
        assert!(shown.contains("[f:1:100005]") && shown.contains("[f:1:1]"), "{shown}");
        assert!(shown.len() < 2000 && shown.contains(r"\u{1b}[2Jx"), "{shown}");
    }

    #[test]
    fn every_span_keeps_its_label() {
        let mut random = fastrand::Rng::with_seed(1);
        let long = "é".repeat(90);
        for _ in 0..3000 {
            let parts = ["a", "한", "\n", "\r\n", "\r", "\t", " ", "\x07", &long];
            let text: String = (0..random.usize(..9)).map(|_| parts[random.usize(..9)]).collect();
            let mut span = || {
                let start = random.usize(..text.len() + 2);
                start..start + random.usize(..5)
            };
            let spans = [span(), span()];
            let shown = shown(&text, &spans);
            assert_eq!(shown.matches("here").count(), 2, "{text:?} {spans:?}\n{shown}");
        }
    }
}
