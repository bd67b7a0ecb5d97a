//! Text that a tool replaces before the API server sees it, and which therefore cannot be judged.

use crate::json::{At, Json};

/// Whether the text holds a variable (`${A}`, `$A`, `$(A)`, `{{ a }}`, `<path:a>`) or is encrypted by SOPS.
pub fn may_change(text: &str) -> bool {
    // It is asked of nearly every key and value, and nearly none has any of these.
    if !text.bytes().any(|byte| matches!(byte, b'$' | b'{' | b'[' | b'<')) {
        return false;
    }
    let starts_variable = |rest: &str| rest.starts_with(|next: char| next.is_ascii_uppercase() || "{(_".contains(next));
    text.split('$').skip(1).any(starts_variable) || text.contains("{{") || stands_for_any_type(text)
}

/// Whether a value of any type may take its place. A script that only mentions a variable stays text.
pub fn stands_for_any_type(text: &str) -> bool {
    let is_variable = text.len() > 1 && text.starts_with('$') && !text.contains('\n');
    let ends_in_variable = text.contains("${") && text.ends_with('}') && !text.contains(char::is_whitespace);
    is_variable || ends_in_variable || ["{{", "ENC[", "<path:"].iter().any(|start| text.starts_with(start))
}

/// The text here, unless it is empty or may change.
pub fn known(at: At<'_>) -> Option<&str> {
    at.non_empty().filter(|text| !may_change(text))
}

/// Whether any key or text within the value may change.
pub fn holds_placeholder(value: &Json) -> bool {
    match value {
        Json::Text(text) => may_change(text),
        Json::List(items) => items.iter().any(holds_placeholder),
        Json::Map(map) => map.members().iter().any(|(key, value)| may_change(key) || holds_placeholder(value)),
        _ => false,
    }
}

pub fn is_unsure(at: At<'_>) -> bool {
    at.value().is_some_and(holds_placeholder)
}
