//! YAML and JSON text as one kind of token stream, with byte offsets into the file.

use std::borrow::Cow;
use std::ops::Range;

use base64::prelude::{BASE64_STANDARD, Engine};
use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, StructureStyle, Tag};

use super::layout::Style;
use super::leniency::restore_value;
use super::scalar::resolve;
use crate::json::Json;

pub const MAX_DEPTH: usize = 128;

pub enum Shape {
    Scalar(Json),
    Alias(usize),
    List,
    Map,
    End,
}

pub struct Token {
    pub shape: Shape,
    pub style: Style,
    /// The number by which aliases know this node, or 0.
    pub anchor: usize,
    pub span: Range<usize>,
}

/// Why a document cannot be read, and the offset at which that showed.
#[derive(Clone, Debug)]
pub struct SyntaxError(pub usize, pub String);

pub fn too_deep() -> String {
    format!("nesting is deeper than the limit of {MAX_DEPTH} levels")
}

/// `text` is `original`, or a copy of it that was [made standard](super::leniency).
pub fn yaml<'a>(text: &'a str, original: &'a str, base: usize) -> impl Iterator<Item = Result<Token, SyntaxError>> {
    let options = granit_parser::options! { emit_comments: false };
    let offset = move |marker: &granit_parser::Marker| base + marker.byte_offset().unwrap_or_default();
    let structure = |style| if style == StructureStyle::Flow { Style::Flow } else { Style::Block };
    Parser::new_from_str_with_options(text, options).filter_map(move |event| {
        let (event, span) = match event {
            Ok(event) => event,
            Err(error) => {
                let is_too_deep = matches!(error.kind(), ErrorKind::RecursionLimitExceeded);
                let cause = if is_too_deep { too_deep() } else { format!("invalid YAML: {}", error.info()) };
                return Some(Err(SyntaxError(offset(error.marker()), cause)));
            }
        };
        let mut span = offset(&span.start)..offset(&span.end);
        let (shape, style, anchor) = match event {
            Event::Scalar(value, style, anchor, tag) => {
                let style = match style {
                    ScalarStyle::Plain => Style::Plain,
                    ScalarStyle::SingleQuoted => Style::SingleQuoted,
                    ScalarStyle::DoubleQuoted => Style::DoubleQuoted,
                    _ => Style::Literal,
                };
                let written = text.get(span.start - base..span.end - base).unwrap_or_default();
                let value = match original.get(span.start - base..span.end - base) {
                    Some(original) if !std::ptr::eq(original, written) && original != written => {
                        restore_value(value, style, original)
                    }
                    _ => value,
                };
                span.end = span.start + scalar_length(written, &value, style);
                (Shape::Scalar(scalar(&value, style, tag.as_deref())), style, anchor)
            }
            Event::Alias(anchor) => (Shape::Alias(anchor), Style::Alias, 0),
            Event::SequenceStart(style, anchor, _) => (Shape::List, structure(style), anchor),
            Event::MappingStart(style, anchor, _) => (Shape::Map, structure(style), anchor),
            Event::SequenceEnd | Event::MappingEnd => {
                span.end = span.end.min(span.start + 1);
                (Shape::End, Style::Plain, 0)
            }
            _ => return None,
        };
        Some(Ok(Token { shape, style, anchor, span }))
    })
}

/// The parser's span may run on past a scalar, or cover the colon where there is no value at all.
fn scalar_length(written: &str, value: &str, style: Style) -> usize {
    match style {
        Style::Plain if value.is_empty() || (value == "~" && written != "~") => 0,
        Style::Literal if value.ends_with("\n\n") => {
            written.rsplit_once('\n').map_or(0, |(lines, _)| lines.trim_end_matches('\r').len())
        }
        _ => written.trim_end().len(),
    }
}

fn scalar(text: &str, style: Style, tag: Option<&Tag>) -> Json {
    if tag.is_some_and(|tag| tag.suffix() == "binary")
        && let Ok(bytes) = BASE64_STANDARD.decode(text.split_whitespace().collect::<String>())
    {
        return String::from_utf8_lossy(&bytes).as_ref().into();
    }
    let typed = match tag {
        Some(tag) => matches!(tag.core_suffix(), Some("bool" | "float" | "int" | "null")),
        None => style == Style::Plain,
    };
    if typed { resolve(text) } else { text.into() }
}

/// `text` must already be known to be valid JSON, since commas and colons are skipped unchecked.
pub fn json(text: &str, base: usize) -> impl Iterator<Item = Result<Token, SyntaxError>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let separates = |byte: u8| byte.is_ascii_whitespace() || matches!(byte, b',' | b':');
        let start = end + text.get(end..)?.bytes().position(|byte| !separates(byte))?;
        let rest = text.get(start..)?;
        let (shape, style, length) = match rest.bytes().next()? {
            b'{' => (Shape::Map, Style::Flow, 1),
            b'[' => (Shape::List, Style::Flow, 1),
            b'}' | b']' => (Shape::End, Style::Flow, 1),
            b'"' => {
                let Some((value, length)) = json_string(rest) else {
                    return Some(Err(SyntaxError(
                        base + start,
                        "invalid JSON: half of a surrogate pair in a string".into(),
                    )));
                };
                (Shape::Scalar(value.as_ref().into()), Style::DoubleQuoted, length)
            }
            _ => {
                let length = rest.bytes().position(|byte| separates(byte) || matches!(byte, b'}' | b']'))?;
                (Shape::Scalar(resolve(rest.get(..length)?)), Style::Plain, length)
            }
        };
        end = start + length;
        Some(Ok(Token { shape, style, anchor: 0, span: base + start..base + end }))
    })
}

/// The string that `text` starts with, and its length in the source.
fn json_string(text: &str) -> Option<(Cow<'_, str>, usize)> {
    let stop = 1 + text.bytes().skip(1).position(|byte| matches!(byte, b'"' | b'\\'))?;
    if text.as_bytes().get(stop) == Some(&b'"') {
        return Some((text.get(1..stop)?.into(), stop + 1));
    }
    let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
    let value = strings.next()?.ok()?;
    Some((value.into(), strings.byte_offset()))
}
