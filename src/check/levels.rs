//! Checks what a level may have of its own: a grid, layers, values of `param`s, a query and expectations.

use std::sync::Arc;

use super::checker::Checker;
use super::expr::Expr;
use super::expression::number_too_large;
use super::mention::Role;
use super::moves::{repeated, repeats};
use super::names::{Found, Sought};
use super::rules::{Among, Expectation, Grid, Layer, Level, Query};
use super::sight::Sight;
use super::symbols::{Declaration, Resolved};
use super::term::every;
use super::types::NUMBER;
use crate::board::Topology;
use crate::board::read::{self, Style};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::tree::{self, Body, Statement, Word};

/// What a level takes from the file where it says nothing itself. `None` hides a mistake.
pub struct Inherited {
    pub grid: Option<Grid>,
    pub layers: Option<Vec<Option<Layer>>>,
    pub query: Option<(Query, Span)>,
    /// Whether `query` comes from outside the file, and so beats the level's own.
    pub query_is_given: bool,
    /// The keyword of the first `move`.
    pub first_move: Option<Span>,
}

impl<'a> Checker<'a> {
    /// The grid, layers, query and expectations among `statements`. They are left in `inherited`.
    pub fn setting(
        &mut self,
        statements: &'a [Statement],
        inherited: &mut Inherited,
    ) -> Option<Level> {
        let single =
            |keyword: &&Word| matches!(&*keyword.text, "grid" | "find" | "puzzle" | "after");
        let whole =
            statements.iter().filter(|statement| !matches!(statement.body, Body::Broken { .. }));
        for (again, first) in repeats(whole.map(|statement| &statement.keyword).filter(single)) {
            let (what, help) = match &*again.text {
                "grid" => {
                    ("a `grid`", "another board belongs in a level: `level \"Name\" { grid ... }`")
                }
                "find" => {
                    ("a `find`", "another query belongs in a level: `level \"Name\" { find ... }`")
                }
                "after" => (
                    "an `after`",
                    "join the effects with `then`, in the order in which they happen",
                ),
                _ => ("a title", "a file holds one puzzle; remove one of the titles"),
            };
            self.report(repeated(format!("there is already {what}"), again.span, first).help(help));
        }
        let mut expectations = Vec::new();
        for statement in statements {
            match &statement.body {
                Body::Grid { topology, form } => {
                    let fits = self.fits_topology(topology.as_ref(), form, statement.keyword.span);
                    inherited.grid = fits.and_then(|()| self.grid(form));
                    inherited.layers = Some(Vec::new());
                }
                Body::Find(query) => {
                    let query = self.query(query, inherited.first_move);
                    if !inherited.query_is_given {
                        inherited.query = query;
                    }
                }
                Body::Expect { what, number } => {
                    expectations.push(
                        self.expectation(what, number.as_ref())
                            .map(|expected| (expected, statement.span)),
                    );
                }
                _ => {}
            }
        }
        inherited.layers =
            self.layers(statements, inherited.grid.as_ref(), inherited.layers.take());
        if let Some((query, span)) = inherited.query.as_ref().filter(|_| !inherited.query_is_given)
        {
            expectations
                .iter()
                .flatten()
                .for_each(|it| self.refuse_count_of_unique(it, query, *span));
        }
        let (grid, (query, query_span)) = (inherited.grid.clone()?, inherited.query.clone()?);
        Some(Level {
            name: String::new(),
            grid,
            layers: inherited.layers.clone()?,
            params: Vec::new(),
            query,
            query_span,
            expectations: every(expectations)?,
        })
    }

    fn refuse_count_of_unique(&mut self, expected: &(Expectation, Span), query: &Query, at: Span) {
        if let ((Expectation::Count(count), span), Query::Every { unique: true, .. }) =
            (expected, query)
        {
            let mistake = Diagnostic::error(
                "count-of-unique",
                "`expect count` does not go with `find unique`",
            )
            .label(*span, "needs the whole count")
            .label(at, "stops at the second solution")
            .help("write `expect unique` or `expect unsolvable`, or `find count`");
            self.report(if *count == 1u8.into() {
                mistake.fix(*span, "expect unique")
            } else {
                mistake
            });
        }
    }

    pub fn level(
        &mut self,
        name: &Word,
        statements: &'a [Statement],
        file: &Inherited,
    ) -> Option<Level> {
        let mut params = Vec::new();
        for statement in statements {
            match &statement.body {
                Body::Param { name, value } => params.push((name, value)),
                Body::Grid { .. } | Body::Layer { .. } | Body::Find(_) | Body::Expect { .. } | Body::Broken { .. } => {}
                _ => self.report(
                    Diagnostic::error("not-in-level", format!("a level cannot hold `{}`", statement.keyword.text))
                        .label(statement.keyword.span, "inside a level")
                        .help("a level has its own `grid`, `layer`, `param`, `find` and `expect`; move this out of it, and let a `param` make the difference"),
                ),
            }
        }
        for (again, first) in repeats(params.iter().map(|(name, _)| *name)) {
            self.report(
                repeated(
                    format!("this level already gives `{}` a value", again.text),
                    again.span,
                    first,
                )
                .help("remove one of them"),
            );
        }
        self.refuse_repeated_layers(statements);
        let params = every(params.into_iter().map(|(name, value)| self.replacement(name, value)));
        let level = self.setting(
            statements,
            &mut Inherited {
                grid: file.grid.clone(),
                layers: file.layers.clone(),
                query: file.query.clone(),
                ..*file
            },
        );
        Some(Level { name: name.text.clone(), params: params?, ..level? })
    }

    /// The value was checked with the `param` that it replaces.
    fn replacement(&mut self, name: &Word, value: &tree::Expr) -> Option<(usize, Expr)> {
        let used = self.symbols.get(&*name.text).is_some_and(|symbol| symbol.used);
        let found = self.find(name, Sought::Declared(Role::Param))?;
        let Found::Symbol(symbol, Declaration::Param(index, _)) = found else {
            return self.misused(
                name,
                found,
                "a `param`",
                "a level can only replace a name that `param` declares",
            );
        };
        self.symbols[symbol].used = used;
        let Resolved::Param { param, replacements, .. } = &*self.resolve(symbol, name.span)? else {
            return None;
        };
        self.mention(symbol, name.span, Some(param.ty));
        let place =
            replacements.binary_search_by_key(&value.span, |replacement| replacement.span).ok()?;
        Some((index, replacements[place].clone()))
    }

    fn grid(&mut self, grid: &'a tree::Grid) -> Option<Grid> {
        let (style, span) = match grid {
            tree::Grid::Block { exact: true, inside } => (Style::Exact, *inside),
            tree::Grid::Block { inside, .. } if self.topology.0 == Topology::Fenced => {
                (Style::Fenced, *inside)
            }
            tree::Grid::Block { exact: false, inside } => (Style::Plain, *inside),
            tree::Grid::List(span) => (Style::List, *span),
            tree::Grid::Blank { height, width } => {
                let [height, width] = [height, width]
                    .map(|side| self.typed(side, NUMBER, Sight::Size, &"the size of the grid"));
                return Some(Grid::Blank { height: height?, width: width? });
            }
        };
        match read::parse(self.written(span), style, span) {
            Ok(board) => Some(Grid::Drawn { board: Arc::new(board), style, span }),
            Err(mistake) => self.fail(mistake),
        }
    }

    pub fn query(
        &mut self,
        query: &'a tree::Query,
        first_move: Option<Span>,
    ) -> Option<(Query, Span)> {
        let word = &*query.word.text;
        let mut number =
            || self.typed(query.operand.as_ref()?, NUMBER, Sight::State, &format_args!("`{word}`"));
        let checked = match word {
            "any" => Query::Any,
            "shortest" => Query::Shortest,
            "most" => Query::Most(number()?),
            "least" => Query::Least(number()?),
            _ => Query::Every {
                listed: word != "count",
                unique: word == "unique",
                among: self.among(query, first_move)?,
            },
        };
        Some((checked, query.span))
    }

    fn among(&mut self, query: &'a tree::Query, first_move: Option<Span>) -> Option<Among> {
        let Some(among) = &query.among else { return Some(Among::All) };
        match (&*among.text, first_move) {
            ("shortest", _) => Some(Among::Shortest),
            ("by", _) => {
                self.untyped(query.operand.as_ref()?, Sight::State, &"`by`").map(Among::By)
            }
            (_, None) => Some(Among::UpToSymmetry),
            (_, Some(first_move)) => self.fail(
                Diagnostic::error(
                    "symmetry-with-moves",
                    "`up to symmetry` is for puzzles without moves",
                )
                .label(among.span.through(query.span), "compares arrangements of pieces")
                .label(first_move, "but this puzzle has a move")
                .help(format!(
                    "write `{0}` alone, or `{0} by ...` to say which solutions are the same",
                    query.word.text
                )),
            ),
        }
    }

    fn expectation(&mut self, what: &Word, number: Option<&Word>) -> Option<Expectation> {
        let Some(number) = number else {
            return Some(match &*what.text {
                "unique" => Expectation::Unique,
                "solvable" => Expectation::Solvable,
                _ => Expectation::Unsolvable,
            });
        };
        let expectation = match &*what.text {
            "cost" => number.text.parse().ok().map(Expectation::Cost),
            "count" => number.text.parse().ok().map(Expectation::Count),
            _ => number.text.parse().ok().map(Expectation::Value),
        };
        expectation.or_else(|| self.fail(number_too_large(number.span)))
    }
}
