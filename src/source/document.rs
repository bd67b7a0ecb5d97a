//! Cuts a file into documents as kubectl does and parses each by itself, so that a broken one hides no other.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use serde::de::IgnoredAny;

use super::file::{Position, SourceError, SourceFile, line_end_of};
use super::layout::{Node, Style};
use super::leniency::make_standard;
use super::tokens::{self, SyntaxError, Token};
use super::tree::{Builder, UNICODE_SPACE_ERROR, UNICODE_SPACES, copy_allowance};
use crate::json::{Json, Path};

/// Below this a file is parsed on the calling thread, and reading a configuration starts no thread pool.
const PARALLEL_BYTES: usize = 256 << 10;
/// Bounds the work of parsing a document again after each [`make_standard`].
const REPARSED_BYTES: usize = 16 << 20;

#[derive(Clone, Debug)]
pub struct Document {
    pub json: Json,
    pub(super) layout: Node,
    pub(super) file: Arc<SourceFile>,
    /// The text that holds this document and no other.
    pub(super) piece: Option<Piece>,
}

impl Document {
    /// Where the key or item at `path` is written, or else its nearest ancestor.
    pub fn locate(&self, path: &Path) -> Position {
        self.file.position(self.layout.nearest(&path.0).head.start())
    }

    /// Fails on a repeated key. In a configuration, letting the last one win would drop settings in silence.
    pub fn refuse_repeated_keys(&self) -> Result<(), SourceError> {
        let Some(member) = self.layout.repeated() else { return Ok(()) };
        let cause = format!("`{}` is given twice, and only the second would count; merge the two.", member.key);
        Err(self.file.error(member.head.start(), cause))
    }

    /// The position that follows `prefix` within the string at `path`, however that is quoted, escaped or folded.
    pub fn locate_within(&self, path: &Path, prefix: &str) -> Position {
        let node = self.layout.nearest(&path.0);
        let written = self.file.text.get(node.value.start()..node.value.end()).unwrap_or_default();
        let mut rest = match node.style {
            Style::Literal if written.starts_with(['|', '>']) => written.split_once('\n').map_or("", |(_, body)| body),
            Style::SingleQuoted | Style::DoubleQuoted => written.get(1..).unwrap_or_default(),
            _ => written,
        };
        // Quoting only adds characters and changes white space, so the others are found in their order.
        for letter in prefix.chars().filter(|letter| !letter.is_whitespace()) {
            rest = rest.split_once(letter).map_or(rest, |(_, after)| after);
            if letter == '\'' && node.style == Style::SingleQuoted
                || letter == '\\' && node.style == Style::DoubleQuoted
            {
                rest = rest.strip_prefix(letter).unwrap_or(rest);
            }
        }
        self.file.position(node.value.end() - rest.trim_start().len())
    }
}

/// The documents that are not empty, or the first error.
pub fn parse_documents(file: &str, text: &str) -> Result<Vec<Document>, SourceError> {
    parse_each(&Arc::new(SourceFile::new(file, text.to_owned()))).into_iter().collect()
}

pub fn read_documents(path: &std::path::Path) -> Result<Vec<Document>, SourceError> {
    parse_each(&Arc::new(SourceFile::open(path)?)).into_iter().collect()
}

pub fn parse_each(file: &Arc<SourceFile>) -> Vec<Result<Document, SourceError>> {
    if let Some(offset) = file.text.find('\0') {
        return vec![
            Err(file.error(offset, "a NUL character is not allowed; if the file is UTF-16, save it as UTF-8")),
        ];
    }
    let pieces: Vec<Piece> = sections(&file.text).into_iter().flat_map(|range| pieces(&file.text, range)).collect();
    if file.text.len() < PARALLEL_BYTES {
        pieces.into_iter().flat_map(|piece| parse_piece(file, piece)).collect()
    } else {
        pieces.into_par_iter().flat_map_iter(|piece| parse_piece(file, piece)).collect()
    }
}

/// What lies between the `---` and `...` lines.
fn sections(text: &str) -> Vec<Range<usize>> {
    let mut sections = Vec::new();
    let mut start = 0;
    let line_end = line_end_of(text);
    let line_starts = [0].into_iter().chain(memchr::memchr_iter(line_end as u8, text.as_bytes()).map(|end| end + 1));
    for offset in line_starts.filter(|offset| text[*offset..].starts_with(['-', '.', '\u{feff}'])) {
        let line = text[offset..].split_inclusive(line_end).next().unwrap_or_default();
        // Files that were joined with `cat` keep their byte order marks.
        if let Some(rest) = line.trim_start_matches('\u{feff}').strip_prefix("---") {
            let bare = rest.trim().is_empty() || rest.trim_start().starts_with('#');
            if bare || rest.starts_with([' ', '\t']) {
                sections.push(start..offset);
                start = if bare { offset + line.len() } else { offset };
            }
        }
        if line.starts_with("...") && line.trim_end() == "..." {
            sections.push(start..offset);
            start = offset + line.len();
        }
    }
    sections.push(start..text.len());
    let has_content =
        |line: &str| !line.starts_with('%') && !matches!(line.trim_start().chars().next(), None | Some('#'));
    sections.retain(|range| text[range.clone()].split(line_end).any(has_content));
    sections
}

#[derive(Clone, Debug)]
pub(super) enum Piece {
    Json(Range<usize>),
    Yaml(Range<usize>),
    /// Starts like JSON but is invalid, for the reason given. It may still be YAML in flow style.
    NotJson(Range<usize>, SyntaxError),
}

/// A section is YAML, or any number of JSON values.
fn pieces(text: &str, Range { mut start, end }: Range<usize>) -> Vec<Piece> {
    let mut pieces = Vec::new();
    loop {
        let rest = text[start..end].trim_start_matches([' ', '\t', '\r', '\n', '\u{feff}']);
        let Some(inner) = rest.strip_prefix(['{', '[']) else {
            pieces.extend((!rest.is_empty()).then_some(Piece::Yaml(start..end)));
            return pieces;
        };
        start = end - rest.len();
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
        let length = match values.next() {
            Some(Err(error)) if inner.trim_start().starts_with('"') => {
                let next_value = rest.find("\n{").filter(|_| tokens::yaml(rest, rest, 0).any(|token| token.is_err()));
                let length = next_value.map_or(rest.len(), |at| at + 1);
                pieces.push(Piece::NotJson(start..start + length, json_error(&rest[..length], start, &error)));
                length
            }
            Some(Err(_)) | None => {
                pieces.push(Piece::Yaml(start..end));
                rest.len()
            }
            Some(Ok(_)) => {
                pieces.push(Piece::Json(start..start + values.byte_offset()));
                values.byte_offset()
            }
        };
        start += length;
    }
}

fn json_error(text: &str, base: usize, error: &serde_json::Error) -> SyntaxError {
    let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let offset = (line_start + error.column().saturating_sub(1)).min(text.trim_end().len());
    let message = error.to_string();
    SyntaxError(base + offset, format!("invalid JSON: {}", message.split(" at line ").next().unwrap_or_default()))
}

pub(super) fn parse_piece(file: &Arc<SourceFile>, piece: Piece) -> Vec<Result<Document, SourceError>> {
    let built = match piece.clone() {
        Piece::Json(range) => build(tokens::json(&file.text[range.clone()], range.start), 0),
        Piece::Yaml(range) => build_yaml(&file.text, range),
        Piece::NotJson(range, error) => build_yaml(&file.text, range).map_err(|_| error),
    };
    match built {
        Ok(trees) => {
            let piece = (trees.len() == 1).then_some(piece);
            let document = |(json, layout)| Ok(Document { json, layout, file: file.clone(), piece: piece.clone() });
            trees.into_iter().map(document).collect()
        }
        Err(SyntaxError(offset, cause)) => vec![Err(file.error(offset, cause))],
    }
}

fn build_yaml(file: &str, range: Range<usize>) -> Result<Vec<(Json, Node)>, SyntaxError> {
    let original = &file[range.clone()];
    let mut text = Cow::from(original);
    let mut attempts_left = REPARSED_BYTES / file.len().max(1) + 1;
    loop {
        match build(tokens::yaml(&text, original, range.start), copy_allowance(range.len(), file.len())) {
            Err(SyntaxError(offset, _))
                if attempts_left > 0 && make_standard(&mut text, offset - range.start).is_some() =>
            {
                attempts_left -= 1
            }
            built => {
                return built
                    .map_err(|error| with_template_hint(file, with_unicode_space_hint(file, range.start, error)));
            }
        }
    }
}

/// Adds a hint when the line has `{{`, since the parser's own message never mentions templates.
fn with_template_hint(file: &str, SyntaxError(offset, cause): SyntaxError) -> SyntaxError {
    let (before, after) = file.split_at_checked(offset).unwrap_or_default();
    let line = [before.rsplit('\n').next(), after.lines().next()].map(Option::unwrap_or_default).concat();
    let is_template = line.contains("{{") && cause.starts_with("invalid YAML");
    SyntaxError(offset, if is_template { format!("{cause}; is this an unrendered template?") } else { cause })
}

/// Points at a no-break space on the failing line or the one before. Text pasted from a web page has them.
fn with_unicode_space_hint(file: &str, start: usize, SyntaxError(offset, cause): SyntaxError) -> SyntaxError {
    let lines = file.get(start..offset).unwrap_or_default().rmatch_indices('\n').nth(1);
    let from = lines.map_or(start, |(at, _)| start + at);
    let text = file.get(from..offset).unwrap_or_default();
    let separates = |at: &usize| text[..*at].ends_with([':', '-']) || text[..*at].trim_end_matches(' ').ends_with('\n');
    match text.match_indices(UNICODE_SPACES).map(|(at, _)| at).find(separates) {
        Some(at) if cause.starts_with("invalid YAML") => SyntaxError(from + at, UNICODE_SPACE_ERROR.into()),
        _ => SyntaxError(offset, cause),
    }
}

fn build(
    tokens: impl Iterator<Item = Result<Token, SyntaxError>>,
    copy_allowance: usize,
) -> Result<Vec<(Json, Node)>, SyntaxError> {
    let mut builder = Builder::new(tokens, copy_allowance);
    let mut trees = Vec::with_capacity(1);
    while let Some(tree) = builder.next_document()? {
        trees.extend((tree.0 != Json::Null).then_some(tree));
    }
    Ok(trees)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        match parse_documents("f", text) {
            Ok(documents) => documents.iter().map(|document| document.json.to_string()).collect::<Vec<_>>().join(" "),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn documents_are_cut_as_kubectl_cuts_them() {
        assert_eq!(
            read("%YAML 1.1\n---\n# only this\n--- # a\r\na: 1\r\n...\n---\n--- {b: 2}\n"),
            r#"{"a":1} {"b":2}"#
        );
        assert_eq!(
            read("{\"a\":1.0}{\n\t\"b\":\"\\ud83d\\ude00\\/\"}\n---\n  c: []\n  d:"),
            r#"{"a":1} {"b":"😀/"} {"c":[],"d":null}"#
        );
        assert_eq!(read("{\"a\": 1, # YAML after all\n b: 2,}"), r#"{"a":1,"b":2}"#);
        assert_eq!(read("{\"a\": [\n{\"b\": 1},\n]}"), r#"{"a":[{"b":1}]}"#);
    }

    #[test]
    fn errors_count_lines_from_the_top_of_the_file() {
        assert!(read("a: 1\n---\nb: 1\n c: 2\n").starts_with("f:4:3: invalid YAML"));
        assert_eq!(read("{}\n{\"a\": 1\n \"b\": 2}"), "f:3:2: invalid JSON: expected `,` or `}`");
        assert!(read("{\"a\":\n\"\\ud83d \"}").starts_with("f:2:1: invalid JSON: half of a surrogate pair"));
        assert!(read("a: 1\n---\nb:\u{a0}1\nc: 2\n").starts_with("f:3:3: a no-break or wide space"));
        assert!(read("a:\n\u{a0} b: 1\n").starts_with("f:2:1: a no-break or wide space"));
        assert!(read("a:\n\tb: 1\n").starts_with("f:2:2: invalid YAML: tabs"));
        assert!(read(&format!("{}a: [{}é, *b]", "\n".repeat(600), "é,".repeat(600))).starts_with("f:601:1208:"));
    }

    #[test]
    fn a_path_leads_to_its_key_or_the_nearest_ancestor() {
        let documents = parse_documents("f", "x: 1\n---\n# é\nlist:\n- é: 1\n- {é: 1, b: &b {c: 1}, d: *b}\n").unwrap();
        let item = Path::default().key("list").index(1);
        let at = |path: Path| documents[1].locate(&path);
        assert_eq!(at(Path::default()), Position { line: 4, column: 1 });
        assert_eq!(at(item.key("b")), Position { line: 6, column: 10 });
        assert_eq!(at(item.key("d").key("c")), Position { line: 6, column: 24 });
        assert_eq!(at(item.key("gone").index(3)), Position { line: 6, column: 3 });
    }
}
