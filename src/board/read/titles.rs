//! Picks a board's title from the comments and prose around it.

/// The title in a line such as `Title: Boxworld 1`.
pub fn declared(lines: &[String]) -> Option<&str> {
    lines.iter().find_map(|line| {
        let (key, title) = text_of(line).split_once(':')?;
        key.eq_ignore_ascii_case("title").then(|| title.trim())
    })
}

/// The title that a paragraph gives. One that opens the file may have a preamble above its title.
pub fn of(lines: &[String], opens_file: bool) -> Option<&str> {
    let pick = |wanted: fn(&str) -> bool| {
        let mut texts = lines.iter().filter(|line| wanted(line)).map(|line| text_of(line));
        let is_title = |text: &&str| text.contains(char::is_alphanumeric) && !is_remark(text);
        if opens_file { texts.rfind(is_title) } else { texts.find(is_title) }
    };
    declared(lines)
        .or_else(|| pick(|line| line.trim_start().starts_with(';')))
        .or_else(|| pick(|_| true))
}

fn text_of(line: &str) -> &str {
    line.trim().trim_start_matches(';').trim_end_matches([',', ';']).trim()
}

/// The other keys of the usual level format.
fn is_remark(text: &str) -> bool {
    let keys = ["author", "comment", "comment-end", "date", "email", "homepage", "solution"];
    text.split_once(':').is_some_and(|(key, _)| keys.iter().any(|k| k.eq_ignore_ascii_case(key)))
}
