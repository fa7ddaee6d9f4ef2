//! Gathers the glyphs that a file knows: those that its rules name or read, and its grids show.

use hashbrown::HashSet;
use unicode_segmentation::UnicodeSegmentation;

use super::Setting;
use crate::board::Alphabet;
use crate::check::expr::{Binder, BoundId, Expr, Node, Operation, Quantifier, Scalar};
use crate::check::rules::{Effect, Grid, Rules};

/// `settings` are the call's, since a `param` may name a glyph.
pub fn alphabet(rules: &Rules, settings: &[(usize, Setting)]) -> Alphabet {
    let (alphabet, bound, seen, texts) = Default::default();
    let mut gathering = Gathering {
        rules,
        settings,
        alphabet,
        bound,
        fors: Vec::new(),
        seen,
        texts,
        in_floor: true,
        reads_text: false,
    };
    rules.floors.iter().for_each(|floor| gathering.visit(floor));
    gathering.in_floor = false;
    for piece in &rules.pieces {
        gathering.bound =
            piece.family.iter().map(|binder| (binder.variable, &binder.list)).collect();
        piece.expressions().into_iter().for_each(|expr| gathering.visit(expr));
    }
    gathering.bound.clear();
    gathering.fors.extend(rules.moves.iter().flat_map(|rule| &rule.binders));
    for effect in rules.all_effects() {
        if let Effect::Every { binders, .. } = effect {
            gathering.fors.extend(binders);
        }
    }
    rules.expressions_outside_pieces().into_iter().for_each(|expr| gathering.visit(expr));
    gathering.finish()
}

struct Gathering<'a> {
    rules: &'a Rules,
    settings: &'a [(usize, Setting)],
    alphabet: Alphabet,
    /// Each variable in scope, with its list or its argument.
    bound: Vec<(BoundId, &'a Expr)>,
    /// The binders of every `for`. A variable that is not in scope is of one of these.
    fors: Vec<&'a Binder>,
    /// The shared expressions that have been visited, and whether as the operand of `drawn`.
    seen: HashSet<(*const Expr, bool)>,
    texts: Vec<&'a str>,
    in_floor: bool,
    reads_text: bool,
}

impl<'a> Gathering<'a> {
    fn visit(&mut self, expr: &'a Expr) {
        use Operation as Op;
        let (alphabet, outer) = (&mut self.alphabet, self.bound.len());
        match &expr.node {
            Node::Glyph(glyph) => _ = alphabet.glyphs.insert((**glyph).into()),
            Node::CharacterRange(low, high) => _ = alphabet.characters.insert(*low..=*high),
            Node::NumberRange(low, high) => _ = alphabet.numbers.insert(*low..=*high),
            Node::Text(text) => self.texts.push(text),
            Node::Let(body) if !self.seen.insert((&raw const **body, false)) => return,
            Node::Quantifier { binder, .. } => self.bound.push((binder.variable, &binder.list)),
            Node::Call { arguments, .. } => {
                self.bound.extend(arguments.iter().map(|(variable, value)| (*variable, value)));
            }
            Node::Apply(Op::Drawn, shown) => {
                // Programs write 0 for an empty cell among numbers.
                alphabet
                    .numbers
                    .extend((shown[0].ty.innermost() == Some(Scalar::Number)).then_some(0..=0));
                self.name(&shown[0], outer);
            }
            Node::Apply(Op::Value, _) => alphabet.any_number = true,
            Node::Apply(Op::Regions, cells) => {
                alphabet.any_word |= !matches!(cells[0].node, Node::Layer(_));
            }
            Node::Apply(Op::Glyph | Op::Spelled, _) => self.reads_text = true,
            Node::Apply(Op::Everywhere | Op::Board | Op::Edge | Op::Row | Op::Column, _) => {
                alphabet.anything |= self.in_floor;
            }
            _ => {}
        }
        expr.parts().into_iter().for_each(|part| self.visit(part));
        self.bound.truncate(outer);
    }

    /// Names each value that `expr`, or an item of it, can have, or else all of its type. It sees
    /// the first `scope` variables.
    fn name(&mut self, expr: &'a Expr, scope: usize) {
        let alphabet = &mut self.alphabet;
        match &expr.node {
            Node::Text(glyph) => _ = alphabet.glyphs.insert((**glyph).into()),
            Node::Number(number) => _ = alphabet.numbers.insert(*number..=*number),
            Node::Let(body) if !self.seen.insert((&raw const **body, true)) => {}
            Node::Let(body) => self.name(body, 0),
            Node::Param(index) => self.name_param(*index),
            Node::Bound(variable)
                if let Some(at) =
                    self.bound[..scope].iter().rposition(|bound| bound.0 == *variable) =>
            {
                if self.seen.insert((self.bound[at].1, true)) {
                    self.name(self.bound[at].1, at);
                }
            }
            Node::Bound(variable) if self.fors.iter().any(|it| it.variable == *variable) => {
                for Binder { variable: own, list, .. } in self.fors.clone() {
                    if own == variable && self.seen.insert((list, true)) {
                        self.name(list, 0);
                    }
                }
            }
            Node::Apply(Operation::Range, ends)
                if let (Node::Number(low), Node::Number(high)) = (&ends[0].node, &ends[1].node) =>
            {
                alphabet.numbers.insert(*low..=*high);
            }
            Node::Apply(operation @ (Operation::List | Operation::Join | Operation::If), parts) => {
                for part in &parts[usize::from(*operation == Operation::If)..] {
                    self.name(part, scope);
                }
            }
            Node::Apply(Operation::Item, parts) => self.name(&parts[0], scope),
            Node::Quantifier { quantifier: Quantifier::Join, binder, body } => {
                // What is bound past `scope` is put back afterwards.
                let hidden = self.bound.split_off(scope);
                self.bound.push((binder.variable, &binder.list));
                self.name(body, scope + 1);
                self.bound.pop();
                self.bound.extend(hidden);
            }
            _ if expr.ty.innermost() == Some(Scalar::Text) => {
                alphabet.any_word = true;
            }
            _ => _ = alphabet.numbers.insert(i64::MIN..=i64::MAX),
        }
    }

    fn name_param(&mut self, index: usize) {
        let (rules, Alphabet { glyphs, numbers, .. }) = (self.rules, &mut self.alphabet);
        if !self.seen.insert((&raw const rules.params[index].value, true)) {
            return;
        }
        for (_, setting) in self.settings.iter().filter(|set| set.0 == index) {
            match setting {
                Setting::Text(glyph) => _ = glyphs.insert((**glyph).into()),
                Setting::Texts(all) => glyphs.extend(all.iter().map(Box::from)),
                Setting::Number(number) => _ = numbers.insert(*number..=*number),
                Setting::Numbers(all) => numbers.extend(all.iter().map(|&number| number..=number)),
                Setting::Truth(_) | Setting::Truths(_) | Setting::Written(_) => {}
            }
        }
        for (_, setting) in self.settings.iter().filter(|set| set.0 == index) {
            if let Setting::Written(value) = setting {
                self.name(value, 0);
            }
        }
        self.name(&rules.params[index].value, 0);
        let replacements = rules.levels.iter().flat_map(|level| &level.params);
        replacements.filter(|param| param.0 == index).for_each(|param| self.name(&param.1, 0));
    }

    fn finish(self) -> Alphabet {
        let Self { rules, settings, mut alphabet, mut texts, reads_text, .. } = self;
        // `glyph(to) == "#"` names a glyph too, as does the `+` in a word to be spelled.
        if reads_text {
            alphabet.any_word = true;
            texts.extend(settings.iter().filter_map(|(_, setting)| match setting {
                Setting::Text(text) => Some(&**text),
                _ => None,
            }));
            for text in texts.into_iter().filter(|text| !text.chars().all(char::is_alphanumeric)) {
                let signs =
                    text.graphemes(true).filter(|part| !part.starts_with(char::is_alphanumeric));
                alphabet.glyphs.extend(signs.chain([text]).map(Box::from));
            }
        }
        let mut boards = HashSet::new();
        for level in [&rules.own].into_iter().chain(&rules.levels) {
            match &level.grid {
                Grid::Blank { .. } => _ = alphabet.shown.insert(".".into()),
                Grid::Drawn { board, .. } if boards.insert(&raw const **board) => {
                    alphabet.shown.extend(board.glyphs().map(Box::from));
                }
                Grid::Drawn { .. } => {}
            }
        }
        alphabet
    }
}
