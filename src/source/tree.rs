//! Builds a document's value and layout from tokens, within limits on depth, size and aliases.

use foldhash::HashMap;

use super::layout::{Node, Style};
use super::tokens::{MAX_DEPTH, Shape, SyntaxError, Token, too_deep};
use crate::json::{Json, Map, Text, key_order};

/// The limit for one object, or one item of a List. It is over twice what fits in etcd's largest object.
const MAX_VALUES: usize = 1_000_000;
/// Weights are roughly bytes of memory: this much for a value, and its text besides.
const VALUE_WEIGHT: usize = 48;
/// As in kubectl, aliases may make a document a hundred times what is written.
const MAX_ALIAS_GROWTH: usize = 100;
const MAX_COPIED_WEIGHT: usize = 32 << 20;
/// About ten times the weight of ordinary YAML.
const COPIED_WEIGHT_PER_BYTE: usize = 64;

pub const UNICODE_SPACES: [char; 2] = ['\u{a0}', '\u{3000}'];
pub const UNICODE_SPACE_ERROR: &str =
    "a no-break or wide space stands here, which is a letter to YAML; type a plain space";

/// The weight that aliases may copy in one part of a file. It is the part's share of the file's allowance, so that
/// splitting an alias bomb into many documents gains nothing.
pub fn copy_allowance(part_bytes: usize, file_bytes: usize) -> usize {
    let per_byte = (MAX_COPIED_WEIGHT / file_bytes.max(1)).max(COPIED_WEIGHT_PER_BYTE);
    part_bytes.saturating_mul(per_byte).min(MAX_COPIED_WEIGHT)
}

struct Anchored {
    json: Json,
    weight: usize,
    height: usize,
}

#[derive(Default)]
struct Usage {
    values: usize,
    written: usize,
    aliased: usize,
    anchored: usize,
    deepest: usize,
}

pub struct Builder<Tokens> {
    tokens: Tokens,
    anchors: HashMap<usize, Anchored>,
    usage: Usage,
    copy_allowance: usize,
    in_list_items: bool,
    /// The children of every list and map that is still open.
    items: Vec<Json>,
    members: Vec<(Text, Json)>,
    nodes: Vec<Node>,
}

impl<Tokens: Iterator<Item = Result<Token, SyntaxError>>> Builder<Tokens> {
    pub fn new(tokens: Tokens, copy_allowance: usize) -> Self {
        let (items, members, nodes) = (Vec::new(), Vec::with_capacity(32), Vec::with_capacity(32));
        Self {
            tokens,
            anchors: HashMap::default(),
            usage: Usage::default(),
            copy_allowance,
            in_list_items: false,
            items,
            members,
            nodes,
        }
    }

    pub fn next_document(&mut self) -> Result<Option<(Json, Node)>, SyntaxError> {
        self.tokens.next().map(|token| self.value(token?, 0)).transpose()
    }

    fn token(&mut self, within: usize) -> Result<Token, SyntaxError> {
        self.tokens.next().unwrap_or_else(|| Err(SyntaxError(within, "what starts here never ends".into())))
    }

    /// Most values are scalars without an anchor, and need none of the bookkeeping of [`Self::any_value`].
    #[inline(always)]
    fn value(&mut self, token: Token, depth: usize) -> Result<(Json, Node), SyntaxError> {
        let Token { shape: Shape::Scalar(json), style, anchor: 0, span } = token else {
            return self.any_value(token, depth);
        };
        self.usage.values += 1;
        self.usage.written += VALUE_WEIGHT + span.len();
        self.usage.deepest = self.usage.deepest.max(depth);
        self.check_limits(span.start)?;
        let span = span.into();
        Ok((json, Node { style, head: span, value: span, ..Node::default() }))
    }

    fn any_value(&mut self, token: Token, depth: usize) -> Result<(Json, Node), SyntaxError> {
        let Token { shape, style, anchor, span } = token;
        let start = span.start;
        let weight_before = self.usage.written + self.usage.aliased;
        let deepest_before = std::mem::replace(&mut self.usage.deepest, depth);
        self.usage.values += 1;
        self.usage.written += VALUE_WEIGHT;
        self.check_limits(start)?;

        let mut node = Node { style, is_map: matches!(shape, Shape::Map), ..Node::default() };
        let first_child = self.nodes.len();
        let (json, mut end) = match shape {
            Shape::Scalar(json) => {
                self.usage.written += span.len();
                (json, span.end)
            }
            Shape::Alias(anchor) => (self.expand(anchor, start)?, span.end),
            Shape::List => self.list(start, depth)?,
            Shape::Map => self.map(start, depth)?,
            Shape::End => return Err(SyntaxError(start, "a value is missing".into())),
        };
        if self.nodes.len() > first_child {
            node.children = self.nodes.split_off(first_child).into();
        }
        if style == Style::Block {
            end = node.children.last().map_or(start, |last| last.value.end());
        }
        if node.is_map {
            node.children.sort_by(|a, b| key_order(&a.key, &b.key));
        }
        node.value = (start..end).into();
        node.head = node.value;

        if anchor != 0 {
            let weight = self.usage.written + self.usage.aliased - weight_before;
            self.usage.anchored += weight;
            self.check_limits(start)?;
            self.anchors.insert(anchor, Anchored { json: json.clone(), weight, height: self.usage.deepest - depth });
        }
        self.usage.deepest = self.usage.deepest.max(deepest_before);
        Ok((json, node))
    }

    fn check_limits(&self, offset: usize) -> Result<(), SyntaxError> {
        let Usage { values, written, aliased, anchored, deepest } = self.usage;
        let cause = if deepest > MAX_DEPTH {
            too_deep()
        } else if values > MAX_VALUES {
            format!("the object holds more than the limit of {MAX_VALUES} values")
        } else if aliased > written * MAX_ALIAS_GROWTH || aliased + anchored > self.copy_allowance {
            "aliases expand to far more than the document holds".to_owned()
        } else {
            return Ok(());
        };
        Err(SyntaxError(offset, cause))
    }

    fn expand(&mut self, anchor: usize, offset: usize) -> Result<Json, SyntaxError> {
        let target = self
            .anchors
            .get(&anchor)
            .ok_or_else(|| SyntaxError(offset, "an alias lies within its own anchor".into()))?;
        self.usage.aliased += target.weight;
        self.usage.deepest += target.height;
        self.check_limits(offset)?;
        Ok(target.json.clone())
    }

    fn list(&mut self, start: usize, depth: usize) -> Result<(Json, usize), SyntaxError> {
        let first = self.items.len();
        loop {
            let token = self.token(start)?;
            if let Shape::End = token.shape {
                return Ok((Json::List(self.items.split_off(first).into()), token.span.end));
            }
            if depth == 1 && self.in_list_items && matches!(token.shape, Shape::Map) {
                self.usage.values = 0;
            }
            let (json, node) = self.value(token, depth + 1)?;
            self.items.push(json);
            self.nodes.push(node);
        }
    }

    fn map(&mut self, start: usize, depth: usize) -> Result<(Json, usize), SyntaxError> {
        let first = self.members.len();
        loop {
            let token = self.token(start)?;
            if let Shape::End = token.shape {
                return Ok((Json::Map(Map::from_top_of(&mut self.members, first)), token.span.end));
            }
            let (key, key_node) = self.value(token, depth + 1)?;
            let head = key_node.value;
            let key: Text = match key {
                // Meant as indentation, it would make the field an unknown one, which no rule sees.
                Json::Text(text) if key_node.style == Style::Plain && text.starts_with(UNICODE_SPACES) => {
                    return Err(SyntaxError(head.start(), UNICODE_SPACE_ERROR.into()));
                }
                Json::Text(text) => text,
                Json::Bool(_) | Json::Int(_) | Json::Float(_) => key.to_string().into(),
                Json::Null => return Err(SyntaxError(head.start(), "a key is empty or null".into())),
                Json::List(_) | Json::Map(_) => {
                    return Err(SyntaxError(
                        head.start(),
                        "a key is a map or a list; is this an unrendered template?".into(),
                    ));
                }
            };
            if depth == 0 {
                self.in_list_items = key == "items";
            }
            let token = self.token(start)?;
            let (json, mut node) = self.value(token, depth + 1)?;
            if key == "<<" && key_node.style == Style::Plain {
                self.merge(json, head.start())?;
            } else {
                self.members.push((key.clone(), json));
            }
            if node.value.is_empty() {
                node.value = (head.end()..head.end()).into();
            }
            (node.key, node.head) = (key, head);
            self.nodes.push(node);
        }
    }

    /// kubectl merges where `<<` stands, so it overrides the keys above it. In a list the first map wins.
    fn merge(&mut self, json: Json, offset: usize) -> Result<(), SyntaxError> {
        let maps = match &json {
            Json::List(items) => items,
            single => std::slice::from_ref(single),
        };
        for map in maps.iter().rev() {
            let Json::Map(map) = map else {
                return Err(SyntaxError(offset, "`<<` takes a map or a list of maps".into()));
            };
            self.members.extend_from_slice(map.members());
        }
        Ok(())
    }
}
