//! The few lines that a diagnostic shows, made safe for miette.
//!
//! miette prints whole lines as they are, counts columns in bytes, and drops a label at the end of
//! the file. So it only ever sees an excerpt: short, escaped, and told its own position.

use std::ops::Range;

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::{Label, Source, printable};

/// How many bytes of a long line are shown before a label, and how many in all.
const BEFORE: usize = 60;
const WIDTH: usize = 140;
/// Labels this many lines apart share an excerpt.
const NEARBY: usize = 3;

/// Lines of one source with the labels on them.
#[derive(Debug)]
pub struct Excerpt {
    name: String,
    text: String,
    first_line: usize,
    /// The line and column of the first label.
    position: (usize, usize),
    pub labels: Vec<LabeledSpan>,
}

impl Excerpt {
    /// Shows the first of `labels` and those near it, and removes them from the list.
    pub fn take(source: Source, labels: &mut Vec<&Label>) -> Self {
        let origin = labels[0].span.origin;
        let start_of = |label: &Label| {
            let start = source.text.floor_char_boundary(label.span.start);
            let start = start.min(source.line_at(start).end);
            // The end of the file is shown after its last word.
            if start == source.text.len() { source.text.trim_end().len() } else { start }
        };
        let anchor = start_of(labels[0]);
        let position = source.position(anchor);
        let skipped = match source.line_at(anchor) {
            line if line.len() <= WIDTH => 0,
            line => (anchor - line.start).saturating_sub(BEFORE),
        };
        let is_near = |label: &mut &Label| {
            let start = start_of(label);
            label.span.origin == origin
                && source.position(start).0.abs_diff(position.0) <= NEARBY
                && (skipped..=skipped + WIDTH).contains(&(start - source.line_at(start).start))
        };
        let shown: Vec<&Label> = labels.extract_if(.., is_near).collect();
        let starts = || shown.iter().map(|label| start_of(label));
        let (first, last) = (starts().min().unwrap_or(anchor), starts().max().unwrap_or(anchor));

        let mut excerpt = Self {
            name: printable(source.name).into_owned(),
            text: String::new(),
            first_line: source.position(first).0,
            position,
            labels: Vec::new(),
        };
        let mut line = source.line_at(first);
        loop {
            let next = line.end + 1 + usize::from(source.text[line.end..].starts_with("\r\n"));
            let here = shown.iter().zip(starts()).filter(|at| (line.start..next).contains(&at.1));
            let here = here.map(|(label, start)| (*label, start, start == anchor));
            excerpt.push_line(source.text, line.clone(), skipped, here);
            if next > last {
                return excerpt;
            }
            line = source.line_at(next);
        }
    }

    /// A label that goes on past the part of its line that is shown is cut short.
    fn push_line<'a>(
        &mut self,
        text: &str,
        line: Range<usize>,
        skipped: usize,
        labels: impl Iterator<Item = (&'a Label, usize, bool)>,
    ) {
        let clamp = |byte: usize| text.floor_char_boundary(byte.min(line.end));
        let (start, end) = (clamp(line.start + skipped), clamp(line.start + skipped + WIDTH));
        let escaped = |end| printable(&text[start..end].replace('\t', "    ")).into_owned();
        self.text += if start > line.start { "…" } else { "" };
        let offset = |byte: usize| self.text.len() + escaped(clamp(byte).clamp(start, end)).len();
        for (label, from, is_first) in labels {
            let span = offset(from)..offset(label.span.end.max(from));
            let remark = (!label.text.is_empty()).then(|| printable(&label.text).into_owned());
            self.labels.push(if is_first {
                LabeledSpan::new_primary_with_span(remark, span)
            } else {
                LabeledSpan::new_with_span(remark, span)
            });
        }
        self.text += &escaped(end);
        self.text += if end < line.end { "…\n" } else { "\n" };
    }
}

impl SourceCode for Excerpt {
    /// miette asks for no context only to learn the position for the heading.
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        context: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let (line, column) = if context == 0 { self.position } else { (self.first_line, 1) };
        Ok(Box::new(MietteSpanContents::new_named(
            self.name.clone(),
            self.text.as_bytes(),
            (0..self.text.len()).into(),
            line - 1,
            column - 1,
            self.text.lines().count(),
        )))
    }
}
