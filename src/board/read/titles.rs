//! Picks a board's title from the comments and prose around it.

use super::prose::{is_markup, is_moves};

/// The other keys of the usual level format.
const REMARKS: &str =
    "author collection comment comment-end copyright date email homepage solution";

/// The title that a paragraph gives, and whether it is declared, as in `Title: Boxworld 1`. A
/// paragraph that opens the file may have a preamble above its title.
pub fn of(lines: &[String], opens_file: bool) -> Option<(&str, bool)> {
    let mut keyed = lines.iter().filter_map(|line| text_of(line).split_once(':'));
    if let Some((_, title)) = keyed.find(|(key, _)| key.eq_ignore_ascii_case("title")) {
        return Some((title.trim(), true));
    }
    [";", ""].into_iter().find_map(|start| {
        let lines = lines.iter().filter(|line| line.trim_start().starts_with(start));
        let mut titles = lines.map(|line| text_of(line)).filter(|text| is_title(text));
        Some((if opens_file { titles.next_back() } else { titles.next() }?, false))
    })
}

fn text_of(line: &str) -> &str {
    line.trim().trim_start_matches(';').trim_end_matches([',', ';']).trim()
}

fn is_title(text: &str) -> bool {
    let key = text.split([':', '(', '/']).next().unwrap_or("").trim_end();
    let is_remark =
        key.len() > 3 && REMARKS.split(' ').any(|remark| remark.eq_ignore_ascii_case(key));
    text.contains(char::is_alphanumeric) && !is_remark && !is_markup(text) && !is_moves(text)
}
