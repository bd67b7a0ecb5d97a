//! One Kubernetes object: its document, with its kind and namespace settled.

use std::fmt;

use serde::Serialize;

use super::kind::{self, Kind};
use super::{Labels, PodLike, Uid};
use crate::json::{At, Json, Path, Step, Text};

#[derive(Clone, Debug)]
pub struct Object {
    json: Json,
    kind: &'static Kind,
    namespace: Text,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ObjectRef {
    pub api_version: Text,
    pub kind: Text,
    #[serde(skip_serializing_if = "str::is_empty")]
    pub namespace: Text,
    pub name: Text,
}

/// Tells an object from others of its kind, and from an earlier one of its name.
#[derive(Clone, Copy, Debug)]
pub struct ObjectId<'a> {
    pub namespace: &'a str,
    pub name: &'a str,
    /// Empty for one that is not stored yet.
    pub uid: Uid,
}

/// An entry of `metadata.ownerReferences`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Owner {
    pub group: Text,
    pub kind: Text,
    pub name: Text,
}

impl Object {
    /// `default_namespace` is for a namespaced object that names none. The document is not changed.
    pub fn with_kind(json: Json, kind: &'static Kind, default_namespace: &str) -> Self {
        let configured = kind.is_custom().then(|| Kind::configured_workload(kind.group, kind.name));
        let kind = configured.flatten().unwrap_or(kind);
        let named = At::new(&json).dig(&["metadata", "namespace"]).non_empty();
        let namespace = if kind.namespaced { named.unwrap_or(default_namespace).into() } else { Text::default() };
        Self { json, kind, namespace }
    }

    pub fn from_file(json: Json, default_namespace: &str) -> Self {
        let root = At::new(&json);
        let mut kind = Kind::known_or_guessed(root.get("apiVersion").text(), root.get("kind").text());
        let names_namespace = root.dig(&["metadata", "namespace"]).non_empty().is_some();
        if names_namespace && !kind.namespaced && kind.is_undeclared() {
            kind = Kind::custom(kind.group, kind.version, kind.name, kind.plural, true);
        }
        Self::with_kind(json, kind, default_namespace)
    }

    pub fn from_request(json: Json, namespace: &str) -> Self {
        let root = At::new(&json);
        let (group, name) = (kind::group_of(root.get("apiVersion").text()), root.get("kind").text());
        let kind = Kind::known(group, name).or_else(|| Kind::configured_workload(group, name));
        Self::with_kind(json, kind.unwrap_or(&kind::OTHER), namespace)
    }

    pub fn json(&self) -> &Json {
        &self.json
    }

    /// Another version of the same object.
    pub fn with_json(&self, json: Json) -> Self {
        Self { json, kind: self.kind, namespace: self.namespace.clone() }
    }

    /// See [`Json::share`].
    pub fn share(&self) -> Self {
        self.with_json(self.json.share())
    }

    pub fn into_json(self) -> Json {
        self.json
    }

    /// [`kind::OTHER`] for an undeclared kind in a request; [`Object::kind_name`] is always exact.
    pub fn kind(&self) -> &'static Kind {
        self.kind
    }

    pub fn is(&self, kind: &Kind) -> bool {
        self.kind == kind
    }

    pub fn kind_name(&self) -> &str {
        if self.kind.name.is_empty() { self.root().get("kind").text() } else { self.kind.name }
    }

    pub fn group(&self) -> &str {
        if self.kind.name.is_empty() { kind::group_of(self.root().get("apiVersion").text()) } else { self.kind.group }
    }

    /// Empty for a cluster-scoped object.
    pub fn namespace(&self) -> &str {
        &self.namespace
    }

    /// The name, or its `generateName` prefix while the API server has not chosen one.
    pub fn name(&self) -> &str {
        let metadata = self.metadata();
        metadata.get("name").non_empty().unwrap_or_else(|| metadata.get("generateName").text())
    }

    pub fn uid(&self) -> Uid {
        Uid::of(self.metadata().get("uid").text())
    }

    pub fn id(&self) -> ObjectId<'_> {
        ObjectId { namespace: self.namespace(), name: self.name(), uid: self.uid() }
    }

    #[inline]
    pub fn root(&self) -> At<'_> {
        At::new(&self.json)
    }

    #[inline]
    pub fn metadata(&self) -> At<'_> {
        self.root().get("metadata")
    }

    #[inline]
    pub fn spec(&self) -> At<'_> {
        self.root().get("spec")
    }

    pub fn labels(&self) -> Labels {
        Labels::of(self.metadata().get("labels"))
    }

    pub fn label<'a>(&'a self, key: &'a str) -> At<'a> {
        self.metadata().get("labels").get(key)
    }

    pub fn annotation<'a>(&'a self, key: &'a str) -> At<'a> {
        self.metadata().get("annotations").get(key)
    }

    pub fn has_finalizer(&self, name: &str) -> bool {
        self.metadata().get("finalizers").strings().any(|finalizer| finalizer == name)
    }

    pub fn is_being_deleted(&self) -> bool {
        self.metadata().get("deletionTimestamp").exists()
    }

    pub fn is_from_helm(&self) -> bool {
        self.label("app.kubernetes.io/managed-by").text() == "Helm"
    }

    /// Whether Helm or Argo CD runs it as one step of an install.
    pub fn is_hook(&self) -> bool {
        ["helm.sh/hook", "argocd.argoproj.io/hook"].iter().any(|key| self.annotation(key).exists())
    }

    /// The owner that is marked as the controller. Anyone can write this field.
    pub fn controller(&self) -> Option<Owner> {
        let owner = self.metadata().get("ownerReferences").items().find(|owner| owner.get("controller").is_true())?;
        Some(Owner {
            group: kind::group_of(owner.get("apiVersion").text()).into(),
            kind: owner.get("kind").text().into(),
            name: owner.get("name").text().into(),
        })
    }

    /// Whether a workload's controller made it from that workload's template.
    pub fn is_managed(&self) -> bool {
        self.controller().is_some_and(|owner| owner.workload_kind().is_some())
    }

    /// The Pod, or the Pod template of a workload.
    #[inline]
    pub fn pod(&self) -> Option<PodLike<'_>> {
        PodLike::of(self)
    }

    /// What holds the `metadata` and `spec` of [`Object::pod`].
    pub fn pod_template(&self) -> Option<At<'_>> {
        Some(self.root().dig(self.kind.pod_template?))
    }

    /// Whether the API server refuses an UPDATE that changes this field.
    pub fn is_immutable(&self, path: &Path) -> bool {
        let under = |index: usize, key: &str| matches!(path.0.get(index), Some(Step::Key(step)) if step == key);
        under(0, "spec")
            && ([&kind::POD, &kind::JOB, &kind::PV, &kind::PVC].contains(&self.kind)
                || under(1, "volumeClaimTemplates")
                || under(1, "selector") && self.kind.group == "apps")
    }

    pub fn reference(&self) -> ObjectRef {
        ObjectRef {
            api_version: self.root().get("apiVersion").str().map_or_else(|| self.kind.api_version().into(), Text::from),
            kind: self.kind_name().into(),
            namespace: self.namespace.clone(),
            name: self.name().into(),
        }
    }
}

impl Owner {
    /// Its kind, if that makes Pods from a template.
    pub fn workload_kind(&self) -> Option<&'static Kind> {
        let known = Kind::known(&self.group, &self.kind);
        let workload = known.filter(|owner| kind::CONTROLLERS.contains(owner) || owner.is_custom_workload());
        workload.or_else(|| Kind::configured_workload(&self.group, &self.kind))
    }
}

/// `Deployment shop/web`, or `Node worker-1`.
impl fmt::Display for ObjectRef {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.namespace.as_str(), self.name.as_str()) {
            (_, "") => write!(formatter, "{}", self.kind),
            ("", name) => write!(formatter, "{} {name}", self.kind),
            (namespace, name) => write!(formatter, "{} {namespace}/{name}", self.kind),
        }
    }
}
