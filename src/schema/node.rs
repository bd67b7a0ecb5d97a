//! The one form into which every schema is read.

use std::ops::Deref;

use crate::json::{Json, Text, key_order};
use crate::k8s::Release;

/// A position in [`Document::nodes`]. Nodes refer to each other by it, since a type may contain itself.
pub(super) type NodeId = usize;

/// Schemas that refer to each other.
#[derive(Debug, Default)]
pub struct Document {
    pub(super) nodes: Vec<Node>,
}

/// The schema of one value. It dereferences to its [`Node`].
#[derive(Clone, Copy)]
pub struct Schema<'a> {
    document: &'a Document,
    node: &'a Node,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Type {
    #[default]
    Any,
    /// Named fields, or a map whose values all have one schema.
    Object,
    Array,
    String,
    Integer,
    Number,
    Boolean,
    IntOrString,
    Quantity,
}

/// How server-side apply merges a list.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum ListType {
    /// It is replaced whole.
    #[default]
    Atomic,
    Set,
    /// Its items are known by these fields.
    Map(Box<[Text]>),
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    /// For one of Kubernetes' own types, its name: `Container`.
    pub name: Text,
    pub value_type: Type,
    /// OpenAPI's `format`: `int32`, `byte`, `date-time`.
    pub format: Text,
    /// Sorted by name.
    pub(super) fields: Box<[Field]>,
    /// The items of a list, or the values of a map.
    pub(super) element: Option<NodeId>,
    pub list_type: ListType,
    /// Server-side apply replaces this object whole.
    pub is_atomic: bool,
    pub keeps_unknown_fields: bool,
    /// It has an `apiVersion`, a `kind` and `metadata`, whether or not it lists them.
    pub is_resource: bool,
    pub is_nullable: bool,
    pub default: Option<Json>,
    /// The values of an enum. Empty if any value is allowed.
    pub allowed: Box<[Json]>,
    pub limits: Option<Box<Limits>>,
}

#[derive(Clone, Debug, Default)]
pub struct Field {
    pub name: Text,
    pub(super) schema: NodeId,
    /// As OpenAPI declares it. The validation of Kubernetes' own kinds requires both more and less.
    pub is_required: bool,
    pub releases: Releases,
    /// A strategic merge patch merges this list, by `merge_key` if its items are objects.
    pub merges: bool,
    pub merge_key: Option<Text>,
    /// A strategic merge patch may clear the fields that `$retainKeys` does not name.
    pub retains_keys: bool,
}

/// The releases that have a field or a kind. `None` reaches past the ends of the table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Releases {
    pub first: Option<Release>,
    pub last: Option<Release>,
}

/// What a custom resource's schema demands beyond types.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Limits {
    pub pattern: Option<Text>,
    pub minimum: Option<f64>,
    pub maximum: Option<f64>,
    pub excludes_minimum: bool,
    pub excludes_maximum: bool,
    pub multiple_of: Option<f64>,
    /// The fewest and the most characters of a string, items of a list, or members of an object.
    pub length: [Option<usize>; 2],
    pub items: [Option<usize>; 2],
    pub members: [Option<usize>; 2],
    /// Required keys that the same schema does not describe, as in the branches of a `oneOf`.
    pub also_required: Box<[Text]>,
    pub rules: Box<[CelRule]>,
    pub(super) all_of: Box<[NodeId]>,
    pub(super) any_of: Box<[NodeId]>,
    pub(super) one_of: Box<[NodeId]>,
    pub(super) not: Option<NodeId>,
}

/// An entry of `x-kubernetes-validations`.
#[derive(Clone, Debug, PartialEq)]
pub struct CelRule {
    pub rule: String,
    pub message: String,
    pub message_expression: String,
    pub field_path: String,
    /// It names `oldSelf`, and runs on creation all the same.
    pub has_optional_old_self: bool,
}

impl Document {
    pub(super) fn schema(&self, id: NodeId) -> Schema<'_> {
        Schema { document: self, node: &self.nodes[id] }
    }

    pub(super) fn add(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        self.nodes.len() - 1
    }
}

impl<'a> Schema<'a> {
    /// As dereferencing, but for as long as the document lives.
    pub fn node(self) -> &'a Node {
        self.node
    }

    pub fn fields(self) -> impl ExactSizeIterator<Item = (&'a Field, Schema<'a>)> + Clone {
        self.node.fields.iter().map(move |field| (field, self.document.schema(field.schema)))
    }

    pub fn field(self, name: &str) -> Option<(&'a Field, Schema<'a>)> {
        let position = self.node.fields.binary_search_by(|field| key_order(&field.name, name)).ok()?;
        let field = &self.node.fields[position];
        Some((field, self.document.schema(field.schema)))
    }

    /// The schema of a list's items.
    pub fn items(self) -> Option<Self> {
        self.element_of(Type::Array)
    }

    /// The schema of a map's values, where its keys are the user's own.
    pub fn values(self) -> Option<Self> {
        self.element_of(Type::Object)
    }

    /// The schema of the value under a key, whether that is a field or a key of a map.
    pub fn member(self, key: &str) -> Option<Self> {
        self.field(key).map(|(_, schema)| schema).or_else(|| self.values())
    }

    pub fn all_of(self) -> impl ExactSizeIterator<Item = Self> + Clone {
        self.branches(|limits| &limits.all_of)
    }

    pub fn any_of(self) -> impl ExactSizeIterator<Item = Self> + Clone {
        self.branches(|limits| &limits.any_of)
    }

    pub fn one_of(self) -> impl ExactSizeIterator<Item = Self> + Clone {
        self.branches(|limits| &limits.one_of)
    }

    /// The schema that a value must not match.
    pub fn negated(self) -> Option<Self> {
        Some(self.document.schema(self.node.limits.as_ref()?.not?))
    }

    fn branches(self, of: fn(&Limits) -> &[NodeId]) -> impl ExactSizeIterator<Item = Self> + Clone {
        self.node.limits.as_deref().map_or(&[][..], of).iter().map(move |id| self.document.schema(*id))
    }

    fn element_of(self, container: Type) -> Option<Self> {
        // A branch of `anyOf` and its like states no type.
        let fits = self.value_type == container || self.value_type == Type::Any;
        self.node.element.filter(|_| fits).map(|id| self.document.schema(id))
    }
}

impl Deref for Schema<'_> {
    type Target = Node;

    fn deref(&self) -> &Node {
        self.node
    }
}

impl Releases {
    pub fn contains(self, release: Release) -> bool {
        self.first.is_none_or(|first| first <= release) && self.last.is_none_or(|last| release <= last)
    }
}
