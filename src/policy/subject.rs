//! What a policy sees of a request, or of a file's or stored object presented as a CREATE.

use std::cell::{Cell, OnceCell};
use std::sync::LazyLock;

use serde_json::json;

use super::definition::Policy;
use super::kinds::Kinds;
use super::kyverno::template_as_pod;
use super::matching::Target;
use crate::cel::{Error, Host, Input};
use crate::cluster::{Known, Stored, Unknown, View, WhyUnknown};
use crate::framework::Context;
use crate::json::{At, Json};
use crate::k8s::{Kind, Labels, Object, Operation, Request, defaults, kind};

static NULL: Json = Json::Null;

/// The user that `matchConditions` see in `check` and `audit`, where there is no request.
static ORDINARY_USER: LazyLock<Json> =
    LazyLock::new(|| json!({"username": "plimsoll", "groups": ["system:authenticated"]}).into());

/// Fields that the API server assigns before policies run, and whose values a file cannot predict.
const ASSIGNED_FIELDS: [&str; 5] = ["creationTimestamp", "healthCheckNodePort", "managedFields", "nodePort", "uid"];

/// The object or request that a policy is run on.
pub struct Subject<'a> {
    pub target: Target<'a>,
    /// The version that the object is in.
    pub version: &'a str,
    pub cluster: View<'a>,
    pub object: &'a Object,
    pub request: Option<&'a Request>,
    /// The policy is Kyverno's and is written for Pods, so it sees this workload's template as one.
    pub is_template: bool,
    /// An earlier policy has mutated this request's object, and the API server would have added defaults to that.
    pub lacks_defaults: bool,
    kinds: &'a Kinds,
    as_created: &'a OnceCell<Json>,
    /// The templates of the object and of the old one, as Pods.
    templates: [OnceCell<Json>; 2],
    simulated_request: OnceCell<Json>,
    simulated_namespace: OnceCell<Json>,
    named_namespace: OnceCell<Json>,
}

impl<'a> Subject<'a> {
    pub fn new(policy: &'a Policy, object: &'a Object, cx: &Context<'a>) -> Self {
        let kinds = &*policy.kinds;
        let (mut target, version) = match cx.request {
            Some(request) => {
                let [group, version, resource] =
                    ["group", "version", "resource"].map(|key| request.field("resource").get(key).text());
                (Target { group, resource, subresource: request.subresource(), operation: request.operation }, version)
            }
            None => {
                let kind = object.kind();
                let resource = kinds.defined(kind).map_or_else(|| policy.matcher.plural_of(kind), |kind| kind.plural);
                let version = object.root().get("apiVersion").text().rsplit('/').next().unwrap_or_default();
                (Target { group: kind.group, resource, subresource: "", operation: Operation::Create }, version)
            }
        };
        let is_controller =
            policy.kyverno.as_ref().is_some_and(|kyverno| kyverno.pod_controllers.contains(&object.kind()));
        let is_template = is_controller && target.subresource.is_empty() && version == "v1" && object.pod().is_some();
        if is_template {
            (target.group, target.resource) = (kind::POD.group, kind::POD.plural);
        }
        let [simulated_request, simulated_namespace, named_namespace] = Default::default();
        let Context { cluster, request, as_created, .. } = *cx;
        Self {
            target,
            version,
            cluster,
            object,
            kinds,
            request,
            is_template,
            lacks_defaults: false,
            as_created,
            templates: Default::default(),
            simulated_request,
            simulated_namespace,
            named_namespace,
        }
    }

    pub fn unknown(&self, why: WhyUnknown) -> Unknown {
        Unknown { kind: self.object.kind(), why }
    }

    /// The version that the client used, before the API server converted the object for the webhook.
    pub fn requested_version(&self) -> &str {
        self.request.and_then(|request| request.field("requestResource").get("version").str()).unwrap_or(self.version)
    }

    pub fn name(&self) -> &str {
        self.request.map_or(self.object.name(), |request| request.field("name").text())
    }

    fn is_namespace(&self) -> bool {
        self.target.group.is_empty() && self.target.resource == kind::NAMESPACE.plural
    }

    /// Empty for a cluster-scoped object, which a Namespace is.
    pub fn namespace(&self) -> &str {
        if self.is_namespace() { "" } else { self.selector_namespace() }
    }

    /// The namespace that a selector is matched against. For a Namespace, that is itself.
    pub fn selector_namespace(&self) -> &str {
        if self.is_namespace() {
            return self.object.name();
        }
        self.request.map_or(self.object.namespace(), |request| request.field("namespace").text())
    }

    pub fn namespace_labels(&self) -> Known<Labels> {
        if self.is_namespace() {
            // A write to a subresource is matched by the labels that are stored.
            let stored =
                self.request.and_then(|request| request.old.as_ref()).filter(|_| !self.target.subresource.is_empty());
            return Ok(stored.unwrap_or(self.object).labels());
        }
        Ok(self.stored_namespace()?.map(|stored| stored.meta.labels.clone()).unwrap_or_default())
    }

    fn stored_namespace(&self) -> Known<Option<Stored<'a, ()>>> {
        self.cluster.named(&kind::NAMESPACE).get_or_fetch("", self.selector_namespace())
    }

    /// The labels of the old object and of the new one. An `objectSelector` matches if it selects either.
    pub fn labels(&self) -> impl Iterator<Item = At<'a>> {
        let old = self.request.and_then(|request| request.old.as_ref());
        let objects = old.into_iter().chain([self.object]).map(Object::metadata);
        objects.filter(|metadata| metadata.exists()).map(|metadata| metadata.get("labels"))
    }

    fn is_file(&self) -> bool {
        self.request.is_none() && !defaults::is_stored(self.object.json())
    }

    /// The document that expressions read: `object`, or on DELETE `oldObject`.
    pub fn document(&self) -> &Json {
        let whole = match self.is_file() || self.lacks_defaults {
            true => self.as_created.get_or_init(|| self.with_defaults(self.object)),
            false => self.object.json(),
        };
        match self.is_template {
            true => self.templates[0].get_or_init(|| template_as_pod(&self.object.with_json(whole.share()))),
            false => whole,
        }
    }

    /// What [`Subject::document`] stands for in the object as it is written.
    pub fn root(&self) -> At<'a> {
        self.object.pod_template().filter(|_| self.is_template).unwrap_or(self.object.root())
    }

    /// What [`Subject::document`] would be for a mutated copy of the object.
    pub fn presented(&self, mutated: &Object) -> Json {
        let whole = self.with_defaults(mutated);
        if self.is_template { template_as_pod(&mutated.with_json(whole)) } else { whole }
    }

    fn with_defaults(&self, object: &Object) -> Json {
        if !self.is_file() {
            return defaults::after_mutation(object);
        }
        let created = defaults::as_created(object);
        let definition = self.kinds.definition(object.kind(), self.cluster);
        definition.map(|definition| defaults::with_schema(&created, definition, true)).unwrap_or(created)
    }

    fn old_document(&self) -> &Json {
        match self.request.and_then(|request| request.old.as_ref()) {
            Some(old) if self.is_template => self.templates[1].get_or_init(|| template_as_pod(old)),
            old => old.map_or(&NULL, Object::json),
        }
    }

    /// A parameter with the defaults of its schema, if it comes from a file.
    pub fn defaulted(&self, kind: &Kind, params: &Json) -> Option<Json> {
        let definition = (!defaults::is_stored(params)).then(|| self.kinds.definition(kind, self.cluster))??;
        Some(defaults::with_schema(params, definition, false))
    }

    fn envelope(&self) -> &Json {
        if let Some(request) = self.request {
            return &request.envelope;
        }
        self.simulated_request.get_or_init(|| {
            let kind = json!({"group": self.target.group, "version": self.version, "kind": self.object.kind_name()});
            let resource =
                json!({"group": self.target.group, "version": self.version, "resource": self.target.resource});
            let mut request = json!({
                "kind": kind, "requestKind": kind, "resource": resource, "requestResource": resource,
                "name": At::new(self.document()).dig(&["metadata", "name"]).text(),
                "operation": "CREATE", "dryRun": false,
                "options": {"apiVersion": "meta.k8s.io/v1", "kind": "CreateOptions"},
            });
            if !self.selector_namespace().is_empty() {
                request["namespace"] = self.selector_namespace().into();
            }
            request.into()
        })
    }

    /// A Namespace object that has only its name, which needs no cluster lookup.
    fn named_namespace(&self) -> &Json {
        match self.namespace() {
            "" => &NULL,
            name => self.named_namespace.get_or_init(|| json!({"metadata": {"name": name}}).into()),
        }
    }

    /// A namespace that does not exist yet is taken as it would be created.
    fn namespace_object(&self) -> Known<&Json> {
        if self.namespace().is_empty() {
            return Ok(&NULL);
        }
        let bare = || Object::with_kind(self.named_namespace().clone(), &kind::NAMESPACE, "");
        match self.stored_namespace()? {
            Some(stored) => whole(stored),
            None => Ok(self.simulated_namespace.get_or_init(|| defaults::as_created(&bare()))),
        }
    }
}

/// The full JSON of a stored object. Just after a reload, the index may still hold only its digest.
pub fn whole<'a>(stored: Stored<'a, ()>) -> Known<&'a Json> {
    stored.meta.whole().ok_or(Unknown { kind: stored.meta.kind, why: WhyUnknown::NotSynced })
}

/// Supplies `object`, `params` and the other inputs to one evaluation.
pub struct Inputs<'a, 'f> {
    pub policy: &'f Policy,
    pub subject: &'f Subject<'a>,
    pub params: Option<&'f Json>,
    /// In place of the subject's document, once a mutation has changed that.
    pub object: Option<&'f Json>,
    /// Whether `matchConditions` are running, to which the API server gives no `namespaceObject`.
    pub is_matching: Cell<bool>,
    /// What the last [`Error::Unknown`] stood for.
    pub unknown: Cell<Option<Unknown>>,
}

impl<'a, 'f> Inputs<'a, 'f> {
    pub fn new(policy: &'f Policy, subject: &'f Subject<'a>, params: Option<&'f Json>) -> Self {
        Self { policy, subject, params, object: None, is_matching: Cell::new(false), unknown: Cell::new(None) }
    }

    /// Turns the error for a missing `uid` or the like into an unknown, if the object comes from a file.
    pub fn unknown_if_unassigned(&self, error: Error) -> Error {
        let Error::Failed(cause) = &error else { return error };
        let missing = cause.rsplit_once("no such key: ").map(|(_, key)| key);
        if !missing.is_some_and(|key| ASSIGNED_FIELDS.contains(&key)) || !self.subject.is_file() {
            return error;
        }
        self.unknown.set(Some(self.subject.unknown(WhyUnknown::NotAssigned)));
        Error::Unknown
    }

    fn known<T>(&self, known: Known<T>) -> Result<T, Error> {
        known.inspect_err(|unknown| self.unknown.set(Some(*unknown))).map_err(|_| Error::Unknown)
    }
}

impl<'f> Host<'f> for Inputs<'_, 'f> {
    fn input(&self, input: Input) -> Result<&'f Json, Error> {
        let subject = self.subject;
        let is_delete = subject.target.operation == Operation::Delete;
        Ok(match (input, subject.request) {
            (Input::Object, _) if is_delete => &NULL,
            (Input::Object, _) => self.object.unwrap_or_else(|| subject.document()),
            (Input::OldObject, _) if is_delete => subject.document(),
            (Input::OldObject, _) => subject.old_document(),
            (Input::Params, _) => self.params.unwrap_or(&NULL),
            (Input::Request, _) => subject.envelope(),
            (Input::User, Some(request)) => request.field("userInfo").value().unwrap_or(&NULL),
            (Input::User, None) if self.is_matching.get() => &ORDINARY_USER,
            (Input::User, None) => self.known(Err(subject.unknown(WhyUnknown::NoUser)))?,
            (Input::Namespace | Input::NamedNamespace, _)
                if self.is_matching.get() && self.policy.kyverno.is_none() =>
            {
                &NULL
            }
            (Input::NamedNamespace, _) => subject.named_namespace(),
            (Input::Namespace, _) => self.known(subject.namespace_object())?,
        })
    }

    fn lookup(&self, kind: usize, namespace: &str, name: Option<&str>) -> Result<Vec<&'f Json>, Error> {
        let source = self.policy.readable.get(kind).ok_or(Error::Mismatch)?;
        self.known(match name {
            Some(name) => source.get(self.subject.cluster, namespace, name, false).map(Vec::from_iter),
            None => self
                .subject
                .cluster
                .named(source.kind)
                .all(namespace)
                .complete()
                .and_then(|all| all.map(whole).collect()),
        })
    }
}
