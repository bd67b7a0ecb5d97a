//! Builds a [`Json`] from the text of a review. Parsing is the largest part of a review's cost, and jiter's pull
//! parser needs far fewer instructions than serde's visitors do.

use std::iter::once_with;

use jiter::{Jiter, JiterError, JiterResult, Peek};

use super::decode::DEEPEST;
use super::{Json, Map, Member, Text};

impl Json {
    pub fn parse(text: &[u8]) -> Result<Self, JiterError> {
        Parser::read(text, DEEPEST)
    }

    /// Reads back what a `Json` was written as, however deep that was. Invalid text gives null.
    pub fn parse_own(text: &[u8]) -> Self {
        Parser::read(text, usize::MAX).unwrap_or_default()
    }
}

struct Parser<'t> {
    tokens: Jiter<'t>,
    /// Values nested deeper are read as null.
    deepest: usize,
    /// The children of every list and map that is still open.
    items: Vec<Json>,
    members: Vec<Member>,
}

impl Parser<'_> {
    fn read(text: &[u8], deepest: usize) -> JiterResult<Json> {
        let (items, members) = (Vec::with_capacity(16), Vec::with_capacity(64));
        let mut parser = Parser { tokens: Jiter::new(text), deepest, items, members };
        let first = parser.tokens.peek()?;
        let json = parser.value(first, 0)?;
        parser.tokens.finish().map(|()| json)
    }

    #[inline(always)]
    fn value(&mut self, start: Peek, depth: usize) -> JiterResult<Json> {
        match start {
            _ if depth > self.deepest => self.skip(start).map(|()| Json::Null),
            Peek::String => Ok(Json::Text(self.tokens.known_str()?.into())),
            Peek::Object => self.map(depth).map(Json::Map),
            Peek::Array => self.list(depth),
            Peek::Null => self.tokens.known_null().map(|()| Json::Null),
            Peek::True | Peek::False => self.tokens.known_bool(start).map(Json::Bool),
            _ => self.tokens.known_number_bytes(start).map(number),
        }
    }

    fn list(&mut self, depth: usize) -> JiterResult<Json> {
        let first = self.items.len();
        let mut next = self.tokens.known_array()?;
        while let Some(start) = next {
            let item = self.value(start, depth + 1)?;
            self.items.push(item);
            next = self.tokens.array_step()?;
        }
        Ok(Json::List(self.items.split_off(first).into_boxed_slice()))
    }

    fn map(&mut self, depth: usize) -> JiterResult<Map> {
        let first = self.members.len();
        let mut next = self.tokens.known_object()?;
        while let Some(key) = next {
            let key = Text::from(key);
            match self.tokens.peek()? {
                // Most values are texts and maps. Built straight into the stack, they are spared two slow copies.
                Peek::String if depth < self.deepest => {
                    let text = self.tokens.known_str()?;
                    self.members.extend(once_with(|| (key, Json::Text(text.into()))));
                }
                Peek::Object if depth < self.deepest => {
                    let map = self.map(depth + 1)?;
                    self.members.extend(once_with(|| (key, Json::Map(map))));
                }
                start => {
                    let value = self.value(start, depth + 1)?;
                    self.members.push((key, value));
                }
            }
            next = self.tokens.next_key()?;
        }
        Ok(Map::from_top_of(&mut self.members, first))
    }

    /// Passes over a value of any depth. jiter's own `known_skip` gives up at 200 levels.
    #[cold]
    fn skip(&mut self, mut start: Peek) -> JiterResult<()> {
        // For each container that is open, whether it is a map.
        let mut open: Vec<bool> = Vec::new();
        loop {
            let mut next = match start {
                Peek::Array => self.tokens.known_array()?,
                Peek::Object if self.tokens.known_object()?.is_some() => Some(self.tokens.peek()?),
                Peek::Object => None,
                scalar => self.tokens.known_skip(scalar).map(|()| None)?,
            };
            open.extend(next.map(|_| start == Peek::Object));
            start = loop {
                if let Some(child) = next {
                    break child;
                }
                next = match open.last() {
                    None => return Ok(()),
                    Some(false) => self.tokens.array_step()?,
                    Some(true) if self.tokens.next_key()?.is_some() => Some(self.tokens.peek()?),
                    Some(true) => None,
                };
                if next.is_none() {
                    open.pop();
                }
            };
        }
    }
}

/// A number beyond the range of a float is read as null.
fn number(digits: &[u8]) -> Json {
    let digits = str::from_utf8(digits).unwrap_or_default();
    let float = || digits.parse().ok().filter(|value: &f64| value.is_finite());
    digits.parse().map(Json::Int).ok().or_else(|| float().map(Json::Float)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_reads_what_serde_reads() {
        let deep = |open: &str, close: &str| format!("[{}1{}, 2]", open.repeat(10_000), close.repeat(10_000));
        let texts = [
            include_str!("../../examples/review.json").to_owned(),
            r#" {"b": [1, -2, 1.5, 1e3, 18446744073709551615], "a": "\u00e9\n", "b2": {}, "a": [null, true]} "#.into(),
            deep("[[], ", ", {}]"),
            deep(r#"{"a": 0, "b": "#, r#", "c": "d"}"#),
        ];
        for text in texts {
            assert_eq!(Json::parse(text.as_bytes()).unwrap(), serde_json::from_str(&text).unwrap());
        }
    }

    #[test]
    fn broken_text_is_refused() {
        let unclosed = "[".repeat(1000);
        for text in [&b""[..], b"{} x", b"[1,]", b"{\"a\"}", b"\"\xff\"", b"NaN", b"01", b"-", unclosed.as_bytes()] {
            assert!(Json::parse(text).is_err(), "{text:?}");
        }
    }
}
