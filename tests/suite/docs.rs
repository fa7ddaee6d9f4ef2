//! Runs the examples in the README, the tutorial and the reference.
//!
//! Each `puzzle` block must pass `puzzle test`, and is saved under the name in its first line if
//! that is `# NAME.puzzle`. In a `console` block, each `$ puzzle ...` must print the lines under it,
//! where `...` stands for any text.

use crate::binary::Folder;

fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}

fn arguments(command: &str) -> Vec<&str> {
    let parts = command.split('"').enumerate();
    parts
        .flat_map(
            |(index, part)| {
                if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() }
            },
        )
        .collect()
}

fn matches(printed: &str, shown: &str) -> bool {
    let tidy = |text: &str| text.trim().lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
    let (printed, shown) = (tidy(printed), tidy(shown));
    let mut parts = shown.split("...");
    let rest = printed.strip_prefix(parts.next().unwrap());
    let rest = parts.try_fold(rest, |rest, part| Some(Some(rest?.split_once(part)?.1))).flatten();
    rest.is_some_and(|rest| rest.is_empty() || shown.ends_with("..."))
}

/// How many examples there were.
fn run_examples(page: &str) -> usize {
    let (folder, mut examples) = (Folder::new(), 0);
    for (language, block) in blocks(page) {
        if language == "puzzle" {
            let first = block.lines().next().unwrap().trim_start_matches("# ");
            let name = if first.ends_with(".puzzle") { first } else { "example.puzzle" };
            folder.write(name, block);
            let run = folder.run(&["test", name]);
            assert!(run.status == 0 && run.stderr.is_empty(), "{block}\n{run:#?}");
            examples += 1;
        } else if language == "console" {
            for session in block.split("$ puzzle ").skip(1) {
                let (command, shown) = session.split_once('\n').unwrap();
                let run = folder.run(&arguments(command));
                let printed = run.stderr + &run.stdout;
                assert!(matches(&printed, shown), "puzzle {command} printed\n{printed}");
                examples += 1;
            }
        }
    }
    examples
}

#[test]
fn the_readme_s_examples_run() {
    assert!(run_examples(include_str!("../../README.md")) >= 2);
}

#[test]
fn the_tutorial_s_examples_run() {
    assert!(run_examples(include_str!("../../docs/tutorial.md")) >= 10);
}

#[test]
fn the_drawings_of_pencil_puzzles_are_current() {
    assert!(run_examples(include_str!("../../docs/seeing.md")) >= 1);
}

#[test]
fn the_reference_s_examples_run() {
    assert!(run_examples(include_str!("../../docs/language.md")) >= 9);
}
