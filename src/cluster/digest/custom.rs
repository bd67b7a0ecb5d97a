//! Custom resources: the fields that their kind declares, and the labels that they ask for on their Pods.

use std::any::Any;
use std::sync::LazyLock;

use super::{Digest, Workload};
use crate::cluster::shared::share_labels;
use crate::cluster::{Entry, Stored, Table, View, manifest};
use crate::json::{Json, Text};
use crate::k8s::addons::{
    argo_cd, argo_rollouts, cert_manager, cluster_api, flux, gateway_api, istio, karpenter, keda, traefik,
};
use crate::k8s::relations::MadePods;
use crate::k8s::{Kind, Labels, Object, Selector, kind};

pub struct Custom {
    /// The labels that it asks for on its Pods.
    pub pod_labels: Labels,
    /// `None` if its kind declares no fields to keep.
    kept: Option<Box<Object>>,
    /// For a custom workload that has its template.
    workload: Option<Box<Workload>>,
    made_pods: Option<Box<MadePods>>,
    stated_keys: Box<[StatedKeys]>,
}

/// All the keys of a Secret or ConfigMap that it makes.
struct StatedKeys {
    kind: &'static Kind,
    name: Text,
    keys: Box<[Text]>,
}

impl StatedKeys {
    /// A kind that only shares its name with an add-on's may write other keys.
    fn all_of(maker: &Object) -> Box<[Self]> {
        let mut all = Vec::new();
        for made_object in maker.kind().relations.made_objects.iter().filter(|_| !maker.kind().is_undeclared()) {
            for name in (made_object.names)(maker) {
                let Some(keys) = (made_object.keys)(maker, &name) else { continue };
                all.push(Self {
                    kind: made_object.kind,
                    name: name.into(),
                    keys: keys.into_iter().map(Text::from).collect(),
                });
            }
        }
        all.into()
    }
}

impl Custom {
    pub(in crate::cluster) fn stated_keys(&self, kind: &Kind, name: &str) -> Option<&[Text]> {
        Some(&self.stated_keys.iter().find(|stated| stated.kind == kind && stated.name == name)?.keys)
    }

    /// Whether the selector may match the Pods that its operator is known to make.
    pub fn makes_pods_for(&self, selector: &Selector) -> bool {
        self.made_pods.as_ref().is_some_and(|pods| pods.may_match(selector))
    }
}

/// `KINDS` is empty because `digest::of` chooses this digest for every custom kind.
impl Digest for Custom {
    const KINDS: &'static [&'static Kind] = &[];

    fn of(object: &Object) -> Self {
        let (kind, spec) = (object.kind(), object.spec());
        let pod_labels = spec.dig(&["template", "metadata", "labels"]).or(spec.dig(&["podMetadata", "labels"]));
        let pod_labels = object.pod().map_or(pod_labels, |pod| pod.metadata.get("labels"));
        let mut kept = (!kind.kept_fields.is_empty()).then(|| manifest::with_fields(object, kind.kept_fields));
        if let Some((json, keys)) = kept.as_mut().zip(kind.pod_template) {
            manifest::drop_container_settings(json, keys);
        }
        Self {
            pod_labels: share_labels(Labels::of(pod_labels)),
            kept: kept.map(|json| Box::new(Object::with_kind(json, kind, object.namespace()))),
            made_pods: kind.relations.pods.map(|pods| Box::new(pods(object))),
            stated_keys: StatedKeys::all_of(object),
            workload: object.pod().map(|_| Box::new(Workload::of(object))),
        }
    }

    fn inner(&self) -> Option<&dyn Any> {
        Some(self.workload.as_deref()?)
    }

    fn selected_by<'a>(&'a self, meta: &'a Entry) -> &'a Labels {
        self.workload.as_ref().map_or(&meta.labels, |workload| &workload.pod_labels)
    }

    fn tags(&self, meta: &Entry, file: &mut dyn FnMut(&'static str, &str)) {
        self.workload.iter().for_each(|workload| workload.tags(meta, file));
    }
}

impl<'a> View<'a> {
    /// The objects of an add-on's kind. [`Stored::object`] gives their fields.
    pub fn objects(self, kind: &'static Kind) -> Table<'a, Custom> {
        self.table().only(kind)
    }

    /// A table for each custom kind that happens to be held, as those in files are. For rules that
    /// set `reads_other_kinds`.
    pub fn custom_tables(self) -> impl Iterator<Item = Table<'a, Custom>> {
        self.custom_kinds().map(move |kind| self.cached().table().only(kind))
    }

    /// Whether the selector matches the labels that a custom resource asks for on its Pods. Rollouts are left out,
    /// since the table of workloads tells all about them.
    pub fn selects_custom_pods(self, namespace: &str, selector: &Selector) -> bool {
        let mut customs = self.custom_tables().flat_map(|table| table.all(namespace).seen());
        customs.any(|custom| {
            custom.makes_pods_for(selector)
                || custom.meta.kind != &argo_rollouts::ROLLOUT
                    && !custom.pod_labels.is_empty()
                    && selector.matches(&custom.pod_labels)
        })
    }

    /// The minimum of the autoscaler that KEDA is going to make for a workload.
    pub fn keda_floor(self, kind: &Kind, namespace: &str, name: &str) -> Option<i64> {
        let scaler = self.cached().objects(&keda::SCALED_OBJECT).referring_to(kind, namespace, name).seen().next()?;
        Some(keda::min_replicas(scaler.object()))
    }
}

impl<'a> Stored<'a, Custom> {
    /// The object with its metadata and [`Kind::kept_fields`], so that code which reads a written object of the kind
    /// can read a stored one too. It is empty if the kind keeps no fields.
    pub fn object(&self) -> &'a Object {
        static EMPTY: LazyLock<Object> = LazyLock::new(|| Object::with_kind(Json::Null, &kind::OTHER, ""));
        debug_assert!(self.kept.is_some(), "{} keeps no fields", self.meta.kind.name);
        self.digest.kept.as_deref().unwrap_or(&EMPTY)
    }

    /// Whether an operator may make Pods for it. False for common kinds, such as monitors and routes, that often have
    /// an application's name and labels but run nothing.
    pub fn may_make_pods(&self) -> bool {
        let endings = [
            "Monitor",
            "Rule",
            "Route",
            "Policy",
            "Secret",
            "Certificate",
            "Issuer",
            "VirtualService",
            "ScaledObject",
            "Autoscaler",
            "Config",
            "Middleware",
            "Probe",
            "Class",
            "Authentication",
            "Store",
            "Entry",
            "Grant",
            "Filter",
            "Dashboard",
            "Snapshot",
            "AnalysisTemplate",
        ];
        let kind = self.meta.kind;
        // In a cluster, the workloads that Flux and Argo CD have applied are in the index themselves.
        let has_applied =
            !self.meta.uid.is_empty() && (flux::APPLIERS.contains(&kind) || kind == &argo_cd::APPLICATION);
        let lists = [
            cert_manager::KINDS,
            cluster_api::KINDS,
            flux::SOURCES,
            istio::KINDS,
            traefik::KINDS,
            &[&argo_cd::PROJECT, &gateway_api::LISTENER_SET, &karpenter::NODE_POOL],
        ];
        let only_describes = has_applied
            || lists.iter().any(|kinds| kinds.contains(&kind))
            || endings.iter().any(|end| kind.name.ends_with(end));
        !self.pod_labels.is_empty() && kind != &karpenter::NODE_POOL || !only_describes
    }
}
