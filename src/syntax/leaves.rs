//! The tokens of a file that parses, each with the rule that it is part of.

use pest::Token;

use super::parts::{Parts, Rule};

pub struct Leaf<'a> {
    pub rule: Rule,
    /// `Rule::file` for the end of the file.
    pub parent: Rule,
    pub text: &'a str,
    /// The white space and comments before it.
    pub gap: &'a str,
    /// Whether it is the keyword of a statement.
    pub opens_statement: bool,
}

pub fn leaves<'a>(text: &'a str, file: Parts<'a>) -> Vec<Leaf<'a>> {
    let mut leaves: Vec<Leaf> = Vec::new();
    let (mut open, mut last_end, mut start) = (vec![Rule::file], 0, None);
    let mut opens_statement = false;
    for token in file.pairs.tokens() {
        match token {
            Token::Start { rule, pos } => {
                let in_braces = open.last() == Some(&Rule::level)
                    && !matches!(rule, Rule::text | Rule::open_curly | Rule::close_curly);
                opens_statement |= open.len() == 1 || in_braces;
                open.push(rule);
                start = Some(pos.pos());
            }
            Token::End { rule, pos } => {
                open.pop();
                if let Some(start) = start.take() {
                    leaves.push(Leaf {
                        rule,
                        parent: open[open.len() - 1],
                        text: &text[start..pos.pos()],
                        gap: &text[last_end..start],
                        opens_statement: std::mem::take(&mut opens_statement),
                    });
                    last_end = pos.pos();
                }
            }
        }
    }
    leaves
}
