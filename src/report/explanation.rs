//! What `--explain` prints: what was simplified away, what the engine did, and what was not used.

use indexmap::{IndexMap, IndexSet};

use super::counted;
use crate::diagnostic::printable;
use crate::search::{Decline, Reason, Stats};
use crate::task::{Change, Features, Summary};

/// How many statements one line names.
const MOST_NAMED: usize = 4;

pub fn explanation(stats: &Stats) -> String {
    let mut lines = stats.task.as_deref().map(simplified).unwrap_or_default();
    lines.push(format!("engine: {}, {}", stats.engine, counted(stats.states, "state")));
    for method in &stats.methods {
        let counts = stats.counts.iter().filter(|count| count.0 == *method);
        let counts: Vec<_> = counts.map(|(_, count, of)| format!("{count} {of}")).collect();
        let colon = if counts.is_empty() { "" } else { ": " };
        lines.push(format!("  using {method}{colon}{}", counts.join(", ")));
    }
    for (method, reason) in &stats.passed_over {
        lines.push(format!("  not using {method}, {}", because(reason)));
    }
    for (engine, decline) in &stats.declined {
        let reason = match decline {
            Decline::Because(reason) => because(reason),
            Decline::Unsupported(features) => unsupported(*features, stats.task.as_deref()),
        };
        lines.push(format!("  {engine} declined, {reason}"));
    }
    lines.iter().flat_map(|line| [printable(line).to_string(), "\n".to_owned()]).collect()
}

fn because(reason: &Reason) -> String {
    format!("because {}{}", reason.why, blamed(reason.rule.as_deref()))
}

fn blamed(statement: Option<&str>) -> String {
    statement.map(|statement| format!(" (`{statement}`)")).unwrap_or_default()
}

fn unsupported(features: Features, task: Option<&Summary>) -> String {
    let first = features.iter().next().unwrap_or(features);
    let statement = task.and_then(|task| task.features.statement(first));
    format!("because it does not support {}{}", first.name(), blamed(statement))
}

fn simplified(task: &Summary) -> Vec<String> {
    let mut changes = IndexMap::<Change, IndexSet<&str>>::new();
    for (change, statement) in &task.changes {
        changes.entry(*change).or_default().insert(statement);
    }
    let line = |(change, statements): (Change, IndexSet<&str>)| {
        let mut named: Vec<_> =
            statements.iter().take(MOST_NAMED).map(|name| format!("`{name}`")).collect();
        let more = statements.len() - named.len();
        named.extend((more > 0).then(|| format!("and {more} more")));
        format!("simplified: {}: {}", wording(change), named.join(", "))
    };
    changes.into_iter().map(line).collect()
}

fn wording(change: Change) -> &'static str {
    match change {
        Change::DeadMove => "dropped, as it can never apply",
        Change::DeadTransitions => "dropped the cases that can never apply",
        Change::EmptySupply => "dropped a supply that lays nothing",
        Change::EmptyKind => "dropped, as it never has a piece",
        Change::IdleKind => "made a wall, as it never moves",
        Change::ConstantVar => "folded, as it never changes",
        Change::Irrelevant => "dropped, as it cannot bear on the answer",
        Change::Decided => "folded what intervals decide",
        Change::FoldedEffects => "folded its effects into its clauses",
        Change::DeadPrune => "dropped, as it never holds",
        Change::Duplicate => "dropped a duplicate",
        Change::Split => "split at each `or`",
        Change::Masked => "merged the forbidden cells into one mask",
        Change::PrefixRule => "pruned all that spells no prefix of the goal",
    }
}
