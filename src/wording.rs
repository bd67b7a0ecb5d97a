//! Phrases that messages share.

use std::borrow::Cow;
use std::fmt::Display;

/// Among many sorted names, a hint looks only at this many on either side of the wrong one.
pub const NEIGHBOURS: usize = 128;

/// The candidate that is most likely what was meant by `name`, if any is close.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    /// Bounds the work for one message. Kubernetes names end at 253 bytes.
    const MOST_CANDIDATES: usize = 2000;
    const LONGEST_NAME: usize = 253;
    let closeness = |candidate: &'a str| {
        let (shorter, longer) = if name.len() < candidate.len() { (name, candidate) } else { (candidate, name) };
        if shorter.is_empty() || longer.len() > LONGEST_NAME || candidate == name {
            return None;
        }
        let allowed = (longer.len() / 3).max(1);
        let extends = shorter.len() >= 2 && (longer.starts_with(shorter) || longer.ends_with(shorter));
        if !extends && longer.len() - shorter.len() > allowed {
            return None;
        }
        let (written, meant) = differing_parts(name, candidate);
        let distance = strsim::osa_distance(&written.to_lowercase(), &meant.to_lowercase());
        (extends || distance <= allowed && distance < shorter.len()).then_some((distance, candidate))
    };
    candidates.into_iter().take(MOST_CANDIDATES).filter_map(closeness).min().map(|(_, candidate)| candidate)
}

/// Without the start and the end that the two have in common, which add nothing to their edit distance.
fn differing_parts<'a>(one: &'a str, other: &'a str) -> (&'a str, &'a str) {
    let is_shared = |(first, second): &(u8, u8)| first == second && first.is_ascii();
    let start = one.bytes().zip(other.bytes()).take_while(is_shared).count();
    let (one, other) = (&one[start..], &other[start..]);
    let end = one.bytes().rev().zip(other.bytes().rev()).take_while(is_shared).count();
    (&one[..one.len() - end], &other[..other.len() - end])
}

/// "; did you mean `web-svc`?", or a full stop.
pub fn did_you_mean<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(name, candidates).map_or_else(|| ".".to_owned(), |near| format!("; did you mean `{near}`?"))
}

/// "`a`, `b`, `c` and 4 more".
pub fn listed<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 3;
    let mut items = items.into_iter();
    let mut words: Vec<String> = items.by_ref().take(SHOWN).map(|item| format!("`{item}`")).collect();
    match items.count() {
        0 => {}
        more => words.push(format!("{more} more")),
    }
    match words.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => words.concat(),
    }
}

/// "1 Node", "3 Nodes".
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    let ending = if count == "1" { "" } else { "s" };
    format!("{count} {noun}{ending}")
}

/// A message and its remedy, for outputs that have one text for both.
pub fn with_fix(message: &str, remedy: &str) -> String {
    if remedy.is_empty() { message.to_owned() } else { format!("{message} Fix: {remedy}") }
}

/// Whether a character of users' text could start a line, move the cursor, turn the direction or spoil XML.
pub fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// Whether it is all printable ASCII, as nearly all text is. This is much quicker than a look at each character.
pub fn is_plain(text: &str) -> bool {
    text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~'))
}

/// "a cpu", "an ephemeral-storage".
pub fn with_article(word: &str) -> String {
    let article = if word.starts_with(['a', 'e', 'i', 'o', 'u', 'A', 'E', 'I', 'O', 'U']) { "an" } else { "a" };
    format!("{article} {word}")
}

/// The innermost error. The outer ones of an HTTP client say only "client error (Connect)".
pub fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}

/// A value as one word of a command that people may paste into a shell.
pub fn shell_word(value: &str) -> Cow<'_, str> {
    match value {
        "" => Cow::Borrowed(value),
        _ => shlex::try_quote(value).unwrap_or(Cow::Borrowed("?")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typo_or_a_suffix_is_near_and_another_word_is_not() {
        assert_eq!(nearest("web", ["db", "web-svc"]), Some("web-svc"));
        assert_eq!(nearest("bare-pdo", ["bare-pod", "bare-pod-x"]), Some("bare-pod"));
        assert_eq!(nearest("web", ["api", "db"]), None);
        assert_eq!(nearest("größe-web", ["grüße-web"]), Some("grüße-web"));
    }

    #[test]
    fn long_lists_are_cut() {
        assert_eq!(listed(["a"]), "`a`");
        assert_eq!(listed(["a", "b"]), "`a` and `b`");
        assert_eq!(listed(1..=5), "`1`, `2`, `3` and 2 more");
    }
}
