//! The survey of one board, for a person at a terminal.

use super::Analysis;
use crate::board::read::Style;
use crate::diagnostic::printable;
use crate::model::{State, redrawn};
use crate::report::story::words::{self, counted, grouped};
use crate::report::story::{Ground, Stage};
use crate::report::text::block::{Block, Ink, Look};
use crate::report::text::boards;
use crate::report::text::sketch::Sketch;
use crate::search::{Known, Reach, Survey, Verdict};

/// A longer histogram has several depths in a row, unless all is asked for.
const MOST_BARS: usize = 32;
const LONGEST_BAR: usize = 40;

impl Analysis<'_> {
    pub fn page(&self, look: Look) -> String {
        let logic = self.model.logic;
        let title = words::heading(logic.title.as_deref(), self.level);
        let mut page = title.map(|title| look.paragraph(&title, Ink::Accent)).unwrap_or_default();
        match self.survey {
            Survey::Moves(reach) => {
                page.extend(self.findings(reach, look));
                page.section(histogram(&reach.depths, look));
                if let Some((cost, state)) = &reach.hardest {
                    page.section(self.hardest(*cost, state, look));
                }
            }
            Survey::Layouts(layouts) => page.extend(self.layouts(layouts, look)),
            Survey::Stopped(limit, states) => {
                let stop = words::verdict(logic, &Verdict::Stopped(*limit, Known::default()), None);
                let text = format!("{stop} It had seen {}.", counted(states, "state"));
                page.extend(look.paragraph(&text, Ink::Strong));
            }
        }
        page.to_string()
    }

    fn findings(&self, reach: &Reach, look: Look) -> Block {
        let headline = format!("{} can be reached.", counted(reach.states(), "state"));
        let shortest = match (
            reach.cost.map(|cost| words::cost(self.model.logic, cost)),
            &reach.shortest_solutions,
        ) {
            (None, _) => "there is no solution".into(),
            (Some(cost), None) => format!("{cost}; not counted, because a move can be free"),
            (Some(cost), Some(count)) if *count == 1u8.into() => {
                format!("{cost}, and it is unique")
            }
            (Some(cost), Some(count)) => format!("{cost}, in {}", counted(count, "way")),
        };
        let dead_ends = match reach.dead_ends {
            0 => "none".into(),
            dead => format!("{}, from which no goal can be reached", counted(dead, "state")),
        };
        let moves = self.idle_moves(reach).into_iter().map(|name| format!("move {name}"));
        let prunes = self.idle_prunes(reach).into_iter().map(|name| format!("prune {name}"));
        let idle = Some(moves.chain(prunes).collect::<Vec<_>>().join(", "))
            .filter(|idle| !idle.is_empty());
        let idle = idle.unwrap_or_else(|| "nothing".into());
        let facts = [
            ("Shortest solution", shortest),
            ("Goal states", grouped(reach.goals)),
            ("Dead ends", dead_ends),
            ("Never fired", idle),
        ];
        let mut block = look.paragraph(&headline, Ink::Strong);
        let flags = [
            ("Cancelled", &reach.cancelled, "by an effect's prune"),
            ("Never ends", &reach.endless, "so those moves do not exist"),
        ];
        let remarks = flags.into_iter().filter_map(|(label, flags, why)| {
            let names = Some(self.flagged(flags)).filter(|names| !names.is_empty())?;
            Some((label, format!("move {} in some states, {why}", names.join(", move "))))
        });
        let lines = facts.into_iter().chain(remarks).map(|(label, fact)| {
            let mut line = look.line(&format!("{label:19}"), Ink::Faint);
            line.push(&printable(&fact), look.style(Ink::Plain));
            line
        });
        block.section(Block(lines.collect()));
        block
    }

    fn hardest(&self, cost: u64, state: &State, look: Look) -> Block {
        let intro = format!("The hardest position takes {}.", words::cost(self.model.logic, cost));
        if !boards::is_drawable(self.model, look) {
            return look.paragraph(
                &format!("{intro} It is too large to draw; --json lists its pieces."),
                Ink::Plain,
            );
        }
        let Some((grid, style)) = redrawn(self.host, self.model, state, self.style) else {
            let scene = Stage::new(self.model, state);
            let mut block = look.paragraph(
                &format!("{intro} No grid was found that starts these rules from it."),
                Ink::Plain,
            );
            block.section(Sketch::of_stage(&scene, &Ground::new(&scene), &[]).draw(look));
            block.extend(Block(
                words::vars(&scene).iter().map(|var| look.line(var, Ink::Plain)).collect(),
            ));
            return block;
        };
        let rows = || grid.lines().fold(String::new(), |rows, row| rows + "    " + row + "\n");
        let grid = match style {
            Style::List => grid.clone(),
            Style::Plain => format!("\"\"\"\n{}  \"\"\"", rows()),
            Style::Fenced => format!("fenced \"\"\"\n{}  \"\"\"", rows()),
            Style::Exact => format!("exact \"\"\"\n{}  \"\"\"", rows()),
        };
        let level = format!("level \"Hardest\" {{\n  grid {grid}\n}}");
        let mut block = look.paragraph(&format!("{intro} As a level:"), Ink::Plain);
        block.section(Block(
            level.lines().map(|line| look.line(&printable(line), Ink::Plain)).collect(),
        ));
        block
    }
}

fn histogram(depths: &[u64], look: Look) -> Block {
    let span = if look.full { 1 } else { depths.len().div_ceil(MOST_BARS).max(1) };
    let bars: Vec<u64> = depths.chunks(span).map(|some| some.iter().sum()).collect();
    let Some(&tallest) = bars.iter().max() else { return Block::default() };
    let label = |index: usize| match (index * span, (index * span + span).min(depths.len()) - 1) {
        (first, last) if first == last => first.to_string(),
        (first, last) => format!("{first}-{last}"),
    };
    let labels = (0..bars.len()).map(|index| label(index).len()).fold("Moves".len(), usize::max);
    let counts = grouped(tallest).len().max("States".len());
    let longest = LONGEST_BAR.min(look.width.saturating_sub(labels + counts + 4)) as u64;
    let lines = bars.iter().enumerate().map(|(index, &count)| {
        let mut line = look
            .line(&format!("{:>labels$}  {:>counts$} ", label(index), grouped(count)), Ink::Plain);
        let eighths = (8 * longest * count).div_ceil(tallest) as usize;
        let bar = "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
        line.push(&bar, look.style(Ink::Accent));
        line
    });
    Block(lines.collect()).under(look.line(
        &format!("{:>labels$}  {:>counts$} at that distance from the start", "Moves", "States"),
        Ink::Faint,
    ))
}
