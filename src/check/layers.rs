//! Reads the drawings of layers.

use std::sync::Arc;

use super::checker::Checker;
use super::expr::{Expr, Node};
use super::mention::Role;
use super::moves::{repeated, repeats};
use super::names::{Found, Sought};
use super::rules::{Grid, Layer};
use super::symbols::Declaration;
use super::term::every;
use super::types::CELLS;
use crate::board::read::{self, Style};
use crate::diagnostic::Diagnostic;
use crate::syntax::tree::{self, Body, Statement, Word};

impl<'a> Checker<'a> {
    /// The layers that `statements` leave on a grid that had those `inherited`.
    pub fn layers(
        &mut self,
        statements: &'a [Statement],
        grid: Option<&Grid>,
        inherited: Option<Vec<Option<Layer>>>,
    ) -> Option<Vec<Option<Layer>>> {
        let drawn = every(written(statements).map(|(name, drawing)| {
            let layer = drawing.map_or(Some(None), |drawing| self.layer(drawing, grid).map(Some));
            self.layer_index(name).zip(layer)
        }));
        let mut layers = inherited?;
        layers.resize(self.layer_names.len(), None);
        for (index, layer) in drawn? {
            layers[index] = layer;
        }
        Some(layers)
    }

    pub fn refuse_repeated_layers(&mut self, level: &[Statement]) {
        for (again, first) in repeats(written(level).map(|(name, _)| name)) {
            let message = format!("this level already draws `{}`", again.text);
            self.report(repeated(message, again.span, first).help("remove one of them"));
        }
    }

    fn layer_index(&mut self, name: &Word) -> Option<usize> {
        let used = self.symbols.get(&*name.text).is_some_and(|symbol| symbol.used);
        let found = self.find(name, Sought::Declared(Role::Layer))?;
        let Found::Symbol(symbol, Declaration::Layer(index)) = found else {
            let help = "a level can only draw a name that `layer` declares";
            return self.misused(name, found, "a `layer`", help);
        };
        self.symbols[symbol].used = used;
        if self.symbols[symbol].name.span != name.span {
            self.mention(symbol, name.span, Some(CELLS));
        }
        Some(index)
    }

    fn layer(&mut self, drawing: &tree::Grid, grid: Option<&Grid>) -> Option<Layer> {
        let grid_is_exact = matches!(grid, Some(Grid::Drawn { style: Style::Exact, .. }));
        let (style, span) = match *drawing {
            tree::Grid::Block { exact, inside } if exact || grid_is_exact => (Style::Exact, inside),
            tree::Grid::Block { inside, .. } => (Style::Plain, inside),
            tree::Grid::List(span) => (Style::List, span),
            tree::Grid::Blank { .. } => unreachable!("a layer is drawn"),
        };
        match read::parse(self.written(span), style, span) {
            Ok(board) => Some(Layer { board: Arc::new(board), span }),
            Err(mistake) => self.fail(mistake),
        }
    }

    /// Whether it is a layer's name, or stands for one.
    pub fn is_layer(&self, expr: &Expr) -> bool {
        match expr.unfolded().node {
            Node::Bound(variable) => self.layer_arguments.contains(&variable),
            ref node => matches!(node, Node::Layer(_)),
        }
    }

    /// Only the layer's own name brings its glyphs to `regions`.
    pub fn warn_regions_of_alias(&mut self, operand: &Expr) {
        if self.is_layer(operand) && !matches!(operand.node, Node::Layer(_)) {
            let message = "this splits the cells by the glyphs of the grid, not of the layer";
            self.report(
                Diagnostic::warning("regions-of-alias", message)
                    .label(operand.span, "only the cells of a layer")
                    .help(
                        "write the layer's own name in `regions(...)`; a `let` may name that list",
                    ),
            );
        }
    }
}

fn written(statements: &[Statement]) -> impl Iterator<Item = (&Word, Option<&tree::Grid>)> {
    statements.iter().filter_map(|statement| match &statement.body {
        Body::Layer { name, drawing } => Some((name, drawing.as_ref())),
        _ => None,
    })
}
